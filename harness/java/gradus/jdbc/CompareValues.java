package gradus.jdbc;

import gradus.core.Json;
import gradus.core.Options;
import gradus.core.Series;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The referee: compares the values in --report with those in --answers, with only the teacher's classes. */
public final class CompareValues {
    private static final Pattern VALUE = Pattern.compile("\"value\": \"([^\"]*+)\", \"id\": (\\d{1,9}),");

    private final Map<Integer, String> answers;
    private final Map<Integer, String> results;
    private final List<String> ordered;
    private final ClassLoader loader;

    private CompareValues(Options options) throws IOException {
        answers = valuesIn(options.get("answers", ""));
        results = valuesIn(options.get("report", ""));
        ordered = options.all("ordered");
        loader = Subject.loaderOf(options.all("classes"));
    }

    public static void main(String[] arguments) throws IOException {
        Options options = new Options(arguments);
        CompareValues referee = new CompareValues(options);
        new Series(options).run(referee.ordered.size(), referee::run);
    }

    private static Map<Integer, String> valuesIn(String file) throws IOException {
        Map<Integer, String> values = new HashMap<>();
        Matcher found = VALUE.matcher(Files.readString(Path.of(file), StandardCharsets.ISO_8859_1));
        while (found.find()) {
            values.putIfAbsent(Integer.valueOf(found.group(2)), found.group(1));
        }
        return values;
    }

    private Json run(int index) throws IOException, ClassNotFoundException {
        if (!answers.containsKey(index) || !results.containsKey(index)) {
            return new Json().put("equal", !answers.containsKey(index));
        }
        Object expected = Values.read(answers.get(index), loader);
        Object actual = Values.read(results.get(index), loader);
        boolean ignoresOrder = ordered.get(index).equals("no") && expected instanceof List && actual instanceof List;
        if (ignoresOrder ? areAlike((List<?>) expected, (List<?>) actual) : Objects.equals(expected, actual)) {
            return new Json().put("equal", true);
        }
        String expectedText = String.valueOf(expected);
        String actualText = String.valueOf(actual);
        if (expectedText.equals(actualText)) {
            expectedText += typeOf(expected);
            actualText += typeOf(actual);
        }
        return new Json().put("equal", false).put("ignores_order", ignoresOrder)
                .put("expected", Series.shorten(expectedText)).put("actual", Series.shorten(actualText));
    }

    private static String typeOf(Object value) {
        return value == null ? "" : " (" + value.getClass().getName() + ")";
    }

    /** Equal once sorted, without asking that the items have an order or a hash code. */
    private static boolean areAlike(List<?> expected, List<?> actual) {
        List<?> unmatched = new ArrayList<>(actual);
        return expected.size() == actual.size() && expected.stream().allMatch(unmatched::remove);
    }
}
