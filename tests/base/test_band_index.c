/* The band index must give exactly the items whose bands overlap those of a query. */
#include "base/band_index.h"
#include "support/random.h"
#include "support/testing.h"

enum { BANDS = 11, ITEMS = 150 }; /* The items fill two words and part of a third. */

/* Returns a range of up to four bands, which is sometimes empty. */
static qg_band_range random_range(qg_random *random) {
    const int32_t first = (int32_t)qg_random_below(random, BANDS);
    const int32_t last = first - 1 + (int32_t)qg_random_below(random, 5);
    return (qg_band_range){first, last < BANDS ? last : BANDS - 1};
}

static bool ranges_overlap(qg_band_range a, qg_band_range b) {
    return a.first <= a.last && b.first <= b.last && a.first <= b.last && b.first <= a.last;
}

static void queries_agree_with_testing_every_item(void **state) {
    (void)state;
    qg_random random = {1};
    qg_arena arena = qg_arena_make(NULL, 0);
    qg_band_index index = qg_band_index_make(&arena, BANDS, ITEMS);
    assert_non_null(index.sets);
    qg_band_range xs[ITEMS], zs[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) {
        xs[i] = random_range(&random);
        zs[i] = random_range(&random);
        qg_band_index_add(&index, i, xs[i], zs[i]);
    }
    for (int query = 0; query < 200; query++) {
        const qg_band_range x = random_range(&random), z = random_range(&random);
        const qg_band_range at_x = {x.first, x.first}, at_z = {z.first, z.first};
        assert_int_equal(qg_band_index_in_box(&index, ITEMS / 64, x, z) >> ITEMS % 64, 0);
        assert_int_equal(qg_band_index_at(&index, ITEMS / 64, x.first, z.first) >> ITEMS % 64, 0);
        for (uint32_t i = 0; i < ITEMS; i++) {
            assert_int_equal(qg_band_index_in_box(&index, i / 64, x, z) >> i % 64 & 1,
                             ranges_overlap(xs[i], x) && ranges_overlap(zs[i], z));
            assert_int_equal(qg_band_index_at(&index, i / 64, x.first, z.first) >> i % 64 & 1,
                             ranges_overlap(xs[i], at_x) && ranges_overlap(zs[i], at_z));
        }
    }
    qg_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_agree_with_testing_every_item)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
