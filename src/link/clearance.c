/* clearance.c: growing the solids of one block by the body.
 *
 * Each span is first made taller by the body's height. The spans in and around the block are then
 * peeled off in layers, from the bottom up: a layer is all that reach below the lowest top that is
 * left. So the spans of a layer all overlap, the union of any of them is their least bottom and
 * greatest top, and growing a layer sideways is a maximum over plain arrays of numbers.
 *
 *              ####  2                                           # # #
 *        ####  ####           A disc is a stack of rows:       # # # # #
 *     ...####............     grow along z, then x; add the    # # # # #
 *     #######  ####  1        layer grown twice along z; and   # # # # #
 *     #######  ####           grow along x again.                # # #                          */
#include "link/clearance.h"

#include "base/system.h"

enum { LEAST_BITS = 3 };

/* A layer has two numbers for each cell of the block and its rim: first all the bottoms, negated so
 * that growing takes the greatest of these too, and then all the tops. */
enum { NOTHING = -QG_SKY };

typedef void kernel(int32_t *restrict out, const int32_t *a, const int32_t *b, const int32_t *c,
                    size_t count);

struct qg_grower {
    const qg_window *window;
    const qg_measures *m;
    qg_arena *arena;
    int32_t size, rim, width; /* cells: the block's side; the body's reach; the two together */
    size_t area;              /* the width squared */
    int32_t *reach;           /* by a column of the disc, from its middle: half its length */
    bool has_forbidden;       /* anywhere in the window */
    kernel *greatest;
    qg_stack *stacks; /* by cell: what is not yet in a layer */
    int32_t *work[3]; /* layers, with a row to spare before and after */
    QG_LIST(int32_t) layers;
};

static inline void greatest_plain(int32_t *restrict out, const int32_t *a, const int32_t *b,
                                  const int32_t *c, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = qg_max(a[i], qg_max(b[i], c[i]));
}

#ifdef QG_HAVE_AVX2
QG_TARGET_AVX2 static void greatest_avx2(int32_t *restrict out, const int32_t *a, const int32_t *b,
                                         const int32_t *c, size_t count) {
    greatest_plain(out, a, b, c, count);
}
#endif

static bool ready_grower(qg_grower *g) {
    g->width = g->size + 2 * g->rim;
    g->area = (size_t)g->width * (size_t)g->width;
    for (int32_t i = 0; i < g->window->width * g->window->width; i++)
        g->has_forbidden |= g->window->air[i] && g->window->air[i]->forbidden.first;
    g->greatest = greatest_plain;
#ifdef QG_HAVE_AVX2
    if (g->m->vectors) g->greatest = greatest_avx2;
#endif
    g->reach = QG_ZEROS(g->arena, int32_t, (size_t)g->rim + 1);
    g->stacks = QG_NEW(g->arena, qg_stack, g->area);
    for (int i = 0; i < 3; i++) {
        int32_t *rows = QG_ZEROS(g->arena, int32_t, 2 * (g->area + (size_t)g->width));
        if (g->arena->failed) return false;
        g->work[i] = rows + g->width;
    }
    for (int32_t i = 0; i <= g->rim; i++)
        while (qg_cell_is_within(i, g->reach[i] + 1, g->m->radius)) g->reach[i]++;
    return true;
}

qg_clearance qg_clearance_make(const qg_window *window, int32_t range, const qg_measures *m,
                               qg_arena *arena) {
    const int32_t rim = qg_cells_within(m->radius);
    uint32_t bits = LEAST_BITS;
    while (bits < QG_TILE_BITS && 1 << bits < 2 * rim) bits++;
    const uint32_t cells = (uint32_t)(QG_TILE_CELLS + 2 * range),
                   across = ((cells - 1) >> bits) + 1;
    qg_grown *blocks = QG_ZEROS(arena, qg_grown, (size_t)across * across);
    qg_grower *g = QG_NEW(arena, qg_grower, 1);
    if (!blocks || !g) return (qg_clearance){0};
    *g = (qg_grower){.window = window, .m = m, .arena = arena, .size = 1 << bits, .rim = rim};
    if (!ready_grower(g)) return (qg_clearance){0};
    const int32_t first = window->width / 2 * QG_TILE_CELLS - range;
    return (qg_clearance){window->x * QG_TILE_CELLS + first,
                          window->z * QG_TILE_CELLS + first,
                          cells,
                          bits,
                          across,
                          blocks,
                          g};
}

/* Finds the solid stacks of `count` cells of a row, all in one tile. */
static void gather_row(const qg_window *window, int32_t x, int32_t z, int32_t count,
                       qg_stack *out) {
    const qg_air_cell place = qg_window_cell(window, x, z);
    if (!place.air || !place.air->solid.first) {
        for (int32_t i = 0; i < count; i++) out[i] = qg_empty_stack();
        return;
    }
    const uint32_t *first = qg_stacks_entry(&place.air->solid, place.cell);
    const qg_extent *extents = place.air->solid.extents;
    for (int32_t i = 0; i < count; i++) out[i] = extents + first[i];
}

static void gather(qg_grower *g, int32_t x, int32_t z) {
    for (int32_t i = 0, count; i < g->width; i += count) {
        count = qg_min(g->width - i, QG_TILE_CELLS - ((x + i) & (QG_TILE_CELLS - 1)));
        for (int32_t k = 0; k < g->width; k++)
            gather_row(g->window, x + i, z + k, count, g->stacks + (k * g->width + i));
    }
}

static bool is_uniform(const qg_grower *g) {
    for (size_t i = 1; i < g->area; i++)
        if (g->stacks[i] != g->stacks[0]) return false;
    return true;
}

static size_t length_of(qg_stack stack) {
    size_t length = 0;
    while (stack[length].low != QG_SKY) length++;
    return length;
}

/* Where every cell has the same stack, growing sideways changes nothing. */
static qg_grown grow_uniform(const qg_grower *g, qg_stack stack) {
    const size_t length = length_of(stack);
    qg_extent *tall = QG_COPY(g->arena, qg_extent, stack, length + 1);
    for (size_t i = 0; tall && i < length; i++) tall[i].low -= g->m->height;
    return (qg_grown){tall, 0};
}

static int32_t lowest_top(const qg_grower *g) {
    int32_t lowest = QG_SKY;
    for (size_t i = 0; i < g->area; i++) lowest = qg_min(lowest, g->stacks[i]->high);
    return lowest;
}

/* Takes the spans that reach below `cut` into a layer, and returns the lowest top that is left. */
static int32_t peel(qg_grower *g, int32_t cut, int32_t *restrict layer) {
    const int32_t height = g->m->height;
    qg_stack *stacks = g->stacks;
    int32_t lowest = QG_SKY;
    for (size_t i = 0, area = g->area; i < area; i++) {
        qg_stack stack = stacks[i];
        if (stack->low - height < cut) {
            layer[i] = height - stack->low;
            layer[area + i] = stack->high;
            stacks[i] = ++stack;
        } else {
            layer[i] = layer[area + i] = NOTHING;
        }
        lowest = qg_min(lowest, stack->high);
    }
    return lowest;
}

/* Makes `*layer` the greatest of three layers, by way of `*spare`. */
static void combine(const qg_grower *g, int32_t **layer, const int32_t *b, const int32_t *c,
                    int32_t **spare) {
    int32_t *result = *spare;
    g->greatest(result, *layer, b, c, 2 * g->area);
    *spare = *layer;
    *layer = result;
}

/* Grows `work[0]` into `out`, going from the disc's outermost column in to its middle. What wraps
 * round the end of a row stays in the rim. */
static void grow_by_disc(const qg_grower *g, int32_t *out) {
    int32_t *tall = g->work[0], *disc = g->work[1], *spare = g->work[2];
    int32_t reach = 0;
    for (; reach < g->reach[g->rim]; reach++)
        combine(g, &tall, tall - g->width, tall + g->width, &spare);
    g->greatest(g->rim ? disc : out, tall, tall, tall, 2 * g->area);
    for (int32_t i = g->rim - 1; i >= 0; i--) {
        combine(g, &disc, disc - 1, disc + 1, &spare);
        for (; reach + 1 < g->reach[i]; reach++)
            combine(g, &tall, tall - g->width, tall + g->width, &spare);
        if (reach < g->reach[i]) {
            combine(g, &tall, tall - g->width, tall + g->width, &spare);
            reach++;
            combine(g, &disc, tall, tall, &spare);
        }
    }
    if (g->rim) g->greatest(out, disc, disc, disc, 2 * g->area);
}

/* Each layer starts above all those before it, so a cell's stack is its layers in order. */
static qg_grown stack_layers(const qg_grower *g, uint32_t count) {
    const size_t size = (size_t)g->size, area = g->area;
    qg_extent *const extents = QG_NEW(g->arena, qg_extent, size * size * (count + 1));
    qg_extent *first = extents;
    for (int32_t z = 0; extents && z < g->size; z++) {
        const int32_t *row = g->layers.items + ((g->rim + z) * g->width + g->rim);
        for (size_t x = 0; x < size; x++, first += count + 1) {
            qg_extent *end = first;
            for (size_t i = x; i < 2 * area * count; i += 2 * area)
                if (row[i] != NOTHING)
                    end = qg_stack_add(first, end, (qg_extent){-row[i], row[area + i]});
            *end = QG_STACK_END;
        }
    }
    return (qg_grown){extents, count + 1};
}

static qg_grown grow_in_layers(qg_grower *g) {
    uint32_t count = 0;
    g->layers.count = 0;
    for (int32_t cut = lowest_top(g); cut < QG_SKY; count++) {
        if (!QG_RESERVE(g->arena, &g->layers, 2 * g->area)) return (qg_grown){0};
        cut = peel(g, cut, g->work[0]);
        grow_by_disc(g, g->layers.items + g->layers.count);
        g->layers.count += (uint32_t)(2 * g->area);
    }
    return count > 0 ? stack_layers(g, count) : (qg_grown){qg_empty_stack(), 0};
}

static qg_stack forbidden_in(const qg_grower *g, int32_t x, int32_t z, int32_t cell) {
    const qg_air_cell c = qg_window_cell(g->window, x + cell % g->size, z + cell / g->size);
    return c.air ? qg_stack_at(&c.air->forbidden, c.cell) : qg_empty_stack();
}

/* A volume that forbids links is solid to them. It is not grown sideways. */
static qg_grown add_forbidden(const qg_grower *g, qg_grown block, int32_t x, int32_t z) {
    const int32_t cells = g->size * g->size;
    size_t most = 0;
    for (int32_t cell = 0; cell < cells; cell++) {
        const size_t length = length_of(forbidden_in(g, x, z, cell));
        if (length > most) most = length;
    }
    if (most == 0) return block;
    const size_t stride = most + (block.stride ? block.stride : length_of(block.extents) + 1);
    qg_extent *extents = QG_NEW(g->arena, qg_extent, (size_t)cells * stride);
    for (int32_t cell = 0; extents && cell < cells; cell++) {
        qg_stack a = block.extents + (size_t)cell * block.stride, b = forbidden_in(g, x, z, cell);
        qg_extent *first = extents + (size_t)cell * stride, *end = first;
        while (a->low != QG_SKY || b->low != QG_SKY)
            end = qg_stack_add(first, end, a->low <= b->low ? *a++ : *b++);
        *end = QG_STACK_END;
    }
    return (qg_grown){extents, (uint32_t)stride};
}

qg_grown qg_grow_block(qg_grower *g, int32_t x, int32_t z) {
    gather(g, x - g->rim, z - g->rim);
    qg_grown block = is_uniform(g) ? grow_uniform(g, g->stacks[0]) : grow_in_layers(g);
    if (block.extents && g->has_forbidden) block = add_forbidden(g, block, x, z);
    return block.extents ? block : (qg_grown){qg_full_stack(), 0};
}
