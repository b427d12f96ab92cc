/* oblique.c: proposes crossings at oblique angles, such as a leap past the side of a tower or
 * diagonally through a slot between two houses. It is the last resort, for islands that no
 * perpendicular and no pair of corners has joined by an easy link.
 *
 * For a pair of edges, it tries the lines from sample points along one to sample points along the
 * other. Nearly all of them end in a wall, so each is first tested at the one place where the
 * previous line was stopped. The best few are proposed. */
#include "baker/link/oblique.h"

#include "baker/link/seams.h"
#include "baker/link/short_walk.h"

#define SPACING 1.5 /* cells between the points */
#define TIP 0.8     /* the most that the cosine between the normals at a tip may be */

enum { MAX_SAMPLES = QG_TILE_CELLS + 2 };          /* along a tile's diagonal */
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
    qg_proposal_list *out;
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
    return qg_round_up(edge->length / SPACING);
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

/* Lists an edge's samples that are in front of another edge and within reach of it, and returns
 * how many there are. */
static int32_t samples_facing(const oblique_search *search, const qg_open_edge *edge,
                              const qg_open_edge *other, edge_sample *facing) {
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
    for (int32_t i = 0; i <= gaps; i++) {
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
    double reach;     /* cells */
    int64_t longest2; /* the square of the longest line worth trying, in a march point's units */
    int32_t ceiling;  /* height units; the highest that feet can rise from both edges */
    int32_t stopped;  /* of WHOLE: what stopped the last line will most likely stop the next */
} line_search;

static int64_t squared(double cells) {
    return (int64_t)(cells * cells * QG_MARCH_CELL * QG_MARCH_CELL);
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
        const qg_extent open = {y, qg_min(y + context->rise, lines->ceiling)};
        const qg_march_point likely = qg_march_advance(from.at, part_of(line, lines->stopped), 1);
        if (y <= open.high && qg_top_under_feet(&clearance, likely, y) <= open.high)
            try_line(context, (oblique_line){from, *to, 0}, sqrt((double)length2) / QG_MARCH_CELL,
                     open, lines);
    }
}

static bool is_behind(const qg_open_edge *edge, const qg_open_edge *other) {
    return qg_fmax(qg_distance_ahead(other->a, other->out, edge->a),
                   qg_distance_ahead(other->a, other->out, edge->b)) <= 0;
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
        line_search lines = {.reach = search->reach,
                             .longest2 = squared(to_beat),
                             .ceiling = qg_height_units(context, qg_edge_ceiling(context, edge)),
                             .stopped = WHOLE / 2};
        for (int i = 0; i < TRIES; i++) lines.best[i].cost = to_beat;
        probe_from(context, sample_at(context, edge, t), &line.to, 1, &lines);
        if (lines.best[0].cost < to_beat) return true;
    }
    return false;
}

/* Proposes the best few straight ways between two edges. */
static void probe_between(const oblique_search *search, qg_open_edge *high, qg_open_edge *low) {
    const qg_link_context *context = search->context;
    if (is_behind(high, low) || is_behind(low, high)) return;
    const int32_t ceiling = qg_height_units(
        context, qg_fmin(qg_edge_ceiling(context, high), qg_edge_ceiling(context, low)));
    const int32_t highest =
        qg_min(qg_max(highest_ground(context, high), highest_ground(context, low)) + context->rise,
               ceiling);
    if (qg_exit_height(context, search->edges, high) > highest ||
        qg_exit_height(context, search->edges, low) > highest)
        return;
    edge_sample starts[MAX_SAMPLES], targets[MAX_SAMPLES];
    const int32_t lows = samples_facing(search, low, high, targets);
    const int32_t highs = lows > 0 ? samples_facing(search, high, low, starts) : 0;
    if (highs == 0) return;
    line_search lines = {.reach = search->reach,
                         .longest2 = squared(search->reach),
                         .ceiling = ceiling,
                         .stopped = WHOLE / 2};
    for (int i = 0; i < TRIES; i++) lines.best[i].cost = HUGE_VAL;
    for (int32_t i = 0; i < highs; i++) probe_from(context, starts[i], targets, lows, &lines);
    if (lines.best[0].cost < HUGE_VAL && high->island != low->island &&
        is_better_elsewhere(search, high, lines.best[0]))
        return;
    for (const oblique_line *line = lines.best; line < lines.best + TRIES && line->cost < HUGE_VAL;
         line++) {
        const qg_point from = point_of(context, line->from), to = point_of(context, line->to);
        const qg_move_set moves =
            qg_moves_in_envelope(context, context->near_moves, qg_plan_distance(from, to),
                                 (qg_range){from.y - to.y, from.y - to.y});
        (void)QG_APPEND(context->arena, search->out,
                        (qg_proposal){{from, from, high->polygon},
                                      {to, to, low->polygon},
                                      qg_direction(from, to),
                                      0,
                                      moves,
                                      false});
    }
}

/* In a narrow passage the mesh ends in a point, whose edges both face the walls. */
static qg_open_edge *other_side_of_tip(const qg_open_edges *edges, const qg_open_edge *edge) {
    qg_open_edge *next = edge->next == QG_NONE ? NULL : &edges->items[edge->next];
    return next && qg_signed_area2(edge->a, edge->b, next->b) > 0 &&
                   qg_plan_dot(edge->out, next->out) < TIP
               ? next
               : NULL;
}

/* Probes between two tips of one island that point at each other, and are a long walk apart. */
static void probe_between_tips(const oblique_search *search, qg_open_edge *high,
                               qg_open_edge *low) {
    const qg_link_context *context = search->context;
    qg_open_edge *highs[2] = {high, other_side_of_tip(search->edges, high)},
                 *lows[2] = {low, other_side_of_tip(search->edges, low)};
    if (!highs[1] || !lows[1]) return;
    const double apart = qg_plan_distance(high->b, low->b), limit = apart + 2 * context->detour;
    const double forth = qg_distance_ahead(high->b, highs[0]->out, low->b) +
                         qg_distance_ahead(high->b, highs[1]->out, low->b);
    const double back = qg_distance_ahead(low->b, lows[0]->out, high->b) +
                        qg_distance_ahead(low->b, lows[1]->out, high->b);
    if (qg_fmin(forth, back) <= 0 || apart > search->reach ||
        qg_short_walk(context, high->polygon, high->b, low->polygon, low->b, limit) <= limit)
        return;
    for (int i = 0; i < 4; i++) probe_between(search, highs[i / 2], lows[i % 2]);
}

static double distance2_to(const qg_open_edge *edge, qg_point p) {
    return qg_plan_distance2(p,
                             qg_lerp(edge->a, edge->b, qg_nearest_fraction(edge->a, edge->b, p)));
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
    if (length <= 0) return false;
    return qg_fmin(qg_fmin(distance2_to(high, low->a), distance2_to(high, low->b)),
                   qg_fmin(distance2_to(low, high->a), distance2_to(low, high->b))) <
           length * length;
}

void qg_propose_oblique(const qg_thinner *thinner, const qg_open_edges *edges,
                        qg_proposal_list *out) {
    const qg_link_context *context = thinner->context;
    const oblique_search search = {context, edges,
                                   QG_ZEROS(context->arena, edge_sample *, edges->count),
                                   qg_fmin(context->reach, qg_near_reach(context)), out};
    for (uint32_t i = 0; i < edges->count && !context->arena->failed; i++) {
        qg_open_edge *high = &edges->items[i];
        if (!high->is_ours || high->is_run || high->is_border) continue;
        for (uint32_t k = high->first_partner; k < high->end_partner; k++) {
            qg_open_edge *low = &edges->items[edges->partners.items[k]];
            if (low->is_run || low->is_border) continue;
            if (low->island == high->island)
                probe_between_tips(&search, high, low);
            else if (lacks_link(thinner, high, low))
                probe_between(&search, high, low);
        }
    }
}
