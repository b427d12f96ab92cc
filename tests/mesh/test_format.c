/* The .qgnav format: its numbers, its round trip, and how it can grow. */
#include "drafts.h"
#include "runtime/format/archive.h"
#include "support/heap.h"
#include "support/testing.h"

static void the_checksum_is_that_of_zip_and_png(void **state) {
    (void)state;
    assert_int_equal(qg_crc32((const uint8_t *)"123456789", 9), 0xcbf43926U);
}

static void numbers_are_written_as_specified_and_read_back(void **state) {
    (void)state;
    qg_arena arena = qg_arena_make(NULL, 0);
    qg_byte_writer out = {.arena = &arena};
    qg_put_u32(&out, 0x01020304);
    qg_put_float(&out, 1.0f);
    qg_put_varint(&out, 300);
    qg_put_signed(&out, -2);
    qg_put_varint(&out, UINT32_MAX);
    const uint8_t expected[] = {4, 3, 2, 1, 0, 0, 0x80, 0x3f, 0xac, 2, 3, 255, 255, 255, 255, 15};
    assert_int_equal(out.bytes.count, sizeof expected);
    assert_memory_equal(out.bytes.items, expected, sizeof expected);
    qg_arena_release(&arena);

    qg_byte_reader in = {expected, expected + sizeof expected, false};
    assert_int_equal(qg_get_u32(&in), 0x01020304);
    assert_near(qg_get_float(&in), 1, 0);
    assert_int_equal(qg_get_varint(&in, 300), 300);
    assert_int_equal(qg_get_offset(&in, 10, 100), 8);
    assert_int_equal(qg_get_varint(&in, UINT32_MAX), UINT32_MAX);
    assert_true(qg_was_read_to_end(&in));
}

static void a_number_out_of_range_fails_the_read(void **state) {
    (void)state;
    const uint8_t too_large[] = {255, 255, 255, 255, 16}, endless[] = {128, 128, 128, 128, 128, 0};
    qg_byte_reader in = {too_large, too_large + sizeof too_large, false};
    assert_true(qg_get_varint(&in, UINT32_MAX) == 0 && in.bad);
    in = (qg_byte_reader){endless, endless + sizeof endless, false};
    assert_true(qg_get_varint(&in, UINT32_MAX) == 0 && in.bad);
}

static void assert_loads_as_the_sample(const file_bytes *file) {
    qg_mesh *mesh;
    assert_int_equal(load_bytes(file, NULL, &mesh, NULL), QG_OK);
    const file_bytes again = saved(mesh), sample = sample_file();
    assert_int_equal(again.size, sample.size);
    assert_memory_equal(again.bytes, sample.bytes, sample.size);
    qg_mesh_destroy(mesh);
}

static void a_loaded_mesh_saves_to_the_same_bytes(void **state) {
    (void)state;
    const file_bytes file = sample_file();
    assert_loads_as_the_sample(&file);
}

static void assert_same_tracks(const qg_world *a, const qg_world *b) {
    for (qg_link_id link = qg_next_link(a, 0); link; link = qg_next_link(a, link)) {
        qg_crossing x = QG_CROSSING_INIT, y = QG_CROSSING_INIT;
        assert_true(qg_link_crossing(a, link, 0.3f, &x) && qg_link_crossing(b, link, 0.3f, &y));
        assert_memory_equal(&x, &y, sizeof x);
    }
}

static void assert_same_polygons(const qg_world *a, const qg_world *b) {
    for (qg_polygon_id id = qg_next_polygon(a, 0); id; id = qg_next_polygon(a, id)) {
        qg_polygon_info x = QG_POLYGON_INFO_INIT, y = QG_POLYGON_INFO_INIT;
        assert_true(qg_polygon_get_info(a, id, &x) && qg_polygon_get_info(b, id, &y));
        assert_memory_equal(&x, &y, sizeof x);
        for (uint32_t t = 0; t < x.triangle_count; t++) {
            qg_vec3 u[3], v[3];
            assert_true(qg_polygon_triangle(a, id, t, u) && qg_polygon_triangle(b, id, t, v));
            assert_memory_equal(u, v, sizeof u);
        }
    }
}

static void a_loaded_mesh_has_the_same_polygons_and_tracks(void **state) {
    (void)state;
    qg_mesh *meshes[2] = {sample_mesh(NULL), NULL};
    qg_world *worlds[2];
    const file_bytes file = saved(meshes[0]);
    assert_int_equal(load_bytes(&file, NULL, &meshes[1], NULL), QG_OK);
    for (int i = 0; i < 2; i++)
        assert_int_equal(qg_world_create(meshes[i], &worlds[i], NULL), QG_OK);
    for (int i = 0; i < 2; i++) {
        assert_same_polygons(worlds[i], worlds[1 - i]);
        assert_same_tracks(worlds[i], worlds[1 - i]);
    }
    for (int i = 0; i < 2; i++) {
        qg_world_destroy(worlds[i]);
        qg_mesh_destroy(meshes[i]);
    }
}

static void assert_refused(const file_bytes *file, qg_status status, const char *words) {
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(load_bytes(file, NULL, &mesh, &err), status);
    assert_null(mesh);
    assert_contains(err.message, words);
}

static void a_newer_version_is_refused_by_its_number(void **state) {
    (void)state;
    file_bytes file = sample_file();
    set_u32_at(&file, VERSION_AT, 57);
    assert_refused(&file, QG_ERR_VERSION, "version 57");
}

static size_t index_start(const file_bytes *file) {
    return file->size - QG_TRAILER_SIZE - u32_at(file, file->size - QG_TRAILER_SIZE);
}

static void append_section(file_bytes *file, const char *tag) {
    assert_true(append_bytes(file, tag, 4) && append_bytes(file, "\3\0\0\0abc", 7));
}

/* The sample, with `size` bytes from `at` on replaced by `bytes`, in its index. */
static file_bytes with_index_changed(size_t at, size_t size, const file_bytes *bytes) {
    const file_bytes sample = sample_file();
    const size_t start = index_start(&sample), end = sample.size - QG_TRAILER_SIZE;
    file_bytes file = sample;
    file.size = at;
    assert_true(append_bytes(&file, bytes->bytes, bytes->size));
    assert_true(append_bytes(&file, sample.bytes + at + size, sample.size - at - size));
    const size_t new_end = end - size + bytes->size;
    set_u32_at(&file, new_end, (uint32_t)(new_end - start));
    set_u32_at(&file, new_end + 4,
               qg_index_checksum(file.bytes + start, new_end - start, QG_FORMAT_VERSION));
    return file;
}

static file_bytes with_section(const char *tag) {
    file_bytes section = {0};
    append_section(&section, tag);
    return with_index_changed(sample_file().size - QG_TRAILER_SIZE, 0, &section);
}

static void a_file_that_claims_four_billion_tiles_is_refused_with_no_memory_spent(void **state) {
    (void)state;
    enum { TILE_COUNT_AT = 8 + 56 + 8 }; /* past the settings, and the next section's own head */
    const file_bytes sample = sample_file(), claim = {5, {255, 255, 255, 255, 15}};
    const file_bytes file = with_index_changed(index_start(&sample) + TILE_COUNT_AT, 5, &claim);
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(load_bytes(&file, &heap.allocator, &mesh, &err), QG_ERR_FORMAT);
    assert_contains(err.message, "claims 4294967295 tiles");
    assert_true(heap.peak_bytes < 100000);
}

static void an_unknown_section_is_skipped_only_if_it_may_be(void **state) {
    (void)state;
    const file_bytes skippable = with_section("mine"), required = with_section("NEXT");
    const file_bytes repeated = with_section("MASK");
    qg_mesh *mesh;
    assert_int_equal(load_bytes(&skippable, NULL, &mesh, NULL), QG_OK);
    assert_non_null(qg_find_section(mesh->optional_sections, "mine").bytes);
    assert_int_equal(saved(mesh).size, skippable.size); /* it is carried along */
    qg_mesh_destroy(mesh);
    assert_refused(&required, QG_ERR_VERSION, "section NEXT needs a newer version");
    assert_refused(&repeated, QG_ERR_FORMAT, "section MASK comes twice");
}

static qg_status load_tile_with_section(const char *tag) {
    qg_mesh *mesh = sample_mesh(NULL);
    qg_arena arena = qg_arena_make(NULL, 0);
    qg_byte_writer out = {.arena = &arena};
    qg_put_tile(&out, mesh->tiles[1]);
    file_bytes file = {0};
    append_section(&file, tag);
    assert_true(append_bytes(&file, out.bytes.items, out.bytes.count));
    qg_tile *tile = NULL;
    const qg_byte_reader in = {file.bytes, file.bytes + file.size, false};
    const qg_status status = qg_get_tile(in, 0, 0, &arena, &tile, NULL);
    if (status == QG_OK) assert_int_equal(tile->polygon_count, mesh->tiles[1]->polygon_count);
    qg_tile_destroy(tile);
    qg_arena_release(&arena);
    qg_mesh_destroy(mesh);
    return status;
}

static void an_unknown_section_of_a_tile_is_treated_in_the_same_way(void **state) {
    (void)state;
    assert_int_equal(load_tile_with_section("mine"), QG_OK);
    assert_int_equal(load_tile_with_section("NEXT"), QG_ERR_VERSION);
}

static void loading_reports_any_failed_allocation_and_leaks_nothing(void **state) {
    (void)state;
    const file_bytes file = sample_file();
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_mesh *mesh;
        const qg_status status = load_bytes(&file, &heap.allocator, &mesh, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        assert_int_equal(mesh == NULL, heap.refused);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void saving_reports_any_failed_allocation_and_leaks_nothing(void **state) {
    (void)state;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        const size_t nth = heap.refuse;
        heap.refuse = 0; /* only the save is under test */
        qg_mesh *mesh = sample_mesh(&heap.allocator);
        heap.allocations = 0;
        heap.refuse = nth;
        file_bytes file = {0};
        const qg_status status = qg_mesh_save(mesh, append_bytes, &file, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void a_writer_that_fills_up_stops_the_save(void **state) {
    (void)state;
    qg_mesh *mesh = sample_mesh(NULL);
    const size_t size = saved(mesh).size;
    for (size_t room = 0; room < size; room++) {
        file_bytes file = {.size = sizeof file.bytes - room};
        assert_int_equal(qg_mesh_save(mesh, append_bytes, &file, NULL), QG_ERR_IO);
    }
    qg_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_that_of_zip_and_png),
        cmocka_unit_test(numbers_are_written_as_specified_and_read_back),
        cmocka_unit_test(a_number_out_of_range_fails_the_read),
        cmocka_unit_test(a_loaded_mesh_saves_to_the_same_bytes),
        cmocka_unit_test(a_loaded_mesh_has_the_same_polygons_and_tracks),
        cmocka_unit_test(a_newer_version_is_refused_by_its_number),
        cmocka_unit_test(an_unknown_section_is_skipped_only_if_it_may_be),
        cmocka_unit_test(a_file_that_claims_four_billion_tiles_is_refused_with_no_memory_spent),
        cmocka_unit_test(an_unknown_section_of_a_tile_is_treated_in_the_same_way),
        cmocka_unit_test(loading_reports_any_failed_allocation_and_leaks_nothing),
        cmocka_unit_test(saving_reports_any_failed_allocation_and_leaks_nothing),
        cmocka_unit_test(a_writer_that_fills_up_stops_the_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
