/* bake.c: runs the passes over the tiles, on any number of threads. A tile's result depends only on
 * the level and on earlier passes, never on which thread made it or when. */
#include "bake/job.h"

#include "base/error.h"
#include "link/links.h"

#include <stdatomic.h>

enum { BATCH_TILES = 32 }; /* for each worker; enough that few stand idle as a batch ends */
enum { JOB_BLOCK = 64 * 1024 };

const char *qg_stage_name(qg_stage stage) {
    static const char *const names[QG_STAGE_COUNT] = {
        "bin",      "rasterize", "floor",   "chambers", "regions",
        "contours", "polygons",  "heights", "links",    "world"};
    return stage < QG_STAGE_COUNT ? names[stage] : NULL;
}

/* One pass over a range of tiles. Each worker takes the next tile until none is left. */
typedef struct batch {
    const qg_job *job;
    qg_status (*pass)(const qg_job *job, uint32_t tile, qg_worker *worker);
    atomic_uint next;
    uint32_t end;
} batch;

static void work(void *context, uint32_t index) {
    batch *b = context;
    qg_worker *worker = &b->job->workers[index];
    for (uint32_t tile; (tile = atomic_fetch_add(&b->next, 1)) < b->end;) {
        qg_worker_begin(worker);
        worker->status = b->pass(b->job, tile, worker);
        if (worker->status == QG_OK) continue;
        atomic_store(&b->next, b->end);
        if (worker->status != QG_ERR_BUG) return;
        const qg_error cause = worker->error;
        const uint64_t place = b->job->level.places[tile];
        qg_set_error(&worker->error, QG_ERR_BUG, -1, "tile (%d, %d): %s", qg_address_x(place),
                     qg_address_z(place), cause.message);
        return;
    }
}

static qg_status run_batch(const qg_job *job,
                           qg_status (*pass)(const qg_job *, uint32_t, qg_worker *), uint32_t first,
                           uint32_t end, qg_error *err) {
    batch b = {job, pass, first, end};
    const uint32_t count = end - first < job->worker_count ? end - first : job->worker_count;
    if (count > 1)
        job->options.run_jobs(job->options.user, work, &b, count);
    else
        work(&b, 0);
    for (const qg_worker *w = job->workers; w < job->workers + job->worker_count; w++) {
        if (w->status == QG_OK) continue;
        if (err) *err = w->error;
        return w->status;
    }
    return QG_OK;
}

static qg_status read_options(const qg_bake_options *given, qg_bake_options *full, qg_error *err) {
    *full = (qg_bake_options)QG_BAKE_OPTIONS_INIT;
    const qg_status status =
        qg_read_struct(full, sizeof *full, sizeof *full, given, "options", err);
    if (status != QG_OK) return status;
    if (full->threads > QG_MAX_THREADS)
        return QG_FAIL(err, QG_ERR_SETTING, "threads is %u; need 0 to %d", full->threads,
                       QG_MAX_THREADS);
    if (full->flags & ~(uint64_t)(QG_BAKE_PLAIN | QG_BAKE_VALIDATE))
        return QG_FAIL(err, QG_ERR_SETTING, "options: flags has unknown bits");
    if (full->threads == 0) full->threads = qg_core_count();
    if (!full->run_jobs) full->run_jobs = qg_run_on_threads;
    return QG_OK;
}

static qg_status prepare(qg_job *job, const qg_input *input, qg_error *err) {
    qg_status status = qg_level_read(input, &job->measures, &job->level, &job->memory, err);
    if (status == QG_OK) status = qg_level_bin(&job->level, &job->measures, &job->memory, err);
    if (status != QG_OK) return status;
    const uint32_t tiles = job->level.tile_count;
    const uint32_t workers = tiles == 0                     ? 1
                             : tiles < job->options.threads ? tiles
                                                            : job->options.threads;
    qg_plot *plots = QG_NEW(&job->memory, qg_plot, tiles);
    job->workers = QG_NEW(&job->memory, qg_worker, workers);
    if (job->memory.failed) return QG_OUT_OF_MEMORY(err);
    const qg_allocator *allocator = job->options.allocator;
    for (uint32_t t = 0; t < tiles; t++) plots[t] = qg_plot_make(allocator);
    for (uint32_t w = 0; w < workers; w++) job->workers[w] = qg_worker_make(allocator);
    job->plots = plots;
    job->worker_count = workers;
    return QG_OK;
}

/* Arenas only grow while a batch runs, so their sum when it ends is its peak. */
static void note_peak(const qg_job *job, const qg_mesh *mesh, qg_bake_report *report) {
    uint64_t held = job->memory.held + (mesh ? mesh->memory.held : 0);
    for (uint32_t w = 0; w < job->worker_count; w++)
        held += job->workers[w].arena.held + job->workers[w].scratch.held;
    for (uint32_t t = 0; mesh && t < mesh->tile_count; t++) held += mesh->tiles[t]->memory.held;
    for (const qg_plot *plot = job->plots; plot < job->plots + job->level.tile_count; plot++)
        held += plot->air.memory.held + (plot->tile ? plot->tile->memory.held : 0);
    if (held > report->peak_bytes) report->peak_bytes = held;
}

/* Moves `tile` on past every tile that has all those within reach of it before `end`. */
static uint32_t surrounded_before(const qg_job *job, uint32_t tile, uint32_t end) {
    const qg_level *level = &job->level;
    if (end == level->tile_count) return end;
    const int32_t reach = qg_link_reach(&job->measures);
    while (tile < end &&
           qg_address_of(qg_address_x(level->places[tile]) + reach,
                         qg_address_z(level->places[tile]) + reach) < level->places[end])
        tile++;
    return tile;
}

static qg_status mesh_tile(const qg_job *job, uint32_t tile, qg_worker *w) {
    qg_scenery scene;
    qg_spans spans;
    if (!qg_level_scene(&job->level, tile, &job->measures, &scene, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    qg_status status = qg_spans_pass(&job->baker, &scene, &spans, w);
    if (status == QG_OK)
        status = qg_mesh_pass(&job->baker, &scene, &spans, (qg_bytes){0}, &job->plots[tile], w);
    if (status == QG_OK && qg_wants_links(&job->baker))
        status = qg_air_pass(&job->baker, &scene, &spans, &job->plots[tile], w);
    return status;
}

static const qg_plot *find_plot(const void *user, int32_t x, int32_t z) {
    const qg_job *job = user;
    const uint32_t tile = qg_level_tile_at(&job->level, x, z);
    return tile == QG_NONE ? NULL : &job->plots[tile];
}

static qg_status link_tile(const qg_job *job, uint32_t index, qg_worker *w) {
    qg_tile *tile = job->plots[index].tile;
    if (tile->polygon_count == 0) return QG_OK;
    qg_window window;
    qg_link_list links;
    qg_status status = qg_window_open(&job->baker, tile, find_plot, job, &window, w);
    if (status == QG_OK)
        status = qg_link_pass(&job->baker, &window, tile, &job->level.input, &links, w);
    if (status != QG_OK) return status;
    return qg_tile_set_links(tile, links.items, links.count) ? QG_OK : QG_OUT_OF_MEMORY(&w->error);
}

/* Passes 1 and 2 slide over the level together, so only a few rows of tiles hold their air. */
static qg_status run_tiles(qg_job *job, qg_bake_report *report, qg_error *err) {
    const uint32_t count = job->level.tile_count;
    if (!qg_wants_links(&job->baker)) return run_batch(job, mesh_tile, 0, count, err);
    const uint32_t size = job->worker_count > 1 ? BATCH_TILES * job->worker_count : BATCH_TILES / 4;
    for (uint32_t meshed = 0, linked = 0, freed = 0; linked < count;) {
        const uint32_t to_mesh = count - meshed > size ? meshed + size : count;
        const uint32_t to_link = surrounded_before(job, linked, to_mesh),
                       to_free = surrounded_before(job, freed, to_link);
        qg_status status = run_batch(job, mesh_tile, meshed, to_mesh, err);
        if (status == QG_OK) status = run_batch(job, link_tile, linked, to_link, err);
        if (status != QG_OK) return status;
        note_peak(job, NULL, report);
        for (; freed < to_free; freed++) qg_arena_release(&job->plots[freed].air.memory);
        meshed = to_mesh;
        linked = to_link;
    }
    return QG_OK;
}

static void sum_up(const qg_job *job, qg_bake_report *report) {
    for (uint32_t t = 0; t < job->level.tile_count; t++) report->columns += job->plots[t].columns;
    for (uint32_t w = 0; w < job->worker_count; w++)
        for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
            report->stage_ms[stage] += job->workers[w].stage_ms[stage];
    report->threads = job->worker_count;
    report->kernel = job->measures.vectors ? "avx2" : "plain";
}

qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err) {
    *job = (qg_job){0};
    qg_status status = qg_settings_resolve(settings, &job->settings, err);
    if (status == QG_OK) status = read_options(options, &job->options, err);
    if (status != QG_OK) return status;
    job->baker = qg_baker_make(&job->settings, job->options.flags);
    job->measures = job->baker.measures;
    job->memory = qg_arena_make(job->options.allocator, JOB_BLOCK);
    return QG_OK;
}

qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err) {
    double start = qg_now_ms();
    qg_status status = prepare(job, input, err);
    report->stage_ms[QG_STAGE_BIN] = qg_now_ms() - start;
    if (status == QG_OK) status = run_tiles(job, report, err);
    if (status != QG_OK) return status;
    start = qg_now_ms();
    qg_arena_reset(&job->workers[0].scratch);
    status = qg_world_pass(job, &job->workers[0].scratch, mesh, err);
    report->stage_ms[QG_STAGE_WORLD] = qg_now_ms() - start;
    note_peak(job, *mesh, report);
    sum_up(job, report);
    return status;
}

void qg_job_release(qg_job *job) {
    for (uint32_t t = 0; job->plots && t < job->level.tile_count; t++)
        qg_plot_release(&job->plots[t]);
    for (uint32_t w = 0; w < job->worker_count; w++) qg_worker_release(&job->workers[w]);
    qg_arena_release(&job->memory);
}

qg_status qg_bake(const qg_input *input, const qg_settings *settings,
                  const qg_bake_options *options, qg_mesh **out, qg_error *err) {
    if (out) *out = NULL;
    if (!input || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "input or out is NULL");
    const double start = qg_now_ms();
    qg_job job;
    qg_status status = qg_job_start(&job, settings, options, err);
    if (status != QG_OK) return status;
    qg_bake_report report = QG_BAKE_REPORT_INIT;
    qg_mesh *mesh = NULL;
    status = qg_job_run(&job, input, &mesh, &report, err);
    qg_job_release(&job);
    report.total_ms = qg_now_ms() - start;
    if (status == QG_OK && job.options.report)
        status = qg_write_struct(job.options.report, &report, sizeof report, sizeof report,
                                 "report", err);
    if (status == QG_OK)
        *out = mesh;
    else
        qg_mesh_destroy(mesh);
    return status;
}
