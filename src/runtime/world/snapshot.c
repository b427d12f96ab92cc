/* snapshot.c: a world is a chain of snapshots, oldest to newest, of which only the pinned are left.
 * The newest is pinned by the world itself. Each holds the retired parts that it was the last to
 * see. When it goes, it hands those that the one before it can also see to that one, and frees the
 * rest. So a reader that stands still keeps one snapshot's memory, and never the later ones'.
 *
 *     [ 3: pinned ] <--> [ 8: pinned ] <--> [ 9: newest ]
 *       dead parts         dead parts          the world's live parts                          */
#include "runtime/world/edit.h"

#include "base/error.h"

enum { SCRATCH_BLOCK = 32 * 1024 };

/* Above the number of any of a mesh's links, which count from 0 in each tile. */
#define FIRST_LINK_SERIAL ((uint64_t)1 << 32)

/* A snapshot with all that it alone has, as one part. */
typedef struct record {
    qg_snapshot snapshot;
    qg_pinning pinning;
    qg_map map;
    qg_connectivity connectivity;
} record;

const qg_snapshot *qg_world_pin(const qg_world *world) {
    qg_world *self = world->self;
    qg_lock_take(&self->chaining);
    const qg_snapshot *snapshot = qg_atomic_load_pointer(&self->newest);
    snapshot->pinning->pins++;
    qg_lock_drop(&self->chaining);
    return snapshot;
}

static void unchain(qg_pinning *pinning, qg_cow_block **garbage) {
    if (pinning->older) pinning->older->newer = pinning->newer;
    if (pinning->newer) pinning->newer->older = pinning->older;
    while (pinning->dead) {
        const bool is_seen = pinning->older && pinning->older->revision >= pinning->dead->revision;
        qg_cow_move(pinning->dead, is_seen ? &pinning->older->dead : garbage);
    }
}

void qg_snapshot_release(const qg_snapshot *snapshot) {
    if (!snapshot) return;
    qg_world *world = snapshot->owner;
    const qg_allocator allocator = world->allocator;
    qg_pinning *pinning = snapshot->pinning;
    qg_cow_block *garbage = NULL;
    qg_lock_take(&world->chaining);
    const bool is_free = --pinning->pins == 0,
               is_last = is_free && !pinning->older && !pinning->newer;
    if (is_free) unchain(pinning, &garbage);
    qg_lock_drop(&world->chaining);
    qg_cow_free_list(garbage, &allocator);
    if (!is_last) return;
    qg_cow_free_list(world->parts, &allocator);
    allocator.release(allocator.user, world, sizeof *world);
}

bool qg_edit_publish(qg_edit *edit) {
    qg_world *world = edit->world;
    qg_journal *journal = &edit->journal;
    qg_pinning *older = edit->before ? edit->before->pinning : NULL;
    record *made = qg_cow_make(journal, sizeof *made);
    qg_cow_retire(journal, qg_atomic_load_pointer(&world->newest));
    if (!made || edit->scratch.failed) return false;
    *made = (record){edit->next,
                     {.revision = journal->revision, .pins = 1, .older = older},
                     edit->map,
                     edit->connectivity};
    made->snapshot.pinning = &made->pinning;
    made->snapshot.map = &made->map;
    made->snapshot.connectivity = &made->connectivity;
    while (journal->made) qg_cow_move(journal->made, &world->parts);
    qg_lock_take(&world->chaining);
    if (older) older->newer = &made->pinning;
    for (uint32_t i = 0; older && i < journal->retired.count; i++)
        qg_cow_move(journal->retired.items[i], &older->dead);
    (void)qg_atomic_swap_pointer(&world->newest, made);
    qg_lock_drop(&world->chaining);
    edit->is_published = true;
    return true;
}

static void start(qg_edit *edit, qg_world *world, const qg_snapshot *from) {
    *edit = (qg_edit){
        .world = world, .next = *from, .map = *from->map, .connectivity = *from->connectivity};
    edit->next.revision++;
    edit->next.map = &edit->map;
    edit->next.connectivity = &edit->connectivity;
    edit->scratch = qg_arena_make(&world->allocator, SCRATCH_BLOCK);
    edit->journal = (qg_journal){.scratch = &edit->scratch, .revision = edit->next.revision};
}

void qg_edit_begin(qg_edit *edit, qg_world *world) {
    qg_lock_take(&world->changing);
    const qg_snapshot *newest = qg_atomic_load_pointer(&world->newest);
    start(edit, world, newest);
    edit->before = newest;
}

qg_status qg_edit_end(qg_edit *edit, qg_status status, qg_error *err) {
    const bool has_news = edit->journal.made || edit->journal.retired.count > 0;
    if (status == QG_OK && has_news && !edit->is_published && !edit->scratch.failed)
        (void)qg_edit_publish(edit);
    if (status == QG_OK && edit->scratch.failed) status = QG_OUT_OF_MEMORY(err);
    qg_lock_drop(&edit->world->changing);
    qg_cow_free_list(edit->journal.made, &edit->world->allocator);
    qg_arena_release(&edit->scratch);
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
    world->serial = qg_atomic_add(mesh->worlds_made, 1);
    const qg_snapshot as_baked = {.map = &mesh->map,
                                  .connectivity = &mesh->connectivity,
                                  .mesh = mesh,
                                  .owner = world,
                                  .can = qg_abilities_of(&mesh->map.settings),
                                  .link_serial = FIRST_LINK_SERIAL,
                                  .unloaded = qg_mesh_place_count(mesh) - mesh->map.instance_count};
    qg_edit edit;
    start(&edit, world, &as_baked);
    if (!qg_edit_publish(&edit)) {
        allocator.release(allocator.user, world, sizeof *world);
        return QG_OUT_OF_MEMORY(err);
    }
    *out = world;
    return QG_OK;
}

/* A query may still have a snapshot pinned: then the world goes when that does. */
void qg_world_destroy(qg_world *world) {
    if (world) qg_snapshot_release(qg_atomic_load_pointer(&world->newest));
}
