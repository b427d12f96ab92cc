/* enclosures.c: implements steps 3 and 4 of sealing, which enclosures.h explains.
 *
 * The samples are stratified. Each large patch of floor is a stratum, and so is all the rest of an
 * enclosure. So the same probes serve to judge a patch by itself and, added up, its enclosure. The
 * file ends with the rule that judges an enclosure, and the validator. */
#include "baker/voxel/enclosures.h"

#include "baker/voxel/patches.h"
#include "baker/voxel/probes.h"
#include "base/error.h"
#include "base/union_find.h"

/* A patch of fewer cells than this has too few samples to overrule its enclosure. */
enum { SMALLEST_PATCH = 9 };

/* One stratum gets at most this many probes, however large it is, and at most one for every few
 * walls. */
enum { CEILING_SAMPLES = 5, WALL_SAMPLES = 8, WALLS_PER_SAMPLE = 3 };

/* A probe at a wall reaches at least this many cells, which every tile's margin has room for. */
enum { LEAST_PROBE_CELLS = 3 };

/* From this radius on, in cells, erosion leaves nothing of a cell that is beside a wall. */
enum { ALL_ERODED_RADIUS = 2 };

/* Picks exactly `samples` of `total` items as they go by, evenly spaced, in the way that
 * Bresenham's algorithm spaces the steps of a line. No random numbers are needed. */
typedef struct sampler {
    int32_t error, samples, total; /* one is picked when `error` is no longer negative */
} sampler;

static sampler make_sampler(int64_t total, int32_t samples) {
    const int32_t error = samples > 0 ? (int32_t)(total / 2 - total) : -1;
    return (sampler){error, qg_min((int32_t)total, samples), (int32_t)total};
}

static bool is_picked(sampler *s) {
    s->error += s->samples;
    if (s->error < 0) return false;
    s->error -= s->total;
    return true;
}

/* Lets `count` items go by at once, and returns true, unless one of them is to be picked. */
static bool skips(sampler *s, int32_t count) {
    if (s->error + count * s->samples >= 0) return false;
    s->error += count * s->samples;
    return true;
}

static int32_t count_walls(uint32_t sides) {
    static const uint8_t bits_set[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return bits_set[sides & QG_WALL_BITS];
}

typedef struct stratum {
    qg_enclosure figures;
    int64_t leaf_score; /* the part of its ceiling score that is from probes under leaves */
    uint32_t enclosure;
    uint32_t ceilings; /* how many gaps of the list `patches.ceilings` are in it */
    /* The places that are picked for probes. A wall's is 4 * its gap + its direction. */
    uint32_t ceiling_picks[CEILING_SAMPLES], wall_picks[WALL_SAMPLES];
    int32_t ceiling_count, wall_count;
    uint32_t walled;      /* how many of its gaps have a wall */
    bool is_on_perimeter; /* said of the gap that was last put in `ceiling_picks` */
} stratum;

/* The working state for one tile. */
typedef struct enclosure_finder {
    const qg_tile_input *input;
    const qg_bake_config *config;
    qg_arena *arena, *scratch;
    qg_patches patches;
    qg_prober prober;
    /* The rest of each enclosure has that enclosure's number, and the large patches follow. */
    stratum *strata;
    uint32_t stratum_count;
    uint32_t *stratum_of; /* by patch */
    sampler *samplers;    /* by stratum or by enclosure, for the present step */
} enclosure_finder;

static stratum *stratum_at(const enclosure_finder *f, uint32_t gap) {
    return &f->strata[f->stratum_of[f->patches.label[gap]]];
}

/* Makes the strata, and counts the cells, walls and openings of each. */
static bool measure_strata(enclosure_finder *f) {
    const qg_patches *p = &f->patches;
    f->stratum_of = QG_NEW(f->scratch, uint32_t, p->list.count);
    if (!f->stratum_of) return false;
    f->stratum_count = p->enclosure_count;
    for (uint32_t i = 0; i < p->list.count; i++)
        f->stratum_of[i] = p->list.items[i].has_floor && p->list.items[i].cells >= SMALLEST_PATCH
                               ? f->stratum_count++
                               : p->enclosure_of[i];
    f->strata = QG_ZEROS(f->scratch, stratum, f->stratum_count);
    f->samplers = QG_NEW(f->scratch, sampler, f->stratum_count);
    if (f->scratch->failed) return false;
    for (uint32_t i = 0; i < p->list.count; i++) {
        stratum *s = &f->strata[f->stratum_of[i]];
        s->enclosure = p->enclosure_of[i];
        s->figures.cells += p->list.items[i].cells;
        s->ceilings += (p->list.items[i].cells + QG_CEILING_STRIDE - 1) / QG_CEILING_STRIDE;
    }
    for (uint32_t i = 0; i < p->perimeter.count; i++) {
        const uint32_t gap = p->perimeter.items[i], sides = p->sides[gap];
        stratum *s = stratum_at(f, gap);
        s->figures.openings += sides / QG_ONE_OPENING;
        s->figures.walls += count_walls(sides);
        /* On a slope the floor may go on where whole gaps do not meet (slopes.c). */
        s->walled += sides & QG_WALL_BITS &&
                     !qg_is_cell(qg_neighbour(p->floor, gap, (int)qg_lowest_bit(sides)));
    }
    return true;
}

/* Sets each enclosure's figures to the sum of its strata's. */
static void add_up_strata(const enclosure_finder *f, qg_enclosures *out) {
    for (uint32_t c = 0; c < out->count; c++) out->enclosures[c] = f->strata[c].figures;
    for (uint32_t s = out->count; s < f->stratum_count; s++)
        qg_enclosure_add(&out->enclosures[f->strata[s].enclosure], &f->strata[s].figures);
    /* A leaf overhead counts as a front, but only for the whole enclosure. A patch by itself may be
     * under a leaf that pokes into a solid. */
    for (const stratum *s = f->strata; s < f->strata + f->stratum_count; s++)
        out->enclosures[s->enclosure].ceiling_score -= 2 * s->leaf_score;
}

/* Lists the passages through one side of the tile. They are taken column by column and from the
 * bottom up, which is the order in which the next tile finds them too. */
static void list_border_runs(const enclosure_finder *f, int side, qg_enclosures *out) {
    const qg_patches *p = &f->patches;
    const qg_spans *spans = p->floor->spans;
    const int32_t border = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t column = qg_step_x(side) ? qg_tile_column(p->floor, border, i)
                                                : qg_tile_column(p->floor, i, border);
        const uint32_t beside = qg_column_beside(spans, column, side);
        for (uint32_t a = spans->first[column]; a + 1 < spans->first[column + 1]; a++)
            for (uint32_t b = spans->first[beside]; b + 1 < spans->first[beside + 1]; b++) {
                if (!qg_gaps_meet(&p->floor->gaps, a, b)) continue;
                const uint32_t enclosure = p->enclosure_of[p->label[a]];
                const uint32_t runs = out->border_runs[side].count;
                if (runs > 0 && out->border_runs[side].items[runs - 1].enclosure == enclosure)
                    out->border_runs[side].items[runs - 1].count++;
                else
                    (void)QG_APPEND(f->arena, &out->border_runs[side],
                                    (qg_border_run){enclosure, 1});
            }
    }
}

/* ---- Step 3: the samples ---- */

/* Returns a probe that starts in a gap, at half the body's height. A horizontal one reaches as far
 * as the edge of the tile's grid. */
static qg_probe probe_from(const enclosure_finder *f, uint32_t gap, int direction) {
    const qg_gaps *gaps = &f->patches.floor->gaps;
    const int32_t width = gaps->spans->width, column = (int32_t)gaps->column[gap];
    const int32_t x = column % width, z = column / width, along = qg_step_x(direction) ? x : z;
    /* It starts a little off the cell's centre, because geometry with round coordinates often
     * has an edge exactly there. */
    const qg_fixed from = {(f->input->x + x) * QG_SUBCELLS + QG_SUBCELLS / 2 + 3,
                           gaps->spans->high[gap] + gaps->height / 2,
                           (f->input->z + z) * QG_SUBCELLS + QG_SUBCELLS / 2 - 5};
    const bool is_forward = qg_step_x(direction) + qg_step_z(direction) > 0;
    return (qg_probe){from, direction, is_forward ? width - 1 - along : along};
}

/* Returns how many of `total` cells or sides each sample stands for, times QG_SCORE_SCALE. */
static int64_t weight_of(int64_t total, int32_t samples) {
    return samples > 0 ? total * (QG_SCORE_SCALE / samples) : 0;
}

/* Returns the share of `most` samples that `part` of `whole` deserves, rounded up. */
static int32_t share_of(int32_t most, int64_t part, int64_t whole) {
    return part > 0 ? (int32_t)((most * part + whole - 1) / whole) : 0;
}

/* These two choose the places to probe. A large patch may have all the samples, and the rest of an
 * enclosure gets its share of them. */
static void pick_ceilings(const enclosure_finder *f, const qg_enclosures *all) {
    for (uint32_t s = 0; s < f->stratum_count; s++) {
        const int64_t cells = f->strata[s].figures.cells;
        const int64_t whole = s < all->count ? all->enclosures[s].cells : cells;
        f->samplers[s] =
            make_sampler(f->strata[s].ceilings, share_of(CEILING_SAMPLES, cells, whole));
    }
    const uint8_t *sides = f->patches.sides;
    for (uint32_t i = 0; i < f->patches.ceilings.count; i++) {
        const uint32_t gap = f->patches.ceilings.items[i], s = f->stratum_of[f->patches.label[gap]];
        stratum *own = &f->strata[s];
        if (is_picked(&f->samplers[s]))
            own->ceiling_picks[own->ceiling_count++] = gap;
        else if (!own->is_on_perimeter || sides[gap] != 0)
            continue;
        /* On the perimeter a ceiling may cover only part of the cell, and a probe may miss it. So a
         * pick passes on to the next gap that is not there, if one comes before the next pick. */
        own->ceiling_picks[own->ceiling_count - 1] = gap;
        own->is_on_perimeter = sides[gap] != 0;
    }
}

static void pick_walls(const enclosure_finder *f, const qg_enclosures *all) {
    for (uint32_t s = 0; s < f->stratum_count; s++) {
        const int64_t walls = f->strata[s].figures.walls;
        const int64_t whole = s < all->count ? all->enclosures[s].walls : walls;
        f->samplers[s] = make_sampler(walls, qg_min(share_of(WALL_SAMPLES, walls, whole),
                                                    share_of(1, walls, WALLS_PER_SAMPLE)));
    }
    for (uint32_t i = 0; i < f->patches.perimeter.count; i++) {
        const uint32_t gap = f->patches.perimeter.items[i],
                       s = f->stratum_of[f->patches.label[gap]];
        const uint32_t walls = f->patches.sides[gap] & QG_WALL_BITS;
        if (skips(&f->samplers[s], count_walls(walls))) continue;
        for (uint32_t bits = walls; bits; bits &= bits - 1)
            if (is_picked(&f->samplers[s]))
                f->strata[s].wall_picks[f->strata[s].wall_count++] = 4 * gap + qg_lowest_bit(bits);
    }
}

/* The scores of some probes. */
typedef struct tally {
    int32_t count, sum, fronts, backs;
} tally;

static void add_score(tally *t, int32_t score) {
    *t = (tally){t->count + 1, t->sum + score, t->fronts + (score < 0), t->backs + (score > 0)};
}

/* Returns how many cells a probe at a wall reaches. A wall that leans inward stops the body's head
 * well before the probe meets it, so the reach follows the body's height and not the cell. */
static int32_t wall_probe_cells(const qg_bake_config *config) {
    return qg_max(qg_round(config->height * config->scale.height_unit / 3), LEAST_PROBE_CELLS);
}

/* Casts every other probe of a stratum, from number `first` on. */
static void cast_half(enclosure_finder *f, const stratum *s, int32_t first, tally *ceilings,
                      tally *walls) {
    for (int32_t i = first; i < s->ceiling_count; i += 2)
        add_score(ceilings, qg_probe_cast(&f->prober, probe_from(f, s->ceiling_picks[i], QG_UP)));
    for (int32_t i = first; i < s->wall_count; i += 2) {
        qg_probe probe = probe_from(f, s->wall_picks[i] / 4, (int)(s->wall_picks[i] % 4));
        probe.cells = qg_min(probe.cells, wall_probe_cells(f->config));
        add_score(walls, qg_probe_cast(&f->prober, probe));
    }
}

/* Returns how many of a stratum's picked walls are of solids that poke into the one around it. */
static int32_t count_intruders(enclosure_finder *f, const stratum *s) {
    int32_t count = 0;
    for (int32_t i = 0; i < s->wall_count; i++)
        count += qg_probe_meets_intruder(
            &f->prober, probe_from(f, s->wall_picks[i] / 4, (int)(s->wall_picks[i] % 4)));
    return count;
}

/* Fills in a stratum's scores. Half of the probes are enough if they all meet fronts, or all meet
 * backs in a place that has no opening. */
static void sample_stratum(enclosure_finder *f, stratum *s) {
    tally ceilings = {0}, walls = {0};
    f->prober.under_leaves = 0;
    cast_half(f, s, 0, &ceilings, &walls);
    const int32_t cast = ceilings.count + walls.count;
    if (ceilings.fronts + walls.fronts < cast &&
        (ceilings.backs + walls.backs < cast || s->figures.openings > 0))
        cast_half(f, s, 1, &ceilings, &walls);
    /* Where all says that we are inside a solid, but for walls that are all fronts, those may be of
     * other solids that poke into it. They are then no sign of a room, and score nothing. */
    if (s->figures.cells >= SMALLEST_PATCH && ceilings.sum == QG_SURELY_INSIDE * ceilings.count &&
        walls.fronts == walls.count)
        walls.sum += count_intruders(f, s);
    s->figures.ceiling_score = ceilings.sum * weight_of(s->figures.cells, ceilings.count);
    s->leaf_score = f->prober.under_leaves * weight_of(s->figures.cells, ceilings.count);
    s->figures.wall_score = walls.sum * weight_of(s->figures.walls, walls.count);
}

/* Samples every stratum, but for those of the enclosures that no mesh can ever be in, such as the
 * insides of thin walls. Those are the enclosures that end in this tile, and in which every gap is
 * beside a wall. Returns false if memory runs out. */
static bool sample_strata(enclosure_finder *f, const qg_enclosures *all, double radius) {
    bool *matters = QG_ZEROS(f->scratch, bool, all->count);
    if (!matters) return false;
    for (const stratum *s = f->strata; s < f->strata + f->stratum_count; s++)
        matters[s->enclosure] |= s->walled < s->figures.cells || radius < ALL_ERODED_RADIUS;
    for (int side = 0; side < 4; side++)
        for (uint32_t i = 0; i < all->border_runs[side].count; i++)
            matters[all->border_runs[side].items[i].enclosure] = true;
    for (stratum *s = f->strata; s < f->strata + f->stratum_count; s++)
        if (matters[s->enclosure]) sample_stratum(f, s);
    return true;
}

/* Returns true if at least half of a place's perimeter is wall, and at least three quarters of that
 * is seen from behind. */
static bool is_walled_by_backs(const qg_enclosure *figures) {
    return figures->openings <= figures->walls &&
           2 * figures->wall_score >= figures->walls * QG_SCORE_SCALE;
}

/* Returns true if a back face is seen through the first of a gap's openings. `figures` are those of
 * the enclosure or the patch that the gap is in. */
static bool sees_back_through_opening(enclosure_finder *f, uint32_t gap,
                                      const qg_enclosure *figures) {
    const qg_gaps *gaps = &f->patches.floor->gaps;
    for (int d = 0; d < 4; d++) {
        const uint32_t beside = qg_column_beside(gaps->spans, gaps->column[gap], d);
        const bool is_floorless = qg_passes_below_column(gaps, gap, d);
        if (!is_floorless && !qg_gaps_meet(gaps, gap, gaps->spans->first[beside + 1] - 1)) continue;
        qg_probe probe = probe_from(f, gap, d);
        const int32_t score = qg_probe_cast(&f->prober, probe);
        if (score != 0 || !is_floorless || !is_walled_by_backs(figures)) return score > 0;
        /* A hollow solid with no floor has no gaps that could join the tiles, and its far wall may
         * be past the end of the probe. So the roof just beyond the opening decides instead. */
        probe.from.x += qg_step_x(d) * QG_SUBCELLS;
        probe.from.z += qg_step_z(d) * QG_SUBCELLS;
        probe.direction = QG_UP;
        return qg_probe_cast(&f->prober, probe) > 0;
    }
    return false;
}

/* Counts some openings as walls that are seen from behind. */
static void close_openings(qg_enclosure *figures, int64_t count) {
    figures->openings -= count;
    figures->walls += count;
    figures->wall_score += count * QG_SCORE_SCALE;
}

/* Says of an enclosure or a patch whether what lies beyond its openings could matter. */
typedef bool opening_filter(const qg_enclosure *enclosure);

/* A sheet that ends inside a hollow hill has air beyond its edge, but that air is in the hill too.
 * So this looks out through some openings of `count` groups of patches, and counts as walls those
 * through which a back face is seen. Returns false if memory runs out. */
static bool sample_openings(enclosure_finder *f, qg_enclosure *groups, uint32_t count,
                            const uint32_t *group_of, opening_filter *matters) {
    bool is_needed = false;
    for (uint32_t g = 0; g < count; g++) {
        const int32_t samples =
            qg_min(WALL_SAMPLES, share_of(1, groups[g].openings, WALLS_PER_SAMPLE));
        f->samplers[g] = make_sampler(groups[g].openings, matters(&groups[g]) ? samples : 0);
        is_needed |= f->samplers[g].samples > 0;
    }
    if (!is_needed) return true;
    int64_t *backs = QG_ZEROS(f->scratch, int64_t, count);
    if (!backs) return false;
    for (uint32_t i = 0; i < f->patches.perimeter.count; i++) {
        const uint32_t gap = f->patches.perimeter.items[i];
        for (int n = f->patches.sides[gap] / QG_ONE_OPENING; n > 0; n--) {
            const uint32_t g = group_of[f->patches.label[gap]];
            if (is_picked(&f->samplers[g]) && sees_back_through_opening(f, gap, &groups[g]))
                backs[g] += weight_of(groups[g].openings, f->samplers[g].samples);
        }
    }
    for (uint32_t g = 0; g < count; g++) close_openings(&groups[g], backs[g] / QG_SCORE_SCALE);
    return true;
}

static bool has_back_faced_ceiling(const qg_enclosure *enclosure) {
    return enclosure->ceiling_score > 0;
}

/* ---- Step 4: the patches ---- */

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

/* Returns true if a patch's own samples say that it is inside a solid: it has only backs overhead,
 * more than five eighths of its walls are backs, and it is mostly walled in. */
static bool is_in_solid(const qg_enclosure *patch) {
    return has_only_backs_overhead(patch) &&
           4 * patch->wall_score > patch->walls * QG_SCORE_SCALE &&
           patch->openings <= patch->walls &&
           patch->walls * patch->walls >= 4 * patch->cells; /* half a square's perimeter */
}

/* Returns true if a patch is in a solid or not according to what lies beyond its openings. */
static bool depends_on_openings(const qg_enclosure *patch) {
    qg_enclosure closed = *patch;
    close_openings(&closed, patch->openings);
    return patch->cells >= SMALLEST_PATCH && is_in_solid(&closed) && !is_in_solid(patch);
}

/* Returns the enclosure with which a large patch is to be judged: none if its own samples say that
 * it is outside every solid, `solid` if they say that it is inside one, and otherwise its own. */
static uint32_t judge_patch(const qg_enclosure *patch, const qg_enclosures *all, uint32_t own,
                            uint32_t solid) {
    if (patch->ceiling_score <= 0 && patch->wall_score <= 0) return QG_NONE;
    /* A patch has nothing to add if its whole enclosure is closed, and shows only backs. */
    const qg_enclosure *whole = &all->enclosures[own];
    const bool is_alike = whole->openings == 0 && has_only_backs_overhead(whole) &&
                          whole->wall_score == whole->walls * QG_SCORE_SCALE;
    return !is_alike && is_in_solid(patch) ? solid : own;
}

/* Replaces the patch of each gap by its entry in `values`, whose entry -1 is QG_NONE. */
static void relabel(const qg_patches *p, const uint32_t *values, uint32_t *labels) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        if (p->has_roof[z])
            for (qg_cell_row row = qg_tile_row(p->floor, z); row.first < row.end; row.first++)
                labels[row.first] = values[qg_slot(p->label[row.first])];
}

/* Takes out of its enclosure each patch whose own samples are decisive, and gives each gap its
 * enclosure. Returns false if memory runs out. */
static bool judge_patches(enclosure_finder *f, qg_enclosure_map *found) {
    const qg_patches *p = &f->patches;
    qg_enclosure *patches = QG_ZEROS(f->scratch, qg_enclosure, f->stratum_count);
    uint32_t *verdicts = QG_NONES(f->scratch, p->list.count + 1);
    if (f->scratch->failed) return false;
    verdicts++;
    const uint32_t solid = p->enclosure_count;
    for (uint32_t s = solid; s < f->stratum_count; s++) patches[s] = f->strata[s].figures;
    if (!sample_openings(f, patches, f->stratum_count, f->stratum_of, depends_on_openings))
        return false;
    for (uint32_t i = 0; i < p->list.count; i++) verdicts[i] = p->enclosure_of[i];
    if (found->component_of) relabel(p, verdicts, found->component_of);
    bool has_solid = false;
    for (uint32_t i = 0; i < p->list.count; i++) {
        if (f->stratum_of[i] < solid) continue;
        verdicts[i] =
            judge_patch(&patches[f->stratum_of[i]], &found->enclosures, verdicts[i], solid);
        has_solid |= verdicts[i] == solid;
    }
    relabel(p, verdicts, found->enclosure_of = p->label);
    return !has_solid || qg_enclosures_add_solid(&found->enclosures, f->arena);
}

static bool find_enclosures(enclosure_finder *f, qg_enclosure_map *found) {
    qg_enclosures *out = &found->enclosures;
    found->component_count = out->count = f->patches.enclosure_count;
    out->enclosures = QG_NEW(f->arena, qg_enclosure, out->count);
    f->prober = qg_prober_make(f->input, f->scratch);
    if (f->arena->failed || !measure_strata(f)) return false;
    for (int side = 0; side < 4; side++) list_border_runs(f, side, out);
    add_up_strata(f, out);
    pick_ceilings(f, out);
    pick_walls(f, out);
    if (!sample_strata(f, out, f->config->radius)) return false;
    add_up_strata(f, out);
    return sample_openings(f, out->enclosures, out->count, f->patches.enclosure_of,
                           has_back_faced_ceiling) &&
           judge_patches(f, found) && !f->arena->failed && !f->scratch->failed;
}

bool qg_enclosures_find(const qg_tile_input *input, const qg_floor *floor,
                        const qg_bake_config *config, qg_enclosure_map *found, qg_arena *arena,
                        qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    enclosure_finder f = {.input = input, .config = config, .arena = arena, .scratch = scratch};
    *found = (qg_enclosure_map){0};
    if (!qg_patches_find(floor, config, &f.patches, arena, scratch)) return false;
    /* Most tiles of open ground have no enclosure. */
    if (f.patches.enclosure_count == 0) return true;
    if (config->is_validated) found->component_of = QG_NONES(arena, floor->spans->count);
    if (!find_enclosures(&f, found)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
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

const uint8_t *qg_judge_enclosures(const qg_enclosures *all, qg_arena *arena) {
    uint8_t *verdicts = QG_NEW(arena, uint8_t, all->count + 1);
    if (!verdicts) return NULL;
    *verdicts++ = QG_ENCLOSURE_OPEN;
    for (uint32_t c = 0; c < all->count; c++)
        verdicts[c] =
            qg_enclosure_is_solid(&all->enclosures[c]) ? QG_ENCLOSURE_SOLID : QG_ENCLOSURE_OPEN;
    for (int side = 0; side < 4; side++)
        for (uint32_t i = 0; i < all->border_runs[side].count; i++)
            verdicts[all->border_runs[side].items[i].enclosure] = QG_ENCLOSURE_UNDECIDED;
    return verdicts;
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
    bool is_passable = qg_passes_below_column(gaps, gap, direction);
    r->sums[enclosure].openings += is_passable;
    for (uint32_t other = first[0]; other < first[1]; other++) {
        if (!qg_gaps_meet(gaps, gap, other)) continue;
        is_passable = true;
        if (!qg_is_roofed(gaps, other)) {
            r->sums[enclosure].openings++;
        } else if (!qg_is_in_tile(r->floor, other)) {
            if (!take_passage(r, direction, enclosure)) return "is not in its side's border runs";
        } else {
            if (r->map->component_of[other] != enclosure) return "meets another enclosure";
            qg_union_find_merge(r->sets, gap, other);
        }
    }
    r->sums[enclosure].walls += !is_passable;
    /* Within the tile, floor that goes on through a wall to the east or the north joins them too.
     */
    const uint32_t next = qg_neighbour(r->floor, gap, direction);
    if (!is_passable && direction <= QG_NORTH && qg_is_cell(next) && qg_is_roofed(gaps, next) &&
        qg_is_in_tile(r->floor, next)) {
        if (r->map->component_of[next] != enclosure)
            return "has floor that leads to another enclosure";
        qg_union_find_merge(r->sets, gap, next);
    }
    return NULL;
}

static const char *recount_gap(recount *r, uint32_t gap) {
    const uint32_t enclosure = r->map->component_of ? r->map->component_of[gap] : QG_NONE;
    if (!qg_is_roofed(&r->floor->gaps, gap) || !qg_is_in_tile(r->floor, gap))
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
