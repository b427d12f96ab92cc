/* distance_field.c: city-block distance, in two sweeps (Rosenfeld and Pfaltz 1966). */
#include "baker/region/distance_field.h"

static int32_t depth_beside(const qg_floor *floor, const uint8_t *depth, uint32_t cell,
                            int direction) {
    const uint32_t next = qg_next(floor, cell, direction);
    return qg_is_cell(next) && floor->attributes[next] == floor->attributes[cell] ? depth[next] : 0;
}

static uint8_t depth_after(const qg_floor *floor, const uint8_t *depth, uint32_t cell, int one,
                           int other) {
    const int32_t least =
        qg_min(depth_beside(floor, depth, cell, one), depth_beside(floor, depth, cell, other));
    return (uint8_t)qg_min(least + 1, QG_DEEPEST);
}

const uint8_t *qg_component_distance_field(const qg_floor *floor, const uint32_t *cells,
                                           uint32_t count, qg_arena *arena) {
    uint8_t *depth = QG_ZEROS(arena, uint8_t, floor->spans->count);
    if (!depth) return NULL;
    for (uint32_t i = 0; i < count; i++)
        depth[cells[i]] = depth_after(floor, depth, cells[i], QG_WEST, QG_NORTH);
    for (uint32_t i = count; i-- > 0;)
        depth[cells[i]] = (uint8_t)qg_min(depth[cells[i]],
                                          depth_after(floor, depth, cells[i], QG_EAST, QG_SOUTH));
    return depth;
}

const uint8_t *qg_distance_field(const qg_floor *floor, qg_arena *arena) {
    uint32_t *cells = QG_NEW(arena, uint32_t, floor->spans->count), count = 0;
    if (!cells) return NULL;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_row row = qg_tile_row(floor, z);
        for (uint32_t cell = row.first; cell < row.end; cell++)
            if (floor->grade[cell] == QG_KEPT) cells[count++] = cell;
    }
    return qg_component_distance_field(floor, cells, count, arena);
}
