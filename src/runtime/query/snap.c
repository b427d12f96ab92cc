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

enum { FIRST_MARGIN = 16 }; /* cells */

static double step_of(const qg_map *map) {
    return (double)map->settings.step / map->scale.cell;
}

double qg_snap_score(const qg_map *map, qg_point p, qg_point on) {
    const double plan2 = qg_plan_distance2(p, on), tolerance = qg_float_error(p), up = on.y - p.y;
    const double beyond = qg_fmax(fabs(up) - step_of(map), 0) * (up > 0 ? 2 : 1);
    return (plan2 > tolerance * tolerance ? plan2 : 0) + beyond * beyond + TIE_BREAK * up * up;
}

typedef enum containment { INSIDE, NEAR_EDGE, OUTSIDE } containment;

/* Classifies `p` against a polygon in plan view. NEAR_EDGE means that it is outside, but beyond no
 * edge by more than about `slack` cells. */
static inline containment containment_of(const qg_polygon_vertices *vertices, qg_point p,
                                         double slack) {
    const qg_point local = {p.x - vertices->origin.x, 0, p.z - vertices->origin.z};
    containment where = INSIDE;
    qg_point a = qg_vertex_point(vertices, vertices->count - 1), b;
    for (uint32_t k = 0; k < vertices->count; k++, a = b) {
        b = qg_vertex_point(vertices, k);
        const double turn = qg_signed_area2(a, b, local);
        if (turn >= 0) continue;
        if (turn < -slack * (fabs(b.x - a.x) + fabs(b.z - a.z))) return OUTSIDE;
        where = NEAR_EDGE;
    }
    return where;
}

bool qg_polygon_contains(const qg_map *map, uint32_t id, qg_point p, double slack) {
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, id);
    return containment_of(&vertices, p, slack) != OUTSIDE;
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
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, id);
    const containment where = containment_of(&vertices, p, reach);
    if (where == OUTSIDE) return false;
    *on = where == INSIDE ? p : qg_surface_closest_in_plan(map, id, p);
    const double plan2 = qg_plan_distance2(p, *on), tolerance = qg_float_error(p);
    if (plan2 > reach * reach) return false;
    on->y = qg_surface_height(map, id, plan2 > tolerance * tolerance ? *on : p);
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

qg_place qg_snap(const qg_access *access, qg_point p, qg_closed_ground closed) {
    snap_search s;
    s.access = access;
    s.p = p;
    s.closed = closed;
    for (int kind = 0; kind < QG_SEPARATIONS; kind++) s.score[kind] = HUGE_VAL;
    const double tolerance = qg_float_error(p), rise = access->rise + fabs(p.y) * 0x1p-23 + 1e-6;
    /* Most points are over their floor, so look straight up and down first. */
    try_within(&s, tolerance, rise);
    if (!has_found(&s, QG_SAME_FLOOR) && access->reach > tolerance)
        try_within(&s, access->reach, rise);
    return choose_place(&s);
}

/* True if `p`, whose height in metres is `y`, is on polygon `id`: over it, and nearer to it in
 * height than to any other floor. Floors are at least a body's height apart, so the polygon's range
 * of heights usually decides this without a height query. */
static bool is_underfoot(const qg_map *map, uint32_t id, qg_point p, double y) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_polygon_vertices vertices = qg_instance_vertices(instance, id);
    if (containment_of(&vertices, p, qg_float_error(p)) == OUTSIDE) return false;
    const double height_unit = map->scale.height_unit, near = (double)map->settings.height / 3;
    const double low = instance->tile->low[id - instance->first_id] * height_unit * map->scale.cell;
    const double high =
        instance->tile->high[id - instance->first_id] * height_unit * map->scale.cell;
    return (y - low <= 2 * near && high - y <= near) ||
           fabs(qg_surface_height(map, id, p) - p.y) <= step_of(map) + 1;
}

qg_place qg_place_of(const qg_access *access, qg_spot spot) {
    const qg_map *map = access->map;
    const qg_point p = qg_point_from_metres(map->scale, spot.position);
    const uint32_t id = qg_world_polygon(access->world, spot.polygon);
    if (id != QG_NONE && is_underfoot(map, id, p, spot.position.y)) return (qg_place){p, id};
    return qg_snap(access, p, QG_ALLOW_CLOSED);
}

/* Returns the spot at (x, z) on polygon `id`, with the height that snapping would give it. */
static inline qg_spot spot_on_surface(const qg_map *map, uint32_t id, float x, float z) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t index = id - instance->first_id;
    double y = instance->tile->low[index] * map->scale.height_unit;
    if (instance->tile->low[index] != instance->tile->high[index])
        y = qg_surface_height(map, id, qg_point_from_metres(map->scale, (qg_vec3){x, 0, z}));
    const qg_vec3 position = {x, (float)(y * map->scale.cell), z};
    return (qg_spot){qg_polygon_handle(map, id), position, instance->tile->attributes[index].area};
}

/* True if a polygon of another island also holds `place`, to within a rounding error. */
static bool is_shared_by_islands(const qg_map *map, qg_place place) {
    const double slack = 2 * qg_float_error(place.at);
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

static bool is_at_corner(const qg_map *map, qg_place place) {
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, place.id);
    const qg_point local = {place.at.x - vertices.origin.x, 0, place.at.z - vertices.origin.z};
    const double slack = 4 * qg_float_error(place.at);
    for (uint32_t k = 0; k < vertices.count; k++)
        if (qg_plan_distance2(qg_vertex_point(&vertices, k), local) <= slack * slack) return true;
    return false;
}

qg_place qg_keep_to_island(const qg_map *map, qg_place place) {
    if (!is_shared_by_islands(map, place)) return place;
    qg_point corners[QG_MAX_CORNERS], middle = {0, place.at.y, 0};
    const uint32_t count = qg_surface_corners(map, place.id, corners);
    for (uint32_t k = 0; k < count; k++) {
        middle.x += corners[k].x / count;
        middle.z += corners[k].z / count;
    }
    /* Try ever larger steps toward the polygon's middle. */
    qg_place moved = place;
    double share = qg_float_error(place.at) / qg_plan_distance(place.at, middle);
    do {
        share = qg_fmin(2 * share, 1);
        moved.at = qg_lerp(place.at, middle, share);
    } while (share < 1 && is_shared_by_islands(map, moved));
    return moved;
}

/* x and z are volatile because GCC 12's vectorizer drops a rounding that is widened again. */
qg_spot qg_spot_of(const qg_map *map, qg_place place) {
    if (place.id == QG_NONE) return (qg_spot){0};
    if (is_at_corner(map, place)) place = qg_keep_to_island(map, place);
    const qg_vec3 rounded = qg_point_to_metres(map->scale, place.at);
    const volatile float x = rounded.x, z = rounded.z;
    return spot_on_surface(map, place.id, x, z);
}

qg_spot qg_spot_near(const qg_map *map, qg_place place, qg_vec3 given) {
    const qg_point p = qg_point_from_metres(map->scale, given);
    if (place.id == QG_NONE ||
        qg_plan_distance2(p, place.at) > qg_float_error(p) * qg_float_error(p))
        return qg_spot_of(map, place);
    given.y = qg_point_to_metres(map->scale, place.at).y;
    return (qg_spot){qg_polygon_handle(map, place.id), given, qg_attributes_of(map, place.id).area};
}

qg_spot qg_spot_over(const qg_map *map, qg_place place, qg_vec3 given) {
    const qg_point p = qg_point_from_metres(map->scale, given);
    if (qg_plan_distance2(p, place.at) > qg_float_error(p) * qg_float_error(p) ||
        (is_at_corner(map, place) && is_shared_by_islands(map, place)))
        return qg_spot_of(map, place);
    return spot_on_surface(map, place.id, given.x, given.z);
}

/* Tries the wanted polygons within `reach` of `p` in plan view, and returns true if one improves
 * the score. */
static bool search_box(qg_nearest_search *nearest, const qg_map *map, qg_point p, double reach) {
    const qg_bounds b = nearest->bounds;
    const qg_point low = {qg_fmax(p.x - reach, b.low_x), -HUGE_VAL, qg_fmax(p.z - reach, b.low_z)};
    const qg_point high = {qg_fmin(p.x + reach, b.high_x), HUGE_VAL,
                           qg_fmin(p.z + reach, b.high_z)};
    bool found = false;
    for (qg_box_iterator walk = qg_box_iterator_start(map, low, high);
         qg_box_iterator_next(&walk);) {
        qg_point on;
        if (!nearest->wanted(nearest->context, walk.id) ||
            !comes_within(map, walk.id, p, sqrt(nearest->score) + qg_float_error(p), &on))
            continue;
        const double score = nearest->by_storey
                                 ? qg_snap_score(map, p, on)
                                 : qg_plan_distance2(p, on) + (on.y - p.y) * (on.y - p.y);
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
