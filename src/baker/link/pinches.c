/* pinches.c: lists the pinched cells of a tile, and dilates the masked fragments around each.
 *
 * A fine cell is blocked by each fragment that comes within the radius, less QG_FINE_ALLOWANCE, of
 * its centre. That is the rule by which floor is eroded, so a body flies through just the openings
 * that it could walk through. */
#include "baker/link/pinches.h"

#include "baker/link/dilation.h"
#include "runtime/mesh/map.h"

#include <string.h>

enum { SIZE = QG_BLOCK_CELLS };

/* ---- Listing ---- */

#define JUST_OUTSIDE 0.75 /* cells past an edge, where a move may still need room */
#define EDGE_STRIDE 1.5   /* cells between the points at which an edge is looked at */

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
    const uint32_t column = column_at(p, at, (qg_point){0, 0, 0}, 0);
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        if (spans->low[s] > y + p->config->height / 2) return spans->low[s] - p->config->height;
    return 2 * QG_MAX_HEIGHT_UNIT;
}

/* True if whole cells take a body at a point to meet solid between two heights. */
static bool meets_wall(const qg_pinches *p, qg_point at, int32_t low, int32_t high) {
    const int32_t reach = qg_core_reach(p->config, 0) + 1;
    for (int32_t k = -reach; k <= reach; k++)
        for (int32_t last = qg_core_reach(p->config, qg_max(qg_abs(k) - 1, 0)) + 1, i = -last;
             i <= last; i++)
            if (is_solid_at(p, at, (qg_point){i, 0, k}, 1, low, high)) return true;
    return false;
}

/* A wall is a hollow shell, which one point could pass, so two are tried. */
static bool has_wall_behind(const qg_pinches *p, qg_point at, qg_point out, int32_t low,
                            int32_t high) {
    return is_solid_at(p, at, out, -p->config->radius - 1.5, low, high) ||
           is_solid_at(p, at, out, -p->config->radius - 0.75, low, high);
}

/* True if the ground behind an edge ends within a short way: it falls more than a step at once, or
 * falls steeply all that way. */
static bool has_drop_behind(const qg_pinches *p, qg_point at, qg_point out) {
    const qg_bake_config *config = p->config;
    const qg_spans *spans = p->solids->spans;
    const double farthest = config->ledge_radius + 2.5;
    int32_t ground = (int32_t)at.y;
    const int32_t head = ground + config->height;
    if (is_solid_at(p, at, out, -farthest, ground - config->max_rise, head)) return false;
    for (int32_t steps = qg_round_up(farthest), i = 1; i <= steps; i++) {
        const uint32_t column = column_at(p, at, out, -farthest * i / steps);
        int32_t top = -QG_HEIGHT_LIMIT;
        for (uint32_t s = spans->first[column];
             s < spans->first[column + 1] && spans->low[s] <= head; s++)
            top = spans->high[s];
        if (top < ground - config->max_rise) return true;
        ground = top;
    }
    return ground < at.y - config->max_rise - farthest * config->slope / 2;
}

/* A link's end can usually step back from a wall, to where whole cells leave room for the body.
 * This lists the points of an open edge that are by a wall, and have a drop or another wall too
 * close behind. A doorway is left out, since no move can start under its lintel. */
static void find_narrow_floor(qg_pinches *p, qg_fixed from, qg_fixed to) {
    const qg_bake_config *config = p->config;
    const qg_point a = {from.x * QG_SUBCELL, from.y, from.z * QG_SUBCELL},
                   b = {to.x * QG_SUBCELL, to.y, to.z * QG_SUBCELL};
    const double length = qg_plan_distance(a, b);
    const qg_point out = {(a.z - b.z) / length, 0, (b.x - a.x) / length};
    const int32_t points = qg_round_up(length / EDGE_STRIDE);
    for (int32_t i = 0; i < points; i++) {
        const qg_point at = qg_lerp(a, b, (i + 0.5) / points);
        const qg_point outside = {at.x + JUST_OUTSIDE * out.x, at.y, at.z + JUST_OUTSIDE * out.z};
        const int32_t y = (int32_t)at.y, head = y + config->height, waist = (y + head) / 2;
        const bool is_narrow = has_wall_behind(p, at, out, waist, head)
                                   ? ceiling_at(p, at, y) > waist
                                   : has_drop_behind(p, at, out);
        if (is_narrow && meets_wall(p, outside, waist, head))
            (void)QG_APPEND(p->scratch, &p->narrow_floor,
                            (qg_pinch){.x = qg_round_down(at.x),
                                       .z = qg_round_down(at.z),
                                       .heights = {y, qg_max(ceiling_at(p, at, y), waist)}});
    }
}

qg_pinches qg_pinches_make(const qg_solids *solids, const qg_bake_config *config,
                           qg_arena *scratch) {
    qg_pinches p = {.solids = solids,
                    .config = config,
                    .scratch = scratch,
                    .forbidder = qg_forbidder_make(solids->input, config, scratch),
                    .heights = QG_NEW(scratch, qg_extent, (size_t)SIZE * SIZE)};
    const qg_tile *tile = solids->tile;
    for (uint32_t polygon = 0; tile && !config->is_coarse && polygon < tile->polygon_count;
         polygon++)
        for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
            if (qg_across(tile, c) == QG_OPEN_EDGE && solids->mask[tile->piece[polygon]] == QG_LIVE)
                find_narrow_floor(&p, qg_fixed_corner(tile, c),
                                  qg_fixed_corner(tile, qg_next_corner(tile, polygon, c)));
    return p;
}

void qg_pinches_start_block(qg_pinches *p, int32_t x, int32_t z) {
    p->x = x;
    p->z = z;
    memset(p->marked, 0, sizeof p->marked);
    for (uint32_t i = 0; i < p->narrow_floor.count; i++) {
        const qg_pinch *pinch = &p->narrow_floor.items[i];
        qg_mark_pinch(p, pinch->x - x, pinch->z - z, 1, pinch->heights);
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

/* Returns the place of a copy of a list. */
static uint32_t keep_list(qg_pinches *p, qg_extent_list list) {
    const uint32_t place = p->lists.count;
    while (QG_APPEND(p->scratch, &p->lists, *list) && list->low != QG_HEIGHT_LIMIT) list++;
    return place;
}

/* Finer cells cannot change a cell that is free already. Nor can they change one that is itself
 * solid, unless the body is so thin that it fits in the corner opposite that solid. */
static bool may_change(const qg_bake_config *config, qg_column column, qg_extent heights) {
    const int32_t knee = heights.low + config->step;
    const double corner_to_corner = sqrt(2) * (1 - 1.5 / QG_FINE);
    return qg_extents_overlap(column.blocked, knee, heights.high - 1) &&
           (qg_swept_radius(config) - QG_FINE_ALLOWANCE <= corner_to_corner ||
            qg_extents_top(column.solid, knee) <
                qg_min(heights.high, qg_extents_top(column.blocked, heights.high)));
}

void qg_pinches_end_block(qg_pinches *p, const qg_list_grid *solid, const qg_list_grid *blocked,
                          qg_column_block *block) {
    uint32_t any = 0, solid_places[QG_BLOCK_AREA], blocked_places[QG_BLOCK_AREA];
    for (int32_t z = 0; z < SIZE; z++) any |= p->marked[z];
    if (!any) return;
    qg_find_places(&solid->sharing, solid->lists.items, solid_places);
    qg_find_places(&blocked->sharing, blocked->lists.items, blocked_places);
    for (int32_t z = 0; z < SIZE; z++)
        for (uint32_t bits = p->marked[z]; bits; bits &= bits - 1) {
            const int32_t x = (int32_t)qg_lowest_bit(bits), cell = z * SIZE + x;
            const qg_column column = {solid->lists.items + solid_places[cell],
                                      blocked->lists.items + blocked_places[cell]};
            const qg_extent heights = p->heights[cell];
            if (!may_change(p->config, column, heights)) continue;
            qg_pinch pinch = {p->x + x, p->z + z, heights, .block = block};
            pinch.solid = keep_list(p, column.solid);
            pinch.coarse = keep_list(p, column.blocked);
            (void)QG_APPEND(p->scratch, &p->cells, pinch);
        }
}

/* ---- Dilating fragments ---- */

/* What one nearby column does to a cell. For each row of the column's fine cells, and each set of
 * those that is solid, it gives the fine cells that are blocked. */
struct qg_pinch_neighbour {
    int32_t x, z;
    bool ends_row; /* no neighbour with the same z has a greater x */
    uint16_t blocks[QG_FINE][1 << QG_FINE];
};

enum { ROUNDING = QG_HEIGHT_UNITS / 2 }; /* height units; a power of two */

typedef QG_LIST(qg_partial_extent) part_list;

typedef struct refiner {
    const qg_bake_config *config;
    qg_arena *scratch;
    qg_coverage coverage;
    qg_pinch_neighbour_list neighbours;
    part_list solids;      /* the joined fragments of each column, and an end mark */
    uint32_t *first_solid; /* by column */
    qg_dilation_kernels kernels;
    qg_part_arrays parts;  /* what is blocked in the current cell */
    qg_extent_array whole; /* the same, where it is blocked all over */
    /* The lists of the block's cells so far. */
    qg_extent_array all_whole;
    part_list all_parts;
} refiner;

/* Returns the fine cells of a cell that are blocked by the fine cell at (x, z) from its corner. */
static uint32_t blocked_by(int32_t x, int32_t z, double radius) {
    uint32_t mask = 0;
    for (int32_t k = 0; k < QG_FINE; k++)
        for (int32_t i = 0; i < QG_FINE; i++)
            if (qg_cell_is_within(x - i, z - k, radius)) mask |= qg_fine_bit(i, k);
    return mask;
}

static void add_neighbour(qg_pinches *p, int32_t x, int32_t z, double radius) {
    qg_pinch_neighbour n = {.x = x, .z = z, .ends_row = x >= 0};
    uint32_t any = 0;
    for (int32_t k = 0; k < QG_FINE; k++)
        for (int32_t i = 0; i < QG_FINE; i++) {
            const uint32_t mask = blocked_by(x * QG_FINE + i, z * QG_FINE + k, radius);
            for (int32_t set = 0; set < 1 << i; set++)
                n.blocks[k][1 << i | set] = (uint16_t)(n.blocks[k][set] | mask);
            any |= mask;
        }
    for (uint32_t i = 0; any && i < p->neighbours.count; i++)
        p->neighbours.items[i].ends_row &= p->neighbours.items[i].z != z || x < 0;
    if (any) (void)QG_APPEND(p->scratch, &p->neighbours, n);
}

/* The nearest come first, since what they block all over need not be looked at again. */
static void list_neighbours(qg_pinches *p) {
    const double radius = (qg_swept_radius(p->config) - QG_FINE_ALLOWANCE) * QG_FINE;
    const int32_t reach = (qg_cells_within(radius) + QG_FINE - 1) / QG_FINE;
    for (int32_t steps = 0; steps <= 2 * reach; steps++)
        for (int32_t z = -qg_min(steps, reach); z <= qg_min(steps, reach); z++) {
            const int32_t x = steps - qg_abs(z);
            if (x <= reach) add_neighbour(p, x, z, radius);
            if (x <= reach && x > 0) add_neighbour(p, -x, z, radius);
        }
}

static qg_extent hull_of(qg_extent a, qg_extent b) {
    return (qg_extent){qg_min(a.low, b.low), qg_max(a.high, b.high)};
}

/* Joins `b` to `a`, and returns true, if one partial extent can be exactly both. */
static inline bool join_parts(qg_partial_extent *a, qg_partial_extent b) {
    const qg_partial_extent both = {hull_of(a->extent, b.extent), a->mask | b.mask};
    const bool a_is_tall = a->extent.low == both.extent.low && a->extent.high == both.extent.high,
               b_is_tall = b.extent.low == both.extent.low && b.extent.high == both.extent.high;
    const bool can_join = a->mask == b.mask
                              ? a->extent.low <= b.extent.high && b.extent.low <= a->extent.high
                              : (a_is_tall && (b_is_tall || a->mask == both.mask)) ||
                                    (b_is_tall && b.mask == both.mask);
    if (can_join) *a = both;
    return can_join;
}

/* Adds a part to those of a list from `first` on, joined with any that it can be. The list must
 * have room for it. */
static void add_part(part_list *list, uint32_t first, qg_partial_extent part) {
    for (uint32_t i = list->count; i-- > first;)
        if (join_parts(&part, list->items[i])) list->items[i] = list->items[--list->count];
    list->items[list->count++] = part;
}

/* A column has a fragment for each face that enters it, and each is read for many cells. So they
 * are first made taller by the body, rounded outward so that more are alike, cut to the heights in
 * doubt, and joined. Returns how many are left. */
static uint32_t join_column(refiner *r, uint32_t column) {
    const uint32_t first = r->first_solid[column] = r->solids.count;
    const qg_covered_column *wanted = qg_coverage_column(&r->coverage, column);
    const qg_extent doubt = {wanted->low + ROUNDING, wanted->high - r->config->height - ROUNDING};
    for (uint32_t i = wanted->first; i != QG_NONE;) {
        const qg_masked_fragment *f = &r->coverage.fragments.items[i];
        const qg_extent e = {qg_max((f->low - r->config->height) & -ROUNDING, doubt.low),
                             qg_min((f->high + ROUNDING - 1) & -ROUNDING, doubt.high)};
        if (e.low < e.high) add_part(&r->solids, first, (qg_partial_extent){e, f->mask});
        i = f->next;
    }
    r->solids.items[r->solids.count++] = (qg_partial_extent){QG_EXTENTS_END, 0};
    return r->solids.count - 1 - first;
}

/* Finds and joins the fragments around every marked cell. */
static bool find_solids(refiner *r, const qg_pinches *p) {
    const qg_bake_config *config = r->config;
    for (uint32_t i = 0; i < p->cells.count; i++) {
        const qg_pinch *pinch = &p->cells.items[i];
        /* The cell before this one has usually asked for all but the last column of each row. */
        const bool follows = i > 0 && pinch[-1].z == pinch->z && pinch[-1].x == pinch->x - 1 &&
                             pinch[-1].heights.low <= pinch->heights.low &&
                             pinch[-1].heights.high >= pinch->heights.high;
        for (const qg_pinch_neighbour *n = r->neighbours.items, *end = n + r->neighbours.count;
             n != end; n++)
            if (n->ends_row || !follows)
                qg_coverage_want(&r->coverage, pinch->x + n->x + config->margin,
                                 pinch->z + n->z + config->margin, pinch->heights.low - ROUNDING,
                                 pinch->heights.high + config->height + ROUNDING);
    }
    if (!qg_coverage_fill(&r->coverage, p->solids->input, p->solids->spans, config)) return false;
    r->first_solid = QG_NEW(r->scratch, uint32_t, qg_count_columns(config->width));
    if (!r->first_solid ||
        !QG_RESERVE(r->scratch, &r->solids, r->coverage.fragments.count + r->coverage.wanted.count))
        return false;
    size_t most = 0;
    for (uint32_t i = 0; i < r->coverage.wanted.count; i++) {
        const uint32_t count = join_column(r, r->coverage.wanted.items[i]);
        if (count > most) most = count;
    }
    const size_t room = most * r->neighbours.count + QG_MAX_LANES;
    r->parts =
        (qg_part_arrays){QG_ZEROS(r->scratch, int32_t, room), QG_ZEROS(r->scratch, int32_t, room),
                         QG_ZEROS(r->scratch, int32_t, room), 0};
    return !r->scratch->failed;
}

/* Lists in `parts` what the solids around a cell block in it. A floor or a ceiling that blocks the
 * whole cell is not listed, but narrows the heights in doubt. Returns those that are left. */
static qg_extent gather_parts(refiner *r, const qg_pinch *pinch) {
    const uint32_t *first_solid = r->first_solid + qg_grid_column(r->config, pinch->x, pinch->z);
    const int32_t width = r->config->width;
    qg_extent open = pinch->heights;
    qg_part_arrays parts = r->parts;
    parts.count = 0;
    for (const qg_pinch_neighbour *n = r->neighbours.items, *end = n + r->neighbours.count;
         n != end && open.low < open.high; n++)
        for (const qg_partial_extent *s = r->solids.items + first_solid[n->z * width + n->x];
             s->mask; s++) {
            const qg_extent e = s->extent;
            int32_t mask = 0;
            for (int k = 0; k < QG_FINE; k++)
                mask |= n->blocks[k][s->mask >> k * QG_FINE & QG_FINE_ROW];
            if (mask == QG_WHOLE_CELL) {
                open.low = e.low <= open.low ? qg_max(open.low, e.high) : open.low;
                open.high = e.high >= open.high ? qg_min(open.high, e.low) : open.high;
            }
            parts.low[parts.count] = e.low;
            parts.high[parts.count] = e.high;
            parts.mask[parts.count] = mask;
            parts.count += (mask != 0) & (e.low < open.high) & (e.high > open.low);
        }
    r->parts.count = parts.count;
    return open;
}

/* Appends to the cell's whole extents, joining those that touch. */
static void add_whole(refiner *r, qg_extent e) {
    if (e.low >= e.high) return;
    if (r->whole.count > 0 && r->whole.items[r->whole.count - 1].high >= e.low)
        r->whole.items[r->whole.count - 1].high = e.high;
    else
        (void)QG_APPEND(r->scratch, &r->whole, e);
}

/* Appends the cell's extents within `open`, cut wherever the mask changes and nowhere else. The
 * result then does not depend on how the solids were cut into fragments. */
static void list_slabs(refiner *r, qg_extent open) {
    part_list *all = &r->all_parts;
    uint32_t last = 0;
    for (qg_extent slab = open; slab.low < open.high;) {
        const uint32_t mask = r->kernels.mask_above(&r->parts, &slab);
        /* Each overlaps its neighbours by a height unit, so that no feet fit between them. */
        if (mask == QG_WHOLE_CELL)
            add_whole(r, slab);
        else if (mask && mask == last)
            all->items[all->count - 1].extent.high = slab.high + 1;
        else if (mask && !QG_APPEND(r->scratch, all,
                                    (qg_partial_extent){{slab.low - 1, slab.high + 1}, mask}))
            return;
        last = mask;
        slab = (qg_extent){slab.high, open.high};
    }
}

/* Appends a cell's two lists. Outside the pinch's heights, whole columns still decide. */
static void refine_cell(refiner *r, const qg_pinches *p, const qg_pinch *pinch) {
    const qg_extent_list coarse = p->lists.items + pinch->coarse;
    const qg_extent doubt = pinch->heights;
    qg_extent open = gather_parts(r, pinch);
    if (open.low >= open.high) open = (qg_extent){doubt.high, doubt.high};
    r->whole.count = 0;
    for (qg_extent_list e = coarse; e->low < doubt.low; e++)
        add_whole(r, (qg_extent){e->low, qg_min(e->high, doubt.low)});
    add_whole(r, (qg_extent){doubt.low, open.low});
    list_slabs(r, open);
    add_whole(r, (qg_extent){open.high, doubt.high});
    for (qg_extent_list e = coarse; e->low != QG_HEIGHT_LIMIT; e++)
        add_whole(r, (qg_extent){qg_max(e->low, doubt.high), e->high});
    if (QG_APPEND(r->scratch, &r->whole, QG_EXTENTS_END))
        qg_forbid_in_cell(&p->forbidder, pinch->x, pinch->z,
                          (qg_column){p->lists.items + pinch->solid, r->whole.items},
                          &r->all_whole);
    (void)QG_APPEND(r->scratch, &r->all_parts, (qg_partial_extent){QG_EXTENTS_END, 0});
}

/* Refines the pinched cells of one block, from `first` on. Returns the first of the next block. */
static uint32_t refine_block(refiner *r, const qg_pinches *p, uint32_t first, qg_arena *memory) {
    const qg_pinch *pinches = p->cells.items + first;
    qg_column_block *block = pinches->block;
    uint32_t count = 1;
    while (first + count < p->cells.count && pinches[count].block == block) count++;
    qg_pinched_cell *cells = QG_NEW(memory, qg_pinched_cell, count);
    r->all_whole.count = r->all_parts.count = 0;
    for (uint32_t i = 0; cells && i < count; i++) {
        cells[i] =
            (qg_pinched_cell){(uint16_t)(pinches[i].x % SIZE), (uint16_t)(pinches[i].z % SIZE),
                              r->all_whole.count, r->all_parts.count};
        refine_cell(r, p, &pinches[i]);
    }
    if (!cells || r->scratch->failed) return p->cells.count;
    block->pinched = cells;
    block->pinched_count = count;
    block->whole = qg_pack_lists(r->all_whole.items, r->all_whole.count, memory, r->scratch);
    block->parts = QG_COPY(memory, qg_partial_extent, r->all_parts.items, r->all_parts.count);
    return first + count;
}

bool qg_refine_pinches(qg_pinches *p, qg_arena *memory) {
    if (p->cells.count == 0) return !p->scratch->failed;
    if (p->neighbours.count == 0) list_neighbours(p);
    const qg_arena_mark mark = qg_arena_get_mark(p->scratch);
    refiner r = {p->config, p->scratch, qg_coverage_make(p->config, p->scratch), p->neighbours,
                 .kernels = QG_DISPATCH(p->config->instruction_set, qg_dilation_kernels)};
    if (p->scratch->failed || !find_solids(&r, p)) return false;
    for (uint32_t first = 0; first < p->cells.count;) first = refine_block(&r, p, first, memory);
    qg_arena_rewind(p->scratch, mark);
    p->cells.count = p->lists.count = 0;
    return !p->scratch->failed && !memory->failed;
}
