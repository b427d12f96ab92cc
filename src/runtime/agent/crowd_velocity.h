/* crowd_velocity.h: vectors in plan view, and the choice of a velocity under linear constraints.
 *
 * Each wall or body near an agent forbids a half-plane of velocities. The allowed velocity nearest
 * to a target is found by adding the half-planes one at a time (Seidel 1991). If the best velocity
 * so far breaks the next one, the new best lies on that half-plane's edge, so only that line is
 * searched. */
#ifndef QG_AGENT_CROWD_VELOCITY_H
#define QG_AGENT_CROWD_VELOCITY_H

#include "base/geometry.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#define QG_VELOCITY_SLACK 1e-5f /* of the top speed: by so much may rounding break a limit */

/* An offset, a direction or a velocity in plan view. Only places need the precision of doubles. */
typedef struct qg_vec2 {
    float x, z;
} qg_vec2;

#ifdef __wasm_simd128__
/* WebAssembly's engines choose between two floats with a branch, which a crowd often mispredicts.
 * These vector instructions give the same bits as the plain code below, with none. */
static inline float qg_minf(float a, float b) {
    return wasm_f32x4_extract_lane(wasm_f32x4_pmin(wasm_f32x4_splat(b), wasm_f32x4_splat(a)), 0);
}

static inline float qg_maxf(float a, float b) {
    return wasm_f32x4_extract_lane(wasm_f32x4_pmax(wasm_f32x4_splat(b), wasm_f32x4_splat(a)), 0);
}
#else
static inline float qg_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float qg_maxf(float a, float b) {
    return a > b ? a : b;
}
#endif

/* Returns `a` if that is positive, or else 0, without a branch. */
static inline float qg_positive(float a) {
    return (a + fabsf(a)) * 0.5f;
}

static inline float qg_dot(qg_vec2 a, qg_vec2 b) {
    return a.x * b.x + a.z * b.z;
}

static inline float qg_length(qg_vec2 a) {
    return sqrtf(qg_dot(a, a));
}

static inline qg_vec2 qg_scaled(qg_vec2 a, float factor) {
    return (qg_vec2){a.x * factor, a.z * factor};
}

/* Returns a + b * factor. */
static inline qg_vec2 qg_add_scaled(qg_vec2 a, qg_vec2 b, float factor) {
    return (qg_vec2){a.x + b.x * factor, a.z + b.z * factor};
}

/* Returns `a` turned by a right angle to its right, seen from above. */
static inline qg_vec2 qg_right_of(qg_vec2 a) {
    return (qg_vec2){-a.z, a.x};
}

/* Returns the unit vector along `a`, or zero if `a` is. */
static inline qg_vec2 qg_unit(qg_vec2 a) {
    const float length = qg_length(a);
    return length > 1e-12f ? qg_scaled(a, 1 / length) : (qg_vec2){0, 0};
}

/* Returns `a`, shortened to `most` if it is longer. */
static inline qg_vec2 qg_capped(qg_vec2 a, float most) {
    return qg_dot(a, a) > most * most ? qg_scaled(a, most / qg_length(a)) : a;
}

static inline qg_vec2 qg_offset(qg_point from, qg_point to) {
    return (qg_vec2){(float)(to.x - from.x), (float)(to.z - from.z)};
}

static inline qg_point qg_shifted(qg_point p, qg_vec2 direction, float distance) {
    return (qg_point){p.x + (double)(direction.x * distance), p.y,
                      p.z + (double)(direction.z * distance)};
}

/* Allows the velocities whose component along the unit vector `normal` is at most `limit`. */
typedef struct qg_half_plane {
    qg_vec2 normal;
    float limit;
} qg_half_plane;

/* Given `*best`, the velocity nearest to `target` that `max_speed` and the first `count` planes
 * allow, makes it obey planes[count] too. Returns false, and leaves it, if no velocity can. */
static inline bool qg_obey_half_plane(const qg_half_plane *planes, uint32_t count, qg_vec2 target,
                                      float max_speed, qg_vec2 *best) {
    const qg_half_plane plane = planes[count];
    const float slack = QG_VELOCITY_SLACK * max_speed;
    if (qg_dot(*best, plane.normal) <= plane.limit + slack) return true;
    if (fabsf(plane.limit) > max_speed) return false;
    /* The edge is the line middle + t * along. Clip the range of t by the speed, and then by each
     * earlier plane. */
    const qg_vec2 middle = qg_scaled(plane.normal, plane.limit), along = qg_right_of(plane.normal);
    float high = sqrtf(max_speed * max_speed - plane.limit * plane.limit), low = -high;
    for (uint32_t i = 0; i < count; i++) {
        const float rate = qg_dot(planes[i].normal, along);
        const float room = planes[i].limit + slack - qg_dot(planes[i].normal, middle);
        if (rate * high > room) high = rate > 0 ? room / rate : -HUGE_VALF;
        if (rate * low > room) low = rate < 0 ? room / rate : HUGE_VALF;
        if (low > high) return false;
    }
    *best = qg_add_scaled(middle, along, qg_minf(qg_maxf(qg_dot(target, along), low), high));
    return true;
}

/* Returns the velocity nearest to `target` that `max_speed` and the planes allow, all of which must
 * allow zero. It reorders them: taking the most broken one next leaves few to search along. */
static inline qg_vec2 qg_nearest_allowed(qg_half_plane *planes, uint32_t count, qg_vec2 target,
                                         float max_speed) {
    qg_vec2 best = qg_capped(target, max_speed);
    for (uint32_t next = 0; next < count; next++) {
        uint32_t worst = next;
        float most = 0;
        for (uint32_t i = next; i < count; i++) {
            const float excess = qg_dot(best, planes[i].normal) - planes[i].limit;
            worst += (i - worst) * (excess > most);
            most = qg_maxf(excess, most);
        }
        if (most <= QG_VELOCITY_SLACK * max_speed) break;
        const qg_half_plane plane = planes[worst];
        planes[worst] = planes[next];
        planes[next] = plane;
        /* Only rounding can make this fail, or leave a velocity that is all but zero. */
        if (!qg_obey_half_plane(planes, next, target, max_speed, &best) ||
            qg_dot(best, best) < 1e-6f * max_speed * max_speed)
            return (qg_vec2){0, 0};
    }
    return best;
}

#endif
