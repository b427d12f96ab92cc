/* triangulate.c triangulates one polygonal face. A convex face becomes a fan from its first corner.
 * A concave one is cut by ear clipping (Meisters 1975): an ear is a convex corner whose triangle
 * holds no other corner, and cutting one off leaves a smaller polygon.
 *
 *     5---4
 *     |   |            The face is first projected along the main axis of its normal, from the
 *     |   3---2        side that makes it counter-clockwise. A fan from corner 0 or 3 covers this
 *     |       |        face; one from any other corner would put floor in the notch.
 *     0-------1
 *
 * Two things keep a face of a million corners fast. Clipping an ear changes only its two
 * neighbours, so only they are queued to be tried again. And only a reflex (not convex) corner can
 * lie inside an ear, so those alone are kept in a bounding-volume hierarchy over the outline. */
#include "triangulate.h"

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
    size_t count, remaining; /* corners at the start, and now */
    box *boxes;              /* box i holds boxes 2i and 2i + 1; box count + i is corner i's */
    uint32_t *queue;         /* a ring buffer of `count` entries */
    size_t taken, queued;
    uint64_t steps_left;
} clipper;

enum {
    MAX_TREE_DEPTH = 64,    /* more than the hierarchy of any face can have */
    SMALL_FACE = 16,        /* corners that fit on the stack */
    STEPS_PER_CORNER = 2000 /* box tests allowed; an ordinary outline needs a tenth of that */
};

static double coordinate(const float *vertices, const uint32_t *corners, size_t i, size_t axis) {
    return (double)vertices[3 * (size_t)corners[i] + axis] -
           vertices[3 * (size_t)corners[0] + axis];
}

/* Twice the face's area as seen along `axis`: one component of Newell's normal. */
static double projected_area(const float *vertices, const uint32_t *corners, size_t count,
                             size_t axis) {
    const size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area += coordinate(vertices, corners, i, u) * coordinate(vertices, corners, i + 1, v) -
                coordinate(vertices, corners, i, v) * coordinate(vertices, corners, i + 1, u);
    return area;
}

static void project_to_plane(const float *vertices, const uint32_t *corners, size_t count,
                             corner *ring) {
    size_t view = 0;
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double area = projected_area(vertices, corners, count, axis);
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
static double orientation(const corner *a, const corner *b, const corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

/* True if a fan from the first corner has no inverted triangle. That holds for every convex face,
 * and for a concave one if all of it is visible from that corner. */
static bool fan_fits(const corner *ring, size_t count) {
    for (size_t i = 1; i + 1 < count; i++)
        if (orientation(&ring[0], &ring[i], &ring[i + 1]) < 0) return false;
    return true;
}

static bool same_position(const corner *a, const corner *b) {
    return a->u == b->u && a->v == b->v;
}

static const box empty_box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static box box_union(box a, box b) {
    return (box){a.low_u < b.low_u ? a.low_u : b.low_u, a.low_v < b.low_v ? a.low_v : b.low_v,
                 a.high_u > b.high_u ? a.high_u : b.high_u,
                 a.high_v > b.high_v ? a.high_v : b.high_v};
}

static box box_at(const corner *p) {
    return (box){p->u, p->v, p->u, p->v};
}

/* Sets a corner's leaf in the hierarchy, and refits the boxes above it. */
static void set_box(clipper *face, size_t index, box around) {
    size_t node = face->count + index;
    for (face->boxes[node] = around; (node /= 2) > 0;)
        face->boxes[node] = box_union(face->boxes[2 * node], face->boxes[2 * node + 1]);
}

static void enqueue(clipper *face, uint32_t index) {
    face->queue[face->queued++ % face->count] = index;
    face->ring[index].is_queued = true;
    face->ring[index].has_changed = false;
}

/* Call this when a corner's neighbours change. It puts the corner in the hierarchy if it is reflex,
 * takes it out if it is convex, and queues it to be tried as an ear. */
static void reclassify(clipper *face, uint32_t index) {
    corner *p = &face->ring[index];
    const bool is_convex = orientation(&face->ring[p->previous], p, &face->ring[p->next]) > 0;
    set_box(face, index, is_convex ? empty_box : box_at(p));
    p->has_changed = true;
    if (!p->is_queued) enqueue(face, index);
}

/* True if some of the box is on the line from a to b, or to its left. */
static bool reaches_left_of(const box *around, const corner *a, const corner *b) {
    const corner leftmost = {.u = b->v > a->v ? around->low_u : around->high_u,
                             .v = b->u > a->u ? around->high_v : around->low_v};
    return orientation(a, b, &leftmost) >= 0;
}

static bool overlap(const box *a, const box *b) {
    return a->low_u <= b->high_u && b->low_u <= a->high_u && a->low_v <= b->high_v &&
           b->low_v <= a->high_v;
}

/* True if corner b can be cut off. A face with a hole comes as one outline with a slit, so two
 * corners may share a position, and such a corner does not count as inside the ear. */
static bool is_ear(clipper *face, const corner *b) {
    const corner *a = &face->ring[b->previous], *c = &face->ring[b->next];
    if (same_position(a, b) || same_position(b, c)) return true;
    if (orientation(a, b, c) <= 0) return false;
    const box ear = box_union(box_union(box_at(a), box_at(b)), box_at(c));
    /* Search the hierarchy for a reflex corner in the triangle, skipping each box that lies wholly
     * outside one of its sides. A leaf's box is a point, so for a leaf the test is exact. */
    size_t stack[MAX_TREE_DEPTH] = {1};
    for (size_t stack_size = 1; stack_size > 0 && face->steps_left > 0; face->steps_left--) {
        const size_t node = stack[--stack_size];
        const box *around = &face->boxes[node];
        if (!overlap(around, &ear) || !reaches_left_of(around, c, a) ||
            !reaches_left_of(around, a, b) || !reaches_left_of(around, b, c))
            continue;
        if (node < face->count) {
            stack[stack_size++] = 2 * node;
            stack[stack_size++] = 2 * node + 1;
            continue;
        }
        const corner *p = &face->ring[node - face->count];
        if (!same_position(p, a) && !same_position(p, b) && !same_position(p, c)) return false;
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
static uint32_t *clip_pass(clipper *face, uint32_t *start, uint32_t *triangles) {
    for (size_t i = 0; i < face->remaining; i++, *start = face->ring[*start].next)
        reclassify(face, *start);
    face->steps_left -= face->steps_left < face->remaining ? face->steps_left : face->remaining;
    while (face->taken < face->queued && face->remaining > 3 && face->steps_left > 0) {
        const uint32_t index = face->queue[face->taken++ % face->count];
        corner *tip = &face->ring[index];
        tip->is_queued = false;
        /* A corner whose neighbour was just cut goes to the back of the queue. Cutting then spreads
         * evenly round the outline, and ears stay small and cheap to test. */
        if (tip->has_changed) enqueue(face, index);
        if (tip->is_queued || !is_ear(face, tip)) continue;
        triangles = cut_off(face->ring, tip, triangles);
        face->remaining--;
        set_box(face, index, empty_box);
        reclassify(face, tip->previous);
        reclassify(face, tip->next);
        *start = tip->next;
    }
    return triangles;
}

static bool clip_ears(corner *ring, size_t count, uint32_t *triangles) {
    clipper face = {.ring = ring,
                    .count = count,
                    .remaining = count,
                    .boxes = resize_or_exit(NULL, 2 * count * sizeof(box)),
                    .queue = resize_or_exit(NULL, count * sizeof(uint32_t)),
                    .steps_left = (uint64_t)count * STEPS_PER_CORNER};
    for (size_t i = 0; i < 2 * count; i++) face.boxes[i] = empty_box;
    uint32_t start = 1;
    for (size_t before = 0; face.remaining != before && face.remaining > 3;) {
        before = face.remaining;
        triangles = clip_pass(&face, &start, triangles);
    }
    /* What remains is the last triangle, or a degenerate or self-intersecting outline with no
     * ear. */
    cut_fan(ring, start, face.remaining, triangles);
    free(face.boxes);
    free(face.queue);
    return face.steps_left > 0;
}

bool triangulate_face(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles) {
    if (count <= 3) {
        for (size_t i = 0; i < count; i++) triangles[i] = corners[i];
        return true;
    }
    corner small[SMALL_FACE];
    corner *ring = count <= SMALL_FACE ? small : resize_or_exit(NULL, count * sizeof *ring);
    project_to_plane(vertices, corners, count, ring);
    bool done = true;
    if (fan_fits(ring, count))
        cut_fan(ring, 1, count, triangles);
    else
        done = clip_ears(ring, count, triangles);
    if (ring != small) free(ring);
    return done;
}
