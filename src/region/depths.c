/* depths.c: city-block distance, in two sweeps (Rosenfeld and Pfaltz 1966). */
#include "region/depths.h"

static int32_t depth_beside(const qg_floor *floor, const uint8_t *depth, uint32_t cell,
                            int direction) {
    const uint32_t next = qg_next(floor, cell, direction);
    return qg_is_cell(next) && floor->paint[next] == floor->paint[cell] ? depth[next] : 0;
}

static uint8_t depth_after(const qg_floor *floor, const uint8_t *depth, uint32_t cell, int one,
                           int other) {
    const int32_t least =
        qg_min(depth_beside(floor, depth, cell, one), depth_beside(floor, depth, cell, other));
    return (uint8_t)qg_min(least + 1, UINT8_MAX);
}

const uint8_t *qg_floor_depths(const qg_floor *floor, qg_arena *arena) {
    const uint32_t *first = floor->spans->first;
    uint8_t *depth = QG_ZEROS(arena, uint8_t, floor->spans->count);
    if (!depth) return NULL;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const uint32_t *row = first + qg_tile_column(floor, 0, z);
        for (uint32_t cell = row[0]; cell < row[QG_TILE_CELLS]; cell++)
            if (floor->grade[cell] == QG_KEPT)
                depth[cell] = depth_after(floor, depth, cell, QG_WEST, QG_NORTH);
    }
    for (uint32_t cell = floor->spans->count; cell-- > 0;)
        if (depth[cell])
            depth[cell] =
                (uint8_t)qg_min(depth[cell], depth_after(floor, depth, cell, QG_EAST, QG_SOUTH));
    return depth;
}
