/* transition.h: a transition is a place where a straight walk must end: a link, or a border at
 * which the cost of walking changes. Both lead from one segment to another, which for a border are
 * the same, so the search treats them alike. A transition can be crossed anywhere along its width,
 * and `across` says where, from 0 to 1. */
#ifndef QG_QUERY_TRANSITION_H
#define QG_QUERY_TRANSITION_H

#include "runtime/query/doors.h"

typedef struct qg_transition {
    qg_point from[2], to[2];
    qg_range range;       /* the part of the width that may be used */
    double factor, fixed; /* a crossing costs factor * length + fixed */
    qg_link_id link;      /* 0 at a border */
    qg_move move;
} qg_transition;

static inline qg_point qg_transition_from(const qg_transition *transition, double across) {
    return qg_lerp(transition->from[0], transition->from[1], across);
}

static inline qg_point qg_transition_to(const qg_transition *transition, double across) {
    return qg_lerp(transition->to[0], transition->to[1], across);
}

static inline double qg_transition_cost(const qg_transition *transition, double across) {
    return transition->fixed +
           transition->factor * qg_distance(qg_transition_from(transition, across),
                                            qg_transition_to(transition, across));
}

/* Returns the width of the whole transition at its wider end, in cells. */
static inline double qg_transition_width(const qg_transition *transition) {
    return sqrt(qg_fmax(qg_plan_distance2(transition->from[0], transition->from[1]),
                        qg_plan_distance2(transition->to[0], transition->to[1])));
}

/* Returns the border that lies along a portal of one of `tile`'s polygons. */
static inline qg_transition qg_transition_of_portal(const qg_tile *tile, const qg_portal *portal) {
    const qg_point left = qg_tile_point(tile, portal->bx, portal->bz);
    const qg_point right = qg_tile_point(tile, portal->ax, portal->az);
    return (qg_transition){.from = {left, right}, .to = {left, right}, .range = {0, 1}};
}

/* Returns the transition over a link's whole width, by `move`, at the filter's prices. Its `link`
 * is left 0. */
qg_transition qg_transition_of_link(const qg_compiled_filter *filter, const qg_link *link,
                                    qg_move move);

/* Returns the part of a link's width that the filter's abilities and options allow `move`. */
qg_range qg_usable_range(const qg_compiled_filter *filter, const qg_link *link, qg_move move);

enum { QG_MAX_TRANSITIONS = 2 * QG_MAX_OPEN_PARTS };

/* Writes the transitions by which the filter lets an arc be crossed, and returns how many there
 * are. There can be several, because a jump or a drop may also be climbed, and a shut door may
 * cut the width in two. It does not call `judge_link`. */
uint32_t qg_transitions_of_arc(const qg_compiled_filter *filter, const qg_arc *arc,
                               qg_transition transitions[QG_MAX_TRANSITIONS]);

/* Calls the filter's `judge_link`, if it has one, and adds the price that it returns. Returns false
 * if it refuses the link. */
bool qg_transition_judge(const qg_compiled_filter *filter, qg_transition *transition,
                         double cost_so_far);

/* True if the filter, with its `judge_link`, lets an arc be crossed at all. It then writes one way
 * to do so. */
bool qg_arc_is_open(const qg_compiled_filter *filter, const qg_arc *arc, qg_transition *transition);

/* Estimates the `across` at which the cheapest path from `before` to `after` crosses, if nothing
 * else is in its way. */
double qg_transition_guess_crossing(const qg_transition *transition, qg_point before,
                                    qg_point after);

#endif
