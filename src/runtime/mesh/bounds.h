/* bounds.h: an axis-aligned rectangle of cells or of tiles in plan view. Its bounds are
 * inclusive. */
#ifndef QG_MESH_BOUNDS_H
#define QG_MESH_BOUNDS_H

#include "base/geometry.h"

typedef struct qg_bounds { /* empty if low > high */
    int32_t low_x, low_z, high_x, high_z;
} qg_bounds;

#define QG_NO_BOUNDS ((qg_bounds){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

/* Returns the smallest rectangle that contains both. Joining with QG_NO_BOUNDS changes nothing. */
static inline qg_bounds qg_bounds_join(qg_bounds a, qg_bounds b) {
    return (qg_bounds){qg_min(a.low_x, b.low_x), qg_min(a.low_z, b.low_z),
                       qg_max(a.high_x, b.high_x), qg_max(a.high_z, b.high_z)};
}

/* Returns whether two rectangles share a cell or tile. */
static inline bool qg_bounds_meet(qg_bounds a, qg_bounds b) {
    return a.low_x <= b.high_x && b.low_x <= a.high_x && a.low_z <= b.high_z && b.low_z <= a.high_z;
}

/* Returns the square that reaches `radius` from (x, z) in each direction. */
static inline qg_bounds qg_bounds_around(int32_t x, int32_t z, int32_t radius) {
    return (qg_bounds){x - radius, z - radius, x + radius, z + radius};
}

/* Returns how many cells or tiles the rectangle contains. */
static inline uint64_t qg_bounds_size(qg_bounds b) {
    if (b.low_x > b.high_x || b.low_z > b.high_z) return 0;
    return (uint64_t)((int64_t)b.high_x - b.low_x + 1) *
           (uint64_t)((int64_t)b.high_z - b.low_z + 1);
}

#endif
