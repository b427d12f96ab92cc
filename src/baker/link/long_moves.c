/* long_moves.c: proposes the moves that go too far for every pair of edges to be tried, and those
 * that are better made from open ground than from an edge.
 *
 * The mesh is sampled at points a few metres apart. From each sample of the tile, a search over
 * walks and the links kept so far gives the length of a route to the samples around it. Only a
 * sample whose route is a good deal longer than the straight line is a target. Targets are tested
 * nearest first, and each new link is used at once. This is the greedy spanner of thinning.c, with
 * the test made before the sweep.
 *
 * The search goes far only in the directions that have no relay. A relay is a nearby sample with a
 * good route, from which the move does as well. Its own search provides for what lies beyond it. So
 * the work follows the gaps that there are to cross, and not the square of the reach. */
#include "baker/link/long_moves.h"

#include "baker/link/rough_test.h"
#include "baker/link/sample_graph.h"
#include "baker/link/seams.h"
#include "baker/link/short_walk.h"

#include <string.h>

/* These are in spacings of the samples. */
#define NEAREST_RELAY 0.7
#define FARTHEST_RELAY 1.7
#define PAST_RELAY 1.5 /* a target must be this far beyond a relay, to be left to it */

enum { RELAY_RAYS = QG_DIRECTIONS / 16 }; /* to each side, for which a relay stands */

typedef struct relay {
    double distance, y; /* `y` is -HUGE_VAL if there is none */
} relay;

/* The search for one move. */
typedef struct ground_search {
    const qg_link_context *context;
    const qg_thinner *thinner;
    qg_proposal_taker *take;
    void *user;
    qg_sample_graph graph;
    uint32_t row;
    const qg_link_move *move;
    qg_view *view;

    /* The rest is for the current sample. */
    uint32_t source;
    qg_point from;
    double radius;      /* cells to the farthest target */
    uint32_t *unserved; /* room for every sample */
    qg_key_list targets;
    relay relays[QG_DIRECTIONS];
    double stopped[QG_DIRECTIONS]; /* as qg_may_be_clear() sets it */
} ground_search;

/* Returns the distance by which a target is ranked and judged. A glide that would be more of a dive
 * counts as farther than it is, so it is made only where no flatter one does. */
static double judged_distance(const ground_search *s, double distance, double up) {
    const double steep = qg_fmin(s->move->limits.ratio / 2, 1) * -up;
    return qg_fmax(distance, 3 * steep - 2 * distance);
}

static bool has_good_route(const ground_search *s, uint32_t sample, double distance) {
    return (double)s->graph.length.items[sample] <= qg_good_route(s->context, distance);
}

/* True if a sample is at the foot of a wall that the move cannot get over. */
static bool faces_wall(const ground_search *s, const qg_sample *sample) {
    const int32_t feet = qg_height_units(s->context, sample->at.y + s->move->envelope.over);
    return qg_is_by_edge(sample) &&
           qg_extents_overlap(qg_blocked_near(s->context, qg_moved(sample->at, sample->out,
                                                                   2 * QG_EDGE_ERROR + 1)),
                              feet, feet);
}

/* Finds the highest relay in each direction. */
static void find_relays(ground_search *s) {
    const qg_sample_graph *g = &s->graph;
    for (int i = 0; i < QG_DIRECTIONS; i++) s->relays[i].y = -HUGE_VAL;
    for (uint32_t i = 0; i < g->reached.count; i++) {
        const uint32_t index = g->reached.items[i];
        const qg_point at = g->nodes.items[index].at;
        const double distance = qg_plan_distance(s->from, at);
        if (index >= g->sample_count || distance < NEAREST_RELAY * g->spacing ||
            distance > FARTHEST_RELAY * g->spacing || at.y < s->from.y - s->context->height ||
            (double)g->length.items[index] > distance + s->context->detour / 2)
            continue;
        const uint32_t first = qg_ray_toward(s->from, at) + QG_DIRECTIONS - RELAY_RAYS;
        for (uint32_t k = 0; k <= 2 * RELAY_RAYS; k++) {
            relay *r = &s->relays[(first + k) % QG_DIRECTIONS];
            if (at.y > r->y) *r = (relay){distance, at.y};
        }
    }
}

static bool is_left_to_relay(const ground_search *s, uint32_t ray, double distance, double y) {
    const relay r = s->relays[ray];
    const double left = distance - r.distance;
    return r.y > -HUGE_VAL && left > PAST_RELAY * s->graph.spacing &&
           r.y - y <= s->move->envelope.down && left <= qg_carry(s->move, y - r.y);
}

/* Lists the samples within `reach` to which no good route is known yet. Returns how many. */
static uint32_t list_unserved(const ground_search *s, double reach) {
    const qg_sample_graph *g = &s->graph;
    const qg_extent rows = qg_squares_near(g, s->from.z - g->origin.z, reach),
                    columns = qg_squares_near(g, s->from.x - g->origin.x, reach);
    const qg_point from = s->from;
    const qg_move_envelope most = s->move->envelope;
    const double detour = qg_route_detour(s->context), ratio = s->move->limits.ratio;
    uint32_t count = 0;
    for (int32_t z = rows.low; z <= rows.high; z++)
        for (uint32_t i = g->first_in_square[z * g->across + columns.low],
                      end = g->first_in_square[z * g->across + columns.high + 1];
             i < end; i++) {
            const uint32_t sample = g->by_square[i];
            const qg_point to = g->nodes.items[sample].at;
            const double distance2 = qg_plan_distance2(from, to), up = to.y - from.y,
                         limit = ratio > 0 ? qg_fmin(reach, ratio * (most.over - up)) : reach,
                         route = ((double)g->length.items[sample] - detour) * (1 / QG_ROUTE_RATIO);
            /* Most samples fail, each for its own reason, so a branch would be a guess. */
            s->unserved[count] = sample;
            count += (distance2 >= 1) & (distance2 <= limit * limit) & (up <= most.up) &
                     (-up <= most.down) & (route * fabs(route) > distance2);
        }
    return count;
}

/* Lists those of them that the move might reach, and that are not left to a relay. */
static void list_targets(ground_search *s, double reach) {
    s->targets.count = 0;
    s->radius = 0;
    for (uint32_t i = 0, count = list_unserved(s, reach); i < count; i++) {
        const qg_point to = s->graph.nodes.items[s->unserved[i]].at;
        const double distance = qg_plan_distance(s->from, to), up = to.y - s->from.y;
        const uint32_t ray = qg_ray_toward(s->from, to);
        if (qg_is_behind_wall(s->view, ray, distance) || is_left_to_relay(s, ray, distance, to.y) ||
            distance > qg_carry(s->move, up) || !qg_is_in_view(s->view, ray, distance, to.y))
            continue;
        s->radius = qg_fmax(s->radius, distance);
        s->targets.items[s->targets.count++] =
            qg_key((uint32_t)qg_fmin(judged_distance(s, distance, up), 1e6), s->unserved[i]);
    }
}

/* True if the move can also be made after walking straight on for the spacing of the samples. It
 * is then left to a sample near there. */
static bool can_start_later(const ground_search *s, qg_point to) {
    const qg_link_context *context = s->context;
    const double share = s->graph.spacing / qg_plan_distance(s->from, to);
    uint32_t polygon = s->graph.nodes.items[s->source].polygon;
    qg_point later = qg_lerp(s->from, to, share);
    if (share > 0.75 || qg_surface_walk(context->map, &polygon, s->from, later) < 1) return false;
    later.y = qg_height_in(context, polygon, later);
    double stopped = 0;
    return qg_may_be_clear(context, s->move, later, to, &stopped);
}

/* Returns the length of a good route to a target, by a new link if need be; or else HUGE_VAL. */
static double provide_route(ground_search *s, uint32_t index) {
    const qg_link_context *context = s->context;
    const qg_sample *source = &s->graph.nodes.items[s->source],
                    *target = &s->graph.nodes.items[index];
    const qg_point from = s->from, to = target->at;
    if (!qg_may_be_clear(context, s->move, from, to, &s->stopped[qg_ray_toward(from, to)]))
        return HUGE_VAL;
    /* The graph's routes go from sample to sample, and can be longer than a real walk. */
    const double distance = qg_plan_distance(from, to), good = qg_good_route(context, distance),
                 walk = qg_short_walk(context, source->polygon, from, target->polygon, to, good);
    if (walk <= good) return walk;
    if (can_start_later(s, to)) return distance;
    const uint32_t before = s->thinner->entries.count;
    const qg_proposal proposal =
        qg_proposal_between(from, source->polygon, to, target->polygon, qg_both_ways(s->row));
    (void)s->take(s->user, &proposal);
    if (s->thinner->entries.count == before) return HUGE_VAL;
    qg_add_sample_link(&s->graph, s->source, index, distance);
    return distance;
}

static void search_from(ground_search *s, uint32_t source) {
    const qg_link_context *context = s->context;
    qg_sample_graph *g = &s->graph;
    s->source = source;
    s->from = g->nodes.items[source].at;
    const double reach = qg_carry(s->move, g->lowest - s->from.y);
    if (reach == 0 || !qg_view_from(s->view, s->from)) return;
    qg_start_routes(g, source);
    qg_find_routes(g, qg_fmin(reach, (FARTHEST_RELAY + PAST_RELAY) * g->spacing - g->spacing));
    find_relays(s);
    list_targets(s, reach);
    if (s->targets.count == 0) return;
    qg_find_routes(g, s->radius);

    const qg_arena_mark mark = qg_arena_get_mark(context->arena);
    (void)qg_sort(s->targets.items, s->targets.count, context->arena);
    qg_arena_rewind(context->arena, mark);
    memset(s->stopped, 0, sizeof s->stopped);
    for (uint32_t i = 0; i < s->targets.count && !context->arena->failed; i++) {
        const uint32_t target = qg_key_index(s->targets.items[i]);
        if (has_good_route(s, target, qg_key_rank(s->targets.items[i]))) continue;
        const double length = provide_route(s, target);
        if (length < HUGE_VAL) qg_add_route(g, target, length, s->radius);
    }
}

/* True if the move is sought from a sample. A glide starts only where the ground falls away. */
static bool is_take_off(const ground_search *s, const qg_sample *sample) {
    if (qg_facts_of(s->context, sample->polygon)->rules & QG_RULE_NO_TAKE_OFF) return false;
    return qg_is_by_edge(sample) ? !faces_wall(s, sample)
                                 : !(s->move->type->tracks & QG_LINK_GLIDE);
}

/* True if an earlier tile has a take-off right beside a sample, and so finds the same links. */
static bool has_twin_across_seam(const ground_search *s, const qg_sample *sample,
                                 const qg_tile *tile) {
    const qg_link_context *context = s->context;
    const qg_sample_graph *g = &s->graph;
    const double near = context->config->radius + 0.5;
    const qg_extent rows = qg_squares_near(g, sample->at.z - g->origin.z, near),
                    columns = qg_squares_near(g, sample->at.x - g->origin.x, near);
    for (int32_t z = rows.low; z <= rows.high; z++)
        for (uint32_t i = g->first_in_square[z * g->across + columns.low];
             i < g->first_in_square[z * g->across + columns.high + 1]; i++) {
            const qg_sample *other = &g->nodes.items[g->by_square[i]];
            if (qg_distance(other->at, sample->at) <= near &&
                qg_is_in_earlier_tile(context, other->polygon, tile) &&
                qg_facts_of(context, other->polygon)->island ==
                    qg_facts_of(context, sample->polygon)->island &&
                is_take_off(s, other))
                return true;
        }
    return false;
}

static void search_by_move(ground_search *s, const qg_tile *tile, uint32_t row) {
    const qg_link_context *context = s->context;
    s->row = row;
    s->move = &context->moves[row];
    qg_view_init(s->view, context, s->move);
    qg_use_links_of(&s->graph, s->thinner, row);
    /* The samples by edges go first, since their links often serve those behind them. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < s->graph.sample_count && !context->arena->failed; i++) {
            const qg_sample *sample = &s->graph.nodes.items[i];
            if (qg_instance_of(context->map, sample->polygon)->tile == tile &&
                qg_is_by_edge(sample) == (pass == 0) && is_take_off(s, sample) &&
                !has_twin_across_seam(s, sample, tile))
                search_from(s, i);
        }
}

void qg_propose_from_open_ground(const qg_thinner *thinner, const qg_tile *tile,
                                 qg_proposal_taker *take, void *user) {
    const qg_link_context *context = thinner->context;
    if (!context->long_moves) return;
    ground_search s = {.context = context,
                       .thinner = thinner,
                       .take = take,
                       .user = user,
                       .graph = qg_sample_graph_make(context, tile),
                       .view = QG_NEW(context->arena, qg_view, 1)};
    s.unserved = QG_NEW(context->arena, uint32_t, s.graph.sample_count);
    (void)QG_RESERVE(context->arena, &s.targets, s.graph.sample_count);
    for (uint32_t row = 0; row < context->move_count && !context->arena->failed; row++)
        if (context->long_moves & qg_both_ways(row)) search_by_move(&s, tile, row);
}
