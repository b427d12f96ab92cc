/* oblique_probes.c: proposes crossings at oblique angles, such as a leap past the side of a
 * tower or diagonally through a slot between two houses. It is the last resort, for islands that
 * no perpendicular and no pair of corners has joined. This file picks the pairs of edges, and
 * probe_samples.c searches each pair. */
#include "baker/link/finder.h"

#define TIP 0.8 /* the most that the cosine between the normals at a tip may be */

static uint64_t pair_of(const qg_link_finder *f, const qg_link_candidate *c) {
    return qg_key(qg_island_of(f->map, c->from), qg_island_of(f->map, c->to));
}

/* The pairs of different islands that the candidates from `first` on lead between. */
static bool list_joined(qg_link_finder *f, uint32_t first, qg_key_list *joined) {
    for (uint32_t i = first; i < f->candidates.count; i++) {
        const uint64_t pair = pair_of(f, &f->candidates.items[i]);
        if (qg_key_rank(pair) != qg_key_index(pair) && !QG_APPEND(f->arena, joined, pair))
            return false;
    }
    if (!qg_sort(joined->items, joined->count, f->arena)) return false;
    joined->count = qg_unique(joined->items, joined->count);
    return true;
}

/* True if there is no way yet down, or up, that the two edges' heights would allow a flight for. */
static bool lacks_link(const qg_link_finder *f, const qg_key_list *joined, const qg_open_edge *high,
                       const qg_open_edge *low) {
    const double apart = qg_fmin(high->a.y, high->b.y) - qg_fmax(low->a.y, low->b.y);
    return (apart <= f->config->abilities.drop &&
            !qg_has_pair(joined, high->island, low->island)) ||
           (apart <= f->config->abilities.jump && !qg_has_pair(joined, low->island, high->island));
}

static bool has_island(const qg_key_list *pairs, uint32_t island) {
    for (uint32_t i = 0; i < pairs->count; i++)
        if (qg_key_rank(pairs->items[i]) == island || qg_key_index(pairs->items[i]) == island)
            return true;
    return false;
}

static void remove_pair(qg_key_list *pairs, uint64_t pair) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++)
        if (pairs->items[i] != pair) pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

/* Two islands may be joined by a perpendicular just outside the tile. This probes their edges
 * there as their own tiles will, as far as the clearance reaches, and removes the oblique
 * candidates from `first` on that this makes needless. */
static void defer_to_neighbours(qg_link_finder *f, uint32_t first) {
    const uint32_t end = f->candidates.count;
    qg_key_list wanted_pairs = {0};
    if (first == end || !list_joined(f, first, &wanted_pairs)) return;
    f->wanted_pairs = &wanted_pairs;
    for (uint32_t i = 0; i < f->edges.count && !f->arena->failed; i++) {
        qg_open_edge *edge = &f->edges.items[i];
        if (edge->is_ours || !has_island(&wanted_pairs, edge->island)) continue;
        qg_propose_drops(f, edge);
        qg_propose_pairs(f, edge);
        while (f->candidates.count > end)
            remove_pair(&wanted_pairs, pair_of(f, &f->candidates.items[--f->candidates.count]));
    }
    f->wanted_pairs = NULL;
    f->candidates.count = first;
    for (uint32_t i = first; i < end; i++) {
        const uint64_t pair = pair_of(f, &f->candidates.items[i]);
        const uint32_t from = qg_key_rank(pair), to = qg_key_index(pair);
        if (from == to || qg_has_pair(&wanted_pairs, from, to))
            f->candidates.items[f->candidates.count++] = f->candidates.items[i];
    }
}

/* In a narrow passage the mesh ends in a point, whose edges both face the walls. */
static qg_open_edge *other_side_of_tip(const qg_link_finder *f, const qg_open_edge *edge) {
    qg_open_edge *next = edge->next == QG_NONE ? NULL : &f->edges.items[edge->next];
    return next && qg_signed_area2(edge->a, edge->b, next->b) > 0 &&
                   qg_dot(edge->out, next->out) < TIP
               ? next
               : NULL;
}

/* Probes between two tips of one island that point at each other, and are a long walk apart. */
static void probe_between_tips(qg_link_finder *f, qg_open_edge *high, qg_open_edge *low) {
    qg_open_edge *highs[2] = {high, other_side_of_tip(f, high)},
                 *lows[2] = {low, other_side_of_tip(f, low)};
    if (!highs[1] || !lows[1]) return;
    const double apart = qg_plan_distance(high->b, low->b), limit = apart + 2 * f->detour;
    const double forth = qg_distance_ahead(high->b, highs[0]->out, low->b) +
                         qg_distance_ahead(high->b, highs[1]->out, low->b);
    const double back = qg_distance_ahead(low->b, lows[0]->out, high->b) +
                        qg_distance_ahead(low->b, lows[1]->out, high->b);
    if (qg_fmin(forth, back) <= 0 || apart > f->config->abilities.reach ||
        qg_short_walk(f, high->polygon, high->b, low->polygon, low->b, limit) <= limit)
        return;
    for (int i = 0; i < 4; i++) qg_probe_between(f, highs[i / 2], lows[i % 2]);
}

void qg_propose_oblique(qg_link_finder *f) {
    const uint32_t first = f->candidates.count;
    qg_key_list joined = {0};
    if (!list_joined(f, 0, &joined)) return;
    f->is_ours = true;
    for (uint32_t i = 0; i < f->edges.count && !f->arena->failed; i++) {
        qg_open_edge *high = &f->edges.items[i];
        if (!high->is_ours || high->is_run) continue;
        for (uint32_t k = high->first_partner; k < high->end_partner; k++) {
            qg_open_edge *low = &f->edges.items[f->partners.items[k]];
            if (low->is_run) continue;
            if (low->island == high->island)
                probe_between_tips(f, high, low);
            else if (lacks_link(f, &joined, high, low))
                qg_probe_between(f, high, low);
        }
    }
    defer_to_neighbours(f, first);
}
