/* Decimal numbers, read the same way in every locale. */
#ifndef QINGGONG_IMPORT_NUMBER_H
#define QINGGONG_IMPORT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/** Reads a number such as -1, .5 or 2.5E+03 from the front of `text`. Returns what follows it, or
 *  NULL if there is no number. A number too large for a double becomes infinity. */
const char *scan_number(const char *text, double *value);

/** As scan_number(), for a whole number. One of more than 18 digits comes out merely huge. */
const char *scan_integer(const char *text, int64_t *value);

/** True if all of `word` is a number that a float can hold. */
bool parse_float(const char *word, float *value);

/** True if all of `word` is a whole number from 0 to `max`, in decimal or as 0x hexadecimal. */
bool parse_unsigned(const char *word, uint32_t max, uint32_t *value);

/** True if `word` opens as a number does, whether or not it goes on like one. */
bool looks_like_number(const char *word);

/** True if `word` is digits, one comma and digits, as in -1,5. */
bool has_decimal_comma(const char *word);

/** Why parse_float() refused `word`, in words that follow it: "is not a number", and so on. */
const char *why_not_a_float(const char *word);

#endif
