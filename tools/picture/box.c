/* box.c: these are operations on axis-aligned boxes. A triangle is clipped against the box's six
 * planes in turn, keeping the part inside each (Sutherland and Hodgman 1974). */
#include "box.h"

#include <string.h>

enum { SIDES = 6 };

box box_empty(void) {
    return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool box_is_empty(const box *bounds) {
    return !box_contains(bounds, bounds->low);
}

static vector lower(vector a, vector b) {
    return (vector){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static vector higher(vector a, vector b) {
    return (vector){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

void box_add(box *bounds, vector point) {
    if (box_contains(bounds, point)) return;
    *bounds = (box){lower(bounds->low, point), higher(bounds->high, point)};
}

bool box_contains(const box *bounds, vector point) {
    return point.x >= bounds->low.x && point.x <= bounds->high.x && point.y >= bounds->low.y &&
           point.y <= bounds->high.y && point.z >= bounds->low.z && point.z <= bounds->high.z;
}

box box_expanded(box bounds, vector margin) {
    return (box){minus(bounds.low, margin), plus(bounds.high, margin)};
}

box box_intersection(box a, box b) {
    return (box){higher(a.low, b.low), lower(a.high, b.high)};
}

/* The distance from one of the box's planes, positive on the inside. Sides 0 to 5 are low x, high
 * x, low y, high y, low z and high z. */
static double signed_distance(const box *bounds, int side, vector point) {
    const vector depth = side % 2 ? minus(bounds->high, point) : minus(point, bounds->low);
    if (side < 2) return depth.x;
    return side < 4 ? depth.y : depth.z;
}

static size_t clip_to_side(const box *bounds, int side, vector *corners, size_t count) {
    vector kept[MAX_CLIPPED_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count && kept_count + 2 <= MAX_CLIPPED_CORNERS; i++) {
        const vector a = corners[i], b = corners[(i + 1) % count];
        const double at_a = signed_distance(bounds, side, a),
                     at_b = signed_distance(bounds, side, b);
        /* Keep each corner that is inside, and add one wherever an edge crosses the plane. */
        if (at_a >= 0) kept[kept_count++] = a;
        if ((at_a >= 0) != (at_b >= 0)) kept[kept_count++] = lerp(a, b, at_a / (at_a - at_b));
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

size_t box_clip_triangle(const box *bounds, vector corners[MAX_CLIPPED_CORNERS]) {
    size_t count = 3;
    if (box_contains(bounds, corners[0]) && box_contains(bounds, corners[1]) &&
        box_contains(bounds, corners[2]))
        return count;
    for (int side = 0; side < SIDES && count > 0; side++)
        count = clip_to_side(bounds, side, corners, count);
    return count;
}

bool box_clip_segment(const box *bounds, vector *a, vector *b) {
    for (int side = 0; side < SIDES; side++) {
        const double at_a = signed_distance(bounds, side, *a),
                     at_b = signed_distance(bounds, side, *b);
        if (at_a < 0 && at_b < 0) return false;
        if (at_a < 0) *a = lerp(*a, *b, at_a / (at_a - at_b));
        if (at_b < 0) *b = lerp(*a, *b, at_a / (at_a - at_b));
    }
    return true;
}
