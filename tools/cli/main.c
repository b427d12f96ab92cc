/* main.c dispatches to the command that the first argument names, and then checks that its output
 * was really written. */
#include "commands.h"
#include "import/arrays.h"
#include "report.h"

#include <errno.h>
#include <jansson.h>
#include <qinggong/base.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "Qinggong turns a level into a navigation mesh with its jumps, drops, leaps and climbs.\n"
    "\n"
    "Usage:\n"
    "  qinggong bake LEVEL... -o NAV   bake level files into one .qgnav\n"
    "  qinggong merge SHARD... -o NAV  join the shards of a bake\n"
    "  qinggong path NAV X Y Z X Y Z   find a path, or many with --batch FILE\n"
    "  qinggong crowd NAV --agents F   walk a crowd to its goals, for --seconds S\n"
    "  qinggong check NAV --places F   prove that named places can be reached; list traps\n"
    "  qinggong diff OLD NEW           say what changed, and what can no longer be reached\n"
    "  qinggong export NAV -o FILE     write the mesh as .json, .obj, .png or .html\n"
    "  qinggong info NAV               check a .qgnav and describe it\n"
    "  qinggong explain LEVEL X Y Z    say why there is no floor there; with two points, no link\n"
    "  qinggong COMMAND --help         a command's flags, with their units and defaults\n"
    "  qinggong --version\n"
    "\n"
    "Y is up and lengths are metres. The exit status is 0 for success, 1 for a bad input or a\n"
    "failure, and 2 for a bad command line.\n"
    "\n"
    "Example:\n"
    "  qinggong bake town.obj -o town.qgnav\n"
    "  qinggong path town.qgnav 0 0 0 12 6.5 -8\n"
    "  qinggong export town.qgnav -o town.png --scene town.obj\n";

static int run(char **words) {
    static const struct {
        const char *name;
        int (*run)(char **words);
    } commands[] = {{"bake", run_bake},       {"merge", run_merge},   {"path", run_path},
                    {"crowd", run_crowd},     {"export", run_export}, {"info", run_info},
                    {"explain", run_explain}, {"check", run_check},   {"diff", run_diff}};
    if (!words[0]) {
        (void)fputs(help, stderr);
        return EXIT_BAD_USAGE;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(words[0], commands[i].name) == 0) return commands[i].run(words + 1);
    if (strcmp(words[0], "--version") == 0) {
        printf("qinggong %s\n", qg_version());
        return EXIT_DONE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0) {
        printf("%s", help);
        return EXIT_DONE;
    }
    return fail_usage("'%s' is not a command; need bake, merge, path, crowd, check, diff, export, "
                      "info or explain",
                      words[0]);
}

/* With this allocator, Jansson never drops a value for want of memory. */
static void *allocate_or_exit(size_t size) {
    return resize_or_exit(NULL, size);
}

int main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* a file past the size limit is then a failed write */
    json_set_alloc_funcs(allocate_or_exit, free);
    const int status = run(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail("cannot write to standard output: %s", strerror(errno));
    return status;
}
