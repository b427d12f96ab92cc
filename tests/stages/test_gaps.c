/* Matches of gaps, and the enclosures that are made from them, against trying every pair. */
#include "stages.h"

enum { SCENES = 6 };

/* Turned boxes, decks and ramps, on several storeys and across the tile's sides. */
static void run_random_scene(stages *s, uint64_t seed) {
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
           s->config.height;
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
    for (uint64_t run = 0; run < (uint64_t)2 * SCENES; run++) {
        stages s;
        run_random_scene(&s, run / 2);
        const int axis = run & 1 ? QG_ALONG_Z : QG_ALONG_X, direction = qg_direction_along(axis);
        const qg_match *matches = s.floor.gaps.matches[axis].items;
        cursor at = {matches, matches + s.floor.gaps.matches[axis].count, 0};
        for (int32_t z = 0; z + qg_step_z(direction) < s.config.width; z++)
            for (int32_t x = 0; x + qg_step_x(direction) < s.config.width; x++) {
                const uint32_t column = (uint32_t)(z * s.config.width + x);
                expect_pairs(&s, &at, column, qg_column_beside(&s.spans, column, direction));
            }
        assert_true(at.match == at.end);
        assert_in_range(at.end - matches, 100, s.spans.count / 4);
        stages_free(&s);
    }
}

static void enclosures_are_the_roofed_air_that_connects_with_its_walls_and_openings(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        stages s;
        run_random_scene(&s, seed);
        assert_true(s.enclosure_map.enclosures.count > 5);
        assert_int_equal(qg_enclosures_validate(&s.floor, &s.enclosure_map, &s.scratch, NULL),
                         QG_OK);
        stages_free(&s);
    }
}

/* Enclosure 0 is inside a box of 10 by 6 cells. Enclosure 1 is under a deck that crosses the
 * tile's east side. */
static void run_a_box_and_a_deck(stages *s) {
    const qg_settings settings = cell_settings(1, 1);
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 140, 60, 0);
    qg_scene_box(&scene, (qg_vec3){10, 0, 10}, (qg_vec3){20, 15, 16});
    qg_scene_plane(&scene, 124, 30, 135, 35, 15);
    stages_run(s, &scene, &settings);
    qg_scene_free(&scene);
    assert_int_equal(s->enclosure_map.component_count, 2);
}

static void a_box_is_solid_and_the_space_under_a_deck_is_not(void **state) {
    (void)state;
    stages s;
    run_a_box_and_a_deck(&s);
    const qg_enclosures *found = &s.enclosure_map.enclosures;
    const qg_enclosure *box = &found->enclosures[0], *deck = &found->enclosures[1];
    assert_int_equal(box->cells, 8 * 4); /* The walls fill the outermost cells. */
    assert_int_equal(box->walls, 2 * (8 + 4));
    assert_int_equal(box->openings, 0);
    assert_int_equal(box->wall_score, box->walls * QG_SCORE_SCALE);
    assert_true(qg_enclosure_is_solid(box));
    assert_int_equal(deck->cells, 4 * 5);
    assert_int_equal(deck->walls, 0);
    assert_int_equal(deck->openings, 4 + 5 + 4);
    assert_false(qg_enclosure_is_solid(deck));
    assert_int_equal(found->border_runs[QG_EAST].count, 1);
    assert_int_equal(found->border_runs[QG_EAST].items[0].count, 5);
    stages_free(&s);
}

static void assert_rejected(stages *s, const char *reason) {
    qg_error err;
    assert_int_equal(qg_enclosures_validate(&s->floor, &s->enclosure_map, &s->scratch, &err),
                     QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_validator_rejects_each_kind_of_broken_enclosure(void **state) {
    (void)state;
    stages s;
    run_a_box_and_a_deck(&s);
    qg_enclosures *found = &s.enclosure_map.enclosures;
    qg_enclosure *box = &found->enclosures[0];
    qg_border_run *run = &found->border_runs[QG_EAST].items[0];
    uint32_t *enclosure_of = s.enclosure_map.enclosure_of = s.enclosure_map.component_of;
    /* The validator reports the first fault, so each is put before the last. */
    box->wall_score++;
    assert_rejected(&s, "a score that no samples could give");
    box->wall_score--;
    box->ceiling_score = -box->cells * QG_SCORE_SCALE - 1;
    assert_rejected(&s, "a score that no samples could give");
    box->openings++;
    assert_rejected(&s, "wrong number of openings");
    box->walls--;
    assert_rejected(&s, "wrong number of walls");
    box->cells++;
    assert_rejected(&s, "wrong area");
    for (uint32_t gap = 0; gap < s.spans.count; gap++)
        if (enclosure_of[gap] == 0) enclosure_of[gap] = 1;
    assert_rejected(&s, "is empty");
    found->count = s.enclosure_map.component_count = 3;
    assert_rejected(&s, "but 2 connected components");
    run->count = 6;
    assert_rejected(&s, "border runs left over");
    run->count = 4;
    assert_rejected(&s, "(127, 34) is not in its side's border runs");
    run->enclosure = 0;
    assert_rejected(&s, "(127, 30) is not in its side's border runs");
    enclosure_of[cell_at(&s, 15, 13, 0)] = 0;
    assert_rejected(&s, "meets another enclosure");
    enclosure_of[cell_at(&s, 11, 11, 0)] = QG_NONE;
    assert_rejected(&s, "is roofed, but has no enclosure");
    enclosure_of[cell_at(&s, 5, 5, 0)] = 0;
    assert_rejected(&s, "is not roofed air");
    stages_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_are_just_the_pairs_that_share_air_in_order),
        cmocka_unit_test(enclosures_are_the_roofed_air_that_connects_with_its_walls_and_openings),
        cmocka_unit_test(a_box_is_solid_and_the_space_under_a_deck_is_not),
        cmocka_unit_test(the_validator_rejects_each_kind_of_broken_enclosure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
