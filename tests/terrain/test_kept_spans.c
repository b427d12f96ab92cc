/* These tests check that stored spans decode exactly, that damaged bytes are safe to read, and
 * that storing spans does not change a bake. */
#include "bake/random_level.h"
#include "baker/terrain/coverage_packing.h"
#include "baker/terrain/span_accumulator.h"
#include "baker/terrain/span_packing.h"
#include "terrain/compare.h"

enum { SURFACES = 3, ENCLOSURES = 4 };

typedef struct sample {
    qg_arena arena;
    qg_bake_config m;
    qg_spans spans;
    uint32_t *enclosure_of;
    qg_byte_writer bytes;
} sample;

static void add_column(sample *s, int32_t x, int32_t z, qg_random *random, uint32_t noise) {
    const bool is_odd = qg_random_below(random, 100) < noise;
    const uint32_t count = is_odd ? qg_random_below(random, 4) : (uint32_t)(x / 30 + z / 50) % 3;
    for (uint32_t k = 0; k < count; k++) {
        const int32_t high = (int32_t)k * 9000 - 5000 + (z > 60 ? x * 7 / 3 - z * 5 / 4 : 0) +
                             (is_odd ? (int32_t)qg_random_below(random, 3000) : 0);
        const int32_t floor = x % 17 == 3 ? QG_NO_FLOOR : (high - 1) * QG_MAX_SURFACES + z / 50;
        s->enclosure_of[s->spans.count] = (uint32_t)(x / 40 + (int32_t)k) % (ENCLOSURES + 1) - 1;
        qg_span_set(&s->spans, s->spans.count++, (qg_span){high - z / 20, high, floor});
    }
    s->spans.first[z * s->m.width + x + 1] = s->spans.count;
}

/* Terraces and ramps, in which `noise` columns in a hundred are unlike their neighbours. */
static void make_sample(sample *s, uint32_t noise) {
    qg_settings settings;
    assert_int_equal(qg_settings_resolve(NULL, &settings, NULL), QG_OK);
    *s = (sample){.arena = qg_arena_make(NULL, 0), .m = qg_bake_config_of(&settings, false)};
    const size_t room = (size_t)3 * (size_t)(s->m.width * s->m.width);
    s->enclosure_of = QG_NEW(&s->arena, uint32_t, room);
    assert_true(qg_spans_make(&s->spans, &s->m, room, &s->arena));
    qg_random random = {noise};
    for (int32_t z = 0; z < s->m.width; z++)
        for (int32_t x = 0; x < s->m.width; x++) add_column(s, x, z, &random, noise);
    s->bytes.arena = &s->arena;
    qg_put_spans(&s->bytes, &s->spans, s->enclosure_of);
}

static bool unpack(sample *s, qg_bytes bytes, qg_spans *spans, uint32_t **enclosure_of) {
    qg_byte_reader in = qg_byte_reader_of(bytes);
    qg_get_spans(&in, (qg_span_limits){&s->m, SURFACES, ENCLOSURES}, spans, enclosure_of,
                 &s->arena);
    return qg_was_read_to_end(&in);
}

static void packed_spans_come_back_exactly(void **state) {
    (void)state;
    for (uint32_t noise = 0; noise <= 100; noise += 10) {
        sample s;
        make_sample(&s, noise);
        qg_spans back;
        uint32_t *enclosure_of;
        assert_true(unpack(&s, qg_bytes_of(&s.bytes), &back, &enclosure_of));
        const size_t size = s.spans.count * sizeof(int32_t);
        assert_memory_equal(back.first, s.spans.first,
                            (size_t)(s.m.width * s.m.width + 1) * sizeof *back.first);
        assert_memory_equal(back.low, s.spans.low, size);
        assert_memory_equal(back.high, s.spans.high, size);
        assert_memory_equal(back.floor, s.spans.floor, size);
        assert_memory_equal(enclosure_of, s.enclosure_of, size);
        if (noise == 0) assert_true(s.bytes.bytes.count < 2 * s.spans.count);
        qg_arena_release(&s.arena);
    }
}

static void damaged_bytes_are_refused_or_give_valid_spans(void **state) {
    (void)state;
    sample s;
    make_sample(&s, 1);
    qg_random random = {7};
    uint32_t refused = 0;
    for (int i = 0; i < 400; i++) {
        const qg_arena_mark mark = qg_arena_get_mark(&s.arena);
        const uint32_t size = s.bytes.bytes.count;
        uint8_t *bytes = QG_COPY(&s.arena, uint8_t, s.bytes.bytes.items, size);
        bytes[qg_random_below(&random, i % 2 ? size : 40)] = (uint8_t)qg_random_bits(&random);
        qg_spans spans;
        uint32_t *enclosure_of;
        const qg_bytes given = {bytes, i % 10 ? size : qg_random_below(&random, size)};
        if (unpack(&s, given, &spans, &enclosure_of))
            assert_int_equal(qg_spans_validate(&spans, &s.m, NULL), QG_OK);
        else
            refused++;
        qg_arena_rewind(&s.arena, mark);
    }
    assert_true(refused > 200);
    qg_arena_release(&s.arena);
}

/* Reads fragments while one column is wanted, and returns its first, or one with no mask. */
static qg_masked_fragment read_fragment(sample *s, int32_t x, int32_t z, bool is_sound) {
    qg_coverage coverage = qg_coverage_make(&s->m, &s->arena);
    qg_coverage_want(&coverage, x, z, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT);
    assert_int_equal(qg_get_fragments(qg_bytes_of(&s->bytes), &coverage), is_sound);
    const uint32_t first = qg_coverage_column(&coverage, (uint32_t)(z * s->m.width + x))->first;
    return first == QG_NONE ? (qg_masked_fragment){0} : coverage.fragments.items[first];
}

static void only_the_squares_of_fragments_that_are_wanted_are_read(void **state) {
    (void)state;
    sample s;
    make_sample(&s, 0);
    s.bytes.bytes.count = 0;
    /* The first square is cut short. The second skips 35 columns, and then has one fragment. */
    const uint8_t squares[] = {2, 0, 31, 6, 35, 128 + 64 + 31, 0x34, 0x12, 20, 5};
    qg_put_bytes(&s.bytes, squares, sizeof squares);
    const int32_t across = (s.m.width + 15) / 16;
    for (int32_t i = 2; i < across * across; i++) qg_put_varint(&s.bytes, 0);
    const qg_masked_fragment found = read_fragment(&s, 16 + 3, 2, true);
    assert_true(found.low == 10 && found.high == 15 && found.mask == 0x1234 && !found.is_floor);
    assert_int_equal(read_fragment(&s, 16 + 4, 2, true).mask, 0);
    assert_int_equal(read_fragment(&s, 0, 0, false).mask, 0);
    s.bytes.bytes.count--;
    (void)read_fragment(&s, 16 + 3, 2, false);
    qg_arena_release(&s.arena);
}

static void keeping_spans_changes_no_polygon_link_or_mask(void **state) {
    (void)state;
    static random_level level;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        random_level_make(&level, seed);
        const qg_input input = random_level_input(&level);
        qg_mesh *plain;
        if (qg_bake(&input, &level.settings, NULL, &plain, NULL) == QG_OK) {
            level.settings.flags |= QG_KEEP_SPANS;
            assert_int_equal(bake_digest(&input, &level.settings), mesh_digest(plain));
        }
        qg_mesh_destroy(plain);
        qg_scene_free(&level.scene);
    }
}

static void a_bake_that_keeps_spans_reports_any_failed_allocation(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 14, 14, 0);
    qg_scene_open_box(&scene, (qg_vec3){3, 0, 3}, (qg_vec3){6, 3, 6});
    qg_obstacle box = crate(1, (qg_vec3){9, 0, 9}, 2, 1);
    box.surface.rules = QG_RULE_NO_CLIMB;
    qg_input input = qg_scene_input(&scene);
    input.obstacles = &box;
    input.obstacle_count = 1;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    assert_bake_survives_refusals(&input, &settings);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_spans_come_back_exactly),
        cmocka_unit_test(damaged_bytes_are_refused_or_give_valid_spans),
        cmocka_unit_test(only_the_squares_of_fragments_that_are_wanted_are_read),
        cmocka_unit_test(keeping_spans_changes_no_polygon_link_or_mask),
        cmocka_unit_test(a_bake_that_keeps_spans_reports_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
