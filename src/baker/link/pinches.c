/* pinches.c: finds the pinched cells of a tile, and dilates the masked fragments around each.
 *
 * Wherever one column sticks out past the next, it is a wall to the cells on the one side and a
 * ledge to those on the other. It marks the band of them in which whole cells leave its distance in
 * doubt. A cell is pinched if it has a wall one way, and a wall or a ledge the opposite way.
 * Heights are ignored in this, which can only add cells.
 *
 * A pinched cell is blocked by each fragment that comes within the radius, less ALLOWANCE, of its
 * centre. No point of the cell is farther from the centre than 1 less ALLOWANCE, so a track through
 * it keeps the radius less one cell, as the mesh does. */
#include "baker/link/pinches.h"

#include "baker/voxel/coverage.h"

#include <string.h>

#define ALLOWANCE 0.29 /* cells */

enum {
    LEDGE_SHIFT = 4
}; /* A cell's marks are a bit for a wall in each direction, then for a ledge. */

typedef struct pinch_finder {
    const qg_spans *spans;
    const qg_bake_config *config;
    int32_t reach;  /* cells to each side that the body may touch */
    uint8_t *marks; /* by cell of the tile */
} pinch_finder;

/* True if column `a` has a span that no span of `b` covers, to within a step. */
static bool sticks_out(const pinch_finder *f, uint32_t a, uint32_t b) {
    const qg_spans *spans = f->spans;
    const int32_t limit = qg_even_limit(f->config);
    for (uint32_t s = spans->first[a], t = spans->first[b]; s < spans->first[a + 1]; s++) {
        while (t < spans->first[b + 1] && spans->high[t] + limit < spans->high[s]) t++;
        if (t == spans->first[b + 1]) return true;
        /* The underside of a column's lowest span is no wall, unless there is floor below it. */
        if (t > spans->first[b] && spans->low[t] - limit > spans->low[s]) return true;
    }
    return false;
}

/* Marks the cells that are `first` to `last` steps from (x, z) of the tile in a direction, and
 * those up to `aside` cells to both sides of them. */
static void mark_band(const pinch_finder *f, int32_t x, int32_t z, int direction, int32_t first,
                      int32_t last, int32_t aside, uint32_t bit) {
    const int32_t dx = qg_step_x(direction), dz = qg_step_z(direction);
    const int32_t wide = dx ? 0 : aside, deep = dz ? 0 : aside;
    const int32_t west = qg_max(x + qg_min(first * dx, last * dx) - wide, 0),
                  east = qg_min(x + qg_max(first * dx, last * dx) + wide, QG_TILE_CELLS - 1),
                  south = qg_min(z + qg_max(first * dz, last * dz) + deep, QG_TILE_CELLS - 1);
    for (int32_t k = qg_max(z + qg_min(first * dz, last * dz) - deep, 0); k <= south; k++)
        for (int32_t i = west; i <= east; i++) f->marks[k * QG_TILE_CELLS + i] |= (uint8_t)bit;
}

/* Marks for the column at (x, z) of the tile, which sticks out past the next in a direction. */
static void mark_side(const pinch_finder *f, int32_t x, int32_t z, int direction) {
    /* Nearer than `first`, a cell's centre is too near whatever part of the column is solid. A
     * corner may be the radius away sideways, and then no distance is too short. */
    const int32_t first = qg_max(qg_round_up((f->config->radius - ALLOWANCE) * 0.7) - 1, 1);
    mark_band(f, x, z, direction, first, f->reach + 1, f->reach, 1U << (direction ^ 2));
    const int32_t ledge = qg_cells_within(f->config->ledge_radius);
    mark_band(f, x, z, direction ^ 2, qg_max(ledge - 1, 0), ledge + 1, 0,
              1U << (direction + LEDGE_SHIFT));
}

static void mark_sides(const pinch_finder *f) {
    const int32_t width = f->config->width, margin = f->config->margin;
    const qg_spans *spans = f->spans;
    for (int32_t z = 1; z < width; z++)
        for (int32_t x = 1; x < width; x++)
            for (int d = QG_NORTH; d <= QG_WEST; d++) {
                const uint32_t a = (uint32_t)(z * width + x), b = qg_column_beside(spans, a, d);
                if (sticks_out(f, a, b)) mark_side(f, x - margin, z - margin, d);
                if (sticks_out(f, b, a))
                    mark_side(f, x - margin + qg_step_x(d), z - margin + qg_step_z(d), d ^ 2);
            }
}

/* True if a column in the band that lies in a direction from a cell sticks out past the cell's own.
 * A wall's marks also spill sideways onto its own top, where this is false. */
static bool has_wall(const pinch_finder *f, int32_t cell, int direction) {
    const int32_t width = f->config->width, margin = f->config->margin;
    const int32_t own = (cell / QG_TILE_CELLS + margin) * width + cell % QG_TILE_CELLS + margin;
    const int32_t ahead = qg_step_x(direction) + qg_step_z(direction) * width,
                  aside = qg_step_x(direction) ? width : 1;
    for (int32_t i = 1; i <= f->reach + 1; i++)
        for (int32_t k = -f->reach; k <= f->reach; k++)
            if (sticks_out(f, (uint32_t)(own + i * ahead + k * aside), (uint32_t)own)) return true;
    return false;
}

static bool is_pinched(const pinch_finder *f, int32_t cell) {
    const uint32_t walls = f->marks[cell] & 15, ledges = f->marks[cell] >> LEDGE_SHIFT;
    if (walls & walls >> 2) return true;
    for (uint32_t ways = walls & (ledges >> 2 | ledges << 2); ways; ways &= ways - 1)
        if (has_wall(f, cell, (int)qg_lowest_bit(ways))) return true;
    return false;
}

/* Returns, for each column within reach, the fine cells that the body touches from the middle
 * cell's centre. */
static uint16_t *make_disc(const pinch_finder *f, qg_arena *arena) {
    const int32_t side = 2 * f->reach + 1, half = side * QG_FINE / 2;
    uint16_t *disc = QG_ZEROS(arena, uint16_t, (size_t)side * (size_t)side);
    if (!disc) return NULL;
    const double radius = qg_fmax(f->config->radius - ALLOWANCE, 0) * QG_FINE;
    for (int32_t z = 0; z < 2 * half; z++)
        for (int32_t x = 0; x < 2 * half; x++) {
            const int32_t i = qg_max(x - half, half - 1 - x), k = qg_max(z - half, half - 1 - z);
            if (i * i + k * k < radius * radius)
                disc[z / QG_FINE * side + x / QG_FINE] |= (uint16_t)qg_fine_bit(x, z);
        }
    disc[side * side / 2] = QG_WHOLE_CELL;
    return disc;
}

typedef QG_LIST(qg_extent) extent_list;

/* Adds an extent to a list that is in order, merging it with those that it overlaps. */
static void add_extent(extent_list *list, qg_extent e, qg_arena *arena) {
    uint32_t first = 0;
    while (first < list->count && list->items[first].high <= e.low) first++;
    uint32_t end = first;
    for (; end < list->count && list->items[end].low < e.high; end++)
        e = (qg_extent){qg_min(e.low, list->items[end].low), qg_max(e.high, list->items[end].high)};
    if (!QG_RESERVE(arena, list, 1)) return;
    if (end != first + 1)
        memmove(list->items + first + 1, list->items + end, (list->count - end) * sizeof e);
    list->items[first] = e;
    list->count += first + 1 - end;
}

/* Fills `blocked` for the cell at (x, z) of the grid. */
static void dilate_cell(const pinch_finder *f, const qg_coverage *coverage, const uint16_t *disc,
                        int32_t x, int32_t z, extent_list *blocked) {
    blocked->count = 0;
    for (int32_t k = z - f->reach; k <= z + f->reach; k++)
        for (int32_t i = x - f->reach; i <= x + f->reach; i++, disc++)
            for (uint32_t n = coverage->columns[k * coverage->width + i].first; n != QG_NONE;) {
                const qg_masked_fragment fragment = coverage->fragments.items[n];
                if (fragment.mask & *disc)
                    add_extent(blocked,
                               (qg_extent){fragment.low - f->config->height, fragment.high},
                               coverage->arena);
                n = fragment.next;
            }
}

bool qg_find_pinches(const qg_tile_input *input, const qg_spans *spans,
                     const qg_bake_config *config, qg_cell_extents *out, qg_arena *arena) {
    enum { CELLS = QG_TILE_CELLS * QG_TILE_CELLS };
    const pinch_finder f = {spans, config, qg_cells_within(config->radius),
                            QG_ZEROS(arena, uint8_t, CELLS)};
    qg_coverage coverage = qg_coverage_make(config, arena);
    const uint16_t *disc = make_disc(&f, arena);
    *out = (qg_cell_extents){.starts = QG_ZEROS(arena, uint32_t, CELLS + 1)};
    if (arena->failed) return false;
    mark_sides(&f);
    for (int32_t cell = 0; cell < CELLS; cell++) {
        if (f.marks[cell] && !is_pinched(&f, cell)) f.marks[cell] = 0;
        if (!f.marks[cell]) continue;
        const int32_t x = cell % QG_TILE_CELLS + config->margin,
                      z = cell / QG_TILE_CELLS + config->margin;
        for (int32_t k = z - f.reach; k <= z + f.reach; k++)
            for (int32_t i = x - f.reach; i <= x + f.reach; i++)
                qg_coverage_want(&coverage, i, k, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT);
    }
    if (coverage.wanted.count == 0) return !arena->failed;
    if (!qg_coverage_fill(&coverage, input, spans, config)) return false;
    extent_list blocked = {0};
    for (int32_t cell = 0; cell < CELLS; cell++) {
        blocked.count = 0;
        if (f.marks[cell]) {
            dilate_cell(&f, &coverage, disc, cell % QG_TILE_CELLS + config->margin,
                        cell / QG_TILE_CELLS + config->margin, &blocked);
            /* An extent far below the world tells a cell that is all free from one not pinched. */
            if (blocked.count == 0)
                add_extent(&blocked, (qg_extent){1 - QG_HEIGHT_LIMIT, 2 - QG_HEIGHT_LIMIT}, arena);
        }
        if (!qg_cell_extents_add(out, cell, blocked.items, blocked.count, arena)) return false;
    }
    return !arena->failed;
}
