#include "runners/sql_value.h"

#include "base/config.h"

#include <string.h>

static char *numeric_key(const char *value)
{
    size_t size = strlen(value);
    if (strchr(value, '.')) {
        while (value[size - 1] == '0')
            size--;
        size -= value[size - 1] == '.';
    }
    return g_strndup(value, size);
}

static char *float_key(const char *value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    /* Adding zero takes the sign off -0. */
    return g_strdup(g_ascii_dtostr(text, sizeof text, g_ascii_strtod(value, NULL) + 0.0));
}

static double clock_seconds(const char *clock)
{
    g_auto(GStrv) parts = g_strsplit(clock + (*clock == '-' || *clock == '+'), ":", 3);
    double seconds = 0;
    for (char **part = parts; *part; part++)
        seconds = seconds * 60 + g_ascii_strtod(*part, NULL);
    return *clock == '-' ? -seconds : seconds;
}

/* From "1 year 2 mons -3 days +04:05:06.7". */
static char *interval_key(const char *value)
{
    g_auto(GStrv) words = g_strsplit(value, " ", -1);
    double seconds = 0;
    for (char **word = words; *word; word++) {
        if (strchr(*word, ':')) {
            seconds += clock_seconds(*word);
        } else if (word[1]) {
            double days = *word[1] == 'y' ? 365 : *word[1] == 'm' ? 30 : 1;
            seconds += g_ascii_strtod(*word++, NULL) * days * 24 * 60 * 60;
        } else {
            return g_strdup(value);
        }
    }
    return g_strdup_printf("%.6f", seconds);
}

static char *json_key(const char *value)
{
    g_autoptr(json_t) parsed = json_loads(value, JSON_DECODE_ANY, NULL);
    char *text = parsed ? json_dumps(parsed, JSON_ENCODE_ANY | JSON_SORT_KEYS) : NULL;
    char *key = g_strdup(text ? text : value);
    free(text);
    return key;
}

static char *numeric_array_key(const char *value)
{
    g_auto(GStrv) pieces = g_regex_split_simple("([{},])", value, 0, 0);
    GString *key = g_string_new(NULL);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *plain = numeric_key(*piece);
        g_string_append(key, plain);
    }
    return g_string_free(key, false);
}

typedef struct {
    gint64 types[7];
    char *(*key)(const char *value); /* NULL when equal values print alike */
} Family;

static const Family families[] = {
    {{20, 21, 23, 26}},               /* bigint, smallint, integer, oid */
    {{700, 701}, float_key},          /* real, double precision */
    {{1700}, numeric_key},            /* numeric */
    {{18, 19, 25, 705, 1042, 1043}},  /* "char", name, text, unknown, char, varchar */
    {{1114, 1184}},                   /* timestamp, without and with a zone */
    {{1083, 1266}},                   /* time, likewise */
    {{1186}, interval_key},           /* interval */
    {{114, 3802}, json_key},          /* json, jsonb */
    {{1005, 1007, 1016}},             /* arrays of integers */
    {{1021, 1022}},                   /* arrays of reals and doubles */
    {{1231}, numeric_array_key},      /* arrays of numerics */
    {{1002, 1003, 1009, 1014, 1015}}, /* arrays of texts */
};

enum {
    TEXT_TYPE = 25,
};

static const Family *family_of(gint64 type)
{
    /* An enum or the like has another OID in each database, and is known by its text. */
    if (type >= GR_SQL_FIRST_USER_TYPE)
        type = TEXT_TYPE;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const gint64 *member = families[i].types; *member; member++) {
            if (*member == type)
                return &families[i];
        }
    }
    return NULL;
}

bool gr_sql_types_are_akin(gint64 a, gint64 b)
{
    return a == b || (family_of(a) && family_of(a) == family_of(b));
}

char *gr_sql_value_key(gint64 type, const char *value)
{
    const Family *family = family_of(type);
    return family && family->key ? family->key(value) : g_strdup(value);
}
