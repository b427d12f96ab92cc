/* generated.c: the bake on generated levels, which nothing was tuned for. These have tables of
 * their own, so they stay out of the ordinary levels' means. */
#include "bench.h"

#define TOWER_BUDGET 150e6 /* bytes */

/* Recast's solo mesh fails an assertion on 5.6 million columns of rubble, which ends the program.
 * So a level with more columns than this is baked only in tiles. */
enum { MOST_SOLO_COLUMNS = 1 << 21 };

void measure_generated(bench *b) {
    series ours = {0}, recast[RECAST_CONFIGS] = {0};
    qg_bake_report cost = QG_BAKE_REPORT_INIT;
    for (rounds r = start_rounds(b); next_round(&r);) {
        const double start = thread_ms();
        qg_mesh *mesh = bake_qinggong(b, true, 1, NULL, &cost);
        series_add(&ours, thread_ms() - start);
        qg_mesh_destroy(mesh);
        const series fastest = recast[series_fastest(recast, RECAST_CONFIGS)];
        for (int config = 0; config < RECAST_CONFIGS; config++) {
            if (recast_configs[config].tile_cells == RECAST_SOLO &&
                cost.columns > MOST_SOLO_COLUMNS)
                continue;
            recast_report theirs;
            if (!series_is_far_behind(&recast[config], &fastest) && bake_recast(b, config, &theirs))
                series_add(&recast[config], theirs.total_ms);
        }
    }
    const size_t best = series_fastest(recast, RECAST_CONFIGS);
    const figure ours_ms = series_median(&ours), recast_ms = series_median(&recast[best]);
    report_open_table(b->results, "Bake of generated ground on one thread, ms");
    report_put(b->results, "Qinggong, with links", ours_ms);
    report_put(b->results, "Recast's best", recast_ms);
    if (recast[best].count) report_put_text(b->results, "Best", recast_configs[best].name);
    report_put_ratio(b->results, "Speed",
                     "Bake with links, on generated ground: speed against Recast's best",
                     recast_ms.value / ours_ms.value);
    report_put(b->results, "Qinggong, ns per column",
               exactly(ours_ms.value * 1e6 / (double)cost.columns));
}

/* Bakes the first `triangles` of the level with links, and returns the most bytes held at once. */
static double peak_bytes_of(const bench *b, size_t triangles) {
    bench part = *b;
    part.input.triangle_count = triangles;
    heap_counter heap = {0};
    const qg_allocator counted = counting_allocator(&heap);
    qg_mesh_destroy(bake_qinggong(&part, true, 1, &counted, NULL));
    return (double)heap.peak_bytes;
}

/* A tower's triangles come storey by storey, so a tenth of them is a tower a tenth as high. */
void measure_tower(bench *b) {
    const double whole = peak_bytes_of(b, b->input.triangle_count),
                 tenth = peak_bytes_of(b, b->input.triangle_count / 10);
    report_open_table(b->results, "Peak memory of a tower's bake with links, MiB");
    report_put(b->results, "All storeys", exactly(whole / MIB));
    report_put(b->results, "A tenth of them", exactly(tenth / MIB));
    report_put_ratio(b->results, "Over 150 MB", "Tower: peak memory over 150 MB",
                     whole / TOWER_BUDGET);
    report_put_ratio(b->results, "Growth for each storey",
                     "Tower: peak memory for each storey, over that at a tenth of the height",
                     whole / (10 * tenth));
}
