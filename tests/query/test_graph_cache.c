/* The tile graph's cache and its landmarks save work. No answer depends on what is cached, on how a
 * search is sliced, or on an allocation that was refused earlier. */
#include "city.h"

/* Returns a sum over all that some trips return. */
static double sum_of_answers(const fixture *f, const qg_filter *filter, int trips) {
    uint64_t seed = 2;
    double sum = 0;
    for (int i = 0; i < trips; i++) {
        const qg_vec3 start = random_spot(f, NULL, &seed).position;
        const qg_path path = checked_path(f, start, random_spot(f, NULL, &seed).position, filter);
        sum += (double)path.cost + path.steps;
        for (size_t k = 0; k < path.point_count; k++)
            sum += (double)path.points[k].x + path.points[k].z;
    }
    return sum;
}

static void unloaded_tiles_are_forgotten_and_loaded_ones_serve_again(void **state) {
    const fixture f = new_world(state);
    empty_the_cache(&f);
    assert_ok(qg_world_unload(f.world, at(-200, 0, -20), at(200, 0, 20), NULL));
    assert_short_enough(compare(&f, NULL, 1, TRIPS / 3));
    assert_ok(qg_world_unload(f.world, at(-400, 0, -200), at(400, 0, 200), NULL));
    empty_the_cache(&f);
    assert_ok(qg_world_load(f.world, at(100, 0, -200), at(400, 0, 200), NULL));
    assert_ok(qg_world_load(f.world, at(-400, 0, -200), at(100, 0, 200), NULL));
    const qg_vec3 start = at(-375, 0, 0), goal = at(375, 0, 0);
    const float cost = checked_path(&f, start, goal, NULL).cost;
    assert_true(qg_mesh_cache_bytes(f.mesh) > 0);
    assert_ok(qg_world_unload(f.world, at(-400, 0, -200), at(400, 0, 200), NULL));
    assert_int_equal(qg_mesh_cache_bytes(f.mesh), 0);
    assert_near(checked_path(*state, start, goal, NULL).cost, cost, 0);
    free_world(&f);
}

static void no_answer_depends_on_what_is_cached(void **state) {
    const fixture *f = *state;
    qg_filter filter = default_filter(), other = default_filter();
    filter.jump_height = 2;
    other.jump_height = 2;
    other.area_cost[ROAD] = 0.2f;
    empty_the_cache(f);
    const double cold = sum_of_answers(f, &filter, TRIPS / 3);
    assert_near(sum_of_answers(f, &filter, TRIPS / 3), cold, 0);
    /* Most tiles now come from another filter. */
    empty_the_cache(f);
    warm(f, &other);
    assert_near(sum_of_answers(f, &filter, TRIPS / 3), cold, 0);
    for (size_t limit = 0; limit <= 200000; limit += 200000) {
        qg_mesh_set_cache_limit(f->mesh, limit);
        assert_near(sum_of_answers(f, &filter, TRIPS / 3), cold, 0);
        assert_true(qg_mesh_cache_bytes(f->mesh) <= limit);
    }
    empty_the_cache(f);
}

/* The answers to some trips, and how they were found. */
typedef struct answers {
    double sum;            /* over their costs, steps and points */
    uint32_t work, guided; /* the second counts the searches that ended with landmarks */
} answers;

/* Most of these trips pass the wall, and so are too far from straight for the first attempt. */
static answers cross_the_city(const fixture *f, const qg_filter *filter, size_t goal_count) {
    answers a = {0};
    uint64_t seed = 4;
    for (int i = 0; i < TRIPS / 2;) {
        qg_vec3 ends[3];
        for (int k = 0; k < 3; k++) ends[k] = random_spot(f, NULL, &seed).position;
        if (ends[0].x * ends[1].x > -1e4f || ends[0].x * ends[2].x > 0) continue;
        qg_path path = QG_PATH_INIT;
        assert_ok(
            qg_find_path_to_any(f->query, ends[0], ends + 1, goal_count, filter, &path, NULL));
        a.sum += (double)path.cost + path.steps;
        for (size_t k = 0; k < path.point_count; k++)
            a.sum += (double)path.points[k].x + path.points[k].z;
        i++;
        const qg_planner *plan = &f->query->pathfinder->plan;
        if (plan->stage != QG_PLAN_GRAPH_DONE) continue;
        a.work += plan->graph_search.work;
        a.guided += plan->graph_search.landmarks != NULL;
    }
    return a;
}

/* Builds the landmarks, or brings them up to date, and compares the trips with and without them.
 * The cache is left warm. */
static void check_landmarks(const fixture *f, const qg_filter *filter, size_t goal_count) {
    warm(f, filter);
    const answers guided = cross_the_city(f, filter, goal_count);
    /* A filter that differs only in the cost of an area that is nowhere has no table. */
    static float unused_cost = 2;
    qg_filter twin = *filter;
    twin.area_cost[PATCH + 1] = unused_cost++;
    const answers plain = cross_the_city(f, &twin, goal_count);
    assert_near(guided.sum, plain.sum, 0);
    assert_true(guided.guided > plain.guided);
    assert_true(guided.work < plain.work);
}

static void landmarks_save_work_and_change_no_answer(void **state) {
    qg_filter filters[4] = {default_filter(), walking_filter(), default_filter(), default_filter()};
    filters[2].goal_radius = 20;
    filters[3].area_cost[ROAD] = 0.5f;
    empty_the_cache(*state);
    for (size_t i = 0; i < 4; i++) check_landmarks(*state, &filters[i], 1 + i % 2);
    empty_the_cache(*state);
}

static void landmarks_follow_the_changes_to_a_world(void **state) {
    const fixture f = new_world(state);
    const qg_filter filter = default_filter();
    warm(&f, &filter);
    const qg_link_id link = add_teleport(&f, at(-3, 0, -115), at(5, 0, -115), 0);
    assert_true(cross_the_city(&f, &filter, 1).guided < TRIPS / 2);
    check_landmarks(&f, &filter, 1);
    /* Use alone repairs the table, in far fewer trips than it would take to build one. */
    assert_ok(qg_world_switch_polygons(f.world, GATE, false, NULL));
    uint32_t guided = 0;
    for (int round = 0; round < 4 && guided == 0; round++)
        guided = cross_the_city(&f, &filter, 1).guided;
    assert_true(guided > 0);
    check_landmarks(&f, &filter, 1);
    assert_ok(qg_world_switch_polygons(f.world, GATE, true, NULL));
    assert_ok(qg_world_remove_link(f.world, link, NULL));
    assert_ok(qg_world_unload(f.world, at(-200, 0, -20), at(-100, 0, 20), NULL));
    check_landmarks(&f, &filter, 1);
    free_world(&f);
    empty_the_cache(*state);
}

static void a_filter_that_is_much_used_gets_landmarks_by_itself(void **state) {
    const qg_filter filter = walking_filter();
    empty_the_cache(*state);
    const answers first = cross_the_city(*state, &filter, 1);
    assert_int_equal(first.guided, 0);
    answers last = first;
    for (int round = 0; round < 100 && last.guided == 0; round++) {
        last = cross_the_city(*state, &filter, 1);
        assert_near(last.sum, first.sum, 0);
    }
    assert_true(last.guided > 0);
    empty_the_cache(*state);
}

static size_t tile_bytes(const fixture *f) {
    size_t bytes = qg_mesh_cache_bytes(f->mesh);
    for (int i = 0; i < QG_TABLE_SLOTS; i++) {
        const qg_cached_table *table = f->mesh->cache->tables.slots[i].progress.table;
        if (table) bytes -= (table->memory.allocated_bytes + 15) / 16 * 16;
    }
    return bytes;
}

static void a_warm_filter_builds_nothing_and_a_switch_only_its_own_tiles(void **state) {
    const fixture f = new_world(state);
    empty_the_cache(&f);
    warm(&f, NULL);
    const size_t bytes = tile_bytes(&f);
    (void)sum_of_answers(&f, NULL, TRIPS);
    assert_ok(qg_world_switch_polygons(f.world, 999, false, NULL));
    (void)sum_of_answers(&f, NULL, TRIPS);
    assert_int_equal(tile_bytes(&f), bytes);
    assert_ok(qg_world_switch_polygons(f.world, GATE, false, NULL));
    warm(&f, NULL);
    assert_in_range(tile_bytes(&f), bytes + 1, bytes + bytes / 20);
    assert_int_equal(qg_warm_filter(f.query, NULL, at(1, 0, 0), at(0, 0, 0), NULL),
                     QG_ERR_ARGUMENT);
    free_world(&f);
}

static void slices_do_not_change_a_far_path(void **state) {
    const fixture *f = *state;
    const qg_vec3 start = at(-375, 0, 0), goal = at(375, 0, 0);
    const qg_path whole = checked_path(f, start, goal, NULL);
    qg_path path = QG_PATH_INIT;
    empty_the_cache(f);
    assert_ok(qg_search_begin(f->query, start, &goal, 1, NULL, NULL));
    do assert_ok(qg_search_continue(f->query, 7, &path, NULL));
    while (path.status == QG_PATH_SEARCHING);
    assert_int_equal(path.steps, whole.steps);
    assert_near(path.cost, whole.cost, 0);
}

/* Runs a trip in slices, and returns a hash of the steps after each. Sets `*most_bytes` to the most
 * by which one slice made the cache grow. */
static uint64_t run_in_slices(const fixture *f, qg_vec3 start, qg_vec3 goal,
                              const qg_filter *filter, uint32_t budget, size_t *most_bytes) {
    qg_path path = QG_PATH_INIT;
    uint64_t hash = 0;
    *most_bytes = 0;
    assert_ok(qg_search_begin(f->query, start, &goal, 1, filter, NULL));
    do {
        const size_t before = qg_mesh_cache_bytes(f->mesh);
        assert_ok(qg_search_continue(f->query, budget, &path, NULL));
        hash = 1000003 * hash + path.steps;
        const size_t after = qg_mesh_cache_bytes(f->mesh);
        if (after > before + *most_bytes) *most_bytes = after - before;
    } while (path.status == QG_PATH_SEARCHING);
    return hash;
}

static uint64_t hash_of_slices(const fixture *f, const qg_filter *filter) {
    uint64_t seed = 5, hash = 0;
    size_t bytes;
    for (uint32_t i = 0; i < TRIPS; i++) {
        const qg_vec3 start = random_spot(f, NULL, &seed).position;
        const qg_vec3 goal = random_spot(f, NULL, &seed).position;
        hash = 31 * hash + run_in_slices(f, start, goal, filter, i % 3 ? 1 : 1 + 7 * i, &bytes);
    }
    return hash;
}

static void a_sliced_search_ends_in_the_same_slice_whatever_is_cached(void **state) {
    qg_filter filters[3] = {default_filter(), walking_filter(), default_filter()};
    filters[2].max_cost = 450;
    filters[2].goal_radius = 10;
    filters[2].jump_height = 1;
    for (int i = 0; i < 3; i++) {
        empty_the_cache(*state);
        const uint64_t cold = hash_of_slices(*state, &filters[i]);
        warm(*state, &filters[i]);
        assert_true(hash_of_slices(*state, &filters[i]) == cold);
    }
}

static void the_first_path_fills_the_cache_over_many_slices(void **state) {
    const fixture *f = *state;
    size_t most_bytes;
    empty_the_cache(f);
    (void)run_in_slices(f, at(-375, 0, -100), at(375, 0, -100), NULL, 10, &most_bytes);
    assert_true(4 * most_bytes < qg_mesh_cache_bytes(f->mesh));
}

static void a_table_that_is_not_used_gives_way_to_another_filter(void **state) {
    const fixture *f = *state;
    qg_filter shortest = default_filter();
    qg_filter_set_shortest(&shortest);
    empty_the_cache(f);
    warm(f, NULL);
    /* There is room for one filter with its table, but not for two. */
    const size_t limit = qg_mesh_cache_bytes(f->mesh) * 5 / 4;
    qg_mesh_set_cache_limit(f->mesh, limit);
    assert_true(cross_the_city(f, NULL, 1).guided > 0);
    warm(f, &shortest);
    assert_true(cross_the_city(f, &shortest, 1).guided > 0);
    assert_true(qg_mesh_cache_bytes(f->mesh) <= limit);
    assert_int_equal(cross_the_city(f, NULL, 1).guided, 0);
    assert_true(qg_mesh_cache_bytes(f->mesh) <= limit);
    empty_the_cache(f);
}

static void a_refused_allocation_while_warming_leaks_nothing(void **state) {
    const fixture *f = *state;
    const qg_filter filter = walking_filter();
    const qg_vec3 low = at(-400, 0, -200), high = at(400, 0, 200);
    warm(f, &filter);
    empty_the_cache(f);
    const size_t before = heap.live_bytes, first = heap.allocations;
    warm(f, &filter);
    const size_t count = heap.allocations - first;
    /* The table's blocks are the last to be allocated. */
    for (size_t i = count - 6; i <= count; i += 2) {
        empty_the_cache(f);
        heap.refuse = heap.allocations + i;
        assert_int_equal(qg_warm_filter(f->query, &filter, low, high, NULL), QG_ERR_MEMORY);
        heap.refuse = 0;
    }
    empty_the_cache(f);
    assert_int_equal(heap.live_bytes, before);
}

static void a_refused_allocation_is_reported_and_changes_no_later_answer(void **state) {
    const fixture *city = *state;
    const qg_vec3 start = at(90, 0, -115), goal = at(375, 0, -113);
    qg_filter filter = walking_filter();
    filter.forbidden_areas = 1U << PATCH;
    const float cost = checked_path(city, start, goal, &filter).cost;
    empty_the_cache(city);
    const size_t before = heap.live_bytes;
    heap.refused = true;
    for (size_t i = 1; heap.refused; i += 1 + i / 16) {
        const fixture f = new_world(state);
        qg_path path = QG_PATH_INIT;
        heap.refuse = heap.allocations + i;
        heap.refused = false;
        const qg_status status = qg_find_path(f.query, start, goal, &filter, &path, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        heap.refuse = 0;
        assert_near(checked_path(&f, start, goal, &filter).cost, cost, 0);
        free_world(&f);
        empty_the_cache(city);
        assert_int_equal(heap.live_bytes, before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unloaded_tiles_are_forgotten_and_loaded_ones_serve_again),
        cmocka_unit_test(no_answer_depends_on_what_is_cached),
        cmocka_unit_test(landmarks_save_work_and_change_no_answer),
        cmocka_unit_test(landmarks_follow_the_changes_to_a_world),
        cmocka_unit_test(a_filter_that_is_much_used_gets_landmarks_by_itself),
        cmocka_unit_test(a_sliced_search_ends_in_the_same_slice_whatever_is_cached),
        cmocka_unit_test(the_first_path_fills_the_cache_over_many_slices),
        cmocka_unit_test(a_table_that_is_not_used_gives_way_to_another_filter),
        cmocka_unit_test(a_refused_allocation_while_warming_leaks_nothing),
        cmocka_unit_test(a_warm_filter_builds_nothing_and_a_switch_only_its_own_tiles),
        cmocka_unit_test(slices_do_not_change_a_far_path),
        cmocka_unit_test(a_refused_allocation_is_reported_and_changes_no_later_answer),
    };
    return cmocka_run_group_tests(tests, bake_city, free_city);
}
