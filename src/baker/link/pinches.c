/* pinches.c: lists the pinched cells of a tile, and dilates the masked fragments around each.
 *
 * A fine cell is blocked by each fragment that comes within the radius, less QG_FINE_ALLOWANCE, of
 * its centre. That is the rule by which floor is eroded, so a body flies through just the openings
 * that it could walk through. */
#include "baker/link/pinches.h"

#include <string.h>

enum { SIZE = QG_BLOCK_CELLS };

/* ---- Listing ---- */

#define EDGE_STRIDE 1.5 /* cells between the points at which an edge is looked at */

/* Returns the column of the grid that is some distance from `at` in a direction. */
static uint32_t column_at(const qg_pinches *p, qg_point at, qg_point direction, double distance) {
    const double margin = p->config->margin, last = p->config->width - 1;
    const int32_t x = (int32_t)qg_clamp(at.x + direction.x * distance + margin, 0, last),
                  z = (int32_t)qg_clamp(at.z + direction.z * distance + margin, 0, last);
    return (uint32_t)(z * p->config->width + x);
}

/* True if that column has solid between two heights. */
static bool is_solid_at(const qg_pinches *p, qg_point at, qg_point direction, double distance,
                        int32_t low, int32_t high) {
    return qg_column_blocks(p->solids->spans, column_at(p, at, direction, distance), low, high);
}

/* Returns the highest that feet at height `y` can rise in the column at a point. */
static int32_t ceiling_at(const qg_pinches *p, qg_point at, int32_t y) {
    const qg_spans *spans = p->solids->spans;
    const uint32_t column = column_at(p, at, at, 0);
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        if (spans->low[s] > y + p->config->height / 2) return spans->low[s] - p->config->height;
    return 2 * QG_MAX_HEIGHT_UNIT;
}

/* A short edge's normal is rough, so this also looks 45 degrees to each side of it. */
static bool has_wall_ahead(const qg_pinches *p, qg_point at, qg_point out, int32_t low,
                           int32_t high) {
    const double reach = p->config->radius + 0.75, slant = reach * sqrt(0.5);
    return is_solid_at(p, at, out, reach, low, high) ||
           is_solid_at(p, at, (qg_point){out.x + out.z, 0, out.z - out.x}, slant, low, high) ||
           is_solid_at(p, at, (qg_point){out.x - out.z, 0, out.z + out.x}, slant, low, high);
}

/* A link's end can usually step back from a wall, to where whole cells leave room for the body.
 * This lists the points of an open edge that have a wall ahead, and a drop or another wall too
 * close behind. A doorway is left out, since no move can start under its lintel. */
static void find_narrow_floor(qg_pinches *p, qg_fixed from, qg_fixed to) {
    const qg_bake_config *config = p->config;
    const qg_point a = {from.x * QG_SUBCELL, from.y, from.z * QG_SUBCELL},
                   b = {to.x * QG_SUBCELL, to.y, to.z * QG_SUBCELL};
    const double length = qg_plan_distance(a, b), to_drop = config->ledge_radius + 2.5;
    const qg_point out = {(a.z - b.z) / length, 0, (b.x - a.x) / length};
    const int32_t points = qg_round_up(length / EDGE_STRIDE),
                  dip = config->max_rise + qg_round(to_drop * config->slope / 2);
    for (int32_t i = 0; i < points; i++) {
        const qg_point at = qg_lerp(a, b, (i + 0.5) / points);
        const int32_t y = (int32_t)at.y, head = y + config->height, waist = (y + head) / 2;
        const bool is_narrow = is_solid_at(p, at, out, -config->radius - 1.5, waist, head)
                                   ? ceiling_at(p, at, y) > waist
                                   : !is_solid_at(p, at, out, -to_drop, y - dip, head);
        if (is_narrow && has_wall_ahead(p, at, out, waist, head))
            (void)QG_APPEND(p->scratch, &p->narrow_floor,
                            (qg_pinch){.x = qg_round_down(at.x),
                                       .z = qg_round_down(at.z),
                                       .heights = {y, qg_max(ceiling_at(p, at, y), waist)}});
    }
}

qg_pinches qg_pinches_make(const qg_solids *solids, const qg_bake_config *config, qg_arena *memory,
                           qg_arena *scratch) {
    qg_pinches p = {.solids = solids,
                    .config = config,
                    .memory = memory,
                    .scratch = scratch,
                    .heights = QG_NEW(scratch, qg_extent, (size_t)SIZE * SIZE)};
    const qg_tile *tile = solids->tile;
    for (uint32_t polygon = 0; tile && !config->is_coarse && polygon < tile->polygon_count;
         polygon++)
        for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
            if (tile->across[c] == QG_OPEN_EDGE)
                find_narrow_floor(&p, qg_fixed_corner(tile, c),
                                 qg_fixed_corner(tile, qg_next_corner(tile, polygon, c)));
    return p;
}

void qg_pinches_start_block(qg_pinches *p, int32_t x, int32_t z) {
    p->x = x;
    p->z = z;
    memset(p->marked, 0, sizeof p->marked);
    for (uint32_t i = 0; i < p->narrow_floor.count; i++) {
        const qg_pinch *top = &p->narrow_floor.items[i];
        qg_mark_pinch(p, top->x - x, top->z - z, 1, top->heights);
    }
}

void qg_mark_pinch(qg_pinches *p, int32_t x, int32_t z, int32_t spread, qg_extent heights) {
    for (int32_t k = qg_max(z - spread, 0); k <= qg_min(z + spread, SIZE - 1); k++) {
        const int32_t aside = qg_max(spread - (qg_abs(k - z) == spread), 1);
        for (int32_t i = qg_max(x - aside, 0); i <= qg_min(x + aside, SIZE - 1); i++) {
            qg_extent *all = &p->heights[k * SIZE + i];
            *all = p->marked[k] >> i & 1
                       ? (qg_extent){qg_min(all->low, heights.low), qg_max(all->high, heights.high)}
                       : heights;
            p->marked[k] |= 1U << i;
        }
    }
}

uint32_t qg_pinches_split_columns(qg_pinches *p, uint16_t *column_of, qg_column *columns,
                                  uint32_t count) {
    for (int32_t z = 0; z < SIZE; z++)
        for (uint32_t bits = p->marked[z]; bits; bits &= bits - 1) {
            const int32_t x = (int32_t)qg_lowest_bit(bits), cell = z * SIZE + x;
            const qg_column column = columns[column_of[cell]];
            const qg_extent heights = p->heights[cell];
            /* Finer cells cannot change a cell that is free already, or is itself solid. */
            const int32_t knee = heights.low + p->config->step;
            if (!qg_extents_overlap(column.blocked, knee, heights.high - 1) ||
                qg_extents_top(column.solid, knee) >=
                    qg_min(heights.high, qg_extents_top(column.blocked, heights.high)) ||
                !QG_APPEND(p->scratch, &p->cells,
                           (qg_pinch){.x = p->x + x, .z = p->z + z, .heights = heights}))
                continue;
            columns[count] = column;
            column_of[cell] = (uint16_t)count++;
        }
    return count;
}

bool qg_pinches_end_block(qg_pinches *p, qg_column *columns, uint32_t count,
                          qg_column_block *block) {
    if (count == 0) return true;
    block->details = QG_NEW(p->memory, qg_fine_detail, count);
    for (uint32_t i = 0; block->details && i < count; i++) {
        qg_pinch *pinch = &p->cells.items[p->cells.count - count + i];
        pinch->column = &columns[i];
        pinch->detail = &block->details[i];
    }
    return block->details != NULL;
}

/* ---- Dilating fragments ---- */

/* What one nearby column does to a cell. For each row of the column's fine cells, and each set of
 * those that is solid, it gives the fine cells that are blocked. */
typedef struct neighbour {
    int32_t x, z;
    uint16_t blocks[QG_FINE][1 << QG_FINE];
} neighbour;

typedef struct refiner {
    const qg_bake_config *config;
    qg_arena *scratch;
    qg_coverage coverage;
    QG_LIST(neighbour) neighbours;     /* the nearest first */
    QG_LIST(qg_partial_extent) solids; /* the joined fragments of each column, and an end mark */
    uint32_t *first_solid;             /* by column */
    /* The lists of the current cell, and those of all the cells so far, one after another. */
    QG_LIST(qg_extent) whole, all_whole;
    QG_LIST(qg_partial_extent) parts, all_parts;
} refiner;

/* Returns the fine cells of a cell that are blocked by the fine cell at (x, z) from its corner. */
static uint32_t blocked_by(int32_t x, int32_t z, double radius) {
    uint32_t mask = 0;
    for (int32_t k = 0; k < QG_FINE; k++)
        for (int32_t i = 0; i < QG_FINE; i++)
            if (qg_cell_is_within(x - i, z - k, radius)) mask |= qg_fine_bit(i, k);
    return mask;
}

static void add_neighbour(refiner *r, int32_t x, int32_t z, double radius) {
    neighbour n = {.x = x, .z = z};
    uint32_t any = 0;
    for (int32_t k = 0; k < QG_FINE; k++)
        for (int32_t i = 0; i < QG_FINE; i++) {
            const uint32_t mask = blocked_by(x * QG_FINE + i, z * QG_FINE + k, radius);
            for (int32_t set = 0; set < 1 << i; set++)
                n.blocks[k][1 << i | set] = (uint16_t)(n.blocks[k][set] | mask);
            any |= mask;
        }
    if (any) (void)QG_APPEND(r->scratch, &r->neighbours, n);
}

/* The nearest come first, since what they block all over need not be looked at again. */
static void list_neighbours(refiner *r) {
    const double radius = (qg_swept_radius(r->config) - QG_FINE_ALLOWANCE) * QG_FINE;
    const int32_t reach = (qg_cells_within(radius) + QG_FINE - 1) / QG_FINE;
    for (int32_t steps = 0; steps <= 2 * reach; steps++)
        for (int32_t z = -qg_min(steps, reach); z <= qg_min(steps, reach); z++) {
            const int32_t x = steps - qg_abs(z);
            if (x <= reach) add_neighbour(r, x, z, radius);
            if (x <= reach && x > 0) add_neighbour(r, -x, z, radius);
        }
}

/* Adds an extent to those that are blocked all over the cell, which stay disjoint and in order. */
static void add_whole(refiner *r, qg_extent e) {
    if (!QG_RESERVE(r->scratch, &r->whole, 2)) return;
    qg_extent *all = r->whole.items;
    uint32_t first = 0;
    while (first < r->whole.count && all[first].high <= e.low) first++;
    uint32_t end = first;
    for (; end < r->whole.count && all[end].low < e.high; end++)
        e = (qg_extent){qg_min(e.low, all[end].low), qg_max(e.high, all[end].high)};
    if (end != first + 1) memmove(all + first + 1, all + end, (r->whole.count - end) * sizeof e);
    all[first] = e;
    r->whole.count += first + 1 - end;
}

static bool is_all_blocked(const refiner *r, qg_extent e) {
    for (uint32_t i = 0; i < r->whole.count; i++)
        if (r->whole.items[i].low <= e.low && r->whole.items[i].high >= e.high) return true;
    return false;
}

/* Adds a partial extent, or joins it to one that has the same heights or the same mask. */
static void add_part(refiner *r, qg_extent e, uint32_t mask) {
    for (qg_partial_extent *part = r->parts.items + r->parts.count; part != r->parts.items;) {
        part--;
        if (part->extent.low == e.low && part->extent.high == e.high) {
            part->mask |= mask;
            return;
        }
        if (part->mask == mask && part->extent.low < e.high && e.low < part->extent.high) {
            part->extent =
                (qg_extent){qg_min(part->extent.low, e.low), qg_max(part->extent.high, e.high)};
            return;
        }
    }
    (void)QG_APPEND(r->scratch, &r->parts, (qg_partial_extent){e, mask});
}

/* Joins fragment `b` to `a`, and returns true, if the two together are hardly less than that. Both
 * have been made taller by the body. */
static bool join_fragments(qg_partial_extent *a, qg_partial_extent b) {
    enum { SAME = QG_HEIGHT_UNITS / 4 };
    const qg_extent both = {qg_min(a->extent.low, b.extent.low),
                            qg_max(a->extent.high, b.extent.high)};
    const uint32_t mask = a->mask | b.mask;
    const bool a_is_tall = a->extent.low - both.low <= SAME && both.high - a->extent.high <= SAME,
               b_is_tall = b.extent.low - both.low <= SAME && both.high - b.extent.high <= SAME;
    const bool can_join = a->mask == b.mask
                              ? a->extent.low < b.extent.high && b.extent.low < a->extent.high
                              : (a_is_tall && (b_is_tall || a->mask == mask)) ||
                                    (b_is_tall && b.mask == mask);
    if (can_join) *a = (qg_partial_extent){both, mask};
    return can_join;
}

/* A column has a fragment for each face that enters it, and each is read for many cells. So they
 * are first joined into as few as will do. */
static void join_column(refiner *r, uint32_t column) {
    const uint32_t first = r->first_solid[column] = r->solids.count;
    for (uint32_t i = r->coverage.columns[column].first; i != QG_NONE;) {
        const qg_masked_fragment *f = &r->coverage.fragments.items[i];
        qg_partial_extent next = {{f->low - r->config->height, f->high}, f->mask};
        i = f->next;
        for (uint32_t k = r->solids.count; k-- > first;)
            if (join_fragments(&next, r->solids.items[k]))
                r->solids.items[k] = r->solids.items[--r->solids.count];
        r->solids.items[r->solids.count++] = next;
    }
    r->solids.items[r->solids.count++] = (qg_partial_extent){QG_EXTENTS_END, 0};
}

static void add_solids(refiner *r, const qg_pinch *pinch, const neighbour *n) {
    const qg_bake_config *config = r->config;
    const int32_t column =
        (pinch->z + n->z + config->margin) * config->width + pinch->x + n->x + config->margin;
    for (const qg_partial_extent *s = r->solids.items + r->first_solid[column]; s->mask; s++) {
        const qg_extent e = s->extent;
        if (e.high <= pinch->heights.low || e.low >= pinch->heights.high || is_all_blocked(r, e))
            continue;
        uint32_t mask = 0;
        for (int k = 0; k < QG_FINE; k++) mask |= n->blocks[k][s->mask >> k * QG_FINE & QG_FINE_ROW];
        if (mask == QG_WHOLE_CELL)
            add_whole(r, e);
        else if (mask)
            add_part(r, e, mask);
    }
}

/* Leaves only the partial extents that add something, in order of `low`. */
static void tidy_parts(refiner *r) {
    qg_partial_extent *parts = r->parts.items;
    for (uint32_t i = 0; i < r->parts.count; i++)
        if (parts[i].mask == QG_WHOLE_CELL) add_whole(r, parts[i].extent);
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->parts.count; i++) {
        const qg_partial_extent part = parts[i];
        if (is_all_blocked(r, part.extent)) continue;
        uint32_t k = count++;
        for (; k > 0 && parts[k - 1].extent.low > part.extent.low; k--) parts[k] = parts[k - 1];
        parts[k] = part;
    }
    r->parts.count = count;
}

static void refine_cell(refiner *r, const qg_pinch *pinch) {
    r->whole.count = r->parts.count = 0;
    /* Outside the pinch's heights, whole columns still decide. */
    const qg_extent doubt = pinch->heights;
    for (qg_extent_list e = pinch->column->blocked; e->low != QG_HEIGHT_LIMIT; e++) {
        if (e->low < doubt.low) add_whole(r, (qg_extent){e->low, qg_min(e->high, doubt.low)});
        if (e->high > doubt.high) add_whole(r, (qg_extent){qg_max(e->low, doubt.high - 1), e->high});
    }
    for (uint32_t i = 0; i < r->neighbours.count; i++)
        add_solids(r, pinch, &r->neighbours.items[i]);
    tidy_parts(r);
    for (uint32_t i = 0; i <= r->whole.count; i++)
        (void)QG_APPEND(r->scratch, &r->all_whole,
                        i < r->whole.count ? r->whole.items[i] : QG_EXTENTS_END);
    for (uint32_t i = 0; i <= r->parts.count; i++)
        (void)QG_APPEND(r->scratch, &r->all_parts,
                        i < r->parts.count ? r->parts.items[i]
                                           : (qg_partial_extent){QG_EXTENTS_END, 0});
}

/* Copies the lists of all the cells out of the scratch arena, and gives each cell its own. */
static bool keep_lists(const refiner *r, const qg_pinches *p) {
    qg_extent_list whole = QG_COPY(p->memory, qg_extent, r->all_whole.items, r->all_whole.count);
    const qg_partial_extent *parts =
        QG_COPY(p->memory, qg_partial_extent, r->all_parts.items, r->all_parts.count);
    if (!whole || !parts) return false;
    for (const qg_pinch *pinch = p->cells.items; pinch != p->cells.items + p->cells.count; pinch++) {
        *pinch->detail = (qg_fine_detail){parts, pinch->column->blocked};
        pinch->column->blocked = whole;
        whole += qg_count_extents(whole) + 1;
        while (parts++->mask) continue;
    }
    return true;
}

bool qg_refine_pinches(const qg_pinches *p) {
    if (p->cells.count == 0) return !p->scratch->failed;
    const qg_bake_config *config = p->config;
    refiner r = {config, p->scratch, .coverage = qg_coverage_make(config, p->scratch)};
    list_neighbours(&r);
    if (p->scratch->failed) return false;
    for (const qg_pinch *pinch = p->cells.items; pinch != p->cells.items + p->cells.count; pinch++)
        for (uint32_t i = 0; i < r.neighbours.count; i++)
            qg_coverage_want(&r.coverage, pinch->x + r.neighbours.items[i].x + config->margin,
                             pinch->z + r.neighbours.items[i].z + config->margin,
                             pinch->heights.low + 1, pinch->heights.high + config->height);
    if (!qg_coverage_fill(&r.coverage, p->solids->input, p->solids->spans, config)) return false;
    r.first_solid = QG_NEW(p->scratch, uint32_t, qg_count_columns(config->width));
    if (!r.first_solid ||
        !QG_RESERVE(p->scratch, &r.solids, r.coverage.fragments.count + r.coverage.wanted.count))
        return false;
    for (uint32_t i = 0; i < r.coverage.wanted.count; i++)
        join_column(&r, r.coverage.wanted.items[i]);
    for (uint32_t i = 0; i < p->cells.count; i++) refine_cell(&r, &p->cells.items[i]);
    return !p->scratch->failed && keep_lists(&r, p);
}
