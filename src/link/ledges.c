/* ledges.c: looking over an edge for ground below. That ground need have no edge of its own there:
 * under an eave or a bridge it is the middle of a polygon.
 *
 * Scouts go straight out from the edge, a few cells apart, rising over whatever can be jumped,
 * until there is mesh to fall to. Neighbours that find the same ground at the same distance make
 * one proposal. */
#include "link/finder.h"

#define SCOUT_SPACING 3.0 /* cells */
#define SAME_DISTANCE 3.0 /* cells by which the scouts of one proposal may differ */

typedef struct scout {
    double distance; /* cells to where it can fall to the mesh, or 0 if nowhere */
    double y;        /* of that mesh */
    uint32_t polygon;
    bool is_free; /* links may both start and end there; otherwise it looks on for ground that is */
} scout;

/* Raises feet at height `y` out of whatever blocks them, and gives the top of what is below. */
static int32_t pass_over(qg_stack blocked, int32_t *y) {
    const int32_t top = qg_stack_top(blocked, *y - 1);
    *y = qg_max(*y, top);
    return top;
}

/* An edge's view only limits how far off its partners are tried, and no longer does even that. */
static bool sees_all(const qg_finder *f, const qg_edge *edge) {
    return edge->view + QG_VIEW_ERROR >= f->m->can.reach;
}

static scout send_scout(const qg_finder *f, qg_edge *edge, qg_point start, bool seeks_ground) {
    const int32_t ground = qg_ticks(f, start.y);
    scout found = {0};
    qg_extent room;
    if (!qg_standing_room(f, qg_blocked_near(f, start), ground, &room) &&
        !qg_standing_room(f, qg_blocked_near(f, qg_moved(start, edge->out, -QG_BULGE)), ground,
                          &room))
        return found;
    const int32_t highest = qg_min(room.high, ground + f->over + f->m->step);
    int32_t y = ground;
    for (int32_t distance = 1; distance <= f->m->can.reach + 1; distance++) {
        qg_point p = qg_moved(start, edge->out, distance);
        const int32_t below = pass_over(qg_blocked_near(f, p), &y);
        if (y > highest) break;
        edge->view = qg_most(edge->view, distance);
        if (!seeks_ground || found.is_free) {
            if (sees_all(f, edge)) break;
            continue;
        }
        if (below >= ground - f->m->stride || below < ground - f->depth) continue;
        p.y = (below - f->lift / 2.0) * f->m->scale.tick;
        const qg_stance footing =
            qg_find_footing(f, p, (f->lift / 2.0 + 2 * QG_TICKS) * f->m->scale.tick, QG_NONE);
        if (footing.polygon == QG_NONE) continue;
        const bool is_free =
            !(qg_rules_of(f->map, footing.polygon) & (QG_NO_LANDING | QG_NO_TAKE_OFF));
        if (is_free || found.distance == 0)
            found = (scout){distance, footing.at.y * f->m->scale.tick, footing.polygon, is_free};
    }
    return found;
}

/* A window can be one cell wide to the body. Where the view is short, look between the scouts too.
 */
static scout scout_at(const qg_finder *f, qg_edge *edge, double t, double spacing) {
    const qg_point start = qg_edge_point(f, edge, t), along = {edge->out.z, 0, -edge->out.x};
    const scout found = send_scout(f, edge, start, true);
    for (int side = -1; side <= 1 && !sees_all(f, edge); side += 2)
        (void)send_scout(f, edge, qg_moved(start, along, side * spacing / 3), false);
    return found;
}

typedef struct party { /* neighbouring scouts that agree */
    int32_t first, last;
    scout left, right;
    double nearest, farthest;
} party;

static bool can_join(const qg_finder *f, const party *p, scout s) {
    return s.distance > 0 &&
           qg_most(p->farthest, s.distance) - qg_least(p->nearest, s.distance) <= SAME_DISTANCE &&
           fabs(s.y - p->right.y) <=
               (f->m->stride + SCOUT_SPACING * f->m->slope / 2) * f->m->scale.tick;
}

/* The proposal reaches out to the next scouts; lanes that fail there are simply left out. */
static void propose(qg_finder *f, const qg_edge *edge, const party *p, int32_t scouts) {
    const qg_point left = qg_edge_point(f, edge, (p->first - 0.25) / scouts);
    const qg_point right = qg_edge_point(f, edge, (p->last + 1.25) / scouts);
    const double distance = qg_least(p->farthest + 0.5, f->m->can.reach - QG_INSET);
    qg_bank low = {qg_moved(left, edge->out, distance), qg_moved(right, edge->out, distance),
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
                        qg_least(p.nearest, s.distance),
                        qg_most(p.farthest, s.distance)};
            continue;
        }
        if (p.first >= 0) propose(f, edge, &p, scouts);
        p = (party){s.distance > 0 ? i : -1, i, s, s, s.distance, s.distance};
    }
}
