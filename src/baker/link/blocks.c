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
 * does, and the cells there are passed to pinches.h. */
#include "baker/link/blocks.h"

#include "baker/link/dilation.h"

#include <string.h>

enum { SIZE = QG_BLOCK_CELLS, CELLS = SIZE * SIZE };
enum { GROOVE_REACH = 3 }; /* cells to each side that are read to judge a groove */

/* A layer is a pair of planes. Bottoms are negated, so that dilating takes the greatest of both. */
enum { DEPTHS, TOPS };
typedef struct layer {
    int32_t *planes[2];
} layer;

struct qg_block_builder {
    const qg_spans *spans;
    const qg_bake_config *config;
    qg_dilation_kernels kernels;
    qg_pinches *pinches;
    qg_arena *memory, *scratch;
    int32_t border, width; /* cells: around the block; along a side of a plane */
    size_t area, stride;   /* numbers in a plane; from one plane to the next */
    int32_t core;          /* cells from the middle of the disc's core to its side */
    int32_t depth;         /* height units; a shallower groove is not worth fine detail */
    int32_t *reach;        /* by a column of the core, from its middle: half its length */

    /* The rest is for the current block. */
    int32_t x, z;          /* its least cell in the tile */
    qg_extent *row_spans;  /* by row of a plane: a range of spans */
    QG_LIST(int32_t) cuts; /* by layer: the height below which its spans start */
    QG_LIST(int32_t) heap; /* by layer: the planes of its spans, and then of those dilated */
    layer cores[2];        /* the last two layers, dilated by the core */
    int32_t *work[3];
    int32_t *highest; /* the greatest top of the cores so far */
    int32_t *level;   /* the same, raised over whatever leaves no gap above it */
    uint32_t *grooves;
    qg_changes solid_changes, blocked_changes;
    uint16_t column_of[CELLS];
    QG_LIST(qg_column) columns;
    QG_LIST(qg_extent) extents;
};

static int32_t core_of(const qg_bake_config *config) {
    return qg_cells_within(qg_swept_radius(config)) - 1;
}

int32_t qg_block_border(const qg_bake_config *config) {
    return core_of(config) + GROOVE_REACH + QG_PINCH_SPREAD;
}

qg_block_builder *qg_block_builder_make(const qg_spans *spans, const qg_bake_config *config,
                                        qg_pinches *pinches, qg_arena *memory, qg_arena *scratch) {
    qg_block_builder *b = QG_ZEROS(scratch, qg_block_builder, 1);
    if (!b) return NULL;
    b->spans = spans;
    b->config = config;
    b->kernels = QG_DISPATCH(config->instruction_set, qg_dilation_kernels);
    b->pinches = pinches;
    b->memory = memory;
    b->scratch = scratch;
    b->border = qg_block_border(config);
    b->width = SIZE + 2 * b->border;
    b->area = (size_t)b->width * (size_t)b->width;
    b->stride = (b->area / QG_MAX_LANES + 3) * QG_MAX_LANES;
    b->core = core_of(config);
    b->depth = config->height * 7 / 8;
    b->reach = QG_ZEROS(scratch, int32_t, (size_t)b->core + 1);
    b->row_spans = QG_NEW(scratch, qg_extent, (size_t)b->width);
    b->grooves = QG_NEW(scratch, uint32_t, b->area);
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
    b->reach[0] = b->core;
    for (int32_t i = 1; i <= b->core; i++)
        while (qg_cell_is_within(i + 1, b->reach[i] + 2, qg_swept_radius(config))) b->reach[i]++;
    return b;
}

/* ---- Peeling ---- */

static layer solid_layer(const qg_block_builder *b, uint32_t index) {
    int32_t *first = b->heap.items + QG_MAX_LANES + 4 * b->stride * index;
    return (layer){{first, first + b->stride}};
}

static layer dilated_layer(const qg_block_builder *b, uint32_t index) {
    int32_t *first = solid_layer(b, index).planes[0] + 2 * b->stride;
    return (layer){{first, first + b->stride}};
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

static bool find_cuts(qg_block_builder *b, qg_extent across, qg_extent rows) {
    for (int32_t k = rows.low; k < rows.high; k++)
        b->row_spans[k] = (qg_extent){(int32_t)*first_span(b, across.low, k),
                                      (int32_t)*first_span(b, across.high, k)};
    b->cuts.count = 0;
    for (int32_t cut = -QG_HEIGHT_LIMIT;;) {
        const int32_t top = b->kernels.lowest_top(b->spans, b->row_spans + rows.low,
                                                  (size_t)(rows.high - rows.low), cut);
        if (top == QG_HEIGHT_LIMIT) return true;
        cut = top + b->config->height;
        if (!QG_APPEND(b->scratch, &b->cuts, cut)) return false;
    }
}

/* Copies the spans of one row into their layers. The gap above a span is at least the body's
 * height, so no two of a column are in one layer. */
static void peel_row(const qg_block_builder *b, qg_extent across, int32_t k) {
    const uint32_t *first = first_span(b, across.low, k);
    const int32_t *low = b->spans->low, *high = b->spans->high, *cuts = b->cuts.items;
    const size_t stride = b->stride;
    int32_t *cell = solid_layer(b, 0).planes[DEPTHS] + (k * b->width + across.low);
    uint32_t s = first[0];
    for (int32_t i = 0; i < across.high - across.low; i++, cell++)
        for (size_t index = 0, end = first[i + 1]; s < end; s++, index++) {
            while (low[s] >= cuts[index]) index++;
            cell[4 * stride * index] = -low[s];
            cell[4 * stride * index + stride] = high[s];
        }
}

static bool peel_layers(qg_block_builder *b) {
    const qg_extent across = part_in_grid(b, b->x), rows = part_in_grid(b, b->z);
    if (!find_cuts(b, across, rows) ||
        !QG_RESERVE(b->scratch, &b->heap, 4 * b->stride * b->cuts.count + QG_MAX_LANES))
        return false;
    for (uint32_t i = 0; i < b->cuts.count; i++)
        b->kernels.fill(solid_layer(b, i).planes[0], QG_NOTHING, 2 * b->stride);
    for (int32_t k = rows.low; k < rows.high; k++) peel_row(b, across, k);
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

static void dilate_layer(qg_block_builder *b, uint32_t index) {
    const layer solid = solid_layer(b, index), core = b->cores[index & 1],
                dilated = dilated_layer(b, index);
    for (int plane = DEPTHS; plane <= TOPS; plane++) {
        dilate_by_core(b, core.planes[plane], solid.planes[plane]);
        dilate_step(b, b->work[0], core.planes[plane], core.planes[plane], 1, b->border - 2);
        dilate_step(b, dilated.planes[plane], b->work[0], b->work[0], (size_t)b->width,
                    b->border - 1);
    }
    const size_t width = (size_t)b->width, first = (size_t)b->border * (width + 1);
    b->kernels.mark_changes(&b->solid_changes, solid.planes[0] + first, solid.planes[1] + first,
                            width);
    b->kernels.mark_changes(&b->blocked_changes, dilated.planes[0] + first,
                            dilated.planes[1] + first, width);
}

/* ---- Grooves ---- */

/* Returns the highest that the feet can be in a cell, under its spans from layer `index` on. */
static int32_t ceiling_from(const qg_block_builder *b, uint32_t index, int32_t cell) {
    for (; index < b->cuts.count; index++) {
        const int32_t depth = solid_layer(b, index).planes[DEPTHS][cell];
        if (depth != QG_NOTHING) return -depth - b->config->height;
    }
    return QG_HEIGHT_LIMIT;
}

/* Returns the height of the sides of the groove at `cell`, if the body might pass through it, or
 * else QG_NOTHING. It might pass along it over a sill, or if layer `index` has a hole there, up
 * it. A mere corner leads nowhere, and has walls at one end only. Where a groove has a level floor,
 * erosion has already found whether the body fits, and pinches.c looks at the mesh. */
static int32_t passable_groove(const qg_block_builder *b, uint32_t index, int32_t cell) {
    const int32_t *tops = b->cores[index & 1].planes[TOPS], *level = b->level + cell,
                  width = b->width;
    const int32_t steps[4] = {1, width + 1, width, width - 1}, deep = *level + b->depth;
    const bool is_hole = tops[cell] == QG_NOTHING;
    int32_t found = QG_NOTHING;
    for (int i = 0; i < 4; i++) {
        const ptrdiff_t aside = steps[i], along = steps[i ^ 2];
        const int32_t sides = qg_min(qg_max(level[-aside], level[-2 * aside]),
                                     qg_max(level[aside], level[2 * aside]));
        if (sides <= deep) continue;
        const bool is_open = qg_max(level[-2 * along], level[2 * along]) <= deep;
        if (is_hole) {
            const bool is_shaft = qg_max(level[-2 * along], level[-3 * along]) > deep &&
                                  qg_max(level[2 * along], level[3 * along]) > deep;
            if ((!is_open && !is_shaft) || ceiling_from(b, index, cell) < sides ||
                qg_max(tops[cell - 2 * aside], tops[cell + 2 * aside]) == QG_NOTHING)
                continue;
        } else if (!is_open ||
                   qg_min(level[-3 * along], level[3 * along]) >= *level - b->config->max_rise) {
            continue;
        }
        found = qg_max(found, sides);
    }
    return found;
}

/* Marks the grooves of one layer, once the next is dilated too. */
static void mark_grooves(const qg_block_builder *b, uint32_t index) {
    const int32_t *tops = b->cores[index & 1].planes[TOPS];
    const layer next = b->cores[(index + (index + 1 < b->cuts.count)) & 1];
    b->kernels.stack_layer(b->highest, b->level, tops, next.planes[DEPTHS], next.planes[TOPS],
                           b->config->height, b->area);
    const int32_t least = b->border - QG_PINCH_SPREAD, end = b->width - least;
    const uint32_t count =
        b->kernels.find_grooves(b->grooves, b->level, (uint32_t)(least * b->width),
                                (uint32_t)(end * b->width), (size_t)b->width, b->depth);
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cell = (int32_t)b->grooves[i], x = cell % b->width, z = cell / b->width;
        if (x < least || x >= end || b->level[cell] == QG_NOTHING) continue;
        const int32_t sides = passable_groove(b, index, cell);
        if (sides != QG_NOTHING)
            qg_mark_pinch(b->pinches, x - b->border, z - b->border, QG_PINCH_SPREAD,
                          (qg_extent){b->level[cell], sides});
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

/* Each layer starts above all those before it, so a cell's extent list is its layers in order.
 * `cell` is its place in the first, and bottoms are lowered by `height`. The list is made at
 * `*end`, which is moved past it. */
static inline qg_extent_list list_from_layers(const qg_block_builder *b, const int32_t *cell,
                                              int32_t height, qg_extent **end) {
    qg_extent *const first = *end, *last = first;
    for (uint32_t i = 0; i < b->cuts.count; i++, cell += 4 * b->stride)
        if (*cell != QG_NOTHING)
            last = qg_extents_add(first, last, (qg_extent){-*cell - height, cell[b->stride]});
    *last = QG_EXTENTS_END;
    *end = last + 1;
    return first;
}

/* Fills one row of `column_of`. A cell that is like the one before it, along z or else along x,
 * shares its column, or one of its two lists. */
static void list_row(qg_block_builder *b, int32_t z, uint32_t unshared) {
    const uint32_t all = z == 0 ? UINT32_MAX : 0;
    const uint32_t solid_x = b->solid_changes.along_x[z] | 1,
                   blocked_x = b->blocked_changes.along_x[z] | 1,
                   solid_z = b->solid_changes.along_z[z] | all,
                   blocked_z = b->blocked_changes.along_z[z] | all;
    uint16_t *row = b->column_of + (ptrdiff_t)z * SIZE;
    if (z > 0) memcpy(row, row - SIZE, SIZE * sizeof *row);
    const int32_t *cells = solid_layer(b, 0).planes[0] + ((z + b->border) * b->width + b->border);
    qg_column *columns = b->columns.items;
    qg_extent *end = b->extents.items + b->extents.count;
    for (uint32_t bits = solid_z | blocked_z | unshared; bits; bits &= bits - 1) {
        const uint32_t x = qg_lowest_bit(bits);
        if (!((solid_x | blocked_x | unshared) >> x & 1)) {
            row[x] = row[x - 1];
            continue;
        }
        qg_column *column = &columns[b->columns.count];
        column->solid = !(solid_z >> x & 1)   ? columns[row[x]].solid
                        : !(solid_x >> x & 1) ? columns[row[x - 1]].solid
                                              : list_from_layers(b, cells + x, 0, &end);
        column->blocked = !(blocked_z >> x & 1)   ? columns[row[x]].blocked
                          : !(blocked_x >> x & 1) ? columns[row[x - 1]].blocked
                                                  : list_from_layers(b, cells + x + 2 * b->stride,
                                                                     b->config->height, &end);
        row[x] = (uint16_t)b->columns.count++;
    }
    b->extents.count = (uint32_t)(end - b->extents.items);
}

/* Copies the lists and the columns out of the builder. Returns the columns, or NULL. */
static qg_column *keep_columns(const qg_block_builder *b) {
    const qg_extent *extents = QG_COPY(b->memory, qg_extent, b->extents.items, b->extents.count);
    qg_column *columns = QG_NEW(b->memory, qg_column, b->columns.count);
    if (!extents || !columns) return NULL;
    for (uint32_t i = 0; i < b->columns.count; i++)
        columns[i] = (qg_column){extents + (b->columns.items[i].solid - b->extents.items),
                                 extents + (b->columns.items[i].blocked - b->extents.items)};
    return columns;
}

bool qg_build_block(qg_block_builder *b, int32_t x, int32_t z, qg_column_block *out,
                    qg_column **own_columns) {
    b->x = x;
    b->z = z;
    b->columns.count = b->extents.count = 0;
    if (!peel_layers(b) || !QG_RESERVE(b->scratch, &b->columns, (size_t)2 * CELLS) ||
        !QG_RESERVE(b->scratch, &b->extents, (size_t)2 * CELLS * (b->cuts.count + 1)))
        return false;
    if (b->cuts.count == 0 && !own_columns) return true;
    qg_pinches_start_block(b->pinches, x, z);
    dilate_layers(b);
    for (int32_t k = 0; k < SIZE; k++) list_row(b, k, own_columns ? UINT32_MAX : 0);

    /* Each pinched cell gets a column of its own, whose lists pinches.c replaces later. */
    const uint32_t shared = b->columns.count;
    b->columns.count = qg_pinches_split_columns(b->pinches, b->column_of, b->columns.items, shared);
    qg_column *columns = keep_columns(b);
    if (!columns) return false;
    *out = qg_uniform_block(columns);
    if (own_columns) *own_columns = columns;
    if (b->columns.count == 1) return true;
    out->column_of = QG_COPY(b->memory, uint16_t, b->column_of, CELLS);
    out->first_pinched = shared;
    return out->column_of &&
           qg_pinches_end_block(b->pinches, columns + shared, b->columns.count - shared, out);
}
