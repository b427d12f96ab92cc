/* probe_samples.c: finds the shortest clear lines between two edges, at any angle. It tries the
 * lines from sample points along one edge to sample points along the other. Nearly all of them
 * end in a wall, so each is first tested at the one place where the previous line was stopped.
 * The best few are proposed as crossings. */
#include "baker/link/finder.h"

#define SPACING 1.5 /* cells between the points */

enum { MAX_SAMPLES = QG_TILE_CELLS + 2 };          /* along a tile's diagonal */
enum { WHOLE_BITS = 16, WHOLE = 1 << WHOLE_BITS }; /* a whole line, in fixed point */
enum { TRIES = 3 };                                /* for each pair of edges */

/* A sample point on an edge, from which lines to other edges are tried. */
struct qg_probe_sample {
    qg_march_point
        at;    /* where a body stands: just inside the edge, or a little more if none fits there */
    int32_t y; /* height units; QG_HEIGHT_LIMIT until it is placed */
};

typedef struct oblique_line {
    qg_probe_sample from, to;
    double cost; /* its length, and how far it rises */
} oblique_line;

static qg_point point_of(const qg_link_finder *f, qg_probe_sample sample) {
    return (qg_point){f->clearance.x + sample.at.x / (double)QG_MARCH_CELL,
                      sample.y * f->config->scale.height_unit,
                      f->clearance.z + sample.at.z / (double)QG_MARCH_CELL};
}

static int32_t gaps_along(const qg_open_edge *edge) {
    return qg_round_up(edge->length / SPACING);
}

static bool allocate_samples(const qg_link_finder *f, qg_open_edge *edge) {
    const int32_t gaps = gaps_along(edge);
    edge->samples = QG_NEW(f->arena, qg_probe_sample, (size_t)gaps + 1);
    for (int32_t i = 0; edge->samples && i <= gaps; i++)
        edge->samples[i] = (qg_probe_sample){.y = QG_HEIGHT_LIMIT};
    return edge->samples != NULL;
}

static qg_probe_sample sample_at(const qg_link_finder *f, const qg_open_edge *edge, double t) {
    qg_point p = qg_edge_point(f, edge, t);
    const int32_t y = qg_height_units(f, p.y);
    qg_extent free_heights;
    if (!qg_standing_clearance(f, qg_blocked_near(f, p), y, &free_heights))
        p = qg_moved(p, edge->out, -QG_EDGE_ERROR / 2);
    return (qg_probe_sample){qg_march_point_of(&f->clearance, p), y};
}

/* Lists an edge's samples that are in front of another edge and within reach of it, and returns
 * how many there are. */
static int32_t samples_facing(const qg_link_finder *f, qg_open_edge *edge,
                              const qg_open_edge *other, qg_probe_sample *facing) {
    if (!edge->samples && !allocate_samples(f, edge)) return 0;
    const qg_point along = {other->out.z, 0, -other->out.x};
    const qg_range ahead = {qg_distance_ahead(other->a, other->out, edge->a),
                            qg_distance_ahead(other->a, other->out, edge->b)};
    const qg_range gone = {qg_distance_ahead(other->a, along, edge->a),
                           qg_distance_ahead(other->a, along, edge->b)};
    const int32_t gaps = gaps_along(edge);
    const double stride = 1.0 / gaps,
                 reach2 = f->config->abilities.reach * f->config->abilities.reach;
    int32_t count = 0;
    for (int32_t i = 0; i <= gaps; i++) {
        const double front = qg_mix(ahead.low, ahead.high, i * stride),
                     side = qg_mix(gone.low, gone.high, i * stride);
        const double aside = qg_positive_part(fabs(side - other->length / 2) - other->length / 2);
        if (front <= 0 || front * front + aside * aside > reach2) continue;
        if (edge->samples[i].y == QG_HEIGHT_LIMIT)
            edge->samples[i] = sample_at(f, edge, i * stride);
        facing[count++] = edge->samples[i];
    }
    return count;
}

static void keep_best(oblique_line best[TRIES], oblique_line g) {
    for (int i = 0; i < TRIES; i++) {
        if (g.cost >= best[i].cost) continue;
        const oblique_line displaced = best[i];
        best[i] = g;
        g = displaced;
    }
}

/* The search for the best oblique lines between two edges. */
typedef struct line_search {
    oblique_line best[TRIES];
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
static void try_line(const qg_link_finder *f, oblique_line g, double length, qg_extent open,
                     line_search *l) {
    const int32_t steps = qg_round_up(2 * length);
    const qg_march_point step = {(g.to.at.x - g.from.at.x) / steps,
                                 (g.to.at.z - g.from.at.z) / steps};
    qg_extent feet = open;
    const int32_t stop = qg_march(&f->clearance, g.from.at, step, 0, steps, &feet);
    if (stop <= steps) {
        l->stopped = qg_min(stop + 2, steps) * WHOLE / steps; /* a little inside it */
        return;
    }
    g.cost = length + (feet.low - open.low) * f->config->scale.height_unit;
    keep_best(l->best, g);
    l->longest2 = squared(qg_fmin(l->best[TRIES - 1].cost, f->config->abilities.reach));
}

static void probe_from(const qg_link_finder *f, qg_probe_sample from,
                       const qg_probe_sample *targets, int32_t count, line_search *l) {
    const qg_clearance clearance = f->clearance;
    for (const qg_probe_sample *to = targets; to != targets + count; to++) {
        const qg_march_point line = {to->at.x - from.at.x, to->at.z - from.at.z};
        const int64_t length2 = (int64_t)line.x * line.x + (int64_t)line.z * line.z;
        if (length2 >= l->longest2 || length2 == 0) continue;
        const int32_t y = qg_max(from.y, to->y);
        const qg_extent open = {y, qg_min(y + f->rise, l->ceiling)};
        const qg_march_point likely = qg_march_advance(from.at, part_of(line, l->stopped), 1);
        if (y <= open.high && qg_top_under_feet(&clearance, likely, y) <= open.high)
            try_line(f, (oblique_line){from, *to, 0}, sqrt((double)length2) / QG_MARCH_CELL, open,
                     l);
    }
}

static bool is_behind(const qg_open_edge *edge, const qg_open_edge *other) {
    return qg_fmax(qg_distance_ahead(other->a, other->out, edge->a),
                   qg_distance_ahead(other->a, other->out, edge->b)) <= 0;
}

static int32_t highest_ground(const qg_link_finder *f, const qg_open_edge *edge) {
    const qg_tile_instance *instance = qg_instance_of(f->map, edge->polygon);
    return instance->tile->high[edge->polygon - instance->first_id];
}

void qg_probe_between(qg_link_finder *f, qg_open_edge *high, qg_open_edge *low) {
    if (is_behind(high, low) || is_behind(low, high)) return;
    const int32_t ceiling =
        qg_height_units(f, qg_fmin(qg_edge_ceiling(f, high), qg_edge_ceiling(f, low)));
    const int32_t highest =
        qg_min(qg_max(highest_ground(f, high), highest_ground(f, low)) + f->rise, ceiling);
    if (qg_exit_height(f, high) > highest || qg_exit_height(f, low) > highest) return;
    qg_probe_sample starts[MAX_SAMPLES], targets[MAX_SAMPLES];
    const int32_t lows = samples_facing(f, low, high, targets);
    const int32_t highs = lows > 0 ? samples_facing(f, high, low, starts) : 0;
    if (highs == 0) return;
    line_search l = {
        .longest2 = squared(f->config->abilities.reach), .ceiling = ceiling, .stopped = WHOLE / 2};
    for (int i = 0; i < TRIES; i++) l.best[i].cost = HUGE_VAL;
    for (int32_t i = 0; i < highs; i++) probe_from(f, starts[i], targets, lows, &l);
    for (const oblique_line *g = l.best; g < l.best + TRIES && g->cost < HUGE_VAL; g++) {
        const qg_point from = point_of(f, g->from), to = point_of(f, g->to);
        const double length = qg_plan_distance(from, to);
        const qg_point normal = {(to.x - from.x) / length, 0, (to.z - from.z) / length};
        qg_try_crossing(f, (qg_crossing_proposal){
                               {from, from, high->polygon}, {to, to, low->polygon}, normal, 0});
    }
}
