/* forbidden.c: finds the volumes near a cell, and merges their heights into its list. */
#include "baker/link/forbidden.h"

#include "base/sort.h"

#include <string.h>

qg_forbidder qg_forbidder_make(const qg_tile_input *input, const qg_bake_config *config,
                               qg_arena *scratch) {
    qg_forbidder f = {.input = input, .config = config, .scratch = scratch};
    for (uint32_t i = 0; i < input->prism_count; i++) {
        const qg_prism *prism = &input->prisms[i];
        if (prism->surface.rules & QG_RULE_NO_LINKS)
            (void)QG_APPEND(scratch, &f.order, qg_key(qg_signed_rank(prism->low.y), i));
    }
    (void)qg_sort(f.order.items, f.order.count, scratch);
    return f;
}

static const qg_prism *volume_at(const qg_forbidder *f, uint32_t i) {
    return &f->input->prisms[qg_key_index(f->order.items[i])];
}

/* True if a volume touches a cell of the world, or one beside it. */
static bool comes_near(const qg_prism *prism, int32_t x, int32_t z) {
    for (int32_t i = 0; i < 9; i++)
        if (qg_prism_touches(prism, x + i % 3 - 1, z + i / 3 - 1)) return true;
    return false;
}

/* Returns the heights that a volume forbids to the feet, in a cell that has `solid`. The sweep
 * takes anything low at a link's end for the floor. So a volume that hangs just above the floor,
 * and therefore gives it no rule, is made too tall for that. */
static qg_extent forbidden_by(const qg_forbidder *f, const qg_prism *prism, qg_extent_list solid) {
    const int32_t floor = qg_extents_top(solid, prism->low.y),
                  too_tall = floor + qg_most_foot_tolerance(f->config) + QG_HEAD_ERROR;
    return (qg_extent){prism->low.y - f->config->height,
                       floor < prism->low.y ? qg_max(prism->high.y, too_tall) : prism->high.y};
}

void qg_forbid_in_cell(const qg_forbidder *f, int32_t x, int32_t z, qg_column column,
                       qg_extent_array *out) {
    qg_extent_list list = column.blocked;
    if (!QG_RESERVE(f->scratch, out, qg_count_extents(list) + f->order.count + 1)) return;
    qg_extent *const first = out->items + out->count, *end = first;
    for (uint32_t i = 0; i < f->order.count; i++) {
        if (!comes_near(volume_at(f, i), f->input->tile_x * QG_TILE_CELLS + x,
                        f->input->tile_z * QG_TILE_CELLS + z))
            continue;
        const qg_extent forbidden = forbidden_by(f, volume_at(f, i), column.solid);
        while (list->low < forbidden.low) end = qg_extents_add(first, end, *list++);
        end = qg_extents_add(first, end, forbidden);
    }
    while (list->low != QG_HEIGHT_LIMIT) end = qg_extents_add(first, end, *list++);
    *end++ = QG_EXTENTS_END;
    out->count += (uint32_t)(end - first);
}

static bool meets_volume(const qg_forbidder *f, qg_bounds cells) {
    for (uint32_t i = 0; i < f->order.count; i++) {
        const qg_prism *prism = volume_at(f, i);
        const qg_bounds near = {
            (prism->low.x >> QG_SUBCELL_BITS) - 2, (prism->low.z >> QG_SUBCELL_BITS) - 2,
            (prism->high.x >> QG_SUBCELL_BITS) + 1, (prism->high.z >> QG_SUBCELL_BITS) + 1};
        if (qg_bounds_meet(near, cells)) return true;
    }
    return false;
}

void qg_forbid_in_block(qg_forbidder *f, int32_t x, int32_t z, const qg_list_grid *solid,
                        qg_list_grid *blocked) {
    if (!meets_volume(f, qg_cells_of_block(f->input, x, z))) return;
    qg_extent_array lists = f->lists;
    lists.count = 0;
    uint32_t solid_places[QG_BLOCK_AREA], blocked_places[QG_BLOCK_AREA];
    qg_find_places(&solid->sharing, solid->lists.items, solid_places);
    qg_find_places(&blocked->sharing, blocked->lists.items, blocked_places);
    for (int32_t cell = 0; cell < QG_BLOCK_AREA; cell++) {
        const qg_column column = {solid->lists.items + solid_places[cell],
                                  blocked->lists.items + blocked_places[cell]};
        qg_forbid_in_cell(f, x + cell % QG_BLOCK_CELLS, z + cell / QG_BLOCK_CELLS, column, &lists);
    }
    f->lists = blocked->lists;
    *blocked = (qg_list_grid){.lists = lists};
    memset(blocked->sharing.own, 0xff, sizeof blocked->sharing.own);
}
