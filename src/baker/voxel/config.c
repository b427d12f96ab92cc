/* config.c: converts a bake's settings from metres to cells and height units. It uses only basic
 * arithmetic, so that every platform gets the same numbers. */
#include "baker/voxel/config.h"

/* Snapping tilts a face a little, and a ramp built at just the steepest slope must stay floor. */
#define SLOPE_SLACK 1.01

/* Computes a tangent by Lambert's continued fraction, because libm's tan() differs between
 * platforms. */
static double tangent(double degrees) {
    const double x = degrees * (3.14159265358979323846 / 180);
    double tail = 41;
    for (int k = 39; k >= 1; k -= 2) tail = k - x * x / tail;
    return x / tail;
}

/* Converts to cells, rounded to 1/1024, so that 0.6 m over 0.2 m is exactly 3 cells. */
static double in_cells(float metres, qg_scale scale) {
    return qg_round(qg_decimal_value(metres) / scale.cell * 1024) / 1024.0;
}

static int32_t in_height_units(float metres, qg_scale scale) {
    return qg_round(qg_decimal_value(metres) / scale.cell / scale.height_unit);
}

qg_bake_config qg_bake_config_of(const qg_settings *settings, bool vectors) {
    const qg_scale scale = qg_scale_of(settings);
    const double rise =
        tangent(settings->slope) * SLOPE_SLACK / scale.height_unit; /* height units a cell */
    qg_bake_config config = {.scale = scale,
                             .abilities = qg_abilities_of(settings),
                             .height = in_height_units(settings->height, scale),
                             .step = in_height_units(settings->step, scale),
                             .slope = qg_round_up(rise),
                             .gradient2 = (rise / QG_SUBCELLS) * (rise / QG_SUBCELLS),
                             .radius = in_cells(settings->radius, scale),
                             .ledge_radius = in_cells(settings->ledge_radius, scale),
                             .deviation = settings->max_deviation,
                             .two_sided = (settings->flags & QG_TWO_SIDED) != 0,
                             .seal = !(settings->flags & (QG_TWO_SIDED | QG_KEEP_SEALED)),
                             .instruction_set =
                                 vectors ? qg_fastest_instruction_set() : QG_SIMD_PLAIN};
    config.kernels = QG_DISPATCH(config.instruction_set, qg_kernels);
    /* The 1 allows for rounding: each of two heights may be off by half a height unit. */
    config.max_rise = qg_max(config.step, config.slope) + 1;
    config.is_coarse = (settings->flags & QG_COARSE_MESH) != 0;
    /* A level face up to two cells' width below a rough top is still the ground there. This depends
     * on nothing in which the bodies that share a rasterization may differ. */
    config.rough_depth = config.is_coarse
                             ? -QG_HEIGHT_LIMIT
                             : qg_max(qg_round(2 / scale.height_unit), config.slope) + 2;
    const double widest = qg_fmax(config.radius, config.ledge_radius);
    /* The footing is the lesser of the radius and the step, less the cell in the middle. */
    const double run = qg_fmin(config.radius, config.abilities.step);
    config.footing = qg_max(qg_min(qg_round_up(run) - 1, QG_MAX_FOOTING), 1);
    /* The next cell past this reach is at least the radius less 0.075 from every fine cell's
     * centre. That keeps a fine cell even from a ledge, which counts as one fine cell larger. */
    config.fine_reach = qg_max(qg_round_up(widest - 0.2), 1);
    /* A seam reads one cell past the tile. Erosion reads a radius past that, and it takes one
     * more cell to tell whether the last is on a ledge. Whether a cell is in doubt depends on the
     * erosion of the next two, and whether it is floor on its footing. */
    config.margin = config.is_coarse ? 1 + qg_max(qg_cells_within(widest), 1) + 1
                                     : 1 + config.fine_reach + 1 + 2 + config.footing;
    config.width = QG_TILE_CELLS + 2 * config.margin;
    return config;
}
