/* options.c: reads the command line, and lists the sections. */
#include "options.h"

#include "bench.h"
#include "import/arrays.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_REPEATS = 5, DEFAULT_SECONDS = 3, DEFAULT_TRIPS = 1000, MAX_COUNT = 1000000 };

/* They run in this order. "bake" must be first, since it leaves its meshes to the others. */
static const section sections[] = {
    {"bake", "the time and memory of a bake, and the size of its mesh", measure_bakes,
     ORDINARY_LEVEL},
    {"paths", "walks, paths with links, and unreachable goals", measure_paths, ORDINARY_LEVEL},
    {"points", "the nearest point, and raycasts", measure_points, ORDINARY_LEVEL},
    {"path-length", "how much longer walks are than the exact shortest", measure_path_length,
     ORDINARY_LEVEL},
    {"long-paths", "single paths from one side of the level to the other", measure_long_paths,
     ORDINARY_LEVEL},
    {"filters", "paths under other filters and in changed worlds; loading", measure_filters,
     ORDINARY_LEVEL},
    {"followers", "the tick and the memory of 5,000 followers", measure_followers, ORDINARY_LEVEL},
    {"replanning", "the worst tick of followers who cannot reach their goal", measure_replanning,
     ORDINARY_LEVEL},
    {"crowds", "the tick of 600 and of 5,000 walkers who avoid each other", measure_crowds,
     ORDINARY_LEVEL},
    {"large-crowds", "50,000 of them, on a level that has the room", measure_large_crowds,
     ORDINARY_LEVEL},
    {"rebuild", "dropping a crate into a world, and the memory of a world", measure_rebuilds,
     ORDINARY_LEVEL},
    {"generated", "the bake with links, of each --generated level", measure_generated,
     GENERATED_LEVEL},
    {"tower", "the memory of the bake of a --tower", measure_tower, TOWER_LEVEL},
};
enum { SECTION_COUNT = sizeof sections / sizeof *sections };

static _Noreturn void print_help(void) {
    printf("Usage: qinggong-bench [OPTION...] LEVEL.obj...\n"
           "Measures Qinggong beside Recast and Detour, and prints Markdown tables.\n"
           "\n"
           "  --only LIST   the sections to run, joined by commas; default: all of\n");
    for (size_t i = 0; i < SECTION_COUNT; i++)
        printf("                  %-12s %s\n", sections[i].name, sections[i].help);
    printf("  --repeats N   the most runs of each timing, 1 to %d; default %d\n"
           "  --seconds N   stop repeating a timing after this long; default %d\n"
           "  --trips N     trips of each kind, on each level; default %d\n"
           "  --alone       leave Recast and Detour out\n"
           "  --json FILE   also write the figures as JSON, for bench/publish.py\n"
           "  --generated LEVEL.obj, --tower LEVEL.obj\n"
           "                a level for the section of that name alone; may be repeated\n"
           "\n"
           "Example: qinggong-bench --only bake,paths --repeats 9 town.obj\n",
           MAX_REPEATS, DEFAULT_REPEATS, DEFAULT_SECONDS, DEFAULT_TRIPS);
    exit(0);
}

static _Noreturn void refuse(const char *problem, const char *word) {
    (void)fprintf(stderr, "qinggong-bench: %s%s; see --help\n", problem, word);
    exit(2);
}

static void choose_sections(options *chosen, char *list) {
    bool named[SECTION_COUNT] = {false};
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        size_t i = 0;
        while (i < SECTION_COUNT && strcmp(name, sections[i].name) != 0) i++;
        if (i == SECTION_COUNT) refuse("no such section: ", name);
        named[i] = true;
    }
    arrfree(chosen->sections);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (named[i]) arrput(chosen->sections, sections[i]);
    if (!chosen->sections) refuse("no section is named after ", "--only");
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
        choose_sections(chosen, value);
    else if (strcmp(flag, "--repeats") == 0)
        chosen->repeats = parse_count(value, MAX_REPEATS);
    else if (strcmp(flag, "--seconds") == 0)
        chosen->seconds = parse_count(value, MAX_COUNT);
    else if (strcmp(flag, "--trips") == 0)
        chosen->trips = parse_count(value, MAX_COUNT);
    else if (strcmp(flag, "--json") == 0)
        chosen->json = value;
    else if (strcmp(flag, "--generated") == 0)
        arrput(chosen->levels, ((level_file){value, GENERATED_LEVEL}));
    else if (strcmp(flag, "--tower") == 0)
        arrput(chosen->levels, ((level_file){value, TOWER_LEVEL}));
    else
        refuse("unknown option: ", flag);
}

static void drop_unused_levels(options *chosen) {
    unsigned kinds = 0;
    for (size_t i = 0; i < arrlenu(chosen->sections); i++) kinds |= 1U << chosen->sections[i].kind;
    for (size_t i = arrlenu(chosen->levels); i-- > 0;)
        if (!(kinds >> chosen->levels[i].kind & 1)) arrdel(chosen->levels, i);
}

options options_parse(int argc, char **argv) {
    options chosen = {
        .repeats = DEFAULT_REPEATS, .seconds = DEFAULT_SECONDS, .trips = DEFAULT_TRIPS};
    for (size_t i = 0; i < SECTION_COUNT; i++) arrput(chosen.sections, sections[i]);
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (strcmp(word, "--help") == 0) print_help();
        if (strcmp(word, "--alone") == 0)
            chosen.alone = true;
        else if (word[0] == '-')
            set_option(&chosen, word, argv[++i]);
        else
            arrput(chosen.levels, ((level_file){word, ORDINARY_LEVEL}));
    }
    drop_unused_levels(&chosen);
    if (arrlenu(chosen.levels) == 0) refuse("no level is given for the chosen sections", "");
    return chosen;
}
