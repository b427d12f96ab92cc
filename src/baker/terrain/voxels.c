/* voxels.c: a span of voxels fills every cell that it enters, and its top is flat.
 *
 * A hill in fine voxels is a flight of little steps, which a body could walk up however steep the
 * hill was. So a top's slope is judged from the tops that a walk would reach, two columns each way:
 *
 *                 .--             If they rise on one side and fall on the other, the slope is the
 *             .-*-'               rise across them all, less the one voxel that rounding can add.
 *         .---'                   A single step, a ridge or a block's wall has no slope.         */
#include "baker/terrain/voxels.h"

#include "base/error.h"

#include <string.h>

enum { BASELINE = 2, MOST_SPANS = 16 * QG_MAX_SPANS /* on one tile, before any are merged */ };

qg_status qg_quarry_read(const qg_voxels *given, size_t item, qg_scale scale,
                         qg_checked_voxels *out, qg_error *err) {
    *out = (qg_checked_voxels){.given = QG_VOXELS_INIT, .item = item};
    const qg_voxels *v = &out->given;
    qg_status status = qg_read_struct(&out->given, sizeof *v, sizeof *v, given, "voxels", err);
    if (status != QG_OK) return status;
    const char *fault = NULL;
    if (v->columns == 0 || v->rows == 0) fault = "need at least 1 column and 1 row";
    if (v->read ? v->first || v->spans : !v->first || !v->spans)
        fault = "need either first and spans, or read";
    if (!v->read && v->rows > 0 && v->columns > SIZE_MAX / sizeof *v->first / v->rows)
        fault = "it has more columns than memory could hold";
    if (!isfinite(v->origin.y)) fault = "its origin is not finite";
    if (!(isfinite(v->height) && v->height > 0)) fault = "need a finite height above 0";
    if (fault) return QG_FAIL_AT(err, QG_ERR_INPUT, item, "voxels %zu: %s", item, fault);
    out->base = qg_as_written(v->origin.y) / (scale.height_unit * scale.cell);
    out->scale = qg_as_written(v->height) / (scale.height_unit * scale.cell);
    status =
        qg_grid_mapping_make(&out->x, v->origin.x, v->size, v->columns, scale, "voxels", item, err);
    if (status != QG_OK) return status;
    return qg_grid_mapping_make(&out->z, v->origin.z, v->size, v->rows, scale, "voxels", item, err);
}

/* A chunk being read. */
typedef struct reading {
    const qg_checked_voxels *quarry;
    const qg_bake_config *config;
    qg_chunk *chunk;
    uint32_t columns; /* in all its rows */
    qg_voxel_span *spans;
    qg_arena *arena;
    qg_error *err;
} reading;

static qg_status refuse(const reading *r, uint32_t column, qg_status status, const char *fault) {
    const qg_chunk *chunk = r->chunk;
    return QG_FAIL_AT(r->err, status, r->quarry->item, "voxels %zu: column (%u, %u): %s",
                      r->quarry->item, chunk->x.first + column % chunk->x.count,
                      chunk->z.first + column / chunk->x.count, fault);
}

static qg_status copy_spans(reading *r) {
    const qg_voxels *v = &r->quarry->given;
    const qg_chunk *chunk = r->chunk;
    const uint32_t width = chunk->x.count, total = v->first[(size_t)v->columns * v->rows];
    const uint32_t *corner = v->first + (size_t)chunk->z.first * v->columns + chunk->x.first;
    for (uint32_t c = 0; c < r->columns; c++) {
        const uint32_t *first = corner + (size_t)(c / width) * v->columns + c % width;
        if (first[0] > first[1] || first[1] > total)
            return refuse(r, c, QG_ERR_INPUT, "first does not rise from column to column");
        if (first[1] - first[0] > MOST_SPANS - chunk->first[c])
            return refuse(r, c, QG_ERR_LIMIT, "too many spans on one tile");
        chunk->first[c + 1] = chunk->first[c] + first[1] - first[0];
    }
    r->spans = QG_NEW(r->arena, qg_voxel_span, chunk->first[r->columns]);
    if (!r->spans) return QG_OUT_OF_MEMORY(r->err);
    for (uint32_t c = 0; c < r->columns; c += width)
        memcpy(r->spans + chunk->first[c], v->spans + corner[(size_t)(c / width) * v->columns],
               (chunk->first[c + width] - chunk->first[c]) * sizeof *r->spans);
    return QG_OK;
}

static qg_status ask_for_spans(reading *r) {
    const qg_voxels *v = &r->quarry->given;
    const qg_chunk *chunk = r->chunk;
    uint32_t capacity = 2 * r->columns;
    for (int attempt = 0;; attempt++) {
        r->spans = QG_ZEROS(r->arena, qg_voxel_span, capacity);
        if (!r->spans) return QG_OUT_OF_MEMORY(r->err);
        if (!v->read(v->user, chunk->x.first, chunk->z.first, chunk->x.count, chunk->z.count,
                     chunk->first, r->spans, capacity))
            return refuse(r, 0, QG_ERR_IO, "read failed for the block that starts here");
        if (chunk->first[r->columns] <= capacity) break;
        capacity = chunk->first[r->columns];
        if (attempt > 0) return refuse(r, 0, QG_ERR_INPUT, "read changed its answer");
        if (capacity > MOST_SPANS) return refuse(r, 0, QG_ERR_LIMIT, "too many spans on one tile");
    }
    for (uint32_t c = 0; c < r->columns; c++)
        if (chunk->first[0] != 0 || chunk->first[c] > chunk->first[c + 1])
            return refuse(r, c, QG_ERR_INPUT, "first does not rise from 0, column by column");
    return QG_OK;
}

static const char *span_fault(const qg_voxel_span *span, bool is_lowest, uint32_t surface_count) {
    if (span->bottom > span->top) return "a span's bottom is above its top";
    if (!is_lowest && span->bottom < span[-1].top) return "its spans overlap or are out of order";
    if (span->surface >= surface_count) return "a span names a surface that the input lacks";
    if (span->top_kind > QG_TOP_STEEP) return "a span's top_kind is unknown";
    return span->reserved ? "a span's reserved field is not 0" : NULL;
}

static qg_status snap_spans(const reading *r, uint32_t surface_count) {
    const qg_checked_voxels *quarry = r->quarry;
    const uint32_t *first = r->chunk->first;
    for (uint32_t c = 0; c < r->columns; c++)
        for (uint32_t s = first[c]; s < first[c + 1]; s++) {
            const qg_voxel_span *span = &r->spans[s];
            const char *fault = span_fault(span, s == first[c], surface_count);
            if (fault) return refuse(r, c, QG_ERR_INPUT, fault);
            const double low = quarry->base + span->bottom * quarry->scale,
                         high = quarry->base + span->top * quarry->scale;
            if (fabs(high) > QG_MAX_HEIGHT_UNIT)
                return refuse(r, c, QG_ERR_LIMIT, "a span's top is past the world's limit");
            const bool is_covered = s + 1 < first[c + 1] && span[1].bottom == span->top;
            r->chunk->posts[s] = (qg_post){qg_round(qg_fmax(low, -QG_MAX_HEIGHT_UNIT)),
                                           qg_round(high), span->surface, !is_covered};
        }
    return QG_OK;
}

/* Moves `*top` to the nearest bare top in `column`. False if none is within a stride. */
static bool step_onto(const reading *r, uint32_t column, int32_t *top) {
    const qg_chunk *chunk = r->chunk;
    int32_t least = r->config->stride + 1;
    const int32_t from = *top;
    for (uint32_t s = chunk->first[column]; s < chunk->first[column + 1]; s++) {
        if (!chunk->posts[s].is_floor || qg_abs(chunk->posts[s].high - from) >= least) continue;
        *top = chunk->posts[s].high;
        least = qg_abs(*top - from);
    }
    return least <= r->config->stride;
}

/* Height units for each subcell, along the axis on which `column` is number `at` of `count`, and
 * the next is `stride` columns on. */
static double gradient(const reading *r, uint32_t column, int32_t top, uint32_t at, uint32_t count,
                       uint32_t stride) {
    int32_t behind = top, ahead = top;
    uint32_t back = 0, on = 0;
    while (back < BASELINE && back < at && step_onto(r, column - (back + 1) * stride, &behind))
        back++;
    if (behind == top) return 0;
    while (on < BASELINE && at + on + 1 < count && step_onto(r, column + (on + 1) * stride, &ahead))
        on++;
    if (ahead == top || (ahead > top) != (top > behind)) return 0;
    return qg_fmax(qg_abs(ahead - behind) - r->quarry->scale, 0) /
           ((back + on) * r->quarry->x.spacing);
}

static bool is_steep(const reading *r, uint32_t i, uint32_t k, int32_t top) {
    const uint32_t width = r->chunk->x.count, column = k * width + i;
    const double x = gradient(r, column, top, i, width, 1),
                 z = gradient(r, column, top, k, r->chunk->z.count, width);
    return x * x + z * z > r->config->gradient2;
}

/* Until the end, `is_floor` says only that a top is bare. */
static void judge_tops(const reading *r) {
    const qg_chunk *chunk = r->chunk;
    const uint32_t *first = chunk->first;
    for (uint32_t k = 0; k < chunk->z.count; k++)
        for (uint32_t i = 0; i < chunk->x.count; i++, first++)
            for (uint32_t s = first[0]; s < first[1]; s++)
                if (chunk->posts[s].is_floor && r->spans[s].top_kind == QG_TOP_JUDGED &&
                    is_steep(r, i, k, chunk->posts[s].high))
                    r->spans[s].top_kind = QG_TOP_STEEP;
    for (uint32_t s = 0; s < chunk->first[r->columns]; s++)
        if (r->spans[s].top_kind == QG_TOP_STEEP) chunk->posts[s].is_floor = false;
}

qg_status qg_chunk_cut(qg_chunk *chunk, const qg_checked_voxels *quarry, const qg_tile_input *scene,
                       const qg_bake_config *config, qg_arena *arena, qg_error *err) {
    *chunk =
        (qg_chunk){.x = qg_grid_mapping_cut(&quarry->x, scene->x, config->width, BASELINE, arena)};
    if (chunk->x.count == 0) return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    chunk->z = qg_grid_mapping_cut(&quarry->z, scene->z, config->width, BASELINE, arena);
    reading r = {quarry, config, chunk, chunk->x.count * chunk->z.count, NULL, arena, err};
    if (r.columns > 0) chunk->first = QG_ZEROS(arena, uint32_t, r.columns + 1);
    if (!chunk->first) return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    qg_status status = quarry->given.read ? ask_for_spans(&r) : copy_spans(&r);
    if (status != QG_OK) return status;
    chunk->posts = QG_NEW(arena, qg_post, chunk->first[r.columns]);
    if (!chunk->posts) return QG_OUT_OF_MEMORY(err);
    status = snap_spans(&r, scene->surface_count);
    if (status == QG_OK) judge_tops(&r);
    return status;
}

static void draw_post(qg_post post, qg_run columns, qg_run rows, qg_span_accumulator *accumulator) {
    const uint32_t surface = (uint32_t)post.surface;
    if (!qg_accumulator_wants(accumulator, surface)) return;
    const qg_span lump = {post.low, post.high,
                          post.is_floor
                              ? qg_accumulator_floor(accumulator, post.high, post.high, surface)
                              : QG_NO_FLOOR};
    for (int32_t z = rows.first; z < rows.end; z++)
        for (int32_t x = columns.first; x < columns.end; x++)
            qg_accumulator_add(accumulator, x, z, lump);
}

void qg_chunk_draw(const qg_chunk *chunk, qg_span_accumulator *accumulator) {
    const int32_t *x = chunk->x.lines, *z = chunk->z.lines, width = accumulator->config->width;
    const uint32_t *first = chunk->first;
    for (uint32_t k = 0; k < chunk->z.count; k++) {
        const qg_run rows = qg_cells_entered(z[k], z[k + 1], accumulator->scene->z, width);
        for (uint32_t i = 0; i < chunk->x.count; i++, first++) {
            const qg_run columns = qg_cells_entered(x[i], x[i + 1], accumulator->scene->x, width);
            for (uint32_t s = first[0]; s < first[1]; s++)
                draw_post(chunk->posts[s], columns, rows, accumulator);
        }
    }
}

/* Corner c of a box is high in x if c & 1, in y if c & 2 and in z if c & 4. */
static void add_box(qg_fixed low, qg_fixed high, qg_face_list *out, qg_arena *arena) {
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    qg_fixed v[8];
    for (int c = 0; c < 8; c++)
        v[c] = (qg_fixed){c & 1 ? high.x : low.x, c & 2 ? high.y : low.y, c & 4 ? high.z : low.z};
    for (int side = 0; side < 6; side++)
        for (int k = 2; k < 4; k++) {
            const int *c = sides[side];
            (void)QG_APPEND(arena, out, (qg_face){{v[c[0]], v[c[k - 1]], v[c[k]]}, 0});
        }
}

void qg_chunk_faces(const qg_chunk *chunk, qg_fixed low, qg_fixed high, qg_face_list *out,
                    qg_arena *arena) {
    const int32_t *x = chunk->x.lines, *z = chunk->z.lines;
    const qg_run columns = qg_stripes_touched(&chunk->x, low.x, high.x),
                 rows = qg_stripes_touched(&chunk->z, low.z, high.z);
    for (int32_t k = rows.first; k < rows.end; k++)
        for (int32_t i = columns.first; i < columns.end; i++) {
            const uint32_t *first = chunk->first + ((uint32_t)k * chunk->x.count + (uint32_t)i);
            for (const qg_post *p = chunk->posts + first[0]; p < chunk->posts + first[1]; p++)
                if (p->high >= low.y && p->low <= high.y)
                    add_box((qg_fixed){x[i], p->low, z[k]}, (qg_fixed){x[i + 1], p->high, z[k + 1]},
                            out, arena);
        }
}
