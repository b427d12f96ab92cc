/* Places within a cost, margins, and what lies beyond an edge. */
#include "fixture.h"

#include <math.h>

enum { MUD = 1, DOOR = 5, MOST_PLACES = 4096 };

static qg_costed_spot places[MOST_PLACES];

static size_t places_within(const fixture *f, qg_spot start, float max_cost, float spacing,
                            const qg_filter *filter) {
    size_t count;
    assert_ok(qg_places_within(f->query, start, max_cost, spacing, filter, places, MOST_PLACES,
                               &count, NULL));
    assert_true(count <= MOST_PLACES);
    for (size_t i = 1; i < count; i++) assert_true(places[i - 1].cost <= places[i].cost);
    return count;
}

static fixture town(void) {
    qg_scene scene = {0};
    build_town(&scene, 3);
    float outline[8];
    const qg_volume mud = box_volume(outline, -12, -25, 16, 3, MUD, 0);
    return fixture_bake(&scene, NULL, &mud, 1);
}

/* A floor that ends in drops, with a block on it, and a wall along x = 10 with a narrow door. */
static fixture yard(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -15, -15, 20, 15, 0);
    qg_scene_box(&scene, at(-4, 0, -4), at(4, 9, 4));
    qg_scene_box(&scene, at(9.8, 0, -16), at(10.2, 9, -0.8));
    qg_scene_box(&scene, at(9.8, 0, 0.8), at(10.2, 9, 16));
    float outline[8];
    const qg_volume door = box_volume(outline, 9.5f, -1, 10.5f, 1, 0, DOOR);
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, &door, 1);
}

static void in_the_open_the_places_are_a_disc_of_the_grid(void **state) {
    (void)state;
    fixture f = yard();
    const qg_spot start = {.position = {-10, 0, 0}};
    size_t expected = 0;
    for (int x = -4; x < 4; x++)
        for (int z = -4; z < 4; z++) expected += hypot(x + 0.5, z + 0.5) <= 4;
    assert_int_equal(places_within(&f, start, 4, 1, NULL), expected);
    for (size_t i = 0; i < expected; i++)
        assert_near(places[i].cost, plan_between(places[i].spot.position, start.position), 1e-4);
    qg_costed_spot few[3];
    size_t count;
    assert_ok(qg_places_within(f.query, start, 4, 1, NULL, few, 3, &count, NULL));
    assert_int_equal(count, expected);
    assert_near(few[2].cost, sqrt(0.5), 1e-4);
    /* A fine grid has far more places than the caller has room for, and gives the cheapest. */
    assert_ok(qg_places_within(f.query, start, 4, 0.05f, NULL, few, 3, &count, NULL));
    assert_near((double)count, 3.14159 * 4 * 4 / (0.05 * 0.05), 50);
    assert_near(few[2].cost, 0.025 * sqrt(2), 1e-4);
    /* Nothing is beyond a shut door. */
    assert_ok(qg_world_switch_polygons(f.world, DOOR, false, NULL));
    count = places_within(&f, start, 100, 1, NULL);
    for (size_t i = 0; i < count; i++) assert_true(places[i].spot.position.x < 10);
    qg_error err;
    assert_int_equal(qg_places_within(f.query, start, 4, 0.001f, NULL, NULL, 0, &count, &err),
                     QG_ERR_ARGUMENT);
    assert_contains(err.message, "spacing");
    fixture_free(&f);
}

static void each_place_costs_what_a_path_to_it_does(void **state) {
    (void)state;
    fixture f = town();
    uint64_t seed = 5;
    size_t by_link = 0;
    for (int trial = 0; trial < 12; trial++) {
        const bool walks = trial % 2;
        const qg_filter filter = walks ? walking_filter() : default_filter();
        const qg_spot start = random_spot(&f, NULL, &seed);
        const size_t count = places_within(&f, start, 25, trial % 3 ? 2.0f : 0.0f, &filter);
        for (size_t i = 0; i < count; i++) {
            const qg_path path = checked_path(&f, start.position, places[i].spot.position, &filter);
            assert_int_equal(path.status, QG_PATH_COMPLETE);
            assert_true(places[i].cost <= 25);
            /* A link is crossed at one of a few points of its width. */
            assert_near(places[i].cost, path.cost, walks ? 1e-3 : 2);
            assert_true(!walks || places[i].links == 0);
            by_link += places[i].links > 0;
        }
        /* No polygon that a path reaches within the cost is left out. */
        const size_t polygons = places_within(&f, start, 25, 0, &filter);
        for (int i = 0; i < 50; i++) {
            const qg_spot goal = random_spot(&f, NULL, &seed);
            const qg_path path = checked_path(&f, start.position, goal.position, &filter);
            if (path.status != QG_PATH_COMPLETE || path.cost > (walks ? 25 : 23)) continue;
            size_t k = 0;
            while (k < polygons && places[k].spot.polygon != goal.polygon) k++;
            assert_true(k < polygons && places[k].cost <= path.cost + (walks ? 1e-3f : 2));
        }
    }
    assert_true(by_link > 0);
    fixture_free(&f);
}

static qg_edge_kind kind_near(const fixture *f, qg_vec3 p) {
    qg_wall wall;
    assert_ok(qg_nearest_wall(f->query, (qg_spot){.position = p}, 3, NULL, &wall, NULL));
    return qg_wall_kind(f->world, &wall);
}

static void an_edge_is_a_wall_a_drop_or_a_shut_door(void **state) {
    (void)state;
    fixture f = yard();
    assert_int_equal(kind_near(&f, at(-5, 0, 0)), QG_EDGE_WALL);
    assert_int_equal(kind_near(&f, at(-14, 0, 0)), QG_EDGE_DROP);
    assert_int_equal(kind_near(&f, at(-10, 0, 9)), QG_EDGE_UNKNOWN); /* there is none so near */
    assert_ok(qg_world_switch_polygons(f.world, DOOR, false, NULL));
    assert_int_equal(kind_near(&f, at(8.5, 0, 0)), QG_EDGE_POLYGON);
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    for (qg_polygon_id id = qg_next_polygon(f.world, 0); id; id = qg_next_polygon(f.world, id)) {
        assert_true(qg_polygon_get_info(f.world, id, &info));
        for (uint32_t k = 0; k < info.corner_count; k++)
            assert_int_equal(qg_polygon_edge_kind(f.world, id, k, 0.5f) != QG_EDGE_POLYGON,
                             info.open_edges >> k & 1);
        assert_int_equal(qg_polygon_edge_kind(f.world, id, info.corner_count, 0), QG_EDGE_UNKNOWN);
    }
    fixture_free(&f);
}

static double room_at(const fixture *f, qg_vec3 p) {
    qg_wall wall;
    assert_ok(qg_nearest_wall(f->query, (qg_spot){.position = p}, 5, NULL, &wall, NULL));
    return wall.polygon ? wall.distance : 5;
}

/* Returns the least room along a path, leaving out what is within `skip` of its ends. */
static double least_room(const fixture *f, const qg_path *path, double skip) {
    double least = HUGE_VAL;
    for (size_t i = 1; i < path->point_count; i++)
        for (int k = 0; k < 64; k++) {
            const qg_vec3 a = path->points[i - 1], b = path->points[i];
            const qg_vec3 p =
                at(a.x + (b.x - a.x) * (k / 64.0), a.y, a.z + (b.z - a.z) * (k / 64.0));
            if (plan_between(p, path->points[0]) > skip &&
                plan_between(p, path->points[path->point_count - 1]) > skip)
                least = fmin(least, room_at(f, p));
        }
    return least;
}

static void a_path_keeps_each_margin_from_its_own_kind_of_edge(void **state) {
    (void)state;
    fixture f = yard();
    qg_filter walls = default_filter(), drops = default_filter();
    walls.wall_margin = drops.drop_margin = 1;
    const qg_vec3 trips[2][2] = {{{-6, 0, -3}, {6, 0, -2}}, {{-14.5f, 0, -9}, {-14.5f, 0, 9}}};
    for (int by_drop = 0; by_drop < 2; by_drop++) {
        const qg_vec3 from = trips[by_drop][0], to = trips[by_drop][1];
        const float shortest = checked_path(&f, from, to, NULL).length;
        assert_near(checked_path(&f, from, to, by_drop ? &walls : &drops).length, shortest, 1e-3);
        const qg_path path = checked_path(&f, from, to, by_drop ? &drops : &walls);
        assert_near(least_room(&f, &path, 2), 1.1, 0.101);
        assert_true(path.length < shortest + 4 && path.point_count < 16);
        assert_near(path.cost, path.length, 1e-3);
    }
    /* A door that is too narrow for the margin is taken in the middle. */
    const qg_path path = checked_path(&f, at(7, 0, 8), at(14, 0, 8), &walls);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_true(least_room(&f, &path, 2) > 0.75 * room_at(&f, at(10, 0, 0)));
    fixture_free(&f);
}

static void a_follower_keeps_the_margin_too(void **state) {
    (void)state;
    fixture f = yard();
    qg_filter filter = default_filter();
    filter.wall_margin = 1;
    for (int steers = 0; steers < 2; steers++) {
        qg_follower *follower;
        qg_vec3 p = {-8, 0, -3};
        assert_ok(qg_follower_create(f.world, NULL, &follower, NULL));
        assert_ok(qg_follower_set_filter(follower, &filter, NULL));
        assert_ok(qg_follower_place(follower, f.query, p, NULL));
        assert_ok(qg_follower_set_goal(follower, at(7, 0, -2), NULL));
        qg_follow_state now = QG_FOLLOW_STATE_INIT;
        for (int ticks = 0; now.status != QG_FOLLOW_ARRIVED; ticks++) {
            assert_true(ticks < 130);
            assert_ok(steers ? qg_follower_steer(follower, f.query, p, 4, 0.05f, &now, NULL)
                             : qg_follower_update(follower, f.query, 4, 0.05f, &now, NULL));
            p = steers ? at(p.x + now.velocity.x * 0.05, 0, p.z + now.velocity.z * 0.05)
                       : now.spot.position;
            assert_true(room_at(&f, p) > 0.95);
        }
        qg_follower_destroy(follower);
    }
    fixture_free(&f);
}

static void with_margins_random_trips_stay_sound_and_end_where_they_did(void **state) {
    (void)state;
    fixture f = town();
    uint64_t seed = 7;
    int roomy = 0, walks = 0;
    for (uint32_t i = 0; i < 120; i++) {
        qg_filter filter = i % 3 ? walking_filter() : default_filter();
        filter.area_cost[MUD] = i % 3 ? 1 : 1.5f;
        const qg_spot from = random_spot(&f, NULL, &seed), to = random_spot(&f, NULL, &seed);
        const qg_path plain = checked_path(&f, from.position, to.position, &filter);
        const qg_vec3 end = plain.points[plain.point_count - 1];
        filter.wall_margin = filter.drop_margin = i % 3 ? 0.3f : 0.1f * (float)(1 + i % 20);
        const qg_path path = checked_path(&f, from.position, to.position, &filter);
        assert_int_equal(path.status, plain.status);
        assert_near(distance_between(path.points[path.point_count - 1], end), 0, 1e-4);
        assert_true(path.cost >= plain.cost - 0.05f);
        if (i % 3) {
            walks++;
            roomy += least_room(&f, &path, 0.7) >= 0.29;
            assert_true(path.cost <= plain.cost * 1.1f + 1);
        }
        follow_trip(&f, from, to.position, &filter, i % 2, i);
    }
    assert_true(3 * roomy > 2 * walks); /* the rest pass some narrow place */
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_open_the_places_are_a_disc_of_the_grid),
        cmocka_unit_test(each_place_costs_what_a_path_to_it_does),
        cmocka_unit_test(an_edge_is_a_wall_a_drop_or_a_shut_door),
        cmocka_unit_test(a_path_keeps_each_margin_from_its_own_kind_of_edge),
        cmocka_unit_test(a_follower_keeps_the_margin_too),
        cmocka_unit_test(with_margins_random_trips_stay_sound_and_end_where_they_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
