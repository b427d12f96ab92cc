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

typedef struct square {
    const int32_t *middle;
    ptrdiff_t width; /* of its plane */
    int32_t reach;   /* cells from the middle to each side */
} square;

typedef struct groove {
    uint32_t exits;
    qg_extent floor; /* its lowest and its highest cell */
} groove;

static const int32_t *row_of(square around, int32_t row) {
    return around.middle + (row - around.reach) * around.width - around.reach;
}

/* Returns the lowest and the highest of a square's middle and those of its cells that are at most
 * `limit` high. */
static qg_extent heights_up_to(square around, int32_t limit) {
    qg_extent all = {*around.middle, *around.middle};
    for (int32_t z = 0; z <= 2 * around.reach; z++)
        for (const int32_t *cell = row_of(around, z), *last = cell + (ptrdiff_t)2 * around.reach;
             cell <= last; cell++)
            all = (qg_extent){qg_min(all.low, *cell),
                              qg_max(all.high, *cell <= limit ? *cell : all.high)};
    return all;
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
        changes += (uint32_t)((differs & 1) + (differs >> last));
    }
    for (int32_t z = 0; z <= last; z += last)
        for (uint64_t bits = (reached[z] ^ reached[z] >> 1) & inner; bits; bits &= bits - 1)
            changes++;
    return changes;
}

/* Follows the cells that are at most `limit` high, out from the square's middle. */
static groove follow_groove(square around, int32_t limit) {
    const int32_t side = 2 * around.reach + 1;
    uint64_t open[MOST_ROWS] = {0}, rows[MOST_ROWS + 2] = {0}, *const reached = rows + 1;
    for (int32_t z = 0; z < side; z++) {
        uint64_t bits = 0;
        for (int32_t x = side - 1; x >= 0; x--) bits = bits << 1 | (row_of(around, z)[x] <= limit);
        open[z] = bits;
    }
    reached[around.reach] = UINT64_C(1) << around.reach;
    flood(open, reached, side);
    qg_extent floor = {*around.middle, *around.middle};
    for (int32_t z = 0; z < side; z++)
        for (uint64_t bits = reached[z]; bits; bits &= bits - 1) {
            const int32_t height = row_of(around, z)[qg_lowest_bit(bits)];
            floor = (qg_extent){qg_min(floor.low, height), qg_max(floor.high, height)};
        }
    /* With no changes, the groove meets the sides either nowhere or all the way round. */
    const uint32_t changes = count_changes(reached, side);
    return (groove){changes > 0 ? changes / 2 : (uint32_t)(reached[0] & 1), floor};
}

/* ---- The three kinds of groove ---- */

/* Returns the greatest number in a plane, among the cells that may be a groove's walls. */
static int32_t greatest_near(const qg_groove_layer *layer, const int32_t *plane, int32_t cell) {
    return heights_up_to((square){plane + cell, layer->search->width, WALL_REACH}, QG_HEIGHT_LIMIT)
        .high;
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
    const square around = {search->level + cell, search->width, qg_groove_reach(layer->config)};
    const int32_t level = *around.middle, walls = search->walls[cell],
                  step = layer->config->max_rise;
    const qg_extent near = heights_up_to(around, walls - search->depth);
    if (near.low >= level - step && near.high <= level + step) return NO_HEIGHTS;
    groove found = follow_groove(around, level + search->depth);
    /* From the bottom of a pit, the way on is over its ends. */
    if (found.exits < 2 && near.high > level + search->depth)
        found = follow_groove(around, near.high);
    if (found.exits < 2 || (found.floor.low >= level - step && found.floor.high <= level + step))
        return NO_HEIGHTS;
    return (qg_extent){level,
                       qg_min(walls, qg_min(found.floor.high, near.high) + layer->config->height)};
}

/* A move goes all the way up a hole in the layer, unless that is a mere corner. */
static qg_extent heights_up_hole(const qg_groove_layer *layer, int32_t cell) {
    const qg_groove_search *search = layer->search;
    const square around = {search->level + cell, search->width, LEAST_REACH};
    const qg_extent heights = {*around.middle, search->walls[cell]};
    if (ceiling_at(layer, cell) < heights.high ||
        greatest_near(layer, layer->tops, cell) == QG_NOTHING ||
        follow_groove(around, heights.low + search->depth).exits == 1)
        return NO_HEIGHTS;
    return heights;
}

/* With nothing below, a move can only pass along a groove, and only tall walls are in its way. */
static qg_extent heights_over_void(const qg_groove_layer *layer, int32_t cell) {
    const qg_groove_search *search = layer->search;
    const square around = {search->level + cell, search->width, LEAST_REACH};
    const qg_extent walls = {-greatest_near(layer, layer->depths, cell), search->walls[cell]};
    if (walls.high - walls.low <= search->depth ||
        follow_groove(around, walls.high - search->depth).exits < 2)
        return NO_HEIGHTS;
    return (qg_extent){walls.low - layer->config->height,
                       qg_min(walls.high, ceiling_at(layer, cell))};
}

qg_extent qg_heights_through(const qg_groove_layer *layer, int32_t cell) {
    if (layer->search->level[cell] == QG_NOTHING) return heights_over_void(layer, cell);
    return layer->tops[cell] == QG_NOTHING ? heights_up_hole(layer, cell)
                                           : heights_along_floor(layer, cell);
}
