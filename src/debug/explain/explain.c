/* explain.c: the public calls that say why floor or a link is missing. Each bakes the level, and
 * then passes the question to explain_floor.c or explain_link.c. */
#include "debug/explain/explain_context.h"

#include <stdarg.h>
#include <stdio.h>

enum { BLOCK_SIZE = 256 * 1024 }; /* bytes that an arena takes at a time */

const char *qg_reason_name(qg_reason reason) {
    static const char *const names[] = {
        [QG_REASON_ON_MESH] = "on_mesh",         [QG_REASON_CONNECTED] = "connected",
        [QG_REASON_NO_GROUND] = "no_ground",     [QG_REASON_TOO_STEEP] = "too_steep",
        [QG_REASON_FACES_DOWN] = "faces_down",   [QG_REASON_NOT_WALKABLE] = "not_walkable",
        [QG_REASON_NO_HEADROOM] = "no_headroom", [QG_REASON_NEAR_WALL] = "near_wall",
        [QG_REASON_NEAR_LEDGE] = "near_ledge",   [QG_REASON_SIMPLIFIED] = "simplified",
        [QG_REASON_SEALED] = "sealed",           [QG_REASON_PRUNED] = "pruned",
        [QG_REASON_TOO_FAR] = "too_far",         [QG_REASON_TOO_HIGH] = "too_high",
        [QG_REASON_TOO_DEEP] = "too_deep",       [QG_REASON_BLOCKED] = "blocked",
        [QG_REASON_NO_WALL] = "no_wall",         [QG_REASON_FORBIDDEN] = "forbidden",
        [QG_REASON_NOT_KEPT] = "not_kept"};
    return reason < sizeof names / sizeof *names ? names[reason] : NULL;
}

void qg_set_answer(qg_explain_context *context, qg_reason reason, qg_point at, double amount,
                   const char *format, ...) {
    context->answer = (qg_explanation)QG_EXPLANATION_INIT;
    context->answer.reason = reason;
    context->answer.at = qg_point_to_metres(context->job.config.scale, at);
    context->answer.amount = (float)amount;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->answer.message, sizeof context->answer.message, format, arguments);
    va_end(arguments);
}

static qg_status bake_and_explain(qg_explain_context *context, const qg_input *input,
                                  const qg_vec3 *points, int count, qg_error *err) {
    qg_point at[2];
    for (int i = 0; i < count; i++) {
        at[i] = qg_point_from_metres(context->job.config.scale, points[i]);
        if (!qg_point_in_world(context->job.config.scale, at[i]))
            return QG_FAIL(err, QG_ERR_ARGUMENT, "the point (%g, %g, %g) is not in the world",
                           (double)points[i].x, (double)points[i].y, (double)points[i].z);
    }
    qg_bake_report report = QG_BAKE_REPORT_INIT;
    qg_error cause;
    const qg_status status = qg_job_run(&context->job, input, &context->mesh, &report, &cause);
    /* A level with no floor at all still has an explanation. */
    if (status != QG_OK && status != QG_ERR_NO_FLOOR) {
        if (err) *err = cause;
        return status;
    }
    if (count == 1)
        qg_find_floor_reason(context, at[0]);
    else
        qg_find_link_reason(context, at[0], at[1]);
    if (context->status != QG_OK && err) *err = context->error;
    if (context->status != QG_OK) return context->status;
    return context->arena.failed || context->scratch.failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

static qg_status explain(const qg_input *input, const qg_settings *settings,
                         const qg_bake_options *options, const qg_vec3 *points, int count,
                         qg_explanation *out, qg_error *err) {
    if (!input || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "input or out is NULL");
    qg_explain_context context = {.mesh = NULL};
    qg_status status = qg_job_start(&context.job, settings, options, err);
    if (status != QG_OK) return status;
    context.arena = context.scratch = context.columns_memory =
        qg_arena_make(&context.job.memory.allocator, BLOCK_SIZE);
    status = bake_and_explain(&context, input, points, count, err);
    qg_arena_release(&context.arena);
    qg_arena_release(&context.scratch);
    qg_arena_release(&context.columns_memory);
    qg_mesh_destroy(context.mesh);
    qg_job_release(&context.job);
    return status == QG_OK ? qg_write_struct(out, &context.answer, sizeof *out,
                                             QG_EXPLANATION_SIZE_V1, "explanation", err)
                           : status;
}

qg_status qg_explain_floor(const qg_input *input, const qg_settings *settings,
                           const qg_bake_options *options, qg_vec3 point, qg_explanation *out,
                           qg_error *err) {
    return explain(input, settings, options, &point, 1, out, err);
}

qg_status qg_explain_link(const qg_input *input, const qg_settings *settings,
                          const qg_bake_options *options, qg_vec3 from, qg_vec3 to,
                          qg_explanation *out, qg_error *err) {
    const qg_vec3 points[2] = {from, to};
    return explain(input, settings, options, points, 2, out, err);
}
