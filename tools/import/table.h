/* A text file as rows of fields, typed by hand or saved from a spreadsheet. */
#ifndef QINGGONG_IMPORT_TABLE_H
#define QINGGONG_IMPORT_TABLE_H

#include "table_header.h"

#include <stdint.h>

/** A row, and a cursor on its fields. Under a header, the fields are the points in order and then
 *  any keywords, and row_cell() has the other columns. Report its faults with text_fail() on
 * `text`. */
typedef struct table_row {
    text_file *text;
    char **fields;
    size_t count, next;
    uint32_t number; /* from 1, counting only rows */
    table_header header;
    char **cells; /* one for each of the header's columns; none if the row is read by position */
} table_row;

/** Takes one row. Returns false after text_fail(), to stop the reading. */
typedef bool table_row_reader(table_row *row, void *user);

/** Calls `read` for each row of the file at `path`, but not for comments, blank lines or a header.
 *  On failure it fills `error`. */
bool table_read(const char *path, table_row_reader *read, void *user, import_error *error);

/** Cuts `line` into the row's fields, a growing array, and puts the cursor on the first. */
bool row_split(table_row *row, char *line);

/** The row's cell in a named column, or "". */
const char *row_cell(const table_row *row, column kind);

/** How many fields, from the cursor on, are numbers or are meant to be. */
size_t row_count_numbers(const table_row *row);

/** If the next field is `word`, takes it and returns true. */
bool row_take_word(table_row *row, const char *word);

/** These take the next field or fields, or fail with a message that names `what`. */
bool row_take_floats(table_row *row, const char *what, float *values, size_t count);
bool row_take_unsigned(table_row *row, const char *what, uint32_t max, uint32_t *value);

/** Sets `*id` from the column of that name if the row has one, or else to `otherwise`. */
bool row_default_id(table_row *row, size_t otherwise, uint32_t *id);

/** Fails, naming the next field and the words that were `expected` in its place. */
bool row_fail_unexpected(table_row *row, const char *expected);

#endif
