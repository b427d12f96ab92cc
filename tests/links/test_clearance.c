/* These tests check that dilating solids a block at a time, in layers, gives what the plain
 * definition does. */
#include "baker/link/clearance.h"
#include "support/random.h"
#include "support/testing.h"

enum { TILES = 9, MISSING_TILE = 5, MOST_SPANS = 4, RANGE = 21, SAMPLES = 3000 };

typedef struct sample {
    qg_bake_config m;
    qg_arena arena, scratch;
    qg_solid_columns airs[TILES];
    const qg_solid_columns *present[TILES];
    qg_window window;
} sample;

/* Heights are coarse, so that spans often just touch. */
static void add_column(qg_spans *spans, uint64_t seed, int32_t height) {
    qg_random random = {seed};
    int32_t y = -8 * height;
    for (uint32_t left = qg_random_below(&random, MOST_SPANS + 1); left > 0; left--) {
        y += height + (int32_t)qg_random_below(&random, 8) * height / 2;
        spans->low[spans->count] = y;
        y += (int32_t)qg_random_below(&random, 4) * height / 2;
        spans->high[spans->count++] = y;
    }
}

/* The columns are equal in patches, from a cell wide in the first tile to most of the last. */
static void fill_tile(sample *s, int32_t tile) {
    const int32_t width = s->m.width, patch = 1 + tile * tile;
    const size_t columns = (size_t)width * (size_t)width;
    qg_spans spans = {.width = width,
                      .first = QG_ZEROS(&s->arena, uint32_t, columns + 1),
                      .low = QG_NEW(&s->arena, int32_t, columns * MOST_SPANS),
                      .high = QG_NEW(&s->arena, int32_t, columns * MOST_SPANS)};
    assert_false(s->arena.failed);
    for (int32_t c = 0; c < width * width; c++) {
        const int32_t seed = (tile * width + c / width / patch) * width + c % width / patch;
        add_column(&spans, (uint64_t)seed, s->m.height);
        spans.first[c + 1] = spans.count;
    }
    const qg_tile_input scene = {0};
    s->m.is_coarse = true; /* These spans have no faces from which to refine the pinches. */
    s->airs[tile].memory = qg_arena_make(NULL, 0);
    assert_true(
        qg_solid_columns_build(&scene, &spans, &s->m, &s->airs[tile], &s->arena, &s->scratch));
    s->present[tile] = tile == MISSING_TILE ? NULL : &s->airs[tile];
    const qg_column_ref last = {&s->airs[tile], QG_TILE_CELLS * QG_TILE_CELLS - 1};
    const int32_t column = (s->m.margin + QG_TILE_CELLS - 1) * (width + 1);
    qg_extent_list kept = qg_solid_at(last);
    for (uint32_t i = spans.first[column]; i < spans.first[column + 1]; i++, kept++)
        assert_true(kept->low == spans.low[i] && kept->high == spans.high[i]);
    assert_int_equal(kept->low, QG_HEIGHT_LIMIT);
}

static int by_bottom(const void *a, const void *b) {
    return ((const qg_extent *)a)->low - ((const qg_extent *)b)->low;
}

static void check_cell(const sample *s, qg_extent_list dilated, int32_t x, int32_t z,
                       qg_extent *all) {
    const int32_t rim = qg_cells_within(s->m.radius), side = 2 * rim + 1;
    size_t count = 0;
    for (int32_t n = 0; n < side * side; n++) {
        const int32_t i = n % side - rim, k = n / side - rim;
        if (rim > 0 && !qg_cell_is_within(i, k, s->m.radius)) continue;
        for (qg_extent_list e = qg_solid_at(qg_window_cell(&s->window, x + i, z + k));
             e->low != QG_HEIGHT_LIMIT; e++)
            all[count++] = (qg_extent){e->low - s->m.height, e->high};
    }
    qsort(all, count, sizeof *all, by_bottom);
    qg_extent *end = all;
    for (size_t i = 0; i < count; i++) end = qg_extents_add(all, end, all[i]);
    for (const qg_extent *e = all; e != end; e++, dilated++) {
        assert_int_equal(dilated->low, e->low);
        assert_int_equal(dilated->high, e->high);
    }
    assert_int_equal(dilated->low, QG_HEIGHT_LIMIT);
}

static void check_radius(float radius, bool vectors) {
    qg_settings given = QG_SETTINGS_INIT, settings;
    given.radius = radius;
    assert_int_equal(qg_settings_resolve(&given, &settings, NULL), QG_OK);
    sample s = {.m = qg_bake_config_of(&settings, vectors),
                .arena = qg_arena_make(NULL, 0),
                .scratch = qg_arena_make(NULL, 0)};
    s.window = (qg_window){.x = -1, .z = -1, .width = 3, .columns = s.present};
    for (int32_t tile = 0; tile < TILES; tile++) fill_tile(&s, tile);
    const qg_clearance c = qg_clearance_make(&s.window, RANGE, &s.m, &s.arena);
    const size_t side = 2 * (size_t)qg_cells_within(s.m.radius) + 1;
    qg_extent *all = QG_NEW(&s.arena, qg_extent, side * side * MOST_SPANS);
    assert_false(s.arena.failed);
    qg_random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        const int32_t x = (int32_t)qg_random_below(&random, QG_TILE_CELLS + 2 * RANGE) - RANGE,
                      z = (int32_t)qg_random_below(&random, QG_TILE_CELLS + 2 * RANGE) - RANGE;
        check_cell(&s, qg_blocked_at(&c, x, z), x, z, all);
    }
    assert_ptr_equal(qg_blocked_at(&c, -RANGE - 1, 0), qg_solid_extents());
    assert_ptr_equal(qg_blocked_at(&c, 0, QG_TILE_CELLS + RANGE), qg_solid_extents());
    for (int32_t tile = 0; tile < TILES; tile++) qg_arena_release(&s.airs[tile].memory);
    qg_arena_release(&s.arena);
    qg_arena_release(&s.scratch);
}

static void a_cell_is_blocked_by_every_span_within_the_radius(void **state) {
    (void)state;
    const float radii[] = {0, 0.15f, 0.3f, 0.4f, 0.75f, 1.3f};
    for (size_t i = 0; i < 2 * sizeof radii / sizeof *radii; i++) check_radius(radii[i / 2], i % 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_blocked_by_every_span_within_the_radius)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
