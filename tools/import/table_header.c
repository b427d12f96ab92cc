/* table_header.c finds what each column of a table holds, from its name. The name of a coordinate
 * is an axis and a label, and the three columns that share a label are a point:
 *
 *     goal_z, owner, Start X (m), startY, z start, goal_x, goal_y       start, then goal
 *
 * Points are put in order by what their labels say, and failing that as they stand in the row. */
#include "table_header.h"

#include "number.h"
#include "typography.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL_BYTES = 64, FEWEST_WORDS = 6 };
enum { ALL_AXES = 7 }; /* the bits of x, y and z */
enum { SIDE_START, SIDE_UNSTATED, SIDE_END };

typedef struct header_point {
    char label[MAX_LABEL_BYTES]; /* its letters alone */
    long number;                 /* in the label, or 0 */
    size_t first_column, columns[3];
    int side;
    unsigned axes; /* a bit for each that has a column */
} header_point;

/* True if `word` is in `list`, where each word has a space on both sides. */
static bool is_among(const char *word, const char *list) {
    const size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

/* Keeps the letters of a name, in lower case, but not a unit in brackets or a comment. Returns the
 * index of an x, y or z that is a word by itself, or -1. */
static int take_letters(const char *name, char letters[MAX_LABEL_BYTES]) {
    int count = 0, lone_axis = -1;
    for (const char *at = name; !strchr("([#", *at) && count < MAX_LABEL_BYTES - 1; at++) {
        if (!isalpha((unsigned char)*at)) continue;
        const bool is_alone =
            !isalpha((unsigned char)at[1]) && (at == name || !isalpha((unsigned char)at[-1]));
        if (is_alone && strchr("xyzXYZ", *at)) lone_axis = count;
        letters[count++] = (char)tolower((unsigned char)*at);
    }
    letters[count] = '\0';
    return lone_axis;
}

static column column_named(const char *name) {
    static const char *const names[COLUMN_OWN] = {
        [COLUMN_ID] = " id ",       [COLUMN_COST] = " cost ",
        [COLUMN_SPEED] = " speed ", [COLUMN_BOTH] = " both twoway bidirectional ",
        [COLUMN_KIND] = " kind ",   [COLUMN_NAME] = " name label ",
        [COLUMN_POINT] = " ",       [COLUMN_KEYWORDS] = " options keywords "};
    char letters[MAX_LABEL_BYTES];
    take_letters(name, letters);
    for (column kind = 0; kind < COLUMN_OWN; kind++)
        if (is_among(letters, names[kind])) return kind;
    return COLUMN_OWN;
}

/* The words that end in m are those of a name with its unit, such as "start_x_m". */
static int side_of(const char *label) {
    if (is_among(label, " from start begin source src origin a s fromm startm ")) return SIDE_START;
    if (is_among(label, " to goal end finish target destination dest dst b g e tom goalm endm "))
        return SIDE_END;
    return SIDE_UNSTATED;
}

/* Splits a name into its label and its axis, which it returns; or returns -1. */
static int read_coordinate(const char *name, header_point *point) {
    char *label = point->label;
    int at = take_letters(name, label);
    if (!*label) return -1;
    if (at < 0) at = label[strlen(label) - 1] >= 'x' ? (int)strlen(label) - 1 : 0;
    const int axis = label[at] - 'x';
    memmove(label + at, label + at + 1, strlen(label + at));
    point->side = side_of(label);
    point->number = strtol(name + strcspn(name, "0123456789#"), NULL, 10);
    return axis;
}

/* True for a label that can only be that of a point of the row, such as "from", "2" or none. */
static bool is_known(const header_point *point) {
    return point->side != SIDE_UNSTATED || !point->label[0];
}

static int compare_points(const void *one, const void *other) {
    const header_point *a = one, *b = other;
    if (a->side != b->side) return a->side - b->side;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return a->first_column < b->first_column ? -1 : 1;
}

/* Gathers the coordinates into points, and returns how many there are. */
static size_t gather_points(char *const *names, size_t count, header_point points[MAX_COLUMNS]) {
    size_t point_count = 0;
    for (size_t i = 0; i < count; i++) {
        header_point named = {.first_column = i}, *point = points;
        const int axis = read_coordinate(names[i], &named);
        if (axis < 0) continue;
        while (point < points + point_count &&
               (strcmp(point->label, named.label) != 0 || point->number != named.number ||
                point->axes & 1u << axis))
            point++;
        if (point == points + point_count) points[point_count++] = named;
        point->columns[axis] = i;
        point->axes |= 1u << axis;
    }
    qsort(points, point_count, sizeof *points, compare_points);
    return point_count;
}

static bool find_points(table_header *header, text_file *text, char *const *names, size_t count) {
    header_point points[MAX_COLUMNS];
    const size_t point_count = gather_points(names, count, points);
    size_t whole = 0, known = 0;
    for (size_t i = 0; i < point_count; i++) {
        whole += points[i].axes == ALL_AXES;
        known += points[i].axes == ALL_AXES && is_known(&points[i]);
    }
    for (const header_point *point = points; whole && point < points + point_count; point++) {
        /* A name such as "index" is no coordinate, and "look x" beside both ends is the user's. */
        if (!is_known(point) && (point->axes != ALL_AXES || known >= 2)) continue;
        if (point->axes != ALL_AXES && strlen(point->label) == 1) continue;
        if (point->axes != ALL_AXES)
            return text_fail(text, "column '%.40s' is part of a point that lacks its x, y or z",
                             names[point->first_column]);
        if (header->point_count == MAX_POINTS)
            return text_fail(text, "more than %d points in a row", MAX_POINTS);
        memcpy(header->points[header->point_count++], point->columns, sizeof point->columns);
    }
    return true;
}

static bool is_all_words(char *const *names, size_t count) {
    size_t words = 0;
    for (size_t i = 0; i < count; i++) {
        for (const char *at = names[i]; *(at += strspn(at, TABLE_BLANKS)) && *at != '#'; words++) {
            if (looks_like_number(at)) return false;
            at += strcspn(at, TABLE_BLANKS);
        }
    }
    return words >= FEWEST_WORDS;
}

static bool name_columns(table_header *header, text_file *text, char *const *names) {
    unsigned seen = 0;
    for (size_t i = 0; i < header->count; i++) {
        column kind = column_named(names[i]);
        if (kind < COLUMN_NAME && seen & 1u << kind)
            return text_fail(text, "two columns are '%.40s'", names[i]);
        seen |= 1u << kind;
        if (kind < COLUMN_POINT && kind != COLUMN_KIND) header->is_plain = false;
        /* If the header names no point, every column that may hold one is read by position. */
        char letters[MAX_LABEL_BYTES];
        take_letters(names[i], letters);
        if (header->point_count == 0 && (kind == COLUMN_OWN || kind == COLUMN_KIND) &&
            !is_among(letters, " note notes comment description "))
            kind = COLUMN_KEYWORDS;
        header->columns[i] = kind;
    }
    for (size_t i = 0, previous = 0; i < 3 * header->point_count; i++) {
        const size_t at = header->points[i / 3][i % 3];
        header->columns[at] = COLUMN_POINT;
        if (at < previous) header->is_plain = false;
        previous = at;
    }
    return true;
}

bool header_read(table_header *header, text_file *text, char *const *names, size_t count) {
    *header = (table_header){.is_plain = true};
    if (!find_points(header, text, names, count < MAX_COLUMNS ? count : MAX_COLUMNS)) return false;
    if (header->point_count == 0 && !is_all_words(names, count)) return true;
    if (count > MAX_COLUMNS) return text_fail(text, "more than %d columns", MAX_COLUMNS);
    header->count = count;
    return name_columns(header, text, names);
}
