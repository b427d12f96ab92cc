/* delaunay.c: implements delaunay.h by edge flips. Each change queues the edges that it may have
 * spoiled, and legalize() flips those that fail the in-circle test until none is left. */
#include "baker/polygon/delaunay.h"

void qg_delaunay_clear(qg_delaunay *d) {
    d->points.count = d->leaving.count = d->edges.count = d->changed.count = d->to_check.count = 0;
}

uint32_t qg_delaunay_add(qg_delaunay *d, qg_fixed point) {
    if (!QG_APPEND(d->arena, &d->leaving, QG_NONE) || !QG_APPEND(d->arena, &d->points, point))
        return QG_NONE;
    return d->points.count - 1;
}

static bool reserve(qg_delaunay *d, size_t triangles) {
    return QG_RESERVE(d->arena, &d->edges, 3 * triangles) &&
           QG_RESERVE(d->arena, &d->changed, triangles);
}

static uint32_t new_triangle(qg_delaunay *d) {
    d->edges.count += 3;
    return d->changed.count++;
}

/* Writes triangle `t`, and points each half-edge's twin back at it. */
static inline void set_triangle(qg_delaunay *d, uint32_t t, qg_half_edge a, qg_half_edge b,
                                qg_half_edge c) {
    const qg_half_edge halves[3] = {a, b, c};
    for (uint32_t k = 0; k < 3; k++) {
        d->edges.items[3 * t + k] = halves[k];
        d->leaving.items[halves[k].from] = 3 * t + k;
        if (halves[k].twin != QG_NONE) d->edges.items[halves[k].twin].twin = 3 * t + k;
    }
    d->changed.items[t] = 1;
}

static qg_half_edge untagged(uint32_t from, uint32_t twin) {
    return (qg_half_edge){from, twin, QG_NONE};
}

static void queue_check(qg_delaunay *d, uint32_t edge) {
    (void)QG_APPEND(d->arena, &d->to_check, edge);
}

/*      c                c        Edge e runs from a to b. Afterwards it runs from d to c,
 *     / \              /|\       as the first half-edge of its triangle.
 *    a-e-b     ->     a | b
 *     \ /              \|/
 *      d                d                                                                 */
static void flip(qg_delaunay *d, uint32_t e) {
    const qg_half_edge *h = d->edges.items;
    const uint32_t twin = h[e].twin, one = e / 3, two = twin / 3;
    const qg_half_edge bc = h[qg_edge_next(e)], ca = h[qg_edge_before(e)];
    const qg_half_edge ad = h[qg_edge_next(twin)], db = h[qg_edge_before(twin)];
    set_triangle(d, one, untagged(db.from, 3 * two), ca, ad);
    set_triangle(d, two, untagged(ca.from, 3 * one), db, bc);
}

/* True if an edge has a triangle on both sides, and no tag. */
static bool is_free(const qg_delaunay *d, uint32_t e) {
    const qg_half_edge *h = d->edges.items;
    return h[e].twin != QG_NONE && (h[e].tag & h[h[e].twin].tag) == QG_NONE;
}

/* True if an edge is free, and is the diagonal of a strictly convex quadrilateral. */
static bool can_flip(const qg_delaunay *d, uint32_t e) {
    if (!is_free(d, e)) return false;
    const uint32_t twin = d->edges.items[e].twin;
    const qg_fixed left = qg_edge_start(d, qg_edge_before(e)),
                   right = qg_edge_start(d, qg_edge_before(twin));
    return qg_fixed_signed_area2(right, left, qg_edge_start(d, e)) > 0 &&
           qg_fixed_signed_area2(right, left, qg_edge_start(d, twin)) < 0;
}

static int64_t squared_distance(qg_fixed p, qg_fixed origin) {
    return (int64_t)(p.x - origin.x) * (p.x - origin.x) +
           (int64_t)(p.z - origin.z) * (p.z - origin.z);
}

/* True if the point across an edge is inside the circle round the edge's own triangle. The two
 * triangles then always make a convex quadrilateral. */
static inline bool violates_delaunay(const qg_delaunay *d, uint32_t e) {
    const qg_fixed a = qg_edge_start(d, e), b = qg_edge_start(d, qg_edge_next(e));
    const qg_fixed c = qg_edge_start(d, qg_edge_before(e));
    const qg_fixed p = qg_edge_start(d, qg_edge_before(d->edges.items[e].twin));
    /* This is the in-circle determinant, with `p` as the origin. */
    return squared_distance(a, p) * qg_fixed_signed_area2(p, b, c) +
               squared_distance(b, p) * qg_fixed_signed_area2(p, c, a) +
               squared_distance(c, p) * qg_fixed_signed_area2(p, a, b) >
           0;
}

static void queue_triangle(qg_delaunay *d, uint32_t t, uint32_t first) {
    for (uint32_t k = first; k < 3; k++) queue_check(d, 3 * t + k);
}

/* Flips queued edges until all are Delaunay or constrained. A flip queues the four edges around
 * it. */
static void legalize(qg_delaunay *d) {
    while (d->to_check.count > 0) {
        const uint32_t e = d->to_check.items[--d->to_check.count], twin = d->edges.items[e].twin;
        if (!is_free(d, e) || !violates_delaunay(d, e)) continue;
        flip(d, e);
        queue_triangle(d, e / 3, 1);
        queue_triangle(d, twin / 3, 1);
    }
}

/* Does the same after a point has gone in, when the queued edges all face that point. A flip leaves
 * two new edges that face it, and no others can fail. */
static void legalize_around_point(qg_delaunay *d) {
    while (d->to_check.count > 0)
        for (uint32_t e = d->to_check.items[--d->to_check.count];
             is_free(d, e) && violates_delaunay(d, e); e += 2 - e % 3) {
            /* One of them ends the triangle of `e`, and is tested next. The other is queued. */
            const uint32_t twin = d->edges.items[e].twin;
            flip(d, e);
            queue_check(d, twin - twin % 3 + 1);
        }
}

bool qg_delaunay_start(qg_delaunay *d, const uint32_t *corners, uint32_t count) {
    if (!reserve(d, count)) return false;
    /* Make a fan from the first corner, and then flip it into shape. */
    for (uint32_t i = 2; i < count; i++) {
        const uint32_t t = new_triangle(d);
        set_triangle(d, t, untagged(corners[0], t ? 3 * t - 1 : QG_NONE),
                     untagged(corners[i - 1], QG_NONE), untagged(corners[i], QG_NONE));
        queue_check(d, 3 * t);
    }
    legalize(d);
    return true;
}

uint32_t qg_delaunay_edge(const qg_delaunay *d, uint32_t a, uint32_t b) {
    const qg_half_edge *h = d->edges.items;
    const uint32_t start = d->leaving.items[a];
    uint32_t e = start;
    do { /* turn left about a */
        if (h[qg_edge_next(e)].from == b) return e;
        e = h[qg_edge_before(e)].twin;
    } while (e != start && e != QG_NONE);
    if (e == start) return QG_NONE;
    for (e = start; h[e].twin != QG_NONE;) { /* we met the boundary, so turn right too */
        e = qg_edge_next(h[e].twin);
        if (h[qg_edge_next(e)].from == b) return e;
    }
    return QG_NONE;
}

/* Splits the triangle of edge `e` in two at a point on that edge, leaving both halves of the edge
 * without twins. Returns the new triangle; each has its half as its first edge. */
static uint32_t halve(qg_delaunay *d, uint32_t e, uint32_t point) {
    const qg_half_edge ab = d->edges.items[e], bc = d->edges.items[qg_edge_next(e)];
    const qg_half_edge ca = d->edges.items[qg_edge_before(e)];
    const uint32_t one = e / 3, two = new_triangle(d);
    set_triangle(d, one, untagged(ab.from, QG_NONE), untagged(point, QG_NONE), ca);
    set_triangle(d, two, untagged(point, QG_NONE), bc, untagged(ca.from, 3 * one + 1));
    queue_check(d, 3 * one + 2);
    queue_check(d, 3 * two + 1);
    return two;
}

bool qg_delaunay_split_boundary(qg_delaunay *d, uint32_t edge, uint32_t point) {
    const qg_fixed p = d->points.items[point], apex = qg_edge_start(d, qg_edge_before(edge));
    if (qg_fixed_signed_area2(qg_edge_start(d, edge), p, apex) <= 0 ||
        qg_fixed_signed_area2(p, qg_edge_start(d, qg_edge_next(edge)), apex) <= 0 || !reserve(d, 1))
        return false;
    (void)halve(d, edge, point);
    legalize_around_point(d);
    return true;
}

static void pair(qg_delaunay *d, uint32_t one, uint32_t two) {
    d->edges.items[one].twin = two;
    d->edges.items[two].twin = one;
}

static void split_edge(qg_delaunay *d, uint32_t e, uint32_t point) {
    const uint32_t twin = d->edges.items[e].twin;
    const uint32_t left = halve(d, e, point), right = halve(d, twin, point);
    pair(d, e - e % 3, 3 * right);
    pair(d, twin - twin % 3, 3 * left);
}

static void split_triangle(qg_delaunay *d, uint32_t t, uint32_t point) {
    const qg_half_edge *old = d->edges.items + (size_t)3 * t, ab = old[0], bc = old[1], ca = old[2];
    const uint32_t u = new_triangle(d), v = new_triangle(d);
    set_triangle(d, t, ab, untagged(bc.from, QG_NONE), untagged(point, QG_NONE));
    set_triangle(d, u, bc, untagged(ca.from, QG_NONE), untagged(point, 3 * t + 1));
    set_triangle(d, v, ca, untagged(ab.from, 3 * t + 2), untagged(point, 3 * u + 1));
    queue_check(d, 3 * t);
    queue_check(d, 3 * u);
    queue_check(d, 3 * v);
}

/* Walks to the triangle that contains `p`. In a Delaunay triangulation such a walk cannot cycle.
 * Sets `*on` to an edge of it that `p` lies on, or QG_NONE. */
static uint32_t locate(const qg_delaunay *d, qg_fixed p, uint32_t t, uint32_t *on) {
    *on = QG_NONE;
    for (uint32_t k = 0; k < 3;) {
        const uint32_t e = 3 * t + k++, twin = d->edges.items[e].twin;
        const int64_t turn =
            qg_fixed_signed_area2(qg_edge_start(d, e), qg_edge_start(d, qg_edge_next(e)), p);
        if (turn == 0) *on = e;
        if (turn >= 0 || twin == QG_NONE) continue;
        t = twin / 3;
        k = 0;
        *on = QG_NONE;
    }
    return t;
}

uint32_t qg_delaunay_insert(qg_delaunay *d, qg_fixed point, uint32_t near) {
    uint32_t on;
    const uint32_t t = locate(d, point, near, &on);
    for (uint32_t e = 3 * t; e < 3 * t + 3; e++)
        if (qg_edge_start(d, e).x == point.x && qg_edge_start(d, e).z == point.z)
            return d->edges.items[e].from;
    const uint32_t index = reserve(d, 2) ? qg_delaunay_add(d, point) : QG_NONE;
    if (index == QG_NONE) return QG_NONE;
    if (on == QG_NONE)
        split_triangle(d, t, index);
    else
        split_edge(d, on, index);
    legalize_around_point(d);
    return index;
}

static bool crosses(const qg_delaunay *d, uint32_t e, qg_fixed a, qg_fixed b) {
    return qg_fixed_signed_area2(a, b, qg_edge_start(d, e)) < 0 &&
           qg_fixed_signed_area2(a, b, qg_edge_start(d, qg_edge_next(e))) > 0;
}

/* Returns the first edge that the segment from inner point `a` toward `to` crosses. */
static uint32_t first_crossing(const qg_delaunay *d, uint32_t a, qg_fixed to) {
    const uint32_t start = d->leaving.items[a];
    uint32_t e = start;
    do {
        if (crosses(d, qg_edge_next(e), d->points.items[a], to)) return qg_edge_next(e);
        e = d->edges.items[qg_edge_before(e)].twin;
    } while (e != start && e != QG_NONE);
    return QG_NONE;
}

typedef struct point_pair {
    uint32_t a, b;
} point_pair;
typedef QG_LIST(point_pair) pair_list;

/* Lists the edges that the segment from `a` to `b` crosses. They are listed by their ends,
 * because flips renumber half-edges. Returns false if it runs into a point or the boundary. */
static bool list_crossings(qg_delaunay *d, uint32_t a, uint32_t b, pair_list *out) {
    const qg_half_edge *h = d->edges.items;
    const qg_fixed from = d->points.items[a], to = d->points.items[b];
    for (uint32_t e = first_crossing(d, a, to); e != QG_NONE && crosses(d, e, from, to);) {
        const uint32_t twin = h[e].twin;
        if (twin == QG_NONE || !QG_APPEND(d->arena, out, (point_pair){h[e].from, h[twin].from}))
            return false;
        if (h[qg_edge_before(twin)].from == b) return true;
        e = crosses(d, qg_edge_next(twin), from, to) ? qg_edge_next(twin) : qg_edge_before(twin);
    }
    return false;
}

/* Flips the crossing edges in turn, putting back any that still crosses or cannot flip yet. */
static bool flip_crossing_edges(qg_delaunay *d, uint32_t a, uint32_t b) {
    const qg_fixed from = d->points.items[a], to = d->points.items[b];
    pair_list queue = {0};
    if (!list_crossings(d, a, b, &queue)) return false;
    for (uint32_t i = 0, idle = 0; queue.count > 0; i = i + 1 < queue.count ? i + 1 : 0) {
        const uint32_t e = qg_delaunay_edge(d, queue.items[i].a, queue.items[i].b),
                       twin = d->edges.items[e].twin;
        if (!can_flip(d, e)) {
            /* A whole round with no flip means that a constrained edge is in the way. */
            if (++idle > queue.count) return false;
            continue;
        }
        idle = 0;
        flip(d, e);
        const uint32_t made = e - e % 3, other = twin - twin % 3;
        queue_triangle(d, e / 3, 0);
        queue_triangle(d, twin / 3, 0);
        if (crosses(d, made, from, to) || crosses(d, other, from, to))
            queue.items[i] = (point_pair){d->edges.items[made].from, d->edges.items[other].from};
        else
            queue.items[i] = queue.items[--queue.count];
    }
    return true;
}

bool qg_delaunay_constrain(qg_delaunay *d, uint32_t a, uint32_t b, uint32_t tag) {
    uint32_t e = qg_delaunay_edge(d, a, b);
    if (e == QG_NONE && flip_crossing_edges(d, a, b)) e = qg_delaunay_edge(d, a, b);
    if (e == QG_NONE) return false;
    d->edges.items[e].tag = tag;
    legalize(d);
    return true;
}
