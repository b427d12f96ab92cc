/* hand_link.c: validates a hand-placed link, and snaps each of its four corners to the nearest
 * polygon that is not behind a wall or a floor. */
#include "runtime/mesh/hand_link.h"

#include <string.h>

#include "base/error.h"
#include "runtime/mesh/edge_gap.h"
#include "runtime/mesh/surface.h"

double qg_placing_reach(const qg_map *map) {
    return (double)qg_fmax(map->settings.radius, map->settings.ledge_radius) / map->scale.cell + 3;
}

/* Returns whether `on`, the nearest point to `p` of polygon `id`, is on the same side as `p` of all
 * walls and floors. Being past a drop does not matter: a ladder's top is often placed in the air.
 */
static bool is_on_same_side(const qg_map *map, uint32_t id, qg_point on, qg_point p) {
    const qg_plan_side side = qg_plan_side_of(map, id, on, p, NULL, NULL);
    const double step = (double)map->settings.step / map->scale.cell;
    return side == QG_PAST_DROP ||
           (side <= QG_AT_FACE && on.y - p.y <= step + qg_plan_distance(on, p));
}

uint32_t qg_map_place_point(const qg_map *map, qg_vec3 point, qg_point *at) {
    const qg_point p = qg_point_from_metres(map->scale, point);
    if (!qg_point_in_world(map->scale, p)) return QG_NONE;
    const double rise = (double)map->settings.height / map->scale.cell;
    uint32_t id = qg_surface_nearest(map, p, qg_placing_reach(map), rise, at);
    if (id == QG_NONE || is_on_same_side(map, id, *at, p)) return id;
    /* Look farther for floor on the point's own side. There is none if it is inside a solid. */
    const double reach = qg_widest_gap(&map->settings, map->scale);
    double best = HUGE_VAL;
    qg_box_iterator walk =
        qg_box_iterator_start(map, (qg_point){p.x - reach, p.y - rise, p.z - reach},
                              (qg_point){p.x + reach, p.y + rise, p.z + reach});
    while (qg_box_iterator_next(&walk)) {
        const qg_point on = qg_surface_closest(map, walk.id, p);
        const double plan = qg_plan_distance(on, p);
        if (plan > reach || fabs(on.y - p.y) > rise || qg_distance(on, p) >= best ||
            !is_on_same_side(map, walk.id, on, p) ||
            (plan > qg_placing_reach(map) &&
             qg_plan_side_of(map, walk.id, on, p, NULL, NULL) > QG_AT_FACE))
            continue;
        best = qg_distance(on, p);
        id = walk.id;
        *at = on;
    }
    return id;
}

qg_fixed qg_round_inside(const qg_map *map, uint32_t id, qg_point p) {
    const qg_point middle = qg_polygon_middle(map, id, p.y);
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
                              qg_placing_reach(map) * map->scale.cell,
                              (double)map->settings.height);
        out[side] = qg_round_inside(map, id, at[side]);
    }
    if (qg_plan_distance(at[0], at[1]) < QG_MAX_LINK_WIDTH - 1) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_LINK, item, "link %u: its %s is wider than %g m", given->user_id,
                      name, (QG_MAX_LINK_WIDTH - 1) * map->scale.cell);
}

/* Stores the via points at one scale. Returns false if an offset does not fit. */
static bool store_via_points(qg_scale scale, const qg_hand_link *given, uint16_t shift,
                             qg_link *link) {
    const qg_point from = qg_link_end(link->from, scale, 0.5),
                   to = qg_link_end(link->to, scale, 0.5);
    link->hand =
        (qg_hand_track){.speed = given->speed, .count = (uint16_t)given->via_count, .shift = shift};
    for (uint32_t k = 0; k < given->via_count; k++) {
        const qg_point p = qg_point_from_metres(scale, given->via[k]);
        const qg_point on_line = qg_via_point(&link->hand, k, from, to);
        const double offset[3] = {p.x - on_line.x, p.y - on_line.y, p.z - on_line.z};
        for (int axis = 0; axis < 3; axis++) {
            const double units = offset[axis] * QG_SUBCELLS / (1 << shift);
            /* The test is written so that NaN fails it. */
            if (!(fabs(units) <= INT16_MAX)) return false;
            link->hand.offsets[k][axis] = (int16_t)qg_round(units);
        }
    }
    return true;
}

static qg_status place_track(qg_scale scale, const qg_hand_link *given, size_t item, qg_link *link,
                             qg_error *err) {
    if (!(given->speed >= 0 && given->speed <= QG_MAX_HAND_SPEED))
        return QG_FAIL_AT(err, QG_ERR_LINK, item, "link %u: speed is %g; need 0 to %d",
                          given->user_id, (double)given->speed, QG_MAX_HAND_SPEED);
    if (given->via_count > QG_MAX_VIA_POINTS)
        return QG_FAIL_AT(err, QG_ERR_LINK, item, "link %u: via_count is %u; need at most %d",
                          given->user_id, given->via_count, QG_MAX_VIA_POINTS);
    if (given->move == QG_MOVE_TELEPORT && (given->via_count > 0 || given->speed > 0))
        return QG_FAIL_AT(err, QG_ERR_LINK, item,
                          "link %u: a teleport has no via points and no speed; use a user kind",
                          given->user_id);
    for (int shift = 0; shift <= QG_MAX_VIA_SHIFT; shift++)
        if (store_via_points(scale, given, (uint16_t)shift, link)) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_LINK, item,
                      "link %u: a via point is not finite, or is more than %g m from the link",
                      given->user_id, (INT16_MAX << QG_MAX_VIA_SHIFT) * QG_SUBCELL * scale.cell);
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
    if (status == QG_OK) status = place_track(map->scale, given, item, &link, err);
    if (status != QG_OK) return status;
    out[0] = link;
    /* The way back swaps the ends, and also left and right, because it faces the other way. */
    for (int side = 0; given->two_way && side < 2; side++) {
        link.from[side] = out[0].to[1 - side];
        link.to[side] = out[0].from[1 - side];
    }
    for (uint32_t k = 0; k < link.hand.count; k++)
        memcpy(link.hand.offsets[k], out[0].hand.offsets[link.hand.count - 1 - k],
               sizeof link.hand.offsets[k]);
    if (given->two_way) out[1] = link;
    return QG_OK;
}
