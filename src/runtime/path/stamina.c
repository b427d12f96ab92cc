/* stamina.c: the arithmetic of the budget that stamina.h explains, first for a search and then for
 * the route that it found. Lengths are in cells, and stamina is in the caller's units. */
#include "runtime/path/stamina.h"

#include "runtime/mesh/surface.h"
#include "runtime/moves/traversal.h"

/* A rest takes place in the polygon of the take-off. One that needs more laps than this is not
 * offered, which bounds the points of a path. */
#define MAX_LAPS 128.0
#define PACING_INSET 0.1 /* of the way from a corner to the polygon's middle */

/* A way must have this share of the budget more than a cheaper one, to be kept for that alone. */
#define MIN_GAIN 1e-3

static double recovery_per_cell(const qg_compiled_filter *filter) {
    return (double)filter->source.stamina_recovery * filter->access.map->scale.cell;
}

static double at_start(const qg_compiled_filter *filter) {
    return (double)filter->source.stamina - (double)filter->source.stamina_spent;
}

static double after_walk(const qg_compiled_filter *filter, double stamina, double length) {
    return qg_fmin(stamina + recovery_per_cell(filter) * length, filter->source.stamina);
}

static double drain_of(const qg_compiled_filter *filter, const qg_transition *transition,
                       double across) {
    const qg_link *link =
        transition->link ? qg_world_link(filter->access.world, transition->link) : NULL;
    if (!link) return 0;
    const qg_scale scale = filter->access.map->scale;
    const double length =
        qg_distance(qg_transition_from(transition, across), qg_transition_to(transition, across)) +
        qg_link_extra_length(link, transition->move, scale, &filter->abilities);
    return (double)filter->source.move_drain[transition->move] * length * scale.cell;
}

bool qg_overdraws_any_budget(const qg_compiled_filter *filter, const qg_transition *transition) {
    /* The way from take-off to landing is `a` at one side, and changes by `b` to the other. */
    const qg_point *from = transition->from, *to = transition->to;
    const qg_point a = {to[0].x - from[0].x, to[0].y - from[0].y, to[0].z - from[0].z};
    const qg_point b = {to[1].x - from[1].x - a.x, to[1].y - from[1].y - a.y,
                        to[1].z - from[1].z - a.z};
    const double change2 = b.x * b.x + b.y * b.y + b.z * b.z;
    const double shortest = change2 > 0 ? -(a.x * b.x + a.y * b.y + a.z * b.z) / change2 : 0;
    const double across = qg_clamp(shortest, transition->range.low, transition->range.high);
    return drain_of(filter, transition, across) > (double)filter->source.stamina;
}

/* Returns how far to walk before a link, or HUGE_VAL if no walk is enough. */
static double rest_before(const qg_compiled_filter *filter, double stamina, double drain) {
    if (drain <= stamina) return 0;
    if (drain > (double)filter->source.stamina || filter->source.stamina_recovery == 0)
        return HUGE_VAL;
    return (drain - stamina) / recovery_per_cell(filter);
}

/* Returns the far end of the longest lap from `p` within its polygon. */
static qg_point turning_point(const qg_map *map, uint32_t id, qg_point p) {
    qg_point corners[QG_MAX_CORNERS], farthest = p;
    const uint32_t count = qg_surface_corners(map, id, corners);
    for (uint32_t k = 0; k < count; k++)
        if (qg_plan_distance2(p, corners[k]) > qg_plan_distance2(p, farthest))
            farthest = corners[k];
    return qg_lerp(farthest, qg_polygon_middle(map, id, 0), PACING_INSET);
}

static bool has_room_to_rest(const qg_map *map, uint32_t id, qg_point p, double rest) {
    return rest == 0 || rest <= 2 * MAX_LAPS * qg_plan_distance(p, turning_point(map, id, p));
}

/* ---- While searching ---- */

double qg_stamina_at(const qg_search *search, const qg_search_node *node, double cost) {
    const qg_compiled_filter *filter = &search->filter;
    const qg_search_landing last = node->landing == QG_NONE
                                       ? (qg_search_landing){.stamina = at_start(filter)}
                                       : search->landings.items[node->landing];
    return after_walk(filter, last.stamina, (cost - last.cost) / qg_rate_of(filter, node->polygon));
}

bool qg_has_stamina_by(const qg_search *search, const qg_search_node *node, double cost,
                       double stamina) {
    return qg_stamina_at(search, node, cost) + MIN_GAIN * (double)search->filter.source.stamina >=
           stamina;
}

bool qg_is_as_rested(const qg_search *search, const qg_search_node *a, const qg_search_node *b,
                     double rate, double slack) {
    /* Both recover alike, so if `a` keeps up at the least cost of `b`, it does at any greater. */
    const double cost = qg_funnel_least_cost(search->bends.items, b->funnel, rate);
    return qg_has_stamina_by(search, a, cost + slack, qg_stamina_at(search, b, cost));
}

double qg_most_stamina_after(const qg_search *search, const qg_search_node *node,
                             const qg_link_bounds *link_bounds, double cost) {
    const float *drains = search->filter.source.move_drain;
    const qg_move other =
        link_bounds->other_move != QG_MOVE_WALK ? link_bounds->other_move : link_bounds->kind;
    const double least = (double)fminf(drains[link_bounds->kind], drains[other]) *
                         (double)link_bounds->length * search->filter.access.map->scale.cell;
    return qg_fmax(qg_stamina_at(search, node, cost) - least, 0);
}

double qg_spend_stamina(const qg_search *search, const qg_search_node *node,
                        const qg_transition *transition, double across, double *cost) {
    const qg_compiled_filter *filter = &search->filter;
    const double stamina = qg_stamina_at(search, node, *cost),
                 drain = drain_of(filter, transition, across);
    const double rest = rest_before(filter, stamina, drain);
    if (!has_room_to_rest(filter->access.map, node->polygon, qg_transition_from(transition, across),
                          rest))
        return -1;
    *cost += rest * qg_rate_of(filter, node->polygon);
    return qg_fmax(stamina - drain, 0);
}

/* ---- On a route ---- */

/* A character's progress along a route, one stretch and its crossing at a time. */
typedef struct traveller {
    const qg_route *route;
    const qg_compiled_filter *filter;
    qg_bend_list *bends;
    double stamina, cost;
} traveller;

/* Walks stretch `index` and takes the crossing after it, if there is one. Returns the length of
 * the rest between them, which is HUGE_VAL if none is enough. */
static double advance(traveller *t, uint32_t index) {
    const qg_route_span walk = qg_route_stretch(t->route, index);
    const uint32_t *polygons = t->route->polygons.items;
    t->bends->count = 0;
    const qg_funnel funnel = qg_funnel_through(t->bends, t->filter->access.map, polygons,
                                               walk.first, walk.last, walk.from);
    const double length = qg_funnel_cost(t->bends->items, funnel, 1, walk.to),
                 rate = qg_rate_of(t->filter, polygons[walk.last]);
    t->cost += rate * length;
    if (index == t->route->crossings.count) return 0;
    const qg_route_crossing *crossing = &t->route->crossings.items[index];
    const double stamina = after_walk(t->filter, t->stamina, length),
                 drain = drain_of(t->filter, &crossing->transition, crossing->across),
                 rest = rest_before(t->filter, stamina, drain);
    t->stamina = qg_fmax(stamina - drain, 0);
    t->cost += rate * rest + qg_transition_cost(&crossing->transition, crossing->across);
    return rest;
}

bool qg_route_needs_no_rest(const qg_route *route, const qg_compiled_filter *filter,
                            qg_bend_list *bends) {
    traveller t = {route, filter, bends, at_start(filter), 0};
    for (uint32_t i = 0; i < route->crossings.count; i++)
        if (advance(&t, i) > 0) return false;
    return true;
}

static double cost_with_rests(const qg_route *route, const qg_compiled_filter *filter,
                              qg_bend_list *bends) {
    traveller t = {route, filter, bends, at_start(filter), 0};
    for (uint32_t i = 0; i <= route->crossings.count; i++) (void)advance(&t, i);
    return t.cost;
}

bool qg_tighten_within_stamina(qg_route *route, const qg_compiled_filter *filter,
                               qg_bend_list *bends, qg_route *spare, qg_arena *memory) {
    if (!qg_route_copy(spare, route, memory)) return false;
    qg_route_tighten(spare, filter, bends);
    return cost_with_rests(spare, filter, bends) >= cost_with_rests(route, filter, bends) ||
           qg_route_copy(route, spare, memory);
}

static void add_waypoint(qg_route *route, qg_point p, qg_arena *memory) {
    const qg_transition waypoint = {.from = {p, p}, .to = {p, p}};
    qg_route_cross(route, &waypoint, 0, route->polygons.items[route->polygons.count - 1], memory);
}

/* Extends a route that has come to `p` by equal laps, which add up to the length `rest`. */
static void add_laps(qg_route *route, const qg_map *map, qg_point p, double rest,
                     qg_arena *memory) {
    const uint32_t id = route->polygons.items[route->polygons.count - 1];
    const qg_point farthest = turning_point(map, id, p);
    const double longest = 2 * qg_plan_distance(p, farthest);
    /* A path leaves out a leg of almost no length, so a rest is never shorter than a subcell. */
    const double laps = ceil(qg_fmax(rest, QG_SUBCELL) / longest);
    qg_point turn = qg_lerp(p, farthest, qg_fmax(rest, QG_SUBCELL) / (laps * longest));
    turn.y = qg_surface_height(map, id, turn);
    for (uint32_t lap = 0; lap < laps && !memory->failed; lap++) {
        add_waypoint(route, p, memory);
        add_waypoint(route, turn, memory);
    }
}

bool qg_add_rests(qg_route *route, const qg_compiled_filter *filter, qg_bend_list *bends,
                  qg_route *spare, qg_arena *memory) {
    traveller t = {route, filter, bends, at_start(filter), 0};
    spare->start = route->start;
    spare->end = route->end;
    spare->polygons.count = spare->crossings.count = 0;
    if (!QG_APPEND(memory, &spare->polygons, route->polygons.items[0])) return false;
    for (uint32_t i = 0; i <= route->crossings.count && !memory->failed; i++) {
        const qg_route_span walk = qg_route_stretch(route, i);
        for (uint32_t k = walk.first + 1; k <= walk.last; k++)
            (void)QG_APPEND(memory, &spare->polygons, route->polygons.items[k]);
        /* The search proved that some rest is enough, so HUGE_VAL here comes only from rounding. */
        const double rest = advance(&t, i);
        if (rest > 0 && rest < HUGE_VAL) add_laps(spare, filter->access.map, walk.to, rest, memory);
        if (i == route->crossings.count) break;
        const qg_route_crossing *crossing = &route->crossings.items[i];
        qg_route_cross(spare, &crossing->transition, crossing->across,
                       route->polygons.items[walk.last + 1], memory);
    }
    return !memory->failed && qg_route_copy(route, spare, memory);
}
