/* kernels.h: the inner loops of rasterizing, of finding the floor and of fitting heights, as
 * SIMD kernels (base/simd/simd.h). Each is written once, in a kernels_*.inc file, and compiled
 * for each instruction set by a kernels_*.c file. Their contracts are beside their definitions. */
#ifndef QG_VOXEL_KERNELS_H
#define QG_VOXEL_KERNELS_H

#include "baker/voxel/height_fit.h"
#include "base/settings.h"
#include "base/simd/simd.h"

struct qg_raster_buffer;
struct qg_triangle_batch;
struct qg_tile_input;
struct qg_bake_config;
struct qg_coverage_pass;
struct qg_spans;
struct qg_gaps;
struct qg_floor;
struct qg_hazards;
struct qg_match;
struct qg_patches;

typedef void qg_snap_kernel(const float *xyz, size_t count, qg_scale scale, qg_fixed *out);

typedef struct qg_kernels {
    /* kernels_setup.inc */
    qg_snap_kernel *snap;
    void (*set_up)(struct qg_triangle_batch *batch, const struct qg_tile_input *input,
                   const struct qg_bake_config *config);
    /* kernels_coverage.inc */
    bool (*draw_coverage)(const struct qg_coverage_pass *pass,
                          const struct qg_triangle_batch *batch);
    /* kernels_raster.inc */
    bool (*draw)(struct qg_raster_buffer *raster_buffer, const struct qg_triangle_batch *batch);
    void (*place_top_spans)(const struct qg_raster_buffer *raster_buffer, struct qg_spans *spans);
    void (*fill_span_columns)(const struct qg_spans *spans, uint32_t *column);
    /* kernels_floor.inc */
    void (*match_row)(struct qg_gaps *gaps, int32_t z, int axis);
    void (*find_ground)(struct qg_floor *floor, const struct qg_bake_config *config);
    void (*join)(struct qg_floor *floor, int32_t max_rise);
    void (*find_hazards)(struct qg_floor *floor, uint32_t first, uint32_t end, int direction,
                         struct qg_hazards *hazards);
    /* kernels_patches.inc */
    bool (*has_roof)(const struct qg_gaps *gaps, uint32_t first, uint32_t end);
    void (*start_sets)(const struct qg_patches *patches, uint32_t first, uint32_t end);
    void (*copy_labels)(struct qg_patches *patches, const struct qg_match *match,
                        const struct qg_match *end);
    void (*compare_labels)(struct qg_patches *patches, const struct qg_match *match,
                           const struct qg_match *end);
    /* kernels_height_fit.inc */
    qg_fit_result (*fit)(const qg_height_grid *grid, const qg_fit_patch *patch);
} qg_kernels;

/* These are for QG_DISPATCH(). */
qg_kernels qg_kernels_plain(void);
qg_kernels qg_kernels_sse2(void);
qg_kernels qg_kernels_avx2(void);
qg_kernels qg_kernels_neon(void);
qg_kernels qg_kernels_wasm(void);

#endif
