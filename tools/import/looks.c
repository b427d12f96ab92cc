/* looks.c: a level with the wrong axis, unit or winding often bakes without complaint, into walls
 * that can be walked on. But levels have habits that give the mistake away:
 *
 *     up axis    They are wider than they are high, and show more face upward than any other way.
 *     unit       Their walls are a few bodies high, and some of their faces are smaller than one.
 *     winding    They have at least as much floor as ceiling, and what they enclose is solid, or
 *                else is rooms that a body can stand in, with doorways and other convex edges. */
#include "looks.h"

#include "arrays.h"

#include <math.h>

enum { X, Y, Z };
enum { CREASE_SAMPLE = 1 << 15 }; /* triangles */

/* Areas along an axis are as seen along it. */
typedef struct census {
    double low[3], high[3];
    double area, toward[3], away[3]; /* of all faces, and of those that look each way on an axis */
    double volume;                   /* enclosed, if the faces close; below 0 if they face inward */
    double faces, small_faces, vast_faces, shortest_edge;
    double walls[3], wall_area[3], tall_wall_area[3]; /* were this axis up */
} census;

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

static double square_of_distance(const float *a, const float *b) {
    const double x = (double)a[X] - b[X], y = (double)a[Y] - b[Y], z = (double)a[Z] - b[Z];
    return x * x + y * y + z * z;
}

static const float *corner_of(const level *scene, size_t triangle, size_t k) {
    return &scene->vertices[3 * (size_t)scene->triangles[3 * triangle + k % 3]];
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

static void count_face(census *c, const float *p, const float *q, const float *r, double body) {
    double normal[3];
    const double area = find_normal(p, q, r, normal);
    if (area == 0) return;
    const double shortest = sqrt(
        least(square_of_distance(p, q), least(square_of_distance(q, r), square_of_distance(r, p))));
    c->area += area;
    c->volume += normal[Y] * ((double)p[Y] + q[Y] + r[Y]) / 3;
    c->faces++;
    c->shortest_edge = least(c->shortest_edge, shortest);
    c->small_faces += shortest < body;
    c->vast_faces += shortest > 50 * body;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = least(p[axis], least(q[axis], r[axis]));
        const double high = most(p[axis], most(q[axis], r[axis]));
        c->low[axis] = least(c->low[axis], low);
        c->high[axis] = most(c->high[axis], high);
        c->toward[axis] += most(normal[axis], 0);
        c->away[axis] += most(-normal[axis], 0);
        if (fabs(normal[axis]) > area / 10) continue;
        c->walls[axis]++;
        c->wall_area[axis] += area;
        if (high - low > 40 * body) c->tall_wall_area[axis] += area;
    }
}

static double shown(const census *c, size_t axis) {
    return c->toward[axis] + c->away[axis];
}

/* Open ground has no underside, so it shows more one way than the other. */
static double bias(const census *c, size_t axis) {
    return c->toward[axis] - c->away[axis];
}

static bool has_ground_across_z(const census *c, const double size[3]) {
    const double ground = fabs(bias(c, Z));
    const bool is_low = size[Z] < least(size[X], size[Y]);
    return ground > c->area * (is_low ? 0.04 : 0.5) && ground > 3 * fabs(bias(c, Y));
}

/* A level of closed solids has no bias, but it is still flat. */
static bool lies_flat_across_z(const census *c, const double size[3]) {
    return size[Z] < 0.7 * least(size[X], size[Y]) && fabs(bias(c, Y)) < 0.04 * c->area &&
           shown(c, Z) > 1.3 * most(shown(c, X), shown(c, Y));
}

/* A few bare sheets may be a wide plain in metres, but not if they have walls and nothing small. */
static bool is_too_large(const census *c, size_t up, double body) {
    const bool has_tall_walls =
        c->walls[up] > c->faces / 20 && c->tall_wall_area[up] > c->wall_area[up] / 3;
    const bool has_no_detail = c->walls[up] > 0 && c->shortest_edge > 8 * body && c->vast_faces > 0;
    const bool is_bare_ground = c->faces < 100 && c->high[up] - c->low[up] < 100 * body;
    return (has_tall_walls && c->small_faces < c->faces / 5) || has_no_detail ||
           (!is_bare_ground && c->vast_faces > 0.9 * c->faces);
}

typedef struct edge {
    const float *from, *to, *far; /* the last is its triangle's third corner */
} edge;

static int compare_points(const float *a, const float *b) {
    for (size_t axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *one, const void *other) {
    const edge *a = one, *b = other;
    const int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

/* How far the twin's triangle rises in front of the edge's own: 1 for a concave right angle, and -1
 * for a convex one, if it runs straight away from the edge. */
static double fold_of(const edge *own, const edge *twin) {
    double normal[3], rise = 0;
    const double area = find_normal(own->from, own->to, own->far, normal);
    for (size_t axis = 0; axis < 3; axis++)
        rise += normal[axis] * ((double)twin->far[axis] - own->from[axis]);
    return rise == 0 ? 0 : rise / (area * sqrt(square_of_distance(own->from, twin->far)));
}

/* Solids are mostly convex, so turned inside out they have hardly an edge that is. */
static bool is_nearly_all_concave(const level *scene) {
    const size_t count =
        3 * (scene->triangle_count < CREASE_SAMPLE ? scene->triangle_count : CREASE_SAMPLE);
    edge *edges = resize_or_exit(NULL, count * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (edge){corner_of(scene, i / 3, i), corner_of(scene, i / 3, i + 1),
                          corner_of(scene, i / 3, i + 2)};
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t convex = 0, concave = 0;
    for (size_t i = 0; i < count; i++) {
        const edge reversed = {edges[i].to, edges[i].from, NULL};
        const edge *twin = bsearch(&reversed, edges, count, sizeof *edges, compare_edges);
        const double fold = twin ? fold_of(&edges[i], twin) : 0;
        convex += fold < -0.2;
        concave += fold > 0.2;
    }
    free(edges);
    return concave > 500 && concave > 6 * convex;
}

static bool is_inside_out(const level *scene, const census *c, double body) {
    if (c->away[Y] > 1.15 * c->toward[Y] && -bias(c, Y) > 0.04 * c->area) return true;
    const double volume = c->volume - bias(c, Y) * (c->low[Y] + c->high[Y]) / 2;
    const bool is_closed = fabs(bias(c, Y)) * (c->high[Y] - c->low[Y]) < fabs(volume);
    if (volume >= 0) return false;
    return (is_closed && -volume < body * c->toward[Y]) || is_nearly_all_concave(scene);
}

level_looks level_look_over(const level *scene, double body_height) {
    census c = {.shortest_edge = INFINITY,
                .low = {INFINITY, INFINITY, INFINITY},
                .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < scene->triangle_count; i++)
        count_face(&c, corner_of(scene, i, 0), corner_of(scene, i, 1), corner_of(scene, i, 2),
                   body_height);
    level_looks looks = {0};
    if (c.faces == 0) return looks;
    for (size_t axis = 0; axis < 3; axis++) looks.size[axis] = c.high[axis] - c.low[axis];
    const bool has_ground = has_ground_across_z(&c, looks.size);
    looks.is_z_up = has_ground || lies_flat_across_z(&c, looks.size);
    looks.faces_minus_z = has_ground && bias(&c, Z) < 0;
    looks.is_too_large = is_too_large(&c, looks.is_z_up ? Z : Y, body_height);
    looks.is_inside_out =
        !looks.is_z_up &&
        is_inside_out(scene, &c, looks.is_too_large ? 100 * body_height : body_height);
    return looks;
}
