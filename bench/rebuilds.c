/* rebuilds.c: dropping a crate into a running world, and what many worlds cost. Each crate lands on
 * a random point of a fresh world, so nothing is left over from the one before. */
#include "bench.h"

#include "qinggong/qinggong.h"

enum { CRATES = 24, WORLDS = 500 };
#define CRATE_SIDE 1.5f /* metres */
#define KIB 1024.0

typedef struct yard {
    size_t live_bytes;
    qg_mesh *mesh;
    qg_obstacle crates[CRATES];
    qg_rectangle footprints[CRATES];
} yard;

/* The means for one crate. */
typedef struct cost {
    double mesh_ms, links_ms, tiles_meshed, tiles_linked;
} cost;

static qg_world *new_world(const yard *y) {
    qg_world *world;
    qg_error err;
    require_ok(qg_world_create(y->mesh, &world, &err), &err);
    return world;
}

static qg_rebuilder *new_rebuilder(const yard *y) {
    qg_rebuilder *rebuilder;
    qg_error err;
    require_ok(qg_rebuilder_create(y->mesh, NULL, &rebuilder, &err), &err);
    return rebuilder;
}

static void bake_with_spans(const bench *b, yard *y) {
    const qg_allocator counted = counting_allocator(&y->live_bytes);
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    qg_bake_options how = QG_BAKE_OPTIONS_INIT;
    how.threads = 1;
    how.allocator = &counted;
    qg_error err;
    require_ok(qg_bake(&b->input, &settings, &how, &y->mesh, &err), &err);
}

static void choose_places(yard *y) {
    qg_world *world = new_world(y);
    qg_query *query;
    qg_error err;
    require_ok(qg_query_create(world, &query, &err), &err);
    uint64_t seed = 1;
    for (int i = 0; i < CRATES; i++) {
        qg_spot spot;
        require_ok(qg_random_point(query, NULL, &seed, &spot, &err), &err);
        const qg_vec3 at = spot.position;
        y->crates[i] = (qg_obstacle){.struct_size = sizeof(qg_obstacle),
                                     .id = 1,
                                     .shape = QG_OBSTACLE_BOX,
                                     .position = at,
                                     .height = 1,
                                     .size_x = CRATE_SIDE,
                                     .size_z = CRATE_SIDE};
        y->footprints[i] = (qg_rectangle){at.x - CRATE_SIDE / 2, at.z - CRATE_SIDE / 2,
                                          at.x + CRATE_SIDE / 2, at.z + CRATE_SIDE / 2};
    }
    qg_query_destroy(query);
    qg_world_destroy(world);
}

/* All that is not the links' time counts as the mesh's, the commit too. */
static void drop(qg_rebuilder *rebuilder, qg_world *world, const qg_obstacle *crate, cost *mean) {
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = crate;
    change.obstacle_count = 1;
    qg_rebuild_report told = QG_REBUILD_REPORT_INIT;
    qg_error err;
    const double start = now_ms();
    require_ok(qg_rebuild_prepare(rebuilder, world, &change, &told, &err), &err);
    require_ok(qg_rebuild_commit(rebuilder, world, &err), &err);
    mean->mesh_ms += (now_ms() - start - told.links_ms) / CRATES;
    mean->links_ms += told.links_ms / CRATES;
    mean->tiles_meshed += (double)told.tiles_meshed / CRATES;
    mean->tiles_linked += (double)told.tiles_linked / CRATES;
}

static cost drop_all(const yard *y, qg_rebuilder *rebuilder) {
    cost mean = {0};
    for (int i = 0; i < CRATES; i++) {
        qg_world *world = new_world(y);
        drop(rebuilder, world, &y->crates[i], &mean);
        qg_world_destroy(world);
    }
    return mean;
}

static void measure_times(const bench *b, const yard *y) {
    const qg_settings settings = QG_SETTINGS_INIT;
    qg_rebuilder *rebuilder = new_rebuilder(y);
    series mesh = {0}, links = {0}, rival = {0};
    cost mean = {0};
    for (size_t run = 0; run < b->chosen->repeats; run++) {
        mean = drop_all(y, rebuilder);
        series_add(&mesh, mean.mesh_ms);
        series_add(&links, mean.links_ms);
        if (!b->chosen->alone)
            series_add(&rival,
                       rival_rebake_ms(&b->input, &settings, y->footprints, CRATES) / CRATES);
    }
    qg_rebuilder_destroy(rebuilder);
    const double rival_ms = series_median(&rival).value;
    report_open_table(b->results, "Dropping one crate, one thread, ms");
    report_put(b->results, "Mesh", series_median(&mesh));
    report_put(b->results, "Links", series_median(&links));
    report_put(b->results, "Recast's tiles", series_median(&rival));
    report_put_ratio(b->results, "Mesh over Recast", "A crate's mesh: time over Recast's re-bake",
                     series_median(&mesh).value / rival_ms);
    report_put_ratio(b->results, "Links over Recast", "A crate's links: time over Recast's re-bake",
                     series_median(&links).value / rival_ms);
    report_put(b->results, "Tiles meshed", exactly(mean.tiles_meshed));
    report_put(b->results, "Tiles linked", exactly(mean.tiles_linked));
}

static void measure_worlds(const bench *b, yard *y) {
    qg_world *worlds[WORLDS];
    const size_t mesh_bytes = y->live_bytes;
    for (int i = 0; i < WORLDS; i++) worlds[i] = new_world(y);
    const size_t with_worlds = y->live_bytes;
    qg_rebuilder *rebuilder = new_rebuilder(y);
    cost unused = {0};
    for (int i = 0; i < CRATES; i++) drop(rebuilder, worlds[i], &y->crates[i], &unused);
    qg_rebuilder_destroy(rebuilder);
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error err;
    const size_t with_crates = y->live_bytes;
    require_ok(qg_mesh_get_info(y->mesh, &info, &err), &err);
    report_open_table(b->results, "500 worlds on one mesh that keeps its spans, KiB");
    report_put(b->results, "File", exactly((double)info.file_bytes / KIB));
    report_put(b->results, "Mesh", exactly((double)mesh_bytes / KIB));
    report_put(b->results, "Each world",
               exactly((double)(with_worlds - mesh_bytes) / WORLDS / KIB));
    report_put(b->results, "More for a crate",
               exactly((double)(with_crates - with_worlds) / CRATES / KIB));
    for (int i = 0; i < WORLDS; i++) qg_world_destroy(worlds[i]);
}

void measure_rebuilds(const bench *b) {
    yard y = {0};
    bake_with_spans(b, &y);
    choose_places(&y);
    measure_times(b, &y);
    measure_worlds(b, &y);
    qg_mesh_destroy(y.mesh);
}
