/* world_changes.c: switches and added links. Neither touches the mesh: a world lists the user ids
 * that are off, and keeps the arcs of its own links beside the map's. Each change makes room first
 * and then cannot fail, so a refused allocation leaves the world as it was. */
#include <string.h>

#include "base/error.h"
#include "navmesh/hand_link.h"
#include "navmesh/world.h"

enum { HAND_LINK_SIZE_V1 = 64, SCRATCH_BLOCK = 4096 };

static qg_status out_of_memory(qg_world *world, qg_error *err) {
    world->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}

/* The list has room for one more. */
static void insert_key(qg_key_list *list, uint32_t at, uint64_t key) {
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof key);
    list->items[at] = key;
}

static qg_status set_switch(qg_world *world, qg_key_list *off, uint32_t user_id, bool on,
                            qg_error *err) {
    if (user_id == 0) return QG_FAIL(err, QG_ERR_ARGUMENT, "user_id is 0, which means no id");
    if (qg_is_switched_off(off, user_id) != on) return QG_OK;
    if (!on && !QG_RESERVE(&world->memory, off, 1)) return out_of_memory(world, err);
    const uint32_t at = qg_lower_bound(off->items, off->count, user_id);
    if (on)
        memmove(off->items + at, off->items + at + 1, (--off->count - at) * sizeof *off->items);
    else
        insert_key(off, at, user_id);
    world->revision++;
    return QG_OK;
}

qg_status qg_world_switch_polygons(qg_world *world, uint32_t user_id, bool on, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    return set_switch(world, &world->polygons_off, user_id, on, err);
}

qg_status qg_world_switch_links(qg_world *world, uint32_t user_id, bool on, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    return set_switch(world, &world->links_off, user_id, on, err);
}

bool qg_world_polygons_are_on(const qg_world *world, uint32_t user_id) {
    return !qg_is_switched_off(&world->polygons_off, user_id);
}

bool qg_world_links_are_on(const qg_world *world, uint32_t user_id) {
    return !qg_is_switched_off(&world->links_off, user_id);
}

qg_arc_span qg_added_arcs(const qg_world *world, uint32_t id) {
    const qg_key_list *sources = &world->arc_sources;
    if (sources->count == 0) return (qg_arc_span){0};
    const uint32_t first = qg_lower_bound(sources->items, sources->count, id);
    uint32_t end = first;
    while (end < sources->count && sources->items[end] == id) end++;
    return (qg_arc_span){world->arcs.items + first, end - first};
}

/* The index of an empty berth, or QG_NONE. One that has run out of generations is left empty. */
static uint32_t find_berth(qg_world *world) {
    for (uint32_t i = 0; i < world->berths.count; i++)
        if (world->berths.items[i].count == 0 && world->berths.items[i].generation < INT32_MAX)
            return i;
    const qg_berth berth = {.links = QG_NEW(&world->memory, qg_link, 2)};
    return berth.links && QG_APPEND(&world->memory, &world->berths, berth) ? world->berths.count - 1
                                                                           : QG_NONE;
}

static void insert_arc(qg_world *world, uint32_t source, qg_arc arc) {
    qg_key_list *sources = &world->arc_sources;
    const uint32_t at = qg_lower_bound(sources->items, sources->count, (uint64_t)source + 1);
    insert_key(sources, at, source);
    memmove(world->arcs.items + at + 1, world->arcs.items + at,
            (world->arcs.count++ - at) * sizeof arc);
    world->arcs.items[at] = arc;
    world->added_moves |= QG_MOVE_BIT(arc.link->kind);
}

/* Joins the first `count` links of an empty berth to the map. */
static qg_status moor(qg_world *world, uint32_t index, uint32_t count, qg_arena *scratch,
                      qg_error *err) {
    qg_berth *berth = &world->berths.items[index];
    qg_key_list sources;
    qg_arc_list arcs;
    if (!qg_cut_links(world->map, berth->links, count, QG_ADDED + index, scratch, &sources,
                      &arcs) ||
        !QG_RESERVE(&world->memory, &world->arc_sources, arcs.count) ||
        !QG_RESERVE(&world->memory, &world->arcs, arcs.count))
        return out_of_memory(world, err);
    if (arcs.count == 0)
        return QG_FAIL(err, QG_ERR_LINK, "link %u: no part of its width has both ends on the mesh",
                       berth->links[0].user_id);
    for (uint32_t i = 0; i < arcs.count; i++)
        insert_arc(world, qg_key_rank(sources.items[i]), arcs.items[i]);
    berth->count = count;
    world->revision++;
    return QG_OK;
}

qg_status qg_world_add_link(qg_world *world, const qg_hand_link *link, size_t link_size,
                            qg_link_id *out, qg_error *err) {
    if (out) *out = 0;
    if (!world || !link) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or link is NULL");
    if (link_size < HAND_LINK_SIZE_V1 || link_size > sizeof *link)
        return QG_FAIL(err, QG_ERR_VERSION, "link_size is %zu; need sizeof(qg_hand_link)",
                       link_size);
    qg_hand_link full = {0};
    memcpy(&full, link, link_size);
    const uint32_t index = find_berth(world);
    if (index == QG_NONE) return out_of_memory(world, err);
    qg_status status =
        qg_hand_link_place(world->map, &full, 0, world->berths.items[index].links, err);
    if (status != QG_OK) return status;
    qg_arena scratch = qg_arena_make(&world->memory.allocator, SCRATCH_BLOCK);
    status = moor(world, index, full.two_way ? 2 : 1, &scratch, err);
    qg_arena_release(&scratch);
    if (status == QG_OK && out) *out = qg_added_link_handle(world, 2 * index);
    return status;
}

qg_status qg_world_remove_link(qg_world *world, qg_link_id link, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    if (!qg_world_link(world, link))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "link names nothing: it may be removed already");
    if (qg_key_rank(link) < QG_ADDED)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "link was baked: it can only be switched off");
    const uint32_t index = (qg_key_index(link) - 1) / 2;
    uint32_t kept = 0;
    world->added_moves = 0;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        if (world->arcs.items[i].owner == QG_ADDED + index) continue;
        world->added_moves |= QG_MOVE_BIT(world->arcs.items[i].link->kind);
        world->arc_sources.items[kept] = world->arc_sources.items[i];
        world->arcs.items[kept++] = world->arcs.items[i];
    }
    world->arcs.count = world->arc_sources.count = kept;
    world->berths.items[index].count = 0;
    world->berths.items[index].generation++;
    world->revision++;
    return QG_OK;
}
