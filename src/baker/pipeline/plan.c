/* plan.c: what to do about each tile. A plain bake makes them all. An update or a shard first takes
 * a digest of every tile, which costs a few hundredths of making it.
 *
 * A tile's polygons follow from its tile input, and its links from the polygons and air of the
 * tiles within reach. So an old tile is what a new bake would give if none of those has changed:
 *
 *     . . . . . . .        X  changed, appeared or vanished
 *     . o o o o o .        M  made again
 *     . o M M M o .        o  reused, but pass 1 runs on it, for the links of its neighbours
 *     . o M X M o .        .  reused                                                          */
#include "baker/pipeline/job.h"

#include "base/error.h"
#include "base/sort.h"

#include <string.h>

enum { DIGEST_BATCH = 512 }; /* tiles for each thread, between chances to cancel */

typedef struct digest_batch {
    const qg_job *job;
    uint32_t first;
} digest_batch;

static qg_status digest_tile(void *context, uint32_t item, qg_worker *w) {
    const digest_batch *batch = context;
    const qg_job *job = batch->job;
    const uint32_t tile = batch->first + item;
    const uint64_t place = job->level.places[tile];
    qg_tile_input wide, scene;
    qg_status status = qg_level_gather(&job->level, qg_address_x(place), qg_address_z(place),
                                       &job->config, &wide, &w->arena, &w->error);
    for (uint32_t i = 0; status == QG_OK && i < job->product_count; i++) {
        const qg_product *p = &job->products[i];
        if (!p->digests) continue;
        status =
            qg_level_narrow(&job->level, &wide, &p->baker.config, &scene, &w->arena, &w->error);
        if (status == QG_OK && !qg_digest_scene(p->hash, &scene, &p->digests[tile], &w->scratch))
            status = QG_OUT_OF_MEMORY(&w->error);
    }
    qg_end_stage(w, QG_STAGE_BIN);
    return status;
}

static qg_status digest_tiles(qg_job *job, qg_error *err) {
    const uint32_t size = DIGEST_BATCH * job->pool.options.threads;
    qg_status status = QG_OK;
    for (digest_batch batch = {job, 0}; status == QG_OK && batch.first < job->level.tile_count;
         batch.first += size) {
        const uint32_t left = job->level.tile_count - batch.first;
        status =
            qg_worker_pool_run(&job->pool, digest_tile, &batch, left < size ? left : size, err);
        if (status == QG_OK) status = qg_job_tell(job, 0, err);
    }
    return status;
}

static void remake_around(const qg_level *level, qg_product *p, uint64_t place) {
    const int32_t reach = qg_reach_of(&p->baker);
    for (int32_t z = qg_address_z(place) - reach; z <= qg_address_z(place) + reach; z++)
        for (int32_t x = qg_address_x(place) - reach; x <= qg_address_x(place) + reach; x++) {
            const uint32_t tile = qg_level_tile_at(level, x, z);
            if (tile != QG_NONE && p->digests[tile].hash) p->duty[tile] = QG_MAKE;
        }
}

/* Both lists are in order of address. A tile that is missing from either has the hash 0 there. */
static void plan_update(const qg_level *level, qg_product *p) {
    for (uint32_t t = 0; t < level->tile_count; t++)
        p->duty[t] = p->digests[t].hash ? QG_REUSE : QG_LEAVE;
    const qg_entry *old = p->previous.entries;
    for (uint32_t t = 0, k = 0; t < level->tile_count || k < p->previous.tile_count;) {
        const uint64_t now = t < level->tile_count ? level->places[t] : UINT64_MAX;
        const uint64_t then = k < p->previous.tile_count ? old[k].address : UINT64_MAX;
        const uint64_t hash = now <= then ? p->digests[t++].hash : 0;
        if (then > now) {
            if (hash) remake_around(level, p, now);
        } else if (old[k++].input_hash != hash || !hash) {
            remake_around(level, p, then);
        }
    }
}

static bool plan_shard(qg_job *job, qg_product *p, qg_charter *charter) {
    qg_shard shard = {p->target->shard, p->target->shard_count, 0, charter->wishes};
    uint8_t *duty = QG_NEW(&job->memory, uint8_t, job->level.tile_count);
    const qg_arena_mark mark = qg_arena_here(&job->memory);
    shard.signature = qg_shard_sign(&shard, &job->level, p->digests, &job->memory);
    const qg_key_list ours = qg_shard_tiles(&shard, &job->level, p->digests, &job->memory);
    if (job->memory.failed) return false;
    memset(duty, QG_LEAVE, job->level.tile_count);
    for (uint32_t i = 0; i < ours.count; i++)
        duty[qg_key_index(ours.items[i])] = p->duty[qg_key_index(ours.items[i])];
    p->duty = duty;
    charter->most_tiles = ours.count;
    qg_arena_rewind(&job->memory, mark);
    qg_out section = {.arena = &job->memory};
    qg_put_shard(&section, &shard);
    charter->shard = qg_bytes_of(&section);
    return !job->memory.failed;
}

static qg_status assign_duties(qg_job *job, qg_product *p, qg_bytes optional_sections,
                               qg_error *err) {
    const qg_input *in = &job->level.input;
    qg_charter charter = {.settings = p->baker.settings,
                          .wishes = {in->links, in->seeds, (uint32_t)in->link_count,
                                     (uint32_t)in->seed_count, optional_sections},
                          .write = p->target->write,
                          .user = p->target->user,
                          .mesh = p->target->mesh,
                          .most_tiles = job->level.tile_count};
    if (p->previous.tile_count > 0) plan_update(&job->level, p);
    if (p->target->shard_count > 0 && !plan_shard(job, p, &charter)) return QG_OUT_OF_MEMORY(err);
    return qg_charge(p, qg_ledger_open(&p->ledger, &charter, &job->memory.allocator, err));
}

static qg_status prepare(qg_job *job, qg_product *p, qg_error *err) {
    const qg_input *in = &job->level.input;
    if (p->target->previous && (!in->review_link || in->review_edition != 0)) {
        const qg_status status =
            qg_archive_open(&p->previous, p->target->previous, &job->memory.allocator, err);
        if (status != QG_OK) return qg_charge(p, status);
    }
    p->hash = qg_digest_bake(&job->level, &p->baker.settings, &job->memory);
    p->duty = QG_ZEROS(&job->memory, uint8_t, job->level.tile_count);
    if (p->previous.tile_count > 0 || p->target->shard_count > 0)
        p->digests = QG_NEW(&job->memory, qg_digest, job->level.tile_count);
    return job->memory.failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

qg_status qg_job_plan(qg_job *job, qg_error *err) {
    qg_out optional_sections = {.arena = &job->memory};
    qg_put_obstacles(&optional_sections, job->level.terrain.obstacles);
    qg_status status = QG_OK;
    bool needs_digests = false;
    for (uint32_t i = 0; status == QG_OK && i < job->product_count; i++) {
        status = prepare(job, &job->products[i], err);
        needs_digests |= job->products[i].digests != NULL;
    }
    if (status == QG_OK) status = qg_job_tell(job, 0, err);
    if (status == QG_OK && needs_digests) status = digest_tiles(job, err);
    for (uint32_t i = 0; status == QG_OK && i < job->product_count; i++)
        status = assign_duties(job, &job->products[i], qg_bytes_of(&optional_sections), err);
    return status;
}
