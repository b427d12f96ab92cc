/* oblique.c: proposes crossings at oblique angles, such as a leap past the side of a tower or
 * diagonally through a slot between two houses. It is the last resort, for islands that no
 * perpendicular and no pair of corners has joined by an easy link. It also joins two tips of one
 * island that face each other, as at the two ends of a sill in a narrow passage.
 *
 * For a pair of edges, it tries the lines from sample points along one to sample points along the
 * other. Nearly all of them end in a wall, so each is first tested at the one place where the
 * previous line was stopped. The best few are proposed. */
#include "baker/link/oblique.h"

#include "baker/link/seams.h"
#include "baker/link/short_walk.h"

#define SPACING 1.5 /* cells between the points; at a pinch they are half as far apart */
#define TIP 0.8     /* the most that the cosine between the normals at a tip may be */

enum { MAX_SAMPLES = 2 * QG_TILE_CELLS };          /* along a tile's diagonal */
enum { WHOLE_BITS = 16, WHOLE = 1 << WHOLE_BITS }; /* a whole line, in fixed point */
enum { TRIES = 3 };                                /* for each pair of edges */

/* A point on an edge, from which lines to other edges are tried. */
typedef struct edge_sample {
    qg_march_point at; /* just inside the edge, or a little more if no body fits there */
    int32_t y;         /* height units; QG_HEIGHT_LIMIT until it is placed */
} edge_sample;

typedef struct oblique_search {
    const qg_link_context *context;
    const qg_open_edges *edges;
    edge_sample **samples; /* by edge; NULL until they are needed */
    double reach;          /* cells */
    qg_proposal_taker *take;
    void *user;
} oblique_search;

typedef struct oblique_line {
    edge_sample from, to;
    double cost; /* its length, and how far it rises */
} oblique_line;

static qg_point point_of(const qg_link_context *context, edge_sample sample) {
    return (qg_point){context->clearance.x + sample.at.x / (double)QG_MARCH_CELL,
                      sample.y * context->config->scale.height_unit,
                      context->clearance.z + sample.at.z / (double)QG_MARCH_CELL};
}

static int32_t gaps_along(const qg_open_edge *edge) {
    return 2 * qg_round_up(edge->length / SPACING);
}

static edge_sample *allocate_samples(const qg_link_context *context, const qg_open_edge *edge) {
    const int32_t gaps = gaps_along(edge);
    edge_sample *samples = QG_NEW(context->arena, edge_sample, (size_t)gaps + 1);
    for (int32_t i = 0; samples && i <= gaps; i++) samples[i] = (edge_sample){.y = QG_HEIGHT_LIMIT};
    return samples;
}

static edge_sample sample_at(const qg_link_context *context, const qg_open_edge *edge, double t) {
    qg_point p = qg_edge_point(context, edge, t);
    const int32_t y = qg_height_units(context, p.y);
    qg_extent free_heights;
    if (!qg_standing_clearance(context, qg_blocked_near(context, p), y, &free_heights))
        p = qg_moved(p, edge->out, -QG_EDGE_ERROR / 2);
    return (edge_sample){qg_march_point_of(&context->clearance, p), y};
}

/* Of every `step`th sample of an edge, lists those that are in front of another edge and within
 * reach of it. Returns how many there are. */
static int32_t samples_facing(const oblique_search *search, const qg_open_edge *edge,
                              const qg_open_edge *other, int32_t step, edge_sample *facing) {
    edge_sample **cached = &search->samples[edge - search->edges->items];
    if (!*cached) *cached = allocate_samples(search->context, edge);
    edge_sample *samples = *cached;
    if (!samples) return 0;
    const qg_point along = qg_sideways(other->out);
    const qg_range ahead = {qg_distance_ahead(other->a, other->out, edge->a),
                            qg_distance_ahead(other->a, other->out, edge->b)};
    const qg_range gone = {qg_distance_ahead(other->a, along, edge->a),
                           qg_distance_ahead(other->a, along, edge->b)};
    const int32_t gaps = gaps_along(edge);
    const double stride = 1.0 / gaps, reach2 = search->reach * search->reach;
    int32_t count = 0;
    for (int32_t i = 0; i <= gaps; i += step) {
        const double front = qg_mix(ahead.low, ahead.high, i * stride),
                     side = qg_mix(gone.low, gone.high, i * stride);
        const double aside = qg_positive_part(fabs(side - other->length / 2) - other->length / 2);
        if (front <= 0 || front * front + aside * aside > reach2) continue;
        if (samples[i].y == QG_HEIGHT_LIMIT)
            samples[i] = sample_at(search->context, edge, i * stride);
        facing[count++] = samples[i];
    }
    return count;
}

/* Inserts a line into a list that is in order of cost, and drops the worst. */
static void keep_best(oblique_line best[TRIES], oblique_line line) {
    for (int i = 0; i < TRIES; i++) {
        if (line.cost >= best[i].cost) continue;
        const oblique_line displaced = best[i];
        best[i] = line;
        line = displaced;
    }
}

/* The search for the best oblique lines between two edges. */
typedef struct line_search {
    oblique_line best[TRIES];
    double reach;       /* cells */
    int64_t longest2;   /* the square of the longest line worth trying, in a march point's units */
    int32_t ceiling;    /* height units; the highest that feet can rise from both edges */
    int32_t stopped;    /* of WHOLE: what stopped the last line will most likely stop the next */
    bool has_met_pinch; /* a pinched cell has stopped a line */
} line_search;

static int64_t squared(double cells) {
    return (int64_t)(cells * cells * QG_MARCH_CELL * QG_MARCH_CELL);
}

/* Starts a search for lines that cost less than `cost`. */
static line_search start_lines(double reach, double cost) {
    line_search lines = {
        .reach = reach, .longest2 = squared(qg_fmin(reach, cost)), .stopped = WHOLE / 2};
    for (int i = 0; i < TRIES; i++) lines.best[i].cost = cost;
    return lines;
}

static inline qg_march_point part_of(qg_march_point line, int32_t fraction) {
    return (qg_march_point){(int32_t)((int64_t)line.x * fraction >> WHOLE_BITS),
                            (int32_t)((int64_t)line.z * fraction >> WHOLE_BITS)};
}

/* A rough sweep, which keeps the line if the feet can cross at a height within `open`. */
static void try_line(const qg_link_context *context, oblique_line line, double length,
                     qg_extent open, line_search *lines) {
    const int32_t steps = qg_round_up(2 * length);
    const qg_march_point step = {(line.to.at.x - line.from.at.x) / steps,
                                 (line.to.at.z - line.from.at.z) / steps};
    qg_extent feet = open;
    const int32_t stop = qg_march(&context->clearance, line.from.at, step, 0, steps, &feet);
    if (stop <= steps) {
        lines->stopped = qg_min(stop + 2, steps) * WHOLE / steps; /* a little inside it */
        lines->has_met_pinch |=
            qg_is_pinched_on(&context->clearance, qg_march_advance(line.from.at, step, stop));
        return;
    }
    line.cost = length + (feet.low - open.low) * context->config->scale.height_unit;
    keep_best(lines->best, line);
    lines->longest2 = squared(qg_fmin(lines->best[TRIES - 1].cost, lines->reach));
}

/* Tries the lines from one sample to each of the targets. */
static void probe_from(const qg_link_context *context, edge_sample from, const edge_sample *targets,
                       int32_t count, line_search *lines) {
    const qg_clearance clearance = context->clearance;
    for (const edge_sample *to = targets; to != targets + count; to++) {
        const qg_march_point line = {to->at.x - from.at.x, to->at.z - from.at.z};
        const int64_t length2 = (int64_t)line.x * line.x + (int64_t)line.z * line.z;
        if (length2 >= lines->longest2 || length2 == 0) continue;
        const int32_t y = qg_max(from.y, to->y);
        qg_extent open = {y, qg_min(y + context->rise, lines->ceiling)};
        const qg_march_point likely = qg_march_advance(from.at, part_of(line, lines->stopped), 1);
        const int32_t top = qg_max(qg_top_under_feet(&clearance, likely, y), y);
        if (top > open.high) continue;
        /* A line that rises too far cannot be among the best. */
        const double length = sqrt((double)length2) / QG_MARCH_CELL;
        open.high = y + (int32_t)qg_fmin(open.high - y, (lines->best[TRIES - 1].cost - length) *
                                                            context->per_height_unit);
        if (top <= open.high) try_line(context, (oblique_line){from, *to, 0}, length, open, lines);
    }
}

static int32_t highest_ground(const qg_link_context *context, const qg_open_edge *edge) {
    const qg_tile_instance *instance = qg_instance_of(context->map, edge->polygon);
    return instance->tile->high[edge->polygon - instance->first_id];
}

/* True if a line to the same point is clear from an edge of the same island in another tile, and is
 * better, or for an earlier tile nearly as good. That tile then joins the two islands. */
static bool is_better_elsewhere(const oblique_search *search, const qg_open_edge *high,
                                oblique_line line) {
    const qg_link_context *context = search->context;
    const qg_tile *tile = qg_instance_of(context->map, high->polygon)->tile;
    const qg_point to = point_of(context, line.to);
    for (qg_open_edge *edge = search->edges->items;
         edge < search->edges->items + search->edges->count; edge++) {
        if (edge->island != high->island || edge->is_ours || edge->is_run || edge->is_border ||
            qg_distance_ahead(edge->a, edge->out, to) <= 0)
            continue;
        const double to_beat =
            line.cost + (qg_is_in_earlier_tile(context, edge->polygon, tile) ? QG_EDGE_ERROR / 2
                                                                             : -QG_EDGE_ERROR);
        const double t = qg_nearest_fraction(edge->a, edge->b, to);
        const qg_point nearest = qg_lerp(edge->a, edge->b, t);
        if (qg_plan_distance(nearest, to) >= to_beat ||
            fabs(nearest.y * context->per_height_unit - line.from.y) > context->config->max_rise)
            continue;
        line_search lines = start_lines(to_beat, to_beat);
        lines.ceiling = qg_height_units(context, qg_edge_ceiling(context, edge));
        probe_from(context, sample_at(context, edge, t), &line.to, 1, &lines);
        if (lines.best[0].cost < to_beat) return true;
    }
    return false;
}

/* Tries the lines between every `step`th sample of two edges. */
static void probe_samples(const oblique_search *search, const qg_open_edge *high,
                          const qg_open_edge *low, int32_t step, line_search *lines) {
    edge_sample starts[MAX_SAMPLES], targets[MAX_SAMPLES];
    const int32_t lows = samples_facing(search, low, high, step, targets);
    const int32_t highs = lows > 0 ? samples_facing(search, high, low, step, starts) : 0;
    for (int32_t i = 0; i < highs; i++)
        probe_from(search->context, starts[i], targets, lows, lines);
}

static bool ends_in_pinch(const qg_link_context *context, const qg_open_edge *edge) {
    return qg_is_pinched_near(context, edge->a) || qg_is_pinched_near(context, edge->b);
}

/* Finds the best straight ways between two edges. */
static line_search probe_between(const oblique_search *search, qg_open_edge *high,
                                 qg_open_edge *low) {
    const qg_link_context *context = search->context;
    line_search lines = start_lines(search->reach, HUGE_VAL);
    if (!qg_edges_face(high, low)) return lines;
    const int32_t ceiling = qg_height_units(
        context, qg_fmin(qg_edge_ceiling(context, high), qg_edge_ceiling(context, low)));
    const int32_t highest =
        qg_min(qg_max(highest_ground(context, high), highest_ground(context, low)) + context->rise,
               ceiling);
    if (qg_exit_height(context, search->edges, high) > highest ||
        qg_exit_height(context, search->edges, low) > highest)
        return lines;
    lines.ceiling = ceiling;
    /* A narrow passage leaves little choice of lines, so there every sample is tried. */
    const bool is_in_pinch = ends_in_pinch(context, high) || ends_in_pinch(context, low);
    if (!is_in_pinch) probe_samples(search, high, low, 2, &lines);
    if (is_in_pinch || (lines.has_met_pinch && lines.best[0].cost == HUGE_VAL))
        probe_samples(search, high, low, 1, &lines);
    return lines;
}

/* Proposes each of the best lines, since a weaker character may need one that is not the very best.
 * Returns true if any passes the sweep. */
static bool propose_best(const oblique_search *search, const qg_open_edge *high,
                         const qg_open_edge *low, const oblique_line best[TRIES]) {
    const qg_link_context *context = search->context;
    bool is_joined = false;
    for (const oblique_line *line = best; line < best + TRIES && line->cost < HUGE_VAL; line++) {
        const qg_point from = point_of(context, line->from), to = point_of(context, line->to);
        const qg_proposal proposal = {
            .high = {from, from, high->polygon},
            .low = {to, to, low->polygon},
            .normal = qg_direction(from, to),
            .moves = qg_moves_in_envelope(context, context->near_moves, qg_plan_distance(from, to),
                                          (qg_range){from.y - to.y, from.y - to.y})};
        is_joined |= search->take(search->user, &proposal);
    }
    return is_joined;
}

static void join_islands(const oblique_search *search, qg_open_edge *high, qg_open_edge *low) {
    const line_search lines = probe_between(search, high, low);
    if (lines.best[0].cost < HUGE_VAL && !is_better_elsewhere(search, high, lines.best[0]))
        (void)propose_best(search, high, low, lines.best);
}

/* In a narrow passage the mesh ends in a point, whose edges both face the walls. */
static bool ends_in_point(const qg_open_edges *edges, const qg_open_edge *edge) {
    return qg_plan_dot(edge->out, edges->items[edge->next].out) < TIP;
}

/* True if two edges end in such points, which face each other. */
static bool have_facing_tips(const oblique_search *search, const qg_open_edge *high,
                             const qg_open_edge *low) {
    return qg_tips_face(high, low) && ends_in_point(search->edges, high) &&
           ends_in_point(search->edges, low) && qg_plan_distance(high->b, low->b) <= search->reach;
}

/* Joins two such tips of one island, if they are a long walk apart. */
static void join_tips(const oblique_search *search, qg_open_edge *high, qg_open_edge *low) {
    const qg_link_context *context = search->context;
    const double limit = qg_plan_distance(high->b, low->b) + 2 * context->detour;
    if (qg_short_walk(context, high->polygon, high->b, low->polygon, low->b, limit) <= limit)
        return;
    qg_open_edge *highs[2] = {high, &search->edges->items[high->next]},
                 *lows[2] = {low, &search->edges->items[low->next]};
    for (int i = 0; i < 4; i++) {
        const line_search lines = probe_between(search, highs[i / 2], lows[i % 2]);
        if (propose_best(search, highs[i / 2], lows[i % 2], lines.best)) return;
    }
}

static double distance2_to(const qg_open_edge *edge, qg_point p) {
    return qg_plan_distance2(p,
                             qg_lerp(edge->a, edge->b, qg_nearest_fraction(edge->a, edge->b, p)));
}

/* Returns the square of the distance between two edges, in plan view. */
static double distance2_between(const qg_open_edge *a, const qg_open_edge *b) {
    return qg_fmin(qg_fmin(distance2_to(a, b->a), distance2_to(a, b->b)),
                   qg_fmin(distance2_to(b, a->a), distance2_to(b, a->b)));
}

/* True if the two edges' heights would allow a flight down, or up, and there is no way yet, or only
 * one that is much harder than that flight could be. A weaker character may need the easier. */
static bool lacks_link(const qg_thinner *thinner, const qg_open_edge *high,
                       const qg_open_edge *low) {
    const qg_link_context *context = thinner->context;
    const double apart = qg_fmin(high->a.y, high->b.y) - qg_fmax(low->a.y, low->b.y),
                 unit = context->config->scale.height_unit;
    const double down = apart <= context->fall * unit
                            ? qg_least_effort(thinner, high->island, low->island)
                            : 0,
                 up = apart <= context->rise * unit
                          ? qg_least_effort(thinner, low->island, high->island)
                          : 0;
    /* This is how short a new link must be to take a body height less effort than there is now. */
    const double length = qg_fmax(down, up - 2 * qg_positive_part(apart)) - context->height;
    return length > 0 && distance2_between(high, low) < length * length;
}

typedef struct edge_pair {
    qg_open_edge *high, *low;
} edge_pair;

typedef QG_LIST(edge_pair) pair_list;

/* Lists the pairs of edges that may need an oblique link. */
static pair_list list_pairs(const oblique_search *search, const qg_thinner *thinner) {
    const qg_open_edges *edges = search->edges;
    pair_list pairs = {0};
    for (qg_open_edge *high = edges->items; high < edges->items + edges->count; high++) {
        if (!high->is_ours || high->is_run || high->is_border) continue;
        for (uint32_t k = high->first_partner; k < high->end_partner; k++) {
            qg_open_edge *low = &edges->items[edges->partners.items[k]];
            if (low->is_run || low->is_border) continue;
            if (low->island == high->island
                    ? have_facing_tips(search, high, low)
                    : qg_edges_face(high, low) && lacks_link(thinner, high, low))
                (void)QG_APPEND(search->context->arena, &pairs, (edge_pair){high, low});
        }
    }
    return pairs;
}

void qg_propose_oblique(const qg_thinner *thinner, const qg_open_edges *edges,
                        qg_proposal_taker *take, void *user) {
    const qg_link_context *context = thinner->context;
    if (edges->count == 0) return;
    const oblique_search search = {context,
                                   edges,
                                   QG_ZEROS(context->arena, edge_sample *, edges->count),
                                   qg_fmin(context->reach, qg_near_reach(context)),
                                   take,
                                   user};
    const pair_list pairs = list_pairs(&search, thinner);
    uint64_t *order = QG_NEW(context->arena, uint64_t, pairs.count);
    for (uint32_t i = 0; order && i < pairs.count; i++)
        order[i] = qg_key((uint32_t)distance2_between(pairs.items[i].high, pairs.items[i].low), i);
    if (!order || !qg_sort(order, pairs.count, context->arena)) return;
    /* The first link between two islands makes most of their other pairs needless. */
    for (uint32_t i = 0; i < pairs.count && !context->arena->failed; i++) {
        const edge_pair pair = pairs.items[qg_key_index(order[i])];
        if (pair.high->island == pair.low->island)
            join_tips(&search, pair.high, pair.low);
        else if (lacks_link(thinner, pair.high, pair.low))
            join_islands(&search, pair.high, pair.low);
    }
}
