/* separation.c: decides what lies between a position and a point of the mesh (separation.h). The
 * run time has no solids, but each open edge knows how far the real floor goes on beyond it
 * (runtime/mesh/edge_gap.h).
 *
 *                            |#|
 *          mesh        a     |#|  b          a is on the same floor as the mesh, and b is not,
 *     ==============.........|#|.....        though both have the same nearest point.           */
#include "runtime/query/separation.h"

#include "runtime/mesh/edge_gap.h"
#include "runtime/mesh/surface.h"

#define ON_EDGE 1e-6 /* cells */
#define SQRT_2 1.4142135623730951

enum { MAX_FAN = 32 };

/* Where a position is in plan view, seen from a polygon. The later values override the earlier. */
typedef enum plan_side { OVER_FLOOR, PAST_DROP, PAST_WALL, OVER_NEIGHBOUR } plan_side;

static double in_cells(const qg_map *map, float metres) {
    return (double)metres / map->scale.cell;
}

/* Returns how far the mesh may stop from a straight wall or ledge, in cells. */
static double usual_gap(const qg_map *map) {
    return qg_fmax(in_cells(map, map->settings.radius), in_cells(map, map->settings.ledge_radius)) +
           (double)map->settings.max_deviation;
}

static bool segment_holds(qg_point a, qg_point b, qg_point on) {
    return qg_plan_distance2(qg_lerp(a, b, qg_nearest_fraction(a, b, on)), on) <= ON_EDGE * ON_EDGE;
}

/* Compares `p` with the gap of each edge of a polygon that holds `on`, except for the edges in the
 * bit set `skipped`. */
static plan_side side_of_edges(const qg_map *map, uint32_t id, uint32_t skipped, qg_point on,
                               qg_point p) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    plan_side side = OVER_FLOOR;
    for (uint32_t k = 0; k < count; k++) {
        const qg_point a = corners[k], b = corners[(k + 1) % count];
        if (skipped >> k & 1 || !segment_holds(a, b, on)) continue;
        const qg_edge_gap gap = qg_gap_beyond(map, id, k, qg_nearest_fraction(a, b, p));
        const double width = gap.end == QG_GAP_UNKNOWN ? usual_gap(map) + 1 : gap.width;
        if (-qg_signed_area2(a, b, p) <= width * qg_plan_distance(a, b)) continue;
        if (gap.end == QG_GAP_WALL) return PAST_WALL;
        side = PAST_DROP;
    }
    return side;
}

/* Looks at every polygon that holds the place: at a corner, that is a fan of several. */
static plan_side side_of(const qg_access *access, qg_place place, qg_point p,
                         qg_closed_ground closed) {
    const qg_map *map = access->map;
    const double distance = qg_plan_distance(place.at, p);
    if (distance <= qg_float_error(p)) return OVER_FLOOR;
    uint32_t fan[MAX_FAN] = {place.id}, count = 1;
    plan_side side = OVER_FLOOR;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 &&
            qg_plan_distance(qg_surface_closest_in_plan(map, fan[i], p), p) < distance - ON_EDGE)
            return OVER_NEIGHBOUR;
        const qg_tile_instance *instance = qg_instance_of(map, fan[i]);
        const qg_portal_span portals = qg_instance_portals(instance, fan[i]);
        uint32_t portal_edges = 0;
        for (const qg_portal *portal = portals.first; portal < portals.end; portal++) {
            if (!segment_holds(qg_tile_point(instance->tile, portal->ax, portal->az),
                               qg_tile_point(instance->tile, portal->bx, portal->bz), place.at))
                continue;
            portal_edges |= 1U << portal->edge;
            uint32_t known = 0;
            while (known < count && fan[known] != portal->to) known++;
            if (known == count && count < MAX_FAN &&
                (closed == QG_ALLOW_CLOSED || qg_is_open(access, portal->to)))
                fan[count++] = portal->to;
        }
        const plan_side here = side_of_edges(map, fan[i], portal_edges, place.at, p);
        if (here > side) side = here;
    }
    return side;
}

/* Returns by how much the ground may rise or fall between the mesh's edge and `p`, in cells. */
static double slope_allowance(const qg_map *map, qg_place place, qg_point p) {
    return qg_fmin(qg_plan_distance(place.at, p), in_cells(map, map->settings.height) / 3);
}

qg_separation qg_separation_of(const qg_access *access, qg_place place, qg_point p,
                               qg_closed_ground closed) {
    const qg_map *map = access->map;
    const plan_side side = side_of(access, place, p, closed);
    if (side == OVER_NEIGHBOUR) return QG_NOT_NEAREST;
    if (side == PAST_DROP) return QG_PAST_THE_EDGE;
    const double above = p.y - place.at.y, slope = slope_allowance(map, place, p);
    if (-above > in_cells(map, map->settings.step) + slope) return QG_UNDERNEATH;
    if (side == PAST_WALL) return QG_PAST_THE_EDGE;
    return above > in_cells(map, map->settings.height) + slope ? QG_HIGH_ABOVE : QG_SAME_FLOOR;
}

bool qg_is_at(const qg_access *access, qg_place place, qg_point p, qg_closed_ground closed) {
    const qg_map *map = access->map;
    /* The mesh's heights are true to within about two cell heights. */
    const double above = p.y - place.at.y;
    const double error =
        2 * in_cells(map, map->settings.cell_height) + slope_allowance(map, place, p);
    if (!access->rise_is_given && (above > in_cells(map, map->settings.height) + error ||
                                   -above > in_cells(map, map->settings.step) + error))
        return false;
    /* Of all the points beside walls that meet squarely, the corner is farthest from the mesh. */
    return access->reach_is_given ||
           (qg_plan_distance(place.at, p) <= SQRT_2 * (usual_gap(map) + 1) + qg_float_error(p) &&
            side_of(access, place, p, closed) == OVER_FLOOR);
}
