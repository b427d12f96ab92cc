/* job.c: runs the steps of one job in order (see job.h), and measures its progress, time and
 * memory. */
#include "baker/pipeline/job.h"

#include "base/error.h"
#include "runtime/moves/move_table.h"

#include <stdio.h>

enum { JOB_BLOCK = 16 * 1024 };
#define FIRST_ESTIMATE_MS 200 /* no estimate of the time left is given before this */

qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err) {
    *job = (qg_job){.timer = {.start_ms = qg_now_ms(), .share = 1}, .report = QG_BAKE_REPORT_INIT};
    qg_status status = qg_resolve_with_moves(settings, &job->settings, err);
    if (status == QG_OK) status = qg_worker_pool_start(&job->pool, options, err);
    if (status != QG_OK) {
        qg_worker_pool_release(&job->pool);
        return status;
    }
    job->config = qg_baker_make(&job->settings, job->pool.options.flags).config;
    job->memory = qg_arena_make(job->pool.options.allocator, JOB_BLOCK);
    return QG_OK;
}

void qg_job_release(qg_job *job) {
    qg_worker_pool_release(&job->pool);
    qg_arena_release(&job->memory);
}

qg_status qg_job_report_progress(qg_job *job, double fraction, qg_error *err) {
    const qg_bake_options *options = &job->pool.options;
    if (!options->watch) return QG_OK;
    const qg_progress_timer *timer = &job->timer;
    const double now = qg_now_ms(), spent = now - timer->tiles_start_ms;
    const double done = qg_fmin(timer->before + timer->share * fraction, 1);
    /* The time left is extrapolated from the time spent on tiles, and is -1 while it is unknown. */
    const bool has_estimate = done >= 1 || (done > 0 && spent >= FIRST_ESTIMATE_MS);
    const qg_progress progress = {sizeof progress, (float)done, (now - timer->start_ms) / 1e3,
                                  has_estimate ? spent * (1 - done) / done / 1e3 : -1};
    if (options->watch(options->watch_user, &progress)) return QG_OK;
    return QG_FAIL(err, QG_ERR_CANCELLED, "the bake was cancelled");
}

void qg_job_note_peak(qg_job *job, uint64_t more) {
    uint64_t held = more + job->memory.allocated_bytes + qg_worker_pool_bytes(&job->pool);
    for (const qg_target_state *state = job->targets; state < job->targets + job->target_count;
         state++)
        held += state->previous.memory.allocated_bytes + qg_bake_output_bytes(&state->output);
    if (held > job->report.peak_bytes) job->report.peak_bytes = held;
}

/* Chooses a rasterization from which the spans of every target can be derived. */
static void choose_config(qg_job *job) {
    const qg_baker *widest = &job->targets[0].baker;
    int32_t height = widest->config.height;
    for (const qg_target_state *state = job->targets; state < job->targets + job->target_count;
         state++) {
        if (state->baker.config.margin > widest->config.margin) widest = &state->baker;
        height = qg_min(height, state->baker.config.height);
    }
    job->settings = widest->settings;
    job->config = widest->config;
    job->config.height = height;
}

static qg_status open_level(qg_job *job, const qg_input *input, qg_error *err) {
    const double start = qg_now_ms();
    /* Free the level of the previous group of targets, if there was one. */
    qg_arena_release(&job->memory);
    const qg_status status = qg_level_read(input, &job->config, &job->level, &job->memory, err);
    job->report.stage_ms[QG_STAGE_BIN] += qg_now_ms() - start;
    if (status != QG_OK) return status;
    return qg_level_bin_parallel(&job->pool, &job->level, &job->config, &job->memory, err);
}

static qg_status close_output(qg_job *job, qg_target_state *state, qg_error *err) {
    const double start = qg_now_ms();
    const qg_status status = qg_bake_output_close(&state->output, err);
    if (status == QG_ERR_NO_FLOOR && state->output.piece_count == 0)
        qg_explain_no_floor(&job->level, &state->baker, err);
    job->report.stage_ms[QG_STAGE_WORLD] += qg_now_ms() - start;
    return qg_record_target_status(state, status);
}

qg_status qg_job_bake_targets(qg_job *job, const qg_input *input, qg_target_state *targets,
                              uint32_t count, qg_error *err) {
    job->targets = targets;
    job->target_count = count;
    choose_config(job);
    qg_status status = open_level(job, input, err);
    if (status == QG_OK) status = qg_job_plan(job, err);
    if (status == QG_OK) status = qg_job_run_tiles(job, err);
    /* Free the workers' arenas first, so that they do not add to the peak of pass 3. */
    qg_worker_pool_trim(&job->pool);
    for (uint32_t i = 0; status == QG_OK && i < count; i++)
        status = close_output(job, &targets[i], err);
    qg_job_note_peak(job, 0);
    for (qg_target_state *state = targets; state < targets + count; state++) {
        qg_bake_output_release(&state->output);
        qg_archive_close(&state->previous);
    }
    job->targets = NULL;
    job->target_count = 0;
    return status;
}

qg_bake_report qg_job_report(const qg_job *job) {
    qg_bake_report report = job->report;
    for (uint32_t w = 0; w < job->pool.options.threads; w++)
        for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
            report.stage_ms[stage] += job->pool.workers[w].stage_ms[stage];
    report.threads = job->pool.peak_workers;
    (void)snprintf(report.kernel, sizeof report.kernel, "%s",
                   qg_instruction_set_name(job->config.instruction_set));
    report.total_ms = qg_now_ms() - job->timer.start_ms;
    return report;
}

qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err) {
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.mesh = mesh;
    *mesh = NULL;
    qg_target_state state = {.given = &target,
                             .baker = qg_baker_make(&job->settings, job->pool.options.flags)};
    const qg_status status = qg_job_bake_targets(job, input, &state, 1, err);
    *report = qg_job_report(job);
    return status;
}
