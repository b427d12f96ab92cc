/* test_damage.c: damaged files must be refused or harmless. Checksums catch accidents, but the
 * loader must trust nothing even when they match. The tests that recompute the checksums prove
 * most under the sanitizers. */
#include "drafts.h"
#include "qinggong/query.h"
#include "runtime/format/archive.h"
#include "support/heap.h"
#include "support/random.h"
#include "support/testing.h"

static qg_status assert_refused(const file_bytes *file) {
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_mesh *mesh;
    qg_error err = {0};
    const qg_status status = load_bytes(file, &heap.allocator, &mesh, &err);
    assert_true(status == QG_ERR_FORMAT || status == QG_ERR_VERSION);
    assert_true(mesh == NULL && err.message[0] != 0);
    assert_int_equal(heap.live_bytes, 0);
    return status;
}

static void a_file_of_any_other_length_is_refused(void **state) {
    (void)state;
    file_bytes file = sample_file();
    const size_t whole = file.size;
    for (file.size = 0; file.size < whole + 16; file.size++)
        if (file.size != whole) assert_int_equal(assert_refused(&file), QG_ERR_FORMAT);
}

static void any_change_to_any_byte_is_refused(void **state) {
    (void)state;
    const file_bytes sample = sample_file();
    for (size_t at = 0; at < sample.size; at++)
        for (int change = 1; change < 256; change++) {
            file_bytes file = sample;
            file.bytes[at] ^= (uint8_t)change;
            assert_refused(&file);
        }
}

/* Rewrites each checksum of `file` in the place that it has in `whole`, the undamaged file. */
static void recompute_checksums(file_bytes *file, const file_bytes *whole) {
    const size_t end = whole->size - QG_TRAILER_SIZE, start = end - u32_at(whole, end);
    qg_byte_reader sections[4], *entries = &sections[0];
    assert_int_equal(
        qg_get_sections((qg_byte_reader){whole->bytes + start, whole->bytes + end, false},
                        "TILESETSMASKHAND", 4, sections, NULL),
        QG_OK);
    size_t tile_at = QG_HEADER_SIZE;
    for (uint32_t tiles = qg_get_varint(entries, UINT32_MAX); tiles > 0; tiles--) {
        for (int axis = 0; axis < 2; axis++) qg_get_offset(entries, 0, INT32_MAX);
        const uint32_t size = qg_get_varint(entries, UINT32_MAX);
        qg_get_varint(entries, UINT32_MAX);
        set_u32_at(file, (size_t)(entries->at - whole->bytes),
                   qg_crc32(file->bytes + tile_at, size));
        qg_get_u32(entries);
        qg_get_u64(entries);
        tile_at += size;
    }
    set_u32_at(file, end + 4,
               qg_index_checksum(file->bytes + start, end - start, QG_FORMAT_VERSION));
}

static void read_polygons(const qg_world *world) {
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id)) {
        qg_polygon_info info = QG_POLYGON_INFO_INIT;
        qg_vec3 corners[3];
        assert_true(qg_polygon_get_info(world, id, &info));
        for (uint32_t t = 0; t < info.triangle_count; t++)
            assert_true(qg_polygon_triangle(world, id, t, corners) && isfinite(corners[0].y));
    }
}

static void read_links(const qg_world *world) {
    for (qg_link_id id = qg_next_link(world, 0); id; id = qg_next_link(world, id)) {
        qg_crossing crossing = QG_CROSSING_INIT;
        assert_true(qg_link_crossing(world, id, 0.5f, &crossing) && isfinite(crossing.length));
    }
}

/* Says whether the file loaded. If it did, all of it must be fit to use. */
static bool load_and_use(const file_bytes *file) {
    qg_mesh *mesh;
    if (load_bytes(file, NULL, &mesh, NULL) != QG_OK) {
        assert_refused(file);
        return false;
    }
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_world *world;
    assert_int_equal(qg_mesh_get_info(mesh, &info, NULL), QG_OK);
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    read_polygons(world);
    read_links(world);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return true;
}

static void a_changed_byte_under_a_right_checksum_is_refused_or_harmless(void **state) {
    (void)state;
    const uint8_t changes[] = {1, 2, 3, 4, 8, 16, 32, 64, 127, 128, 129, 255};
    const file_bytes sample = sample_file();
    size_t loaded = 0;
    for (size_t at = QG_HEADER_SIZE; at < sample.size; at++)
        for (size_t c = 0; c < sizeof changes; c++) {
            file_bytes file = sample;
            file.bytes[at] ^= changes[c];
            recompute_checksums(&file, &sample);
            loaded += load_and_use(&file);
        }
    assert_in_range(loaded, sample.size, sample.size * sizeof changes / 2); /* both ways ran */
}

static void many_changed_bytes_under_right_checksums_are_refused_or_harmless(void **state) {
    (void)state;
    enum { ROUNDS = 20000 };
    const file_bytes sample = sample_file();
    qg_random random = {1};
    size_t loaded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        file_bytes file = sample;
        for (int changes = 2 + round % 4; changes > 0; changes--) {
            const uint32_t at = qg_random_below(&random, (uint32_t)sample.size - QG_HEADER_SIZE);
            file.bytes[QG_HEADER_SIZE + at] = (uint8_t)qg_random_bits(&random);
        }
        recompute_checksums(&file, &sample);
        loaded += load_and_use(&file);
    }
    assert_in_range(loaded, 1, ROUNDS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_any_other_length_is_refused),
        cmocka_unit_test(any_change_to_any_byte_is_refused),
        cmocka_unit_test(a_changed_byte_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(many_changed_bytes_under_right_checksums_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
