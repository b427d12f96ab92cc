/* added_links.c: links that one world adds. They touch neither its map nor its connectivity: the
 * world keeps their arcs in one list beside the map's, sorted by the polygon in which they take
 * off. */
#include "base/error.h"
#include "runtime/mesh/hand_link.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_range.h"

#include <string.h>

enum { HAND_LINK_SIZE_V1 = 64 };

qg_arc_span qg_added_arcs(const qg_snapshot *world, uint32_t id) {
    const qg_key_list *sources = &world->arc_sources;
    if (sources->count == 0) return (qg_arc_span){0};
    const uint32_t first = qg_lower_bound(sources->items, sources->count, id);
    uint32_t end = first;
    while (end < sources->count && sources->items[end] == id) end++;
    return (qg_arc_span){world->arcs.items + first, end - first};
}

/* Makes a joiner's arcs all that the world has added. */
static void store_arcs(qg_edit *edit, qg_joiner *j) {
    qg_snapshot *next = &edit->next;
    const uint32_t count = j->arcs.count;
    uint64_t *sources = qg_cow_make(&edit->journal, count * sizeof *sources);
    qg_arc *arcs = qg_cow_make(&edit->journal, count * sizeof *arcs);
    if (edit->scratch.failed || !qg_sort(j->sources.items, count, &edit->scratch)) return;
    next->added_moves = 0;
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = qg_key_rank(j->sources.items[i]);
        arcs[i] = j->arcs.items[qg_key_index(j->sources.items[i])];
        next->added_moves |= QG_MOVE_BIT(arcs[i].link->kind);
    }
    qg_cow_retire(&edit->journal, next->arc_sources.items);
    qg_cow_retire(&edit->journal, next->arcs.items);
    next->arc_sources = (qg_key_list){sources, count, count};
    next->arcs = (qg_arc_list){arcs, count, count};
}

/* Cuts the links of some link slots afresh, and keeps the other link slots' arcs. `stale` is their
 * indices, sorted; the link slots are the change's own. */
static void rejoin(qg_edit *edit, const uint64_t *stale, uint32_t count) {
    const qg_snapshot *next = &edit->next;
    qg_joiner j = {.map = next->map, .scratch = &edit->scratch};
    for (uint32_t i = 0; i < next->arcs.count; i++) {
        const uint32_t index = next->arcs.items[i].owner - QG_ADDED;
        const uint32_t at = qg_lower_bound(stale, count, index);
        if (at < count && stale[at] == index) continue;
        const uint64_t source = qg_key((uint32_t)next->arc_sources.items[i], j.arcs.count);
        (void)QG_APPEND(j.scratch, &j.sources, source);
        (void)QG_APPEND(j.scratch, &j.arcs, next->arcs.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        qg_link_slot *link_slot = &next->link_slots.items[stale[i]];
        for (uint32_t k = 0; k < link_slot->count; k++)
            link_slot->is_joined[k] =
                qg_join_link(&j, &link_slot->links[k], QG_ADDED + (uint32_t)stale[i]);
    }
    store_arcs(edit, &j);
}

/* Lets the change write its link slots, and the first `count` of them be there. */
static bool own_link_slots(qg_edit *edit, uint32_t count) {
    qg_snapshot *next = &edit->next;
    if (next->link_slots.count < count) next->link_slots.count = count;
    next->link_slots.items =
        qg_cow_own(&edit->journal, next->link_slots.items, count * sizeof(qg_link_slot));
    return next->link_slots.items != NULL;
}

void qg_rejoin_added_links(qg_edit *edit, const qg_map_edit *draft) {
    qg_key_list stale = {0};
    for (uint32_t i = 0; i < edit->next.link_slots.count; i++) {
        const qg_link_slot *link_slot = &edit->next.link_slots.items[i];
        if (link_slot->count > 0 && qg_map_edit_affects_link(draft, link_slot->links))
            (void)QG_APPEND(&edit->scratch, &stale, i);
    }
    if (stale.count > 0 && own_link_slots(edit, 0)) rejoin(edit, stale.items, stale.count);
}

static bool has_unloaded_end(const qg_snapshot *world, const qg_hand_link *link) {
    const qg_vec3 ends[] = {link->from[0], link->from[1], link->to[0], link->to[1]};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        const qg_point p = qg_point_from_metres(world->map->scale, ends[i]);
        if (qg_point_in_world(world->map->scale, p) && qg_is_unloaded(world, (qg_zone){p, p, 0}))
            return true;
    }
    return false;
}

static qg_status add(qg_edit *edit, const qg_hand_link *link, qg_link_id *out, qg_error *err) {
    qg_snapshot *next = &edit->next;
    if (has_unloaded_end(next, link))
        return QG_FAIL(err, QG_ERR_UNLOADED, "link %u: an end is in land that is not loaded",
                       link->user_id);
    uint32_t index = 0;
    while (index < next->link_slots.count && next->link_slots.items[index].count > 0) index++;
    qg_link *links = qg_cow_make(&edit->journal, 2 * sizeof *links);
    if (!links || !own_link_slots(edit, index + 1)) return QG_OUT_OF_MEMORY(err);
    const qg_status status = qg_hand_link_place(next->map, link, 0, links, err);
    if (status != QG_OK) return status;
    qg_link_slot *link_slot = &next->link_slots.items[index];
    *link_slot = (qg_link_slot){.links = links, .count = link->two_way ? 2 : 1};
    link_slot->first_link = next->link_serial;
    next->link_serial += link_slot->count;
    rejoin(edit, &(uint64_t){index}, 1);
    *out = qg_added_link_handle(link_slot, 0);
    if (link_slot->is_joined[0] || edit->scratch.failed) return QG_OK;
    return QG_FAIL(err, QG_ERR_LINK, "link %u: no part of its width has both ends on the mesh",
                   link->user_id);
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
    qg_link_id handle = 0;
    qg_edit edit;
    qg_edit_begin(&edit, world);
    const qg_status status = qg_edit_end(&edit, add(&edit, &full, &handle, err), err);
    if (status == QG_OK && out) *out = handle;
    return status;
}

static qg_status remove_link(qg_edit *edit, qg_link_id link, qg_error *err) {
    const uint32_t index = qg_link_slot_of(edit->before, link);
    if (index == QG_NONE && qg_world_link(edit->before, link))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "link was baked: it can only be switched off");
    if (index == QG_NONE)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "link names nothing: it may be removed already");
    if (!own_link_slots(edit, 0)) return QG_OUT_OF_MEMORY(err);
    qg_cow_retire(&edit->journal, edit->next.link_slots.items[index].links);
    edit->next.link_slots.items[index] = (qg_link_slot){0};
    rejoin(edit, &(uint64_t){index}, 1);
    return QG_OK;
}

qg_status qg_world_remove_link(qg_world *world, qg_link_id link, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    qg_edit edit;
    qg_edit_begin(&edit, world);
    return qg_edit_end(&edit, remove_link(&edit, link, err), err);
}
