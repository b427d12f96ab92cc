/* thin.c: keeping only the links that earn their place. We take them best first, and drop one if,
 * all across its width, there is another way that is at most a body's height longer: a walk, or a
 * link that we have kept, of the same kind, that asks no more of any ability. So a weaker character
 * loses nothing either. This is a greedy spanner (Althofer and others 1993). */
#include "base/sort.h"
#include "link/finder.h"

#define SAME_LENGTH 1.0 /* cells, and ticks, by which two needs may differ and count as the same   \
                         */
enum { SAME_HEIGHT = QG_TICKS };

typedef struct track {
    qg_point from, to;
    uint32_t from_polygon, to_polygon;
    double length, rise, fall; /* cells */
} track;

typedef struct kept {
    const qg_candidate *candidate;
    qg_point from[2], to[2];
    qg_point middle;
    double extent; /* cells from the middle to the farthest end */
    uint32_t from_island, to_island;
} kept;

typedef struct thinner {
    qg_finder *f;
    QG_LIST(kept) kept[QG_MOVE_TELEPORT]; /* by kind */
} thinner;

static kept describe(const qg_finder *f, const qg_candidate *c) {
    kept k = {.candidate = c,
              .from_island = qg_island_of(f->map, c->from),
              .to_island = qg_island_of(f->map, c->to)};
    for (int side = 0; side < 2; side++) {
        k.from[side] = qg_point_from_fixed(f->m->scale, c->link.from[side]);
        k.to[side] = qg_point_from_fixed(f->m->scale, c->link.to[side]);
    }
    k.middle = qg_lerp(qg_lerp(k.from[0], k.from[1], 0.5), qg_lerp(k.to[0], k.to[1], 0.5), 0.5);
    for (int side = 0; side < 2; side++)
        k.extent = qg_most(k.extent, qg_most(qg_plan_distance(k.middle, k.from[side]),
                                             qg_plan_distance(k.middle, k.to[side])));
    return k;
}

static track track_of(const qg_finder *f, const kept *k, double across) {
    const qg_link *link = &k->candidate->link;
    track t = {qg_lerp(k->from[0], k->from[1], across),
               qg_lerp(k->to[0], k->to[1], across),
               QG_NONE,
               QG_NONE,
               0,
               0,
               0};
    t.length = qg_plan_distance(t.from, t.to);
    t.rise = qg_mix(link->cross[0], link->cross[1], across) * f->m->scale.tick - t.from.y;
    t.fall = t.from.y - t.to.y;
    return t;
}

static bool find_polygons(const qg_finder *f, const kept *k, track *t) {
    const double storey = f->m->height * f->m->scale.tick / 2;
    t->from_polygon = qg_find_footing(f, t->from, storey, k->candidate->from).polygon;
    t->to_polygon = qg_find_footing(f, t->to, storey, k->candidate->to).polygon;
    return t->from_polygon != QG_NONE && t->to_polygon != QG_NONE;
}

static bool asks_no_more(const qg_finder *f, qg_move kind, const track *other, const track *t) {
    const double same = SAME_HEIGHT * f->m->scale.tick, step = f->m->can.step;
    const double free_length = kind == QG_MOVE_LEAP ? 0 : 4 * f->m->radius + 4;
    if (other->length > qg_most(t->length + SAME_LENGTH, free_length)) return false;
    if (qg_is_climb(kind)) return fabs(other->fall) <= fabs(t->fall) + same;
    return other->rise <= qg_most(t->rise + same, step) &&
           other->fall <= qg_most(t->fall + same, step);
}

/* True if a kept link, where it comes nearest, does as well as the track `t` of a link like `link`.
 */
static bool stands_in(const qg_finder *f, const kept *k, const qg_link *link, const track *t,
                      double limit) {
    if (qg_link_other_move(link) && !qg_link_other_move(&k->candidate->link)) return false;
    const double across = (qg_nearest_fraction(k->from[0], k->from[1], t->from) +
                           qg_nearest_fraction(k->to[0], k->to[1], t->to)) /
                          2;
    track other = track_of(f, k, across);
    const double after = qg_plan_distance(other.to, t->to);
    if (qg_plan_distance(t->from, other.from) + other.length + after > limit ||
        !asks_no_more(f, link->kind, &other, t) || !find_polygons(f, k, &other))
        return false;
    limit -= other.length;
    limit -= qg_short_walk(f->map, t->from_polygon, t->from, other.from_polygon, other.from,
                           limit - after);
    return after <= limit &&
           qg_short_walk(f->map, other.to_polygon, other.to, t->to_polygon, t->to, limit) <= limit;
}

static bool is_served(const thinner *h, const kept *self, double across) {
    const qg_finder *f = h->f;
    const qg_link *link = &self->candidate->link;
    track t = track_of(f, self, across);
    if (!find_polygons(f, self, &t)) return true;
    const double limit = t.length + f->slack;
    const qg_point middle = qg_lerp(t.from, t.to, 0.5);
    for (uint32_t i = h->kept[link->kind].count; i-- > 0;) {
        const kept *k = &h->kept[link->kind].items[i];
        const double near = limit / 2 + k->extent;
        if (k->from_island == self->from_island && k->to_island == self->to_island &&
            qg_plan_distance2(k->middle, middle) <= near * near && stands_in(f, k, link, &t, limit))
            return true;
    }
    return qg_short_walk(f->map, t.from_polygon, t.from, t.to_polygon, t.to, limit) <= limit;
}

static double width_of(const kept *k) {
    return qg_most(qg_plan_distance(k->from[0], k->from[1]), qg_plan_distance(k->to[0], k->to[1]));
}

static bool is_needed(const thinner *h, const kept *k) {
    const int32_t gaps = qg_round(width_of(k) / h->f->slack * 2);
    for (int32_t i = 0; i <= gaps; i++)
        if (!is_served(h, k, gaps ? (double)i / gaps : 0.5)) return true;
    return false;
}

/* Short links first, and of those the wide ones, and those that run along a true normal. */
static uint32_t rank_of(const qg_finder *f, const kept *k) {
    const double length = track_of(f, k, 0.5).length;
    const double score = length - qg_least(width_of(k), 4 * f->slack) / 2 -
                         qg_least(k->candidate->guide, 2 * f->slack) / 2;
    return qg_signed_rank(qg_round(qg_clamp(score * 16, -1e9, 1e9)));
}

bool qg_thin(qg_finder *f, qg_link_list *out) {
    const uint32_t count = f->candidates.count;
    uint64_t *order = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const kept k = describe(f, &f->candidates.items[i]);
        order[i] = qg_key(rank_of(f, &k), i);
    }
    if (!order || !qg_sort(order, count, f->arena)) return false;
    thinner h = {.f = f};
    for (uint32_t i = 0; i < count; i++) {
        const kept k = describe(f, &f->candidates.items[qg_key_index(order[i])]);
        const qg_link *link = &k.candidate->link;
        if (is_needed(&h, &k) &&
            !(QG_APPEND(f->arena, &h.kept[link->kind], k) && QG_APPEND(f->arena, out, *link)))
            return false;
    }
    return true;
}
