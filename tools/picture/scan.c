/* scan.c: a row runs from the triangle's long edge to one of its two short ones. A sample on an
 * edge belongs to the triangle right of it or below it, so neighbours never gap or overlap. */
#include "scan.h"

/* The first sample whose centre is at or past `place`. */
static int first_sample(double place, int limit) {
    return (int)clamp(ceil(place - 0.5), 0, limit);
}

static void order_by_height(vector *upper, vector *lower) {
    if (upper->y <= lower->y) return;
    const vector swapped = *upper;
    *upper = *lower;
    *lower = swapped;
}

scan scan_begin(const vector corners[3], int width, int height) {
    scan row = {.top = corners[0], .middle = corners[1], .bottom = corners[2], .width = width};
    order_by_height(&row.top, &row.middle);
    order_by_height(&row.middle, &row.bottom);
    order_by_height(&row.top, &row.middle);
    row.y = first_sample(row.top.y, height) - 1;
    row.end_y = first_sample(row.bottom.y, height);
    return row;
}

static vector edge_at(vector upper, vector lower, double y) {
    return lower.y > upper.y ? between(upper, lower, (y - upper.y) / (lower.y - upper.y)) : upper;
}

bool scan_next_row(scan *row) {
    if (++row->y >= row->end_y) return false;
    const double y = row->y + 0.5;
    const vector a = edge_at(row->top, row->bottom, y);
    const vector b = y < row->middle.y ? edge_at(row->top, row->middle, y)
                                       : edge_at(row->middle, row->bottom, y);
    const vector left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
    row->left = first_sample(left.x, row->width);
    row->right = first_sample(right.x, row->width);
    row->slope = right.x > left.x ? (right.z - left.z) / (right.x - left.x) : 0;
    row->left_depth = left.z + row->slope * (row->left + 0.5 - left.x);
    return true;
}
