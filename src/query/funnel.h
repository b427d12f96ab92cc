/* funnel.h: all the shortest ways from a point, through a row of portals, to what lies beyond.
 *
 * The ways to the last portal's two ends run together as far as the apex, and then part: a funnel
 * (Lee and Preparata 1984). The way to any point beyond leaves one of its sides at a tangent.
 *
 *                        _.--o left
 *                   _o--'    :
 *     o------o--o--'         :  portal       Each bend knows only the one before it, so funnels
 *     root    apex `--._     :               share their bends, and advancing one leaves the old
 *                       `----o right         one whole. So every node of a search can have one. */
#ifndef QG_FUNNEL_H
#define QG_FUNNEL_H

#include "navmesh/map.h"

/* Cells. A point this near a line is on it: more than the rounding in a link's ends. */
#define QG_GRAZE 1e-4

typedef struct qg_bend {
    double x, z;
    double cost;     /* of the way here */
    uint32_t before; /* an earlier bend, or QG_NONE at a root */
    uint32_t tag;    /* the caller's */
} qg_bend;
typedef QG_LIST(qg_bend) qg_bend_list;

typedef struct qg_funnel {
    uint32_t apex, left, right; /* bends; all one until the first portal */
} qg_funnel;

static inline qg_point qg_bend_point(const qg_bend *bend) {
    return (qg_point){bend->x, 0, bend->z};
}

/* A funnel that starts at `p`. `bends` has room for one more. */
static inline qg_funnel qg_funnel_open(qg_bend_list *bends, qg_point p, double cost, uint32_t tag) {
    const uint32_t root = bends->count++;
    bends->items[root] = (qg_bend){p.x, p.z, cost, QG_NONE, tag};
    return (qg_funnel){root, root, root};
}

/* The last bend, from `tip` back to `apex`, that hides `p`. `side` is 1 on the left, else -1. */
static inline uint32_t qg_funnel_side(const qg_bend *bends, uint32_t tip, uint32_t apex,
                                      double side, qg_point p) {
    for (; tip != apex; tip = bends[tip].before) {
        const qg_point a = qg_bend_point(&bends[bends[tip].before]), b = qg_bend_point(&bends[tip]);
        if (side * qg_turn(a, b, p) > QG_GRAZE * (fabs(b.x - a.x) + fabs(b.z - a.z))) break;
    }
    return tip;
}

/* The bend from which the shortest way runs straight to `p`, which is beyond the last portal. */
static inline uint32_t qg_funnel_tangent(const qg_bend *bends, qg_funnel funnel, qg_point p) {
    const uint32_t left = qg_funnel_side(bends, funnel.left, funnel.apex, 1, p);
    return left != funnel.apex ? left : qg_funnel_side(bends, funnel.right, funnel.apex, -1, p);
}

static inline double qg_bend_cost_to(const qg_bend *bend, double rate, qg_point p) {
    return bend->cost + rate * qg_plan_distance(qg_bend_point(bend), p);
}

/* The cost of the shortest way to `p`, at `rate` for each cell. */
static inline double qg_funnel_cost(const qg_bend *bends, qg_funnel funnel, double rate,
                                    qg_point p) {
    return qg_bend_cost_to(&bends[qg_funnel_tangent(bends, funnel, p)], rate, p);
}

/* The bend at `p`: `tip` if that is already there, or else a new one. */
static inline uint32_t qg_funnel_reach(qg_bend_list *bends, qg_funnel funnel, uint32_t tip,
                                       double rate, qg_point p, uint32_t tag) {
    if (bends->items[tip].x == p.x && bends->items[tip].z == p.z) return tip;
    const uint32_t before = qg_funnel_tangent(bends->items, funnel, p);
    const double cost = qg_bend_cost_to(&bends->items[before], rate, p);
    bends->items[bends->count] = (qg_bend){p.x, p.z, cost, before, tag};
    return bends->count++;
}

/* The funnel through one more portal. `bends` has room for two more. */
static inline qg_funnel qg_funnel_advance(qg_bend_list *bends, qg_funnel funnel, double rate,
                                          qg_point left, qg_point right, uint32_t tag) {
    qg_funnel next;
    next.left = qg_funnel_reach(bends, funnel, funnel.left, rate, left, tag);
    next.right = qg_funnel_reach(bends, funnel, funnel.right, rate, right, tag);
    uint32_t a = next.left,
             b = next.right; /* a bend comes later in the list than those before it */
    while (a != b)
        if (a > b)
            a = bends->items[a].before;
        else
            b = bends->items[b].before;
    next.apex = a;
    return next;
}

/* No point of the funnel's portal costs less than this. */
static inline double qg_funnel_least_cost(const qg_bend *bends, qg_funnel funnel, double rate) {
    const qg_bend *left = &bends[funnel.left], *right = &bends[funnel.right];
    const double width = qg_plan_distance(qg_bend_point(left), qg_bend_point(right));
    return qg_most(bends[funnel.apex].cost, (left->cost + right->cost - rate * width) / 2);
}

/* Advances a funnel from polygon `corridor[from]` to its neighbour `corridor[to]`, at a rate of 1.
 * New bends are tagged `to`. `bends` has room for two more. */
qg_funnel qg_funnel_step(qg_bend_list *bends, qg_funnel funnel, const qg_map *map,
                         const uint32_t *corridor, uint32_t from, uint32_t to);

/* The funnel from `p`, in polygon `corridor[first]`, forward or backward to `corridor[last]`.
 * `bends` has room for two more for each of those polygons. */
qg_funnel qg_funnel_through(qg_bend_list *bends, const qg_map *map, const uint32_t *corridor,
                            uint32_t first, uint32_t last, qg_point p);

#endif
