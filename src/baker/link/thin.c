/* thin.c: removes the links that add little. It takes the candidates best first, and drops one
 * if, all across its width, another route is not much longer. That route is a walk, or a kept
 * link of the same kind that needs no more of any ability, so a weaker character loses nothing
 * either. This is a greedy spanner (Althofer and others 1993). A second round drops the links
 * that later, wider ones have made needless. */
#include "baker/link/alternative_route.h"

/* Returns the longest detour that may replace a link. It is longer for a long link, and longer
 * still for two kinds of narrow one. These are climbs, because broken wall gives many and a
 * climb is slow anyway, and jumps with no arc, which should not be kept just to save the run-up
 * to an arc. */
static double detour_for(const qg_link_finder *f, const qg_thinning_entry *e) {
    const qg_track_summary t = qg_track_summary_at(f, e, 0.5);
    const qg_move kind = e->candidate->link.kind;
    const double usual = f->detour + qg_fmax(t.length - qg_least_reach(f->config), 0) / 4;
    if (!qg_is_narrow(f, e)) return usual;
    if (qg_is_climb(kind)) return usual + qg_fmin(fabs(t.fall), 3 * f->detour);
    return usual + (e->candidate->link.proven & QG_LINK_PARABOLA ? 0 : f->detour / 2);
}

static bool is_needed(const qg_link_finder *f, const qg_thinning_list *kept,
                      const qg_thinning_entry *e, double detour) {
    const int32_t gaps = qg_round(e->width / f->detour * 2);
    for (int32_t i = 0; i <= gaps; i++)
        if (!qg_has_alternative_route(f, kept, e, gaps ? (double)i / gaps : 0.5, detour))
            return true;
    return false;
}

/* True if a kept link starts and ends within a radius of this one, and is about as wide. */
static bool is_duplicate(const qg_link_finder *f, const qg_thinning_list *kept,
                         const qg_thinning_entry *self) {
    const double radius = f->config->radius;
    for (uint32_t i = 0; i < kept->count; i++) {
        const qg_thinning_entry *other = &kept->items[i];
        if (qg_plan_distance2(other->middle, self->middle) > radius * radius ||
            other->candidate->link.kind != self->candidate->link.kind ||
            self->width > other->width + f->detour)
            continue;
        const qg_track_summary a = qg_track_summary_at(f, self, 0.5),
                               b = qg_track_summary_at(f, other, 0.5);
        if (qg_distance(a.from, b.from) <= radius && qg_distance(a.to, b.to) <= radius) return true;
    }
    return false;
}

/* First come links that ask least, are wide, run along a true normal, and can be climbed. */
static uint32_t rank_of(const qg_link_finder *f, const qg_thinning_entry *e) {
    const qg_track_summary left = qg_track_summary_at(f, e, 0),
                           right = qg_track_summary_at(f, e, 1);
    const double need = qg_fmin(left.length + left.rise + qg_fmax(left.fall, 0),
                                right.length + right.rise + qg_fmax(right.fall, 0));
    const double merit = qg_fmin(e->width, 4 * f->detour) / 2 +
                         qg_fmin(e->candidate->edge_length, 2 * f->detour) / 2 +
                         (e->candidate->link.proven & QG_LINK_WALL ? f->detour / 2 : 0);
    return qg_signed_rank(qg_round(qg_clamp((need - merit) * 16, -1e9, 1e9)));
}

static bool thin_in_order(qg_link_finder *f, const uint64_t *order, qg_link_list *out) {
    qg_thinning_list kept;
    if (!qg_thinning_list_make(f, &kept)) return false;
    for (uint32_t i = 0; i < f->candidates.count; i++) {
        const qg_link_candidate *candidate = &f->candidates.items[qg_key_index(order[i])];
        qg_thinning_entry e = qg_thinning_entry_of(f, candidate);
        if ((candidate->is_ours && !is_needed(f, &kept, &e, detour_for(f, &e))) ||
            is_duplicate(f, &kept, &e))
            continue;
        e.is_kept = candidate->is_ours;
        if (!qg_thinning_list_add(f, &kept, e)) return false;
    }
    /* Others may have been dropped for this one's sake, so its own alternative must be nearer. */
    for (uint32_t i = 0; i < kept.count; i++) {
        qg_thinning_entry *e = &kept.items[i];
        if (!e->is_kept) continue;
        e->is_kept = false;
        e->is_kept = is_needed(f, &kept, e, detour_for(f, e) / 2);
        if (e->is_kept && !QG_APPEND(f->arena, out, e->candidate->link)) return false;
    }
    return true;
}

static bool find_tiny_islands(qg_link_finder *f) {
    const qg_map *map = f->map;
    int64_t *area2 = QG_ZEROS(f->arena, int64_t, map->island_count);
    f->is_tiny_island = QG_NEW(f->arena, bool, map->island_count);
    if (!area2 || !f->is_tiny_island) return false;
    qg_map_island_areas(map, area2);
    for (uint32_t i = 0; i < map->island_count; i++)
        f->is_tiny_island[i] = qg_is_tiny_island(f->config, area2[i]);
    return true;
}

bool qg_thin_links(qg_link_finder *f, qg_link_list *out) {
    const uint32_t count = f->candidates.count;
    uint64_t *order = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const qg_thinning_entry e = qg_thinning_entry_of(f, &f->candidates.items[i]);
        order[i] = qg_key(rank_of(f, &e), i);
    }
    return order && qg_sort(order, count, f->arena) && find_tiny_islands(f) &&
           thin_in_order(f, order, out);
}
