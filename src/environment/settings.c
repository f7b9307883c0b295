#include "environment/settings.h"

#include "sandbox/layer.h"

#include <unistd.h>

static const char *const passed[] = {"http_proxy",
                                     "https_proxy",
                                     "ftp_proxy",
                                     "all_proxy",
                                     "no_proxy",
                                     "HTTP_PROXY",
                                     "HTTPS_PROXY",
                                     "ALL_PROXY",
                                     "NO_PROXY",
                                     "PIP_INDEX_URL",
                                     "PIP_TRUSTED_HOST",
                                     "PIP_PROXY",
                                     "GOPROXY",
                                     "PIP_EXTRA_INDEX_URL",
                                     "GOSUMDB",
                                     "GONOSUMDB",
                                     "GONOPROXY",
                                     "GOPRIVATE",
                                     "PIP_DEFAULT_TIMEOUT"};

/* Each names a file or folder. */
static const char *const passed_paths[] = {
    "SSL_CERT_FILE",  "CURL_CA_BUNDLE",      "REQUESTS_CA_BUNDLE", "PIP_CERT",
    "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "PIP_CONFIG_FILE",    "GOENV"};

static const char *const fixed[] = {
    "DEBIAN_FRONTEND=noninteractive",
    "PIP_NO_INDEX=0",
    "PIP_NO_CACHE_DIR=1",
    "PIP_ROOT_USER_ACTION=ignore",
    "GOCACHE=/tmp/go-cache",
    "PATH=/gradus/harness/environment/build:$PATH",
    NULL,
};

static bool give(GPtrArray *paths, const char *path)
{
    if (!path || *path != '/' || access(path, R_OK) < 0)
        return false;
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
    return true;
}

/* The first path given for a name counts. */
static void point_at(GrSettings *settings, GPtrArray *paths, const char *name, const char *path)
{
    if (g_environ_getenv(settings->variables, name) || !give(paths, path))
        return;
    g_autofree char *inside = g_strconcat(GR_PATH_GIVEN "/host", path, NULL);
    settings->variables = g_environ_setenv(settings->variables, name, inside, true);
}

GrSettings gr_settings_of_host(void)
{
    GrSettings settings = {.variables = g_strdupv((char **)fixed)};
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++) {
        const char *value = g_getenv(passed[i]);
        if (value)
            settings.variables = g_environ_setenv(settings.variables, passed[i], value, true);
    }
    settings.variables =
        g_environ_setenv(settings.variables, "GRADUS_ONE_USER", geteuid() == 0 ? "" : "1", true);

    GPtrArray *paths = g_ptr_array_new_null_terminated(1, g_free, true);
    give(paths, "/etc/apt");
    give(paths, "/etc/hosts");
    for (size_t i = 0; i < G_N_ELEMENTS(passed_paths); i++)
        point_at(&settings, paths, passed_paths[i], g_getenv(passed_paths[i]));
    const char *const usual[][3] = {
        {"PIP_CONFIG_FILE", g_get_user_config_dir(), "pip/pip.conf"},
        {"PIP_CONFIG_FILE", g_get_home_dir(), ".pip/pip.conf"},
        {"PIP_CONFIG_FILE", "/etc", "pip.conf"},
        {"GOENV", g_get_user_config_dir(), "go/env"},
        {"SSL_CERT_FILE", "/etc", "ssl/certs/ca-certificates.crt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *path = g_build_filename(usual[i][1], usual[i][2], NULL);
        point_at(&settings, paths, usual[i][0], path);
    }
    settings.paths = (GStrv)g_ptr_array_free(paths, false);
    return settings;
}

void gr_settings_clear(GrSettings *settings)
{
    g_strfreev(settings->variables);
    g_strfreev(settings->paths);
}
