#include "sandbox/refusal.h"

#include "base/asset.h"

#include <string.h>

#define APPARMOR_SWITCH "proc/sys/kernel/apparmor_restrict_unprivileged_userns"
#define APPARMOR_STEPS                                                                             \
    "  gradus doctor --apparmor-profile | sudo tee /etc/apparmor.d/gradus\n"                       \
    "  sudo apparmor_parser -r /etc/apparmor.d/gradus"
#define DOCKER_CURE(profile)                                                                       \
    "In Docker, add these options to `docker run`:\n"                                              \
    "  --security-opt seccomp=unconfined --security-opt apparmor=" profile "\n"                    \
    "  --security-opt systempaths=unconfined --user 1000:1000\n"                                   \
    "They add no capability and no device. Any user but root will do."

/* The first row whose file is there, and matches, names the cause. */
static const struct sign {
    const char *path, *pattern, *cure;
    const char *companion; /* NULL, or a file that must be there too */
} signs[] = {
    {"proc/sys/kernel/osrelease", "^4\\.4\\..*Microsoft",
     "WSL 1 has no Linux kernel. In PowerShell, run: wsl --set-version DISTRIBUTION 2"},
    {"proc/sys/kernel/osrelease", "^([1-4]\\.|5\\.([0-9]|1[0-3])\\.)",
     "The sandbox needs Linux 5.14 or later. Under WSL 2, run in PowerShell: wsl --update"},
    {"proc/sys/user/max_user_namespaces", "^0$",
     "User namespaces are turned off. Run: sudo sysctl user.max_user_namespaces=15000"},
    {"proc/sys/user/max_net_namespaces", "^0$",
     "Network namespaces are turned off. Run: sudo sysctl user.max_net_namespaces=15000"},
    {"proc/sys/kernel/unprivileged_userns_clone", "^0$",
     "Only root may make user namespaces. Run: sudo sysctl kernel.unprivileged_userns_clone=1"},
    /* The host's restriction applies to a container that is given apparmor=unconfined. */
    {APPARMOR_SWITCH, "^1$",
     DOCKER_CURE("gradus") "\nFirst load that AppArmor profile on the host:\n" APPARMOR_STEPS,
     ".dockerenv"},
    {".dockerenv", "", DOCKER_CURE("unconfined")},
    {"run/.containerenv", "",
     "In Podman, add these options to `podman run`:\n"
     "  --security-opt 'unmask=/proc/*' --security-opt seccomp=unconfined\n"
     "Under SELinux add --security-opt label=disable. Run Podman without root."},
    {APPARMOR_SWITCH, "^1$",
     "AppArmor keeps user namespaces from programs without a profile, as on Ubuntu 24.04. "
     "Run:\n" APPARMOR_STEPS},
    {"proc/self/status", "^Seccomp:\\s+2$",
     "A seccomp filter is in force, as in a container, or a systemd service with\n"
     "RestrictNamespaces= or SystemCallFilter=. " DOCKER_CURE("unconfined")},
};

static bool shows(const char *root, const char *name, const char *pattern)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

char *gr_refusal_cure(const char *root)
{
    for (const struct sign *sign = signs; sign < signs + G_N_ELEMENTS(signs); sign++) {
        if (shows(root, sign->path, sign->pattern) &&
            (!sign->companion || shows(root, sign->companion, "")))
            return g_strdup(sign->cure);
    }
    return g_strdup("Allow unprivileged user namespaces. A chroot, or a container or service that "
                    "hides parts of /proc, also prevents them.");
}

char *gr_refusal_apparmor_profile(const char *program)
{
    /* AppArmor reads the path as a pattern with variables; a byte in hex stands only for itself. */
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *byte = program; *byte; byte++) {
        if (g_ascii_isalnum(*byte) || strchr("/._- ", *byte))
            g_string_append_c(pattern, *byte);
        else
            g_string_append_printf(pattern, "\\x%02x", (guchar)*byte);
    }
    GString *profile = g_string_new(gr_asset_find("assets/apparmor-profile")->data);
    g_string_replace(profile, "/usr/{,local/}bin/gradus", pattern->str, 1);
    return g_string_free(profile, FALSE);
}
