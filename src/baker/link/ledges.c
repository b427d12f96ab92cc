/* ledges.c: looking over an edge for ground below. That ground need have no edge of its own there:
 * under an eave or a bridge it is the middle of a polygon.
 *
 * Scouts go straight out from the edge, a few cells apart, rising over whatever can be jumped,
 * until there is mesh to fall to. Neighbours that find the same ground at the same distance make
 * one proposal. */
#include "baker/link/finder.h"

#define SCOUT_SPACING 3.0 /* cells */
#define SAME_DISTANCE 3.0 /* cells by which the scouts of one proposal may differ */

typedef struct scout {
    double distance; /* cells to where it can fall to the mesh, or 0 if nowhere */
    double y;        /* of that mesh */
    uint32_t polygon;
    bool is_free; /* links may both start and end there; otherwise it looks on for ground that is */
} scout;

/* The line along which one scout goes. */
typedef struct trail {
    qg_point start;
    qg_peg first, step;
    int32_t ground,
        highest; /* height units: the feet at the start; as high as they can rise from there */
} trail;

/* False if the body cannot stand at the start, or just behind it. */
static bool lay_trail(const qg_finder *f, const qg_edge *edge, qg_point start, trail *t) {
    *t = (trail){start, qg_peg_of(&f->clearance, start), qg_step_of(edge->out),
                 qg_height_units(f, start.y), 0};
    qg_extent room;
    if (!qg_standing_room(f, qg_blocked_on(&f->clearance, t->first), t->ground, &room) &&
        !qg_standing_room(f, qg_blocked_near(f, qg_moved(start, edge->out, -QG_BULGE)), t->ground,
                          &room))
        return false;
    t->highest = qg_min(room.high, t->ground + f->over + f->config->step);
    return true;
}

/* The top of what is below feet at height `y`, or blocks them, `distance` cells along a trail. */
static inline int32_t top_at(const qg_finder *f, const trail *t, int32_t distance, int32_t y) {
    return qg_stack_top(qg_blocked_on(&f->clearance, qg_peg_after(t->first, t->step, distance)),
                        y - 1);
}

static int32_t farthest_look(const qg_finder *f) {
    return qg_round_down(f->config->can.reach) + 1;
}

/* An edge's view only limits how far off its partners are tried; at this, it no longer does. */
static int32_t full_view(const qg_finder *f) {
    return qg_round_up(f->config->can.reach - QG_VIEW_ERROR);
}

/* Goes on from `distance`, with the feet at `y`, only to lengthen the edge's view. */
static void look_on(const qg_finder *f, qg_edge *edge, const trail *t, int32_t distance,
                    int32_t y) {
    const int32_t full = full_view(f);
    if (edge->view >= full || top_at(f, t, edge->view + 1, y) > t->highest) return;
    for (; distance < full; distance++) {
        y = qg_max(y, top_at(f, t, distance + 1, y));
        if (y > t->highest) break;
    }
    edge->view = qg_max(edge->view, distance);
}

/* Is there mesh under a point of a trail, where the body would fall to height `below`? */
static scout ground_at(const qg_finder *f, qg_point p, int32_t distance, int32_t below) {
    const double height_unit = f->config->scale.height_unit;
    p.y = (below - f->lift / 2.0) * height_unit;
    const qg_surface_point footing =
        qg_find_surface_point(f, p, (f->lift / 2.0 + 2 * QG_HEIGHT_UNITS) * height_unit, QG_NONE);
    if (footing.polygon == QG_NONE) return (scout){0};
    return (scout){
        distance, footing.at.y * height_unit, footing.polygon,
        !(qg_rules_of(f->map, footing.polygon) & (QG_RULE_NO_LANDING | QG_RULE_NO_TAKE_OFF))};
}

static scout send_scout(const qg_finder *f, qg_edge *edge, const trail *t) {
    const qg_extent wanted = {t->ground - f->depth, t->ground - f->config->stride};
    scout found = {0};
    int32_t y = t->ground, distance = 0;
    for (const int32_t farthest = farthest_look(f); distance < farthest && !found.is_free;) {
        const int32_t below = top_at(f, t, distance + 1, y);
        y = qg_max(y, below);
        if (y > t->highest) break;
        distance++;
        if (below >= wanted.high || below < wanted.low) continue;
        const scout s = ground_at(f, qg_moved(t->start, edge->out, distance), distance, below);
        if (s.is_free || found.distance == 0) found = s;
    }
    edge->view = qg_max(edge->view, distance);
    if (found.is_free) look_on(f, edge, t, distance, y);
    return found;
}

/* A window can be one cell wide to the body, so a short view is tried between scouts too. */
static scout scout_at(const qg_finder *f, qg_edge *edge, double at, double spacing) {
    const qg_point start = qg_edge_point(f, edge, at), along = {edge->out.z, 0, -edge->out.x};
    trail t;
    const scout found = lay_trail(f, edge, start, &t) ? send_scout(f, edge, &t) : (scout){0};
    for (int side = -1; side <= 1 && edge->view < full_view(f); side += 2)
        if (lay_trail(f, edge, qg_moved(start, along, side * spacing / 3), &t))
            look_on(f, edge, &t, 0, t.ground);
    return found;
}

typedef struct party { /* neighbouring scouts that agree */
    int32_t first, last;
    scout left, right;
    double nearest, farthest;
} party;

static bool can_join(const qg_finder *f, const party *p, scout s) {
    return s.distance > 0 &&
           qg_fmax(p->farthest, s.distance) - qg_fmin(p->nearest, s.distance) <= SAME_DISTANCE &&
           fabs(s.y - p->right.y) <= (f->config->stride + SCOUT_SPACING * f->config->slope / 2) *
                                         f->config->scale.height_unit;
}

/* The proposal reaches out to the next scouts; lanes that fail there are simply left out. */
static void propose(qg_finder *f, const qg_edge *edge, const party *p, int32_t scouts) {
    const qg_point left = qg_edge_point(f, edge, (p->first - 0.25) / scouts);
    const qg_point right = qg_edge_point(f, edge, (p->last + 1.25) / scouts);
    const double distance = qg_fmin(p->farthest + 0.5, f->config->can.reach - QG_INSET);
    qg_end_segment low = {qg_moved(left, edge->out, distance), qg_moved(right, edge->out, distance),
                          p->left.polygon};
    low.left.y = p->left.y;
    low.right.y = p->right.y;
    qg_try_crossing(f, (qg_proposal){{left, right, edge->polygon}, low, edge->out, edge->length});
}

void qg_propose_drops(qg_finder *f, qg_edge *edge) {
    const int32_t scouts = qg_round_up(edge->length / SCOUT_SPACING);
    party p = {.first = -1};
    for (int32_t i = 0; i <= scouts; i++) {
        const scout s =
            i < scouts ? scout_at(f, edge, (i + 0.5) / scouts, edge->length / scouts) : (scout){0};
        if (p.first >= 0 && can_join(f, &p, s)) {
            p = (party){p.first,
                        i,
                        p.left,
                        s,
                        qg_fmin(p.nearest, s.distance),
                        qg_fmax(p.farthest, s.distance)};
            continue;
        }
        if (p.first >= 0) propose(f, edge, &p, scouts);
        p = (party){s.distance > 0 ? i : -1, i, s, s, s.distance, s.distance};
    }
}
