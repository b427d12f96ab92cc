/* clearance.c: fills the table that clearance.h describes, and looks up fine cells in it. */
#include "baker/link/clearance.h"

qg_clearance qg_clearance_make(const qg_window *window, int32_t range, qg_arena *arena) {
    static const qg_extent full[2] = {{-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT - 1},
                                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT}};
    const qg_column_block beyond = {qg_uniform_grid(full), qg_uniform_grid(full + 1), NULL};
    const int32_t across = (QG_TILE_CELLS + 2 * range) / QG_BLOCK_CELLS,
                  x = (window->x + window->width / 2) * QG_TILE_CELLS - range,
                  z = (window->z + window->width / 2) * QG_TILE_CELLS - range;
    qg_column_block *blocks = QG_NEW(arena, qg_column_block, (size_t)((across + 1) * (across + 1)));
    for (int32_t k = 0; blocks && k <= across; k++)
        for (int32_t i = 0; i <= across; i++) {
            const int32_t cell_x = x + i * QG_BLOCK_CELLS, cell_z = z + k * QG_BLOCK_CELLS;
            const qg_solid_columns *tile = qg_window_tile(window, cell_x, cell_z);
            blocks[k * (across + 1) + i] =
                i == across || k == across ? beyond : *qg_block_of(tile, cell_x, cell_z);
        }
    return (qg_clearance){x, z, (uint32_t)across, blocks};
}

int32_t qg_fine_top_under_feet(const qg_clearance *c, qg_march_point point, int32_t y) {
    const uint32_t i = (uint32_t)point.x >> QG_MARCH_BITS, k = (uint32_t)point.z >> QG_MARCH_BITS;
    const qg_fine_detail *detail = qg_detail_in_block(qg_block_in(c, i, k), qg_cell_in_block(i, k));
    qg_extent_list whole = qg_column_in(c, i, k).blocked;
    int32_t top = qg_extents_top(whole, y - 1);
    if (!detail) return top;
    const uint32_t bit = qg_fine_bit(point.x >> (QG_MARCH_BITS - QG_FINE_BITS),
                                     point.z >> (QG_MARCH_BITS - QG_FINE_BITS));
    for (const qg_partial_extent *part = detail->parts; part->extent.low < qg_max(y, top); part++)
        if (part->mask & bit && part->extent.high > top)
            top = qg_max(part->extent.high, qg_extents_top(whole, part->extent.high - 1));
    return top;
}
