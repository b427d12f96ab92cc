/* edge_kind.c: says what lies beyond an edge, from the portals on it and from what the bake
 * recorded (runtime/mesh/edge_gap.h). */
#include "runtime/query/edge_kind.h"

#include "runtime/mesh/edge_gap.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/query.h"
#include "runtime/query/unloaded.h"

#define INSET 1e-3 /* of an edge or a wall: how far within its ends they are asked about */

/* Returns what lies beyond edge `edge` of polygon `id`, which runs from `a` to `b`. */
static qg_edge_kind kind_of(const qg_snapshot *world, uint32_t id, uint32_t edge, qg_point a,
                            qg_point b, double fraction) {
    fraction = qg_clamp(fraction, INSET, 1 - INSET);
    const qg_tile_instance *instance = qg_instance_of(world->map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
        if (p->edge == edge &&
            qg_nearest_fraction(a, b, qg_tile_point(instance->tile, p->ax, p->az)) <= fraction &&
            qg_nearest_fraction(a, b, qg_tile_point(instance->tile, p->bx, p->bz)) >= fraction)
            return QG_EDGE_POLYGON;
    if (qg_borders_unloaded_land(world, qg_lerp(a, b, fraction))) return QG_EDGE_UNKNOWN;
    switch (qg_gap_beyond(world->map, id, edge, fraction).end) {
    case QG_GAP_WALL: return QG_EDGE_WALL;
    case QG_GAP_DROP: return QG_EDGE_DROP;
    case QG_GAP_FLOOR: return QG_EDGE_NARROW;
    default: return QG_EDGE_UNKNOWN;
    }
}

qg_edge_kind qg_edge_kind_at(const qg_snapshot *world, uint32_t id, qg_point on, qg_point p) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(world->map, id, corners);
    uint32_t edge = 0;
    double least = HUGE_VAL;
    for (uint32_t k = 0; k < count; k++) {
        const qg_point a = corners[k], b = corners[(k + 1) % count];
        const double off = qg_plan_distance2(qg_lerp(a, b, qg_nearest_fraction(a, b, on)), on);
        if (off >= least) continue;
        least = off;
        edge = k;
    }
    const qg_point a = corners[edge], b = corners[edge + 1 < count ? edge + 1 : 0];
    return kind_of(world, id, edge, a, b, qg_nearest_fraction(a, b, qg_lerp(p, on, 2 * INSET)));
}

qg_edge_kind qg_wall_kind(const qg_world *world, const qg_wall *wall) {
    if (!world || !wall || !qg_is_finite_point(wall->from) || !qg_is_finite_point(wall->to) ||
        !qg_is_finite_point(wall->nearest))
        return QG_EDGE_UNKNOWN;
    const qg_snapshot *now = qg_world_pin(world);
    const qg_scale scale = now->map->scale;
    const uint32_t id = qg_world_polygon(now, wall->polygon);
    const qg_point middle = qg_lerp(qg_point_from_metres(scale, wall->from),
                                    qg_point_from_metres(scale, wall->to), 0.5);
    const qg_edge_kind kind =
        id == QG_NONE
            ? QG_EDGE_UNKNOWN
            : qg_edge_kind_at(now, id, middle, qg_point_from_metres(scale, wall->nearest));
    qg_snapshot_release(now);
    return kind;
}

qg_edge_kind qg_polygon_edge_kind(const qg_world *world, qg_polygon_id polygon, uint32_t edge,
                                  float fraction) {
    if (!world || !(fraction >= 0 && fraction <= 1)) return QG_EDGE_UNKNOWN;
    const qg_snapshot *now = qg_world_pin(world);
    const uint32_t id = qg_world_polygon(now, polygon);
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = id == QG_NONE ? 0 : qg_surface_corners(now->map, id, corners);
    const qg_edge_kind kind =
        edge < count ? kind_of(now, id, edge, corners[edge], corners[(edge + 1) % count], fraction)
                     : QG_EDGE_UNKNOWN;
    qg_snapshot_release(now);
    return kind;
}
