/* The keys of a test, each taken from the test itself or else from `defaults`. */
#pragma once
#include "base/config.h"

typedef struct {
    const GrNode *own;
    const GrNode *defaults; /* or NULL */
} GrFields;

/* Checks a map's keys: each is one of `keys`, has a value, and contradicts no other. */
bool gr_fields_check(const GrNode *map, const char *const *keys, GError **error);

/* A default gives way to the test's own key, and to any own key that contradicts it. */
const GrNode *gr_fields_get(const GrFields *fields, const char *key);
bool gr_fields_has(const GrFields *fields, const char *key);
bool gr_fields_owns(const GrFields *fields, const char *key);

/* A text that holds more than white space. `*out` is borrowed, and stays when `node` is not set. */
bool gr_fields_words(const GrNode *node, const char **out, GError **error);
