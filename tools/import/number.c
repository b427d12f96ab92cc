/* number.c: text to numbers, without strtod, which takes four times as long, and numbers are
 * most of a large level.
 *
 * The digits are gathered as an integer and scaled once by a power of ten. With up to 15 digits and
 * a power up to 22, both are exact doubles, so the result is correctly rounded (Clinger 1990).
 * Beyond that the error is a few units in a double's last place, far below a float's. */
#include "number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ROOM_FOR_A_DIGIT 100000000000000000 /* below this, ten times more still fits in 63 bits */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

static double times_power_of_ten(double digits, int64_t power) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int64_t count = sizeof exact / sizeof *exact;
    if (power <= 0 && power > -count) return digits / exact[-power];
    if (power > 0 && power < count) return digits * exact[power];
    return digits == 0 ? 0 : digits * pow(10, (double)power);
}

const char *scan_integer(const char *text, int64_t *value) {
    const char *at = skip_sign(text);
    if (!is_digit(*at)) return NULL;
    int64_t digits = 0;
    for (; is_digit(*at); at++)
        if (digits < ROOM_FOR_A_DIGIT) digits = digits * 10 + (*at - '0');
    *value = *text == '-' ? -digits : digits;
    return at;
}

const char *scan_number(const char *text, double *value) {
    const char *at = skip_sign(text);
    if (!is_digit(at[0]) && !(at[0] == '.' && is_digit(at[1]))) return NULL;
    int64_t digits = 0, power = 0, exponent = 0;
    for (; is_digit(*at); at++) {
        if (digits < ROOM_FOR_A_DIGIT)
            digits = digits * 10 + (*at - '0');
        else
            power++;
    }
    if (*at == '.') {
        for (at++; is_digit(*at); at++) {
            if (digits >= ROOM_FOR_A_DIGIT) continue;
            digits = digits * 10 + (*at - '0');
            power--;
        }
    }
    const char *after_exponent = *at == 'e' || *at == 'E' ? scan_integer(at + 1, &exponent) : NULL;
    const double size = times_power_of_ten((double)digits, power + exponent);
    *value = *text == '-' ? -size : size;
    return after_exponent ? after_exponent : at;
}

bool parse_float(const char *word, float *value) {
    double number = 0;
    const char *end = scan_number(word, &number);
    if (!end || *end || fabs(number) > FLT_MAX) return false;
    *value = (float)number;
    return true;
}

bool parse_unsigned(const char *word, uint32_t max, uint32_t *value) {
    char *end = NULL;
    const double number = strtod(word, &end); /* It reads 0x10, and a spreadsheet's 16.0. */
    if (!looks_like_number(word) || *end || number < 0 || number > max || number != floor(number))
        return false;
    *value = (uint32_t)number;
    return true;
}

bool looks_like_number(const char *word) {
    return is_digit(word[strspn(word, "+-.")]);
}

bool has_decimal_comma(const char *word) {
    int64_t whole = 0;
    double fraction = 0;
    const char *comma = scan_integer(word, &whole);
    if (!comma || *comma != ',' || !is_digit(comma[1]) || strchr(comma, '.')) return false;
    const char *end = scan_number(comma + 1, &fraction);
    return end && *end == '\0';
}

const char *why_not_a_float(const char *word) {
    double number = 0;
    const char *end = scan_number(word, &number), *name = skip_sign(word);
    if (end && *end == '\0') return "is too large";
    if (end && *end == ',') return "has a comma; write numbers with a decimal point only";
    if (strncasecmp(name, "nan", 3) == 0 || strncasecmp(name, "inf", 3) == 0 ||
        (end && *end == '#'))
        return "is not a finite number";
    return "is not a number";
}
