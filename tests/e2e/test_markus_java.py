"""MarkUs's java tester, under today's settings and the 2018 drivers."""

import json

from test_markus_python import driver, marks

FIVE = '''import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class Five {
    @Test @DisplayName("Pretty") void doubles() { assertEquals(4, app.Answer.twice(2)); }
    @Test void byName() throws Exception { Class.forName("Extra"); }
    @Test void throwsIt() { throw new IllegalStateException(); }
    @Test void assumes() { Assumptions.assumeTrue(false); }
    @Test @Disabled void later() { }
    @ParameterizedTest @ValueSource(ints = {0, 1}) void each(int n) { assertEquals(0, app.Answer.twice(n)); }
    @Nested class Inner { @Test void deep() { } }
}
'''
FOUR = '''package old;
public class Four {
    @org.junit.Test public void works() { org.junit.Assert.assertEquals(0, app.Answer.twice(0)); }
    @org.junit.Test @org.junit.Ignore public void later() { }
}
'''
SET_UP = '''import org.junit.jupiter.api.*;
class SetUp {
    @BeforeAll static void start() { throw new IllegalStateException(); }
    @Test void never() { }
}
'''
NOISY = '''\ufeffpackage app;
public class Answer {
    public static int twice(int n) {
        new java.util.ArrayList().add(n);
        System.err.println("debug");
        return 2 * n;
    }
}
'''


def test_names_paths_and_outcomes(gradus):
    group = {"script_files": ["t/Four.java", "Five.java", "SetUp.java"], "category": ["instructor"], "timeout": 120,
             "classpath": "lib/*.jar:s*", "sources_path": "more/*.java"}
    assignment = {"test_settings.json": json.dumps({"testers": [{"tester_type": "java", "test_data": [group]}]}),
                  "Five.java": FIVE, "t/Four.java": FOUR, "SetUp.java": SET_UP}
    result = gradus.grade(assignment, {
        "src/app/Answer.java": NOISY, "Unused.java": "not Java", "module-info.java": "module m { }",
        "junit-platform.properties": "junit.jupiter.conditions.deactivate=*\n",
        "more/Extra.java": "class Extra { } class Five$Mine { @org.junit.jupiter.api.Test void mine() { } }"})
    assert [row[:2] for row in marks(result)] == [
        ("Five$Inner.deep()", "pass"), ("Five.assumes()", "fail"), ("Five.byName()", "pass"),
        ("Five.doubles()", "pass"), ("Five.each(int)[1]", "pass"), ("Five.each(int)[2]", "fail"),
        ("Five.throwsIt()", "fail"), ("SetUp.never()", "fail"), ("old.Four.works", "pass")], result
    assert "Five.later() is disabled" in str(result) and "old.Four.later is disabled" in str(result)


def test_jam_has_points_descriptions_and_a_limit_for_each_test(gradus):
    script = driver("markus_jam_tester", "MarkusJAMTester", "specs['test_timeout'] = 2",
                    "specs['global_timeout'] = 120", "specs['test_points'] = {'Check.java': {'Check': 2, 'loops': 5}}")
    result = gradus.grade({**script, "Check.java": '''import edu.toronto.cs.jam.annotations.Description;
import org.junit.Test;
public class Check {
    @Test @Description(description = "It must end") public void loops() throws Exception { Answer.hang(); }
    @Test public void passes() { }
}
'''}, {"Answer.java": "class Answer { static void hang() throws Exception { Thread.sleep(600_000); } }"})
    assert marks(result) == [("Check.loops", "fail", 0, 5), ("Check.passes", "pass", 2, 2)]
    assert "It must end" in str(result["tests"][0])
