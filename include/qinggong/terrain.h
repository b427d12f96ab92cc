/* What a level can be made of besides triangles: heightmaps, voxels and obstacles. Each goes in a
 * qg_input (bake.h), in any mixture with the others and with triangles. The arrays are yours, and
 * are read only during the call that is given them. */
#ifndef QINGGONG_TERRAIN_H
#define QINGGONG_TERRAIN_H

#include "bake.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Which diagonal folds each square of a heightmap into two flat halves. */
typedef uint32_t qg_fold;
enum {
    QG_FOLD_MAIN = 0,       /* from sample (i, k) to (i + 1, k + 1) */
    QG_FOLD_OTHER = 1,      /* from sample (i + 1, k) to (i, k + 1) */
    QG_FOLD_ALTERNATING = 2 /* the main one where i + k is even, and the other where it is odd */
};

/** Ground as a grid of heights: a sheet that faces up, as its triangles would. Sample (i, k) is
 *  entry k * columns + i, and stands at
 *
 *      origin + (i * spacing_x, value * height_scale, k * spacing_z)
 *
 *  The square between samples (i, k) and (i + 1, k + 1) is entry k * (columns - 1) + i. */
typedef struct qg_heightmap {
    uint32_t struct_size;
    uint32_t columns, rows;     /* samples along x and along z; at least 2 each */
    qg_vec3 origin;             /* metres */
    float spacing_x, spacing_z; /* metres; at least 1/16 of a cell */
    float height_scale;         /* metres for each unit of a sample's value */
    qg_fold fold;
    const float *heights;      /* by sample; a NaN makes holes of the squares around it */
    const uint16_t *heights16; /* the same in 16 bits; give one or the other */
    const uint8_t *surfaces;   /* by square: an index into the input's surfaces; NULL: all 0 */
    const uint8_t *holes;      /* by square: not 0 where there is no ground; NULL: none */
} qg_heightmap;
#define QG_HEIGHTMAP_INIT                                                                          \
    { sizeof(qg_heightmap), 0, 0, {0, 0, 0}, 1.0f, 1.0f, 1.0f, QG_FOLD_MAIN, 0, 0, 0, 0 }

/** What the top of a voxel span is like. */
enum {
    QG_TOP_JUDGED = 0, /* floor, unless the tops around it rise more steeply than the slope */
    QG_TOP_LEVEL = 1,  /* floor, whatever is around it */
    QG_TOP_STEEP = 2   /* too steep to stand on */
};

/** A run of solid voxels in one column. This struct never grows. */
typedef struct qg_voxel_span {
    int32_t bottom, top; /* in voxel heights above the grid's origin; bottom <= top */
    uint8_t surface;     /* an index into the input's surfaces */
    uint8_t top_kind;    /* QG_TOP_JUDGED, QG_TOP_LEVEL or QG_TOP_STEEP */
    uint16_t reserved;   /* 0 */
} qg_voxel_span;

/** Gives the spans of a block of `columns` by `rows` columns, whose first is (x, z) of the grid,
 *  laid out as in qg_voxels. Always fill all columns * rows + 1 entries of `first`, starting from
 *  0, and as many of the spans as `capacity` allows; if that was too few, you are asked again with
 *  room for all. Return false to fail the call with QG_ERR_IO. It is called from several threads
 *  at once and for blocks that overlap, and must give the same answer for a column each time. */
typedef bool qg_voxel_reader(void *user, uint32_t x, uint32_t z, uint32_t columns, uint32_t rows,
                             uint32_t *first, qg_voxel_span *spans, size_t capacity);

/** Solid ground as columns of spans. The voxels may be of any size, finer or coarser than the
 *  bake's cells. Column (i, k) is entry k * columns + i, and starts at origin + (i, 0, k) * size.
 *  Give either `first` and `spans`, or `read`. */
typedef struct qg_voxels {
    uint32_t struct_size;
    uint32_t columns, rows;     /* along x and along z */
    qg_vec3 origin;             /* metres */
    float size;                 /* metres; a voxel's width, at least 1/16 of a cell */
    float height;               /* metres; a voxel's height */
    const uint32_t *first;      /* column c has spans first[c] up to first[c + 1] */
    const qg_voxel_span *spans; /* of each column from the bottom up; they may touch, not overlap */
    qg_voxel_reader *read;
    void *user; /* passed to read */
} qg_voxels;
#define QG_VOXELS_INIT                                                                             \
    { sizeof(qg_voxels), 0, 0, {0, 0, 0}, 1.0f, 1.0f, 0, 0, 0, 0 }

/** The shape of an obstacle in plan view. All are upright, and flat on top. */
typedef uint32_t qg_obstacle_shape;
enum { QG_OBSTACLE_CYLINDER = 0, QG_OBSTACLE_BOX = 1, QG_OBSTACLE_PRISM = 2 };

/** A solid that a world can gain, move and lose at run time (rebuild.h): a crate, a wagon, a
 *  bridge. Its top is floor like any other, unless its surface is QG_RULE_NOT_WALKABLE. */
typedef struct qg_obstacle {
    uint32_t struct_size;
    uint32_t id; /* yours: not 0, and not that of another obstacle */
    qg_obstacle_shape shape;
    qg_vec3 position;      /* metres; the middle of its bottom */
    float height;          /* metres; 0 or more */
    float radius;          /* a cylinder's, in metres */
    float size_x, size_z;  /* a box's, in metres, before it is turned */
    float turn;            /* degrees about `position`, counter-clockwise seen from above */
    qg_surface surface;    /* of all its faces */
    uint32_t corner_count; /* a prism's: 3 to 64 */
    uint32_t reserved;     /* 0 */
    const float *outline;  /* a prism's: x, z of each corner, in metres from `position`; convex */
} qg_obstacle;
#define QG_OBSTACLE_INIT                                                                           \
    { sizeof(qg_obstacle), 0, QG_OBSTACLE_CYLINDER, {0, 0, 0}, 0, 0, 0, 0, 0, {0, 0, 0}, 0, 0, 0 }

/** Converts an obstacle from an engine's frame to the mesh's, for a change (rebuild.h). A prism's
 *  new corners are written to `outline`, which has room for them; it may be NULL for another shape.
 *  Thread-safe. Since 1.1. */
QG_API void qg_obstacle_to_mesh(const qg_frame *frame, qg_obstacle *obstacle, float *outline);

#ifdef __cplusplus
}
#endif
#endif
