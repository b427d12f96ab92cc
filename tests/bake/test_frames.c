/* test_frames.c: a level that is given in an engine's coordinates bakes to the mesh of the same
 * level in ours, and one that is given with no frame by mistake gets a hint. */
#include "fixture.h"
#include "qinggong/hints.h"
#include "qinggong/terrain.h"
#include "support/testing.h"

static const char *const engines[] = {"mesh", "blender", "godot", "unity", "unreal"};

static qg_frame frame_of(const char *name) {
    qg_frame frame;
    assert_int_equal(qg_frame_named(name, &frame, NULL), QG_OK);
    return frame;
}

static void expect_point(qg_vec3 p, float x, float y, float z) {
    assert_true(p.x == x && p.y == y && p.z == z);
}

static void points_convert_by_each_engines_axes(void **state) {
    (void)state;
    const qg_frame blender = QG_FRAME_BLENDER, unity = QG_FRAME_UNITY, unreal = QG_FRAME_UNREAL;
    expect_point(qg_to_mesh(NULL, (qg_vec3){1, 2, 3}), 1, 2, 3);
    expect_point(qg_to_mesh(&blender, (qg_vec3){1, 2, 3}), 1, 3, -2);
    expect_point(qg_to_mesh(&unity, (qg_vec3){1, 2, 3}), 1, 2, -3);
    expect_point(qg_to_mesh(&unreal, (qg_vec3){150, 200, 300}), 1.5f, 3, 2);
    for (size_t i = 0; i < 5; i++) {
        const qg_frame frame = frame_of(engines[i]);
        expect_point(qg_to_mesh(&frame, qg_from_mesh(&frame, (qg_vec3){1, 2.5f, -3})), 1, 2.5f, -3);
    }
}

/* A yard with a house that is off centre, so that a wrong mirror shows. */
static qg_scene yard_in(const qg_frame *frame) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -10, -6, 14, 12, 0);
    qg_scene_box(&scene, (qg_vec3){1, 0, 3}, (qg_vec3){6, 2.5f, 9});
    qg_points_from_mesh(frame, scene.corners, 3 * scene.triangle_count, scene.corners);
    for (size_t t = 0; frame->flags & QG_FRAME_CLOCKWISE && t < scene.triangle_count; t++) {
        scene.indices[3 * t + 1]++;
        scene.indices[3 * t + 2]--;
    }
    return scene;
}

static void outline_in(const qg_frame *frame, const qg_vec3 corners[3], float out[6]) {
    for (size_t k = 0; k < 3; k++) {
        const qg_vec3 p = qg_from_mesh(frame, corners[k]);
        out[2 * k] = p.x;
        out[2 * k + 1] = frame->flags & QG_FRAME_Z_UP ? p.y : p.z;
    }
}

static qg_mesh *bake_everything_in(const qg_frame *frame) {
    const float units = (float)(1 / frame->unit);
    qg_scene scene = yard_in(frame);
    qg_input input = qg_scene_input(&scene);
    input.frame = frame;

    float pond[6], wedge[6];
    outline_in(frame, (qg_vec3[]){{-8, 0, -4}, {-3, 0, -4}, {-8, 0, 1}}, pond);
    outline_in(frame, (qg_vec3[]){{0, 0, 0}, {3, 0, 0}, {0, 0, 2}}, wedge);
    const qg_volume volume = {pond, 3, -units, units, {3, 0, 0}, 0, 0};
    input.volumes = &volume, input.volume_count = 1;

    const qg_vec3 from = qg_from_mesh(frame, (qg_vec3){-5, 0, 8});
    const qg_vec3 to = qg_from_mesh(frame, (qg_vec3){3, 2.5f, 5});
    const qg_hand_link link = {.from = {from, from},
                               .to = {to, to},
                               .move = QG_MOVE_USER,
                               .user_id = 1,
                               .via_count = 1,
                               .via = {qg_from_mesh(frame, (qg_vec3){-4, 6, 7})}};
    input.links = &link, input.link_count = 1;
    input.seeds = &from, input.seed_count = 1;

    qg_obstacle obstacle = QG_OBSTACLE_INIT;
    obstacle.id = 1, obstacle.shape = QG_OBSTACLE_PRISM, obstacle.turn = 30;
    obstacle.position = qg_from_mesh(frame, (qg_vec3){8, 0, -2});
    obstacle.height = units, obstacle.outline = wedge, obstacle.corner_count = 3;
    input.obstacles = &obstacle, input.obstacle_count = 1;

    /* A terrace with one raised corner, from z = 12 to 20. Its rows follow the engine's axis. */
    float along[6], heights[9] = {0};
    outline_in(frame, (qg_vec3[]){{0, 0, 1}, {0, 0, 0}, {0, 0, 0}}, along);
    const bool is_reversed = along[1] < 0;
    heights[is_reversed ? 0 : 6] = 2;
    qg_heightmap terrace = QG_HEIGHTMAP_INIT;
    terrace.columns = terrace.rows = 3, terrace.heights = heights;
    terrace.spacing_x = terrace.spacing_z = 4 * units, terrace.height_scale = units;
    terrace.origin = qg_from_mesh(frame, (qg_vec3){0, 0, is_reversed ? 20 : 12});
    terrace.fold = is_reversed ? QG_FOLD_OTHER : QG_FOLD_MAIN;
    input.heightmaps = &terrace, input.heightmap_count = 1;

    qg_mesh *mesh = bake_input(&input, NULL);
    qg_scene_free(&scene);
    return mesh;
}

static void every_kind_of_input_bakes_to_the_same_bytes_in_every_frame(void **state) {
    (void)state;
    qg_mesh *expected = bake_everything_in(&(qg_frame)QG_FRAME_INIT);
    assert_true(has_floor(expected, (qg_vec3){3, 2.5f, 5}));
    for (size_t i = 1; i < 5; i++) {
        const qg_frame frame = frame_of(engines[i]);
        qg_mesh *mesh = bake_everything_in(&frame);
        assert_true(same_bytes(mesh, expected));
        qg_mesh_destroy(mesh);
    }
    qg_mesh_destroy(expected);
}

static qg_hints hints_of(const qg_frame *actual, const qg_frame *claimed) {
    qg_scene scene = yard_in(actual);
    qg_input input = qg_scene_input(&scene);
    input.frame = claimed;
    qg_hints hints = QG_HINTS_INIT;
    assert_int_equal(qg_input_hints(&input, NULL, NULL, &hints, NULL), QG_OK);
    qg_scene_free(&scene);
    return hints;
}

static void a_level_with_the_wrong_frame_gets_a_hint(void **state) {
    (void)state;
    const qg_frame own = QG_FRAME_INIT, blender = QG_FRAME_BLENDER, godot = QG_FRAME_GODOT;
    for (size_t i = 0; i < 5; i++) {
        const qg_frame frame = frame_of(engines[i]);
        const qg_hints hints = hints_of(&frame, &frame);
        assert_int_equal(hints.flags, 0);
        assert_string_equal(hints.message, "");
        expect_point(hints.size, 24, 2.5f, 18);
    }
    assert_int_equal(hints_of(&blender, NULL).flags, QG_HINT_Z_UP);
    assert_int_equal(hints_of(&godot, NULL).flags, QG_HINT_INSIDE_OUT);
    assert_int_equal(hints_of(&(qg_frame){0.01, 0, 0}, NULL).flags, QG_HINT_TOO_LARGE);
    const qg_hints turned = hints_of(&own, &blender);
    assert_contains(turned.message, "looks Y-up");
}

static void a_senseless_frame_is_refused_by_name(void **state) {
    (void)state;
    qg_frame frame = QG_FRAME_INIT;
    qg_error err;
    assert_int_equal(qg_frame_named("quake", &frame, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "\"quake\"; need mesh, blender");
    qg_scene scene = yard_in(&frame);
    qg_input input = qg_scene_input(&scene);
    input.frame = &frame;
    frame.unit = 0;
    qg_mesh *mesh;
    assert_int_equal(qg_bake(&input, NULL, NULL, &mesh, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "frame: unit is 0");
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_convert_by_each_engines_axes),
        cmocka_unit_test(every_kind_of_input_bakes_to_the_same_bytes_in_every_frame),
        cmocka_unit_test(a_level_with_the_wrong_frame_gets_a_hint),
        cmocka_unit_test(a_senseless_frame_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
