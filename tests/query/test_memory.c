/* Warm queries allocate nothing, and every call survives a refused allocation. */
#include "fixture.h"
#include "support/heap.h"

enum { MUD = 1, DOOR = 5 };

static qg_mesh *bake_town(const qg_allocator *allocator) {
    qg_scene scene = {0};
    build_town(&scene, 1);
    float outline[8];
    const qg_volume mud = box_volume(outline, -12, -25, 6, -3, MUD, DOOR);
    qg_input input = qg_scene_input(&scene);
    input.volumes = &mud;
    input.volume_count = 1;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.allocator = allocator;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, NULL, &options, &mesh, NULL));
    qg_scene_free(&scene);
    return mesh;
}

/* Makes a call. If memory is refused, the same call must succeed at the second attempt. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        qg_status status = (call);                                                                 \
        if (status == QG_ERR_MEMORY) status = (call);                                              \
        assert_ok(status);                                                                         \
    } while (0)

static double ask_about_ground(qg_query *query, qg_spot a, qg_spot b, const qg_filter *filter,
                               uint64_t *seed) {
    qg_spot spot, near;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_safe_place place = QG_SAFE_PLACE_INIT;
    qg_wall wall;
    qg_costed_spot nearest_place;
    size_t walls, polygons, places;
    TRY(qg_nearest_point(query, a.position, filter, &spot, NULL));
    TRY(qg_ground_at(query, a.position, filter, &spot, NULL));
    TRY(qg_move_along_surface(query, a, b.position, filter, &spot, NULL));
    TRY(qg_raycast(query, a, b.position, filter, &hit, NULL));
    TRY(qg_walls_near(query, a, 9, filter, &wall, 1, &walls, NULL));
    TRY(qg_nearest_wall(query, a, 9, filter, &wall, NULL));
    TRY(qg_polygons_in_box(query, at(-9, -9, -9), at(9, 9, 9), filter, NULL, 0, &polygons, NULL));
    TRY(qg_random_point_near(query, a, 9, filter, seed, &near, NULL));
    TRY(qg_find_safe_place(query, a.position, &b.position, filter, &place, NULL));
    TRY(qg_places_within(query, a, 20, 0.5f, filter, &nearest_place, 1, &places, NULL));
    return (double)(walls + polygons + places) + spot.position.x + hit.fraction + near.position.x +
           place.spot.position.x;
}

/* Asks every kind of question, and returns a sum of the answers. */
static double ask_everything(qg_query *query, qg_follower *follower, int rounds) {
    qg_filter filter = default_filter();
    filter.area_cost[MUD] = 2;
    uint64_t seed = 1;
    double sum = 0;
    for (int i = 0; i < rounds; i++) {
        qg_spot a, b;
        qg_path path = QG_PATH_INIT;
        qg_follow_state state = QG_FOLLOW_STATE_INIT;
        bool reachable;
        filter.jump_height = i % 2 ? 1 : QG_AUTO;
        filter.wall_margin = i % 3 ? 0 : 0.5f;
        TRY(qg_random_point(query, NULL, &seed, &a, NULL));
        TRY(qg_random_point(query, NULL, &seed, &b, NULL));
        TRY(qg_can_reach(query, a.position, b.position, &filter, &reachable, NULL));
        TRY(qg_find_path(query, a.position, b.position, &filter, &path, NULL));
        qg_follower_stop(follower);
        TRY(qg_follower_place(follower, query, a.position, NULL));
        TRY(qg_follower_set_goal(follower, b.position, NULL));
        for (int tick = 0; tick < 20; tick++)
            TRY(qg_follower_update(follower, query, 4, 0.25f, &state, NULL));
        sum += (double)path.cost + reachable + state.spot.position.x;
        sum += ask_about_ground(query, a, b, &filter, &seed);
    }
    return sum;
}

static void warm_queries_and_followers_allocate_nothing(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    fixture f = fixture_of(bake_town(&heap.allocator));
    qg_follower *follower;
    assert_ok(qg_follower_create(f.world, NULL, &follower, NULL));
    (void)add_teleport(&f, at(-34, 0, -34), at(34, 0, 34), 0);
    const double first = ask_everything(f.query, follower, 40);
    const size_t warm = heap.allocations;
    assert_near(ask_everything(f.query, follower, 40), first, 0);
    assert_int_equal(heap.allocations, warm);
    qg_follower_destroy(follower);
    fixture_free(&f);
    assert_int_equal(heap.live_bytes, 0);
}

static double create_use_and_destroy(const qg_mesh *mesh) {
    const qg_vec3 a = {-34, 0, -34}, b = {34, 0, 34};
    const qg_hand_link link = {
        .from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT, .two_way = 1};
    qg_world *world;
    qg_query *query;
    qg_follower *follower;
    TRY(qg_world_create(mesh, &world, NULL));
    TRY(qg_world_add_link(world, &link, sizeof link, NULL, NULL));
    TRY(qg_world_switch_links(world, 8, false, NULL));
    TRY(qg_world_switch_polygons(world, 9, false, NULL));
    TRY(qg_query_create(world, &query, NULL));
    TRY(qg_follower_create(world, NULL, &follower, NULL));
    const double sum = ask_everything(query, follower, 4);
    qg_follower_destroy(follower);
    qg_query_destroy(query);
    qg_world_destroy(world);
    /* The cache belongs to the mesh. It is emptied, so that each run starts alike. */
    qg_mesh_set_cache_limit(mesh, 0);
    qg_mesh_set_cache_limit(mesh, QG_DEFAULT_CACHE_LIMIT);
    return sum;
}

static void any_refused_allocation_is_reported_and_changes_no_later_answer(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_mesh *mesh = bake_town(&heap.allocator);
    const size_t mesh_bytes = heap.live_bytes, before = heap.allocations;
    const double expected = create_use_and_destroy(mesh);
    const size_t needed = heap.allocations - before;
    assert_true(needed > 10);
    for (size_t i = 1; i <= needed; i++) {
        heap.refuse = heap.allocations + i;
        heap.refused = false;
        assert_near(create_use_and_destroy(mesh), expected, 0);
        assert_true(heap.refused);
        assert_int_equal(heap.live_bytes, mesh_bytes);
    }
    qg_mesh_destroy(mesh);
}

static void adding_and_removing_links_for_ever_holds_no_more_memory(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    fixture f = fixture_of(bake_town(&heap.allocator));
    size_t held = 0;
    for (int i = 0; i < 100; i++) {
        assert_ok(qg_world_remove_link(f.world, add_teleport(&f, at(-34, 0, -34), at(34, 0, 34), 0),
                                       NULL));
        if (i == 0) held = heap.live_bytes;
    }
    assert_int_equal(heap.live_bytes, held);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warm_queries_and_followers_allocate_nothing),
        cmocka_unit_test(any_refused_allocation_is_reported_and_changes_no_later_answer),
        cmocka_unit_test(adding_and_removing_links_for_ever_holds_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
