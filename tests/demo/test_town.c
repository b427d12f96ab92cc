/* The demo town: its solids are sound, and a bake finds in it what the demo is meant to show. The
 * arguments are the town's two files, its trips and its moves. */
#include "demo/picker.h"
#include "import/level.h"
#include "import/links.h"
#include "import/moves.h"
#include "import/trips.h"
#include "qinggong/bake.h"
#include "support/testing.h"

typedef struct town {
    char **paths;
    level scene;
    qg_mesh *mesh, *hero_mesh;
    trip_list trips;
} town;

static int compare_edges(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void every_edge_is_met_once_in_each_direction(void **state) {
    const level *scene = &((const town *)*state)->scene;
    const size_t count = 3 * scene->triangle_count;
    uint64_t *edges = test_malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] =
            (uint64_t)scene->triangles[i] << 32 | scene->triangles[i % 3 < 2 ? i + 1 : i - 2];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        const uint64_t reversed = edges[i] << 32 | edges[i] >> 32;
        assert_true(i == 0 || edges[i] != edges[i - 1]);
        assert_non_null(bsearch(&reversed, edges, count, sizeof *edges, compare_edges));
    }
    test_free(edges);
}

/* The volume between a triangle and the plane y = 0; negative if the triangle faces that plane. */
static double volume_under(const level *scene, size_t index) {
    const float *v[3];
    for (size_t k = 0; k < 3; k++)
        v[k] = scene->vertices + (size_t)3 * scene->triangles[3 * index + k];
    const float area2 =
        (v[1][2] - v[0][2]) * (v[2][0] - v[0][0]) - (v[1][0] - v[0][0]) * (v[2][2] - v[0][2]);
    return area2 * (v[0][1] + v[1][1] + v[2][1]) / 6;
}

static void every_object_faces_outward(void **state) {
    const level *scene = &((const town *)*state)->scene;
    assert_true(scene->part_count > 0);
    for (const level_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        double volume = 0;
        for (size_t t = 0; t < part->triangle_count; t++)
            volume += volume_under(scene, part->first_triangle + t);
        assert_true(volume > 0);
    }
}

static void the_town_has_every_kind_of_move(void **state) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_get_info(((const town *)*state)->mesh, &info, NULL), QG_OK);
    for (qg_move kind = QG_MOVE_JUMP_UP; kind <= QG_MOVE_TELEPORT; kind++)
        assert_true(info.links_by_kind[kind] > 0);
}

static void the_picked_trip_reaches_the_pagodas_top_roof(void **state) {
    const town *t = *state;
    trip picked;
    assert_int_equal(pick_trip(t->mesh, &t->scene, &picked, NULL), QG_OK);
    assert_true(picked.links >= 3);
    assert_true(picked.goal.y > 18);
}

/* Returns the QG_MOVE_BIT of each move on a trip, which must be complete. */
static uint32_t moves_on(const qg_mesh *mesh, trip_ends ends, uint32_t forbidden) {
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_path path = QG_PATH_INIT;
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    filter.forbidden_moves = forbidden;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    assert_int_equal(qg_query_create(world, &query, NULL), QG_OK);
    assert_int_equal(qg_find_path(query, ends.start, ends.goal, &filter, &path, NULL), QG_OK);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_true(path.goal_moved < 0.2f);
    uint32_t moves = 0;
    for (size_t leg = 0; leg + 1 < path.point_count; leg++) moves |= QG_MOVE_BIT(path.moves[leg]);
    qg_query_destroy(query);
    qg_world_destroy(world);
    return moves;
}

static void the_demo_trip_goes_over_the_courtyards_wall(void **state) {
    const town *t = *state;
    assert_true(moves_on(t->mesh, t->trips.trips[0], 0) & QG_MOVE_BIT(QG_MOVE_CLIMB_OVER));
}

static void a_house_can_be_entered_and_a_small_crate_stood_on(void **state) {
    const town *t = *state;
    const qg_vec3 street = {-14, 0, 10}, room = {-7, 0, 11}, crate = {-17.7f, 1, -1.7f};
    assert_int_equal(moves_on(t->mesh, (trip_ends){street, room}, 0), QG_MOVE_BIT(QG_MOVE_WALK));
    assert_true(moves_on(t->mesh, (trip_ends){street, crate}, 0) & QG_MOVE_BIT(QG_MOVE_JUMP_UP));
}

static void the_hero_uses_each_move_that_the_guard_does_without(void **state) {
    const town *t = *state;
    const uint32_t last_three = 7U << (QG_MOVE_USER + 4);
    assert_int_equal(moves_on(t->hero_mesh, t->trips.trips[1], 0) & last_three, last_three);
    assert_int_equal(moves_on(t->hero_mesh, t->trips.trips[1], last_three) & last_three, 0);
}

static town the_town;

static int set_up(void **state) {
    town *t = *state = &the_town;
    link_list teleports = {0};
    import_error error;
    qg_settings hero = QG_SETTINGS_INIT;
    if (!level_read(t->paths[0], &t->scene, &error) ||
        !link_list_read(t->paths[1], &teleports, &error) ||
        !trip_list_read(t->paths[2], &t->trips, &error) || !moves_read(t->paths[3], &hero, &error))
        return -1;
    qg_input input = level_input(&t->scene);
    input.links = teleports.links;
    input.link_count = teleports.count;
    qg_status status = qg_bake(&input, NULL, NULL, &t->mesh, NULL);
    if (status == QG_OK) status = qg_bake(&input, &hero, NULL, &t->hero_mesh, NULL);
    link_list_free(&teleports);
    return status;
}

static int tear_down(void **state) {
    town *t = *state;
    qg_mesh_destroy(t->mesh);
    qg_mesh_destroy(t->hero_mesh);
    trip_list_free(&t->trips);
    level_free(&t->scene);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    the_town.paths = argv + 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edge_is_met_once_in_each_direction),
        cmocka_unit_test(every_object_faces_outward),
        cmocka_unit_test(the_town_has_every_kind_of_move),
        cmocka_unit_test(the_demo_trip_goes_over_the_courtyards_wall),
        cmocka_unit_test(a_house_can_be_entered_and_a_small_crate_stood_on),
        cmocka_unit_test(the_hero_uses_each_move_that_the_guard_does_without),
        cmocka_unit_test(the_picked_trip_reaches_the_pagodas_top_roof),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
