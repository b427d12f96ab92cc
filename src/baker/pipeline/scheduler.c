/* scheduler.c: passes 1 and 2 slide down each strip of the world (runtime/mesh/address.h) together,
 * so only a few rows of tiles are in memory at once:
 *
 *       | . . . . . . . . |        .  written and freed
 *       | . . . r r r # # |        r  to be retired: all within reach have their links
 *       | # # # # l l l # |        l  to be linked: all within reach have their polygons
 *       | # # # # # m m m |        m  to be meshed
 *       ^                 ^        the rim: meshed for its neighbours' links, and thrown away
 *
 * Each round does some of all three. They touch different tiles, so they run side by side with no
 * lock, and a tile's bytes never depend on which thread made it or when. */
#include "baker/pipeline/job.h"

#include "baker/pipeline/narrow.h"
#include "baker/pipeline/tile_pass.h"
#include "base/error.h"
#include "base/sort.h"

/* Tiles for each thread in a round: enough that little is lost as it ends and threads stand idle.
 * With links, each holds its air meanwhile. */
enum { LINKED_BATCH = 16, PLAIN_BATCH = 128, MOST_LINKED_BATCH = 512, MOST_SLOTS = 4096 };
enum { LINK_WORK = 2 }; /* linking a tile takes about this many times as long as meshing it */

typedef struct range {
    uint32_t first, end;
} range;

typedef struct strip {
    qg_job *job;
    int32_t reach;
    uint64_t *meshers;        /* by the level's tiles: a bit for each product that needs pass 1 */
    uint64_t work, work_done; /* of the whole job */
    qg_arena memory;
    range own;             /* of the level's tiles */
    qg_key_list slots;     /* the tiles in the strip and its rim: a rank by rows, then the tile */
    qg_tile_result *plots; /* by slot, then product */
    range retiring, linking, meshing; /* slots, in this round */
} strip;

static uint32_t rank_of(int32_t x, int32_t z) {
    return (uint32_t)(z + QG_ADDRESS_Z) << 16 | (uint32_t)(x + QG_ADDRESS_Z);
}

static uint32_t tile_of(const strip *s, uint32_t slot) {
    return qg_key_index(s->slots.items[slot]);
}

static uint64_t place_of(const strip *s, uint32_t slot) {
    return s->job->level.places[tile_of(s, slot)];
}

static qg_tile_result *plot_of(const strip *s, uint32_t slot, uint32_t product) {
    return &s->plots[(size_t)slot * s->job->product_count + product];
}

static bool is_own(const strip *s, uint32_t tile) {
    return tile >= s->own.first && tile < s->own.end;
}

static uint8_t duty_at(const strip *s, uint32_t slot, uint32_t product) {
    const uint32_t tile = tile_of(s, slot);
    return is_own(s, tile) ? s->job->products[product].duty[tile] : (uint8_t)QG_LEAVE;
}

/* The three kinds of task. */

static qg_status say_where(qg_status status, uint64_t place, const qg_job *job, qg_error *err) {
    if (status != QG_ERR_BUG && status != QG_ERR_LIMIT) return status;
    const qg_error cause = *err;
    const int32_t x = qg_address_x(place), z = qg_address_z(place);
    const double side = QG_TILE_CELLS * job->config.scale.cell;
    return QG_FAIL_AT(err, status, cause.item, "tile (%d, %d), around x = %g and z = %g: %s", x, z,
                      (x + 0.5) * side, (z + 0.5) * side, cause.message);
}

static qg_status mesh_for(const qg_job *job, const qg_product *p, const qg_tile_input *wide,
                          const qg_spans *wide_spans, qg_tile_result *plot, qg_worker *w) {
    const qg_bake_config *config = &p->baker.config;
    qg_tile_input scene;
    qg_spans spans;
    qg_digest digest;
    qg_status status = qg_level_narrow(&job->level, wide, config, &scene, &w->arena, &w->error);
    if (status != QG_OK || qg_scene_is_empty(&scene)) return status;
    qg_arena_reset(&w->scratch);
    if (!qg_digest_scene(p->hash, &scene, &digest, &w->scratch)) return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    if (!qg_spans_narrow(wide_spans, &job->config, config, &spans, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    status = qg_tile_pass(&p->baker, &scene, &spans, plot, w);
    if (status == QG_OK) plot->tile->input_hash = digest.hash;
    return status;
}

static qg_status mesh_slot(const strip *s, uint32_t slot, qg_worker *w) {
    const qg_job *job = s->job;
    const uint64_t meshers = s->meshers[tile_of(s, slot)], place = place_of(s, slot);
    if (!meshers) return QG_OK;
    qg_tile_input scene;
    qg_status status = qg_level_gather(&job->level, qg_address_x(place), qg_address_z(place),
                                       &job->config, &scene, &w->arena, &w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    if (status != QG_OK || qg_scene_is_empty(&scene)) return status;
    const qg_baker shared = {.settings = job->settings, .config = job->config};
    qg_spans spans;
    status = qg_spans_pass(&shared, &scene, &spans, w);
    const qg_arena_mark mark = qg_arena_here(&w->arena);
    for (uint32_t p = 0; status == QG_OK && p < job->product_count; p++) {
        if (meshers >> p & 1)
            status = mesh_for(job, &job->products[p], &scene, &spans, plot_of(s, slot, p), w);
        qg_arena_rewind(&w->arena, mark);
    }
    return say_where(status, place, job, &w->error);
}

typedef struct plot_set {
    const strip *strip;
    uint32_t product;
} plot_set;

static const qg_tile_result *find_plot(const void *user, int32_t x, int32_t z) {
    const plot_set *set = user;
    const qg_key_list *slots = &set->strip->slots;
    const uint32_t slot = qg_lower_bound(slots->items, slots->count, qg_key(rank_of(x, z), 0));
    if (slot == slots->count || qg_key_rank(slots->items[slot]) != rank_of(x, z)) return NULL;
    return plot_of(set->strip, slot, set->product);
}

static qg_status link_slot(const strip *s, uint32_t slot, uint32_t product, qg_worker *w) {
    const qg_baker *baker = &s->job->products[product].baker;
    qg_tile *tile = plot_of(s, slot, product)->tile;
    if (duty_at(s, slot, product) != QG_MAKE || !qg_wants_links(baker) || !tile ||
        tile->polygon_count == 0)
        return QG_OK;
    const plot_set set = {s, product};
    qg_window window;
    qg_link_list links;
    qg_status status = qg_window_open(baker, tile, find_plot, &set, &window, w);
    if (status == QG_OK)
        status = qg_link_pass(baker, &window, tile, &s->job->level.input, &links, w);
    if (status != QG_OK) return say_where(status, place_of(s, slot), s->job, &w->error);
    return qg_tile_set_links(tile, links.items, links.count) ? QG_OK : QG_OUT_OF_MEMORY(&w->error);
}

static qg_status retire(const strip *s, uint32_t slot, uint32_t product, qg_error *err) {
    qg_product *p = &s->job->products[product];
    qg_tile_result *plot = plot_of(s, slot, product);
    const uint8_t duty = duty_at(s, slot, product);
    qg_status status = QG_OK;
    if (duty == QG_REUSE) {
        const uint64_t place = place_of(s, slot);
        const qg_entry *old =
            qg_archive_find(&p->previous, qg_address_x(place), qg_address_z(place));
        status = qg_ledger_copy(&p->ledger, &p->previous, old, err);
        p->target->tiles_reused++;
    } else if (duty == QG_MAKE && plot->tile) {
        status = qg_ledger_add(&p->ledger, plot->tile, err);
        plot->tile = NULL;
        p->target->tiles_baked++;
        s->job->report.columns += plot->columns;
    }
    qg_tile_result_release(plot);
    return qg_charge(p, status);
}

/* Tiles must be written in order, so this is one task. */
static qg_status retire_slots(const strip *s, qg_worker *w) {
    qg_status status = QG_OK;
    for (uint32_t slot = s->retiring.first; slot < s->retiring.end; slot++)
        for (uint32_t p = 0; status == QG_OK && p < s->job->product_count; p++)
            status = retire(s, slot, p, &w->error);
    qg_end_stage(w, QG_STAGE_WORLD);
    return status;
}

/* Rounds. The longest tasks come first, so that short ones fill in at the end. */

static uint32_t count_retire_tasks(const strip *s) {
    return s->retiring.end > s->retiring.first;
}

static uint32_t count_link_tasks(const strip *s) {
    return s->reach > 0 ? (s->linking.end - s->linking.first) * s->job->product_count : 0;
}

static qg_status do_task(void *context, uint32_t item, qg_worker *w) {
    const strip *s = context;
    const uint32_t products = s->job->product_count;
    if (item < count_retire_tasks(s)) return retire_slots(s, w);
    item -= count_retire_tasks(s);
    if (item < count_link_tasks(s))
        return link_slot(s, s->linking.first + item / products, item % products, w);
    return mesh_slot(s, s->meshing.first + item - count_link_tasks(s), w);
}

/* The slots after `last` that have all those within reach of them before `end`. */
static range surrounded(const strip *s, range last, uint32_t end) {
    range next = {last.end, end == s->slots.count ? end : last.end};
    for (; next.end < end; next.end++) {
        const uint64_t place = place_of(s, next.end);
        if (rank_of(qg_address_x(place) + s->reach, qg_address_z(place) + s->reach) >=
            qg_key_rank(s->slots.items[end]))
            break;
    }
    return next;
}

static range next_batch(const strip *s) {
    const int32_t threads = (int32_t)s->job->pool.options.threads;
    int32_t left =
        s->reach > 0 ? qg_min(LINKED_BATCH * threads, MOST_LINKED_BATCH) : PLAIN_BATCH * threads;
    if (threads == 1) left = 1;
    range next = {s->meshing.end, s->meshing.end};
    while (left > 0 && next.end < s->slots.count && next.end - next.first < MOST_SLOTS)
        left -= s->meshers[tile_of(s, next.end++)] != 0;
    return next;
}

static void count_work_done(strip *s) {
    for (uint32_t p = 0; p < s->job->product_count; p++) {
        for (uint32_t slot = s->meshing.first; slot < s->meshing.end; slot++)
            s->work_done += duty_at(s, slot, p) == QG_MAKE;
        if (!qg_wants_links(&s->job->products[p].baker)) continue;
        for (uint32_t slot = s->linking.first; slot < s->linking.end; slot++)
            s->work_done += duty_at(s, slot, p) == QG_MAKE ? LINK_WORK : 0;
    }
}

/* Arenas only grow while a tile is in hand, so the end of a round is near its peak. */
static void note_peak(const strip *s) {
    uint64_t held = s->memory.held;
    for (const qg_tile_result *plot = plot_of(s, s->retiring.end, 0);
         plot < plot_of(s, s->meshing.end, 0); plot++)
        held += plot->air.memory.held + (plot->tile ? plot->tile->memory.held : 0);
    qg_job_note_peak(s->job, held);
}

static qg_status run_round(strip *s, qg_error *err) {
    s->retiring = surrounded(s, s->retiring, s->reach > 0 ? s->linking.end : s->meshing.end);
    s->linking = surrounded(s, s->linking, s->meshing.end);
    s->meshing = next_batch(s);
    const uint32_t tasks =
        count_retire_tasks(s) + count_link_tasks(s) + s->meshing.end - s->meshing.first;
    const qg_status status = qg_worker_pool_run(&s->job->pool, do_task, s, tasks, err);
    if (status != QG_OK) return status;
    note_peak(s);
    count_work_done(s);
    return qg_job_tell(s->job, s->work ? (double)s->work_done / (double)s->work : 1, err);
}

/* Strips. */

static void add_slot(strip *s, uint32_t tile) {
    const uint64_t place = s->job->level.places[tile];
    (void)QG_APPEND(&s->memory, &s->slots,
                    qg_key(rank_of(qg_address_x(place), qg_address_z(place)), tile));
}

/* Marks the tiles whose polygons and air it takes to make one. */
static void need_around(strip *s, uint64_t place, uint32_t product) {
    const int32_t reach = qg_reach_of(&s->job->products[product].baker);
    for (int32_t z = qg_address_z(place) - reach; z <= qg_address_z(place) + reach; z++)
        for (int32_t x = qg_address_x(place) - reach; x <= qg_address_x(place) + reach; x++) {
            const uint32_t tile = qg_level_tile_at(&s->job->level, x, z);
            if (tile == QG_NONE) continue;
            if (!is_own(s, tile) && !s->meshers[tile]) add_slot(s, tile);
            s->meshers[tile] |= (uint64_t)1 << product;
        }
}

static bool lay_out_strip(strip *s) {
    const qg_job *job = s->job;
    s->slots = (qg_key_list){0};
    s->retiring = s->linking = s->meshing = (range){0, 0};
    for (uint32_t tile = s->own.first; tile < s->own.end; tile++) {
        add_slot(s, tile);
        for (uint32_t p = 0; p < job->product_count; p++)
            if (job->products[p].duty[tile] == QG_MAKE) need_around(s, job->level.places[tile], p);
    }
    if (!qg_sort(s->slots.items, s->slots.count, &s->memory)) return false;
    const size_t plots = (size_t)s->slots.count * job->product_count;
    s->plots = QG_NEW(&s->memory, qg_tile_result, plots);
    if (s->memory.failed) return false;
    for (size_t i = 0; i < plots; i++) s->plots[i] = qg_tile_result_make(&s->memory.allocator);
    return true;
}

static qg_status run_strip(strip *s, qg_error *err) {
    if (!lay_out_strip(s)) return QG_OUT_OF_MEMORY(err);
    qg_status status = QG_OK;
    while (status == QG_OK && s->retiring.end < s->slots.count) status = run_round(s, err);
    for (uint32_t slot = 0; slot < s->slots.count; slot++) {
        for (uint32_t p = 0; p < s->job->product_count; p++)
            qg_tile_result_release(plot_of(s, slot, p));
        s->meshers[tile_of(s, slot)] = 0;
    }
    qg_arena_release(&s->memory);
    return status;
}

static range next_strip(const qg_level *level, uint32_t first) {
    const uint64_t addresses = (uint64_t)QG_STRIP_TILES << 16;
    const uint64_t end = (level->places[first] / addresses + 1) * addresses;
    return (range){first, qg_lower_bound(level->places, level->tile_count, end)};
}

qg_status qg_job_slide(qg_job *job, qg_error *err) {
    const qg_level *level = &job->level;
    strip s = {.job = job,
               .meshers = QG_ZEROS(&job->memory, uint64_t, level->tile_count),
               .memory = qg_arena_make(&job->memory.allocator, 0)};
    if (!s.meshers) return QG_OUT_OF_MEMORY(err);
    for (const qg_product *p = job->products; p < job->products + job->product_count; p++) {
        s.reach = qg_max(s.reach, qg_reach_of(&p->baker));
        for (uint32_t t = 0; t < level->tile_count; t++)
            if (p->duty[t] == QG_MAKE) s.work += qg_wants_links(&p->baker) ? 1 + LINK_WORK : 1;
    }
    if (job->pace.before == 0) job->pace.tiles_start_ms = qg_now_ms();
    qg_status status = QG_OK;
    while (status == QG_OK && s.own.end < level->tile_count) {
        s.own = next_strip(level, s.own.end);
        status = run_strip(&s, err);
    }
    qg_arena_release(&s.memory);
    return status;
}
