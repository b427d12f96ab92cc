/* bakes.c: the time and memory of a bake, and the size of the mesh that it makes.
 *
 * Recast can be set up to be quick, or to need little memory, or to make few polygons, but not all
 * at once. It would be unfair to take each figure from whichever set-up flatters us. So every
 * comparison here is with one configuration, whose time, memory and size come from the same bakes.
 * There are two comparisons: with the configuration that is fastest on the level ("best"), and with
 * watershed regions in 128-cell tiles, as a game with a large world might choose. */
#include "bench.h"

#include <math.h>

/* The repeated bakes of one variant. Sizes are the same each time, and NAN if it never baked. */
typedef struct bake_runs {
    series total_ms, stage_ms[QG_STAGE_COUNT];
    double polygons, links, file_bytes, loaded_bytes, peak_bytes;
} bake_runs;

typedef struct bake_results {
    bake_runs no_links, with_links, recast[RECAST_CONFIGS];
    series one_thread_wall_ms, two_threads_wall_ms; /* both with links */
    double columns;                                 /* cells that hold geometry, in plan view */
} bake_results;

/* ---- Measuring ---- */

static void record_times(bake_runs *runs, double total_ms, const double *stage_ms) {
    series_add(&runs->total_ms, total_ms);
    for (qg_stage s = 0; s < QG_STAGE_COUNT; s++) series_add(&runs->stage_ms[s], stage_ms[s]);
}

static double median_ms(const bake_runs *runs) {
    return series_median(&runs->total_ms).value;
}

static void run_qinggong(bench *b, bool links, bake_results *all) {
    bake_runs *runs = links ? &all->with_links : &all->no_links;
    heap_counter heap = {0};
    const qg_allocator counted = counting_allocator(&heap);
    qg_bake_report cost = QG_BAKE_REPORT_INIT;

    /* The total is read outside the library, from the same clock as Recast's. */
    const double wall_start = now_ms(), start = thread_ms();
    qg_mesh *mesh = bake_qinggong(b, links, 1, &counted, &cost);
    record_times(runs, thread_ms() - start, cost.stage_ms);
    if (links) series_add(&all->one_thread_wall_ms, now_ms() - wall_start);

    if (runs->total_ms.count == 1) {
        runs->peak_bytes = (double)heap.peak_bytes;
        const qg_mesh_info info = info_of(mesh);
        runs->polygons = (double)info.polygons;
        runs->links = (double)info.links;
        runs->file_bytes = (double)info.file_bytes;
        runs->loaded_bytes = (double)share_qinggong_mesh(b, links, mesh);
        all->columns = (double)cost.columns;
    }
    qg_mesh_destroy(mesh);
}

static void run_two_threads(const bench *b, bake_results *all) {
    const double start = now_ms();
    qg_mesh *mesh = bake_qinggong(b, true, 2, NULL, NULL);
    series_add(&all->two_threads_wall_ms, now_ms() - start);
    qg_mesh_destroy(mesh);
}

static void run_recast(bench *b, int config, bake_runs *runs) {
    recast_report cost;
    if (!bake_recast(b, config, &cost)) {
        runs->polygons = runs->file_bytes = runs->loaded_bytes = runs->peak_bytes = NAN;
        return;
    }
    record_times(runs, cost.total_ms, cost.stage_ms);
    runs->polygons = (double)cost.polygons;
    runs->file_bytes = (double)cost.tile_bytes;
    runs->loaded_bytes = (double)cost.loaded_bytes;
    runs->peak_bytes = (double)cost.peak_bytes;
}

static int fastest_config(const bake_results *all) {
    series totals[RECAST_CONFIGS];
    for (int config = 0; config < RECAST_CONFIGS; config++)
        totals[config] = all->recast[config].total_ms;
    return (int)series_fastest(totals, RECAST_CONFIGS);
}

static void run_round(bench *b, bake_results *all) {
    run_qinggong(b, false, all);
    run_qinggong(b, true, all);
    run_two_threads(b, all);
    /* A configuration that is far behind will not be compared with, so it is not repeated. */
    const series fastest = all->recast[fastest_config(all)].total_ms;
    for (int config = 0; config < RECAST_CONFIGS; config++)
        if (config == WATERSHED_128 ||
            !series_is_far_behind(&all->recast[config].total_ms, &fastest))
            run_recast(b, config, &all->recast[config]);
}

/* ---- Tables ---- */

static void report_times(report *results, const bake_results *all) {
    report_open_table(results, "Bake on one thread, ms");
    report_put(results, "Qinggong, no links", series_median(&all->no_links.total_ms));
    report_put(results, "Qinggong, with links", series_median(&all->with_links.total_ms));
    for (int config = 0; config < RECAST_CONFIGS; config++)
        report_put(results, recast_configs[config].name,
                   series_median(&all->recast[config].total_ms));
}

static void report_against_best(report *results, const bake_results *all, int config) {
    const bake_runs *recast = &all->recast[config];
    report_open_table(results, "Bake against Recast's best, which is its fastest configuration");
    if (recast->total_ms.count) report_put_text(results, "Best", recast_configs[config].name);
    report_put_ratio(results, "Speed", "Bake with no links: speed against Recast's best",
                     median_ms(recast) / median_ms(&all->no_links));
    report_put_ratio(results, "Speed with links",
                     "Bake with links: speed against Recast's best, which finds none",
                     median_ms(recast) / median_ms(&all->with_links));
    report_put_ratio(results, "Peak memory", "Peak memory with no links: over Recast's best",
                     all->no_links.peak_bytes / recast->peak_bytes);
    report_put_ratio(results, "Peak memory with links",
                     "Peak memory with links: over Recast's best",
                     all->with_links.peak_bytes / recast->peak_bytes);
    report_put_ratio(results, "Polygons", "Polygons: over Recast's best",
                     all->no_links.polygons / recast->polygons);
    report_put_ratio(results, "Loaded mesh", "Loaded mesh with no links: over Recast's best",
                     all->no_links.loaded_bytes / recast->loaded_bytes);
    report_put_ratio(results, "Loaded mesh with links",
                     "Loaded mesh with links: over Recast's best",
                     all->with_links.loaded_bytes / recast->loaded_bytes);
    report_put_ratio(results, "File", "File with no links: over Recast's best",
                     all->no_links.file_bytes / recast->file_bytes);
}

static void report_against_tiles(report *results, const bake_results *all) {
    const bake_runs *recast = &all->recast[WATERSHED_128];
    report_open_table(results, "Bake against Recast's 128-cell tiles with watershed regions");
    report_put_ratio(results, "Speed", "Bake with no links: speed against 128-cell tiles",
                     median_ms(recast) / median_ms(&all->no_links));
    report_put_ratio(results, "Peak memory", "Peak memory with no links: over 128-cell tiles",
                     all->no_links.peak_bytes / recast->peak_bytes);
    report_put_ratio(results, "Peak memory with links",
                     "Peak memory with links: over 128-cell tiles",
                     all->with_links.peak_bytes / recast->peak_bytes);
    report_put_ratio(results, "Polygons", "Polygons: over 128-cell tiles",
                     all->no_links.polygons / recast->polygons);
    report_put_ratio(results, "Loaded mesh", "Loaded mesh with no links: over 128-cell tiles",
                     all->no_links.loaded_bytes / recast->loaded_bytes);
}

static void report_sizes(report *results, const bake_results *all, const bake_runs *best) {
    const bake_runs *const variants[] = {&all->no_links, &all->with_links, best,
                                         &all->recast[WATERSHED_128]};
    const char *const names[] = {"Qinggong, no links", "Qinggong, with links", "Recast's best",
                                 "128-cell tiles"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        report_open_table(results, "Peak memory of a bake on one thread, MiB");
        report_put(results, names[i], exactly(variants[i]->peak_bytes / MIB));
        report_open_table(results, "Loaded mesh, KiB");
        report_put(results, names[i], exactly(variants[i]->loaded_bytes / KIB));
    }
    report_open_table(results, "Qinggong's mesh");
    report_put(results, "Polygons", exactly(all->no_links.polygons));
    report_put(results, "Links", exactly(all->with_links.links));
    report_put(results, "File with no links, KiB", exactly(all->no_links.file_bytes / KIB));
    report_put(results, "File with links, KiB", exactly(all->with_links.file_bytes / KIB));
    report_put(results, "Columns", exactly(all->columns));
}

static void report_threads(report *results, const bake_results *all) {
    const figure one = series_median(&all->one_thread_wall_ms);
    const figure two = series_median(&all->two_threads_wall_ms);
    report_open_table(results, "Bake with links, ms of wall time");
    report_put(results, "One thread", one);
    report_put(results, "Two threads", two);
    report_put_ratio(results, "Speed-up", "Bake on two threads: speed against one",
                     one.value / two.value);
}

/* Dividing by the columns lets levels of different sizes be compared. */
static void report_stages(report *results, const char *title, const bake_runs *runs,
                          double columns) {
    report_open_table(results, title);
    for (qg_stage s = 0; s < QG_STAGE_COUNT; s++) {
        const double ms = series_median(&runs->stage_ms[s]).value;
        if (ms > 0) report_put(results, qg_stage_name(s), exactly(ms * 1e6 / columns));
    }
}

void measure_bakes(bench *b) {
    bake_results all = {0};
    for (rounds r = start_rounds(b); next_round(&r);) run_round(b, &all);
    const int best = fastest_config(&all);
    report_times(b->results, &all);
    report_against_best(b->results, &all, best);
    report_against_tiles(b->results, &all);
    report_sizes(b->results, &all, &all.recast[best]);
    report_threads(b->results, &all);
    report_stages(b->results, "Stages of Qinggong with links, ns per column", &all.with_links,
                  all.columns);
    report_stages(b->results, "Stages of Recast's best, ns per column", &all.recast[best],
                  all.columns);
}
