/* Regions, and that awkward ones come through the later stages whole. */
#include "stages.h"

#include "baker/region/distance_field.h"

static uint32_t region_at(const stages *s, int32_t x, int32_t z, uint32_t storey) {
    return s->regions.label[cell_at(s, x, z, storey)];
}

static uint32_t piece_count(const stages *s) {
    qg_tile *tile = qg_tile_create(&s->polygons.draft, NULL);
    assert_non_null(tile);
    const uint32_t count = tile->piece_count;
    qg_tile_destroy(tile);
    return count;
}

/* At radius 0 and every deviation, the plan has that many regions, and as many pieces. */
static void check_plan(const char *plan, uint32_t regions) {
    static const float deviations[] = {0, 1, 1.5f, 3, 50};
    qg_scene scene = {0};
    draw_plan(&scene, 20, 20, plan);
    uint32_t cells = 0;
    for (const char *c = plan; *c; c++) cells += *c == '.';
    for (size_t i = 0; i < sizeof deviations / sizeof *deviations; i++) {
        const qg_settings settings = cell_settings(0, deviations[i]);
        stages s;
        stages_run(&s, &scene, &settings);
        assert_int_equal(kept_cells(&s), cells);
        assert_int_equal(s.regions.count, regions);
        assert_int_equal(piece_count(&s), regions);
        stages_free(&s);
    }
    qg_scene_free(&scene);
}

static void a_floor_with_holes_is_one_region(void **state) {
    (void)state;
    check_plan("##########\n"
               "#........#\n"
               "#.#..##..#\n"
               "#..#.##..#\n"
               "#.#......#\n"
               "#........#\n"
               "##########",
               1);
}

static void an_island_in_a_hole_is_a_region_of_its_own(void **state) {
    (void)state;
    check_plan("#######\n"
               "#.....#\n"
               "#.###.#\n"
               "#.#.#.#\n"
               "#.###.#\n"
               "#.....#\n"
               "#######",
               2);
}

static void a_winding_passage_one_cell_wide_stays_open(void **state) {
    (void)state;
    check_plan("##############\n"
               "#...####.....#\n"
               "#....###.##..#\n"
               "#.....##.##..#\n"
               "#####..#..####\n"
               "######....####\n"
               "##############",
               1);
}

static void floors_that_touch_only_at_a_corner_stay_apart(void **state) {
    (void)state;
    check_plan("#######\n"
               "#..##.#\n"
               "#..#.##\n"
               "###.#.#\n"
               "#######",
               5);
}

static void a_region_may_touch_itself_at_a_corner(void **state) {
    (void)state;
    check_plan("######\n"
               "#...##\n"
               "#.##.#\n"
               "#.##.#\n"
               "#....#\n"
               "######",
               1);
}

static void each_of_many_storeys_is_one_region(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(2, QG_AUTO);
    qg_scene scene = {0};
    stages s;
    for (int storey = 0; storey < 300; storey++)
        qg_scene_plane(&scene, 10, 10, 20, 20, 10 * (float)storey);
    stages_run(&s, &scene, &settings);
    assert_int_equal(s.regions.count, 300);
    assert_int_equal(s.polygons.draft.polygon_count, 300);
    stages_free(&s);
    qg_scene_free(&scene);
}

/* A region can make at most one turn, and any two that meet would overlap if they merged. */
static void a_spiral_is_cut_about_once_a_turn_and_stays_joined(void **state) {
    (void)state;
    for (uint32_t turns = 2; turns <= 6; turns++) {
        const qg_settings settings = cell_settings((float)(turns % 3), QG_AUTO);
        qg_scene scene = {0};
        stages s;
        qg_scene_spiral(&scene, 6, 22, 12, (float)turns);
        qg_scene_shift(&scene, 0, (qg_vec3){60.3f, 0, 60.6f});
        stages_run(&s, &scene, &settings);
        assert_in_range(s.regions.count, turns, 2 * turns + 1);
        assert_int_equal(piece_count(&s), 1);
        stages_free(&s);
        qg_scene_free(&scene);
    }
}

typedef struct cost {
    uint64_t steps, bytes;
} cost;

/* The cost of the regions of a spiral ramp, and the bytes of its outlines too. */
static cost cost_of_a_tower(uint32_t storeys) {
    const qg_settings settings = cell_settings(1, QG_AUTO);
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 6, 22, 12, (float)storeys);
    qg_scene_shift(&scene, 0, (qg_vec3){60.3f, 0, 60.6f});
    const qg_input input = qg_scene_input(&scene);
    stages s;
    stages_run_tile(&s, &input, &settings, 0, 0);
    qg_arena counted = qg_arena_make(NULL, 0), counted_scratch = counted;
    assert_true(qg_regions_build(&s.floor, &s.config, &s.regions, &counted, &counted_scratch) &&
                qg_outlines_build(&s.floor, &s.regions, &s.config, &s.outlines, &s.arena,
                                  &counted_scratch));
    assert_int_equal(qg_regions_validate(&s.floor, &s.regions, NULL), QG_OK);
    assert_in_range(s.regions.count, storeys, 2 * storeys + 1);
    const cost c = {s.regions.spans_searched,
                    counted.allocated_bytes + counted_scratch.allocated_bytes};
    qg_arena_release(&counted);
    qg_arena_release(&counted_scratch);
    stages_free(&s);
    qg_scene_free(&scene);
    return c;
}

static void a_tower_takes_steps_and_bytes_in_proportion_to_its_storeys(void **state) {
    (void)state;
    const cost low = cost_of_a_tower(10), high = cost_of_a_tower(80);
    assert_true(low.steps > 1000);
    assert_in_range(high.steps, low.steps, 11 * low.steps);
    assert_in_range(high.bytes, low.bytes, 11 * low.bytes);
}

static void add_hall_and_gallery(qg_scene *scene) {
    qg_scene_plane(scene, 10, 10, 70, 50, 0);
    qg_scene_ramp(scene, 20, 26, 45, 34, 0, 12);
    qg_scene_plane(scene, 45, 15, 68, 45, 12);
}

static void a_gallery_is_cut_from_the_hall_below_it_on_the_ramp(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(1, QG_AUTO);
    qg_scene scene = {0};
    stages s;
    add_hall_and_gallery(&scene);
    stages_run(&s, &scene, &settings);
    assert_int_equal(s.regions.count, 2);
    assert_int_equal(region_at(&s, 14, 14, 0), region_at(&s, 60, 30, 0));
    assert_int_equal(region_at(&s, 50, 20, 1), region_at(&s, 60, 40, 1));
    assert_int_equal(piece_count(&s), 1);
    stages_free(&s);
    qg_scene_free(&scene);
}

static void assert_rejected(const stages *s, const char *reason) {
    qg_error err;
    assert_int_equal(qg_regions_validate(&s->floor, &s->regions, &err), QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_validator_rejects_each_kind_of_broken_region(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(1, QG_AUTO);
    qg_scene scene = {0};
    stages s;
    add_hall_and_gallery(&scene);
    stages_run(&s, &scene, &settings);
    /* The validator reports the first fault, so each is put before the last. */
    s.regions.label[cell_at(&s, 60, 40, 1)] = region_at(&s, 60, 40, 0);
    assert_rejected(&s, "overlapped by its own region");
    s.floor.attributes = QG_ZEROS(&s.arena, uint16_t, s.spans.count);
    s.floor.attributes[cell_at(&s, 15, 20, 0)] = 1;
    assert_rejected(&s, "with other attributes");
    s.regions.label[cell_at(&s, 15, 15, 0)] = QG_NONE;
    assert_rejected(&s, "kept or has a region");
    stages_free(&s);
    qg_scene_free(&scene);
}

/* The floor is 20 cells square, and its outermost cells are on a ledge and not kept. */
static uint8_t *run_a_square(stages *s) {
    const qg_settings settings = cell_settings(0, QG_AUTO);
    qg_scene scene = {0};
    qg_scene_plane(&scene, 10, 10, 30, 30, 0);
    stages_run(s, &scene, &settings);
    qg_scene_free(&scene);
    const uint8_t *distance = qg_distance_field(&s->floor, &s->arena);
    assert_non_null(distance);
    return QG_COPY(&s->arena, uint8_t, distance, s->spans.count);
}

static void the_distance_field_counts_steps_to_the_nearest_edge(void **state) {
    (void)state;
    stages s;
    const uint8_t *distance = run_a_square(&s);
    for (int32_t z = 10; z < 30; z++)
        for (int32_t x = 10; x < 30; x++)
            assert_int_equal(distance[cell_at(&s, x, z, 0)],
                             qg_min(qg_min(x - 10, 29 - x), qg_min(z - 10, 29 - z)));
    stages_free(&s);
}

static void the_validator_rejects_any_one_distance_that_is_off_by_one(void **state) {
    (void)state;
    stages s;
    uint8_t *distance = run_a_square(&s);
    assert_int_equal(qg_distance_field_validate(&s.floor, distance, NULL), QG_OK);
    for (uint32_t cell = 0; cell < s.spans.count; cell++) {
        const uint8_t right = distance[cell];
        for (int change = -1; change <= 1; change += 2) {
            qg_error err;
            distance[cell] = (uint8_t)(right + change);
            assert_int_equal(qg_distance_field_validate(&s.floor, distance, &err), QG_ERR_BUG);
            assert_contains(err.message, "distance field: cell");
        }
        distance[cell] = right;
    }
    stages_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floor_with_holes_is_one_region),
        cmocka_unit_test(an_island_in_a_hole_is_a_region_of_its_own),
        cmocka_unit_test(a_winding_passage_one_cell_wide_stays_open),
        cmocka_unit_test(floors_that_touch_only_at_a_corner_stay_apart),
        cmocka_unit_test(a_region_may_touch_itself_at_a_corner),
        cmocka_unit_test(each_of_many_storeys_is_one_region),
        cmocka_unit_test(a_spiral_is_cut_about_once_a_turn_and_stays_joined),
        cmocka_unit_test(a_tower_takes_steps_and_bytes_in_proportion_to_its_storeys),
        cmocka_unit_test(a_gallery_is_cut_from_the_hall_below_it_on_the_ramp),
        cmocka_unit_test(the_validator_rejects_each_kind_of_broken_region),
        cmocka_unit_test(the_distance_field_counts_steps_to_the_nearest_edge),
        cmocka_unit_test(the_validator_rejects_any_one_distance_that_is_off_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
