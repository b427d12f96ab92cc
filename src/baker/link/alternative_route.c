/* alternative_route.c: searches for a route that makes a link needless. That is a walk, or
 * another link with a walk at each end. The other link must be of the same kind, and need no
 * more of any ability.
 *
 * The top of a wall that is only just wide enough erodes into a row of tiny islands, and links
 * between every pair of them would be far too many. So where an end is on a tiny island, a chain
 * of links from one tiny island to the next also counts. */
#include "baker/link/alternative_route.h"

#include "runtime/moves/traversal.h"

/* By how much two needs may differ and count as the same: the voxels' own error. */
#define SAME_LENGTH QG_EDGE_ERROR /* cells */
enum { SAME_HEIGHT = 2 * QG_HEIGHT_UNITS };

enum { MAX_HOPS = 32 }; /* landings that one search for a chain considers */

enum { BUCKETS = 256 };

static uint32_t bucket_of(const qg_thinning_entry *e) {
    return ((e->from_island * 31 + e->to_island) * 7 + e->candidate->link.kind) % BUCKETS;
}

bool qg_thinning_list_make(const qg_link_finder *f, qg_thinning_list *list) {
    *list = (qg_thinning_list){.first_in_bucket = QG_NONES(f->arena, BUCKETS),
                               .first_from_island = QG_NONES(f->arena, f->map->island_count)};
    return list->first_in_bucket && list->first_from_island;
}

bool qg_thinning_list_add(const qg_link_finder *f, qg_thinning_list *list, qg_thinning_entry e) {
    e.next_in_bucket = list->first_in_bucket[bucket_of(&e)];
    e.next_from_island = list->first_from_island[e.from_island];
    list->first_in_bucket[bucket_of(&e)] = list->first_from_island[e.from_island] = list->count;
    return QG_APPEND(f->arena, list, e);
}

qg_thinning_entry qg_thinning_entry_of(const qg_link_finder *f, const qg_link_candidate *c) {
    qg_thinning_entry e = {.candidate = c,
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

qg_track_summary qg_track_summary_at(const qg_link_finder *f, const qg_thinning_entry *e,
                                     double across) {
    const qg_link *link = &e->candidate->link;
    qg_track_summary t = {qg_lerp(e->from[0], e->from[1], across),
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

static bool find_polygons(const qg_link_finder *f, const qg_thinning_entry *e,
                          qg_track_summary *t) {
    const double storey = f->config->height * f->config->scale.height_unit / 2;
    t->from_polygon = qg_find_polygon(f, t->from, storey, e->candidate->from);
    t->to_polygon = qg_find_polygon(f, t->to, storey, e->candidate->to);
    return t->from_polygon != QG_NONE && t->to_polygon != QG_NONE;
}

/* The weakest character who can take a track. */
static qg_abilities needs_of(const qg_link_finder *f, const qg_track_summary *t) {
    const double same = SAME_HEIGHT * f->config->scale.height_unit,
                 length = t->length + SAME_LENGTH;
    return (qg_abilities){.step = f->config->abilities.step,
                          .jump = t->rise + same,
                          .drop = t->fall + same,
                          .leap = length,
                          .climb = fabs(t->fall) + same,
                          .reach = qg_fmax(length, qg_least_reach(f->config))};
}

/* The track of `other` that best leads from `from` to the end of `t`, of those that the weakest
 * character who can take `t` can take. False if there is none. */
static bool nearest_track(const qg_link_finder *f, const qg_thinning_entry *other,
                          const qg_track_summary *t, qg_point from, qg_track_summary *track) {
    const qg_link *link = &other->candidate->link;
    const qg_abilities weakest = needs_of(f, t);
    const qg_range able = qg_link_range(link, link->kind, f->config->scale, &weakest);
    const double nearest = (qg_nearest_fraction(other->from[0], other->from[1], from) +
                            qg_nearest_fraction(other->to[0], other->to[1], t->to)) /
                           2;
    *track = qg_track_summary_at(f, other, qg_clamp(nearest, able.low, able.high));
    return able.low <= able.high;
}

/* True if `other` leads from end to end of `t` within `limit`. */
static bool link_replaces(const qg_link_finder *f, const qg_thinning_entry *other,
                          const qg_track_summary *t, double limit) {
    qg_track_summary track;
    if (!nearest_track(f, other, t, t->from, &track)) return false;
    const double after = qg_plan_distance(track.to, t->to);
    limit -= track.length;
    if (qg_plan_distance(t->from, track.from) + after > limit || !find_polygons(f, other, &track))
        return false;
    limit -=
        qg_short_walk(f, t->from_polygon, t->from, track.from_polygon, track.from, limit - after);
    return after <= limit &&
           qg_short_walk(f, track.to_polygon, track.to, t->to_polygon, t->to, limit) <= limit;
}

/* True if `other` is allowed to replace `self`. Another tile's link may do so only if it is wide
 * and ours is narrow, so that no two tiles each rely on the other. A link that can also be
 * climbed is replaced only by one that can, and a labelled link only by one with the same id and
 * no greater cost. */
static bool may_replace(const qg_link_finder *f, const qg_thinning_entry *other,
                        const qg_thinning_entry *self) {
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
static bool can_chain(const qg_thinning_entry *other, const qg_thinning_entry *self) {
    const qg_link *link = &other->candidate->link;
    return other->is_kept && !(link->proven & QG_LINK_LABELLED) &&
           (link->kind == QG_MOVE_LEAP || link->proven & QG_LINK_WALL ||
            !(self->candidate->link.proven & QG_LINK_WALL));
}

/* A breadth-first search that lands on each tiny island once. */
typedef struct chain {
    const qg_track_summary *goal;
    double limit;
    uint32_t count;
    qg_walk_node nodes[MAX_HOPS];
    uint32_t islands[MAX_HOPS];
} chain;

static bool can_land(const qg_link_finder *f, const chain *c, uint32_t island) {
    for (uint32_t i = 0; i < c->count; i++)
        if (c->islands[i] == island) return false;
    return c->count < MAX_HOPS && f->is_tiny_island[island];
}

/* Walks from a visit to `link` and crosses it. False if the goal is then too far. */
static bool hop(const qg_link_finder *f, const chain *c, const qg_thinning_entry *link,
                qg_walk_node *node) {
    qg_track_summary track;
    if (!nearest_track(f, link, c->goal, node->at, &track)) return false;
    const double left =
        c->limit - node->walked - track.length - qg_plan_distance(track.to, c->goal->to);
    if (qg_plan_distance(node->at, track.from) > left || !find_polygons(f, link, &track))
        return false;
    const double walk =
        qg_short_walk(f, node->polygon, node->at, track.from_polygon, track.from, left);
    *node = (qg_walk_node){track.to, node->walked + walk + track.length, 0, track.to_polygon};
    return walk <= left;
}

static bool walks_to_goal(const qg_link_finder *f, const chain *c, qg_walk_node from) {
    const double left = c->limit - from.walked;
    return qg_short_walk(f, from.polygon, from.at, c->goal->to_polygon, c->goal->to, left) <= left;
}

static bool chain_replaces(const qg_link_finder *f, const qg_thinning_list *kept,
                           const qg_thinning_entry *self, const qg_track_summary *t, double limit) {
    chain c = {
        t, limit, 1, {{t->from, 0, 0, t->from_polygon}}, {qg_island_of(f->map, t->from_polygon)}};
    for (uint32_t done = 0; done < c.count; done++)
        for (uint32_t i = kept->first_from_island[c.islands[done]]; i != QG_NONE;
             i = kept->items[i].next_from_island) {
            const qg_thinning_entry *link = &kept->items[i];
            const bool arrives = link->to_island == self->to_island,
                       lands = can_land(f, &c, link->to_island);
            qg_walk_node node = c.nodes[done];
            if (!(arrives || lands) || !can_chain(link, self) || !hop(f, &c, link, &node)) continue;
            if (arrives && walks_to_goal(f, &c, node)) return true;
            if (!lands) continue;
            c.islands[c.count] = link->to_island;
            c.nodes[c.count++] = node;
        }
    return false;
}

bool qg_has_alternative_route(const qg_link_finder *f, const qg_thinning_list *kept,
                              const qg_thinning_entry *self, double across, double detour) {
    qg_track_summary t = qg_track_summary_at(f, self, across);
    if (!find_polygons(f, self, &t)) return true;
    const double limit = t.length + detour;
    const qg_point middle = qg_lerp(t.from, t.to, 0.5);
    for (uint32_t i = kept->first_in_bucket[bucket_of(self)]; i != QG_NONE;
         i = kept->items[i].next_in_bucket) {
        const qg_thinning_entry *other = &kept->items[i];
        const double near = limit / 2 + other->extent;
        if (qg_plan_distance2(other->middle, middle) <= near * near &&
            may_replace(f, other, self) && link_replaces(f, other, &t, limit))
            return true;
    }
    const bool on_tiny_island =
        f->is_tiny_island[self->from_island] || f->is_tiny_island[self->to_island];
    if (on_tiny_island && !(self->candidate->link.proven & QG_LINK_LABELLED) &&
        chain_replaces(f, kept, self, &t, limit))
        return true;
    return qg_short_walk(f, t.from_polygon, t.from, t.to_polygon, t.to, limit) <= limit;
}
