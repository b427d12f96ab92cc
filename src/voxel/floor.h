/* floor.h: where can the body stand? The top of each span is a cell, with the span's index. */
#ifndef QG_FLOOR_H
#define QG_FLOOR_H

#include "navmesh/tile.h"
#include "voxel/spans.h"

/* Beside a floor cell is another that a walk reaches, or one of these. */
#define QG_DROP QG_NONE
#define QG_WALL (QG_NONE - 1)

static inline bool qg_is_cell(uint32_t next) {
    return next < QG_WALL;
}

/* True if a wall or a drop is on any side. Both have the top bit set, and no cell does. */
static inline bool qg_has_open_side(const uint32_t next[4]) {
    return (next[0] | next[1] | next[2] | next[3]) > INT32_MAX;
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
    int32_t margin;
    int32_t *ground;     /* ticks, at the cell's centre */
    uint32_t (*next)[4]; /* by direction */
    uint8_t *grade;
    uint16_t *paint; /* an index into `paints`, whose entries all differ */
    QG_LIST(qg_paint) paints;
} qg_floor;

/* Finds the floor, paints it, and erodes it. Fails with QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_floor_build(const qg_scenery *scene, const qg_spans *spans, const qg_measures *m,
                         qg_floor *floor, qg_arena *arena, qg_error *err);

/* The steps of qg_floor_build() that have files of their own. */
qg_status qg_floor_paint(qg_floor *floor, const qg_scenery *scene, const qg_measures *m,
                         qg_arena *arena, qg_error *err);
void qg_floor_erode(qg_floor *floor, const qg_measures *m);

/* What is beside a floor cell in a direction. */
static inline uint32_t qg_next(const qg_floor *floor, uint32_t cell, int direction) {
    return floor->next[cell][direction];
}

/* The column of the tile's own cell (x, z), each from 0 to QG_TILE_CELLS - 1. */
static inline uint32_t qg_tile_column(const qg_floor *floor, int32_t x, int32_t z) {
    return (uint32_t)((z + floor->margin) * floor->spans->width + x + floor->margin);
}

static inline bool qg_in_tile(int32_t x, int32_t z) {
    return (uint32_t)(x | z) < QG_TILE_CELLS;
}

static inline bool qg_is_kept(const qg_floor *floor, uint32_t next) {
    return qg_is_cell(next) && floor->grade[next] == QG_KEPT;
}

/* The ground's height, in ticks, at an offset in cells from a cell's centre. It follows a slope,
 * and stays level beside a step. */
double qg_ground_near(const qg_floor *floor, uint32_t cell, double x, double z);

qg_status qg_floor_validate(const qg_floor *floor, const qg_measures *m, qg_error *err);

#endif
