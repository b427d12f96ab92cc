/* explain_context.h: the state that the files of `explain` share. It holds a finished bake
 * together with its input, so that stages can be run again around the place in question. */
#ifndef QG_EXPLAIN_EXPLAIN_CONTEXT_H
#define QG_EXPLAIN_EXPLAIN_CONTEXT_H

#include "baker/pipeline/job.h"
#include "base/error.h"
#include "qinggong/explain.h"

typedef struct qg_explain_context {
    qg_job job;
    qg_mesh *mesh;
    qg_arena arena, scratch; /* if either fails, the answer is not given */
    qg_arena columns_memory; /* holds the solid columns of a window's tiles */
    qg_status status;        /* not QG_OK if gathering a tile or a query failed; `error` says why */
    qg_error error;
    qg_explanation answer;
} qg_explain_context;

/* Replaces the answer, and clears its triangle and volume. `amount` is in the unit that the
 * reason gives it. */
void qg_set_answer(qg_explain_context *context, qg_reason reason, qg_point at, double amount,
                   const char *format, ...) QG_PRINTF(5, 6);

/* Converts a length from cells to metres. */
static inline double qg_explain_metres(const qg_explain_context *context, double cells) {
    return cells * context->job.config.scale.cell;
}

/* Rasterizes the tile at (x, z) again. False if it holds no geometry, or on a failure. */
bool qg_explain_spans(qg_explain_context *context, int32_t x, int32_t z, qg_tile_input *tile_input,
                      qg_spans *spans);

/* The heights that one face, or one obstacle, fills in one cell. */
typedef struct qg_cell_source {
    uint32_t triangle; /* its index in the input's array, or QG_NONE if it came from elsewhere */
    int32_t low, high; /* height units */
    qg_normal normal;
    uint8_t rules; /* of its surface */
} qg_cell_source;
typedef QG_LIST(qg_cell_source) qg_cell_source_list;

/* Lists every face and obstacle that is in cell (x, z) of the world. */
qg_cell_source_list qg_find_cell_sources(qg_explain_context *context, int32_t x, int32_t z);

/* Names a triangle in the answer as the cause: of those in cell (x, z) that reach between `low`
 * and `high`, the one nearest to height `y`. */
void qg_report_triangle(qg_explain_context *context, int32_t x, int32_t z, int32_t low,
                        int32_t high, int32_t y);

/* Names a volume in the answer as the cause: the last one with any of `rules` that touches cell
 * (x, z) between two heights. Returns false if there is none. */
bool qg_report_volume(qg_explain_context *context, int32_t x, int32_t z, int32_t low, int32_t high,
                      uint8_t rules);

/* These set the answer to why there is no mesh at a point, and to why no link joins two points. */
void qg_find_floor_reason(qg_explain_context *context, qg_point p);
void qg_find_link_reason(qg_explain_context *context, qg_point from, qg_point to);

#endif
