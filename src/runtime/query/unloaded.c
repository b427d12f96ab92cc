#include "runtime/query/unloaded.h"

/* A point on the border, or a cell past it, still counts as on the floor that it snapped to. */
bool qg_is_past_frontier(const qg_snapshot *world, qg_point p, qg_place place) {
    if (world->unloaded == 0 || (place.id != QG_NONE && qg_plan_distance(p, place.at) <= 1))
        return false;
    return qg_is_unloaded(world, (qg_zone){p, p, 0});
}

/* The next link placed by hand, baked or added, that the rules allow; or NULL. Start `*cursor` at
 * 0. It may have no arcs. */
static const qg_link *next_hand_link(const qg_compiled_filter *rules, uint32_t *cursor) {
    const qg_snapshot *world = rules->access.world;
    const uint32_t baked = world->map->hand_link_count;
    while (*cursor < baked + 2 * world->link_slots.count) {
        const uint32_t i = (*cursor)++;
        const qg_link_slot *link_slot =
            i < baked ? NULL : &world->link_slots.items[(i - baked) / 2];
        if (link_slot && (i - baked) % 2 >= link_slot->count) continue;
        const qg_link *link =
            link_slot ? &link_slot->links[(i - baked) % 2] : &world->map->hand_links[i];
        if (!(rules->filter.forbidden_moves & QG_MOVE_BIT(link->kind)) &&
            !qg_is_switched_off(&world->links_off, link->user_id))
            return link;
    }
    return NULL;
}

static qg_bounds cells_under(const qg_fixed end[2]) {
    return qg_bounds_join(qg_bounds_around(end[0].x / QG_SUBCELLS, end[0].z / QG_SUBCELLS, 1),
                          qg_bounds_around(end[1].x / QG_SUBCELLS, end[1].z / QG_SUBCELLS, 1));
}

/* A link belongs to the tile whose edge found it, so one that is not loaded may also hold links
 * that take off a leap away from it. */
bool qg_reaches_frontier(qg_reach *reach) {
    const qg_compiled_filter *rules = reach->rules;
    const qg_snapshot *world = rules->access.world;
    const qg_bounds b = qg_reach_hunt(reach).bounds;
    const bool may_leap = (~rules->filter.forbidden_moves & QG_AUTOMATIC_MOVES) != 0;
    const double margin = 1 + (may_leap ? qg_fmax(world->can.leap, world->can.reach) : 0);
    uint32_t cursor = 0;
    for (const qg_link *link; (link = next_hand_link(rules, &cursor));)
        if (qg_bounds_meet(b, cells_under(link->from)) && qg_end_is_unloaded(world, link->to))
            return true;
    return qg_is_unloaded(world, (qg_zone){{b.low_x, 0, b.low_z}, {b.high_x, 0, b.high_z}, margin});
}

/* Whether a way from `a` to `b` of less than `length` cells could pass through unloaded land: it
 * would lie in the ellipse with those foci. */
static bool ellipse_is_unloaded(const qg_snapshot *world, qg_point a, qg_point b, double length) {
    const qg_point middle = qg_lerp(a, b, 0.5);
    if (length <= qg_plan_distance(a, b) + 1) return false;
    qg_place_walk walk = qg_place_walk_start(world->mesh, (qg_zone){middle, middle, length / 2});
    while (qg_place_walk_next(&walk))
        if (!qg_map_instance_by_address(world->map, walk.address) &&
            qg_distance_to_place(a, walk.address) + qg_distance_to_place(b, walk.address) < length)
            return true;
    return false;
}

/* A link's end as a circle. */
typedef struct pad {
    qg_point middle;
    double radius;
} pad;

static pad pad_of(const qg_compiled_filter *rules, const qg_fixed end[2]) {
    const qg_scale scale = rules->access.map->scale;
    const qg_point middle = qg_link_end(end, scale, 0.5);
    return (pad){middle, qg_plan_distance(middle, qg_link_end(end, scale, 0))};
}

static double distance_to_pad(qg_point p, pad to) {
    return qg_fmax(qg_plan_distance(p, to.middle) - to.radius, 0);
}

/* A way by hand-placed links goes at least to the nearest take-off, and on from the nearest
 * landing. With what is left it may meet unloaded land before its first link, after its last, or
 * between. */
static bool links_may_save(const qg_compiled_filter *rules, qg_point start, qg_point goal,
                           double length) {
    const qg_snapshot *world = rules->access.world;
    double first = HUGE_VAL, last = HUGE_VAL;
    uint32_t cursor = 0;
    for (const qg_link *link; (link = next_hand_link(rules, &cursor));) {
        first = qg_fmin(first, distance_to_pad(start, pad_of(rules, link->from)));
        last = qg_fmin(last, distance_to_pad(goal, pad_of(rules, link->to)));
    }
    const double spare = length - first - last;
    cursor = 0;
    for (const qg_link *link; spare > 1 && (link = next_hand_link(rules, &cursor));) {
        const pad from = pad_of(rules, link->from), to = pad_of(rules, link->to);
        if (ellipse_is_unloaded(world, start, from.middle, length - last + from.radius) ||
            ellipse_is_unloaded(world, to.middle, goal, length - first + to.radius) ||
            qg_is_unloaded(world, (qg_zone){to.middle, to.middle, spare + to.radius}))
            return true;
    }
    return false;
}

/* Loaded land's least rate stands in for the rest's. */
bool qg_frontier_may_save(const qg_compiled_filter *rules, qg_point start, qg_point goal,
                          double cost) {
    const double length = cost / qg_fmax(rules->least_rate, 1e-9) + rules->goal_radius;
    return ellipse_is_unloaded(rules->access.world, start, goal, length) ||
           links_may_save(rules, start, goal, length);
}
