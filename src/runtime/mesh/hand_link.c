/* hand_link.c: validates a hand-placed link, and snaps each of its four corners to the nearest
 * polygon. */
#include "runtime/mesh/hand_link.h"

#include "base/error.h"
#include "runtime/mesh/surface.h"

/* Returns how far, in cells, a point may be moved in plan view. The mesh stops a radius short of
 * walls and ledges, so a point that was placed right at one must still be accepted. */
static double snap_reach(const qg_map *map) {
    return (double)qg_fmax(map->settings.radius, map->settings.ledge_radius) / map->scale.cell + 3;
}

uint32_t qg_map_place_point(const qg_map *map, qg_vec3 point, qg_point *at) {
    const qg_point p = qg_point_from_metres(map->scale, point);
    if (!qg_point_in_world(map->scale, p)) return QG_NONE;
    return qg_surface_nearest(map, p, snap_reach(map),
                              (double)map->settings.height / map->scale.cell, at);
}

/* Rounds a point of a polygon to fixed point, moving it toward the polygon's middle if that is what
 * it takes to stay inside. */
static qg_fixed round_inside(const qg_map *map, uint32_t id, qg_point p) {
    qg_point corners[QG_MAX_CORNERS], middle = {0, p.y, 0};
    const uint32_t count = qg_surface_corners(map, id, corners);
    for (uint32_t k = 0; k < count; k++) {
        middle.x += corners[k].x / count;
        middle.z += corners[k].z / count;
    }
    qg_fixed rounded = qg_point_to_fixed(map->scale, p);
    /* Try ever larger steps toward the middle, until the rounded point is inside the polygon. */
    for (int halvings = 14; halvings >= 0; halvings--) {
        const qg_point q = qg_point_from_fixed(map->scale, rounded);
        if (qg_surface_clip(map, id, q, q).high > 0) break;
        rounded = qg_point_to_fixed(map->scale, qg_lerp(p, middle, 1.0 / (1 << halvings)));
    }
    return rounded;
}

static qg_status place_end(const qg_map *map, const qg_hand_link *given, bool is_start, size_t item,
                           qg_fixed out[2], qg_error *err) {
    const qg_vec3 *end = is_start ? given->from : given->to;
    const char *name = is_start ? "start" : "end";
    qg_point at[2];
    for (int side = 0; side < 2; side++) {
        const qg_vec3 p = end[side];
        const uint32_t id = qg_map_place_point(map, p, &at[side]);
        if (id == QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_LINK, item,
                              "link %u: its %s (%g, %g, %g) is off the mesh: there is none within "
                              "%g m beside it and %g m above or below",
                              given->user_id, name, (double)p.x, (double)p.y, (double)p.z,
                              snap_reach(map) * map->scale.cell, (double)map->settings.height);
        out[side] = round_inside(map, id, at[side]);
    }
    if (qg_plan_distance(at[0], at[1]) < QG_MAX_LINK_WIDTH - 1) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_LINK, item, "link %u: its %s is wider than %g m", given->user_id,
                      name, (QG_MAX_LINK_WIDTH - 1) * map->scale.cell);
}

qg_status qg_hand_link_place(const qg_map *map, const qg_hand_link *given, size_t item,
                             qg_link out[2], qg_error *err) {
    if (!qg_is_hand_placed(given->move) || !qg_move_name(given->move))
        return QG_FAIL_AT(err, QG_ERR_LINK, item,
                          "link %u: move is %u; need a teleport or a user kind", given->user_id,
                          given->move);
    if (!(given->cost >= 0 && isfinite(given->cost)))
        return QG_FAIL_AT(err, QG_ERR_LINK, item, "link %u: cost is %g; need finite and >= 0",
                          given->user_id, (double)given->cost);
    qg_link link = {.kind = (uint8_t)given->move, .user_id = given->user_id, .cost = given->cost};
    qg_status status = place_end(map, given, true, item, link.from, err);
    if (status == QG_OK) status = place_end(map, given, false, item, link.to, err);
    if (status != QG_OK) return status;
    out[0] = link;
    /* The way back swaps the ends, and also left and right, because it faces the other way. */
    for (int side = 0; given->two_way && side < 2; side++) {
        link.from[side] = out[0].to[1 - side];
        link.to[side] = out[0].from[1 - side];
    }
    if (given->two_way) out[1] = link;
    return QG_OK;
}
