/* face.c: a convex face becomes a fan from its first corner. A concave one has its ears clipped
 * (Meisters 1975): an ear is a convex corner whose triangle holds no other corner.
 *
 *     5---4
 *     |   |            The face is first seen along its normal's longest axis, from the side that
 *     |   3---2        makes it counter-clockwise. A fan from corner 0 or 3 covers this face; one
 *     |       |        from any other corner would put floor in the notch.
 *     0-------1                                                                                */
#include "face.h"

#include "arrays.h"

#include <math.h>
#include <stdbool.h>

typedef struct corner {
    double u, v; /* in the plane of view, from the face's first corner */
    uint32_t vertex;
    size_t previous, next;
} corner;

enum { SMALL_FACE = 16 }; /* corners that fit on the stack */

static double coordinate(const float *vertices, const uint32_t *corners, size_t i, size_t axis) {
    return (double)vertices[3 * (size_t)corners[i] + axis] -
           vertices[3 * (size_t)corners[0] + axis];
}

/* Twice the face's area as seen along `axis`: one component of Newell's normal. */
static double area_along(const float *vertices, const uint32_t *corners, size_t count,
                         size_t axis) {
    const size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area += coordinate(vertices, corners, i, u) * coordinate(vertices, corners, i + 1, v) -
                coordinate(vertices, corners, i, v) * coordinate(vertices, corners, i + 1, u);
    return area;
}

static void flatten(const float *vertices, const uint32_t *corners, size_t count, corner *ring) {
    size_t view = 0;
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double area = area_along(vertices, corners, count, axis);
        if (fabs(area) <= fabs(largest)) continue;
        largest = area;
        view = axis;
    }
    const double mirror = largest < 0 ? -1 : 1;
    for (size_t i = 0; i < count; i++)
        ring[i] = (corner){.u = coordinate(vertices, corners, i, (view + 1) % 3),
                           .v = coordinate(vertices, corners, i, (view + 2) % 3) * mirror,
                           .vertex = corners[i],
                           .previous = (i + count - 1) % count,
                           .next = (i + 1) % count};
}

/* Positive if a, b, c turn left. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

/* True of every convex face, and of those concave ones that the first corner sees all of. */
static bool fan_fits(const corner *ring, size_t count) {
    for (size_t i = 1; i + 1 < count; i++)
        if (turn(&ring[0], &ring[i], &ring[i + 1]) < 0) return false;
    return true;
}

static bool same_place(const corner *a, const corner *b) {
    return a->u == b->u && a->v == b->v;
}

/* A face with a hole comes as one outline with a slit, so two corners may share a place. */
static bool is_ear(const corner *ring, const corner *b) {
    const corner *a = &ring[b->previous], *c = &ring[b->next];
    if (same_place(a, b) || same_place(b, c)) return true;
    if (turn(a, b, c) <= 0) return false;
    for (const corner *p = &ring[c->next]; p != a; p = &ring[p->next]) {
        if (same_place(p, a) || same_place(p, b) || same_place(p, c)) continue;
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
}

static void clip_ears(corner *ring, size_t count, bool as_fan, uint32_t *triangles) {
    const corner *tip = &ring[1];
    for (; count >= 3; count--, triangles += 3) {
        size_t tried = 0;
        for (; !as_fan && tried < count && !is_ear(ring, tip); tried++) tip = &ring[tip->next];
        if (tried == count) as_fan = true; /* what is left is flat, or crosses itself */
        triangles[0] = ring[tip->previous].vertex;
        triangles[1] = tip->vertex;
        triangles[2] = ring[tip->next].vertex;
        ring[tip->previous].next = tip->next;
        ring[tip->next].previous = tip->previous;
        tip = &ring[tip->next];
    }
}

void face_triangulate(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles) {
    if (count <= 3) {
        for (size_t i = 0; i < count; i++) triangles[i] = corners[i];
        return;
    }
    corner small[SMALL_FACE];
    corner *ring = count <= SMALL_FACE ? small : resize_or_exit(NULL, count * sizeof *ring);
    flatten(vertices, corners, count, ring);
    clip_ears(ring, count, fan_fits(ring, count), triangles);
    if (ring != small) free(ring);
}
