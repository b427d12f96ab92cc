/* geometry.h: the coordinate systems, and small geometric functions on them. The y axis points up,
 * and "plan view" means seen from above, with y ignored.
 *
 * The library has three kinds of coordinates, all anchored at the world's origin:
 *
 *   qg_vec3   floats, in metres                        the API
 *   qg_fixed  x, z in 1/128 cell; y in 1/32 cell       what is stored
 *             height (a "height unit")
 *   qg_point  doubles; x, y and z all in cells         what queries and link finding compute with
 *
 * A polygon's corners are whole subcells, so as qg_points they are exact anywhere in the world.
 * Arithmetic on doubles keeps to + - * / and sqrt, which IEEE 754 defines to the last bit, and the
 * build forbids fused multiply-adds: every platform gets the same answers. */
#ifndef QG_BASE_GEOMETRY_H
#define QG_BASE_GEOMETRY_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    QG_SUBCELL_BITS = 7,
    QG_SUBCELLS = 1 << QG_SUBCELL_BITS, /* fixed-point steps in a cell's width */
    QG_HEIGHT_UNITS = 32,               /* fixed-point steps in a cell's height */
    QG_TILE_BITS = 7,
    QG_TILE_CELLS = 1 << QG_TILE_BITS, /* cells along a tile's side */
    QG_TILE_SUBCELLS = QG_TILE_CELLS * QG_SUBCELLS,
    QG_MAX_CELL = 1 << 22,        /* the farthest cell from the origin */
    QG_MAX_HEIGHT_UNIT = 1 << 22, /* the greatest height or depth */
    QG_HEIGHT_LIMIT = 1 << 28     /* height units: above everything, with room left for sums */
};

/* Multiplying by this turns subcells into cells. It is a power of two, so nothing is rounded. */
#define QG_SUBCELL (1.0 / QG_SUBCELLS)

typedef struct qg_fixed {
    int32_t x, y, z;
} qg_fixed;

typedef struct qg_point {
    double x, y, z;
} qg_point;

/* The four directions on the grid. Adding 1 turns left, seen from above; adding 2 turns back. */
enum { QG_EAST, QG_NORTH, QG_WEST, QG_SOUTH }; /* +x, -z, -x, +z */

static inline int qg_step_x(int direction) {
    return (direction == QG_EAST) - (direction == QG_WEST);
}

static inline int qg_step_z(int direction) {
    return (direction == QG_SOUTH) - (direction == QG_NORTH);
}

static inline int32_t qg_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t qg_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t qg_abs(int32_t a) {
    return a < 0 ? -a : a;
}

static inline double qg_fmin(double a, double b) {
    return a < b ? a : b;
}

static inline double qg_fmax(double a, double b) {
    return a > b ? a : b;
}

static inline double qg_clamp(double value, double low, double high) {
    return qg_fmin(qg_fmax(value, low), high);
}

/* These round to an integer. The value must fit in 32 bits. */
static inline int32_t qg_round_down(double value) {
    const int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static inline int32_t qg_round_up(double value) {
    return -qg_round_down(-value);
}

static inline int32_t qg_round(double value) {
    return qg_round_down(value + 0.5);
}

/* Returns the index of the lowest set bit of a word, which must not be 0. */
static inline uint32_t qg_lowest_bit(uint64_t word) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(word);
#else
    uint32_t bit = 0;
    while (!(word >> bit & 1)) bit++;
    return bit;
#endif
}

/* These interpolate linearly: t = 0 gives `a`, and t = 1 gives `b`. */
static inline double qg_mix(double a, double b, double t) {
    return a + (b - a) * t;
}

static inline qg_point qg_lerp(qg_point a, qg_point b, double t) {
    return (qg_point){qg_mix(a.x, b.x, t), qg_mix(a.y, b.y, t), qg_mix(a.z, b.z, t)};
}

/* Returns twice the signed area of a triangle in plan view. It is positive if the triangle runs
 * counter-clockwise seen from above, that is, if `c` is to the left of the line from `a` to `b`. */
static inline double qg_signed_area2(qg_point a, qg_point b, qg_point c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

/* The same in fixed point, where the result is exact. */
static inline int64_t qg_fixed_signed_area2(qg_fixed a, qg_fixed b, qg_fixed c) {
    return (int64_t)(b.z - a.z) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.z - a.z);
}

/* Returns the square of the distance in plan view. */
static inline double qg_plan_distance2(qg_point a, qg_point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z);
}

static inline double qg_plan_distance(qg_point a, qg_point b) {
    return sqrt(qg_plan_distance2(a, b));
}

static inline double qg_distance(qg_point a, qg_point b) {
    return sqrt(qg_plan_distance2(a, b) + (b.y - a.y) * (b.y - a.y));
}

/* Returns how far along the segment from `a` to `b` (0 to 1) it comes nearest to `p` in plan
 * view. */
static inline double qg_nearest_fraction(qg_point a, qg_point b, qg_point p) {
    const double length2 = qg_plan_distance2(a, b);
    const double along = (p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z);
    return length2 > 0 ? qg_clamp(along / length2, 0, 1) : 0;
}

/* An interval of a segment, as fractions of its length. It is empty if low > high. */
typedef struct qg_range {
    double low, high;
} qg_range;

static inline qg_range qg_range_overlap(qg_range a, qg_range b) {
    return (qg_range){qg_fmax(a.low, b.low), qg_fmin(a.high, b.high)};
}

/* Returns the part of `range` in which a linear function is at most 0. The function has the
 * value `at0` at fraction 0 and `at1` at fraction 1. */
static inline qg_range qg_range_clip(qg_range range, double at0, double at1) {
    if (at0 <= 0 && at1 <= 0) return range;
    if (at0 > 0 && at1 > 0) return (qg_range){1, 0};
    const double zero = at0 / (at0 - at1);
    if (at0 > 0) return (qg_range){qg_fmax(range.low, zero), range.high};
    return (qg_range){range.low, qg_fmin(range.high, zero)};
}

#endif
