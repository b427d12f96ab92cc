/* The samples whose centres a triangle on the screen covers, a row at a time:
 *     for (scan row = scan_begin(corners, width, height); scan_next_row(&row);)
 *         for (int x = row.left; x < row.right; x++) ...                                     */
#ifndef QINGGONG_PICTURE_SCAN_H
#define QINGGONG_PICTURE_SCAN_H

#include "vector.h"

typedef struct scan {
    int y, left, right;         /* this row covers x from left up to, but not including, right */
    double left_depth, slope;   /* at x = left, and its change with each step in x */
    vector top, middle, bottom; /* the corners */
    int width, end_y;
} scan;

scan scan_begin(const vector corners[3], int width, int height);

/** Moves to the next row. False after the last. */
bool scan_next_row(scan *row);

static inline double scan_depth(const scan *row, int x) {
    return row->left_depth + row->slope * (x - row->left);
}

#endif
