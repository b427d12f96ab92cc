/* voxels.c: rasterizes a game's voxels. A span of voxels fills every cell that it overlaps, and
 * its top is flat.
 *
 * A hill in fine voxels is a flight of little steps, which a body could walk up however steep the
 * hill was. So a top's slope is estimated from the tops that a walk would reach, two columns each
 * way:
 *
 *                 .--             If they rise on one side and fall on the other, the slope is the
 *             .-*-'               rise across them all, less the one voxel that rounding can add.
 *         .---'                   A single step, a ridge or a block's wall has no slope.         */
#include "baker/terrain/voxels.h"

#include "base/error.h"

#include <string.h>

enum {
    SLOPE_COLUMNS = 2,
    MAX_PATCH_SPANS = 16 * QG_MAX_SPANS /* on one tile, before any are merged */
};

qg_status qg_voxels_check(const qg_voxels *given, size_t item, qg_scale scale,
                          qg_checked_voxels *out, qg_error *err) {
    *out = (qg_checked_voxels){.given = QG_VOXELS_INIT, .item = item};
    const qg_voxels *v = &out->given;
    qg_status status =
        qg_read_struct(&out->given, sizeof *v, QG_VOXELS_SIZE_V1, given, "voxels", err);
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
    out->base = qg_decimal_value(v->origin.y) / (scale.height_unit * scale.cell);
    out->scale = qg_decimal_value(v->height) / (scale.height_unit * scale.cell);
    status =
        qg_grid_mapping_make(&out->x, v->origin.x, v->size, v->columns, scale, "voxels", item, err);
    if (status != QG_OK) return status;
    return qg_grid_mapping_make(&out->z, v->origin.z, v->size, v->rows, scale, "voxels", item, err);
}

/* The state of reading one patch. */
typedef struct patch_reader {
    const qg_checked_voxels *voxels;
    const qg_bake_config *config;
    qg_voxel_patch *patch;
    uint32_t columns; /* in all its rows */
    qg_voxel_span *spans;
    qg_arena *arena;
    qg_error *err;
} patch_reader;

static qg_status fail_at_column(const patch_reader *r, uint32_t column, qg_status status,
                                const char *fault) {
    const qg_voxel_patch *patch = r->patch;
    return QG_FAIL_AT(r->err, status, r->voxels->item, "voxels %zu: column (%u, %u): %s",
                      r->voxels->item, patch->x.first + column % patch->x.count,
                      patch->z.first + column / patch->x.count, fault);
}

/* Copies the patch's spans from the caller's arrays. */
static qg_status copy_spans(patch_reader *r) {
    const qg_voxels *v = &r->voxels->given;
    const qg_voxel_patch *patch = r->patch;
    const uint32_t width = patch->x.count, total = v->first[(size_t)v->columns * v->rows];
    const uint32_t *corner = v->first + (size_t)patch->z.first * v->columns + patch->x.first;
    /* Check the caller's offsets, and count the spans, before reading any. */
    for (uint32_t c = 0; c < r->columns; c++) {
        const uint32_t *first = corner + (size_t)(c / width) * v->columns + c % width;
        if (first[0] > first[1] || first[1] > total)
            return fail_at_column(r, c, QG_ERR_INPUT, "first does not rise from column to column");
        if (first[1] - first[0] > MAX_PATCH_SPANS - patch->first[c])
            return fail_at_column(r, c, QG_ERR_LIMIT, "too many spans on one tile");
        patch->first[c + 1] = patch->first[c] + first[1] - first[0];
    }
    r->spans = QG_NEW(r->arena, qg_voxel_span, patch->first[r->columns]);
    if (!r->spans) return QG_OUT_OF_MEMORY(r->err);
    /* The spans of one row are contiguous in both arrays. */
    for (uint32_t c = 0; c < r->columns; c += width)
        memcpy(r->spans + patch->first[c], v->spans + corner[(size_t)(c / width) * v->columns],
               (patch->first[c + width] - patch->first[c]) * sizeof *r->spans);
    return QG_OK;
}

static qg_status read_from_callback(patch_reader *r) {
    const qg_voxels *v = &r->voxels->given;
    const qg_voxel_patch *patch = r->patch;
    /* Start with two spans for each column. If the callback reports more, call it once more with
     * room for them all. */
    uint32_t capacity = 2 * r->columns;
    for (int attempt = 0;; attempt++) {
        r->spans = QG_ZEROS(r->arena, qg_voxel_span, capacity);
        if (!r->spans) return QG_OUT_OF_MEMORY(r->err);
        if (!v->read(v->user, patch->x.first, patch->z.first, patch->x.count, patch->z.count,
                     patch->first, r->spans, capacity))
            return fail_at_column(r, 0, QG_ERR_IO, "read failed for the block that starts here");
        if (patch->first[r->columns] <= capacity) break;
        capacity = patch->first[r->columns];
        if (attempt > 0) return fail_at_column(r, 0, QG_ERR_INPUT, "read changed its answer");
        if (capacity > MAX_PATCH_SPANS)
            return fail_at_column(r, 0, QG_ERR_LIMIT, "too many spans on one tile");
    }
    for (uint32_t c = 0; c < r->columns; c++)
        if (patch->first[0] != 0 || patch->first[c] > patch->first[c + 1])
            return fail_at_column(r, c, QG_ERR_INPUT,
                                  "first does not rise from 0, column by column");
    return QG_OK;
}

static const char *span_fault(const qg_voxel_span *span, bool is_lowest, uint32_t surface_count) {
    if (span->bottom > span->top) return "a span's bottom is above its top";
    if (!is_lowest && span->bottom < span[-1].top) return "its spans overlap or are out of order";
    if (span->surface >= surface_count) return "a span names a surface that the input lacks";
    if (span->top_kind > QG_TOP_STEEP) return "a span's top_kind is unknown";
    return span->reserved ? "a span's reserved field is not 0" : NULL;
}

static qg_status snap_spans(const patch_reader *r, uint32_t surface_count) {
    const qg_checked_voxels *voxels = r->voxels;
    const uint32_t *first = r->patch->first;
    for (uint32_t c = 0; c < r->columns; c++)
        for (uint32_t s = first[c]; s < first[c + 1]; s++) {
            const qg_voxel_span *span = &r->spans[s];
            const char *fault = span_fault(span, s == first[c], surface_count);
            if (fault) return fail_at_column(r, c, QG_ERR_INPUT, fault);
            const double low = voxels->base + span->bottom * voxels->scale,
                         high = voxels->base + span->top * voxels->scale;
            if (fabs(high) > QG_MAX_HEIGHT_UNIT)
                return fail_at_column(r, c, QG_ERR_LIMIT, "a span's top is past the world's limit");
            /* A top that another span rests on is no floor. A bottom below the world is clamped. */
            const bool is_covered = s + 1 < first[c + 1] && span[1].bottom == span->top;
            r->patch->snapped[s] =
                (qg_snapped_voxel_span){qg_round(qg_fmax(low, -QG_MAX_HEIGHT_UNIT)), qg_round(high),
                                        span->surface, !is_covered};
        }
    return QG_OK;
}

/* Moves `*top` to the nearest uncovered top in `column`. Returns false if none is near enough in
 * height to step onto. */
static bool step_onto(const patch_reader *r, uint32_t column, int32_t *top) {
    const qg_voxel_patch *patch = r->patch;
    int32_t least = r->config->max_rise + 1;
    const int32_t from = *top;
    for (uint32_t s = patch->first[column]; s < patch->first[column + 1]; s++) {
        if (!patch->snapped[s].is_floor || qg_abs(patch->snapped[s].high - from) >= least) continue;
        *top = patch->snapped[s].high;
        least = qg_abs(*top - from);
    }
    return least <= r->config->max_rise;
}

/* Estimates the slope at a top along one axis, in height units per subcell. On that axis
 * `column` is number `at` of `count`, and the next column's index is greater by `stride`. */
static double gradient(const patch_reader *r, uint32_t column, int32_t top, uint32_t at,
                       uint32_t count, uint32_t stride) {
    int32_t behind = top, ahead = top;
    uint32_t back = 0, on = 0;
    /* Walk backward and then forward, for as long as each top can be stepped onto. */
    while (back < SLOPE_COLUMNS && back < at && step_onto(r, column - (back + 1) * stride, &behind))
        back++;
    if (behind == top) return 0;
    while (on < SLOPE_COLUMNS && at + on + 1 < count &&
           step_onto(r, column + (on + 1) * stride, &ahead))
        on++;
    /* It is a slope only if it keeps rising, or keeps falling, through this top. */
    if (ahead == top || (ahead > top) != (top > behind)) return 0;
    /* Rounding to voxels can add one voxel to the rise, so that much is discounted. */
    return qg_fmax(qg_abs(ahead - behind) - r->voxels->scale, 0) /
           ((back + on) * r->voxels->x.spacing);
}

static bool is_steep(const patch_reader *r, uint32_t i, uint32_t k, int32_t top) {
    const uint32_t width = r->patch->x.count, column = k * width + i;
    const double x = gradient(r, column, top, i, width, 1),
                 z = gradient(r, column, top, k, r->patch->z.count, width);
    return x * x + z * z > r->config->gradient2;
}

/* Clears `is_floor` on the tops that are too steep. It does so in a second pass, because the
 * slope estimates need `is_floor` still to mean that a top is uncovered. */
static void mark_steep_tops(const patch_reader *r) {
    const qg_voxel_patch *patch = r->patch;
    const uint32_t *first = patch->first;
    for (uint32_t k = 0; k < patch->z.count; k++)
        for (uint32_t i = 0; i < patch->x.count; i++, first++)
            for (uint32_t s = first[0]; s < first[1]; s++)
                if (patch->snapped[s].is_floor && r->spans[s].top_kind == QG_TOP_JUDGED &&
                    is_steep(r, i, k, patch->snapped[s].high))
                    r->spans[s].top_kind = QG_TOP_STEEP;
    for (uint32_t s = 0; s < patch->first[r->columns]; s++)
        if (r->spans[s].top_kind == QG_TOP_STEEP) patch->snapped[s].is_floor = false;
}

qg_status qg_voxel_patch_make(qg_voxel_patch *patch, const qg_checked_voxels *voxels,
                              const qg_tile_input *tile_input, const qg_bake_config *config,
                              qg_arena *arena, qg_error *err) {
    *patch = (qg_voxel_patch){
        .x = qg_grid_mapping_clip(&voxels->x, tile_input->x, config->width, SLOPE_COLUMNS, arena)};
    /* No intervals means either that the voxels miss the tile, or that memory ran out. */
    if (patch->x.count == 0) return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    patch->z = qg_grid_mapping_clip(&voxels->z, tile_input->z, config->width, SLOPE_COLUMNS, arena);
    patch_reader r = {voxels, config, patch, patch->x.count * patch->z.count, NULL, arena, err};
    if (r.columns > 0) patch->first = QG_ZEROS(arena, uint32_t, r.columns + 1);
    if (!patch->first) return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    /* Fetch the spans, then check and snap them, and then decide which tops are floor. */
    qg_status status = voxels->given.read ? read_from_callback(&r) : copy_spans(&r);
    if (status != QG_OK) return status;
    patch->snapped = QG_NEW(arena, qg_snapped_voxel_span, patch->first[r.columns]);
    if (!patch->snapped) return QG_OUT_OF_MEMORY(err);
    status = snap_spans(&r, tile_input->surface_count);
    if (status == QG_OK) mark_steep_tops(&r);
    return status;
}

static void rasterize_span(qg_snapped_voxel_span snapped, qg_grid_range columns, qg_grid_range rows,
                           qg_span_accumulator *accumulator) {
    const uint32_t surface = (uint32_t)snapped.surface;
    if (!qg_accumulator_accepts(accumulator, surface)) return;
    const qg_span span = {
        snapped.low, snapped.high,
        snapped.is_floor ? qg_accumulator_floor(accumulator, snapped.high, snapped.high, surface)
                         : QG_NO_FLOOR};
    for (int32_t z = rows.first; z < rows.end; z++)
        for (int32_t x = columns.first; x < columns.end; x++)
            qg_accumulator_add(accumulator, x, z, span);
}

void qg_voxel_patch_rasterize(const qg_voxel_patch *patch, qg_span_accumulator *accumulator) {
    const int32_t *x = patch->x.lines, *z = patch->z.lines, width = accumulator->config->width;
    const uint32_t *first = patch->first;
    for (uint32_t k = 0; k < patch->z.count; k++) {
        const qg_grid_range rows =
            qg_cells_overlapped(z[k], z[k + 1], accumulator->tile_input->z, width);
        for (uint32_t i = 0; i < patch->x.count; i++, first++) {
            const qg_grid_range columns =
                qg_cells_overlapped(x[i], x[i + 1], accumulator->tile_input->x, width);
            for (uint32_t s = first[0]; s < first[1]; s++)
                rasterize_span(patch->snapped[s], columns, rows, accumulator);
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
    /* Each side is a quadrilateral, and becomes two triangles. */
    for (int side = 0; side < 6; side++)
        for (int k = 2; k < 4; k++) {
            const int *c = sides[side];
            (void)QG_APPEND(arena, out, (qg_face){{v[c[0]], v[c[k - 1]], v[c[k]]}, 0});
        }
}

void qg_voxel_patch_faces(const qg_voxel_patch *patch, qg_fixed low, qg_fixed high,
                          qg_face_list *out, qg_arena *arena) {
    const int32_t *x = patch->x.lines, *z = patch->z.lines;
    const qg_grid_range columns = qg_intervals_touched(&patch->x, low.x, high.x),
                        rows = qg_intervals_touched(&patch->z, low.z, high.z);
    for (int32_t k = rows.first; k < rows.end; k++)
        for (int32_t i = columns.first; i < columns.end; i++) {
            const uint32_t *first = patch->first + ((uint32_t)k * patch->x.count + (uint32_t)i);
            for (const qg_snapped_voxel_span *p = patch->snapped + first[0];
                 p < patch->snapped + first[1]; p++)
                if (p->high >= low.y && p->low <= high.y)
                    add_box((qg_fixed){x[i], p->low, z[k]}, (qg_fixed){x[i + 1], p->high, z[k + 1]},
                            out, arena);
        }
}
