#include "base/scratch.h"
#include "sandbox/refusal.h"

#include <string.h>

#define RELEASE "proc/sys/kernel/osrelease"
#define APPARMOR "proc/sys/kernel/apparmor_restrict_unprivileged_userns"
#define USER_COUNT "proc/sys/user/max_user_namespaces"
#define STATUS "proc/self/status"
#define UNKNOWN "Allow unprivileged user namespaces"

static const struct cure_case {
    const char *name, *cure;
    const char *files[7]; /* path, content, ... */
} cases[] = {
    {"no-sign", UNKNOWN, {NULL}},
    {"all-allowed", UNKNOWN, {USER_COUNT, "15000\n", APPARMOR, "0\n", STATUS, "Seccomp:\t0\n"}},
    {"wsl-1", "wsl --set-version", {RELEASE, "4.4.0-19041-Microsoft\n"}},
    {"old-wsl-2", "wsl --update", {RELEASE, "5.10.16.3-microsoft-standard-WSL2\n"}},
    {"new-wsl-2", UNKNOWN, {RELEASE, "5.15.167.4-microsoft-standard-WSL2\n"}},
    {"linux-5-4", "Linux 5.14", {RELEASE, "5.4.0-200-generic\n"}},
    {"linux-5-14", UNKNOWN, {RELEASE, "5.14.0-427.el9.x86_64\n"}},
    {"linux-10", UNKNOWN, {RELEASE, "10.1.0\n"}},
    {"no-user-namespaces", "user.max_user_namespaces=", {USER_COUNT, "0\n", ".dockerenv", ""}},
    {"no-net-namespaces", "max_net_namespaces=", {"proc/sys/user/max_net_namespaces", "0\n"}},
    {"root-only", "userns_clone=1", {"proc/sys/kernel/unprivileged_userns_clone", "0\n"}},
    {"ubuntu", "Ubuntu 24.04. Run:\n  gradus doctor --apparmor-profile", {APPARMOR, "1\n"}},
    {"docker", "apparmor=unconfined", {".dockerenv", "", APPARMOR, "0\n"}},
    {"docker-on-ubuntu", "apparmor=gradus", {".dockerenv", "", APPARMOR, "1\n"}},
    {"podman", "unmask=/proc/*", {"run/.containerenv", "", STATUS, "Seccomp:\t2\n"}},
    {"other-filter", "A seccomp filter", {STATUS, "Name:\tgradus\nSeccomp:\t2\nCpus:\t3\n"}},
};

static void test_cure(const void *data)
{
    const struct cure_case *c = data;
    g_autoptr(GrScratch) root = gr_scratch_new(NULL);
    for (const char *const *file = c->files; *file; file += 2) {
        g_autofree char *path = g_build_filename(gr_scratch_path(root), file[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
        g_assert_true(g_file_set_contents_full(path, file[1], -1, 0, 0600, NULL));
    }
    g_autofree char *cure = gr_refusal_cure(gr_scratch_path(root));
    g_assert_nonnull(strstr(cure, c->cure));
    g_assert_null(strstr(cure, "--privileged"));
}

static void test_profile_path_is_no_pattern(void)
{
    g_autofree char *profile = gr_refusal_apparmor_profile("/a b/\"*\n@{X}\\é");
    g_assert_nonnull(
        strstr(profile,
               "\nprofile gradus \"/a b/\\x22\\x2a\\x0a\\x40\\x7bX\\x7d\\x5c\\xc3\\xa9\" flags="));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/refusal/cure/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_cure);
    }
    g_test_add_func("/refusal/profile/path-is-no-pattern", test_profile_path_is_no_pattern);
    return g_test_run();
}
