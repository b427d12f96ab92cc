/* probes.c: proposes the crossings from an edge to the ground below it.
 *
 * The ground below an edge need have no edge of its own there: under an eave or a bridge it is the
 * middle of a polygon. So probes go straight out from the edge, a few cells apart, and rise over
 * whatever can be jumped until there is mesh to fall to. Neighbouring probes that find the same
 * ground at about the same distance make one proposal. */
#include "baker/link/edge_search.h"

#define PROBE_SPACING 3.0 /* cells */
#define SAME_DISTANCE 3.0 /* cells by which the probes of one proposal may differ */

enum { HATCH_WALK = 3 }; /* cells past a hatch that the mesh under it may start */

typedef struct probe_hit {
    double distance; /* cells to where it can fall to the mesh, or 0 if nowhere */
    double y;        /* of that mesh */
    uint32_t polygon;
    bool is_unrestricted; /* links may start and end there; if not, the probe goes on */
} probe_hit;

/* A probe on its way. Heights are in height units. */
typedef struct probe {
    qg_point start;
    qg_march_point first, step;
    int32_t distance;        /* cells gone */
    int32_t ground, highest; /* the feet at the start; as high as any move takes them */
    int32_t feet, ceiling;   /* the feet now; as high as they can rise from there */
    int32_t below;           /* the top of what is under them */
    bool is_pinched;         /* it has met a pinched cell */
} probe;

/* False if the body cannot stand at the start, or just behind it. */
static bool start_probe(const qg_edge_search *search, qg_point start, probe *p) {
    const qg_link_context *context = search->context;
    const int32_t ground = qg_height_units(context, start.y);
    const qg_march_point first = qg_march_point_of(&context->clearance, start);
    qg_extent room;
    if (!qg_standing_clearance(context, qg_blocked_on(&context->clearance, first), ground, &room) &&
        !qg_standing_clearance(
            context, qg_blocked_near(context, qg_moved(start, search->edge->out, -QG_EDGE_ERROR)),
            ground, &room))
        return false;
    *p = (probe){.start = start,
                 .first = first,
                 .step = qg_march_step(search->edge->out),
                 .ground = ground,
                 .highest = ground + context->over + context->config->step,
                 .feet = ground,
                 .ceiling = qg_max(room.high, ground),
                 .below = ground};
    return true;
}

/* Goes one cell on, and returns false if the feet cannot rise over what is there. */
static inline bool advance(const qg_link_context *context, probe *p) {
    const qg_march_point next = qg_march_advance(p->first, p->step, p->distance + 1);
    qg_extent_list e = qg_blocked_on(&context->clearance, next);
    p->is_pinched |= qg_is_pinched_on(&context->clearance, next);
    for (p->below = -QG_HEIGHT_LIMIT; e->low < p->feet; e++) p->below = e->high;
    if (p->below > qg_min(p->highest, p->ceiling)) return false;
    p->feet = qg_max(p->feet, p->below);
    p->ceiling = e->low;
    p->distance++;
    return true;
}

/* An edge's clear distance only limits how far away its partners are tried. At this value it no
 * longer limits them. */
static int32_t max_clear_distance(const qg_link_context *context) {
    return qg_round_up(context->reach - QG_CLEAR_DISTANCE_ERROR);
}

/* Takes a probe on, only to lengthen the edge's clear distance. */
static void extend_clear_distance(qg_edge_search *search, probe *p) {
    const qg_link_context *context = search->context;
    const int32_t full = max_clear_distance(context);
    if (search->clear_distance >= full) return;
    /* What stopped the probes before will most likely stop this one. */
    const qg_march_point stop = qg_march_advance(p->first, p->step, search->clear_distance + 1);
    if (qg_top_under_feet(&context->clearance, stop, p->feet) > p->highest) return;
    while (p->distance < full && advance(context, p)) continue;
    search->clear_distance = qg_max(search->clear_distance, p->distance);
}

/* Looks for mesh under a point of a probe's line, where the body would fall to height `below`. */
static probe_hit ground_at(const qg_link_context *context, qg_point p, int32_t distance,
                           int32_t below) {
    const double height_unit = context->config->scale.height_unit;
    p.y = (below - context->foot_tolerance / 2.0) * height_unit;
    const qg_surface_point surface = qg_find_surface_point(
        context, p, (context->foot_tolerance / 2.0 + 2 * QG_HEIGHT_UNITS) * height_unit, QG_NONE);
    if (surface.polygon == QG_NONE) return (probe_hit){0};
    return (probe_hit){distance, surface.at.y * height_unit, surface.polygon,
                       !(qg_facts_of(context, surface.polygon)->rules &
                         (QG_RULE_NO_LANDING | QG_RULE_NO_TAKE_OFF))};
}

/* Finds the first ground to fall to. Under a hatch, the mesh may start only just past the opening,
 * so ground is looked for a few cells beyond where it was last seen. */
static probe_hit cast_probe(qg_edge_search *search, probe *p) {
    const qg_link_context *context = search->context;
    const qg_extent wanted = {p->ground - context->depth, p->ground - context->config->max_rise};
    const double farthest = qg_fmin(context->reach, qg_near_reach(context));
    probe_hit found = {0};
    int32_t seen = 0, seen_until = 0; /* the height of the last ground; how far to look for it */
    while (p->distance <= farthest && !found.is_unrestricted) {
        const bool has_moved = advance(context, p);
        const int32_t distance = p->distance + !has_moved;
        if (has_moved && p->below < wanted.high && p->below >= wanted.low) {
            seen = p->below;
            seen_until = distance + (search->climbs && p->is_pinched ? HATCH_WALK : 0);
        }
        /* A probe that has been stopped looks at all that is left of the walk under a hatch. */
        const int32_t last = has_moved ? qg_min(distance, seen_until) : seen_until;
        for (int32_t i = distance; i <= last && !search->edge->is_border && !found.is_unrestricted;
             i++) {
            const probe_hit hit =
                ground_at(context, qg_moved(p->start, search->edge->out, i), i, seen);
            if (hit.is_unrestricted || found.distance == 0) found = hit;
        }
        if (!has_moved) break;
    }
    search->clear_distance = qg_max(search->clear_distance, p->distance);
    if (found.is_unrestricted || p->distance > farthest) extend_clear_distance(search, p);
    return found;
}

/* Casts one probe. An opening can be just one cell wide to the body, so in a pinch, or while the
 * clear distance is short, the lines between probes are tried too. */
static probe_hit probe_at(qg_edge_search *search, double at, double spacing) {
    const qg_open_edge *edge = search->edge;
    const qg_point start = qg_edge_point(search->context, edge, at), along = qg_sideways(edge->out);
    probe p = {.is_pinched = false};
    probe_hit found = start_probe(search, start, &p) ? cast_probe(search, &p) : (probe_hit){0};
    const bool is_pinched = p.is_pinched;
    /* A way through a pinch need not run straight out from the edge. */
    if (is_pinched)
        search->clear_distance = qg_max(search->clear_distance,
                                        qg_round_up(qg_climb_over_reach(search->context->config)));
    for (int side = -1; side <= 1; side += 2) {
        const bool looks_again = is_pinched && found.distance == 0;
        if ((!looks_again && search->clear_distance >= max_clear_distance(search->context)) ||
            !start_probe(search, qg_moved(start, along, side * spacing / 3), &p))
            continue;
        if (looks_again)
            found = cast_probe(search, &p);
        else
            extend_clear_distance(search, &p);
    }
    return found;
}

typedef struct probe_group { /* neighbouring probes that agree */
    int32_t first, last;
    probe_hit left, right;
    double nearest, farthest;
} probe_group;

static bool can_join(const qg_link_context *context, const probe_group *group, probe_hit hit) {
    return hit.distance > 0 &&
           qg_fmax(group->farthest, hit.distance) - qg_fmin(group->nearest, hit.distance) <=
               SAME_DISTANCE &&
           fabs(hit.y - group->right.y) <=
               (context->config->max_rise + PROBE_SPACING * context->config->slope / 2) *
                   context->config->scale.height_unit;
}

/* The proposal reaches out to the next probes; lanes that fail there are simply left out. */
static void propose_drop(const qg_edge_search *search, const probe_group *group, int32_t probes) {
    const qg_link_context *context = search->context;
    const qg_open_edge *edge = search->edge;
    const qg_point left = qg_edge_point(context, edge, (group->first - 0.25) / probes);
    const qg_point right = qg_edge_point(context, edge, (group->last + 1.25) / probes);
    const double distance = qg_fmin(group->farthest + 0.5, context->reach - QG_INSET);
    qg_end_segment low = {qg_moved(left, edge->out, distance), qg_moved(right, edge->out, distance),
                          group->left.polygon};
    low.left.y = group->left.y;
    low.right.y = group->right.y;
    qg_add_proposal(search, (qg_end_segment){left, right, edge->polygon}, low, edge->out,
                    edge->length, context->near_moves);
}

void qg_propose_drops(qg_edge_search *search) {
    const qg_open_edge *edge = search->edge;
    const int32_t probes = qg_round_up(edge->length / PROBE_SPACING);
    probe_group group = {.first = -1};
    /* One more turn than there are probes finds nothing, and so ends the last group. */
    for (int32_t i = 0; i <= probes; i++) {
        const probe_hit hit = i < probes
                                  ? probe_at(search, (i + 0.5) / probes, edge->length / probes)
                                  : (probe_hit){0};
        if (group.first >= 0 && can_join(search->context, &group, hit)) {
            group.last = i;
            group.right = hit;
            group.nearest = qg_fmin(group.nearest, hit.distance);
            group.farthest = qg_fmax(group.farthest, hit.distance);
            continue;
        }
        if (group.first >= 0) propose_drop(search, &group, probes);
        group = (probe_group){hit.distance > 0 ? i : -1, i, hit, hit, hit.distance, hit.distance};
    }
}
