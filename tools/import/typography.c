/* typography.c undoes the characters that word processors, web pages and spreadsheets put into
 * text, such as curly quotes and no-break spaces. */
#include "typography.h"

#include <string.h>

/* Returns the bytes of `text` that stand for `*plain`. */
static size_t take_character(const char *text, char *plain) {
    static const struct {
        const char *typed;
        char plain;
    } characters[] = {{"\u00A0", ' '}, {"\u200B", ' '},  {"\u202F", ' '}, {"\u3000", ' '},
                      {"\u2212", '-'}, {"\u2013", '-'},  {"\u201C", '"'}, {"\u201D", '"'},
                      {"\uFF0C", ','}, {"\u2018", '\''}, {"\u2019", '\''}};
    *plain = *text;
    if ((unsigned char)*text < 0x80) return 1;
    for (size_t i = 0; i < sizeof characters / sizeof *characters; i++) {
        const size_t length = strlen(characters[i].typed);
        if (strncmp(text, characters[i].typed, length) != 0) continue;
        *plain = characters[i].plain;
        return length;
    }
    return 1;
}

void replace_typographic_characters(char *line) {
    for (const char *from = line; *from;) {
        char plain = 0;
        from += take_character(from, &plain);
        *line++ = plain;
    }
    *line = '\0';
}

bool is_spreadsheet_error(const char *hash) {
    const size_t length = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char after = hash[1 + length];
    return strncmp(hash, "#N/A", 4) == 0 || (length > 0 && (after == '!' || after == '?'));
}
