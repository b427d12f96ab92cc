/* alternative_route.c: a stand-in for a link is a walk, or a link of the same kind that asks no
 * more of any ability, with a walk at each end.
 *
 * The top of a wall that is only just wide enough erodes into a row of tiny islands, each an
 * island, and a link from every tiny island to every other would be a thicket. So where an end is a
 * tiny island, a chain of links from tiny island to tiny island stands in too. */
#include "baker/link/alternative_route.h"

#include "runtime/moves/traversal.h"

/* By how much two needs may differ and count as the same: the voxels' own error. */
#define SAME_LENGTH QG_BULGE /* cells */
enum { SAME_HEIGHT = 2 * QG_HEIGHT_UNITS };

enum { MOST_HOPS = 32 }; /* landings that one search for a chain considers */

enum { BUCKETS = 256 };

static uint32_t bucket_of(const qg_entry *e) {
    return ((e->from_island * 31 + e->to_island) * 7 + e->candidate->link.kind) % BUCKETS;
}

bool qg_entries_make(const qg_finder *f, qg_entry_list *list) {
    *list = (qg_entry_list){.newest_like = QG_NONES(f->arena, BUCKETS),
                            .newest_from = QG_NONES(f->arena, f->map->island_count)};
    return list->newest_like && list->newest_from;
}

bool qg_entries_add(const qg_finder *f, qg_entry_list *list, qg_entry e) {
    e.older_like = list->newest_like[bucket_of(&e)];
    e.older_from = list->newest_from[e.from_island];
    list->newest_like[bucket_of(&e)] = list->newest_from[e.from_island] = list->count;
    return QG_APPEND(f->arena, list, e);
}

qg_entry qg_entry_of(const qg_finder *f, const qg_candidate *c) {
    qg_entry e = {.candidate = c,
                  .from_island = qg_island_of(f->map, c->from),
                  .to_island = qg_island_of(f->map, c->to)};
    for (int side = 0; side < 2; side++) {
        e.from[side] = qg_point_from_fixed(f->config->scale, c->link.from[side]);
        e.to[side] = qg_point_from_fixed(f->config->scale, c->link.to[side]);
    }
    e.middle = qg_lerp(qg_lerp(e.from[0], e.from[1], 0.5), qg_lerp(e.to[0], e.to[1], 0.5), 0.5);
    for (int side = 0; side < 2; side++)
        e.extent = qg_fmax(e.extent, qg_fmax(qg_plan_distance2(e.middle, e.from[side]),
                                             qg_plan_distance2(e.middle, e.to[side])));
    e.extent = sqrt(e.extent);
    e.width = qg_fmax(qg_plan_distance(e.from[0], e.from[1]), qg_plan_distance(e.to[0], e.to[1]));
    return e;
}

qg_way qg_way_at(const qg_finder *f, const qg_entry *e, double across) {
    const qg_link *link = &e->candidate->link;
    qg_way t = {qg_lerp(e->from[0], e->from[1], across),
                qg_lerp(e->to[0], e->to[1], across),
                QG_NONE,
                QG_NONE,
                0,
                0,
                0};
    t.length = qg_plan_distance(t.from, t.to);
    t.rise =
        qg_mix(link->cross[0], link->cross[1], across) * f->config->scale.height_unit - t.from.y;
    t.fall = t.from.y - t.to.y;
    return t;
}

static bool find_polygons(const qg_finder *f, const qg_entry *e, qg_way *t) {
    const double storey = f->config->height * f->config->scale.height_unit / 2;
    t->from_polygon = qg_find_polygon(f, t->from, storey, e->candidate->from);
    t->to_polygon = qg_find_polygon(f, t->to, storey, e->candidate->to);
    return t->from_polygon != QG_NONE && t->to_polygon != QG_NONE;
}

/* The weakest character who can take a track. */
static qg_abilities needs_of(const qg_finder *f, const qg_way *t) {
    const double same = SAME_HEIGHT * f->config->scale.height_unit,
                 length = t->length + SAME_LENGTH;
    return (qg_abilities){.step = f->config->can.step,
                          .jump = t->rise + same,
                          .drop = t->fall + same,
                          .leap = length,
                          .climb = fabs(t->fall) + same,
                          .reach = qg_fmax(length, qg_least_reach(f->config))};
}

/* The track of `other` that best leads from `from` to the end of `t`, of those that the weakest
 * character who can take `t` can take. False if there is none. */
static bool nearest_way(const qg_finder *f, const qg_entry *other, const qg_way *t, qg_point from,
                        qg_way *way) {
    const qg_link *link = &other->candidate->link;
    const qg_abilities weakest = needs_of(f, t);
    const qg_range able = qg_link_range(link, link->kind, f->config->scale, &weakest);
    const double nearest = (qg_nearest_fraction(other->from[0], other->from[1], from) +
                            qg_nearest_fraction(other->to[0], other->to[1], t->to)) /
                           2;
    *way = qg_way_at(f, other, qg_clamp(nearest, able.low, able.high));
    return able.low <= able.high;
}

/* True if `other` leads from end to end of `t` within `limit`. */
static bool stands_in(const qg_finder *f, const qg_entry *other, const qg_way *t, double limit) {
    qg_way way;
    if (!nearest_way(f, other, t, t->from, &way)) return false;
    const double after = qg_plan_distance(way.to, t->to);
    limit -= way.length;
    if (qg_plan_distance(t->from, way.from) + after > limit || !find_polygons(f, other, &way))
        return false;
    limit -= qg_short_walk(f, t->from_polygon, t->from, way.from_polygon, way.from, limit - after);
    return after <= limit &&
           qg_short_walk(f, way.to_polygon, way.to, t->to_polygon, t->to, limit) <= limit;
}

/* Another tile's link stands in only if it is wide and ours is narrow, so that no two tiles each
 * count on the other. A link that can also be climbed has no stand-in that cannot, and a labelled
 * one none that is dearer or is switched by another id. */
static bool is_like(const qg_finder *f, const qg_entry *other, const qg_entry *self) {
    return (other->is_kept ||
            (!other->candidate->is_ours && qg_is_narrow(f, self) && !qg_is_narrow(f, other))) &&
           other->candidate->link.kind == self->candidate->link.kind &&
           other->candidate->link.user_id == self->candidate->link.user_id &&
           other->candidate->link.cost <= self->candidate->link.cost &&
           other->from_island == self->from_island && other->to_island == self->to_island &&
           (other->candidate->link.proven & QG_LINK_WALL ||
            !(self->candidate->link.proven & QG_LINK_WALL));
}

/* A link of a chain may be of any automatic kind; but where `self` can be climbed, so must it,
 * unless it is a level hop. */
static bool can_chain(const qg_entry *other, const qg_entry *self) {
    const qg_link *link = &other->candidate->link;
    return other->is_kept && !(link->proven & QG_LINK_LABELLED) &&
           (link->kind == QG_MOVE_LEAP || link->proven & QG_LINK_WALL ||
            !(self->candidate->link.proven & QG_LINK_WALL));
}

/* A breadth-first search that lands on each tiny island once. */
typedef struct chain {
    const qg_way *goal;
    double limit;
    uint32_t count;
    qg_visit visits[MOST_HOPS];
    uint32_t islands[MOST_HOPS];
} chain;

static bool can_land(const qg_finder *f, const chain *c, uint32_t island) {
    for (uint32_t i = 0; i < c->count; i++)
        if (c->islands[i] == island) return false;
    return c->count < MOST_HOPS && f->is_tiny_island[island];
}

/* Walks from a visit to `link` and crosses it. False if the goal is then too far. */
static bool hop(const qg_finder *f, const chain *c, const qg_entry *link, qg_visit *visit) {
    qg_way way;
    if (!nearest_way(f, link, c->goal, visit->at, &way)) return false;
    const double left =
        c->limit - visit->walked - way.length - qg_plan_distance(way.to, c->goal->to);
    if (qg_plan_distance(visit->at, way.from) > left || !find_polygons(f, link, &way)) return false;
    const double walk =
        qg_short_walk(f, visit->polygon, visit->at, way.from_polygon, way.from, left);
    *visit = (qg_visit){way.to, visit->walked + walk + way.length, 0, way.to_polygon};
    return walk <= left;
}

static bool walks_to_goal(const qg_finder *f, const chain *c, qg_visit from) {
    const double left = c->limit - from.walked;
    return qg_short_walk(f, from.polygon, from.at, c->goal->to_polygon, c->goal->to, left) <= left;
}

static bool chain_stands_in(const qg_finder *f, const qg_entry_list *kept, const qg_entry *self,
                            const qg_way *t, double limit) {
    chain c = {
        t, limit, 1, {{t->from, 0, 0, t->from_polygon}}, {qg_island_of(f->map, t->from_polygon)}};
    for (uint32_t done = 0; done < c.count; done++)
        for (uint32_t i = kept->newest_from[c.islands[done]]; i != QG_NONE;
             i = kept->items[i].older_from) {
            const qg_entry *link = &kept->items[i];
            const bool arrives = link->to_island == self->to_island,
                       lands = can_land(f, &c, link->to_island);
            qg_visit visit = c.visits[done];
            if (!(arrives || lands) || !can_chain(link, self) || !hop(f, &c, link, &visit))
                continue;
            if (arrives && walks_to_goal(f, &c, visit)) return true;
            if (!lands) continue;
            c.islands[c.count] = link->to_island;
            c.visits[c.count++] = visit;
        }
    return false;
}

bool qg_is_served(const qg_finder *f, const qg_entry_list *kept, const qg_entry *self,
                  double across, double slack) {
    qg_way t = qg_way_at(f, self, across);
    if (!find_polygons(f, self, &t)) return true;
    const double limit = t.length + slack;
    const qg_point middle = qg_lerp(t.from, t.to, 0.5);
    for (uint32_t i = kept->newest_like[bucket_of(self)]; i != QG_NONE;
         i = kept->items[i].older_like) {
        const qg_entry *other = &kept->items[i];
        const double near = limit / 2 + other->extent;
        if (qg_plan_distance2(other->middle, middle) <= near * near && is_like(f, other, self) &&
            stands_in(f, other, &t, limit))
            return true;
    }
    const bool on_tiny_island =
        f->is_tiny_island[self->from_island] || f->is_tiny_island[self->to_island];
    if (on_tiny_island && !(self->candidate->link.proven & QG_LINK_LABELLED) &&
        chain_stands_in(f, kept, self, &t, limit))
        return true;
    return qg_short_walk(f, t.from_polygon, t.from, t.to_polygon, t.to, limit) <= limit;
}
