/* Convex polygons, and the proof that they are safe. */
#include "stages.h"

static uint32_t polygons_of(const char *plan) {
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    draw_plan(&scene, 20, 20, plan);
    stages_run(&s, &scene, &settings);
    const uint32_t count = s.polygons.draft.polygon_count;
    stages_free(&s);
    qg_scene_free(&scene);
    return count;
}

static void simple_rooms_take_the_fewest_polygons_that_they_can(void **state) {
    (void)state;
    assert_int_equal(polygons_of("#####\n#...#\n#...#\n#####"), 1);
    assert_int_equal(polygons_of("#####\n#...#\n#.###\n#.###\n#####"), 2);
    assert_int_equal(polygons_of("#####\n#...#\n#.#.#\n#...#\n#####"), 4);
}

/* Ground from 10 to 50 with a wall along x = 10, and one polygon on it. */
static void run_terrace(stages *s) {
    qg_settings settings = cell_settings(4, 0);
    settings.ledge_radius = 3;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 10, 10, 50, 50, 0);
    for (int z = 10; z < 50; z++) draw_plan(&scene, 10, z, "#");
    stages_run(s, &scene, &settings);
    qg_scene_free(&scene);
    assert_int_equal(s->polygons.draft.polygon_count, 1);
    assert_int_equal(s->polygons.draft.first_corner[1], 4);
}

/* Points on a parabola, so the outline is strictly convex. */
static void a_convex_outline_is_one_polygon_unless_it_has_too_many_corners(void **state) {
    (void)state;
    stages s;
    run_terrace(&s);
    for (uint32_t count = 3; count <= 23; count++) {
        qg_outline_vertex vertices[23];
        uint32_t first[2] = {0, count};
        for (uint32_t v = 0; v < count; v++)
            vertices[v] = (qg_outline_vertex){.x = (uint8_t)(5 * v),
                                              .z = (uint8_t)(v * (22 - v)),
                                              .next = (v + 1) % count,
                                              .across = QG_OPEN_EDGE};
        const qg_outlines outlines = {1, first, vertices};
        qg_polygons out = {0};
        assert_int_equal(qg_polygons_build(&s.floor, &s.regions, &outlines, &out, &s.arena, NULL),
                         QG_OK);
        assert_true(qg_heights_build(&s.floor, &s.regions, &s.config, &out, &s.arena, &s.scratch));
        assert_int_equal(qg_polygons_validate(&out, &outlines, NULL), QG_OK);
        if (count <= QG_MAX_CORNERS) assert_int_equal(out.draft.polygon_count, 1);
        assert_true(out.draft.polygon_count <=
                    1 + (count > QG_MAX_CORNERS ? count - QG_MAX_CORNERS : 0));
    }
    stages_free(&s);
}

static void set_rectangle(qg_tile_draft *tile, uint8_t x0, uint8_t x1) {
    for (int k = 0; k < 4; k++) {
        tile->corner_x[k] = (uint16_t)((k < 2 ? x0 : x1) * QG_SUBCELLS);
        tile->corner_z[k] = (k == 1 || k == 2 ? 46 : 14) * QG_SUBCELLS;
    }
}

static void assert_unsafe(stages *s, const char *reason) {
    qg_error err;
    assert_int_equal(
        qg_safety_validate(&s->polygons.draft, &s->floor, &s->config, &s->scratch, &err),
        QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_safety_check_allows_the_radius_less_one_cell_and_no_less(void **state) {
    (void)state;
    stages s;
    run_terrace(&s);
    qg_tile_draft *tile = &s.polygons.draft;
    set_rectangle(tile, 14, 47);
    assert_int_equal(qg_safety_validate(tile, &s.floor, &s.config, &s.scratch, NULL), QG_OK);
    tile->corner_x[1] = 13 * QG_SUBCELLS;
    assert_unsafe(&s, "too near a wall");
    set_rectangle(tile, 14, 47);
    tile->corner_x[2] = 48 * QG_SUBCELLS;
    assert_unsafe(&s, "too near a ledge");
    stages_free(&s);
}

static void at_radius_0_the_proof_still_rejects_rims_walls_and_voids(void **state) {
    (void)state;
    stages s;
    run_terrace(&s);
    s.config.radius = s.config.ledge_radius = 0;
    qg_tile_draft *tile = &s.polygons.draft;
    set_rectangle(tile, 11, 49);
    assert_int_equal(qg_safety_validate(tile, &s.floor, &s.config, &s.scratch, NULL), QG_OK);
    set_rectangle(tile, 11, 50);
    assert_unsafe(&s, "on a ledge");
    set_rectangle(tile, 10, 49);
    assert_unsafe(&s, "leaves the floor");
    set_rectangle(tile, 10, 11);
    for (int c = 0; c < 4; c++) tile->corner_y[c] = 0;
    assert_unsafe(&s, "not floor");
    set_rectangle(tile, 60, 70);
    assert_unsafe(&s, "over nothing");
    stages_free(&s);
}

static void the_safety_check_rejects_a_polygon_that_floats_or_crosses_a_break(void **state) {
    (void)state;
    stages s;
    run_terrace(&s);
    s.config.radius = s.config.ledge_radius = 0;
    s.polygons.draft.corner_y[2] = 2 * s.config.max_rise + 2 * QG_HEIGHT_UNITS + 1;
    assert_unsafe(&s, "far from the ground");
    s.polygons.draft.corner_y[2] = 0;
    s.floor.next[QG_SOUTH][cell_at(&s, 30, 30, 0)] = QG_WALL;
    assert_unsafe(&s, "leaves the floor");
    stages_free(&s);
}

static void assert_malformed(const stages *s, const char *reason) {
    qg_error err;
    assert_int_equal(qg_polygons_validate(&s->polygons, &s->outlines, &err), QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_validator_rejects_each_kind_of_broken_polygon(void **state) {
    (void)state;
    stages s;
    run_terrace(&s);
    qg_tile_draft *tile = &s.polygons.draft;
    set_rectangle(tile, 20, 30);
    assert_malformed(&s, "do not cover its outline");
    tile->across[0] = 0;
    assert_malformed(&s, "neighbours disagree");
    set_rectangle(tile, 30, 20);
    assert_malformed(&s, "not convex");
    stages_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_rooms_take_the_fewest_polygons_that_they_can),
        cmocka_unit_test(a_convex_outline_is_one_polygon_unless_it_has_too_many_corners),
        cmocka_unit_test(the_safety_check_allows_the_radius_less_one_cell_and_no_less),
        cmocka_unit_test(at_radius_0_the_proof_still_rejects_rims_walls_and_voids),
        cmocka_unit_test(the_safety_check_rejects_a_polygon_that_floats_or_crosses_a_break),
        cmocka_unit_test(the_validator_rejects_each_kind_of_broken_polygon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
