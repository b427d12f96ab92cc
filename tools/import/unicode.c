/* unicode.c rewrites text a character at a time. The C library decodes and classifies the
 * characters, in a UTF-8 locale that is set only meanwhile, so the user's locale changes nothing.
 */
#include "unicode.h"

#include "arrays.h"

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { MAX_GROWTH = 6 }; /* One byte becomes at most six. */

enum { MAX_UTF8_BYTES = 4, LAST_CHARACTER = 0x10FFFF };

/* Copies `text`, with its control characters escaped or else with its letters made small. */
static char *rewrite(const char *text, bool escapes) {
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(utf8);
    const char *const end = text + strlen(text);
    char *copy = resize_or_exit(NULL, MAX_GROWTH * (size_t)(end - text) + 1), *out = copy;
    for (size_t length; text < end; text += length) {
        mbstate_t state = {0};
        wchar_t letter = (unsigned char)*text;
        length = letter < 0x80 ? 1 : mbrtowc(&letter, text, (size_t)(end - text), &state);
        /* mbrtowc() reports bytes that are not UTF-8 by a huge length. */
        if (length > MAX_UTF8_BYTES || letter > LAST_CHARACTER) {
            length = 1;
            out += snprintf(out, MAX_GROWTH + 1, escapes ? "\\x%02x" : "%c", (unsigned char)*text);
        } else if (!escapes) {
            out += wcrtomb(out, (wchar_t)towlower((wint_t)letter), &state);
        } else if (iswcntrl((wint_t)letter)) {
            out += snprintf(out, MAX_GROWTH + 1, "\\u%04x", (unsigned)letter & 0xFFFF);
        } else {
            out = (char *)memcpy(out, text, length) + length;
        }
    }
    *out = '\0';
    (void)uselocale(usual);
    return copy;
}

char *escape_text(const char *text) {
    return rewrite(text, true);
}

char *fold_case(const char *text) {
    return rewrite(text, false);
}
