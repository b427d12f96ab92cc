/* explain_context.h: a finished bake, held open so that its stages can be run again around one
 * place. */
#ifndef QG_EXPLAIN_EXPLAIN_CONTEXT_H
#define QG_EXPLAIN_EXPLAIN_CONTEXT_H

#include "baker/pipeline/job.h"
#include "base/error.h"
#include "qinggong/explain.h"

typedef struct qg_explain_context {
    qg_job job;
    qg_mesh *mesh;
    qg_arena arena, scratch; /* if either fails, the answer is not given */
    qg_arena airs;           /* holds the air of every tile in a window */
    qg_status status;        /* likewise if gathering a tile again fails, as `error` then says */
    qg_error error;
    qg_explanation answer;
} qg_explain_context;

/* Sets the answer. `amount` is in the unit that the reason gives it. */
void qg_answer(qg_explain_context *q, qg_reason reason, qg_point at, double amount,
               const char *format, ...) QG_PRINTF(5, 6);

static inline double qg_metres(const qg_explain_context *q, double cells) {
    return cells * q->job.config.scale.cell;
}

/* Rasterizes the tile at (x, z) again. False if it holds no geometry, or on a failure. */
bool qg_explain_spans(qg_explain_context *q, int32_t x, int32_t z, qg_tile_input *scene,
                      qg_spans *spans);

/* What one face, or one obstacle, has in one cell. */
typedef struct qg_share {
    uint32_t triangle; /* its index in the input's array, or QG_NONE if it came from elsewhere */
    int32_t low, high; /* height units */
    qg_normal normal;
    uint8_t rules; /* of its surface */
} qg_share;
typedef QG_LIST(qg_share) qg_share_list;

qg_share_list qg_shares_of_cell(qg_explain_context *q, int32_t x, int32_t z);

/* Blames the triangle in cell (x, z) that reaches between two heights and comes nearest to `y`. */
void qg_blame_triangle(qg_explain_context *q, int32_t x, int32_t z, int32_t low, int32_t high,
                       int32_t y);

/* Blames the last volume with any of `rules` that touches cell (x, z) between two heights. */
bool qg_blame_volume(qg_explain_context *q, int32_t x, int32_t z, int32_t low, int32_t high,
                     uint8_t rules);

void qg_find_floor_reason(qg_explain_context *q, qg_point p);
void qg_find_link_reason(qg_explain_context *q, qg_point from, qg_point to);

#endif
