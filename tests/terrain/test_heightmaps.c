/* These tests check that a heightmap bakes as its triangles would, and that a malformed one is
 * refused. */
#include "terrain/compare.h"

enum { SIDE = 25, SQUARES = SIDE - 1 };

typedef struct test_heightmap {
    float heights[SIDE * SIDE];
    qg_heightmap map;
    qg_input input;
} test_heightmap;

/* Rolling ground over four tiles, with `rise` metres from its middle height to its tops. */
static void make_heightmap(test_heightmap *l, float rise) {
    for (int k = 0; k < SIDE; k++)
        for (int i = 0; i < SIDE; i++)
            l->heights[k * SIDE + i] = rise * sinf((float)i * 0.7f) * cosf((float)k * 0.45f);
    l->map = (qg_heightmap)QG_HEIGHTMAP_INIT;
    l->map.columns = l->map.rows = SIDE;
    l->map.origin = (qg_vec3){-12.13f, 0, -14.5f};
    l->map.spacing_z = 1.25f;
    l->map.heights = l->heights;
    l->input = (qg_input)QG_INPUT_INIT;
    l->input.heightmaps = &l->map;
    l->input.heightmap_count = 1;
}

static qg_vec3 sample(const test_heightmap *l, int i, int k) {
    return (qg_vec3){l->map.origin.x + (float)i * l->map.spacing_x, l->heights[k * SIDE + i],
                     l->map.origin.z + (float)k * l->map.spacing_z};
}

static qg_vec3 middle_of(const test_heightmap *l, int i, int k) {
    const qg_vec3 a = sample(l, i, k), b = sample(l, i + 1, k + 1);
    return (qg_vec3){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

static qg_scene triangles_of(const test_heightmap *l) {
    qg_scene scene = {0};
    for (int k = 0; k < SQUARES; k++)
        for (int i = 0; i < SQUARES; i++) {
            const qg_vec3 a = sample(l, i, k), b = sample(l, i, k + 1), c = sample(l, i + 1, k + 1),
                          d = sample(l, i + 1, k);
            const bool is_main =
                l->map.fold == QG_FOLD_ALTERNATING ? (i + k) % 2 == 0 : l->map.fold == QG_FOLD_MAIN;
            qg_scene_triangle(&scene, a, b, is_main ? c : d);
            qg_scene_triangle(&scene, is_main ? a : b, c, d);
        }
    return scene;
}

static void a_heightmap_gives_the_mesh_that_its_triangles_would(void **state) {
    (void)state;
    const qg_settings settings = walking_settings();
    for (qg_fold fold = QG_FOLD_MAIN; fold <= QG_FOLD_ALTERNATING; fold++) {
        test_heightmap l;
        make_heightmap(&l, 1.9f); /* some of it is too steep */
        l.map.fold = fold;
        qg_scene scene = triangles_of(&l);
        qg_mesh *direct = bake_input(&l.input, &settings),
                *folded = qg_scene_bake(&scene, &settings);
        assert_in_range((int)info_of(folded).area, 200, 600);
        assert_near(info_of(direct).area, info_of(folded).area, 0.005 * info_of(folded).area);
        assert_int_equal(info_of(direct).islands, info_of(folded).islands);
        for (int i = 1; i < SQUARES; i++)
            if (has_floor(folded, sample(&l, i, i)))
                assert_near(height_above(direct, sample(&l, i, i)), 0, 0.2);
        qg_mesh_destroy(direct);
        qg_mesh_destroy(folded);
        qg_scene_free(&scene);
    }
}

static void sixteen_bit_samples_are_scaled_and_lifted(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 0.5f);
    uint16_t small[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        small[i] = (uint16_t)(32768 + l.heights[i] * 64);
        l.heights[i] = (float)small[i] / 64 - 500;
    }
    const uint64_t expected = bake_digest(&l.input, NULL);
    l.map.heights = NULL;
    l.map.heights16 = small;
    l.map.height_scale = 1.0f / 64;
    l.map.origin.y = -500;
    assert_int_equal(bake_digest(&l.input, NULL), expected);
}

static void holes_and_surfaces_go_by_square(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 0);
    uint8_t holes[SQUARES * SQUARES] = {0}, surface_of[SQUARES * SQUARES] = {0};
    const qg_surface surfaces[] = {{0}, {.area = 7, .flags = 3}, {.rules = QG_RULE_NOT_WALKABLE}};
    holes[3 * SQUARES + 5] = 1;
    surface_of[8 * SQUARES + 4] = 1;
    surface_of[12 * SQUARES + 4] = 2;
    l.heights[18 * SIDE + 18] = NAN;
    l.map.holes = holes;
    l.map.surfaces = surface_of;
    l.input.surfaces = surfaces;
    l.input.surface_count = 3;
    qg_mesh *mesh = bake_input(&l.input, NULL);
    assert_false(has_floor(mesh, middle_of(&l, 5, 3)));
    assert_true(has_floor(mesh, middle_of(&l, 3, 5)));
    assert_int_equal(polygon_at(mesh, middle_of(&l, 4, 8)).area, 7);
    assert_int_equal(polygon_at(mesh, middle_of(&l, 5, 8)).area, 0);
    assert_false(has_floor(mesh, middle_of(&l, 4, 12)));
    assert_false(has_floor(mesh, middle_of(&l, 18, 17)));
    assert_true(has_floor(mesh, middle_of(&l, 20, 17)));
    assert_true(info_of(mesh).links_by_kind[QG_MOVE_LEAP] > 0);
    qg_mesh_destroy(mesh);
}

static void a_block_on_a_heightmap_is_sealed_and_can_be_jumped_onto(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 0.1f);
    qg_scene scene = {0};
    qg_scene_open_box(&scene, (qg_vec3){-3, -1, -3}, (qg_vec3){3, 2.5f, 3});
    qg_input input = qg_scene_input(&scene);
    input.heightmaps = &l.map;
    input.heightmap_count = 1;
    qg_mesh *mesh = bake_input(&input, NULL);
    assert_false(has_floor(mesh, (qg_vec3){1, 0, 1}));
    assert_true(has_floor(mesh, (qg_vec3){1, 2.5f, 1}));
    assert_true(info_of(mesh).sealed_polygons > 0);
    assert_true(info_of(mesh).links_by_kind[QG_MOVE_JUMP_UP] >= 4);
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

static void two_heightmaps_that_share_a_row_are_one(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 1);
    const uint64_t whole = bake_digest(&l.input, NULL);
    qg_heightmap halves[2] = {l.map, l.map};
    halves[0].rows = 11;
    halves[1].rows = SIDE - 10;
    halves[1].heights += (ptrdiff_t)10 * SIDE;
    halves[1].origin.z = sample(&l, 0, 10).z;
    l.input.heightmaps = halves;
    l.input.heightmap_count = 2;
    assert_int_equal(bake_digest(&l.input, NULL), whole);
}

static void a_malformed_heightmap_is_refused_by_name(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 1);
    const qg_heightmap good = l.map;
    l.map.rows = 1;
    assert_bake_refuses(&l.input, QG_ERR_INPUT, "heightmap 0: need at least 2");
    l.map = good;
    l.map.heights = NULL;
    assert_bake_refuses(&l.input, QG_ERR_INPUT, "heights or heights16");
    l.map = good;
    l.map.spacing_x = 0;
    assert_bake_refuses(&l.input, QG_ERR_INPUT, "0 m apart");
    l.map.spacing_x = 1e6f;
    assert_bake_refuses(&l.input, QG_ERR_LIMIT, "the world reaches");
    l.map.spacing_x = l.map.spacing_z = 3e4f;
    assert_bake_refuses(&l.input, QG_ERR_LIMIT, "tiles");
    l.map = good;
    l.map.struct_size = 0;
    assert_bake_refuses(&l.input, QG_ERR_VERSION, "heightmap");
    l.map = good;
    const uint8_t surface_of[SQUARES * SQUARES] = {[SQUARES + 2] = 9};
    l.map.surfaces = surface_of;
    assert_bake_refuses(&l.input, QG_ERR_INPUT, "square (2, 1) names surface 9");
    l.map = good;
    l.heights[SIDE + 3] = INFINITY;
    assert_bake_refuses(&l.input, QG_ERR_LIMIT, "sample (3, 1)");
    l.input.heightmaps = NULL;
    assert_bake_refuses(&l.input, QG_ERR_ARGUMENT, "heightmaps is NULL");
}

static void a_heightmap_bake_reports_any_failed_allocation(void **state) {
    (void)state;
    test_heightmap l;
    make_heightmap(&l, 0.3f);
    l.map.origin = (qg_vec3){1, 0, 1};
    l.map.rows = 6;
    assert_bake_survives_refusals(&l.input, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heightmap_gives_the_mesh_that_its_triangles_would),
        cmocka_unit_test(sixteen_bit_samples_are_scaled_and_lifted),
        cmocka_unit_test(holes_and_surfaces_go_by_square),
        cmocka_unit_test(a_block_on_a_heightmap_is_sealed_and_can_be_jumped_onto),
        cmocka_unit_test(two_heightmaps_that_share_a_row_are_one),
        cmocka_unit_test(a_malformed_heightmap_is_refused_by_name),
        cmocka_unit_test(a_heightmap_bake_reports_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
