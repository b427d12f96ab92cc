/* Surfaces that follow the ground. */
#include "stages.h"

#include "baker/polygon/footprint.h"

typedef double ground_function(double x, double z);

/* In metres, over points spread evenly on the surface. */
typedef struct errors {
    double mean, most;
} errors;

static errors errors_against(const stages *s, ground_function *ground) {
    const qg_tile_draft *tile = &s->polygons.draft;
    qg_random random = {1};
    double sum = 0, most = 0;
    int count = 0;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t t = 0; t < qg_draft_triangle_count(tile, p); t++) {
            qg_fixed v[3];
            qg_draft_triangle(tile, p, t, v);
            for (int64_t left = qg_fixed_signed_area2(v[0], v[1], v[2]); left > 0;
                 left -= 4096, count++) {
                const qg_point edge = qg_lerp(qg_point_from_fixed(s->config.scale, v[1]),
                                              qg_point_from_fixed(s->config.scale, v[2]),
                                              qg_random_between(&random, 0, 1));
                const qg_point q = qg_lerp(qg_point_from_fixed(s->config.scale, v[0]), edge,
                                           sqrtf(qg_random_between(&random, 0, 1)));
                sum += fabs(q.y - ground(q.x, q.z));
                most = fmax(most, fabs(q.y - ground(q.x, q.z)));
            }
        }
    assert_true(count > 100);
    return (errors){sum / count, most};
}

static qg_vec3 on(ground_function *ground, int x, int z) {
    return (qg_vec3){(float)x, (float)ground(x, z), (float)z};
}

static void run_terrain(stages *s, ground_function *ground) {
    const qg_settings settings = cell_settings(2, QG_AUTO);
    qg_scene scene = {0};
    for (int z = 10; z < 110; z++)
        for (int x = 10; x < 110; x++)
            qg_scene_quad(&scene, on(ground, x, z), on(ground, x, z + 1), on(ground, x + 1, z + 1),
                          on(ground, x + 1, z));
    stages_run(s, &scene, &settings);
    qg_scene_free(&scene);
}

static uint32_t point_count(const stages *s) {
    return s->polygons.draft.first_point[s->polygons.draft.polygon_count];
}

static double hillside(double x, double z) {
    return 0.6 * x - 0.33 * z;
}

static void one_plane_needs_no_points_and_is_exact(void **state) {
    (void)state;
    stages s;
    run_terrain(&s, hillside);
    assert_int_equal(point_count(&s), 0);
    assert_true(errors_against(&s, hillside).most <= 2.0 / HEIGHT_UNITS_PER_METRE);
    stages_free(&s);
}

static double hills(double x, double z) {
    return 5 * sin(x / 9) * cos(z / 13);
}

/* A cell height is half a metre here. */
static void hills_are_followed_to_half_a_cell_height_with_few_points(void **state) {
    (void)state;
    stages s;
    run_terrain(&s, hills);
    const errors e = errors_against(&s, hills);
    assert_true(e.mean <= 0.25 && e.most <= 1);
    assert_in_range(point_count(&s), 1, kept_cells(&s) / 30);
    stages_free(&s);
}

static double mound(double x, double z) {
    return fmax(2 - 0.5 * hypot(x - 41, z - 77), 0);
}

static void a_small_mound_in_a_large_flat_polygon_is_not_missed(void **state) {
    (void)state;
    stages s;
    run_terrain(&s, mound);
    assert_int_equal(s.polygons.draft.polygon_count, 1);
    assert_true(errors_against(&s, mound).most <= 1);
    stages_free(&s);
}

/* Twenty steps, 1 high and 1.5 deep, along a line at 30 degrees through the tile's middle. */
static double stairs(double x, double z) {
    const double along = (x - 64) * sqrt(0.75) - (z - 64) * 0.5;
    return qg_clamp(floor((along + 15) / 1.5) + 1, 0, 20);
}

static void stairs_become_a_ramp_within_a_step_of_every_tread(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(2, QG_AUTO);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, -40, -10, -15, 10, 0);
    for (int i = 0; i < 20; i++)
        qg_scene_open_box(&scene, (qg_vec3){1.5f * (float)i - 15, (float)i, -10},
                          (qg_vec3){40, (float)i + 1, 10});
    qg_scene_rotate(&scene, 0, 30);
    qg_scene_shift(&scene, 0, (qg_vec3){64, 0, 64});
    stages_run(&s, &scene, &settings);
    const errors e = errors_against(&s, stairs);
    assert_true(e.mean <= 0.3 && e.most <= 2);
    assert_in_range(point_count(&s), 1, 40);
    stages_free(&s);
    qg_scene_free(&scene);
}

/* Unsimplified, a polygon enters only its own region's cells, so their labels are the answer. */
static void a_footprint_is_on_the_polygon_s_own_storey_of_a_spiral(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(1, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_spiral(&scene, 4, 20, 10, 4);
    qg_scene_shift(&scene, 0, (qg_vec3){64, 0, 64});
    stages_run(&s, &scene, &settings);
    qg_footprint *footprint = QG_NEW(&s.arena, qg_footprint, 1);
    uint8_t *seen = QG_ZEROS(&s.arena, uint8_t, s.spans.count);
    uint32_t cells = 0;
    for (uint32_t p = 0; p < s.polygons.draft.polygon_count; p++) {
        assert_true(qg_footprint_find(footprint, &s.floor, &s.polygons.draft, p,
                                      s.polygons.corner_cells, &s.arena));
        for (int32_t z = footprint->top; z < footprint->end; z++)
            for (int32_t x = footprint->grid.first[z]; x <= footprint->grid.last[z]; x++) {
                const uint32_t cell = qg_footprint_at(footprint, x, z);
                assert_true(qg_is_cell(cell));
                assert_int_equal(s.regions.label[cell], s.polygons.region[p]);
                cells += !seen[cell];
                seen[cell] = 1;
            }
    }
    assert_int_equal(cells, kept_cells(&s));
    stages_free(&s);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_plane_needs_no_points_and_is_exact),
        cmocka_unit_test(hills_are_followed_to_half_a_cell_height_with_few_points),
        cmocka_unit_test(a_small_mound_in_a_large_flat_polygon_is_not_missed),
        cmocka_unit_test(stairs_become_a_ramp_within_a_step_of_every_tread),
        cmocka_unit_test(a_footprint_is_on_the_polygon_s_own_storey_of_a_spiral),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
