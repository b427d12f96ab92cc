/* config.h: the settings in the grid's own units (cells and height units), as every stage of a
 * bake reads them. */
#ifndef QG_VOXEL_CONFIG_H
#define QG_VOXEL_CONFIG_H

#include "baker/voxel/kernels.h"
#include "base/settings.h"
#include "qinggong/bake.h"

enum { QG_MAX_FOOTING = 8, QG_MAX_MARGIN = QG_MAX_RADIUS_CELLS + QG_MAX_FOOTING + 4 }; /* cells */

typedef struct qg_bake_config {
    qg_scale scale;
    qg_abilities abilities;
    int32_t height, step; /* height units */
    int32_t slope;        /* height units that the steepest floor rises in one cell */
    int32_t max_rise;     /* height units; the step, or `slope` if that is more */
    int32_t rough_depth;  /* height units; marks the top of a span as rough (spans.h) */
    int32_t footing;      /* cells to each side over which steepness is judged */
    int32_t fine_reach;   /* cells to each side within which a hazard can erode a fine cell */
    double gradient2;     /* the steepest floor, squared, in height units per subcell */
    double radius, ledge_radius; /* cells */
    double deviation;            /* cells; how far a simplified outline may stray */
    int32_t margin;              /* cells of geometry around a tile on which its polygons depend */
    int32_t width;     /* cells along a side of a tile's grid: the tile and both margins */
    bool is_coarse;    /* there are no fine cells and no footing; see QG_COARSE_MESH */
    bool two_sided;    /* a face is floor whichever way it is wound */
    bool seal;         /* floor inside solids is to be found (enclosures.h) */
    bool is_validated; /* each stage is checked, and keeps what only its validator reads */
    qg_instruction_set instruction_set; /* the one that every stage's kernels use */
    qg_kernels kernels;
} qg_bake_config;

/* Returns whether a face, whose surface has these rules, is floor whichever way it is wound. */
static inline bool qg_is_two_sided(const qg_bake_config *config, uint32_t rules) {
    return config->two_sided || rules & QG_RULE_TWO_SIDED;
}

/* Converts settings that have been through qg_settings_resolve(). `vectors` allows vector
 * instructions, if the processor has them. */
qg_bake_config qg_bake_config_of(const qg_settings *settings, bool vectors);

/* Returns how many cells away, along an axis, a cell can be and still have a point within
 * `radius` of a cell's centre. */
static inline int32_t qg_cells_within(double radius) {
    return qg_max(qg_round_up(radius + 0.5) - 1, 0);
}

/* Returns true if the cell that is `i` and `k` cells away has a point within `radius` of a
 * cell's centre. */
static inline bool qg_cell_is_within(int32_t i, int32_t k, double radius) {
    const double x = qg_fmax(qg_abs(i) - 0.5, 0), z = qg_fmax(qg_abs(k) - 0.5, 0);
    return x * x + z * z < radius * radius;
}

#endif
