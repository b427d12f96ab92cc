/* snapshot.c: the life cycle of worlds, snapshots and edits (world.h, edit.h). This is
 * multiversion concurrency control: each reader pins a version, and a block is freed once no
 * pinned version uses it.
 *
 * A world keeps its pinned snapshots in a list from oldest to newest, and itself pins the
 * newest. Each snapshot holds the retired blocks that it was the last to use. When it is
 * released, it passes those that the previous snapshot also uses to that one, and frees the
 * rest. So an idle reader keeps the memory of one snapshot alive, and never that of the later
 * ones.
 *
 *     [ 3: pinned ] <--> [ 8: pinned ] <--> [ 9: newest ]
 *      retired blocks     retired blocks     the world's live blocks */
#include "runtime/world/edit.h"

#include "base/error.h"

enum { SCRATCH_BLOCK = 32 * 1024 };

/* This is above the serial number of any of a mesh's links, which count from 0 in each tile. */
#define FIRST_LINK_SERIAL ((uint64_t)1 << 32)

/* A snapshot and the structs that it shares with no other, allocated as one block. */
typedef struct snapshot_block {
    qg_snapshot snapshot;
    qg_snapshot_node node;
    qg_map map;
    qg_connectivity connectivity;
} snapshot_block;

const qg_snapshot *qg_world_pin(const qg_world *world) {
    qg_world *self = world->self;
    /* The lock keeps the snapshot from being freed between reading the pointer and pinning it. */
    qg_lock_acquire(&self->list_lock);
    const qg_snapshot *snapshot = qg_atomic_load_pointer(&self->newest);
    snapshot->node->pin_count++;
    qg_lock_release(&self->list_lock);
    return snapshot;
}

const qg_snapshot *qg_snapshot_retain(const qg_snapshot *snapshot) {
    qg_lock_acquire(&snapshot->owner->list_lock);
    snapshot->node->pin_count++;
    qg_lock_release(&snapshot->owner->list_lock);
    return snapshot;
}

/* Takes a snapshot out of the list, and moves the blocks that no other one uses to `garbage`. */
static void unlink_node(qg_snapshot_node *node, qg_cow_block **garbage) {
    if (node->older) node->older->newer = node->newer;
    if (node->newer) node->newer->older = node->older;
    while (node->retired) {
        /* The older snapshot uses the block if the block already existed at its revision. */
        const bool is_still_used = node->older && node->older->revision >= node->retired->revision;
        qg_cow_move(node->retired, is_still_used ? &node->older->retired : garbage);
    }
}

void qg_snapshot_release(const qg_snapshot *snapshot) {
    if (!snapshot) return;
    qg_world *world = snapshot->owner;
    /* Copy the allocator, because the world itself may be freed below. */
    const qg_allocator allocator = world->allocator;
    qg_snapshot_node *node = snapshot->node;
    qg_cow_block *garbage = NULL;
    qg_lock_acquire(&world->list_lock);
    const bool is_free = --node->pin_count == 0;
    const bool is_last = is_free && !node->older && !node->newer;
    if (is_free) unlink_node(node, &garbage);
    qg_lock_release(&world->list_lock);
    /* Free outside the lock, so that other readers do not wait for the allocator. */
    qg_cow_free_list(garbage, &allocator);
    if (!is_last) return;
    /* The list is empty only after qg_world_destroy(), so the last reader frees the world. */
    qg_tile_cache_forget(world->mesh->cache, qg_cache_owner(world), QG_NONE);
    qg_cow_free_list(world->live_blocks, &allocator);
    allocator.release(allocator.user, world, sizeof *world);
}

bool qg_edit_publish(qg_edit *edit) {
    qg_world *world = edit->world;
    qg_cow_transaction *transaction = &edit->transaction;
    qg_snapshot_node *older = edit->before ? edit->before->node : NULL;
    /* Do all that can fail first. The previous snapshot is itself a block to retire. */
    snapshot_block *made = qg_cow_make(transaction, sizeof *made);
    qg_cow_retire(transaction, qg_atomic_load_pointer(&world->newest));
    if (!made || edit->scratch.failed) return false;
    /* Move the snapshot out of the edit. Its one pin is the world's. */
    *made = (snapshot_block){edit->next,
                             {.revision = transaction->revision, .pin_count = 1, .older = older},
                             edit->map,
                             edit->connectivity};
    made->snapshot.node = &made->node;
    made->snapshot.map = &made->map;
    made->snapshot.connectivity = &made->connectivity;
    /* The edit's new blocks now belong to the world. */
    while (transaction->created) qg_cow_move(transaction->created, &world->live_blocks);
    qg_lock_acquire(&world->list_lock);
    /* Append the snapshot, give the retired blocks to their last user, and let readers see it. */
    if (older) older->newer = &made->node;
    for (uint32_t i = 0; older && i < transaction->retired.count; i++)
        qg_cow_move(transaction->retired.items[i], &older->retired);
    (void)qg_atomic_swap_pointer(&world->newest, made);
    qg_lock_release(&world->list_lock);
    edit->is_published = true;
    return true;
}

/* Starts an edit as a shallow copy of `from`, with the next revision. */
static void start(qg_edit *edit, qg_world *world, const qg_snapshot *from) {
    *edit = (qg_edit){
        .world = world, .next = *from, .map = *from->map, .connectivity = *from->connectivity};
    edit->next.revision++;
    edit->next.map = &edit->map;
    edit->next.connectivity = &edit->connectivity;
    edit->scratch = qg_arena_make(&world->allocator, SCRATCH_BLOCK);
    edit->transaction =
        (qg_cow_transaction){.scratch = &edit->scratch, .revision = edit->next.revision};
}

void qg_edit_begin(qg_edit *edit, qg_world *world) {
    qg_lock_acquire(&world->edit_lock);
    const qg_snapshot *newest = qg_atomic_load_pointer(&world->newest);
    start(edit, world, newest);
    edit->before = newest;
}

qg_status qg_edit_end(qg_edit *edit, qg_status status, qg_error *err) {
    const bool has_changes = edit->transaction.created || edit->transaction.retired.count > 0;
    if (status == QG_OK && has_changes && !edit->is_published && !edit->scratch.failed)
        (void)qg_edit_publish(edit);
    if (status == QG_OK && edit->scratch.failed) status = QG_OUT_OF_MEMORY(err);
    qg_lock_release(&edit->world->edit_lock);
    /* Publishing empties this list, so these are the blocks of a discarded edit. */
    qg_cow_free_list(edit->transaction.created, &edit->world->allocator);
    qg_arena_release(&edit->scratch);
    /* Drop the world's pin on the previous snapshot. */
    if (edit->is_published) qg_snapshot_release(edit->before);
    return status;
}

qg_status qg_world_create(const qg_mesh *mesh, qg_world **out, qg_error *err) {
    if (out) *out = NULL;
    if (!mesh || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or out is NULL");
    const qg_allocator allocator = mesh->memory.allocator;
    qg_world *world = allocator.alloc(allocator.user, sizeof *world, sizeof(void *));
    if (!world) return QG_OUT_OF_MEMORY(err);
    *world = (qg_world){.self = world, .mesh = mesh, .allocator = allocator};
    world->serial = qg_atomic_add(mesh->world_counter, 1);
    /* The first snapshot is an empty edit of the mesh as it was baked. */
    const qg_snapshot as_baked = {.map = &mesh->map,
                                  .connectivity = &mesh->connectivity,
                                  .mesh = mesh,
                                  .owner = world,
                                  .abilities = qg_abilities_of(&mesh->map.settings),
                                  .link_serial = FIRST_LINK_SERIAL,
                                  .unloaded_count =
                                      qg_mesh_baked_tile_count(mesh) - mesh->map.instance_count};
    qg_edit edit;
    start(&edit, world, &as_baked);
    if (!qg_edit_publish(&edit)) {
        allocator.release(allocator.user, world, sizeof *world);
        return QG_OUT_OF_MEMORY(err);
    }
    *out = world;
    return QG_OK;
}

/* Drops the world's own pin. If a query still has a snapshot pinned, the world is freed when
 * that is released. */
void qg_world_destroy(qg_world *world) {
    if (world) qg_snapshot_release(qg_atomic_load_pointer(&world->newest));
}
