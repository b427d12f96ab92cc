/* job.c: the steps of one job in order, and the account of its time and memory. */
#include "baker/pipeline/job.h"

#include "base/error.h"

#include <stdio.h>

enum { JOB_BLOCK = 16 * 1024 };
#define FIRST_ESTIMATE_MS 200 /* before this, the pace says little */

qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err) {
    *job = (qg_job){.pace = {.start_ms = qg_now_ms(), .share = 1}, .report = QG_BAKE_REPORT_INIT};
    qg_status status = qg_settings_resolve(settings, &job->settings, err);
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

qg_status qg_job_tell(qg_job *job, double fraction, qg_error *err) {
    const qg_bake_options *options = &job->pool.options;
    if (!options->watch) return QG_OK;
    const qg_pace_keeper *pace = &job->pace;
    const double now = qg_now_ms(), spent = now - pace->tiles_start_ms;
    const double done = qg_fmin(pace->before + pace->share * fraction, 1);
    const bool has_pace = done >= 1 || (done > 0 && spent >= FIRST_ESTIMATE_MS);
    const qg_progress progress = {sizeof progress, (float)done, (now - pace->start_ms) / 1e3,
                                  has_pace ? spent * (1 - done) / done / 1e3 : -1};
    if (options->watch(options->watch_user, &progress)) return QG_OK;
    return QG_FAIL(err, QG_ERR_CANCELLED, "the bake was cancelled");
}

void qg_job_note_peak(qg_job *job, uint64_t more) {
    uint64_t held = more + job->memory.held + qg_worker_pool_bytes(&job->pool);
    for (const qg_product *p = job->products; p < job->products + job->product_count; p++)
        held += p->previous.memory.held + qg_ledger_held(&p->ledger);
    if (held > job->report.peak_bytes) job->report.peak_bytes = held;
}

static void choose_config(qg_job *job) {
    const qg_baker *widest = &job->products[0].baker;
    int32_t height = widest->config.height;
    for (const qg_product *p = job->products; p < job->products + job->product_count; p++) {
        if (p->baker.config.margin > widest->config.margin) widest = &p->baker;
        height = qg_min(height, p->baker.config.height);
    }
    job->settings = widest->settings;
    job->config = widest->config;
    job->config.height = height;
}

static qg_status open_level(qg_job *job, const qg_input *input, qg_error *err) {
    const double start = qg_now_ms();
    qg_arena_release(&job->memory);
    const qg_status status = qg_level_read(input, &job->config, &job->level, &job->memory, err);
    job->report.stage_ms[QG_STAGE_BIN] += qg_now_ms() - start;
    if (status != QG_OK) return status;
    return qg_level_bin_by(&job->pool, &job->level, &job->config, &job->memory, err);
}

static qg_status close_ledger(qg_job *job, qg_product *p, qg_error *err) {
    const double start = qg_now_ms();
    const qg_bake_options *options = &job->pool.options;
    const qg_jobs jobs = {options->run_jobs, options->user};
    const qg_status status = qg_ledger_close(&p->ledger, options->threads > 1 ? &jobs : NULL, err);
    if (status == QG_ERR_NO_FLOOR && p->ledger.piece_count == 0)
        qg_explain_no_floor(&job->level, &p->baker, err);
    job->report.stage_ms[QG_STAGE_WORLD] += qg_now_ms() - start;
    return qg_charge(p, status);
}

qg_status qg_job_make(qg_job *job, const qg_input *input, qg_product *products, uint32_t count,
                      qg_error *err) {
    job->products = products;
    job->product_count = count;
    choose_config(job);
    qg_status status = open_level(job, input, err);
    if (status == QG_OK) status = qg_job_plan(job, err);
    if (status == QG_OK) status = qg_job_slide(job, err);
    qg_worker_pool_trim(&job->pool);
    for (uint32_t i = 0; status == QG_OK && i < count; i++)
        status = close_ledger(job, &products[i], err);
    qg_job_note_peak(job, 0);
    for (qg_product *p = products; p < products + count; p++) {
        qg_ledger_release(&p->ledger);
        qg_archive_close(&p->previous);
    }
    job->products = NULL;
    job->product_count = 0;
    return status;
}

qg_bake_report qg_job_report(const qg_job *job) {
    qg_bake_report report = job->report;
    for (uint32_t w = 0; w < job->pool.options.threads; w++)
        for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
            report.stage_ms[stage] += job->pool.workers[w].stage_ms[stage];
    report.threads = job->pool.busiest;
    (void)snprintf(report.kernel, sizeof report.kernel, "%s",
                   qg_instruction_set_name(job->config.instruction_set));
    report.total_ms = qg_now_ms() - job->pace.start_ms;
    return report;
}

qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err) {
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.mesh = mesh;
    *mesh = NULL;
    qg_product product = {.target = &target,
                          .baker = qg_baker_make(&job->settings, job->pool.options.flags)};
    const qg_status status = qg_job_make(job, input, &product, 1, err);
    *report = qg_job_report(job);
    return status;
}
