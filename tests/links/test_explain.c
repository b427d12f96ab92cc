/* These tests ask why floor or a link is missing. Each answer must name the test that failed,
 * the place, and the triangle or volume that is the cause. */
#include "rotated_scene.h"
#include "support/heap.h"

/* The geometry that should be reported is always added last, from triangle `cause` on. */
typedef struct explain_case {
    qg_scene scene;
    qg_settings settings;
    size_t cause;
    qg_volume volume;
    float outline[8];
    uint8_t rules; /* of the cause's surface */
} explain_case;

static explain_case on_ground(void) {
    explain_case c = {.settings = QG_SETTINGS_INIT};
    add_ground(&c.scene);
    c.cause = c.scene.triangle_count;
    return c;
}

static explain_case on_platforms(double gap, double far_height) {
    explain_case c = {.settings = QG_SETTINGS_INIT};
    add_box(&c.scene, -8, 0, -0.5, 0, -3, 3);
    add_box(&c.scene, gap, gap + 8, far_height - 0.5, far_height, -3, 3);
    c.cause = c.scene.triangle_count;
    return c;
}

/* Asks about one point or two, expects a reason, and frees the scene. */
static qg_explanation ask(explain_case *c, qg_vec3 from, const qg_vec3 *to, qg_reason reason) {
    uint8_t surface_of[256] = {0};
    const qg_surface surfaces[2] = {{0}, {.rules = c->rules}};
    memset(surface_of + c->cause, 1, sizeof surface_of - c->cause);
    qg_input input = qg_scene_input(&c->scene);
    input.triangle_surfaces = surface_of;
    input.surfaces = surfaces;
    input.surface_count = 2;
    input.volumes = &c->volume;
    input.volume_count = c->volume.corner_count > 0;
    qg_explanation answer = QG_EXPLANATION_INIT;
    assert_ok(to ? qg_explain_link(&input, &c->settings, NULL, from, *to, &answer, NULL)
                 : qg_explain_floor(&input, &c->settings, NULL, from, &answer, NULL));
    qg_scene_free(&c->scene);
    if (answer.reason != reason)
        fail_msg("%s, not %s: %s", qg_reason_name(answer.reason), qg_reason_name(reason),
                 answer.message);
    assert_true(strlen(answer.message) > 10);
    return answer;
}

static qg_explanation ask_link(explain_case *c, qg_vec3 from, qg_vec3 to, qg_reason reason) {
    return ask(c, from, &to, reason);
}

#define assert_blames(c, answer) assert_true((answer).triangle >= (int32_t)(c).cause)

static void floor_that_is_missing_steep_or_upside_down(void **state) {
    (void)state;
    explain_case c = on_ground();
    (void)ask(&c, at(1, 0, 1), NULL, QG_REASON_ON_MESH);
    c = on_ground();
    assert_int_equal(ask(&c, at(40, 0, 1), NULL, QG_REASON_NO_GROUND).triangle, -1);
    c = on_ground();
    qg_scene_ramp(&c.scene, 0, -3, 4, 3, 0, 6.928f);
    qg_explanation answer = ask(&c, at(3, 5.2, 0), NULL, QG_REASON_TOO_STEEP);
    assert_near(answer.amount, 15, 0.1);
    assert_blames(c, answer);
    c = on_ground();
    qg_scene_quad(&c.scene, at(0, 5, 0), at(4, 5, 0), at(4, 5, 4), at(0, 5, 4));
    assert_blames(c, ask(&c, at(2, 5, 1), NULL, QG_REASON_FACES_DOWN));
}

static void floor_without_room_for_the_body(void **state) {
    (void)state;
    explain_case c = on_ground();
    add_box(&c.scene, -3, 3, 1.5, 2, -3, 3);
    qg_explanation answer = ask(&c, at(1, 0, 1), NULL, QG_REASON_NO_HEADROOM);
    assert_near(answer.amount, 0.3, 0.01);
    assert_at(answer.at, 1, 1.5, 1, 0.01);
    assert_blames(c, answer);
    c = on_ground();
    add_box(&c.scene, 0, 3, 0, 3, -3, 3);
    answer = ask(&c, at(-0.1, 0, 1.1), NULL, QG_REASON_NEAR_WALL);
    assert_near(answer.amount, 0.3, 0.01);
    assert_at(answer.at, 0.1, 0, 1.1, 0.01);
    assert_blames(c, answer);
    c = on_ground();
    assert_near(ask(&c, at(11.7, 0, 1), NULL, QG_REASON_NEAR_LEDGE).at.x, 11.9, 0.01);
    c = on_ground();
    c.settings.max_deviation = 50;
    qg_scene_triangle(&c.scene, at(12, 0, 2), at(12, 0, 9), at(16, 0, 5.5));
    assert_true(ask(&c, at(14, 0, 5.5), NULL, QG_REASON_SIMPLIFIED).amount > 0);
}

static void floor_that_is_marked_sealed_or_pruned(void **state) {
    (void)state;
    explain_case c = on_ground();
    c.rules = QG_RULE_NOT_WALKABLE;
    qg_scene_plane(&c.scene, -3, -3, 3, 3, 0);
    assert_blames(c, ask(&c, at(1, 0, 2), NULL, QG_REASON_NOT_WALKABLE));
    c = on_ground();
    c.volume = box_volume(c.outline, -3, -3, 3, 3, 0, 0);
    c.volume.surface.rules = QG_RULE_NOT_WALKABLE;
    assert_int_equal(ask(&c, at(1, 0, 2), NULL, QG_REASON_NOT_WALKABLE).volume, 0);
    c = on_ground();
    add_box(&c.scene, -3, 3, 0, 4, -3, 3);
    assert_blames(c, ask(&c, at(1, 0, 1), NULL, QG_REASON_SEALED));
    c = on_ground();
    c.settings.min_island_area = 1e4f;
    (void)ask(&c, at(1, 0, 1), NULL, QG_REASON_PRUNED);
}

static void a_move_that_is_beyond_the_abilities(void **state) {
    (void)state;
    explain_case c = on_platforms(4, 0);
    assert_contains(ask_link(&c, at(-4, 0, 0), at(8, 0, 0), QG_REASON_CONNECTED).message, "leap");
    c = on_platforms(5.2, 0); /* the mesh keeps 0.6 m from each edge */
    assert_near(ask_link(&c, at(-4, 0, 0), at(9, 0, 0), QG_REASON_TOO_FAR).amount, 0.4, 0.05);
    c = on_platforms(100, 0);
    assert_near(ask_link(&c, at(-4, 0, 0), at(104, 0, 0), QG_REASON_TOO_FAR).amount, 95.2, 0.05);
    c = on_platforms(3, 0); /* a path gets as far as the middle platform */
    add_box(&c.scene, 17, 25, -0.5, 0, -3, 3);
    assert_near(ask_link(&c, at(-4, 0, 0), at(20, 0, 0), QG_REASON_TOO_FAR).amount, 1.2, 0.05);
    c = on_platforms(3, 3.5);
    c.settings.climb_height = 0;
    assert_near(ask_link(&c, at(-4, 0, 0), at(7, 3.5, 0), QG_REASON_TOO_HIGH).amount, 0.5, 0.01);
    c = on_platforms(3, -27);
    assert_near(ask_link(&c, at(-4, 0, 0), at(7, -27, 0), QG_REASON_TOO_DEEP).amount, 7, 0.01);
}

static void a_move_with_something_in_the_way(void **state) {
    (void)state;
    explain_case c = on_platforms(4, 0);
    add_box(&c.scene, 1.9, 2.1, -9, 4, -9, 9);
    qg_explanation answer = ask_link(&c, at(-4, 0, 0.5), at(8, 0, 0.5), QG_REASON_TOO_HIGH);
    assert_near(answer.amount, 1, 0.01);
    assert_at(answer.at, 2, 4, 0.5, 0.3);
    assert_blames(c, answer);
    c = on_platforms(3, 2);
    add_box(&c.scene, -12, 2, 2.5, 9, -9, 9);
    answer = ask_link(&c, at(-4, 0, 0.5), at(7, 2, 0.5), QG_REASON_BLOCKED);
    assert_contains(answer.message, "head");
    assert_near(answer.at.y, 2.5, 0.01);
    assert_blames(c, answer);
    c = on_ground();
    add_box(&c.scene, -2, 2, 0, 1, -14, 14);
    add_box(&c.scene, -14, 14, 2.5, 3, -14, 14);
    answer = ask_link(&c, at(-6, 0, 0.5), at(6, 0, 0.5), QG_REASON_BLOCKED);
    assert_near(answer.at.y, 1, 1);
    assert_blames(c, answer);
}

static void a_climb_with_no_wall_to_hold(void **state) {
    (void)state;
    explain_case c = on_ground();
    add_box(&c.scene, 0, 6, 0, 3, -3, 3);
    add_box(&c.scene, 0, 6, 7, 9.5, -3, 3);
    assert_near(ask_link(&c, at(-6, 0, 0.5), at(3, 9.5, 0.5), QG_REASON_NO_WALL).at.y, 3, 0.5);
    c = on_ground();
    c.rules = QG_RULE_NO_CLIMB;
    add_box(&c.scene, 0, 6, 0, 9, -3, 3);
    assert_blames(c, ask_link(&c, at(-6, 0, 0.5), at(3, 9, 0.5), QG_REASON_NO_WALL));
}

static void a_move_that_is_forbidden_or_has_no_floor(void **state) {
    (void)state;
    explain_case c = on_ground();
    c.rules = QG_RULE_NO_LANDING;
    add_box(&c.scene, 0, 6, 0, 1, -3, 3);
    assert_blames(c, ask_link(&c, at(-6, 0, 0.5), at(3, 1, 0.5), QG_REASON_FORBIDDEN));
    c = on_platforms(4, 0);
    c.volume = box_volume(c.outline, 1.5f, -9, 2.5f, 9, 0, 0);
    c.volume.top = 9;
    c.volume.surface.rules = QG_RULE_NO_LINKS;
    assert_int_equal(ask_link(&c, at(-4, 0, 0.5), at(8, 0, 0.5), QG_REASON_FORBIDDEN).volume, 0);
    c = on_ground();
    add_box(&c.scene, 0, 0.6, 0, 2.5, 0, 0.6);
    assert_contains(ask_link(&c, at(-6, 0, 0), at(0.3, 2.5, 0.3), QG_REASON_NEAR_LEDGE).message,
                    "no room to stand at the end");
}

static qg_reason reason_at(const qg_input *input, qg_vec3 from, const qg_vec3 *to) {
    qg_explanation answer = QG_EXPLANATION_INIT;
    assert_ok(to ? qg_explain_link(input, NULL, NULL, from, *to, &answer, NULL)
                 : qg_explain_floor(input, NULL, NULL, from, &answer, NULL));
    assert_int_equal(answer.triangle, -1);
    return answer.reason;
}

static bool keep_beyond(void *user, qg_link_draft *link) {
    const float *least_z = user;
    return link->left->from.z > *least_z && link->right->from.z > *least_z;
}

static void a_move_that_was_rejected_says_what_that_costs(void **state) {
    (void)state;
    explain_case c = on_platforms(3, 0);
    add_box(&c.scene, -8, -2, -0.5, 0, 3, 16);
    add_box(&c.scene, 5, 11, -0.5, 0, 3, 16);
    add_box(&c.scene, -2, 0, -0.5, 0, 12, 16);
    add_box(&c.scene, 3, 5, -0.5, 0, 12, 16);
    qg_input input = qg_scene_input(&c.scene);
    float least_z = 10;
    input.review_link = keep_beyond;
    input.user = &least_z;
    qg_explanation answer = QG_EXPLANATION_INIT;
    assert_ok(qg_explain_link(&input, NULL, NULL, at(-2, 0, 0), at(5, 0, 0), &answer, NULL));
    assert_int_equal(answer.reason, QG_REASON_NOT_KEPT);
    assert_contains(answer.message, "rejected in review");
    assert_near(answer.amount, 25, 2);
    least_z = 20;
    assert_ok(qg_explain_link(&input, NULL, NULL, at(-2, 0, 0), at(5, 0, 0), &answer, NULL));
    assert_int_equal(answer.reason, QG_REASON_NOT_KEPT);
    assert_contains(answer.message, "no other way");
    qg_scene_free(&c.scene);
}

static void heightmaps_voxels_and_obstacles_are_explained_too(void **state) {
    (void)state;
    const float heights[] = {0, 0, 0, 9, 0, 0, 0, 9};
    qg_heightmap map = QG_HEIGHTMAP_INIT;
    map.columns = 4;
    map.rows = 2;
    map.spacing_x = 4;
    map.spacing_z = 8;
    map.heights = heights;
    const uint32_t first[] = {0, 1};
    const qg_voxel_span span = {.bottom = 0, .top = 1};
    qg_voxels slab = QG_VOXELS_INIT;
    slab.columns = slab.rows = 1;
    slab.origin = at(-14, -1, 0);
    slab.size = 6;
    slab.first = first;
    slab.spans = &span;
    qg_obstacle barrel = QG_OBSTACLE_INIT;
    barrel.id = 1;
    barrel.position = at(4, 1, 4);
    barrel.height = barrel.radius = 1;
    qg_input input = QG_INPUT_INIT;
    input.heightmaps = &map;
    input.voxels = &slab;
    input.obstacles = &barrel;
    input.heightmap_count = input.voxels_count = input.obstacle_count = 1;
    assert_int_equal(reason_at(&input, at(10, 4.5, 4), NULL), QG_REASON_TOO_STEEP);
    assert_int_equal(reason_at(&input, at(4, 0, 0.3), NULL), QG_REASON_NEAR_LEDGE);
    assert_int_equal(reason_at(&input, at(-11, 0, 0.3), NULL), QG_REASON_NEAR_LEDGE);
    assert_int_equal(reason_at(&input, at(4, 0, 4), NULL), QG_REASON_NO_HEADROOM);
    assert_int_equal(reason_at(&input, at(4.8, 2, 4), NULL), QG_REASON_NEAR_LEDGE);
    const qg_vec3 far_side = at(-11, 0, 3);
    assert_int_equal(reason_at(&input, at(1, 0, 3), &far_side), QG_REASON_TOO_FAR);
}

static bool give_scene(void *user, qg_rectangle box, qg_basket *basket) {
    (void)box;
    const qg_input all = qg_scene_input(user);
    return qg_basket_add(basket, all.vertices, all.vertex_count, all.triangles, all.triangle_count,
                         NULL);
}

static void triangles_from_a_callback_are_explained_but_not_numbered(void **state) {
    (void)state;
    explain_case c = on_ground();
    add_box(&c.scene, -2, 2, 1, 1.2, -2, 2);
    const qg_rectangle extent = {-12, -12, 12, 12};
    qg_input input = QG_INPUT_INIT;
    input.read_triangles = give_scene;
    input.user = &c.scene;
    input.extents = &extent;
    input.extent_count = 1;
    assert_int_equal(reason_at(&input, at(0, 0, 0), NULL), QG_REASON_NO_HEADROOM);
    qg_scene_free(&c.scene);
}

static void any_failed_allocation_is_reported_and_nothing_leaks(void **state) {
    (void)state;
    explain_case c = on_platforms(4, 3.5);
    const qg_input input = qg_scene_input(&c.scene);
    for (int floor = 0; floor < 2; floor++)
        for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
            qg_bake_options options = QG_BAKE_OPTIONS_INIT;
            options.allocator = &heap.allocator;
            options.threads = 1;
            qg_explanation answer = QG_EXPLANATION_INIT;
            const qg_status status =
                floor ? qg_explain_floor(&input, NULL, &options, at(-0.1, 0, 1), &answer, NULL)
                      : qg_explain_link(&input, NULL, &options, at(-4, 0, 1), at(8, 3.5, 1),
                                        &answer, NULL);
            assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
            assert_int_equal(heap.live_bytes, 0);
        }
    qg_scene_free(&c.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floor_that_is_missing_steep_or_upside_down),
        cmocka_unit_test(floor_without_room_for_the_body),
        cmocka_unit_test(floor_that_is_marked_sealed_or_pruned),
        cmocka_unit_test(a_move_that_is_beyond_the_abilities),
        cmocka_unit_test(a_move_with_something_in_the_way),
        cmocka_unit_test(a_climb_with_no_wall_to_hold),
        cmocka_unit_test(a_move_that_is_forbidden_or_has_no_floor),
        cmocka_unit_test(a_move_that_was_rejected_says_what_that_costs),
        cmocka_unit_test(heightmaps_voxels_and_obstacles_are_explained_too),
        cmocka_unit_test(triangles_from_a_callback_are_explained_but_not_numbered),
        cmocka_unit_test(any_failed_allocation_is_reported_and_nothing_leaks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
