/* The follower: on the ground, through hand-placed links, and in trouble. */
#include "fixture.h"
#include "runtime/format/format.h"

#include <string.h>

enum { MUD = 1, NEAR_DOOR = 11, FAR_DOOR = 12, MOST_TICKS = 2000 };
#define SPEED 4.0f
#define TICK 0.05f

typedef struct follower_run {
    fixture f;
    qg_follower *follower;
    qg_follow_state state;
    int ticks, plans;
} follower_run;

/* A wall along x = 0 with doors at z = 0 and z = 12; and an island from x = 25 to 45. */
static fixture two_doors(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -15, -15, 15, 15, 0);
    qg_scene_plane(&scene, 25, -15, 45, 15, 0);
    qg_scene_box(&scene, at(-0.2, 0, -16), at(0.2, 4, -1));
    qg_scene_box(&scene, at(-0.2, 0, 1), at(0.2, 4, 11));
    qg_scene_box(&scene, at(-0.2, 0, 13), at(0.2, 4, 16));
    float outlines[2][8];
    const qg_volume doors[2] = {box_volume(outlines[0], -0.5f, -1.5f, 0.5f, 1.5f, 0, NEAR_DOOR),
                                box_volume(outlines[1], -0.5f, 10.5f, 0.5f, 13.5f, 0, FAR_DOOR)};
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, doors, 2);
}

/* A rope 12 m long and as wide, to the island. */
static qg_link_id add_rope(const fixture *f) {
    const qg_hand_link rope = {.from = {{14, 0, 2}, {14, 0, 14}},
                               .to = {{26, 0, 2}, {26, 0, 14}},
                               .move = QG_MOVE_USER,
                               .user_id = 7};
    qg_link_id id;
    assert_ok(qg_world_add_link(f->world, &rope, sizeof rope, &id, NULL));
    return id;
}

static follower_run start(fixture f, const qg_follower_settings *settings, qg_vec3 from,
                          qg_vec3 to) {
    follower_run r = {.f = f, .state = QG_FOLLOW_STATE_INIT};
    assert_ok(qg_follower_create(f.world, settings, &r.follower, NULL));
    assert_ok(qg_follower_place(r.follower, f.query, from, NULL));
    assert_ok(qg_follower_set_goal(r.follower, to, NULL));
    return r;
}

static void tick(follower_run *r) {
    assert_ok(qg_follower_update(r->follower, r->f.query, SPEED, TICK, &r->state, NULL));
    assert_true(++r->ticks < MOST_TICKS);
    r->plans += (r->state.events & QG_EVENT_PLANNED) != 0;
}

static void run_for(follower_run *r, int ticks) {
    while (ticks-- > 0) tick(r);
}

static void run_until(follower_run *r, uint32_t event) {
    for (tick(r); !(r->state.events & event);) tick(r);
}

static void finish(follower_run *r) {
    qg_follower_destroy(r->follower);
    fixture_free(&r->f);
}

static void it_walks_at_its_speed_and_reports_its_progress(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 0, -6), at(8, 0, -6));
    const qg_path path = checked_path(&r.f, at(-8, 0, -6), at(8, 0, -6), NULL);
    for (tick(&r); r.state.status == QG_FOLLOW_WALKING; tick(&r)) {
        const double walked = r.ticks * (double)TICK * SPEED;
        assert_near(r.state.distance_left, path.length - walked, 1e-3);
        assert_near(r.state.seconds_left, r.state.distance_left / SPEED, 1e-4);
        assert_near(r.state.progress, walked / path.length, 1e-4);
        assert_near(distance_between(r.state.velocity, at(0, 0, 0)), SPEED, 0.4);
    }
    assert_int_equal(r.state.events, QG_EVENT_ARRIVED);
    assert_int_equal(r.ticks, (int)ceilf(path.length / SPEED / TICK));
    assert_at(r.state.spot.position, 8, 0, -6, 0.01);
    tick(&r);
    assert_true(r.state.status == QG_FOLLOW_ARRIVED && r.state.events == 0 && r.plans == 1);
    finish(&r);
}

static void it_is_lost_until_placed_and_idle_without_a_goal(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 50, 0), at(8, 0, 0));
    tick(&r);
    assert_int_equal(r.state.status, QG_FOLLOW_LOST);
    assert_ok(qg_follower_place(r.follower, r.f.query, at(-8, 0, 0), NULL));
    run_for(&r, 5);
    qg_follower_stop(r.follower);
    run_for(&r, 5);
    assert_int_equal(r.state.status, QG_FOLLOW_IDLE);
    assert_at(r.state.spot.position, -7, 0, 0, 0.01);
    assert_ok(qg_follower_set_goal(r.follower, at(500, 0, 0), NULL));
    tick(&r);
    assert_true(r.state.status == QG_FOLLOW_BLOCKED && r.state.events == QG_EVENT_BLOCKED);
    finish(&r);
}

static void a_link_is_announced_then_started_then_ended(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(4, 0, 8), at(36, 0, 8));
    const qg_link_id rope = add_rope(&r.f);
    qg_crossing crossing = QG_CROSSING_INIT;
    run_until(&r, QG_EVENT_LINK_AHEAD);
    assert_true(qg_follower_crossing(r.follower, &crossing) && crossing.link == rope);
    assert_int_equal(r.state.next_move, QG_MOVE_USER);
    assert_near(r.state.seconds_left, 0.525, 0.026);
    run_until(&r, QG_EVENT_LINK_START);
    assert_at(r.state.spot.position, 14, 0, 8, 0.01);
    run_for(&r, 30);
    assert_true(r.state.status == QG_FOLLOW_ON_LINK && r.state.move == QG_MOVE_USER);
    assert_near(r.state.progress, 0.5, 0.02);
    run_until(&r, QG_EVENT_LINK_END);
    assert_at(r.state.spot.position, 26, 0, 8, 0.01);
    run_until(&r, QG_EVENT_ARRIVED);
    assert_in_range(r.ticks, 160, 161); /* 32 m: no time is lost at the link's ends */
    assert_false(qg_follower_crossing(r.follower, &crossing));
    finish(&r);
}

static void seeds_spread_a_group_along_a_wide_link(void **state) {
    (void)state;
    fixture f = two_doors();
    (void)add_rope(&f);
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    int in_third[3] = {0};
    float z[60];
    for (uint32_t i = 0; i < 60; i++) {
        settings.seed = 1 + i % 30;
        follower_run r = start(f, &settings, at(10, 0, 8), at(28, 0, 8));
        run_until(&r, QG_EVENT_LINK_START);
        z[i] = r.state.spot.position.z;
        assert_near(z[i], 8, 1.501);
        assert_near(z[i], z[i % 30], 0);
        in_third[(z[i] > 7.5f) + (z[i] > 8.5f)]++;
        qg_follower_destroy(r.follower);
    }
    assert_true(in_third[0] >= 8 && in_third[1] >= 8 && in_third[2] >= 8);
    fixture_free(&f);
}

static void planning_at_every_tick_does_not_keep_it_from_its_link(void **state) {
    (void)state;
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    for (settings.seed = 1; settings.seed <= 8; settings.seed++) {
        follower_run r = start(two_doors(), &settings, at(10, 0, 8), at(28, 0, 8));
        (void)add_rope(&r.f);
        for (; !(r.state.events & QG_EVENT_LINK_START); tick(&r))
            assert_ok(qg_follower_set_filter(r.follower, NULL, NULL));
        assert_int_equal(r.plans, r.ticks);
        assert_near(r.state.spot.position.z, 8, 1.5);
        finish(&r);
    }
}

static void each_goal_reached_is_an_event_however_near_it_was(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(5, 0, 5), at(5, 0, 5));
    for (int i = 0; i < 3; i++) {
        assert_ok(qg_follower_set_goal(r.follower, at(5 + 0.05 * i, 0, 5), NULL));
        tick(&r);
        assert_int_equal(r.state.events, QG_EVENT_PLANNED | QG_EVENT_ARRIVED);
    }
    finish(&r);
}

static void the_game_can_take_over_a_link_and_hand_the_character_back(void **state) {
    (void)state;
    for (int always = 0; always < 2; always++) {
        qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
        settings.manual_moves = always ? QG_MOVE_BIT(QG_MOVE_USER) : 0;
        follower_run r = start(two_doors(), &settings, at(4, 0, 8), at(36, 0, 8));
        (void)add_rope(&r.f);
        assert_false(qg_follower_take_over(r.follower));
        run_until(&r, QG_EVENT_LINK_START);
        assert_true(always || qg_follower_take_over(r.follower));
        run_for(&r, 200);
        assert_int_equal(r.state.status, QG_FOLLOW_TAKEN_OVER);
        assert_ok(qg_follower_place(r.follower, r.f.query, at(26.5, 0, 8.4), NULL));
        tick(&r);
        assert_int_equal(r.state.events, QG_EVENT_LINK_END);
        assert_at(r.state.spot.position, 26.7, 0, 8.39, 0.01);
        run_until(&r, QG_EVENT_ARRIVED);
        assert_int_equal(r.plans, 1);
        finish(&r);
    }
}

static void a_game_that_plays_climbs_up_itself_is_also_handed_climbs_over(void **state) {
    (void)state;
    static const qg_move manual[] = {QG_MOVE_CLIMB_UP, QG_MOVE_CLIMB_OVER, QG_MOVE_CLIMB_DOWN};
    for (int i = 0; i < 3; i++) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, -6, -4, 6, 4, 0);
        qg_scene_box(&scene, at(0, 0, -5), at(0.3, 5, 5));
        qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
        settings.manual_moves = QG_MOVE_BIT(manual[i]);
        follower_run r =
            start(fixture_bake(&scene, NULL, NULL, 0), &settings, at(-4, 0, 0), at(4, 0, 0));
        run_until(&r, QG_EVENT_LINK_START);
        run_for(&r, 400);
        assert_int_equal(r.state.status, i < 2 ? QG_FOLLOW_TAKEN_OVER : QG_FOLLOW_ARRIVED);
        finish(&r);
    }
}

static void steering_gives_a_velocity_and_the_paths_corners(void **state) {
    (void)state;
    const qg_vec3 from = {-8, 0, -6}, to = {8, 0, -6};
    follower_run r = start(two_doors(), NULL, from, to);
    assert_ok(qg_follower_steer(r.follower, r.f.query, from, SPEED, TICK, &r.state, NULL));
    const qg_path path = checked_path(&r.f, from, to, NULL);
    qg_vec3 corners[16];
    size_t count;
    assert_ok(qg_follower_corners(r.follower, r.f.query, corners, 16, &count, NULL));
    assert_int_equal(count, path.point_count - 1);
    for (size_t i = 0; i < count; i++)
        assert_near(distance_between(corners[i], path.points[i + 1]), 0, 1e-4);
    const double scale = SPEED / distance_between(from, corners[0]);
    assert_at(r.state.velocity, (corners[0].x + 8) * scale, 0, (corners[0].z + 6) * scale, 1e-3);
    assert_at(r.state.spot.position, -8, 0, -6, 0.01); /* it has not moved by itself */
    finish(&r);
}

static void a_push_is_recovered_from_even_after_arriving(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 0, -6), at(8, 0, -6));
    run_for(&r, 10);
    assert_ok(qg_follower_place(r.follower, r.f.query, at(-6, 0, -5.5), NULL));
    run_for(&r, 10);
    assert_int_equal(r.plans, 1);
    assert_ok(qg_follower_place(r.follower, r.f.query, at(3, 0, 13), NULL)); /* over the wall */
    tick(&r);
    assert_near(r.state.distance_left, hypot(5, 19) - 0.2, 0.01);
    run_until(&r, QG_EVENT_ARRIVED);
    assert_ok(qg_follower_place(r.follower, r.f.query, at(9, 0, -6), NULL));
    run_until(&r, QG_EVENT_ARRIVED);
    assert_at(r.state.spot.position, 8, 0, -6, 0.01);
    finish(&r);
}

static void a_moving_goal_is_caught_without_a_plan_at_every_tick(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-14, 0, -10), at(12, 0, -10));
    for (int i = 0; i < 100; i++) {
        assert_ok(qg_follower_set_goal(r.follower, at(12, 0, -10 + 0.1 * (i + 1)), NULL));
        tick(&r);
    }
    assert_in_range(r.plans, 2, 10);
    run_until(&r, QG_EVENT_ARRIVED);
    assert_at(r.state.spot.position, 12, 0, 0, 0.01);
    finish(&r);
}

static void it_goes_round_a_door_that_shuts_and_waits_at_the_last(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 0, 0), at(8, 0, 0));
    run_for(&r, 10);
    assert_ok(qg_world_switch_polygons(r.f.world, FAR_DOOR, false, NULL));
    tick(&r);
    assert_int_equal(r.plans, 1); /* that door is not on its way */
    assert_ok(qg_world_switch_polygons(r.f.world, NEAR_DOOR, false, NULL));
    run_until(&r, QG_EVENT_BLOCKED);
    /* The door stands out from the wall, so the nearest point is a radius to one side of it. */
    const qg_vec3 end = r.state.spot.position;
    assert_at(at(end.x, end.y, fabsf(end.z)), -0.6, 0, 2, 0.21);
    assert_ok(qg_follower_place(r.follower, r.f.query, at(-0.3, 0, 0), NULL)); /* a nudge */
    run_for(&r, 20);
    assert_true(r.state.status == QG_FOLLOW_BLOCKED && !r.state.complete);
    assert_ok(qg_world_switch_polygons(r.f.world, FAR_DOOR, true, NULL));
    tick(&r);
    assert_true(r.state.complete && r.state.distance_left > 20);
    run_until(&r, QG_EVENT_ARRIVED);
    finish(&r);
}

static float judge_by_lock(void *user, const qg_link_offer *offer) {
    (void)offer;
    return *(const bool *)user ? -1.0f : 0.0f;
}

static void it_never_starts_a_link_that_was_removed_or_locked(void **state) {
    (void)state;
    for (int by_lock = 0; by_lock < 2; by_lock++) {
        follower_run r = start(two_doors(), NULL, at(4, 0, 8), at(36, 0, 8));
        const qg_link_id rope = add_rope(&r.f);
        bool locked = false;
        qg_filter filter = default_filter();
        filter.judge_link = judge_by_lock;
        filter.user = &locked;
        assert_ok(qg_follower_set_filter(r.follower, &filter, NULL));
        run_until(&r, QG_EVENT_LINK_AHEAD);
        locked = by_lock;
        if (!by_lock) assert_ok(qg_world_remove_link(r.f.world, rope, NULL));
        run_until(&r, QG_EVENT_BLOCKED | QG_EVENT_LINK_START);
        assert_int_equal(r.state.status, QG_FOLLOW_BLOCKED);
        finish(&r);
    }
}

static void it_finishes_a_link_that_is_removed_under_it(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(4, 0, 8), at(36, 0, 8));
    const qg_link_id rope = add_rope(&r.f);
    run_until(&r, QG_EVENT_LINK_START);
    assert_ok(qg_world_remove_link(r.f.world, rope, NULL));
    run_until(&r, QG_EVENT_ARRIVED);
    assert_int_equal(r.plans, 1);
    finish(&r);
}

static void it_takes_a_path_that_the_game_searched_for(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 0, 0.3), at(-8, 0, 9));
    const qg_vec3 goals[2] = {{12, 0, 12}, {8, 0, -3}};
    qg_path path = QG_PATH_INIT;
    assert_int_equal(qg_follower_take_path(r.follower, r.f.query, NULL), QG_ERR_ARGUMENT);
    assert_ok(qg_find_path_to_any(r.f.query, at(-9, 0, 0.3), goals, 2, NULL, &path, NULL));
    assert_ok(qg_follower_take_path(r.follower, r.f.query, NULL));
    tick(&r);
    assert_at(r.state.spot.position, -7.8, 0, 0.3, 0.03);
    run_until(&r, QG_EVENT_ARRIVED);
    assert_at(r.state.spot.position, 8, 0, -3, 0.01);
    assert_int_equal(r.plans, 1);
    finish(&r);
}

static void followers_finish_random_trips_over_mud_and_links_even_100_km_out(void **state) {
    (void)state;
    qg_filter filter = default_filter();
    filter.area_cost[MUD] = 1.5f;
    for (int far = 0; far < 2; far++) {
        const float x = far ? 100000 : 0;
        qg_scene scene = {0};
        build_town(&scene, 3);
        qg_scene_shift(&scene, 0, at(x, 0, 0));
        float outline[8];
        const qg_volume mud = box_volume(outline, x - 12, -25, x + 16, 3, MUD, 0);
        fixture f = fixture_bake(&scene, NULL, &mud, 1);
        (void)add_teleport(&f, at(x - 34, 0, -34), at(x + 34, 0, 34), 0);
        uint64_t seed = 3;
        for (uint32_t i = 0; i < 100; i++) {
            const qg_spot from = random_spot(&f, NULL, &seed), to = random_spot(&f, NULL, &seed);
            follow_trip(&f, from, to.position, &filter, i % 2, i);
        }
        fixture_free(&f);
    }
}

static void pushed_off_a_road_it_steps_back_on_and_does_not_turn_back(void **state) {
    (void)state;
    const float goals[] = {23, 45}; /* in the polygon that it is pushed into, and in the next */
    for (int i = 0; i < 2; i++) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, 0, 0, 50, 25, 0);
        float outline[8];
        const qg_volume mud = box_volume(outline, -1, 10.01f, 51, 26, MUD, 0);
        follower_run r =
            start(fixture_bake(&scene, NULL, &mud, 1), NULL, at(2, 0, 12), at(goals[i], 0, 12));
        qg_filter filter = default_filter();
        filter.area_cost[MUD] = 3;
        assert_ok(qg_follower_set_filter(r.follower, &filter, NULL));
        run_for(&r, 50);
        const float x = r.state.spot.position.x;
        assert_ok(qg_follower_place(r.follower, r.f.query, at(x, 0, 10.3), NULL));
        run_for(&r, 20);
        assert_at(r.state.spot.position, x + 3.8, 0, 10, 0.1);
        finish(&r);
    }
}

static void a_link_that_is_called_off_says_so(void **state) {
    (void)state;
    for (int reason = 0; reason < 3; reason++) {
        follower_run r = start(two_doors(), NULL, at(4, 0, 8), at(36, 0, 8));
        const qg_link_id rope = add_rope(&r.f);
        run_until(&r, QG_EVENT_LINK_AHEAD);
        if (reason == 0) assert_ok(qg_world_remove_link(r.f.world, rope, NULL));
        if (reason == 1) assert_ok(qg_follower_set_goal(r.follower, at(4, 0, 0), NULL));
        if (reason == 2) qg_follower_stop(r.follower);
        tick(&r);
        assert_true(r.state.events & QG_EVENT_LINK_CANCELLED);
        tick(&r);
        assert_false(r.state.events & QG_EVENT_LINK_CANCELLED);
        finish(&r);
    }
}

static void a_target_in_mid_air_is_chased_on_the_ground(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-14, 0, -10), at(12, 5, -3));
    run_until(&r, QG_EVENT_BLOCKED);
    assert_at(r.state.spot.position, 12, 0, -3, 0.01);
    assert_ok(qg_follower_set_goal(r.follower, at(16, 9, 5), NULL)); /* over the chasm */
    run_until(&r, QG_EVENT_BLOCKED);
    assert_at(r.state.spot.position, nearest(&r.f, at(16, 0, 5), NULL).position.x, 0, 5, 0.01);
    assert_ok(qg_follower_set_goal(r.follower, at(12, 0, 5), NULL));
    run_until(&r, QG_EVENT_ARRIVED);
    finish(&r);
}

static void steering_into_a_slide_rounds_a_sharp_corner_from_a_hair_short_of_it(void **state) {
    (void)state;
    /* A block whose corners stay square, because no radius rounds them. */
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 12, 12, 0);
    qg_scene_box(&scene, at(-3.99, 0, -3.99), at(3.99, 4, 3.99));
    qg_settings settings = walking_settings();
    settings.radius = settings.ledge_radius = settings.max_deviation = 0;
    settings.cell_size = 0.2f;
    const qg_vec3 goal = {4, 0, 2};
    follower_run r = start(fixture_bake(&scene, &settings, NULL, 0), NULL, at(0, 0, -4), goal);
    for (int hairs = 1; hairs <= 12; hairs++) {
        qg_spot feet = {.position = at(4 - hairs * 2e-5, 0, -4)};
        assert_ok(qg_follower_place(r.follower, r.f.query, feet.position, NULL));
        for (int ticks = 0; plan_between(feet.position, goal) > 0.2; ticks++) {
            assert_true(ticks < 100);
            const qg_vec3 p = feet.position;
            assert_ok(qg_follower_steer(r.follower, r.f.query, p, 1.5f, TICK, &r.state, NULL));
            const qg_vec3 v = r.state.velocity;
            assert_ok(qg_move_along_surface(
                r.f.query, feet, at(p.x + v.x * TICK, 0, p.z + v.z * TICK), NULL, &feet, NULL));
        }
    }
    finish(&r);
}

static void a_blocked_follower_plans_only_when_a_way_may_have_opened(void **state) {
    (void)state;
    for (int on_island = 0; on_island < 2; on_island++) {
        follower_run r =
            start(two_doors(), NULL, at(on_island ? 4 : -4, 0, 0), at(on_island ? 36 : 8, 0, 0));
        assert_ok(qg_world_switch_polygons(r.f.world, NEAR_DOOR, false, NULL));
        assert_ok(qg_world_switch_polygons(r.f.world, FAR_DOOR, false, NULL));
        run_until(&r, QG_EVENT_BLOCKED);
        for (int i = 0; i < 6; i++) {
            assert_ok(qg_world_switch_polygons(r.f.world, 99, i % 2, NULL));
            assert_ok(qg_world_switch_links(r.f.world, 99, i % 2, NULL));
            /* No door leads to the island. */
            if (on_island) assert_ok(qg_world_switch_polygons(r.f.world, FAR_DOOR, i % 2, NULL));
            tick(&r);
        }
        assert_int_equal(r.plans, 1);
        assert_ok(qg_world_switch_links(r.f.world, 7, false, NULL));
        (void)add_rope(&r.f);
        run_for(&r, 3);
        assert_ok(on_island ? qg_world_switch_links(r.f.world, 7, true, NULL)
                            : qg_world_switch_polygons(r.f.world, FAR_DOOR, true, NULL));
        run_until(&r, QG_EVENT_ARRIVED);
        finish(&r);
    }
}

static void followers_plan_in_turn_within_the_budget_and_none_starves(void **state) {
    (void)state;
    enum { COUNT = 12 };
    fixture f = two_doors();
    assert_ok(qg_query_set_plan_budget(f.query, 100, NULL));
    follower_run runs[COUNT];
    for (int i = 0; i < COUNT; i++) runs[i] = start(f, NULL, at(-12, 0, i - 6), at(12, 0, -8));
    int total = 0;
    for (int ticks = 0; ticks < 40; ticks++) {
        const int before = total;
        for (int i = 0; i < COUNT; i++) {
            /* The goal jumps to and fro, so each wants a new plan at every tick. */
            assert_ok(qg_follower_set_goal(runs[i].follower, at(12, 0, -2 * (ticks % 7)), NULL));
            assert_ok(qg_follower_set_filter(runs[i].follower, NULL, NULL));
            tick(&runs[i]);
            const bool has_planned = runs[i].state.events & QG_EVENT_PLANNED;
            assert_int_equal(runs[i].state.planning, !has_planned);
            total += has_planned;
        }
        assert_in_range(total - before, 1, 4);
    }
    for (int i = 0; i < COUNT; i++) {
        assert_in_range(runs[i].plans, runs[0].plans - 1, runs[0].plans);
        assert_true(runs[i].state.spot.position.x > -7); /* it walked while it waited */
        qg_follower_destroy(runs[i].follower);
    }
    fixture_free(&f);
}

static void a_long_search_runs_over_ticks_even_if_the_game_uses_the_query(void **state) {
    (void)state;
    for (int interrupts = 0; interrupts < 2; interrupts++) {
        follower_run r = start(two_doors(), NULL, at(-12, 0, -8), at(12, 0, -8));
        assert_ok(qg_query_set_plan_budget(r.f.query, 1, NULL));
        tick(&r);
        assert_true(r.state.planning && r.state.status == QG_FOLLOW_WALKING);
        while (r.state.planning) {
            if (interrupts) (void)checked_path(&r.f, at(3, 0, 3), at(5, 0, 5), NULL);
            tick(&r);
        }
        assert_true(interrupts ? r.ticks == 2 : r.ticks > 3);
        /* While it waits for the next plan it walks on, but not into the door that has shut. */
        while (r.state.spot.position.x < -1.5f) tick(&r);
        assert_ok(qg_world_switch_polygons(r.f.world, NEAR_DOOR, false, NULL));
        for (; r.state.spot.position.z < 10; tick(&r)) assert_true(r.state.spot.position.x < -0.3f);
        run_until(&r, QG_EVENT_ARRIVED);
        assert_at(r.state.spot.position, 12, 0, -8, 0.01);
        finish(&r);
    }
}

static void while_it_waits_for_a_plan_it_keeps_out_of_newly_forbidden_ground(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -40, -40, 40, 40, 0);
    float outline[8];
    const qg_volume mud = box_volume(outline, -2, -30, 2, 30, MUD, 0);
    follower_run r = start(fixture_bake(&scene, NULL, &mud, 1), NULL, at(-3, 0, 0), at(30, 0, 0));
    tick(&r);
    qg_filter filter = default_filter();
    filter.forbidden_areas = 1 << MUD;
    filter.forbidden_moves = QG_MOVE_BIT(QG_MOVE_LEAP); /* or it would leap the strip */
    assert_ok(qg_query_set_plan_budget(r.f.query, 1, NULL));
    assert_ok(qg_follower_set_filter(r.follower, &filter, NULL));
    for (tick(&r); r.state.status != QG_FOLLOW_ARRIVED; tick(&r))
        assert_false(fabsf(r.state.spot.position.x) < 1.7f && fabsf(r.state.spot.position.z) < 29);
    finish(&r);
}

typedef struct saved_bytes {
    uint8_t bytes[1024];
    size_t size;
} saved_bytes;

static bool keep_bytes(void *user, const void *bytes, size_t size) {
    saved_bytes *saved = user;
    assert_true(size <= sizeof saved->bytes);
    memcpy(saved->bytes, bytes, size);
    saved->size = size;
    return true;
}

static saved_bytes save(const qg_follower *follower) {
    saved_bytes saved;
    assert_ok(qg_follower_save(follower, keep_bytes, &saved, NULL));
    return saved;
}

/* Two platforms, with a leap down between them. */
static fixture two_platforms(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -8, -3, 0, 3, 1);
    qg_scene_plane(&scene, 2, -3, 8, 3, 0);
    return fixture_bake(&scene, NULL, NULL, 0);
}

static void saved_at_any_tick_it_goes_on_alike_in_another_world(void **state) {
    (void)state;
    fixture f = two_platforms(), other = two_platforms();
    int in_air = 0;
    for (int saved_at = 0; saved_at < 55; saved_at++) {
        follower_run a = start(f, NULL, at(-3, 1, 0), at(5, 0, 0));
        follower_run b = {.f = other, .state = QG_FOLLOW_STATE_INIT};
        run_for(&a, saved_at);
        in_air += a.state.status == QG_FOLLOW_ON_LINK;
        const saved_bytes saved = save(a.follower);
        assert_ok(qg_follower_load(other.query, saved.bytes, saved.size, NULL, &b.follower, NULL));
        const uint32_t repeated = QG_EVENT_PLANNED | QG_EVENT_LINK_AHEAD;
        while (a.ticks < 70) {
            tick(&a);
            tick(&b);
            assert_int_equal(a.state.status, b.state.status);
            assert_int_equal(a.state.events & ~repeated, b.state.events & ~repeated);
            assert_near(distance_between(a.state.spot.position, b.state.spot.position), 0, 0.01);
        }
        assert_int_equal(b.state.status, QG_FOLLOW_ARRIVED);
        qg_follower_destroy(a.follower);
        qg_follower_destroy(b.follower);
    }
    assert_true(in_air > 5);
    fixture_free(&f);
    fixture_free(&other);
}

static void damaged_bytes_are_refused_or_give_a_sound_follower(void **state) {
    (void)state;
    follower_run r = start(two_platforms(), NULL, at(-3, 1, 0), at(5, 0, 0));
    run_until(&r, QG_EVENT_LINK_START);
    run_for(&r, 2);
    const saved_bytes good = save(r.follower);
    qg_follower *loaded;
    qg_error err;
    for (size_t i = 0; i < good.size; i++) {
        assert_int_equal(qg_follower_load(r.f.query, good.bytes, i, NULL, &loaded, &err),
                         QG_ERR_FORMAT);
        for (int bit = 0; bit < 8; bit++) {
            saved_bytes bad = good;
            bad.bytes[i] ^= (uint8_t)(1 << bit);
            assert_int_equal(qg_follower_load(r.f.query, bad.bytes, bad.size, NULL, &loaded, &err),
                             QG_ERR_FORMAT);
            /* With the checksum mended, it is up to the checks on each field. */
            const uint32_t checksum = qg_crc32(bad.bytes, bad.size - 4);
            for (size_t k = 0; k < 4; k++)
                bad.bytes[bad.size - 4 + k] = (uint8_t)(checksum >> 8 * k);
            if (qg_follower_load(r.f.query, bad.bytes, bad.size, NULL, &loaded, &err) != QG_OK) {
                assert_null(loaded);
                continue;
            }
            for (int ticks = 0; ticks < 4; ticks++) {
                assert_ok(qg_follower_update(loaded, r.f.query, SPEED, 0.3f, &r.state, NULL));
                assert_true(isfinite(r.state.spot.position.x) && isfinite(r.state.progress));
            }
            qg_follower_destroy(loaded);
        }
    }
    finish(&r);
}

static void bad_settings_and_ticks_are_refused_by_name(void **state) {
    (void)state;
    follower_run r = start(two_doors(), NULL, at(-8, 0, 0), at(8, 0, 0));
    fixture other = fixture_of(r.f.mesh);
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.gravity = 0;
    qg_follower *none;
    qg_error err;
    assert_int_equal(qg_follower_create(r.f.world, &settings, &none, &err), QG_ERR_SETTING);
    assert_contains(err.message, "gravity");
    assert_int_equal(qg_follower_update(r.follower, r.f.query, -1, TICK, &r.state, &err),
                     QG_ERR_ARGUMENT);
    assert_contains(err.message, "speed");
    assert_int_equal(qg_follower_update(r.follower, other.query, 1, TICK, &r.state, &err),
                     QG_ERR_ARGUMENT);
    assert_contains(err.message, "another world");
    assert_int_equal(qg_follower_set_goal(r.follower, at(0, NAN, 0), NULL), QG_ERR_ARGUMENT);
    assert_ok(qg_follower_update(r.follower, r.f.query, 0, 0, &r.state, NULL));
    assert_at(r.state.velocity, 0, 0, 0, 0);
    assert_ok(qg_follower_update(r.follower, r.f.query, 1e30f, 1e30f, &r.state, NULL));
    assert_int_equal(r.state.status, QG_FOLLOW_ARRIVED);
    other.mesh = NULL;
    fixture_free(&other);
    finish(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_at_its_speed_and_reports_its_progress),
        cmocka_unit_test(it_is_lost_until_placed_and_idle_without_a_goal),
        cmocka_unit_test(a_link_is_announced_then_started_then_ended),
        cmocka_unit_test(seeds_spread_a_group_along_a_wide_link),
        cmocka_unit_test(planning_at_every_tick_does_not_keep_it_from_its_link),
        cmocka_unit_test(each_goal_reached_is_an_event_however_near_it_was),
        cmocka_unit_test(the_game_can_take_over_a_link_and_hand_the_character_back),
        cmocka_unit_test(a_game_that_plays_climbs_up_itself_is_also_handed_climbs_over),
        cmocka_unit_test(steering_gives_a_velocity_and_the_paths_corners),
        cmocka_unit_test(a_push_is_recovered_from_even_after_arriving),
        cmocka_unit_test(a_moving_goal_is_caught_without_a_plan_at_every_tick),
        cmocka_unit_test(it_goes_round_a_door_that_shuts_and_waits_at_the_last),
        cmocka_unit_test(it_never_starts_a_link_that_was_removed_or_locked),
        cmocka_unit_test(it_finishes_a_link_that_is_removed_under_it),
        cmocka_unit_test(it_takes_a_path_that_the_game_searched_for),
        cmocka_unit_test(followers_finish_random_trips_over_mud_and_links_even_100_km_out),
        cmocka_unit_test(pushed_off_a_road_it_steps_back_on_and_does_not_turn_back),
        cmocka_unit_test(a_link_that_is_called_off_says_so),
        cmocka_unit_test(a_target_in_mid_air_is_chased_on_the_ground),
        cmocka_unit_test(steering_into_a_slide_rounds_a_sharp_corner_from_a_hair_short_of_it),
        cmocka_unit_test(a_blocked_follower_plans_only_when_a_way_may_have_opened),
        cmocka_unit_test(followers_plan_in_turn_within_the_budget_and_none_starves),
        cmocka_unit_test(a_long_search_runs_over_ticks_even_if_the_game_uses_the_query),
        cmocka_unit_test(while_it_waits_for_a_plan_it_keeps_out_of_newly_forbidden_ground),
        cmocka_unit_test(saved_at_any_tick_it_goes_on_alike_in_another_world),
        cmocka_unit_test(damaged_bytes_are_refused_or_give_a_sound_follower),
        cmocka_unit_test(bad_settings_and_ticks_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
