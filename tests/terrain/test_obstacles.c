/* These tests check the shapes and surfaces of obstacles in a bake, and that a malformed one is
 * refused. */
#include "terrain/compare.h"

static int make_yard(void **state) {
    static qg_scene yard;
    qg_scene_plane(&yard, -12, -12, 12, 12, 0);
    *state = &yard;
    return 0;
}

static int free_yard(void **state) {
    qg_scene_free(*state);
    return 0;
}

static qg_input input_with_obstacles(const qg_scene *scene, const qg_obstacle *obstacles,
                                     size_t count) {
    qg_input input = qg_scene_input(scene);
    input.obstacles = obstacles;
    input.obstacle_count = count;
    return input;
}

/* The two differ only in a cell that the box just grazes, which an obstacle always fills. */
static void a_turned_box_gives_the_mesh_and_links_that_its_triangles_would(void **state) {
    int identical = 0;
    for (int degrees = -350; degrees < 400; degrees += 67) {
        qg_obstacle box = crate(1, (qg_vec3){0, 0, 0}, 2.13f, 1.5f);
        box.size_x = 6.22f;
        box.turn = (float)degrees;
        qg_scene scene = {0};
        qg_scene_box(&scene, (qg_vec3){-3.11f, 0, -1.065f}, (qg_vec3){3.11f, 1.5f, 1.065f});
        qg_scene_rotate(&scene, 0, box.turn);
        qg_scene_plane(&scene, -12, -12, 12, 12, 0);
        const qg_input input = input_with_obstacles(*state, &box, 1);
        qg_mesh *direct = bake_input(&input, NULL), *boxed = qg_scene_bake(&scene, NULL);
        assert_true(has_floor(direct, qg_rotated((qg_vec3){2.2f, 1.5f, 0}, box.turn)));
        assert_near(info_of(direct).area, info_of(boxed).area, 0.5);
        identical += mesh_digest(direct) == mesh_digest(boxed);
        qg_mesh_destroy(direct);
        qg_mesh_destroy(boxed);
        qg_scene_free(&scene);
    }
    assert_in_range(identical, 9, 12);
}

static void the_mesh_keeps_the_radius_less_a_cell_from_a_cylinder(void **state) {
    qg_obstacle pillar = QG_OBSTACLE_INIT;
    pillar.id = 1;
    pillar.position = (qg_vec3){0.33f, 0, -0.71f};
    pillar.radius = 2;
    pillar.height = 5;
    const qg_input input = input_with_obstacles(*state, &pillar, 1);
    qg_mesh *mesh = bake_input(&input, NULL);
    for (int degrees = 0; degrees < 360; degrees += 5) {
        const qg_vec3 way = qg_rotated((qg_vec3){1, 0, 0}, (float)degrees);
        assert_false(has_floor(mesh, (qg_vec3){0.33f + 2.19f * way.x, 0, -0.71f + 2.19f * way.z}));
        assert_true(has_floor(mesh, (qg_vec3){0.33f + 3 * way.x, 0, -0.71f + 3 * way.z}));
    }
    assert_true(has_floor(mesh, (qg_vec3){0.5f, 5, -0.5f}));
    assert_true(info_of(mesh).links_by_kind[QG_MOVE_CLIMB_UP] > 0);
    qg_mesh_destroy(mesh);
}

static void a_prism_may_be_wound_either_way(void **state) {
    qg_obstacle box = crate(1, (qg_vec3){3, 0, 3}, 3, 1);
    box.turn = 20;
    const qg_input input = input_with_obstacles(*state, &box, 1);
    const uint64_t expected = bake_digest(&input, NULL);
    const float outlines[2][8] = {{-1.5f, -1.5f, 1.5f, -1.5f, 1.5f, 1.5f, -1.5f, 1.5f},
                                  {-1.5f, -1.5f, -1.5f, 1.5f, 1.5f, 1.5f, 1.5f, -1.5f}};
    box.shape = QG_OBSTACLE_PRISM;
    box.corner_count = 4;
    for (int i = 0; i < 2; i++) {
        box.outline = outlines[i];
        assert_int_equal(bake_digest(&input, NULL), expected);
    }
}

static void an_obstacle_has_its_own_surface(void **state) {
    qg_obstacle boxes[] = {crate(1, (qg_vec3){-6, 0, 0}, 4, 0), crate(2, (qg_vec3){0, 0, 6}, 4, 1),
                           crate(3, (qg_vec3){6, 0, 0}, 4, 8)};
    boxes[0].surface = (qg_surface){.area = 5, .flags = 9};
    boxes[1].surface.rules = QG_RULE_NOT_WALKABLE;
    boxes[2].surface.rules = QG_RULE_NO_CLIMB;
    const qg_input input = input_with_obstacles(*state, boxes, 3);
    qg_mesh *mesh = bake_input(&input, NULL);
    assert_int_equal(polygon_at(mesh, (qg_vec3){-6, 0, 0.5f}).area, 5);
    assert_int_equal(polygon_at(mesh, (qg_vec3){-6, 0, 0.5f}).flags, 9);
    assert_false(has_floor(mesh, (qg_vec3){0.5f, 1, 6}));
    assert_true(has_floor(mesh, (qg_vec3){6, 8, 0.5f}));
    assert_int_equal(info_of(mesh).links_by_kind[QG_MOVE_CLIMB_UP], 0);
    qg_mesh_destroy(mesh);
}

static void neither_order_nor_ids_decide_between_obstacles(void **state) {
    qg_obstacle boxes[] = {crate(1, (qg_vec3){0, 0, 0}, 4, 1), crate(2, (qg_vec3){2, 0, 1}, 4, 1)};
    boxes[0].surface.area = 2;
    boxes[1].surface.area = 1;
    const qg_input input = input_with_obstacles(*state, boxes, 2);
    const uint64_t expected = bake_digest(&input, NULL);
    boxes[0].id = 3;
    assert_int_equal(bake_digest(&input, NULL), expected);
}

static void an_obstacle_makes_floor_where_there_is_no_level(void **state) {
    const qg_obstacle raft = crate(1, (qg_vec3){500, 3, -800}, 40, 0.3f);
    const qg_input input = input_with_obstacles(*state, &raft, 1);
    qg_mesh *mesh = bake_input(&input, NULL);
    assert_true(walk_joins(mesh, (qg_vec3){482, 3.3f, -818}, (qg_vec3){518, 3.3f, -782}));
    qg_mesh_destroy(mesh);
}

static void obstacles_seal_nothing_and_open_nothing(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 12, 12, 0);
    qg_scene_open_box(&scene, (qg_vec3){-11, 0, -11}, (qg_vec3){-3, 6, 3});
    qg_obstacle boxes[6] = {crate(5, (qg_vec3){-7, 0, -4}, 3, 1),
                            crate(6, (qg_vec3){6, 3, 6}, 7, 1)};
    for (uint32_t side = 0; side < 4; side++) { /* the walls of a hut with no door */
        const qg_vec3 offset = qg_rotated((qg_vec3){0, 0, 3}, 90.0f * (float)side);
        boxes[2 + side] = crate(1 + side, (qg_vec3){6 + offset.x, 0, 6 + offset.z}, 7, 3);
        boxes[2 + side].size_z = 1;
        boxes[2 + side].turn = 90.0f * (float)side;
    }
    const qg_input input = input_with_obstacles(&scene, boxes, 6);
    qg_mesh *mesh = bake_input(&input, NULL);
    assert_false(has_floor(mesh, (qg_vec3){-7, 1, -4}));
    assert_false(has_floor(mesh, (qg_vec3){-7, 0, 1}));
    assert_true(has_floor(mesh, (qg_vec3){6, 0, 6}));
    assert_false(walk_joins(mesh, (qg_vec3){6, 0, 6}, (qg_vec3){0, 0, 0}));
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

static void a_malformed_obstacle_is_refused_by_name(void **state) {
    const qg_obstacle good = crate(7, (qg_vec3){0, 0, 0}, 1, 1);
    qg_obstacle two[2] = {good, good};
    const qg_input input = input_with_obstacles(*state, two, 2);
    assert_bake_refuses(&input, QG_ERR_INPUT, "obstacles 0 and 1 both have the id 7");
    two[0].id = 0;
    assert_bake_refuses(&input, QG_ERR_INPUT, "obstacle 0 (id 0): need an id");
    two[0].id = 1;
    two[1].turn = NAN;
    assert_bake_refuses(&input, QG_ERR_INPUT, "obstacle 1 (id 7): its turn");
    two[1] = crate(7, (qg_vec3){0, 0, 0}, 1e5f, 1);
    assert_bake_refuses(&input, QG_ERR_LIMIT, "4096 cells");
    two[1] = crate(7, (qg_vec3){1e30f, 0, 0}, 1, 1);
    assert_bake_refuses(&input, QG_ERR_LIMIT, "limit of the world");
    two[1] = good;
    two[1].shape = QG_OBSTACLE_CYLINDER;
    assert_bake_refuses(&input, QG_ERR_INPUT, "radius");
    two[1].shape = QG_OBSTACLE_PRISM;
    two[1].corner_count = 4;
    two[1].outline = (const float[]){0, 0, 4, 0, 1, 1, 0, 4};
    assert_bake_refuses(&input, QG_ERR_INPUT, "not convex");
}

static void a_tile_takes_255_surfaces_from_obstacles_and_no_more(void **state) {
    static qg_obstacle mats[256];
    for (uint16_t i = 0; i < 256; i++) {
        mats[i] = crate(i + 1U, (qg_vec3){5, 0, 5}, 2, 0);
        mats[i].surface.flags = i;
    }
    qg_input input = input_with_obstacles(*state, mats, 255);
    qg_mesh *mesh = bake_input(&input, NULL);
    assert_int_equal(polygon_at(mesh, (qg_vec3){5, 0, 5}).flags, 254);
    qg_mesh_destroy(mesh);
    input.obstacle_count = 256;
    assert_bake_refuses(&input, QG_ERR_LIMIT, "over 256 surfaces");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_box_gives_the_mesh_and_links_that_its_triangles_would),
        cmocka_unit_test(the_mesh_keeps_the_radius_less_a_cell_from_a_cylinder),
        cmocka_unit_test(a_prism_may_be_wound_either_way),
        cmocka_unit_test(an_obstacle_has_its_own_surface),
        cmocka_unit_test(neither_order_nor_ids_decide_between_obstacles),
        cmocka_unit_test(an_obstacle_makes_floor_where_there_is_no_level),
        cmocka_unit_test(obstacles_seal_nothing_and_open_nothing),
        cmocka_unit_test(a_malformed_obstacle_is_refused_by_name),
        cmocka_unit_test(a_tile_takes_255_surfaces_from_obstacles_and_no_more),
    };
    return cmocka_run_group_tests(tests, make_yard, free_yard);
}
