/* rebuild.c: the public calls of qinggong/rebuild.h. Preparing a change computes new tiles from
 * a snapshot of the world, without altering the world. Committing swaps them in, provided that
 * no other change was committed meanwhile. dirty_set.h describes the steps. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "baker/terrain/obstacle.h"
#include "base/error.h"

enum { BLOCK = 64 * 1024 };

struct qg_rebuilder {
    qg_arena memory; /* holds this struct, and the record of the bake */
    const qg_mesh *mesh;
    qg_baker baker;
    qg_bake_record baked;
    qg_worker_pool pool;
    qg_column_cache column_cache;
    qg_arena arena, scratch; /* for the current change */

    /* The prepared change, which owns its tiles. */
    const qg_world *world; /* NULL if there is none */
    uint32_t world_serial;
    uint64_t world_version;
    qg_replacement_list replacements;
    qg_bytes optional_sections;
};

static qg_status init_rebuilder(qg_rebuilder *r, const qg_bake_options *given, qg_error *err) {
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    qg_status status =
        qg_read_struct(&options, sizeof options, QG_BAKE_OPTIONS_SIZE_V1, given, "options", err);
    options.allocator = &r->memory.allocator;
    if (status == QG_OK) status = qg_worker_pool_start(&r->pool, &options, err);
    r->baker = qg_baker_make(&r->mesh->map.settings, options.flags);
    return status == QG_OK
               ? qg_get_bake_record(r->mesh->optional_sections, &r->baked, &r->memory, err)
               : status;
}

qg_status qg_rebuilder_create(const qg_mesh *mesh, const qg_bake_options *options,
                              qg_rebuilder **out, qg_error *err) {
    if (out) *out = NULL;
    if (!mesh || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or out is NULL");
    const qg_allocator *allocator = &mesh->memory.allocator;
    qg_arena memory = qg_arena_make(allocator, 0);
    qg_rebuilder *r = QG_ZEROS(&memory, qg_rebuilder, 1);
    if (!r) return QG_OUT_OF_MEMORY(err);
    memory.block_size = BLOCK;
    r->memory = memory;
    r->mesh = mesh;
    r->arena = qg_arena_make(allocator, BLOCK);
    r->scratch = qg_arena_make(allocator, BLOCK);
    const qg_status status = init_rebuilder(r, options, err);
    if (status == QG_OK)
        *out = r;
    else
        qg_rebuilder_destroy(r);
    return status;
}

static void discard_change(qg_rebuilder *r) {
    for (uint32_t i = 0; i < r->replacements.count; i++)
        qg_tile_destroy(r->replacements.items[i].tile);
    r->replacements = (qg_replacement_list){0};
    r->world = NULL;
    qg_arena_reset(&r->arena);
    qg_arena_reset(&r->scratch);
}

void qg_rebuilder_destroy(qg_rebuilder *rebuilder) {
    if (!rebuilder) return;
    discard_change(rebuilder);
    qg_column_cache_release(&rebuilder->column_cache);
    qg_worker_pool_release(&rebuilder->pool);
    qg_arena_release(&rebuilder->arena);
    qg_arena_release(&rebuilder->scratch);
    /* The rebuilder lives in this arena, so the arena is released through a copy. */
    qg_arena memory = rebuilder->memory;
    qg_arena_release(&memory);
}

/* Returns the milliseconds since `*clock`, and sets it to the present. */
static double lap(double *clock) {
    const double start = *clock;
    *clock = qg_now_ms();
    return *clock - start;
}

/* Runs the three passes for a change, and leaves the replacements in the rebuilder. */
static qg_status compute_change(qg_rebuilder *r, const qg_snapshot *world, const qg_change *change,
                                qg_rebuild_report *report, qg_error *err) {
    double clock = qg_now_ms();
    qg_rebuild_request request;
    qg_status status = qg_rebuild_request_read(change, &r->baker, &r->baked,
                                               world->optional_sections, &request, &r->arena, err);
    if (status != QG_OK) return status;
    qg_dirty_set set = {.baker = &r->baker,
                        .world = world,
                        .request = &request,
                        .pool = &r->pool,
                        .arena = &r->arena,
                        .scratch = &r->scratch,
                        .err = err};
    status = qg_remesh(&set);
    report->mesh_ms = lap(&clock);
    if (status == QG_OK) status = qg_relink(&set, &r->column_cache);
    report->links_ms = lap(&clock);
    if (status == QG_OK)
        status =
            r->baked.seed_count > 0 ? qg_reclassify_from_seeds(&set) : qg_reclassify_islands(&set);
    if (status == QG_OK) status = qg_list_replacements(&set, &r->replacements);
    qg_dirty_set_release(&set);
    report->world_ms = lap(&clock);
    report->tiles_meshed = set.meshed.count;
    report->tiles_linked = set.linked_count;
    report->tiles_replaced = r->replacements.count;
    /* Remember which world this was, and in which state, so that a stale commit is refused. */
    r->world_serial = world->owner->serial;
    r->world_version = world->swap_count;
    r->optional_sections = request.optional_sections;
    return status;
}

qg_status qg_rebuild_prepare(qg_rebuilder *rebuilder, const qg_world *world,
                             const qg_change *change, qg_rebuild_report *report, qg_error *err) {
    if (rebuilder) discard_change(rebuilder);
    if (!rebuilder || !world || !change)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "rebuilder, world or change is NULL");
    if (world->mesh != rebuilder->mesh)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "the world is not of the rebuilder's mesh");
    qg_rebuild_report full = QG_REBUILD_REPORT_INIT;
    const qg_snapshot *snapshot = qg_world_pin(world);
    qg_status status = compute_change(rebuilder, snapshot, change, &full, err);
    qg_snapshot_release(snapshot);
    if (status == QG_OK && report)
        status =
            qg_write_struct(report, &full, sizeof full, QG_REBUILD_REPORT_SIZE_V1, "report", err);
    if (status == QG_OK)
        rebuilder->world = world;
    else
        discard_change(rebuilder);
    return status;
}

qg_status qg_rebuild_commit(qg_rebuilder *rebuilder, qg_world *world, qg_error *err) {
    if (!rebuilder || !world) return QG_FAIL(err, QG_ERR_ARGUMENT, "rebuilder or world is NULL");
    if (rebuilder->world != world || world->mesh != rebuilder->mesh ||
        world->serial != rebuilder->world_serial)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "the rebuilder holds no change for this world");
    qg_replacement_list *list = &rebuilder->replacements;
    const qg_status status = qg_world_swap(world, rebuilder->world_version, list->items,
                                           list->count, rebuilder->optional_sections, NULL, err);
    if (status != QG_OK) return status;
    /* The world owns the tiles now, so they must not be freed with the change. */
    list->count = 0;
    discard_change(rebuilder);
    return QG_OK;
}

qg_status qg_rebuild(qg_rebuilder *rebuilder, qg_world *world, const qg_change *change,
                     qg_error *err) {
    const qg_status status = qg_rebuild_prepare(rebuilder, world, change, NULL, err);
    return status == QG_OK ? qg_rebuild_commit(rebuilder, world, err) : status;
}
