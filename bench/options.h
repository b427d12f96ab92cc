/* options.h: the benchmark's command line, and the list of sections that it chooses from. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

struct bench;

/* Each section runs on the levels of one kind. */
typedef enum level_kind { ORDINARY_LEVEL, GENERATED_LEVEL, TOWER_LEVEL } level_kind;

typedef struct level_file {
    const char *path;
    level_kind kind;
} level_file;

/* A part of the benchmark that can be run, and published, on its own. */
typedef struct section {
    const char *name, *help;
    void (*measure)(struct bench *b);
    level_kind kind;
} section;

typedef struct options {
    level_file *levels; /* an stb_ds array, of those on which some chosen section runs */
    section *sections;  /* an stb_ds array, in the order in which they must run */
    size_t repeats, seconds, trips;
    bool alone; /* leave Recast out */
    const char *json;
} options;

/* Exits, with status 0 after --help and 2 on a bad command line. */
options options_parse(int argc, char **argv);

#endif
