/* link_bounds.c: computes an arc's bounds from the displacement between take-off and landing.
 * That varies linearly across the width, so its values at the two sides determine the extremes. */
#include "runtime/mesh/link_bounds.h"

/* Returns the vector from take-off to landing at `across`. */
static qg_point displacement_at(const qg_link *link, qg_scale scale, double across) {
    const qg_point from = qg_link_end(link->from, scale, across);
    const qg_point to = qg_link_end(link->to, scale, across);
    return (qg_point){to.x - from.x, to.y - from.y, to.z - from.z};
}

/* Returns a length in subcells. Each end of an arc lies in one tile, so its measures all fit. */
static int32_t in_subcells(double cells) {
    return qg_round(cells * QG_SUBCELLS);
}

qg_link_bounds qg_link_bounds_of(const qg_link *link, qg_range part, const qg_tile *tile,
                                 qg_scale scale) {
    const qg_point zero = {0, 0, 0};
    const qg_point a = displacement_at(link, scale, part.low),
                   b = displacement_at(link, scale, part.high);
    /* Find the least change of height, which is 0 if the two sides differ in sign, and the least
     * and greatest distances in plan view. */
    const double rise = qg_fmax(qg_fmax(qg_fmin(a.y, b.y), -qg_fmax(a.y, b.y)), 0);
    const double nearest2 = qg_plan_distance2(zero, qg_lerp(a, b, qg_nearest_fraction(a, b, zero)));
    const double farthest2 = qg_fmax(qg_plan_distance2(zero, a), qg_plan_distance2(zero, b));
    const qg_point from = qg_link_end(link->from, scale, (part.low + part.high) / 2);
    const qg_point to = qg_link_end(link->to, scale, (part.low + part.high) / 2);
    const qg_point from_side = qg_link_end(link->from, scale, part.high);
    const qg_point to_side = qg_link_end(link->to, scale, part.high);
    const double x = tile->x * QG_TILE_CELLS, z = tile->z * QG_TILE_CELLS;
    /* The length is least where both are least. A change of height adds least to the length
     * where the distance in plan view is greatest. */
    return (qg_link_bounds){
        .to_x = (float)(to.x - x),
        .to_z = (float)(to.z - z),
        .takeoff_x = (uint16_t)in_subcells(from.x - x),
        .takeoff_z = (uint16_t)in_subcells(from.z - z),
        .from_half = {(int16_t)in_subcells(from_side.x - from.x),
                      (int16_t)in_subcells(from_side.z - from.z)},
        .to_half = {(int16_t)in_subcells(to_side.x - to.x), (int16_t)in_subcells(to_side.z - to.z)},
        .length = (float)sqrt(nearest2 + rise * rise),
        .excess_length = (float)(sqrt(farthest2 + rise * rise) - sqrt(farthest2)),
        .kind = link->kind,
        .other_move = (uint8_t)qg_link_other_move(link)};
}
