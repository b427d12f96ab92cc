/* config.h: the settings in the lattice's own units, as every stage of a bake reads them. */
#ifndef QG_VOXEL_CONFIG_H
#define QG_VOXEL_CONFIG_H

#include "baker/voxel/kernels.h"
#include "base/settings.h"

typedef struct qg_bake_config {
    qg_scale scale;
    qg_abilities can;
    int32_t height, step;        /* height units */
    int32_t slope;               /* height units that the steepest floor rises in one cell */
    int32_t stride;              /* height units between neighbouring floors: a step or a slope */
    double gradient2;            /* the steepest floor, squared, in height units per subcell */
    double radius, ledge_radius; /* cells */
    double deviation;            /* cells */
    int32_t margin;              /* cells of geometry around a tile on which its polygons depend */
    int32_t width; /* cells along a side of a tile's grid: the tile and both margins */
    bool two_sided, seal;
    qg_instruction_set instruction_set; /* the one that every stage's kernels use */
    qg_kernels kernels;
} qg_bake_config;

/* `settings` are resolved. `vectors` allows vector instructions, if the processor has them. */
qg_bake_config qg_bake_config_of(const qg_settings *settings, bool vectors);

/* The farthest cell, along an axis, that is within `radius` of a cell's centre. */
static inline int32_t qg_cells_within(double radius) {
    return qg_max(qg_round_up(radius + 0.5) - 1, 0);
}

/* True if a cell that is `i` and `k` cells away is within `radius` of a cell's centre. */
static inline bool qg_cell_is_within(int32_t i, int32_t k, double radius) {
    const double x = qg_fmax(qg_abs(i) - 0.5, 0), z = qg_fmax(qg_abs(k) - 0.5, 0);
    return x * x + z * z < radius * radius;
}

#endif
