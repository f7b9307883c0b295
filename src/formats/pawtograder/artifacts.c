#include "formats/pawtograder/artifacts.h"

#include "base/file.h"
#include "base/list.h"
#include "formats/pawtograder/keys.h"

#include <string.h>

#define COVERAGE_NAME "Coverage Report: Student-Written Tests"

/* The artifact's name, with the ending of its path so that the file can be opened. */
static char *file_name(const json_t *entries, const char *name, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    const char *dot = strrchr(base, '.');
    const char *ending = dot && dot > base && dot[1] && !g_str_has_suffix(name, dot) ? dot : "";
    char *file = g_strdelimit(g_strconcat(name, ending, NULL), "/", '_');
    while (json_object_get(entries, file)) {
        g_autofree char *taken = file;
        file = g_strconcat("_", taken, NULL);
    }
    return file;
}

/* Whether keeping `path` from the phase would hand out the staff's copy of a student's file. */
static bool holds_staff_copy(const GrOverlay *overlay, const GrPhase *phase, const char *path)
{
    g_autofree char *kept = g_canonicalize_filename(path, GR_PATH_WORK);
    g_autoptr(GrTree) solution =
        gr_tree_matching(phase->recipe.base, (const char *const *)overlay->files, true);
    g_autoptr(GPtrArray) entries = gr_tree_list(solution);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *file = g_build_filename(GR_PATH_WORK, entry->path, NULL);
        if (entry->kind == GR_ENTRY_FILE && gr_path_is_within(file, kept))
            return true;
    }
    return false;
}

static bool read_artifact(const GrOverlay *overlay, const GrNode *node, const GrPlan *plan,
                          json_t *entries, GError **error)
{
    static const char *const keys[] = {"name", "path", "data", NULL};
    const char *name = NULL, *path = NULL;
    if (json_is_object(gr_node_json(node)) &&
        (!gr_overlay_check_map(overlay->assignment, node, keys, error) ||
         !gr_overlay_text(gr_node_get(node, "name"), &name, error) ||
         !gr_overlay_text(gr_node_get(node, "path"), &path, error)))
        return false;
    if (!name || !path) {
        g_ptr_array_add(
            overlay->assignment->warnings,
            gr_node_message(node, "ignored, as an artifact needs a 'name' and a 'path'"));
        return true;
    }
    g_autofree char *file = file_name(entries, name, path);
    json_object_set_new(entries, file,
                        json_pack("{ss so*}", "name", name, "data",
                                  json_deep_copy(gr_node_json(gr_node_get(node, "data")))));
    for (size_t kind = 0; kind < G_N_ELEMENTS(plan->phases); kind++) {
        GrPhase *phase = plan->phases[kind];
        if (phase && (kind != GR_STAGE_SOLUTION || !holds_staff_copy(overlay, phase, path)))
            gr_phase_keep(phase, file, path);
    }
    return true;
}

json_t *gr_overlay_read_artifacts(const GrOverlay *overlay, const GrPreset *preset,
                                  const GrPlan *plan, GError **error)
{
    const GrNode *list = gr_node_get(overlay->build, "artifacts");
    if (!gr_node_check_list(list, error))
        return NULL;
    g_autoptr(json_t) entries = json_object();
    if (plan->steps[GR_ROLE_COVERAGE] && preset->coverage_folder) {
        gr_phase_keep(plan->phases[GR_STAGE_OWN_CODE], "coverage", preset->coverage_folder);
        json_object_set_new(entries, "coverage",
                            json_pack("{ss s{ss ss}}", "name", COVERAGE_NAME, "data", "format",
                                      "zip", "display", "html_site"));
    }
    for (size_t i = 0; i < gr_node_length(list); i++) {
        if (!read_artifact(overlay, gr_node_at(list, i), plan, entries, error))
            return NULL;
    }
    return g_steal_pointer(&entries);
}
