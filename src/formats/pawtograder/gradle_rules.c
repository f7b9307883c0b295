#include "formats/pawtograder/gradle_rules.h"

#include "base/list.h"

#include <string.h>

#define AMONG(text, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, text)

typedef struct {
    GrGradleBuild *build;
    const GrTree *project;
    const GrGradleSetting *setting;
    const char *first; /* of the values; "" when there is none */
    void *field;       /* of `build`, as the rule names it */
} Input;

static bool matches(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", pattern);
    return g_regex_match_simple(whole, text, 0, 0);
}

static bool has_one_value(const Input *in)
{
    return g_strv_length(in->setting->values) == 1 && !in->setting->appends;
}

static const char *without_dot(const char *path)
{
    while (g_str_has_prefix(path, "./"))
        path += 2;
    return path;
}

static bool set_flag(const Input *in)
{
    *(bool *)in->field = g_str_equal(in->first, "true");
    return has_one_value(in) && AMONG(in->first, "true", "false");
}

static bool set_text(const Input *in)
{
    g_free(*(char **)in->field);
    *(char **)in->field = g_strdup(without_dot(in->first));
    return has_one_value(in);
}

static bool extend_list(const Input *in)
{
    for (char **value = in->setting->values; *value; value++)
        g_ptr_array_add(*(GPtrArray **)in->field, g_strdup(*value));
    return true;
}

static bool set_list(const Input *in)
{
    if (!in->setting->appends)
        g_ptr_array_remove_range(*(GPtrArray **)in->field, 0, (*(GPtrArray **)in->field)->len);
    return extend_list(in);
}

/* 17, "1.8" and JavaVersion.VERSION_1_8 all end in the number. */
static bool set_version(const Input *in)
{
    const char *digits = in->first + strlen(in->first);
    while (digits > in->first && g_ascii_isdigit(digits[-1]))
        digits--;
    guint64 number = 0;
    bool is_known = g_ascii_string_to_unsigned(digits, 10, 8, 99, &number, NULL);
    *(int *)in->field = (int)number;
    return is_known && has_one_value(in);
}

static bool use_plugin(GrGradleBuild *build, const char *name)
{
    build->has_checkstyle |= g_str_equal(name, "checkstyle");
    build->has_pitest |= g_str_equal(name, "info.solidsoft.pitest");
    return AMONG(name, "java", "java-library", "application", "jacoco", "checkstyle", "idea",
                 "eclipse", "info.solidsoft.pitest",
                 "org.gradle.toolchains.foojay-resolver-convention");
}

/* `id 'java'`, or Kotlin's bare `java`. */
static bool add_plugin(const Input *in)
{
    const char *word = strrchr(in->setting->key, '.') + 1;
    return use_plugin(in->build, g_str_equal(word, "id") ? in->first : word);
}

static bool apply_plugin(const Input *in)
{
    return g_str_equal(in->first, "plugin:") && in->setting->values[1] &&
           use_plugin(in->build, in->setting->values[1]);
}

static bool add_library(GrGradleBuild *build, const char *name)
{
    if (matches(
            "org\\.junit\\.(jupiter:junit-jupiter(-api|-engine|-params)?|"
            "vintage:junit-vintage-engine)(:5\\.\\d+[^:]*)?|org\\.junit:junit-bom:5\\.\\d+[^:]*",
            name)) {
        const char *version = strstr(name, ":5.");
        gint64 minor = version ? g_ascii_strtoll(version + strlen(":5."), NULL, 10) : 0;
        build->jupiter_minor = MAX(build->jupiter_minor, (int)MIN(minor, G_MAXINT));
        build->has_jupiter |= g_str_has_prefix(name, "org.junit.jupiter:");
        build->has_vintage |= g_str_has_prefix(name, "org.junit.vintage:");
        return true;
    }
    return matches(
        "junit:junit:4\\.[^:]*|org\\.hamcrest:hamcrest(-core|-library|-all)?:[12]\\.[^:]*|"
        "org\\.junit\\.platform:junit-platform-(launcher|commons|engine)(:1\\.[^:]*)?|"
        "org\\.(opentest4j:opentest4j|apiguardian:apiguardian-api):1\\.[^:]*",
        name);
}

static bool add_jar(const Input *in, const char *path)
{
    g_ptr_array_add(in->build->jars, g_strdup(without_dot(path)));
    return g_str_has_suffix(path, ".jar") && gr_tree_find(in->project, without_dot(path));
}

static void add_jar_folder(const Input *in, const char *folder)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(in->project);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *parent = g_path_get_dirname(entry->path);
        if (g_str_equal(parent, without_dot(folder)) && g_str_has_suffix(entry->path, ".jar"))
            add_jar(in, entry->path);
    }
}

static bool add_dependency(const Input *in)
{
    char **values = in->setting->values;
    g_autofree char *all = g_strjoinv(" ", values);
    if (matches("group: \\S+ name: \\S+ version: \\S+", all)) {
        g_autofree char *name = g_strjoin(":", values[1], values[3], values[5], NULL);
        return add_library(in->build, name);
    }
    if (matches("dir: [\\w./-]*\\w includes?: \\*\\.jar", all)) {
        add_jar_folder(in, values[1]);
        return true;
    }
    for (char **value = values; *value; value++) {
        if (!(strchr(*value, ':') ? add_library(in->build, *value) : add_jar(in, *value)))
            return false;
    }
    return *values;
}

/* -Werror is left to Gradle, as another JDK and other jars give other warnings. */
static bool add_compiler_options(const Input *in)
{
    for (char **value = in->setting->values; *value; value++) {
        if (g_str_equal(*value, "-parameters"))
            g_ptr_array_add(in->build->compiler_options, g_strdup(*value));
        else if (!matches("-Xlint(:.*)?|-g|-nowarn|-deprecation", *value))
            return false;
    }
    return true;
}

static bool choose_framework(const Input *in)
{
    in->build->uses_platform = g_str_has_suffix(in->setting->key, "Platform");
    return !*in->first;
}

static bool add_jvm_options(const Input *in)
{
    for (char **value = in->setting->values; *value; value++) {
        if (!matches("-ea|-D.+|-X(mx|ms|ss)\\d+[kKmMgG]|--add-(opens|exports)=.+", *value))
            return false;
    }
    return extend_list(in);
}

static bool set_heap(const Input *in)
{
    g_ptr_array_add(in->build->jvm_options, g_strconcat("-Xmx", in->first, NULL));
    return has_one_value(in) && matches("\\d+[mMgG]", in->first);
}

static bool add_property(const Input *in)
{
    if (g_strv_length(in->setting->values) != 2)
        return false;
    g_ptr_array_add(in->build->jvm_options,
                    g_strdup_printf("-D%s=%s", in->first, in->setting->values[1]));
    return true;
}

/* The mutators tell which of the two it is. */
static bool choose_engine(const Input *in)
{
    return AMONG(in->first, "prebake", "gregor");
}

static bool is_usual_folder(const Input *in)
{
    g_auto(GStrv) parts = g_strsplit(in->setting->key, ".", -1);
    g_autofree char *usual = g_strjoin("/", "src", parts[1], parts[2], NULL);
    return has_one_value(in) && g_str_equal(in->first, usual);
}

#define TEST "(test|Test)\\."
#define COMPILE "(compileJava|compileTestJava|JavaCompile)\\.options\\."
#define FIELD(name) offsetof(GrGradleBuild, name)

static const struct {
    const char *keys;
    bool (*apply)(const Input *in);
    size_t field;
} rules[] = {
    {"plugins\\.[\\w-]+", add_plugin},
    {"apply", apply_plugin},
    {"group", set_text, FIELD(group)},
    {"dependencies\\.(api|implementation|runtimeOnly|compileOnly|"
     "test(Implementation|RuntimeOnly|CompileOnly))",
     add_dependency},
    {"java\\.toolchain\\.languageVersion|" COMPILE "release", set_version, FIELD(release)},
    {"(java\\.)?sourceCompatibility", set_version, FIELD(source_level)},
    {COMPILE "encoding", set_text, FIELD(encoding)},
    {COMPILE "compilerArgs", add_compiler_options},
    {"sourceSets\\.(main|test)\\.(java|resources)\\.srcDirs?", is_usual_folder},
    {TEST "useJUnit(Platform)?", choose_framework},
    {TEST "useJUnitPlatform\\.includeTags", extend_list, FIELD(tags)},
    {TEST "useJUnitPlatform\\.excludeTags", extend_list, FIELD(excluded_tags)},
    {TEST "(ignoreFailures|setIgnoreFailures)", set_flag, FIELD(ignores_failures)},
    {TEST "jvmArgs", add_jvm_options, FIELD(jvm_options)},
    {TEST "maxHeapSize", set_heap},
    {TEST "systemProperty", add_property},
    {"checkstyle\\.configFile", set_text, FIELD(checkstyle_config)},
    {"pitest\\.targetClasses", set_list, FIELD(target_classes)},
    {"pitest\\.excludedClasses", set_list, FIELD(excluded_classes)},
    {"pitest\\.excludedMethods", set_list, FIELD(excluded_methods)},
    {"pitest\\.targetTests", set_list, FIELD(target_tests)},
    {"pitest\\.excludedTestClasses", set_list, FIELD(excluded_tests)},
    {"pitest\\.avoidCallsTo", set_list, FIELD(avoided_calls)},
    {"pitest\\.mutators", set_list, FIELD(mutators)},
    {"pitest\\.mutationEngine", choose_engine},
};

/* Blocks that only hold other settings. */
static const char containers[] =
    "|plugins|dependencies|ext|buildscript(\\.dependencies)?|java(\\.toolchain)?|test|Test|"
    "(compileJava|compileTestJava|JavaCompile)(\\.options)?|checkstyle|Checkstyle|"
    "checkstyleMain|checkstyleTest|jacoco|jacocoTestReport|JacocoReport|pitest|jar|Jar|run|"
    "sourceSets(\\.(main|test)(\\.(java|resources))?)?";

/* These change no score whatever their values, and nor does anything beneath them. */
static const char harmless[] =
    "((buildscript\\.)?repositories|pluginManagement|dependencyResolutionManagement|"
    "rootProject\\.name|version|description|application|mainClassName|idea|eclipse|wrapper|"
    "[jJ]avadoc|[jJ]ar\\.(manifest|archive\\w+|duplicatesStrategy)|"
    "run\\.(standardInput|args|jvmArgs|enableAssertions)|"
    "(java\\.)?targetCompatibility|java\\.with(Sources|Javadoc)Jar|java\\.toolchain\\.vendor|" COMPILE
    "(deprecation|warnings|incremental|fork)|" TEST
    "(testLogging|reports|maxParallelForks|minHeapSize|outputs\\.upToDateWhen|afterSuite)|"
    "(checkstyle(Main|Test)?|Checkstyle)\\.(toolVersion|ignoreFailures|isIgnoreFailures|"
    "maxWarnings|maxErrors|showViolations|isShowViolations|reports)|"
    "jacoco\\.toolVersion|(jacocoTestReport|JacocoReport)\\.reports|"
    "pitest\\.(pitestVersion|junit5PluginVersion|testPlugin|outputFormats|threads|reportDir|"
    "timestampedReports|verbose|verbosity|fullMutationMatrix|exportLineCoverage|"
    "timeoutConstInMillis|timeoutFactor|failWhenNoMutations|useClasspathFile|\\w+Charset))"
    "(\\..*)?";

/* An order of tasks is harmless when it adds nothing that can fail to `build`. Its values are names
 * of tasks, so they are not plain and the source is what tells. */
static bool orders_usual_tasks(const GrGradleSetting *setting)
{
    return matches("(test|Test|check|build|jacocoTestReport|pitest)\\."
                   "(dependsOn|finalizedBy|mustRunAfter)",
                   setting->key) &&
           matches("(\\W|\\b(tasks|named|test|cleanTest|jacocoTestReport)\\b)*+", setting->source);
}

bool gr_gradle_apply(GrGradleBuild *build, const GrTree *project, const GrGradleSetting *setting)
{
    if (!g_utf8_validate(setting->source, -1, NULL) || matches(".*\\.do(First|Last)", setting->key))
        return false;
    if (matches(harmless, setting->key) || orders_usual_tasks(setting))
        return true;
    if (!setting->is_plain)
        return false;
    if (setting->is_block && !*setting->values && matches(containers, setting->key))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        Input in = {build, project, setting, *setting->values ? *setting->values : "",
                    (char *)build + rules[i].field};
        if (matches(rules[i].keys, setting->key))
            return rules[i].apply(&in);
    }
    return false;
}
