/* bake.c: the public calls that bake a mesh. They check the targets, and group those that can
 * share a rasterization. Each group is baked as one job (job.h), and the jobs run one after
 * another. */
#include "baker/pipeline/job.h"

#include "base/error.h"
#include "runtime/moves/move_table.h"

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

static qg_status read_target(qg_bake_target *target, uint64_t flags, qg_target_state *out,
                             qg_error *err) {
    *out = (qg_target_state){.given = target};
    qg_settings settings;
    qg_status status = check_target(target, err);
    if (status == QG_OK) status = qg_resolve_with_moves(target->settings, &settings, err);
    if (status == QG_OK) out->baker = qg_baker_make(&settings, flags);
    return qg_record_target_status(out, status);
}

/* Returns true if two targets can be baked from one rasterization. In a level with voxel grids
 * the step height must match too, because it decides which voxels are floor. */
static bool can_share(const qg_settings *a, const qg_settings *b, bool has_voxels) {
    return a->cell_size == b->cell_size && a->cell_height == b->cell_height &&
           a->slope == b->slope && !((a->flags ^ b->flags) & QG_TWO_SIDED) &&
           (a->step == b->step || !has_voxels);
}

/* Moves the targets that can share with the first one to just behind it, and returns the size of
 * that group. */
static uint32_t group_with_first(qg_target_state *states, uint32_t count, bool has_voxels) {
    uint32_t group_size = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (!can_share(&states[0].baker.settings, &states[i].baker.settings, has_voxels)) continue;
        const qg_target_state moved = states[i];
        states[i] = states[group_size];
        states[group_size++] = moved;
    }
    return group_size;
}

static qg_status bake_all_groups(qg_job *job, const qg_input *given, qg_bake_target *targets,
                                 uint32_t count, qg_error *err) {
    qg_input input = QG_INPUT_INIT;
    qg_target_state *states = QG_NEW(&job->pool.memory, qg_target_state, count);
    if (!states) return QG_OUT_OF_MEMORY(err);
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < count; i++)
        status = read_target(&targets[i], job->pool.options.flags, &states[i], err);
    if (status == QG_OK)
        status = qg_read_struct(&input, sizeof input, QG_INPUT_SIZE_V1, given, "input", err);
    for (uint32_t done = 0, group_size; status == QG_OK && done < count; done += group_size) {
        group_size = group_with_first(states + done, count - done, input.voxels_count > 0);
        job->timer.before = (double)done / count;
        job->timer.share = (double)group_size / count;
        status = qg_job_bake_targets(job, &input, states + done, group_size, err);
    }
    if (status != QG_OK || !job->pool.options.report) return status;
    const qg_bake_report report = qg_job_report(job);
    return qg_write_struct(job->pool.options.report, &report, sizeof report, QG_BAKE_REPORT_SIZE_V1,
                           "report", err);
}

/* Bakes targets that are in the library's own layout. */
static qg_status bake_targets(const qg_input *input, qg_bake_target *targets, size_t count,
                              const qg_bake_options *options, qg_error *err) {
    /* Clear every result first, so that a failure leaves none undefined. */
    for (qg_bake_target *t = targets; t < targets + count; t++) {
        t->status = QG_OK;
        t->tiles_baked = t->tiles_reused = 0;
    }
    if (!input) return QG_FAIL(err, QG_ERR_ARGUMENT, "input is NULL");
    qg_job job;
    qg_status status = qg_job_start(&job, NULL, options, err);
    if (status != QG_OK) return status;
    status = bake_all_groups(&job, input, targets, (uint32_t)count, err);
    qg_job_release(&job);
    /* If any target has failed, the caller gets no mesh at all. */
    for (qg_bake_target *t = targets; status != QG_OK && t < targets + count; t++) {
        if (!t->mesh) continue;
        qg_mesh_destroy(*t->mesh);
        *t->mesh = NULL;
    }
    return status;
}

qg_status qg_bake_targets(const qg_input *input, qg_bake_target *targets, size_t count,
                          const qg_bake_options *options, qg_error *err) {
    if (!targets || count == 0 || count > QG_MAX_TARGETS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "need 1 to %d targets", QG_MAX_TARGETS);
    /* The caller's entries may be of an earlier release, and shorter, so we work on copies. */
    qg_bake_target full[QG_MAX_TARGETS];
    const size_t stride = targets->struct_size;
    for (size_t i = 0; i < count; i++) {
        full[i] = (qg_bake_target)QG_BAKE_TARGET_INIT;
        const qg_status status = qg_read_struct(&full[i], i == 0 ? sizeof *full : stride,
                                                i == 0 ? QG_BAKE_TARGET_SIZE_V1 : stride,
                                                (char *)targets + i * stride, "target", err);
        if (status != QG_OK) return status;
        if (full[i].mesh) *full[i].mesh = NULL;
    }
    const qg_status status = bake_targets(input, full, count, options, err);
    for (size_t i = 0; i < count; i++)
        (void)qg_write_struct((char *)targets + i * stride, &full[i], stride, stride, "target",
                              NULL);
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
