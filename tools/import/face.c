/* face.c: a convex face becomes a fan from its first corner. A concave one has its ears clipped
 * (Meisters 1975): an ear is a convex corner whose triangle holds no other corner.
 *
 *     5---4
 *     |   |            The face is first seen along its normal's longest axis, from the side that
 *     |   3---2        makes it counter-clockwise. A fan from corner 0 or 3 covers this face; one
 *     |       |        from any other corner would put floor in the notch.
 *     0-------1
 *
 * Two things keep a face of a million corners quick. Clipping an ear changes only its neighbours,
 * so only they are queued to be tried again. And only a corner that is not convex can spoil an ear;
 * those are found through a tree of boxes, each around a run of the outline. */
#include "face.h"

#include "arrays.h"

#include <math.h>

typedef struct corner {
    double u, v; /* in the plane of view, from the face's first corner */
    uint32_t vertex;
    uint32_t previous, next;
    bool is_queued, has_changed; /* since it was queued */
} corner;

typedef struct box {
    double low_u, low_v, high_u, high_v;
} box;

typedef struct clipper {
    corner *ring;
    size_t count, left; /* corners at the start, and now */
    box *boxes;         /* box i holds boxes 2i and 2i + 1; box count + i is corner i's */
    uint32_t *queue;    /* a ring of `count` places */
    size_t taken, queued;
    uint64_t steps_left;
} clipper;

enum {
    SMALL_FACE = 16,        /* corners that fit on the stack */
    STEPS_PER_CORNER = 2000 /* boxes; an honest outline needs a tenth of that */
};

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
                           .previous = (uint32_t)((i + count - 1) % count),
                           .next = (uint32_t)((i + 1) % count)};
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

static const box empty_box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static box join(box a, box b) {
    return (box){a.low_u < b.low_u ? a.low_u : b.low_u, a.low_v < b.low_v ? a.low_v : b.low_v,
                 a.high_u > b.high_u ? a.high_u : b.high_u,
                 a.high_v > b.high_v ? a.high_v : b.high_v};
}

static box box_at(const corner *p) {
    return (box){p->u, p->v, p->u, p->v};
}

static void set_box(clipper *face, size_t index, box around) {
    size_t node = face->count + index;
    for (face->boxes[node] = around; (node /= 2) > 0;)
        face->boxes[node] = join(face->boxes[2 * node], face->boxes[2 * node + 1]);
}

static void enqueue(clipper *face, uint32_t index) {
    face->queue[face->queued++ % face->count] = index;
    face->ring[index].is_queued = true;
    face->ring[index].has_changed = false;
}

/* For a corner whose neighbours are new. */
static void review(clipper *face, uint32_t index) {
    corner *p = &face->ring[index];
    const bool is_convex = turn(&face->ring[p->previous], p, &face->ring[p->next]) > 0;
    set_box(face, index, is_convex ? empty_box : box_at(p));
    p->has_changed = true;
    if (!p->is_queued) enqueue(face, index);
}

/* True if some of the box is on the line from a to b, or to its left. */
static bool reaches_left_of(const box *around, const corner *a, const corner *b) {
    const corner leftmost = {.u = b->v > a->v ? around->low_u : around->high_u,
                             .v = b->u > a->u ? around->high_v : around->low_v};
    return turn(a, b, &leftmost) >= 0;
}

static bool overlap(const box *a, const box *b) {
    return a->low_u <= b->high_u && b->low_u <= a->high_u && a->low_v <= b->high_v &&
           b->low_v <= a->high_v;
}

/* A face with a hole comes as one outline with a slit, so two corners may share a place. */
static bool is_ear(clipper *face, const corner *b) {
    const corner *a = &face->ring[b->previous], *c = &face->ring[b->next];
    if (same_place(a, b) || same_place(b, c)) return true;
    if (turn(a, b, c) <= 0) return false;
    const box ear = join(join(box_at(a), box_at(b)), box_at(c));
    size_t nodes[64] = {1};
    for (size_t held = 1; held > 0 && face->steps_left > 0; face->steps_left--) {
        const size_t node = nodes[--held];
        const box *around = &face->boxes[node];
        if (!overlap(around, &ear) || !reaches_left_of(around, c, a) ||
            !reaches_left_of(around, a, b) || !reaches_left_of(around, b, c))
            continue;
        if (node < face->count) {
            nodes[held++] = 2 * node;
            nodes[held++] = 2 * node + 1;
            continue;
        }
        const corner *p = &face->ring[node - face->count];
        if (!same_place(p, a) && !same_place(p, b) && !same_place(p, c)) return false;
    }
    return true;
}

static uint32_t *cut_off(corner *ring, const corner *tip, uint32_t *triangles) {
    triangles[0] = ring[tip->previous].vertex;
    triangles[1] = tip->vertex;
    triangles[2] = ring[tip->next].vertex;
    ring[tip->previous].next = tip->next;
    ring[tip->next].previous = tip->previous;
    return triangles + 3;
}

static void cut_fan(corner *ring, size_t first_tip, size_t count, uint32_t *triangles) {
    for (const corner *tip = &ring[first_tip]; count >= 3; count--, tip = &ring[tip->next])
        triangles = cut_off(ring, tip, triangles);
}

/* Tries every corner from `*start` on, and each again when it changes. */
static uint32_t *clip_round(clipper *face, uint32_t *start, uint32_t *triangles) {
    for (size_t i = 0; i < face->left; i++, *start = face->ring[*start].next) review(face, *start);
    face->steps_left -= face->steps_left < face->left ? face->steps_left : face->left;
    while (face->taken < face->queued && face->left > 3 && face->steps_left > 0) {
        const uint32_t index = face->queue[face->taken++ % face->count];
        corner *tip = &face->ring[index];
        tip->is_queued = false;
        if (tip->has_changed) enqueue(face, index); /* it waits its turn, so ears stay small */
        if (tip->is_queued || !is_ear(face, tip)) continue;
        triangles = cut_off(face->ring, tip, triangles);
        face->left--;
        set_box(face, index, empty_box);
        review(face, tip->previous);
        review(face, tip->next);
        *start = tip->next;
    }
    return triangles;
}

static bool clip_ears(corner *ring, size_t count, uint32_t *triangles) {
    clipper face = {.ring = ring,
                    .count = count,
                    .left = count,
                    .boxes = resize_or_exit(NULL, 2 * count * sizeof(box)),
                    .queue = resize_or_exit(NULL, count * sizeof(uint32_t)),
                    .steps_left = (uint64_t)count * STEPS_PER_CORNER};
    for (size_t i = 0; i < 2 * count; i++) face.boxes[i] = empty_box;
    uint32_t start = 1;
    for (size_t before = 0; face.left != before && face.left > 3;) {
        before = face.left;
        triangles = clip_round(&face, &start, triangles);
    }
    cut_fan(ring, start, face.left, triangles); /* the last three; or what is flat, or crossed */
    free(face.boxes);
    free(face.queue);
    return face.steps_left > 0;
}

bool face_triangulate(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles) {
    if (count <= 3) {
        for (size_t i = 0; i < count; i++) triangles[i] = corners[i];
        return true;
    }
    corner small[SMALL_FACE];
    corner *ring = count <= SMALL_FACE ? small : resize_or_exit(NULL, count * sizeof *ring);
    flatten(vertices, corners, count, ring);
    bool done = true;
    if (fan_fits(ring, count))
        cut_fan(ring, 1, count, triangles);
    else
        done = clip_ears(ring, count, triangles);
    if (ring != small) free(ring);
    return done;
}
