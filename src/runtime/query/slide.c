/* slide.c: the public calls that move over the surface: ray casts, and moves that slide along
 * walls.
 *
 * A slide is a series of rays. Each time one is stopped, the character goes along the wall to the
 * point of it that is nearest to the target, and casts again. Every round brings it nearer, so it
 * cannot go in circles. */
#include "runtime/query/slide.h"

#include "base/error.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/query.h"
#include "runtime/query/unloaded.h"

#define RAY_HIT_SIZE_V1 (offsetof(qg_ray_hit, reserved) + sizeof(uint32_t))
#define MIN_PROGRESS 1e-3 /* cells: a slide that gains less than this is over */
#define CORNER_REACH 1e-2 /* cells: a character this near a corner is at it */

enum { MAX_SLIDES = 64 };

/* Describes the walls at the point where a ray was stopped. In a corner there are several. */
typedef struct contact {
    qg_vec3 normal;  /* of the wall that the ray meets most squarely */
    qg_place onward; /* the point of any of them that is nearest to the target */
} contact;

static contact find_contact(const qg_access *access, const qg_sparse_set *touched, qg_place hit,
                            qg_point target) {
    const double near = 16 * (qg_float_error(hit.at) + QG_COLLINEAR_EPSILON);
    contact found = {.onward = hit};
    double min_facing = HUGE_VAL;
    for (uint32_t i = 0; i < touched->count; i++) {
        if (!qg_polygon_contains(access->map, touched->items[i], hit.at, near)) continue;
        for (qg_wall_iterator w = qg_wall_iterator_start(access, touched->items[i]);
             qg_wall_iterator_next(&w);) {
            /* Only a wall that passes through the point of impact counts. */
            const qg_point foot = qg_lerp(w.from, w.to, qg_nearest_fraction(w.from, w.to, hit.at));
            if (qg_plan_distance2(foot, hit.at) > near * near) continue;
            const qg_point best = qg_lerp(w.from, w.to, qg_nearest_fraction(w.from, w.to, target));
            if (qg_plan_distance2(best, target) < qg_plan_distance2(found.onward.at, target))
                found.onward = (qg_place){best, w.id};
            const double facing =
                qg_signed_area2(w.from, w.to, target) / qg_plan_distance(w.from, w.to);
            if (facing >= min_facing) continue;
            min_facing = facing;
            found.normal = qg_wall_normal(w.from, w.to);
        }
    }
    return found;
}

/* Returns the end of a wall that is within CORNER_REACH of `at`, and from which a ray gets nearer
 * to the target; or QG_NOWHERE. `touched` holds the polygons around `at`, and is overwritten. */
static qg_place corner_to_round(const qg_access *access, qg_sparse_set *touched, qg_place at,
                                qg_point target) {
    const double reach = CORNER_REACH + 4 * qg_float_error(at.at);
    qg_place corner = QG_NOWHERE;
    double least = reach * reach;
    for (uint32_t i = 0; i < touched->count; i++)
        for (qg_wall_iterator w = qg_wall_iterator_start(access, touched->items[i]);
             qg_wall_iterator_next(&w);) {
            const qg_point end =
                qg_plan_distance2(w.from, at.at) < qg_plan_distance2(w.to, at.at) ? w.from : w.to;
            if (qg_plan_distance2(end, at.at) >= least) continue;
            least = qg_plan_distance2(end, at.at);
            corner = (qg_place){end, w.id};
        }
    if (corner.id == QG_NONE || least == 0) return QG_NOWHERE;
    const qg_place reached = qg_cast_ray(access, corner, target, touched).place;
    return qg_plan_distance(reached.at, target) < qg_plan_distance(at.at, target) - MIN_PROGRESS
               ? corner
               : QG_NOWHERE;
}

qg_place qg_slide(const qg_access *access, qg_place start, qg_point target,
                  qg_sparse_set *scratch) {
    for (int slides = 0; slides < MAX_SLIDES; slides++) {
        const qg_ray_end end = qg_cast_ray(access, start, target, scratch);
        if (!end.blocked) return end.place;
        start = find_contact(access, scratch, end.place, target).onward;
        /* A character that turns sharply a hair short of a corner faces the wall, and sliding would
         * take it back from the corner, or nowhere. It is let round. */
        const qg_place corner = corner_to_round(access, scratch, end.place, target);
        if (corner.id != QG_NONE)
            start = corner;
        else if (qg_plan_distance2(start.at, end.place.at) < MIN_PROGRESS * MIN_PROGRESS)
            break;
    }
    return start;
}

static inline qg_status begin_move(qg_query *query, qg_spot start, qg_vec3 target,
                                   const qg_filter *filter, qg_access *access, qg_error *err) {
    const qg_status status = qg_begin_call(query, start.position, "start", filter, access, err);
    return status != QG_OK || qg_is_finite_point(target) ? status
                                                         : qg_check_point(target, "target", err);
}

/* True if a point that is inside polygon `id` could be snapped to no other: all of the polygon is
 * within the snapping's rise of it, and no other that comes so near is above or below it. */
static bool is_only_floor(const qg_access *access, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t own = id - instance->first_id;
    const double unit = access->map->scale.height_unit;
    const double low = (p.y - access->rise) / unit, high = (p.y + access->rise) / unit;
    if (tile->low[own] < low || tile->high[own] > high) return false;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const int32_t x = qg_band_at((int32_t)((p.x - origin.x) * QG_SUBCELLS)),
                  z = qg_band_at((int32_t)((p.z - origin.z) * QG_SUBCELLS));
    for (uint32_t word = 0; word < tile->polygon_bands.words; word++)
        for (uint64_t bits = qg_band_index_at(&tile->polygon_bands, word, x, z); bits;
             bits &= bits - 1) {
            const uint32_t other = word * 64 + qg_lowest_bit(bits);
            if (other == own || tile->low[other] > high || tile->high[other] < low) continue;
            const qg_polygon_vertices vertices =
                qg_instance_vertices(instance, instance->first_id + other);
            if (qg_is_well_inside(&vertices, p, 0)) return false;
        }
    return true;
}

/* Does as qg_place_of(), for a ray. That needs no height, so on a slope it need not look one up. */
static inline qg_place start_of_ray(const qg_access *access, qg_spot spot) {
    const qg_point p = qg_point_from_metres(access->map->scale, spot.position);
    const uint32_t id = qg_world_polygon(access->world, spot.polygon);
    if (qg_is_inside_plan(access->map, id, p) &&
        (qg_is_about_level(access->map, id, p) || is_only_floor(access, id, p)))
        return (qg_place){p, id};
    return qg_search_place(access, p, id);
}

qg_status qg_raycast(qg_query *query, qg_spot start, qg_vec3 target, const qg_filter *filter,
                     qg_ray_hit *hit, qg_error *err) {
    qg_access access;
    const qg_status status = begin_move(query, start, target, filter, &access, err);
    if (status != QG_OK) return status;
    /* A struct of today's size is filled in place, which is quicker than copying it. */
    qg_ray_hit spare, *out = hit && hit->struct_size == sizeof spare ? hit : &spare;
    *out = (qg_ray_hit){.struct_size = sizeof spare, .blocked = 1};
    const qg_place from = start_of_ray(&access, start);
    if (from.id == QG_NONE) {
        const qg_point given = qg_point_from_metres(access.map->scale, start.position);
        out->meets_unloaded = qg_is_in_unloaded_land(access.world, given, from);
    } else {
        const qg_point to = qg_point_from_metres(access.map->scale, target);
        qg_ray_end end;
        qg_cast_plan_ray(&access, from.id, from.at.x, from.at.z, to.x, to.z, &query->polygons,
                         &end);
        out->blocked = end.blocked;
        out->meets_unloaded = qg_borders_unloaded_land(access.world, end.place.at) && end.blocked;
        out->end = qg_spot_over(access.map, end.place, target);
        out->fraction = (float)end.fraction;
        out->normal = end.normal;
        /* A ray that ended near a corner does not know which wall stopped it. */
        if (end.blocked & (fabsf(end.normal.x) + fabsf(end.normal.z) == 0))
            out->normal = find_contact(&access, &query->polygons, end.place, to).normal;
    }
    return out == hit ? QG_OK
                      : qg_write_struct(hit, out, sizeof spare, RAY_HIT_SIZE_V1, "hit", err);
}

qg_status qg_can_walk_straight(qg_query *query, qg_spot start, qg_vec3 target,
                               const qg_filter *filter, bool *clear, qg_error *err) {
    if (!clear) return QG_FAIL(err, QG_ERR_ARGUMENT, "clear is NULL");
    *clear = false;
    qg_access access;
    const qg_status status = begin_move(query, start, target, filter, &access, err);
    if (status != QG_OK) return status;
    const qg_place from = start_of_ray(&access, start);
    const qg_point to = qg_point_from_metres(access.map->scale, target);
    *clear = from.id != QG_NONE && !qg_cast_ray(&access, from, to, &query->polygons).blocked;
    return QG_OK;
}

qg_status qg_move_along_surface(qg_query *query, qg_spot start, qg_vec3 target,
                                const qg_filter *filter, qg_spot *end, qg_error *err) {
    if (!end) return QG_FAIL(err, QG_ERR_ARGUMENT, "end is NULL");
    *end = (qg_spot){0};
    qg_access access;
    const qg_status status = begin_move(query, start, target, filter, &access, err);
    if (status != QG_OK) return status;
    const qg_place from = qg_place_of(&access, start);
    if (from.id == QG_NONE) return QG_OK;
    const qg_point to = qg_point_from_metres(access.map->scale, target);
    *end = qg_spot_over(access.map, qg_slide(&access, from, to, &query->polygons), target);
    return QG_OK;
}
