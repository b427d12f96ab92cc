/* key_value.c: a line is a name, at most one separator, and a value. These are all the same:
 *
 *     radius = 0.4      radius: 0.4      --radius 0.4      "radius";"0.4"      radius,0.4,,
 *
 * The value runs to the end of the line, so it may hold spaces and commas; what they mean there is
 * for the caller to say. Quotes are needed only to keep a comment mark in it. */
#include "key_value.h"

#include "import_limits.h"
#include "names.h"
#include "typography.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\f\v\x1A"
#define QUOTES "\"'"
#define SEPARATORS "=:,;|"

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

static void trim_end(char *text, const char *set) {
    for (size_t length = strlen(text); length && is_one_of(text[length - 1], set);)
        text[--length] = '\0';
}

/* 3ds Max names things "Material #25", so a # before a digit starts no comment here. A semicolon
 * starts one only after an equals sign, as in an INI file; elsewhere it separates cells. */
static void cut_comment(char *value, char separator) {
    for (char *at = value; *at; at++) {
        if (at != value && !is_one_of(at[-1], BLANKS)) continue;
        if ((*at == '#' && !isdigit((unsigned char)at[1]) && !is_spreadsheet_error(at)) ||
            strncmp(at, "//", 2) == 0 || (*at == ';' && separator == '=')) {
            *at = '\0';
            return;
        }
    }
}

static bool holds_nothing(const char *text) {
    text += strspn(text, BLANKS ",|");
    return *text == '\0' || *text == '#' || *text == ';' || strncmp(text, "//", 2) == 0;
}

static char *take_value(char *text, char separator) {
    char *closing = is_one_of(*text, QUOTES) ? strchr(text + 1, *text) : NULL;
    if (closing) {
        cut_comment(closing + 1, separator);
        if (closing[1 + strspn(closing + 1, BLANKS ",;|\"")] == '\0') {
            *closing = '\0';
            return text + 1;
        }
    }
    cut_comment(text, separator);
    trim_end(text, BLANKS ",;|");
    return text;
}

static bool split_heading(key_value *line, char *name) {
    char *end = strchr(name, ']');
    if (!end || !holds_nothing(end + 1 + strspn(end + 1, QUOTES)))
        return text_fail(line->text, "a heading is a name in brackets, alone on its line");
    *end = '\0';
    line->name = name + strspn(name, BLANKS QUOTES);
    trim_end(line->name, BLANKS QUOTES);
    return true;
}

static bool split(key_value *line, char *text) {
    text += strspn(text, BLANKS QUOTES ",|");
    if (*text == '[') return split_heading(line, text + 1);
    char *end = text + strcspn(text, BLANKS QUOTES SEPARATORS);
    char *rest = end + is_one_of(*end, QUOTES);
    rest += strspn(rest, BLANKS);
    const char separator = *rest;
    rest += is_one_of(separator, SEPARATORS);
    line->name = text;
    line->value = take_value(rest + strspn(rest, BLANKS), separator);
    *end = '\0';
    return true;
}

/* "setting,value", or the "sep=;" by which a spreadsheet names its separator. */
static bool is_header(const key_value *line) {
    static const char *const names[] = {"setting", "name", "key", "flag", "option", "parameter"};
    for (size_t i = 0; line->value && i < sizeof names / sizeof *names; i++)
        if (same_name(line->name, names[i])) return true;
    return line->value && (same_name(line->name, "sep") || same_name(line->name, "---"));
}

static void read_key_values(text_file *text, key_value_reader *read, void *user) {
    bool first = true;
    for (char *chars; (chars = text_next_line(text));) {
        replace_typographic_characters(chars);
        if (holds_nothing(chars + strspn(chars, BLANKS QUOTES ","))) continue;
        key_value line = {.text = text};
        if (!split(&line, chars)) return;
        if (first && is_header(&line)) continue;
        if (!read(&line, user)) return;
        first = false;
    }
}

bool key_values_read(const char *path, key_value_reader *read, void *user, import_error *error) {
    text_file text;
    if (text_open(&text, path, MAX_SETTINGS_FILE_BYTES, error)) read_key_values(&text, read, user);
    return text_close(&text);
}
