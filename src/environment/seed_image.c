/* An image is a root file system, as a folder or a tar file, or a list of layers: an OCI layout or
 * what `docker save` writes, likewise. */
#include "environment/seed.h"

#include "base/config.h"
#include "base/error.h"
#include "base/file.h"
#include "base/list.h"
#include "environment/unpack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

enum {
    MAX_INDEX_DEPTH = 4
};

static bool has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static char *find_member(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *real = realpath(path, NULL);
    if (real && gr_path_is_within(real, folder) && g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&real);
    gr_fail(error, GR_ERROR_INPUT, "it lacks its part '%s'", name);
    return NULL;
}

static json_t *read_member(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = find_member(folder, name, error);
    json_t *value = path ? json_load_file(path, 0, NULL) : NULL;
    if (path && !value)
        gr_fail(error, GR_ERROR_INPUT, "its part '%s' is not JSON", name);
    return value;
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static char *blob_name(const json_t *descriptor)
{
    return g_strdelimit(g_strconcat("blobs/", text_of(json_object_get(descriptor, "digest")), NULL),
                        ":", '/');
}

static const json_t *for_this_machine(const json_t *manifests)
{
    struct utsname machine;
    uname(&machine);
    const char *wanted = g_str_equal(machine.machine, "x86_64")    ? "amd64"
                         : g_str_equal(machine.machine, "aarch64") ? "arm64"
                                                                   : machine.machine;
    for (size_t i = 0; i < json_array_size(manifests); i++) {
        const json_t *platform = json_object_get(json_array_get(manifests, i), "platform");
        if (!platform || g_str_equal(text_of(json_object_get(platform, "architecture")), wanted))
            return json_array_get(manifests, i);
    }
    return NULL;
}

static bool list_oci(const char *folder, GPtrArray *layers, GError **error)
{
    g_autofree char *name = g_strdup("index.json");
    for (int depth = 0; depth < MAX_INDEX_DEPTH; depth++) {
        g_autoptr(json_t) part = read_member(folder, name, error);
        if (!part)
            return false;
        const json_t *list = json_object_get(part, "layers");
        for (size_t i = 0; i < json_array_size(list); i++)
            g_ptr_array_add(layers, blob_name(json_array_get(list, i)));
        const json_t *next = for_this_machine(json_object_get(part, "manifests"));
        if (!next)
            break;
        g_free(name);
        name = blob_name(next);
    }
    return true;
}

static bool list_docker(const char *folder, GPtrArray *layers, GError **error)
{
    g_autoptr(json_t) images = read_member(folder, "manifest.json", error);
    const json_t *list = json_object_get(json_array_get(images, 0), "Layers");
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(layers, g_strdup(text_of(json_array_get(list, i))));
    return images;
}

static bool apply_layers(const char *root, const char *folder, const GrCancel *cancel,
                         GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func(g_free);
    if (!(has(folder, "oci-layout") ? list_oci : list_docker)(folder, layers, error))
        return false;
    if (layers->len == 0)
        return gr_fail(error, GR_ERROR_INPUT, "it lists no layers for this kind of machine");
    GR_EACH (const char, name, layers) {
        g_autofree char *path = find_member(folder, name, error);
        if (!path || !gr_unpack_archive(root, path, true, cancel, error))
            return false;
    }
    return true;
}

static bool fill(const char *root, const char *image, const char *scratch, const GrCancel *cancel,
                 GError **error)
{
    bool is_folder = g_file_test(image, G_FILE_TEST_IS_DIR);
    if (!is_folder && !gr_unpack_archive(scratch, image, false, cancel, error))
        return false;
    g_autofree char *folder = realpath(is_folder ? image : scratch, NULL);
    if (has(folder, "oci-layout") || has(folder, "manifest.json"))
        return apply_layers(root, folder, cancel, error);
    if (gr_path_is_within(root, folder))
        return gr_fail(error, GR_ERROR_INPUT, "it holds the folder where environments are kept");
    if (is_folder)
        return gr_unpack_copy(root, "", folder, geteuid() == 0 ? GR_COPY_ALL : GR_COPY_PUBLIC,
                              cancel, error);
    return rename(scratch, root) == 0 || gr_fail_errno(error, GR_ERROR_MACHINE, "cannot move it");
}

static bool check_shell(const char *root, GError **error)
{
    static const char *const shells[] = {"bin/sh", "usr/bin/sh"};
    for (size_t i = 0; i < G_N_ELEMENTS(shells); i++) {
        g_autofree char *path = g_build_filename(root, shells[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return true;
    }
    return gr_fail(error, GR_ERROR_INPUT, "it is no root file system, as it has no /bin/sh");
}

bool gr_seed_image(const char *root, const char *image, const char *scratch, const GrCancel *cancel,
                   GError **error)
{
    if (fill(root, image, scratch, cancel, error) && check_shell(root, error))
        return true;
    g_prefix_error(error, "--image %s: ", image);
    return false;
}
