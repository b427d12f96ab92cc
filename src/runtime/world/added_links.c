/* added_links.c: the links that are added to one world at run time. They change neither its map
 * nor its connectivity. Instead the snapshot keeps their arcs in a separate list, sorted by the
 * polygon in which they take off, and searches read that list as well as the map's arcs. */
#include "base/error.h"
#include "qinggong/changes.h"
#include "runtime/mesh/hand_link.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_range.h"

#include <string.h>

qg_arc_span qg_added_arcs(const qg_snapshot *world, uint32_t id) {
    const qg_key_list *sources = &world->arc_sources;
    if (sources->count == 0) return (qg_arc_span){0};
    const uint32_t first = qg_lower_bound(sources->items, sources->count, id);
    uint32_t end = first;
    while (end < sources->count && sources->items[end] == id) end++;
    return (qg_arc_span){world->arcs.items + first, end - first};
}

/* Replaces the snapshot's added arcs with the builder's, sorted by their take-off polygons. */
static void store_arcs(qg_edit *edit, qg_arc_builder *builder) {
    qg_snapshot *next = &edit->next;
    const uint32_t count = builder->arcs.count;
    uint64_t *sources = qg_cow_make(&edit->transaction, count * sizeof *sources);
    qg_arc *arcs = qg_cow_make(&edit->transaction, count * sizeof *arcs);
    if (edit->scratch.failed || !qg_sort(builder->sources.items, count, &edit->scratch)) return;
    next->added_moves = 0;
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = qg_key_rank(builder->sources.items[i]);
        arcs[i] = builder->arcs.items[qg_key_index(builder->sources.items[i])];
        next->added_moves |= QG_MOVE_BIT(arcs[i].link->kind);
    }
    qg_cow_retire(&edit->transaction, next->arc_sources.items);
    qg_cow_retire(&edit->transaction, next->arcs.items);
    next->arc_sources = (qg_key_list){sources, count, count};
    next->arcs = (qg_arc_list){arcs, count, count};
}

/* Recomputes the arcs of the link slots whose indices are in the sorted array `stale`. The
 * caller must have called own_link_slots(). */
static void rejoin(qg_edit *edit, const uint64_t *stale, uint32_t count) {
    const qg_snapshot *next = &edit->next;
    qg_arc_builder builder = {.map = next->map, .scratch = &edit->scratch};
    /* Keep the arcs of all other slots. */
    for (uint32_t i = 0; i < next->arcs.count; i++) {
        const uint32_t index = next->arcs.items[i].owner - QG_ADDED_LINK_OWNER;
        if (qg_sorted_keys_contain(stale, count, index)) continue;
        const uint64_t source = qg_key((uint32_t)next->arc_sources.items[i], builder.arcs.count);
        (void)QG_APPEND(builder.scratch, &builder.sources, source);
        (void)QG_APPEND(builder.scratch, &builder.arcs, next->arcs.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        /* A slot that has been emptied has no links, and so loses its arcs. */
        qg_link_slot *link_slot = &next->link_slots.items[stale[i]];
        for (uint32_t k = 0; k < link_slot->count; k++)
            link_slot->is_joined[k] = qg_build_link_arcs(&builder, &link_slot->links[k],
                                                         QG_ADDED_LINK_OWNER + (uint32_t)stale[i]);
    }
    store_arcs(edit, &builder);
}

/* Makes the link slots writable by this edit, and grows them to at least `count`. */
static bool own_link_slots(qg_edit *edit, uint32_t count) {
    qg_snapshot *next = &edit->next;
    if (next->link_slots.count < count) next->link_slots.count = count;
    next->link_slots.items = qg_cow_make_writable(&edit->transaction, next->link_slots.items,
                                                  count * sizeof(qg_link_slot));
    return next->link_slots.items != NULL;
}

void qg_rejoin_added_links(qg_edit *edit, const qg_map_edit *map_edit) {
    qg_key_list stale = {0};
    for (uint32_t i = 0; i < edit->next.link_slots.count; i++) {
        const qg_link_slot *link_slot = &edit->next.link_slots.items[i];
        if (link_slot->count > 0 && qg_map_edit_affects_link(map_edit, link_slot->links))
            (void)QG_APPEND(&edit->scratch, &stale, i);
    }
    if (stale.count > 0 && own_link_slots(edit, 0)) rejoin(edit, stale.items, stale.count);
}

static bool has_unloaded_end(const qg_snapshot *world, const qg_hand_link *link) {
    const qg_vec3 ends[] = {link->from[0], link->from[1], link->to[0], link->to[1]};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        const qg_point p = qg_point_from_metres(world->map->scale, ends[i]);
        if (qg_point_in_world(world->map->scale, p) &&
            qg_is_unloaded(world, (qg_rounded_box){p, p, 0}))
            return true;
    }
    return false;
}

static qg_status add(qg_edit *edit, const qg_hand_link *link, qg_link_id *out, qg_error *err) {
    qg_snapshot *next = &edit->next;
    if (has_unloaded_end(next, link))
        return QG_FAIL(err, QG_ERR_UNLOADED, "link %u: an end is in land that is not loaded",
                       link->user_id);
    /* Use the first empty slot, or else append one. */
    uint32_t index = 0;
    while (index < next->link_slots.count && next->link_slots.items[index].count > 0) index++;
    qg_link *links = qg_cow_make(&edit->transaction, 2 * sizeof *links);
    if (!links || !own_link_slots(edit, index + 1)) return QG_OUT_OF_MEMORY(err);
    const qg_status status = qg_hand_link_place(next->map, link, 0, links, err);
    if (status != QG_OK) return status;
    qg_link_slot *link_slot = &next->link_slots.items[index];
    *link_slot = (qg_link_slot){.links = links, .count = link->two_way ? 2 : 1};
    /* New serial numbers ensure that the handle of a slot's earlier link cannot name this one. */
    link_slot->first_link = next->link_serial;
    next->link_serial += link_slot->count;
    rejoin(edit, &(uint64_t){index}, 1);
    *out = qg_added_link_handle(link_slot, 0);
    /* If memory ran out, the link is not at fault, and qg_edit_end() reports the real
     * cause. */
    if (link_slot->is_joined[0] || edit->scratch.failed) return QG_OK;
    return QG_FAIL(err, QG_ERR_LINK, "link %u: no part of its width has both ends on the mesh",
                   link->user_id);
}

qg_status qg_world_add_link(qg_world *world, const qg_hand_link *link, size_t link_size,
                            qg_link_id *out, qg_error *err) {
    if (out) *out = 0;
    if (!world || !link) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or link is NULL");
    if (link_size < QG_HAND_LINK_SIZE_V1 || link_size > sizeof *link)
        return QG_FAIL(err, QG_ERR_VERSION, "link_size is %zu; need sizeof(qg_hand_link)",
                       link_size);
    /* Fields that an older caller's struct lacks are zero. */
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
    qg_cow_retire(&edit->transaction, edit->next.link_slots.items[index].links);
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

void qg_replace_added_links(qg_edit *edit, const qg_link_slot *link_slots, uint32_t count) {
    qg_snapshot *next = &edit->next;
    const uint32_t total = count > next->link_slots.count ? count : next->link_slots.count;
    uint64_t *stale = QG_NEW(&edit->scratch, uint64_t, total);
    if (total == 0 || !stale || !own_link_slots(edit, total)) return;
    for (uint32_t i = 0; i < total; i++) {
        qg_link_slot *link_slot = &next->link_slots.items[i];
        if (i < edit->before->link_slots.count) qg_cow_retire(&edit->transaction, link_slot->links);
        *link_slot = (qg_link_slot){0};
        stale[i] = i;
        if (i >= count) continue;
        link_slot->count = link_slots[i].count;
        link_slot->links = qg_cow_copy(&edit->transaction, link_slots[i].links,
                                       link_slot->count * sizeof(qg_link));
        link_slot->first_link = next->link_serial;
        next->link_serial += link_slot->count;
    }
    if (!edit->scratch.failed) rejoin(edit, stale, total);
}

size_t qg_world_list_added_links(const qg_world *world, qg_link_visitor *visit, void *user) {
    if (!world) return 0;
    const qg_snapshot *now = qg_world_pin(world);
    const qg_scale scale = now->map->scale;
    size_t count = 0;
    for (uint32_t i = 0; i < now->link_slots.count; i++) {
        const qg_link_slot *link_slot = &now->link_slots.items[i];
        count += link_slot->count > 0;
        if (link_slot->count == 0 || !visit) continue;
        const qg_link *link = link_slot->links;
        qg_hand_link shown = {.move = link->kind,
                              .user_id = link->user_id,
                              .cost = link->cost,
                              .two_way = link_slot->count == 2,
                              .speed = link->hand.speed,
                              .via_count = link->hand.count};
        for (uint32_t k = 0; k < shown.via_count; k++)
            shown.via[k] = qg_point_to_metres(
                scale, qg_via_point(&link->hand, k, qg_link_end(link->from, scale, 0.5),
                                    qg_link_end(link->to, scale, 0.5)));
        for (int side = 0; side < 2; side++) {
            shown.from[side] = qg_point_to_metres(scale, qg_link_end(link->from, scale, side));
            shown.to[side] = qg_point_to_metres(scale, qg_link_end(link->to, scale, side));
        }
        visit(user, qg_added_link_handle(link_slot, 0), &shown);
    }
    qg_snapshot_release(now);
    return count;
}
