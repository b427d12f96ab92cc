/* funnel.h: a funnel holds all the shortest paths from one point, through a sequence of portals, to
 * whatever lies beyond the last (Lee and Preparata 1984). Everything here is in plan view, in
 * cells. A portal is the edge between two consecutive polygons, and the root is the starting point.
 *
 * Think of two strings pulled tight from the root to the two ends of the last portal. They run
 * together as far as the apex, and then part into a left chain and a right chain. Each chain bends
 * only at the ends of earlier portals, and always away from the other.
 *
 *                        _.--o left
 *                   _o--'    :
 *     o------o--o--'         :  portal       p
 *     root    apex `--._     :
 *                       `----o right
 *
 * The shortest path to a point p beyond the portal follows the strings up to one bend, the tangent,
 * and runs straight from there. If the apex can see p, the apex is the tangent. Otherwise one chain
 * hides p, and the tangent is the last bend of that chain round which the path must turn. Every
 * bend stores the cost of reaching it, so the exact cost of p is that of its tangent plus one
 * straight line.
 *
 * To advance through the next portal, find the tangent for each of its two ends, and add a bend
 * there that points back to that tangent. If both tangents are on the same chain, the strings now
 * run together for longer, and the apex moves forward.
 *
 * The usual algorithm keeps the chains in a deque and overwrites them. Here the bends form a tree,
 * in which each knows only the one before it and none is changed. A funnel is then just three
 * indices, and advancing it leaves the old one intact. That is what lets every node of a search
 * have its own (search.h). */
#ifndef QG_PATH_FUNNEL_H
#define QG_PATH_FUNNEL_H

#include "runtime/query/snap.h"

/* A point at which a shortest path turns, or the root from which it starts. */
typedef struct qg_bend {
    double x, z;
    double cost; /* of the whole path up to here */
    /* The path to a point (x, z) must turn here if out_x * x + out_z * z > limit. That is so if the
     * point is on the outer side of the leg that leads here, by more than QG_COLLINEAR_EPSILON. */
    double out_x, out_z, limit;
    uint32_t before; /* an earlier bend, or QG_NONE at a root */
    uint32_t tag;    /* the index, along the route, of the polygon that its portal leads into */
    uint32_t corner; /* qg_corner_key() of its position */
} qg_bend;
typedef QG_LIST(qg_bend) qg_bend_list;

typedef struct qg_funnel {
    /* These are indices of bends. All three are the root until the first portal. */
    uint32_t apex, left, right;
} qg_funnel;

static inline qg_point qg_bend_point(const qg_bend *bend) {
    return (qg_point){bend->x, 0, bend->z};
}

/* Packs a position, in subcells from the world's origin, into one word. Positions that are less
 * than four tiles apart get different keys. Keys can be added, as their positions can. */
static inline uint32_t qg_corner_key(int32_t x, int32_t z) {
    return (uint32_t)x + ((uint32_t)z << 16);
}

/* Returns a funnel whose root is `p`, reached at `cost`. `bends` must have capacity for one
 * more. */
static inline qg_funnel qg_funnel_start(qg_bend_list *bends, qg_point p, double cost,
                                        uint32_t tag) {
    /* A root is no corner, so it gets the key of a place that is too far off to be in its tile. */
    const double x = qg_clamp(p.x, -2.0 * QG_MAX_CELL, 2.0 * QG_MAX_CELL);
    const uint32_t corner = qg_corner_key((int32_t)(x * QG_SUBCELLS) + 2 * QG_TILE_SUBCELLS, 0);
    const uint32_t root = bends->count++;
    bends->items[root] = (qg_bend){p.x, p.z, cost, 0, 0, 0, QG_NONE, tag, corner};
    return (qg_funnel){root, root, root};
}

/* Walks back along one chain from `tip`, and returns the first bend round which the path to `p`
 * must turn, or `apex` if there is none. */
static inline uint32_t qg_chain_tangent(const qg_bend *bends, uint32_t tip, uint32_t apex,
                                        qg_point p) {
    for (; tip != apex; tip = bends[tip].before)
        if (bends[tip].out_x * p.x + bends[tip].out_z * p.z > bends[tip].limit) break;
    return tip;
}

/* Returns the bend from which the shortest path runs straight to `p`, a point beyond the last
 * portal. */
static inline uint32_t qg_funnel_tangent(const qg_bend *bends, qg_funnel funnel, qg_point p) {
    const uint32_t left = qg_chain_tangent(bends, funnel.left, funnel.apex, p);
    return left != funnel.apex ? left : qg_chain_tangent(bends, funnel.right, funnel.apex, p);
}

/* Returns the cost of going to a bend and then straight to `p`. `rate` is the cost of walking one
 * cell. */
static inline double qg_bend_cost_to(const qg_bend *bend, double rate, qg_point p) {
    return bend->cost + rate * qg_plan_distance(qg_bend_point(bend), p);
}

/* Returns the cost of the shortest path to `p`, a point beyond the last portal. */
static inline double qg_funnel_cost(const qg_bend *bends, qg_funnel funnel, double rate,
                                    qg_point p) {
    return qg_bend_cost_to(&bends[qg_funnel_tangent(bends, funnel, p)], rate, p);
}

/* Returns the cost of the shortest path that touches the portal and then goes to `p`, as if nothing
 * beyond the portal were in the way. `p` may be on either side of the portal. */
static inline double qg_funnel_cost_through(const qg_bend *bends, qg_funnel funnel, double rate,
                                            qg_point p) {
    const qg_point left = qg_bend_point(&bends[funnel.left]);
    const qg_point right = qg_bend_point(&bends[funnel.right]);
    const double turn = qg_signed_area2(right, left, p);
    /* A path that turns back to a point on the near side is as long as one that goes on to its
     * mirror image in the portal. */
    if (turn > 0) {
        const double shift = 2 * turn / qg_plan_distance2(right, left);
        p = (qg_point){p.x - shift * (left.z - right.z), 0, p.z + shift * (left.x - right.x)};
    }
    return qg_funnel_cost(bends, funnel, rate, p);
}

/* The origin of the tile whose portals a funnel passes, in the two forms that a bend needs. */
typedef struct qg_funnel_origin {
    double x, z;
    uint32_t corner;
} qg_funnel_origin;

static inline qg_funnel_origin qg_funnel_origin_of(const qg_tile *tile) {
    return (qg_funnel_origin){
        tile->x * QG_TILE_CELLS, tile->z * QG_TILE_CELLS,
        qg_corner_key(tile->x * QG_TILE_SUBCELLS, tile->z * QG_TILE_SUBCELLS)};
}

/* Adds a bend at `p` that points back to bend `before`, and returns it. `side` is 1 on the left
 * chain and -1 on the right. */
static inline uint32_t qg_add_bend(qg_bend_list *bends, uint32_t before, qg_point p,
                                   uint32_t corner, double side, double rate, uint32_t tag) {
    const qg_bend *from = &bends->items[before];
    const double out_x = side > 0 ? p.z - from->z : from->z - p.z;
    const double out_z = side > 0 ? from->x - p.x : p.x - from->x;
    qg_bend *bend = &bends->items[bends->count];
    bend->x = p.x;
    bend->z = p.z;
    bend->cost = from->cost + rate * sqrt(out_x * out_x + out_z * out_z);
    bend->out_x = out_x;
    bend->out_z = out_z;
    bend->limit = out_x * p.x + out_z * p.z + QG_COLLINEAR_EPSILON * (fabs(out_x) + fabs(out_z));
    bend->before = before;
    bend->tag = tag;
    bend->corner = corner;
    return bends->count++;
}

/* One chain of a funnel that has been advanced through a portal. */
typedef struct qg_chain {
    uint32_t tip;
    uint32_t fork;     /* the last bend that it shares with the old funnel */
    bool crosses_over; /* that bend is on the old funnel's other chain */
} qg_chain;

/* Advances the chain that ends at `tip` to one end of a portal, which is at (x, z) in subcells from
 * `origin`. `other` is the tip of the other chain. */
static inline qg_chain qg_chain_advance(qg_bend_list *bends, uint32_t tip, uint32_t other,
                                        uint32_t apex, int x, int z, const qg_funnel_origin *origin,
                                        double side, double rate, uint32_t tag) {
    const uint32_t corner = origin->corner + qg_corner_key(x, z);
    qg_chain chain = {tip, tip, false};
    /* Consecutive portals often share an end, and then that chain stays as it is. Otherwise a new
     * bend points back to its tangent, which may be on either chain. */
    if (bends->items[tip].corner == corner) return chain;
    const qg_point p = {origin->x + x * QG_SUBCELL, 0, origin->z + z * QG_SUBCELL};
    chain.fork = qg_chain_tangent(bends->items, tip, apex, p);
    if (chain.fork == apex) {
        chain.fork = qg_chain_tangent(bends->items, other, apex, p);
        chain.crosses_over = chain.fork != apex;
    }
    chain.tip = qg_add_bend(bends, chain.fork, p, corner, side, rate, tag);
    return chain;
}

/* Returns a funnel advanced through the next portal. `bends` must have capacity for two more. */
static inline qg_funnel qg_funnel_advance(qg_bend_list *bends, qg_funnel funnel,
                                          const qg_portal *portal, const qg_funnel_origin *origin,
                                          double rate, uint32_t tag) {
    const qg_chain left = qg_chain_advance(bends, funnel.left, funnel.right, funnel.apex,
                                           portal->bx, portal->bz, origin, 1, rate, tag);
    const qg_chain right = qg_chain_advance(bends, funnel.right, funnel.left, funnel.apex,
                                            portal->ax, portal->az, origin, -1, rate, tag);
    /* If both fork from the same old chain, they run together as far as the earlier fork, which
     * becomes the apex. A bend always has a higher index than the one before it. */
    const uint32_t earlier = left.fork < right.fork ? left.fork : right.fork;
    return (qg_funnel){left.crosses_over != right.crosses_over ? earlier : funnel.apex, left.tip,
                       right.tip};
}

/* Returns a lower bound on the cost of every point of the funnel's portal. */
static inline double qg_funnel_least_cost(const qg_bend *bends, qg_funnel funnel, double rate) {
    const qg_bend *left = &bends[funnel.left], *right = &bends[funnel.right];
    const double width = qg_plan_distance(qg_bend_point(left), qg_bend_point(right));
    /* Every path passes the apex. Also, the cost can fall by at most `rate` for each cell along the
     * portal, from either end, and those two slopes meet at the second value. */
    return qg_fmax(bends[funnel.apex].cost, (left->cost + right->cost - rate * width) / 2);
}

/* Returns the whole opening from polygon `from`, which belongs to `instance`, to its neighbour
 * `to`. Two convex polygons meet along one line, but that may be cut into several portals. */
qg_portal qg_portal_between(const qg_tile_instance *instance, uint32_t from, uint32_t to);

/* Advances a funnel from polygon `polygons[from]` to its neighbour `polygons[to]`, at a rate of 1.
 * New bends are tagged `to`. `bends` must have capacity for two more. */
qg_funnel qg_funnel_step(qg_bend_list *bends, qg_funnel funnel, const qg_map *map,
                         const uint32_t *polygons, uint32_t from, uint32_t to);

/* Returns the funnel from `p`, which is in `polygons[first]`, forward or backward to
 * `polygons[last]`, at a rate of 1. `bends` must have capacity for two more for each of those
 * polygons. */
qg_funnel qg_funnel_through(qg_bend_list *bends, const qg_map *map, const uint32_t *polygons,
                            uint32_t first, uint32_t last, qg_point p);

#endif
