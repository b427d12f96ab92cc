/* bench.h: one level under measurement, and the sections that measure it. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "options.h"
#include "report.h"
#include "rival.h"

typedef struct bench {
    const options *chosen;
    report *results;
    qg_input input;
    const qg_allocator *allocator; /* of our meshes; NULL is malloc */
} bench;

/* Ends the program, with the error's message, unless `status` is QG_OK. */
void require_ok(qg_status status, const qg_error *err);

/* Keeps `*live_bytes` up to date, for one thread. */
qg_allocator counting_allocator(size_t *live_bytes);

/* Bakes at the default settings, or with every ability 0. `cost` may be NULL. */
qg_mesh *bake_ours(const bench *b, bool links, uint32_t threads, qg_bake_report *cost);

/* Bakes with the rival in one of its layouts, from 0 to RIVAL_LAYOUTS - 1; NULL if it cannot, or is
 * left out. */
rival_mesh *bake_rival(const bench *b, int layout, rival_report *cost);

void measure_bakes(const bench *b);
void measure_sizes(const bench *b);
void measure_across(const bench *b);
void measure_chase(const bench *b);
void measure_rebuilds(const bench *b);

#endif
