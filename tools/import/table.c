/* table.c: the one reader under link, trip and volume files. These rows are all the same:
 *
 *     1.5 0 2 8 0 3       1.5,0,2,8,0,3       "1.5";"0";"2";"8";"0";"3"      (1.5, 0, 2) (8, 0, 3)
 *
 * A comma can separate two fields or stand for a decimal point. We never guess: where a row could
 * be read both ways, or a spreadsheet's cell is empty, it is refused. */
#include "table.h"

#include "arrays.h"
#include "import_limits.h"
#include "names.h"
#include "number.h"
#include "typography.h"

#include <string.h>

static bool opens_comment(const char *at) {
    return (at[0] == '#' && !is_spreadsheet_error(at)) || (at[0] == '/' && at[1] == '/');
}

static void cut_comment(char *line) {
    while (*(line += strcspn(line, "#/")) && !opens_comment(line)) line++;
    *line = '\0';
}

/* Refuses a word such as 1,5 that stands between other separators than commas. */
static bool check_commas(text_file *text, char *line) {
    for (char *word = line; *word;) {
        char *end = word + strcspn(word, TABLE_BLANKS ";|");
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

/* Accountants write (3.5) for -3.5. */
static bool check_brackets(text_file *text, const char *line) {
    for (const char *at = line; (at = strchr(at, '(')); at++) {
        double number = 0;
        const char *end = scan_number(at + 1, &number);
        if (end && *end == ')')
            return text_fail(text, "(%g) may be negative; write a minus sign, or no brackets",
                             number);
    }
    return true;
}

/* True if the separators at the front of `gap` enclose an empty cell. */
static bool skips_a_cell(const char *gap, size_t length) {
    size_t delimiters = 0;
    for (size_t i = 0; i < length; i++) delimiters += strchr(TABLE_DELIMITERS, gap[i]) != NULL;
    return delimiters > 1;
}

bool row_split(table_row *row, char *line) {
    if (!check_commas(row->text, line) || !check_brackets(row->text, line)) return false;
    if (row->fields) arrdeln(row->fields, 0, row->count);
    row->count = row->next = 0;
    for (char *field = line + strspn(line, TABLE_BLANKS TABLE_DELIMITERS); *field; row->count++) {
        char *end = field + strcspn(field, TABLE_BLANKS TABLE_DELIMITERS);
        const size_t gap = strspn(end, TABLE_BLANKS TABLE_DELIMITERS);
        if (skips_a_cell(end, gap) && looks_like_number(field) && looks_like_number(end + gap))
            return text_fail(row->text, "a value is missing after field %zu", row->count + 1);
        *end = '\0';
        arrput(row->fields, field);
        field = end + gap;
    }
    return true;
}

/* A note may hold a comment mark, so the named cells are taken out before a comment is cut off. */
static bool read_row(table_row *row, char *line, table_row_reader *read, void *user) {
    if (++row->number > MAX_ROWS)
        return text_fail(row->text, "more than %d rows, the limit", MAX_ROWS);
    if (!header_take_cells(&row->header, row->text, line)) return false;
    cut_comment(line);
    if (!row_split(row, line)) return false;
    return row->count ? read(row, user)
                      : text_fail(row->text, "the row lacks the header's columns");
}

static bool read_first_line(table_row *row, char *line, table_row_reader *read, void *user) {
    cut_comment(line);
    if (is_header(line)) return header_read(&row->header, row->text, line);
    return read_row(row, line, read, user);
}

/* With "sep=;" a spreadsheet names its delimiter. */
static bool is_ignored(const char *line) {
    line += strspn(line, TABLE_BLANKS TABLE_DELIMITERS);
    return *line == '\0' || opens_comment(line) || strncmp(line, "sep=", 4) == 0;
}

static void read_rows(table_row *row, table_row_reader *read, void *user) {
    bool is_first = true;
    for (char *line; (line = text_next_line(row->text));) {
        replace_typographic_characters(line);
        if (is_ignored(line)) continue;
        if (!(is_first ? read_first_line : read_row)(row, line, read, user)) return;
        is_first = false;
    }
}

bool table_read(const char *path, table_row_reader *read, void *user, import_error *error) {
    text_file text;
    table_row row = {.text = &text};
    if (text_open(&text, path, MAX_TABLE_FILE_BYTES, error)) read_rows(&row, read, user);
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

bool row_take_unsigned(table_row *row, const char *what, uint32_t max, uint32_t *value) {
    if (row->next < row->count && parse_unsigned(row->fields[row->next++], max, value)) return true;
    return text_fail(row->text, "%s needs a whole number from 0 to %lu", what, (unsigned long)max);
}

bool row_default_id(table_row *row, uint32_t *id) {
    const char *cell = row->header.cells[COLUMN_ID];
    *id = row->number;
    return !*cell || parse_unsigned(cell, UINT32_MAX, id) ||
           text_fail(row->text, "id is '%s'; need a whole number from 0 to 4294967295", cell);
}

bool row_fail_unexpected(table_row *row, const char *expected) {
    return text_fail(row->text, "unexpected '%.40s'; need %s", row->fields[row->next], expected);
}
