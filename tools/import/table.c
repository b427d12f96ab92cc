/* table.c: the one reader under link, trip and volume files. These rows are all the same:
 *
 *     1.5 0 2 8 0 3       1.5,0,2,8,0,3       "1.5";"0";"2";"8";"0";"3"      (1.5, 0, 2) (8, 0, 3)
 *
 * A comma can part two fields or stand for a decimal point. We never guess: where a row could be
 * read both ways, or a spreadsheet's cell is empty, it is refused. */
#include "table.h"

#include "arrays.h"
#include "import_limits.h"
#include "names.h"
#include "number.h"
#include "typing.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\f\v\x1A\"'()[]" /* part fields, in any number */
#define DELIMITERS ",;|"            /* part fields, one between each two */

enum { FEWEST_COLUMNS = 6 }; /* of any table; a header must name that many */

static void cut_comment(char *line) {
    char *slashes = strstr(line, "//"), *hash = strchr(line, '#');
    if (slashes) *slashes = '\0';
    if (hash && !is_spreadsheet_error(hash)) *hash = '\0';
}

/* Refuses a word such as 1,5 that stands between other separators than commas. */
static bool check_commas(text_file *text, char *line) {
    for (char *word = line; *word;) {
        char *end = word + strcspn(word, BLANKS ";|");
        const char after = *end;
        *end = '\0';
        if (has_decimal_comma(word))
            return text_fail(text,
                             "'%.40s' may be one number or two; write a decimal point, or "
                             "a space between two numbers",
                             word);
        *end = after;
        word = end + (after != '\0');
    }
    return true;
}

static bool looks_like_number(const char *field) {
    return isdigit((unsigned char)field[strspn(field, "+-.")]);
}

/* True if the separators at the front of `gap` enclose an empty cell. */
static bool skips_a_cell(const char *gap, size_t length) {
    size_t delimiters = 0;
    for (size_t i = 0; i < length; i++) delimiters += strchr(DELIMITERS, gap[i]) != NULL;
    return delimiters > 1;
}

bool row_split(table_row *row, char *line) {
    if (!check_commas(row->text, line)) return false;
    if (row->fields) arrdeln(row->fields, 0, row->count);
    row->count = row->next = 0;
    for (char *field = line + strspn(line, BLANKS DELIMITERS); *field; row->count++) {
        char *end = field + strcspn(field, BLANKS DELIMITERS);
        const size_t gap = strspn(end, BLANKS DELIMITERS);
        if (skips_a_cell(end, gap) && looks_like_number(field) && looks_like_number(end + gap))
            return text_fail(row->text, "a value is missing after field %zu", row->count + 1);
        *end = '\0';
        arrput(row->fields, field);
        field = end + gap;
    }
    return true;
}

static bool is_header(const table_row *row) {
    for (size_t i = 0; i < row->count; i++)
        if (looks_like_number(row->fields[i])) return false;
    return row->count >= FEWEST_COLUMNS;
}

/* 'x', 'y' or 'z' for a column named like x, x1, start_x or x_from; else 0. */
static int axis_of_column(const char *name) {
    for (const char *at = name; *at; at++) {
        const bool alone =
            (at == name || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[1]);
        if (alone && strchr("xyzXYZ", *at)) return tolower((unsigned char)*at);
    }
    return 0;
}

/* Columns are read by position, so a header that shows another order must not pass. */
static bool check_header(const table_row *row) {
    int previous = 'z';
    for (size_t i = 0; i < row->count; i++) {
        const int axis = axis_of_column(row->fields[i]);
        if (!axis) continue;
        if (previous == 'z' ? axis != 'x' : axis <= previous)
            return text_fail(row->text, "column '%.40s' is out of order: each point is x, y, z",
                             row->fields[i]);
        previous = axis;
    }
    return true;
}

static void read_rows(table_row *row, table_row_reader *read, void *user) {
    size_t rows = 0;
    for (char *line; (line = text_next_line(row->text));) {
        replace_typographic_characters(line);
        cut_comment(line);
        if (!row_split(row, line)) return;
        if (row->count == 0 || (rows == 0 && strcmp(row->fields[0], "sep=") == 0)) continue;
        if (rows == MOST_ROWS) text_fail(row->text, "more than %d rows", MOST_ROWS);
        if (!(rows++ == 0 && is_header(row) ? check_header(row) : read(row, user))) return;
    }
}

bool table_read(const char *path, table_row_reader *read, void *user, import_error *error) {
    text_file text;
    table_row row = {.text = &text};
    if (text_open(&text, path, LARGEST_TABLE_FILE, error)) read_rows(&row, read, user);
    arrfree(row.fields);
    return text_close(&text);
}

size_t row_count_numbers(const table_row *row) {
    size_t end = row->next;
    while (end < row->count && looks_like_number(row->fields[end])) end++;
    return end - row->next;
}

bool row_take_word(table_row *row, const char *word) {
    if (row->next == row->count || !same_name(row->fields[row->next], word)) return false;
    row->next++;
    return true;
}

bool row_take_floats(table_row *row, const char *what, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (row->next == row->count)
            return text_fail(row->text, "%s needs %zu number%s, and has %zu", what, count,
                             count == 1 ? "" : "s", i);
        const char *field = row->fields[row->next++];
        if (!parse_float(field, &values[i]))
            return text_fail(row->text, "'%.40s' %s; %s needs %zu number%s", field,
                             why_not_a_float(field), what, count, count == 1 ? "" : "s");
    }
    return true;
}

bool row_take_unsigned(table_row *row, const char *what, uint32_t most, uint32_t *value) {
    if (row->next < row->count && parse_unsigned(row->fields[row->next++], most, value))
        return true;
    return text_fail(row->text, "%s needs a whole number from 0 to %lu", what, (unsigned long)most);
}

bool row_fail_unexpected(table_row *row, const char *expected) {
    return text_fail(row->text, "unexpected '%.40s'; need %s", row->fields[row->next], expected);
}
