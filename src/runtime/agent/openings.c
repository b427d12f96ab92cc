/* openings.c: the two tests of openings.h. The first compares two snapshots. Its answer is kept in
 * the query, since all the followers of a tick ask about the same two. */
#include "runtime/agent/openings.h"

#include "runtime/query/reachability.h"

#define MIN_GAIN 0.01 /* cells */

/* The ids that are switched off in two snapshots. */
typedef struct switch_change {
    const qg_key_list *before, *now;
} switch_change;

static bool is_switched_on(switch_change change, uint32_t user_id) {
    return qg_is_switched_off(change.before, user_id) && !qg_is_switched_off(change.now, user_id);
}

static bool any_is_switched_on(switch_change change) {
    for (uint32_t i = 0; i < change.before->count; i++)
        if (is_switched_on(change, (uint32_t)change.before->items[i])) return true;
    return false;
}

static bool opens_a_door(const qg_doors *doors, switch_change change) {
    for (uint32_t i = 0; i < doors->shapes.count; i++)
        if (is_switched_on(change, doors->shapes.items[i].user_id)) return true;
    return false;
}

static bool opens_a_polygon(const qg_map *map, switch_change change) {
    for (const qg_tile_instance *at = qg_next_instance(map, NULL); at;
         at = qg_next_instance(map, at)) {
        if (opens_a_door(at->tile->doors, change)) return true;
        for (uint32_t i = 0; i < at->tile->polygon_count; i++)
            if (is_switched_on(change, qg_tile_attributes(at->tile, i).user_id)) return true;
    }
    return false;
}

static bool opens_one_of(const qg_link *links, uint32_t count, switch_change change) {
    for (uint32_t i = 0; i < count; i++)
        if (is_switched_on(change, links[i].user_id)) return true;
    return false;
}

static bool opens_a_link(const qg_snapshot *world, switch_change change) {
    const qg_map *map = world->map;
    for (const qg_tile_instance *at = qg_next_instance(map, NULL); at;
         at = qg_next_instance(map, at))
        if (opens_one_of(at->tile->links, at->tile->link_count, change)) return true;
    for (uint32_t i = 0; i < world->link_slots.count; i++) {
        const qg_link_slot *slot = &world->link_slots.items[i];
        if (opens_one_of(slot->links, slot->count, change)) return true;
    }
    return opens_one_of(map->hand_links, map->hand_link_count, change);
}

static bool has_opened(const qg_snapshot *before, const qg_snapshot *now) {
    /* The page tables are copied on write, so they are the same block unless a tile has changed. */
    if (before->map->page_tables != now->map->page_tables ||
        before->link_serial != now->link_serial)
        return true;
    const switch_change polygons = {&before->polygons_off, &now->polygons_off},
                        links = {&before->links_off, &now->links_off};
    return (any_is_switched_on(polygons) &&
            (opens_a_door(&now->mesh->doors, polygons) || opens_a_polygon(now->map, polygons))) ||
           (any_is_switched_on(links) && opens_a_link(now, links));
}

bool qg_world_has_opened(qg_query *query, const qg_snapshot *before) {
    qg_opening_answer *last = &query->last_opening;
    const qg_snapshot *now = query->world;
    if (last->world != now->owner->serial || last->from != before->revision ||
        last->to != now->revision)
        *last = (qg_opening_answer){before->revision, now->revision, now->owner->serial,
                                    has_opened(before, now)};
    return last->has_opened;
}

bool qg_may_come_nearer(qg_query *query, const qg_compiled_filter *filter, qg_place end,
                        qg_point goal) {
    const double to_beat = qg_distance(end.at, goal) - MIN_GAIN;
    if (to_beat <= 0) return false;
    qg_reachability reach = qg_reachability_from(filter, end.id, &query->sccs);
    qg_nearest_search nearest = qg_reachable_nearest_search(&reach);
    nearest.score = to_beat * to_beat;
    return qg_find_nearest(&nearest, query->world->map, goal);
}
