/* table.c: the one reader under link, trip and volume files. These rows are all the same:
 *
 *     1.5 0 2 8 0 3       1.5,0,2,8,0,3       "1.5";"0";"2";"8";"0";"3"      (1.5, 0, 2) (8, 0, 3)
 *
 * Under a header, libcsv splits a row into cells, and the header says what each holds.
 *
 * A comma can separate two fields or stand for a decimal point. We never guess: where a row could
 * be read both ways, or a spreadsheet's cell is empty, it is refused. */
#include "table.h"

#include "arrays.h"
#include "import_limits.h"
#include "names.h"
#include "number.h"
#include "typography.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static bool opens_comment(const char *at) {
    return (at[0] == '#' && !is_spreadsheet_error(at)) || (at[0] == '/' && at[1] == '/');
}

/* Returns whether there was one. */
static bool cut_comment(char *line) {
    while (*(line += strcspn(line, "#/")) && !opens_comment(line)) line++;
    const bool has_comment = *line != '\0';
    *line = '\0';
    return has_comment;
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

/* Rows under a header. */

typedef struct table_reader {
    table_row row;
    char delimiter; /* the header's; a space if it has none */
    bool has_row_ended;
    char *joined;   /* the cells that make the row's fields; a growing array */
    double sums[3]; /* of the first three numbers of each row so far */
} table_reader;

static void add_cell(void *cell, size_t length, void *user) {
    table_reader *reader = user;
    if (length > 0 || reader->delimiter != ' ')
        arrput(reader->row.cells, format_string("%.*s", (int)length, length ? (char *)cell : ""));
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    ((table_reader *)user)->has_row_ended = true;
}

static void free_cells(table_row *row) {
    for (size_t i = 0; i < arrlenu(row->cells); i++) free(row->cells[i]);
    arrfree(row->cells);
}

/* A cell in quotes may go on over several lines, if `may_go_on`. */
static bool split_cells(table_reader *reader, const char *line, bool may_go_on) {
    text_file *text = reader->row.text;
    const size_t first_line = text->line_number;
    struct csv_parser parser;
    (void)csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)reader->delimiter);
    csv_set_realloc_func(&parser, resize_or_exit);
    csv_set_blk_size(&parser, 4096);
    reader->has_row_ended = false;
    do {
        (void)csv_parse(&parser, line, strlen(line), add_cell, end_row, reader);
        (void)csv_parse(&parser, "\n", 1, add_cell, end_row, reader);
    } while (!reader->has_row_ended && may_go_on && (line = text_next_line(text)));
    csv_free(&parser);
    text->line_number = first_line;
    return line || text_fail(text, "a quote is never closed");
}

static void join_cell(table_reader *reader, const char *cell) {
    const size_t length = strlen(cell);
    char *end = arraddnptr(reader->joined, length + 1);
    memcpy(end, cell, length + 1);
    end[length] = ';';
}

/* A point whose three cells are all empty is left out, so narrow and wide links can share a table.
 */
static bool join_point(table_reader *reader, const size_t columns[3]) {
    char *const *cells = reader->row.cells;
    if (!*cells[columns[0]] && !*cells[columns[1]] && !*cells[columns[2]]) return true;
    for (size_t axis = 0; axis < 3; axis++) {
        char *cell = cells[columns[axis]];
        if (!check_brackets(reader->row.text, cell)) return false;
        cell += strspn(cell, TABLE_BLANKS);
        for (size_t end = strlen(cell); end && strchr(TABLE_BLANKS, cell[end - 1]);)
            cell[--end] = '\0';
        if (!parse_float(cell, &(float){0}))
            return text_fail(reader->row.text, "column %zu: '%.40s' %s", columns[axis] + 1, cell,
                             why_not_a_float(cell));
        join_cell(reader, cell);
    }
    return true;
}

/* Names and the user's own columns may hold any text. In another cell a comment ends the row. */
static void tidy_cells(table_row *row) {
    bool is_comment = false;
    for (size_t i = 0; i < arrlenu(row->cells); i++) {
        const column kind = i < row->header.count ? row->header.columns[i] : COLUMN_KEYWORDS;
        char *cell = row->cells[i];
        if (is_comment) *cell = '\0';
        if (kind == COLUMN_NAME || kind == COLUMN_OWN) continue;
        replace_typographic_characters(cell);
        is_comment |= cut_comment(cell);
        for (size_t end = strlen(cell); end && strchr(" \t", cell[end - 1]);) cell[--end] = '\0';
    }
    while (arrlenu(row->cells) < row->header.count) arrput(row->cells, format_string("%s", ""));
}

static bool split_by_header(table_reader *reader) {
    table_row *row = &reader->row;
    const table_header *header = &row->header;
    tidy_cells(row);
    if (reader->joined) arrdeln(reader->joined, 0, arrlenu(reader->joined));
    for (size_t i = 0; i < header->point_count; i++)
        if (!join_point(reader, header->points[i])) return false;
    for (size_t i = 0; i < arrlenu(row->cells); i++) {
        const bool is_extra = i >= header->count;
        if (is_extra && *row->cells[i] && !header->is_plain)
            return text_fail(row->text, "the row has more cells than the header");
        if (is_extra || header->columns[i] == COLUMN_KEYWORDS) join_cell(reader, row->cells[i]);
    }
    arrput(reader->joined, '\0');
    return row_split(row, reader->joined);
}

/* A row that is typed under a plain header need not keep to its columns. With only spaces between
 * cells, it is taken to do so if it has one for each column, and numbers where the points are. */
static bool keeps_to_columns(table_reader *reader, const char *line) {
    table_row *row = &reader->row;
    if (!row->header.is_plain) return row->header.count > 0;
    if (reader->delimiter != ' ') return strchr(line, reader->delimiter) != NULL;
    bool fits = split_cells(reader, line, false) && arrlenu(row->cells) == row->header.count &&
                row->header.point_count > 0;
    for (size_t i = 0; fits && i < row->header.count; i++)
        fits = row->header.columns[i] != COLUMN_POINT || parse_float(row->cells[i], &(float){0});
    free_cells(row);
    return fits;
}

static bool split_row(table_reader *reader, char *line) {
    table_row *row = &reader->row;
    if (keeps_to_columns(reader, line)) {
        if (!split_cells(reader, line, true)) return false;
        return arrlenu(row->cells) > 1 ? split_by_header(reader)
                                       : text_fail(row->text, "the row lacks the header's columns");
    }
    replace_typographic_characters(line);
    cut_comment(line);
    if (row->number == 0 && !strpbrk(line, "0123456789") &&
        line[strspn(line, TABLE_BLANKS TABLE_DELIMITERS)] && !row->header.count)
        return text_fail(row->text,
                         "'%.40s' is neither a row nor a header; if it is a title, open it with #",
                         line);
    return row_split(row, line);
}

/* The whole file. */

/* A header's delimiter is the one that it has most of. */
static char delimiter_of(const char *line) {
    char delimiter = ' ';
    size_t most = 0;
    for (const char *candidate = TABLE_DELIMITERS "\t"; *candidate; candidate++) {
        size_t count = 0;
        for (const char *at = line; *at; at++) count += *at == *candidate;
        if (count <= most) continue;
        most = count;
        delimiter = *candidate;
    }
    return delimiter;
}

/* True if the line is a header, which is then the table's. */
static bool take_header(table_reader *reader, const char *line) {
    table_row *row = &reader->row;
    const char delimiter = reader->delimiter;
    table_header header;
    reader->delimiter = delimiter_of(line);
    bool is_header = split_cells(reader, line, false) &&
                     header_read(&header, row->text, row->cells, arrlenu(row->cells)) &&
                     header.count > 0;
    /* What was taken for a header may have been a title, but only a row that names points replaces
     * it. */
    is_header = is_header && (row->header.count == 0 || header.point_count > 0);
    free_cells(row);
    if (is_header)
        row->header = header;
    else
        reader->delimiter = delimiter;
    return is_header;
}

/* With "sep=;" a spreadsheet names its delimiter. Under a header, a comment mark after a quote or a
 * delimiter is in a cell, and does not make the whole line a comment. */
static bool is_ignored(const table_reader *reader, const char *line) {
    const char *first = line + strspn(line, TABLE_BLANKS TABLE_DELIMITERS);
    const bool is_cell = reader->row.header.count > 0 && line + strspn(line, " \t") != first;
    return *first == '\0' || (opens_comment(first) && !is_cell) || strncmp(first, "sep=", 4) == 0;
}

/* A spreadsheet's table often ends with a row that is labelled "Total" and adds up the others. */
static const char *total_label(const table_row *row) {
    static const char *const labels[] = {"total", "totals", "subtotal", "grand total", "sum"};
    char *const *words = row->cells ? row->cells : row->fields;
    const size_t count = row->cells ? arrlenu(row->cells) : row->count > 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < sizeof labels / sizeof *labels; j++)
            if (same_name(words[i], labels[j])) return words[i];
    return NULL;
}

/* A total may be off by the sheet's rounding of each cell, and by a float's own rounding. */
#define CELL_ROUNDING 0.05
#define RELATIVE_ROUNDING 1e-6

/* Adds a row's first point to the running sums; or, if the row is a total, passes it over and
 * returns true. A row that has the label but not the sums could be either, so it is refused. */
static bool skip_total(table_reader *reader) {
    table_row *row = &reader->row;
    const char *label = total_label(row);
    size_t axis = 0;
    bool adds_up = row->number > 0;
    for (size_t i = 0; i < row->count && axis < 3; i++) {
        float number = 0;
        if (!parse_float(row->fields[i], &number)) continue;
        adds_up &= fabs(number - reader->sums[axis]) <=
                   CELL_ROUNDING * row->number + RELATIVE_ROUNDING * fabsf(number);
        if (!label) reader->sums[axis] += number;
        axis++;
    }
    if (label && !adds_up)
        text_fail(row->text, "'%s' is not the sum of the rows above; delete the row or rename it",
                  label);
    return label != NULL;
}

static void read_rows(table_reader *reader, table_row_reader *read, void *user) {
    table_row *row = &reader->row;
    for (char *line; (line = text_next_line(row->text)); free_cells(row)) {
        if (is_ignored(reader, line) || (row->number == 0 && take_header(reader, line))) continue;
        if (row->text->failed || !split_row(reader, line)) return;
        if (row->count == 0 && !row->cells) continue;
        if (skip_total(reader)) continue;
        if (++row->number > MAX_ROWS)
            text_fail(row->text, "more than %d rows, the limit", MAX_ROWS);
        if (row->count == 0) text_fail(row->text, "the row lacks the header's columns");
        if (row->text->failed || !read(row, user)) return;
    }
}

bool table_read(const char *path, table_row_reader *read, void *user, import_error *error) {
    text_file text;
    table_reader reader = {.row.text = &text};
    if (text_open(&text, path, MAX_TABLE_FILE_BYTES, error)) read_rows(&reader, read, user);
    free_cells(&reader.row);
    arrfree(reader.row.fields);
    arrfree(reader.joined);
    return text_close(&text);
}

const char *row_cell(const table_row *row, column kind) {
    for (size_t i = 0; row->cells && i < row->header.count; i++)
        if (row->header.columns[i] == kind) return row->cells[i];
    return "";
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

bool row_default_id(table_row *row, size_t otherwise, uint32_t *id) {
    const char *cell = row_cell(row, COLUMN_ID);
    *id = (uint32_t)otherwise;
    return !*cell || parse_unsigned(cell, UINT32_MAX, id) ||
           text_fail(row->text, "id is '%s'; need a whole number from 0 to 4294967295", cell);
}

bool row_fail_unexpected(table_row *row, const char *expected) {
    return text_fail(row->text, "unexpected '%.40s'; need %s", row->fields[row->next], expected);
}
