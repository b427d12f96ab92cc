/* gate.h: a gate is where a straight walk must end: a link, or a border at which the cost of
 * walking changes. Either leads from a segment to a segment, and can be crossed anywhere along its
 * width. */
#ifndef QG_GATE_H
#define QG_GATE_H

#include "query/rules.h"

typedef struct qg_gate {
    qg_point from[2], to[2];
    qg_range range;       /* the part of the width that may be used */
    double factor, fixed; /* crossing costs its length times one, plus the other */
    qg_link_id link;      /* 0 at a border */
    qg_move move;
} qg_gate;

static inline qg_point qg_gate_from(const qg_gate *gate, double across) {
    return qg_lerp(gate->from[0], gate->from[1], across);
}

static inline qg_point qg_gate_to(const qg_gate *gate, double across) {
    return qg_lerp(gate->to[0], gate->to[1], across);
}

static inline double qg_gate_cost(const qg_gate *gate, double across) {
    return gate->fixed +
           gate->factor * qg_distance(qg_gate_from(gate, across), qg_gate_to(gate, across));
}

/* Cells from one side of the whole gate to the other, at its wider end. */
static inline double qg_gate_width(const qg_gate *gate) {
    return sqrt(qg_most(qg_plan_distance2(gate->from[0], gate->from[1]),
                        qg_plan_distance2(gate->to[0], gate->to[1])));
}

/* The gate over a link's whole width, by `move`, at the filter's prices. It has no handle. */
qg_gate qg_gate_of_link(const qg_rules *rules, const qg_link *link, qg_move move);

/* Writes the gates by which the rules let an arc be crossed, and returns how many: a jump or a drop
 * may also be a climb. The filter's judge has not been asked yet. */
uint32_t qg_gates_of_arc(const qg_rules *rules, const qg_arc *arc, qg_gate gates[2]);

/* Asks the filter's judge, if it has one, and adds its price. False if it refuses. */
bool qg_gate_judge(const qg_rules *rules, qg_gate *gate, double cost_so_far);

/* Whether the rules let an arc be crossed at all. Writes one way to do so. */
bool qg_arc_is_open(const qg_rules *rules, const qg_arc *arc, qg_gate *gate);

/* About where the cheapest way from `before` to `after` crosses, if nothing else is in its way. */
double qg_gate_aim(const qg_gate *gate, qg_point before, qg_point after);

#endif
