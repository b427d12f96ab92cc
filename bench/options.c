#include "options.h"

#include "import/arrays.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_REPEATS = 5, DEFAULT_TRIPS = 1000, MAX_TRIPS = 1000000 };

static const char usage[] =
    "Usage: qinggong-bench [OPTION...] LEVEL.obj...\n"
    "Measures Qinggong beside Recast and Detour, and prints Markdown tables.\n"
    "\n"
    "  --only LIST   the sections to run, joined by commas; default: all of\n"
    "                  bake     the bake with no links, on one thread, and its stages\n"
    "                  links    the bake with links\n"
    "                  threads  the bake with links on one thread and on two\n"
    "                  size     polygons, bytes and peak memory\n"
    "                  paths    walks, paths with links, and unreachable goals\n"
    "                  points   the nearest point, and raycasts\n"
    "                  excess   how much longer walks are than the exact shortest\n"
    "                  chase    the tick and the memory of 5,000 followers\n"
    "                  rebuild  dropping a crate into a world, and the memory of 500 worlds\n"
    "                  across   single paths from one side of the level to the other\n"
    "  --repeats N   runs of each timing, 1 to 99; default 5\n"
    "  --trips N     trips of each sort, on each level; default 1000\n"
    "  --alone       leave Recast and Detour out\n"
    "  --json FILE   also write the figures as JSON\n"
    "\n"
    "Example: qinggong-bench --only bake,size --repeats 9 town.obj\n";

/* In the order of their bits. */
static const char *const section_names[] = {"bake",   "links",  "threads", "size",    "paths",
                                            "points", "excess", "chase",   "rebuild", "across"};
enum { SECTION_COUNT = sizeof section_names / sizeof *section_names };

static _Noreturn void refuse(const char *problem, const char *word) {
    (void)fprintf(stderr, "qinggong-bench: %s%s; see --help\n", problem, word);
    exit(2);
}

static unsigned parse_sections(char *list) {
    unsigned sections = 0;
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        unsigned i = 0;
        while (i < SECTION_COUNT && strcmp(name, section_names[i]) != 0) i++;
        if (i == SECTION_COUNT) refuse("no such section: ", name);
        sections |= 1U << i;
    }
    if (sections == 0) refuse("no section is named after ", "--only");
    return sections;
}

static size_t parse_count(const char *word, long most) {
    char *end;
    const long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > most) refuse("not a count in range: ", word);
    return (size_t)count;
}

static void set_option(options *chosen, const char *flag, char *value) {
    if (!value) refuse("unknown option, or one without its value: ", flag);
    if (strcmp(flag, "--only") == 0)
        chosen->sections = parse_sections(value);
    else if (strcmp(flag, "--repeats") == 0)
        chosen->repeats = parse_count(value, MAX_REPEATS);
    else if (strcmp(flag, "--trips") == 0)
        chosen->trips = parse_count(value, MAX_TRIPS);
    else if (strcmp(flag, "--json") == 0)
        chosen->json = value;
    else
        refuse("unknown option: ", flag);
}

options options_parse(int argc, char **argv) {
    options chosen = {
        .sections = (1U << SECTION_COUNT) - 1, .repeats = DEFAULT_REPEATS, .trips = DEFAULT_TRIPS};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (strcmp(word, "--help") == 0) exit(fputs(usage, stdout) < 0);
        if (strcmp(word, "--alone") == 0)
            chosen.alone = true;
        else if (word[0] == '-')
            set_option(&chosen, word, argv[++i]);
        else
            arrput(chosen.levels, word);
    }
    if (arrlenu(chosen.levels) == 0) refuse("no level is given", "");
    return chosen;
}
