/* bake.c: the public calls. Targets that can share their rasterizing are made together, as one job;
 * the jobs run one after another. */
#include "baker/pipeline/job.h"

#include "base/error.h"

const char *qg_stage_name(qg_stage stage) {
    static const char *const names[QG_STAGE_COUNT] = {
        "bin",      "rasterize", "floor",   "chambers", "regions",
        "contours", "polygons",  "heights", "links",    "world"};
    return stage < QG_STAGE_COUNT ? names[stage] : NULL;
}

static qg_status check_target(const qg_bake_target *t, qg_error *err) {
    if (!t->write && !t->mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "target: give write or mesh");
    if (t->shard_count > QG_MAX_SHARDS || t->shard > t->shard_count ||
        (t->shard == 0 && t->shard_count > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "target: shard %u of %u; need 1 to the count, and a count of at most %d",
                       t->shard, t->shard_count, QG_MAX_SHARDS);
    if (t->shard_count > 0 && t->mesh)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "target: a shard is no mesh until it is merged");
    return QG_OK;
}

static qg_status read_target(qg_bake_target *target, uint64_t flags, qg_product *out,
                             qg_error *err) {
    *out = (qg_product){.target = target};
    qg_settings settings;
    qg_status status = check_target(target, err);
    if (status == QG_OK) status = qg_settings_resolve(target->settings, &settings, err);
    if (status == QG_OK) out->baker = qg_baker_make(&settings, flags);
    return qg_charge(out, status);
}

/* Which voxels are floor depends on the step. */
static bool can_share(const qg_settings *a, const qg_settings *b, bool has_voxels) {
    return a->cell_size == b->cell_size && a->cell_height == b->cell_height &&
           a->slope == b->slope && !((a->flags ^ b->flags) & QG_TWO_SIDED) &&
           (a->step == b->step || !has_voxels);
}

/* Moves those that can share with the first up behind it, and returns how many that makes. */
static uint32_t group(qg_product *products, uint32_t count, bool has_voxels) {
    uint32_t together = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (!can_share(&products[0].baker.settings, &products[i].baker.settings, has_voxels))
            continue;
        const qg_product moved = products[i];
        products[i] = products[together];
        products[together++] = moved;
    }
    return together;
}

static qg_status make_all(qg_job *job, const qg_input *given, qg_bake_target *targets,
                          uint32_t count, qg_error *err) {
    qg_input input = QG_INPUT_INIT;
    qg_product *products = QG_NEW(&job->pool.memory, qg_product, count);
    if (!products) return QG_OUT_OF_MEMORY(err);
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < count; i++)
        status = read_target(&targets[i], job->pool.options.flags, &products[i], err);
    if (status == QG_OK)
        status = qg_read_struct(&input, sizeof input, sizeof input, given, "input", err);
    for (uint32_t done = 0, together; status == QG_OK && done < count; done += together) {
        together = group(products + done, count - done, input.voxels_count > 0);
        job->pace.before = (double)done / count;
        job->pace.share = (double)together / count;
        status = qg_job_make(job, &input, products + done, together, err);
    }
    if (status != QG_OK || !job->pool.options.report) return status;
    const qg_bake_report report = qg_job_report(job);
    return qg_write_struct(job->pool.options.report, &report, sizeof report, sizeof report,
                           "report", err);
}

qg_status qg_bake_targets(const qg_input *input, qg_bake_target *targets, size_t count,
                          const qg_bake_options *options, qg_error *err) {
    if (!targets || count == 0 || count > QG_MAX_TARGETS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "need 1 to %d targets", QG_MAX_TARGETS);
    for (qg_bake_target *t = targets; t < targets + count; t++) {
        if (t->struct_size != sizeof *t)
            return QG_FAIL(err, QG_ERR_VERSION,
                           "target: not initialized, or newer than this library");
        t->status = QG_OK;
        t->tiles_baked = t->tiles_reused = 0;
        if (t->mesh) *t->mesh = NULL;
    }
    if (!input) return QG_FAIL(err, QG_ERR_ARGUMENT, "input is NULL");
    qg_job job;
    qg_status status = qg_job_start(&job, NULL, options, err);
    if (status != QG_OK) return status;
    status = make_all(&job, input, targets, (uint32_t)count, err);
    qg_job_release(&job);
    for (qg_bake_target *t = targets; status != QG_OK && t < targets + count; t++) {
        if (!t->mesh) continue;
        qg_mesh_destroy(*t->mesh);
        *t->mesh = NULL;
    }
    return status;
}

qg_status qg_bake(const qg_input *input, const qg_settings *settings,
                  const qg_bake_options *options, qg_mesh **out, qg_error *err) {
    if (!out) return QG_FAIL(err, QG_ERR_ARGUMENT, "out is NULL");
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.settings = settings;
    target.mesh = out;
    return qg_bake_targets(input, &target, 1, options, err);
}
