/* validate.c: checks finished links by brute force. It follows many tracks of each link in small
 * steps, and tests the body against the solid spans themselves, not the dilated ones that the
 * search used. */
#include "baker/link/clearance.h"
#include "base/error.h"
#include "qinggong/moves.h"
#include "runtime/mesh/surface.h"
#include "runtime/moves/traversal.h"

#define STRIDE 0.5 /* cells between the tracks, and the points of a track, that are checked */

/* What links are checked against. */
typedef struct checker {
    const qg_window *window;
    qg_clearance clearance;
} checker;

/* True if a square holds the body's axis, or comes within `radius` of it. */
static bool touches(qg_point feet, double radius, double x, double z, double side) {
    const qg_point nearest = {qg_clamp(feet.x, x, x + side), 0, qg_clamp(feet.z, z, z + side)};
    return qg_plan_distance(feet, nearest) < radius - 0.02 ||
           qg_fmax(fabs(feet.x - x - side / 2), fabs(feet.z - z - side / 2)) < side / 2 - 0.02;
}

/* True if the feet are in a pinched cell (pinches.h), or beside one. */
static bool is_near_pinch(const checker *c, qg_point feet) {
    for (int32_t i = 0; i < 9; i++) {
        const int32_t x = qg_round_down(feet.x) + i % 3 - 1, z = qg_round_down(feet.z) + i / 3 - 1;
        if (qg_is_pinched(qg_cell_at(&c->clearance, x, z))) return true;
    }
    return false;
}

/* True if the body touches a fine cell of column (x, z) that is solid within `heights`. */
static bool touches_fragment(const qg_window *window, const qg_bake_config *config, qg_point feet,
                             double radius, int32_t x, int32_t z, qg_extent heights) {
    const qg_coverage *all = &qg_window_tile(window, x, z)->fragments;
    uint32_t solid = 0;
    for (uint32_t i = qg_coverage_column(all, qg_grid_column(config, x, z))->first; i != QG_NONE;
         i = all->fragments.items[i].next)
        if (all->fragments.items[i].high >= heights.low &&
            all->fragments.items[i].low <= heights.high)
            solid |= all->fragments.items[i].mask;
    const double side = 1.0 / QG_FINE;
    for (int32_t k = 0; k < QG_FINE; k++)
        for (int32_t i = 0; i < QG_FINE; i++)
            if (solid & qg_fine_bit(i, k) &&
                touches(feet, radius, x + i * side, z + k * side, side))
                return true;
    return false;
}

/* A body's feet may sink by a step, or into the slope that they stand on; its head is allowed the
 * error of the mesh's heights; its side is allowed a cell, as on the mesh. Whole columns count as
 * solid, except in a pinch. */
static bool collides(const checker *c, const qg_bake_config *config, qg_point feet) {
    const double radius = qg_fmax(config->radius - 1, 0);
    const int32_t y = qg_round(feet.y / config->scale.height_unit), reach = qg_round_up(radius);
    const int32_t x = qg_round_down(feet.x), z = qg_round_down(feet.z);
    const qg_extent body = {y + config->max_rise + (reach + 1) * config->slope +
                                2 * QG_HEIGHT_UNITS,
                            y + config->height - config->slope - 2 * QG_HEIGHT_UNITS};
    for (int32_t k = z - reach; k <= z + reach && body.low < body.high; k++)
        for (int32_t i = x - reach; i <= x + reach; i++)
            if (qg_extents_overlap(qg_column_at(&c->clearance, i, k).solid, body.low, body.high) &&
                touches(feet, radius, i, k, 1) &&
                (!is_near_pinch(c, feet) ||
                 touches_fragment(c->window, config, feet, radius, i, k, body)))
                return true;
    return false;
}

static bool is_on_mesh(const qg_window *window, const qg_bake_config *config, qg_point p) {
    qg_point at;
    return qg_surface_nearest(&window->map, p, 0.02,
                              (config->max_rise + 3 * QG_HEIGHT_UNITS) * config->scale.height_unit,
                              &at) != QG_NONE;
}

/* Tracks come as floats, so the link is first moved near the origin, by whole cells. */
static const char *track_fault(const checker *c, const qg_bake_config *config, qg_link link,
                               qg_move move, double across) {
    if (!is_on_mesh(c->window, config, qg_link_end(link.from, config->scale, across)) ||
        !is_on_mesh(c->window, config, qg_link_end(link.to, config->scale, across)))
        return "has an end off the mesh";
    const int32_t x = link.from[0].x >> QG_SUBCELL_BITS, z = link.from[0].z >> QG_SUBCELL_BITS;
    qg_fixed *const ends[4] = {&link.from[0], &link.from[1], &link.to[0], &link.to[1]};
    for (int i = 0; i < 4; i++)
        *ends[i] =
            (qg_fixed){ends[i]->x - x * QG_SUBCELLS, ends[i]->y, ends[i]->z - z * QG_SUBCELLS};
    qg_crossing crossing;
    qg_link_cross(&link, move, across, config->scale, &config->abilities, &crossing);
    const int32_t steps = qg_round_up((double)crossing.length / config->scale.cell / STRIDE) + 1;
    for (int32_t i = 0; i <= steps; i++) {
        const qg_point feet = qg_point_from_metres(
            config->scale, qg_crossing_position(&crossing, (float)i / (float)steps));
        if (collides(c, config, (qg_point){feet.x + x, feet.y, feet.z + z})) return "meets a solid";
    }
    return NULL;
}

static const char *link_fault(const checker *c, const qg_bake_config *config, const qg_link *link) {
    const qg_range able = qg_link_range(link, link->kind, config->scale, &config->abilities);
    if (able.low > 0 || able.high < 1) return "is beyond the abilities";
    qg_link without_arc = *link;
    without_arc.proven &= ~(uint32_t)QG_LINK_PARABOLA;
    /* A climb over a wall comes down by its far face for a character who cannot drop. */
    qg_bake_config no_drop = *config;
    no_drop.abilities.drop = 0;
    const double width = qg_plan_distance(qg_link_end(link->from, config->scale, 0),
                                          qg_link_end(link->from, config->scale, 1));
    const int32_t gaps = qg_round_up(width / STRIDE) + 1;
    const char *fault = NULL;
    for (int32_t i = 0; i <= gaps && !fault; i++) {
        const double across = (double)i / gaps;
        fault = track_fault(c, config, *link, link->kind, across);
        if (!fault && (link->proven & (QG_LINK_PARABOLA | QG_LINK_ARC_ONLY)) == QG_LINK_PARABOLA)
            fault = track_fault(c, config, without_arc, link->kind, across);
        if (!fault && qg_link_other_move(link))
            fault = track_fault(c, config, *link, qg_link_other_move(link), across);
        if (!fault && link->proven & QG_LINK_FAR_WALL)
            fault = track_fault(c, &no_drop, *link, QG_MOVE_CLIMB_OVER, across);
    }
    return fault;
}

qg_status qg_links_validate(const qg_window *window, const qg_link *links, uint32_t count,
                            const qg_bake_config *config, qg_arena *scratch, qg_error *err) {
    const int32_t range = qg_link_range_cells(config) + qg_round_up(config->radius);
    const checker c = {window,
                       qg_clearance_make(window, qg_cells_near_middle(window, range), scratch)};
    if (scratch->failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < count; i++) {
        const qg_link *link = &links[i];
        const char *fault = link_fault(&c, config, link);
        if (scratch->failed) return QG_OUT_OF_MEMORY(err);
        if (!fault) continue;
        const qg_vec3 at =
            qg_point_to_metres(config->scale, qg_link_end(link->from, config->scale, 0.5));
        return QG_FAIL(err, QG_ERR_BUG, "links: the %s from (%g, %g, %g) %s",
                       qg_settings_move_name(&window->map.settings, link->kind), (double)at.x,
                       (double)at.y, (double)at.z, fault);
    }
    return QG_OK;
}
