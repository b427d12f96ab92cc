/* clearance.c: fills the table that clearance.h describes, unpacks its blocks, and looks up fine
 * cells in it. */
#include "baker/link/clearance.h"

/* A list that is blocked at every height, whose end also serves as an empty list. */
static const qg_extent full_list[] = {{-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT - 1},
                                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT}};
static const uint32_t zeros[QG_BLOCK_AREA] = {0};
static const qg_unpacked_block full_block = {zeros, zeros, full_list, full_list + 1, NULL},
                               empty_block = {zeros, zeros, full_list + 1, full_list + 1, NULL};

/* Returns the block that holds a cell of the world. */
static const qg_column_block *block_at(const qg_window *window, int32_t x, int32_t z) {
    static const qg_column_block empty = {0};
    const qg_solid_columns *tile = qg_window_tile(window, x, z);
    const uint32_t mask = QG_TILE_BLOCKS - 1;
    return tile ? &tile->blocks[((uint32_t)z >> QG_BLOCK_BITS & mask) * QG_TILE_BLOCKS +
                                ((uint32_t)x >> QG_BLOCK_BITS & mask)]
                : &empty;
}

qg_clearance qg_clearance_make(const qg_window *window, qg_bounds cells, qg_arena *arena) {
    const int32_t x = cells.low_x & -QG_BLOCK_CELLS, z = cells.low_z & -QG_BLOCK_CELLS,
                  width = (cells.high_x - x) / QG_BLOCK_CELLS + 1,
                  depth = (cells.high_z - z) / QG_BLOCK_CELLS + 1;
    const size_t count = (size_t)(width + 1) * (size_t)(depth + 1);
    qg_unpacked_block *blocks = QG_ZEROS(arena, qg_unpacked_block, count);
    const qg_column_block **packed = QG_ZEROS(arena, const qg_column_block *, count);
    for (int32_t k = 0, index = 0; k <= depth && !arena->failed; k++)
        for (int32_t i = 0; i <= width; i++, index++)
            if (i == width || k == depth)
                blocks[index] = full_block;
            else
                packed[index] = block_at(window, x + i * QG_BLOCK_CELLS, z + k * QG_BLOCK_CELLS);
    return (qg_clearance){x, z, (uint32_t)width, (uint32_t)depth, blocks, packed, arena};
}

/* Returns the places of a grid's unpacked lists, or NULL if memory runs out. */
static uint32_t *places_of(const qg_packed_grid *grid, const qg_extent *lists, qg_arena *arena) {
    if (!grid->sharing) return QG_ZEROS(arena, uint32_t, QG_BLOCK_AREA);
    uint32_t *places = QG_NEW(arena, uint32_t, QG_BLOCK_AREA);
    if (places) qg_find_places(grid->sharing, lists, places);
    return places;
}

static qg_unpacked_block unpack(const qg_column_block *block, qg_arena *arena) {
    const uint32_t first_whole = block->blocked.lists.count,
                   first_solid = first_whole + block->whole.count;
    if (first_whole == 0) return empty_block;
    /* The blocked lists come first, then those of the pinched cells, and then the solid ones. */
    qg_extent *blocked =
        QG_NEW(arena, qg_extent, (size_t)first_solid + block->solid.lists.count + 1);
    if (!blocked) return full_block;
    qg_extent *solid = blocked + first_solid;
    qg_unpack_lists(block->blocked.lists, blocked);
    qg_unpack_lists(block->whole, blocked + first_whole);
    qg_unpack_lists(block->solid.lists, solid);
    if (!block->blocked.sharing && !block->solid.sharing && block->pinched_count == 0)
        return (qg_unpacked_block){zeros, zeros, blocked, solid, NULL};

    uint32_t *blocked_places = places_of(&block->blocked, blocked, arena),
             *solid_places = places_of(&block->solid, solid, arena);
    qg_fine_detail *details = QG_NEW(arena, qg_fine_detail, block->pinched_count);
    if (!blocked_places || !solid_places || !details) return full_block;
    for (uint32_t i = 0; i < block->pinched_count; i++) {
        const qg_pinched_cell *pinched = &block->pinched[i];
        const int cell = pinched->z * QG_BLOCK_CELLS + pinched->x;
        details[i] = (qg_fine_detail){{solid + solid_places[cell], blocked + blocked_places[cell]},
                                      block->parts + pinched->parts};
        blocked_places[cell] = first_whole + pinched->whole;
        solid_places[cell] = QG_PINCHED + i;
    }
    return (qg_unpacked_block){blocked_places, solid_places, blocked, solid, details};
}

void qg_unpack_block(const qg_clearance *c, size_t index) {
    c->blocks[index] = unpack(c->packed[index], c->arena);
}

int32_t qg_top_in_pinch(qg_cell cell, qg_march_point point, int32_t y) {
    const qg_extent_list whole = qg_blocked_in(cell);
    int32_t top = qg_extents_top(whole, y - 1);
    const uint32_t bit = qg_fine_bit(point.x >> (QG_MARCH_BITS - QG_FINE_BITS),
                                     point.z >> (QG_MARCH_BITS - QG_FINE_BITS));
    for (const qg_partial_extent *part = qg_detail_of(cell)->parts;
         part->extent.low < qg_max(y, top); part++)
        if (part->mask & bit && part->extent.high > top)
            top = qg_max(part->extent.high, qg_extents_top(whole, part->extent.high - 1));
    return top;
}
