#include "base/list.h"
#include "intake/upload.h"

#include <string.h>

/* Files are listed as `PATH` or `PATH=CONTENT`, with `|` between them. */
static const struct repair_case {
    const char *path, *command, *require, *teacher, *sent, *repaired;
    const char *note; /* part of one; NULL when there must be none */
} cases[] = {
    {"/upload/clean", "gcc wc.c", NULL, NULL, "wc.c", "wc.c", NULL},
    {"/upload/litter", "gcc wc.c", NULL, NULL, "wc.c|._wc.c|a/.DS_Store|__MACOSX/._a", "wc.c",
     ".DS_Store"},
    {"/upload/unwrap/several", "cargo test", NULL, NULL, "a/b/Cargo.toml|a/b/src/x.rs",
     "Cargo.toml|src/x.rs", "folder b"},
    {"/upload/unwrap/named-like-the-program", "gcc -o wc wc.c && ./wc", NULL, NULL, "wc/wc.c",
     "wc.c", "folder wc"},
    {"/upload/unwrap/named-like-the-target", "make wc", NULL, NULL, "wc/wc.c", "wc.c", "folder wc"},
    {"/upload/unwrap/named-like-the-module", "pytest", NULL, "test_a.py=import calc",
     "calc/calc.py", "calc.py", "folder calc"},
    {"/upload/unwrap/named-like-the-class", "javac *.java && java Main", NULL, NULL,
     "Main/Main.java", "Main.java", "folder Main"},
    {"/upload/unwrap/beside-a-report", "make", NULL, NULL, "report.pdf|lab/Makefile",
     "Makefile|report.pdf", "folder lab"},
    {"/upload/unwrap/beside-a-required-report", "true", "wc.c|report.pdf", NULL,
     "report.pdf|lab/wc.c", "report.pdf|wc.c", "folder lab"},
    {"/upload/unwrap/down-to-a-named-folder", "gcc src/wc.c", NULL, NULL, "lab/src/wc.c",
     "src/wc.c", "folder lab"},
    {"/upload/unwrap/two-candidates", "gcc wc.c", NULL, NULL, "v1/wc.c|v2/wc.c", "v1/wc.c|v2/wc.c",
     "Expected wc.c at the top of the submission, but found v1/wc.c and v2/wc.c"},
    {"/upload/keep/required", "true", "lab/*.c", NULL, "lab/a.c", "lab/a.c", NULL},
    {"/upload/keep/entered", "cd lab && gcc wc.c", NULL, NULL, "lab/wc.c", "lab/wc.c", NULL},
    {"/upload/keep/make-folder", "make -C lab", NULL, NULL, "lab/Makefile", "lab/Makefile", NULL},
    {"/upload/keep/searched", "gcc $(find lab -name '*.c')", NULL, NULL, "lab/a.c", "lab/a.c",
     NULL},
    {"/upload/keep/argument", "go test ./calc", NULL, NULL, "calc/a.go", "calc/a.go", NULL},
    {"/upload/keep/teachers-folder", "pytest", NULL, "calc/test_a.py", "calc/a.py", "calc/a.py",
     NULL},
    {"/upload/keep/teachers-makefile", "make", NULL, "Makefile=wc: lib/wc.c", "lib/wc.c",
     "lib/wc.c", NULL},
    {"/upload/keep/python-package", "pytest", NULL, "test_a.py=from calc.calc import add",
     "calc/calc.py", "calc/calc.py", NULL},
    {"/upload/keep/python-program", "python3 -m calc", NULL, NULL, "calc/__main__.py",
     "calc/__main__.py", NULL},
    {"/upload/keep/java-package", "javac $(find . -name '*.java')", NULL, NULL,
     "edu/app/A.java=package edu.app;", "edu/app/A.java", NULL},
    {"/upload/keep/work-at-the-top", "cmake . && make", NULL, NULL, "CMakeLists.txt|build/Makefile",
     "CMakeLists.txt|build/Makefile", NULL},
    {"/upload/keep/named-archive", "unzip data.zip", NULL, NULL, "data.zip", "data.zip", NULL},
    {"/upload/keep/archive-beside-work", "cc a.c", NULL, NULL, "a.c|old.zip", "a.c|old.zip", NULL},
    {"/upload/keep/archive-beside-unknown-files", "true", NULL, NULL, "a.c|old.zip", "a.c|old.zip",
     "Found old.zip beside other files"},
    {"/upload/keep/two-archives", "gcc wc.c", NULL, NULL, "a.zip|b.7z", "a.zip|b.7z",
     "found a.zip and b.7z"},
    {"/upload/case/required", "true", "wc.c", NULL, "WC.C", "wc.c", "Renamed WC.C to wc.c"},
    {"/upload/case/folder-and-file", "gcc src/wc.c", NULL, NULL, "Src/Wc.c|Src/b.h",
     "src/b.h|src/wc.c", "Renamed Src to src"},
    {"/upload/case/after-cd", "cd src; gcc wc.c", NULL, NULL, "src/WC.c", "src/wc.c", "Renamed"},
    {"/upload/case/extension", "gcc *.c", NULL, NULL, "Main.C|b.c", "Main.c|b.c", "Renamed"},
    {"/upload/case/quoted", "cat 'my notes.txt'", NULL, NULL, "My Notes.TXT", "my notes.txt",
     "Renamed"},
    {"/upload/case/accent", "cat é.txt", NULL, NULL, "É.txt", "é.txt", "Renamed"},
    {"/upload/case/makefile-and-its-sources", "make", NULL, NULL, "MAKEFILE=wc: wc.o|WC.c",
     "Makefile|wc.c", "Renamed WC.c"},
    {"/upload/case/lower-case-makefile-is-fine", "make", NULL, NULL, "makefile", "makefile", NULL},
    {"/upload/case/right-name-wins", "gcc wc.c", NULL, NULL, "WC.c|wc.c", "WC.c|wc.c", NULL},
    {"/upload/case/not-the-teachers-file", "sh run.sh", NULL, "run.sh", "Run.sh", "Run.sh", NULL},
    {"/upload/case/not-an-output", "sh a.sh > out.txt; cat out.txt", NULL, NULL, "Out.txt|a.sh",
     "Out.txt|a.sh", NULL},
    {"/upload/case/two-candidates", "gcc wc.c", NULL, NULL, "WC.c|Wc.c", "WC.c|Wc.c",
     "Expected wc.c, but found WC.c and Wc.c"},
    {"/upload/script", "./run", NULL, NULL, "run=#!/bin/sh", "run", "Made run executable"},
};

static GrTree *make_tree(const char *files)
{
    g_autoptr(GrSpool) spool = gr_spool_new(NULL);
    GrTree *tree = gr_tree_new();
    g_auto(GStrv) list = g_strsplit(files, "|", -1);
    for (GStrv file = list; *file; file++) {
        g_auto(GStrv) parts = g_strsplit(*file, "=", 2);
        const char *text = parts[1] ? parts[1] : "text";
        g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
        g_assert_true(gr_tree_add_bytes(tree, parts[0], spool, content, NULL));
    }
    return tree;
}

static char *list_files(const GrTree *tree)
{
    GString *list = g_string_new(NULL);
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        if (entry->kind == GR_ENTRY_FILE)
            g_string_append_printf(list, "%s%s", list->len > 0 ? "|" : "", entry->path);
    }
    return g_string_free(list, false);
}

static void test_repair(const void *data)
{
    const struct repair_case *c = data;
    g_autoptr(GrAssignment) assignment = gr_assignment_new("lab", "native");
    GrPhase *phase = gr_assignment_add_phase(assignment);
    g_ptr_array_add(phase->steps, gr_step_new("test", c->command));
    phase->recipe.require = c->require ? g_strsplit(c->require, "|", -1) : NULL;
    phase->recipe.overlay = c->teacher ? make_tree(c->teacher) : NULL;

    g_autoptr(GrTree) files = make_tree(c->sent);
    g_autoptr(GrExpected) expected = gr_expected_new(assignment);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(gr_upload_repair(&(GrUpload){files, expected, notes}, NULL, NULL));

    g_autofree char *repaired = list_files(files);
    g_assert_cmpstr(repaired, ==, c->repaired);
    g_ptr_array_add(notes, NULL);
    g_autofree char *said = g_strjoinv("\n", (GStrv)notes->pdata);
    if (!c->note || !strstr(said, c->note))
        g_assert_cmpstr(said, ==, c->note ? c->note : "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_repair);
    return g_test_run();
}
