/* thin.c: keeping only the links that earn their place. We take them best first, and drop one if,
 * all across its width, there is another way that is not much longer: a walk, or a link that we
 * have kept, of the same kind, that asks no more of any ability. So a weaker character loses
 * nothing either. This is a greedy spanner (Althofer and others 1993). A second round drops the
 * links that later, wider ones have made needless. */
#include "base/sort.h"
#include "link/finder.h"

/* By how much two needs may differ and count as the same: the voxels' own error. */
#define SAME_LENGTH QG_BULGE /* cells */
enum { SAME_HEIGHT = 2 * QG_TICKS };

typedef struct track {
    qg_point from, to;
    uint32_t from_polygon, to_polygon;
    double length, rise, fall; /* cells */
} track;

typedef struct entry {
    const qg_candidate *candidate;
    qg_point from[2], to[2];
    qg_point middle;
    double extent, width; /* cells; the extent is from the middle to the farthest end */
    uint32_t from_island, to_island;
    bool is_kept;
} entry;

typedef QG_LIST(entry) entry_list;

static entry describe(const qg_finder *f, const qg_candidate *c) {
    entry e = {.candidate = c,
               .from_island = qg_island_of(f->map, c->from),
               .to_island = qg_island_of(f->map, c->to)};
    for (int side = 0; side < 2; side++) {
        e.from[side] = qg_point_from_fixed(f->m->scale, c->link.from[side]);
        e.to[side] = qg_point_from_fixed(f->m->scale, c->link.to[side]);
    }
    e.middle = qg_lerp(qg_lerp(e.from[0], e.from[1], 0.5), qg_lerp(e.to[0], e.to[1], 0.5), 0.5);
    for (int side = 0; side < 2; side++)
        e.extent = qg_most(e.extent, qg_most(qg_plan_distance2(e.middle, e.from[side]),
                                             qg_plan_distance2(e.middle, e.to[side])));
    e.extent = sqrt(e.extent);
    e.width = qg_most(qg_plan_distance(e.from[0], e.from[1]), qg_plan_distance(e.to[0], e.to[1]));
    return e;
}

static track track_of(const qg_finder *f, const entry *e, double across) {
    const qg_link *link = &e->candidate->link;
    track t = {qg_lerp(e->from[0], e->from[1], across),
               qg_lerp(e->to[0], e->to[1], across),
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

static bool find_polygons(const qg_finder *f, const entry *e, track *t) {
    const double storey = f->m->height * f->m->scale.tick / 2;
    t->from_polygon = qg_find_footing(f, t->from, storey, e->candidate->from).polygon;
    t->to_polygon = qg_find_footing(f, t->to, storey, e->candidate->to).polygon;
    return t->from_polygon != QG_NONE && t->to_polygon != QG_NONE;
}

/* The weakest character who can take a track. */
static qg_abilities needs_of(const qg_finder *f, const track *t) {
    const double same = SAME_HEIGHT * f->m->scale.tick, length = t->length + SAME_LENGTH;
    return (qg_abilities){.step = f->m->can.step,
                          .jump = t->rise + same,
                          .drop = t->fall + same,
                          .leap = length,
                          .climb = fabs(t->fall) + same,
                          .reach = qg_most(length, qg_least_reach(f->m))};
}

/* True if `other`, as near as that character can take it, leads from end to end of `t` within
 * `limit`. */
static bool stands_in(const qg_finder *f, const entry *other, const track *t, double limit) {
    const qg_link *link = &other->candidate->link;
    const qg_abilities weakest = needs_of(f, t);
    const qg_range able = qg_link_range(link, link->kind, f->m->scale, &weakest);
    if (able.low > able.high) return false;
    const double nearest = (qg_nearest_fraction(other->from[0], other->from[1], t->from) +
                            qg_nearest_fraction(other->to[0], other->to[1], t->to)) /
                           2;
    track way = track_of(f, other, qg_clamp(nearest, able.low, able.high));
    const double after = qg_plan_distance(way.to, t->to);
    limit -= way.length;
    if (qg_plan_distance(t->from, way.from) + after > limit || !find_polygons(f, other, &way))
        return false;
    limit -=
        qg_short_walk(f->map, t->from_polygon, t->from, way.from_polygon, way.from, limit - after);
    return after <= limit &&
           qg_short_walk(f->map, way.to_polygon, way.to, t->to_polygon, t->to, limit) <= limit;
}

static bool is_narrow(const qg_finder *f, const entry *e) {
    return e->width < f->slack / 2;
}

/* Another tile's link stands in only if it is wide and ours is narrow, so that no two tiles each
 * count on the other. A link that can also be climbed has no stand-in that cannot, and a labelled
 * one none that is dearer or is switched by another id. */
static bool is_like(const qg_finder *f, const entry *other, const entry *self) {
    return (other->is_kept ||
            (!other->candidate->is_ours && is_narrow(f, self) && !is_narrow(f, other))) &&
           other->candidate->link.user_id == self->candidate->link.user_id &&
           other->candidate->link.cost <= self->candidate->link.cost &&
           other->from_island == self->from_island && other->to_island == self->to_island &&
           (other->candidate->link.proven & QG_LINK_WALL ||
            !(self->candidate->link.proven & QG_LINK_WALL));
}

static bool is_served(const qg_finder *f, const entry_list *kept, const entry *self, double across,
                      double slack) {
    track t = track_of(f, self, across);
    if (!find_polygons(f, self, &t)) return true;
    const double limit = t.length + slack;
    const qg_point middle = qg_lerp(t.from, t.to, 0.5);
    for (uint32_t i = kept->count; i-- > 0;) {
        const entry *other = &kept->items[i];
        const double near = limit / 2 + other->extent;
        if (qg_plan_distance2(other->middle, middle) <= near * near && is_like(f, other, self) &&
            stands_in(f, other, &t, limit))
            return true;
    }
    return qg_short_walk(f->map, t.from_polygon, t.from, t.to_polygon, t.to, limit) <= limit;
}

/* A long link may be replaced by a longer way round than a short one. Two kinds of narrow link are
 * worth more still. Broken wall gives many narrow climbs, and a climb is slow anyway. And a jump
 * with no arc should not stay for saving the run-up to one. */
static double slack_for(const qg_finder *f, const entry *e) {
    const track t = track_of(f, e, 0.5);
    const qg_move kind = e->candidate->link.kind;
    const double usual = f->slack + qg_most(t.length - qg_least_reach(f->m), 0) / 4;
    if (!is_narrow(f, e)) return usual;
    if (qg_is_climb(kind)) return usual + qg_least(fabs(t.fall), 3 * f->slack);
    return usual + (e->candidate->link.proven & QG_LINK_ARC ? 0 : f->slack / 2);
}

static bool is_needed(const qg_finder *f, const entry_list *kept, const entry *e, double slack) {
    const int32_t gaps = qg_round(e->width / f->slack * 2);
    for (int32_t i = 0; i <= gaps; i++)
        if (!is_served(f, kept, e, gaps ? (double)i / gaps : 0.5, slack)) return true;
    return false;
}

/* True if a kept link starts and ends within a radius of this one, and is about as wide. */
static bool is_crowded(const qg_finder *f, const entry_list *kept, const entry *self) {
    const double radius = f->m->radius;
    for (uint32_t i = 0; i < kept->count; i++) {
        const entry *other = &kept->items[i];
        if (qg_plan_distance2(other->middle, self->middle) > radius * radius ||
            self->width > other->width + f->slack)
            continue;
        const track a = track_of(f, self, 0.5), b = track_of(f, other, 0.5);
        if (qg_distance(a.from, b.from) <= radius && qg_distance(a.to, b.to) <= radius) return true;
    }
    return false;
}

/* First come the links that ask least, are wide, run along a true normal, and can be climbed too.
 */
static uint32_t rank_of(const qg_finder *f, const entry *e) {
    const track left = track_of(f, e, 0), right = track_of(f, e, 1);
    const double need = qg_least(left.length + left.rise + qg_most(left.fall, 0),
                                 right.length + right.rise + qg_most(right.fall, 0));
    const double merit = qg_least(e->width, 4 * f->slack) / 2 +
                         qg_least(e->candidate->guide, 2 * f->slack) / 2 +
                         (e->candidate->link.proven & QG_LINK_WALL ? f->slack / 2 : 0);
    return qg_signed_rank(qg_round(qg_clamp((need - merit) * 16, -1e9, 1e9)));
}

static bool thin_kind(qg_finder *f, const uint64_t *order, qg_move kind, qg_link_list *out) {
    entry_list kept = {0};
    for (uint32_t i = 0; i < f->candidates.count; i++) {
        const qg_candidate *candidate = &f->candidates.items[qg_key_index(order[i])];
        if (candidate->link.kind != kind) continue;
        entry e = describe(f, candidate);
        if (is_crowded(f, &kept, &e) ||
            (candidate->is_ours && !is_needed(f, &kept, &e, slack_for(f, &e))))
            continue;
        e.is_kept = candidate->is_ours;
        if (!QG_APPEND(f->arena, &kept, e)) return false;
    }
    /* Others may have been dropped for this one's sake, so its own stand-in must be nearer. */
    for (uint32_t i = 0; i < kept.count; i++) {
        entry *e = &kept.items[i];
        if (!e->is_kept) continue;
        e->is_kept = false;
        e->is_kept = is_needed(f, &kept, e, slack_for(f, e) / 2);
        if (e->is_kept && !QG_APPEND(f->arena, out, e->candidate->link)) return false;
    }
    return true;
}

bool qg_thin(qg_finder *f, qg_link_list *out) {
    const uint32_t count = f->candidates.count;
    uint64_t *order = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const entry e = describe(f, &f->candidates.items[i]);
        order[i] = qg_key(rank_of(f, &e), i);
    }
    if (!order || !qg_sort(order, count, f->arena)) return false;
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < count; i++) kinds |= QG_MOVE_BIT(f->candidates.items[i].link.kind);
    for (; kinds; kinds &= kinds - 1)
        if (!thin_kind(f, order, qg_lowest_bit(kinds), out)) return false;
    return true;
}
