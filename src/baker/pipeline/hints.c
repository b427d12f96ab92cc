/* hints.c: a level with the wrong up axis, unit or winding often bakes with no error, into
 * nonsense such as walkable walls. These heuristics detect the mistake from statistics of the
 * level's faces, using what is true of nearly all levels:
 *
 *     up axis    They are wider than they are high, and more area faces up than any other way.
 *     unit       Their walls are a few body heights tall, and some faces are smaller than a body.
 *     winding    They have at least as much floor as ceiling. What they enclose is either solid,
 *                or rooms that a body can stand in, with doorways and other convex edges. */
#include "qinggong/hints.h"

#include "baker/pipeline/level.h"
#include "base/error.h"
#include "base/hash.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { X, Y, Z };
enum { MAX_SAMPLED_TRIANGLES = 1 << 15 };

/* Sums over all faces. `toward` and `away` are areas projected along each axis. */
typedef struct face_statistics {
    double low[3], high[3];
    double area, toward[3], away[3]; /* of all faces, and of those that face each way on an axis */
    double volume;                   /* enclosed, if the faces close; below 0 if they face inward */
    double faces, small_faces, huge_faces, shortest_edge;
    double walls[3], wall_area[3], tall_wall_area[3]; /* supposing that this axis is up */
} face_statistics;

static double squared_distance(const float *a, const float *b) {
    const double x = (double)a[X] - b[X], y = (double)a[Y] - b[Y], z = (double)a[Z] - b[Z];
    return x * x + y * y + z * z;
}

static const float *corner_of(const qg_input *in, size_t triangle, size_t k) {
    return &in->vertices[3 * (size_t)in->triangles[3 * triangle + k % 3]];
}

/* Returns the triangle's area, which is the normal's length too. */
static double find_normal(const float *p, const float *q, const float *r, double normal[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = (((double)q[u] - p[u]) * ((double)r[v] - p[v]) -
                        ((double)q[v] - p[v]) * ((double)r[u] - p[u])) /
                       2;
    }
    return sqrt(normal[X] * normal[X] + normal[Y] * normal[Y] + normal[Z] * normal[Z]);
}

static void add_face(face_statistics *stats, const float *p, const float *q, const float *r,
                     double body) {
    double normal[3];
    const double area = find_normal(p, q, r, normal);
    if (area == 0) return;
    const double shortest = sqrt(
        qg_fmin(squared_distance(p, q), qg_fmin(squared_distance(q, r), squared_distance(r, p))));
    stats->area += area;
    /* By the divergence theorem, the signed prisms under a closed surface sum to its volume. */
    stats->volume += normal[Y] * ((double)p[Y] + q[Y] + r[Y]) / 3;
    stats->faces++;
    stats->shortest_edge = qg_fmin(stats->shortest_edge, shortest);
    stats->small_faces += shortest < body;
    stats->huge_faces += shortest > 50 * body;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = qg_fmin(p[axis], qg_fmin(q[axis], r[axis]));
        const double high = qg_fmax(p[axis], qg_fmax(q[axis], r[axis]));
        stats->low[axis] = qg_fmin(stats->low[axis], low);
        stats->high[axis] = qg_fmax(stats->high[axis], high);
        stats->toward[axis] += qg_fmax(normal[axis], 0);
        stats->away[axis] += qg_fmax(-normal[axis], 0);
        /* If this axis were up, a face whose normal is nearly square to it would be a wall. */
        if (fabs(normal[axis]) > area / 10) continue;
        stats->walls[axis]++;
        stats->wall_area[axis] += area;
        if (high - low > 40 * body) stats->tall_wall_area[axis] += area;
    }
}

static double projected_area(const face_statistics *stats, size_t axis) {
    return stats->toward[axis] + stats->away[axis];
}

/* The area that faces along an axis, less the area that faces against it. Closed solids cancel out,
 * and open ground, which has no underside, does not. */
static double net_area(const face_statistics *stats, size_t axis) {
    return stats->toward[axis] - stats->away[axis];
}

static bool has_ground_across_z(const face_statistics *stats, const double size[3]) {
    const double ground = fabs(net_area(stats, Z));
    const bool is_low = size[Z] < qg_fmin(size[X], size[Y]);
    return ground > stats->area * (is_low ? 0.04 : 0.5) && ground > 3 * fabs(net_area(stats, Y));
}

/* A level made of closed solids has no net area, but is still thinnest along its up axis. */
static bool lies_flat_across_z(const face_statistics *stats, const double size[3]) {
    return size[Z] < 0.7 * qg_fmin(size[X], size[Y]) &&
           fabs(net_area(stats, Y)) < 0.04 * stats->area &&
           projected_area(stats, Z) >
               1.3 * qg_fmax(projected_area(stats, X), projected_area(stats, Y));
}

/* Huge faces alone prove nothing, since a few of them may be a wide plain in metres. They count if
 * there are walls too and nothing small, or if there are too many of them for a plain. */
static bool is_too_large(const face_statistics *stats, size_t up, double body) {
    const bool has_tall_walls = stats->walls[up] > stats->faces / 20 &&
                                stats->tall_wall_area[up] > stats->wall_area[up] / 3;
    const bool has_no_detail =
        stats->walls[up] > 0 && stats->shortest_edge > 8 * body && stats->huge_faces > 0;
    const bool is_bare_ground = stats->faces < 100 && stats->high[up] - stats->low[up] < 100 * body;
    return (has_tall_walls && stats->small_faces < stats->faces / 5) || has_no_detail ||
           (!is_bare_ground && stats->huge_faces > 0.9 * stats->faces);
}

typedef struct edge {
    const float *from, *to, *opposite; /* the last is its triangle's third corner */
} edge;

static bool is_same_point(const float *a, const float *b) {
    return a[X] == b[X] && a[Y] == b[Y] && a[Z] == b[Z];
}

static uint64_t hash_edge(const float *from, const float *to) {
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const float values[2] = {from[axis] + 0.0f, to[axis] + 0.0f}; /* This turns -0 into 0. */
        uint64_t bits;
        memcpy(&bits, values, sizeof bits);
        hash = qg_hash_add(hash, bits);
    }
    return hash;
}

/* In a hash table of edges with linear probing, returns the slot that holds an edge between two
 * points, or else the empty slot where it belongs. `mask` is one less than the table's size. */
static const edge **slot_of(const edge **table, uint32_t mask, const float *from, const float *to) {
    uint32_t at = (uint32_t)hash_edge(from, to) & mask;
    while (table[at] && !(is_same_point(table[at]->from, from) && is_same_point(table[at]->to, to)))
        at = (at + 1) & mask;
    return &table[at];
}

/* How far the twin edge's triangle rises in front of the edge's own triangle: up to 1 at a concave
 * right angle, and down to -1 at a convex one. */
static double concavity(const edge *own, const edge *twin) {
    double normal[3], rise = 0;
    const double area = find_normal(own->from, own->to, own->opposite, normal);
    for (size_t axis = 0; axis < 3; axis++)
        rise += normal[axis] * ((double)twin->opposite[axis] - own->from[axis]);
    return rise == 0 ? 0 : rise / (area * sqrt(squared_distance(own->from, twin->opposite)));
}

/* Most edges of a solid are convex, so a solid that is inside out has hardly any convex edge. */
static bool is_nearly_all_concave(const qg_input *in, qg_arena *arena) {
    const size_t count = 3 * (in->triangle_count < MAX_SAMPLED_TRIANGLES ? in->triangle_count
                                                                         : MAX_SAMPLED_TRIANGLES);
    edge *edges = QG_NEW(arena, edge, count);
    uint32_t size = 1;
    while (size < 2 * count) size *= 2;
    const edge **table = QG_NEW(arena, const edge *, size);
    if (!edges || !table) return false;
    for (uint32_t i = 0; i < size; i++) table[i] = NULL;
    for (size_t i = 0; i < count; i++) {
        edges[i] = (edge){corner_of(in, i / 3, i), corner_of(in, i / 3, i + 1),
                          corner_of(in, i / 3, i + 2)};
        *slot_of(table, size - 1, edges[i].from, edges[i].to) = &edges[i];
    }
    enum { CONCAVE_PER_CONVEX = 6 };
    size_t convex = 0, concave = 0;
    /* The count stops once the edges that are left could not outnumber the convex ones enough. */
    for (size_t i = 0; i < count && concave + (count - i) > CONCAVE_PER_CONVEX * convex; i++) {
        /* The neighbouring triangle has the same edge in the opposite direction: its twin. */
        const edge *twin = *slot_of(table, size - 1, edges[i].to, edges[i].from);
        const double bend = twin ? concavity(&edges[i], twin) : 0;
        convex += bend < -0.2;
        concave += bend > 0.2;
    }
    return concave > 500 && concave > CONCAVE_PER_CONVEX * convex;
}

static bool is_inside_out(const qg_input *in, const face_statistics *stats, double body,
                          qg_arena *arena) {
    /* Clearly more ceiling than floor means that open ground faces down. */
    if (stats->away[Y] > 1.15 * stats->toward[Y] && -net_area(stats, Y) > 0.04 * stats->area)
        return true;
    /* Otherwise go by the enclosed volume, measured from the level's middle height so that open
     * surfaces disturb it little. */
    const double volume = stats->volume - net_area(stats, Y) * (stats->low[Y] + stats->high[Y]) / 2;
    const bool is_closed =
        fabs(net_area(stats, Y)) * (stats->high[Y] - stats->low[Y]) < fabs(volume);
    if (volume >= 0) return false;
    /* A negative volume is either rooms seen from within, or inverted solids. It is not rooms if it
     * is on average too low to stand in, or if it has almost no convex edges. */
    return (is_closed && -volume < body * stats->toward[Y]) || is_nearly_all_concave(in, arena);
}

static void diagnose(const qg_input *in, const qg_settings *settings, qg_hints *hints,
                     qg_arena *arena) {
    const double body = settings->height;
    face_statistics stats = {.shortest_edge = INFINITY,
                             .low = {INFINITY, INFINITY, INFINITY},
                             .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < in->triangle_count; i++)
        add_face(&stats, corner_of(in, i, 0), corner_of(in, i, 1), corner_of(in, i, 2), body);
    if (stats.faces == 0 || !(stats.area < HUGE_VAL)) return;
    double size[3];
    for (size_t axis = 0; axis < 3; axis++) size[axis] = stats.high[axis] - stats.low[axis];
    hints->size = (qg_vec3){(float)size[X], (float)size[Y], (float)size[Z]};

    /* The up axis is judged first, since the unit and the winding are judged along it. */
    const bool has_ground = has_ground_across_z(&stats, size);
    const bool is_z_up = has_ground || lies_flat_across_z(&stats, size);
    const bool is_large = is_too_large(&stats, is_z_up ? Z : Y, body);
    if (is_z_up) hints->flags |= QG_HINT_Z_UP;
    if (has_ground && net_area(&stats, Z) < 0) hints->flags |= QG_HINT_FACES_MINUS_Z;
    if (is_large) hints->flags |= QG_HINT_TOO_LARGE;
    if (!is_z_up && !(settings->flags & QG_TWO_SIDED) &&
        is_inside_out(in, &stats, is_large ? 100 * body : body, arena))
        hints->flags |= QG_HINT_INSIDE_OUT;
}

static void describe(qg_hints *hints, bool was_z_up) {
    const char *axis = was_z_up ? "it looks Y-up, but its frame says Z-up. "
                                : "it looks Z-up, so give it a frame that says so. ";
    const char *unit = "it looks far too large for the body; if it is in centimetres, give it a "
                       "frame whose unit is 0.01. ";
    const char *winding = "it looks inside out, as its floors face down; give it a frame with the "
                          "other winding, or bake it two-sided. ";
    if (hints->flags == 0) return;
    const int length = snprintf(hints->message, sizeof hints->message, "Check the level: %s%s%s",
                                hints->flags & QG_HINT_Z_UP ? axis : "",
                                hints->flags & QG_HINT_TOO_LARGE ? unit : "",
                                hints->flags & QG_HINT_INSIDE_OUT ? winding : "");
    hints->message[length - 1] = '\0'; /* Drop the last space. */
}

qg_status qg_input_hints(const qg_input *input, const qg_settings *settings,
                         const qg_allocator *allocator, qg_hints *hints, qg_error *err) {
    if (!input) return QG_FAIL(err, QG_ERR_ARGUMENT, "input is NULL");
    qg_arena arena = qg_arena_make(allocator, 0);
    qg_hints full = QG_HINTS_INIT;
    qg_settings resolved;
    qg_input in;
    qg_status status = qg_settings_resolve(settings, &resolved, err);
    if (status == QG_OK) status = qg_input_read(input, &in, &arena, err);
    if (status == QG_OK) status = qg_check_triangles(&in, err);
    /* With terrain, the triangles are only what stands on the ground, and prove nothing. */
    if (status == QG_OK && in.heightmap_count == 0 && in.voxels_count == 0) {
        const bool has_frame = input->struct_size > offsetof(qg_input, frame) && input->frame;
        diagnose(&in, &resolved, &full, &arena);
        describe(&full, has_frame && input->frame->flags & QG_FRAME_Z_UP);
        if (arena.failed) status = QG_OUT_OF_MEMORY(err);
    }
    qg_arena_release(&arena);
    if (status != QG_OK) return status;
    return qg_write_struct(hints, &full, sizeof full, sizeof full, "hints", err);
}
