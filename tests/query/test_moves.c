/* Moves at run time: their timing, hand-placed tracks, the stamina budget, and the test of a move.
 */
#include "fixture.h"

#include <stdio.h>

#define JUMP QG_MOVE_USER
#define LADDER (QG_MOVE_USER + 5)
#define TICK 0.01f
enum { DOOR = 9 };

static qg_settings table_of(uint32_t type, float rise, float reach, float fall, float speed) {
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    settings.moves[settings.move_count++] =
        (qg_named_move){.name = "move",
                        .type = type,
                        .rise = rise,
                        .reach = reach,
                        .fall = fall,
                        .ratio = type == QG_TYPE_GLIDE ? 3.0f : 0.0f,
                        .factor = 1,
                        .penalty = 1,
                        .speed = speed};
    return settings;
}

/* Two platforms, `gap` apart from x = 0 on. The first is `height` above the second. */
static fixture two_platforms(float gap, float height, const qg_settings *settings) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, -6, -3, 0, 3, height);
    qg_scene_slab(&scene, gap, -3, gap + 6, 3, 0);
    float outline[8];
    qg_volume door = box_volume(outline, gap / 2 - 0.1f, -4, gap / 2 + 0.1f, 4, 0, DOOR);
    door.top = 9;
    return fixture_bake(&scene, settings, &door, 1);
}

/* What a follower did on a trip's links. */
typedef struct flight {
    double seconds, fastest_fall, walked;
    qg_crossing crossing;
} flight;

static flight fly(const fixture *f, qg_vec3 from, qg_vec3 to, float speed,
                  const qg_filter *filter) {
    qg_follower *follower = NULL;
    qg_follow_state now = QG_FOLLOW_STATE_INIT;
    flight seen = {.crossing = QG_CROSSING_INIT};
    assert_ok(qg_follower_create(f->world, NULL, &follower, NULL));
    assert_ok(qg_follower_set_filter(follower, filter, NULL));
    assert_ok(qg_follower_place(follower, f->query, from, NULL));
    assert_ok(qg_follower_set_goal(follower, to, NULL));
    for (int tick = 0; now.status != QG_FOLLOW_ARRIVED; tick++) {
        assert_true(tick < 20000);
        assert_ok(qg_follower_update(follower, f->query, speed, TICK, &now, NULL));
        if (now.status != QG_FOLLOW_ON_LINK) {
            seen.walked += (double)(speed * TICK);
            continue;
        }
        assert_true(qg_follower_crossing(follower, &seen.crossing));
        seen.seconds += (double)TICK;
        seen.fastest_fall = fmax(seen.fastest_fall, (double)-now.velocity.y);
    }
    qg_follower_destroy(follower);
    return seen;
}

static void a_glide_has_its_own_speed_however_slowly_the_glider_walks(void **state) {
    (void)state;
    const qg_settings settings = table_of(QG_TYPE_GLIDE, 0.5f, 25, 0, 5);
    fixture f = two_platforms(15, 8, &settings);
    const flight seen = fly(&f, at(-3, 8, 0), at(18, 0, 0), 0.5f, NULL);
    assert_int_equal(seen.crossing.type, QG_TYPE_GLIDE);
    const double descent = distance_between(seen.crossing.apex, seen.crossing.to);
    const double hop = sqrt(2 * (double)(seen.crossing.apex.y - seen.crossing.from.y) / 9.81);
    assert_near(seen.seconds, hop + descent / 5, 0.03);
    fixture_free(&f);
}

static void a_slow_walker_does_not_hang_in_the_air(void **state) {
    (void)state;
    const qg_settings settings = table_of(QG_TYPE_DROP, 0, 3, 5, 0);
    fixture f = two_platforms(1.5f, 4, &settings);
    const flight seen = fly(&f, at(-3, 4, 0), at(4, 0, 0), 0.3f, NULL);
    assert_int_equal(seen.crossing.shape, QG_TRACK_RISE_CROSS_FALL);
    assert_in_range(100 * seen.seconds, 90, 150); /* The fall alone takes 0.9 s. */
    fixture_free(&f);
}

static void a_jump_that_is_placed_by_hand_is_timed_as_a_leap(void **state) {
    (void)state;
    const qg_settings settings = table_of(QG_TYPE_JUMP, 1, 2, 0, 0);
    fixture f = two_platforms(6, 0, &settings);
    const qg_vec3 from = at(-1, 0, 0), to = at(7, 0, 0);
    const qg_hand_link jump = {.from = {from, from}, .to = {to, to}, .move = JUMP};
    assert_ok(qg_world_add_link(f.world, &jump, sizeof jump, NULL, NULL));
    assert_near(fly(&f, from, to, 1, NULL).seconds, sqrt(8 / 9.81), 0.03);
    fixture_free(&f);
}

static void a_climber_who_lets_go_of_a_wall_falls(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -5, -3, 5, 3, 0);
    qg_scene_box(&scene, at(-0.15, 0, -6), at(0.15, 5, 6));
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    const flight seen = fly(&f, at(-3, 0, 0), at(3, 0, 0), 2, NULL);
    assert_int_equal(seen.crossing.move, QG_MOVE_CLIMB_OVER);
    assert_near(seen.fastest_fall, sqrt(2 * 9.81 * 5), 0.5);
    fixture_free(&f);
}

static const qg_hand_link ladder = {.from = {{5, 0, 0}, {5, 0, 0}},
                                    .to = {{-1, 4, 0}, {-1, 4, 0}},
                                    .move = LADDER,
                                    .two_way = 1,
                                    .speed = 2.5f,
                                    .via_count = 2,
                                    .via = {{4, 0, 6}, {0, 4, 6}}};

static void a_hand_placed_link_follows_its_points_at_its_speed(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_slab(&scene, -6, -3, 0, 3, 4);
    qg_scene_slab(&scene, 4, -3, 10, 3, 0);
    qg_input input = qg_scene_input(&scene);
    input.links = &ladder;
    input.link_count = 1;
    const qg_settings settings = walking_settings();
    qg_mesh *mesh = NULL;
    assert_ok(qg_bake(&input, &settings, NULL, &mesh, NULL));
    assert_ok(qg_mesh_save_file(mesh, "test_moves_ladder.qgnav", NULL));
    qg_mesh_destroy(mesh);
    assert_ok(qg_mesh_load_file("test_moves_ladder.qgnav", NULL, &mesh, NULL));
    assert_int_equal(remove("test_moves_ladder.qgnav"), 0);
    fixture f = fixture_of(mesh);
    const double length = 2 * sqrt(37) + sqrt(32);
    const flight up = fly(&f, at(7, 0, 0), at(-3, 4, 0), 1, NULL),
                 down = fly(&f, at(-3, 4, 0), at(7, 0, 0), 1, NULL);
    assert_at(up.crossing.points[1], 4, 0, 6, 0.01);
    assert_at(down.crossing.points[1], 0, 4, 6, 0.01);
    assert_near(up.seconds, length / 2.5, 0.03);
    assert_near(checked_path(&f, at(7, 0, 0), at(-3, 4, 0), NULL).cost, 4 + length, 0.05);
    fixture_free(&f);
    qg_scene_free(&scene);
}

static void a_shut_door_closes_a_track_but_not_one_that_goes_round_it(void **state) {
    (void)state;
    const qg_settings settings = walking_settings();
    fixture f = two_platforms(4, 4, &settings);
    assert_ok(qg_world_switch_polygons(f.world, DOOR, false, NULL));
    qg_hand_link link = ladder;
    link.via[0].z = link.via[1].z = 3;
    assert_ok(qg_world_add_link(f.world, &link, sizeof link, NULL, NULL));
    assert_int_equal(checked_path(&f, at(7, 0, 0), at(-3, 4, 0), NULL).status, QG_PATH_PARTIAL);
    assert_ok(qg_world_add_link(f.world, &ladder, sizeof ladder, NULL, NULL));
    assert_int_equal(checked_path(&f, at(7, 0, 0), at(-3, 4, 0), NULL).status, QG_PATH_COMPLETE);
    link.via[1].x = NAN;
    assert_int_equal(qg_world_add_link(f.world, &link, sizeof link, NULL, NULL), QG_ERR_LINK);
    fixture_free(&f);
}

/* Goes along a path's legs, and fails if they overdraw the filter's budget. */
static void check_budget(const fixture *f, const qg_path *path, const qg_filter *filter) {
    double left = (double)(filter->stamina - filter->stamina_spent);
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const qg_vec3 a = path->points[leg], b = path->points[leg + 1];
        qg_crossing track = QG_CROSSING_INIT;
        if (!qg_path_crossing(f->query, leg, &track))
            left = fmin(left + plan_between(a, b) * (double)filter->stamina_recovery,
                        (double)filter->stamina);
        else
            left -=
                track.move == QG_MOVE_CLIMB_OVER ? (double)track.length : distance_between(a, b);
        assert_true(left > -0.01);
    }
}

static void add_rope(const fixture *f, qg_vec3 from, qg_vec3 to, float cost) {
    const qg_hand_link rope = {.from = {from, from}, .to = {to, to}, .move = LADDER, .cost = cost};
    assert_ok(qg_world_add_link(f->world, &rope, sizeof rope, NULL, NULL));
}

static void a_tired_character_rests_or_goes_round_whichever_is_cheaper(void **state) {
    (void)state;
    /* Three islands in a row. The middle one is reached by a rope of 8 m, or by one of 6 m that
     * costs 20 more; the last, by a rope of 8 m. */
    qg_scene scene = {0};
    for (int i = 0; i < 3; i++)
        qg_scene_plane(&scene, 10.0f * (float)i - 3, -3, 10.0f * (float)i + 3, 3, 0);
    const qg_settings settings = walking_settings();
    fixture f = fixture_bake(&scene, &settings, NULL, 0);
    add_rope(&f, at(1, 0, 0), at(9, 0, 0), 0);
    add_rope(&f, at(2, 0, 0), at(8, 0, 0), 20);
    add_rope(&f, at(11, 0, 0), at(19, 0, 0), 0);
    const struct {
        float stamina, recovery, cost;
    } cases[] = {{16.5f, 0, 20},      {14.5f, 0, 40}, {10, 0.5f, 20 + 10},
                 {10, 0.1f, 40 + 37}, {12, 0, -1},    {7.9f, 1, -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        qg_filter filter = default_filter();
        filter.stamina = cases[i].stamina;
        filter.stamina_recovery = cases[i].recovery;
        bool reachable = false;
        assert_ok(qg_can_reach(f.query, at(0, 0, 0), at(20, 0, 0), &filter, &reachable, NULL));
        assert_int_equal(reachable, cases[i].cost > 0);
        const qg_path path = checked_path(&f, at(0, 0, 0), at(20, 0, 0), &filter);
        check_budget(&f, &path, &filter);
        assert_int_equal(path.status, reachable ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
        if (!reachable) continue;
        assert_near(path.cost, cases[i].cost, 0.1);
        const double walk = plan_length(&path) - (cases[i].cost < 40 ? 16 : 14);
        assert_near(fly(&f, at(0, 0, 0), at(20, 0, 0), 4, &filter).walked, walk, 0.5);
    }
    fixture_free(&f);
}

static void no_path_in_a_town_overdraws_its_budget(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 3);
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    uint64_t seed = 1;
    size_t dearer = 0;
    for (int trip = 0; trip < 120; trip++) {
        qg_filter filter = default_filter();
        qg_filter_set_shortest(&filter);
        const qg_vec3 a = random_spot(&f, NULL, &seed).position,
                      b = random_spot(&f, NULL, &seed).position;
        const qg_path fresh = checked_path(&f, a, b, &filter);
        filter.stamina = 25;
        filter.stamina_spent = 22;
        filter.stamina_recovery = trip % 2 ? 0.1f : 0.0f;
        const qg_path tired = checked_path(&f, a, b, &filter);
        check_budget(&f, &tired, &filter);
        /* No link is longer than the whole budget, so one who recovers can go anywhere. */
        if (filter.stamina_recovery > 0) assert_int_equal(tired.status, fresh.status);
        dearer += tired.cost > fresh.cost + 0.5f;
    }
    assert_true(dearer >= 10);
    fixture_free(&f);
}

static qg_move_verdict verdict_of(qg_tester *tester, const fixture *f, uint32_t moves, qg_vec3 from,
                                  qg_vec3 to) {
    qg_move_verdict verdict = QG_VERDICT_POSSIBLE;
    qg_crossing track = QG_CROSSING_INIT;
    assert_ok(qg_test_move(tester, f->query, moves, from, to, NULL, &verdict, &track, NULL));
    assert_non_null(qg_move_verdict_name(verdict));
    if (verdict != QG_VERDICT_POSSIBLE) return verdict;
    assert_near(distance_between(track.from, from) + distance_between(track.to, to), 0, 0.1);
    assert_true(moves & QG_MOVE_BIT(track.move));
    return verdict;
}

static bool is_seen(qg_tester *tester, const fixture *f, qg_vec3 from, qg_vec3 to) {
    bool clear = false;
    assert_ok(qg_line_of_sight(tester, f->query, from, to, NULL, &clear, NULL));
    return clear;
}

static void a_move_and_a_sight_follow_doors_and_obstacles(void **state) {
    (void)state;
    const qg_settings settings = table_of(QG_TYPE_JUMP, 1.5f, 9, 2, 0);
    fixture f = two_platforms(4, 0, &settings);
    qg_tester *tester = NULL;
    assert_ok(qg_tester_create(f.mesh, &tester, NULL));
    const qg_vec3 a = at(-2, 0, 1), b = at(6.5, 0, -1), eye = at(-2, 1.5, 1),
                  target = at(6.5, 1.5, -1);
    const uint32_t jump = QG_MOVE_BIT(JUMP);
    assert_int_equal(verdict_of(tester, &f, jump, a, b), QG_VERDICT_POSSIBLE);
    assert_int_equal(verdict_of(tester, &f, jump, b, a), QG_VERDICT_POSSIBLE);
    assert_int_equal(verdict_of(tester, &f, jump, a, at(7.5, 0, -1)), QG_VERDICT_OUT_OF_REACH);
    assert_int_equal(verdict_of(tester, &f, jump, a, at(2, 0, 0)), QG_VERDICT_OFF_MESH);
    assert_int_equal(verdict_of(tester, &f, ~jump, a, b), QG_VERDICT_NO_SUCH_MOVE);
    assert_true(is_seen(tester, &f, eye, target));
    assert_false(is_seen(tester, &f, eye, at(-2, -3, 1)));
    assert_ok(qg_world_switch_polygons(f.world, DOOR, false, NULL));
    assert_int_equal(verdict_of(tester, &f, jump, a, b), QG_VERDICT_SHUT_DOOR);
    assert_false(is_seen(tester, &f, eye, target));
    assert_true(is_seen(tester, &f, at(-2, 10, 0), at(6, 10, 0)));
    assert_ok(qg_world_switch_polygons(f.world, DOOR, true, NULL));

    qg_obstacle pillar = QG_OBSTACLE_INIT;
    pillar.id = 1, pillar.position = at(2.25, 0, 0), pillar.radius = 0.5f, pillar.height = 3;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &pillar, change.obstacle_count = 1;
    qg_rebuilder *rebuilder = NULL;
    assert_ok(qg_rebuilder_create(f.mesh, NULL, &rebuilder, NULL));
    assert_ok(qg_rebuild(rebuilder, f.world, &change, NULL));
    assert_int_equal(verdict_of(tester, &f, jump, a, b), QG_VERDICT_NO_TRACK);
    assert_int_equal(verdict_of(tester, &f, jump, at(-2, 0, 2), at(6, 0, 2)), QG_VERDICT_POSSIBLE);
    assert_false(is_seen(tester, &f, eye, target));
    assert_true(is_seen(tester, &f, at(-2, 3.5, 1), at(6.5, 3.5, -1)));
    qg_rebuilder_destroy(rebuilder);
    qg_tester_destroy(tester);
    fixture_free(&f);
}

static void the_built_in_kinds_can_be_tested_too(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -9, -9, 9, 9, 0);
    qg_scene_box(&scene, at(0, 0, -5), at(4, 2, -1));
    qg_scene_box(&scene, at(0, 0, 1), at(4, 8, 5));
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    fixture f = fixture_bake(&scene, &settings, NULL, 0);
    qg_tester *tester = NULL;
    assert_ok(qg_tester_create(f.mesh, &tester, NULL));
    const uint32_t climb = QG_MOVE_BIT(QG_MOVE_CLIMB_UP);
    assert_int_equal(verdict_of(tester, &f, ~climb, at(-1.5, 0, -3), at(1, 2, -3)),
                     QG_VERDICT_POSSIBLE);
    assert_int_equal(verdict_of(tester, &f, ~climb, at(1, 2, -3), at(-1.5, 0, -3)),
                     QG_VERDICT_POSSIBLE);
    assert_int_equal(verdict_of(tester, &f, ~0U, at(-6, 0, 0), at(-3, 0, 0)), QG_VERDICT_POSSIBLE);
    assert_int_equal(verdict_of(tester, &f, climb, at(-0.7, 0, 3), at(0.7, 8, 3)),
                     QG_VERDICT_POSSIBLE);
    assert_int_not_equal(verdict_of(tester, &f, ~climb, at(-0.7, 0, 3), at(0.7, 8, 3)),
                         QG_VERDICT_POSSIBLE);
    qg_tester_destroy(tester);
    fixture_free(&f);
}

/* A server must not refuse a move that a path gave to the player. */
static void every_baked_track_passes_the_test_of_its_move(void **state) {
    (void)state;
    for (int is_named = 0; is_named < 2; is_named++) {
        qg_scene scene = {0};
        build_town(&scene, 4);
        qg_settings settings = is_named ? qg_hero_settings() : (qg_settings)QG_SETTINGS_INIT;
        settings.flags = QG_KEEP_SPANS;
        fixture f = fixture_bake(&scene, &settings, NULL, 0);
        qg_tester *tester = NULL;
        assert_ok(qg_tester_create(f.mesh, &tester, NULL));
        int tracks = 0;
        for (qg_link_id link = 0; (link = qg_next_link(f.world, link)) != 0;)
            for (int i = 0; i <= 4; i++, tracks++) {
                qg_crossing c = QG_CROSSING_INIT;
                qg_link_crossing(f.world, link, (float)i / 4, &c);
                qg_move_verdict verdict;
                assert_ok(qg_test_move(tester, f.query, QG_MOVE_BIT(c.move), c.from, c.to, NULL,
                                       &verdict, NULL, NULL));
                assert_int_equal(verdict, QG_VERDICT_POSSIBLE);
            }
        assert_true(tracks > 500);
        qg_tester_destroy(tester);
        fixture_free(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glide_has_its_own_speed_however_slowly_the_glider_walks),
        cmocka_unit_test(a_slow_walker_does_not_hang_in_the_air),
        cmocka_unit_test(a_jump_that_is_placed_by_hand_is_timed_as_a_leap),
        cmocka_unit_test(a_climber_who_lets_go_of_a_wall_falls),
        cmocka_unit_test(a_hand_placed_link_follows_its_points_at_its_speed),
        cmocka_unit_test(a_shut_door_closes_a_track_but_not_one_that_goes_round_it),
        cmocka_unit_test(a_tired_character_rests_or_goes_round_whichever_is_cheaper),
        cmocka_unit_test(no_path_in_a_town_overdraws_its_budget),
        cmocka_unit_test(a_move_and_a_sight_follow_doors_and_obstacles),
        cmocka_unit_test(the_built_in_kinds_can_be_tested_too),
        cmocka_unit_test(every_baked_track_passes_the_test_of_its_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
