/* Swapping tiles, with those of other bakes. A road runs along x, over a gap in its second tile. */
#include "oracle.h"
#include "random_level.h"
#include "runtime/mesh/tile_compare.h"

static const qg_vec3 west = {5, 0, 10}, east = {95, 0, 10};

typedef struct roads {
    qg_mesh *bridged, *fallen, *cut_short;
} roads;

static qg_mesh *bake_road(bool has_bridge, float east_from) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, 2, 7, 37, 13, 0);
    qg_scene_slab(&scene, east_from, 7, 100, 13, 0);
    if (has_bridge) qg_scene_slab(&scene, 36, 7, 41, 13, 0);
    qg_mesh *mesh = qg_scene_bake(&scene, NULL);
    qg_scene_free(&scene);
    return mesh;
}

static int bake_roads(void **state) {
    static roads r;
    r = (roads){bake_road(true, 40), bake_road(false, 40), bake_road(false, 50)};
    *state = &r;
    return 0;
}

static int free_roads(void **state) {
    const roads *r = *state;
    qg_mesh_destroy(r->bridged);
    qg_mesh_destroy(r->fallen);
    qg_mesh_destroy(r->cut_short);
    return 0;
}

/* A world and a query on a mesh that they do not own. */
static fixture fixture_on(qg_mesh *mesh) {
    fixture f = fixture_of(mesh);
    f.mesh = NULL;
    return f;
}

static size_t leaps_across(const fixture *f) {
    const qg_path path = checked_path(f, west, east, NULL);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    return count_moves(&path, QG_MOVE_LEAP);
}

static bool names_a_polygon(const fixture *f, qg_polygon_id polygon) {
    return qg_polygon_get_info(f->world, polygon, &(qg_polygon_info)QG_POLYGON_INFO_INIT);
}

static void a_swap_changes_one_world_and_only_its_own_tiles_handles(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->bridged), other = fixture_on(r->bridged);
    const qg_polygon_id far = nearest(&f, east, NULL).polygon;
    const qg_polygon_id bridge = nearest(&f, at(38, 0, 10), NULL).polygon;
    swap_in_mesh(f.world, r->fallen);
    assert_as_built(f.world);
    assert_int_equal(info_of(f.world).replaced_tiles, 1);
    assert_int_equal(leaps_across(&f), 1);
    assert_int_equal(leaps_across(&other), 0);
    assert_true(names_a_polygon(&f, far) && names_a_polygon(&other, bridge));
    assert_false(names_a_polygon(&f, bridge));
    swap_in_mesh(f.world, r->bridged);
    assert_int_equal(leaps_across(&f), 0);
    assert_false(names_a_polygon(&f, bridge));
    fixture_free(&f);
    fixture_free(&other);
}

static qg_status restore_bridge(qg_world *world, uint64_t swap_count) {
    const qg_tile_replacement back = {.x = 1, .kind = QG_AS_BAKED};
    return qg_world_swap(world, swap_count, &back, 1, (qg_bytes){(const uint8_t *)"note", 4}, NULL,
                         NULL);
}

static void a_replacement_appears_on_loading_and_outlasts_unloading(void **state) {
    const roads *r = *state;
    streamed_mesh s = streamed_mesh_of(r->bridged, NULL);
    fixture f = fixture_on(s.mesh);
    load_tile(f.world, 0, 0);
    swap_in_mesh(f.world, r->fallen);
    assert_int_equal(info_of(f.world).loaded_tiles, 1);
    for (int round = 0; round < 2; round++) {
        load_all(f.world);
        assert_int_equal(leaps_across(&f), 1);
        unload_tile(f.world, 1, 0);
    }
    load_all(f.world);
    assert_int_equal(restore_bridge(f.world, 0), QG_ERR_STALE);
    assert_int_equal(leaps_across(&f), 1);
    assert_ok(restore_bridge(f.world, 1));
    assert_int_equal(leaps_across(&f), 0);
    fixture_free(&f);
    streamed_mesh_free(&s);
}

static void any_tile_can_be_fetched_as_it_is_or_as_baked(void **state) {
    const roads *r = *state;
    streamed_mesh s = streamed_mesh_of(r->bridged, NULL);
    qg_arena scratch = qg_arena_make(NULL, 0);
    for (int streams = 0; streams < 2; streams++) {
        fixture f = fixture_on(streams ? s.mesh : r->bridged);
        swap_in_mesh(f.world, r->fallen);
        load_tile(f.world, 1, 0);
        const qg_snapshot *then = qg_world_pin(f.world);
        assert_ok(restore_bridge(f.world, 1));
        for (int i = 0; i < 10; i++) {
            const bool as_baked = i % 2;
            const qg_tile_instance *instance =
                qg_map_instance_at(&(as_baked ? r->bridged : r->fallen)->map, i / 2, 0);
            qg_fetched_tile got;
            assert_ok(qg_snapshot_fetch(then, i / 2, 0, as_baked, &scratch, &got, NULL));
            assert_true(instance ? qg_same_tile(got.tile, instance->tile) : !got.tile);
            qg_tile_destroy(got.owned);
        }
        qg_snapshot_release(then);
        fixture_free(&f);
    }
    qg_arena_release(&scratch);
    streamed_mesh_free(&s);
}

static qg_path finish_in_slices(const fixture *f) {
    qg_path path = QG_PATH_INIT;
    do assert_ok(qg_search_continue(f->query, 1, &path, NULL));
    while (path.status == QG_PATH_SEARCHING);
    return path;
}

static void a_sliced_search_returns_a_path_that_is_valid_after_a_swap(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->bridged);
    const qg_mesh *const stages[] = {r->fallen, r->cut_short, r->bridged};
    for (int i = 0; i < 3; i++) {
        qg_path path = QG_PATH_INIT;
        assert_ok(qg_search_begin(f.query, west, &east, 1, NULL, NULL));
        assert_ok(qg_search_continue(f.query, 1, &path, NULL));
        assert_int_equal(path.status, QG_PATH_SEARCHING);
        swap_in_mesh(f.world, stages[i]);
        assert_true(nearest(&f, west, NULL).polygon != 0); /* the query moves on meanwhile */
        path = finish_in_slices(&f);
        assert_int_equal(path.status, i == 1 ? QG_PATH_PARTIAL : QG_PATH_COMPLETE);
        assert_int_equal(count_moves(&path, QG_MOVE_LEAP), i == 0);
    }
    fixture_free(&f);
}

static void the_last_path_does_not_name_what_took_its_polygons_ids(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->fallen);
    qg_polygon_id before[16], after[16];
    assert_int_equal(leaps_across(&f), 1);
    const size_t count = qg_path_polygons(f.query, before, 16);
    swap_in_mesh(f.world, r->bridged);
    assert_false(qg_path_crossing(f.query, 1, &(qg_crossing)QG_CROSSING_INIT));
    (void)nearest(&f, west, NULL);
    assert_int_equal(qg_path_polygons(f.query, after, 16), count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(after[i], names_a_polygon(&f, before[i]) ? before[i] : 0);
    fixture_free(&f);
}

/* Ticks until one of `events`, and returns all that came. */
static uint32_t run_until(const fixture *f, qg_follower *follower, uint32_t events,
                          qg_follow_state *state) {
    uint32_t seen = 0;
    for (int tick = 0; tick < 1000 && !(seen & events); tick++) {
        assert_ok(qg_follower_update(follower, f->query, 5, 0.1f, state, NULL));
        seen |= state->events;
    }
    assert_true(seen & events);
    return seen;
}

static qg_follower *start_follower(const fixture *f, qg_follow_state *state, uint32_t until) {
    qg_follower *follower;
    assert_ok(qg_follower_create(f->world, NULL, &follower, NULL));
    assert_ok(qg_follower_place(follower, f->query, west, NULL));
    assert_ok(qg_follower_set_goal(follower, east, NULL));
    (void)run_until(f, follower, until, state);
    return follower;
}

static void a_follower_leaps_where_the_bridge_has_fallen(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->bridged);
    qg_follow_state now = QG_FOLLOW_STATE_INIT;
    qg_follower *follower = start_follower(&f, &now, QG_EVENT_PLANNED);
    swap_in_mesh(f.world, r->fallen);
    const uint32_t events = run_until(&f, follower, QG_EVENT_ARRIVED, &now);
    assert_true(events & QG_EVENT_PLANNED && events & QG_EVENT_LINK_END);
    qg_follower_destroy(follower);
    fixture_free(&f);
}

static void a_leap_is_finished_whatever_becomes_of_its_landing(void **state) {
    const roads *r = *state;
    for (int is_gone = 0; is_gone < 2; is_gone++) {
        fixture f = fixture_on(r->fallen);
        qg_follow_state now = QG_FOLLOW_STATE_INIT;
        qg_follower *follower = start_follower(&f, &now, QG_EVENT_LINK_START);
        swap_in_mesh(f.world, is_gone ? r->cut_short : r->bridged);
        (void)run_until(&f, follower, QG_EVENT_LINK_END, &now);
        assert_int_equal(now.status, is_gone ? QG_FOLLOW_LOST : QG_FOLLOW_WALKING);
        swap_in_mesh(f.world, r->fallen);
        (void)run_until(&f, follower, QG_EVENT_ARRIVED, &now);
        qg_follower_destroy(follower);
        fixture_free(&f);
    }
}

static void a_follower_given_an_outdated_path_plans_its_own(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->bridged);
    qg_follower *follower;
    qg_follow_state now = QG_FOLLOW_STATE_INIT;
    assert_ok(qg_follower_create(f.world, NULL, &follower, NULL));
    assert_int_equal(leaps_across(&f), 0);
    swap_in_mesh(f.world, r->fallen);
    assert_ok(qg_follower_take_path(follower, f.query, NULL));
    assert_true(run_until(&f, follower, QG_EVENT_ARRIVED, &now) & QG_EVENT_LINK_END);
    qg_follower_destroy(follower);
    fixture_free(&f);
}

static void a_query_can_leave_a_world_that_is_gone(void **state) {
    const roads *r = *state;
    fixture f = fixture_on(r->bridged);
    swap_in_mesh(f.world, r->fallen);
    assert_ok(qg_search_begin(f.query, west, &east, 1, NULL, NULL));
    swap_in_mesh(f.world, r->cut_short);
    qg_world_destroy(f.world);
    assert_ok(qg_world_create(r->bridged, &f.world, NULL));
    assert_ok(qg_query_set_world(f.query, f.world, NULL));
    assert_int_equal(leaps_across(&f), 0);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swap_changes_one_world_and_only_its_own_tiles_handles),
        cmocka_unit_test(a_replacement_appears_on_loading_and_outlasts_unloading),
        cmocka_unit_test(any_tile_can_be_fetched_as_it_is_or_as_baked),
        cmocka_unit_test(a_sliced_search_returns_a_path_that_is_valid_after_a_swap),
        cmocka_unit_test(the_last_path_does_not_name_what_took_its_polygons_ids),
        cmocka_unit_test(a_follower_leaps_where_the_bridge_has_fallen),
        cmocka_unit_test(a_leap_is_finished_whatever_becomes_of_its_landing),
        cmocka_unit_test(a_follower_given_an_outdated_path_plans_its_own),
        cmocka_unit_test(a_query_can_leave_a_world_that_is_gone),
    };
    return cmocka_run_group_tests(tests, bake_roads, free_roads);
}
