#include "sandbox/refusal.h"

#include <glib.h>
#include <stdbool.h>

#define DOCKER_CURE                                                                                \
    "In Docker, add these options to `docker run`:\n"                                              \
    "  --security-opt seccomp=unconfined --security-opt apparmor=unconfined\n"                     \
    "  --security-opt systempaths=unconfined\n"                                                    \
    "They add no capability and no device. gradus loads a seccomp filter of its own."

/* The first row whose file is there, and matches, names the cause. */
static const struct sign {
    const char *path, *pattern, *cure;
} signs[] = {
    {"proc/sys/kernel/osrelease", "^4\\.4\\..*Microsoft",
     "WSL 1 has no Linux kernel. In PowerShell, run: wsl --set-version DISTRIBUTION 2"},
    {"proc/sys/kernel/osrelease", "^([1-4]\\.|5\\.([0-9]|1[0-3])\\.)",
     "The sandbox needs Linux 5.14 or later. Under WSL 2, run in PowerShell: wsl --update"},
    {"proc/sys/user/max_user_namespaces", "^0$",
     "User namespaces are turned off. Run: sudo sysctl user.max_user_namespaces=15000"},
    {"proc/sys/kernel/unprivileged_userns_clone", "^0$",
     "Only root may make user namespaces. Run: sudo sysctl kernel.unprivileged_userns_clone=1"},
    {".dockerenv", "", DOCKER_CURE},
    {"run/.containerenv", "", "In Podman, add to `podman run`: --security-opt unmask=ALL"},
    {"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "^1$",
     "AppArmor keeps user namespaces from programs without a profile, as on Ubuntu 24.04. Run:\n"
     "  gradus doctor --apparmor-profile | sudo tee /etc/apparmor.d/gradus\n"
     "  sudo apparmor_parser -r /etc/apparmor.d/gradus"},
    {"proc/self/status", "^Seccomp:\\s+2$",
     "A seccomp filter is in force, as in a container. " DOCKER_CURE},
};

char *gr_refusal_cure(const char *root)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *path = g_build_filename(root, signs[i].path, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            g_regex_match_simple(signs[i].pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return g_strdup(signs[i].cure);
    }
    return g_strdup("Allow unprivileged user namespaces. A chroot, or a container or service that "
                    "hides parts of /proc, also prevents them.");
}
