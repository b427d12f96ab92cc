/* rebuilds.c: dropping a crate into a running world, and the memory of a world. Each crate lands on
 * a random point of a fresh world. A rebuilder keeps solid columns from one change to the next, so
 * each is timed twice: cold, with a new rebuilder, and warm, with one that has just dropped the
 * same crate in another world. */
#include "bench.h"

#include "qinggong/qinggong.h"

#include <math.h>

enum { CRATES = 24, GROUP = 4 };

typedef struct crate_test {
    heap_counter heap; /* counts the mesh, and all that is made from it */
    qg_mesh *mesh;
    qg_world *worlds[CRATES]; /* one for each crate */
    qg_obstacle crates[CRATES];
    qg_rectangle footprints[CRATES];
} crate_test;

/* The means for one crate. */
typedef struct crate_cost {
    double mesh_ms, links_ms, tiles_meshed, tiles_linked;
} crate_cost;

static qg_world *new_world(const crate_test *test) {
    qg_world *world;
    qg_error err;
    require_ok(qg_world_create(test->mesh, &world, &err), &err);
    return world;
}

static qg_rebuilder *new_rebuilder(const crate_test *test) {
    qg_rebuilder *rebuilder;
    qg_error err;
    require_ok(qg_rebuilder_create(test->mesh, NULL, &rebuilder, &err), &err);
    return rebuilder;
}

/* A mesh can be rebuilt only if it keeps its spans, so the shared meshes will not do. */
static void bake_with_spans(const bench *b, crate_test *test) {
    const qg_allocator counted = counting_allocator(&test->heap);
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    qg_bake_options how = QG_BAKE_OPTIONS_INIT;
    how.threads = 1;
    how.allocator = &counted;
    qg_error err;
    require_ok(qg_bake(&b->input, &settings, &how, &test->mesh, &err), &err);
}

static void choose_places(crate_test *test) {
    qg_world *world = new_world(test);
    qg_query *query;
    qg_error err;
    require_ok(qg_query_create(world, &query, &err), &err);
    uint64_t seed = 1;
    for (int i = 0; i < CRATES; i++) {
        qg_spot spot;
        require_ok(qg_random_point(query, NULL, &seed, &spot, &err), &err);
        const qg_vec3 at = spot.position;
        test->crates[i] = crate_at(at, (uint32_t)i + 1);
        test->footprints[i] = (qg_rectangle){at.x - CRATE_SIDE / 2, at.z - CRATE_SIDE / 2,
                                             at.x + CRATE_SIDE / 2, at.z + CRATE_SIDE / 2};
    }
    qg_query_destroy(query);
    qg_world_destroy(world);
}

/* Adds one crate's share to `mean`. All the time that is not spent on links, the commit's included,
 * counts as the mesh's. */
static void drop(qg_rebuilder *rebuilder, qg_world *world, const qg_obstacle *crate,
                 crate_cost *mean) {
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = crate;
    change.obstacle_count = 1;
    qg_rebuild_report done = QG_REBUILD_REPORT_INIT;
    qg_error err;
    const double start = now_ms();
    require_ok(qg_rebuild_prepare(rebuilder, world, &change, &done, &err), &err);
    require_ok(qg_rebuild_commit(rebuilder, world, &err), &err);
    mean->mesh_ms += (now_ms() - start - done.links_ms) / CRATES;
    mean->links_ms += done.links_ms / CRATES;
    mean->tiles_meshed += (double)done.tiles_meshed / CRATES;
    mean->tiles_linked += (double)done.tiles_linked / CRATES;
}

/* Replaces world `i` with a fresh one, and returns that. */
static qg_world *renew_world(crate_test *test, int i) {
    qg_world_destroy(test->worlds[i]);
    return test->worlds[i] = new_world(test);
}

static void drop_all(crate_test *test, crate_cost *cold, crate_cost *warm) {
    *cold = *warm = (crate_cost){0};
    for (int i = 0; i < CRATES; i++) {
        qg_rebuilder *rebuilder = new_rebuilder(test);
        drop(rebuilder, renew_world(test, i), &test->crates[i], cold);
        drop(rebuilder, renew_world(test, i), &test->crates[i], warm);
        qg_rebuilder_destroy(rebuilder);
    }
}

static void measure_times(const bench *b, crate_test *test) {
    /* Recast gets its smaller tiles, which leave it the least to bake again. */
    const int configs[] = {WATERSHED_64, MONOTONE_64};
    enum { CONFIGS = sizeof configs / sizeof *configs };
    const qg_settings settings = QG_SETTINGS_INIT;
    series mesh = {0}, links = {0}, whole = {0}, whole_warm = {0}, recast[CONFIGS] = {0};
    crate_cost cold = {0}, warm;
    for (rounds r = start_rounds(b); next_round(&r);) {
        drop_all(test, &cold, &warm);
        series_add(&mesh, cold.mesh_ms);
        series_add(&links, cold.links_ms);
        series_add(&whole, cold.mesh_ms + cold.links_ms);
        series_add(&whole_warm, warm.mesh_ms + warm.links_ms);
        for (int i = 0; i < CONFIGS && !b->chosen->alone; i++) {
            const double ms = recast_rebake_ms(&b->input, &settings, recast_configs[configs[i]],
                                               test->footprints, CRATES);
            if (!isnan(ms)) series_add(&recast[i], ms / CRATES);
        }
    }
    const figure recast_ms = series_median(&recast[series_fastest(recast, CONFIGS)]);
    report_open_table(b->results, "Dropping one crate, one thread, ms");
    report_put(b->results, "Mesh, cold", series_median(&mesh));
    report_put(b->results, "Links, cold", series_median(&links));
    report_put(b->results, "Whole, cold", series_median(&whole));
    report_put(b->results, "Whole, warm", series_median(&whole_warm));
    report_put(b->results, "Recast's tiles", recast_ms);
    report_put(b->results, "Tiles meshed", exactly(cold.tiles_meshed));
    report_put(b->results, "Tiles linked", exactly(cold.tiles_linked));
    report_open_table(b->results, "Dropping one crate, over Recast's re-bake");
    report_put_ratio(b->results, "Whole, cold", "A whole crate, cold: time over Recast's re-bake",
                     series_median(&whole).value / recast_ms.value);
    report_put_ratio(b->results, "Whole, warm", "A whole crate, warm: time over Recast's re-bake",
                     series_median(&whole_warm).value / recast_ms.value);
    report_put_ratio(b->results, "Mesh, cold", "A crate's mesh: time over Recast's re-bake",
                     series_median(&mesh).value / recast_ms.value);
    report_put_ratio(b->results, "Links, cold", "A crate's links: time over Recast's re-bake",
                     series_median(&links).value / recast_ms.value);
}

/* Drops `count` crates as one change, and returns the time of its commit alone. */
static double time_commit(qg_rebuilder *rebuilder, qg_world *world, const qg_obstacle *crates,
                          size_t count) {
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = crates;
    change.obstacle_count = count;
    qg_error err;
    require_ok(qg_rebuild_prepare(rebuilder, world, &change, NULL, &err), &err);
    const double start = now_ms();
    require_ok(qg_rebuild_commit(rebuilder, world, &err), &err);
    return now_ms() - start;
}

/* Drops all the crates into fresh worlds, a group to a world and `step` to a change. Returns the
 * mean time of a group's commits. */
static double commit_groups(const crate_test *test, qg_rebuilder *rebuilder, int step) {
    double ms = 0;
    for (int first = 0; first < CRATES; first += GROUP) {
        qg_world *world = new_world(test);
        for (int i = first; i < first + GROUP; i += step)
            ms += time_commit(rebuilder, world, &test->crates[i], (size_t)step);
        qg_world_destroy(world);
    }
    return ms * GROUP / CRATES;
}

static void measure_commits(const bench *b, const crate_test *test) {
    qg_rebuilder *rebuilder = new_rebuilder(test);
    series together = {0}, apart = {0};
    for (rounds r = start_rounds(b); next_round(&r);) {
        series_add(&together, commit_groups(test, rebuilder, GROUP));
        series_add(&apart, commit_groups(test, rebuilder, 1));
    }
    qg_rebuilder_destroy(rebuilder);
    report_open_table(b->results, "Committing four scattered crates, ms");
    report_put(b->results, "In one change", series_median(&together));
    report_put(b->results, "One by one", series_median(&apart));
}

/* Destroys the worlds that the last round left, and reports the memory that this gives back. */
static void measure_memory(const bench *b, crate_test *test) {
    const size_t with_crates = test->heap.live_bytes;
    for (int i = 0; i < CRATES; i++) qg_world_destroy(test->worlds[i]);
    const size_t mesh_bytes = test->heap.live_bytes;
    qg_world *fresh = new_world(test);
    const double fresh_bytes = (double)(test->heap.live_bytes - mesh_bytes);
    qg_world_destroy(fresh);
    const double crate_bytes = (double)(with_crates - mesh_bytes) / CRATES - fresh_bytes;
    report_open_table(b->results, "Worlds on one mesh that keeps its spans, KiB");
    report_put(b->results, "File", exactly((double)info_of(test->mesh).file_bytes / KIB));
    report_put(b->results, "Mesh", exactly((double)mesh_bytes / KIB));
    report_put(b->results, "Each world", exactly(fresh_bytes / KIB));
    report_put(b->results, "More for a crate", exactly(crate_bytes / KIB));
}

void measure_rebuilds(bench *b) {
    crate_test test = {0};
    bake_with_spans(b, &test);
    choose_places(&test);
    measure_times(b, &test);
    measure_commits(b, &test);
    measure_memory(b, &test);
    qg_mesh_destroy(test.mesh);
}
