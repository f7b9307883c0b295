/* A Gradle script as a flat list of settings. Nothing is run, so whatever is computed is marked. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    /* The names of the enclosing blocks and its own, joined by dots. The ways to name a task come
     * out alike: `tasks.named('test') { x.set(1) }` and `test.x = 1` both give "test.x". A type
     * stands for its tasks, as in "JavaCompile.options". "?" is what cannot be read at all. */
    char *key;
    /* Its strings, numbers and constants, out of any list, `file()` or `platform()`. The name of
     * an argument comes before it and keeps its colon. */
    GStrv values;
    char *source;  /* of the values: their tokens, with spaces between */
    bool is_plain; /* false when `values` do not tell all, as for `a + b` */
    bool is_block; /* the settings within it follow */
    bool appends;  /* by +=, <<, add or addAll */
    int line;
} GrGradleSetting;

/* Returns GrGradleSetting in order. A variable with a constant text is replaced by it. */
GPtrArray *gr_gradle_script_read(const char *text);
