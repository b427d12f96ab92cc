/* tile_input.h: the geometry that one tile is baked from, already snapped to fixed point. */
#ifndef QG_VOXEL_TILE_INPUT_H
#define QG_VOXEL_TILE_INPUT_H

#include "baker/voxel/config.h"
#include "base/arena.h"
#include "qinggong/bake.h"

/* A triangle. Its front is the side from which its vertices run counter-clockwise. */
typedef struct qg_face {
    qg_fixed v[3];    /* from the world's origin */
    uint32_t surface; /* an index into the tile input's surfaces */
} qg_face;

typedef QG_LIST(qg_face) qg_face_list;

/* A volume: an upright convex prism. */
typedef struct qg_prism {
    const qg_fixed *corners; /* counter-clockwise seen from above; y is unused */
    uint32_t corner_count;
    qg_fixed low, high; /* the box around it */
    qg_surface surface;
    uint32_t user_id;
} qg_prism;

struct qg_spans;
struct qg_coverage;
struct qg_enclosure_map;
struct qg_face_index;

typedef struct qg_tile_input {
    int32_t tile_x, tile_z;
    int32_t x, z; /* the first cell of the tile's grid, margin included */
    uint32_t face_count, surface_count, prism_count;
    const qg_face *faces; /* at least those that touch the grid; quickest if lowest first */
    const struct qg_face_index *face_index; /* of those; only rasterizing does without it */
    const qg_surface *surfaces;
    const qg_prism *prisms;
    /* Heightmaps and voxels have faces that are not listed. This appends those of `source` that may
     * meet a box, and is false if memory runs out. NULL if there are none. */
    bool (*more_faces)(const void *source, qg_fixed low, qg_fixed high, qg_face_list *out,
                       qg_arena *arena);
    /* As qg_rasterize(), but adds the solids of `source` to `spans`. NULL if there are none. */
    bool (*more_spans)(const struct qg_tile_input *input, const qg_bake_config *config,
                       uint8_t rules, struct qg_spans *spans, qg_arena *arena, qg_arena *scratch);
    /* Adds the fragments of `source` that no face gives to the columns that `coverage` wants. NULL
     * if there are none. */
    void (*more_fragments)(const struct qg_tile_input *input, struct qg_coverage *coverage);
    bool is_rasterized; /* `source` has all the spans and fragments ready, and there are no faces */
    const void *source;
    /* If this is not NULL, the enclosures are known already and are not looked for. */
    const struct qg_enclosure_map *enclosure_map;
} qg_tile_input;

typedef struct qg_normal {
    int64_t x, y, z;
} qg_normal;

/* Returns a face's exact normal, which is not of unit length. */
static inline qg_normal qg_face_normal(const qg_face *f) {
    const int64_t ux = f->v[1].x - f->v[0].x, uy = f->v[1].y - f->v[0].y,
                  uz = f->v[1].z - f->v[0].z;
    const int64_t vx = f->v[2].x - f->v[0].x, vy = f->v[2].y - f->v[0].y,
                  vz = f->v[2].z - f->v[0].z;
    return (qg_normal){uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx};
}

/* True if a face with this normal is flat enough to walk on, whichever way it is wound. */
static inline bool qg_is_walkable_slope(qg_normal n, const qg_bake_config *config) {
    const double x = (double)n.x, y = (double)n.y, z = (double)n.z;
    return n.y != 0 && x * x + z * z <= config->gradient2 * y * y;
}

/* True if a face that is too steep to walk on is small enough to be part of rough ground: across
 * its narrowest width it rises by no more than four cells' width, and it is less steep than 16
 * in 1. `length2` is the square of its longest side in plan view, in subcells. */
static inline bool qg_is_rough(qg_normal n, double length2, const qg_bake_config *config) {
    const double x = (double)n.x, y = (double)n.y, z = (double)n.z;
    const double most = 4 / config->scale.height_unit, steepest = 4 * most / QG_SUBCELLS;
    return !config->is_coarse && x * x + z * z <= most * most * length2 &&
           x * x + z * z <= steepest * steepest * y * y;
}

/* Gives the least and the greatest corner of the box around a face. */
static inline void qg_face_box(const qg_face *f, qg_fixed *low, qg_fixed *high) {
    const qg_fixed a = f->v[0], b = f->v[1], c = f->v[2];
    *low = (qg_fixed){qg_min(a.x, qg_min(b.x, c.x)), qg_min(a.y, qg_min(b.y, c.y)),
                      qg_min(a.z, qg_min(b.z, c.z))};
    *high = (qg_fixed){qg_max(a.x, qg_max(b.x, c.x)), qg_max(a.y, qg_max(b.y, c.y)),
                       qg_max(a.z, qg_max(b.z, c.z))};
}

/* True if a convex outline, counter-clockwise seen from above, may enter the open square of `size`
 * whose least corner is (x, z): no edge has the whole square on its outer side. Exact when the
 * square also meets the outline's box. */
static inline bool qg_outline_meets_square(const qg_fixed *corners, uint32_t count, int32_t x,
                                           int32_t z, int32_t size) {
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        const qg_fixed a = corners[before], b = corners[k];
        const qg_fixed inmost = {b.z > a.z ? x + size : x, 0, b.x < a.x ? z + size : z};
        if ((a.x != b.x || a.z != b.z) && qg_fixed_signed_area2(a, b, inmost) <= 0) return false;
    }
    return true;
}

/* True if a prism enters the cell (x, z), in plan view. */
static inline bool qg_prism_touches(const qg_prism *prism, int32_t x, int32_t z) {
    x *= QG_SUBCELLS;
    z *= QG_SUBCELLS;
    return x < prism->high.x && x + QG_SUBCELLS > prism->low.x && z < prism->high.z &&
           z + QG_SUBCELLS > prism->low.z &&
           qg_outline_meets_square(prism->corners, prism->corner_count, x, z, QG_SUBCELLS);
}

#endif
