/* margin.c: moves each walk of a route away from the edges of the mesh (margin.h), in three steps:
 *
 *     1. Push each corner sideways, until it is clear of all edges or as clear as it can be.
 *     2. Where a leg still comes too near an edge, split it there, and push the new point too. This
 *        is the recursion of Douglas and Peucker, with clearance in place of deviation.
 *        A long leg can hold a point back, so both steps are repeated while any lacks its margin.
 *     3. Drop the points that turn out not to be needed.
 *
 *                                     o----o
 *       o------o                     /      \
 *      /|######|\       becomes     o |####| o
 *     / |######| \                 /  |####|  \
 *
 * A point's clearance is its distance from an edge as a fraction of the margin for that edge, least
 * over all edges. In a place that is too narrow, the best clearance is in the middle, so a margin
 * never closes a way. A point moves only if both its legs can still be walked straight, at the same
 * cost for each cell. The ends of a walk stay where they are. */
#include "runtime/path/margin.h"

#include "runtime/mesh/surface.h"
#include "runtime/path/pathfinder.h"
#include "runtime/query/edge_kind.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/ray.h"

/* Points are pushed to this clearance, so that the legs between them still have 1. */
#define AIM 1.1
#define LONGEST_PUSH 1.5       /* margins; also how far from its ends a walk may lack its margin */
#define LONGEST_NARROW_LEG 3.0 /* margins */
#define MIN_GAIN 0.05          /* of clearance: less is not worth another point */
#define FLAT 1e-6              /* of clearance: rounding along parallel edges */
#define TOUCHING 1e-3          /* cells */

enum {
    PUSH_STEPS = 24,  /* the points that are tried on each side of the one that is pushed */
    MAX_RETREATS = 4, /* how often a push is halved, if it leaves a leg blocked */
    MAX_ROUNDS = 3    /* of steps 1 and 2 */
};

typedef struct walk {
    qg_query *query;
    const qg_compiled_filter *filter;
    qg_margin_scratch *scratch;
    double wall_margin, drop_margin, widest; /* cells */
    double finest;                           /* the shortest leg that a split may leave, in cells */
    qg_point start, end;
} walk;

/* ---- Distances ---- */

static double distance_to_segment(qg_point a, qg_point b, qg_point p) {
    return qg_plan_distance(qg_lerp(a, b, qg_nearest_fraction(a, b, p)), p);
}

/* Where one segment comes nearest to another. */
typedef struct approach {
    double distance;
    qg_point at; /* on the first */
} approach;

static approach nearest_approach(qg_point a, qg_point b, qg_point c, qg_point d) {
    const double side_a = qg_signed_area2(c, d, a), side_b = qg_signed_area2(c, d, b);
    if (side_a * side_b < 0 && qg_signed_area2(a, b, c) * qg_signed_area2(a, b, d) < 0)
        return (approach){0, qg_lerp(a, b, side_a / (side_a - side_b))};
    /* Segments that do not cross are nearest at an end of one of them. */
    const qg_point candidates[4] = {qg_lerp(a, b, qg_nearest_fraction(a, b, c)),
                                    qg_lerp(a, b, qg_nearest_fraction(a, b, d)), a, b};
    approach best = {HUGE_VAL, a};
    for (int i = 0; i < 4; i++) {
        const double distance = distance_to_segment(c, d, candidates[i]);
        if (distance < best.distance) best = (approach){distance, candidates[i]};
    }
    return best;
}

/* ---- The floor along a leg ---- */

/* Flood fills from `from` through the portals within `radius` of the leg to `to`, into the query's
 * set of polygons. The query's keys receive the index of the polygon before each. With `same_rate`,
 * it keeps to ground of one cost. Returns false if memory runs out. */
static bool flood_along(const walk *w, qg_place from, qg_point to, double radius, bool same_rate) {
    const qg_access *access = &w->filter->access;
    qg_sparse_set *floor = &w->query->polygons;
    qg_key_list *parents = &w->query->keys;
    qg_sparse_set_restart(floor, from.id);
    parents->count = 0;
    if (!QG_APPEND(&w->query->memory, parents, QG_NONE)) return false;
    for (uint32_t i = 0; i < floor->count; i++) {
        const uint32_t id = floor->items[i];
        const qg_tile_instance *instance = qg_instance_of(access->map, id);
        const qg_portal_span portals = qg_instance_portals(instance, id);
        for (const qg_portal *p = portals.first; p < portals.end; p++) {
            if (qg_sparse_set_has(floor, p->to) || !qg_may_step(access, id, p->to) ||
                (same_rate && qg_rate_of(w->filter, p->to) != qg_rate_of(w->filter, id)) ||
                nearest_approach(from.at, to, qg_tile_point(instance->tile, p->ax, p->az),
                                 qg_tile_point(instance->tile, p->bx, p->bz))
                        .distance > radius)
                continue;
            if (!QG_APPEND(&w->query->memory, parents, i)) return false;
            qg_sparse_set_add(floor, p->to);
        }
    }
    return true;
}

/* True if the leg can be walked straight. The flood then holds its polygons. */
static bool is_straight(const walk *w, qg_place from, qg_place to) {
    return flood_along(w, from, to.at, TOUCHING, true) &&
           qg_sparse_set_has(&w->query->polygons, to.id);
}

/* Returns the place at `p` to which a straight walk from `from` leads, or QG_NOWHERE. */
static qg_place walk_to(const walk *w, qg_place from, qg_point p) {
    const qg_map *map = w->filter->access.map;
    const qg_sparse_set *floor = &w->query->polygons;
    if (!flood_along(w, from, p, TOUCHING, true)) return QG_NOWHERE;
    for (uint32_t i = 0; i < floor->count; i++)
        if (qg_polygon_contains(map, floor->items[i], p, TOUCHING))
            return (qg_place){qg_surface_closest(map, floor->items[i], p), floor->items[i]};
    return QG_NOWHERE;
}

/* Lists the edges that are within `radius` of a leg, each with the margin for its kind at the point
 * nearest to the leg. An edge of unknown kind may be either. */
static void list_edges(const walk *w, qg_place from, qg_point to, double radius) {
    const qg_sparse_set *floor = &w->query->polygons;
    w->scratch->edges.count = 0;
    if (!flood_along(w, from, to, radius, false)) return;
    for (uint32_t i = 0; i < floor->count; i++)
        for (qg_wall_iterator e = qg_wall_iterator_start(&w->filter->access, floor->items[i]);
             qg_wall_iterator_next(&e);) {
            const approach near = nearest_approach(e.from, e.to, from.at, to);
            if (near.distance > radius) continue;
            const qg_edge_kind kind =
                qg_edge_kind_at(w->filter->access.world, e.id, qg_lerp(e.from, e.to, 0.5), near.at);
            const double known = kind == QG_EDGE_DROP ? w->drop_margin : w->wall_margin;
            const qg_margin_edge edge = {e.from, e.to, kind == QG_EDGE_UNKNOWN ? w->widest : known};
            if (edge.margin > 0) (void)QG_APPEND(&w->query->memory, &w->scratch->edges, edge);
        }
}

/* Returns the least clearance of a segment from the listed edges, at most AIM, and where it is. */
static approach least_clearance(const walk *w, qg_point a, qg_point b) {
    approach least = {AIM, a};
    for (uint32_t i = 0; i < w->scratch->edges.count; i++) {
        const qg_margin_edge *edge = &w->scratch->edges.items[i];
        const approach near = nearest_approach(a, b, edge->from, edge->to);
        if (near.distance < least.distance * edge->margin)
            least = (approach){near.distance / edge->margin, near.at};
    }
    return least;
}

/* Returns the least clearance of a leg, leaving out the parts that are too near its ends to be
 * moved. */
static approach leg_clearance(const walk *w, qg_place from, qg_point to) {
    const double length = qg_plan_distance(from.at, to), fixed = LONGEST_PUSH * w->widest;
    const double head = qg_fmax(w->finest, fixed - qg_plan_distance(from.at, w->start)),
                 tail = qg_fmax(w->finest, fixed - qg_plan_distance(to, w->end));
    if (head + tail >= length) return (approach){AIM, from.at};
    list_edges(w, from, to, AIM * w->widest);
    return least_clearance(w, qg_lerp(from.at, to, head / length),
                           qg_lerp(from.at, to, 1 - tail / length));
}

/* ---- Pushing a point ---- */

/* Returns the unit vector that halves the angle of the turn at `p`, to one side or the other. */
static qg_point sideways(qg_point before, qg_point p, qg_point after) {
    const double in = qg_fmax(qg_plan_distance(before, p), TOUCHING),
                 out = qg_fmax(qg_plan_distance(p, after), TOUCHING);
    const qg_point u = {(p.x - before.x) / in, 0, (p.z - before.z) / in},
                   v = {(after.x - p.x) / out, 0, (after.z - p.z) / out};
    /* These two are parallel, and the longer is the more exact. */
    const qg_point side = u.x * v.x + u.z * v.z > 0 ? (qg_point){u.z + v.z, 0, -u.x - v.x}
                                                    : (qg_point){u.x - v.x, 0, u.z - v.z};
    const double length = qg_fmax(qg_plan_distance((qg_point){0}, side), TOUCHING);
    return (qg_point){side.x / length, 0, side.z / length};
}

/* Returns the clearest point within `reach` of `p` along `side`, either way. Of equals it takes the
 * nearest. The edges around `p` must be listed. */
static qg_point clearest_point(const walk *w, qg_place p, qg_point side, double reach) {
    qg_point best = p.at;
    const double at_first = least_clearance(w, p.at, p.at).distance;
    double most = at_first;
    for (int sign = -1; sign <= 1; sign += 2) {
        const qg_point far = {p.at.x + sign * reach * side.x, 0, p.at.z + sign * reach * side.z};
        const double open = qg_cast_ray(&w->filter->access, p, far, &w->query->polygons).fraction;
        double clearance = at_first;
        for (int step = 1; open > 0 && step <= PUSH_STEPS && clearance < AIM; step++) {
            const qg_point q = qg_lerp(p.at, far, open * step / PUSH_STEPS);
            const double last = clearance;
            clearance = least_clearance(w, q, q).distance;
            /* Room beyond a narrower place is of no use: the walk would have to come back. */
            if (clearance < last - FLAT) break;
            if (clearance < most ||
                (clearance == most && qg_plan_distance2(q, p.at) >= qg_plan_distance2(best, p.at)))
                continue;
            most = clearance;
            best = q;
        }
    }
    return best;
}

/* Returns the point `p` of the walk, pushed away from the edges around it. */
static qg_waypoint push(const walk *w, qg_place before, qg_place p, qg_place after) {
    /* The push shrinks toward the ends of the walk, which would otherwise get a hook. */
    const double to_an_end =
        qg_fmin(qg_plan_distance(p.at, w->start), qg_plan_distance(p.at, w->end));
    const double reach = qg_fmin(LONGEST_PUSH * w->widest, to_an_end);
    list_edges(w, p, p.at, reach + AIM * w->widest);
    qg_point aim = clearest_point(w, p, sideways(before.at, p.at, after.at), reach);
    for (int retreats = 0; retreats < MAX_RETREATS && qg_plan_distance2(aim, p.at) > 0;
         retreats++) {
        const qg_place moved = walk_to(w, p, aim);
        if (moved.id != QG_NONE && is_straight(w, before, moved) && is_straight(w, moved, after)) {
            p = moved;
            break;
        }
        aim = qg_lerp(p.at, aim, 0.5);
    }
    return (qg_waypoint){p, least_clearance(w, p.at, p.at).distance};
}

/* ---- The three steps ----
 * The points that are still to come are a stack, `to_do`, with the end of the walk at the bottom.
 */

/* Fills the stack with the start, the corners and the end of one stretch. */
static bool list_corners(walk *w, const qg_route *route, qg_route_span stretch) {
    const qg_map *map = w->filter->access.map;
    const uint32_t *polygons = route->polygons.items;
    qg_bend_list *bends = &w->query->pathfinder->bends;
    qg_margin_scratch *s = w->scratch;
    w->start = stretch.from;
    w->end = stretch.to;
    bends->count = s->to_do.count = 0;
    const qg_funnel funnel =
        qg_funnel_through(bends, map, polygons, stretch.first, stretch.last, stretch.from);
    if (!QG_RESERVE(&w->query->memory, &s->to_do, bends->count + 1)) return false;
    s->to_do.items[s->to_do.count++] = (qg_waypoint){{stretch.to, polygons[stretch.last]}, AIM};
    for (uint32_t i = qg_funnel_tangent(bends->items, funnel, stretch.to); i != QG_NONE;
         i = bends->items[i].before) {
        const qg_place corner = {qg_bend_point(&bends->items[i]), polygons[bends->items[i].tag]};
        s->to_do.items[s->to_do.count++] = (qg_waypoint){corner, 0};
    }
    s->to_do.items[s->to_do.count - 1].clearance = AIM; /* the start */
    return true;
}

static void push_corners(const walk *w) {
    qg_waypoint *points = w->scratch->to_do.items;
    for (uint32_t i = w->scratch->to_do.count - 2; i > 0; i--)
        if (points[i].clearance < 1)
            points[i] = push(w, points[i + 1].place, points[i].place, points[i - 1].place);
}

/* Returns the point `p` of a leg, pushed. Both new legs must be shorter than the old, which is what
 * ends the recursion; if they are not, the result is nowhere. */
static qg_waypoint split_at(const walk *w, qg_place from, qg_point p, qg_place to) {
    const qg_waypoint none = {QG_NOWHERE, 0};
    const qg_place split = walk_to(w, from, p);
    if (split.id == QG_NONE || !is_straight(w, split, to)) return none;
    const qg_waypoint added = push(w, from, split, to);
    const double longest = qg_plan_distance(from.at, to.at) - w->finest / 8;
    return qg_plan_distance(from.at, added.place.at) <= longest &&
                   qg_plan_distance(added.place.at, to.at) <= longest
               ? added
               : none;
}

/* Returns the point to add to a leg, which is nowhere if it needs none. */
static qg_waypoint split_of(const walk *w, qg_waypoint from, qg_waypoint to) {
    const approach worst = leg_clearance(w, from.place, to.place.at);
    qg_waypoint added = {QG_NOWHERE, 0};
    if (worst.distance >= 1) return added;
    const bool dips = worst.distance < qg_fmin(from.clearance, to.clearance) - MIN_GAIN;
    if (dips) added = split_at(w, from.place, worst.at, to.place);
    /* A leg that does not dip has an end in a narrow place. If it is long, there may still be room
     * in the middle. */
    const double length = qg_plan_distance(from.place.at, to.place.at);
    if (added.place.id == QG_NONE && (dips || length > LONGEST_NARROW_LEG * w->widest))
        added = split_at(w, from.place, qg_lerp(from.place.at, to.place.at, 0.5), to.place);
    return added;
}

/* Moves the points from the stack to `done`, in order, with new ones between them. */
static bool split_legs(const walk *w) {
    qg_margin_scratch *s = w->scratch;
    qg_arena *memory = &w->query->memory;
    s->done.count = 0;
    while (s->to_do.count > 0 && !memory->failed) {
        const qg_waypoint to = s->to_do.items[s->to_do.count - 1];
        const qg_waypoint from = s->done.count > 0 ? s->done.items[s->done.count - 1] : to;
        const qg_waypoint added = split_of(w, from, to);
        if (added.place.id != QG_NONE)
            (void)QG_APPEND(memory, &s->to_do, added);
        else if (QG_APPEND(memory, &s->done, to))
            s->to_do.count--;
    }
    return !memory->failed;
}

/* Puts the points back on the stack for another round, and returns true, if any lacks its margin.
 */
static bool restack(const walk *w) {
    qg_margin_scratch *s = w->scratch;
    bool is_lacking = false;
    for (uint32_t i = s->done.count; i-- > 0;) {
        is_lacking |= s->done.items[i].clearance < 1;
        if (!QG_APPEND(&w->query->memory, &s->to_do, s->done.items[i])) return false;
    }
    return is_lacking;
}

/* True if a walk that leaves out the point `p` is as good as one through it. */
static bool is_needless(const walk *w, qg_place before, qg_waypoint p, qg_place after) {
    if (!is_straight(w, before, after)) return false;
    if (distance_to_segment(before.at, after.at, p.place.at) < MIN_GAIN * w->finest) return true;
    const double direct2 = qg_plan_distance2(before.at, after.at);
    /* A turn of more than a right angle must pay for itself with a clear gain. */
    if (direct2 <
        qg_plan_distance2(before.at, p.place.at) + qg_plan_distance2(p.place.at, after.at)) {
        const double through = qg_fmin(leg_clearance(w, before, p.place.at).distance,
                                       leg_clearance(w, p.place, after.at).distance);
        const double to_match = qg_fmin(qg_fmin(through, p.clearance) - MIN_GAIN, 1);
        if (leg_clearance(w, before, after.at).distance >= to_match) return true;
    }
    /* A short leg near an end of the walk is not checked at all, so it proves nothing. */
    return sqrt(direct2) > 2 * LONGEST_PUSH * w->widest &&
           leg_clearance(w, before, after.at).distance >= 1;
}

static void drop_needless_points(const walk *w) {
    qg_waypoint *points = w->scratch->done.items;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < w->scratch->done.count; i++) {
        while (kept > 1 &&
               is_needless(w, points[kept - 2].place, points[kept - 1], points[i].place))
            kept--;
        points[kept++] = points[i];
    }
    w->scratch->done.count = kept;
}

/* ---- The new route ---- */

/* Appends the polygons of one leg to the new route. */
static bool append_leg(const walk *w, qg_place from, qg_place to) {
    const qg_sparse_set *floor = &w->query->polygons;
    qg_index_list *polygons = &w->scratch->route.polygons;
    if (!is_straight(w, from, to)) return false;
    const uint64_t *parents = w->query->keys.items;
    uint32_t count = 0;
    for (uint64_t i = floor->position[to.id]; i != QG_NONE; i = parents[i]) count++;
    if (!QG_RESERVE(&w->query->memory, polygons, count)) return false;
    polygons->count += count;
    uint32_t *next = polygons->items + polygons->count;
    for (uint64_t i = floor->position[to.id]; i != QG_NONE; i = parents[i])
        *--next = floor->items[i];
    return true;
}

static bool append_crossing(const walk *w, qg_route_crossing crossing) {
    crossing.last = w->scratch->route.polygons.count - 1;
    return QG_APPEND(&w->query->memory, &w->scratch->route.crossings, crossing);
}

static bool append_walk(const walk *w) {
    const qg_waypoint *points = w->scratch->done.items;
    for (uint32_t i = 1; i < w->scratch->done.count; i++) {
        const qg_point p = points[i - 1].place.at;
        const qg_route_crossing waypoint = {.transition = {.from = {p, p}, .to = {p, p}},
                                            .leg = QG_NONE};
        if (i > 1 && !append_crossing(w, waypoint)) return false;
        if (!append_leg(w, points[i - 1].place, points[i].place)) return false;
    }
    return true;
}

/* Slides the crossing of a border between two costs along that border, away from any edge. */
static void push_border(const walk *w, qg_route_crossing *border, uint32_t polygon) {
    const qg_point *ends = border->transition.from;
    const double width = qg_transition_width(&border->transition);
    if (border->transition.link != 0 || width == 0) return;
    const qg_place p = {qg_transition_from(&border->transition, border->across), polygon};
    const qg_point along = {(ends[1].x - ends[0].x) / width, 0, (ends[1].z - ends[0].z) / width};
    list_edges(w, p, p.at, (LONGEST_PUSH + AIM) * w->widest);
    border->across = qg_nearest_fraction(ends[0], ends[1],
                                         clearest_point(w, p, along, LONGEST_PUSH * w->widest));
}

bool qg_keep_margins(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_compiled_filter *filter = &finder->search.filter;
    if (!qg_has_margins(filter)) return true;
    const double cell = filter->access.map->scale.cell;
    const double wall = (double)filter->source.wall_margin / cell,
                 drop = (double)filter->source.drop_margin / cell;
    const double widest = qg_fmax(wall, drop),
                 least = wall * drop > 0 ? qg_fmin(wall, drop) : widest;
    walk w = {query, filter, &finder->margins, wall, drop, widest, .finest = qg_fmax(least, 1) / 4};
    qg_route *old = &finder->route, *made = &finder->margins.route;
    made->start = old->start;
    made->end = old->end;
    made->polygons.count = made->crossings.count = 0;
    for (uint32_t i = 0; i < old->crossings.count; i++)
        push_border(&w, &old->crossings.items[i],
                    old->polygons.items[old->crossings.items[i].last]);
    for (uint32_t i = 0; i <= old->crossings.count; i++) {
        if (!list_corners(&w, old, qg_route_stretch(old, i))) return false;
        for (int round = 0; round < MAX_ROUNDS && (round == 0 || restack(&w)); round++) {
            push_corners(&w);
            if (!split_legs(&w)) return false;
        }
        drop_needless_points(&w);
        /* If rounding should ever defeat a leg, the old route is still a good one. */
        if (!append_walk(&w)) return !query->memory.failed;
        if (i < old->crossings.count && !append_crossing(&w, old->crossings.items[i])) return false;
    }
    return !query->memory.failed && qg_route_copy(old, made, &query->memory);
}
