/* grooves.c: finds where a groove leads by a flood fill of the square around one of its cells, and
 * counts the places at which the flood meets the square's sides.
 *
 *      . # # # .        # # # # #        # # # # #
 *      . . + . .        # # + # #        # # + . .        + the cell
 *      . # # # .        # # # # #        # # . . .        # a wall
 *
 *      a passage:       a shaft:         a corner:
 *      two exits        none             one                                                   */
#include "baker/link/grooves.h"

enum { WALL_REACH = 2 };  /* cells from a groove to its walls, at most */
enum { LEAST_REACH = 3 }; /* cells from the middle of a flooded square to its sides */
enum { MOST_REACH = 31, MOST_ROWS = 2 * MOST_REACH + 1 }; /* so that a row is one word of bits */

#define NO_HEIGHTS ((qg_extent){0, 0})

/* The mesh stops a ledge radius short of the end of a floor, and the dilated floor goes on past
 * that end by the core. A groove's cells between the two must all see the end. */
int32_t qg_groove_reach(const qg_bake_config *config) {
    const int32_t cells = qg_core_reach(config, 0) + qg_round(config->ledge_radius);
    return qg_min(qg_max(cells, LEAST_REACH), MOST_REACH);
}

qg_groove_search qg_groove_search_make(const qg_bake_config *config, int32_t width,
                                       qg_arena *scratch) {
    const size_t room = (size_t)width * (size_t)width + QG_MAX_LANES;
    return (qg_groove_search){.width = width,
                              .depth = config->height * 7 / 8,
                              .found = QG_NEW(scratch, uint32_t, room),
                              .walls = QG_NEW(scratch, int32_t, room)};
}

/* ---- Flooding ---- */

/* A square around a cell of a plane, and those of its cells that are no higher than some limit. */
typedef struct low_cells {
    qg_square square;
    uint64_t rows[MOST_ROWS];
    qg_extent heights; /* the lowest and the highest of those cells */
} low_cells;

static void find_low_cells(const qg_groove_layer *layer, const int32_t *middle, int32_t reach,
                           int32_t limit, low_cells *out) {
    out->square = (qg_square){middle, layer->search->width, reach};
    out->heights = layer->kernels->find_low_cells(out->square, limit, out->rows);
}

/* Spreads `reached` through `open`, diagonally too, going down the rows and up again until the way
 * up adds nothing. `reached` has an empty row before it and after it. */
static void flood(const uint64_t *open, uint64_t *reached, int32_t side) {
    for (uint64_t added = 1; added;) {
        added = 0;
        for (int32_t i = 0; i < 2 * side; i++) {
            const int32_t z = i < side ? i : 2 * side - 1 - i;
            const uint64_t near = reached[z - 1] | reached[z] | reached[z + 1],
                           spread = (near | near << 1 | near >> 1) & open[z];
            added |= i < side ? 0 : spread ^ reached[z];
            reached[z] = spread;
        }
    }
}

/* Counts the places on the way round the square's sides at which a reached cell is next to one
 * that is not. Each exit has two. */
static uint32_t count_changes(const uint64_t *reached, int32_t side) {
    const int32_t last = side - 1;
    const uint64_t inner = (UINT64_C(1) << last) - 1;
    uint32_t changes = 0;
    for (int32_t z = 0; z < last; z++) {
        const uint64_t differs = reached[z] ^ reached[z + 1];
        changes += (uint32_t)((differs & 1) + (differs > inner));
    }
    for (int32_t z = 0; z <= last; z += last)
        for (uint64_t bits = (reached[z] ^ reached[z] >> 1) & inner; bits; bits &= bits - 1)
            changes++;
    return changes;
}

/* Leaves only the cells that are joined to the square's middle, and returns their exits. */
static uint32_t follow_groove(low_cells *cells) {
    const int32_t reach = cells->square.reach, side = 2 * reach + 1;
    uint64_t rows[MOST_ROWS + 2] = {0}, *const reached = rows + 1;
    reached[reach] = UINT64_C(1) << reach;
    flood(cells->rows, reached, side);
    for (int32_t z = 0; z < side; z++) cells->rows[z] = reached[z];
    /* With no changes, the groove meets the sides either nowhere or all the way round. */
    const uint32_t changes = count_changes(reached, side);
    return changes > 0 ? changes / 2 : (uint32_t)(reached[0] & 1);
}

/* Returns the exits of the groove at a cell, up to some height. */
static uint32_t count_exits(const qg_groove_layer *layer, int32_t cell, int32_t limit) {
    low_cells cells;
    find_low_cells(layer, layer->search->level + cell, LEAST_REACH, limit, &cells);
    return follow_groove(&cells);
}

/* Returns the lowest and the highest of the cells that a flood has left. */
static qg_extent heights_left(const low_cells *cells) {
    const qg_square square = cells->square;
    const int32_t *row = square.middle - square.reach * (square.width + 1);
    qg_extent all = {*square.middle, *square.middle};
    for (int32_t z = 0; z <= 2 * square.reach; z++, row += square.width)
        for (uint64_t bits = cells->rows[z]; bits; bits &= bits - 1)
            all = (qg_extent){qg_min(all.low, row[qg_lowest_bit(bits)]),
                              qg_max(all.high, row[qg_lowest_bit(bits)])};
    return all;
}

/* ---- The three kinds of groove ---- */

/* Returns the greatest number in a plane, among the cells that may be a groove's walls. */
static int32_t greatest_near(const qg_groove_layer *layer, const int32_t *plane, int32_t cell) {
    low_cells cells;
    find_low_cells(layer, plane + cell, WALL_REACH, QG_HEIGHT_LIMIT, &cells);
    return cells.heights.high;
}

/* Returns the highest that the feet can be in a cell, under the layer and those above it. */
static int32_t ceiling_at(const qg_groove_layer *layer, int32_t cell) {
    for (uint32_t i = 0; i < layer->solid_count; i++) {
        const int32_t depth = (layer->solid_depths + i * layer->solid_stride)[cell];
        if (depth != QG_NOTHING) return -depth - layer->config->height;
    }
    return QG_HEIGHT_LIMIT;
}

/* A groove in the top of a layer matters where its floor is broken by a sill, a step or a pit, and
 * a move keeps low over the highest part of that floor. Where the floor is level, erosion has
 * already found whether the body fits, and pinches.c looks at the mesh. */
static qg_extent heights_along_floor(const qg_groove_layer *layer, int32_t cell) {
    const qg_groove_search *search = layer->search;
    const int32_t *middle = search->level + cell;
    const int32_t level = *middle, walls = search->walls[cell], step = layer->config->max_rise;
    low_cells cells;
    find_low_cells(layer, middle, layer->reach, walls - search->depth, &cells);
    const qg_extent near = cells.heights;
    if (near.low >= level - step && near.high <= level + step) return NO_HEIGHTS;
    find_low_cells(layer, middle, layer->reach, level + search->depth, &cells);
    if (follow_groove(&cells) < 2) {
        /* From the bottom of a pit, the way on is over its ends. */
        if (near.high <= level + search->depth) return NO_HEIGHTS;
        find_low_cells(layer, middle, layer->reach, near.high, &cells);
        if (follow_groove(&cells) < 2) return NO_HEIGHTS;
    }
    const qg_extent floor = heights_left(&cells);
    if (floor.low >= level - step && floor.high <= level + step) return NO_HEIGHTS;
    return (qg_extent){level, qg_min(walls, qg_min(floor.high, near.high) + layer->config->height)};
}

/* A move goes all the way up a hole in the layer, unless that is a mere corner. */
static qg_extent heights_up_hole(const qg_groove_layer *layer, int32_t cell) {
    const qg_groove_search *search = layer->search;
    const qg_extent heights = {search->level[cell], search->walls[cell]};
    if (ceiling_at(layer, cell) < heights.high ||
        greatest_near(layer, layer->tops, cell) == QG_NOTHING ||
        count_exits(layer, cell, heights.low + search->depth) == 1)
        return NO_HEIGHTS;
    return heights;
}

/* With nothing below, a move can only pass along a groove, and only tall walls are in its way. */
static qg_extent heights_over_void(const qg_groove_layer *layer, int32_t cell) {
    const qg_groove_search *search = layer->search;
    const qg_extent walls = {-greatest_near(layer, layer->depths, cell), search->walls[cell]};
    if (walls.high - walls.low <= search->depth ||
        count_exits(layer, cell, walls.high - search->depth) < 2)
        return NO_HEIGHTS;
    return (qg_extent){walls.low - layer->config->height,
                       qg_min(walls.high, ceiling_at(layer, cell))};
}

qg_extent qg_heights_through(const qg_groove_layer *layer, int32_t cell) {
    if (layer->search->level[cell] == QG_NOTHING) return heights_over_void(layer, cell);
    return layer->tops[cell] == QG_NOTHING ? heights_up_hole(layer, cell)
                                           : heights_along_floor(layer, cell);
}
