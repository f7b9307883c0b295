/* From an empty draft to an environment under its key. */
#include "environment/environment.h"

#include "base/config.h"
#include "base/datetime.h"
#include "base/error.h"
#include "base/file.h"
#include "environment/closed.h"
#include "environment/install.h"
#include "environment/key.h"
#include "environment/seed.h"
#include "environment/store.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRIES = 8
};

static bool seed(const GrBuildRequest *request, const GrLayer *layer, const char *replaced,
                 GError **error)
{
    g_autofree char *root = g_build_filename(layer->folder, "root", NULL);
    g_autofree char *work = g_build_filename(layer->folder, "work", NULL);
    gr_store_discard(layer->folder);
    if (g_mkdir_with_parents(work, 0700) < 0 || g_mkdir_with_parents(root, 0755) < 0)
        return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make %s", root);
    request->tell("env", request->image ? "unpacking the image" : "copying the system's settings");
    return (request->image ? gr_seed_image(root, request->image, work, request->cancel, error)
                           : gr_seed_system(root, replaced, request->cancel, error)) &&
           gr_layer_furnish(layer, error);
}

static bool fill(const GrBuildRequest *request, const GrLayer *layer, json_t *used, GError **error)
{
    g_autoptr(GString) replaced = g_string_new(NULL);
    for (int tries = 1;; tries++) {
        size_t known = replaced->len;
        if (!seed(request, layer, replaced->str, error))
            return false;
        if (!gr_needs_any(&request->assignment->needs) ||
            gr_install(request, layer, used, replaced, error))
            return true;
        if (replaced->len == known || tries == MAX_TRIES)
            return false;
        g_clear_error(error);
        request->tell("env", "starting again, with copies of the packages that need an upgrade");
    }
}

static bool write_manifest(const GrBuildRequest *request, const char *draft, json_t *manifest,
                           GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *built_at = gr_time_format_utc(now), *packages = gr_key_of_packages();
    g_autofree char *image = request->image ? g_canonicalize_filename(request->image, NULL) : NULL;
    const char *const fields[][2] = {{"name", request->assignment->name},
                                     {"source", request->source},
                                     {"image", image ? image : ""},
                                     {"built_at", built_at},
                                     {"packages", packages}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *text = g_utf8_make_valid(fields[i][1], -1);
        json_object_set_new(manifest, fields[i][0], json_string(text));
    }
    g_autofree char *path = g_build_filename(draft, "manifest.json", NULL);
    return json_dump_file(manifest, path, JSON_INDENT(2)) == 0 ||
           gr_fail_errno(error, GR_ERROR_MACHINE, "cannot write %s", path);
}

static bool build_in(const GrBuildRequest *request, const GrLayer *layer, GError **error)
{
    const GrNeeds *needs = &request->assignment->needs;
    g_autofree char *recipe = gr_key_of_recipe(needs, request->image, error);
    g_autoptr(json_t) used = json_array();
    if (!recipe || !fill(request, layer, used, error))
        return false;
    g_autofree char *work = g_build_filename(layer->folder, "work", NULL);
    gr_store_discard(work);
    g_autofree char *key = gr_key_of_use(recipe, needs, used, error);
    if (!key || !gr_layer_furnish(layer, error) ||
        !(gr_closed_matters(request->assignment) ? gr_closed_seal : gr_layer_seal)(layer, error))
        return false;
    g_autoptr(json_t) manifest = json_pack("{ss ss ss sO}", "schema", GR_MANIFEST_SCHEMA, "key",
                                           key, "recipe", recipe, "used", used);
    return write_manifest(request, layer->folder, manifest, error) &&
           gr_cancel_check(request->cancel, error) && gr_store_publish(layer->folder, key, error);
}

GrEnvironment *gr_environment_build(const GrBuildRequest *request, GError **error)
{
    const GrNeeds *needs = &request->assignment->needs;
    g_auto(GrFd) lock = gr_store_lock(request, error);
    GrEnvironment *found = NULL;
    if (lock < 0 ||
        (!request->is_forced && !gr_environment_find(needs, request->image, &found, error)))
        return NULL;
    if (found) {
        request->tell("env", "already built");
        return found;
    }
    g_autofree char *store = gr_store_path("");
    g_autofree char *real = realpath(store, NULL);
    g_autofree char *draft = g_build_filename(real ? real : store, ".draft", NULL);
    GrLayer layer = {.folder = draft, .is_whole = request->image, .is_being_built = true};
    bool is_built = build_in(request, &layer, error);
    gr_store_discard(draft);
    if (is_built && gr_environment_find(needs, request->image, &found, error) && !found)
        gr_fail(error, GR_ERROR_MACHINE, "the image changed while the environment was built");
    return found;
}
