/* edge_gap.c: looks up the gap beyond an open edge (edge_gap.h), and says whether a position is
 * within it. */
#include "runtime/mesh/edge_gap.h"

#include "runtime/mesh/surface.h"

/* These are in cells. */
#define ON_EDGE 1e-6
#define ON_END 0.01    /* a point this near to a gap's end is past it, so rounding cannot decide */
#define FACE_DEPTH 0.5 /* a wall's face is most likely this far before the gap's end */
#define RECESS 1.5     /* a gap that is this much wider than the one beside it is a recess */
#define RECESS_SIDE 0.75 /* by which a recess may reach into the run beside it */

enum { MAX_FAN = 32 }; /* a fan is the polygons round one corner */

double qg_widest_gap(const qg_settings *settings, qg_scale scale) {
    return qg_fmax((double)(settings->height + 2 * settings->radius) / scale.cell,
                   (double)settings->ledge_radius / scale.cell + (double)settings->max_deviation +
                       3);
}

double qg_gap_unit(const qg_settings *settings, qg_scale scale) {
    /* The unit is doubled until a byte can hold the widest gap, with two cells to spare. */
    const double most = qg_widest_gap(settings, scale) + 2;
    double unit = 1.0 / 16;
    while (unit * UINT8_MAX < most) unit *= 2;
    return unit;
}

qg_edge_gap qg_gap_beyond(const qg_map *map, uint32_t id, uint32_t edge, double fraction) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t index = id - instance->first_id;
    const qg_gap_run *run = tile->gaps + qg_tile_item(tile, tile->first_gap, index);
    const qg_gap_run *end = tile->gaps + qg_tile_item(tile, tile->first_gap, index + 1);
    while (run < end && qg_run_edge(*run) < edge) run++;
    if (run == end || qg_run_edge(*run) != edge) return (qg_edge_gap){QG_GAP_UNKNOWN, true, 0};
    /* Find the last run that starts before the fraction, or else the first, and where it ends. */
    double to = 1;
    for (; run + 1 < end && qg_run_edge(run[1]) == edge; run++) {
        if (qg_edge_fraction(run[1].position) <= fraction) continue;
        to = qg_edge_fraction(run[1].position);
        break;
    }
    const double from = qg_edge_fraction(run->position);
    const double width =
        qg_mix(run->widths[0], run->widths[1], to > from ? (fraction - from) / (to - from) : 0);
    return (qg_edge_gap){(qg_gap_end)(run->head % QG_ROUGH_RUN), run->head & QG_ROUGH_RUN,
                         qg_fmax(width, 0) * qg_gap_unit(&map->settings, map->scale)};
}

double qg_usual_gap(const qg_map *map) {
    return qg_fmax(map->settings.radius, map->settings.ledge_radius) / map->scale.cell +
           (double)map->settings.max_deviation;
}

static bool segment_holds(qg_point a, qg_point b, qg_point on) {
    return qg_plan_distance2(qg_lerp(a, b, qg_nearest_fraction(a, b, on)), on) <= ON_EDGE * ON_EDGE;
}

/* Compares `p` with the gap of the edge from `a` to `b`. */
static qg_plan_side side_of_edge(const qg_map *map, uint32_t id, uint32_t edge, qg_point a,
                                 qg_point b, qg_point p) {
    const double length = qg_plan_distance(a, b), out = -qg_signed_area2(a, b, p) / length,
                 along = ((p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z)) / length;
    const qg_edge_gap gap = qg_gap_beyond(map, id, edge, along / length);
    const double past = out - (gap.end == QG_GAP_UNKNOWN ? qg_usual_gap(map) + 1 : gap.width);
    if (gap.end != QG_GAP_WALL) return past > 0 ? QG_PAST_DROP : QG_OVER_FLOOR;
    if (past < -ON_END) return past > -FACE_DEPTH - gap.is_rough ? QG_AT_FACE : QG_OVER_FLOOR;
    /* The cells at the side of a recess count as wall, though they may be nearly all floor. */
    for (int way = -1; way <= 1; way += 2) {
        const double beside = along + way * RECESS_SIDE;
        if (qg_gap_beyond(map, id, edge, beside / length).width > qg_fmax(out, gap.width + RECESS))
            return QG_AT_FACE;
    }
    return QG_PAST_WALL;
}

/* Compares `p` with the gap of each edge of a polygon that holds `on`, except for the edges in the
 * bit set `skipped`. */
static qg_plan_side side_of_edges(const qg_map *map, uint32_t id, uint32_t skipped, qg_point on,
                                  qg_point p) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    qg_plan_side side = QG_OVER_FLOOR;
    for (uint32_t k = 0; k < count; k++) {
        const qg_point a = corners[k], b = corners[(k + 1) % count];
        if (skipped >> k & 1 || !segment_holds(a, b, on)) continue;
        const qg_plan_side here = side_of_edge(map, id, k, a, b, p);
        if (here > side) side = here;
    }
    return side;
}

/* Looks at every polygon that holds the place: at a corner, that is a fan of several. */
qg_plan_side qg_plan_side_of(const qg_map *map, uint32_t id, qg_point on, qg_point p,
                             bool (*is_open)(const void *context, uint32_t id),
                             const void *context) {
    const double distance = qg_plan_distance(on, p);
    if (distance <= ON_EDGE) return QG_OVER_FLOOR;
    uint32_t fan[MAX_FAN] = {id}, count = 1;
    qg_plan_side side = QG_OVER_FLOOR;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 &&
            qg_plan_distance(qg_surface_closest_in_plan(map, fan[i], p), p) < distance - ON_EDGE)
            return QG_OVER_NEIGHBOUR;
        const qg_tile_instance *instance = qg_instance_of(map, fan[i]);
        const qg_portal_span portals = qg_instance_portals(instance, fan[i]);
        uint32_t portal_edges = 0;
        for (const qg_portal *portal = portals.first; portal < portals.end; portal++) {
            if (!segment_holds(qg_tile_point(instance->tile, portal->ax, portal->az),
                               qg_tile_point(instance->tile, portal->bx, portal->bz), on))
                continue;
            portal_edges |= 1U << portal->edge;
            uint32_t known = 0;
            while (known < count && fan[known] != portal->to) known++;
            if (known == count && count < MAX_FAN && (!is_open || is_open(context, portal->to)))
                fan[count++] = portal->to;
        }
        const qg_plan_side here = side_of_edges(map, fan[i], portal_edges, on, p);
        if (here > side) side = here;
    }
    return side;
}
