/* test_limits.c: the mesh is true to the body. Doors, slits, planks and tops are drawn at random
 * sizes, rotations and places, many of them on a seam, and what the bake must do follows from their
 * dimensions alone. */
#include "fixture.h"
#include "support/testing.h"

enum { TRIES = 120 };
enum { TRIANGLES, OBSTACLES, KEPT_SPANS, WAYS }; /* how a shape's boxes are given to the bake */

/* Metres, at the default cells, as docs/safety.md states them. */
#define OPENING_SPARE 0.15f
#define TOP_SPARE 0.2f
#define SNAPPING 0.003f

typedef struct trial {
    qg_random random;
    qg_settings settings;
    float degrees;
    qg_vec3 middle;
    uint32_t way;
    qg_scene scene;
    qg_obstacle obstacles[2];
    size_t obstacle_count;
} trial;

/* Four tiles meet at the origin, so the shape is often on a seam. */
static trial start_trial(uint64_t seed) {
    trial t = {.random = {seed}, .settings = walking_settings()};
    t.settings.radius = seed % 2 ? 0.4f : qg_random_between(&t.random, 0.3f, 0.7f);
    const float near_axis = qg_random_between(&t.random, -3, 3);
    const float angles[] = {0, 45, near_axis, qg_random_between(&t.random, 0, 360)};
    const uint32_t choice = qg_random_below(&t.random, 6);
    t.degrees = angles[choice < 3 ? choice : 3];
    t.middle.x = qg_random_between(&t.random, -2, 8);
    t.middle.z = qg_random_between(&t.random, -1, 8);
    t.way = qg_random_below(&t.random, WAYS);
    if (t.way == KEPT_SPANS) t.settings.flags |= QG_KEEP_SPANS;
    return t;
}

static qg_vec3 placed(const trial *t, float x, float y, float z) {
    const qg_vec3 turned = qg_rotated((qg_vec3){x, y, z}, t->degrees);
    return (qg_vec3){turned.x + t->middle.x, y, turned.z + t->middle.z};
}

static qg_mesh *bake_trial(trial *t) {
    qg_scene_rotate(&t->scene, 0, t->degrees);
    qg_scene_shift(&t->scene, 0, t->middle);
    qg_input input = qg_scene_input(&t->scene);
    input.obstacles = t->obstacles;
    input.obstacle_count = t->obstacle_count;
    qg_mesh *mesh = bake_input(&input, &t->settings);
    qg_scene_free(&t->scene);
    return mesh;
}

/* Checks that no mesh is at height `y` on the two lines that run along the shape from -`length` to
 * `length`, `aside` from its middle. */
static void assert_no_floor_along(const trial *t, const qg_mesh *mesh, float length, float y,
                                  float aside) {
    for (int i = -10; i <= 10; i++)
        for (int side = -1; side <= 1; side += 2)
            assert_false(
                has_floor(mesh, placed(t, length * (float)i / 10, y, aside * (float)side)));
}

/* Bakes a wall with an opening that is `spare` wider than the body, and returns whether a walk
 * passes it. One jamb may be an obstacle: a round post, which touches the opening at one point. */
static bool opening_is_passed(uint64_t seed, float spare) {
    trial t = start_trial(seed);
    const float half = t.settings.radius + spare / 2;
    const float depth = qg_random_between(&t.random, 0.01f, seed % 3 ? 0.3f : 2);
    qg_scene_plane(&t.scene, -5, -2.5f, 5, 2.5f, 0);
    qg_scene_box(&t.scene, (qg_vec3){-depth, 0, -3}, (qg_vec3){depth, 3, -half});
    if (t.way == OBSTACLES) {
        qg_obstacle post = QG_OBSTACLE_INIT;
        post.id = 1;
        post.radius = 1;
        post.height = 3;
        post.position = placed(&t, 0, 0, half + post.radius);
        t.obstacles[t.obstacle_count++] = post;
    } else {
        qg_scene_box(&t.scene, (qg_vec3){-depth, 0, half}, (qg_vec3){depth, 3, 3});
    }
    if (qg_random_below(&t.random, 2))
        qg_scene_box(&t.scene, (qg_vec3){-depth, 2.1f, -half}, (qg_vec3){depth, 3, half});
    qg_mesh *mesh = bake_trial(&t);
    const qg_vec3 before = placed(&t, -3.5f, 0, 0), after = placed(&t, 3.5f, 0, 0);
    assert_true(has_floor(mesh, before) && has_floor(mesh, after));
    assert_no_floor_along(&t, mesh, t.way == OBSTACLES ? 0 : depth, 0,
                          half - t.settings.radius + t.settings.cell_size + SNAPPING);
    const bool is_passed = walk_joins(mesh, before, after);
    qg_mesh_destroy(mesh);
    return is_passed;
}

static void an_opening_a_little_wider_than_the_body_is_passed(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        const float spare = OPENING_SPARE + (seed % 4 == 3 ? (float)seed / TRIES * 0.6f : 0);
        if (!opening_is_passed(seed, spare)) fail_msg("seed %d is closed", (int)seed);
    }
}

static void a_dead_end_a_little_wider_than_the_body_has_floor_nearly_to_its_end(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        trial t = start_trial(seed);
        const float half = t.settings.radius + OPENING_SPARE / 2,
                    depth = 3 * t.settings.radius + 0.8f;
        qg_scene_plane(&t.scene, -3, -2.5f, depth, 2.5f, 0);
        qg_scene_box(&t.scene, (qg_vec3){0, 0, -3}, (qg_vec3){depth, 3, -half});
        qg_scene_box(&t.scene, (qg_vec3){0, 0, half}, (qg_vec3){depth, 3, 3});
        qg_scene_box(&t.scene, (qg_vec3){depth, 0, -3}, (qg_vec3){depth + 1, 3, 3});
        qg_mesh *mesh = bake_trial(&t);
        /* The strip of mesh is thin, and may pass to either side of the middle. */
        bool is_reached = false;
        for (int i = -10; i <= 10 && !is_reached; i++) {
            const qg_vec3 end = placed(&t, depth - 2.25f * t.settings.radius, 0, 0.015f * (float)i);
            is_reached = has_floor(mesh, end) && walk_joins(mesh, placed(&t, -1.5f, 0, 0), end);
        }
        if (!is_reached) fail_msg("seed %d is closed", (int)seed);
        qg_mesh_destroy(mesh);
    }
}

static void an_opening_a_little_narrower_than_the_body_is_not(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++)
        if (opening_is_passed(seed, -OPENING_SPARE)) fail_msg("seed %d is open", (int)seed);
}

static void a_plank_is_walked_from_bank_to_bank(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        trial t = start_trial(seed);
        const float ledge = t.settings.ledge_radius =
            seed % 3 ? t.settings.radius : qg_random_between(&t.random, 0, 0.4f);
        const float half = ledge + TOP_SPARE / 2 + (seed % 4 == 3 ? (float)seed / TRIES * 0.3f : 0);
        qg_scene_slab(&t.scene, -6, -1.5f, -3, 1.5f, 0);
        qg_scene_slab(&t.scene, -3, -half, 3, half, 0);
        qg_scene_slab(&t.scene, 3, -1.5f, 6, 1.5f, 0);
        qg_mesh *mesh = bake_trial(&t);
        if (!walk_joins(mesh, placed(&t, -4.5f, 0, 0), placed(&t, 4.5f, 0, 0)))
            fail_msg("seed %d is broken", (int)seed);
        assert_int_equal(info_of(mesh).islands, 1);
        assert_no_floor_along(&t, mesh, 2, 0,
                              half - fmaxf(ledge - t.settings.cell_size, 0) + SNAPPING);
        qg_mesh_destroy(mesh);
    }
}

static void a_small_top_is_one_island(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        trial t = start_trial(seed);
        const float half = t.settings.radius + TOP_SPARE / 2;
        const float length = seed % 3 ? half : qg_random_between(&t.random, half, 4);
        qg_scene_box(&t.scene, (qg_vec3){-length, 0, -half}, (qg_vec3){length, 1, half});
        qg_mesh *mesh = bake_trial(&t);
        if (info_of(mesh).islands != 1) fail_msg("seed %d is not one island", (int)seed);
        qg_mesh_destroy(mesh);
    }
}

/* The trench runs along z, between two samples of a heightmap that are the floor's width apart. */
static bool trench_is_walked(uint64_t seed, float spare) {
    enum { COLUMNS = 24, ROWS = 60 };
    static float heights[ROWS][COLUMNS];
    trial t = start_trial(seed);
    for (int z = 0; z < ROWS; z++)
        for (int x = 0; x < COLUMNS; x++) heights[z][x] = z / 20 == 1 && (x < 8 || x > 16) ? 30 : 0;
    qg_heightmap map = QG_HEIGHTMAP_INIT;
    map.heights = &heights[0][0];
    map.columns = COLUMNS;
    map.rows = ROWS;
    map.origin = t.middle;
    map.spacing_x = (2 * t.settings.radius + spare) / 8;
    map.spacing_z = 0.2f;
    qg_input input = QG_INPUT_INIT;
    input.heightmaps = &map;
    input.heightmap_count = 1;
    qg_mesh *mesh = bake_input(&input, &t.settings);
    const float x = t.middle.x + 12 * map.spacing_x;
    const bool is_walked =
        walk_joins(mesh, (qg_vec3){x, 0, t.middle.z + 2}, (qg_vec3){x, 0, t.middle.z + 10});
    qg_mesh_destroy(mesh);
    return is_walked;
}

static void a_trench_in_a_heightmap_is_true_to_the_body(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        assert_true(trench_is_walked(seed, OPENING_SPARE));
        assert_false(trench_is_walked(seed, -OPENING_SPARE));
    }
}

/* Such a top may be floor or not, but it is never a row of islands. */
static void a_top_at_the_limit_is_whole_or_absent(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        trial t = start_trial(seed);
        t.middle = (qg_vec3){t.middle.x + 9, 0, t.middle.z + 9}; /* within one tile */
        const float half = t.settings.radius + qg_random_between(&t.random, -0.1f, 0.1f);
        qg_scene_slab(&t.scene, -4, -half, 4, half, 0);
        qg_scene_slab(&t.scene, -1.5f, 3, 1.5f, 6, 0); /* so that the bake has some floor */
        qg_mesh *mesh = bake_trial(&t);
        if (info_of(mesh).islands > 2) fail_msg("seed %d is in pieces", (int)seed);
        qg_mesh_destroy(mesh);
    }
}

/* Returns whether a walk crosses a strip of ground whose heights are given every `run` metres. */
static bool profile_is_walked(uint64_t seed, qg_settings settings, const float *heights, int count,
                              float run) {
    trial t = start_trial(seed);
    t.settings = settings;
    const float end = run * (float)(count - 1);
    qg_scene_plane(&t.scene, -3, -1.5f, 0, 1.5f, heights[0]);
    for (int i = 0; i + 1 < count; i++)
        qg_scene_ramp(&t.scene, run * (float)i, -1.5f, run * (float)(i + 1), 1.5f, heights[i],
                      heights[i + 1]);
    qg_scene_plane(&t.scene, end, -1.5f, end + 3, 1.5f, heights[count - 1]);
    qg_mesh *mesh = bake_trial(&t);
    const bool is_walked = walk_joins(mesh, placed(&t, -1.5f, heights[0], 0),
                                      placed(&t, end + 1.5f, heights[count - 1], 0));
    qg_mesh_destroy(mesh);
    return is_walked;
}

static void steepness_is_judged_over_the_footing(void **state) {
    (void)state;
    const qg_settings s = walking_settings();
    float ribs[61], slope[31];
    for (int i = 0; i < 61; i++) ribs[i] = i % 2 ? 0.03f : 0;
    for (int i = 0; i < 31; i++) slope[i] = 0.06f * (float)i; /* 50 degrees, in small faces */
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_true(profile_is_walked(seed, s, ribs, 61, 0.02f));
        assert_true(profile_is_walked(seed, s, (const float[]){0, -0.2f, 0}, 3, 0.1f));
        assert_true(profile_is_walked(seed, s, (const float[]){0, -0.2f, 0}, 3, 0.18f));
        assert_true(profile_is_walked(seed, s, (const float[]){0, 0.35f}, 2, 0.29f));
        assert_false(profile_is_walked(seed, s, slope, 31, 0.05f));
        assert_false(profile_is_walked(seed, s, (const float[]){0, 0.8f}, 2, 0.45f));
    }
}

static void a_step_is_never_raised_to_suit_the_slope(void **state) {
    (void)state;
    qg_settings steep = walking_settings(), wheeled = steep;
    steep.slope = 80;
    wheeled.step = 0.05f;
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_false(profile_is_walked(seed, steep, (const float[]){0, 1, 0}, 3, 0));
        assert_false(profile_is_walked(seed, steep, (const float[]){0, 1}, 2, 0));
        assert_true(profile_is_walked(seed, steep, (const float[]){0, 3}, 2, 1.5f));
        assert_false(profile_is_walked(seed, wheeled, (const float[]){0, 0.18f}, 2, 0));
        assert_true(profile_is_walked(seed, wheeled, (const float[]){0, 1}, 2, 2));
    }
}

/* Returns whether a walk goes up a ramp that has a step half of the way up, and a roof that is
 * `headroom` above the ramp's lower half. */
static bool ramp_is_walked(uint64_t seed, float gradient, float step, float headroom) {
    trial t = start_trial(seed);
    t.settings.radius = walking_settings().radius;
    const float rise = 3 * gradient;
    qg_scene_ramp(&t.scene, -3, -1.5f, 0, 1.5f, -rise, 0);
    qg_scene_ramp(&t.scene, 0, -1.5f, 3, 1.5f, step, step + rise);
    qg_scene_ramp(&t.scene, -1, -2, 1, 2, headroom - gradient, headroom + gradient);
    qg_mesh *mesh = bake_trial(&t);
    const bool is_walked =
        walk_joins(mesh, placed(&t, -2, -2 * gradient, 0), placed(&t, 2, step + 2 * gradient, 0));
    qg_mesh_destroy(mesh);
    return is_walked;
}

static void a_slope_neither_adds_to_a_step_nor_takes_from_it(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const float gradient = 0.2f + 0.25f * (float)(seed % 4);
        if (!ramp_is_walked(seed, gradient, 0.38f, 5)) fail_msg("seed %d is closed", (int)seed);
        if (ramp_is_walked(seed, gradient, 0.43f, 5)) fail_msg("seed %d is open", (int)seed);
    }
}

/* A column's diagonal is 0.28 m, and the body must fit over all of a column. */
static void a_sloping_passage_needs_the_bodys_height_and_the_rise_over_one_column(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const float gradient = 0.2f + 0.25f * (float)(seed % 4), height = walking_settings().height;
        if (!ramp_is_walked(seed, gradient, 0, height + 0.29f * gradient + 0.02f))
            fail_msg("seed %d is closed", (int)seed);
        if (ramp_is_walked(seed, gradient, 0, height + 0.19f * gradient))
            fail_msg("seed %d is open", (int)seed);
    }
}

/* Returns whether a walk goes up a stair whose sloping ceiling is above each nosing by `headroom`,
 * and by its own rise over `run` metres. */
static bool stair_is_walked(uint64_t seed, float headroom, float run) {
    trial t = start_trial(seed);
    t.settings.radius = walking_settings().radius;
    const float riser = qg_random_between(&t.random, 0.12f, 0.19f),
                tread = qg_random_between(&t.random, 0.25f, 0.35f);
    enum { STEPS = 8 };
    headroom += run * riser / tread;
    qg_scene_plane(&t.scene, -2, -1, 0, 1, 0);
    for (int i = 0; i < STEPS; i++)
        qg_scene_box(&t.scene, (qg_vec3){tread * (float)i, 0, -1},
                     (qg_vec3){5, riser * (float)(i + 1), 1});
    qg_scene_ramp(&t.scene, 0, -2, tread * STEPS, 2, riser + headroom,
                  riser * (STEPS + 1) + headroom);
    qg_mesh *mesh = bake_trial(&t);
    const bool is_walked = walk_joins(mesh, placed(&t, -1, 0, 0), placed(&t, 4, riser * STEPS, 0));
    qg_mesh_destroy(mesh);
    return is_walked;
}

/* A column's diagonal is 0.28 m, and a tread that is in it counts as being under all of it. */
static void a_stair_needs_the_bodys_height_and_the_ceilings_rise_over_one_column(void **state) {
    (void)state;
    const float height = walking_settings().height;
    for (uint64_t seed = 0; seed < 40; seed++) {
        if (!stair_is_walked(seed, height + 2 * SNAPPING, 0.29f))
            fail_msg("seed %d is closed", (int)seed);
        if (stair_is_walked(seed, height - 2 * SNAPPING, 0)) fail_msg("seed %d is open", (int)seed);
    }
}

/* The body fits on either side, but the floor and the level ceiling step up at the same place. */
static void a_step_under_a_stepped_ceiling_needs_the_air_that_both_sides_share(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        trial t = start_trial(seed);
        if (seed % 4 == 0) t.middle.x = t.degrees = 0; /* The step is then on the cells' sides. */
        qg_scene_plane(&t.scene, -3, -1.5f, 0, 1.5f, 0);
        qg_scene_box(&t.scene, (qg_vec3){0, -1, -1.5f}, (qg_vec3){3, 0.15f, 1.5f});
        qg_scene_box(&t.scene, (qg_vec3){-3, 1.85f, -2}, (qg_vec3){0, 2.5f, 2});
        qg_scene_box(&t.scene, (qg_vec3){0, 2, -2}, (qg_vec3){3, 2.5f, 2});
        qg_mesh *mesh = bake_trial(&t);
        const qg_vec3 below = placed(&t, -1.5f, 0, 0), above = placed(&t, 1.5f, 0.15f, 0);
        assert_true(has_floor(mesh, below) && has_floor(mesh, above));
        if (walk_joins(mesh, below, above)) fail_msg("seed %d is open", (int)seed);
        qg_mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_opening_a_little_wider_than_the_body_is_passed),
        cmocka_unit_test(a_dead_end_a_little_wider_than_the_body_has_floor_nearly_to_its_end),
        cmocka_unit_test(an_opening_a_little_narrower_than_the_body_is_not),
        cmocka_unit_test(a_plank_is_walked_from_bank_to_bank),
        cmocka_unit_test(a_trench_in_a_heightmap_is_true_to_the_body),
        cmocka_unit_test(a_small_top_is_one_island),
        cmocka_unit_test(a_top_at_the_limit_is_whole_or_absent),
        cmocka_unit_test(steepness_is_judged_over_the_footing),
        cmocka_unit_test(a_step_is_never_raised_to_suit_the_slope),
        cmocka_unit_test(a_slope_neither_adds_to_a_step_nor_takes_from_it),
        cmocka_unit_test(a_sloping_passage_needs_the_bodys_height_and_the_rise_over_one_column),
        cmocka_unit_test(a_stair_needs_the_bodys_height_and_the_ceilings_rise_over_one_column),
        cmocka_unit_test(a_step_under_a_stepped_ceiling_needs_the_air_that_both_sides_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
