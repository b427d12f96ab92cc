/* Opening a file, and loading and unloading its tiles, through the public API. */
#include "oracle.h"
#include "random_level.h"
#include "support/heap.h"

#include <stdio.h>

static int bake_town(void **state) {
    static fixture town;
    qg_scene scene = {0};
    build_town(&scene, 1);
    town = fixture_bake(&scene, NULL, NULL, 0);
    *state = &town;
    return 0;
}

static int free_town(void **state) {
    fixture_free(*state);
    return 0;
}

static void assert_same_paths(const fixture *whole, const qg_world *world) {
    qg_query *query;
    assert_ok(qg_query_create(world, &query, NULL));
    uint64_t seed = 5;
    for (int trip = 0; trip < 30; trip++) {
        const qg_vec3 a = random_spot(whole, NULL, &seed).position;
        const qg_vec3 b = random_spot(whole, NULL, &seed).position;
        const qg_path expected = checked_path(whole, a, b, NULL);
        qg_path path = QG_PATH_INIT;
        assert_ok(qg_find_path(query, a, b, NULL, &path, NULL));
        assert_int_equal(path.status, expected.status);
        assert_int_equal(path.meets_unloaded, 0);
        assert_int_equal(path.point_count, expected.point_count);
        assert_memory_equal(path.points, expected.points, path.point_count * sizeof *path.points);
    }
    qg_query_destroy(query);
}

static void tiles_loaded_in_any_order_give_the_whole_meshs_paths(void **state) {
    const fixture *town = *state;
    streamed_mesh s = streamed_mesh_of(town->mesh, NULL);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        qg_world *world;
        assert_ok(qg_world_create(s.mesh, &world, NULL));
        assert_int_equal(qg_next_polygon(world, 0), 0);
        assert_int_equal(info_of(world).unloaded_tiles, town->mesh->tile_count);
        for (level_generator generator = {.random = {seed}, .width = 4};
             info_of(world).unloaded_tiles > 0;) {
            const int32_t x = random_tile_coordinate(&generator),
                          z = random_tile_coordinate(&generator);
            (qg_random_below(&generator.random, 20) ? load_tile : unload_tile)(world, x, z);
            assert_as_built(world);
        }
        assert_same_paths(town, world);
        qg_world_destroy(world);
    }
    streamed_mesh_free(&s);
}

static void a_world_of_a_whole_mesh_unloads_and_loads_too(void **state) {
    const fixture *town = *state;
    qg_world *world;
    assert_ok(qg_world_create(town->mesh, &world, NULL));
    assert_ok(qg_world_unload(world, at(-100, 0, -100), at(-1, 0, 100), NULL));
    assert_false(qg_world_is_loaded(world, at(-5, 0, 0), at(5, 0, 0)));
    assert_true(qg_world_is_loaded(world, at(1, 0, -500), at(500, 0, 500)));
    assert_true(qg_world_is_loaded(town->world, at(-5, 0, 0), at(5, 0, 0)));
    load_all(world);
    assert_same_paths(town, world);
    qg_world_destroy(world);
}

typedef struct disk {
    const streamed_mesh *file;
    size_t bytes_read;
    bool fails;
} disk;

static bool read_disk(void *user, uint64_t offset, void *bytes, size_t size) {
    disk *d = user;
    d->bytes_read += size;
    memcpy(bytes, d->file->bytes + offset, size);
    return !d->fails;
}

static qg_mesh *open_disk(disk *d, const qg_allocator *allocator) {
    const qg_source source = {.struct_size = sizeof(qg_source),
                              .size = d->file->size,
                              .read = read_disk,
                              .user = d,
                              .name = "town"};
    qg_mesh *mesh;
    assert_ok(qg_mesh_open(&source, allocator, &mesh, NULL));
    return mesh;
}

static void worlds_share_the_tiles_they_load_and_the_last_frees_them(void **state) {
    streamed_mesh s = streamed_mesh_of(((fixture *)*state)->mesh, NULL);
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    disk d = {.file = &s};
    qg_mesh *mesh = open_disk(&d, &heap.allocator);
    assert_true(d.bytes_read < s.size / 10);
    const size_t index_bytes = heap.live_bytes;
    qg_world *one, *two;
    assert_ok(qg_world_create(mesh, &one, NULL));
    assert_ok(qg_world_create(mesh, &two, NULL));
    load_all(one);
    load_all(two);
    assert_int_equal(d.bytes_read, s.size);
    qg_world_destroy(one);
    assert_same_paths(*state, two);
    assert_ok(qg_world_load_around(two, NULL, 0, 0, 0, NULL));
    assert_int_equal(info_of(two).loaded_tiles, 0);
    assert_true(heap.live_bytes < index_bytes + 20000);
    qg_world_destroy(two);
    assert_int_equal(heap.live_bytes, index_bytes);
    qg_mesh_destroy(mesh);
    streamed_mesh_free(&s);
}

static void a_tile_that_cannot_be_read_is_named_and_nothing_is_loaded(void **state) {
    streamed_mesh s = streamed_mesh_of(((fixture *)*state)->mesh, NULL);
    disk d = {.file = &s};
    fixture f = fixture_of(open_disk(&d, NULL));
    const qg_vec3 low = at(-100, 0, -100), high = at(100, 0, 100);
    qg_error err;
    d.fails = true;
    assert_int_equal(qg_world_load(f.world, low, high, &err), QG_ERR_IO);
    assert_contains(err.message, "town: cannot read");
    d.fails = false;
    s.bytes[s.size / 2] ^= 1;
    assert_int_equal(qg_world_load(f.world, low, high, &err), QG_ERR_FORMAT);
    assert_contains(err.message, "town: tile (");
    assert_int_equal(info_of(f.world).loaded_tiles, 0);
    s.bytes[s.size / 2] ^= 1;
    load_all(f.world);
    assert_same_paths(*state, f.world);
    fixture_free(&f);
    streamed_mesh_free(&s);
}

static void a_tile_stays_loaded_until_it_is_past_the_keep_radius(void **state) {
    (void)state;
    level_generator generator = {{1}, 20, 100, 0, NULL};
    fixture f = fixture_of(random_mesh(&generator));
    qg_vec3 players[] = {at(-150, 0, 10), at(150, 0, 10)};
    assert_ok(qg_world_load_around(f.world, players, 2, 0, 0, NULL));
    assert_int_equal(info_of(f.world).loaded_tiles, 2);
    assert_ok(qg_world_load_around(f.world, players, 2, 60, 100, NULL));
    assert_true(qg_world_is_loaded(f.world, at(-192, 0, -32), at(-108, 0, 52)));
    assert_false(qg_world_is_loaded(f.world, at(95, 0, 65), at(95, 0, 65))); /* a circle's corner */
    uint64_t revision = 0;
    for (int step = 0; step < 6; step++) {
        players[0].x += step % 2 ? -30.0f : 30.0f;
        assert_ok(qg_world_load_around(f.world, players, 2, 60, 100, NULL));
        if (step == 0) revision = info_of(f.world).revision;
        assert_int_equal(info_of(f.world).revision, revision);
    }
    assert_ok(qg_world_load_around(f.world, players + 1, 1, 60, 100, NULL));
    assert_false(qg_world_is_loaded(f.world, players[0], players[0]));
    assert_true(qg_world_is_loaded(f.world, players[1], players[1]));
    fixture_free(&f);
}

static void a_file_opens_by_name_despite_any_failed_allocation(void **state) {
    const char *path = "test_loading.qgnav";
    qg_mesh_info whole = QG_MESH_INFO_INIT, info = QG_MESH_INFO_INIT;
    assert_ok(qg_mesh_get_info(((fixture *)*state)->mesh, &whole, NULL));
    assert_ok(qg_mesh_save_file(((fixture *)*state)->mesh, path, NULL));
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_mesh *mesh;
        qg_world *world = NULL;
        qg_status status = qg_mesh_open_file(path, &heap.allocator, &mesh, NULL);
        if (status == QG_OK) status = qg_mesh_get_info(mesh, &info, NULL);
        if (status == QG_OK) status = qg_world_create(mesh, &world, NULL);
        if (status == QG_OK) status = qg_world_load(world, info.low, info.high, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        if (status == QG_OK) assert_int_equal(info_of(world).loaded_tiles, whole.tiles);
        qg_world_destroy(world);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(info.tiles == whole.tiles && info.file_bytes == whole.file_bytes);
    assert_int_equal(remove(path), 0);
}

static void bad_arguments_get_errors_that_name_them(void **state) {
    qg_world *world = ((fixture *)*state)->world;
    const qg_vec3 zero = {0, 0, 0}, one = {1, 1, 1}, nowhere = {NAN, 0, 0};
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(qg_world_load(world, one, zero, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "need low <= high");
    assert_int_equal(qg_world_unload(world, nowhere, one, NULL), QG_ERR_ARGUMENT);
    assert_int_equal(qg_world_load(NULL, zero, one, NULL), QG_ERR_ARGUMENT);
    assert_false(qg_world_is_loaded(world, nowhere, nowhere));
    assert_int_equal(qg_world_load_around(world, &zero, 1, 20, 10, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "keep_radius");
    assert_int_equal(qg_world_load_around(world, &nowhere, 1, 1, 1, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "centre 0");
    assert_int_equal(qg_world_get_info(world, &(qg_world_info){0}, NULL), QG_ERR_VERSION);
    assert_int_equal(qg_mesh_open(NULL, NULL, &mesh, NULL), QG_ERR_ARGUMENT);
    assert_int_equal(
        qg_mesh_open(&(qg_source){.struct_size = sizeof(qg_source), .size = 5, .bytes = "hello"},
                     NULL, &mesh, NULL),
        QG_ERR_FORMAT);
    assert_int_equal(qg_mesh_open_file("no such file", NULL, &mesh, &err), QG_ERR_IO);
    assert_contains(err.message, "no such file: ");
    assert_null(mesh);
    assert_int_equal(info_of(world).unloaded_tiles, 0);
    streamed_mesh s = streamed_mesh_of(((fixture *)*state)->mesh, NULL);
    assert_int_equal(qg_mesh_save_file(s.mesh, "test_loading.empty", NULL), QG_ERR_UNLOADED);
    streamed_mesh_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_loaded_in_any_order_give_the_whole_meshs_paths),
        cmocka_unit_test(a_world_of_a_whole_mesh_unloads_and_loads_too),
        cmocka_unit_test(worlds_share_the_tiles_they_load_and_the_last_frees_them),
        cmocka_unit_test(a_tile_that_cannot_be_read_is_named_and_nothing_is_loaded),
        cmocka_unit_test(a_tile_stays_loaded_until_it_is_past_the_keep_radius),
        cmocka_unit_test(a_file_opens_by_name_despite_any_failed_allocation),
        cmocka_unit_test(bad_arguments_get_errors_that_name_them),
    };
    return cmocka_run_group_tests(tests, bake_town, free_town);
}
