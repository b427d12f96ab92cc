/* The constrained Delaunay triangulation, against its definition. */
#include "baker/polygon/delaunay.h"
#include "support/random.h"
#include "support/testing.h"

static void start_square(qg_delaunay *d, qg_arena *arena, int32_t side) {
    static const uint32_t corners[4] = {0, 1, 2, 3};
    *arena = qg_arena_make(NULL, 4096);
    *d = (qg_delaunay){.arena = arena};
    for (int k = 0; k < 4; k++)
        assert_int_equal(qg_delaunay_add(d, (qg_fixed){k < 2 ? 0 : side, 0, k % 3 ? side : 0}), k);
    assert_true(qg_delaunay_start(d, corners, 4));
}

static qg_fixed inner_point(qg_random *random, int32_t side) {
    const int32_t x = 1 + (int32_t)qg_random_below(random, (uint32_t)side - 1);
    return (qg_fixed){x, 0, 1 + (int32_t)qg_random_below(random, (uint32_t)side - 1)};
}

/* By the determinant of the lifted points, which is exact in 64 bits at these sizes. */
static bool is_in_circle(const qg_delaunay *d, uint32_t triangle, qg_fixed p) {
    int64_t x[3], z[3], sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        x[k] = qg_edge_start(d, 3 * triangle + k).x - p.x;
        z[k] = qg_edge_start(d, 3 * triangle + k).z - p.z;
    }
    for (int k = 0; k < 3; k++) {
        const int a = (k + 1) % 3, b = (k + 2) % 3;
        sum += (x[k] * x[k] + z[k] * z[k]) * (z[a] * x[b] - x[a] * z[b]);
    }
    return sum > 0;
}

/* Triangles run counter-clockwise, twins match, and together they fill the square. */
static void assert_sound(const qg_delaunay *d, int32_t side) {
    const qg_half_edge *h = d->edges.items;
    int64_t area2 = 0;
    for (uint32_t e = 0; e < d->edges.count; e++) {
        const int64_t turn =
            qg_fixed_signed_area2(qg_edge_start(d, e), qg_edge_start(d, qg_edge_next(e)),
                                  qg_edge_start(d, qg_edge_before(e)));
        assert_true(turn > 0);
        area2 += e % 3 ? 0 : turn;
        assert_int_equal(qg_delaunay_edge(d, h[e].from, h[qg_edge_next(e)].from), e);
        if (h[e].twin == QG_NONE) continue;
        assert_int_equal(h[h[e].twin].twin, e);
        assert_int_equal(h[h[e].twin].from, h[qg_edge_next(e)].from);
    }
    assert_int_equal(area2, (int64_t)2 * side * side);
}

/* A small square is full of repeats, lines and circles; the largest tests the arithmetic. */
static void no_point_is_inside_the_circle_of_any_triangle(void **state) {
    (void)state;
    for (int32_t side = 4; side <= 1 << 14; side *= 4) {
        qg_random random = {(uint64_t)side};
        qg_arena arena;
        qg_delaunay d;
        start_square(&d, &arena, side);
        for (int i = 0; i < 200; i++) {
            const qg_fixed p = inner_point(&random, side);
            const uint32_t point = qg_delaunay_insert(&d, p, 0);
            assert_memory_equal(&d.points.items[point], &p, sizeof p);
        }
        assert_sound(&d, side);
        assert_int_equal(d.edges.count / 3, 2 * d.points.count - 6);
        for (uint32_t t = 0; t < d.edges.count / 3; t++)
            for (uint32_t p = 0; p < d.points.count; p++)
                assert_false(is_in_circle(&d, t, d.points.items[p]));
        qg_arena_release(&arena);
    }
}

static void assert_locally_delaunay(const qg_delaunay *d) {
    const qg_half_edge *h = d->edges.items;
    for (uint32_t e = 0; e < d->edges.count; e++)
        if (h[e].twin != QG_NONE && h[e].tag == QG_NONE && h[h[e].twin].tag == QG_NONE)
            assert_false(is_in_circle(d, e / 3, qg_edge_start(d, qg_edge_before(h[e].twin))));
}

/* Each edge spans 61 by 7, which share no factor, so it passes through no other point. */
static void constrained_edges_stay_and_all_others_are_delaunay(void **state) {
    (void)state;
    enum { SIDE = 64, EDGES = 6 };
    for (uint64_t seed = 0; seed < 30; seed++) {
        qg_random random = {seed};
        qg_arena arena;
        qg_delaunay d;
        uint32_t from[EDGES], to[EDGES];
        start_square(&d, &arena, SIDE);
        for (int32_t k = 0; k < EDGES; k++) {
            from[k] = qg_delaunay_insert(&d, (qg_fixed){1, 0, 2 + 9 * k}, 0);
            to[k] = qg_delaunay_insert(&d, (qg_fixed){62, 0, 9 + 9 * k}, 0);
        }
        for (int i = 0; i < 300; i++) (void)qg_delaunay_insert(&d, inner_point(&random, SIDE), 0);
        for (uint32_t k = 0; k < EDGES; k++)
            assert_true(qg_delaunay_constrain(&d, from[k], to[k], k));
        for (uint32_t k = 0; k < EDGES; k++)
            assert_int_equal(d.edges.items[qg_delaunay_edge(&d, from[k], to[k])].tag, k);
        assert_sound(&d, SIDE);
        assert_locally_delaunay(&d);
        qg_arena_release(&arena);
    }
}

static void an_edge_cannot_be_forced_across_another_or_through_a_point(void **state) {
    (void)state;
    static const qg_fixed points[] = {{2, 0, 8}, {14, 0, 8}, {8, 0, 2}, {8, 0, 14}, {5, 0, 5}};
    qg_arena arena;
    qg_delaunay d;
    start_square(&d, &arena, 16);
    for (uint32_t i = 0; i < 5; i++) assert_int_equal(qg_delaunay_insert(&d, points[i], 0), 4 + i);
    assert_true(qg_delaunay_constrain(&d, 4, 5, 0));
    assert_false(qg_delaunay_constrain(&d, 6, 7, 1));
    assert_false(qg_delaunay_constrain(&d, 4, 6, 2));
    assert_sound(&d, 16);
    qg_arena_release(&arena);
}

static void the_boundary_takes_a_point_unless_it_would_invert_a_triangle(void **state) {
    (void)state;
    qg_arena arena;
    qg_delaunay d;
    start_square(&d, &arena, 16);
    const uint32_t on = qg_delaunay_add(&d, (qg_fixed){0, 0, 5});
    const uint32_t beyond = qg_delaunay_add(&d, (qg_fixed){0, 0, 20});
    assert_false(qg_delaunay_split_boundary(&d, qg_delaunay_edge(&d, 0, 1), beyond));
    assert_true(qg_delaunay_split_boundary(&d, qg_delaunay_edge(&d, 0, 1), on));
    assert_int_equal(d.edges.count / 3, 3);
    assert_sound(&d, 16);
    assert_locally_delaunay(&d);
    qg_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_is_inside_the_circle_of_any_triangle),
        cmocka_unit_test(constrained_edges_stay_and_all_others_are_delaunay),
        cmocka_unit_test(an_edge_cannot_be_forced_across_another_or_through_a_point),
        cmocka_unit_test(the_boundary_takes_a_point_unless_it_would_invert_a_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
