#include "base/asset.h"

#include "base/file.h"

#include <string.h>

const GrAsset *gr_asset_find(const char *path)
{
    for (const GrAsset *asset = gr_assets; asset->path; asset++) {
        if (g_str_equal(asset->path, path))
            return asset;
    }
    return NULL;
}

GrTree *gr_asset_tree(const char *folder, GError **error)
{
    g_autoptr(GrSpool) spool = gr_spool_new(error);
    if (!spool)
        return NULL;
    g_autoptr(GrTree) tree = gr_tree_new();
    for (const GrAsset *asset = gr_assets; asset->path; asset++) {
        if (!gr_path_is_within(asset->path, folder))
            continue;
        GrEntry entry = {.executable = asset->executable,
                         .spool = spool,
                         .offset = gr_spool_size(spool),
                         .size = (gint64)asset->size};
        if (!gr_spool_append(spool, asset->data, asset->size, error))
            return NULL;
        gr_tree_add(tree, asset->path, &entry);
    }
    return gr_tree_subtree(tree, folder);
}
