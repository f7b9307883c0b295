#include "environment/seed.h"

#include "base/error.h"
#include "environment/unpack.h"
#include "sandbox/layer.h"

#include <errno.h>
#include <fts.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beyond what every sandbox shows. The rest of /etc may hold the machine's names and passwords. */
static const char *const for_installers[] = {
    "/{bin,sbin,lib,lib32,lib64,libx32}",
    "/etc/{login.defs,adduser.conf,deluser.conf,default/useradd,skel,shells,debian_version}",
    "/etc/{dpkg,debconf.conf,ucf.conf,ld.so.conf,ld.so.conf.d,perl,python3,terminfo,mime.types}",
    "/etc/{ca-certificates,ca-certificates.conf,ssl/openssl.cnf,sgml,xml,emacs,localtime}",
    "/var/{lib/dpkg,lib/ucf,lib/apt/extended_states,lib/sgml-base,lib/xml-core,cache/debconf}",
    "/var/{run,lock}",
    NULL,
};

static bool copy_matches(const char *root, const char *const *patterns, const GrCancel *cancel,
                         GError **error)
{
    bool is_sound = true;
    for (; is_sound && *patterns; patterns++) {
        glob_t found = {0};
        glob(*patterns, GLOB_BRACE, NULL, &found);
        for (char **path = found.gl_pathv; is_sound && path && *path; path++)
            is_sound = gr_unpack_copy(root, *path, *path, GR_COPY_PUBLIC, cancel, error);
        globfree(&found);
    }
    return is_sound;
}

/* Not gr_unpack_copy, which would look at each of several hundred thousand files. */
static bool copy_folders(const char *root, const GrCancel *cancel, GError **error)
{
    FTS *walk = fts_open((char *[]){"/usr", NULL}, FTS_PHYSICAL | FTS_NOSTAT | FTS_NOCHDIR, NULL);
    if (!walk)
        return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot read /usr");
    bool is_sound = true;
    for (const FTSENT *entry; is_sound && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D)
            continue;
        g_autofree char *path = g_strconcat(root, entry->fts_path, NULL);
        is_sound = mkdir(path, 0755) == 0 || errno == EEXIST
                       ? gr_cancel_check(cancel, error)
                       : gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make %s", path);
    }
    fts_close(walk);
    return is_sound;
}

bool gr_seed_system(const char *root, const char *replaced, const GrCancel *cancel, GError **error)
{
    if (!copy_matches(root, gr_layer_settings, cancel, error) ||
        !copy_matches(root, for_installers, cancel, error))
        return false;
    if (geteuid() != 0 && !copy_folders(root, cancel, error))
        return false;
    g_auto(GStrv) paths = g_strsplit(replaced, "\n", -1);
    for (char **line = paths; *line; line++) {
        g_autofree char *path = g_canonicalize_filename(*line, "/");
        if (g_str_has_prefix(path, "/usr/") &&
            !gr_unpack_copy(root, path, path, GR_COPY_PUBLIC, cancel, error))
            return false;
    }
    return true;
}
