/* reach_search.c: the two floods of reach_search.h. A tile knows only the edges that leave it, so
 * the backward flood first reverses those of every tile that may lead into the one it is in. */
#include "runtime/path/reach_search.h"

enum { UNREACHED, FORWARD, BACKWARD };

/* Most goals can be reached, and the forward flood then finds them alone in a few steps for each
 * tile on the way. It gets that many before the backward flood starts. */
enum { HEAD_START = 8, HEAD_START_PER_TILE = 3 };

/* Returns the visit to the tile of polygon `id`, with its pieces listed, or QG_NONE if memory runs
 * out. */
static uint32_t enter_tile(qg_reach_search *state, uint32_t id) {
    const uint32_t index = qg_visit_tile(state->graph, id);
    if (index == QG_NONE) return QG_NONE;
    qg_tile_visit *visit = &state->graph->visits.items[index];
    if (visit->first_piece != QG_NONE) return index;
    if (!QG_RESERVE(state->graph->memory, &state->pieces, visit->tile->piece_count)) return QG_NONE;
    visit->first_piece = state->pieces.count;
    for (uint32_t i = 0; i < visit->tile->piece_count; i++)
        state->pieces.items[state->pieces.count++] = (qg_piece_state){index, QG_NONE, UNREACHED};
    return index;
}

static uint32_t piece_in(const qg_tile_visit *visit, uint32_t id) {
    return visit->first_piece + visit->tile->piece[id - visit->first_id];
}

/* Returns the piece of polygon `id`, or QG_NONE if memory runs out. */
static uint32_t piece_of(qg_reach_search *state, uint32_t id) {
    const uint32_t visit = enter_tile(state, id);
    return visit == QG_NONE ? QG_NONE : piece_in(&state->graph->visits.items[visit], id);
}

/* Marks a piece for one flood, and returns true if no flood had come to it. */
static bool claim(qg_reach_search *state, uint32_t piece, uint32_t flood) {
    if (piece == QG_NONE) return false;
    uint32_t *mark = &state->pieces.items[piece].flood;
    if (*mark != UNREACHED) {
        state->have_met |= *mark != flood;
        return false;
    }
    *mark = flood;
    return true;
}

/* ---- Forward ---- */

static void reach_forward(qg_reach_search *state, uint32_t id) {
    const uint32_t piece = piece_of(state, id);
    if (!claim(state, piece, FORWARD) || !QG_RESERVE(state->graph->memory, &state->forward.heap, 1))
        return;
    const int half = QG_TILE_CELLS * QG_SUBCELLS / 2;
    const qg_tile *tile = qg_instance_of(state->graph->filter->access.map, id)->tile;
    const double distance2 = qg_plan_distance2(qg_tile_point(tile, half, half), state->heading);
    qg_open_list_push(&state->forward, (qg_search_task){distance2, piece, 0});
}

static void step_forward(qg_reach_search *state) {
    const uint32_t piece = qg_open_list_pop(&state->forward).node;
    const qg_tile_visit visit = state->graph->visits.items[state->pieces.items[piece].visit];
    const qg_graph_piece *own = &visit.tile->pieces[piece - visit.first_piece];
    for (int group = 0; group < QG_EXIT_GROUPS; group++)
        for (uint32_t i = own[0].first_exit[group]; i < own[1].first_exit[group]; i++)
            reach_forward(state, visit.tile->exits[i].to);
}

/* ---- Backward ---- */

/* Enters each edge that leaves a tile in the list of the piece that it leads to. */
static void reverse_edges(qg_reach_search *state, const qg_tile_instance *instance) {
    if (!instance || instance->totals.polygon_count == 0) return;
    const uint32_t index = enter_tile(state, instance->first_id);
    if (index == QG_NONE || state->graph->visits.items[index].edges_reversed) return;
    state->graph->visits.items[index].edges_reversed = true;
    const qg_tile_visit visit = state->graph->visits.items[index];
    for (uint32_t i = 0; i < visit.tile->exit_count; i++) {
        const uint32_t to = piece_of(state, visit.tile->exits[i].to);
        if (to == QG_NONE) return;
        const qg_piece_source source = {piece_in(&visit, visit.tile->exits[i].from),
                                        state->pieces.items[to].first_source};
        if (!QG_APPEND(state->graph->memory, &state->sources, source)) return;
        state->pieces.items[to].first_source = state->sources.count - 1;
    }
}

static void reverse_edges_within(qg_reach_search *state, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            reverse_edges(state, qg_map_instance_at(state->graph->filter->access.map, x, z));
}

/* Reverses the edges of every tile from which a walk or a link may lead into `tile`. */
static void list_entrances(qg_reach_search *state, const qg_tile *tile) {
    const qg_compiled_filter *filter = state->graph->filter;
    const qg_snapshot *world = filter->access.world;
    const qg_map *map = world->map;
    const int32_t reach = filter->moves != 0 ? qg_max(map->link_reach, 1) : 1;
    reverse_edges_within(state, qg_bounds_around(tile->x, tile->z, reach));
    if (filter->moves == 0) return;
    /* Hand-placed and added links may come from any distance. */
    for (uint32_t i = 0; i < map->hand_link_count; i++) {
        const qg_link *link = &map->hand_links[i];
        if (qg_bounds_meet(qg_tiles_under(link->to), qg_bounds_around(tile->x, tile->z, 0)))
            reverse_edges_within(state, qg_tiles_under(link->from));
    }
    for (uint32_t i = 0; i < world->arcs.count; i++)
        if (qg_instance_of(map, world->arcs.items[i].to)->tile == tile)
            reverse_edges(state, qg_instance_of(map, (uint32_t)world->arc_sources.items[i]));
}

static void reach_backward(qg_reach_search *state, uint32_t piece) {
    if (claim(state, piece, BACKWARD))
        (void)QG_APPEND(state->graph->memory, &state->backward, piece);
}

static void step_backward(qg_reach_search *state) {
    const uint32_t piece = state->backward.items[state->backward_done++];
    qg_tile_visit *visit = &state->graph->visits.items[state->pieces.items[piece].visit];
    if (!visit->entrances_listed) {
        visit->entrances_listed = true;
        list_entrances(state,
                       qg_instance_of(state->graph->filter->access.map, visit->first_id)->tile);
    }
    for (uint32_t i = state->pieces.items[piece].first_source; i != QG_NONE;
         i = state->sources.items[i].next)
        reach_backward(state, state->sources.items[i].piece);
}

/* ---- Questions ---- */

void qg_reach_search_start(qg_reach_search *state, qg_tile_graph *graph, qg_place start,
                           qg_point heading) {
    state->graph = graph;
    state->heading = heading;
    state->head_start =
        HEAD_START +
        HEAD_START_PER_TILE * (uint32_t)(qg_plan_distance(start.at, heading) / QG_TILE_CELLS);
    state->have_met = false;
    state->pieces.count = state->sources.count = state->forward.heap.count = 0;
    state->backward.count = state->backward_done = 0;
    reach_forward(state, start.id);
}

void qg_reach_search_ask(qg_reach_search *state, uint32_t id) {
    reach_backward(state, piece_of(state, id));
}

uint32_t qg_reach_search_advance(qg_reach_search *state) {
    step_forward(state);
    if (state->head_start > 0) {
        state->head_start--;
        return 1;
    }
    if (qg_reach_search_has_answer(state)) return 1;
    step_backward(state);
    return 2;
}

bool qg_reach_search_rules_out(const qg_reach_search *state, uint32_t id) {
    const qg_tile_graph *graph = state->graph;
    const uint32_t index =
        qg_find_visit(graph, qg_instance_of(graph->filter->access.map, id)->first_id);
    const uint32_t flood =
        index == QG_NONE ? UNREACHED
                         : state->pieces.items[piece_in(&graph->visits.items[index], id)].flood;
    return state->forward.heap.count == 0 ? flood != FORWARD : flood == BACKWARD;
}

qg_bounds qg_reach_search_bounds(const qg_reach_search *state, qg_bounds known) {
    if (state->forward.heap.count > 0) return known;
    qg_bounds bounds = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < state->pieces.count; i++) {
        const qg_piece_state *piece = &state->pieces.items[i];
        if (piece->flood != FORWARD) continue;
        const qg_tile_instance *instance = qg_instance_of(
            state->graph->filter->access.map, state->graph->visits.items[piece->visit].first_id);
        bounds = qg_bounds_join(bounds, instance->totals.bounds);
    }
    return bounds;
}
