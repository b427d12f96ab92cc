/* bakes.c: how long a bake takes. Each repeat runs every variant once, ours and the rival's, so a
 * machine that slows down or speeds up does so for all of them. */
#include "bench.h"

#include <math.h>

typedef struct timings {
    series total, stages[QG_STAGE_COUNT];
} timings;

typedef struct bake_times {
    timings bare, linked, two_threads, rival[RIVAL_LAYOUTS];
    double columns; /* cells that hold geometry, in plan view */
} bake_times;

static void record(timings *runs, double total_ms, const double *stage_ms) {
    series_add(&runs->total, total_ms);
    for (qg_stage s = 0; s < QG_STAGE_COUNT; s++) series_add(&runs->stages[s], stage_ms[s]);
}

/* The total is by the same clock as the rival's, outside the library. */
static void time_ours(const bench *b, bool links, uint32_t threads, timings *runs,
                      double *columns) {
    qg_bake_report cost = QG_BAKE_REPORT_INIT;
    const double start = now_ms();
    qg_mesh *mesh = bake_ours(b, links, threads, &cost);
    record(runs, now_ms() - start, cost.stage_ms);
    *columns = (double)cost.columns;
    qg_mesh_destroy(mesh);
}

static void time_rival(const bench *b, int layout, timings *runs) {
    rival_report cost;
    rival_mesh *mesh = bake_rival(b, layout, &cost);
    if (mesh) record(runs, cost.total_ms, cost.stage_ms);
    rival_destroy(mesh);
}

static void run_once(const bench *b, bake_times *times) {
    const unsigned wanted = b->chosen->sections;
    if (wanted & SECTION_BAKE) time_ours(b, false, 1, &times->bare, &times->columns);
    if (wanted & (SECTION_LINKS | SECTION_THREADS))
        time_ours(b, true, 1, &times->linked, &times->columns);
    if (wanted & SECTION_THREADS) time_ours(b, true, 2, &times->two_threads, &times->columns);
    if (wanted & (SECTION_BAKE | SECTION_LINKS))
        for (int i = 0; i < RIVAL_LAYOUTS; i++) time_rival(b, i, &times->rival[i]);
}

static double total_of(const timings *runs) {
    return series_median(&runs->total).value;
}

static const timings *fastest_rival(const bake_times *times) {
    const timings *best = &times->rival[0];
    for (int i = 1; i < RIVAL_LAYOUTS; i++)
        if (best->total.count == 0 || total_of(&times->rival[i]) < total_of(best))
            best = &times->rival[i];
    return best;
}

static void report_bare(report *results, const bake_times *times) {
    static const char *const layouts[RIVAL_LAYOUTS] = {"Recast, solo", "Recast, 64-cell tiles",
                                                       "Recast, 128-cell tiles"};
    report_open_table(results, "Bake with no links, one thread, ms");
    report_put(results, "Qinggong", series_median(&times->bare.total));
    for (int i = 0; i < RIVAL_LAYOUTS; i++)
        report_put(results, layouts[i], series_median(&times->rival[i].total));
    report_put_ratio(results, "Speed-up", "Bake with no links: speed against Recast's best",
                     total_of(fastest_rival(times)) / total_of(&times->bare));
}

static void report_linked(report *results, const bake_times *times) {
    report_open_table(results, "Bake with links, ms");
    report_put(results, "One thread", series_median(&times->linked.total));
    report_put(results, "Two threads", series_median(&times->two_threads.total));
    report_put(results, "Recast's best, no links", series_median(&fastest_rival(times)->total));
    report_put_ratio(results, "Speed-up", "Bake with links: speed against Recast's without any",
                     total_of(fastest_rival(times)) / total_of(&times->linked));
    report_put_ratio(results, "Two against one", "Bake on two threads: speed against one",
                     total_of(&times->linked) / total_of(&times->two_threads));
}

static void report_stages(report *results, const char *title, const timings *runs, double columns) {
    const double per_column = 1e6 / columns;
    report_open_table(results, title);
    for (qg_stage s = 0; s < QG_STAGE_COUNT; s++) {
        const double ms = series_median(&runs->stages[s]).value;
        if (ms > 0) report_put(results, qg_stage_name(s), exactly(ms * per_column));
    }
    report_put(results, "all", exactly(total_of(runs) * per_column));
    if (runs->total.count) report_put(results, "Columns", exactly(columns));
}

void measure_bakes(const bench *b) {
    const unsigned wanted = b->chosen->sections;
    bake_times times = {0};
    for (size_t i = 0; i < b->chosen->repeats; i++) run_once(b, &times);
    if (wanted & SECTION_BAKE) report_bare(b->results, &times);
    if (wanted & (SECTION_LINKS | SECTION_THREADS)) report_linked(b->results, &times);
    report_stages(b->results, "Stages of Qinggong with no links, ns per column", &times.bare,
                  times.columns);
    report_stages(b->results, "Stages of Qinggong with links, ns per column", &times.linked,
                  times.columns);
    report_stages(b->results, "Stages of Recast's best, ns per column", fastest_rival(&times),
                  times.columns);
}
