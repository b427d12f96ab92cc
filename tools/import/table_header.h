/* A table's header row, and the columns that only it can name. */
#ifndef QINGGONG_IMPORT_TABLE_HEADER_H
#define QINGGONG_IMPORT_TABLE_HEADER_H

#include "text.h"

/** Columns that may stand anywhere. All others are read by their position. */
typedef enum column { COLUMN_ID, COLUMN_COST, COLUMN_BOTH, COLUMN_NOTE, COLUMN_PLAIN } column;

enum { MAX_COLUMNS = 64, MAX_CELL_BYTES = 63 };

/** Start it zeroed. */
typedef struct table_header {
    char delimiter; /* 0 if no column is named */
    size_t count;
    column columns[MAX_COLUMNS];
    char cells[COLUMN_NOTE][MAX_CELL_BYTES + 1]; /* of the last row; "" if it has none */
} table_header;

/** True if `line` is a header: six or more names, and no number. */
bool is_header(const char *line);

/** Notes the named columns. Fails if the points' columns are in an order that would be misread. */
bool header_read(table_header *header, text_file *text, char *line);

/** Moves the cells of the named columns out of a row's `line`, and leaves spaces in their place. */
bool header_take_cells(table_header *header, text_file *text, char *line);

#endif
