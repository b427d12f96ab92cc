/* options.h: the benchmark's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum { /* the sections, a bit each */
       SECTION_BAKE = 1,
       SECTION_LINKS = 2,
       SECTION_THREADS = 4,
       SECTION_SIZE = 8,
       SECTION_PATHS = 16,
       SECTION_POINTS = 32,
       SECTION_EXCESS = 64,
       SECTION_CHASE = 128,
       SECTION_REBUILD = 256,
       SECTION_ACROSS = 512
};

typedef struct options {
    const char **levels; /* an stb_ds array */
    unsigned sections;
    size_t repeats, trips;
    bool alone; /* leave Recast out */
    const char *json;
} options;

/* Exits, with status 0 after --help and 2 on a bad command line. */
options options_parse(int argc, char **argv);

#endif
