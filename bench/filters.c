/* filters.c: paths under other filters than the default, and in worlds that have changed. Every
 * case runs the same trips on one mesh, and its times are given as multiples of the default path's
 * mean. docs/benchmarks.md describes the cases.
 *
 * To compare lengths with the exact search, this section reaches past the public API. */
#include "bench.h"

#include "import/arrays.h"
#include "qinggong/qinggong.h"
#include "qinggong_backend.h"
#include "runtime/path/pathfinder.h"

#include <math.h>

enum { CHEAP_AREA = 1, YARD_ID = 1, CRATES = 20, TELEPORTS = 50 };
enum { FIRST_TRIPS = 10, EXACT_TRIPS = 100 }; /* the trips that are also run cold, and exactly */

#define YARD_HALF 10.0f /* metres */

typedef struct trip_ends {
    qg_vec3 start, goals[2];
} trip_ends;

/* The mesh that all cases share, and what they have measured so far. */
typedef struct filter_test {
    bench *b;
    char *file; /* an stb_ds array */
    qg_mesh *mesh;
    qg_vec3 yard;
    trip_ends *trips; /* an stb_ds array */
    double default_us;
} filter_test;

/* One case, with a world and a query of its own. */
typedef struct filter_case {
    const char *name;
    qinggong_state state;
    qg_filter filter;
    size_t goal_count;
    const qg_vec3 *only_goal; /* or NULL */
} filter_case;

static qg_volume box_of(float outline[8], qg_vec3 centre, float x0, float z0, float x1, float z1) {
    const float corners[8] = {x0, z0, x0, z1, x1, z1, x1, z0};
    for (int i = 0; i < 8; i++) outline[i] = corners[i] + (i % 2 ? centre.z : centre.x);
    return (qg_volume){
        .outline = outline, .corner_count = 4, .bottom = centre.y - 5, .top = centre.y + 50};
}

/* Bakes the level with its spans, a patch of 2 m, and a ring of four doors round a yard. */
static void bake_with_volumes(filter_test *test) {
    const backend plain = qinggong_backend(shared_qinggong_mesh(test->b, true));
    uint64_t seed = 5;
    const qg_vec3 patch = qinggong_random_point(plain.self, &seed);
    test->yard = qinggong_random_point(plain.self, &seed);
    plain.destroy(plain.self);
    const float in = YARD_HALF, out = YARD_HALF + 1;
    float outlines[5][8];
    qg_volume volumes[5] = {box_of(outlines[0], patch, -1, -1, 1, 1),
                            box_of(outlines[1], test->yard, -out, -out, out, -in),
                            box_of(outlines[2], test->yard, -out, in, out, out),
                            box_of(outlines[3], test->yard, -out, -out, -in, out),
                            box_of(outlines[4], test->yard, in, -out, out, out)};
    volumes[0].surface.area = CHEAP_AREA;
    for (int i = 1; i < 5; i++) volumes[i].user_id = YARD_ID;
    qg_input input = test->b->input;
    input.volumes = volumes;
    input.volume_count = 5;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    qg_mesh *baked;
    qg_error err;
    require_ok(qg_bake(&input, &settings, NULL, &baked, &err), &err);
    test->file = saved_mesh(baked);
    qg_mesh_destroy(baked);
    require_ok(qg_mesh_load(test->file, arrlenu(test->file), NULL, &test->mesh, &err), &err);
}

/* ---- Measuring one case ---- */

/* Returns the microseconds of one trip, and sets `*cost`. */
static double run_trip(const filter_case *c, const trip_ends *ends, double *cost) {
    qg_path path = QG_PATH_INIT;
    qg_error err;
    const double began = thread_ms();
    require_ok(qg_find_path_to_any(c->state.query, ends->start,
                                   c->only_goal ? c->only_goal : ends->goals, c->goal_count,
                                   &c->filter, &path, &err),
               &err);
    *cost = path.cost;
    return (thread_ms() - began) * 1e3;
}

static void empty_cache(const qg_mesh *mesh) {
    qg_mesh_set_cache_limit(mesh, 0);
    qg_mesh_set_cache_limit(mesh, QG_DEFAULT_CACHE_LIMIT);
}

static void put(const filter_test *test, const char *table, const filter_case *c, double value) {
    report_open_table(test->b->results, table);
    report_put(test->b->results, c->name, exactly(value));
}

/* Times every trip once warm. A trip's time is its least over the rounds. */
static void measure_warm(filter_test *test, const filter_case *c) {
    const size_t count = arrlenu(test->trips);
    double *least = NULL, cost, sum = 0, worst = 0;
    for (size_t i = 0; i < count; i++) arrput(least, run_trip(c, &test->trips[i], &cost));
    for (rounds r = start_rounds(test->b); next_round(&r);)
        for (size_t i = 0; i < count; i++)
            least[i] = fmin(least[i], run_trip(c, &test->trips[i], &cost));
    for (size_t i = 0; i < count; i++) {
        sum += least[i];
        worst = fmax(worst, least[i]);
    }
    arrfree(least);
    const double mean = sum / (double)count;
    if (test->default_us == 0) test->default_us = mean;
    put(test, "Mean path in each case, µs", c, mean);
    put(test, "Mean path in each case, in default paths", c, mean / test->default_us);
    put(test, "Worst path in each case, in default paths", c, worst / test->default_us);
    const qg_query *query = c->state.query;
    const qg_planner *plan = &query->pathfinder->plan;
    const size_t bytes = query->memory.allocated_bytes + query->tables.allocated_bytes +
                         query->pathfinder->record_memory.allocated_bytes +
                         plan->graph.scratch.allocated_bytes +
                         plan->graph_search.vertex_memory.allocated_bytes +
                         plan->graph_search.task_memory.allocated_bytes;
    put(test, "A query and the cache in each case, MiB", c,
        (double)(bytes + qg_mesh_cache_bytes(c->state.mesh)) / MIB);
}

static void measure_first(const filter_test *test, const filter_case *c) {
    const double count = fmin(FIRST_TRIPS, (double)arrlenu(test->trips));
    double cost, sum = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        empty_cache(c->state.mesh);
        sum += run_trip(c, &test->trips[i], &cost);
    }
    put(test, "Mean path with an empty cache, in default paths", c, sum / count / test->default_us);
}

static void measure_excess(const filter_test *test, const filter_case *c) {
    const double count = fmin(EXACT_TRIPS, (double)arrlenu(test->trips));
    double sum = 0, worst = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        double costs[2];
        for (int is_exact = 1; is_exact >= 0; is_exact--) {
            c->state.query->pathfinder->plan.never_uses_graph = is_exact;
            (void)run_trip(c, &test->trips[i], &costs[is_exact]);
        }
        const double excess = costs[1] > 0 ? 100 * (costs[0] / costs[1] - 1) : 0;
        sum += excess;
        worst = fmax(worst, excess);
    }
    put(test, "Mean cost over the exact search's, %", c, sum / count);
    put(test, "Worst cost over the exact search's, %", c, worst);
}

static filter_case begin_case(const qg_mesh *mesh, const char *name) {
    filter_case c = {.name = name, .state.mesh = mesh, .goal_count = 1};
    qg_error err;
    qg_filter_init(&c.filter, sizeof c.filter);
    require_ok(qg_world_create(mesh, &c.state.world, &err), &err);
    require_ok(qg_query_create(c.state.world, &c.state.query, &err), &err);
    return c;
}

/* Measures a case, and frees its world and query. */
static void end_case(filter_test *test, const filter_case *c) {
    empty_cache(c->state.mesh);
    qinggong_warm(&c->state, &c->filter);
    measure_warm(test, c);
    measure_excess(test, c);
    measure_first(test, c);
    qg_query_destroy(c->state.query);
    qg_world_destroy(c->state.world);
}

/* ---- The cases ---- */

static void run_default(filter_test *test) {
    const filter_case c = begin_case(test->mesh, "Default");
    uint64_t seed = 1;
    for (size_t i = 0; i < test->b->chosen->trips; i++) {
        trip_ends ends = {.start = qinggong_random_point(&c.state, &seed)};
        for (int k = 0; k < 2; k++) ends.goals[k] = qinggong_random_point(&c.state, &seed);
        arrput(test->trips, ends);
    }
    end_case(test, &c);
}

static void run_streamed(filter_test *test) {
    qg_source source = QG_SOURCE_INIT;
    source.bytes = test->file;
    source.size = arrlenu(test->file);
    qg_mesh *mesh;
    qg_error err;
    require_ok(qg_mesh_open(&source, NULL, &mesh, &err), &err);
    const filter_case c = begin_case(mesh, "Streamed");
    require_ok(qg_world_load(c.state.world, (qg_vec3){-EVERYWHERE, 0, -EVERYWHERE},
                             (qg_vec3){EVERYWHERE, 0, EVERYWHERE}, &err),
               &err);
    end_case(test, &c);
    qg_mesh_destroy(mesh);
}

static void run_crates(filter_test *test) {
    const filter_case c = begin_case(test->mesh, "20 crates");
    qg_obstacle crates[CRATES];
    uint64_t seed = 2;
    for (uint32_t i = 0; i < CRATES; i++)
        crates[i] = crate_at(qinggong_random_point(&c.state, &seed), i + 1);
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = crates;
    change.obstacle_count = CRATES;
    qg_rebuilder *rebuilder;
    qg_error err;
    require_ok(qg_rebuilder_create(test->mesh, NULL, &rebuilder, &err), &err);
    require_ok(qg_rebuild(rebuilder, c.state.world, &change, &err), &err);
    qg_rebuilder_destroy(rebuilder);
    end_case(test, &c);
}

static void run_teleports(filter_test *test) {
    const filter_case c = begin_case(test->mesh, "50 teleports");
    uint64_t seed = 3;
    qg_error err;
    for (int i = 0; i < TELEPORTS; i++) {
        const qg_vec3 from = qinggong_random_point(&c.state, &seed);
        const qg_vec3 to = qinggong_random_point(&c.state, &seed);
        const qg_hand_link link = {.from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT};
        require_ok(qg_world_add_link(c.state.world, &link, sizeof link, NULL, &err), &err);
    }
    end_case(test, &c);
}

static void run_other_filters(filter_test *test) {
    filter_case c = begin_case(test->mesh, "Shortest");
    qg_filter_set_shortest(&c.filter);
    end_case(test, &c);
    c = begin_case(test->mesh, "Radius 15 m");
    c.filter.goal_radius = 15;
    end_case(test, &c);
    c = begin_case(test->mesh, "Two goals");
    c.goal_count = 2;
    end_case(test, &c);
    c = begin_case(test->mesh, "Weaker");
    c.filter.jump_height = 1;
    c.filter.leap_distance = c.filter.drop_height = 2;
    c.filter.climb_height = 0;
    end_case(test, &c);
    c = begin_case(test->mesh, "Cheap patch");
    c.filter.area_cost[CHEAP_AREA] = 0.5f;
    end_case(test, &c);
    c = begin_case(test->mesh, "Shut yard");
    c.only_goal = &test->yard;
    qg_error err;
    require_ok(qg_world_switch_polygons(c.state.world, YARD_ID, false, &err), &err);
    end_case(test, &c);
}

/* Times the load of the plain mesh, and the warming of all of it for the default filter. */
static void measure_load(bench *b) {
    char *file = saved_mesh(shared_qinggong_mesh(b, true));
    heap_counter heap = {0};
    const qg_allocator counted = counting_allocator(&heap);
    series load = {0};
    qg_mesh *mesh = NULL;
    qg_error err;
    for (rounds r = start_rounds(b); next_round(&r);) {
        qg_mesh_destroy(mesh);
        const double began = thread_ms();
        require_ok(qg_mesh_load(file, arrlenu(file), &counted, &mesh, &err), &err);
        series_add(&load, thread_ms() - began);
    }
    report_open_table(b->results, "Loading a mesh with links, and warming all of it");
    report_put(b->results, "Load, ms", series_median(&load));
    report_put(b->results, "Loaded, MiB", exactly((double)heap.live_bytes / MIB));
    const filter_case c = begin_case(mesh, NULL);
    const double began = thread_ms();
    qinggong_warm(&c.state, NULL);
    report_put(b->results, "Warming, ms", exactly(thread_ms() - began));
    report_put(b->results, "Cache, MiB", exactly((double)qg_mesh_cache_bytes(mesh) / MIB));
    qg_query_destroy(c.state.query);
    qg_world_destroy(c.state.world);
    qg_mesh_destroy(mesh);
    arrfree(file);
}

void measure_filters(bench *b) {
    filter_test test = {.b = b};
    bake_with_volumes(&test);
    run_default(&test);
    run_streamed(&test);
    run_crates(&test);
    run_teleports(&test);
    run_other_filters(&test);
    qg_mesh_destroy(test.mesh);
    arrfree(test.trips);
    arrfree(test.file);
    measure_load(b);
}
