/* glances.c: the last resort, for two islands that no perpendicular and no pair of corners has
 * joined: a leap past the side of a tower, or slantwise through a slot between two houses. Every
 * point of one's edges looks at every point of the other's, and the shortest clear lines are tried.
 */
#include "base/sort.h"
#include "link/finder.h"

#define TIP 0.8     /* the most that the cosine between the normals at a tip may be */
#define SPACING 1.5 /* cells between the points */

enum { MOST_POINTS = QG_TILE_CELLS + 2 }; /* along a tile's diagonal */
enum { TRIES = 3 };                       /* for each pair of edges */

static uint64_t pair_of(const qg_finder *f, const qg_candidate *c) {
    return qg_key(qg_island_of(f->map, c->from), qg_island_of(f->map, c->to));
}

/* The pairs of different islands that the candidates from `first` on lead between. */
static bool list_joined(qg_finder *f, uint32_t first, qg_key_list *joined) {
    for (uint32_t i = first; i < f->candidates.count; i++) {
        const uint64_t pair = pair_of(f, &f->candidates.items[i]);
        if (qg_key_rank(pair) != qg_key_index(pair) && !QG_APPEND(f->arena, joined, pair))
            return false;
    }
    if (!qg_sort(joined->items, joined->count, f->arena)) return false;
    joined->count = qg_unique(joined->items, joined->count);
    return true;
}

static bool is_joined(const qg_key_list *joined, uint32_t from, uint32_t to) {
    const uint32_t i = qg_lower_bound(joined->items, joined->count, qg_key(from, to));
    return joined->items && i < joined->count && joined->items[i] == qg_key(from, to);
}

/* True if there is no way yet down, or up, that the two edges' heights would allow a flight for. */
static bool lacks_way(const qg_finder *f, const qg_key_list *joined, const qg_edge *high,
                      const qg_edge *low) {
    const double apart = qg_least(high->a.y, high->b.y) - qg_most(low->a.y, low->b.y);
    return (apart <= f->m->can.drop && !is_joined(joined, high->island, low->island)) ||
           (apart <= f->m->can.jump && !is_joined(joined, low->island, high->island));
}

typedef struct glance {
    qg_point from, to;
    double cost; /* its length, and how far it rises */
} glance;

/* A rough sweep. Gives the height, within `open`, at which the feet cross, or QG_SKY. What stopped
 * the last line will most likely stop this one, so it looks first at that fraction of the way. */
static int32_t level_of(const qg_finder *f, qg_point a, qg_point b, double length, qg_extent open,
                        double *stopped) {
    if (qg_stack_top(qg_blocked_near(f, qg_lerp(a, b, *stopped)), open.low - 1) > open.high)
        return QG_SKY;
    const int32_t steps = qg_round_up(2 * length);
    const double stride = 1.0 / steps;
    int32_t y = open.low;
    for (int32_t i = 0; i <= steps; i++) {
        y = qg_max(y, qg_stack_top(qg_blocked_near(f, qg_lerp(a, b, i * stride)), y - 1));
        if (y <= open.high) continue;
        *stopped = qg_least((i + 2) * stride, 1);
        return QG_SKY;
    }
    return y;
}

/* The points along an edge that are in front of another and within reach of it, each moved in a
 * little if no body fits on the edge itself. Returns how many there are. */
static int32_t points_facing(const qg_finder *f, const qg_edge *edge, const qg_edge *other,
                             qg_point *points) {
    const int32_t gaps = qg_round_up(edge->length / SPACING);
    int32_t count = 0;
    for (int32_t i = 0; i <= gaps; i++) {
        qg_point p = qg_lerp(edge->a, edge->b, (double)i / gaps);
        const qg_point nearest =
            qg_lerp(other->a, other->b, qg_nearest_fraction(other->a, other->b, p));
        if (qg_ahead(other->a, other->out, p) <= 0 ||
            qg_plan_distance(p, nearest) > f->m->can.reach)
            continue;
        p = qg_edge_point(f, edge, (double)i / gaps);
        qg_extent room;
        const bool fits = qg_standing_room(f, qg_blocked_near(f, p), qg_ticks(f, p.y), &room);
        points[count++] = fits ? p : qg_moved(p, edge->out, -QG_BULGE / 2);
    }
    return count;
}

static void keep_best(glance best[TRIES], glance g) {
    for (int i = 0; i < TRIES; i++) {
        if (g.cost >= best[i].cost) continue;
        const glance displaced = best[i];
        best[i] = g;
        g = displaced;
    }
}

static void look_between(qg_finder *f, const qg_edge *high, const qg_edge *low) {
    if (qg_most(qg_ahead(low->a, low->out, high->a), qg_ahead(low->a, low->out, high->b)) <= 0)
        return;
    qg_point starts[MOST_POINTS], targets[MOST_POINTS];
    glance best[TRIES];
    for (int i = 0; i < TRIES; i++) best[i] = (glance){.cost = HUGE_VAL};
    const int32_t sky = qg_ticks(f, qg_least(high->sky, low->sky));
    double stopped = 0.5;
    const int32_t lows = points_facing(f, low, high, targets);
    const int32_t highs = lows > 0 ? points_facing(f, high, low, starts) : 0;
    for (int32_t i = 0; i < highs; i++) {
        const qg_point a = starts[i];
        for (int32_t k = 0; k < lows; k++) {
            const qg_point b = targets[k];
            const double length = qg_plan_distance(a, b), top = qg_most(a.y, b.y);
            if (length > f->m->can.reach || length >= best[TRIES - 1].cost || length == 0) continue;
            const int32_t y = qg_ticks(f, top);
            const int32_t level =
                level_of(f, a, b, length, (qg_extent){y, qg_min(y + f->rise, sky)}, &stopped);
            if (level != QG_SKY)
                keep_best(best, (glance){a, b, length + level * f->m->scale.tick - top});
        }
    }
    for (const glance *g = best; g < best + TRIES && g->cost < HUGE_VAL; g++) {
        const double length = qg_plan_distance(g->from, g->to);
        const qg_point normal = {(g->to.x - g->from.x) / length, 0, (g->to.z - g->from.z) / length};
        qg_try_crossing(
            f, (qg_proposal){
                   {g->from, g->from, high->polygon}, {g->to, g->to, low->polygon}, normal, 0});
    }
}

static bool has_island(const qg_key_list *pairs, uint32_t island) {
    for (uint32_t i = 0; i < pairs->count; i++)
        if (qg_key_rank(pairs->items[i]) == island || qg_key_index(pairs->items[i]) == island)
            return true;
    return false;
}

/* Two islands may be joined squarely just outside the tile. We search their edges there as their
 * own tiles will, as far out as the window allows, and take back the glances from `first` on that
 * this makes needless. */
static void defer_to_neighbours(qg_finder *f, uint32_t first) {
    const uint32_t end = f->candidates.count;
    const double room = qg_link_reach(f->m) * QG_TILE_CELLS - f->m->can.reach - f->slack;
    qg_key_list glanced = {0}, joined = {0};
    if (first == end || !list_joined(f, first, &glanced)) return;
    for (uint32_t i = 0; i < f->edges.count && !f->arena->failed; i++) {
        qg_edge *edge = &f->edges.items[i];
        if (edge->is_ours || !has_island(&glanced, edge->island) ||
            !qg_is_near_tile(f->tile, edge->a, edge->b, room))
            continue;
        qg_propose_drops(f, edge);
        qg_propose_pairs(f, edge);
    }
    if (!list_joined(f, end, &joined)) return;
    f->candidates.count = first;
    for (uint32_t i = first; i < end; i++) {
        const uint64_t pair = pair_of(f, &f->candidates.items[i]);
        if (!is_joined(&joined, qg_key_rank(pair), qg_key_index(pair)))
            f->candidates.items[f->candidates.count++] = f->candidates.items[i];
    }
}

/* In a narrow passage the mesh ends in a point, whose edges both face the walls. */
static const qg_edge *other_side_of_tip(const qg_finder *f, const qg_edge *edge) {
    const qg_edge *next = edge->next == QG_NONE ? NULL : &f->edges.items[edge->next];
    return next && qg_turn(edge->a, edge->b, next->b) > 0 && qg_dot(edge->out, next->out) < TIP
               ? next
               : NULL;
}

/* Two tips of one island are looked between if they point at each other, and are a long walk apart.
 */
static void look_between_tips(qg_finder *f, const qg_edge *high, const qg_edge *low) {
    const qg_edge *highs[2] = {high, other_side_of_tip(f, high)},
                  *lows[2] = {low, other_side_of_tip(f, low)};
    if (!highs[1] || !lows[1]) return;
    const double apart = qg_plan_distance(high->b, low->b), limit = apart + 2 * f->slack;
    const double forth =
        qg_ahead(high->b, highs[0]->out, low->b) + qg_ahead(high->b, highs[1]->out, low->b);
    const double back =
        qg_ahead(low->b, lows[0]->out, high->b) + qg_ahead(low->b, lows[1]->out, high->b);
    if (qg_least(forth, back) <= 0 || apart > f->m->can.reach ||
        qg_short_walk(f->map, high->polygon, high->b, low->polygon, low->b, limit) <= limit)
        return;
    for (int i = 0; i < 4; i++) look_between(f, highs[i / 2], lows[i % 2]);
}

void qg_propose_glances(qg_finder *f) {
    const uint32_t first = f->candidates.count;
    qg_key_list joined = {0};
    if (!list_joined(f, 0, &joined)) return;
    f->is_ours = true;
    for (uint32_t i = 0; i < f->edges.count && !f->arena->failed; i++) {
        const qg_edge *high = &f->edges.items[i];
        for (uint32_t k = 0; k < f->edges.count && high->is_ours && !high->is_run; k++) {
            const qg_edge *low = &f->edges.items[k];
            if (low->is_run || !qg_may_cross(f, high, low)) continue;
            if (low->island == high->island)
                look_between_tips(f, high, low);
            else if (lacks_way(f, &joined, high, low))
                look_between(f, high, low);
        }
    }
    defer_to_neighbours(f, first);
}
