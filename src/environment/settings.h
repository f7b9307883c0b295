/* What a build is told of the host, so that it reaches the same servers. Private to this folder. */
#pragma once
#include <glib.h>

typedef struct {
    GStrv variables; /* NAME=value */
    GStrv paths;     /* for GrSandboxSpec.given */
} GrSettings;

GrSettings gr_settings_of_host(void);
void gr_settings_clear(GrSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrSettings, gr_settings_clear)
