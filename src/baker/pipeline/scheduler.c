/* scheduler.c: runs passes 1 and 2 (passes.h) over the level. The world is divided into strips
 * (runtime/mesh/address.h), and both passes move down each strip together as a sliding window,
 * so only a few rows of tiles are in memory at once:
 *
 *       | . . . . . . . . |        .  written and freed
 *       | . . . w w w # # |        w  to be written: all within reach have their links
 *       | # # # # l l l # |        l  to be linked: all within reach have their polygons
 *       | # # # # # m m m |        m  to be meshed
 *       ^                 ^        the halo: meshed for its neighbours' links, then discarded
 *
 * Each round does some of all three kinds of task. They change different tiles, so they run in
 * parallel with no lock, and a tile's bytes never depend on which thread made it or when. */
#include "baker/pipeline/job.h"

#include "base/error.h"
#include "base/sort.h"

/* How many tiles each thread meshes in a round. A larger batch loses less time to idle threads
 * at the end of the round. With links it is smaller, because each tile holds its solid columns
 * meanwhile. */
enum { LINKED_BATCH = 16, PLAIN_BATCH = 128, MAX_LINKED_BATCH = 512, MAX_SLOTS = 4096 };
enum { LINK_WORK = 2 }; /* linking a tile takes about this many times as long as meshing it */

typedef struct index_range {
    uint32_t first, end;
} index_range;

typedef QG_LIST(qg_tile_result *) result_list;

typedef struct strip {
    qg_job *job;
    int32_t reach;
    uint64_t *needed_by;      /* by the level's tiles: a bit for each target that needs pass 1 */
    uint64_t work, work_done; /* of the whole job */
    qg_arena memory;
    index_range own;   /* the level's tiles that are in the strip itself */
    qg_key_list slots; /* the strip and its halo, as sorted keys: row-major rank, then tile */
    /* By slot, then target. A slot has results only from when it is meshed until it is written.
     * They then become spare, so their memory follows the window and not the strip's length. */
    qg_tile_result **results;
    result_list spare_results;
    index_range writing, linking, meshing; /* slots, in this round */
    uint32_t trimmed; /* the slots before this have had their columns trimmed */
} strip;

/* Returns a number that orders tiles row by row. */
static uint32_t rank_of(int32_t x, int32_t z) {
    return (uint32_t)(z + QG_ADDRESS_Z) << 16 | (uint32_t)(x + QG_ADDRESS_Z);
}

static uint32_t tile_of(const strip *s, uint32_t slot) {
    return qg_key_index(s->slots.items[slot]);
}

static uint64_t address_of(const strip *s, uint32_t slot) {
    return s->job->level.addresses[tile_of(s, slot)];
}

static qg_tile_result *result_of(const strip *s, uint32_t slot, uint32_t target_index) {
    return &s->results[slot][target_index];
}

static bool is_own(const strip *s, uint32_t tile) {
    return tile >= s->own.first && tile < s->own.end;
}

/* Tiles of the halo are skipped here, because their own strip writes them. */
static uint8_t action_at(const strip *s, uint32_t slot, uint32_t target_index) {
    const uint32_t tile = tile_of(s, slot);
    return is_own(s, tile) ? s->job->targets[target_index].action[tile] : (uint8_t)QG_SKIP_TILE;
}

/* ---- The three kinds of task: meshing, linking and writing ---- */

/* Adds the tile's position to the message of an error that is about that tile. */
static qg_status add_tile_to_error(qg_status status, uint64_t address, const qg_job *job,
                                   qg_error *err) {
    if (status != QG_ERR_BUG && status != QG_ERR_LIMIT) return status;
    const qg_error cause = *err;
    const int32_t x = qg_address_x(address), z = qg_address_z(address);
    const double side = QG_TILE_CELLS * job->config.scale.cell;
    return QG_FAIL_AT(err, status, cause.item, "tile (%d, %d), around x = %g and z = %g: %s", x, z,
                      (x + 0.5) * side, (z + 0.5) * side, cause.message);
}

/* Finishes pass 1 for one target, from the input and the spans that all the targets share. */
static qg_status mesh_for_target(const qg_job *job, const qg_target_state *target,
                                 const qg_tile_input *wide, const qg_spans *wide_spans,
                                 qg_tile_result *result, qg_worker *w) {
    const qg_bake_config *config = &target->baker.config;
    qg_tile_input tile_input;
    qg_spans spans;
    qg_digest digest;
    qg_status status =
        qg_level_crop_input(&job->level, wide, config, &tile_input, &w->arena, &w->error);
    if (status != QG_OK || qg_tile_input_is_empty(&tile_input)) return status;
    qg_arena_reset(&w->scratch);
    if (!qg_digest_tile_input(target->hash, &tile_input, &digest, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    if (!qg_spans_crop(wide_spans, &job->config, config, &spans, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    status = qg_tile_pass(&target->baker, &tile_input, &spans, result, w);
    if (status == QG_OK) result->tile->input_hash = digest.hash;
    return status;
}

static qg_status mesh_slot(const strip *s, uint32_t slot, qg_worker *w) {
    const qg_job *job = s->job;
    const uint64_t needed_by = s->needed_by[tile_of(s, slot)], address = address_of(s, slot);
    if (!needed_by) return QG_OK;
    qg_tile_input tile_input;
    qg_status status = qg_level_gather(&job->level, qg_address_x(address), qg_address_z(address),
                                       &job->config, &tile_input, &w->arena, &w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    if (status != QG_OK || qg_tile_input_is_empty(&tile_input)) return status;
    /* Rasterize once. Each target then reuses the arena's memory above the shared spans. */
    const qg_baker shared = {.settings = job->settings, .config = job->config};
    qg_spans spans;
    status = qg_spans_pass(&shared, &tile_input, &spans, w);
    const qg_arena_mark mark = qg_arena_get_mark(&w->arena);
    for (uint32_t target = 0; status == QG_OK && target < job->target_count; target++) {
        if (needed_by >> target & 1)
            status = mesh_for_target(job, &job->targets[target], &tile_input, &spans,
                                     result_of(s, slot, target), w);
        qg_arena_rewind(&w->arena, mark);
    }
    return add_tile_to_error(status, address, job, &w->error);
}

typedef struct result_set {
    const strip *strip;
    uint32_t target_index;
} result_set;

static const qg_tile_result *find_result(const void *user, int32_t x, int32_t z) {
    const result_set *set = user;
    const qg_key_list *slots = &set->strip->slots;
    const uint32_t slot = qg_lower_bound(slots->items, slots->count, qg_key(rank_of(x, z), 0));
    if (slot == slots->count || qg_key_rank(slots->items[slot]) != rank_of(x, z)) return NULL;
    return result_of(set->strip, slot, set->target_index);
}

static qg_status link_slot(const strip *s, uint32_t slot, uint32_t target_index, qg_worker *w) {
    const qg_baker *baker = &s->job->targets[target_index].baker;
    qg_tile *tile = result_of(s, slot, target_index)->tile;
    if (action_at(s, slot, target_index) != QG_BAKE_TILE || !qg_wants_links(baker) || !tile ||
        tile->polygon_count == 0)
        return QG_OK;
    const result_set set = {s, target_index};
    qg_window window;
    qg_link_list links;
    qg_status status = qg_window_open(baker, tile, find_result, &set, &window, w);
    if (status == QG_OK)
        status = qg_link_pass(baker, &window, tile, &s->job->level.input, &links, w);
    if (status != QG_OK) return add_tile_to_error(status, address_of(s, slot), s->job, &w->error);
    return qg_tile_set_links(tile, links.items, links.count) ? QG_OK : QG_OUT_OF_MEMORY(&w->error);
}

/* Gives one tile to a target's output, from the previous file or newly baked, and frees the
 * slot's result. */
static qg_status write_slot(const strip *s, uint32_t slot, uint32_t target_index, qg_error *err) {
    qg_target_state *target = &s->job->targets[target_index];
    qg_tile_result *result = result_of(s, slot, target_index);
    const uint8_t action = action_at(s, slot, target_index);
    qg_status status = QG_OK;
    if (action == QG_REUSE_TILE) {
        const uint64_t address = address_of(s, slot);
        const qg_archive_entry *old =
            qg_archive_find(&target->previous, qg_address_x(address), qg_address_z(address));
        status = qg_bake_output_copy(&target->output, &target->previous, old, err);
        target->given->tiles_reused++;
    } else if (action == QG_BAKE_TILE && result->tile) {
        status = qg_bake_output_add(&target->output, result->tile, err);
        result->tile = NULL;
        target->given->tiles_baked++;
        s->job->report.columns += result->column_count;
    }
    qg_tile_result_release(result);
    return qg_record_target_status(target, status);
}

/* Tiles must be written in order, so this is one task. */
static qg_status write_slots(const strip *s, qg_worker *w) {
    qg_status status = QG_OK;
    for (uint32_t slot = s->writing.first; slot < s->writing.end; slot++)
        for (uint32_t target = 0; status == QG_OK && target < s->job->target_count; target++)
            status = write_slot(s, slot, target, &w->error);
    qg_end_stage(w, QG_STAGE_WORLD);
    return status;
}

/* ---- Rounds, each of which is one batch of tasks ---- */

static uint32_t count_write_tasks(const strip *s) {
    return s->writing.end > s->writing.first;
}

static uint32_t count_link_tasks(const strip *s) {
    return s->reach > 0 ? (s->linking.end - s->linking.first) * s->job->target_count : 0;
}

/* The longest tasks come first, so that short ones fill in at the end. */
static qg_status do_task(void *context, uint32_t item, qg_worker *w) {
    const strip *s = context;
    const uint32_t target_count = s->job->target_count;
    if (item < count_write_tasks(s)) return write_slots(s, w);
    item -= count_write_tasks(s);
    if (item < count_link_tasks(s))
        return link_slot(s, s->linking.first + item / target_count, item % target_count, w);
    return mesh_slot(s, s->meshing.first + item - count_link_tasks(s), w);
}

/* Returns the slots after `last` that are ready for a step, given that the step before it is
 * done for all the slots before `end`. */
static index_range ready_slots(const strip *s, index_range last, uint32_t end) {
    index_range next = {last.end, end == s->slots.count ? end : last.end};
    for (; next.end < end; next.end++) {
        const uint64_t address = address_of(s, next.end);
        /* In row-major order, the last tile within reach is at the far corner. */
        if (rank_of(qg_address_x(address) + s->reach, qg_address_z(address) + s->reach) >=
            qg_key_rank(s->slots.items[end]))
            break;
    }
    return next;
}

static index_range next_batch(const strip *s) {
    const int32_t threads = (int32_t)s->job->pool.options.threads;
    int32_t left =
        s->reach > 0 ? qg_min(LINKED_BATCH * threads, MAX_LINKED_BATCH) : PLAIN_BATCH * threads;
    /* A single thread never waits for another, so it takes the batch that needs the least
     * memory. */
    if (threads == 1) left = 1;
    index_range next = {s->meshing.end, s->meshing.end};
    while (left > 0 && next.end < s->slots.count && next.end - next.first < MAX_SLOTS)
        left -= s->needed_by[tile_of(s, next.end++)] != 0;
    return next;
}

static void count_work_done(strip *s) {
    for (uint32_t target = 0; target < s->job->target_count; target++) {
        for (uint32_t slot = s->meshing.first; slot < s->meshing.end; slot++)
            s->work_done += action_at(s, slot, target) == QG_BAKE_TILE;
        if (!qg_wants_links(&s->job->targets[target].baker)) continue;
        for (uint32_t slot = s->linking.first; slot < s->linking.end; slot++)
            s->work_done += action_at(s, slot, target) == QG_BAKE_TILE ? LINK_WORK : 0;
    }
}

/* Records the memory in use. Arenas only grow while a tile is being baked, so the end of a round
 * is near its peak. */
static void note_peak(const strip *s) {
    uint64_t held = s->memory.allocated_bytes;
    for (uint32_t slot = s->writing.end; slot < s->meshing.end; slot++)
        for (uint32_t target = 0; target < s->job->target_count; target++) {
            const qg_tile_result *result = result_of(s, slot, target);
            held += result->solid_columns.memory.allocated_bytes +
                    (result->tile ? qg_tile_bytes(result->tile) : 0);
        }
    qg_job_note_peak(s->job, held);
}

/* Once a tile's own row has no more use for its solid columns, the rows after it need only those
 * that are within a link's range of them. The validator looks a little farther, and keeps all. */
static void trim_solid_columns(strip *s) {
    for (; s->reach > 0 && s->trimmed < s->linking.end && s->linking.end < s->slots.count;
         s->trimmed++) {
        const uint64_t address = address_of(s, s->trimmed);
        if (rank_of(qg_address_x(address) + s->reach, qg_address_z(address)) >=
            qg_key_rank(s->slots.items[s->linking.end]))
            return;
        if (!s->results[s->trimmed]) continue;
        for (uint32_t target = 0; target < s->job->target_count; target++) {
            const qg_baker *baker = &s->job->targets[target].baker;
            qg_tile_result *result = result_of(s, s->trimmed, target);
            if (result->tile && qg_wants_links(baker) && !baker->config.is_validated)
                qg_solid_columns_trim(&result->solid_columns, qg_link_range_cells(&baker->config));
        }
    }
}

/* Gives empty results to the slots that are about to be meshed. Returns false if memory runs out.
 */
static bool provide_results(strip *s) {
    for (uint32_t slot = s->meshing.first; slot < s->meshing.end; slot++) {
        s->results[slot] = s->spare_results.count > 0
                               ? s->spare_results.items[--s->spare_results.count]
                               : QG_NEW(&s->memory, qg_tile_result, s->job->target_count);
        if (!s->results[slot]) return false;
        for (uint32_t target = 0; target < s->job->target_count; target++)
            *result_of(s, slot, target) = qg_tile_result_make(&s->memory.allocator);
    }
    return true;
}

/* Takes back the results of the slots that have been written. Returns false if memory runs out. */
static bool recycle_results(strip *s) {
    for (uint32_t slot = s->writing.first; slot < s->writing.end; slot++) {
        if (!QG_APPEND(&s->memory, &s->spare_results, s->results[slot])) return false;
        s->results[slot] = NULL;
    }
    return true;
}

static qg_status run_round(strip *s, qg_error *err) {
    /* Advance the last step first, so that each sees only what earlier rounds have finished. */
    s->writing = ready_slots(s, s->writing, s->reach > 0 ? s->linking.end : s->meshing.end);
    s->linking = ready_slots(s, s->linking, s->meshing.end);
    s->meshing = next_batch(s);
    if (!provide_results(s)) return QG_OUT_OF_MEMORY(err);
    const uint32_t tasks =
        count_write_tasks(s) + count_link_tasks(s) + s->meshing.end - s->meshing.first;
    const qg_status status = qg_worker_pool_run(&s->job->pool, do_task, s, tasks, err);
    if (status != QG_OK) return status;
    note_peak(s);
    trim_solid_columns(s);
    if (!recycle_results(s)) return QG_OUT_OF_MEMORY(err);
    count_work_done(s);
    return qg_job_report_progress(s->job, s->work ? (double)s->work_done / (double)s->work : 1,
                                  err);
}

/* ---- Strips, which are baked one after another ---- */

static void add_slot(strip *s, uint32_t tile) {
    const uint64_t address = s->job->level.addresses[tile];
    (void)QG_APPEND(&s->memory, &s->slots,
                    qg_key(rank_of(qg_address_x(address), qg_address_z(address)), tile));
}

/* Marks the tiles on which pass 1 must run in order to bake the given one. Those outside the
 * strip join its halo. */
static void mark_dependencies(strip *s, uint64_t address, uint32_t target_index) {
    const int32_t reach = qg_dependency_radius(&s->job->targets[target_index].baker);
    for (int32_t z = qg_address_z(address) - reach; z <= qg_address_z(address) + reach; z++)
        for (int32_t x = qg_address_x(address) - reach; x <= qg_address_x(address) + reach; x++) {
            const uint32_t tile = qg_level_tile_at(&s->job->level, x, z);
            if (tile == QG_NONE) continue;
            if (!is_own(s, tile) && !s->needed_by[tile]) add_slot(s, tile);
            s->needed_by[tile] |= (uint64_t)1 << target_index;
        }
}

static bool lay_out_strip(strip *s) {
    const qg_job *job = s->job;
    s->slots = (qg_key_list){0};
    s->writing = s->linking = s->meshing = (index_range){0, 0};
    s->trimmed = 0;
    s->spare_results = (result_list){0};
    for (uint32_t tile = s->own.first; tile < s->own.end; tile++) {
        add_slot(s, tile);
        for (uint32_t target = 0; target < job->target_count; target++)
            if (job->targets[target].action[tile] == QG_BAKE_TILE)
                mark_dependencies(s, job->level.addresses[tile], target);
    }
    if (!qg_sort(s->slots.items, s->slots.count, &s->memory)) return false;
    s->results = QG_ZEROS(&s->memory, qg_tile_result *, s->slots.count);
    return !s->memory.failed;
}

static qg_status run_strip(strip *s, qg_error *err) {
    if (!lay_out_strip(s)) return QG_OUT_OF_MEMORY(err);
    qg_status status = QG_OK;
    while (status == QG_OK && s->writing.end < s->slots.count) status = run_round(s, err);
    /* Free whatever a failure has left, and clear the marks for the next strip. */
    for (uint32_t slot = 0; slot < s->slots.count; slot++) {
        for (uint32_t target = 0; s->results[slot] && target < s->job->target_count; target++)
            qg_tile_result_release(result_of(s, slot, target));
        s->needed_by[tile_of(s, slot)] = 0;
    }
    qg_arena_release(&s->memory);
    return status;
}

static index_range next_strip(const qg_level *level, uint32_t first) {
    const uint64_t addresses = (uint64_t)QG_STRIP_TILES << 16;
    const uint64_t end = (level->addresses[first] / addresses + 1) * addresses;
    return (index_range){first, qg_lower_bound(level->addresses, level->tile_count, end)};
}

qg_status qg_job_run_tiles(qg_job *job, qg_error *err) {
    const qg_level *level = &job->level;
    strip s = {.job = job,
               .needed_by = QG_ZEROS(&job->memory, uint64_t, level->tile_count),
               .memory = qg_arena_make(&job->memory.allocator, 0)};
    if (!s.needed_by) return QG_OUT_OF_MEMORY(err);
    /* Find the longest reach of any target, and the total work for progress reports. */
    for (const qg_target_state *target = job->targets; target < job->targets + job->target_count;
         target++) {
        s.reach = qg_max(s.reach, qg_dependency_radius(&target->baker));
        for (uint32_t t = 0; t < level->tile_count; t++)
            if (target->action[t] == QG_BAKE_TILE)
                s.work += qg_wants_links(&target->baker) ? 1 + LINK_WORK : 1;
    }
    if (job->timer.before == 0) job->timer.tiles_start_ms = qg_now_ms();
    qg_status status = QG_OK;
    while (status == QG_OK && s.own.end < level->tile_count) {
        s.own = next_strip(level, s.own.end);
        status = run_strip(&s, err);
    }
    qg_arena_release(&s.memory);
    return status;
}
