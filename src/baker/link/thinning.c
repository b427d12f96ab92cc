/* thinning.c: removes the links that add little. It takes the links best first, and drops one if,
 * all across its width, another route is not much longer. That route is a walk, or a kept link
 * with a walk at each end. The other link must be of the same kind, and need no more of any
 * ability, so a weaker character loses nothing either. This is a greedy spanner (Althofer and
 * others 1993). A second round drops the links that later, wider ones have made needless.
 *
 * Rubble is a field of tiny islands, and links between every pair of them would be far too many.
 * So where an end is on a tiny island, a chain of links from one to the next also counts. */
#include "baker/link/thinning.h"

#include "baker/link/short_walk.h"
#include "runtime/moves/traversal.h"

/* By how much two needs may differ and count as the same: the voxels' own error. */
#define SAME_LENGTH QG_EDGE_ERROR /* cells */
enum { SAME_HEIGHT = QG_HEIGHT_UNITS };

#define SAME_WAY 0.7 /* the least cosine between two links that face the same way */

enum { MAX_HOPS = 32 }; /* landings that one search for a chain considers */

enum { BUCKETS = 1024 }; /* in each of the two hash tables of kept links */

/* One track of a link: its ends, and the length, rise and fall that it needs of a character. */
typedef struct track_summary {
    double across; /* a fraction of its width */
    qg_point from, to;
    uint32_t from_polygon, to_polygon;
    double length, rise, fall; /* cells */
    qg_abilities needs; /* of the weakest character who can take it; set only where it is tested */
} track_summary;

static uint32_t bucket_of(const qg_thinning_entry *e) {
    return ((e->from_island * 31 + e->to_island) * 7 + e->candidate.link.kind) % BUCKETS;
}

qg_thinner qg_thinner_make(const qg_link_context *context) {
    const uint32_t islands = context->map->island_count;
    qg_thinner thinner = {.context = context,
                          .in_bucket = QG_ZEROS(context->arena, qg_circle_list, BUCKETS),
                          .first_in_square = QG_NONES(context->arena, BUCKETS),
                          .from_island = QG_ZEROS(context->arena, qg_index_list, islands),
                          .to_island = QG_ZEROS(context->arena, qg_index_list, islands),
                          .is_tiny_island = QG_NEW(context->arena, bool, islands)};
    int64_t *area2 = QG_ZEROS(context->arena, int64_t, islands);
    if (context->arena->failed) return thinner;
    qg_map_island_areas(context->map, area2);
    for (uint32_t i = 0; i < islands; i++)
        thinner.is_tiny_island[i] = qg_is_tiny_island(context->config, area2[i]);
    return thinner;
}

static qg_thinning_entry entry_of(const qg_link_context *context, const qg_link_candidate *c) {
    qg_thinning_entry e = {.candidate = *c,
                           .from_island = qg_facts_of(context, c->from[0])->island,
                           .to_island = qg_facts_of(context, c->to[0])->island};
    for (int side = 0; side < 2; side++) {
        e.from[side] = qg_point_from_fixed(context->config->scale, c->link.from[side]);
        e.to[side] = qg_point_from_fixed(context->config->scale, c->link.to[side]);
    }
    e.start = qg_lerp(e.from[0], e.from[1], 0.5);
    e.end = qg_lerp(e.to[0], e.to[1], 0.5);
    e.middle = qg_lerp(e.start, e.end, 0.5);
    e.length = qg_plan_distance(e.start, e.end);
    e.width =
        sqrt(qg_fmax(qg_plan_distance2(e.from[0], e.from[1]), qg_plan_distance2(e.to[0], e.to[1])));
    return e;
}

static track_summary summary_at(const qg_link_context *context, const qg_thinning_entry *e,
                                double across) {
    const qg_link *link = &e->candidate.link;
    track_summary t = {.across = across,
                       .from = qg_lerp(e->from[0], e->from[1], across),
                       .to = qg_lerp(e->to[0], e->to[1], across)};
    t.length = qg_plan_distance(t.from, t.to);
    t.rise = qg_mix(link->cross[0], link->cross[1], across) * context->config->scale.height_unit -
             t.from.y;
    t.fall = t.from.y - t.to.y;
    return t;
}

/* Returns how far the feet rise above take-off on a link's middle track, in cells. */
static double rise_of(const qg_link_context *context, const qg_thinning_entry *e) {
    const int32_t *cross = e->candidate.link.cross;
    return qg_mix(cross[0], cross[1], 0.5) * context->config->scale.height_unit - e->start.y;
}

/* Returns the polygon under a point of a link's end, given those at its sides. A polygon is convex,
 * so one that has both sides has all between. */
static inline uint32_t polygon_under(const qg_link_context *context, const uint32_t sides[2],
                                     qg_point p, double across) {
    if (sides[0] == sides[1] || across == 0) return sides[0];
    return across == 1 ? sides[1]
                       : qg_find_polygon(context, p, context->height / 2, sides[across > 0.5]);
}

static bool find_polygons(const qg_link_context *context, const qg_thinning_entry *e,
                          track_summary *t) {
    t->from_polygon = polygon_under(context, e->candidate.from, t->from, t->across);
    t->to_polygon = polygon_under(context, e->candidate.to, t->to, t->across);
    return t->from_polygon != QG_NONE && t->to_polygon != QG_NONE;
}

static inline bool is_narrow(const qg_link_context *context, const qg_thinning_entry *e) {
    return e->width < context->detour / 2;
}

/* ---- Alternative routes ---- */

static qg_entry_circle circle_at(const qg_link_context *context, qg_point middle, double radius) {
    return (qg_entry_circle){(float)(middle.x - context->clearance.x),
                             (float)(middle.z - context->clearance.z), (float)radius, 0};
}

/* Returns the circle that every route of at most `limit` between a track's ends stays in. */
static qg_entry_circle circle_of_routes(const qg_link_context *context, const track_summary *t,
                                        double limit) {
    return circle_at(context, qg_lerp(t->from, t->to, 0.5), limit / 2);
}

/* Returns the last of a list's circles before `end` that meets `within`, or QG_NONE. */
static inline uint32_t previous_near(const qg_circle_list *list, uint32_t end,
                                     qg_entry_circle within) {
    while (end-- > 0) {
        const qg_entry_circle *c = &list->items[end];
        const float x = c->x - within.x, z = c->z - within.z, near = c->radius + within.radius;
        if (x * x + z * z <= near * near) break;
    }
    return end;
}

/* The weakest character who can take one track of a link. */
static qg_abilities needs_of(const qg_link_context *context, const qg_link *link,
                             const track_summary *t) {
    const double same = SAME_HEIGHT * context->config->scale.height_unit,
                 length = t->length + SAME_LENGTH;
    const bool lets_go = link->kind == QG_MOVE_CLIMB_OVER && !(link->proven & QG_LINK_FAR_WALL);
    return (qg_abilities){
        .step = context->config->abilities.step,
        .jump = t->rise + same,
        .drop = (lets_go ? t->rise : 0) + t->fall + same,
        .leap = length,
        .climb =
            (link->proven & QG_LINK_OVER ? t->rise + qg_fmax(t->fall, 0) : fabs(t->fall)) + same,
        .reach = qg_fmax(length, qg_least_reach(context->config))};
}

/* A route that is sought: its ends, the character who is to take it, and its greatest length. */
typedef struct route {
    qg_point from, to;
    const qg_abilities *abilities;
    double limit;
} route;

/* Most links lead the wrong way, which their middle tracks show well enough. Returns true if any
 * route over a link is too long, or if the link is itself too long for the character. */
static inline bool is_surely_too_long(const qg_thinning_entry *link, const route *way) {
    return link->length - link->width > way->abilities->reach ||
           qg_plan_distance(way->from, link->start) + link->length +
                   qg_plan_distance(link->end, way->to) >
               way->limit + 2 * link->width;
}

/* Finds the track of a link that best serves a route, of those that the character can take. Returns
 * false if there is none, or if even straight walks to it and from it would be too long. */
static inline bool best_track(const qg_link_context *context, const qg_thinning_entry *other,
                              const route *way, track_summary *track) {
    if (is_surely_too_long(other, way)) return false;
    const qg_link *link = &other->candidate.link;
    const qg_range able = qg_link_range(link, link->kind, context->config->scale, way->abilities);
    if (able.low > able.high) return false;
    const double nearest = (qg_nearest_fraction(other->from[0], other->from[1], way->from) +
                            qg_nearest_fraction(other->to[0], other->to[1], way->to)) /
                           2;
    *track = summary_at(context, other, qg_clamp(nearest, able.low, able.high));
    return qg_plan_distance(way->from, track->from) + track->length +
                   qg_plan_distance(track->to, way->to) <=
               way->limit &&
           find_polygons(context, other, track);
}

/* A trip that would cross a link straight on goes farther round for one that faces another way,
 * such as up another side of a crate, than its ends show. Returns the cells that this counts for.
 */
static double turn_penalty(const qg_link_context *context, const track_summary *t,
                           const qg_thinning_entry *other) {
    const double dot = (t->to.x - t->from.x) * (other->end.x - other->start.x) +
                       (t->to.z - t->from.z) * (other->end.z - other->start.z);
    return dot < t->length * other->length * SAME_WAY ? context->detour / 3 : 0;
}

/* True if `other` leads from end to end of `t` within `limit`. */
static bool link_replaces(const qg_link_context *context, const qg_thinning_entry *other,
                          const track_summary *t, double limit) {
    const route way = {t->from, t->to, &t->needs, limit - turn_penalty(context, t, other)};
    track_summary track;
    if (!best_track(context, other, &way, &track)) return false;
    const double after = qg_plan_distance(track.to, t->to);
    limit = way.limit - track.length;
    limit -= qg_short_walk(context, t->from_polygon, t->from, track.from_polygon, track.from,
                           limit - after);
    return after <= limit &&
           qg_short_walk(context, track.to_polygon, track.to, t->to_polygon, t->to, limit) <= limit;
}

/* True if `other` is allowed to replace `self`. A link that can also be climbed is replaced only by
 * one that can, a long or named arc only by an arc, and a labelled link only by one with the same
 * id and no greater cost. A sliver does not stand in for a wide long move, which would bend every
 * path to one spot. */
static bool may_replace(const qg_link_context *context, const qg_thinning_entry *other,
                        const qg_thinning_entry *self) {
    const qg_link *a = &other->candidate.link, *b = &self->candidate.link;
    uint32_t wanted = b->proven & QG_LINK_NAMED ? QG_LINK_PARABOLA : QG_LINK_WALL | QG_LINK_OVER;
    if (self->length > qg_least_reach(context->config)) wanted |= QG_LINK_PARABOLA;
    if (self->length > qg_near_reach(context) && is_narrow(context, other) &&
        !is_narrow(context, self))
        return false;
    return other->is_kept && a->kind == b->kind && a->user_id == b->user_id && a->cost <= b->cost &&
           other->from_island == self->from_island && other->to_island == self->to_island &&
           !(b->proven & ~a->proven & wanted);
}

/* A chain for a named move is of that move alone. Any other may be of any automatic kind; but where
 * `self` can be climbed, so must each link be, unless it is a level hop. */
static bool can_chain(const qg_thinning_entry *other, const qg_thinning_entry *self) {
    const qg_link *a = &other->candidate.link, *b = &self->candidate.link;
    if (!other->is_kept || a->proven & QG_LINK_LABELLED) return false;
    if (b->proven & QG_LINK_NAMED) return a->kind == b->kind;
    return a->kind == QG_MOVE_LEAP || a->proven & QG_LINK_WALL || !(b->proven & QG_LINK_WALL);
}

/* A breadth-first search that lands on each tiny island once. It starts from a tiny island, which
 * has few links, so it may have to go backward, from the track's end to its start. */
typedef struct chain {
    const track_summary *track;
    bool is_backward;
    qg_walk_node goal;
    double limit;
    uint32_t count;
    qg_walk_node nodes[MAX_HOPS];
    uint32_t islands[MAX_HOPS];
} chain;

/* Returns a track's start or its end, as a node that nothing has been walked to. */
static qg_walk_node end_of(const track_summary *t, bool is_start) {
    return is_start ? (qg_walk_node){t->from, 0, 0, t->from_polygon}
                    : (qg_walk_node){t->to, 0, 0, t->to_polygon};
}

static bool can_land(const qg_thinner *thinner, const chain *c, uint32_t island) {
    if (c->count == MAX_HOPS || !thinner->is_tiny_island[island]) return false;
    for (uint32_t i = 0; i < c->count; i++)
        if (c->islands[i] == island) return false;
    return true;
}

/* Walks from a node to `link` and crosses it. False if the goal is then too far. */
static bool hop(const qg_link_context *context, const chain *c, const qg_thinning_entry *link,
                qg_walk_node *node) {
    const route way = {c->is_backward ? c->goal.at : node->at,
                       c->is_backward ? node->at : c->goal.at, &c->track->needs,
                       c->limit - node->walked};
    track_summary track;
    if (!best_track(context, link, &way, &track)) return false;
    const qg_walk_node near = end_of(&track, !c->is_backward), far = end_of(&track, c->is_backward);
    const double left = way.limit - track.length - qg_plan_distance(far.at, c->goal.at),
                 walk =
                     qg_short_walk(context, node->polygon, node->at, near.polygon, near.at, left);
    *node = (qg_walk_node){far.at, node->walked + walk + track.length, 0, far.polygon};
    return walk <= left;
}

/* True if the goal is a short enough walk from where a link has led. The link's direction counts if
 * it is the one that leaves a large island. */
static bool walks_to_goal(const qg_link_context *context, const chain *c,
                          const qg_thinning_entry *link, qg_walk_node from) {
    const double left =
        c->limit - from.walked - (c->is_backward ? turn_penalty(context, c->track, link) : 0);
    return qg_short_walk(context, from.polygon, from.at, c->goal.polygon, c->goal.at, left) <= left;
}

/* True if a chain of kept links leads between the ends of one track of `self` within `limit`. */
static bool chain_replaces(const qg_thinner *thinner, const qg_thinning_entry *self,
                           const track_summary *t, double limit) {
    const qg_link_context *context = thinner->context;
    const bool is_backward = !thinner->is_tiny_island[self->from_island],
               ends_on_large = !thinner->is_tiny_island[self->to_island];
    const uint32_t goal_island = is_backward ? self->from_island : self->to_island;
    chain c;
    c.track = t;
    c.is_backward = is_backward;
    c.goal = end_of(t, is_backward);
    c.limit = limit;
    c.count = 1;
    c.nodes[0] = end_of(t, !is_backward);
    c.islands[0] = is_backward ? self->to_island : self->from_island;
    for (uint32_t done = 0; done < c.count; done++) {
        const qg_index_list *list =
            &(is_backward ? thinner->to_island : thinner->from_island)[c.islands[done]];
        for (uint32_t i = list->count; i-- > 0;) {
            const qg_thinning_entry *link = &thinner->entries.items[list->items[i]];
            const uint32_t island = is_backward ? link->from_island : link->to_island;
            const bool arrives = island == goal_island, lands = can_land(thinner, &c, island);
            qg_walk_node node = c.nodes[done];
            if (!(arrives || lands) || !can_chain(link, self) || !hop(context, &c, link, &node))
                continue;
            qg_walk_node last = node;
            if (done == 0 && ends_on_large) last.walked += turn_penalty(context, t, link);
            if (arrives && walks_to_goal(context, &c, link, last)) return true;
            if (!lands) continue;
            c.islands[c.count] = island;
            c.nodes[c.count++] = node;
        }
    }
    return false;
}

/* True if kept links lead between the ends of one track of `self` within `limit`. */
static bool links_replace(const qg_thinner *thinner, const qg_thinning_entry *self,
                          const track_summary *t, double limit) {
    const qg_circle_list *list = &thinner->in_bucket[bucket_of(self)];
    const qg_entry_circle within = circle_of_routes(thinner->context, t, limit);
    for (uint32_t i = list->count; (i = previous_near(list, i, within)) != QG_NONE;) {
        const qg_thinning_entry *other = &thinner->entries.items[list->items[i].entry];
        if (may_replace(thinner->context, other, self) &&
            link_replaces(thinner->context, other, t, limit))
            return true;
    }
    const bool on_tiny_island =
        thinner->is_tiny_island[self->from_island] || thinner->is_tiny_island[self->to_island];
    return on_tiny_island && !(self->candidate.link.proven & QG_LINK_LABELLED) &&
           chain_replaces(thinner, self, t, limit);
}

/* Returns the longest detour that may replace a link. It is longer for a long link, and longer
 * still for a narrow climb, because broken wall gives many and a climb is slow anyway, and for a
 * narrow jump with no arc, which should not be kept just to save the run-up to one. The
 * same goes for a narrow named move, since each move of a table has its own links. */
static double detour_for(const qg_link_context *context, const qg_thinning_entry *e) {
    const qg_link *link = &e->candidate.link;
    const double beyond = qg_positive_part(e->length - qg_least_reach(context->config));
    /* One wide link is better than the narrow ones that would otherwise do for it. */
    const double usual = e->width > context->detour ? qg_least_detour(context, e->length)
                                                    : context->detour + beyond / 4;
    const bool is_lesser = link->proven & QG_LINK_NAMED || !(link->proven & QG_LINK_PARABOLA);
    if (!qg_link_is_climbed(link, link->kind))
        return usual + (is_narrow(context, e) && is_lesser ? context->detour / 2 : 0);
    return usual +
           (is_narrow(context, e) ? qg_fmin(fabs(e->start.y - e->end.y), 3 * context->detour) : 0);
}

/* Returns how many gaps there are between the tracks of a link that are tested. The middle of a
 * link is always among them, or near one. */
static int32_t gaps_across(const qg_link_context *context, double width) {
    const int32_t gaps = qg_round(width / context->detour * 2);
    return gaps == 1 ? 2 : gaps;
}

/* Returns the fraction of the width at which track `i` is tested. */
static double share_of(int32_t i, int32_t gaps) {
    return gaps ? (double)i / gaps : 0.5;
}

/* True if some track of a link has no other route that is at most `detour` longer. */
static bool is_needed(const qg_thinner *thinner, const qg_thinning_entry *e, double detour) {
    const qg_link_context *context = thinner->context;
    const int32_t gaps = gaps_across(context, e->width);
    for (int32_t i = 0; i <= gaps; i++) {
        track_summary t = summary_at(context, e, share_of(i, gaps));
        t.needs = needs_of(context, &e->candidate.link, &t);
        const double limit = t.length + detour;
        if (find_polygons(context, e, &t) && !links_replace(thinner, e, &t, limit) &&
            qg_short_walk(context, t.from_polygon, t.from, t.to_polygon, t.to, limit) > limit)
            return true;
    }
    return false;
}

static uint32_t pair_key(const qg_thinner *thinner, uint32_t from_island, uint32_t to_island) {
    return from_island * thinner->context->map->island_count + to_island;
}

double qg_least_effort(const qg_thinner *thinner, uint32_t from_island, uint32_t to_island) {
    const uint32_t effort =
        qg_hash_table_get(&thinner->least_effort, pair_key(thinner, from_island, to_island));
    return effort == QG_NONE ? HUGE_VAL : effort;
}

static void note_effort(qg_thinner *thinner, const qg_thinning_entry *e) {
    const double effort = e->length + 2 * rise_of(thinner->context, e);
    if (effort < qg_least_effort(thinner, e->from_island, e->to_island))
        (void)qg_hash_table_set(&thinner->least_effort,
                                pair_key(thinner, e->from_island, e->to_island), (uint32_t)effort,
                                thinner->context->arena);
}

bool qg_kept_links_replace(qg_thinner *thinner, const qg_link_candidate *candidate, double width) {
    const qg_link_context *context = thinner->context;
    qg_thinning_entry e = entry_of(context, candidate);
    e.width = width;
    track_summary t = summary_at(context, &e, 0);
    t.from_polygon = candidate->from[0];
    t.to_polygon = candidate->to[0];
    t.needs = needs_of(context, &candidate->link, &t);
    if (!links_replace(thinner, &e, &t, t.length + detour_for(context, &e))) return false;
    note_effort(thinner, &e);
    return true;
}

/* ---- Duplicates ---- */

/* Returns the bucket of the square that holds a point. A square is at least two radii wide. */
static uint32_t square_of(const qg_link_context *context, double x, double z) {
    const double side = 2 * context->config->radius + 1;
    return ((uint32_t)qg_round_down(x / side) * 73 + (uint32_t)qg_round_down(z / side)) % BUCKETS;
}

/* True if two links are of a kind, and start and end within a radius of each other. */
static bool are_twins(const qg_link_context *context, const qg_thinning_entry *a,
                      const qg_thinning_entry *b) {
    const double radius = context->config->radius;
    if (qg_plan_distance2(a->middle, b->middle) > radius * radius ||
        a->candidate.link.kind != b->candidate.link.kind)
        return false;
    return qg_distance(a->start, b->start) <= radius && qg_distance(a->end, b->end) <= radius;
}

/* True if `a` offers something that its twin does not: it is much wider, or adds a climb. */
static bool adds_to(const qg_link_context *context, const qg_thinning_entry *a,
                    const qg_thinning_entry *twin) {
    return a->width > twin->width + context->detour ||
           a->candidate.link.proven & ~twin->candidate.link.proven & QG_LINK_WALL;
}

/* True if `a` needs a lower jump than its twin, and has as good a track. */
static bool is_easier(const qg_link_context *context, const qg_thinning_entry *a,
                      const qg_thinning_entry *twin) {
    return !(twin->candidate.link.proven & ~a->candidate.link.proven & QG_LINK_PARABOLA) &&
           rise_of(context, a) + SAME_HEIGHT * context->config->scale.height_unit <
               rise_of(context, twin);
}

/* Of two twins only one stays, unless each adds to the other. That is the later only if it adds to
 * the earlier, or is easier. Returns true if `self`, the later, is the one to go. */
static bool yields_to(const qg_link_context *context, const qg_thinning_entry *self,
                      qg_thinning_entry *other) {
    if (!other->is_kept || !are_twins(context, self, other)) return false;
    const bool can_stand_in = !adds_to(context, other, self);
    if (!adds_to(context, self, other) && !(can_stand_in && is_easier(context, self, other)))
        return true;
    other->is_kept = !can_stand_in;
    return false;
}

/* Links between other islands count only if `on_any_island` is set. */
static bool is_duplicate(const qg_thinner *thinner, const qg_thinning_entry *self,
                         bool on_any_island) {
    const double radius = thinner->context->config->radius;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t square =
            square_of(thinner->context, self->middle.x + (corner & 1 ? radius : -radius),
                      self->middle.z + (corner & 2 ? radius : -radius));
        for (uint32_t i = thinner->first_in_square[square]; i != QG_NONE;
             i = thinner->entries.items[i].next_in_square) {
            qg_thinning_entry *other = &thinner->entries.items[i];
            const bool counts = on_any_island || (other->from_island == self->from_island &&
                                                  other->to_island == self->to_island);
            if (counts && yields_to(thinner->context, self, other)) return true;
        }
    }
    return false;
}

void qg_thinner_offer(qg_thinner *thinner, const qg_link_candidate *candidate,
                      bool is_known_needed) {
    const qg_link_context *context = thinner->context;
    qg_thinning_entry e = entry_of(context, candidate);
    note_effort(thinner, &e);
    if ((!is_known_needed && !is_needed(thinner, &e, detour_for(context, &e))) ||
        is_duplicate(thinner, &e, is_known_needed))
        return;
    e.is_kept = true;
    uint32_t *square = &thinner->first_in_square[square_of(context, e.middle.x, e.middle.z)];
    e.next_in_square = *square;
    if (!QG_APPEND(context->arena, &thinner->entries, e)) return;
    /* The middle of any of its tracks is in the circle, and so in that of a route over it. */
    qg_entry_circle circle = circle_at(context, e.middle, e.width / 2);
    circle.entry = *square = thinner->entries.count - 1;
    (void)QG_APPEND(context->arena, &thinner->in_bucket[bucket_of(&e)], circle);
    if (thinner->is_tiny_island[e.from_island])
        (void)QG_APPEND(context->arena, &thinner->from_island[e.from_island], circle.entry);
    if (thinner->is_tiny_island[e.to_island])
        (void)QG_APPEND(context->arena, &thinner->to_island[e.to_island], circle.entry);
}

void qg_thin_again(qg_thinner *thinner) {
    /* Others may have been dropped for a link's sake, so its own alternative must be nearer. */
    for (uint32_t i = 0; i < thinner->entries.count; i++) {
        qg_thinning_entry *e = &thinner->entries.items[i];
        if (!e->is_kept) continue;
        e->is_kept = false;
        e->is_kept = is_needed(thinner, e, detour_for(thinner->context, e) / 2);
    }
    /* Links to tiny islands that lie side by side go last, since chains may have needed them. */
    for (uint32_t i = thinner->entries.count; i-- > 0;) {
        qg_thinning_entry *e = &thinner->entries.items[i];
        if (!e->is_kept) continue;
        e->is_kept = false;
        e->is_kept = !is_duplicate(thinner, e, true);
    }
}

/* True if an entry before `first` is of the same kind as `e`, and joins the same islands. */
static bool has_forerunner(const qg_thinner *thinner, const qg_thinning_entry *e, uint32_t first) {
    const qg_circle_list *list = &thinner->in_bucket[bucket_of(e)];
    for (uint32_t i = 0; i < list->count && list->items[i].entry < first; i++) {
        const qg_thinning_entry *other = &thinner->entries.items[list->items[i].entry];
        if (other->from_island == e->from_island && other->to_island == e->to_island &&
            other->candidate.link.kind == e->candidate.link.kind)
            return true;
    }
    return false;
}

void qg_thinner_yield_to(qg_thinner *thinner, uint32_t first, const qg_link_candidate *other) {
    const qg_thinning_entry twin = entry_of(thinner->context, other);
    for (uint32_t i = first; i < thinner->entries.count; i++) {
        qg_thinning_entry *e = &thinner->entries.items[i];
        if (are_twins(thinner->context, e, &twin) && !adds_to(thinner->context, e, &twin) &&
            !has_forerunner(thinner, e, first))
            e->is_kept = false;
    }
}
