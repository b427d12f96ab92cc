/* world_links.c: converts between links and their public handles, and implements the public
 * calls that take such a handle.
 *
 * Links are kept in numbered arrays: one for each tile instance, numbered by its first page;
 * then one for the mesh's hand-placed links; then one number for all that the world has added. A
 * handle is an array's number in its high bits and a serial number in its low bits. No serial
 * number is used twice under one array number, so the handle of a link that is gone names
 * nothing. */
#include "runtime/world/world.h"

#include "base/error.h"
#include "runtime/moves/traversal.h"

enum { HAND_ARRAY = QG_MAX_PAGES, ADDED_ARRAY, SERIAL_BITS = 64 - (QG_ID_BITS - QG_PAGE_BITS) };
enum { CROSSING_SIZE_V1 = 304 };

#define SERIAL_MASK (((uint64_t)1 << SERIAL_BITS) - 1)

/* A view of one such array. Its links have consecutive serial numbers from `first_link`. */
typedef struct link_array {
    uint32_t number, count;
    uint64_t first_link;
    const qg_link *links;
    const uint8_t *joined;
} link_array;

static link_array links_of_instance(const qg_tile_instance *instance) {
    return (link_array){instance->first_id >> QG_PAGE_BITS, instance->tile->link_count,
                        instance->first_link, instance->tile->links, instance->joined};
}

static link_array hand_links_of(const qg_map *map) {
    return (link_array){HAND_ARRAY, map->hand_link_count, 0, map->hand_links,
                        map->hand_link_joined};
}

static link_array links_of_slot(const qg_link_slot *link_slot) {
    return (link_array){ADDED_ARRAY, link_slot->count, link_slot->first_link, link_slot->links,
                        link_slot->is_joined};
}

/* Adding 1 keeps 0 free to mean no link. */
static qg_link_id handle_in(link_array array, uint64_t index) {
    return (uint64_t)array.number << SERIAL_BITS | ((array.first_link + index + 1) & SERIAL_MASK);
}

/* Returns the index of a handle's link in `array`, or QG_NONE if it is not there. */
static uint32_t index_in(link_array array, qg_link_id handle) {
    const uint64_t index = (handle - 1 - array.first_link) & SERIAL_MASK;
    return handle >> SERIAL_BITS == array.number && index < array.count ? (uint32_t)index : QG_NONE;
}

qg_link_id qg_added_link_handle(const qg_link_slot *link_slot, uint32_t index) {
    return handle_in(links_of_slot(link_slot), index);
}

qg_link_id qg_world_link_handle(const qg_snapshot *world, const qg_arc *arc) {
    link_array array;
    if (arc->owner < QG_ADDED_LINK_OWNER)
        array = links_of_instance(qg_instance_of(world->map, arc->owner));
    else if (arc->owner == QG_NONE)
        array = hand_links_of(world->map);
    else
        array = links_of_slot(&world->link_slots.items[arc->owner - QG_ADDED_LINK_OWNER]);
    return handle_in(array, (uint64_t)(arc->link - array.links));
}

uint32_t qg_link_slot_of(const qg_snapshot *world, qg_link_id handle) {
    for (uint32_t i = 0; i < world->link_slots.count; i++)
        if (index_in(links_of_slot(&world->link_slots.items[i]), handle) != QG_NONE) return i;
    return QG_NONE;
}

/* Returns the only array that could hold a handle's link, or an empty one. */
static link_array array_of_handle(const qg_snapshot *world, qg_link_id handle) {
    const qg_map *map = world->map;
    const uint32_t number = (uint32_t)(handle >> SERIAL_BITS);
    if (number == HAND_ARRAY) return hand_links_of(map);
    if (number == ADDED_ARRAY) {
        const uint32_t link_slot = qg_link_slot_of(world, handle);
        return link_slot == QG_NONE ? (link_array){0}
                                    : links_of_slot(&world->link_slots.items[link_slot]);
    }
    const uint32_t id = number << QG_PAGE_BITS;
    const qg_tile_instance *instance = id < map->id_limit ? qg_instance_of(map, id) : NULL;
    return instance ? links_of_instance(instance) : (link_array){0};
}

const qg_link *qg_world_link(const qg_snapshot *world, qg_link_id handle) {
    const link_array array = array_of_handle(world, handle);
    const uint32_t index = index_in(array, handle);
    return index != QG_NONE && array.joined[index] ? &array.links[index] : NULL;
}

/* Returns the first handle above `previous` of a link in `array` that has arcs, or 0. */
static qg_link_id next_in(link_array array, qg_link_id previous) {
    const uint32_t index = index_in(array, previous);
    for (uint32_t i = index == QG_NONE ? 0 : index + 1; i < array.count; i++)
        if (array.joined[i] && handle_in(array, i) > previous) return handle_in(array, i);
    return 0;
}

static qg_link_id next_link(const qg_snapshot *world, qg_link_id previous) {
    const qg_map *map = world->map;
    qg_link_id next = 0;
    /* Handles ascend through the tile instances, then the hand-placed links, then the added. */
    for (const qg_tile_instance *instance =
             qg_instance_from_page(map, (uint32_t)(previous >> SERIAL_BITS));
         instance && !next; instance = qg_next_instance(map, instance))
        next = next_in(links_of_instance(instance), previous);
    if (!next) next = next_in(hand_links_of(map), previous);
    /* Slots are used again, so added links are in no order, and the least must be searched for. */
    if (next) return next;
    for (uint32_t i = 0; i < world->link_slots.count; i++) {
        const qg_link_id added = next_in(links_of_slot(&world->link_slots.items[i]), previous);
        if (added && (!next || added < next)) next = added;
    }
    return next;
}

qg_link_id qg_next_link(const qg_world *world, qg_link_id previous) {
    const qg_snapshot *now = qg_world_pin(world);
    const qg_link_id next = next_link(now, previous);
    qg_snapshot_release(now);
    return next;
}

float qg_link_own_cost(const qg_world *world, qg_link_id link) {
    const qg_snapshot *now = qg_world_pin(world);
    const qg_link *stored = qg_world_link(now, link);
    const float cost = stored ? stored->cost : 0;
    qg_snapshot_release(now);
    return cost;
}

bool qg_write_crossing(qg_crossing *given, const qg_crossing *full) {
    return qg_write_struct(given, full, sizeof *full, CROSSING_SIZE_V1, "crossing", NULL) == QG_OK;
}

bool qg_link_crossing(const qg_world *world, qg_link_id link, float across, qg_crossing *crossing) {
    if (!(across >= 0 && across <= 1)) return false;
    const qg_snapshot *now = qg_world_pin(world);
    const qg_link *stored = qg_world_link(now, link);
    qg_crossing full;
    if (stored) {
        qg_link_cross(stored, stored->kind, across, now->map->scale, &now->abilities, &full);
        qg_describe_move(&now->map->settings, &full);
    }
    qg_snapshot_release(now);
    full.link = link;
    return stored && qg_write_crossing(crossing, &full);
}
