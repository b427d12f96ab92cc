/* points.c: the public queries about one point or one box: the nearest point of the mesh, the
 * ground at a position, and the polygons in a box. */
#include "base/error.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/query.h"

/* Snaps a point to open ground. Unless `sideways` is set, it looks only straight up and down. */
static qg_status find_point(qg_query *query, qg_vec3 point, const qg_filter *filter, bool sideways,
                            qg_spot *found, qg_error *err) {
    if (!found) return QG_FAIL(err, QG_ERR_ARGUMENT, "the spot to fill is NULL");
    *found = (qg_spot){0};
    qg_access access;
    const qg_status status = qg_begin_call(query, point, "point", filter, &access, err);
    if (status != QG_OK) return status;
    if (!sideways) access.reach = 0;
    const qg_point p = qg_point_from_metres(access.map->scale, point);
    *found = qg_spot_near(access.map, qg_snap(&access, p, QG_SKIP_CLOSED), point);
    return QG_OK;
}

qg_status qg_nearest_point(qg_query *query, qg_vec3 point, const qg_filter *filter,
                           qg_spot *nearest, qg_error *err) {
    return find_point(query, point, filter, true, nearest, err);
}

qg_status qg_ground_at(qg_query *query, qg_vec3 point, const qg_filter *filter, qg_spot *ground,
                       qg_error *err) {
    return find_point(query, point, filter, false, ground, err);
}

qg_status qg_polygons_in_box(qg_query *query, qg_vec3 low, qg_vec3 high, const qg_filter *filter,
                             qg_polygon_id *polygons, size_t capacity, size_t *count,
                             qg_error *err) {
    if (!count || (!polygons && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "polygons or count is NULL");
    *count = 0;
    qg_access access;
    qg_status status = qg_begin_call(query, low, "low", filter, &access, err);
    if (status == QG_OK) status = qg_check_point(high, "high", err);
    if (status != QG_OK) return status;
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "the box is inside out: low is above high");
    const qg_map *map = access.map;
    const qg_point a = qg_point_from_metres(map->scale, low);
    const qg_point b = qg_point_from_metres(map->scale, high);
    for (qg_box_iterator walk = qg_box_iterator_start(map, a, b); qg_box_iterator_next(&walk);) {
        qg_clipped_polygon part;
        if (!qg_is_open(&access, walk.id)) continue;
        /* The spatial index can return polygons that only come near the box, so clip to be sure. */
        qg_clip_polygon_to_box(&part, map, walk.id, a, b);
        if (part.count == 0) continue;
        if (*count < capacity) polygons[*count] = qg_polygon_handle(map, walk.id);
        ++*count;
    }
    return QG_OK;
}
