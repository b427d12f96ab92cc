/* Numbers are read as the C library reads them in the "C" locale, and nothing else is a number. */
#include "import/number.h"
#include "support/testing.h"

#include <stdio.h>

static void every_spelling_of_a_number_is_read(void **state) {
    (void)state;
    const char *words[] = {"12.5",
                           "+12.5",
                           "012.500",
                           "1.25e1",
                           "125E-1",
                           "1.25E+01",
                           ".125e+002",
                           "12.500000000000000000000000001",
                           "1250000000000000000000000e-23"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        float value = 0;
        assert_true(parse_float(words[i], &value));
        assert_near(value, 12.5, 0);
    }
}

static void floats_of_every_size_come_back_exactly(void **state) {
    (void)state;
    for (uint32_t bits = 1; bits < 0x7F800000; bits += 20011) {
        float written = 0, read = 0;
        char word[32];
        memcpy(&written, &bits, sizeof written);
        (void)snprintf(word, sizeof word, bits % 2 ? "-%.9g" : "-%.17e", (double)written);
        assert_true(parse_float(word, &read));
        assert_near(read, -written, 0);
    }
}

static void short_decimals_round_as_strtod_does(void **state) {
    (void)state;
    for (int i = 0; i < 100000; i++) {
        char word[32];
        double value = 0;
        (void)snprintf(word, sizeof word, "%d.%06d", i * 7 % 100003, i * 7919 % 1000000);
        assert_non_null(scan_number(word, &value));
        assert_near(value, strtod(word, NULL), 0);
    }
}

static void what_is_not_a_float_is_refused_with_its_reason(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", "not a number"},   {"-", "not a number"},     {".", "not a number"},
        {"1e", "not a number"}, {"1.2.3", "not a number"}, {"2m", "not a number"},
        {"NaN", "finite"},      {"-inf", "finite"},        {"-1.#IND00", "finite"},
        {"1e39", "too large"},  {"1,5", "comma"},          {"1e99999999999999999999", "too large"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        float value = 0;
        assert_false(parse_float(cases[i][0], &value));
        assert_contains(why_not_a_float(cases[i][0]), cases[i][1]);
    }
}

static void whole_numbers_keep_to_their_range(void **state) {
    (void)state;
    uint32_t value = 0;
    assert_true(parse_unsigned("4294967295", UINT32_MAX, &value));
    assert_int_equal(value, UINT32_MAX);
    assert_true(parse_unsigned("0xfF", 255, &value));
    assert_int_equal(value, 255);
    const char *refused[] = {"256", "-1", "1.5", "0x100", "0x", "0xg", "", "7 "};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_false(parse_unsigned(refused[i], 255, &value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_number_is_read),
        cmocka_unit_test(floats_of_every_size_come_back_exactly),
        cmocka_unit_test(short_decimals_round_as_strtod_does),
        cmocka_unit_test(what_is_not_a_float_is_refused_with_its_reason),
        cmocka_unit_test(whole_numbers_keep_to_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
