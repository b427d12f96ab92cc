/* kernels.h: the inner loops of rasterizing, of finding the floor and of fitting heights, as
 * SIMD kernels (base/simd/simd.h). Each is written once, in a kernels_*.inc file, and compiled
 * for each instruction set by a kernels_*.c file. Their contracts are beside their definitions. */
#ifndef QG_VOXEL_KERNELS_H
#define QG_VOXEL_KERNELS_H

#include "baker/voxel/height_fit.h"
#include "base/simd/simd.h"

struct qg_raster_buffer;
struct qg_triangle_setup;
struct qg_spans;
struct qg_gaps;
struct qg_floor;
struct qg_hazards;

typedef struct qg_kernels {
    /* kernels_raster.inc */
    void (*fill_range_tables)(struct qg_triangle_setup *triangle_setup, const qg_fixed *corners,
                              int32_t x, int32_t z, bool faces_east);
    bool (*draw)(struct qg_raster_buffer *raster_buffer,
                 const struct qg_triangle_setup *triangle_setup);
    void (*place_top_spans)(const struct qg_raster_buffer *raster_buffer, struct qg_spans *spans);
    void (*fill_span_columns)(const struct qg_spans *spans, uint32_t *column);
    /* kernels_floor.inc */
    void (*match_row)(struct qg_gaps *gaps, int32_t z, int axis);
    void (*join)(struct qg_floor *floor, int axis, int32_t max_rise);
    void (*find_hazards)(struct qg_floor *floor, int32_t z, int direction,
                         struct qg_hazards *hazards);
    /* kernels_height_fit.inc */
    qg_fit_result (*fit)(const qg_height_grid *grid, const qg_fit_triangle *triangle);
} qg_kernels;

/* These are for QG_DISPATCH(). */
qg_kernels qg_kernels_plain(void);
qg_kernels qg_kernels_sse2(void);
qg_kernels qg_kernels_avx2(void);
qg_kernels qg_kernels_neon(void);
qg_kernels qg_kernels_wasm(void);

#endif
