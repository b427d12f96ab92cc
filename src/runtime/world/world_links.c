/* world_links.c: links by their handles. Links are kept in rows: one for each tile instance,
 * numbered by its first page; then the mesh's hand-placed links; then those that the world has
 * added. A handle is a row and a serial number. No two links of a row have ever had the same one,
 * so the handle of a link that is gone names nothing. */
#include "runtime/world/world.h"

#include "base/error.h"
#include "runtime/moves/traversal.h"

enum { HAND_ROW = QG_MAX_PAGES, ADDED_ROW, SERIAL_BITS = 64 - (QG_ID_BITS - QG_PAGE_BITS) };
enum { CROSSING_SIZE_V1 = 304 };

#define SERIAL_MASK (((uint64_t)1 << SERIAL_BITS) - 1)

typedef struct row {
    uint32_t number, count;
    uint64_t first_link;
    const qg_link *links;
    const uint8_t *joined;
} row;

static row row_of_instance(const qg_tile_instance *instance) {
    return (row){instance->first_id >> QG_PAGE_BITS, instance->tile->link_count,
                 instance->first_link, instance->tile->links, instance->joined};
}

static row row_of_hand_links(const qg_map *map) {
    return (row){HAND_ROW, map->hand_link_count, 0, map->hand_links, map->hand_link_joined};
}

static row row_of_link_slot(const qg_link_slot *link_slot) {
    return (row){ADDED_ROW, link_slot->count, link_slot->first_link, link_slot->links,
                 link_slot->is_joined};
}

static qg_link_id handle_in(row r, uint64_t index) {
    return (uint64_t)r.number << SERIAL_BITS | ((r.first_link + index + 1) & SERIAL_MASK);
}

/* QG_NONE if the handle's link is not in the row. */
static uint32_t index_in(row r, qg_link_id handle) {
    const uint64_t index = (handle - 1 - r.first_link) & SERIAL_MASK;
    return handle >> SERIAL_BITS == r.number && index < r.count ? (uint32_t)index : QG_NONE;
}

qg_link_id qg_added_link_handle(const qg_link_slot *link_slot, uint32_t index) {
    return handle_in(row_of_link_slot(link_slot), index);
}

qg_link_id qg_world_link_handle(const qg_snapshot *world, const qg_arc *arc) {
    row r;
    if (arc->owner < QG_ADDED)
        r = row_of_instance(qg_instance_of(world->map, arc->owner));
    else if (arc->owner == QG_NONE)
        r = row_of_hand_links(world->map);
    else
        r = row_of_link_slot(&world->link_slots.items[arc->owner - QG_ADDED]);
    return handle_in(r, (uint64_t)(arc->link - r.links));
}

uint32_t qg_link_slot_of(const qg_snapshot *world, qg_link_id handle) {
    for (uint32_t i = 0; i < world->link_slots.count; i++)
        if (index_in(row_of_link_slot(&world->link_slots.items[i]), handle) != QG_NONE) return i;
    return QG_NONE;
}

/* The only row that may hold a handle's link. It is empty if there is none. */
static row row_of_handle(const qg_snapshot *world, qg_link_id handle) {
    const qg_map *map = world->map;
    const uint32_t number = (uint32_t)(handle >> SERIAL_BITS);
    if (number == HAND_ROW) return row_of_hand_links(map);
    if (number == ADDED_ROW) {
        const uint32_t link_slot = qg_link_slot_of(world, handle);
        return link_slot == QG_NONE ? (row){0}
                                    : row_of_link_slot(&world->link_slots.items[link_slot]);
    }
    const uint32_t id = number << QG_PAGE_BITS;
    const qg_tile_instance *instance = id < map->id_limit ? qg_instance_of(map, id) : NULL;
    return instance ? row_of_instance(instance) : (row){0};
}

const qg_link *qg_world_link(const qg_snapshot *world, qg_link_id handle) {
    const row r = row_of_handle(world, handle);
    const uint32_t index = index_in(r, handle);
    return index != QG_NONE && r.joined[index] ? &r.links[index] : NULL;
}

/* The handle of the first joined link of a row that is above `previous`, or 0. */
static qg_link_id next_in(row r, qg_link_id previous) {
    const uint32_t index = index_in(r, previous);
    for (uint32_t i = index == QG_NONE ? 0 : index + 1; i < r.count; i++)
        if (r.joined[i] && handle_in(r, i) > previous) return handle_in(r, i);
    return 0;
}

static qg_link_id next_link(const qg_snapshot *world, qg_link_id previous) {
    const qg_map *map = world->map;
    qg_link_id next = 0;
    for (const qg_tile_instance *instance =
             qg_instance_from_page(map, (uint32_t)(previous >> SERIAL_BITS));
         instance && !next; instance = qg_next_instance(map, instance))
        next = next_in(row_of_instance(instance), previous);
    if (!next) next = next_in(row_of_hand_links(map), previous);
    if (next) return next;
    for (uint32_t i = 0; i < world->link_slots.count; i++) {
        const qg_link_id added = next_in(row_of_link_slot(&world->link_slots.items[i]), previous);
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

bool qg_crossing_give(qg_crossing *given, const qg_crossing *full) {
    return qg_write_struct(given, full, sizeof *full, CROSSING_SIZE_V1, "crossing", NULL) == QG_OK;
}

bool qg_link_crossing(const qg_world *world, qg_link_id link, float across, qg_crossing *crossing) {
    if (!(across >= 0 && across <= 1)) return false;
    const qg_snapshot *now = qg_world_pin(world);
    const qg_link *stored = qg_world_link(now, link);
    qg_crossing full;
    if (stored) qg_link_cross(stored, stored->kind, across, now->map->scale, &now->can, &full);
    qg_snapshot_release(now);
    full.link = link;
    return stored && qg_crossing_give(crossing, &full);
}
