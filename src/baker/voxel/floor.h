/* floor.h: where can the body stand? The top of each span is a cell, with the span's index. */
#ifndef QG_VOXEL_FLOOR_H
#define QG_VOXEL_FLOOR_H

#include "baker/voxel/gaps.h"
#include "runtime/mesh/tile.h"

/* Beside a floor cell is another that a walk reaches, or one of these. */
#define QG_DROP QG_NONE
#define QG_WALL (QG_NONE - 1)

static inline bool qg_is_cell(uint32_t next) {
    return next < QG_WALL;
}

/* An array that is "by slot" has entries for the wall and the drop, before the first cell's. So a
 * walk can take any number of steps, and ask only at the end whether it is still on the floor. */
enum { QG_EXTRA_SLOTS = 2 };

static inline int32_t qg_slot(uint32_t next) {
    return (int32_t)next;
}

/* What the mesh may do with a cell. Erosion only ever raises a cell's grade. */
enum {
    QG_KEPT,   /* the body can stand at its centre */
    QG_MARGIN, /* eroded, but all of it is far enough from harm for an outline to cut across it */
    QG_UNSAFE, /* floor that no polygon may enter */
    QG_STEEP,  /* no floor: the top is too steep, or faces down */
    QG_BARRED  /* no floor: marked not walkable */
};

typedef struct qg_floor {
    const qg_spans *spans;
    qg_gaps gaps;
    int32_t margin;
    int32_t *
        ground; /* by slot; height units, at the cell's centre; QG_NO_GROUND for a wall or a drop */
    uint32_t *next[4];    /* by direction, then slot */
    uint8_t *grade;       /* by slot */
    uint16_t *attributes; /* an index into `attribute_sets`, whose entries all differ */
    QG_LIST(qg_attributes) attribute_sets;
} qg_floor;

/* Finds the floor, paints it, and erodes it. Fails with QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_floor_build(const qg_tile_input *scene, const qg_spans *spans,
                         const qg_bake_config *config, qg_floor *floor, qg_arena *arena,
                         qg_error *err);

/* By direction, the floor cells that have a wall or a drop on that side. */
typedef struct qg_hazards {
    qg_index_list walls[4], drops[4];
} qg_hazards;

/* The steps of qg_floor_build() that have files of their own. */
qg_status qg_floor_attributes(qg_floor *floor, const qg_tile_input *scene,
                              const qg_bake_config *config, qg_arena *arena, qg_error *err);
void qg_floor_erode(qg_floor *floor, qg_hazards *hazards,
                    const qg_bake_config *config); /* uses them up */

/* What is beside a floor cell in a direction. Beside anything else is a wall. */
static inline uint32_t qg_next(const qg_floor *floor, uint32_t cell, int direction) {
    return floor->next[direction][qg_slot(cell)];
}

/* A wall and a drop count as QG_STEEP. */
static inline uint8_t qg_grade(const qg_floor *floor, uint32_t next) {
    return floor->grade[qg_slot(next)];
}

/* The column of the tile's own cell (x, z), each from 0 to QG_TILE_CELLS - 1. */
static inline uint32_t qg_tile_column(const qg_floor *floor, int32_t x, int32_t z) {
    return (uint32_t)((z + floor->margin) * floor->spans->width + x + floor->margin);
}

/* Where a cell's column is, from the tile's origin. */
static inline int32_t qg_cell_x(const qg_floor *floor, uint32_t cell) {
    return (int32_t)floor->gaps.column[cell] % floor->spans->width - floor->margin;
}

static inline int32_t qg_cell_z(const qg_floor *floor, uint32_t cell) {
    return (int32_t)floor->gaps.column[cell] / floor->spans->width - floor->margin;
}

/* The cells of one row of the tile proper are a range of indices. */
typedef struct qg_row {
    uint32_t first, end;
} qg_row;

static inline qg_row qg_tile_row(const qg_floor *floor, int32_t z) {
    const uint32_t *first = floor->spans->first + qg_tile_column(floor, 0, z);
    return (qg_row){first[0], first[QG_TILE_CELLS]};
}

static inline bool qg_is_kept(const qg_floor *floor, uint32_t next) {
    return qg_grade(floor, next) == QG_KEPT;
}

/* The ground's height, in height units, at an offset in cells from a cell's centre. It follows a
 * slope, and stays level beside a step. */
double qg_ground_near(const qg_floor *floor, uint32_t cell, double x, double z);

qg_status qg_floor_validate(const qg_floor *floor, const qg_bake_config *config, qg_error *err);

#endif
