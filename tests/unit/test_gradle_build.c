#include "base/error.h"
#include "base/text.h"
#include "formats/pawtograder/gradle_build.h"

#define JUNIT(version)                                                                             \
    "dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:" version "' }\n"

/* `expected` describes what was read, or is "!" and what needs Gradle. */
static const struct build_case {
    const char *path, *script, *expected;
    const char *other_path, *other_text;
} cases[] = {
    {"/gradle/understood/groovy",
     "plugins {\n id 'java'\n id 'application'; id 'jacoco'\n id 'checkstyle'\n"
     " id 'info.solidsoft.pitest' version '1.15.0'\n}\n"
     "group 'edu.lab'\nversion '2'\nrepositories { maven { url = uri('https://example.org') } }\n"
     "def junit = '5.9.2' // note\n/* dependencies { implementation 'a:b:1' } */\n"
     "dependencies {\n testImplementation \"org.junit.jupiter:junit-jupiter-api:$junit\",\n"
     "  \"org.junit.jupiter:junit-jupiter-engine:${junit}\"\n}\n"
     "test {\n useJUnitPlatform()\n ignoreFailures = true\n finalizedBy jacocoTestReport\n"
     " testLogging { events 'failed' }\n}\n"
     "jacocoTestReport { dependsOn test\n reports { csv.required = false } }\n"
     "application { mainClass = 'edu.lab.Main' }\n"
     "checkstyle { toolVersion = '10.1'\n configFile = file(\"${rootDir}/style.xml\") }\n"
     "tasks.withType(Checkstyle) { reports { xml.required = true } }\n"
     "pitest {\n targetClasses = ['a.*',\n 'b.*']\n mutators = ['DEFAULTS']\n"
     " reportDir = file(\"$buildDir/reports/pitest\")\n}",
     "platform jupiter ignores lint=style.xml classes=a.*,b.* mutators=DEFAULTS "},
    {"/gradle/understood/kotlin",
     "plugins {\n `java-library`\n checkstyle\n id(\"info.solidsoft.pitest\") version \"1.15.0\"\n}\n"
     "java { toolchain { languageVersion.set(JavaLanguageVersion.of(17)) } }\n"
     "dependencies {\n testImplementation(platform(\"org.junit:junit-bom:5.10.0\"))\n"
     " testImplementation(\"org.junit.jupiter:junit-jupiter\")\n}\n"
     "tasks.named<Test>(\"test\") { useJUnitPlatform { excludeTags(\"slow\") } }\n"
     "tasks.withType<JavaCompile>().configureEach { options.compilerArgs.add(\"-parameters\") }\n"
     "pitest { targetClasses.set(listOf(\"a.*\"))\n targetClasses.add(\"b.*\") }",
     "platform jupiter lint=config/checkstyle/checkstyle.xml java=17 classes=a.*,b.* without=slow "
     "javac=-parameters "},
    {"/gradle/understood/junit-4-with-bom-and-crlf",
     "\xef\xbb\xbf"
     "apply plugin: 'java'\r\nsourceCompatibility = 1.8\r\ndependencies {\r\n"
     " testImplementation group: 'junit', name: 'junit', version: '4.13.2'\r\n}\r\n"
     "test.ignoreFailures true\r\ntest\r\n{\r\n systemProperty 'k', 'v'\r\n}\r\n",
     "ignores java=8 jvm=-Dk=v "},
    {"/gradle/understood/own-jars",
     "dependencies { implementation fileTree(dir: 'libs', include: ['*.jar']) }",
     "jars=libs/a.jar ", "libs/a.jar", ""},
    {"/gradle/understood/hand-written-mutants",
     "pitest { mutationEngine = 'prebake'\n mutators = ['p.A-p.B']\n mutators += 'p.A-p.C' }",
     "mutators=p.A-p.B,p.A-p.C "},
    {"/gradle/needed/dependency", "dependencies {\n  implementation 'org.json:json:1'\n}",
     "!build.gradle:2 (implementation 'org.json:json:1')"},
    {"/gradle/needed/second-dependency", "dependencies.api 'junit:junit:4.12', 'a:b:1'",
     "!build.gradle:1 (dependencies.api 'junit:junit:4.12', 'a:b:1')"},
    {"/gradle/needed/catalogue", "dependencies {\napi libs.guava\n}",
     "!build.gradle:2 (api libs.guava)"},
    {"/gradle/needed/absent-jar", "dependencies {\napi files('a.jar')\n}",
     "!build.gradle:2 (api files('a.jar'))"},
    {"/gradle/needed/junit-6", "dependencies {\napi 'org.junit:junit-bom:6.0.0'\n}",
     "!build.gradle:2 (api 'org.junit:junit-bom:6.0.0')"},
    {"/gradle/needed/newer-api", JUNIT("5.11.0"),
     "!src/test/java/T.java (it uses a JUnit newer than 5.9)", "src/test/java/T.java",
     "@AutoClose Reader in;"},
    {"/gradle/needed/plugin", "plugins { id 'groovy' }",
     "!build.gradle:1 (plugins { id 'groovy' })"},
    {"/gradle/needed/other-script", "apply from: 'java'", "!build.gradle:1 (apply from: 'java')"},
    {"/gradle/needed/source-set", "sourceSets.main.java.srcDirs = ['src']",
     "!build.gradle:1 (sourceSets.main.java.srcDirs = ['src'])"},
    {"/gradle/needed/task", "tasks.register('x') {\n}", "!build.gradle:1 (tasks.register('x') {)"},
    {"/gradle/needed/filter", "test {\nexclude '**/A*'\n}", "!build.gradle:2 (exclude '**/A*')"},
    {"/gradle/needed/action", "javadoc {\ndoLast { }\n}", "!build.gradle:2 (doLast { })"},
    {"/gradle/needed/coverage-rule", "check.dependsOn jacocoTestCoverageVerification",
     "!build.gradle:1 (check.dependsOn jacocoTestCoverageVerification)"},
    {"/gradle/needed/computed", "test.ignoreFailures = !true",
     "!build.gradle:1 (test.ignoreFailures = !true)"},
    {"/gradle/needed/condition", "if (true) {\n}", "!build.gradle:1 (if (true) {)"},
    {"/gradle/needed/unclosed-block", "test {", "!build.gradle:1 (test {)"},
    {"/gradle/needed/unclosed-text", "group 'a", "!build.gradle:1 (group 'a)"},
    {"/gradle/needed/subproject", "", "!settings.gradle:2 (include 'app')", "settings.gradle",
     "rootProject.name = 'a'\ninclude 'app'"},
    {"/gradle/needed/build-code", "", "!buildSrc", "buildSrc/A.java", ""},
    {"/gradle/needed/module", "", "!src/main/java/module-info.java",
     "src/main/java/module-info.java", ""},
    {"/gradle/needed/submitted", "", "!settings.gradle.kts (students submit their own)",
     "settings.gradle.kts", ""},
    {"/gradle/needed/asked-for", "", "!gradle.properties (gradus.useGradle=true)",
     "gradle.properties", "a=b\r\ngradus.useGradle = true\r\n"},
};

static void add_file(GrTree *tree, const char *path, const char *text)
{
    g_autoptr(GrSpool) spool = gr_spool_new(NULL);
    g_autoptr(GBytes) content = gr_bytes_from_text(text);
    g_assert_true(gr_tree_add_bytes(tree, path, spool, content, NULL));
}

static void add_list(GString *text, const char *name, const GPtrArray *list)
{
    g_autofree char *items = g_strjoinv(",", (char **)list->pdata);
    if (list->len)
        g_string_append_printf(text, "%s=%s ", name, items);
}

static char *describe(const GrGradleBuild *build)
{
    if (build->needs_gradle)
        return g_strconcat("!", build->needs_gradle, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s%s", build->uses_platform ? "platform " : "",
                    build->has_jupiter ? "jupiter " : "",
                    build->ignores_failures ? "ignores " : "");
    if (build->has_checkstyle)
        g_string_append_printf(text, "lint=%s ", build->checkstyle_config);
    if (build->release || build->source_level)
        g_string_append_printf(text, "java=%d ", MAX(build->release, build->source_level));
    add_list(text, "classes", build->target_classes);
    add_list(text, "mutators", build->mutators);
    add_list(text, "without", build->excluded_tags);
    add_list(text, "javac", build->compiler_options);
    add_list(text, "jvm", build->jvm_options);
    add_list(text, "jars", build->jars);
    return g_string_free(text, false);
}

static void test_build(const void *data)
{
    const struct build_case *c = data;
    g_autoptr(GrTree) project = gr_tree_new();
    add_file(project, "build.gradle", c->script);
    if (c->other_path)
        add_file(project, c->other_path, c->other_text);
    g_autoptr(GrGradleBuild) build =
        gr_gradle_build_read(project, (const char *[]){"src/main/**", "*.kts", NULL}, NULL);
    g_autofree char *actual = describe(build);
    g_assert_cmpstr(actual, ==, c->expected);
}

static void test_no_script(void)
{
    g_autoptr(GrTree) project = gr_tree_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(gr_gradle_build_read(project, (const char *[]){NULL}, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_build);
    g_test_add_func("/gradle/no-script", test_no_script);
    return g_test_run();
}
