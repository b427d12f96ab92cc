/* Triangles to solid spans, against clipping each triangle to each column. */
#include "stages.h"

static qg_vec3 random_point(qg_random *random, qg_vec3 middle, float across, float up) {
    middle.x += qg_random_between(random, -across, across);
    middle.y += qg_random_between(random, -up, up);
    middle.z += qg_random_between(random, -across, across);
    return middle;
}

/* From specks to several tiles wide, and from level to sheer. Each has a corner in the tile. */
static void add_random_triangle(qg_scene *scene, qg_random *random) {
    static const float sizes[] = {0.4f, 3, 20, 300};
    const qg_vec3 a = random_point(random, (qg_vec3){64, 0, 64}, 60, 40);
    const float across = sizes[qg_random_below(random, 4)];
    const float up = sizes[qg_random_below(random, 3)];
    const qg_vec3 b = random_point(random, a, across, up), c = random_point(random, a, across, up);
    qg_scene_triangle(scene, a, b, c);
}

typedef struct piece {
    int count;
    qg_point corners[8]; /* x and z in subcells, y in height units */
} piece;

static piece clipped(piece whole, double nx, double nz, double limit) {
    piece part = {0};
    for (int i = 0; i < whole.count; i++) {
        const qg_point a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        const double over_a = nx * a.x + nz * a.z - limit, over_b = nx * b.x + nz * b.z - limit;
        if (over_a <= 0) part.corners[part.count++] = a;
        if (over_a * over_b < 0)
            part.corners[part.count++] = qg_lerp(a, b, over_a / (over_a - over_b));
    }
    return part;
}

/* The heights of a face in a column whose sides are moved out by `slack` subcells. */
static qg_range heights_in(const qg_face *face, int32_t x, int32_t z, double slack) {
    piece p = {.count = 3};
    for (int k = 0; k < 3; k++) p.corners[k] = (qg_point){face->v[k].x, face->v[k].y, face->v[k].z};
    p = clipped(clipped(p, 1, 0, (x + 1) * QG_SUBCELLS + slack), -1, 0, slack - x * QG_SUBCELLS);
    p = clipped(clipped(p, 0, 1, (z + 1) * QG_SUBCELLS + slack), 0, -1, slack - z * QG_SUBCELLS);
    qg_range range = {HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < p.count; i++)
        range = (qg_range){fmin(range.low, p.corners[i].y), fmax(range.high, p.corners[i].y)};
    return range;
}

/* The rasterizer rounds to a subcell and to a height unit, so it must lie between two clips. */
static uint32_t check_column(const stages *s, int32_t x, int32_t z) {
    const qg_face *face = s->tile_input.faces;
    const qg_range least = heights_in(face, s->tile_input.x + x, s->tile_input.z + z, -1);
    const qg_range most = heights_in(face, s->tile_input.x + x, s->tile_input.z + z, 1);
    const uint32_t *first = s->spans.first + (z * s->spans.width + x), span = first[0];
    assert_in_range(first[1] - span, least.low <= least.high, most.low <= most.high);
    if (span == first[1]) return 0;
    assert_true(s->spans.low[span] <= least.low + 1 && s->spans.high[span] >= least.high - 1);
    assert_true(s->spans.low[span] >= most.low - 1 && s->spans.high[span] <= most.high + 1);
    return 1;
}

static void a_triangle_fills_just_the_columns_and_heights_that_clipping_gives(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(2, 0);
    qg_random random = {1};
    uint32_t covered = 0;
    for (int i = 0; i < 150; i++) {
        qg_scene scene = {0};
        stages s;
        add_random_triangle(&scene, &random);
        stages_rasterize(&s, &scene, &settings);
        for (int32_t z = 0; z < s.spans.width; z++)
            for (int32_t x = 0; x < s.spans.width; x++) covered += check_column(&s, x, z);
        stages_free(&s);
        qg_scene_free(&scene);
    }
    assert_true(covered > 10000);
}

static void a_wall_of_no_thickness_parts_the_floor_at_any_angle(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 0);
    for (int degrees = 0; degrees < 360; degrees += 15) {
        qg_scene scene = {0};
        stages s;
        qg_scene_quad(&scene, (qg_vec3){-40, 0, 0}, (qg_vec3){40, 0, 0}, (qg_vec3){40, 5, 0},
                      (qg_vec3){-40, 5, 0});
        qg_scene_rotate(&scene, 0, (float)degrees);
        qg_scene_plane(&scene, -10, -10, 10, 10, 0);
        qg_scene_shift(&scene, 0, (qg_vec3){64, 0, 64}); /* so it can lie along the cells' sides */
        stages_run(&s, &scene, &settings);
        assert_int_equal(s.regions.count, 2);
        stages_free(&s);
        qg_scene_free(&scene);
    }
}

static void a_floor_keeps_the_height_at_the_centre_of_each_cell(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_ramp(&scene, 0, 0, 100, 10, 3, 40);
    stages_run(&s, &scene, &settings);
    for (int32_t x = 0; x < 100; x++)
        assert_near(s.floor.ground[cell_at(&s, x, 5, 0)],
                    (3 + 0.37 * (x + 0.5)) * HEIGHT_UNITS_PER_METRE, 1);
    stages_free(&s);
    qg_scene_free(&scene);
}

static void solids_merge_just_where_the_body_cannot_pass_between(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, 0, 0, 20, 10, 0);
    qg_scene_plane(&scene, 0, 0, 10, 10, 9);
    qg_scene_plane(&scene, 10, 0, 20, 10, 9 - 1.0f / HEIGHT_UNITS_PER_METRE);
    stages_run(&s, &scene, &settings);
    assert_int_equal(s.spans.count, 2 * 100 + 100);
    assert_int_equal(s.floor.ground[cell_at(&s, 5, 5, 0)], 0);
    assert_int_equal(s.floor.ground[cell_at(&s, 15, 5, 0)], 9 * HEIGHT_UNITS_PER_METRE - 1);
    stages_free(&s);
    qg_scene_free(&scene);
}

static void rasterize_a_heap(stages *s, uint64_t seed) {
    const qg_settings settings = cell_settings(2, 0);
    qg_random random = {seed};
    qg_scene scene = {0};
    for (int i = 0; i < 150; i++) add_random_triangle(&scene, &random);
    stages_rasterize(s, &scene, &settings);
    qg_scene_free(&scene);
}

/* A bake hands over the faces lowest first, so this goes to the rasterizer directly. */
static void the_order_of_faces_and_their_repeats_change_no_span(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5; seed++) {
        stages s;
        rasterize_a_heap(&s, seed);
        const uint32_t count = s.tile_input.face_count;
        qg_face *faces = QG_NEW(&s.arena, qg_face, (size_t)2 * count);
        qg_random random = {seed};
        for (uint32_t i = 0; i < 2 * count; i++) {
            const uint32_t other = qg_random_below(&random, i + 1);
            const qg_face f = s.tile_input.faces[i % count];
            faces[i] = other < i ? faces[other] : f;
            faces[other] = (qg_face){{f.v[i % 3], f.v[(i + 1) % 3], f.v[(i + 2) % 3]}, f.surface};
        }
        s.tile_input.faces = faces;
        s.tile_input.face_count = 2 * count;
        qg_spans shuffled;
        assert_true(qg_rasterize(&s.tile_input, &s.config, 0, &shuffled, &s.arena, &s.scratch));
        assert_same_spans(&s.spans, &shuffled);
        stages_free(&s);
    }
}

/* A roof is drawn first, so that each of the floors under it overflows. */
static bool rasterize_floors(stages *s, uint32_t count, int32_t spacing) {
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    qg_scene_triangle(&scene, (qg_vec3){-9, 9000, -9}, (qg_vec3){-9, 9000, 300},
                      (qg_vec3){300, 9000, -9});
    stages_rasterize(s, &scene, &settings);
    qg_scene_free(&scene);
    qg_face *faces = QG_NEW(&s->arena, qg_face, count);
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = s->tile_input.faces[0];
        for (int k = 0; k < 3 && i > 0; k++) faces[i].v[k].y = (int32_t)i * spacing;
    }
    s->tile_input.faces = faces;
    s->tile_input.face_count = count;
    return qg_rasterize(&s->tile_input, &s->config, 0, &s->spans, &s->arena, &s->scratch);
}

static void too_many_spans_are_refused_but_any_number_of_pieces_can_merge(void **state) {
    (void)state;
    stages few, many;
    assert_true(rasterize_floors(&few, 2, 0));
    assert_true(rasterize_floors(&many, 520, 0));
    assert_true(520 * few.spans.count / 2 > 2 * QG_MAX_SPANS);
    assert_same_spans(&few.spans, &many.spans);
    stages_free(&few);
    stages_free(&many);

    assert_false(rasterize_floors(&many, 4000, 10 * HEIGHT_UNITS_PER_METRE));
    assert_false(many.arena.failed || many.scratch.failed);
    assert_true(many.arena.allocated_bytes + many.scratch.allocated_bytes <
                (size_t)64 * QG_MAX_SPANS);
    stages_free(&many);
}

static void the_validator_rejects_a_span_upside_down_and_a_gap_too_low(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    qg_error err;
    qg_scene_plane(&scene, 0, 0, 1, 1, 0);
    qg_scene_plane(&scene, 0, 0, 1, 1, 9);
    stages_run(&s, &scene, &settings);
    s.spans.high[0] = -1;
    assert_int_equal(qg_spans_validate(&s.spans, &s.config, &err), QG_ERR_BUG);
    assert_contains(err.message, "upside down");
    s.spans.high[0] = 1;
    assert_int_equal(qg_spans_validate(&s.spans, &s.config, &err), QG_ERR_BUG);
    assert_contains(err.message, "too low");
    stages_free(&s);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_fills_just_the_columns_and_heights_that_clipping_gives),
        cmocka_unit_test(a_wall_of_no_thickness_parts_the_floor_at_any_angle),
        cmocka_unit_test(a_floor_keeps_the_height_at_the_centre_of_each_cell),
        cmocka_unit_test(solids_merge_just_where_the_body_cannot_pass_between),
        cmocka_unit_test(the_order_of_faces_and_their_repeats_change_no_span),
        cmocka_unit_test(too_many_spans_are_refused_but_any_number_of_pieces_can_merge),
        cmocka_unit_test(the_validator_rejects_a_span_upside_down_and_a_gap_too_low),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
