/* Rays, slides and walls. */
#include "fixture.h"

enum { RUG = 9 };

/* A floor 20 m square with a block and a rug on it, and a deck overhead. With no radius and edges
 * on the grid, its walls are within a cell of the geometry. */
static fixture hall(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -10, -10, 10, 10, 0);
    qg_scene_box(&scene, at(2, 0, -3), at(4, 2, 3));
    qg_scene_slab(&scene, -6, -1, -4, 1, 4);
    float outline[8];
    const qg_volume rug = box_volume(outline, -5.99f, 4.01f, -3.01f, 6.99f, 0, RUG);
    qg_settings settings = walking_settings();
    settings.radius = 0;
    return fixture_bake(&scene, &settings, &rug, 1);
}

static fixture town(float shift) {
    qg_scene scene = {0};
    build_town(&scene, 2);
    qg_scene_shift(&scene, 0, at(shift, 0, -shift));
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, NULL, 0);
}

static qg_spot spot_at(double x, double z) {
    return (qg_spot){.position = at(x, 0, z)};
}

static qg_ray_hit cast(const fixture *f, qg_spot start, qg_vec3 target) {
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    assert_ok(qg_raycast(f->query, start, target, NULL, &hit, NULL));
    bool clear;
    assert_ok(qg_can_walk_straight(f->query, start, target, NULL, &clear, NULL));
    assert_int_equal(clear, !hit.blocked);
    return hit;
}

static qg_spot slide(const fixture *f, qg_spot start, qg_vec3 target) {
    qg_spot end;
    assert_ok(qg_move_along_surface(f->query, start, target, NULL, &end, NULL));
    return end;
}

static void a_ray_stops_at_a_wall_and_gives_its_normal(void **state) {
    (void)state;
    fixture f = hall();
    qg_ray_hit hit = cast(&f, spot_at(-8, 0.5), at(12, 7, 0.5));
    assert_true(hit.blocked);
    assert_at(hit.end.position, 1.9, 0, 0.5, 0.15);
    assert_near(hit.fraction, (hit.end.position.x + 8) / 20, 1e-4);
    assert_at(hit.normal, -1, 0, 0, 1e-6);
    assert_at(cast(&f, spot_at(-8, 0.5), at(1e30, 0, 0.5)).end.position, 1.9, 0, 0.5, 0.15);

    hit = cast(&f, spot_at(-8, -8), at(8, 7, -6));
    assert_true(!hit.blocked && hit.fraction == 1);
    assert_at(hit.end.position, 8, 0, -6, 0.01);
    assert_false(cast(&f, spot_at(0, 0), at(0, 0, 0)).blocked);
    assert_false(cast(&f, spot_at(0, -9), at(0, 0, 9)).blocked); /* along a seam */
    hit = cast(&f, spot_at(50, 0), at(0, 0, 0));
    assert_true(hit.blocked && hit.end.polygon == 0);
    fixture_free(&f);
}

static void a_stale_or_wrong_polygon_in_a_spot_does_no_harm(void **state) {
    (void)state;
    fixture f = hall();
    const qg_polygon_id wrong[] = {UINT64_MAX, 1U << 20, nearest(&f, at(8, 0, 8), NULL).polygon,
                                   nearest(&f, at(-5, 4, 0.5), NULL).polygon};
    for (int i = 0; i < 4; i++) {
        const qg_spot start = {wrong[i], {-5, 0, 0.5f}, 0};
        assert_at(cast(&f, start, at(9, 0, 0.5)).end.position, 1.9, 0, 0.5, 0.15);
    }
    fixture_free(&f);
}

static void a_ray_is_clear_exactly_when_the_shortest_walk_is_straight(void **state) {
    (void)state;
    fixture f = town(0);
    exact_solver *solver = exact_of_world(f.world, NULL, 1);
    uint64_t seed = 1;
    int clear = 0;
    for (int i = 0; i < 1000; i++) {
        const qg_spot a = random_spot(&f, NULL, &seed), b = random_spot(&f, NULL, &seed);
        const qg_ray_hit hit = cast(&f, a, b.position);
        const exact_point from = exact_of_spot(f.world, a);
        const double straight = plan_between(a.position, b.position) + 1e-9;
        const double walked = plan_between(a.position, hit.end.position) + 1e-3;
        assert_true(exact_cost(solver, from, exact_of_spot(f.world, hit.end), walked) <= walked);
        if (exact_cost(solver, from, exact_of_spot(f.world, b), straight) <= straight)
            assert_false(hit.blocked);
        if (hit.blocked) assert_near(distance_between(hit.normal, at(0, 0, 0)), 1, 1e-6);
        clear += !hit.blocked;
    }
    assert_in_range(clear, 50, 950);
    exact_destroy(solver);
    fixture_free(&f);
}

static void a_move_slides_along_walls_and_round_their_ends(void **state) {
    (void)state;
    fixture f = hall();
    assert_at(slide(&f, spot_at(0, -1), at(3, 0, 2)).position, 1.9, 0, 2, 0.15);
    assert_at(slide(&f, spot_at(1, 0), at(3, 0, 5)).position, 3, 0, 5, 0.01);
    assert_at(slide(&f, spot_at(0, 1), at(6, 0, 1)).position, 1.9, 0, 1, 0.15); /* not through */
    assert_at(slide(&f, spot_at(8, -5), at(14, 0, -12)).position, 9.8, 0, -9.8, 0.3); /* a nook */
    assert_int_equal(slide(&f, spot_at(50, 0), at(0, 0, 0)).polygon, 0);
    fixture_free(&f);
}

static void a_random_wanderer_never_leaves_the_mesh_or_its_island(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        fixture f = town(far ? 100000 : 0);
        qg_random random = {7};
        qg_spot here = nearest(&f, far ? at(99966, 0, -100034) : at(-34, 0, -34), NULL);
        const qg_vec3 home = here.position;
        double travelled = 0;
        for (int i = 0; i < 10000; i++) {
            const qg_vec3 p = here.position;
            const float dx = qg_random_between(&random, -3, 3),
                        dz = qg_random_between(&random, -3, 3);
            const qg_vec3 target = at(p.x + dx, 0, p.z + dz);
            here = slide(&f, here, target);
            bool reachable;
            assert_ok(qg_can_reach(f.query, home, here.position, NULL, &reachable, NULL));
            assert_true(reachable);
            assert_near(distance_between(nearest(&f, here.position, NULL).position, here.position),
                        0, 0);
            assert_true(plan_between(here.position, target) <= plan_between(p, target) + 0.02);
            travelled += plan_between(p, here.position);
        }
        assert_true(travelled > 15000);
        fixture_free(&f);
    }
}

static void the_nearest_wall_is_on_this_storey_and_may_be_closed_ground(void **state) {
    (void)state;
    fixture f = hall();
    qg_wall wall;
    assert_ok(qg_nearest_wall(f.query, spot_at(-3, 0.5), 20, NULL, &wall, NULL));
    assert_at(wall.nearest, 1.9, 0, 0.5, 0.15);
    assert_at(wall.normal, -1, 0, 0, 1e-6);
    assert_near(wall.distance, wall.nearest.x + 3, 1e-4);
    assert_ok(qg_nearest_wall(f.query, spot_at(-3, 0.5), 4, NULL, &wall, NULL));
    assert_int_equal(wall.polygon, 0);
    assert_ok(qg_world_switch_polygons(f.world, RUG, false, NULL));
    assert_ok(qg_nearest_wall(f.query, spot_at(-4, 1), 4, NULL, &wall, NULL));
    assert_at(wall.nearest, -4, 0, 4, 0.01);
    assert_at(cast(&f, spot_at(-4, 1), at(-4, 0, 9)).end.position, -4, 0, 4, 0.01);
    fixture_free(&f);
}

static bool lies_on_a_wall(qg_vec3 p, const qg_wall *walls, size_t count) {
    for (const qg_wall *w = walls; w < walls + count; w++)
        if (plan_between(w->from, p) + plan_between(p, w->to) < plan_between(w->from, w->to) + 1e-3)
            return true;
    return false;
}

static void the_walls_nearby_are_sorted_and_hold_all_that_stops_a_ray(void **state) {
    (void)state;
    fixture f = town(0);
    uint64_t seed = 5;
    for (int i = 0; i < 200; i++) {
        const qg_spot centre = random_spot(&f, NULL, &seed);
        qg_wall walls[256], first[2], one;
        size_t count, counted;
        assert_ok(qg_walls_near(f.query, centre, 6, NULL, walls, 256, &count, NULL));
        assert_ok(qg_walls_near(f.query, centre, 6, NULL, first, 2, &counted, NULL));
        assert_ok(qg_nearest_wall(f.query, centre, 6, NULL, &one, NULL));
        assert_true(count == counted && count < 256 && (one.polygon != 0) == (count > 0));
        if (count > 1)
            assert_true(one.distance == walls[0].distance &&
                        first[1].distance == walls[1].distance);
        for (size_t k = 1; k < count; k++)
            assert_true(walls[k - 1].distance <= walls[k].distance && walls[k].distance <= 6);
        for (int k = 0; k < 24; k++) {
            const qg_vec3 p = centre.position, way = qg_rotated(at(5.99, 0, 0), 15 * (float)k);
            const qg_ray_hit hit = cast(&f, centre, at(p.x + way.x, 0, p.z + way.z));
            assert_true(!hit.blocked || lies_on_a_wall(hit.end.position, walls, count));
        }
    }
    fixture_free(&f);
}

static void a_ray_under_a_ramp_keeps_to_the_floor_whichever_polygon_it_names(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 24, 24, 0);
    qg_scene_ramp(&scene, 4, 8, 20, 16, 0, 3.4f);
    const qg_settings settings = walking_settings();
    fixture f = fixture_bake(&scene, &settings, NULL, 0);
    const qg_spot on_ramp = nearest(&f, at(18, 3, 12), NULL);
    assert_near(on_ramp.position.y, 3, 0.2);
    qg_ray_hit hit = cast(&f, on_ramp, at(18, 0, 22));
    assert_true(hit.blocked);
    assert_near(hit.end.position.y, 3, 0.2);
    qg_spot underneath = on_ramp;
    underneath.position.y = 0;
    hit = cast(&f, underneath, at(18, 0, 22));
    assert_false(hit.blocked);
    assert_at(hit.end.position, 18, 0, 22, 0.11);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_stops_at_a_wall_and_gives_its_normal),
        cmocka_unit_test(a_stale_or_wrong_polygon_in_a_spot_does_no_harm),
        cmocka_unit_test(a_ray_under_a_ramp_keeps_to_the_floor_whichever_polygon_it_names),
        cmocka_unit_test(a_ray_is_clear_exactly_when_the_shortest_walk_is_straight),
        cmocka_unit_test(a_move_slides_along_walls_and_round_their_ends),
        cmocka_unit_test(a_random_wanderer_never_leaves_the_mesh_or_its_island),
        cmocka_unit_test(the_nearest_wall_is_on_this_storey_and_may_be_closed_ground),
        cmocka_unit_test(the_walls_nearby_are_sorted_and_hold_all_that_stops_a_ray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
