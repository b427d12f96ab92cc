/* straighten.c: removes the bends of a route that have no wall behind them.
 *
 * A route from the tile graph is a sequence of polygons that a zigzag passed through. Pulled tight,
 * it may catch on a vertex that stands in open ground, such as the point where four tiles meet,
 * only because the zigzag went by on the other side:
 *
 *        b | c             The route a, b, c bends at v. Going round v the other way, from a
 *       ---v---            through d to c, lets it straighten.
 *        a | d
 *
 * Each such change shortens the path, and they are repeated until no bend is left that allows one.
 */
#include "runtime/path/straighten.h"

#include <string.h>

enum { MAX_FAN = 32 }; /* a fan is the polygons round one vertex */

/* A vertex at which a walk bends, and the side of the walk that it is on. */
typedef struct pivot {
    qg_point at;
    bool on_left;
} pivot;

static bool is_at(const qg_tile *tile, const qg_portal *portal, bool left, qg_point p) {
    const qg_point end = left ? qg_tile_point(tile, portal->bx, portal->bz)
                              : qg_tile_point(tile, portal->ax, portal->az);
    return end.x == p.x && end.z == p.z;
}

/* Returns the neighbour into which one walks from polygon `id` by the portal that has `v` at its
 * end on v's side, or QG_NONE if there is a wall there. */
static uint32_t next_round(const qg_map *map, uint32_t id, pivot v) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
        if (is_at(instance->tile, p, v.on_left, v.at)) return p->to;
    return QG_NONE;
}

/* Replaces the route's polygons between indices `first` and `last` by `count` others. */
static bool splice(qg_route *route, uint32_t first, uint32_t last, const uint32_t *others,
                   uint32_t count, qg_arena *memory) {
    qg_index_list *polygons = &route->polygons;
    if (!QG_RESERVE(memory, polygons, count)) return false;
    const uint32_t moved = first + 1 + count;
    memmove(polygons->items + moved, polygons->items + last,
            (polygons->count - last) * sizeof(uint32_t));
    memcpy(polygons->items + first + 1, others, count * sizeof(uint32_t));
    polygons->count = polygons->count - last + moved;
    for (uint32_t i = 0; i < route->crossings.count; i++) {
        uint32_t *before = &route->crossings.items[i].last;
        if (*before >= last) *before = *before - last + moved;
    }
    return true;
}

/* Takes the route round the other side of `v`, if that is open ground of the same cost. The route
 * starts to go round it from its polygon `first`, and may be changed up to its polygon `limit`. */
static bool flip(qg_route *route, const qg_compiled_filter *filter, pivot v, uint32_t first,
                 uint32_t limit, qg_arena *memory) {
    const qg_map *map = filter->access.map;
    const uint32_t *polygons = route->polygons.items;
    const pivot other_way = {v.at, !v.on_left};
    uint32_t id = next_round(map, polygons[first], other_way);
    if (id == QG_NONE) return false;
    uint32_t last = first + 1, fan[MAX_FAN], count = 0;
    while (last < limit && next_round(map, polygons[last], v) == polygons[last + 1]) last++;
    for (; id != polygons[last]; id = next_round(map, id, other_way)) {
        if (id == QG_NONE || count == MAX_FAN || !qg_is_open(&filter->access, id) ||
            qg_rate_of(filter, id) != qg_rate_of(filter, polygons[first]))
            return false;
        fan[count++] = id;
    }
    return qg_is_open(&filter->access, id) && splice(route, first, last, fan, count, memory);
}

/* Flips a bend of a stretch that may be changed up to polygon `limit` of the route, if it can. */
static bool flip_bend(qg_route *route, const qg_compiled_filter *filter, const qg_bend *bend,
                      uint32_t limit, qg_arena *memory) {
    const qg_map *map = filter->access.map;
    const uint32_t *polygons = route->polygons.items + bend->tag - 1;
    const uint32_t by_left = next_round(map, polygons[0], (pivot){qg_bend_point(bend), true}),
                   by_right = next_round(map, polygons[0], (pivot){qg_bend_point(bend), false});
    if (by_left == QG_NONE || by_right == QG_NONE) return false;
    if (by_left != polygons[1] && by_right != polygons[1]) return false;
    const pivot v = {qg_bend_point(bend), by_left == polygons[1]};
    return flip(route, filter, v, bend->tag - 1, limit, memory);
}

/* Pulls one stretch tight. Each bend is tried as soon as it is certain, which is when the funnel's
 * apex has come to it. After a flip, the funnel is taken up again from just before that bend. */
static void pull_stretch(qg_route *route, uint32_t index, const qg_compiled_filter *filter,
                         qg_taut_walk *walk, qg_arena *memory) {
    qg_route_span stretch = qg_route_stretch(route, index);
    qg_bend_list *bends = &walk->bends;
    bends->count = walk->funnels.count = 0;
    if (!QG_RESERVE(memory, bends, 1) ||
        !QG_APPEND(memory, &walk->funnels, qg_funnel_start(bends, stretch.from, 0, stretch.first)))
        return;
    for (uint32_t flips_left = stretch.last - stretch.first;;) {
        const uint32_t at = stretch.first + walk->funnels.count - 1;
        const qg_funnel before = walk->funnels.items[walk->funnels.count - 1];
        uint32_t certain;
        if (at < stretch.last) {
            if (!QG_RESERVE(memory, bends, 2) || !QG_RESERVE(memory, &walk->funnels, 1)) return;
            const uint32_t *polygons = route->polygons.items + at;
            const qg_tile_instance *instance = qg_instance_of(filter->access.map, polygons[0]);
            const qg_portal portal = qg_portal_between(instance, polygons[0], polygons[1]);
            const qg_funnel_origin origin = qg_funnel_origin_of(instance->tile);
            const qg_funnel next = qg_funnel_advance(bends, before, &portal, &origin, 1, at + 1);
            walk->funnels.items[walk->funnels.count++] = next;
            certain = next.apex;
        } else {
            certain = qg_funnel_tangent(bends->items, before, stretch.to);
        }
        while (certain > before.apex &&
               !(flips_left > 0 &&
                 flip_bend(route, filter, &bends->items[certain], stretch.last, memory)))
            certain = bends->items[certain].before;
        if (certain > before.apex) {
            flips_left--;
            stretch = qg_route_stretch(route, index);
            walk->funnels.count = bends->items[certain].tag - stretch.first;
        } else if (at == stretch.last) {
            return;
        }
    }
}

bool qg_route_straighten(qg_route *route, const qg_compiled_filter *filter, qg_taut_walk *walk,
                         qg_arena *memory) {
    for (uint32_t i = 0; i <= route->crossings.count && !memory->failed; i++)
        pull_stretch(route, i, filter, walk, memory);
    return !memory->failed;
}
