/* snap.c: finds the point of the mesh that a caller's position stands for (snap.h).
 *
 * A character's position is at its feet or somewhat above them, so the floor that it is over comes
 * first, even if another is nearer through a wall or a ceiling (separation.h). Failing that, the
 * nearest floor wins. The mesh is only near the true ground, so a floor within a step is as good as
 * level, and beyond that a floor overhead counts as twice as far as one below.
 *
 * Floats cannot land exactly on a slanted edge. A point within a rounding error of a polygon
 * therefore counts as on it, and keeps its x and z: that is why snapping twice changes nothing. */
#include "runtime/query/snap.h"

#include "runtime/mesh/surface.h"
#include "runtime/query/separation.h"

#define TIE_BREAK 1e-6  /* the weight of height within a step: it only chooses among equals */
#define CLOSED_TIE 1e-4 /* square cells added for closed ground: on a border, open ground wins */

enum { FIRST_MARGIN = 16 }; /* cells: how far qg_find_nearest() looks at first */

static double step_of(const qg_map *map) {
    return (double)map->settings.step / map->scale.cell;
}

double qg_snap_score(const qg_map *map, qg_point p, qg_point on) {
    const double plan2 = qg_plan_distance2(p, on), tolerance = qg_float_error(p), up = on.y - p.y;
    const double beyond = qg_fmax(fabs(up) - step_of(map), 0) * (up > 0 ? 2 : 1);
    return (plan2 > tolerance * tolerance ? plan2 : 0) + beyond * beyond + TIE_BREAK * up * up;
}

bool qg_polygon_contains(const qg_map *map, uint32_t id, qg_point p, double slack) {
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, id);
    const qg_point local = {p.x - vertices.origin.x, 0, p.z - vertices.origin.z};
    qg_point a = qg_vertex_point(&vertices, vertices.count - 1), b;
    for (uint32_t k = 0; k < vertices.count; k++, a = b) {
        b = qg_vertex_point(&vertices, k);
        const double turn = qg_signed_area2(a, b, local);
        if (turn < 0 && turn < -slack * (fabs(b.x - a.x) + fabs(b.z - a.z))) return false;
    }
    return true;
}

/* Returns the corner of a polygon that `p` is at, as an index into the tile, or QG_NONE. */
static inline uint32_t corner_at(const qg_tile *tile, uint32_t index, qg_point p) {
    if (!qg_may_be_corner(p)) return QG_NONE;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const double x = (p.x - origin.x) * QG_SUBCELLS, z = (p.z - origin.z) * QG_SUBCELLS;
    const double slack = qg_corner_slack(p) * QG_SUBCELLS;
    for (uint32_t c = tile->first_corner[index]; c < tile->first_corner[index + 1]; c++)
        if (qg_fmax(fabs(x - tile->corner_x[c]), fabs(z - tile->corner_z[c])) <= slack) return c;
    return QG_NONE;
}

/* Returns the height that snapping gives a point of a polygon. At a corner, where every bend of a
 * path is, that is the corner's own height, which takes no search. */
static double snapped_height(const qg_map *map, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t corner = corner_at(instance->tile, id - instance->first_id, p);
    return corner == QG_NONE ? qg_surface_height(map, id, p)
                             : qg_corner_point(map, instance->tile, corner).y;
}

typedef struct snap_search {
    const qg_access *access;
    qg_point p;
    qg_closed_ground closed;
    qg_place best[QG_SEPARATIONS]; /* of each kind; valid only if its score is finite */
    double score[QG_SEPARATIONS];
} snap_search;

/* Sets `*on` to the point of a polygon nearest to `p`, unless that is farther than `reach` in plan
 * view. The cheap tests come first, and the height last. */
static bool comes_within(const qg_map *map, uint32_t id, qg_point p, double reach, qg_point *on) {
    if (!qg_polygon_contains(map, id, p, reach)) return false;
    *on = qg_surface_closest_in_plan(map, id, p);
    const double plan2 = qg_plan_distance2(p, *on), tolerance = qg_float_error(p);
    if (plan2 > reach * reach) return false;
    on->y = snapped_height(map, id, plan2 > tolerance * tolerance ? *on : p);
    return true;
}

/* Scores every polygon within `reach` and `rise` of the point, and keeps the best of each kind. */
static void try_within(snap_search *s, double reach, double rise) {
    const qg_map *map = s->access->map;
    const qg_point p = s->p;
    qg_box_iterator walk =
        qg_box_iterator_start(map, (qg_point){p.x - reach, p.y - rise, p.z - reach},
                              (qg_point){p.x + reach, p.y + rise, p.z + reach});
    while (qg_box_iterator_next(&walk)) {
        qg_point on;
        const bool open = qg_is_open(s->access, walk.id);
        if (!open && s->closed == QG_SKIP_CLOSED) continue;
        if (!comes_within(map, walk.id, p, reach, &on) || fabs(on.y - p.y) > rise) continue;
        const double score = qg_snap_score(map, p, on) + (open ? 0 : CLOSED_TIE);
        if (score >= s->score[QG_SAME_FLOOR]) continue;
        const qg_place place = {on, walk.id};
        const qg_separation kind = qg_separation_of(s->access, place, p, s->closed);
        if (score >= s->score[kind]) continue;
        s->score[kind] = score;
        s->best[kind] = place;
        /* Nothing farther away than this can be better. */
        if (kind == QG_SAME_FLOOR) reach = qg_fmin(reach, sqrt(score) + qg_float_error(p));
    }
}

static bool has_found(const snap_search *s, qg_separation kind) {
    return s->score[kind] < HUGE_VAL;
}

/* Returns true if the position is between the best floor that it is surely over, and one on the
 * same level from which a thin wall may part it. */
static bool is_at_thin_wall(const snap_search *s) {
    if (!has_found(s, QG_SAME_FLOOR)) return false;
    const qg_point p = s->p, a = s->best[QG_SAME_FLOOR].at, b = s->best[QG_AT_A_WALL].at;
    return fabs(a.y - b.y) <= step_of(s->access->map) &&
           (a.x - p.x) * (b.x - p.x) + (a.z - p.z) * (b.z - p.z) < 0;
}

/* Chooses among the best places of each kind of separation. */
static qg_place choose_place(const snap_search *s) {
    if (s->score[QG_AT_A_WALL] < s->score[QG_SAME_FLOOR] && !is_at_thin_wall(s))
        return s->best[QG_AT_A_WALL];
    if (has_found(s, QG_SAME_FLOOR)) return s->best[QG_SAME_FLOOR];
    /* A position in the air belongs to the floor below it, however near the ceiling it is. But it
     * may also be inside a solid on the storey above, so a nearer edge wins over both. */
    qg_separation kind = has_found(s, QG_HIGH_ABOVE) ? QG_HIGH_ABOVE : QG_UNDERNEATH;
    if (s->score[QG_PAST_THE_EDGE] < s->score[kind]) kind = QG_PAST_THE_EDGE;
    if (!has_found(s, kind)) kind = QG_NOT_NEAREST;
    return has_found(s, kind) ? s->best[kind] : QG_NOWHERE;
}

/* Returns the place for a position that is well inside an open polygon, and at about its height, as
 * most are. Floors are a body's height apart, so no other could be better. Otherwise it returns
 * QG_NOWHERE. */
static qg_place snap_straight_down(const qg_access *access, qg_point p) {
    const qg_map *map = access->map;
    if (!(fabs(p.x) + fabs(p.z) < 2.0 * QG_MAX_CELL)) return QG_NOWHERE;
    const int32_t x = qg_round_down(p.x), z = qg_round_down(p.z);
    const qg_tile_instance *instance =
        qg_map_instance_at(map, x >> QG_TILE_BITS, z >> QG_TILE_BITS);
    if (!instance) return QG_NOWHERE;
    const qg_tile *tile = instance->tile;
    const double below = qg_fmin((double)map->settings.height / 3 / map->scale.cell, access->rise);
    const double low = p.y - below, high = p.y + qg_fmin(below, step_of(map));
    const double unit = map->scale.height_unit, margin = 3 * qg_corner_slack(p);
    const int32_t band_x = (x >> QG_BAND_BITS) & (QG_BANDS - 1),
                  band_z = (z >> QG_BAND_BITS) & (QG_BANDS - 1);
    for (uint32_t word = 0; word < tile->polygon_bands.words; word++)
        for (uint64_t bits = qg_band_index_at(&tile->polygon_bands, word, band_x, band_z); bits;
             bits &= bits - 1) {
            const uint32_t index = word * 64 + qg_lowest_bit(bits), id = instance->first_id + index;
            if (tile->low[index] * unit > high || tile->high[index] * unit < low) continue;
            const qg_polygon_vertices vertices = qg_instance_vertices(instance, id);
            if (!qg_is_well_inside(&vertices, p, margin)) continue;
            const double y = qg_surface_height(map, id, p);
            if (y >= low && y <= high && qg_instance_is_live(instance, index) &&
                qg_is_open(access, id))
                return (qg_place){{p.x, y, p.z}, id};
        }
    return QG_NOWHERE;
}

qg_place qg_snap(const qg_access *access, qg_point p, qg_closed_ground closed) {
    const qg_place below = snap_straight_down(access, p);
    if (below.id != QG_NONE) return below;
    snap_search s;
    s.access = access;
    s.p = p;
    s.closed = closed;
    for (int kind = 0; kind < QG_SEPARATIONS; kind++) s.score[kind] = HUGE_VAL;
    const double tolerance = qg_float_error(p), rise = access->rise + fabs(p.y) * 0x1p-23 + 1e-6;
    /* Look straight up and down first, which is quicker. */
    try_within(&s, tolerance, rise);
    if (!has_found(&s, QG_SAME_FLOOR) && access->reach > tolerance)
        try_within(&s, access->reach, rise);
    return choose_place(&s);
}

qg_place qg_search_place(const qg_access *access, qg_point p, uint32_t id) {
    const qg_map *map = access->map;
    if (id != QG_NONE && qg_polygon_contains(map, id, p, qg_float_error(p)) &&
        (qg_is_about_level(map, id, p) ||
         fabs(qg_surface_height(map, id, p) - p.y) <= step_of(map) + 1))
        return (qg_place){p, id};
    return qg_snap(access, p, QG_ALLOW_CLOSED);
}

/* True if another piece of its tile may hold a point of a polygon, to within `slack`, or if the
 * point is so near the tile's side that another tile may. This is quick, and nearly always false.
 */
static bool may_be_shared(const qg_map *map, qg_place place, double slack) {
    const qg_tile_instance *instance = qg_instance_of(map, place.id);
    const qg_tile *tile = instance->tile;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const double x = place.at.x - origin.x, z = place.at.z - origin.z;
    if (slack > 1 || qg_fmin(x, z) <= slack || qg_fmax(x, z) >= QG_TILE_CELLS - slack) return true;
    const qg_band_index *bands = &tile->polygon_bands;
    const qg_band_range along_x = {(int32_t)(x - slack) >> QG_BAND_BITS,
                                   (int32_t)(x + slack) >> QG_BAND_BITS},
                        along_z = {(int32_t)(z - slack) >> QG_BAND_BITS,
                                   (int32_t)(z + slack) >> QG_BAND_BITS};
    const uint32_t own = place.id - instance->first_id;
    const double half_height =
        (double)map->settings.height / (2 * map->scale.height_unit * map->scale.cell);
    for (uint32_t word = 0; word < bands->words; word++)
        for (uint64_t bits = qg_band_index_in_box(bands, word, along_x, along_z); bits;
             bits &= bits - 1) {
            const uint32_t index = word * 64 + qg_lowest_bit(bits);
            const int32_t apart =
                qg_max(tile->low[index] - tile->high[own], tile->low[own] - tile->high[index]);
            /* The first two tests are made with one branch, which is then seldom taken. */
            if ((tile->piece[index] != tile->piece[own]) & (apart <= half_height) &&
                qg_instance_is_live(instance, index) &&
                qg_polygon_contains(map, instance->first_id + index, place.at, 2 * slack))
                return true;
        }
    return false;
}

/* True if a polygon of another island also holds `place`, to within a rounding error. */
static bool is_shared_by_islands(const qg_map *map, qg_place place) {
    const double slack = 2 * qg_float_error(place.at);
    if (!may_be_shared(map, place, 2 * slack)) return false;
    const qg_point p = qg_surface_closest(map, place.id, place.at);
    const double rise = (double)map->settings.height / map->scale.cell / 2;
    const uint32_t island = qg_island_of(map, place.id);
    qg_box_iterator walk =
        qg_box_iterator_start(map, (qg_point){p.x - slack, p.y - rise, p.z - slack},
                              (qg_point){p.x + slack, p.y + rise, p.z + slack});
    qg_point on;
    while (qg_box_iterator_next(&walk))
        if (qg_island_of(map, walk.id) != island && comes_within(map, walk.id, p, slack, &on) &&
            fabs(on.y - p.y) <= rise)
            return true;
    return false;
}

qg_place qg_keep_to_island(const qg_map *map, qg_place place) {
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, place.id);
    if (qg_is_well_inside(&vertices, place.at, 3 * qg_corner_slack(place.at)) ||
        !is_shared_by_islands(map, place))
        return place;
    const qg_point middle = qg_polygon_middle(map, place.id, place.at.y);
    /* Try ever larger steps toward the polygon's middle. */
    qg_place moved = place;
    double share = qg_float_error(place.at) / qg_plan_distance(place.at, middle);
    do {
        share = qg_fmin(2 * share, 1);
        moved.at = qg_lerp(place.at, middle, share);
    } while (share < 1 && is_shared_by_islands(map, moved));
    return moved;
}

qg_vec3 qg_position_near_corner(const qg_map *map, uint32_t id, float x, float z) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    qg_vec3 position = {x, 0, z};
    const qg_place place = {qg_point_from_metres(map->scale, position), id};
    const uint32_t corner = corner_at(instance->tile, id - instance->first_id, place.at);
    double y;
    if (corner == QG_NONE) {
        y = qg_surface_height(map, id, place.at);
    } else if (is_shared_by_islands(map, place)) {
        position = qg_rounded_position(map, qg_keep_to_island(map, place).at);
        y = snapped_height(map, id, qg_point_from_metres(map->scale, position));
    } else {
        y = qg_corner_point(map, instance->tile, corner).y;
    }
    position.y = (float)(y * map->scale.cell);
    return position;
}

qg_spot qg_spot_near(const qg_map *map, qg_place place, qg_vec3 given) {
    const qg_point p = qg_point_from_metres(map->scale, given);
    if (place.id == QG_NONE ||
        qg_plan_distance2(p, place.at) > qg_float_error(p) * qg_float_error(p))
        return qg_spot_of(map, place);
    given.y = qg_point_to_metres(map->scale, place.at).y;
    return (qg_spot){qg_polygon_handle(map, place.id), given, qg_attributes_of(map, place.id).area};
}

static double score_of(const qg_nearest_search *nearest, const qg_map *map, qg_point p,
                       qg_point on) {
    return nearest->by_storey ? qg_snap_score(map, p, on)
                              : qg_plan_distance2(p, on) + (on.y - p.y) * (on.y - p.y);
}

/* Returns a lower bound on the score of every point of a polygon, from the box around it. */
static double least_score(const qg_nearest_search *nearest, const qg_map *map,
                          const qg_tile_instance *instance, uint32_t id, qg_point p) {
    const qg_polygon_vertices vertices = qg_instance_vertices(instance, id);
    qg_bounds b = QG_NO_BOUNDS;
    for (uint32_t k = 0; k < vertices.count; k++)
        b = qg_bounds_join(b, qg_bounds_around(vertices.x[k], vertices.z[k], 0));
    const uint32_t index = id - instance->first_id;
    const qg_point low = qg_tile_point(instance->tile, b.low_x, b.low_z),
                   high = qg_tile_point(instance->tile, b.high_x, b.high_z);
    const qg_point in_box = {qg_clamp(p.x, low.x, high.x),
                             qg_clamp(p.y, instance->tile->low[index] * map->scale.height_unit,
                                      instance->tile->high[index] * map->scale.height_unit),
                             qg_clamp(p.z, low.z, high.z)};
    return score_of(nearest, map, p, in_box);
}

/* Tries the wanted polygons within `reach` of `p` in plan view, and returns true if one improves
 * the score. */
static bool search_box(qg_nearest_search *nearest, const qg_map *map, qg_point p, double reach) {
    const qg_bounds b = nearest->bounds;
    const qg_point low = {qg_fmax(p.x - reach, b.low_x), -HUGE_VAL, qg_fmax(p.z - reach, b.low_z)};
    const qg_point high = {qg_fmin(p.x + reach, b.high_x), HUGE_VAL,
                           qg_fmin(p.z + reach, b.high_z)};
    bool found = false;
    qg_box_iterator walk = qg_box_iterator_start(map, low, high);
    if (nearest->is_on_one_island) walk.island = nearest->island;
    while (qg_box_iterator_next(&walk)) {
        if (least_score(nearest, map, walk.instance, walk.id, p) >= nearest->score ||
            !nearest->wanted(nearest->context, walk.id))
            continue;
        qg_point on = qg_surface_closest_in_plan(map, walk.id, p);
        if (qg_plan_distance2(on, p) > nearest->score + qg_float_error(p)) continue;
        on.y = snapped_height(map, walk.id, on);
        const double score = score_of(nearest, map, p, on);
        if (score >= nearest->score) continue;
        nearest->score = score;
        nearest->found = (qg_place){on, walk.id};
        found = true;
    }
    return found;
}

/* Looks in ever larger boxes, until one holds all that could be nearer than the best so far. */
bool qg_find_nearest(qg_nearest_search *nearest, const qg_map *map, qg_point p) {
    const qg_bounds b = nearest->bounds;
    if (b.low_x > b.high_x) return false;
    const double outside = qg_fmax(qg_fmax(b.low_x - p.x, p.x - b.high_x),
                                   qg_fmax(qg_fmax(b.low_z - p.z, p.z - b.high_z), 0));
    const double across = qg_max(b.high_x - b.low_x, b.high_z - b.low_z);
    bool found = false;
    for (uint64_t margin = FIRST_MARGIN;; margin *= 3) {
        const double reach = qg_fmin(outside * (1 + 1e-9) + (double)margin, sqrt(nearest->score));
        found |= search_box(nearest, map, p, reach);
        if (sqrt(nearest->score) <= reach || (double)margin >= across) return found;
    }
}
