/* air.c: growing the solids by a disc. A disc is a stack of rows, and rows of growing length come
 * from one another, so the work is a few passes that each merge a cell with two neighbours:
 *
 *       # # #
 *     # # # # #        grow along z, then x; add the solids grown twice along z;
 *     # # # # #        grow along x again
 *     # # # # #
 *       # # #                                                                                  */
#include "link/air.h"

#include <string.h>

/* Adds an extent, which starts no lower than the last, to the list that starts at `first`. */
static inline qg_extent *append(const qg_extent *first, qg_extent *end, qg_extent e) {
    if (end == first || e.low >= end[-1].high) {
        *end = e;
        return end + 1;
    }
    end[-1].high = qg_max(end[-1].high, e.high);
    return end;
}

static inline qg_extent *unite(qg_stack a, qg_stack b, qg_extent *out) {
    const qg_extent *first = out;
    while (a.first != a.end && b.first != b.end)
        out = append(first, out, a.first->low <= b.first->low ? *a.first++ : *b.first++);
    while (a.first != a.end) out = append(first, out, *a.first++);
    while (b.first != b.end) out = append(first, out, *b.first++);
    return out;
}

static inline qg_stack stack_of(const qg_stacks *s, uint32_t cell) {
    return (qg_stack){s->extents + s->first[cell], s->extents + s->first[cell + 1]};
}

/* Nearly always neighbouring stacks match extent for extent, and their union needs no searching.
 * False if these do not. */
static inline bool unite_matching(qg_stack a, qg_stack b, qg_stack c, qg_extent *out) {
    const ptrdiff_t count = a.end - a.first;
    if (b.end - b.first != count || c.end - c.first != count) return false;
    int32_t below = INT32_MIN;
    for (ptrdiff_t i = 0; i < count; i++) {
        const qg_extent p = a.first[i], q = b.first[i], r = c.first[i];
        out[i] = (qg_extent){qg_min(p.low, qg_min(q.low, r.low)),
                             qg_max(p.high, qg_max(q.high, r.high))};
        if (qg_max(p.low, qg_max(q.low, r.low)) >= qg_min(p.high, qg_min(q.high, r.high)) ||
            out[i].low < below)
            return false;
        below = out[i].high;
    }
    return true;
}

typedef struct grid {
    qg_stacks stacks;
    size_t room;
} grid;

typedef struct grower {
    qg_arena *arena;
    uint32_t cells;
    grid spare;
} grower;

/* Readies the spare grid to hold `extents`. */
static bool make_room(grower *g, size_t extents) {
    if (!g->spare.stacks.first) g->spare.stacks.first = QG_NEW(g->arena, uint32_t, g->cells + 1);
    if (g->spare.room <= extents) {
        g->spare.room = extents + extents / 2 + 64;
        g->spare.stacks.extents = QG_NEW(g->arena, qg_extent, g->spare.room);
    }
    return !g->arena->failed;
}

/* The spare grid, filled up to `end`, takes the place of `a`. */
static void swap_in(grower *g, grid *a, const qg_extent *end) {
    const grid filled = g->spare;
    filled.stacks.first[g->cells] = (uint32_t)(end - filled.stacks.extents);
    g->spare = *a;
    *a = filled;
}

static bool add(grower *g, grid *a, const grid *b) {
    if (!make_room(g, (size_t)a->stacks.first[g->cells] + b->stacks.first[g->cells])) return false;
    const qg_stacks one = a->stacks, two = b->stacks, out = g->spare.stacks;
    qg_extent *end = out.extents;
    for (uint32_t cell = 0, cells = g->cells; cell < cells; cell++) {
        out.first[cell] = (uint32_t)(end - out.extents);
        const qg_stack stacks[2] = {stack_of(&one, cell), stack_of(&two, cell)};
        end = unite_matching(stacks[0], stacks[1], stacks[1], end)
                  ? end + (stacks[0].end - stacks[0].first)
                  : unite(stacks[0], stacks[1], end);
    }
    swap_in(g, a, end);
    return true;
}

/* Fills `out`, and returns its end; NULL if it might run past `limit`. */
static qg_extent *try_growing(qg_stacks in, qg_stacks out, const qg_extent *limit, uint32_t cells,
                              uint32_t stride) {
    qg_extent *end = out.extents;
    for (uint32_t cell = 0; cell < cells; cell++) {
        const qg_stack here = stack_of(&in, cell),
                       before = stack_of(&in, cell >= stride ? cell - stride : cell);
        const qg_stack after = stack_of(&in, cell + stride < cells ? cell + stride : cell);
        const ptrdiff_t most =
            (before.end - before.first) + (here.end - here.first) + (after.end - after.first);
        if (limit - end < 2 * most) return NULL;
        out.first[cell] = (uint32_t)(end - out.extents);
        const bool matched = unite_matching(before, here, after, end);
        /* Otherwise the union of two goes just past where that of all three can end. */
        end = matched ? end + (here.end - here.first)
                      : unite((qg_stack){end + most, unite(before, after, end + most)}, here, end);
    }
    return end;
}

/* Grows a grid by one cell each way along the axis whose cells are `stride` apart. What wraps round
 * the grid's edge stays in the margin. */
static bool grow(grower *g, grid *a, uint32_t stride) {
    for (size_t room = a->stacks.first[g->cells]; make_room(g, room); room = g->spare.room) {
        const qg_extent *end = try_growing(
            a->stacks, g->spare.stacks, g->spare.stacks.extents + g->spare.room, g->cells, stride);
        if (!end) continue;
        swap_in(g, a, end);
        return true;
    }
    return false;
}

static bool grid_from(const qg_spans *spans, int32_t height, grid *out, qg_arena *arena) {
    out->room = spans->count;
    out->stacks.first =
        QG_COPY(arena, uint32_t, spans->first, (size_t)(spans->width * spans->width + 1));
    out->stacks.extents = QG_NEW(arena, qg_extent, spans->count);
    if (arena->failed) return false;
    for (uint32_t s = 0; s < spans->count; s++)
        out->stacks.extents[s] = (qg_extent){spans->low[s] - height, spans->high[s]};
    return true;
}

/* Goes from the disc's outermost column in to its middle. */
static bool grow_by_disc(grower *g, const qg_spans *spans, const qg_measures *m, grid *disc) {
    grid tall;
    if (!grid_from(spans, m->height, &tall, g->arena)) return false;
    const int32_t outermost = qg_cells_within(m->radius);
    int32_t reach = 0;
    for (; qg_cell_is_within(outermost, reach + 1, m->radius); reach++)
        if (!grow(g, &tall, (uint32_t)m->width)) return false;
    *disc = tall;
    disc->stacks.first = QG_COPY(g->arena, uint32_t, tall.stacks.first, g->cells + 1);
    disc->room = tall.stacks.first[g->cells];
    disc->stacks.extents = QG_COPY(g->arena, qg_extent, tall.stacks.extents, disc->room);
    for (int32_t i = outermost - 1; i >= 0; i--) {
        const int32_t before = reach;
        for (; qg_cell_is_within(i, reach + 1, m->radius); reach++)
            if (!grow(g, &tall, (uint32_t)m->width)) return false;
        if (g->arena->failed || !grow(g, disc, 1) || (reach > before && !add(g, disc, &tall)))
            return false;
    }
    return !g->arena->failed;
}

/* A volume that forbids links is solid to them. */
static bool add_prism(grower *g, const qg_scenery *scene, const qg_prism *prism,
                      const qg_measures *m, grid *blocked, grid *own) {
    uint32_t count = 0, cell = 0;
    for (int32_t z = scene->z; z < scene->z + m->width; z++)
        for (int32_t x = scene->x; x < scene->x + m->width; x++) {

            own->stacks.first[cell++] = count;
            if (qg_prism_touches(prism, x, z))
                own->stacks.extents[count++] = (qg_extent){prism->low.y - m->height, prism->high.y};
        }
    own->stacks.first[cell] = count;
    return add(g, blocked, own);
}

static bool add_prisms(grower *g, const qg_scenery *scene, const qg_measures *m, grid *blocked) {
    grid own = {0};
    for (uint32_t i = 0; i < scene->prism_count; i++) {
        const qg_prism *prism = &scene->prisms[i];
        if (!(prism->surface.rules & QG_NO_LINKS)) continue;
        if (!own.stacks.first)
            own.stacks = (qg_stacks){QG_NEW(g->arena, uint32_t, g->cells + 1),
                                     QG_NEW(g->arena, qg_extent, g->cells)};
        if (g->arena->failed || !add_prism(g, scene, prism, m, blocked, &own)) return false;
    }
    return true;
}

/* Copies the tile proper out of a grid that has margins. */
static bool keep(const grid *from, const qg_measures *m, qg_stacks *to, qg_arena *memory) {
    const uint32_t *corner = from->stacks.first + (m->margin * m->width + m->margin);
    uint32_t count = 0;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        count += corner[z * m->width + QG_TILE_CELLS] - corner[(ptrdiff_t)z * m->width];
    to->first = QG_NEW(memory, uint32_t, QG_TILE_CELLS * QG_TILE_CELLS + 1);
    to->extents = QG_NEW(memory, qg_extent, count);
    if (memory->failed) return false;
    count = 0;
    for (ptrdiff_t z = 0; z < QG_TILE_CELLS; z++) {
        const uint32_t *row = corner + z * m->width, start = row[0],
                       length = row[QG_TILE_CELLS] - start;
        for (ptrdiff_t x = 0; x <= QG_TILE_CELLS; x++)
            to->first[z * QG_TILE_CELLS + x] = row[x] - start + count;
        memcpy(to->extents + count, from->stacks.extents + start, length * sizeof(qg_extent));
        count += length;
    }
    return true;
}

static bool keep_spans(const qg_spans *spans, const qg_measures *m, qg_stacks *to, qg_arena *memory,
                       qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_here(scratch);
    grid solid;
    if (!grid_from(spans, 0, &solid, scratch) || !keep(&solid, m, to, memory)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

static bool has_slippery_faces(const qg_scenery *scene) {
    uint8_t rules = 0;
    for (uint32_t i = 0; i < scene->surface_count; i++) rules |= scene->surfaces[i].rules;
    for (uint32_t i = 0; rules & QG_NO_CLIMB && i < scene->face_count; i++)
        if (scene->surfaces[scene->faces[i].surface].rules & QG_NO_CLIMB) return true;
    return false;
}

bool qg_air_build(const qg_scenery *scene, const qg_spans *spans, const qg_measures *m, qg_air *air,
                  qg_arena *arena, qg_arena *scratch) {
    if (!keep_spans(spans, m, &air->solid, &air->memory, scratch)) return false;
    qg_spans slippery;
    if (has_slippery_faces(scene) &&
        !(qg_rasterize(scene, m, QG_NO_CLIMB, &slippery, arena, scratch) &&
          keep_spans(&slippery, m, &air->slippery, &air->memory, scratch)))
        return false;
    grower g = {.arena = scratch, .cells = (uint32_t)(m->width * m->width)};
    grid blocked;
    return grow_by_disc(&g, spans, m, &blocked) && add_prisms(&g, scene, m, &blocked) &&
           keep(&blocked, m, &air->blocked, &air->memory);
}
