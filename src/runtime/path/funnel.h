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
#ifndef QG_PATH_FUNNEL_H
#define QG_PATH_FUNNEL_H

#include "runtime/mesh/map.h"

/* Cells. A point this near a line is on it: more than the rounding in a link's ends. */
#define QG_COLLINEAR_EPSILON 1e-4

typedef struct qg_bend {
    double x, z;
    double dx, dz; /* from the bend before */
    double graze;  /* the turn, from that leg, of a point that is QG_COLLINEAR_EPSILON beside it */
    double cost;   /* of the way here */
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
    bends->items[root] = (qg_bend){p.x, p.z, 0, 0, 0, cost, QG_NONE, tag};
    return (qg_funnel){root, root, root};
}

/* The last bend, from `tip` back to `apex`, that hides `p`. `side` is 1 on the left, else -1. */
static inline uint32_t qg_funnel_side(const qg_bend *bends, uint32_t tip, uint32_t apex,
                                      double side, qg_point p) {
    for (; tip != apex; tip = bends[tip].before) {
        const qg_bend *b = &bends[tip];
        if (side * (b->dz * (p.x - b->x) - b->dx * (p.z - b->z)) > b->graze) break;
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

/* The same, through the portal to a point on either side of it: the way to a point on the near side
 * is as long as that to its mirror image. */
static inline double qg_funnel_cost_through(const qg_bend *bends, qg_funnel funnel, double rate,
                                            qg_point p) {
    const qg_point left = qg_bend_point(&bends[funnel.left]);
    const qg_point right = qg_bend_point(&bends[funnel.right]);
    const double turn = qg_turn(right, left, p);
    if (turn > 0) {
        const double shift = 2 * turn / qg_plan_distance2(right, left);
        p = (qg_point){p.x - shift * (left.z - right.z), 0, p.z + shift * (left.x - right.x)};
    }
    return qg_funnel_cost(bends, funnel, rate, p);
}

/* The shortest way to one end of the next portal. */
typedef struct qg_arm {
    uint32_t tip;  /* the bend at that end */
    uint32_t fork; /* the last bend that it shares with the funnel */
    bool on_left;  /* the side that has the fork, unless that is the apex */
} qg_arm;

/* The arm to `p`, the next portal's left end or its right. `bends` has room for one more. */
static inline qg_arm qg_funnel_reach(qg_bend_list *bends, qg_funnel funnel, bool is_left,
                                     double rate, qg_point p, uint32_t tag) {
    qg_bend *items = bends->items;
    const uint32_t tip = is_left ? funnel.left : funnel.right;
    if ((items[tip].x == p.x) & (items[tip].z == p.z)) return (qg_arm){tip, tip, is_left};
    const uint32_t left = qg_funnel_side(items, funnel.left, funnel.apex, 1, p);
    const bool on_left = left != funnel.apex;
    const uint32_t fork = on_left ? left : qg_funnel_side(items, funnel.right, funnel.apex, -1, p);
    const double dx = p.x - items[fork].x, dz = p.z - items[fork].z,
                 length = sqrt(dx * dx + dz * dz);
    const double cost = items[fork].cost + rate * length;
    items[bends->count] =
        (qg_bend){p.x, p.z, dx, dz, QG_COLLINEAR_EPSILON * length, cost, fork, tag};
    return (qg_arm){bends->count++, fork, on_left};
}

/* The funnel between two arms. If both fork from one side, they run together to the earlier fork,
 * which also comes earlier in the list. */
static inline qg_funnel qg_funnel_between(qg_funnel funnel, qg_arm left, qg_arm right) {
    const uint32_t earlier = left.fork < right.fork ? left.fork : right.fork;
    return (qg_funnel){left.on_left == right.on_left ? earlier : funnel.apex, left.tip, right.tip};
}

/* No point of the funnel's portal costs less than this. */
static inline double qg_funnel_least_cost(const qg_bend *bends, qg_funnel funnel, double rate) {
    const qg_bend *left = &bends[funnel.left], *right = &bends[funnel.right];
    const double width = qg_plan_distance(qg_bend_point(left), qg_bend_point(right));
    return qg_fmax(bends[funnel.apex].cost, (left->cost + right->cost - rate * width) / 2);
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
