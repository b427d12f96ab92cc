#include "voxel/measures.h"

#include "base/system.h"

/* Snapping tilts a face a little, and a ramp built at just the steepest slope must stay floor. */
#define SLOPE_SLACK 1.01

/* By Lambert's continued fraction, because libm's tan differs between platforms. */
static double tangent(double degrees) {
    const double x = degrees * (3.14159265358979323846 / 180);
    double tail = 41;
    for (int k = 39; k >= 1; k -= 2) tail = k - x * x / tail;
    return x / tail;
}

/* Rounded to 1/1024 cell, so that 0.6 m over 0.2 m is 3 cells and not a hair more or less. */
static double in_cells(float metres, qg_scale scale) {
    return qg_round(qg_as_written(metres) / scale.cell * 1024) / 1024.0;
}

static int32_t in_ticks(float metres, qg_scale scale) {
    return qg_round(qg_as_written(metres) / scale.cell / scale.tick);
}

qg_measures qg_measures_of(const qg_settings *settings, bool vectors) {
    const qg_scale scale = qg_scale_of(settings);
    const double rise = tangent(settings->slope) * SLOPE_SLACK / scale.tick; /* ticks a cell */
    qg_measures m = {.scale = scale,
                     .can = qg_abilities_of(settings),
                     .height = in_ticks(settings->height, scale),
                     .step = in_ticks(settings->step, scale),
                     .slope = qg_round_up(rise),
                     .gradient2 = (rise / QG_SUBCELLS) * (rise / QG_SUBCELLS),
                     .radius = in_cells(settings->radius, scale),
                     .ledge_radius = in_cells(settings->ledge_radius, scale),
                     .deviation = settings->max_deviation,
                     .two_sided = (settings->flags & QG_TWO_SIDED) != 0,
                     .seal = !(settings->flags & (QG_TWO_SIDED | QG_KEEP_SEALED)),
                     .vectors = vectors && qg_has_avx2()};
    qg_kernels sets[QG_MOST_KERNEL_SETS];
    const uint32_t quickest = qg_list_kernels(sets) - 1;
    m.kernels = sets[vectors ? quickest : 0];
    m.stride = qg_max(m.step, m.slope) + 1; /* each of two heights is rounded by half a tick */
    /* A seam reads one cell past the tile, erosion reads a radius past that, and a rim is known by
     * the cell past it. */
    m.margin = 1 + qg_max(qg_cells_within(qg_most(m.radius, m.ledge_radius)), 1) + 1;
    m.width = QG_TILE_CELLS + 2 * m.margin;
    return m;
}
