/* A world's changes can be listed, saved, and restored in another world of the same mesh. */
#include "rebuild/world_fixture.h"
#include "support/testing.h"

typedef struct saved_bytes {
    uint8_t bytes[1 << 18];
    size_t size;
} saved_bytes;

static bool append(void *user, const void *bytes, size_t size) {
    saved_bytes *file = user;
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

static void save(const qg_world *world, saved_bytes *file) {
    file->size = 0;
    assert_int_equal(qg_world_save(world, append, file, NULL), QG_OK);
}

static qg_scene yard, yard_with_block;
static saved_bytes changed, again;
static const qg_vec3 west = {3, 0, 3}, east = {48, 0, 3};

/* Opens two yards that are too far apart to leap, with one baked obstacle. */
static void open_yards(world_fixture *v, bool is_streamed) {
    const qg_obstacle baked = crate(9, (qg_vec3){6, 0, 15}, 2, 1);
    qg_input level = qg_scene_input(&yard);
    level.obstacles = &baked;
    level.obstacle_count = 1;
    fixture_open(v, level, kept_spans_settings(), is_streamed);
}

/* Makes one change of every kind. */
static void change_yards(world_fixture *v) {
    fixture_remove(v, 9);
    fixture_put(v, crate(1, (qg_vec3){8, 0, 8}, 2, 1));
    fixture_put(v, crate(2, (qg_vec3){-60, 0, 8}, 4, 1));
    fixture_replace(v, qg_scene_input(&yard_with_block), (qg_rectangle){42, 10, 46, 14});
    const qg_hand_link portal = {.from = {west, west},
                                 .to = {east, east},
                                 .move = QG_MOVE_TELEPORT,
                                 .user_id = 7,
                                 .cost = 2,
                                 .two_way = 1};
    assert_int_equal(qg_world_add_link(v->world, &portal, sizeof portal, NULL, NULL), QG_OK);
    assert_int_equal(qg_world_switch_polygons(v->world, 5, false, NULL), QG_OK);
    assert_int_equal(qg_world_switch_polygons(v->world, 3, false, NULL), QG_OK);
    assert_int_equal(qg_world_switch_links(v->world, 4, false, NULL), QG_OK);
}

static void a_restored_world_is_the_saved_one_and_can_be_changed_further(void **state) {
    (void)state;
    world_fixture v, other;
    open_yards(&v, false);
    change_yards(&v);
    save(v.world, &changed);
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        open_yards(&other, is_streamed);
        static saved_bytes untouched;
        save(other.world, &untouched);
        fixture_put(&other, crate(3, (qg_vec3){90, 0, 90}, 4, 1));
        assert_int_equal(qg_world_switch_links(other.world, 7, false, NULL), QG_OK);
        for (int twice = 0; twice < 2; twice++)
            assert_int_equal(qg_world_restore(other.world, changed.bytes, changed.size, NULL),
                             QG_OK);
        assert_int_equal(qg_world_load(other.world, EVERYWHERE, NULL), QG_OK);
        assert_int_equal(world_digest(other.world), world_digest(v.world));
        assert_contains(moves_between(&other, east, west), "?");
        save(other.world, &again);
        assert_int_equal(again.size, changed.size);
        assert_memory_equal(again.bytes, changed.bytes, changed.size);
        /* The obstacles and the replaced geometry are known to later rebuilds. */
        fixture_remove(&other, 1);
        fixture_put(&other, crate(4, (qg_vec3){48, 0, 17}, 1, 1));
        assert_false(has_ground(&other, (qg_vec3){8, 1, 8}));
        assert_true(has_ground(&other, (qg_vec3){44, 2, 12}));
        assert_int_equal(qg_world_restore(other.world, untouched.bytes, untouched.size, NULL),
                         QG_OK);
        assert_as_baked(&other);
        assert_string_equal(moves_between(&other, east, west), "-");
        fixture_close(&other);
    }
    fixture_close(&v);
}

static void a_tile_that_a_rebuild_emptied_is_restored_empty(void **state) {
    (void)state;
    qg_scene west_yard = {0};
    qg_scene_plane(&west_yard, 1, 1, 20, 20, 0);
    world_fixture v, other;
    /* Without kept spans, nothing at all is left of the east yard's tile. */
    const qg_settings settings = QG_SETTINGS_INIT;
    fixture_open(&v, qg_scene_input(&yard), settings, false);
    fixture_open(&other, qg_scene_input(&yard), settings, false);
    fixture_replace(&v, qg_scene_input(&west_yard), (qg_rectangle){40, 1, 50, 20});
    save(v.world, &again);
    assert_true(has_ground(&other, east));
    assert_int_equal(qg_world_restore(other.world, again.bytes, again.size, NULL), QG_OK);
    assert_false(has_ground(&other, east));
    assert_int_equal(world_digest(other.world), world_digest(v.world));
    fixture_close(&other);
    fixture_close(&v);
    qg_scene_free(&west_yard);
}

static void remove_shown_link(void *user, qg_link_id handle, const qg_hand_link *link) {
    assert_true(link->user_id == 7 && link->two_way == 1 && link->cost == 2);
    assert_true(fabsf(link->to[0].x - east.x) < 0.01f && fabsf(link->from[1].x - west.x) < 0.01f);
    assert_int_equal(qg_world_remove_link(user, handle, NULL), QG_OK);
}

/* Putting an obstacle just where it is must mesh nothing. */
static void put_shown_obstacle(void *user, const qg_obstacle *obstacle) {
    world_fixture *v = user;
    fixture_put(v, *obstacle);
    assert_int_equal(v->report.tiles_meshed, 0);
}

static void add_id(void *user, const qg_obstacle *obstacle) {
    *(uint32_t *)user = *(uint32_t *)user * 10 + obstacle->id;
}

static void every_kind_of_change_is_listed(void **state) {
    (void)state;
    world_fixture v;
    open_yards(&v, false);
    change_yards(&v);
    uint32_t ids[2] = {0}, digits = 0;
    assert_int_equal(qg_world_list_polygons_off(v.world, ids, 1), 2);
    assert_true(ids[0] == 3 && ids[1] == 0);
    assert_int_equal(qg_world_list_links_off(v.world, ids, 2), 1);
    assert_int_equal(ids[0], 4);
    assert_int_equal(qg_world_list_added_links(v.world, remove_shown_link, v.world), 1);
    assert_int_equal(qg_world_list_added_links(v.world, NULL, NULL), 0);
    assert_int_equal(qg_world_list_obstacles(v.world, add_id, &digits, NULL), QG_OK);
    assert_int_equal(digits, 12);
    qg_random random = {1};
    for (uint32_t id = 3; id < 9; id++) fixture_put(&v, random_obstacle(&random, id, west, 5));
    assert_int_equal(qg_world_list_obstacles(v.world, put_shown_obstacle, &v, NULL), QG_OK);
    fixture_close(&v);
}

static void a_failed_restore_changes_nothing(void **state) {
    (void)state;
    world_fixture v, other;
    open_yards(&v, false);
    change_yards(&v);
    save(v.world, &changed);
    fixture_close(&v);
    fixture_open(&other, qg_scene_input(&yard_with_block), kept_spans_settings(), false);
    assert_int_equal(qg_world_restore(other.world, changed.bytes, changed.size, NULL),
                     QG_ERR_ARGUMENT);
    fixture_close(&other);
    open_yards(&v, false);
    for (size_t i = 0; i < changed.size; i += 37) {
        assert_int_equal(qg_world_restore(v.world, changed.bytes, i, NULL), QG_ERR_FORMAT);
        changed.bytes[i] ^= 1;
        assert_int_equal(qg_world_restore(v.world, changed.bytes, changed.size, NULL),
                         QG_ERR_FORMAT);
        changed.bytes[i] ^= 1;
    }
    /* Refuse each allocation in turn, until there are no more. */
    qg_status status = QG_ERR_MEMORY;
    for (size_t allowed = 0; status == QG_ERR_MEMORY; allowed++) {
        assert_as_baked(&v);
        assert_int_equal(qg_world_list_links_off(v.world, NULL, 0), 0);
        v.heap.refuse = v.heap.allocations + allowed + 1;
        status = qg_world_restore(v.world, changed.bytes, changed.size, NULL);
    }
    v.heap.refuse = 0;
    assert_int_equal(status, QG_OK);
    fixture_close(&v);
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        qg_scene_plane(i ? &yard_with_block : &yard, 1, 1, 20, 20, 0);
        qg_scene_plane(i ? &yard_with_block : &yard, 40, 1, 50, 20, 0);
    }
    qg_scene_box(&yard_with_block, (qg_vec3){42, 0, 10}, (qg_vec3){46, 2, 14});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_is_the_saved_one_and_can_be_changed_further),
        cmocka_unit_test(a_tile_that_a_rebuild_emptied_is_restored_empty),
        cmocka_unit_test(every_kind_of_change_is_listed),
        cmocka_unit_test(a_failed_restore_changes_nothing),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    qg_scene_free(&yard);
    qg_scene_free(&yard_with_block);
    return failures;
}
