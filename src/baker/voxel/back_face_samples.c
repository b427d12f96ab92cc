#include "baker/voxel/back_face_samples.h"

#include "baker/voxel/probes.h"

enum { CEILING_SAMPLES = 5, WALL_SAMPLES = 8 }; /* of one enclosure in one tile */

/* Picks up to `samples` of `total` things, evenly, as they go by. */
typedef struct sampler {
    int32_t credit, samples, total; /* one is picked when the credit is no longer negative */
} sampler;

static sampler make_sampler(int64_t total, int32_t samples) {
    return (sampler){(int32_t)(total / 2 - total), qg_min((int32_t)total, samples), (int32_t)total};
}

static bool is_picked(sampler *s) {
    s->credit += s->samples;
    if (s->credit < 0) return false;
    s->credit -= s->total;
    return true;
}

typedef struct ballot {
    uint32_t enclosure;
    int64_t weight;
} ballot;

typedef struct poll {
    sampler *ceilings, *walls; /* by enclosure; the sky has a ceiling that is never picked */
    QG_LIST(qg_probe) probes;
    QG_LIST(ballot) ballots;
} poll;

/* Probes start a little off the cell's centre, where round-numbered geometry has no edges. */
static void add_probe(const qg_cavities *v, poll *p, uint32_t gap, int direction,
                      const sampler *s) {
    const qg_spans *spans = v->floor->spans;
    const int32_t column = (int32_t)v->gaps->column[gap];
    const qg_fixed from = {
        (v->scene->x + column % spans->width) * QG_SUBCELLS + QG_SUBCELLS / 2 + 3,
        spans->high[gap] + v->gaps->height / 2,
        (v->scene->z + column / spans->width) * QG_SUBCELLS + QG_SUBCELLS / 2 - 5};
    (void)QG_APPEND(v->arena, &p->probes, (qg_probe){from, direction, 0});
    (void)QG_APPEND(v->arena, &p->ballots,
                    (ballot){v->label[gap], (int64_t)s->total * QG_VOTE / s->samples});
}

static void choose_probes(const qg_cavities *v, poll *p) {
    const uint32_t *label = v->label, *edge = v->edge.items, *edge_end = edge + v->edge.count;
    sampler *ceilings = p->ceilings, *walls = p->walls;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_row row = qg_tile_row(v->floor, z);
        if (!v->has_roof[z]) continue;
        for (uint32_t s = row.first; s < row.end; s++)
            if (is_picked(&ceilings[qg_slot(label[s])]))
                add_probe(v, p, s, QG_UP, &ceilings[label[s]]);
        for (; edge < edge_end && *edge < row.end; edge++)
            for (uint32_t bits = v->sides[*edge] & QG_WALL_BITS; bits; bits &= bits - 1)
                if (is_picked(&walls[label[*edge]]))
                    add_probe(v, p, *edge, (int)qg_lowest_bit(bits), &walls[label[*edge]]);
    }
}

bool qg_take_votes(const qg_cavities *cavities, qg_enclosures *enclosures) {
    poll p = {.ceilings = QG_NEW(cavities->arena, sampler, enclosures->count + 1),
              .walls = QG_NEW(cavities->arena, sampler, enclosures->count)};
    if (cavities->arena->failed) return false;
    *p.ceilings++ = make_sampler(1, 0);
    for (uint32_t c = 0; c < enclosures->count; c++) {
        p.ceilings[c] = make_sampler(enclosures->enclosures[c].cells, CEILING_SAMPLES);
        p.walls[c] = make_sampler(enclosures->enclosures[c].walls, WALL_SAMPLES);
    }
    choose_probes(cavities, &p);
    if (cavities->arena->failed ||
        !qg_probes_cast(cavities->scene, p.probes.items, p.probes.count, cavities->arena))
        return false;
    for (uint32_t i = 0; i < p.probes.count; i++) {
        qg_enclosure *enclosure = &enclosures->enclosures[p.ballots.items[i].enclosure];
        const int64_t vote = p.ballots.items[i].weight * p.probes.items[i].verdict;
        *(p.probes.items[i].direction == QG_UP ? &enclosure->ceiling_vote
                                               : &enclosure->wall_vote) += vote;
    }
    return true;
}
