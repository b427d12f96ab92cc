/* test_changes.c: checks what a game sees when it changes a world: obstacles, new geometry, and
 * the paths and followers that they affect. */
#include "rebuild/world_fixture.h"

static const qg_vec3 west = {-8, 0, 1}, east = {8, 0, 1};

/* Two banks, 3 m apart, with a seam along the chasm and another along any bridge. */
static qg_scene chasm(bool has_bridge) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, -12, -6, -1.5f, 6, 0);
    qg_scene_slab(&scene, 1.5f, -6, 12, 6, 0);
    if (has_bridge) qg_scene_slab(&scene, -1.5f, -1, 1.5f, 2, 0);
    return scene;
}

static void a_fallen_bridge_gains_its_leap(void **state) {
    (void)state;
    qg_scene whole = chasm(true), fallen = chasm(false);
    for (uint32_t keeps = 0; keeps < 2; keeps++) {
        qg_settings settings = QG_SETTINGS_INIT;
        settings.flags = keeps ? QG_KEEP_SPANS : 0;
        world_fixture v;
        fixture_open(&v, qg_scene_input(&whole), settings, false);
        assert_string_equal(moves_between(&v, west, east), "w");
        fixture_replace(&v, qg_scene_input(&fallen), (qg_rectangle){-1.5f, -1, 1.5f, 2});
        assert_string_equal(moves_between(&v, west, east), "wlw");
        assert_as_fresh(&v);
        fixture_put(&v, crate(1, (qg_vec3){4, 0, 0}, 2, 1)); /* on the new ground, not the baked */
        assert_as_fresh(&v);
        fixture_replace(&v, qg_scene_input(&whole), (qg_rectangle){-1.5f, -1, 1.5f, 2});
        assert_as_fresh(&v);
        fixture_close(&v);
    }
    qg_scene_free(&whole);
    qg_scene_free(&fallen);
}

static void a_bridge_that_was_baked_as_an_obstacle_can_fall_in_a_streamed_world(void **state) {
    (void)state;
    qg_scene scene = chasm(false);
    const qg_obstacle bridge = crate(9, (qg_vec3){0, -0.3f, 0.5f}, 3.2f, 0.3f);
    qg_input level = qg_scene_input(&scene);
    level.obstacles = &bridge;
    level.obstacle_count = 1;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), true);
    fixture_remove(&v, 9); /* while nothing is loaded */
    assert_int_equal(qg_world_load(v.world, EVERYWHERE, NULL), QG_OK);
    assert_string_equal(moves_between(&v, west, east), "wlw");
    assert_as_fresh(&v);
    fixture_put(&v, bridge);
    assert_string_equal(moves_between(&v, west, east), "w");
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_crate_dropped_by_a_wall_becomes_a_step_up(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -8, 12, 8, 0);
    qg_scene_box(&scene, (qg_vec3){1, 0, -8}, (qg_vec3){12, 4.2f, 8});
    qg_settings settings = kept_spans_settings();
    settings.climb_height = 0;
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), settings, false);
    const qg_vec3 roof = {8, 4.2f, 1};
    assert_string_equal(moves_between(&v, west, roof), "-");
    fixture_put(&v, crate(1, (qg_vec3){-0.1f, 0, 3}, 2, 2));
    assert_string_equal(moves_between(&v, west, roof), "wjwjw");
    assert_as_fresh(&v);
    fixture_put(&v, crate(1, (qg_vec3){-10, 0, -5}, 2, 2));
    assert_string_equal(moves_between(&v, west, roof), "-");
    assert_true(has_ground(&v, (qg_vec3){-0.1f, 0, 3}));
    assert_as_fresh(&v);
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_crater_can_be_dug_in_a_heightmap_and_a_block_mined_from_voxels(void **state) {
    (void)state;
    enum { SIDE = 21 };
    float heights[SIDE * SIDE] = {0};
    qg_heightmap field = QG_HEIGHTMAP_INIT;
    field.columns = field.rows = SIDE;
    field.origin = (qg_vec3){-10, 0, -10};
    field.heights = heights;
    qg_voxel_span spans[2] = {{.top = 2}, {.top = 2, .surface = 1}};
    qg_voxels blocks = QG_VOXELS_INIT;
    blocks.columns = 2;
    blocks.rows = 1;
    blocks.origin = (qg_vec3){2, 0, 4};
    blocks.size = 3;
    blocks.first = (const uint32_t[]){0, 1, 2};
    blocks.spans = spans;
    qg_input level = QG_INPUT_INIT;
    level.heightmaps = &field;
    level.voxels = &blocks;
    level.heightmap_count = level.voxels_count = 1;
    level.surfaces = (const qg_surface[]){{0}, {.rules = QG_RULE_NO_CLIMB}};
    level.surface_count = 2;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), false);
    heights[10 * SIDE + 10] = -4;
    fixture_replace(&v, level, (qg_rectangle){-1, -1, 1, 1});
    assert_false(has_ground(&v, (qg_vec3){0, 0, 0}));
    spans[0].top = 0;
    fixture_replace(&v, level, (qg_rectangle){2, 4, 5, 7});
    assert_true(has_ground(&v, (qg_vec3){3, 0, 5.5f}));
    spans[1].top = 8;
    fixture_replace(&v, level, (qg_rectangle){5, 4, 8, 7});
    fixture_put(&v, crate(1, (qg_vec3){-6, 0, 6}, 2, 1));
    fixture_put(&v, crate(2, (qg_vec3){6, 0, -6}, 2, 1));
    fixture_put(&v, crate(2, (qg_vec3){3, 0, 2}, 2, 1));
    assert_string_equal(moves_between(&v, west, (qg_vec3){6.5f, 8, 5.5f}),
                        "-"); /* too unclimbable */
    assert_as_fresh(&v);
    fixture_close(&v);
}

/* Runs a follower until it has arrived or is blocked, or for `ticks`. Gathers its events. */
static qg_follow_state run(const world_fixture *v, qg_follower *follower, int ticks,
                           float *widest) {
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    uint32_t events = 0;
    do {
        assert_int_equal(qg_follower_update(follower, v->query, 4, 0.05f, &state, NULL), QG_OK);
        events |= state.events;
        if (state.status == QG_FOLLOW_WALKING) assert_true(has_ground(v, state.spot.position));
        *widest = fmaxf(*widest, fabsf(state.spot.position.z - 1));
    } while (--ticks > 0 && state.status != QG_FOLLOW_ARRIVED && state.status != QG_FOLLOW_BLOCKED);
    state.events = events;
    return state;
}

static void followers_plan_again_when_their_way_closes_and_when_one_opens(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -6, 12, 6, 0);
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), false);
    qg_follower *follower;
    assert_int_equal(qg_follower_create(v.world, NULL, &follower, NULL), QG_OK);
    assert_int_equal(qg_follower_place(follower, v.query, west, NULL), QG_OK);
    assert_int_equal(qg_follower_set_goal(follower, east, NULL), QG_OK);
    float widest = 0;
    assert_int_equal(run(&v, follower, 10, &widest).status, QG_FOLLOW_WALKING);

    qg_obstacle wall = crate(1, (qg_vec3){2, 0, 0}, 30, 30);
    wall.size_x = 1;
    fixture_put(&v, wall);
    const qg_follow_state stopped = run(&v, follower, 400, &widest);
    assert_int_equal(stopped.status, QG_FOLLOW_BLOCKED);
    assert_true(stopped.events & QG_EVENT_PLANNED);
    assert_true(stopped.spot.position.x < 1.5f && widest < 0.5f);

    wall.size_z = 8;
    fixture_put(&v, wall);
    assert_int_equal(run(&v, follower, 400, &widest).status, QG_FOLLOW_ARRIVED);
    assert_true(widest > 3);
    qg_follower_destroy(follower);
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_change_is_to_one_world_and_shows_only_once_committed(void **state) {
    world_fixture v;
    fixture_open(&v, qg_scene_input(*state), kept_spans_settings(), false);
    const uint64_t baked = world_digest(v.world);
    const qg_obstacle box = crate(1, (qg_vec3){-8, 0, 8}, 2, 1);
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &box;
    change.obstacle_count = 1;
    assert_int_equal(qg_rebuild_prepare(v.rebuilder, v.world, &change, NULL, NULL), QG_OK);
    assert_int_equal(world_digest(v.world), baked);
    assert_int_equal(qg_rebuild_commit(v.rebuilder, v.world, NULL), QG_OK);
    assert_int_not_equal(world_digest(v.world), baked);
    assert_int_equal(mesh_digest(v.mesh), baked);
    fixture_close(&v);
}

static void only_what_a_change_can_affect_is_rebuilt(void **state) {
    world_fixture v;
    fixture_open(&v, qg_scene_input(*state), kept_spans_settings(), false);
    const qg_obstacle box = crate(1, (qg_vec3){12, 9, 16}, 2, 1); /* afloat, in mid-tile */
    fixture_put(&v, box);
    assert_int_equal(v.report.tiles_meshed, 1);
    assert_in_range(v.report.tiles_linked, 1, 5);
    assert_as_fresh(&v);
    fixture_put(&v, box);
    assert_int_equal(v.report.tiles_meshed + v.report.tiles_linked + v.report.tiles_replaced, 0);
    fixture_close(&v);
}

static void a_world_holds_only_its_differences_and_gives_them_back(void **state) {
    world_fixture v;
    fixture_open(&v, qg_scene_input(*state), kept_spans_settings(), false);
    qg_rebuilder_destroy(v.rebuilder);
    const size_t at_first = v.heap.live_bytes;
    size_t held[2];
    for (int step = 0; step < 2; step++) {
        assert_int_equal(qg_rebuilder_create(v.mesh, NULL, &v.rebuilder, NULL), QG_OK);
        if (step == 0)
            fixture_put(&v, crate(1, (qg_vec3){-12, 0, -12}, 2, 1));
        else
            fixture_remove(&v, 1);
        qg_rebuilder_destroy(v.rebuilder);
        v.rebuilder = NULL;
        held[step] = v.heap.live_bytes - at_first;
    }
    assert_true(held[0] < at_first / 2);
    assert_true(held[1] < held[0]);
    assert_as_baked(&v);
    fixture_close(&v);
}

static void obstacles_and_geometry_can_come_and_go_where_there_was_no_tile(void **state) {
    world_fixture v;
    fixture_open(&v, qg_scene_input(*state), kept_spans_settings(), false);
    qg_obstacle pier = crate(1, (qg_vec3){75, 0, 10}, 3, 0.5f);
    pier.size_x = 70;
    fixture_put(&v, pier);
    assert_string_equal(moves_between(&v, (qg_vec3){38, 0.5f, 10}, (qg_vec3){108, 0.5f, 10}), "w");
    qg_scene island = {0};
    qg_scene_plane(&island, 113, 5, 120, 15, 0.5f);
    const qg_input level = qg_scene_input(&island), nothing = QG_INPUT_INIT;
    const qg_rectangle box = {113, 5, 120, 15};
    assert_true(qg_rebuild_extent(v.mesh, box).low_x > 100); /* so the village is not needed */
    fixture_replace(&v, level, box);
    assert_string_equal(moves_between(&v, (qg_vec3){38, 0.5f, 10}, (qg_vec3){118, 0.5f, 10}),
                        "wlw");
    fixture_replace(&v, nothing, box);
    fixture_remove(&v, 1);
    assert_as_baked(&v);
    fixture_close(&v);
    qg_scene_free(&island);
}

static bool refuse_drops(void *user, qg_link_draft *link) {
    (void)user;
    return link->move != QG_MOVE_DROP;
}

static void volumes_reviewers_switches_and_added_links_hold_through_a_rebuild(void **state) {
    float outline[8];
    qg_volume door = box_volume(outline, (qg_vec3){-14, -1, 5}, (qg_vec3){-6, 3, 9},
                                (qg_surface){.area = 2, .rules = QG_RULE_NO_LINKS});
    door.user_id = 4;
    qg_input level = qg_scene_input(*state);
    level.volumes = &door;
    level.volume_count = 1;
    level.review_link = refuse_drops;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), false);
    fixture_put(&v, crate(1, (qg_vec3){-8, 0, 9}, 3, 1));
    assert_as_fresh(&v);
    const qg_vec3 from = {-12, 0, 14}, to = {38, 0.5f, 38};
    const qg_hand_link teleport = {.from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT};
    assert_int_equal(qg_world_add_link(v.world, &teleport, sizeof teleport, NULL, NULL), QG_OK);
    assert_int_equal(qg_world_switch_polygons(v.world, 4, false, NULL), QG_OK);
    fixture_put(&v, crate(1, (qg_vec3){-9, 0, 14}, 2, 1));
    assert_false(has_ground(&v, (qg_vec3){-12, 0, 7}));
    const qg_vec3 start = {-13, 0, 18};
    assert_contains(moves_between(&v, start, to), "?");
    fixture_put(&v, crate(2, from, 2, 2));
    assert_null(strchr(moves_between(&v, start, to), '?'));
    fixture_remove(&v, 2);
    assert_contains(moves_between(&v, start, to), "?");
    fixture_close(&v);
}

static int make_village(void **state) {
    static qg_scene village;
    build_village(&village);
    *state = &village;
    return 0;
}

static int free_village(void **state) {
    qg_scene_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fallen_bridge_gains_its_leap),
        cmocka_unit_test(a_bridge_that_was_baked_as_an_obstacle_can_fall_in_a_streamed_world),
        cmocka_unit_test(a_crate_dropped_by_a_wall_becomes_a_step_up),
        cmocka_unit_test(a_crater_can_be_dug_in_a_heightmap_and_a_block_mined_from_voxels),
        cmocka_unit_test(followers_plan_again_when_their_way_closes_and_when_one_opens),
        cmocka_unit_test(a_change_is_to_one_world_and_shows_only_once_committed),
        cmocka_unit_test(only_what_a_change_can_affect_is_rebuilt),
        cmocka_unit_test(a_world_holds_only_its_differences_and_gives_them_back),
        cmocka_unit_test(obstacles_and_geometry_can_come_and_go_where_there_was_no_tile),
        cmocka_unit_test(volumes_reviewers_switches_and_added_links_hold_through_a_rebuild),
    };
    return cmocka_run_group_tests(tests, make_village, free_village);
}
