#include "voxel/chambers.h"

#include "base/sets.h"
#include "voxel/probes.h"

enum { CEILING_SAMPLES = 5, WALL_SAMPLES = 8 }; /* of one chamber in one tile */

/* A roofed cell, with what is beside it. */
typedef struct roofed {
    uint32_t cell;
    uint8_t x, z;
    uint8_t walls; /* a bit for each direction */
    uint8_t openings;
} roofed;

typedef struct survey {
    const qg_scenery *scene;
    const qg_floor *floor;
    const qg_measures *m;
    qg_arena *arena;
    uint32_t *label; /* by cell: its place in `cells`, and in the end its chamber */
    uint32_t *sets;  /* by place in `cells` */
    uint32_t count;
    roofed *cells;
} survey;

static bool shares_air(const survey *v, uint32_t a, int32_t a_ceiling, uint32_t b,
                       int32_t b_ceiling) {
    const int32_t *high = v->floor->spans->high;
    return qg_min(a_ceiling, b_ceiling) - qg_max(high[a], high[b]) >= v->m->height;
}

/* Joins the cell in hand to another, if that has been labelled. */
static inline void join(survey *v, uint32_t cell) {
    if (v->label[cell] == QG_NONE) return;
    const uint32_t other = v->sets[v->label[cell]];
    if (v->sets[v->count] == v->count)
        v->sets[v->count] = other;
    else if (v->sets[v->count] != other)
        qg_sets_merge(v->sets, v->count, other);
}

/* Looks one way from a roofed cell, and joins it to the roofed cells there that are labelled. */
static inline void look(survey *v, roofed *r, uint32_t column, int direction) {
    const qg_spans *spans = v->floor->spans;
    const uint32_t beside = qg_column_beside(spans, column, direction),
                   end = spans->first[beside + 1];
    const int32_t ceiling = spans->low[r->cell + 1];
    /* Air that leads under everything in the next column is as open as the sky. */
    bool is_wall = spans->first[beside] < end &&
                   spans->low[spans->first[beside]] - spans->high[r->cell] < v->m->height;
    r->openings = (uint8_t)(r->openings + !is_wall);
    for (uint32_t s = spans->first[beside]; s < end; s++) {
        if (!shares_air(v, r->cell, ceiling, s, s + 1 < end ? spans->low[s + 1] : QG_SKY)) continue;
        is_wall = false;
        if (s + 1 == end)
            r->openings++;
        else if (direction == QG_WEST || direction == QG_NORTH)
            join(v, s);
    }
    r->walls = (uint8_t)(r->walls | is_wall << direction);
}

/* Most roofed floor has a neighbour under much the same ceiling, which is then all there is that
 * way. */
static inline bool look_quickly(survey *v, uint32_t cell, uint32_t column, int direction) {
    const qg_spans *spans = v->floor->spans;
    const uint32_t next = v->floor->next[cell][direction];
    if (!qg_is_cell(next) ||
        next + 1 == spans->first[qg_column_beside(spans, column, direction) + 1] ||
        spans->low[cell + 1] - spans->low[next + 1] >= v->m->height ||
        spans->high[next] - spans->high[cell] >= v->m->height)
        return false;
    if (direction == QG_WEST || direction == QG_NORTH) join(v, next);
    return true;
}

static void join_air(survey *v) {
    const uint32_t *first = v->floor->spans->first;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(v->floor, x, z);
            for (uint32_t s = first[column]; s + 1 < first[column + 1]; s++, v->count++) {
                roofed r = {s, (uint8_t)x, (uint8_t)z, 0, 0};
                v->label[s] = v->sets[v->count] = v->count;
                if (!look_quickly(v, s, column, QG_WEST)) look(v, &r, column, QG_WEST);
                if (!look_quickly(v, s, column, QG_NORTH)) look(v, &r, column, QG_NORTH);
                if (!look_quickly(v, s, column, QG_EAST)) look(v, &r, column, QG_EAST);
                if (!look_quickly(v, s, column, QG_SOUTH)) look(v, &r, column, QG_SOUTH);
                v->cells[v->count] = r;
            }
        }
}

/* Gaps are sorted, so both tiles meet the pairs that share air in the same order: bottom to top. */
static void list_contacts(const survey *v, int side, qg_chambers *out) {
    const qg_spans *spans = v->floor->spans;
    const int32_t edge = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t column =
            qg_step_x(side) ? qg_tile_column(v->floor, edge, i) : qg_tile_column(v->floor, i, edge);
        const uint32_t beside = qg_column_beside(spans, column, side);
        for (uint32_t a = spans->first[column]; a + 1 < spans->first[column + 1]; a++)
            for (uint32_t b = spans->first[beside]; b + 1 < spans->first[beside + 1]; b++) {
                if (!shares_air(v, a, spans->low[a + 1], b, spans->low[b + 1])) continue;
                const uint32_t runs = out->contacts[side].count;
                if (runs > 0 && out->contacts[side].items[runs - 1].chamber == v->label[a])
                    out->contacts[side].items[runs - 1].count++;
                else
                    (void)QG_APPEND(v->arena, &out->contacts[side], (qg_contact){v->label[a], 1});
            }
    }
}

/* Picks up to `samples` of `total` things, evenly, as they go by. */
typedef struct sampler {
    int64_t total, samples, credit;
} sampler;

static sampler make_sampler(int64_t total, int64_t samples) {
    return (sampler){total, total < samples ? total : samples, total / 2};
}

static bool is_picked(sampler *s) {
    s->credit += s->samples;
    if (s->credit < s->total) return false;
    s->credit -= s->total;
    return true;
}

typedef struct ballot {
    uint32_t chamber;
    int64_t weight;
} ballot;

typedef struct poll {
    QG_LIST(qg_probe) probes;
    QG_LIST(ballot) ballots;
} poll;

/* Probes start a little off the cell's centre, where round-numbered geometry has no edges. */
static void add_probe(const survey *v, poll *p, roofed r, int direction, const sampler *s) {
    const qg_spans *spans = v->floor->spans;
    const int32_t chest = spans->high[r.cell] + v->m->height / 2;
    const qg_fixed from = {
        (v->scene->tile_x * QG_TILE_CELLS + r.x) * QG_SUBCELLS + QG_SUBCELLS / 2 + 3, chest,
        (v->scene->tile_z * QG_TILE_CELLS + r.z) * QG_SUBCELLS + QG_SUBCELLS / 2 - 5};
    (void)QG_APPEND(v->arena, &p->probes, (qg_probe){from, direction, 0});
    (void)QG_APPEND(v->arena, &p->ballots,
                    (ballot){v->label[r.cell], s->total * QG_VOTE / s->samples});
}

static bool take_votes(const survey *v, qg_chambers *out) {
    sampler *ceilings = QG_NEW(v->arena, sampler, out->count),
            *walls = QG_NEW(v->arena, sampler, out->count);
    if (v->arena->failed) return false;
    for (uint32_t c = 0; c < out->count; c++) {
        ceilings[c] = make_sampler(out->chambers[c].cells, CEILING_SAMPLES);
        walls[c] = make_sampler(out->chambers[c].walls, WALL_SAMPLES);
    }
    poll p = {0};
    for (uint32_t i = 0; i < v->count; i++) {
        const uint32_t c = v->sets[i];
        if (is_picked(&ceilings[c])) add_probe(v, &p, v->cells[i], QG_UP, &ceilings[c]);
        for (uint32_t bits = v->cells[i].walls; bits; bits &= bits - 1)
            if (is_picked(&walls[c]))
                add_probe(v, &p, v->cells[i], (int)qg_lowest_bit(bits), &walls[c]);
    }
    if (v->arena->failed || !qg_probes_cast(v->scene, p.probes.items, p.probes.count, v->arena))
        return false;
    for (uint32_t i = 0; i < p.probes.count; i++) {
        qg_chamber *chamber = &out->chambers[p.ballots.items[i].chamber];
        const int64_t vote = p.ballots.items[i].weight * p.probes.items[i].verdict;
        *(p.probes.items[i].direction == QG_UP ? &chamber->ceiling_vote : &chamber->wall_vote) +=
            vote;
    }
    return true;
}

bool qg_chambers_find(const qg_scenery *scene, const qg_floor *floor, const qg_measures *m,
                      qg_chambers *out, uint32_t **label, qg_arena *arena) {
    const uint32_t cells = floor->spans->count;
    survey v = {.scene = scene, .floor = floor, .m = m, .arena = arena};
    *out = (qg_chambers){0};
    *label = v.label = QG_NONES(arena, cells);
    v.sets = QG_NEW(arena, uint32_t, cells);
    v.cells = QG_NEW(arena, roofed, cells);
    if (arena->failed) return false;
    join_air(&v);
    out->count = qg_sets_number(v.sets, v.count);
    out->chambers = QG_ZEROS(arena, qg_chamber, out->count);
    if (!out->chambers) return false;
    for (uint32_t i = 0; i < v.count; i++) {
        qg_chamber *chamber = &out->chambers[v.sets[i]];
        v.label[v.cells[i].cell] = v.sets[i];
        chamber->cells++;
        chamber->openings += v.cells[i].openings;
        for (uint32_t bits = v.cells[i].walls; bits; bits &= bits - 1) chamber->walls++;
    }
    for (int side = 0; side < 4; side++) list_contacts(&v, side, out);
    return take_votes(&v, out);
}

/* The walls count for more than the ceiling: a room under a one-sided roof is still a room, and the
 * inside of a box is still inside where a beam runs through it. A door or a window does not make a
 * hollow shell a room; walking in does, which is the caller's test. */
bool qg_chamber_is_solid(const qg_chamber *whole) {
    if (whole->cells == 0 || 3 * whole->openings > whole->walls) return false;
    const double ceiling = (double)whole->ceiling_vote / QG_VOTE / (double)whole->cells;
    const double walls =
        whole->walls ? (double)whole->wall_vote / QG_VOTE / (double)whole->walls : 0;
    return 0.4 * ceiling + 0.6 * walls > 0.1;
}
