/* transition.h: a transition is where a straight walk must end: a link, or a border at which the
 * cost of walking changes. Either leads from a segment to a segment, and can be crossed anywhere
 * along its width. */
#ifndef QG_QUERY_TRANSITION_H
#define QG_QUERY_TRANSITION_H

#include "runtime/query/filter.h"

typedef struct qg_transition {
    qg_point from[2], to[2];
    qg_range range;       /* the part of the width that may be used */
    double factor, fixed; /* crossing costs its length times one, plus the other */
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

/* Cells from one side of the whole transition to the other, at its wider end. */
static inline double qg_transition_width(const qg_transition *transition) {
    return sqrt(qg_fmax(qg_plan_distance2(transition->from[0], transition->from[1]),
                        qg_plan_distance2(transition->to[0], transition->to[1])));
}

/* The transition over a link's whole width, by `move`, at the filter's prices. It has no handle. */
qg_transition qg_transition_of_link(const qg_compiled_filter *rules, const qg_link *link,
                                    qg_move move);

/* Writes the transitions by which the rules let an arc be crossed, and returns how many: a jump or
 * a drop may also be a climb. The filter's judge has not been asked yet. */
uint32_t qg_transitions_of_arc(const qg_compiled_filter *rules, const qg_arc *arc,
                               qg_transition transitions[2]);

/* Asks the filter's judge, if it has one, and adds its price. False if it refuses. */
bool qg_transition_judge(const qg_compiled_filter *rules, qg_transition *transition,
                         double cost_so_far);

/* Whether the rules let an arc be crossed at all. Writes one way to do so. */
bool qg_arc_is_open(const qg_compiled_filter *rules, const qg_arc *arc, qg_transition *transition);

/* About where the cheapest way from `before` to `after` crosses, if nothing else is in its way. */
double qg_transition_aim(const qg_transition *transition, qg_point before, qg_point after);

#endif
