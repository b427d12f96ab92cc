/* dirty_set.c: taking up lots, listing them, and sharing out work on them. */
#include "baker/pipeline/rebuild/dirty_set.h"

#include "baker/terrain/ground.h"
#include "base/error.h"
#include "runtime/mesh/address.h"

qg_lot *qg_district_find(const qg_district *d, int32_t x, int32_t z) {
    const uint32_t index = qg_hash_table_get(&d->lot_at, qg_address_of(x, z));
    return index == QG_NONE ? NULL : d->lots.items[index];
}

static qg_status fetch(const qg_district *d, qg_lot *lot) {
    qg_status status =
        qg_snapshot_fetch(d->world, lot->x, lot->z, false, d->scratch, &lot->now, d->err);
    if (status != QG_OK) return status;
    lot->baked.tile = lot->now.tile;
    if (lot->now.is_replaced) {
        lot->has_own_ground = qg_tile_section(lot->now.tile, QG_KEPT_SPANS_SECTION).bytes != NULL;
        status = qg_snapshot_fetch(d->world, lot->x, lot->z, true, d->scratch, &lot->baked, d->err);
    }
    if (lot->now.tile) {
        lot->view = *lot->now.tile;
        lot->before.tile = lot->after.tile = &lot->view;
    }
    return status;
}

static qg_status take_up(qg_district *d, int32_t x, int32_t z, qg_lot **out) {
    qg_lot *lot = *out = QG_NEW(d->arena, qg_lot, 1);
    if (!lot) return QG_OUT_OF_MEMORY(d->err);
    *lot = (qg_lot){.x = x, .z = z, .after = qg_tile_result_make(&d->arena->allocator)};
    if (!QG_APPEND(d->arena, &d->lots, lot) ||
        !qg_hash_table_set(&d->lot_at, qg_address_of(x, z), d->lots.count - 1, d->arena))
        return QG_OUT_OF_MEMORY(d->err);
    return fetch(d, lot);
}

qg_lot_list qg_district_list(qg_district *d) {
    d->listing++;
    return (qg_lot_list){0};
}

static qg_status add_lot(qg_district *d, int32_t x, int32_t z, qg_lot_list *list) {
    qg_lot *lot = qg_district_find(d, x, z);
    const qg_status status = lot ? QG_OK : take_up(d, x, z, &lot);
    if (status != QG_OK || lot->listing == d->listing) return status;
    lot->listing = d->listing;
    return QG_APPEND(d->arena, list, lot) ? QG_OK : QG_OUT_OF_MEMORY(d->err);
}

qg_status qg_district_add(qg_district *d, qg_bounds tiles, qg_lot_list *list) {
    qg_status status = QG_OK;
    for (int32_t z = tiles.low_z; status == QG_OK && z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; status == QG_OK && x <= tiles.high_x; x++)
            status = add_lot(d, x, z, list);
    return status;
}

qg_status qg_district_around(qg_district *d, qg_lot_list middle, int32_t reach, qg_lot_list *out) {
    qg_status status = QG_OK;
    *out = qg_district_list(d);
    for (uint32_t i = 0; status == QG_OK && i < middle.count; i++) {
        const int32_t x = middle.items[i]->x, z = middle.items[i]->z;
        status = qg_district_add(d, qg_bounds_around(x, z, reach), out);
    }
    return status;
}

typedef struct errand {
    const qg_district *district;
    qg_chore *chore;
    qg_lot *const *lots;
} errand;

static qg_status run_errand(void *context, uint32_t item, qg_worker *w) {
    const errand *e = context;
    return e->chore(e->district, e->lots[item], w);
}

qg_status qg_district_run(const qg_district *d, qg_chore *chore, qg_lot_list list) {
    errand e = {d, chore, list.items};
    return qg_worker_pool_run(d->pool, run_errand, &e, list.count, d->err);
}

void qg_district_release(qg_district *d) {
    for (uint32_t i = 0; i < d->lots.count; i++) {
        qg_lot *lot = d->lots.items[i];
        qg_tile_destroy(lot->now.owned);
        qg_tile_destroy(lot->baked.owned);
        qg_tile_destroy(lot->made);
        qg_arena_release(&lot->after.air.memory);
    }
}
