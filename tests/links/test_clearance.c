/* These tests check that dilating solids a block at a time, in layers, gives what the plain
 * definition does. */
#include "baker/link/clearance.h"
#include "base/sort.h"
#include "support/random.h"
#include "support/testing.h"

enum { TILES = 9, MISSING_TILE = 5, RANGE = QG_BLOCK_CELLS, SAMPLES = 3000 };
enum { USUAL_SPANS = 4, MOST_SPANS = 120 };

/* Patches of a few spans; the same with a few tall stacks; or a steep hill with a few breaks. */
typedef enum ground { PATCHES, TOWERS, HILL } ground;

typedef struct sample {
    ground ground;
    qg_bake_config config;
    qg_arena arena, scratch;
    qg_solid_columns columns[TILES];
    const qg_solid_columns *present[TILES];
    qg_window window;
} sample;

/* Heights are coarse, so that spans often just touch. */
static void add_stack(qg_spans *spans, uint64_t seed, int32_t height, bool may_be_tall) {
    qg_random random = {seed};
    int32_t y = -8 * height;
    const bool is_tall = may_be_tall && qg_random_below(&random, 50) == 0;
    for (uint32_t left = is_tall ? MOST_SPANS : qg_random_below(&random, USUAL_SPANS + 1); left > 0;
         left--) {
        y += height + (int32_t)qg_random_below(&random, 8) * height / 2;
        spans->low[spans->count] = y;
        y += (int32_t)qg_random_below(&random, 4) * height / 2;
        spans->high[spans->count++] = y;
    }
}

/* The columns are equal in patches, from a cell wide in the first tile to most of the last. This
 * returns the seed of the patch that has a cell of the window. */
static uint64_t seed_at(int32_t x, int32_t z) {
    x += 2 * QG_TILE_CELLS;
    z += 2 * QG_TILE_CELLS;
    const int32_t tile = (z / QG_TILE_CELLS + 4) % 5 * 3 + (x / QG_TILE_CELLS + 4) % 5,
                  patch = 1 + tile * tile;
    return qg_key((uint32_t)(tile * 1000 + z / patch), (uint32_t)(x / patch));
}

static void add_column(const sample *s, qg_spans *spans, int32_t x, int32_t z) {
    if (s->ground != HILL) {
        add_stack(spans, seed_at(x, z), s->config.height, s->ground == TOWERS);
        return;
    }
    qg_random random = {qg_key((uint32_t)x, (uint32_t)z)};
    const int32_t lift = qg_random_below(&random, 3000) == 0 ? 2 * s->config.height : 0;
    spans->low[spans->count] = 30 * x - 20 * z + lift;
    spans->high[spans->count++] = 30 * x - 20 * z + lift + (int32_t)qg_random_below(&random, 60);
}

static void fill_tile(sample *s, int32_t tile) {
    const int32_t width = s->config.width;
    const qg_tile_input input = {.tile_x = tile % 3 - 1, .tile_z = tile / 3 - 1};
    const int32_t x = input.tile_x * QG_TILE_CELLS - s->config.margin,
                  z = input.tile_z * QG_TILE_CELLS - s->config.margin;
    qg_spans spans;
    const qg_arena_mark mark = qg_arena_get_mark(&s->arena);
    assert_true(qg_spans_make(&spans, &s->config, (size_t)(width * width) * MOST_SPANS, &s->arena));
    for (int32_t c = 0; c < width * width; c++) {
        add_column(s, &spans, x + c % width, z + c / width);
        spans.first[c + 1] = spans.count;
    }
    s->config.is_coarse = true; /* These spans have no faces from which to refine the pinches. */
    s->columns[tile].memory = qg_arena_make(NULL, 0);
    const qg_solids solids = {&input, &spans, NULL, NULL, QG_ALL_CELLS, false};
    assert_true(qg_solid_columns_build(&solids, &s->config, &s->columns[tile], &s->scratch));
    qg_arena_rewind(&s->arena, mark);
    s->present[tile] = tile == MISSING_TILE ? NULL : &s->columns[tile];
}

/* Appends the spans of a cell of the world, made taller by `height`. */
static size_t spans_at(const sample *s, int32_t x, int32_t z, int32_t height, qg_extent *out) {
    int32_t low[MOST_SPANS], high[MOST_SPANS];
    qg_spans spans = {.low = low, .high = high};
    add_column(s, &spans, x, z);
    for (uint32_t i = 0; i < spans.count; i++) out[i] = (qg_extent){low[i] - height, high[i]};
    return spans.count;
}

static void assert_list(qg_extent_list list, const qg_extent *expected, const qg_extent *end) {
    for (; expected != end; expected++, list++) {
        assert_int_equal(list->low, expected->low);
        assert_int_equal(list->high, expected->high);
    }
    assert_int_equal(list->low, QG_HEIGHT_LIMIT);
}

static int by_bottom(const void *a, const void *b) {
    return ((const qg_extent *)a)->low - ((const qg_extent *)b)->low;
}

static void check_cell(const sample *s, qg_column column, int32_t x, int32_t z, qg_extent *all) {
    if (!qg_window_tile(&s->window, x, z)) {
        assert_int_equal(qg_count_extents(column.solid) + qg_count_extents(column.blocked), 0);
        return;
    }
    assert_list(column.solid, all, all + spans_at(s, x, z, 0, all));
    const int32_t rim = qg_core_reach(&s->config, 0) + 1, side = 2 * rim + 1;
    size_t count = 0;
    for (int32_t n = 0; n < side * side; n++) {
        const int32_t i = n % side - rim, k = n / side - rim;
        if (qg_is_in_disc(&s->config, i, k))
            count += spans_at(s, x + i, z + k, s->config.height, all + count);
    }
    qsort(all, count, sizeof *all, by_bottom);
    qg_extent *end = all;
    for (size_t i = 0; i < count; i++) end = qg_extents_add(all, end, all[i]);
    assert_list(column.blocked, all, end);
}

/* Trimming the middle tile frees memory, and leaves its last cells as they were. */
static void check_trimming(sample *s, qg_extent *all) {
    qg_solid_columns *middle = &s->columns[TILES / 2];
    const size_t before = middle->memory.allocated_bytes;
    qg_solid_columns_trim(middle, RANGE);
    assert_in_range(middle->memory.allocated_bytes, 1, before - 1);
    const qg_clearance c =
        qg_clearance_make(&s->window, qg_cells_near_middle(&s->window, 0), &s->arena);
    for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
        const int32_t z = QG_TILE_CELLS - 1 - x % RANGE;
        check_cell(s, qg_column_at(&c, x, z), x, z, all);
        assert_int_equal(qg_count_extents(qg_column_at(&c, x, z - RANGE).blocked), 0);
    }
}

static void check_radius(ground kind, float radius, bool vectors) {
    qg_settings given = QG_SETTINGS_INIT, settings;
    given.radius = radius;
    assert_int_equal(qg_settings_resolve(&given, &settings, NULL), QG_OK);
    sample s = {.ground = kind,
                .config = qg_bake_config_of(&settings, vectors),
                .arena = qg_arena_make(NULL, 0),
                .scratch = qg_arena_make(NULL, 0)};
    s.window = (qg_window){.x = -1, .z = -1, .width = 3, .columns = s.present};
    for (int32_t tile = 0; tile < TILES; tile++) fill_tile(&s, tile);
    const qg_clearance c =
        qg_clearance_make(&s.window, qg_cells_near_middle(&s.window, RANGE), &s.arena);
    const size_t side = 2 * (size_t)qg_cells_within(qg_swept_radius(&s.config)) + 1;
    qg_extent *all = QG_NEW(&s.arena, qg_extent, side * side * MOST_SPANS);
    assert_false(s.arena.failed);
    qg_random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        const int32_t x = (int32_t)qg_random_below(&random, QG_TILE_CELLS + 2 * RANGE) - RANGE,
                      z = (int32_t)qg_random_below(&random, QG_TILE_CELLS + 2 * RANGE) - RANGE;
        check_cell(&s, qg_column_at(&c, x, z), x, z, all);
    }
    assert_true(qg_extents_overlap(qg_column_at(&c, -RANGE - 1, 0).blocked, 1 << 24, 1 << 24));
    assert_true(
        qg_extents_overlap(qg_column_at(&c, 0, QG_TILE_CELLS + RANGE).blocked, 1 << 24, 1 << 24));
    check_trimming(&s, all);
    for (int32_t tile = 0; tile < TILES; tile++) qg_arena_release(&s.columns[tile].memory);
    qg_arena_release(&s.arena);
    qg_arena_release(&s.scratch);
}

static void a_cell_is_blocked_by_every_span_within_the_radius(void **state) {
    (void)state;
    const float radii[] = {0, 0.15f, 0.3f, 0.4f, 0.51f, 0.75f, 1.3f};
    for (size_t i = 0; i < 2 * sizeof radii / sizeof *radii; i++)
        check_radius(PATCHES, radii[i / 2], i % 2);
}

static void the_same_holds_for_many_storeys_and_on_a_steep_hill(void **state) {
    (void)state;
    check_radius(TOWERS, 0.4f, true);
    check_radius(HILL, 0.4f, true);
    check_radius(HILL, 0.75f, false);
}

/* Returns a gap or a thickness, which is often just at the limit of what one word can hold. */
static int32_t random_length(qg_random *random) {
    static const int32_t near[] = {2, 2, 300, 1 << 15, 1 << 15, 1 << 16, 1 << 20};
    return near[qg_random_below(random, sizeof near / sizeof *near)] +
           (int32_t)qg_random_below(random, 5) - 2;
}

static void packed_lists_unpack_to_what_they_were(void **state) {
    (void)state;
    enum { LISTS = 500, LONGEST = 4 };
    static qg_extent lists[LISTS * (LONGEST + 1)], unpacked[LISTS * (LONGEST + 1) + 1];
    qg_arena memory = qg_arena_make(NULL, 0), scratch = qg_arena_make(NULL, 0);
    for (uint64_t seed = 0; seed < 20; seed++) {
        qg_random random = {seed};
        uint32_t count = 0;
        for (int i = 0; i < LISTS; i++) {
            int32_t y = -random_length(&random);
            for (uint32_t left = qg_random_below(&random, LONGEST + 1); left > 0; left--) {
                lists[count].low = y += random_length(&random);
                lists[count++].high = y += random_length(&random);
            }
            lists[count++] = QG_EXTENTS_END;
        }
        qg_unpack_lists(qg_pack_lists(lists, count, &memory, &scratch), unpacked);
        assert_memory_equal(unpacked, lists, count * sizeof *lists);
    }
    qg_arena_release(&memory);
    qg_arena_release(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_blocked_by_every_span_within_the_radius),
        cmocka_unit_test(the_same_holds_for_many_storeys_and_on_a_steep_hill),
        cmocka_unit_test(packed_lists_unpack_to_what_they_were)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
