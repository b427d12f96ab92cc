/* corridor.c: finds the corners ahead of a character by running a funnel over its route, and edits
 * the front of that route as the character moves or is pushed (corridor.h). */
#include "runtime/agent/corridor.h"

#include <string.h>

#include "runtime/mesh/surface.h"
#include "runtime/path/margin.h"

#define EPSILON 1e-6 /* cells */

const qg_route_crossing *qg_next_link_crossing(const qg_route *route, uint32_t stretch) {
    while (qg_is_cost_border(qg_crossing_after(route, stretch))) stretch++;
    return qg_crossing_after(route, stretch);
}

qg_route_cursor qg_cursor_past(const qg_route *route, const qg_map *map, uint32_t stretch) {
    const qg_route_span next = qg_route_stretch(route, stretch + 1);
    const qg_point at = qg_surface_closest(map, route->polygons.items[next.first], next.from);
    return (qg_route_cursor){at, next.first, stretch + 1};
}

/* The first bend on the way to bend `last` that is farther than `near` from `p`, or QG_NONE. */
static uint32_t first_bend(const qg_bend *bends, uint32_t last, qg_point p, double near) {
    uint32_t first = QG_NONE;
    for (uint32_t i = last; i != QG_NONE; i = bends[i].before)
        if (qg_plan_distance2(qg_bend_point(&bends[i]), p) > near * near) first = i;
    return first;
}

qg_route_corner qg_corridor_next_corner(const qg_route *route, const qg_map *map,
                                        qg_route_cursor from, double near, qg_bend_list *bends) {
    const qg_route_span stretch = qg_route_stretch(route, from.stretch);
    const uint32_t *polygons = route->polygons.items;
    bends->count = 0;
    qg_funnel funnel = qg_funnel_start(bends, from.at, 0, from.index);
    uint32_t bend = QG_NONE;
    /* Every way onward passes the apex, so once that has moved, the rest cannot matter. */
    for (uint32_t i = from.index; i < stretch.last && bend == QG_NONE; i++) {
        funnel = qg_funnel_step(bends, funnel, map, polygons, i, i + 1);
        bend = first_bend(bends->items, funnel.apex, from.at, near);
    }
    if (bend == QG_NONE)
        bend = first_bend(bends->items, qg_funnel_tangent(bends->items, funnel, stretch.to),
                          from.at, near);
    qg_route_corner corner = {{stretch.to, stretch.last, from.stretch}, bend == QG_NONE};
    if (bend != QG_NONE) {
        corner.cursor.at = qg_bend_point(&bends->items[bend]);
        corner.cursor.index = bends->items[bend].tag;
    }
    corner.cursor.at = qg_surface_closest(map, polygons[corner.cursor.index], corner.cursor.at);
    return corner;
}

double qg_walk_length(const qg_route *route, const qg_map *map, qg_route_cursor from,
                      qg_bend_list *bends) {
    for (double length = 0;; from = qg_cursor_past(route, map, from.stretch)) {
        const qg_route_span stretch = qg_route_stretch(route, from.stretch);
        bends->count = 0;
        const qg_funnel funnel =
            qg_funnel_through(bends, map, route->polygons.items, from.index, stretch.last, from.at);
        length += qg_funnel_cost(bends->items, funnel, 1, stretch.to);
        if (!qg_is_cost_border(qg_crossing_after(route, from.stretch))) return length;
    }
}

bool qg_corridor_copy(qg_corridor *corridor, const qg_route *route, qg_arena *arena) {
    if (!qg_route_copy(&corridor->route, route, arena)) return false;
    corridor->here = (qg_route_cursor){route->start, 0, 0};
    return true;
}

void qg_corridor_move(qg_corridor *corridor, const qg_map *map, qg_point p,
                      qg_route_cursor corner) {
    const uint32_t *polygons = corridor->route.polygons.items;
    uint32_t found = corridor->here.index;
    while (found <= corner.index && !qg_polygon_contains(map, polygons[found], p, EPSILON)) found++;
    if (found > corner.index) {
        /* The line grazes a corner, and rounding has put `p` outside every polygon. Take the
         * nearest. */
        double least = HUGE_VAL;
        for (uint32_t i = corridor->here.index; i <= corner.index; i++) {
            const double off = qg_plan_distance2(qg_surface_closest(map, polygons[i], p), p);
            if (off <= least) found = i;
            least = qg_fmin(least, off);
        }
    }
    corridor->here.index = found;
    corridor->here.at = qg_surface_closest(map, polygons[found], p);
}

/* Returns the index of polygon `id` in the route, between `first` and `last`, or QG_NONE. */
static uint32_t find_polygon(const qg_route *route, uint32_t first, uint32_t last, uint32_t id) {
    for (uint32_t i = first; i <= last; i++)
        if (route->polygons.items[i] == id) return i;
    return QG_NONE;
}

static bool rejoin_stretch(qg_corridor *corridor, uint32_t index, qg_place place) {
    const qg_route_span stretch = qg_route_stretch(&corridor->route, index);
    const uint32_t found = find_polygon(&corridor->route, stretch.first, stretch.last, place.id);
    if (found != QG_NONE) corridor->here = (qg_route_cursor){place.at, found, index};
    return found != QG_NONE;
}

static bool is_near_border(const qg_route_crossing *crossing, qg_point p, double near) {
    return qg_is_cost_border(crossing) &&
           qg_plan_distance(p, qg_transition_from(&crossing->transition, crossing->across)) <= near;
}

/* True if a stretch ends at a waypoint, and `p` is beyond it by no more than `near`. Both sides of
 * a waypoint are one polygon, so only the position can tell. */
static bool has_passed_waypoint(const qg_route *route, uint32_t index, qg_point p, double near) {
    const qg_route_crossing *crossing = qg_crossing_after(route, index);
    if (!qg_is_waypoint(crossing) || !is_near_border(crossing, p, near)) return false;
    const qg_route_span stretch = qg_route_stretch(route, index);
    return qg_nearest_fraction(stretch.from, stretch.to, p) == 1;
}

bool qg_corridor_rejoin(qg_corridor *corridor, qg_place place, double ahead, double behind) {
    const uint32_t now = corridor->here.stretch;
    if (has_passed_waypoint(&corridor->route, now, place.at, ahead) &&
        rejoin_stretch(corridor, now + 1, place))
        return true;
    if (rejoin_stretch(corridor, now, place)) return true;
    if (is_near_border(qg_crossing_after(&corridor->route, now), place.at, ahead) &&
        rejoin_stretch(corridor, now + 1, place))
        return true;
    return now > 0 &&
           is_near_border(qg_crossing_after(&corridor->route, now - 1), place.at, behind) &&
           rejoin_stretch(corridor, now - 1, place);
}

/* Replaces the polygons before index `kept` by `count` others, and drops the crossings that are
 * behind the character. The list must have the capacity. */
static void replace_head(qg_corridor *corridor, uint32_t kept, const uint32_t *head,
                         uint32_t count) {
    qg_route *route = &corridor->route;
    uint32_t *polygons = route->polygons.items;
    memmove(polygons + count, polygons + kept, (route->polygons.count - kept) * sizeof *polygons);
    memcpy(polygons, head, count * sizeof *polygons);
    route->polygons.count = route->polygons.count - kept + count;
    route->crossings.count -= corridor->here.stretch;
    for (uint32_t i = 0; i < route->crossings.count; i++) {
        route->crossings.items[i] = route->crossings.items[i + corridor->here.stretch];
        route->crossings.items[i].last = route->crossings.items[i].last - kept + count;
    }
}

void qg_corridor_trim(qg_corridor *corridor) {
    const qg_place here = qg_corridor_place(corridor);
    replace_head(corridor, corridor->here.index + 1, &here.id, 1);
    corridor->route.start = here.at;
    corridor->here = (qg_route_cursor){here.at, 0, 0};
}

/* Returns a view of the first `count` polygons of a route. Its end is left as it was. */
static qg_route head_of(const qg_route *route, uint32_t count) {
    qg_route head = *route;
    head.polygons.count = count;
    while (head.crossings.count > 0 &&
           head.crossings.items[head.crossings.count - 1].last + 1 >= count)
        head.crossings.count--;
    return head;
}

static bool is_passable(const qg_route *route, uint32_t first, const qg_access *access,
                        uint64_t revision) {
    return qg_route_polygons_exist(route, first, access->map, revision) &&
           qg_route_is_open(route, first, access);
}

bool qg_corridor_cut(qg_corridor *corridor, const qg_access *access, uint64_t revision) {
    qg_route *route = &corridor->route;
    const uint32_t first = corridor->here.index;
    if (is_passable(route, first, access, revision)) return false;
    /* A binary search finds the longest head that is still passable. */
    uint32_t good = first + 1, bad = route->polygons.count;
    while (bad - good > 1) {
        const uint32_t middle = good + (bad - good) / 2;
        const qg_route head = head_of(route, middle);
        *(is_passable(&head, first, access, revision) ? &good : &bad) = middle;
    }
    /* The route now ends as near as it can to where its last stretch was heading. */
    qg_route head = head_of(route, good);
    head.end = qg_surface_closest(access->map, route->polygons.items[good - 1],
                                  qg_route_stretch(route, head.crossings.count).to);
    *route = head;
    return true;
}

bool qg_corridor_stand(qg_corridor *corridor, qg_place place, qg_arena *arena) {
    const qg_route route = {.start = place.at, .end = place.at, .polygons = {&place.id, 1, 1}};
    return qg_corridor_copy(corridor, &route, arena);
}

bool qg_corridor_splice(qg_corridor *corridor, const qg_route *way, qg_arena *arena) {
    qg_route *route = &corridor->route;
    const qg_route_span stretch = qg_route_stretch(route, corridor->here.stretch);
    for (uint32_t count = 0; count < way->polygons.count; count++) {
        const uint32_t meeting =
            find_polygon(route, stretch.first, stretch.last, way->polygons.items[count]);
        if (meeting == QG_NONE) continue;
        if (!QG_RESERVE(arena, &route->polygons, count)) return false;
        replace_head(corridor, meeting, way->polygons.items, count);
        route->start = way->start;
        corridor->here = (qg_route_cursor){way->start, 0, 0};
        return true;
    }
    return false;
}
