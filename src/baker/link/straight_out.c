/* straight_out.c: proposes wide links for the long moves. Each long edge looks straight out, and
 * gets one for each move to each island that it sees. */
#include "baker/link/proposals.h"
#include "baker/link/rough_test.h"

#define STRIDE 3.0 /* cells between the places along the line at which a landing is looked for */

#define MAX_AREA 5000.0   /* square cells that a wide proposal has to be swept over */
#define NORMAL_ERROR 0.07 /* the tangent of each step by which a short edge's normal is turned */

#define RUN_UP 1.25  /* body heights from one start to the next, behind the edge */
#define IN_LINE 0.95 /* the least cosine between the normals of two edges that count as one */

enum { MAX_ISLANDS = 8 }; /* that one edge gets such links to */

typedef struct straight_search {
    const qg_link_context *context;
    const qg_open_edge *edge;
    qg_point starts[3];      /* on the edge, and after a short and a long run-up */
    int start_count, run_up; /* the second is the start that was last tried */
    qg_point direction;
    int32_t ceiling;   /* height units; the highest that the feet can rise from any start */
    bool faces_wall;   /* so that no move can start on the edge itself */
    double stopped[3]; /* by start, as qg_may_be_clear() sets it */
    uint32_t islands[MAX_ISLANDS], island_count;
    qg_move_set proposed[MAX_ISLANDS];
    uint32_t last_island; /* of the landing before */
    qg_proposal_list *out;
} straight_search;

/* Finds the start on the edge, and those behind it as far as the mesh goes. */
static void find_starts(straight_search *s) {
    const qg_link_context *context = s->context;
    s->starts[0] = qg_edge_point(context, s->edge, 0.5);
    uint32_t polygon =
        qg_find_polygon(context, s->starts[0], context->height / 2, s->edge->polygon);
    for (s->start_count = 1; s->start_count < 3 && polygon != QG_NONE; s->start_count++) {
        const qg_point last = s->starts[s->start_count - 1];
        qg_point p = qg_moved(last, s->edge->out, -RUN_UP * context->height);
        if (!qg_point_is_in_range(context, p) ||
            qg_surface_walk(context->map, &polygon, last, p) < 1)
            return;
        p.y = qg_height_in(context, polygon, p);
        s->starts[s->start_count] = p;
    }
}

static int32_t highest_ceiling(const straight_search *s) {
    int32_t ceiling = -QG_HEIGHT_LIMIT;
    for (int i = 0; i < s->start_count; i++) {
        const int32_t y = qg_height_units(s->context, s->starts[i].y);
        qg_extent room;
        const bool fits =
            qg_standing_clearance(s->context, qg_blocked_near(s->context, s->starts[i]), y, &room);
        /* An edge may lie in the margin of a wall, where nothing is known of the ceiling. */
        if (fits || s->start_count == 1)
            ceiling = qg_max(ceiling, fits ? room.high : QG_HEIGHT_LIMIT - 1);
    }
    return qg_min(ceiling, QG_HEIGHT_LIMIT / 2);
}

/* Makes a proposal between two points as wide as their edge, within reason. */
static void widen(const straight_search *s, qg_proposal *p) {
    const double widest = qg_fmax(MAX_AREA / qg_proposal_length(p), 4 * s->context->detour);
    const double half = qg_fmin(s->edge->length - 4 * QG_INSET, widest) / 2;
    *p = qg_widened(*p, qg_sideways(s->edge->out), half);
}

/* Returns the mesh that is some cells farther along the line than a landing. */
static qg_surface_point beyond(const straight_search *s, qg_surface_point landing, double cells) {
    const qg_point p = qg_point_from_fixed(s->context->config->scale, landing.at);
    return qg_find_surface_point(s->context, qg_moved(p, s->direction, cells),
                                 s->context->height / 2, landing.polygon);
}

/* Proposes a move to a point on the line, with the shortest run-up, from `least_run_up` on, that
 * the rough test passes. Returns false if there is none, or no mesh is there. */
static bool propose_landing(straight_search *s, uint32_t row, qg_surface_point ground,
                            int least_run_up) {
    const qg_link_context *context = s->context;
    if (ground.polygon == QG_NONE) return false;
    const qg_point to = qg_point_from_fixed(context->config->scale, ground.at);
    for (int i = qg_min(least_run_up, s->start_count - 1); i < s->start_count; i++) {
        s->run_up = i;
        if (!qg_may_be_clear(context, &context->moves[row], s->starts[i], to, &s->stopped[i]))
            continue;
        /* So short a move from the edge is proposed already, perhaps by another tile. */
        if (i == 0 && context->near_moves & qg_both_ways(row) &&
            qg_plan_distance(s->starts[0], to) <
                qg_fmin(context->reach, qg_near_reach(context)) - STRIDE)
            return true;
        qg_proposal p = qg_proposal_between(s->starts[i], s->edge->polygon, to, ground.polygon,
                                            qg_both_ways(row));
        widen(s, &p);
        p.edge_length = s->edge->length;
        return QG_APPEND(context->arena, s->out, p);
    }
    return false;
}

/* Proposes each of `moves` that can reach a landing, unless it already reaches that island. */
static void try_landing(straight_search *s, qg_surface_point to, qg_move_set moves) {
    const qg_link_context *context = s->context;
    const uint32_t polygon = to.polygon;
    const uint32_t island = qg_facts_of(context, polygon)->island;
    if (s->edge->is_border ? qg_facts_of(context, polygon)->area == s->edge->area_beyond
                           : island == s->edge->island)
        return;
    uint32_t slot = 0;
    while (slot < s->island_count && s->islands[slot] != island) slot++;
    if (slot == MAX_ISLANDS) return;
    for (moves &= ~s->proposed[slot]; moves; moves &= moves - 1) {
        const uint32_t row = qg_lowest_bit(moves) / 2;
        /* At the limit of the move's reach, only a landing short of this one may do. The first that
         * passes the rough test often fails the sweep, so ones with more room are proposed too. */
        const bool is_first = s->last_island != island;
        if (!propose_landing(s, row, to, s->faces_wall) &&
            !(is_first && propose_landing(s, row, beyond(s, to, -STRIDE / 2), s->faces_wall)))
            continue;
        const int run_up = s->run_up;
        (void)propose_landing(s, row, beyond(s, to, 2 * STRIDE), run_up);
        /* An arc clears the highest wall when it lands as far behind it as it took off before. */
        for (int i = 1; i <= 2 && run_up > 0; i++)
            (void)propose_landing(s, row, beyond(s, to, RUN_UP * i * context->height), run_up + 1);
        s->islands[slot] = island;
        s->island_count += slot == s->island_count;
        s->proposed[slot] |= qg_both_ways(row);
    }
    s->last_island = island;
}

/* Returns the long moves that can land at a distance and a height from take-off, in empty air. */
static qg_move_set moves_to(const qg_link_context *context, double distance, double up) {
    qg_move_set able = 0;
    for (qg_move_set set = context->long_moves & QG_DOWNWARD_MOVES; set; set &= set - 1) {
        const qg_link_move *move = qg_first_move(context, set);
        if (distance <= move->envelope.farthest && -up <= move->envelope.down &&
            distance <= qg_carry(move, up))
            able |= qg_first_alone(set);
    }
    return able;
}

/* Returns the most that any of a set of moves can do. */
static qg_move_envelope envelope_of(const qg_link_context *context, qg_move_set moves) {
    qg_move_envelope all = {0};
    for (; moves; moves &= moves - 1) {
        const qg_move_envelope e = qg_first_move(context, moves)->envelope;
        all = (qg_move_envelope){qg_fmax(all.farthest, e.farthest), qg_fmax(all.up, e.up),
                                 qg_fmax(all.down, e.down), qg_fmax(all.over, e.over)};
    }
    return all;
}

/* Follows the line for as long as the feet can get along it, and tries each floor that they can
 * come down on. */
static void look_straight_out(straight_search *s, qg_move_envelope most) {
    const qg_link_context *context = s->context;
    const qg_point start = s->starts[0];
    const double unit = context->config->scale.height_unit;
    const int32_t y = qg_height_units(context, start.y),
                  highest = y + qg_height_units(context, most.over);
    qg_extent feet = {y, s->ceiling};
    qg_surface_point last = {.polygon = QG_NONE};
    for (int32_t i = 1; i * STRIDE <= most.farthest; i++) {
        qg_point p = qg_moved(start, s->direction, i * STRIDE);
        const qg_column column = qg_column_near(context, p);
        feet = qg_feet_after_step(context, column.blocked, feet, highest);
        if (feet.low > feet.high) return;
        for (qg_extent_list e = column.solid; i > 1 && e->high <= feet.high; e++) {
            if (e->high < feet.low - context->foot_tolerance) continue;
            p.y = e->high * unit;
            /* A landing half a stride nearer is tried too. */
            const qg_move_set moves = moves_to(context, (i - 0.5) * STRIDE, p.y - start.y);
            if (!moves) continue;
            const bool is_level = qg_abs(e->high - last.at.y) <= context->config->max_rise;
            last = qg_find_surface_point(context, p, context->config->max_rise * unit,
                                         is_level ? last.polygon : QG_NONE);
            if (last.polygon != QG_NONE) try_landing(s, last, moves);
        }
    }
}

/* Returns the length of an edge together with those that carry it straight on in other tiles. */
static double length_across_seams(const qg_open_edges *edges, const qg_open_edge *edge) {
    const uint32_t neighbours[2] = {edge->before, edge->next};
    double length = edge->length;
    for (int i = 0; i < 2; i++) {
        const qg_open_edge *other = neighbours[i] == QG_NONE ? edge : &edges->items[neighbours[i]];
        if (!other->is_ours && qg_plan_dot(other->out, edge->out) > IN_LINE)
            length += other->length;
    }
    return length;
}

void qg_propose_straight_out(const qg_link_context *context, const qg_open_edges *edges,
                             qg_proposal_list *out) {
    const qg_move_envelope most = envelope_of(context, context->long_moves);
    for (uint32_t i = 0; i < edges->count && context->long_moves; i++) {
        const qg_open_edge *edge = &edges->items[i];
        if (!edge->is_ours || length_across_seams(edges, edge) < 0.75 * context->detour) continue;
        straight_search s = {.context = context, .edge = edge, .last_island = QG_NONE, .out = out};
        find_starts(&s);
        s.ceiling = highest_ceiling(&s);
        const int32_t waist = qg_height_units(context, s.starts[0].y + context->height / 2);
        s.faces_wall = qg_extents_overlap(
            qg_blocked_near(context, qg_moved(s.starts[0], edge->out, QG_EDGE_ERROR + 1)), waist,
            waist);
        /* A short edge's normal can be a few degrees off, which is enough to miss a far landing. */
        const int turns = edge->length < 2 * context->detour ? 5 : 1;
        for (int turn = 0; turn < turns && s.island_count == 0; turn++) {
            const int steps = turn & 1 ? (turn + 1) / 2 : -turn / 2;
            const qg_point along = qg_sideways(edge->out);
            s.direction =
                qg_direction((qg_point){0, 0, 0}, qg_moved(edge->out, along, steps * NORMAL_ERROR));
            look_straight_out(&s, most);
        }
    }
}
