/* plan.c: decides whether each tile is baked, reused from a previous file, or left to another
 * shard. A plain bake bakes them all. An update or a shard first hashes the input of every tile
 * (digest.h), which costs a few hundredths of baking it.
 *
 * A tile's polygons depend only on its own input, and its links on the polygons and solid
 * columns of the tiles within reach. An old tile can therefore be reused if none of those has
 * changed:
 *
 *     . . . . . . .        X  changed, appeared or vanished
 *     . o o o o o .        M  made again
 *     . o M M M o .        o  reused, but pass 1 runs on it, for the links of its neighbours
 *     . o M X M o .        .  reused
 */
#include "baker/pipeline/job.h"

#include "baker/pipeline/bake_record.h"
#include "base/error.h"
#include "base/sort.h"

#include <string.h>

enum { DIGEST_BATCH = 512 }; /* tiles for each thread, between chances to cancel */

typedef struct digest_batch {
    const qg_job *job;
    uint32_t first;
} digest_batch;

/* Gathers one tile's input once, and hashes it for each target that needs digests. */
static qg_status digest_tile(void *context, uint32_t item, qg_worker *w) {
    const digest_batch *batch = context;
    const qg_job *job = batch->job;
    const uint32_t tile = batch->first + item;
    const uint64_t address = job->level.addresses[tile];
    qg_tile_input wide, tile_input;
    qg_status status = qg_level_gather(&job->level, qg_address_x(address), qg_address_z(address),
                                       &job->config, &wide, &w->arena, &w->error);
    for (uint32_t i = 0; status == QG_OK && i < job->target_count; i++) {
        const qg_target_state *state = &job->targets[i];
        if (!state->digests) continue;
        status = qg_level_crop_input(&job->level, &wide, &state->baker.config, &tile_input,
                                     &w->arena, &w->error);
        if (status == QG_OK &&
            !qg_digest_tile_input(state->hash, &tile_input, &state->digests[tile], &w->scratch))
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
        if (status == QG_OK) status = qg_job_report_progress(job, 0, err);
    }
    return status;
}

/* Marks for baking every tile that a change to the given one can affect. */
static void mark_dependents(const qg_level *level, qg_target_state *state, uint64_t address) {
    const int32_t reach = qg_dependency_radius(&state->baker);
    for (int32_t z = qg_address_z(address) - reach; z <= qg_address_z(address) + reach; z++)
        for (int32_t x = qg_address_x(address) - reach; x <= qg_address_x(address) + reach; x++) {
            const uint32_t tile = qg_level_tile_at(level, x, z);
            if (tile != QG_NONE && state->digests[tile].hash) state->action[tile] = QG_BAKE_TILE;
        }
}

/* Compares the level's tiles with those of the previous file. Both lists are in order of
 * address, so one merging pass does it. A tile that is missing from a list counts as having the
 * hash 0 there. */
static void plan_update(const qg_level *level, qg_target_state *state) {
    for (uint32_t t = 0; t < level->tile_count; t++)
        state->action[t] = state->digests[t].hash ? QG_REUSE_TILE : QG_SKIP_TILE;
    const qg_archive_entry *old = state->previous.entries;
    for (uint32_t t = 0, k = 0; t < level->tile_count || k < state->previous.tile_count;) {
        const uint64_t new_address = t < level->tile_count ? level->addresses[t] : UINT64_MAX;
        const uint64_t old_address = k < state->previous.tile_count ? old[k].address : UINT64_MAX;
        const uint64_t hash = new_address <= old_address ? state->digests[t++].hash : 0;
        /* Either the tile is new, or the old file has it and it may have changed or vanished. */
        if (old_address > new_address) {
            if (hash) mark_dependents(level, state, new_address);
        } else if (old[k++].input_hash != hash || !hash) {
            mark_dependents(level, state, old_address);
        }
    }
}

/* Skips every tile that belongs to another shard, and encodes the section that marks the file as
 * a shard. */
static bool plan_shard(qg_job *job, qg_target_state *state, qg_bake_output_config *config) {
    qg_shard shard = {state->given->shard, state->given->shard_count, 0, config->global_input};
    uint8_t *action = QG_NEW(&job->memory, uint8_t, job->level.tile_count);
    const qg_arena_mark mark = qg_arena_get_mark(&job->memory);
    shard.signature = qg_shard_signature(&shard, &job->level, state->digests, &job->memory);
    const qg_key_list ours = qg_shard_tiles(&shard, &job->level, state->digests, &job->memory);
    if (job->memory.failed) return false;
    memset(action, QG_SKIP_TILE, job->level.tile_count);
    for (uint32_t i = 0; i < ours.count; i++)
        action[qg_key_index(ours.items[i])] = state->action[qg_key_index(ours.items[i])];
    state->action = action;
    config->max_tiles = ours.count;
    qg_arena_rewind(&job->memory, mark);
    qg_byte_writer section = {.arena = &job->memory};
    qg_put_shard(&section, &shard);
    config->shard = qg_bytes_of(&section);
    return !job->memory.failed;
}

static qg_status assign_actions(qg_job *job, qg_target_state *state, qg_bytes optional_sections,
                                qg_error *err) {
    const qg_input *in = &job->level.input;
    qg_bake_output_config config = {.settings = state->baker.settings,
                                    .global_input = {in->links, in->seeds, (uint32_t)in->link_count,
                                                     (uint32_t)in->seed_count, optional_sections},
                                    .write = state->given->write,
                                    .user = state->given->user,
                                    .mesh = state->given->mesh,
                                    .max_tiles = job->level.tile_count};
    if (state->previous.tile_count > 0) plan_update(&job->level, state);
    if (state->given->shard_count > 0 && !plan_shard(job, state, &config))
        return QG_OUT_OF_MEMORY(err);
    return qg_record_target_status(
        state, qg_bake_output_open(&state->output, &config, &job->memory.allocator, err));
}

static qg_status prepare_target(qg_job *job, qg_target_state *state, qg_error *err) {
    const qg_input *in = &job->level.input;
    /* A link reviewer that has no edition may have changed unnoticed, so nothing is reused then. */
    if (state->given->previous && (!in->review_link || in->review_edition != 0)) {
        const qg_status status =
            qg_archive_open(&state->previous, state->given->previous, &job->memory.allocator, err);
        if (status != QG_OK) return qg_record_target_status(state, status);
    }
    state->hash = qg_digest_bake(&job->level, &state->baker.settings, &job->memory);
    state->action = QG_ZEROS(&job->memory, uint8_t, job->level.tile_count);
    if (state->previous.tile_count > 0 || state->given->shard_count > 0)
        state->digests = QG_NEW(&job->memory, qg_digest, job->level.tile_count);
    return job->memory.failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

qg_status qg_job_plan(qg_job *job, qg_error *err) {
    qg_byte_writer optional_sections = {.arena = &job->memory};
    qg_put_bake_record(&optional_sections, &job->level);
    qg_status status = QG_OK;
    bool needs_digests = false;
    for (uint32_t i = 0; status == QG_OK && i < job->target_count; i++) {
        status = prepare_target(job, &job->targets[i], err);
        needs_digests |= job->targets[i].digests != NULL;
    }
    if (status == QG_OK) status = qg_job_report_progress(job, 0, err);
    if (status == QG_OK && needs_digests) status = digest_tiles(job, err);
    for (uint32_t i = 0; status == QG_OK && i < job->target_count; i++)
        status = assign_actions(job, &job->targets[i], qg_bytes_of(&optional_sections), err);
    return status;
}
