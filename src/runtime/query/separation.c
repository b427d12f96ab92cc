/* separation.c: decides what lies between a position and a point of the mesh (separation.h). The
 * run time has no solids, but each open edge knows how far the real floor goes on beyond it
 * (runtime/mesh/edge_gap.h).
 *
 *                            |#|
 *          mesh        a     |#|  b          a is on the same floor as the mesh, and b is not,
 *     ==============.........|#|.....        though both have the same nearest point.           */
#include "runtime/query/separation.h"

#include "runtime/mesh/edge_gap.h"

#define SQRT_2 1.4142135623730951

static double in_cells(const qg_map *map, float metres) {
    return (double)metres / map->scale.cell;
}

static bool is_open(const void *access, uint32_t id) {
    return qg_is_open(access, id);
}

static qg_plan_side side_of(const qg_access *access, qg_place place, qg_point p,
                            qg_closed_ground closed) {
    if (qg_plan_distance(place.at, p) <= qg_float_error(p)) return QG_OVER_FLOOR;
    return qg_plan_side_of(access->map, place.id, place.at, p,
                           closed == QG_SKIP_CLOSED ? is_open : NULL, access);
}

/* Returns by how much the ground may rise or fall between the mesh's edge and `p`, in cells. */
static double slope_allowance(const qg_map *map, qg_place place, qg_point p) {
    return qg_fmin(qg_plan_distance(place.at, p), in_cells(map, map->settings.height) / 3);
}

qg_separation qg_separation_of(const qg_access *access, qg_place place, qg_point p,
                               qg_closed_ground closed) {
    const qg_map *map = access->map;
    const qg_plan_side side = side_of(access, place, p, closed);
    if (side == QG_OVER_NEIGHBOUR) return QG_NOT_NEAREST;
    if (side == QG_PAST_DROP) return QG_PAST_THE_EDGE;
    const double above = p.y - place.at.y, slope = slope_allowance(map, place, p);
    if (-above > in_cells(map, map->settings.step) + slope) return QG_UNDERNEATH;
    if (side == QG_PAST_WALL) return QG_PAST_THE_EDGE;
    if (above > in_cells(map, map->settings.height) + slope) return QG_HIGH_ABOVE;
    return side == QG_AT_FACE ? QG_AT_A_WALL : QG_SAME_FLOOR;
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
           (qg_plan_distance(place.at, p) <= SQRT_2 * (qg_usual_gap(map) + 1) + qg_float_error(p) &&
            side_of(access, place, p, closed) <= QG_AT_FACE);
}
