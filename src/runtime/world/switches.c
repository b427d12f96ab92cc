/* switches.c: switches polygons and links on and off by their user ids, as for doors. No tile is
 * changed: a snapshot only has sorted lists of the ids that are off, which queries consult. */
#include "base/error.h"
#include "qinggong/changes.h"
#include "runtime/world/edit.h"

/* Replaces the list `off` with a copy that lacks `user_id` if `on`, and otherwise includes it. */
static void toggle(qg_edit *edit, qg_key_list *off, uint32_t user_id, bool on) {
    const uint32_t at = qg_lower_bound(off->items, off->count, user_id);
    const uint32_t count = on ? off->count - 1 : off->count + 1;
    uint64_t *ids = qg_cow_make(&edit->transaction, count * sizeof *ids);
    if (!ids) return;
    for (uint32_t i = 0; i < at; i++) ids[i] = off->items[i];
    if (!on) ids[at] = user_id;
    for (uint32_t i = at + on; i < off->count; i++) ids[on ? i - 1 : i + 1] = off->items[i];
    qg_cow_retire(&edit->transaction, off->items);
    *off = (qg_key_list){ids, count, count};
}

static qg_status set_switch(qg_world *world, bool of_links, uint32_t user_id, bool on,
                            qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    if (user_id == 0) return QG_FAIL(err, QG_ERR_ARGUMENT, "user_id is 0, which means no id");
    qg_edit edit;
    qg_edit_begin(&edit, world);
    qg_key_list *off = of_links ? &edit.next.links_off : &edit.next.polygons_off;
    /* If the switch is in that state already, the edit is empty and no snapshot is published. */
    if (qg_is_switched_off(off, user_id) == on) toggle(&edit, off, user_id, on);
    return qg_edit_end(&edit, QG_OK, err);
}

qg_status qg_world_switch_polygons(qg_world *world, uint32_t user_id, bool on, qg_error *err) {
    return set_switch(world, false, user_id, on, err);
}

qg_status qg_world_switch_links(qg_world *world, uint32_t user_id, bool on, qg_error *err) {
    return set_switch(world, true, user_id, on, err);
}

static bool is_on(const qg_world *world, bool of_links, uint32_t user_id) {
    const qg_snapshot *now = qg_world_pin(world);
    const bool off = qg_is_switched_off(of_links ? &now->links_off : &now->polygons_off, user_id);
    qg_snapshot_release(now);
    return !off;
}

bool qg_world_polygons_are_on(const qg_world *world, uint32_t user_id) {
    return is_on(world, false, user_id);
}

bool qg_world_links_are_on(const qg_world *world, uint32_t user_id) {
    return is_on(world, true, user_id);
}

static size_t list_off(const qg_world *world, bool of_links, uint32_t *ids, size_t capacity) {
    if (!world) return 0;
    const qg_snapshot *now = qg_world_pin(world);
    const qg_key_list off = of_links ? now->links_off : now->polygons_off;
    for (size_t i = 0; ids && i < off.count && i < capacity; i++) ids[i] = (uint32_t)off.items[i];
    qg_snapshot_release(now);
    return off.count;
}

size_t qg_world_list_polygons_off(const qg_world *world, uint32_t *ids, size_t capacity) {
    return list_off(world, false, ids, capacity);
}

size_t qg_world_list_links_off(const qg_world *world, uint32_t *ids, size_t capacity) {
    return list_off(world, true, ids, capacity);
}
