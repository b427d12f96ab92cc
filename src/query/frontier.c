#include "query/frontier.h"

#include "navmesh/zone.h"

/* A point on the border, or a cell past it, still counts as on the floor that it snapped to. */
bool qg_is_past_frontier(const qg_snapshot *world, qg_point p, qg_place place) {
    if (world->unloaded == 0 || (place.id != QG_NONE && qg_plan_distance(p, place.at) <= 1))
        return false;
    return qg_is_unloaded(world, (qg_zone){p, p, 0});
}

static bool any_link_leaves(const qg_snapshot *world, qg_bounds from, const qg_link *links,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const qg_fixed *end = links[i].from;
        const qg_bounds take_off =
            qg_bounds_join(qg_bounds_around(end[0].x / QG_SUBCELLS, end[0].z / QG_SUBCELLS, 1),
                           qg_bounds_around(end[1].x / QG_SUBCELLS, end[1].z / QG_SUBCELLS, 1));
        if (qg_bounds_meet(from, take_off) && qg_end_is_unloaded(world, links[i].to)) return true;
    }
    return false;
}

/* A link belongs to the tile whose edge found it, so one that is not loaded may also hold links
 * that take off a leap away from it. */
bool qg_reaches_frontier(qg_reach *reach) {
    const qg_rules *rules = reach->rules;
    const qg_snapshot *world = rules->access.world;
    const qg_bounds b = qg_reach_hunt(reach).bounds;
    const bool may_leap = (~rules->filter.forbidden_moves & QG_AUTOMATIC_MOVES) != 0;
    const double margin = 1 + (may_leap ? qg_most(world->can.leap, world->can.reach) : 0);
    if (qg_is_unloaded(world, (qg_zone){{b.low_x, 0, b.low_z}, {b.high_x, 0, b.high_z}, margin}) ||
        any_link_leaves(world, b, world->map->hand_links, world->map->hand_link_count))
        return true;
    for (uint32_t i = 0; i < world->berths.count; i++)
        if (any_link_leaves(world, b, world->berths.items[i].links, world->berths.items[i].count))
            return true;
    return false;
}

/* Such a way lies in the ellipse whose foci are the two ends. Loaded land's least rate stands in
 * for the rest's. */
bool qg_frontier_may_save(const qg_rules *rules, qg_point start, qg_point goal, double cost) {
    const qg_snapshot *world = rules->access.world;
    const double length = cost / qg_most(rules->least_rate, 1e-9) + rules->goal_radius;
    const qg_point middle = qg_lerp(start, goal, 0.5);
    if (length <= qg_plan_distance(start, goal) + 1) return false;
    for (qg_place_walk walk =
             qg_place_walk_start(world->mesh, (qg_zone){middle, middle, length / 2});
         qg_place_walk_next(&walk);)
        if (!qg_map_site_by_address(world->map, walk.address) &&
            qg_distance_to_place(start, walk.address) + qg_distance_to_place(goal, walk.address) <
                length)
            return true;
    return false;
}
