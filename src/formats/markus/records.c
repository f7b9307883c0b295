/* What a script's records are worth. */
#include "formats/markus/records.h"

#include "base/list.h"
#include "base/text.h"
#include "formats/markus/tester.h"

#define MAX_MARKS 1e12

enum {
    MAX_NOTES = 10,
    MAX_TESTS = 20000,
};

static const char *const statuses[] = {"pass", "partial", "fail", "error", "error_all", NULL};

typedef struct {
    GrOutcome *outcome;
    GHashTable *names;
    bool is_xml;
} Reader;

typedef struct {
    char *name, *status, *output; /* NULL when missing; `status` also when unknown */
    double earned, total;         /* negative when missing or invalid */
    bool lacks_total;
} Test;

static void clear_test(Test *test)
{
    g_free(test->name);
    g_free(test->status);
    g_free(test->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Test, clear_test)

static char *text_of(const json_t *value)
{
    return json_is_string(value)
               ? g_utf8_make_valid(json_string_value(value), (gssize)json_string_length(value))
               : NULL;
}

static double marks_of(const json_t *value)
{
    double marks = json_is_number(value) ? json_number_value(value) : -1;
    if (json_is_string(value) && g_regex_match_simple("^\\s*\\+?(\\d+\\.?\\d*|\\.\\d+)\\s*$",
                                                      json_string_value(value), G_REGEX_RAW, 0))
        marks = g_ascii_strtod(json_string_value(value), NULL);
    return marks <= MAX_MARKS ? marks : -1;
}

static bool is_blank(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? !text[strspn(text, " \t\r\n")] : !value || json_is_null(value);
}

static Test parse_test(const Reader *reader, const json_t *record)
{
    const json_t *output = json_object_get(record, "output");
    const json_t *name = json_object_get(record, "name");
    Test test = {.name = is_blank(name) ? NULL : text_of(name),
                 .status = text_of(json_object_get(record, "status")),
                 .output = text_of(output ? output : json_object_get(record, "actual")),
                 .earned = marks_of(json_object_get(record, "marks_earned")),
                 .total = marks_of(json_object_get(record, "marks_total")),
                 .lacks_total = is_blank(json_object_get(record, "marks_total"))};
    if (test.name && reader->is_xml)
        g_strstrip(test.name);
    if (test.status && !g_strv_contains(statuses, g_strstrip(test.status)))
        g_clear_pointer(&test.status, g_free);
    return test;
}

static void note(const Reader *reader, const Test *test, const char *problem)
{
    GPtrArray *notices = reader->outcome->notices;
    if (notices->len < MAX_NOTES)
        gr_notices_add(notices, "The record '%.100s' %s.", test->name ? test->name : "", problem)
            ->staff_only = true;
}

static void add_test(const Reader *reader, const Test *test, const json_t *record)
{
    if (!g_hash_table_add(reader->names, g_strdup(test->name)))
        note(reader, test, "is repeated: check that the student's code did not print it");
    if (test->earned > test->total)
        note(reader, test, "earns more than its total: check that this is a bonus");
    GrRow *row = gr_markus_add_test(reader->outcome, test->name, test->status, test->earned,
                                    test->total, test->output);
    row->time_ms = CLAMP(json_integer_value(json_object_get(record, "time")), 0, G_MAXINT32);
}

static void void_script(const Reader *reader, const Test *test)
{
    GrRow *last = gr_markus_add_test(reader->outcome, test->name ? test->name : "All tests",
                                     "error_all", 0, 0, test->output);
    gr_feedback_say(&last->feedback, "%s, so this script earns no marks.",
                    test->name ? "This error stopped the tests" : "A test has no name");
    GrResult *report = reader->outcome->reported;
    GR_EACH (GrRow, row, report->rows) {
        if (row->score == 0)
            continue;
        row->score = 0;
        row->status = GR_STATUS_FAIL;
        g_clear_pointer(&row->extra, json_decref);
        gr_feedback_say(&row->feedback, "Its marks were lost to the error in '%s'.", last->name);
    }
    report->score = 0;
}

/* Returns whether to read on. */
static bool read_2018_test(const Reader *reader, Test *test, const json_t *record)
{
    if (!test->name && !reader->is_xml)
        return true;
    if (!test->name || g_strcmp0(test->status, "error_all") == 0) {
        void_script(reader, test);
        return false;
    }
    if (test->lacks_total) {
        note(reader, test, "has no marks_total, so its marks_earned stand in for that");
        test->total = MAX(test->earned, 0);
    }
    if (!test->status || test->earned < 0 || test->total < 0) {
        note(reader, test, "lacks a valid status or marks, so it is an error and earns 0");
        g_free(test->status);
        test->status = g_strdup("error");
        test->earned = 0;
        test->total = MAX(test->total, 0);
    }
    add_test(reader, test, record);
    return true;
}

static void read_todays_test(const Reader *reader, const Test *test, const json_t *record)
{
    if (!test->name || !test->status || !test->output || test->earned < 0 || test->total < 0)
        note(reader, test,
             "is left out, as it lacks a valid name, output, marks_earned, marks_total or status");
    else if (g_hash_table_contains(reader->names, test->name))
        note(reader, test, "is left out, as it repeats a name");
    else
        add_test(reader, test, record);
}

static bool read_field(const Reader *reader, const json_t *record)
{
    static const char *const keys[] = {"annotations", "tags", "extra_marks", "overall_comment"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *value = json_object_get(record, keys[i]);
        if (value) {
            gr_markus_set_field(reader->outcome, keys[i], json_incref(value));
            return true;
        }
    }
    return false;
}

static bool read_record(const Reader *reader, const json_t *record, bool is_2018)
{
    if (read_field(reader, record))
        return true;
    g_auto(Test) test = parse_test(reader, record);
    if (is_2018 || reader->is_xml)
        return read_2018_test(reader, &test, record);
    read_todays_test(reader, &test, record);
    return true;
}

bool gr_markus_read_records(GBytes *out, bool is_2018, GrOutcome *outcome)
{
    g_autoptr(GBytes) repaired = gr_bytes_repair(out);
    size_t size = g_bytes_get_size(repaired);
    const char *text = size > 0 ? g_bytes_get_data(repaired, NULL) : "";
    GrMarkusScan xml = gr_markus_scan_xml(text, size), json = gr_markus_scan_json(text, size);
    g_autoptr(json_t) xml_records = xml.records;
    g_autoptr(json_t) json_records = json.records;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {outcome, names,
                     xml.first_named <= json.first_named && json_array_size(xml_records) > 0};
    const json_t *records = reader.is_xml ? xml_records : json_records;
    size_t count = json_array_size(records);
    for (size_t i = 0; i < MIN(count, MAX_TESTS); i++) {
        if (!read_record(&reader, json_array_get(records, i), is_2018))
            break;
    }
    if (count > MAX_TESTS || (!reader.is_xml && json.gave_up)) {
        gr_notices_add(outcome->notices, "A script printed too much to read all of its records.");
        gr_markus_flag_incomplete(outcome);
    }
    return reader.is_xml ? xml.has_noise : json.has_noise;
}
