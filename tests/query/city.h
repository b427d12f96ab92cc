/* city.h: a map large enough for the tile graph, and a way to run each trip on it twice: with the
 * graph, and with the funnel search alone. */
#ifndef QG_TEST_CITY_H
#define QG_TEST_CITY_H

#include "fixture.h"
#include "runtime/path/pathfinder.h"
#include "support/heap.h"

enum { ROAD = 1, PATCH = 2, GATE = 7, YARD_DOOR = 8, TRIPS = 24 };

static qg_test_heap heap; /* counts the city, and all that is made from it */

/* Blocks at all angles on 760 m by 240 m, and a wall across it with one gate. */
static inline qg_scene build_city(bool breached) {
    qg_scene scene = {0};
    qg_random random = {1};
    qg_scene_plane(&scene, -380, -120, 380, 120, 0);
    qg_scene_box(&scene, at(0, 0, -130), at(2, 30, -100));
    if (!breached) qg_scene_box(&scene, at(0, 0, -100), at(2, 30, -90));
    qg_scene_box(&scene, at(0, 0, -90), at(2, 30, 80));
    qg_scene_box(&scene, at(0, 0, 90), at(2, 30, 130));
    /* A yard in the north-east corner, with a doorway in its west wall, and a block beside it. */
    qg_scene_box(&scene, at(368, 0, -119), at(369, 30, -114));
    qg_scene_box(&scene, at(368, 0, -111), at(369, 30, -108));
    qg_scene_box(&scene, at(368, 0, -108), at(390, 30, -107));
    qg_scene_box(&scene, at(368, 0, -130), at(390, 30, -119));
    qg_scene_box(&scene, at(-378, 0, 100), at(-374, 2, 104));
    for (int i = 0; i < 420; i++) {
        const size_t first = scene.triangle_count;
        const float x = qg_random_between(&random, 2, 16), z = qg_random_between(&random, 1, 4);
        qg_scene_box(&scene, at(-x, 0, -z), at(x, qg_random_between(&random, 1, 7), z));
        qg_scene_rotate(&scene, first, qg_random_between(&random, 0, 180));
        const float east = qg_random_between(&random, 25, 350) * (i % 2 ? 1.0f : -1.0f);
        qg_scene_shift(&scene, first, at(east, 0, qg_random_between(&random, -100, 100)));
    }
    return scene;
}

/* The city has a road along one side, and a teleport beside the road. */
static inline int bake_city(void **state) {
    float outlines[4][8];
    const qg_volume volumes[4] = {box_volume(outlines[0], -380, 108, 380, 114, ROAD, 0),
                                  box_volume(outlines[1], -7, 70, 9, 100, 0, GATE),
                                  box_volume(outlines[2], 368, -115, 369, -110, 0, YARD_DOOR),
                                  box_volume(outlines[3], -200, -116, -198, -114, PATCH, 0)};
    const qg_vec3 mouth = at(100, 0, 118), exit = at(160, 0, 118);
    const qg_hand_link teleport = {
        .from = {mouth, mouth}, .to = {exit, exit}, .move = QG_MOVE_TELEPORT};
    qg_scene scene = build_city(false);
    qg_input input = qg_scene_input(&scene);
    input.volumes = volumes;
    input.volume_count = 4;
    input.links = &teleport;
    input.link_count = 1;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.cell_size = 0.25f;
    settings.radius = 0.5f;
    qg_test_heap_init(&heap);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.allocator = &heap.allocator;
    options.threads = 1;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, &settings, &options, &mesh, NULL));
    qg_scene_free(&scene);
    static fixture city;
    city = fixture_of(mesh);
    *state = &city;
    return 0;
}

static inline int free_city(void **state) {
    fixture_free(*state);
    return 0;
}

static inline qg_path find_without_graph(const fixture *f, qg_vec3 start, const qg_vec3 *goals,
                                         size_t count, const qg_filter *filter) {
    qg_path path = QG_PATH_INIT;
    f->query->pathfinder->plan.never_uses_graph = true;
    assert_ok(qg_find_path_to_any(f->query, start, goals, count, filter, &path, NULL));
    f->query->pathfinder->plan.never_uses_graph = false;
    return path;
}

typedef struct trip_totals {
    double trips, excess, worst; /* fractions: their sum, and the greatest */
    double steps, unguided_steps;
} trip_totals;

typedef struct comparison {
    trip_totals near, far; /* the trips that the funnel search answered, and the others */
} comparison;

static inline void compare_trip(const fixture *f, qg_vec3 start, const qg_vec3 *goals, size_t count,
                                const qg_filter *filter, comparison *c) {
    const qg_path plain = find_without_graph(f, start, goals, count, filter);
    const qg_vec3 end = plain.points[plain.point_count - 1];
    qg_path path = QG_PATH_INIT;
    if (count == 1)
        path = checked_path(f, start, goals[0], filter);
    else
        assert_ok(qg_find_path_to_any(f->query, start, goals, count, filter, &path, NULL));
    assert_int_equal(path.status, plain.status);
    if (path.status == QG_PATH_PARTIAL)
        assert_near(distance_between(path.points[path.point_count - 1], end), 0, 0.01);
    trip_totals *t = f->query->pathfinder->plan.stage == QG_PLAN_GRAPH_DONE ? &c->far : &c->near;
    const double over = plain.cost > 0 ? (double)path.cost / plain.cost - 1 : 0;
    *t = (trip_totals){t->trips + 1, t->excess + over, fmax(t->worst, over), t->steps + path.steps,
                       t->unguided_steps + plain.steps};
}

static inline comparison compare(const fixture *f, const qg_filter *filter, size_t goal_count,
                                 int trips) {
    comparison c = {0};
    uint64_t seed = 1;
    for (int trip = 0; trip < trips; trip++) {
        qg_vec3 goals[3];
        const qg_vec3 start = random_spot(f, NULL, &seed).position;
        for (size_t i = 0; i < goal_count; i++) goals[i] = random_spot(f, NULL, &seed).position;
        compare_trip(f, start, goals, goal_count, filter, &c);
    }
    return c;
}

static inline void assert_short_enough(comparison c) {
    assert_true(c.near.excess <= 0.0002 * c.near.trips);
    assert_true(c.near.worst <= 0.01);
    assert_true(c.far.worst <= 0.02);
}

static inline fixture new_world(void **state) {
    fixture f = *(const fixture *)*state;
    assert_ok(qg_world_create(f.mesh, &f.world, NULL));
    assert_ok(qg_query_create(f.world, &f.query, NULL));
    return f;
}

static inline void free_world(const fixture *f) {
    qg_query_destroy(f->query);
    qg_world_destroy(f->world);
}

static inline void empty_the_cache(const fixture *f) {
    qg_mesh_set_cache_limit(f->mesh, 0);
    assert_int_equal(qg_mesh_cache_bytes(f->mesh), 0);
    qg_mesh_set_cache_limit(f->mesh, QG_DEFAULT_CACHE_LIMIT);
}

static inline void warm(const fixture *f, const qg_filter *filter) {
    assert_ok(qg_warm_filter(f->query, filter, at(-400, 0, -200), at(400, 0, 200), NULL));
}

#endif
