/* The jams that a crowd must get out of. Each scene is run at several angles, which cut its floor
 * into different polygons and links. */
#include "crowd_run.h"

static const float angles[] = {0, 27, 131};
static float angle; /* of the present run */

#define FOR_EACH_ANGLE for (size_t turn = 0; turn < 3 && (angle = angles[turn], true); turn++)

static qg_vec3 place(double x, double y, double z) {
    return qg_rotated(at(x, y, z), angle);
}

static qg_vec3 unturned(const scene_run *r, qg_agent_id id) {
    return qg_rotated(r->agents.positions[id], -angle);
}

static scene_run start_turned(qg_scene *scene, bool has_links) {
    qg_scene_rotate(scene, 0, angle);
    return start(has_links ? fixture_bake(scene, NULL, NULL, 0) : bake_walking(scene), NULL);
}

/* Sends `columns` by `rows` agents, from (x, y, 0) on along the x axis, to one goal. */
static void send_group(scene_run *r, double x, double y, int columns, int rows, qg_vec3 goal) {
    for (int i = 0; i < columns; i++)
        for (int k = 0; k < rows; k++)
            send(r, place(x + 1.1 * i, y, 1.1 * (k - (rows - 1) / 2.0)), goal);
}

/* Two yards, joined by a strip of floor from x = -`half` to `half`. */
static qg_scene yards(float width, float half) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -half - 12, -8, -half, 8, 0);
    qg_scene_plane(&scene, half, -8, half + 12, 8, 0);
    qg_scene_plane(&scene, -half, -width / 2, half, width / 2, 0);
    return scene;
}

/* A yard, and a lane that runs from it along the x axis, from 0 to `length`. */
static qg_scene blind_alley(float length) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -10, -5, 0, 5, 0);
    qg_scene_plane(&scene, 0, -0.7f, length, 0.7f, 0);
    return scene;
}

/* ---- Homes in lanes ---- */

static void a_file_in_a_blind_alley_reverses_its_order(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = blind_alley(9);
        scene_run r = start_turned(&scene, false);
        for (int i = 0; i < 4; i++) send(&r, place(2 + 2 * i, 0, 0), place(8 - 2 * i, 0, 0));
        run_for(&r, 35);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void idle_agents_come_out_of_a_bent_alley_to_let_another_in(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = blind_alley(5.7f);
        qg_scene_plane(&scene, 4.3f, 0.7f, 5.7f, 6, 0);
        scene_run r = start_turned(&scene, false);
        add_with(&r, place(2.5, 0, 0), NULL);
        add_with(&r, place(5, 0, 2.5), NULL);
        send(&r, place(-5, 0, 0), place(5, 0, 5));
        run_for(&r, 45);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void those_who_go_deepest_enter_a_blind_alley_first(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = blind_alley(9);
        scene_run r = start_turned(&scene, false);
        for (int i = 0; i < 4; i++) send(&r, place(-4 - 1.2 * i, 0, 0), place(3 + 1.5 * i, 0, 0));
        while (r.ticks < 300) {
            tick(&r);
            for (uint32_t id = 0; id < 3; id++)
                assert_true(unturned(&r, id).x < 2 || unturned(&r, id).x < unturned(&r, id + 1).x);
        }
        assert_true(r.most_waiting >= 3);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

/* ---- Those who have settled ---- */

static void one_who_is_pushed_into_a_nook_comes_out_of_it(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        /* The lane to the second yard branches off just before the alley's end. */
        qg_scene scene = blind_alley(5);
        qg_scene_plane(&scene, 3.3f, 0.7f, 4.7f, 3, 0);
        qg_scene_plane(&scene, 1, 3, 9, 9, 0);
        scene_run r = start_turned(&scene, false);
        add_with(&r, place(4.2, 0, 0), NULL);
        send_group(&r, -6, 0, 1, 1, place(5, 0, 7));
        run_for(&r, 25);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void walkers_do_not_drive_idle_agents_along_a_wall(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = yards(4.4f, 6);
        scene_run r = start_turned(&scene, false);
        for (int i = 0; i < 6; i++) add_with(&r, place(i - 3, 0, 1.5), NULL);
        send(&r, place(-5.5, 0, 1.5), place(5.5, 0, 1.5));
        while (r.ticks < 200) {
            tick(&r);
            for (uint32_t id = 0; id < 6; id++)
                assert_near(unturned(&r, id).x, (double)id - 3, 1.2);
        }
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void a_group_comes_to_rest_round_a_goal_in_a_corner(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = yards(2, 0.5f);
        scene_run r = start_turned(&scene, false);
        send_group(&r, -8, 0, 5, 5, place(11.5, 0, 7));
        run_for(&r, 45);
        assert_all_rest_at_their_goals(&r, 6.5);
        finish(&r);
    }
}

/* ---- Being held up ---- */

static void one_of_high_priority_lets_out_another_who_is_cornered_on_its_goal(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = blind_alley(4);
        scene_run r = start_turned(&scene, false);
        qg_agent_settings settings = QG_AGENT_SETTINGS_INIT;
        settings.priority = 9;
        go(&r, add_with(&r, place(2, 0, 0), &settings), place(3.3, 0, 0));
        send(&r, place(3.3, 0, 0), place(-6, 0, 2));
        run_for(&r, 40);
        assert_all_rest_at_their_goals(&r, 0.5);
        finish(&r);
    }
}

static void nobody_is_stuck_in_a_crush_that_is_draining(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = yards(2.4f, 0.5f);
        scene_run r = start_turned(&scene, false);
        send_group(&r, -11, 0, 8, 10, place(10, 0, 0));
        uint32_t stuck = 0;
        while (r.ticks < 360) {
            tick(&r);
            stuck += count_with_status(&r.agents, QG_AGENT_STUCK);
        }
        assert_int_equal(stuck, 0);
        finish(&r);
    }
}

static void a_group_says_that_it_is_stuck_while_a_player_blocks_its_only_door(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = yards(1.3f, 0.3f);
        scene_run r = start_turned(&scene, false);
        send_group(&r, -6, 0, 3, 3, place(8, 0, 0));
        const qg_agent_id player = add_with(&r, place(0, 0, 0), NULL);
        assert_ok(qg_crowd_move(r.crowd, player, place(0, 0, 0), at(0, 0, 0), NULL));
        bool said_so[9] = {false};
        while (r.ticks < 1200) {
            tick(&r);
            for (uint32_t id = 0; id < 9; id++)
                said_so[id] |= r.agents.statuses[id] == QG_AGENT_STUCK;
        }
        for (uint32_t id = 0; id < 9; id++) assert_true(said_so[id]);
        qg_crowd_remove(r.crowd, player);
        run_until_all_have_left(&r, 85);
        finish(&r);
    }
}

static void all_go_straight_to_another_door_when_a_player_blocks_theirs(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = {0};
        qg_scene_plane(&scene, -24, -12, 24, 12, 0);
        qg_scene_box(&scene, at(0, 0, -13), at(0.3, 4, -0.6));
        qg_scene_box(&scene, at(0, 0, 0.6), at(0.3, 4, 7.4));
        qg_scene_box(&scene, at(0, 0, 8.6), at(0.3, 4, 13));
        scene_run r = start_turned(&scene, false);
        send_group(&r, -6, 0, 2, 3, place(6, 0, 0));
        const qg_agent_id player = add_with(&r, place(0, 0, 0), NULL);
        assert_ok(qg_crowd_move(r.crowd, player, place(0, 0, 0), at(0, 0, 0), NULL));
        while (r.ticks < 1100) {
            tick(&r);
            for (uint32_t id = 0; id < player; id++) assert_true(unturned(&r, id).x > -7);
        }
        assert_int_equal(count_with_status(&r.agents, QG_AGENT_ARRIVED), 6);
        finish(&r);
    }
}

/* ---- Links ---- */

/* Two yards, from each of which a pier reaches toward the other. */
static qg_scene piers(float width) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, -16, -6, -6, 6, 0);
    qg_scene_slab(&scene, -6, -width / 2, -2, width / 2, 0);
    qg_scene_slab(&scene, 2, -width / 2, 6, width / 2, 0);
    qg_scene_slab(&scene, 6, -6, 16, 6, 0);
    return scene;
}

static void a_jumper_walks_up_to_the_edge_while_another_is_in_the_air(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = piers(1.8f);
        scene_run r = start_turned(&scene, true);
        send_group(&r, -11, 0, 2, 4, place(13, 0, 0));
        uint32_t early_turns = 0;
        while (r.ticks < 400) {
            tick(&r);
            for (uint32_t id = 0; id < 8; id++)
                early_turns += r.agents.events[id] & QG_EVENT_LINK_AHEAD &&
                               count_with_status(&r.agents, QG_AGENT_ON_LINK) > 0;
        }
        assert_true(early_turns >= 4);
        for (uint32_t id = 0; id < 8; id++) assert_true(r.events[id] & QG_EVENT_LINK_END);
        finish(&r);
    }
}

static void two_crowds_cross_between_narrow_piers(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        qg_scene scene = piers(2.6f);
        scene_run r = start_turned(&scene, true);
        send_group(&r, -11, 0, 4, 4, place(15, 0, 0));
        send_group(&r, 8, 0, 4, 4, place(-15, 0, 0));
        run_until_all_have_left(&r, 70);
        finish(&r);
    }
}

static void a_long_file_on_a_ladder_makes_way_for_one_who_goes_down(void **state) {
    (void)state;
    angle = angles[1];
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -5, 0, 5, 0);
    qg_scene_box(&scene, at(0, 0, -5), at(12, 8, 5));
    scene_run r = start_turned(&scene, false);
    add_ladder(&r, place(-1, 0, 0), place(-0.5, 0, 0), place(-0.5, 8, 0), place(1, 8, 0));
    send_group(&r, -8, 0, 5, 6, place(10, 8, 0));
    run_for(&r, 3);
    const qg_agent_id alone = send(&r, place(3, 8, 3), place(-10, 0, 4));
    run_for(&r, 30);
    assert_true(r.events[alone] & QG_EVENT_LINK_START);
    finish(&r);
}

static void a_platform_where_several_ways_meet_is_not_filled_up(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        /* The far pier is reached by a one-lane passage. */
        qg_scene scene = {0};
        qg_scene_slab(&scene, -18, -6, -8, 6, 0);
        qg_scene_slab(&scene, -8, -1.5f, -2, 1.5f, 0);
        qg_scene_slab(&scene, 2, -1.5f, 9, 1.5f, 0);
        qg_scene_slab(&scene, 9, -0.7f, 12, 0.7f, 0);
        qg_scene_slab(&scene, 12, -6, 22, 6, 0);
        scene_run r = start_turned(&scene, true);
        send_group(&r, -14, 0, 4, 6, place(21, 0, 0));
        send_group(&r, 14, 0, 4, 6, place(-17, 0, 0));
        run_until_all_have_left(&r, 130);
        finish(&r);
    }
}

static void two_full_decks_do_not_wait_for_each_other(void **state) {
    (void)state;
    FOR_EACH_ANGLE {
        /* Each half of a broken bridge is cut off from its yard, as it is by a crate at its foot.
         */
        qg_scene scene = {0};
        qg_scene_slab(&scene, -22, -6, -10, 6, 0);
        qg_scene_slab(&scene, -7.5f, -1.5f, -2, 1.5f, 0);
        qg_scene_slab(&scene, 2, -1.5f, 7.5f, 1.5f, 0);
        qg_scene_slab(&scene, 10, -6, 22, 6, 0);
        scene_run r = start_turned(&scene, true);
        send_group(&r, -16, 0, 3, 6, place(21, 0, 0));
        send_group(&r, 14, 0, 3, 6, place(-21, 0, 0));
        run_until_all_have_left(&r, 100);
        assert_true((float)r.longest_lull * TICK < 6);
        finish(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_in_a_blind_alley_reverses_its_order),
        cmocka_unit_test(idle_agents_come_out_of_a_bent_alley_to_let_another_in),
        cmocka_unit_test(those_who_go_deepest_enter_a_blind_alley_first),
        cmocka_unit_test(one_who_is_pushed_into_a_nook_comes_out_of_it),
        cmocka_unit_test(walkers_do_not_drive_idle_agents_along_a_wall),
        cmocka_unit_test(a_group_comes_to_rest_round_a_goal_in_a_corner),
        cmocka_unit_test(one_of_high_priority_lets_out_another_who_is_cornered_on_its_goal),
        cmocka_unit_test(nobody_is_stuck_in_a_crush_that_is_draining),
        cmocka_unit_test(a_group_says_that_it_is_stuck_while_a_player_blocks_its_only_door),
        cmocka_unit_test(all_go_straight_to_another_door_when_a_player_blocks_theirs),
        cmocka_unit_test(a_jumper_walks_up_to_the_edge_while_another_is_in_the_air),
        cmocka_unit_test(two_crowds_cross_between_narrow_piers),
        cmocka_unit_test(a_long_file_on_a_ladder_makes_way_for_one_who_goes_down),
        cmocka_unit_test(a_platform_where_several_ways_meet_is_not_filled_up),
        cmocka_unit_test(two_full_decks_do_not_wait_for_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
