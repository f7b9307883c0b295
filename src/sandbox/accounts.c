#include "sandbox/accounts.h"

#include <string.h>
#include <unistd.h>

enum {
    FIRST_USER_ID = 1000
};

/* Root may become anyone, and no one else may: there are no passwords. */
static const char pam_rules[] = "auth sufficient pam_rootok.so\n"
                                "auth required pam_deny.so\n"
                                "account required pam_permit.so\n"
                                "session required pam_permit.so\n"
                                "password required pam_permit.so\n";

/* Puts the lines of the layer's file in place of those of the same name. Root's stays first. */
static void merge(GString *table, const GrLayer *layer, const char *name)
{
    g_autofree char *path = g_build_filename(layer->folder, "root/etc", name, NULL);
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autofree char *theirs = g_strconcat("\n", g_strchomp(text), "\n", NULL);
    g_auto(GStrv) ours = g_strsplit(table->str, "\n", -1);
    g_string_assign(table, *text ? theirs + 1 : "");
    for (char **line = ours; **line; line++) {
        g_autofree char *start = g_strdup_printf("\n%.*s:", (int)strcspn(*line, ":"), *line);
        if (!strstr(theirs, start))
            g_string_append_printf(table, "%s\n", *line);
    }
}

GStrv gr_accounts_files(const GrSandboxSpec *spec, const GrLayer *layer)
{
    g_autoptr(GString) passwd =
        g_string_new("root:x:0:0:root:/root:/bin/bash\n"
                     "nobody:x:65534:65534:nobody:/nonexistent:/bin/false\n");
    g_autoptr(GString) group = g_string_new("root:x:0:\nusers:x:100:\nnogroup:x:65534:\n");
    g_autoptr(GString) shadow = g_string_new("root:*:::::::\nnobody:*:::::::\n");
    const char *const *users =
        spec->has_root ? spec->users : (const char *const[]){"student", NULL};
    for (int i = 0; users && users[i]; i++) {
        int id = FIRST_USER_ID + i;
        g_autofree char *home =
            i == 0 ? g_strdup(GR_PATH_HOME) : g_strconcat("/home/", users[i], NULL);
        g_string_append_printf(passwd, "%s:x:%d:%d::%s:/bin/bash\n", users[i], id, id, home);
        g_string_append_printf(group, "%s:x:%d:\n", users[i], id);
        g_string_append_printf(shadow, "%s:*:::::::\n", users[i]);
    }
    if (layer && !layer->is_being_built) {
        merge(passwd, layer, "passwd");
        merge(group, layer, "group");
        merge(shadow, layer, "shadow");
    }
    const char *files[] = {"/etc/passwd",
                           passwd->str,
                           "/etc/group",
                           group->str,
                           spec->has_root ? "/etc/shadow" : NULL,
                           shadow->str,
                           "/etc/pam.d/other",
                           pam_rules,
                           NULL};
    return g_strdupv((char **)files);
}

gint64 gr_accounts_first_subordinate(const char *path)
{
    g_autofree char *text = NULL;
    if (geteuid() == 0 || !g_file_get_contents(path, &text, NULL, NULL))
        return 0;
    g_autofree char *number = g_strdup_printf("%u", geteuid());
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", -1);
        if (g_strv_length(fields) == 3 && g_ascii_strtoll(fields[2], NULL, 10) >= 65535 &&
            (g_str_equal(fields[0], g_get_user_name()) || g_str_equal(fields[0], number)))
            return g_ascii_strtoll(fields[1], NULL, 10);
    }
    return 0;
}
