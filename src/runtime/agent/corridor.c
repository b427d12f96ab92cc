#include "runtime/agent/corridor.h"

#include <string.h>

#include "runtime/mesh/surface.h"

#define HAIR 1e-6 /* cells */

static bool is_border(const qg_pass *pass) {
    return pass && pass->transition.link == 0;
}

const qg_pass *qg_next_link_pass(const qg_route *route, uint32_t stretch) {
    while (is_border(qg_pass_after(route, stretch))) stretch++;
    return qg_pass_after(route, stretch);
}

qg_cursor qg_cursor_past(const qg_route *route, const qg_map *map, uint32_t stretch) {
    const qg_stretch next = qg_route_stretch(route, stretch + 1);
    const qg_point at = qg_surface_closest(map, route->corridor.items[next.first], next.from);
    return (qg_cursor){at, next.first, stretch + 1};
}

/* The first bend on the way to bend `last` that is farther than `near` from `p`, or QG_NONE. */
static uint32_t first_bend(const qg_bend *bends, uint32_t last, qg_point p, double near) {
    uint32_t first = QG_NONE;
    for (uint32_t i = last; i != QG_NONE; i = bends[i].before)
        if (qg_plan_distance2(qg_bend_point(&bends[i]), p) > near * near) first = i;
    return first;
}

qg_corner qg_next_turn(const qg_route *route, const qg_map *map, qg_cursor from, double near,
                       qg_bend_list *bends) {
    const qg_stretch stretch = qg_route_stretch(route, from.stretch);
    const uint32_t *corridor = route->corridor.items;
    bends->count = 0;
    qg_funnel funnel = qg_funnel_open(bends, from.at, 0, from.index);
    uint32_t bend = QG_NONE;
    /* Every way onward passes the apex, so once that has moved, the rest cannot matter. */
    for (uint32_t i = from.index; i < stretch.last && bend == QG_NONE; i++) {
        funnel = qg_funnel_step(bends, funnel, map, corridor, i, i + 1);
        bend = first_bend(bends->items, funnel.apex, from.at, near);
    }
    if (bend == QG_NONE)
        bend = first_bend(bends->items, qg_funnel_tangent(bends->items, funnel, stretch.to),
                          from.at, near);
    qg_corner corner = {{stretch.to, stretch.last, from.stretch}, bend == QG_NONE};
    if (bend != QG_NONE) {
        corner.cursor.at = qg_bend_point(&bends->items[bend]);
        corner.cursor.index = bends->items[bend].tag;
    }
    corner.cursor.at = qg_surface_closest(map, corridor[corner.cursor.index], corner.cursor.at);
    return corner;
}

double qg_walk_length(const qg_route *route, const qg_map *map, qg_cursor from,
                      qg_bend_list *bends) {
    for (double length = 0;; from = qg_cursor_past(route, map, from.stretch)) {
        const qg_stretch stretch = qg_route_stretch(route, from.stretch);
        bends->count = 0;
        const qg_funnel funnel =
            qg_funnel_through(bends, map, route->corridor.items, from.index, stretch.last, from.at);
        length += qg_funnel_cost(bends->items, funnel, 1, stretch.to);
        if (!is_border(qg_pass_after(route, from.stretch))) return length;
    }
}

/* Makes room for a copy of `route`. Passes are large and few, so their list starts no longer than
 * it must: there may be thousands of trails. */
static bool make_room(qg_route *own, const qg_route *route, qg_arena *arena) {
    const uint32_t polygons = route->corridor.count, passes = route->passes.count;
    if (polygons > own->corridor.count &&
        !QG_RESERVE(arena, &own->corridor, polygons - own->corridor.count))
        return false;
    if (passes <= own->passes.capacity) return true;
    const uint32_t capacity = passes + own->passes.capacity;
    qg_pass *items = QG_NEW(arena, qg_pass, capacity);
    if (!items) return false;
    own->passes.items = items;
    own->passes.capacity = capacity;
    return true;
}

bool qg_trail_copy(qg_corridor *trail, const qg_route *route, qg_arena *arena) {
    qg_route *own = &trail->route;
    if (!make_room(own, route, arena)) return false;
    own->start = route->start;
    own->end = route->end;
    own->corridor.count = route->corridor.count;
    own->passes.count = route->passes.count;
    memcpy(own->corridor.items, route->corridor.items, route->corridor.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < route->passes.count; i++)
        own->passes.items[i] = route->passes.items[i];
    trail->here = (qg_cursor){route->start, 0, 0};
    return true;
}

void qg_trail_move(qg_corridor *trail, const qg_map *map, qg_point p, qg_cursor corner) {
    const uint32_t *corridor = trail->route.corridor.items;
    uint32_t found = trail->here.index;
    while (found <= corner.index && !qg_polygon_holds(map, corridor[found], p, HAIR)) found++;
    if (found > corner.index) { /* the line grazes a corner, a hair outside every polygon */
        double least = HUGE_VAL;
        for (uint32_t i = trail->here.index; i <= corner.index; i++) {
            const double off = qg_plan_distance2(qg_surface_closest(map, corridor[i], p), p);
            if (off <= least) found = i;
            least = qg_fmin(least, off);
        }
    }
    trail->here.index = found;
    trail->here.at = qg_surface_closest(map, corridor[found], p);
}

/* The index of polygon `id` in the corridor from `first` to `last`, or QG_NONE. */
static uint32_t find_polygon(const qg_route *route, uint32_t first, uint32_t last, uint32_t id) {
    for (uint32_t i = first; i <= last; i++)
        if (route->corridor.items[i] == id) return i;
    return QG_NONE;
}

static bool rejoin_stretch(qg_corridor *trail, uint32_t index, qg_place place) {
    const qg_stretch stretch = qg_route_stretch(&trail->route, index);
    const uint32_t found = find_polygon(&trail->route, stretch.first, stretch.last, place.id);
    if (found != QG_NONE) trail->here = (qg_cursor){place.at, found, index};
    return found != QG_NONE;
}

static bool is_near_border(const qg_pass *pass, qg_point p, double near) {
    return is_border(pass) &&
           qg_plan_distance(p, qg_transition_from(&pass->transition, pass->across)) <= near;
}

bool qg_trail_rejoin(qg_corridor *trail, qg_place place, double ahead, double behind) {
    const uint32_t now = trail->here.stretch;
    if (rejoin_stretch(trail, now, place)) return true;
    if (is_near_border(qg_pass_after(&trail->route, now), place.at, ahead) &&
        rejoin_stretch(trail, now + 1, place))
        return true;
    return now > 0 && is_near_border(qg_pass_after(&trail->route, now - 1), place.at, behind) &&
           rejoin_stretch(trail, now - 1, place);
}

/* Replaces the corridor before index `kept` by `count` other polygons, and drops the passes that
 * are behind. The corridor has room. */
static void replace_head(qg_corridor *trail, uint32_t kept, const uint32_t *head, uint32_t count) {
    qg_route *route = &trail->route;
    uint32_t *corridor = route->corridor.items;
    memmove(corridor + count, corridor + kept, (route->corridor.count - kept) * sizeof *corridor);
    memcpy(corridor, head, count * sizeof *corridor);
    route->corridor.count = route->corridor.count - kept + count;
    route->passes.count -= trail->here.stretch;
    for (uint32_t i = 0; i < route->passes.count; i++) {
        route->passes.items[i] = route->passes.items[i + trail->here.stretch];
        route->passes.items[i].last = route->passes.items[i].last - kept + count;
    }
}

void qg_trail_forget_past(qg_corridor *trail) {
    const qg_place here = qg_trail_place(trail);
    replace_head(trail, trail->here.index + 1, &here.id, 1);
    trail->route.start = here.at;
    trail->here = (qg_cursor){here.at, 0, 0};
}

bool qg_trail_splice(qg_corridor *trail, const qg_route *way, qg_arena *arena) {
    qg_route *route = &trail->route;
    const qg_stretch stretch = qg_route_stretch(route, trail->here.stretch);
    for (uint32_t count = 0; count < way->corridor.count; count++) {
        const uint32_t meeting =
            find_polygon(route, stretch.first, stretch.last, way->corridor.items[count]);
        if (meeting == QG_NONE) continue;
        if (!QG_RESERVE(arena, &route->corridor, count)) return false;
        replace_head(trail, meeting, way->corridor.items, count);
        route->start = way->start;
        trail->here = (qg_cursor){way->start, 0, 0};
        return true;
    }
    return false;
}
