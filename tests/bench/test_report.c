/* The benchmark's arithmetic and tables: a published figure is only as right as these. */
#include "heap_counter.h"
#include "report.h"
#include "support/testing.h"

static void one_slow_run_moves_neither_the_median_nor_the_spread(void **state) {
    (void)state;
    const double samples[] = {11, 500, 9, 10, 8};
    series runs = {0};
    assert_true(isnan(series_median(&runs).value));
    for (size_t i = 0; i < 5; i++) series_add(&runs, samples[i]);
    assert_near(series_median(&runs).value, 10, 0);
    assert_near(series_median(&runs).spread, 0.1, 1e-12);
}

static void the_fastest_series_is_one_that_was_measured(void **state) {
    (void)state;
    const series candidates[] = {{0, {0}}, {1, {20}}, {3, {9, 10, 90}}, {1, {11}}, {0, {0}}};
    assert_int_equal(series_fastest(candidates, 5), 2);
    assert_true(series_is_far_behind(&candidates[1], &candidates[2]));
    assert_false(series_is_far_behind(&candidates[3], &candidates[2]));
    /* A variant that has not run yet must get its first turn. */
    assert_false(series_is_far_behind(&candidates[0], &candidates[2]));
    assert_false(series_is_far_behind(&candidates[1], &candidates[0]));
}

static void the_peak_is_the_most_held_at_once(void **state) {
    (void)state;
    heap_counter heap = {0};
    const qg_allocator counted = counting_allocator(&heap);
    void *kept = counted.alloc(counted.user, 100, 8);
    counted.release(counted.user, counted.alloc(counted.user, 50, 8), 50);
    counted.release(counted.user, counted.alloc(counted.user, 20, 8), 20);
    assert_int_equal(heap.live_bytes, 100);
    assert_int_equal(heap.peak_bytes, 150);
    counted.release(counted.user, kept, 100);
}

/* Three levels, of which the second has no ratio, and a column that is never measured. */
static report sample_report(void) {
    const char *const levels[] = {"a", "b", "c\""};
    const double ratios[] = {2, NAN, 8};
    report results = {0};
    for (size_t i = 0; i < 3; i++) {
        report_start_level(&results, levels[i]);
        report_start_section(&results, "bake");
        report_open_table(&results, "Choice");
        if (i == 1) report_put_text(&results, "Best", "Solo");
        report_open_table(&results, "Bake");
        report_put(&results, "Ours", (figure){20, 0.05});
        report_put(&results, "Absent", exactly(NAN));
        report_put_ratio(&results, "Gain", "Raycast: speed", ratios[i]);
    }
    return results;
}

static char *printed(void (*print)(const report *, const char *, FILE *)) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    report results = sample_report();
    print(&results, "Conditions.", stream);
    report_free(&results);
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void tables_show_only_what_was_measured(void **state) {
    (void)state;
    char *text = printed(report_print_markdown);
    assert_contains(text, "| Raycast: speed |          4.00× |  2.00× |   8.00× |   1.3× |\n");
    assert_contains(text, "| Level | Best |\n|-------|-----:|\n| b     | Solo |\n\n");
    assert_contains(text, "| Level          |     Ours |  Gain |\n"
                          "|----------------|---------:|------:|\n"
                          "| a              | 20.0 ±5% | 2.00× |\n"
                          "| b              | 20.0 ±5% |       |\n");
    free(text);
}

static void json_has_null_for_what_was_not(void **state) {
    (void)state;
    char *text = printed(report_print_json);
    assert_contains(text, "\"Bake\": \"bake\"");
    assert_contains(text,
                    "{\n      \"b\": {\"value\": null, \"spread\": null, \"text\": \"Solo\"}}");
    assert_contains(text, "\"Gain\": {\"geometric_mean\": 4, ");
    assert_contains(text, "\"headline\": \"Raycast: speed\", \"target\": \"1.3×\"");
    assert_contains(text, "\"b\": {\"value\": null, \"spread\": null}");
    assert_contains(text, "\"c\\u0022\": {\"value\": 20, \"spread\": 0.05}");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_slow_run_moves_neither_the_median_nor_the_spread),
        cmocka_unit_test(the_fastest_series_is_one_that_was_measured),
        cmocka_unit_test(the_peak_is_the_most_held_at_once),
        cmocka_unit_test(tables_show_only_what_was_measured),
        cmocka_unit_test(json_has_null_for_what_was_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
