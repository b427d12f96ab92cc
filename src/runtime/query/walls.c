/* walls.c: the public queries for the walls near a point. They flood fill from the point's polygon
 * within a circle, so a wall on another storey, or on the far side of a house, is not counted. */
#include "base/error.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/flood.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/query.h"
#include "runtime/query/unloaded.h"

/* The caller's array, kept in order of distance. */
typedef struct wall_list {
    qg_wall *walls;
    size_t capacity, count; /* `count` goes on past `capacity` */
} wall_list;

static qg_vec3 on_floor(const qg_map *map, uint32_t id, qg_point p) {
    p.y = qg_surface_height(map, id, p);
    return qg_point_to_metres(map->scale, p);
}

/* Inserts a wall in order of distance. If the array is full, the farthest wall is dropped. */
static void insert(wall_list *list, const qg_wall_iterator *wall, qg_point nearest, double cells) {
    const qg_map *map = wall->access->map;
    const float distance = (float)(cells * map->scale.cell);
    size_t at = list->count < list->capacity ? list->count : list->capacity;
    list->count++;
    for (; at > 0 && distance < list->walls[at - 1].distance; at--)
        if (at < list->capacity) list->walls[at] = list->walls[at - 1];
    if (at == list->capacity) return;
    list->walls[at] = (qg_wall){.polygon = qg_polygon_handle(map, wall->id),
                                .from = on_floor(map, wall->id, wall->from),
                                .to = on_floor(map, wall->id, wall->to),
                                .nearest = on_floor(map, wall->id, nearest),
                                .normal = qg_wall_normal(wall->from, wall->to),
                                .distance = distance};
    list->walls[at].meets_unloaded =
        qg_borders_unloaded_land(wall->access->world, qg_lerp(wall->from, wall->to, 0.5));
}

/* Lists the walls within `radius` cells. With `nearest_only`, the circle shrinks to each wall that
 * is found. */
static void find_walls(qg_query *query, const qg_access *access, qg_place centre, double radius,
                       bool nearest_only, wall_list *list) {
    qg_sparse_set *floor = &query->polygons;
    qg_sparse_set_restart(floor, centre.id);
    for (uint32_t i = 0; i < floor->count; i++) {
        qg_wall_iterator wall = qg_wall_iterator_start(access, floor->items[i]);
        while (qg_wall_iterator_next(&wall)) {
            const qg_point nearest =
                qg_lerp(wall.from, wall.to, qg_nearest_fraction(wall.from, wall.to, centre.at));
            const double distance = qg_plan_distance(nearest, centre.at);
            if (distance > radius) continue;
            insert(list, &wall, nearest, distance);
            if (nearest_only) radius = distance;
        }
        qg_flood_portals(access, floor->items[i], (qg_circle){centre.at, radius}, floor);
    }
}

static qg_status list_walls(qg_query *query, qg_spot centre, float radius, const qg_filter *filter,
                            bool nearest_only, wall_list *list, qg_error *err) {
    qg_access access;
    qg_status status = qg_begin_call(query, centre.position, "centre", filter, &access, err);
    if (status == QG_OK) status = qg_check_radius(radius, err);
    if (status != QG_OK) return status;
    const qg_place place = qg_place_of(&access, centre);
    if (place.id != QG_NONE)
        find_walls(query, &access, place, (double)radius / access.map->scale.cell, nearest_only,
                   list);
    return QG_OK;
}

qg_status qg_walls_near(qg_query *query, qg_spot centre, float radius, const qg_filter *filter,
                        qg_wall *walls, size_t capacity, size_t *count, qg_error *err) {
    if (!count || (!walls && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "walls or count is NULL");
    wall_list list = {walls, capacity, 0};
    const qg_status status = list_walls(query, centre, radius, filter, false, &list, err);
    *count = list.count;
    return status;
}

qg_status qg_nearest_wall(qg_query *query, qg_spot centre, float radius, const qg_filter *filter,
                          qg_wall *wall, qg_error *err) {
    if (!wall) return QG_FAIL(err, QG_ERR_ARGUMENT, "wall is NULL");
    *wall = (qg_wall){0};
    wall_list list = {wall, 1, 0};
    return list_walls(query, centre, radius, filter, true, &list, err);
}
