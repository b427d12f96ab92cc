/* table_header.c: points are read by position, so a header need not be understood, only checked. A
 * spreadsheet may also have columns for what is typed as a keyword, and for notes:
 *
 *     id,name,kind,x1,y1,z1,x2,y2,z2,both
 *     7,ferry,teleport,1,0,2,8,0,3,yes        is        teleport 1 0 2 8 0 3 both id 7         */
#include "table_header.h"

#include "names.h"
#include "number.h"
#include "typography.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { FEWEST_COLUMNS = 6 };

bool is_header(const char *line) {
    size_t names = 0;
    for (const char *at = line; *(at += strspn(at, TABLE_BLANKS TABLE_DELIMITERS)); names++) {
        if (looks_like_number(at)) return false;
        at += strcspn(at, TABLE_BLANKS TABLE_DELIMITERS);
    }
    return names >= FEWEST_COLUMNS;
}

static bool same_sort(char a, char b) {
    return !isalpha((unsigned char)a) == !isalpha((unsigned char)b) &&
           !isdigit((unsigned char)a) == !isdigit((unsigned char)b);
}

/* True if `word`, all letters or all digits, is at `at` and not part of a longer one. */
static bool is_word_at(const char *line, const char *at, const char *word) {
    const size_t length = strlen(word);
    return strncasecmp(at, word, length) == 0 && !same_sort(at[length], *word) &&
           (at == line || !same_sort(at[-1], *word));
}

static const char *find_word(const char *line, const char *word) {
    for (const char *at = line; *at; at++)
        if (is_word_at(line, at, word)) return at;
    return NULL;
}

static bool fail_out_of_order(text_file *text, const char *line, const char *at,
                              const char *order) {
    while (at > line && !strchr(TABLE_BLANKS TABLE_DELIMITERS, at[-1])) at--;
    const size_t length = strcspn(at, TABLE_BLANKS TABLE_DELIMITERS);
    return text_fail(text, "column '%.*s' is out of order: %s", (int)(length < 40 ? length : 40),
                     at, order);
}

static bool check_axes(text_file *text, const char *line) {
    int previous = 'z';
    for (const char *at = line; *at; at++) {
        const int axis = tolower((unsigned char)*at);
        if (axis < 'x' || axis > 'z' || !is_word_at(line, at, (char[]){*at, '\0'})) continue;
        if (previous == 'z' ? axis != 'x' : axis <= previous)
            return fail_out_of_order(text, line, at, "each point is x, y, z");
        previous = axis;
    }
    return true;
}

static bool check_ends(text_file *text, const char *line) {
    static const char *const ends[][2] = {
        {"0", "1"}, {"1", "2"}, {"from", "to"}, {"start", "end"}, {"start", "goal"}};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        const char *start = find_word(line, ends[i][0]), *end = find_word(line, ends[i][1]);
        if (start && end && end < start)
            return fail_out_of_order(text, line, end, "the start comes first");
    }
    return true;
}

/* A delimiter between quotes is part of the cell. */
static char *end_of_cell(char *at, char delimiter) {
    for (bool quoted = false; *at && (quoted || *at != delimiter); at++) quoted ^= *at == '"';
    return at;
}

/* Copies it without the spaces and quotes around it. False, and "", if it is too long. */
static bool copy_cell(const char *from, const char *end, char copy[MAX_CELL_BYTES + 1]) {
    while (from < end && strchr(" \t\"", *from)) from++;
    while (from < end && strchr(" \t\"", end[-1])) end--;
    const bool fits = end - from <= MAX_CELL_BYTES;
    (void)snprintf(copy, MAX_CELL_BYTES + 1, "%.*s", fits ? (int)(end - from) : 0, from);
    return fits;
}

static column column_named(const char *name) {
    static const struct {
        const char *name;
        column kind;
    } known[] = {{"id", COLUMN_ID},           {"cost", COLUMN_COST},  {"both", COLUMN_BOTH},
                 {"two-way", COLUMN_BOTH},    {"name", COLUMN_NOTE},  {"label", COLUMN_NOTE},
                 {"note", COLUMN_NOTE},       {"notes", COLUMN_NOTE}, {"comment", COLUMN_NOTE},
                 {"description", COLUMN_NOTE}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (same_name(name, known[i].name)) return known[i].kind;
    return COLUMN_PLAIN;
}

bool header_read(table_header *header, text_file *text, char *line) {
    const char *delimiter =
        strpbrk(line, strpbrk(line, TABLE_DELIMITERS) ? TABLE_DELIMITERS : "\t");
    unsigned seen = 0;
    for (char *at = line; delimiter && at && header->count < MAX_COLUMNS;) {
        char name[MAX_CELL_BYTES + 1], *end = end_of_cell(at, *delimiter);
        copy_cell(at, end, name);
        const column kind = header->columns[header->count++] = column_named(name);
        if (kind < COLUMN_NOTE && (seen & 1u << kind))
            return text_fail(text, "two columns are '%s'", name);
        if (kind != COLUMN_PLAIN) header->delimiter = *delimiter;
        seen |= 1u << kind;
        at = *end ? end + 1 : NULL;
    }
    return check_axes(text, line) && check_ends(text, line);
}

bool header_take_cells(table_header *header, text_file *text, char *line) {
    memset(header->cells, 0, sizeof header->cells);
    for (size_t i = 0; header->delimiter && line; i++) {
        if (i == header->count) return text_fail(text, "the row has more cells than the header");
        char *end = end_of_cell(line, header->delimiter), *next = *end ? end + 1 : NULL;
        const column kind = header->columns[i];
        if (kind < COLUMN_NOTE && !copy_cell(line, end, header->cells[kind]))
            return text_fail(text, "column %zu holds too long a value", i + 1);
        if (kind != COLUMN_PLAIN) memset(line, ' ', (size_t)((next ? next : end) - line));
        line = next;
    }
    return true;
}
