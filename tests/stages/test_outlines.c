/* Tracing and simplifying outlines. */
#include "stages.h"

static const float deviations[] = {0, 0.5f, 1, 1.5f, 2, 4, 8, 50};
enum { DEVIATIONS = sizeof deviations / sizeof *deviations };

/* Ground in one tile, with turned blocks on it that are too thin to stand on. */
static void add_yard(qg_scene *scene, uint64_t seed) {
    qg_random random = {seed};
    qg_scene_plane(scene, -30, -30, 30, 30, 0);
    qg_scene_rotate(scene, 0, qg_random_between(&random, 0, 90));
    for (int i = 0; i < 10; i++) {
        const size_t first = scene->triangle_count;
        qg_scene_box(scene, (qg_vec3){0, 0, 0},
                     (qg_vec3){qg_random_between(&random, 1, 15), 5, 0.5f});
        qg_scene_rotate(scene, first, qg_random_between(&random, 0, 360));
        const float x = qg_random_between(&random, -25, 25);
        qg_scene_shift(scene, first, (qg_vec3){x, 0, qg_random_between(&random, -25, 25)});
    }
    qg_scene_shift(scene, 0, (qg_vec3){64, 0, 64});
}

static qg_point place_of(const stages *s, uint32_t vertex) {
    return (qg_point){(double)s->outlines.vertices[vertex].x / QG_FINE, 0,
                      (double)s->outlines.vertices[vertex].z / QG_FINE};
}

static double distance_to_outlines(const stages *s, qg_point p) {
    double least = HUGE_VAL;
    for (uint32_t v = 0; v < vertex_count(s); v++) {
        const qg_point a = place_of(s, v), b = place_of(s, s->outlines.vertices[v].next);
        least = fmin(least, qg_plan_distance(p, qg_lerp(a, b, qg_nearest_fraction(a, b, p))));
    }
    return least;
}

/* The farthest that the outlines of one bake get from those of another. */
static double strays(const stages *from, const stages *to) {
    double most = 0;
    for (uint32_t v = 0; v < vertex_count(from); v++)
        for (int i = 0; i < 4; i++) {
            const qg_point next = place_of(from, from->outlines.vertices[v].next);
            most = fmax(most, distance_to_outlines(to, qg_lerp(place_of(from, v), next, i / 4.0)));
        }
    return most;
}

static int64_t kept_fine_cells(const stages *s) {
    int64_t count = 0;
    for (uint32_t cell = 0; cell < s->spans.count; cell++)
        for (uint32_t bits = qg_kept_mask(&s->floor, cell); bits; bits &= bits - 1)
            count += s->regions.label[cell] != QG_NONE;
    return count;
}

static int64_t area2_of(const stages *s) {
    int64_t area2 = 0;
    for (uint32_t r = 0; r < s->regions.count; r++) area2 += qg_outlines_area2(&s->outlines, r);
    return area2;
}

static void outlines_are_safe_and_within_the_deviation_at_radius_0_1_and_5(void **state) {
    (void)state;
    static const float radii[] = {0, 1, 5};
    for (uint64_t seed = 0; seed < 6; seed++) {
        qg_scene scene = {0};
        stages exact, s;
        add_yard(&scene, seed);
        qg_settings settings = cell_settings(radii[seed % 3], 0);
        stages_run(&exact, &scene, &settings);
        assert_int_equal(area2_of(&exact), 2 * kept_fine_cells(&exact));
        for (int i = 1; i < DEVIATIONS; i++) {
            settings.max_deviation = deviations[i];
            stages_run(&s, &scene, &settings);
            assert_true(fmax(strays(&exact, &s), strays(&s, &exact)) <= s.config.deviation + 1e-9);
            if (deviations[i] >= 1.5f) assert_true(2 * vertex_count(&s) < vertex_count(&exact));
            stages_free(&s);
        }
        stages_free(&exact);
        qg_scene_free(&scene);
    }
}

static bool encloses(const stages *s, qg_point p) {
    bool inside = false;
    for (uint32_t v = 0; v < vertex_count(s); v++) {
        const qg_point a = place_of(s, v), b = place_of(s, s->outlines.vertices[v].next);
        if ((a.z > p.z) != (b.z > p.z)) inside ^= (qg_signed_area2(a, b, p) > 0) == (b.z > a.z);
    }
    return inside;
}

/* A chord that enters a cell takes in one of its corners. */
static bool enters(const stages *s, int32_t x, int32_t z) {
    for (int k = 0; k < 4; k++) {
        const qg_point p = {x + (k & 1 ? 0.999 : 0.001), 0, z + (k & 2 ? 0.999 : 0.001)};
        if (encloses(s, p) && distance_to_outlines(s, p) > 1e-9) return true;
    }
    return false;
}

static void at_radius_0_an_outline_only_retreats(void **state) {
    (void)state;
    qg_scene scene = {0};
    add_yard(&scene, 7);
    for (int i = 2; i < DEVIATIONS; i += 2) {
        const qg_settings settings = cell_settings(0, deviations[i]);
        stages s;
        stages_run(&s, &scene, &settings);
        assert_true(area2_of(&s) < 2 * kept_fine_cells(&s));
        for (int32_t z = 15; z < 113; z++)
            for (int32_t x = 15; x < 113; x++)
                if (enters(&s, x, z))
                    assert_int_equal(s.floor.cell_class[cell_at(&s, x, z, 0)], QG_KEPT);
        stages_free(&s);
    }
    qg_scene_free(&scene);
}

static uint32_t edges_along_a_wall(float radius, float degrees, float offset) {
    const qg_settings settings = cell_settings(radius, QG_AUTO);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, -200, 0, 200, 200, 0);
    qg_scene_quad(&scene, (qg_vec3){-200, 0, 0}, (qg_vec3){200, 0, 0}, (qg_vec3){200, 12, 0},
                  (qg_vec3){-200, 12, 0});
    qg_scene_rotate(&scene, 0, degrees);
    qg_scene_shift(&scene, 0, (qg_vec3){64 + offset, 0, 50});
    stages_run(&s, &scene, &settings);
    uint32_t open = 0;
    for (uint32_t v = 0; v < vertex_count(&s); v++)
        open += s.outlines.vertices[v].across == QG_OPEN_EDGE;
    stages_free(&s);
    qg_scene_free(&scene);
    return open;
}

static void a_straight_wall_at_any_angle_is_one_edge_in_a_tile(void **state) {
    (void)state;
    int failures = 0;
    for (int i = 0; i < 180; i++) {
        const float radius = (float)(2 + i % 2), degrees = 2.01f * (float)i;
        const uint32_t edges = edges_along_a_wall(radius, degrees, (float)(i % 7) / 7);
        if (edges == 1) continue;
        print_error("radius %g, %g degrees: %u edges\n", (double)radius, (double)degrees, edges);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void a_small_island_keeps_four_corners_at_any_deviation(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 50);
    for (int side = 3; side < 8; side++) {
        qg_scene scene = {0};
        stages s;
        qg_scene_plane(&scene, 10, 10, (float)(10 + side), (float)(10 + side), 0);
        stages_run(&s, &scene, &settings);
        assert_int_equal(vertex_count(&s), 4);
        assert_int_equal(area2_of(&s), 2 * (side - 2) * (side - 2) * QG_FINE * QG_FINE);
        stages_free(&s);
        qg_scene_free(&scene);
    }
}

/* Up to 8 vertices in one ring, as x and z. */
static void assert_ring_rejected(const uint8_t (*corners)[2], uint32_t count, uint32_t across,
                                 const char *reason) {
    qg_outline_vertex vertices[8];
    uint32_t first[2] = {0, count};
    for (uint32_t v = 0; v < count; v++)
        vertices[v] = (qg_outline_vertex){
            .x = corners[v][0], .z = corners[v][1], .next = (v + 1) % count, .across = across};
    qg_error err;
    assert_int_equal(qg_outlines_validate(&(qg_outlines){1, first, vertices}, &err), QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_validator_rejects_each_kind_of_broken_outline(void **state) {
    (void)state;
    static const uint8_t clockwise[][2] = {{0, 0}, {9, 0}, {0, 9}};
    static const uint8_t repeated[][2] = {{0, 0}, {0, 0}, {0, 9}, {9, 0}};
    static const uint8_t crossed[][2] = {{0, 0}, {0, 9}, {9, 0}, {9, 1}};
    static const uint8_t touching[][2] = {{0, 0}, {0, 8}, {8, 8}, {0, 4}, {8, 0}};
    assert_ring_rejected(clockwise, 3, QG_OPEN_EDGE, "has no area");
    assert_ring_rejected(repeated, 4, QG_OPEN_EDGE, "has no length");
    assert_ring_rejected(crossed, 4, QG_OPEN_EDGE, "meets another");
    assert_ring_rejected(touching, 5, QG_OPEN_EDGE, "meets another");
    assert_ring_rejected(repeated + 1, 3, 0, "does not match its twin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outlines_are_safe_and_within_the_deviation_at_radius_0_1_and_5),
        cmocka_unit_test(at_radius_0_an_outline_only_retreats),
        cmocka_unit_test(a_straight_wall_at_any_angle_is_one_edge_in_a_tile),
        cmocka_unit_test(a_small_island_keeps_four_corners_at_any_deviation),
        cmocka_unit_test(the_validator_rejects_each_kind_of_broken_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
