/* Matches of gaps, and the enclosures that are made from them, against trying every pair. */
#include "stages.h"

#include "base/union_find.h"

enum { HEAPS = 6 };

/* Turned boxes, decks and ramps, on several storeys and across the tile's sides. */
static void run_a_heap(stages *s, uint64_t seed) {
    const qg_settings settings = cell_settings(1, 1);
    qg_random random = {seed};
    qg_scene scene = {0};
    for (int i = 0; i < 60; i++) {
        const size_t first = scene.triangle_count;
        const float x = qg_random_between(&random, 1, 30), z = qg_random_between(&random, 1, 30);
        const float rise = qg_random_between(&random, 0, 25);
        if (i % 3 == 0) qg_scene_box(&scene, (qg_vec3){-x, 0, -z}, (qg_vec3){x, rise, z});
        if (i % 3 == 1) qg_scene_plane(&scene, -x, -z, x, z, 0);
        if (i % 3 == 2) qg_scene_ramp(&scene, -x, -z, x, z, 0, 2 * rise);
        qg_scene_rotate(&scene, first, qg_random_between(&random, 0, 360));
        qg_vec3 place = {qg_random_between(&random, 0, 128), 0, 0};
        place.y = qg_random_between(&random, 0, 80);
        place.z = qg_random_between(&random, 0, 128);
        qg_scene_shift(&scene, first, place);
    }
    const qg_input input = qg_scene_input(&scene);
    stages_run_tile(s, &input, &settings, 0, 0);
    qg_scene_free(&scene);
}

static int32_t ceiling_of(const stages *s, uint32_t column, uint32_t gap) {
    return gap + 1 < s->spans.first[column + 1] ? s->spans.low[gap + 1] : QG_HEIGHT_LIMIT;
}

static bool share_air(const stages *s, uint32_t one, uint32_t a, uint32_t two, uint32_t b) {
    return qg_min(ceiling_of(s, one, a), ceiling_of(s, two, b)) -
               qg_max(s->spans.high[a], s->spans.high[b]) >=
           s->m.height;
}

typedef struct cursor { /* at one pair of a list of matches */
    const qg_match *match, *end;
    uint32_t i;
} cursor;

static void expect_pair(cursor *at, uint32_t a, uint32_t b) {
    assert_true(at->match != at->end);
    assert_int_equal(at->match->gap[0] + at->i, a);
    assert_int_equal(at->match->gap[1] + at->i, b);
    if (++at->i == at->match->length) *at = (cursor){at->match + 1, at->end, 0};
}

static void expect_pairs(const stages *s, cursor *at, uint32_t one, uint32_t two) {
    for (uint32_t a = s->spans.first[one]; a < s->spans.first[one + 1]; a++)
        for (uint32_t b = s->spans.first[two]; b < s->spans.first[two + 1]; b++)
            if (share_air(s, one, a, two, b)) expect_pair(at, a, b);
}

static void matches_are_just_the_pairs_that_share_air_in_order(void **state) {
    (void)state;
    for (uint64_t run = 0; run < (uint64_t)2 * HEAPS; run++) {
        stages s;
        run_a_heap(&s, run / 2);
        const int axis = run & 1 ? QG_ALONG_Z : QG_ALONG_X, direction = qg_direction_along(axis);
        const qg_match *matches = s.floor.gaps.matches[axis].items;
        cursor at = {matches, matches + s.floor.gaps.matches[axis].count, 0};
        for (int32_t z = 0; z + qg_step_z(direction) < s.m.width; z++)
            for (int32_t x = 0; x + qg_step_x(direction) < s.m.width; x++) {
                const uint32_t column = (uint32_t)(z * s.m.width + x);
                expect_pairs(&s, &at, column, qg_column_beside(&s.spans, column, direction));
            }
        assert_true(at.match == at.end);
        assert_in_range(at.end - matches, 100, s.spans.count / 4);
        stages_free(&s);
    }
}

/* Adds what is on one side of a roofed gap to its enclosure, and joins it to those there. */
static void look_beside(const stages *s, uint32_t gap, int direction, qg_enclosure *enclosure,
                        uint32_t *sets) {
    const uint32_t column = s->floor.gaps.column[gap],
                   beside = qg_column_beside(&s->spans, column, direction);
    const uint32_t first = s->spans.first[beside], end = s->spans.first[beside + 1];
    bool is_open = first == end || s->spans.low[first] - s->spans.high[gap] >= s->m.height;
    enclosure->openings += is_open;
    for (uint32_t other = first; other < end; other++) {
        if (!share_air(s, column, gap, beside, other)) continue;
        is_open = true;
        enclosure->openings += other + 1 == end;
        if (s->enclosure_map.enclosure_of[other] != QG_NONE) qg_union_find_merge(sets, gap, other);
    }
    enclosure->walls += !is_open;
}

static bool is_roofed_in_tile(const stages *s, uint32_t gap) {
    const int32_t x = qg_cell_x(&s->floor, gap), z = qg_cell_z(&s->floor, gap);
    return (uint32_t)(x | z) < QG_TILE_CELLS &&
           ceiling_of(s, s->floor.gaps.column[gap], gap) != QG_HEIGHT_LIMIT;
}

static void check_enclosures(stages *s) {
    const qg_enclosures *found = &s->enclosure_map.enclosures;
    const uint32_t *enclosure_of = s->enclosure_map.enclosure_of;
    qg_enclosure *sums = QG_ZEROS(&s->arena, qg_enclosure, found->count);
    uint32_t *sets = qg_union_find_make(&s->arena, s->spans.count), roots = 0;
    for (uint32_t gap = 0; gap < s->spans.count; gap++) {
        assert_int_equal(enclosure_of[gap] != QG_NONE, is_roofed_in_tile(s, gap));
        if (enclosure_of[gap] == QG_NONE) continue;
        sums[enclosure_of[gap]].cells++;
        for (int d = 0; d < 4; d++) look_beside(s, gap, d, &sums[enclosure_of[gap]], sets);
    }
    for (uint32_t gap = 0; gap < s->spans.count; gap++) {
        assert_int_equal(enclosure_of[gap], enclosure_of[qg_union_find_root(sets, gap)]);
        roots += enclosure_of[gap] != QG_NONE && sets[gap] == gap;
    }
    assert_int_equal(found->count, roots);
    for (uint32_t c = 0; c < found->count; c++) {
        assert_int_equal(found->enclosures[c].cells, sums[c].cells);
        assert_int_equal(found->enclosures[c].walls, sums[c].walls);
        assert_int_equal(found->enclosures[c].openings, sums[c].openings);
    }
}

static void enclosures_are_the_roofed_air_that_connects_with_its_walls_and_openings(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < HEAPS; seed++) {
        stages s;
        run_a_heap(&s, seed);
        assert_true(s.enclosure_map.enclosures.count > 5);
        check_enclosures(&s);
        stages_free(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_are_just_the_pairs_that_share_air_in_order),
        cmocka_unit_test(enclosures_are_the_roofed_air_that_connects_with_its_walls_and_openings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
