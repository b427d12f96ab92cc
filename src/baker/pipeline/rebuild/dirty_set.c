/* dirty_set.c: keeps the set of tiles that a rebuild works on. A hash table finds a tile by its
 * address, and each tile is fetched from the world when it is first added. */
#include "baker/pipeline/rebuild/dirty_set.h"

#include "baker/terrain/base_geometry.h"
#include "base/error.h"
#include "runtime/mesh/address.h"

qg_dirty_tile *qg_dirty_set_find(const qg_dirty_set *set, int32_t x, int32_t z) {
    const uint32_t index = qg_hash_table_get(&set->index_by_address, qg_address_of(x, z));
    return index == QG_NONE ? NULL : set->tiles.items[index];
}

/* Fetches a tile as the world has it now, and as it was baked if an earlier change replaced it. */
static qg_status fetch(const qg_dirty_set *set, qg_dirty_tile *dirty) {
    qg_status status = qg_snapshot_fetch(set->world, dirty->x, dirty->z, false, set->scratch,
                                         &dirty->now, set->err);
    if (status != QG_OK) return status;
    dirty->baked.tile = dirty->now.tile;
    if (dirty->now.is_replaced) {
        dirty->has_own_geometry =
            qg_tile_section(dirty->now.tile, QG_KEPT_SPANS_SECTION).bytes != NULL;
        status = qg_snapshot_fetch(set->world, dirty->x, dirty->z, true, set->scratch,
                                   &dirty->baked, set->err);
    }
    /* Until the tile is meshed again, it is the same before and after the change. */
    if (dirty->now.tile) {
        dirty->view = *dirty->now.tile;
        dirty->before.tile = dirty->after.tile = &dirty->view;
    }
    return status;
}

static qg_status insert_tile(qg_dirty_set *set, int32_t x, int32_t z, qg_dirty_tile **out) {
    qg_dirty_tile *dirty = *out = QG_NEW(set->arena, qg_dirty_tile, 1);
    if (!dirty) return QG_OUT_OF_MEMORY(set->err);
    *dirty = (qg_dirty_tile){.x = x, .z = z, .after = qg_tile_result_make(&set->arena->allocator)};
    if (!QG_APPEND(set->arena, &set->tiles, dirty) ||
        !qg_hash_table_set(&set->index_by_address, qg_address_of(x, z), set->tiles.count - 1,
                           set->arena))
        return QG_OUT_OF_MEMORY(set->err);
    return fetch(set, dirty);
}

qg_dirty_tile_list qg_dirty_set_start_list(qg_dirty_set *set) {
    set->list_id++;
    return (qg_dirty_tile_list){0};
}

static qg_status add_to_list(qg_dirty_set *set, int32_t x, int32_t z, qg_dirty_tile_list *list) {
    qg_dirty_tile *dirty = qg_dirty_set_find(set, x, z);
    const qg_status status = dirty ? QG_OK : insert_tile(set, x, z, &dirty);
    if (status != QG_OK || dirty->list_id == set->list_id) return status;
    dirty->list_id = set->list_id;
    return QG_APPEND(set->arena, list, dirty) ? QG_OK : QG_OUT_OF_MEMORY(set->err);
}

qg_status qg_dirty_set_add(qg_dirty_set *set, qg_bounds tiles, qg_dirty_tile_list *list) {
    qg_status status = QG_OK;
    for (int32_t z = tiles.low_z; status == QG_OK && z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; status == QG_OK && x <= tiles.high_x; x++)
            status = add_to_list(set, x, z, list);
    return status;
}

qg_status qg_dirty_set_around(qg_dirty_set *set, qg_dirty_tile_list middle, int32_t reach,
                              qg_dirty_tile_list *out) {
    qg_status status = QG_OK;
    *out = qg_dirty_set_start_list(set);
    for (uint32_t i = 0; status == QG_OK && i < middle.count; i++) {
        const int32_t x = middle.items[i]->x, z = middle.items[i]->z;
        status = qg_dirty_set_add(set, qg_bounds_around(x, z, reach), out);
    }
    return status;
}

typedef struct task_batch {
    const qg_dirty_set *set;
    qg_dirty_tile_task *task;
    qg_dirty_tile *const *tiles;
} task_batch;

static qg_status run_task(void *context, uint32_t item, qg_worker *w) {
    const task_batch *batch = context;
    return batch->task(batch->set, batch->tiles[item], w);
}

qg_status qg_dirty_set_run(const qg_dirty_set *set, qg_dirty_tile_task *task,
                           qg_dirty_tile_list list) {
    task_batch batch = {set, task, list.items};
    return qg_worker_pool_run(set->pool, run_task, &batch, list.count, set->err);
}

void qg_dirty_set_release(qg_dirty_set *set) {
    for (uint32_t i = 0; i < set->tiles.count; i++) {
        qg_dirty_tile *dirty = set->tiles.items[i];
        qg_tile_destroy(dirty->now.owned);
        qg_tile_destroy(dirty->baked.owned);
        qg_tile_destroy(dirty->made);
        qg_arena_release(&dirty->after.solid_columns.memory);
    }
}
