/* transition.c: turns the arcs of the mesh into transitions (transition.h) under a filter, which
 * can forbid a move, narrow the usable width, and set the price. */
#include "runtime/query/transition.h"

#include "runtime/moves/traversal.h"

qg_transition qg_transition_of_link(const qg_compiled_filter *filter, const qg_link *link,
                                    qg_move move) {
    const qg_scale scale = filter->access.map->scale;
    return (qg_transition){
        .from = {qg_point_from_fixed(scale, link->from[0]),
                 qg_point_from_fixed(scale, link->from[1])},
        .to = {qg_point_from_fixed(scale, link->to[0]), qg_point_from_fixed(scale, link->to[1])},
        .range = {0, 1},
        .factor = filter->source.move_factor[move],
        .fixed = ((double)filter->source.move_penalty[move] + (double)link->cost) / scale.cell +
                 (double)filter->source.move_factor[move] *
                     qg_link_extra_length(link, move, scale, &filter->abilities),
        .move = move};
}

qg_range qg_usable_range(const qg_compiled_filter *filter, const qg_link *link, qg_move move) {
    const qg_scale scale = filter->access.map->scale;
    const qg_range range = qg_link_range(link, move, scale, &filter->abilities);
    if (!(filter->source.options & QG_PARABOLAS_ONLY) || qg_is_climb(move) ||
        qg_is_hand_placed(move))
        return range;
    return qg_range_overlap(range, qg_link_parabola_range(link, scale, &filter->abilities));
}

/* Writes a transition for each part of an arc's width that can be crossed by `move`, and returns
 * how many there are. */
static uint32_t open_transitions(const qg_compiled_filter *filter, const qg_arc *arc, qg_move move,
                                 qg_transition *transitions) {
    if (!(filter->moves & QG_MOVE_BIT(move))) return 0;
    /* The arc's range holds for its own move at the baked abilities. Anything else may narrow
     * it. */
    qg_range range = {arc->low, arc->high};
    if (filter->abilities_reduced || move != arc->link->kind ||
        filter->source.options & QG_PARABOLAS_ONLY)
        range = qg_range_overlap(range, qg_usable_range(filter, arc->link, move));
    if (range.low > range.high) return 0;
    const qg_open_parts open =
        qg_parts_clear_of_doors(&filter->access, arc->link, move, &filter->abilities, range);
    for (uint32_t i = 0; i < open.count; i++) {
        transitions[i] = qg_transition_of_link(filter, arc->link, move);
        transitions[i].range = open.ranges[i];
        transitions[i].link = qg_world_link_handle(filter->access.world, arc);
    }
    return open.count;
}

/* True if climbing could add nothing to `jump`, the transition of an arc's own kind. */
static bool dominates_climb(const qg_filter *filter, const qg_arc *arc, const qg_transition *jump,
                            qg_move climb) {
    return !filter->judge_link && filter->stamina == 0 && jump->range.low <= (double)arc->low &&
           jump->range.high >= (double)arc->high &&
           filter->move_factor[jump->move] <= filter->move_factor[climb] &&
           filter->move_penalty[jump->move] <= filter->move_penalty[climb];
}

uint32_t qg_transitions_of_arc(const qg_compiled_filter *filter, const qg_arc *arc,
                               qg_transition transitions[QG_MAX_TRANSITIONS]) {
    if (!qg_is_open(&filter->access, arc->to) ||
        qg_is_switched_off(&filter->access.world->links_off, arc->link->user_id))
        return 0;
    const uint32_t count = open_transitions(filter, arc, arc->link->kind, &transitions[0]);
    const qg_move climb = qg_link_other_move(arc->link);
    if (count > 0 && dominates_climb(&filter->source, arc, &transitions[0], climb)) return count;
    return count + open_transitions(filter, arc, climb, &transitions[count]);
}

bool qg_transition_judge(const qg_compiled_filter *filter, qg_transition *transition,
                         double cost_so_far) {
    if (!filter->source.judge_link) return true;
    const qg_scale scale = filter->access.map->scale;
    const double middle = (transition->range.low + transition->range.high) / 2;
    const qg_link_offer offer = {
        .struct_size = sizeof offer,
        .move = transition->move,
        .link = transition->link,
        .user_id = qg_world_link(filter->access.world, transition->link)->user_id,
        .from = qg_point_to_metres(scale, qg_transition_from(transition, middle)),
        .to = qg_point_to_metres(scale, qg_transition_to(transition, middle)),
        .cost_so_far = (float)(cost_so_far * scale.cell)};
    const float price = filter->source.judge_link(filter->source.user, &offer);
    if (!(price >= 0 && isfinite(price))) return false;
    transition->fixed += (double)price / scale.cell;
    return true;
}

bool qg_arc_is_open(const qg_compiled_filter *filter, const qg_arc *arc,
                    qg_transition *transition) {
    qg_transition transitions[QG_MAX_TRANSITIONS];
    const uint32_t count = qg_transitions_of_arc(filter, arc, transitions);
    for (uint32_t i = 0; i < count; i++) {
        *transition = transitions[i];
        if (qg_transition_judge(filter, transition, 0)) return true;
    }
    return false;
}

/* A point attracts the crossing toward its own projection on the segment, the more strongly the
 * nearer it is. */
typedef struct attraction {
    double toward, strength;
} attraction;

static attraction attraction_of(const qg_point segment[2], qg_point p) {
    const qg_point a = segment[0], b = segment[1];
    const double length2 = qg_plan_distance2(a, b);
    if (length2 == 0) return (attraction){0, 0};
    const double along = (p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z);
    return (attraction){along / length2,
                        length2 / (fabs(qg_signed_area2(a, b, p)) + 1e-6 * length2)};
}

double qg_transition_guess_crossing(const qg_transition *transition, qg_point before,
                                    qg_point after) {
    /* Imagine the transition cut out, and its two segments pushed together. The best path is then a
     * straight line, which crosses at this weighted mean. That is exact if the segments are equally
     * long and every crossing costs the same. */
    const attraction a = attraction_of(transition->from, before),
                     b = attraction_of(transition->to, after);
    const double sum = a.strength + b.strength;
    const double across = sum > 0 ? (a.toward * a.strength + b.toward * b.strength) / sum : 0;
    return qg_clamp(across, transition->range.low, transition->range.high);
}
