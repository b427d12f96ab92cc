/* clearance.c: dilates the solids of one block by the body, for the reason that clearance.h gives.
 *
 * Each span is first made taller by the body's height. The spans in and around the block are then
 * peeled off in layers, from the bottom up: a layer is all that reach below the lowest top that is
 * left. So the spans of a layer all overlap, the union of any of them is their least bottom and
 * greatest top, and dilating a layer sideways is a maximum over plain arrays of numbers.
 *
 *              ####  2                                             # # #
 *        ####  ####           A disc is made of rows:            # # # # #
 *     ...####............     dilate along z, then x; add the    # # # # #
 *     #######  ####  1        layer dilated twice along z; and   # # # # #
 *     #######  ####           dilate along x again.                # # #                        */
#include "baker/link/clearance.h"

#include "baker/link/dilation.h"

#include <string.h>

enum { LEAST_BITS = 3 };

/* A layer has a pair of numbers for each cell: the bottom, negated so that dilating takes the
 * greatest of these too, and the top. */
enum { PAIR = 2, NOTHING = -QG_HEIGHT_LIMIT };

struct qg_dilator {
    const qg_window *window;
    const qg_bake_config *config;
    qg_dilation_kernels kernels;
    qg_arena *arena;
    int32_t size, border, width; /* cells: the block's side; the body's reach; the two together */
    size_t area;                 /* the width squared */
    size_t row, rows;            /* numbers in a row of a layer; in the block's own rows */
    int32_t *reach;              /* by a column of the disc, from its middle: half its length */
    bool has_forbidden;          /* anywhere in the window */
    const uint32_t *zeros;       /* the `first` of every block that has one extent list all over */

    /* The rest is for the current block. */
    qg_extent_list *lists;    /* by cell: what is not yet in a layer */
    qg_extent *heads;         /* by cell: the first of that */
    int32_t *work[3];         /* layers, with a row to spare before and after */
    QG_LIST(int32_t) layers;  /* the block's own rows of those that are dilated */
    int32_t *differs[2];      /* not 0 where a layer differs from the cell before: along x; z */
    QG_LIST(qg_extent) found; /* the extent lists that those add up to */
};

static bool init_dilator(qg_dilator *g) {
    g->kernels = QG_DISPATCH(g->config->instruction_set, qg_dilation_kernels);
    g->width = g->size + 2 * g->border;
    g->area = (size_t)g->width * (size_t)g->width;
    g->row = PAIR * (size_t)g->width;
    g->rows = g->row * (size_t)g->size;
    for (int32_t i = 0; i < g->window->width * g->window->width; i++)
        g->has_forbidden |= g->window->columns[i] && g->window->columns[i]->forbidden.first;
    g->reach = QG_ZEROS(g->arena, int32_t, (size_t)g->border + 1);
    g->zeros = QG_ZEROS(g->arena, uint32_t, (size_t)g->size * (size_t)g->size);
    g->lists = QG_NEW(g->arena, qg_extent_list, g->area);
    g->heads = QG_ZEROS(g->arena, qg_extent, 1 + g->area);
    for (int i = 0; i < 2; i++) g->differs[i] = QG_NEW(g->arena, int32_t, g->rows);
    for (int i = 0; i < 3; i++) {
        int32_t *layer = QG_ZEROS(g->arena, int32_t, PAIR * g->area + 2 * g->row);
        if (g->arena->failed) return false;
        g->work[i] = layer + g->row;
    }
    g->heads++; /* The kernels read one number before the first. */
    for (int32_t i = 0; i <= g->border; i++)
        while (qg_cell_is_within(i, g->reach[i] + 1, g->config->radius)) g->reach[i]++;
    return true;
}

qg_clearance qg_clearance_make(const qg_window *window, int32_t range, const qg_bake_config *config,
                               qg_arena *arena) {
    const int32_t border = qg_cells_within(config->radius);
    uint32_t bits = LEAST_BITS;
    while (bits < QG_TILE_BITS && 1 << bits < 2 * border) bits++;
    const uint32_t cells = (uint32_t)(QG_TILE_CELLS + 2 * range),
                   across = ((cells - 1) >> bits) + 1;
    qg_dilated_block *blocks = QG_ZEROS(arena, qg_dilated_block, (size_t)across * across);
    qg_dilator *g = QG_NEW(arena, qg_dilator, 1);
    if (!blocks || !g) return (qg_clearance){0};
    *g = (qg_dilator){
        .window = window, .config = config, .arena = arena, .size = 1 << bits, .border = border};
    if (!init_dilator(g)) return (qg_clearance){0};
    const int32_t first = window->width / 2 * QG_TILE_CELLS - range;
    return (qg_clearance){window->x * QG_TILE_CELLS + first,
                          window->z * QG_TILE_CELLS + first,
                          cells,
                          bits,
                          across,
                          blocks,
                          g};
}

/* Finds the solid extent lists of `count` cells of a row, all in one tile. */
static void gather_row(const qg_window *window, int32_t x, int32_t z, int32_t count,
                       qg_extent_list *out) {
    const qg_column_ref place = qg_window_cell(window, x, z);
    if (!place.columns || !place.columns->solid.first) {
        for (int32_t i = 0; i < count; i++) out[i] = qg_no_extents();
        return;
    }
    const uint32_t *first = qg_extent_grid_entry(&place.columns->solid, place.cell);
    const qg_extent *extents = place.columns->solid.extents;
    for (int32_t i = 0; i < count; i++) out[i] = extents + first[i];
}

static void gather(qg_dilator *g, int32_t x, int32_t z) {
    for (int32_t i = 0, count; i < g->width; i += count) {
        count = qg_min(g->width - i, QG_TILE_CELLS - ((x + i) & (QG_TILE_CELLS - 1)));
        for (int32_t k = 0; k < g->width; k++)
            gather_row(g->window, x + i, z + k, count, g->lists + (k * g->width + i));
    }
}

static bool is_uniform(const qg_dilator *g) {
    return memcmp(g->lists, g->lists + 1, (g->area - 1) * sizeof(qg_extent_list)) == 0;
}

static size_t length_of(qg_extent_list list) {
    size_t length = 0;
    while (list[length].low != QG_HEIGHT_LIMIT) length++;
    return length;
}

/* Where every cell has the same extent list, dilating sideways changes nothing. */
static qg_dilated_block dilate_uniform(const qg_dilator *g, qg_extent_list list) {
    const size_t length = length_of(list);
    qg_extent *tall = QG_COPY(g->arena, qg_extent, list, length + 1);
    for (size_t i = 0; tall && i < length; i++) tall[i].low -= g->config->height;
    return (qg_dilated_block){g->zeros, tall};
}

/* Moves each extent list past its first span if that starts below `cut`, and returns the lowest top
 * that is left. */
static int32_t skip_below(const qg_dilator *g, int32_t cut) {
    qg_extent_list *restrict lists = g->lists;
    qg_extent *restrict heads = g->heads;
    for (size_t i = 0, area = g->area; i < area; i++) {
        lists[i] += heads[i].low < cut;
        heads[i] = *lists[i];
    }
    return g->kernels.lowest_top((const int32_t *)heads, PAIR * g->area);
}

/* Gives the greatest of `centre` and of the cells of `sides` that are `stride` before and after, in
 * all rows but `skipped` at each end. The result overwrites neither, nor `kept`. */
static const int32_t *dilate_step(const qg_dilator *g, const int32_t *centre, const int32_t *sides,
                                  size_t stride, int32_t skipped, const int32_t *kept) {
    int32_t *const *spare = g->work;
    while (*spare == centre || *spare == kept) spare++;
    const size_t first = (size_t)skipped * g->row;
    g->kernels.maximum_of_three(*spare + first, centre + first, sides + first - stride,
                                sides + first + stride, PAIR * g->area - 2 * first);
    return *spare;
}

/* Dilates `work[0]`, going from the disc's outermost column in to its middle, and returns the
 * block's own rows. What wraps round the end of a row stays in the border. */
static const int32_t *dilate_by_disc(const qg_dilator *g) {
    const int32_t *tall = g->work[0], *disc = NULL;
    for (int32_t i = g->border, reach = 0; i >= 0; i--) {
        while (reach < g->reach[i]) tall = dilate_step(g, tall, tall, g->row, ++reach, disc);
        disc = disc ? dilate_step(g, tall, disc, PAIR, g->border, disc) : tall;
    }
    return disc + (size_t)g->border * g->row;
}

/* Fills `layers` and `differs`. False if memory runs out. */
static bool dilate_layers(qg_dilator *g) {
    const int32_t height = g->config->height;
    g->layers.count = 0;
    for (int i = 0; i < 2; i++) memset(g->differs[i], 0, g->rows * sizeof(int32_t));
    memset(g->heads, 0, g->area * sizeof *g->heads);
    for (int32_t top = skip_below(g, 0); top < QG_HEIGHT_LIMIT; top = skip_below(g, top + height)) {
        if (!QG_RESERVE(g->arena, &g->layers, g->rows)) return false;
        g->kernels.extract_layer(g->work[0], (const int32_t *)g->heads, PAIR * g->area,
                                 top + height, height);
        const int32_t *layer = dilate_by_disc(g);
        g->kernels.mark_changes(g->differs[0], layer, layer - PAIR, g->rows);
        g->kernels.mark_changes(g->differs[1], layer, layer - g->row, g->rows);
        memcpy(g->layers.items + g->layers.count, layer, g->rows * sizeof *layer);
        g->layers.count += (uint32_t)g->rows;
    }
    return true;
}

/* Each layer starts above all those before it, so a cell's extent list is its layers in order.
 * `pair` is the cell's place in them. Returns the extent list's end. */
static qg_extent *list_from_layers(const qg_dilator *g, size_t pair, qg_extent *first) {
    const int32_t *layers = g->layers.items;
    qg_extent *end = first;
    for (size_t i = pair; i < g->layers.count; i += g->rows)
        if (layers[i] != NOTHING)
            end = qg_extents_add(first, end, (qg_extent){-layers[i], layers[i + 1]});
    *end = QG_EXTENTS_END;
    return end + 1;
}

/* A cell that is like one before it shares its extent list. */
static qg_dilated_block lists_from_layers(qg_dilator *g) {
    const size_t size = (size_t)g->size;
    uint32_t *const first = QG_NEW(g->arena, uint32_t, size * size);
    if (!first || !QG_RESERVE(g->arena, &g->found, size * size * (g->layers.count / g->rows + 1)))
        return (qg_dilated_block){0};
    const int32_t *along_x = g->differs[0], *along_z = g->differs[1];
    qg_extent *const found = g->found.items, *end = found;
    for (size_t z = 0, cell = 0; z < size; z++)
        for (size_t x = 0, i = z * g->row + PAIR * (size_t)g->border; x < size;
             x++, cell++, i += PAIR) {
            if (z > 0 && !(along_z[i] | along_z[i + 1])) {
                first[cell] = first[cell - size];
            } else if (x > 0 && !(along_x[i] | along_x[i + 1])) {
                first[cell] = first[cell - 1];
            } else {
                first[cell] = (uint32_t)(end - found);
                end = list_from_layers(g, i, end);
            }
        }
    return (qg_dilated_block){first, QG_COPY(g->arena, qg_extent, found, (size_t)(end - found))};
}

static qg_extent_list forbidden_in(const qg_dilator *g, int32_t x, int32_t z, int32_t cell) {
    const qg_column_ref c = qg_window_cell(g->window, x + cell % g->size, z + cell / g->size);
    return c.columns ? qg_extents_at(&c.columns->forbidden, c.cell) : qg_no_extents();
}

/* Returns a cell's list from pinches.h, which is empty unless the cell is pinched. */
static qg_extent_list pinched_in(const qg_dilator *g, int32_t x, int32_t z, int32_t cell) {
    const qg_column_ref c =
        qg_window_cell(g->window, x + (cell & (g->size - 1)), z + cell / g->size);
    return c.columns ? qg_extents_at(&c.columns->pinched, c.cell) : qg_no_extents();
}

/* Gives the block's pinched cells their own lists, in place of those from whole columns. */
static qg_dilated_block apply_pinches(const qg_dilator *g, qg_dilated_block block, int32_t x,
                                      int32_t z) {
    const int32_t cells = g->size * g->size;
    size_t added = 0;
    uint32_t last = 0;
    for (int32_t cell = 0; cell < cells; cell++) {
        const size_t length = length_of(g->lists[cell] = pinched_in(g, x, z, cell));
        added += length + (length > 0);
        if (block.first[cell] > last) last = block.first[cell];
    }
    if (added == 0) return block;
    size_t count = last + length_of(block.extents + last) + 1;
    uint32_t *first = QG_COPY(g->arena, uint32_t, block.first, (size_t)cells);
    qg_extent *extents = QG_NEW(g->arena, qg_extent, count + added);
    if (!first || !extents) return (qg_dilated_block){0};
    memcpy(extents, block.extents, count * sizeof *extents);
    for (int32_t cell = 0; cell < cells; cell++) {
        const size_t length = length_of(g->lists[cell]);
        if (length == 0) continue;
        first[cell] = (uint32_t)count;
        memcpy(extents + count, g->lists[cell], (length + 1) * sizeof *extents);
        count += length + 1;
    }
    return (qg_dilated_block){first, extents};
}

/* A volume that forbids links is solid to them. It is not dilated sideways. */
static qg_dilated_block add_forbidden(const qg_dilator *g, qg_dilated_block block, int32_t x,
                                      int32_t z) {
    const int32_t cells = g->size * g->size;
    size_t forbidden = 0, solid = 0;
    for (int32_t cell = 0; cell < cells; cell++) {
        forbidden += length_of(forbidden_in(g, x, z, cell));
        solid += length_of(block.extents + block.first[cell]) + 1;
    }
    if (forbidden == 0) return block;
    uint32_t *first = QG_NEW(g->arena, uint32_t, (size_t)cells);
    qg_extent *const extents = QG_NEW(g->arena, qg_extent, forbidden + solid), *end = extents;
    if (!first || !extents) return (qg_dilated_block){0};
    for (int32_t cell = 0; cell < cells; cell++) {
        first[cell] = (uint32_t)(end - extents);
        qg_extent_list a = block.extents + block.first[cell], b = forbidden_in(g, x, z, cell);
        while (a->low != QG_HEIGHT_LIMIT || b->low != QG_HEIGHT_LIMIT)
            end = qg_extents_add(extents + first[cell], end, a->low <= b->low ? *a++ : *b++);
        *end++ = QG_EXTENTS_END;
    }
    return (qg_dilated_block){first, extents};
}

qg_dilated_block qg_dilate_block(const qg_clearance *c, uint32_t i, uint32_t k) {
    qg_dilator *g = c->dilator;
    const int32_t x = c->x + (int32_t)i, z = c->z + (int32_t)k;
    gather(g, x - g->border, z - g->border);
    qg_dilated_block block = {0};
    if (is_uniform(g)) {
        block = dilate_uniform(g, g->lists[0]);
    } else if (dilate_layers(g)) {
        block = lists_from_layers(g);
        if (block.extents) block = apply_pinches(g, block, x, z);
    }
    if (block.extents && g->has_forbidden) block = add_forbidden(g, block, x, z);
    return block.extents ? block : (qg_dilated_block){g->zeros, qg_solid_extents()};
}
