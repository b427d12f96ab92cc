/* blocks.c: dilates the solids of one block by the body, for the reason that solid_columns.h gives.
 *
 * The spans in and around the block are peeled off in layers, from the bottom up: a layer is all
 * that start less than the body's height above the lowest top that is left. Made taller by the
 * body, the spans of a layer all overlap. So the union of any of them is their least bottom and
 * greatest top, and dilating a layer sideways is a maximum over plain arrays of numbers.
 *
 *              ####  2           A disc is made of rows:             # # #
 *        ####  ####              dilate along z, then x; add       # # + # #
 *     ...####............        the layer dilated twice along     # + + + #
 *     #######  ####  1           z; and dilate along x again.      # # + # #
 *     #######  ####                                                  # # #
 *
 * A layer is first dilated by the disc's core (+), and then by one more cell all round. Where even
 * the core fits only through a groove a few cells wide, whole cells cannot tell whether the body
 * does, and the cells there are passed to pinches.h if it leads anywhere (grooves.h). */
#include "baker/link/blocks.h"

#include "baker/link/grooves.h"

#include <string.h>

enum { SIZE = QG_BLOCK_CELLS };
/* Numbers from one dilated plane to the next. At a power of two, a cell's layers would all compete
 * for one set of the processor's cache. */
enum { DILATED_STRIDE = QG_BLOCK_AREA + 16 };

/* A layer is a pair of planes. Bottoms are negated, so that dilating takes the greatest of both. */
enum { DEPTHS, TOPS };
typedef struct layer {
    int32_t *planes[2];
} layer;

typedef QG_LIST(int32_t) cut_list;

struct qg_block_builder {
    const qg_spans *spans;
    const qg_bake_config *config;
    qg_dilation_kernels kernels;
    qg_pinches *pinches;
    qg_arena *scratch;
    int32_t border, width; /* cells: around the block; along a side of a plane */
    size_t area, stride;   /* numbers in a plane; from one plane to the next */
    int32_t core;          /* cells from the middle of the disc's core to its side */
    int32_t *reach;        /* by a column of the core, from its middle: half its length */

    /* The rest is for the current block. */
    int32_t x, z;            /* its least cell in the tile */
    cut_list cuts;           /* by layer: the height below which its spans start */
    int32_t *layers;         /* the layers; then the same, dilated and with no border */
    layer cores[2];          /* the last two layers, dilated by the core */
    qg_extent layer_rows[2]; /* the rows in which those two have spans */
    int32_t *work[3];
    int32_t *highest; /* the greatest top of the cores so far */
    int32_t *level;   /* the same, raised over whatever leaves no gap above it */
    qg_groove_search grooves;
    qg_changes solid_changes, blocked_changes;
    qg_block_lists lists;
};

int32_t qg_block_border(const qg_bake_config *config) {
    return qg_core_reach(config, 0) + qg_groove_reach(config) + QG_PINCH_SPREAD;
}

qg_block_builder *qg_block_builder_make(const qg_spans *spans, const qg_bake_config *config,
                                        qg_pinches *pinches, qg_arena *scratch) {
    qg_block_builder *b = QG_ZEROS(scratch, qg_block_builder, 1);
    if (!b) return NULL;
    b->spans = spans;
    b->config = config;
    b->kernels = QG_DISPATCH(config->instruction_set, qg_dilation_kernels);
    b->pinches = pinches;
    b->scratch = scratch;
    b->border = qg_block_border(config);
    b->width = SIZE + 2 * b->border;
    b->area = (size_t)b->width * (size_t)b->width;
    b->stride = (b->area / QG_MAX_LANES + 3) * QG_MAX_LANES;
    b->core = qg_core_reach(config, 0);
    b->reach = QG_ZEROS(scratch, int32_t, (size_t)b->core + 1);
    b->grooves = qg_groove_search_make(config, b->width, scratch);
    int32_t **const planes[] = {&b->cores[0].planes[0],
                                &b->cores[0].planes[1],
                                &b->cores[1].planes[0],
                                &b->cores[1].planes[1],
                                &b->work[0],
                                &b->work[1],
                                &b->work[2],
                                &b->highest,
                                &b->level};
    const size_t count = sizeof planes / sizeof *planes;
    int32_t *all = QG_ZEROS(scratch, int32_t, count * b->stride + QG_MAX_LANES);
    if (scratch->failed) return NULL;
    for (size_t i = 0; i < count; i++) *planes[i] = all + QG_MAX_LANES + i * b->stride;
    b->grooves.level = b->level;
    for (int32_t i = 0; i <= b->core; i++) b->reach[i] = qg_core_reach(config, i);
    return b;
}

/* ---- Peeling ---- */

static layer solid_layer(const qg_block_builder *b, uint32_t index) {
    int32_t *first = b->layers + QG_MAX_LANES + 2 * b->stride * index;
    return (layer){{first, first + b->stride}};
}

static layer dilated_layer(const qg_block_builder *b, uint32_t index) {
    int32_t *first = solid_layer(b, b->cuts.count).planes[0] + (size_t)2 * DILATED_STRIDE * index;
    return (layer){{first, first + DILATED_STRIDE}};
}

/* Returns the part of a plane that the tile's grid covers, along the axis on which the block starts
 * at `start`. Beyond it, columns count as empty. */
static qg_extent part_in_grid(const qg_block_builder *b, int32_t start) {
    const int32_t first = start + b->config->margin - b->border;
    return (qg_extent){qg_max(-first, 0), qg_min(b->config->width - first, b->width)};
}

/* Returns the entry of `spans->first` for cell (i, k) of a plane. */
static const uint32_t *first_span(const qg_block_builder *b, int32_t i, int32_t k) {
    const int32_t shift = b->config->margin - b->border;
    return b->spans->first + ((b->z + shift + k) * b->config->width + b->x + shift + i);
}

/* Returns the columns that the current block depends on. */
static qg_span_patch patch_of(const qg_block_builder *b) {
    const qg_extent across = part_in_grid(b, b->x), rows = part_in_grid(b, b->z);
    return (qg_span_patch){b->spans, first_span(b, across.low, rows.low), across.high - across.low,
                           rows.high - rows.low};
}

/* Ground that is one sheet is one layer however far it climbs, because the spans under any disc
 * still overlap in a chain. */
static bool find_cuts(qg_block_builder *b, const qg_span_patch *patch) {
    b->cuts.count = 0;
    if (b->kernels.is_one_sheet(patch, b->config->height))
        return QG_APPEND(b->scratch, &b->cuts, QG_HEIGHT_LIMIT);
    for (int32_t cut = -QG_HEIGHT_LIMIT;;) {
        const int32_t top = b->kernels.lowest_top(patch, cut);
        if (top == QG_HEIGHT_LIMIT) return true;
        cut = top + b->config->height;
        if (!QG_APPEND(b->scratch, &b->cuts, cut)) return false;
    }
}

/* The gap above a span is at least the body's height, so no two of a column are in one layer. */
static bool peel_layers(qg_block_builder *b, const qg_span_patch *patch) {
    const qg_extent across = part_in_grid(b, b->x), rows = part_in_grid(b, b->z);
    const uint32_t count = b->cuts.count;
    const size_t row_spans = (size_t)b->width * count + QG_MAX_LANES;
    b->layers = QG_NEW(b->scratch, int32_t,
                       QG_MAX_LANES + 2 * (b->stride + DILATED_STRIDE) * count + row_spans);
    if (!b->layers) return false;
    int32_t *first = solid_layer(b, 0).planes[0];
    const qg_layer_planes target = {first + (rows.low * b->width + across.low),
                                    b->width,
                                    (int32_t)b->stride,
                                    b->cuts.items,
                                    count,
                                    dilated_layer(b, count).planes[0]};
    b->kernels.fill(first, QG_NOTHING, 2 * b->stride * count);
    b->kernels.peel(patch, &target);
    return true;
}

/* ---- Dilating ---- */

/* Sets `out` to the greatest of `centre` and of the cells of `sides` that are `step` before and
 * after, in all rows but `skipped` at each end. What wraps round the end of a row stays in the
 * border. */
static void dilate_step(const qg_block_builder *b, int32_t *out, const int32_t *centre,
                        const int32_t *sides, size_t step, int32_t skipped) {
    const size_t first = (size_t)skipped * (size_t)b->width;
    b->kernels.maximum_of_three(out + first, centre + first, sides + first - step,
                                sides + first + step, b->area - 2 * first);
}

static int32_t *spare_plane(const qg_block_builder *b, const int32_t *one, const int32_t *other) {
    int32_t *const *spare = b->work;
    while (*spare == one || *spare == other) spare++;
    return *spare;
}

/* Goes from the core's outermost column in to its middle. */
static void dilate_by_core(const qg_block_builder *b, int32_t *out, const int32_t *plane) {
    const int32_t *tall = plane, *wide = NULL;
    if (b->core == 0) memcpy(out, plane, b->area * sizeof *out);
    for (int32_t i = b->core, reach = 0; i >= 0; i--) {
        while (reach < b->reach[i]) {
            int32_t *taller = spare_plane(b, tall, wide);
            dilate_step(b, taller, tall, tall, (size_t)b->width, ++reach);
            tall = taller;
        }
        if (!wide) {
            wide = tall;
            continue;
        }
        int32_t *wider = i == 0 ? out : spare_plane(b, tall, wide);
        dilate_step(b, wider, tall, wide, 1, b->core);
        wide = wider;
    }
}

/* Returns a range of a plane's rows, widened by `spread`, as rows of the block. The result goes at
 * most `outside` rows beyond the block. */
static qg_extent rows_of_block(const qg_block_builder *b, qg_extent rows, int32_t spread,
                               int32_t outside) {
    return (qg_extent){qg_max(rows.low - spread - b->border, -outside),
                       qg_min(rows.high + spread - b->border, SIZE + outside)};
}

static void dilate_layer(qg_block_builder *b, uint32_t index) {
    const layer solid = solid_layer(b, index), core = b->cores[index & 1],
                dilated = dilated_layer(b, index);
    const size_t width = (size_t)b->width, first = (size_t)b->border * (width + 1);
    for (int plane = DEPTHS; plane <= TOPS; plane++) {
        dilate_by_core(b, core.planes[plane], solid.planes[plane]);
        b->kernels.maximum_of_nine(dilated.planes[plane], core.planes[plane] + first, width);
    }
    const qg_extent cells = b->kernels.occupied_range(solid.planes[TOPS], (int32_t)b->area),
                    rows = {cells.low / b->width, (cells.high - 1) / b->width + 1};
    b->layer_rows[index & 1] = rows;
    b->kernels.mark_changes(&b->solid_changes, solid.planes[0] + first, solid.planes[1] + first,
                            width, rows_of_block(b, rows, 1, 0));
    b->kernels.mark_changes(&b->blocked_changes, dilated.planes[0], dilated.planes[1], SIZE,
                            rows_of_block(b, rows, b->core + 2, 0));
}

/* ---- Grooves ---- */

/* Marks the grooves of one layer, once the next is dilated too. */
static void mark_grooves(const qg_block_builder *b, uint32_t index) {
    const layer core = b->cores[index & 1],
                next = b->cores[(index + (index + 1 < b->cuts.count)) & 1];
    const int32_t greatest =
        b->kernels.stack_layer(b->highest, b->level, core.planes[TOPS], next.planes[DEPTHS],
                               next.planes[TOPS], b->config->height, b->area);
    /* A groove is on the layer's core, or in a hole that is at most two cells from it. */
    const qg_extent rows = rows_of_block(b, b->layer_rows[index & 1], b->core + 2, QG_PINCH_SPREAD),
                    cells = {(rows.low + b->border) * b->width, (rows.high + b->border) * b->width};
    if (rows.low >= rows.high) return;
    const uint32_t count = b->kernels.find_grooves(&b->grooves, cells, greatest);
    const qg_groove_layer planes = {b->config,
                                    &b->kernels,
                                    &b->grooves,
                                    qg_groove_reach(b->config),
                                    core.planes[DEPTHS],
                                    core.planes[TOPS],
                                    solid_layer(b, index).planes[DEPTHS],
                                    2 * b->stride,
                                    b->cuts.count - index};
    const int32_t least = b->border - QG_PINCH_SPREAD, end = b->width - least;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cell = (int32_t)b->grooves.found[i], x = cell % b->width, z = cell / b->width;
        if (x < least || x >= end) continue;
        const qg_extent heights = qg_heights_through(&planes, cell);
        if (heights.low < heights.high)
            qg_mark_pinch(b->pinches, x - b->border, z - b->border, QG_PINCH_SPREAD, heights);
    }
}

static void dilate_layers(qg_block_builder *b) {
    memset(&b->solid_changes, 0, sizeof b->solid_changes);
    memset(&b->blocked_changes, 0, sizeof b->blocked_changes);
    b->kernels.fill(b->highest, QG_NOTHING, b->area);
    for (uint32_t i = 0; i <= b->cuts.count; i++) {
        if (i < b->cuts.count) dilate_layer(b, i);
        if (i > 0 && !b->config->is_coarse) mark_grooves(b, i - 1);
    }
}

/* ---- From layers to lists ---- */

/* A cell needs a list of its own if it is unlike both of the cells before it. */
static void find_sharing(const qg_changes *changes, qg_sharing *out) {
    for (int32_t z = 0; z < SIZE; z++) {
        const uint32_t along_x = changes->along_x[z] | 1,
                       along_z = z == 0 ? UINT32_MAX : changes->along_z[z];
        out->own[z] = along_x & along_z;
        out->along_x[z] = ~along_x & along_z;
    }
}

/* These two write a cell's list at `out`, and return how many extents it has. */
static inline size_t list_spans(const qg_spans *spans, const uint32_t *first, qg_extent *out) {
    const size_t start = first[0], count = first[1] - start;
    size_t i = 0;
    /* The spans' padding makes it safe to read one even from an empty column. */
    do out[i] = (qg_extent){spans->low[start + i], spans->high[start + i]};
    while (++i < count);
    return count;
}

/* Each layer starts above all those before it, so a cell's list is its layers in order. Whether one
 * starts a new extent is hard to predict, so the loop has no branch. */
static inline size_t list_layers(const int32_t *cell, uint32_t layers, int32_t height,
                                 qg_extent *out) {
    if (layers == 1) {
        *out = (qg_extent){-cell[0] - height, cell[DILATED_STRIDE]};
        return out->high != QG_NOTHING;
    }
    size_t count = 0;
    for (int32_t high = QG_NOTHING; layers > 0; layers--, cell += (size_t)2 * DILATED_STRIDE) {
        const int32_t low = -cell[0] - height, top = cell[DILATED_STRIDE];
        out[count].low = low;
        count += (low >= high) & (top != QG_NOTHING);
        out[count - (count > 0)].high = high = qg_max(high, top);
    }
    return count;
}

/* Lists the solid or the blocked heights of the block. */
static inline void list_cells(qg_block_builder *b, bool is_solid) {
    qg_list_grid *grid = is_solid ? &b->lists.solid : &b->lists.blocked;
    find_sharing(is_solid ? &b->solid_changes : &b->blocked_changes, &grid->sharing);
    const qg_spans spans = *b->spans;
    const uint32_t layers = b->cuts.count;
    const int32_t height = b->config->height;
    qg_extent *const extents = grid->lists.items;
    size_t place = 0;
    for (int32_t z = 0; z < SIZE; z++) {
        const uint32_t *first = first_span(b, b->border, b->border + z);
        const int32_t *cells = dilated_layer(b, 0).planes[0] + (ptrdiff_t)z * SIZE;
        for (uint32_t bits = grid->sharing.own[z]; bits; bits &= bits - 1) {
            const uint32_t x = qg_lowest_bit(bits);
            place += is_solid ? list_spans(&spans, first + x, extents + place)
                              : list_layers(cells + x, layers, height, extents + place);
            extents[place++] = QG_EXTENTS_END;
        }
    }
    grid->lists.count = (uint32_t)place;
}

/* Makes room in a grid for a list of each layer in each cell. With no layers, that completes it. */
static bool start_grid(const qg_block_builder *b, qg_list_grid *grid) {
    grid->lists.count = 0;
    if (b->cuts.count > 0)
        return QG_RESERVE(b->scratch, &grid->lists, QG_BLOCK_AREA * ((size_t)b->cuts.count + 1));
    find_sharing(&(qg_changes){0}, &grid->sharing);
    return QG_APPEND(b->scratch, &grid->lists, QG_EXTENTS_END);
}

qg_block_lists *qg_build_block(qg_block_builder *b, int32_t x, int32_t z) {
    b->x = x;
    b->z = z;
    const qg_span_patch patch = patch_of(b);
    if (!find_cuts(b, &patch) || !start_grid(b, &b->lists.solid) ||
        !start_grid(b, &b->lists.blocked))
        return NULL;
    if (b->cuts.count == 0) return &b->lists;
    const qg_arena_mark mark = qg_arena_get_mark(b->scratch);
    if (!peel_layers(b, &patch)) return NULL;
    dilate_layers(b);
    list_cells(b, true);
    list_cells(b, false);
    qg_arena_rewind(b->scratch, mark);
    return &b->lists;
}
