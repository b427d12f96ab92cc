/* ledges.c: proposes drops, by probing over an edge for ground below. That ground need have no
 * edge of its own there: under an eave or a bridge it is the middle of a polygon.
 *
 * Probes go straight out from the edge, a few cells apart, and rise over whatever can be jumped
 * until there is mesh to fall to. Neighbouring probes that find the same ground at about the
 * same distance make one proposal. */
#include "baker/link/finder.h"

#define PROBE_SPACING 3.0 /* cells */
#define SAME_DISTANCE 3.0 /* cells by which the probes of one proposal may differ */

typedef struct probe_hit {
    double distance; /* cells to where it can fall to the mesh, or 0 if nowhere */
    double y;        /* of that mesh */
    uint32_t polygon;
    bool is_unrestricted; /* links may start and end there; if not, the probe goes on */
} probe_hit;

/* The line along which one probe goes. */
typedef struct probe_ray {
    qg_point start;
    qg_march_point first, step;
    int32_t ground,
        highest; /* height units: the feet at the start; as high as they can rise from there */
} probe_ray;

/* False if the body cannot stand at the start, or just behind it. */
static bool start_ray(const qg_link_finder *f, const qg_open_edge *edge, qg_point start,
                      probe_ray *t) {
    *t = (probe_ray){start, qg_march_point_of(&f->clearance, start), qg_march_step(edge->out),
                     qg_height_units(f, start.y), 0};
    qg_extent free_heights;
    if (!qg_standing_clearance(f, qg_blocked_on(&f->clearance, t->first), t->ground,
                               &free_heights) &&
        !qg_standing_clearance(f, qg_blocked_near(f, qg_moved(start, edge->out, -QG_EDGE_ERROR)),
                               t->ground, &free_heights))
        return false;
    t->highest = qg_min(free_heights.high, t->ground + f->over + f->config->step);
    return true;
}

/* The top of what is below feet at height `y`, or blocks them, `distance` cells along a probe's
 * ray. */
static inline int32_t top_at(const qg_link_finder *f, const probe_ray *t, int32_t distance,
                             int32_t y) {
    return qg_top_under_feet(&f->clearance, qg_march_advance(t->first, t->step, distance), y);
}

static int32_t probe_length(const qg_link_finder *f) {
    return qg_round_down(f->config->abilities.reach) + 1;
}

/* An edge's clear distance only limits how far away its partners are tried. At this value it no
 * longer limits them. */
static int32_t max_clear_distance(const qg_link_finder *f) {
    return qg_round_up(f->config->abilities.reach - QG_CLEAR_DISTANCE_ERROR);
}

/* Marches on from `distance`, with the feet at `y`, only to lengthen the edge's clear distance. */
static void extend_clear_distance(const qg_link_finder *f, qg_open_edge *edge, const probe_ray *t,
                                  int32_t distance, int32_t y) {
    const int32_t full = max_clear_distance(f);
    if (edge->clear_distance >= full || top_at(f, t, edge->clear_distance + 1, y) > t->highest)
        return;
    qg_extent feet = {y, t->highest};
    const int32_t stop = qg_march(&f->clearance, t->first, t->step, distance + 1, full, &feet);
    edge->clear_distance = qg_max(edge->clear_distance, stop - 1);
}

/* Is there mesh under a point of a probe's ray, where the body would fall to height `below`? */
static probe_hit ground_at(const qg_link_finder *f, qg_point p, int32_t distance, int32_t below) {
    const double height_unit = f->config->scale.height_unit;
    p.y = (below - f->foot_tolerance / 2.0) * height_unit;
    const qg_surface_point standing_point = qg_find_surface_point(
        f, p, (f->foot_tolerance / 2.0 + 2 * QG_HEIGHT_UNITS) * height_unit, QG_NONE);
    if (standing_point.polygon == QG_NONE) return (probe_hit){0};
    return (probe_hit){distance, standing_point.at.y * height_unit, standing_point.polygon,
                       !(qg_rules_of(f->map, standing_point.polygon) &
                         (QG_RULE_NO_LANDING | QG_RULE_NO_TAKE_OFF))};
}

/* Finds the first ground to fall to. It rises as qg_march() does, but takes the steps itself,
 * because it must also look below the feet at each one. */
static probe_hit cast_probe(const qg_link_finder *f, qg_open_edge *edge, const probe_ray *t) {
    const qg_extent wanted = {t->ground - f->depth, t->ground - f->config->max_rise};
    probe_hit found = {0};
    int32_t y = t->ground, distance = 0;
    for (const int32_t farthest = probe_length(f); distance < farthest && !found.is_unrestricted;) {
        const int32_t below = top_at(f, t, distance + 1, y);
        y = qg_max(y, below);
        if (y > t->highest) break;
        distance++;
        if (below >= wanted.high || below < wanted.low) continue;
        const probe_hit s = ground_at(f, qg_moved(t->start, edge->out, distance), distance, below);
        if (s.is_unrestricted || found.distance == 0) found = s;
    }
    edge->clear_distance = qg_max(edge->clear_distance, distance);
    if (found.is_unrestricted) extend_clear_distance(f, edge, t, distance, y);
    return found;
}

/* Casts one probe. An opening can be just one cell wide to the body, so while the clear distance
 * is short, the lines between probes are tried too. */
static probe_hit probe_at(const qg_link_finder *f, qg_open_edge *edge, double at, double spacing) {
    const qg_point start = qg_edge_point(f, edge, at), along = {edge->out.z, 0, -edge->out.x};
    probe_ray t;
    const probe_hit found =
        start_ray(f, edge, start, &t) ? cast_probe(f, edge, &t) : (probe_hit){0};
    for (int side = -1; side <= 1 && edge->clear_distance < max_clear_distance(f); side += 2)
        if (start_ray(f, edge, qg_moved(start, along, side * spacing / 3), &t))
            extend_clear_distance(f, edge, &t, 0, t.ground);
    return found;
}

typedef struct probe_group { /* neighbouring probes that agree */
    int32_t first, last;
    probe_hit left, right;
    double nearest, farthest;
} probe_group;

static bool can_join(const qg_link_finder *f, const probe_group *p, probe_hit s) {
    return s.distance > 0 &&
           qg_fmax(p->farthest, s.distance) - qg_fmin(p->nearest, s.distance) <= SAME_DISTANCE &&
           fabs(s.y - p->right.y) <= (f->config->max_rise + PROBE_SPACING * f->config->slope / 2) *
                                         f->config->scale.height_unit;
}

/* The proposal reaches out to the next probes; lanes that fail there are simply left out. */
static void propose(qg_link_finder *f, const qg_open_edge *edge, const probe_group *p,
                    int32_t probes) {
    const qg_point left = qg_edge_point(f, edge, (p->first - 0.25) / probes);
    const qg_point right = qg_edge_point(f, edge, (p->last + 1.25) / probes);
    const double distance = qg_fmin(p->farthest + 0.5, f->config->abilities.reach - QG_INSET);
    qg_end_segment low = {qg_moved(left, edge->out, distance), qg_moved(right, edge->out, distance),
                          p->left.polygon};
    low.left.y = p->left.y;
    low.right.y = p->right.y;
    qg_try_crossing(
        f, (qg_crossing_proposal){{left, right, edge->polygon}, low, edge->out, edge->length});
}

void qg_propose_drops(qg_link_finder *f, qg_open_edge *edge) {
    const int32_t probes = qg_round_up(edge->length / PROBE_SPACING);
    probe_group p = {.first = -1};
    for (int32_t i = 0; i <= probes; i++) {
        const probe_hit s = i < probes
                                ? probe_at(f, edge, (i + 0.5) / probes, edge->length / probes)
                                : (probe_hit){0};
        if (p.first >= 0 && can_join(f, &p, s)) {
            p = (probe_group){p.first,
                              i,
                              p.left,
                              s,
                              qg_fmin(p.nearest, s.distance),
                              qg_fmax(p.farthest, s.distance)};
            continue;
        }
        if (p.first >= 0) propose(f, edge, &p, probes);
        p = (probe_group){s.distance > 0 ? i : -1, i, s, s, s.distance, s.distance};
    }
}
