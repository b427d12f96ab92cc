/* key_value.c reads INI files with inih. A two-column sheet is read too, since each line is given
 * to inih with an equals sign in place of whatever follows its name. These are all the same:
 *
 *     radius = 0.4      radius: 0.4      --radius 0.4      "radius";"0.4"      radius,0.4,,
 *
 * The value runs to the end of the line, so it may hold spaces and commas; what they mean there is
 * for the caller to say. */
#include "key_value.h"

#include "arrays.h"
#include "import_limits.h"
#include "names.h"
#include "typography.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

#define BLANKS " \t\f\v\x1A"
#define QUOTES "\"'"
#define SEPARATORS "=:,;|"

enum { MAX_HEADING_BYTES = 48 }; /* inih cuts a heading off after 49. */

typedef struct ini_file {
    text_file text;
    key_value_reader *read;
    void *user;
    bool is_after_heading, has_read;
} ini_file;

/* Gives inih its next line. inih reports a heading only along with a value, so each heading is
 * followed by a line with no name, which stands for the heading itself. */
static char *next_ini_line(char *buffer, int size, void *user) {
    ini_file *file = user;
    if (file->is_after_heading) {
        file->is_after_heading = false;
        return memcpy(buffer, "=", 2);
    }
    char *line = text_next_line(&file->text);
    if (!line) return NULL;
    replace_typographic_characters(line);
    /* Find the name, past any empty cells, and then the value, past at most one separator. */
    line += strspn(line, BLANKS QUOTES ",|");
    const int name_length = (int)strcspn(line, BLANKS QUOTES SEPARATORS "#/");
    const char *value = line + name_length + strspn(line + name_length, QUOTES);
    value += strspn(value, BLANKS);
    value += *value && strchr(SEPARATORS, *value);
    /* Write the line for inih: a heading as it is, a pair as name=value, a comment as nothing. */
    int length = 0;
    file->is_after_heading = *line == '[';
    if (file->is_after_heading) {
        const char *end = strchr(line, ']'),
                   *rest = end ? end + 1 + strspn(end + 1, BLANKS QUOTES ",|") : "]";
        if (!strchr("#;/", *rest))
            text_fail(&file->text, "a heading is a name in brackets, alone on its line");
        length = snprintf(buffer, (size_t)size, "%s", line);
    } else if (name_length > 0) {
        length = snprintf(buffer, (size_t)size, "%.*s=%s", name_length, line, value);
    } else {
        if (!strchr("#;/", *line)) text_fail(&file->text, "the line has no name");
        *buffer = '\0';
    }
    if (length >= size - 1) text_fail(&file->text, "the line is longer than %d bytes", size - 2);
    return file->text.failed ? NULL : buffer;
}

static char *trim(char *text, const char *before, const char *after) {
    for (size_t length = strlen(text); length && strchr(after, text[length - 1]);)
        text[--length] = '\0';
    return text + strspn(text, before);
}

/* inih has cut off a comment that opens with a semicolon. This takes off quotes, other comments,
 * and empty cells. 3ds Max names things "Material #25", so a # before a digit opens no comment. */
static char *bare_value(char *value) {
    char *closing = *value && strchr(QUOTES, *value) ? strchr(value + 1, *value) : NULL;
    for (char *at = closing ? closing : value; *at; at++) {
        if (at != value && !strchr(BLANKS, at[-1])) continue;
        if ((*at == '#' && !isdigit((unsigned char)at[1]) && !is_spreadsheet_error(at)) ||
            strncmp(at, "//", 2) == 0) {
            *at = '\0';
            break;
        }
    }
    if (!closing || closing[1 + strspn(closing + 1, BLANKS ",;|\"")])
        return trim(value, "", BLANKS ",;|");
    *closing = '\0';
    return value + 1;
}

/* "setting,value", or the "sep=;" by which a spreadsheet names its separator. */
static bool is_header(const char *name) {
    static const char *const names[] = {"setting", "name",      "key", "flag",
                                        "option",  "parameter", "sep", "---"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (same_name(name, names[i])) return true;
    return false;
}

static int take_pair(void *user, const char *heading, const char *name, const char *value) {
    ini_file *file = user;
    if (!file->has_read && is_header(name)) return true;
    if (strlen(heading) > MAX_HEADING_BYTES)
        return text_fail(&file->text, "a heading has at most %d bytes", MAX_HEADING_BYTES);
    file->has_read = true;
    char *name_copy = format_string("%s", *name ? name : heading),
         *value_copy = format_string("%s", value);
    const key_value line = {&file->text, trim(name_copy, BLANKS QUOTES, BLANKS QUOTES),
                            *name ? bare_value(value_copy) : NULL};
    const bool is_taken = file->read(&line, file->user);
    free(name_copy);
    free(value_copy);
    return is_taken;
}

bool key_values_read(const char *path, key_value_reader *read, void *user, import_error *error) {
    ini_file file = {.read = read, .user = user};
    if (text_open(&file.text, path, MAX_SETTINGS_FILE_BYTES, error) &&
        ini_parse_stream(next_ini_line, &file, take_pair, &file) != 0)
        text_fail(&file.text, "it is not an INI file");
    return text_close(&file.text);
}
