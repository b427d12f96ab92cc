/* A table's header row: which columns hold the points, and which have other names that we know. */
#ifndef QINGGONG_IMPORT_TABLE_HEADER_H
#define QINGGONG_IMPORT_TABLE_HEADER_H

#include "text.h"

typedef enum column {
    COLUMN_ID,
    COLUMN_COST,
    COLUMN_SPEED,
    COLUMN_BOTH,
    COLUMN_KIND,
    COLUMN_NAME,
    COLUMN_POINT,    /* one coordinate of a point */
    COLUMN_KEYWORDS, /* what would be typed in a file that has no header */
    COLUMN_OWN       /* the user's own, which is passed over */
} column;

enum { MAX_COLUMNS = 256, MAX_POINTS = 8 };

/** Start it zeroed. */
typedef struct table_header {
    size_t count;
    column columns[MAX_COLUMNS];
    size_t point_count;
    size_t points[MAX_POINTS][3]; /* the columns of x, y and z; the start comes first */
    bool is_plain;                /* its rows mean the same if they are read by position */
} table_header;

/** Reads a row as a header, and leaves `header->count` at 0 if it is none. A header names a point,
 *  or has six or more words and no number. False after text_fail(). */
bool header_read(table_header *header, text_file *text, char *const *names, size_t count);

#endif
