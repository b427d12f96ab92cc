/* These tests draw the stages of a bake, and check the areas, lengths and volumes of the
 * primitives that a debug renderer would get. */
#include "qinggong/explain.h"
#include "support/heap.h"
#include "support/scene.h"
#include "support/testing.h"

enum { FEATURES = QG_FEATURE_LINK + 1, ALL_LAYERS = 2 * QG_DRAW_LINKS - 1 };

typedef struct totals {
    size_t count[FEATURES], total, stop_after;
    double area[FEATURES];   /* in plan view; negative for faces that look down */
    double length[FEATURES]; /* in plan view */
    uint32_t most[FEATURES]; /* of the values */
    double volume;           /* that the faces enclose */
    float least_x;
} totals;

static bool add_to_totals(void *user, const qg_primitive *p) {
    totals *t = user;
    assert_true(p->feature < FEATURES && qg_feature_name(p->feature));
    assert_int_equal(p->colour, qg_feature_colour(p->feature, p->value));
    const qg_vec3 *v = p->points;
    for (uint32_t i = 1; i < p->point_count; i++) {
        const double turn =
            (v[i - 1].z - v[0].z) * (v[i].x - v[0].x) - (v[i - 1].x - v[0].x) * (v[i].z - v[0].z);
        t->least_x = fminf(t->least_x, v[i].x);
        t->length[p->feature] += hypotf(v[i].x - v[i - 1].x, v[i].z - v[i - 1].z);
        t->area[p->feature] += p->filled * turn / 2;
        t->volume += p->filled * turn / 2 * v[0].y;
    }
    if (p->value > t->most[p->feature]) t->most[p->feature] = p->value;
    t->count[p->feature]++;
    return ++t->total != t->stop_after;
}

static qg_drawing drawing_for(totals *t, uint32_t layers) {
    qg_drawing drawing = QG_DRAWING_INIT;
    *t = (totals){.least_x = INFINITY};
    drawing.layers = layers;
    drawing.paint = add_to_totals;
    drawing.user = t;
    return drawing;
}

static totals draw(const qg_scene *scene, uint32_t layers) {
    totals t;
    const qg_input input = qg_scene_input(scene);
    const qg_drawing drawing = drawing_for(&t, layers);
    assert_int_equal(qg_draw_bake(&input, NULL, NULL, &drawing, NULL), QG_OK);
    return t;
}

/* A yard 12 m square across the corner of four tiles, with a turned crate. */
static int build_yard(void **state) {
    static qg_scene yard;
    qg_scene_box(&yard, (qg_vec3){1, 0, 1}, (qg_vec3){4, 1, 4});
    qg_scene_rotate(&yard, 0, 20);
    qg_scene_plane(&yard, -6, -6, 6, 6, 0);
    *state = &yard;
    return 0;
}

static int free_yard(void **state) {
    qg_scene_free(*state);
    return 0;
}

static void spans_enclose_the_solid(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_box(&scene, (qg_vec3){-2.05f, 3, -1.05f}, (qg_vec3){2.05f, 4, 1.05f});
    const totals t = draw(&scene, QG_DRAW_SPANS);
    assert_near(t.area[QG_FEATURE_LEVEL_TOP], 4.4 * 2.4, 0.01);
    assert_near(t.area[QG_FEATURE_SOLID], -4.4 * 2.4, 0.01);
    assert_near(t.volume, 4.4 * 2.4, 0.1);
    const size_t bottoms = (size_t)22 * 12, sides = (size_t)2 * (22 + 12);
    assert_int_equal(t.count[QG_FEATURE_SOLID], bottoms + sides);
    qg_scene_free(&scene);
}

static void every_cell_is_drawn_once_and_each_stage_covers_the_last(void **state) {
    const totals t = draw(*state, ALL_LAYERS);
    const double kept = t.area[QG_FEATURE_KEPT];
    assert_near(kept + t.area[QG_FEATURE_MARGIN] + t.area[QG_FEATURE_UNSAFE], 144, 0.1);
    assert_true(kept > 100 && t.count[QG_FEATURE_MARGIN] > 0);
    assert_near(t.area[QG_FEATURE_DISTANCE], kept, 1e-6);
    assert_near(t.area[QG_FEATURE_REGION], kept, 1e-6);
    assert_near(t.area[QG_FEATURE_POLYGON], kept, 0.03 * kept);
    assert_in_range(t.most[QG_FEATURE_DISTANCE], 10, 30);
    assert_true(t.most[QG_FEATURE_REGION] >= 1); /* the crate's top is not the ground's */
    assert_true(t.count[QG_FEATURE_LINK] > 0);
}

static void simplified_outlines_are_shorter_and_become_the_polygons_edges(void **state) {
    const totals t = draw(*state, QG_DRAW_RAW_OUTLINES | QG_DRAW_OUTLINES | QG_DRAW_POLYGONS);
    const double simplified = t.length[QG_FEATURE_OUTLINE] + t.length[QG_FEATURE_SEAM];
    assert_in_range(100 * simplified / t.length[QG_FEATURE_RAW_OUTLINE], 85, 98);
    assert_near(t.length[QG_FEATURE_OUTLINE], t.length[QG_FEATURE_OPEN_EDGE], 0.01);
    assert_int_equal(t.count[QG_FEATURE_VERTEX],
                     t.count[QG_FEATURE_OUTLINE] + t.count[QG_FEATURE_SEAM]);
    assert_int_equal(t.count[QG_FEATURE_KEPT] + t.count[QG_FEATURE_LINK], 0);
}

static void a_spiral_shows_its_regions_and_their_borders(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 2, 6, 4, 2);
    qg_scene_shift(&scene, 0, (qg_vec3){12, 0, 12});
    const totals t = draw(&scene, QG_DRAW_REGIONS | QG_DRAW_OUTLINES);
    assert_true(t.most[QG_FEATURE_REGION] >= 1 && t.count[QG_FEATURE_BORDER] >= 2);
    qg_scene_free(&scene);
}

static void a_level_with_no_floor_still_shows_why(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_ramp(&scene, 0, 0, 4, 4, 0, 8);
    assert_near(draw(&scene, QG_DRAW_FLOOR).area[QG_FEATURE_STEEP], 16, 0.01);
    qg_scene_free(&scene);
}

static void a_box_keeps_only_what_reaches_into_it(void **state) {
    totals t;
    const qg_input input = qg_scene_input(*state);
    qg_drawing drawing = drawing_for(&t, QG_DRAW_FLOOR);
    drawing.low = (qg_vec3){-2.1f, -1, -3.1f};
    drawing.high = (qg_vec3){0.9f, 1, -2.1f};
    assert_int_equal(qg_draw_bake(&input, NULL, NULL, &drawing, NULL), QG_OK);
    assert_int_equal(t.total, 16 * 6);
    assert_near(t.least_x, -2.2, 1e-4);
}

static void a_world_draws_what_its_bake_does_and_no_earlier_layer(void **state) {
    qg_mesh *mesh = qg_scene_bake(*state, NULL);
    qg_world *world;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    totals t;
    qg_error err;
    qg_drawing drawing = drawing_for(&t, QG_DRAW_POLYGONS | QG_DRAW_LINKS);
    assert_int_equal(qg_draw_world(world, &drawing, NULL), QG_OK);
    assert_memory_equal(t.count, draw(*state, drawing.layers).count, sizeof t.count);
    drawing.layers = QG_DRAW_FLOOR;
    assert_int_equal(qg_draw_world(world, &drawing, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "qg_draw_bake");
    assert_int_equal(qg_draw_world(NULL, &drawing, NULL), QG_ERR_ARGUMENT);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
}

static void the_painter_can_stop_any_layer(void **state) {
    const qg_input input = qg_scene_input(*state);
    for (uint32_t layer = 1; layer < ALL_LAYERS; layer *= 2) {
        totals t;
        const qg_drawing drawing = drawing_for(&t, layer);
        t.stop_after = 3;
        assert_int_equal(qg_draw_bake(&input, NULL, NULL, &drawing, NULL), QG_ERR_CANCELLED);
        assert_int_equal(t.total, 3);
    }
}

static void expect_refusal(const qg_input *input, const qg_drawing *drawing, const char *message) {
    qg_error err;
    assert_int_not_equal(qg_draw_bake(input, NULL, NULL, drawing, &err), QG_OK);
    assert_contains(err.message, message);
}

static void a_malformed_drawing_is_refused_by_field(void **state) {
    totals t;
    const qg_input input = qg_scene_input(*state);
    qg_drawing drawing = drawing_for(&t, ALL_LAYERS + 1);
    expect_refusal(&input, &drawing, "layers");
    drawing = drawing_for(&t, QG_DRAW_FLOOR);
    expect_refusal(NULL, &drawing, "input is NULL");
    expect_refusal(&input, NULL, "drawing is NULL");
    drawing.low.y = NAN;
    expect_refusal(&input, &drawing, "low");
    drawing.paint = NULL;
    expect_refusal(&input, &drawing, "paint");
    drawing.struct_size = 0;
    expect_refusal(&input, &drawing, "drawing");
    assert_null(qg_feature_name(FEATURES));
}

static void any_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    const qg_input input = qg_scene_input(*state);
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        totals t;
        const qg_drawing drawing = drawing_for(&t, QG_DRAW_OUTLINES);
        qg_bake_options options = QG_BAKE_OPTIONS_INIT;
        options.allocator = &heap.allocator;
        const qg_status status = qg_draw_bake(&input, NULL, &options, &drawing, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_enclose_the_solid),
        cmocka_unit_test(every_cell_is_drawn_once_and_each_stage_covers_the_last),
        cmocka_unit_test(simplified_outlines_are_shorter_and_become_the_polygons_edges),
        cmocka_unit_test(a_spiral_shows_its_regions_and_their_borders),
        cmocka_unit_test(a_level_with_no_floor_still_shows_why),
        cmocka_unit_test(a_box_keeps_only_what_reaches_into_it),
        cmocka_unit_test(a_world_draws_what_its_bake_does_and_no_earlier_layer),
        cmocka_unit_test(the_painter_can_stop_any_layer),
        cmocka_unit_test(a_malformed_drawing_is_refused_by_field),
        cmocka_unit_test(any_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, build_yard, free_yard);
}
