/* thin.c: keeping only the links that earn their place. We take them best first, and drop one if,
 * all across its width, there is another way that is not much longer: a walk, or a link that we
 * have kept, of the same kind, that asks no more of any ability. So a weaker character loses
 * nothing either. This is a greedy spanner (Althofer and others 1993). A second round drops the
 * links that later, wider ones have made needless. */
#include "baker/link/alternative_route.h"

/* A long link may be replaced by a longer way round than a short one. Two kinds of narrow link are
 * worth more still. Broken wall gives many narrow climbs, and a climb is slow anyway. And a jump
 * with no arc should not stay for saving the run-up to one. */
static double slack_for(const qg_finder *f, const qg_entry *e) {
    const qg_way t = qg_way_at(f, e, 0.5);
    const qg_move kind = e->candidate->link.kind;
    const double usual = f->slack + qg_fmax(t.length - qg_least_reach(f->config), 0) / 4;
    if (!qg_is_narrow(f, e)) return usual;
    if (qg_is_climb(kind)) return usual + qg_fmin(fabs(t.fall), 3 * f->slack);
    return usual + (e->candidate->link.proven & QG_LINK_ARC ? 0 : f->slack / 2);
}

static bool is_needed(const qg_finder *f, const qg_entry_list *kept, const qg_entry *e,
                      double slack) {
    const int32_t gaps = qg_round(e->width / f->slack * 2);
    for (int32_t i = 0; i <= gaps; i++)
        if (!qg_is_served(f, kept, e, gaps ? (double)i / gaps : 0.5, slack)) return true;
    return false;
}

/* True if a kept link starts and ends within a radius of this one, and is about as wide. */
static bool is_crowded(const qg_finder *f, const qg_entry_list *kept, const qg_entry *self) {
    const double radius = f->config->radius;
    for (uint32_t i = 0; i < kept->count; i++) {
        const qg_entry *other = &kept->items[i];
        if (qg_plan_distance2(other->middle, self->middle) > radius * radius ||
            other->candidate->link.kind != self->candidate->link.kind ||
            self->width > other->width + f->slack)
            continue;
        const qg_way a = qg_way_at(f, self, 0.5), b = qg_way_at(f, other, 0.5);
        if (qg_distance(a.from, b.from) <= radius && qg_distance(a.to, b.to) <= radius) return true;
    }
    return false;
}

/* First come links that ask least, are wide, run along a true normal, and can be climbed. */
static uint32_t rank_of(const qg_finder *f, const qg_entry *e) {
    const qg_way left = qg_way_at(f, e, 0), right = qg_way_at(f, e, 1);
    const double need = qg_fmin(left.length + left.rise + qg_fmax(left.fall, 0),
                                right.length + right.rise + qg_fmax(right.fall, 0));
    const double merit = qg_fmin(e->width, 4 * f->slack) / 2 +
                         qg_fmin(e->candidate->guide, 2 * f->slack) / 2 +
                         (e->candidate->link.proven & QG_LINK_WALL ? f->slack / 2 : 0);
    return qg_signed_rank(qg_round(qg_clamp((need - merit) * 16, -1e9, 1e9)));
}

static bool thin_in_order(qg_finder *f, const uint64_t *order, qg_link_list *out) {
    qg_entry_list kept;
    if (!qg_entries_make(f, &kept)) return false;
    for (uint32_t i = 0; i < f->candidates.count; i++) {
        const qg_candidate *candidate = &f->candidates.items[qg_key_index(order[i])];
        qg_entry e = qg_entry_of(f, candidate);
        if ((candidate->is_ours && !is_needed(f, &kept, &e, slack_for(f, &e))) ||
            is_crowded(f, &kept, &e))
            continue;
        e.is_kept = candidate->is_ours;
        if (!qg_entries_add(f, &kept, e)) return false;
    }
    /* Others may have been dropped for this one's sake, so its own stand-in must be nearer. */
    for (uint32_t i = 0; i < kept.count; i++) {
        qg_entry *e = &kept.items[i];
        if (!e->is_kept) continue;
        e->is_kept = false;
        e->is_kept = is_needed(f, &kept, e, slack_for(f, e) / 2);
        if (e->is_kept && !QG_APPEND(f->arena, out, e->candidate->link)) return false;
    }
    return true;
}

static bool find_tiny_islands(qg_finder *f) {
    const qg_map *map = f->map;
    int64_t *area2 = QG_ZEROS(f->arena, int64_t, map->island_count);
    f->is_tiny_island = QG_NEW(f->arena, bool, map->island_count);
    if (!area2 || !f->is_tiny_island) return false;
    qg_map_island_areas(map, area2);
    for (uint32_t i = 0; i < map->island_count; i++)
        f->is_tiny_island[i] = qg_is_tiny_island(f->config, area2[i]);
    return true;
}

bool qg_thin(qg_finder *f, qg_link_list *out) {
    const uint32_t count = f->candidates.count;
    uint64_t *order = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const qg_entry e = qg_entry_of(f, &f->candidates.items[i]);
        order[i] = qg_key(rank_of(f, &e), i);
    }
    return order && qg_sort(order, count, f->arena) && find_tiny_islands(f) &&
           thin_in_order(f, order, out);
}
