/* unloaded.c: tests whether tiles that are not loaded could change a query's answer (unloaded.h).
 * Each test bounds the area that a path could cover, by a box, a circle or an ellipse, and looks
 * there for a tile that the mesh has but the world has not loaded. */
#include "runtime/query/unloaded.h"

#include "runtime/moves/move_table.h"

/* A point on the border, or a cell past it, still counts as on the floor that it snapped to. */
bool qg_is_in_unloaded_land(const qg_snapshot *world, qg_point p, qg_place place) {
    if (world->unloaded_count == 0 || (place.id != QG_NONE && qg_plan_distance(p, place.at) <= 1))
        return false;
    return qg_is_unloaded(world, (qg_rounded_box){p, p, 0});
}

/* Returns the next hand-placed link, baked or added, that the filter allows, or NULL after the
 * last. `*cursor` starts at 0. Links without arcs are included, since one end may not be loaded. */
static const qg_link *next_hand_link(const qg_compiled_filter *filter, uint32_t *cursor) {
    const qg_snapshot *world = filter->access.world;
    const uint32_t baked = world->map->hand_link_count;
    while (*cursor < baked + 2 * world->link_slots.count) {
        const uint32_t i = (*cursor)++;
        const qg_link_slot *link_slot =
            i < baked ? NULL : &world->link_slots.items[(i - baked) / 2];
        if (link_slot && (i - baked) % 2 >= link_slot->count) continue;
        const qg_link *link =
            link_slot ? &link_slot->links[(i - baked) % 2] : &world->map->hand_links[i];
        if (!(filter->source.forbidden_moves & QG_MOVE_BIT(link->kind)) &&
            !qg_is_switched_off(&world->links_off, link->user_id))
            return link;
    }
    return NULL;
}

static qg_bounds cells_under(const qg_fixed end[2]) {
    return qg_bounds_join(qg_bounds_around(end[0].x / QG_SUBCELLS, end[0].z / QG_SUBCELLS, 1),
                          qg_bounds_around(end[1].x / QG_SUBCELLS, end[1].z / QG_SUBCELLS, 1));
}

bool qg_may_reach_unloaded_land(qg_reachability *reach) {
    const qg_compiled_filter *filter = reach->filter;
    const qg_snapshot *world = filter->access.world;
    const qg_bounds b = qg_reachable_nearest_search(reach).bounds;
    /* A link is stored in the tile at whose edge it was found. So a tile that is not loaded may
     * hold links that take off as much as a leap away from it. */
    const bool may_leap =
        (~filter->source.forbidden_moves & qg_baked_moves(&filter->access.map->settings)) != 0;
    const double margin =
        1 + (may_leap ? qg_fmax(world->abilities.leap, world->abilities.reach) : 0);
    uint32_t cursor = 0;
    for (const qg_link *link; (link = next_hand_link(filter, &cursor));)
        if (qg_bounds_meet(b, cells_under(link->from)) && qg_link_end_is_unloaded(world, link->to))
            return true;
    return qg_is_unloaded(world,
                          (qg_rounded_box){{b.low_x, 0, b.low_z}, {b.high_x, 0, b.high_z}, margin});
}

/* Whether a way from `a` to `b` of less than `length` cells could pass through unloaded land: it
 * would lie in the ellipse with those foci. */
static bool ellipse_is_unloaded(const qg_snapshot *world, qg_point a, qg_point b, double length) {
    const qg_point middle = qg_lerp(a, b, 0.5);
    if (length <= qg_plan_distance(a, b) + 1) return false;
    qg_tile_range walk =
        qg_tile_range_start(world->mesh, (qg_rounded_box){middle, middle, length / 2});
    while (qg_tile_range_next(&walk))
        if (!qg_map_instance_by_address(world->map, walk.address) &&
            qg_plan_distance_to_tile(a, walk.address) + qg_plan_distance_to_tile(b, walk.address) <
                length)
            return true;
    return false;
}

/* A circle around one end of a link. */
typedef struct end_disc {
    qg_point middle;
    double radius;
} end_disc;

static end_disc disc_of_end(const qg_compiled_filter *filter, const qg_fixed end[2]) {
    const qg_scale scale = filter->access.map->scale;
    const qg_point middle = qg_link_end(end, scale, 0.5);
    return (end_disc){middle, qg_plan_distance(middle, qg_link_end(end, scale, 0))};
}

static double distance_to_disc(qg_point p, end_disc to) {
    return qg_fmax(qg_plan_distance(p, to.middle) - to.radius, 0);
}

/* Does the same test for paths that use hand-placed links, which can leave the ellipse. */
static bool links_may_be_cheaper(const qg_compiled_filter *filter, qg_point start, qg_point goal,
                                 double length) {
    const qg_snapshot *world = filter->access.world;
    /* Such a path walks at least to the nearest take-off, and on from the nearest landing. */
    double first = HUGE_VAL, last = HUGE_VAL;
    uint32_t cursor = 0;
    for (const qg_link *link; (link = next_hand_link(filter, &cursor));) {
        first = qg_fmin(first, distance_to_disc(start, disc_of_end(filter, link->from)));
        last = qg_fmin(last, distance_to_disc(goal, disc_of_end(filter, link->to)));
    }
    /* With the length that remains, it may meet unloaded land before its first link, after its
     * last, or between two. */
    const double spare = length - first - last;
    cursor = 0;
    for (const qg_link *link; spare > 1 && (link = next_hand_link(filter, &cursor));) {
        const end_disc from = disc_of_end(filter, link->from), to = disc_of_end(filter, link->to);
        if (ellipse_is_unloaded(world, start, from.middle, length - last + from.radius) ||
            ellipse_is_unloaded(world, to.middle, goal, length - first + to.radius) ||
            qg_is_unloaded(world, (qg_rounded_box){to.middle, to.middle, spare + to.radius}))
            return true;
    }
    return false;
}

bool qg_unloaded_land_may_be_cheaper(const qg_compiled_filter *filter, qg_point start,
                                     qg_point goal, double cost) {
    /* Turn the cost into a length, assuming that unloaded land is no cheaper than the cheapest that
     * is loaded. */
    const double length = cost / qg_fmax(filter->min_rate, 1e-9) + filter->goal_radius;
    return ellipse_is_unloaded(filter->access.world, start, goal, length) ||
           links_may_be_cheaper(filter, start, goal, length);
}
