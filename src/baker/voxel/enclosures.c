/* enclosures.c: implements the per-tile steps of sealing, which enclosures.h explains.
 *
 * Step 1 is connected-component labelling with union-find, a row at a time: roofed gaps are joined
 * along the row, and then to the row before. It reads the matches of gaps.h, which are runs of gaps
 * that meet. A gap in the middle of a run has no wall or opening on that side, so those (step 2)
 * are looked for only at a run's ends and between runs. Step 3 picks cells by systematic sampling
 * and casts all the tile's probes in one batch. Step 4 repeats those steps on patches of floor. The
 * file ends with the rule that judges an enclosure, and the validator. */
#include "baker/voxel/enclosures.h"

#include "baker/voxel/probes.h"
#include "base/error.h"
#include "base/union_find.h"

/* One byte describes the four sides of a gap. Its low four bits say which directions are walls,
 * and the bits above them count the openings. */
enum { WALL_BITS = 15, ONE_OPENING = 16 };

/* The working state for one tile. */
typedef struct enclosure_finder {
    const qg_tile_input *input;
    const qg_floor *floor;
    const qg_gaps *gaps;
    qg_arena *arena;
    /* By slot (floor.h): the gap's parent, as in union_find.h, and after numbering its enclosure.
     * It is QG_NONE for a gap that has no roof. */
    uint32_t *label;
    uint8_t *sides;               /* by gap */
    bool has_roof[QG_TILE_CELLS]; /* by row */
    qg_index_list areas;          /* by enclosure, in cells */
    qg_index_list perimeter;      /* in order, the roofed gaps that have a wall or an opening */
} enclosure_finder;

typedef struct match_range {
    const qg_match *first, *end;
} match_range;

/* Returns the matches from row `z` of the tile, which may be -1, to the columns east or south of
 * it. */
static match_range matches_from(const enclosure_finder *f, int32_t z, int axis) {
    const uint32_t *first = f->gaps->first_match[axis] + f->floor->margin + z;
    const qg_match *matches = f->gaps->matches[axis].items;
    return first[0] == first[1] ? (match_range){0}
                                : (match_range){matches + first[0], matches + first[1]};
}

/* Makes each roofed gap of a row a set of its own. Returns false if the row has none. */
static bool start_sets(const enclosure_finder *f, qg_cell_row row) {
    const uint32_t *restrict column = f->gaps->column;
    uint32_t *restrict label = f->label, any = 0;
    for (size_t s = row.first; s < row.end; s++) {
        /* A gap is roofed if the next span is in the same column. */
        label[s] = column[s + 1] == column[s] ? (uint32_t)s : QG_NONE;
        any |= ~label[s];
    }
    return any != 0;
}

static void join_if_roofed(uint32_t *label, uint32_t a, uint32_t b) {
    if (label[a] != QG_NONE && label[b] != QG_NONE) qg_union_find_merge(label, label[a], label[b]);
}

/* Joins each roofed gap of row `z` to those that it meets in the next column to the east. */
static void join_along_row(const enclosure_finder *f, int32_t z) {
    const qg_cell_row row = qg_tile_row(f->floor, z);
    const match_range matches = matches_from(f, z, QG_ALONG_X);
    uint32_t *label = f->label;
    for (const qg_match *match = matches.first; match != matches.end; match++) {
        const uint32_t offset = match->gap[1] - match->gap[0];
        /* Clip the match to the pairs that have both gaps in the tile proper. */
        const int32_t first = qg_max((int32_t)match->gap[0], (int32_t)row.first);
        const int32_t last =
            qg_min((int32_t)(match->gap[0] + match->length), (int32_t)(row.end - offset)) - 1;
        if (first > last) continue;
        /* Only the first pair's east gap can have been joined already, so only it needs a real
         * merge. In the later pairs the east gap is new, and just copies the label. Both gaps of
         * such a pair are roofed or neither is, except in the last. */
        join_if_roofed(label, (uint32_t)first, (uint32_t)first + offset);
        uint32_t *east = label + offset;
        for (int32_t a = first + 1; a < last; a++) east[a] = label[a];
        if (last > first && east[last] != QG_NONE && label[last] != QG_NONE)
            east[last] = label[last];
    }
}

/* Joins the roofed gaps of row `z` to those that they meet in row `z` + 1. */
static void join_to_next_row(const enclosure_finder *f, int32_t z) {
    const match_range matches = matches_from(f, z, QG_ALONG_Z);
    uint32_t *label = f->label;
    for (const qg_match *match = matches.first; match != matches.end; match++)
        for (uint32_t a = match->gap[0], b = match->gap[1], end = a + match->length; a < end;
             a++, b++)
            /* Most gaps have as their parent the first gap that they were joined to along the row,
             * whose parent is the root. So comparing grandparents nearly always shows that the two
             * are one set already. */
            if (label[qg_slot(label[a])] != label[qg_slot(label[b])]) join_if_roofed(label, a, b);
}

/* Returns true if a body could leave a gap in a direction by passing below everything in the
 * next column. No gap describes that air, and it counts as an opening. */
static inline bool passes_below_column(const qg_gaps *gaps, uint32_t gap, int direction) {
    const qg_spans *spans = gaps->spans;
    const uint32_t *first = spans->first + qg_column_beside(spans, gaps->column[gap], direction);
    return (first[0] == first[1]) | (spans->low[first[0]] - spans->high[gap] >= gaps->height);
}

/* Classifies one side of the gaps from `first` up to `end`, which meet no gap on that side. It
 * is a wall unless the body can pass below the next column. */
static inline void classify_unmatched(const qg_gaps *gaps, uint8_t *sides, uint32_t first,
                                      uint32_t end, int direction) {
    for (uint32_t s = first; s < end; s++) {
        const int side = passes_below_column(gaps, s, direction) ? ONE_OPENING : 1 << direction;
        sides[s] = (uint8_t)(sides[s] + side);
    }
}

/* Records the walls and openings on one side of each gap of row `z`. */
static void classify_sides(const enclosure_finder *f, int32_t z, int direction) {
    const qg_spans spans = *f->gaps->spans; /* copies, which no store to `sides` can change */
    const qg_gaps gaps = {.spans = &spans, .height = f->gaps->height, .column = f->gaps->column};
    const int own = direction == QG_WEST || direction == QG_NORTH; /* which of a match's gaps */
    const match_range matches = matches_from(f, z - (direction == QG_NORTH),
                                             qg_step_x(direction) ? QG_ALONG_X : QG_ALONG_Z);
    const qg_cell_row row = qg_tile_row(f->floor, z);
    uint8_t *sides = f->sides;
    uint32_t unseen = row.first;
    for (const qg_match *match = matches.first; match != matches.end; match++) {
        const uint32_t first = match->gap[own], last = first + match->length - 1;
        if (last < row.first) continue;
        /* The gaps between the last match and this one meet nothing. */
        classify_unmatched(&gaps, sides, unseen, first, direction);
        /* Within a match, only the first gap can pass below the next column, and only the last
         * can meet the open sky. */
        const bool under = (first >= unseen) & passes_below_column(&gaps, first, direction);
        sides[first] = (uint8_t)(sides[first] + under * ONE_OPENING);
        const bool to_sky = !qg_is_roofed(&gaps, match->gap[!own] + match->length - 1);
        sides[last] = (uint8_t)(sides[last] + to_sky * ONE_OPENING);
        unseen = last + 1;
    }
    classify_unmatched(&gaps, sides, unseen, row.end, direction);
}

/* Steps 1 and 2 for every row: builds the sets, and fills `sides`. */
static void label_components(enclosure_finder *f) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        f->has_roof[z] = start_sets(f, qg_tile_row(f->floor, z));
        if (!f->has_roof[z]) continue;
        join_along_row(f, z);
        if (z > 0 && f->has_roof[z - 1]) join_to_next_row(f, z - 1);
        for (int d = 0; d < 4; d++) classify_sides(f, z, d);
    }
}

/* Replaces the parents in a row by enclosure numbers, as qg_union_find_number() does. It also
 * adds up the areas, and lists the gaps on the perimeters. Returns false if memory runs out. */
static bool number_row(enclosure_finder *f, qg_cell_row row) {
    if (!QG_RESERVE(f->arena, &f->perimeter, row.end - row.first) ||
        !QG_RESERVE(f->arena, &f->areas, row.end - row.first))
        return false;
    uint32_t *label = f->label, *perimeter = f->perimeter.items + f->perimeter.count;
    uint32_t *area = f->areas.items, count = f->areas.count;
    const uint8_t *sides = f->sides;
    for (uint32_t s = row.first; s < row.end; s++) {
        const uint32_t parent = label[s];
        if (parent == QG_NONE) continue;
        /* A root starts a new enclosure. Any other gap's parent comes before it, and so has its
         * number already. */
        if (parent == s) area[count] = 0;
        label[s] = parent == s ? count++ : label[parent];
        area[label[s]]++;
        /* Append without a branch: the entry is kept only if the gap has a wall or an opening. */
        *perimeter = s;
        perimeter += sides[s] != 0;
    }
    f->perimeter.count = (uint32_t)(perimeter - f->perimeter.items);
    f->areas.count = count;
    return true;
}

/* Numbers the enclosures, and counts the cells, walls and openings of each. */
static bool measure_enclosures(enclosure_finder *f, qg_enclosures *out) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        if (f->has_roof[z] && !number_row(f, qg_tile_row(f->floor, z))) return false;
    out->count = f->areas.count;
    qg_enclosure *enclosures = out->enclosures = QG_NEW(f->arena, qg_enclosure, out->count);
    if (!enclosures) return false;
    for (uint32_t c = 0; c < out->count; c++)
        enclosures[c] = (qg_enclosure){.cells = f->areas.items[c]};
    for (uint32_t i = 0; i < f->perimeter.count; i++) {
        const uint32_t gap = f->perimeter.items[i], sides = f->sides[gap];
        enclosures[f->label[gap]].openings += sides / ONE_OPENING;
        enclosures[f->label[gap]].walls +=
            (sides & 1) + (sides >> 1 & 1) + (sides >> 2 & 1) + (sides >> 3 & 1);
    }
    return true;
}

/* Lists the passages through one side of the tile. They are taken column by column and from the
 * bottom up, which is the order in which the next tile finds them too. */
static void list_border_runs(const enclosure_finder *f, int side, qg_enclosures *out) {
    const qg_spans *spans = f->floor->spans;
    const int32_t border = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t column = qg_step_x(side) ? qg_tile_column(f->floor, border, i)
                                                : qg_tile_column(f->floor, i, border);
        const uint32_t beside = qg_column_beside(spans, column, side);
        for (uint32_t a = spans->first[column]; a + 1 < spans->first[column + 1]; a++)
            for (uint32_t b = spans->first[beside]; b + 1 < spans->first[beside + 1]; b++) {
                if (!qg_gaps_meet(f->gaps, a, b)) continue;
                const uint32_t runs = out->border_runs[side].count;
                if (runs > 0 && out->border_runs[side].items[runs - 1].enclosure == f->label[a])
                    out->border_runs[side].items[runs - 1].count++;
                else
                    (void)QG_APPEND(f->arena, &out->border_runs[side],
                                    (qg_border_run){f->label[a], 1});
            }
    }
}

/* One enclosure gets at most this many probes in one tile, however large it is. */
enum { CEILING_SAMPLES = 5, WALL_SAMPLES = 8 };

/* Picks exactly `samples` of `total` items as they go by, evenly spaced, in the way that
 * Bresenham's algorithm spaces the steps of a line. No random numbers are needed. */
typedef struct sampler {
    int32_t error, samples, total; /* one is picked when `error` is no longer negative */
} sampler;

static sampler make_sampler(int64_t total, int32_t samples) {
    return (sampler){(int32_t)(total / 2 - total), qg_min((int32_t)total, samples), (int32_t)total};
}

static bool is_picked(sampler *s) {
    s->error += s->samples;
    if (s->error < 0) return false;
    s->error -= s->total;
    return true;
}

/* The enclosure that a probe is for, and how many cells or walls it stands for, times
 * QG_SCORE_SCALE. */
typedef struct sample_weight {
    uint32_t enclosure;
    int64_t weight;
} sample_weight;

typedef struct sample_set {
    sampler *ceilings, *walls; /* by enclosure; `ceilings[-1]`, for the sky, never picks */
    QG_LIST(qg_probe) probes;
    QG_LIST(sample_weight) weights;
} sample_set;

/* Adds a probe that starts in a gap, at half the body's height. */
static void add_probe(const enclosure_finder *f, sample_set *p, uint32_t gap, int direction,
                      int32_t cells, const sampler *s) {
    const qg_spans *spans = f->floor->spans;
    const int32_t column = (int32_t)f->gaps->column[gap];
    /* It starts a little off the cell's centre, because geometry with round coordinates often
     * has an edge exactly there. */
    const qg_fixed from = {
        (f->input->x + column % spans->width) * QG_SUBCELLS + QG_SUBCELLS / 2 + 3,
        spans->high[gap] + f->gaps->height / 2,
        (f->input->z + column / spans->width) * QG_SUBCELLS + QG_SUBCELLS / 2 - 5};
    (void)QG_APPEND(f->arena, &p->probes, (qg_probe){from, direction, cells, 0});
    (void)QG_APPEND(
        f->arena, &p->weights,
        (sample_weight){f->label[gap], (int64_t)s->total * QG_SCORE_SCALE / s->samples});
}

/* Offers every roofed gap to its enclosure's ceiling sampler, and every wall to its wall
 * sampler. */
static void choose_probes(const enclosure_finder *f, sample_set *p) {
    const uint32_t *label = f->label, *perimeter = f->perimeter.items;
    uint32_t left = f->perimeter.count;
    sampler *ceilings = p->ceilings, *walls = p->walls;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(f->floor, z);
        if (!f->has_roof[z]) continue;
        for (uint32_t s = row.first; s < row.end; s++)
            if (is_picked(&ceilings[qg_slot(label[s])]))
                add_probe(f, p, s, QG_UP, 0, &ceilings[label[s]]);
        for (; left > 0 && *perimeter < row.end; perimeter++, left--)
            for (uint32_t bits = f->sides[*perimeter] & WALL_BITS; bits; bits &= bits - 1)
                if (is_picked(&walls[label[*perimeter]]))
                    add_probe(f, p, *perimeter, (int)qg_lowest_bit(bits), QG_PROBE_CELLS,
                              &walls[label[*perimeter]]);
    }
}

/* Returns true if a roofed gap has an opening in a direction. */
static bool has_opening(const qg_gaps *gaps, uint32_t gap, int direction) {
    if (passes_below_column(gaps, gap, direction)) return true;
    const uint32_t beside = qg_column_beside(gaps->spans, gaps->column[gap], direction);
    return qg_gaps_meet(gaps, gap, gaps->spans->first[beside + 1] - 1);
}

/* Adds a probe out through one of a gap's openings, as far as the edge of the tile's grid. */
static void add_opening_probe(const enclosure_finder *f, sample_set *p, uint32_t gap,
                              const sampler *s) {
    const int32_t width = f->floor->spans->width, column = (int32_t)f->gaps->column[gap];
    for (int d = 0; d < 4; d++) {
        if (!has_opening(f->gaps, gap, d)) continue;
        const int32_t along = qg_step_x(d) ? column % width : column / width;
        add_probe(f, p, gap, d, qg_step_x(d) + qg_step_z(d) > 0 ? width - 1 - along : along, s);
        return;
    }
}

/* Says of an enclosure or a patch whether what lies beyond its openings could matter. */
typedef bool opening_filter(const qg_enclosure *enclosure);

static bool has_back_faced_ceiling(const qg_enclosure *enclosure) {
    return enclosure->ceiling_score > 0;
}

/* A sheet that ends inside a hollow hill has air beyond its edge, but that air is in the hill too.
 * So this looks out through some openings, and counts as walls those through which a back face is
 * seen. Returns false if memory runs out. */
static bool sample_openings(const enclosure_finder *f, qg_enclosures *enclosures,
                            opening_filter *matters) {
    sample_set p = {.walls = QG_NEW(f->arena, sampler, enclosures->count)};
    int64_t *backs = QG_ZEROS(f->arena, int64_t, enclosures->count);
    if (f->arena->failed) return false;
    for (uint32_t c = 0; c < enclosures->count; c++) {
        const qg_enclosure *e = &enclosures->enclosures[c];
        p.walls[c] = make_sampler(e->openings, matters(e) ? WALL_SAMPLES : 0);
    }
    for (uint32_t i = 0; i < f->perimeter.count; i++) {
        const uint32_t gap = f->perimeter.items[i];
        for (int n = f->sides[gap] / ONE_OPENING; n > 0; n--)
            if (is_picked(&p.walls[f->label[gap]]))
                add_opening_probe(f, &p, gap, &p.walls[f->label[gap]]);
    }
    if (f->arena->failed || !qg_probes_cast(f->input, p.probes.items, p.probes.count, f->arena))
        return false;
    for (uint32_t i = 0; i < p.probes.count; i++)
        if (p.probes.items[i].score > 0)
            backs[p.weights.items[i].enclosure] += p.weights.items[i].weight;
    for (uint32_t c = 0; c < enclosures->count; c++) {
        const int64_t closed = backs[c] / QG_SCORE_SCALE;
        enclosures->enclosures[c].openings -= closed;
        enclosures->enclosures[c].walls += closed;
        enclosures->enclosures[c].wall_score += closed * QG_SCORE_SCALE;
    }
    return true;
}

/* Step 3: fills in the scores of enclosures that have been measured, and have at least
 * `least_cells` cells. Returns false if memory runs out. */
static bool sample_back_faces(const enclosure_finder *finder, qg_enclosures *enclosures,
                              int64_t least_cells) {
    sample_set p = {.ceilings = QG_NEW(finder->arena, sampler, enclosures->count + 1),
                    .walls = QG_NEW(finder->arena, sampler, enclosures->count)};
    if (finder->arena->failed) return false;
    *p.ceilings++ = make_sampler(1, 0);
    for (uint32_t c = 0; c < enclosures->count; c++) {
        const qg_enclosure *e = &enclosures->enclosures[c];
        p.ceilings[c] = make_sampler(e->cells, e->cells < least_cells ? 0 : CEILING_SAMPLES);
        p.walls[c] = make_sampler(e->walls, e->cells < least_cells ? 0 : WALL_SAMPLES);
    }
    choose_probes(finder, &p);
    if (finder->arena->failed ||
        !qg_probes_cast(finder->input, p.probes.items, p.probes.count, finder->arena))
        return false;
    /* Each probe's score counts for all the cells or walls that it was picked from. */
    for (uint32_t i = 0; i < p.probes.count; i++) {
        qg_enclosure *enclosure = &enclosures->enclosures[p.weights.items[i].enclosure];
        const int64_t score = p.weights.items[i].weight * p.probes.items[i].score;
        *(p.probes.items[i].direction == QG_UP ? &enclosure->ceiling_score
                                               : &enclosure->wall_score) += score;
    }
    return true;
}

/* A patch of fewer cells than this has too few samples to overrule its enclosure. */
enum { SMALLEST_PATCH = 9 };

/* Returns, by enclosure, whether its patches must be sampled. They need not be if it is known to be
 * no solid and its ceiling is all fronts, or if it is closed and every sample was of a back face.
 */
static bool *find_doubtful(const qg_enclosures *all, qg_arena *arena) {
    bool *is_doubtful = QG_NEW(arena, bool, all->count + 1);
    if (!is_doubtful) return NULL;
    *is_doubtful++ = false; /* This entry is for QG_NONE, the open sky. */
    for (uint32_t c = 0; c < all->count; c++)
        is_doubtful[c] =
            qg_enclosure_is_solid(&all->enclosures[c]) ||
            all->enclosures[c].ceiling_score > -all->enclosures[c].cells * QG_SCORE_SCALE;
    for (int side = 0; side < 4; side++)
        for (uint32_t i = 0; i < all->border_runs[side].count; i++)
            is_doubtful[all->border_runs[side].items[i].enclosure] = true;
    for (uint32_t c = 0; c < all->count; c++) {
        const qg_enclosure *e = &all->enclosures[c];
        const bool has_only_backs = e->openings == 0 &&
                                    e->ceiling_score >= e->cells * QG_SCORE_SCALE &&
                                    e->wall_score == e->walls * QG_SCORE_SCALE;
        is_doubtful[c] &= e->cells >= SMALLEST_PATCH && !has_only_backs;
    }
    return is_doubtful;
}

/* Joins the gaps of row `z` that have a label to their neighbours along one axis, where the ground
 * rises by no more than a quarter of the body's height. */
static void join_patches(const enclosure_finder *f, int32_t z, int axis) {
    const match_range matches = matches_from(f, z, axis);
    const int32_t *high = f->floor->spans->high, rise = f->gaps->height / 4;
    uint32_t *label = f->label;
    for (const qg_match *match = matches.first; match != matches.end; match++)
        for (uint32_t a = match->gap[0], b = match->gap[1], end = a + match->length; a < end;
             a++, b++) {
            if (label[a] == label[b] || label[a] == QG_NONE ||
                label[label[a]] == label[qg_slot(label[b])] || qg_abs(high[a] - high[b]) > rise)
                continue;
            /* Along a row the second gap is nearly always a root still, and can just take the
             * first's parent. */
            if (label[b] == b)
                label[b] = label[a];
            else
                join_if_roofed(label, a, b);
        }
}

/* Labels the patches of the doubtful enclosures, as label_components() does the enclosures. */
static void label_patches(enclosure_finder *f, const uint32_t *component_of,
                          const bool *is_doubtful) {
    const int32_t *floor = f->floor->spans->floor;
    uint32_t *label = f->label;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        if (!f->has_roof[z]) continue;
        const qg_cell_row row = qg_tile_row(f->floor, z);
        uint32_t any = 0;
        for (uint32_t s = row.first; s < row.end; s++) {
            const bool is_patch = is_doubtful[qg_slot(component_of[s])] & (floor[s] != QG_NO_FLOOR);
            label[s] = s | (is_patch - 1U);
            any |= is_patch;
        }
        f->has_roof[z] = any;
        if (!f->has_roof[z]) continue;
        join_patches(f, z, QG_ALONG_X);
        if (z > 0 && f->has_roof[z - 1]) join_patches(f, z - 1, QG_ALONG_Z);
    }
}

bool qg_enclosures_add_solid(qg_enclosures *enclosures, qg_arena *arena) {
    qg_enclosure *all = QG_NEW(arena, qg_enclosure, enclosures->count + 1);
    if (!all) return false;
    for (uint32_t c = 0; c < enclosures->count; c++) all[c] = enclosures->enclosures[c];
    all[enclosures->count++] = (qg_enclosure){
        .cells = 1, .walls = 1, .ceiling_score = QG_SCORE_SCALE, .wall_score = QG_SCORE_SCALE};
    enclosures->enclosures = all;
    return true;
}

static bool has_only_backs_overhead(const qg_enclosure *patch) {
    return patch->ceiling_score >= patch->cells * QG_SCORE_SCALE;
}

/* Returns true if a patch's own samples say that it is inside a solid. */
static bool is_in_solid(const qg_enclosure *patch) {
    return has_only_backs_overhead(patch) &&
           4 * patch->wall_score > patch->walls * QG_SCORE_SCALE &&
           patch->openings <= patch->walls &&
           patch->walls * patch->walls >= 4 * patch->cells; /* half a square's perimeter */
}

/* Returns true if a patch is in a solid or not according to what lies beyond its openings. */
static bool depends_on_openings(const qg_enclosure *patch) {
    qg_enclosure closed = *patch;
    closed.walls += patch->openings;
    closed.wall_score += patch->openings * QG_SCORE_SCALE;
    closed.openings = 0;
    return is_in_solid(&closed) && !is_in_solid(patch);
}

/* This verdict leaves a patch to be judged with the rest of its enclosure. */
#define UNDECIDED (QG_NONE - 1)

/* Returns the enclosure with which a patch is to be judged: none if its own samples say that it is
 * outside every solid, `solid` if they say that it is inside one, and otherwise UNDECIDED. */
static uint32_t judge_patch(const qg_enclosure *patch, uint32_t solid) {
    if (patch->cells < SMALLEST_PATCH) return UNDECIDED;
    if (patch->ceiling_score <= 0 && patch->wall_score <= 0) return QG_NONE;
    return is_in_solid(patch) ? solid : UNDECIDED;
}

/* Step 4: takes out of its enclosure each patch whose own samples are decisive. Returns false if
 * memory runs out. */
static bool judge_patches(const enclosure_finder *finder, qg_enclosure_map *found) {
    qg_arena *arena = finder->arena;
    const bool *is_doubtful = find_doubtful(&found->enclosures, arena);
    if (!is_doubtful) return false;
    bool is_any_doubtful = false;
    for (uint32_t c = 0; c < found->enclosures.count; c++) is_any_doubtful |= is_doubtful[c];
    if (!is_any_doubtful) return true;
    const uint32_t gap_count = finder->floor->spans->count;
    uint32_t *enclosure_of = found->enclosure_of = QG_NEW(arena, uint32_t, gap_count);
    if (!qg_enclosures_add_solid(&found->enclosures, arena)) return false;
    /* Steps 2 and 3 serve for patches too, given the patches' labels. */
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    enclosure_finder f = *finder;
    f.areas = f.perimeter = (qg_index_list){0};
    f.label = QG_NONES(arena, QG_SENTINEL_SLOTS + gap_count);
    if (arena->failed) return false;
    f.label += QG_SENTINEL_SLOTS;
    label_patches(&f, found->component_of, is_doubtful);
    qg_enclosures patches = {0};
    if (!measure_enclosures(&f, &patches) || !sample_back_faces(&f, &patches, SMALLEST_PATCH) ||
        !sample_openings(&f, &patches, depends_on_openings))
        return false;
    uint32_t *verdicts = QG_NEW(arena, uint32_t, patches.count + 1); /* by label, from QG_NONE */
    if (!verdicts) return false;
    *verdicts++ = UNDECIDED;
    for (uint32_t p = 0; p < patches.count; p++)
        verdicts[p] = judge_patch(&patches.enclosures[p], found->component_count);
    const uint32_t *component_of = found->component_of;
    for (uint32_t s = 0; s < gap_count; s++) {
        const uint32_t verdict = verdicts[qg_slot(f.label[s])], own = component_of[s];
        enclosure_of[s] = verdict == UNDECIDED ? own : verdict;
    }
    qg_arena_rewind(arena, mark);
    return true;
}

bool qg_enclosures_find(const qg_tile_input *input, const qg_floor *floor, qg_enclosure_map *found,
                        qg_arena *arena) {
    qg_enclosures *out = &found->enclosures;
    enclosure_finder f = {.input = input, .floor = floor, .gaps = &floor->gaps, .arena = arena};
    *out = (qg_enclosures){0};
    f.label = QG_NONES(arena, QG_SENTINEL_SLOTS + floor->spans->count);
    f.sides = QG_ZEROS(arena, uint8_t, floor->spans->count);
    if (arena->failed) return false;
    f.label += QG_SENTINEL_SLOTS;
    found->enclosure_of = found->component_of = f.label;
    /* Steps 1 and 2. Most tiles of open ground have no enclosure, and stop here. */
    label_components(&f);
    if (!measure_enclosures(&f, out)) return false;
    found->component_count = out->count;
    if (out->count == 0) return true;
    for (int side = 0; side < 4; side++) list_border_runs(&f, side, out);
    /* Step 3 needs its memory only while it runs. */
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    if (!sample_back_faces(&f, out, 1) || !sample_openings(&f, out, has_back_faced_ceiling))
        return false;
    qg_arena_rewind(arena, mark);
    return judge_patches(&f, found);
}

/* The weights and the threshold are a heuristic. A shell that is seen from behind counts as solid
 * here even if it has a door. Its floor is kept all the same if a walk leads in, by step 6 of
 * enclosures.h. */
bool qg_enclosure_is_solid(const qg_enclosure *whole) {
    if (whole->cells == 0) return false;
    /* Each mean is -1 if only fronts were seen, and 1 if only backs were. The ceiling's can
     * reach QG_SURELY_INSIDE. */
    const double ceiling = (double)whole->ceiling_score / QG_SCORE_SCALE / (double)whole->cells;
    const double walls =
        whole->walls ? (double)whole->wall_score / QG_SCORE_SCALE / (double)whole->walls : 0;
    /* Walls that face inward all the way round are those of a room, whatever shell stands round
     * it. */
    if (walls < -0.9) return false;
    /* Space that is open for more than a quarter of the way round is under something, not inside
     * it. The exception is the space beneath the ground, which is open where the level ends. Its
     * ceiling is all backs, and backs prevail in its walls. */
    if (3 * whole->openings > whole->walls)
        return whole->openings <= whole->walls && ceiling > 0.9 && walls > 0;
    /* If air gets in at all freely, a ceiling of backs may be only a canopy, and is not enough. */
    if (20 * whole->openings > whole->walls && walls <= 0) return false;
    /* The walls count for more than the ceiling. A room under a one-sided roof is still a room
     * (0.4 - 0.6), and a box is still solid where a beam runs through it overhead (0.6 - 0.4). */
    return 0.4 * ceiling + 0.6 * walls > 0.1;
}

/* The validator's own count of what the enclosures should be. It does not use the matches. */
typedef struct recount {
    const qg_floor *floor;
    const qg_enclosure_map *map;
    qg_enclosure *sums; /* by enclosure */
    uint32_t *sets;     /* by gap, as in union_find.h */
    /* By side of the tile: the current border run, and how many of its passages have been seen. */
    uint32_t run[4], seen[4];
} recount;

static bool is_in_tile(const qg_floor *floor, uint32_t gap) {
    return (uint32_t)qg_cell_x(floor, gap) < QG_TILE_CELLS &&
           (uint32_t)qg_cell_z(floor, gap) < QG_TILE_CELLS;
}

/* Moves past the next passage of a side's border runs. Returns false unless it is `enclosure`'s. */
static bool take_passage(recount *r, int side, uint32_t enclosure) {
    const qg_enclosures *found = &r->map->enclosures;
    if (r->run[side] == found->border_runs[side].count) return false;
    const qg_border_run run = found->border_runs[side].items[r->run[side]];
    if (++r->seen[side] == run.count) {
        r->run[side]++;
        r->seen[side] = 0;
    }
    return run.enclosure == enclosure;
}

/* Counts what is on one side of a roofed gap, by trying every gap of the next column. */
static const char *recount_side(recount *r, uint32_t gap, int direction) {
    const qg_gaps *gaps = &r->floor->gaps;
    const qg_spans *spans = gaps->spans;
    const uint32_t *first = spans->first + qg_column_beside(spans, gaps->column[gap], direction);
    const uint32_t enclosure = r->map->component_of[gap];
    bool is_passable = passes_below_column(gaps, gap, direction);
    r->sums[enclosure].openings += is_passable;
    for (uint32_t other = first[0]; other < first[1]; other++) {
        if (!qg_gaps_meet(gaps, gap, other)) continue;
        is_passable = true;
        if (!qg_is_roofed(gaps, other)) {
            r->sums[enclosure].openings++;
        } else if (!is_in_tile(r->floor, other)) {
            if (!take_passage(r, direction, enclosure)) return "is not in its side's border runs";
        } else {
            if (r->map->component_of[other] != enclosure) return "meets another enclosure";
            qg_union_find_merge(r->sets, gap, other);
        }
    }
    r->sums[enclosure].walls += !is_passable;
    return NULL;
}

static const char *recount_gap(recount *r, uint32_t gap) {
    const uint32_t enclosure = r->map->component_of ? r->map->component_of[gap] : QG_NONE;
    if (!qg_is_roofed(&r->floor->gaps, gap) || !is_in_tile(r->floor, gap))
        return enclosure == QG_NONE ? NULL : "has an enclosure, but is not roofed air of the tile";
    if (enclosure >= r->map->enclosures.count) return "is roofed, but has no enclosure";
    const uint32_t judged_with = r->map->enclosure_of[gap];
    if (judged_with != enclosure && judged_with < r->map->component_count)
        return "is judged with another enclosure";
    r->sums[enclosure].cells++;
    const char *fault = NULL;
    for (int d = 0; d < 4 && !fault; d++) fault = recount_side(r, gap, d);
    return fault;
}

static const char *enclosure_fault(const qg_enclosure *found, const qg_enclosure *sum) {
    if (sum->cells == 0) return "is empty";
    if (found->cells != sum->cells) return "has the wrong area";
    /* Sampling may have counted some openings as walls. */
    if (found->walls < sum->walls) return "has the wrong number of walls";
    if (found->openings < 0 || found->walls + found->openings != sum->walls + sum->openings)
        return "has the wrong number of openings";
    /* The samples' weights add up to the cells, or the walls, so that bounds each score. */
    const int64_t ceilings = sum->cells * QG_SCORE_SCALE, walls = found->walls * QG_SCORE_SCALE;
    if (found->ceiling_score < -ceilings || found->ceiling_score > QG_SURELY_INSIDE * ceilings ||
        found->wall_score < -walls || found->wall_score > walls)
        return "has a score that no samples could give";
    return NULL;
}

static qg_status check_recount(recount *r, qg_error *err) {
    const qg_enclosures *found = &r->map->enclosures;
    const uint32_t gaps = r->floor->spans->count;
    /* In order of index, the gaps along each side of the tile come in the border runs' order. */
    for (uint32_t gap = 0; gap < gaps; gap++) {
        const char *fault = recount_gap(r, gap);
        if (fault)
            return QG_FAIL(err, QG_ERR_BUG, "enclosures: a gap at (%d, %d) %s",
                           qg_cell_x(r->floor, gap), qg_cell_z(r->floor, gap), fault);
    }
    for (int side = 0; side < 4; side++)
        if (r->run[side] != found->border_runs[side].count)
            return QG_FAIL(err, QG_ERR_BUG, "enclosures: side %d has border runs left over", side);
    /* No component has two labels, so equal numbers of each mean that no label has two either. */
    uint32_t components = 0;
    for (uint32_t gap = 0; found->count > 0 && gap < gaps; gap++)
        components += r->map->component_of[gap] != QG_NONE && r->sets[gap] == gap;
    if (components != found->count)
        return QG_FAIL(err, QG_ERR_BUG, "enclosures: there are %u, but %u connected components",
                       found->count, components);
    for (uint32_t i = 0; i < found->count; i++) {
        const char *fault = enclosure_fault(&found->enclosures[i], &r->sums[i]);
        if (fault) return QG_FAIL(err, QG_ERR_BUG, "enclosures: number %u %s", i, fault);
    }
    return QG_OK;
}

qg_status qg_enclosures_validate(const qg_floor *floor, const qg_enclosure_map *map,
                                 qg_arena *scratch, qg_error *err) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_enclosure_map components = *map;
    components.enclosures.count = map->component_count;
    recount r = {.floor = floor, .map = &components};
    r.sums = QG_ZEROS(scratch, qg_enclosure, map->enclosures.count);
    r.sets = qg_union_find_make(scratch, floor->spans->count);
    if (!r.sums || !r.sets) return QG_OUT_OF_MEMORY(err);
    const qg_status status = check_recount(&r, err);
    qg_arena_rewind(scratch, mark);
    return status;
}
