/* Crowds: avoidance, right of way, links, planning and the calls. test_jams.c has the jams. */
#include "crowd_run.h"
#include "support/heap.h"

/* ---- Scenes ---- */

static fixture field(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -16, -16, 16, 16, 0);
    return bake_walking(&scene);
}

/* Two yards, joined along the x axis by a strip of floor, and by another at z = `second` unless
 * that is 0. */
static fixture yards(float width, float length, float second) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -16, -8, -length / 2, 8, 0);
    qg_scene_plane(&scene, length / 2, -8, 16, 8, 0);
    qg_scene_plane(&scene, -length / 2, -width / 2, length / 2, width / 2, 0);
    if (second != 0)
        qg_scene_plane(&scene, -length / 2, second - width / 2, length / 2, second + width / 2, 0);
    return bake_walking(&scene);
}

static fixture broken_bridge(void) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, -14, -2, -2, 2, 0);
    qg_scene_slab(&scene, 2, -2, 14, 2, 0);
    return fixture_bake(&scene, NULL, NULL, 0);
}

/* ---- Avoidance ---- */

static void a_lone_agent_speeds_up_and_stops_within_its_acceleration(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    qg_agent_settings settings = QG_AGENT_SETTINGS_INIT;
    settings.acceleration = 2;
    go(&r, add_with(&r, at(-5, 0, 1), &settings), at(5, 0, 1));
    assert_int_equal(r.agents.statuses[0], QG_AGENT_PLANNING);
    while (r.ticks < 160) {
        const qg_vec3 before = r.agents.velocities[0];
        tick(&r);
        assert_true(distance_between(before, r.agents.velocities[0]) <= 2 * TICK * 1.001);
        if (r.ticks == 40) assert_near(r.agents.velocities[0].x, SPEED, 1e-3);
    }
    assert_int_equal(r.events[0], QG_EVENT_PLANNED | QG_EVENT_ARRIVED);
    assert_all_rest_at_their_goals(&r, 0.05);
    finish(&r);
}

static void two_who_meet_head_on_pass_on_the_right(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    send(&r, at(-6, 0, 3), at(6, 0, 3));
    send(&r, at(6, 0, 3), at(-6, 0, 3));
    while (r.agents.positions[0].x < r.agents.positions[1].x && r.ticks < 80) tick(&r);
    assert_true(r.agents.positions[0].z - r.agents.positions[1].z > 0.7f);
    run_for(&r, 5);
    assert_all_rest_at_their_goals(&r, 0.05);
    finish(&r);
}

static void a_ring_crosses_its_own_centre(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    for (int i = 0; i < 48; i++)
        send(&r, qg_rotated(at(10, 0, 0), 7.5f * (float)i),
             qg_rotated(at(-10, 0, 0), 7.5f * (float)i));
    run_for(&r, 35);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void bodies_keep_their_own_radii_and_the_lower_priority_gives_way(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    qg_agent_settings large = QG_AGENT_SETTINGS_INIT;
    large.radius = 1.2f, large.priority = 9;
    send_block(&r, 5, 3, -13);
    const qg_agent_id giant = go(&r, add_with(&r, at(-5, 0, 0), &large), at(9, 0, 0));
    for (int i = 0; i < 400; i++) {
        tick(&r);
        for (uint32_t id = 0; id < giant; id++)
            assert_true(plan_gap(r.agents.positions[id], r.agents.positions[giant]) > 1.599f);
        assert_true(r.agents.velocities[giant].x > -0.05f);
    }
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void those_on_another_storey_are_not_in_the_way(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -8, -3, 8, 3, 0);
    qg_scene_plane(&scene, -8, -3, 8, 3, 2.2f);
    scene_run r = start(bake_walking(&scene), NULL);
    send(&r, at(-5, 0, 1), at(5, 0, 1));
    send(&r, at(5, 2.2, 1), at(-5, 2.2, 1));
    for (int i = 0; i < 130; i++) {
        tick(&r);
        assert_near(r.agents.positions[0].z, 1, 1e-4);
    }
    assert_all_rest_at_their_goals(&r, 0.1);
    finish(&r);
}

static void agents_added_in_one_spot_walk_apart(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    for (int i = 0; i < 20; i++) add_with(&r, at(3, 0, 3), NULL);
    r.allowed_overlap = BODY_WIDTH;
    run_for(&r, 25);
    assert_near(deepest_overlap(&r.agents), 0, 0.02);
    assert_all_rest_at_their_goals(&r, 4);
    finish(&r);
}

/* ---- Right of way ---- */

static void idle_agents_step_aside_and_return(void **state) {
    (void)state;
    scene_run r = start(yards(3, 10, 0), NULL);
    for (int i = -1; i <= 1; i++) add_with(&r, at(1, 0, 0.85 * i), NULL);
    send(&r, at(-9, 0, 0), at(9, 0, 0));
    run_for(&r, 25);
    assert_int_equal(count_with_status(&r.agents, QG_AGENT_IDLE), 3);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void many_with_one_goal_share_a_search_and_gather_round_it(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    for (int row = 0; row < 6; row++)
        for (int i = 0; i < 6; i++) send(&r, at(-12 + i, 0, 2 + row), at(6, 0, 5));
    tick(&r);
    assert_int_equal(r.agents.searches, 1);
    assert_int_equal(count_with_status(&r.agents, QG_AGENT_WALKING), 36);
    run_for(&r, 28);
    assert_all_rest_at_their_goals(&r, 4.4);
    finish(&r);
}

static void a_one_lane_passage_is_taken_in_turns(void **state) {
    (void)state;
    scene_run r = start(yards(1.6f, 8, 0), NULL);
    send_block(&r, -10, 3, 20);
    send_block(&r, 10, 3, -20);
    bool backed_out[18] = {false};
    while (r.ticks < 1200) {
        tick(&r);
        for (uint32_t id = 0; id < 18; id++)
            backed_out[id] |= fabsf(r.agents.positions[id].x) < 3 &&
                              r.agents.velocities[id].x * (id < 9 ? 1.0f : -1.0f) < -0.5f;
    }
    for (uint32_t id = 0; id < 18; id++) assert_false(backed_out[id]);
    assert_true(r.most_waiting >= 6);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void two_swap_places_within_a_lane(void **state) {
    (void)state;
    scene_run r = start(yards(1.6f, 10, 0), NULL);
    send(&r, at(-3, 0, 0), at(3, 0, 0));
    send(&r, at(3, 0, 0), at(-3, 0, 0));
    run_for(&r, 40);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void a_door_that_a_player_blocks_is_avoided_or_reported(void **state) {
    (void)state;
    for (int doors = 1; doors <= 2; doors++) {
        scene_run r = start(yards(1.6f, 2, doors == 2 ? 5 : 0), NULL);
        const qg_agent_id walker = send(&r, at(-6, 0, 0), at(6, 0, 0));
        const qg_agent_id player = add_with(&r, at(0, 0, 0), NULL);
        assert_ok(qg_crowd_move(r.crowd, player, at(0, 0, 0), at(0, 0, 0), NULL));
        run_for(&r, 25);
        assert_int_equal(r.agents.statuses[walker], doors == 2 ? QG_AGENT_ARRIVED : QG_AGENT_STUCK);
        assert_int_equal(r.agents.statuses[player], QG_AGENT_MOVED);
        assert_at(r.agents.positions[player], 0, 0, 0, 0);
        /* It has kept trying, and goes on once the player makes way. */
        go(&r, player, at(6, 0, 5));
        run_for(&r, 10);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void an_agent_with_a_velocity_goes_round_others_and_stops_at_the_edge(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    add_with(&r, at(5, 0, 1), NULL);
    const qg_agent_id id = add_with(&r, at(0, 0, 1), NULL);
    assert_ok(qg_crowd_set_velocity(r.crowd, id, at(1.5, 0, 0), NULL));
    run_for(&r, 1);
    assert_at(r.agents.velocities[id], 1.5, 0, 0, 0.5);
    run_for(&r, 12);
    assert_near(r.agents.positions[id].x, 15.5, 0.15);
    assert_ok(qg_crowd_stop(r.crowd, id, NULL));
    run_for(&r, 1);
    assert_int_equal(r.agents.statuses[id], QG_AGENT_IDLE);
    finish(&r);
}

/* ---- Links ---- */

static void a_wide_link_carries_several_abreast_in_both_directions(void **state) {
    (void)state;
    scene_run r = start(broken_bridge(), NULL);
    send_block(&r, -8, 3, 16);
    send_block(&r, 8, 3, -16);
    run_until_all_have_left(&r, 45);
    assert_true(r.most_on_links >= 2 && r.most_waiting > 0);
    const uint32_t all = QG_EVENT_LINK_AHEAD | QG_EVENT_LINK_START | QG_EVENT_LINK_END;
    for (uint32_t id = 0; id < 18; id++) assert_int_equal(r.events[id] & all, all);
    finish(&r);
}

static void a_narrow_climb_carries_several_in_file(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -10, -4, 0, 4, 0);
    qg_scene_box(&scene, at(0, 0, -0.6), at(3, 12, 0.6));
    qg_scene_box(&scene, at(3, 0, -4), at(10, 12, 4));
    scene_run r = start(fixture_bake(&scene, NULL, NULL, 0), NULL);
    for (int i = 0; i < 7; i++) send(&r, at(-6, 0, i - 3), at(7, 12, 0));
    run_until_all_have_left(&r, 35);
    assert_true(r.most_on_links >= 3);
    finish(&r);
}

static void a_ladder_that_is_added_at_run_time_is_queued_for_in_both_directions(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -5, 0, 5, 0);
    qg_scene_box(&scene, at(0, 0, -5), at(12, 8, 5));
    scene_run r = start(bake_walking(&scene), NULL);
    for (int i = 0; i < 8; i++) {
        send(&r, at(-6, 0, i - 3.5), at(10, 8, i - 3.5));
        send(&r, at(6, 8, i - 3.5), at(-10, 0, i - 3.5));
    }
    run_for(&r, 1);
    add_ladder(&r, at(-1, 0, 0), at(-0.5, 0, 0), at(-0.5, 8, 0), at(1, 8, 0));
    run_until_all_have_left(&r, 90);
    assert_true(r.most_on_links >= 3 && r.most_waiting >= 8);
    for (uint32_t id = 0; id < 16; id++) assert_true(r.events[id] & QG_EVENT_LINK_END);
    finish(&r);
}

static void stepping_stones_are_taken_in_turns(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_slab(&scene, -16, -3, -7.5f, 3, 0);
    qg_scene_slab(&scene, -3.7f, -0.9f, -1.9f, 0.9f, 0);
    qg_scene_slab(&scene, 1.9f, -0.9f, 3.7f, 0.9f, 0);
    qg_scene_slab(&scene, 7.5f, -3, 16, 3, 0);
    scene_run r = start(fixture_bake(&scene, NULL, NULL, 0), NULL);
    send_block(&r, -12, 2, 24);
    send_block(&r, 12, 2, -24);
    run_until_all_have_left(&r, 80);
    finish(&r);
}

static void a_link_that_the_game_takes_over_stays_reserved_until_it_is_handed_back(void **state) {
    (void)state;
    qg_crowd_settings settings = QG_CROWD_SETTINGS_INIT;
    settings.manual_moves = QG_MOVE_BIT(QG_MOVE_LEAP);
    scene_run r = start(broken_bridge(), &settings);
    const qg_agent_id id = send(&r, at(-6, 0, 0), at(8, 0, 0));
    run_for(&r, 5);
    assert_int_equal(r.agents.statuses[id], QG_AGENT_TAKEN_OVER);
    qg_crossing crossing = QG_CROSSING_INIT;
    assert_true(qg_crowd_crossing(r.crowd, id, &crossing));
    const qg_agent_id other = send(&r, at(6, 0, 1), crossing.to);
    run_for(&r, 4);
    assert_true(plan_gap(r.agents.positions[other], crossing.to) >= BODY_WIDTH);
    assert_ok(qg_crowd_place(r.crowd, id, crossing.to, NULL));
    run_for(&r, 10);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

/* ---- Planning, and a changing world ---- */

static void searches_keep_to_the_budget_and_everyone_gets_a_turn(void **state) {
    (void)state;
    qg_crowd_settings settings = QG_CROWD_SETTINGS_INIT;
    settings.plans_per_tick = 4;
    scene_run r = start(field(), &settings);
    send_block(&r, -8, 4, 16);
    for (uint32_t left = 12; r.ticks < 4; left -= 4) {
        tick(&r);
        assert_int_equal(r.agents.searches, 4);
        assert_int_equal(count_with_status(&r.agents, QG_AGENT_PLANNING), left);
    }
    finish(&r);
}

static void a_crate_that_lands_on_a_group_puts_nobody_on_another(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    send_block(&r, -6, 5, 16);
    run_for(&r, 1);
    qg_obstacle crate = QG_OBSTACLE_INIT;
    crate.id = 1, crate.position = at(-4, 0, 0), crate.height = 3, crate.radius = 1.5f;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &crate, change.obstacle_count = 1;
    qg_rebuilder *rebuilder;
    assert_ok(qg_rebuilder_create(r.f.mesh, NULL, &rebuilder, NULL));
    assert_ok(qg_rebuild(rebuilder, r.f.world, &change, NULL));
    qg_rebuilder_destroy(rebuilder);
    run_until_all_have_left(&r, 30);
    assert_true(r.events[12] & QG_EVENT_MOVED);
    finish(&r);
}

static void a_crowd_waits_at_a_shut_door_and_goes_on_when_it_opens(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -14, -3, 14, 3, 0);
    float outline[8];
    const qg_volume door = box_volume(outline, 0, -4, 1, 4, 0, 7);
    const qg_settings settings = walking_settings();
    scene_run r = start(fixture_bake(&scene, &settings, &door, 1), NULL);
    send_block(&r, -8, 3, 18);
    run_for(&r, 1);
    assert_ok(qg_world_switch_polygons(r.f.world, 7, false, NULL));
    run_for(&r, 15);
    assert_int_equal(count_with_status(&r.agents, QG_AGENT_BLOCKED), 9);
    for (uint32_t id = 0; id < 9; id++) assert_true(r.agents.positions[id].x < 0);
    assert_ok(qg_world_switch_polygons(r.f.world, 7, true, NULL));
    run_for(&r, 20);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

typedef struct file_image {
    uint8_t bytes[1 << 16];
    size_t size;
} file_image;

static bool append(void *user, const void *bytes, size_t size) {
    file_image *file = user;
    if (file->size + size > sizeof file->bytes) return false;
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

static const file_image *saved(fixture f) {
    static file_image file;
    file.size = 0;
    assert_ok(qg_mesh_save(f.mesh, append, &file, NULL));
    fixture_free(&f);
    return &file;
}

/* Returns a field of which nothing is loaded yet. */
static fixture streamed_field(void) {
    const file_image *file = saved(field());
    qg_source source = QG_SOURCE_INIT;
    source.bytes = file->bytes, source.size = file->size;
    qg_mesh *mesh;
    assert_ok(qg_mesh_open(&source, NULL, &mesh, NULL));
    return fixture_of(mesh);
}

static void agents_are_lost_while_their_land_is_unloaded_and_then_go_on(void **state) {
    (void)state;
    scene_run r = start(streamed_field(), NULL);
    const qg_vec3 low = at(-20, -5, -20), high = at(20, 5, 20);
    assert_ok(qg_world_load(r.f.world, low, high, NULL));
    send_block(&r, -10, 2, 20);
    run_for(&r, 1);
    assert_ok(qg_world_unload(r.f.world, low, high, NULL));
    run_for(&r, 1);
    assert_int_equal(count_with_status(&r.agents, QG_AGENT_LOST), 4);
    assert_ok(qg_world_load(r.f.world, low, high, NULL));
    assert_ok(qg_crowd_update(r.crowd, 0, NULL));
    run_for(&r, 14);
    for (uint32_t id = 0; id < 4; id++) assert_false(r.events[id] & QG_EVENT_MOVED);
    assert_all_rest_at_their_goals(&r, 0.5);
    finish(&r);
}

static void one_whose_land_comes_back_does_not_reappear_inside_another(void **state) {
    (void)state;
    scene_run r = start(streamed_field(), NULL);
    assert_ok(qg_world_load(r.f.world, at(-20, -5, -20), at(20, 5, 20), NULL));
    const qg_agent_id sleeper = add_with(&r, at(-0.2, 0, 5), NULL);
    const qg_agent_id walker = add_with(&r, at(6, 0, 5), NULL);
    run_for(&r, 1);
    assert_ok(qg_world_unload(r.f.world, at(-20, -5, -20), at(-1, 5, 20), NULL));
    go(&r, walker, at(0.2, 0, 5));
    run_for(&r, 6);
    assert_int_equal(r.agents.statuses[sleeper], QG_AGENT_LOST);
    assert_ok(qg_world_load(r.f.world, at(-20, -5, -20), at(20, 5, 20), NULL));
    run_for(&r, 3);
    assert_int_equal(r.agents.statuses[sleeper], QG_AGENT_IDLE);
    assert_true(r.events[sleeper] & QG_EVENT_MOVED);
    finish(&r);
}

/* The crowd reorders its agents as they move, which the caller must never see. */
static void ids_and_orders_outlast_any_mix_of_calls(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 3);
    scene_run r = start(fixture_bake(&scene, NULL, NULL, 0), NULL);
    uint64_t seed = 1;
    for (uint32_t call = 0; call < 600; call++) {
        const qg_agent_id id = call * 7 % 48;
        const qg_vec3 p = random_spot(&r.f, NULL, &seed).position;
        if (count_with_status(&r.agents, QG_AGENT_NONE) > 0 || r.agents.count < 48) {
            if (overlap_at(&r.agents, r.agents.count, p) == 0 &&
                count_with_status(&r.agents, QG_AGENT_ON_LINK) == 0)
                add_with(&r, p, NULL);
        } else if (call % 11 == 0) {
            assert_true(qg_crowd_remove(r.crowd, id));
        } else {
            go(&r, id, p);
        }
        tick(&r);
    }
    run_for(&r, 90);
    for (uint32_t id = 0; id < r.agents.count; id++) {
        const qg_agent_status status = r.agents.statuses[id];
        if (status == QG_AGENT_NONE || status == QG_AGENT_BLOCKED) continue;
        assert_true(status == QG_AGENT_ARRIVED || status == QG_AGENT_IDLE);
        assert_near(distance_between(r.agents.positions[id], r.goals[id]), 0, 1);
    }
    assert_true(count_with_status(&r.agents, QG_AGENT_ARRIVED) >= 30);
    finish(&r);
}

/* ---- Threads, memory and bad calls ---- */

/* Runs the jobs one after another, last first. */
static void run_backwards(void *calls, void (*work)(void *context, uint32_t i), void *context,
                          uint32_t count) {
    ++*(int *)calls;
    while (count > 0) work(context, --count);
}

static void the_number_of_jobs_changes_no_bit(void **state) {
    (void)state;
    int calls = 0;
    qg_crowd_settings settings = QG_CROWD_SETTINGS_INIT;
    settings.threads = 5, settings.run_jobs = run_backwards, settings.user = &calls;
    scene_run runs[2] = {start(broken_bridge(), NULL), start(broken_bridge(), &settings)};
    for (int i = 0; i < 2; i++) {
        send_block(&runs[i], -8, 3, 16);
        send_block(&runs[i], 8, 3, -16);
        run_for(&runs[i], 10);
    }
    assert_true(calls >= 200);
    assert_memory_equal(runs[0].agents.positions, runs[1].agents.positions, 18 * sizeof(qg_vec3));
    finish(&runs[0]);
    finish(&runs[1]);
}

/* Adds six agents, has them cross the bridge both ways, and removes them. */
static qg_status cross_and_leave(qg_crowd *crowd) {
    qg_status status = QG_OK;
    qg_agent_id ids[6];
    for (int i = 0; i < 6 && status == QG_OK; i++) {
        const double x = i < 3 ? -5 : 5, z = i % 3 - 1;
        status = qg_crowd_add(crowd, at(x, 0, z), NULL, &ids[i], NULL);
        if (status == QG_OK) status = qg_crowd_set_goal(crowd, ids[i], at(-x, 0, z), NULL);
    }
    for (int i = 0; i < 2 && status == QG_OK; i++) status = qg_crowd_update(crowd, 6, NULL);
    for (int i = 6; i-- > 0 && status == QG_OK;) assert_true(qg_crowd_remove(crowd, ids[i]));
    return status;
}

static void any_refused_allocation_is_reported_and_a_warm_crowd_needs_none(void **state) {
    (void)state;
    const file_image *file = saved(broken_bridge());
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        fixture f = {0};
        qg_crowd *crowd = NULL;
        qg_status status = qg_mesh_load(file->bytes, file->size, &heap.allocator, &f.mesh, NULL);
        if (status == QG_OK) status = qg_world_create(f.mesh, &f.world, NULL);
        if (status == QG_OK) status = qg_crowd_create(f.world, NULL, &crowd, NULL);
        for (int i = 0; i < 2 && status == QG_OK; i++) status = cross_and_leave(crowd);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        if (status == QG_OK) {
            const size_t warm = heap.allocations;
            assert_ok(cross_and_leave(crowd));
            assert_int_equal(heap.allocations, warm);
        }
        qg_crowd_destroy(crowd);
        fixture_free(&f);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void bad_calls_name_their_fault(void **state) {
    (void)state;
    scene_run r = start(field(), NULL);
    qg_error err;
    qg_agent_id id;
    qg_agent_settings settings = QG_AGENT_SETTINGS_INIT;
    settings.radius = 0;
    assert_int_equal(qg_crowd_add(r.crowd, at(0, 0, 0), &settings, &id, &err), QG_ERR_SETTING);
    assert_contains(err.message, "radius is 0");
    assert_int_equal(qg_crowd_add(r.crowd, at(NAN, 0, 0), NULL, &id, &err), QG_ERR_ARGUMENT);
    assert_int_equal(qg_crowd_set_goal(r.crowd, 0, at(0, 0, 0), &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "agent 0 is not in the crowd");
    assert_int_equal(qg_crowd_update(r.crowd, -1, &err), QG_ERR_ARGUMENT);
    assert_false(qg_crowd_remove(r.crowd, 0));
    /* An agent far from the mesh is lost, and one whose goal is there is blocked. */
    send(&r, at(1e30, 0, 0), at(0, 0, 0));
    send(&r, at(0, 0, 0), at(0, -1e30, 1e30));
    run_for(&r, 1);
    assert_string_equal(qg_agent_status_name(r.agents.statuses[0]), "lost");
    assert_string_equal(qg_agent_status_name(r.agents.statuses[1]), "blocked");
    finish(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_agent_speeds_up_and_stops_within_its_acceleration),
        cmocka_unit_test(two_who_meet_head_on_pass_on_the_right),
        cmocka_unit_test(a_ring_crosses_its_own_centre),
        cmocka_unit_test(bodies_keep_their_own_radii_and_the_lower_priority_gives_way),
        cmocka_unit_test(those_on_another_storey_are_not_in_the_way),
        cmocka_unit_test(agents_added_in_one_spot_walk_apart),
        cmocka_unit_test(idle_agents_step_aside_and_return),
        cmocka_unit_test(many_with_one_goal_share_a_search_and_gather_round_it),
        cmocka_unit_test(a_one_lane_passage_is_taken_in_turns),
        cmocka_unit_test(two_swap_places_within_a_lane),
        cmocka_unit_test(a_door_that_a_player_blocks_is_avoided_or_reported),
        cmocka_unit_test(an_agent_with_a_velocity_goes_round_others_and_stops_at_the_edge),
        cmocka_unit_test(a_wide_link_carries_several_abreast_in_both_directions),
        cmocka_unit_test(a_narrow_climb_carries_several_in_file),
        cmocka_unit_test(a_ladder_that_is_added_at_run_time_is_queued_for_in_both_directions),
        cmocka_unit_test(stepping_stones_are_taken_in_turns),
        cmocka_unit_test(a_link_that_the_game_takes_over_stays_reserved_until_it_is_handed_back),
        cmocka_unit_test(searches_keep_to_the_budget_and_everyone_gets_a_turn),
        cmocka_unit_test(a_crate_that_lands_on_a_group_puts_nobody_on_another),
        cmocka_unit_test(a_crowd_waits_at_a_shut_door_and_goes_on_when_it_opens),
        cmocka_unit_test(agents_are_lost_while_their_land_is_unloaded_and_then_go_on),
        cmocka_unit_test(one_whose_land_comes_back_does_not_reappear_inside_another),
        cmocka_unit_test(ids_and_orders_outlast_any_mix_of_calls),
        cmocka_unit_test(the_number_of_jobs_changes_no_bit),
        cmocka_unit_test(any_refused_allocation_is_reported_and_a_warm_crowd_needs_none),
        cmocka_unit_test(bad_calls_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
