/* distance_field.c: computes the city-block distance transform in two sweeps (Rosenfeld and
 * Pfaltz 1966). The first carries distances from the west and north, and the second from the
 * east and south. */
#include "baker/region/distance_field.h"

#include "base/error.h"

/* Returns the distance of a cell's neighbour, or 0 if the component ends on that side. */
static int32_t distance_beside(const qg_floor *floor, const uint8_t *distance, uint32_t cell,
                               int direction) {
    const uint32_t next = qg_neighbour(floor, cell, direction);
    return qg_is_cell(next) && qg_cell_attributes(floor, next) == qg_cell_attributes(floor, cell)
               ? distance[next]
               : 0;
}

static uint8_t distance_from_sides(const qg_floor *floor, const uint8_t *distance, uint32_t cell,
                                   int one, int other) {
    const int32_t least = qg_min(distance_beside(floor, distance, cell, one),
                                 distance_beside(floor, distance, cell, other));
    return (uint8_t)qg_min(least + 1, QG_MAX_DISTANCE);
}

const uint8_t *qg_component_distance_field(const qg_floor *floor, const uint32_t *cells,
                                           uint32_t count, qg_arena *arena) {
    uint8_t *distance = QG_ZEROS(arena, uint8_t, floor->spans->count);
    if (!distance) return NULL;
    for (uint32_t i = 0; i < count; i++)
        distance[cells[i]] = distance_from_sides(floor, distance, cells[i], QG_WEST, QG_NORTH);
    for (uint32_t i = count; i-- > 0;)
        distance[cells[i]] = (uint8_t)qg_min(
            distance[cells[i]], distance_from_sides(floor, distance, cells[i], QG_EAST, QG_SOUTH));
    return distance;
}

const uint8_t *qg_distance_field(const qg_floor *floor, qg_arena *arena) {
    uint32_t *cells = QG_NEW(arena, uint32_t, floor->spans->count), count = 0;
    if (!cells) return NULL;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(floor, z);
        for (uint32_t cell = row.first; cell < row.end; cell++)
            if (floor->cell_class[cell] == QG_KEPT) cells[count++] = cell;
    }
    return qg_component_distance_field(floor, cells, count, arena);
}

static bool is_in_field(const qg_floor *floor, uint32_t cell) {
    return qg_is_kept(floor, cell) && qg_is_in_tile(floor, cell);
}

/* Returns a cell's neighbour in its own component, or QG_NONE. */
static uint32_t neighbour_in_field(const qg_floor *floor, uint32_t cell, int direction) {
    const uint32_t next = qg_neighbour(floor, cell, direction);
    return is_in_field(floor, next) &&
                   qg_cell_attributes(floor, next) == qg_cell_attributes(floor, cell)
               ? next
               : QG_NONE;
}

/* True if, from every cell, two steps at a right angle lead to the same cell in either order. Any
 * shortest path can then be put in the order that the two sweeps follow, so they are exact. */
static bool is_plain_grid(const qg_floor *floor) {
    for (uint32_t cell = 0; cell < floor->spans->count; cell++) {
        if (!is_in_field(floor, cell)) continue;
        for (int one = 0; one < 4; one++) {
            const int two = (one + 1) & 3;
            const uint32_t a = neighbour_in_field(floor, cell, one);
            const uint32_t b = neighbour_in_field(floor, cell, two);
            if (a != QG_NONE && b != QG_NONE &&
                neighbour_in_field(floor, a, two) != neighbour_in_field(floor, b, one))
                return false;
        }
    }
    return true;
}

/* The true distance is the only field in which each cell has 1 more than its least neighbour. */
static const char *distance_fault(const qg_floor *floor, const uint8_t *distance, uint32_t cell,
                                  bool is_exact) {
    if (!is_in_field(floor, cell))
        return distance[cell] ? "has a distance, but is not kept floor of the tile" : NULL;
    int32_t least = QG_MAX_DISTANCE;
    for (int d = 0; d < 4; d++) {
        const uint32_t next = neighbour_in_field(floor, cell, d);
        const int32_t through = 1 + (next == QG_NONE ? 0 : distance[next]);
        /* Even where the sweeps are not exact, they see every edge beside the cell, and the last
         * one sees the final distances to the east and south. */
        const bool is_bound = is_exact || next == QG_NONE || d == QG_EAST || d == QG_SOUTH;
        if (is_bound && distance[cell] > through) return "has too great a distance";
        least = qg_min(least, through);
    }
    return distance[cell] < least ? "has too small a distance" : NULL;
}

qg_status qg_distance_field_validate(const qg_floor *floor, const uint8_t *distance,
                                     qg_error *err) {
    const bool is_exact = is_plain_grid(floor);
    for (uint32_t cell = 0; cell < floor->spans->count; cell++) {
        const char *fault = distance_fault(floor, distance, cell, is_exact);
        if (fault)
            return QG_FAIL(err, QG_ERR_BUG, "distance field: cell (%d, %d) %s",
                           qg_cell_x(floor, cell), qg_cell_z(floor, cell), fault);
    }
    return QG_OK;
}
