/* proposals.c: makes proposals, and runs the search from one edge (edge_search.h). */
#include "baker/link/edge_search.h"

void qg_add_proposal(const qg_edge_search *search, qg_end_segment high, qg_end_segment low,
                     qg_point normal, double edge_length, qg_move_set offered) {
    const qg_link_context *context = search->context;
    const double left = high.left.y - low.left.y, right = high.right.y - low.right.y,
                 error = context->config->abilities.step;
    const double shortest = qg_fmin(qg_distance_ahead(high.left, normal, low.left),
                                    qg_distance_ahead(high.right, normal, low.right));
    qg_move_set moves = qg_moves_in_envelope(
        context, offered, shortest,
        (qg_range){qg_fmin(left, right) - error, qg_fmax(left, right) + error});
    /* Farther off, the long moves are left to long_moves.c, and wall runs to pairs.c. */
    if (shortest > qg_near_reach(context) && offered != search->wall_runs)
        moves &= ~(context->long_moves | search->wall_runs);
    if (moves)
        (void)QG_APPEND(context->arena, search->out,
                        (qg_proposal){high, low, normal, edge_length, moves, false});
}

qg_proposal qg_proposal_between(qg_point from, uint32_t from_polygon, qg_point to,
                                uint32_t to_polygon, qg_move_set set) {
    const qg_end_segment start = {from, from, from_polygon}, end = {to, to, to_polygon};
    if (to.y > from.y)
        return (qg_proposal){end, start, qg_direction(to, from), 0, set & QG_UPWARD_MOVES, true};
    return (qg_proposal){start, end, qg_direction(from, to), 0, set & QG_DOWNWARD_MOVES, true};
}

qg_proposal qg_widened(qg_proposal p, qg_point aside, double cells) {
    qg_end_segment *const ends[2] = {&p.high, &p.low};
    for (int i = 0; i < 2; i++) {
        ends[i]->left = qg_moved(ends[i]->left, aside, -cells);
        ends[i]->right = qg_moved(ends[i]->right, aside, cells);
    }
    return p;
}

void qg_propose_from_edge(const qg_link_context *context, const qg_open_edges *edges,
                          qg_open_edge *edge, qg_proposal_list *out) {
    if (!context->near_moves || qg_is_walled_in(context, edges, edge)) return;
    qg_edge_search search = {
        .context = context,
        .edges = edges,
        .edge = edge,
        .out = out,
        .climbs = qg_moves_with_tracks(context, context->near_moves, QG_LINK_OVER),
        .wall_runs = qg_moves_with_tracks(context, context->near_moves, QG_LINK_WALL_RUN)};
    qg_propose_drops(&search);
    for (uint32_t k = edge->first_partner; k < edge->end_partner; k++)
        qg_propose_pair(&search, &edges->items[edges->partners.items[k]]);
}
