/* Vector arithmetic in doubles, which keep a picture sharp far from the origin. */
#ifndef QINGGONG_PICTURE_VECTOR_H
#define QINGGONG_PICTURE_VECTOR_H

#include <math.h>
#include <qinggong/base.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_of(qg_vec3 point) {
    return (vector){point.x, point.y, point.z};
}

static inline qg_vec3 point_of(vector v) {
    return (qg_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector times(vector a, double factor) {
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline vector lerp(vector a, vector b, double fraction) {
    return plus(a, times(minus(b, a), fraction));
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(vector a) {
    return sqrt(dot(a, a));
}

/** Of length 1; or zero, if `a` is. */
static inline vector normalized(vector a) {
    const double length = length_of(a);
    return length > 0 ? times(a, 1 / length) : a;
}

static inline double clamp(double value, double low, double high) {
    if (value < low) return low;
    return value > high ? high : value;
}

#endif
