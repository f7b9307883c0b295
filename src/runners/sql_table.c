#include "runners/sql_table.h"

#include "base/config.h"
#include "base/text.h"
#include "runners/sql_value.h"

#include <string.h>

enum {
    MAX_ROWS_SHOWN = 10,
    MAX_VALUE_SHOWN = 60,
};

static json_t *columns_of(const json_t *table)
{
    return json_object_get(table, "columns");
}

static json_t *rows_of(const json_t *table)
{
    return json_object_get(table, "rows");
}

static json_t *column_field(const json_t *table, size_t column, const char *key)
{
    return json_object_get(json_array_get(columns_of(table), column), key);
}

static gint64 type_of(const json_t *table, size_t column)
{
    return json_integer_value(column_field(table, column, "type"));
}

static size_t count_rows(const json_t *table)
{
    return MAX((size_t)json_integer_value(json_object_get(table, "count")),
               json_array_size(rows_of(table)));
}

bool gr_sql_table_is_valid(const json_t *table)
{
    size_t width = json_array_size(columns_of(table));
    bool ok = json_is_array(columns_of(table)) && json_is_array(rows_of(table));
    for (size_t i = 0; ok && i < width; i++)
        ok = json_is_string(column_field(table, i, "name")) && type_of(table, i) > 0;
    for (size_t i = 0; ok && i < json_array_size(rows_of(table)); i++) {
        const json_t *row = json_array_get(rows_of(table), i);
        ok = json_is_array(row) && json_array_size(row) == width;
        for (size_t j = 0; ok && j < width; j++)
            ok = json_is_string(json_array_get(row, j)) || json_is_null(json_array_get(row, j));
    }
    return ok;
}

static char *list_names(const json_t *table, const char *separator)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(columns_of(table)); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? separator : "",
                               json_string_value(column_field(table, i, "name")));
    return g_string_free(names, false);
}

static bool names_match(const json_t *expected, const json_t *actual, GrFeedback *feedback)
{
    size_t width = json_array_size(columns_of(expected));
    bool ok = width == json_array_size(columns_of(actual));
    for (size_t i = 0; ok && i < width; i++)
        ok = json_equal(column_field(expected, i, "name"), column_field(actual, i, "name"));
    if (ok)
        return true;
    g_autofree char *wanted = list_names(expected, ", "), *got = list_names(actual, ", ");
    gr_feedback_say(feedback, "The columns should be (%s), but yours are (%s).", wanted, got);
    return false;
}

static bool has_value(const json_t *table, size_t column)
{
    for (size_t i = 0; i < json_array_size(rows_of(table)); i++) {
        if (json_is_string(json_array_get(json_array_get(rows_of(table), i), column)))
            return true;
    }
    return false;
}

static char *name_type(const json_t *table, size_t column)
{
    const char *name = json_string_value(column_field(table, column, "type_name"));
    return name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, type_of(table, column));
}

/* Types that differ need a value to show that they are alike. */
static bool types_match(const json_t *expected, const json_t *actual, GrFeedback *feedback)
{
    for (size_t i = 0; i < json_array_size(columns_of(expected)); i++) {
        gint64 wanted = type_of(expected, i), got = type_of(actual, i);
        if (wanted == got || MIN(wanted, got) >= GR_SQL_FIRST_USER_TYPE ||
            (gr_sql_types_are_akin(wanted, got) && has_value(expected, i)))
            continue;
        g_autofree char *wanted_name = name_type(expected, i), *got_name = name_type(actual, i);
        gr_feedback_say(feedback, "The column '%s' should have the type %s, but yours has %s.",
                        json_string_value(column_field(expected, i, "name")), wanted_name,
                        got_name);
        return false;
    }
    return true;
}

/* For each row, a text (char *) that equal rows share. */
static GPtrArray *make_keys(const json_t *table)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(rows_of(table)); i++) {
        const json_t *row = json_array_get(rows_of(table), i);
        GString *key = g_string_new(NULL);
        for (size_t j = 0; j < json_array_size(row); j++) {
            const char *value = json_string_value(json_array_get(row, j));
            g_autofree char *plain = value ? gr_sql_value_key(type_of(table, j), value) : NULL;
            if (plain)
                g_string_append_printf(key, "%zu:%s", strlen(plain), plain);
            g_string_append_c(key, ',');
        }
        g_ptr_array_add(keys, g_string_free(key, false));
    }
    return keys;
}

/* The rows of `table` that are left when each of `other_keys` has cancelled one. */
static json_t *subtract(const json_t *table, const GPtrArray *keys, const GPtrArray *other_keys)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < other_keys->len; i++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, other_keys->pdata[i]));
        g_hash_table_insert(counts, other_keys->pdata[i], GUINT_TO_POINTER(count + 1));
    }
    json_t *left = json_array();
    for (guint i = 0; i < keys->len; i++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, keys->pdata[i]));
        if (count > 0)
            g_hash_table_insert(counts, keys->pdata[i], GUINT_TO_POINTER(count - 1));
        else
            json_array_append(left, json_array_get(rows_of(table), i));
    }
    return left;
}

/* Quotes set apart the values that would look like another. */
static void append_value(GString *text, const char *value)
{
    if (!value) {
        g_string_append(text, "NULL");
        return;
    }
    bool is_long = g_utf8_strlen(value, -1) > MAX_VALUE_SHOWN;
    g_autofree char *head = is_long ? g_utf8_substring(value, 0, MAX_VALUE_SHOWN) : g_strdup(value);
    g_autofree char *line = gr_text_line(head);
    const char *quote = g_regex_match_simple("^$|^NULL$|^ | $|\\|", line, 0, 0) ? "'" : "";
    g_string_append_printf(text, "%s%s%s%s", quote, line, is_long ? "..." : "", quote);
}

static void show_rows(GrFeedback *feedback, const char *title, const json_t *table,
                      const json_t *rows)
{
    size_t count = json_array_size(rows);
    if (count == 0)
        return;
    g_autofree char *heading = list_names(table, " | ");
    g_autoptr(GString) text = g_string_new(heading);
    for (size_t i = 0; i < MIN(count, MAX_ROWS_SHOWN); i++) {
        const json_t *row = json_array_get(rows, i);
        for (size_t j = 0; j < json_array_size(row); j++) {
            g_string_append(text, j > 0 ? " | " : "\n");
            append_value(text, json_string_value(json_array_get(row, j)));
        }
    }
    if (count > MAX_ROWS_SHOWN)
        g_string_append_printf(text, "\n... and %zu more", count - MAX_ROWS_SHOWN);
    gr_feedback_add(feedback, title, text->str);
}

static void show_row(GrFeedback *feedback, const char *title, const json_t *table, size_t index)
{
    g_autoptr(json_t) rows = json_pack("[O]", json_array_get(rows_of(table), index));
    show_rows(feedback, title, table, rows);
}

static bool rows_match(const json_t *expected, const json_t *actual, bool is_ordered,
                       GrFeedback *feedback)
{
    g_autoptr(GPtrArray) wanted = make_keys(expected), got = make_keys(actual);
    g_autoptr(json_t) missing = subtract(expected, wanted, got);
    g_autoptr(json_t) surplus = subtract(actual, got, wanted);
    size_t count = count_rows(actual);
    if (count > got->len) {
        gr_feedback_say(feedback, "Your result has %zu rows, but should have %u.", count,
                        wanted->len);
        show_rows(feedback, GR_TITLE_SURPLUS_ROWS, actual, surplus);
        return false;
    }
    if (json_array_size(missing) + json_array_size(surplus) > 0) {
        gr_feedback_say(feedback, "Your result has %zu row%s: %zu missing, %zu surplus.", count,
                        gr_text_plural((gint64)count), json_array_size(missing),
                        json_array_size(surplus));
        show_rows(feedback, GR_TITLE_MISSING_ROWS, expected, missing);
        show_rows(feedback, GR_TITLE_SURPLUS_ROWS, actual, surplus);
        return false;
    }
    for (guint i = 0; is_ordered && i < wanted->len; i++) {
        if (g_str_equal(wanted->pdata[i], got->pdata[i]))
            continue;
        gr_feedback_say(feedback, "The rows are right, but their order is wrong from row %u.",
                        i + 1);
        show_row(feedback, GR_TITLE_EXPECTED_ROW, expected, i);
        show_row(feedback, "Your row", actual, i);
        return false;
    }
    return true;
}

bool gr_sql_tables_match(const json_t *expected, const json_t *actual, bool is_ordered,
                         GrFeedback *feedback)
{
    return names_match(expected, actual, feedback) && types_match(expected, actual, feedback) &&
           rows_match(expected, actual, is_ordered, feedback);
}
