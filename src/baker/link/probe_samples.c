/* probe_samples.c: the shortest clear lines between two edges, at any slant. Points along one look
 * at points along the other. Nearly all those lines end in a wall, so each is first tested at the
 * one place where the line before it was stopped. The few best are proposed as crossings. */
#include "baker/link/finder.h"

#define SPACING 1.5 /* cells between the points */

enum { MOST_POINTS = QG_TILE_CELLS + 2 };          /* along a tile's diagonal */
enum { WHOLE_BITS = 16, WHOLE = 1 << WHOLE_BITS }; /* a whole line, in fixed point */
enum { TRIES = 3 };                                /* for each pair of edges */

/* One of the points along an edge that look at other edges. */
struct qg_probe_sample {
    qg_peg at; /* where a body stands: just inside the edge, or a little more if none fits there */
    int32_t y; /* height units; QG_HEIGHT_LIMIT until it is placed */
};

typedef struct glance {
    qg_probe_sample from, to;
    double cost; /* its length, and how far it rises */
} glance;

static qg_point point_of(const qg_finder *f, qg_probe_sample lookout) {
    return (qg_point){f->clearance.x + lookout.at.x / (double)QG_PEG_CELL,
                      lookout.y * f->config->scale.height_unit,
                      f->clearance.z + lookout.at.z / (double)QG_PEG_CELL};
}

static int32_t gaps_along(const qg_edge *edge) {
    return qg_round_up(edge->length / SPACING);
}

static bool lay_lookouts(const qg_finder *f, qg_edge *edge) {
    const int32_t gaps = gaps_along(edge);
    edge->lookouts = QG_NEW(f->arena, qg_probe_sample, (size_t)gaps + 1);
    for (int32_t i = 0; edge->lookouts && i <= gaps; i++)
        edge->lookouts[i] = (qg_probe_sample){.y = QG_HEIGHT_LIMIT};
    return edge->lookouts != NULL;
}

static qg_probe_sample lookout_at(const qg_finder *f, const qg_edge *edge, double t) {
    qg_point p = qg_edge_point(f, edge, t);
    const int32_t y = qg_height_units(f, p.y);
    qg_extent room;
    if (!qg_standing_room(f, qg_blocked_near(f, p), y, &room))
        p = qg_moved(p, edge->out, -QG_BULGE / 2);
    return (qg_probe_sample){qg_peg_of(&f->clearance, p), y};
}

/* Lists an edge's lookouts that are in front of another edge and within reach of it, and returns
 * how many there are. */
static int32_t lookouts_facing(const qg_finder *f, qg_edge *edge, const qg_edge *other,
                               qg_probe_sample *facing) {
    if (!edge->lookouts && !lay_lookouts(f, edge)) return 0;
    const qg_point along = {other->out.z, 0, -other->out.x};
    const qg_range ahead = {qg_ahead(other->a, other->out, edge->a),
                            qg_ahead(other->a, other->out, edge->b)};
    const qg_range gone = {qg_ahead(other->a, along, edge->a), qg_ahead(other->a, along, edge->b)};
    const int32_t gaps = gaps_along(edge);
    const double stride = 1.0 / gaps, reach2 = f->config->can.reach * f->config->can.reach;
    int32_t count = 0;
    for (int32_t i = 0; i <= gaps; i++) {
        const double front = qg_mix(ahead.low, ahead.high, i * stride),
                     side = qg_mix(gone.low, gone.high, i * stride);
        const double aside = qg_excess(fabs(side - other->length / 2) - other->length / 2);
        if (front <= 0 || front * front + aside * aside > reach2) continue;
        if (edge->lookouts[i].y == QG_HEIGHT_LIMIT)
            edge->lookouts[i] = lookout_at(f, edge, i * stride);
        facing[count++] = edge->lookouts[i];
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

/* The search for the best glances between two edges. */
typedef struct look {
    glance best[TRIES];
    int64_t longest2; /* the square of the longest line worth trying, in a peg's units */
    int32_t sky;      /* height units; the highest that feet can rise from both edges */
    int32_t stopped;  /* of WHOLE: what stopped the last line will most likely stop the next */
} look;

static int64_t squared(double cells) {
    return (int64_t)(cells * cells * QG_PEG_CELL * QG_PEG_CELL);
}

static inline qg_peg part_of(qg_peg line, int32_t fraction) {
    return (qg_peg){(int32_t)((int64_t)line.x * fraction >> WHOLE_BITS),
                    (int32_t)((int64_t)line.z * fraction >> WHOLE_BITS)};
}

/* A rough sweep, which keeps the glance if the feet can cross at a height within `open`. */
static void try_line(const qg_finder *f, glance g, double length, qg_extent open, look *l) {
    const int32_t steps = qg_round_up(2 * length);
    const qg_peg step = {(g.to.at.x - g.from.at.x) / steps, (g.to.at.z - g.from.at.z) / steps};
    int32_t y = open.low;
    for (int32_t i = 0; i <= steps; i++) {
        const qg_stack blocked = qg_blocked_on(&f->clearance, qg_peg_after(g.from.at, step, i));
        y = qg_max(y, qg_stack_top(blocked, y - 1));
        if (y <= open.high) continue;
        l->stopped = qg_min(i + 2, steps) * WHOLE / steps; /* a little inside it */
        return;
    }
    g.cost = length + (y - open.low) * f->config->scale.height_unit;
    keep_best(l->best, g);
    l->longest2 = squared(qg_fmin(l->best[TRIES - 1].cost, f->config->can.reach));
}

static void look_from(const qg_finder *f, qg_probe_sample from, const qg_probe_sample *targets,
                      int32_t count, look *l) {
    const qg_clearance clearance = f->clearance;
    for (const qg_probe_sample *to = targets; to != targets + count; to++) {
        const qg_peg line = {to->at.x - from.at.x, to->at.z - from.at.z};
        const int64_t length2 = (int64_t)line.x * line.x + (int64_t)line.z * line.z;
        if (length2 >= l->longest2 || length2 == 0) continue;
        const int32_t y = qg_max(from.y, to->y);
        const qg_extent open = {y, qg_min(y + f->rise, l->sky)};
        const qg_peg likely = qg_peg_after(from.at, part_of(line, l->stopped), 1);
        if (y <= open.high && qg_stack_top(qg_blocked_on(&clearance, likely), y - 1) <= open.high)
            try_line(f, (glance){from, *to, 0}, sqrt((double)length2) / QG_PEG_CELL, open, l);
    }
}

static bool is_behind(const qg_edge *edge, const qg_edge *other) {
    return qg_fmax(qg_ahead(other->a, other->out, edge->a),
                   qg_ahead(other->a, other->out, edge->b)) <= 0;
}

static int32_t highest_ground(const qg_finder *f, const qg_edge *edge) {
    const qg_tile_instance *instance = qg_instance_of(f->map, edge->polygon);
    return instance->tile->high[edge->polygon - instance->first_id];
}

void qg_look_between(qg_finder *f, qg_edge *high, qg_edge *low) {
    if (is_behind(high, low) || is_behind(low, high)) return;
    const int32_t sky = qg_height_units(f, qg_fmin(qg_sky_over(f, high), qg_sky_over(f, low)));
    const int32_t highest =
        qg_min(qg_max(highest_ground(f, high), highest_ground(f, low)) + f->rise, sky);
    if (qg_fence_before(f, high) > highest || qg_fence_before(f, low) > highest) return;
    qg_probe_sample starts[MOST_POINTS], targets[MOST_POINTS];
    const int32_t lows = lookouts_facing(f, low, high, targets);
    const int32_t highs = lows > 0 ? lookouts_facing(f, high, low, starts) : 0;
    if (highs == 0) return;
    look l = {.longest2 = squared(f->config->can.reach), .sky = sky, .stopped = WHOLE / 2};
    for (int i = 0; i < TRIES; i++) l.best[i].cost = HUGE_VAL;
    for (int32_t i = 0; i < highs; i++) look_from(f, starts[i], targets, lows, &l);
    for (const glance *g = l.best; g < l.best + TRIES && g->cost < HUGE_VAL; g++) {
        const qg_point from = point_of(f, g->from), to = point_of(f, g->to);
        const double length = qg_plan_distance(from, to);
        const qg_point normal = {(to.x - from.x) / length, 0, (to.z - from.z) / length};
        qg_try_crossing(
            f, (qg_proposal){{from, from, high->polygon}, {to, to, low->polygon}, normal, 0});
    }
}
