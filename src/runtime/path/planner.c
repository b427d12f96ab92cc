/* planner.c: the stages of planner.h, and the moves from one to the next. */
#include "runtime/path/planner.h"

#include "runtime/path/stamina.h"

/* A trip is short if it costs no more than a walk of SHORT_TRIP, and its ends are close if they are
 * less than CLOSE_ENDS apart. Both are in metres, and grow with cells that are wider than
 * USUAL_CELL, as the errors of the tile graph do. */
#define SHORT_TRIP 200.0
#define CLOSE_ENDS 50.0
#define USUAL_CELL 0.2

/* With this many arcs for each polygon, as in rubble, the tile graph is no smaller than the mesh,
 * and is not used. */
enum { MANY_ARCS = 6 };

/* The tile graph does not serve a path over ground that costs this many times the ordinary. A
 * stride of that is worth a long detour, and the graph's exits are several strides apart. */
#define VERY_DEAR 16.0

/* Looking at this many polygons for the nearest point takes about as long as one step. */
enum { POLYGONS_PER_STEP = 8 };

enum { SCRATCH_BLOCK = 32 * 1024 };

void qg_planner_init(qg_planner *planner, qg_search *search, qg_sparse_set *sccs) {
    planner->search = planner->graph_search.search = search;
    planner->sccs = sccs;
    planner->graph.memory = search->memory;
    planner->graph.scratch = qg_arena_make(&search->memory->allocator, SCRATCH_BLOCK);
    planner->graph_search.vertex_memory = planner->graph_search.task_memory =
        qg_arena_make(&search->memory->allocator, 0);
    planner->graph_search.graph = &planner->graph;
    planner->graph_search.discs = &planner->discs;
}

void qg_planner_reset(qg_planner *planner) {
    qg_tile_graph_reset(&planner->graph);
    planner->graph.filter = &planner->search->filter;
}

void qg_planner_release(qg_planner *planner) {
    qg_tile_graph_reset(&planner->graph);
    qg_arena_release(&planner->graph.scratch);
    qg_arena_release(&planner->graph_search.vertex_memory);
    qg_arena_release(&planner->graph_search.task_memory);
}

/* True if whether a link is open, or what it costs, can depend on more than the tile graph knows.
 * The graph's path then stands only if passes_judge_and_stamina() says so. */
static bool graph_is_only_a_bound(const qg_compiled_filter *filter) {
    return filter->source.judge_link != NULL || qg_has_stamina(filter);
}

/* ---- Choosing the search ----
 *
 * The choice reads only the map, the filter and the trip. It must never read the cache. */

/* Converts one of the lengths above to cells. */
static double in_cells(const qg_compiled_filter *filter, double metres) {
    return metres / qg_fmin(filter->access.map->scale.cell, USUAL_CELL);
}

/* True if the tile graph serves long trips under a filter. A character that cannot use all of the
 * map's links has a smaller graph, which is worth having even in rubble. */
static bool uses_graph(const qg_compiled_filter *filter) {
    const qg_connectivity *connectivity = filter->access.world->connectivity;
    const bool is_fully_able =
        !filter->abilities_reduced && (connectivity->found_moves & ~filter->moves) == 0;
    const bool has_many_arcs =
        connectivity->arc_count >= (uint64_t)MANY_ARCS * connectivity->polygon_count;
    return qg_is_large_map(connectivity) && !(is_fully_able && has_many_arcs);
}

/* True if the start is close to a goal that has a target. The funnel search then finds the path,
 * however roundabout it is. */
static bool has_close_ends(const qg_search *search) {
    const double close = in_cells(&search->filter, CLOSE_ENDS);
    for (uint32_t i = 0; !search->is_partial && i < search->targets.count; i++)
        if (qg_plan_distance2(search->goals.items[search->targets.items[i].goal].at,
                              search->start.at) < close * close)
            return true;
    return false;
}

/* ---- Finding the path ---- */

/* Sets the heuristic's island cost, if every target is on one island. */
static void set_island_cost(qg_search *search) {
    const qg_compiled_filter *filter = &search->filter;
    const qg_search_target *targets = search->targets.items;
    if (filter->moves == 0) return;
    const uint32_t island = qg_island_of(filter->access.map, targets[0].place.id);
    for (uint32_t i = 1; i < search->targets.count; i++)
        if (qg_island_of(filter->access.map, targets[i].place.id) != island) return;
    qg_heuristic_set_island(&search->heuristic, filter, island);
}

/* Starts the funnel search, which is to give up if the trip costs more than `limit`. */
static void start_funnels(qg_planner *planner, double limit) {
    qg_search *search = planner->search;
    const bool has_max_cost = search->filter.max_cost < HUGE_VAL;
    planner->stage = QG_PLAN_FUNNELS;
    qg_search_restart(search);
    qg_heuristic_choose(&search->heuristic, &planner->discs, limit, HUGE_VAL);
    if (!has_max_cost) set_island_cost(search);
    search->give_up_cost = limit;
    search->estimates_bound_fallback =
        has_max_cost && !search->is_partial && planner->discs.goal_count == search->goals.count;
    qg_search_add_root(search, search->start, 0);
}

/* Starts the funnel search for the first time, or again with a higher limit. A search that tracks
 * stamina is much slower, and the budget often makes no difference. So this first try ignores it,
 * provided that nothing else can keep the search from its target. */
static void start_first_try(qg_planner *planner, double limit) {
    const qg_compiled_filter *filter = &planner->search->filter;
    start_funnels(planner, limit);
    planner->search->ignores_stamina =
        qg_has_stamina(filter) && !filter->source.judge_link && filter->max_cost == HUGE_VAL;
}

/* Starts the search for a trip that is known not to be short. */
static void start_long_trip(qg_planner *planner) {
    if (has_close_ends(planner->search)) {
        start_first_try(planner, HUGE_VAL);
    } else {
        planner->stage = QG_PLAN_GRAPH;
        qg_graph_search_start(&planner->graph_search);
    }
}

/* Lists the goal discs (goal_discs.h), from which both searches make their heuristics. */
static void list_discs(qg_planner *planner) {
    const qg_search *search = planner->search;
    const qg_search_target *targets = search->targets.items;
    planner->discs.list.count = 0;
    if (search->is_partial)
        qg_goal_discs_add_goal(&planner->discs, targets[0].place.at, 0, search->memory);
    /* The targets of one goal are consecutive. */
    for (uint32_t i = 0; !search->is_partial && i < search->targets.count; i++)
        if (i == 0 || targets[i].goal != targets[i - 1].goal)
            qg_goal_discs_add_goal(&planner->discs, search->goals.items[targets[i].goal].at,
                                   search->filter.goal_radius, search->memory);
    if (search->memory->failed) return;
    qg_goal_discs_finish(&planner->discs, &search->filter, search->start.at,
                         in_cells(&search->filter, SHORT_TRIP), search->memory);
}

/* Starts the search for a path, now that the targets are final. */
static void start_path(qg_planner *planner) {
    qg_search *search = planner->search;
    const qg_compiled_filter *filter = &search->filter;
    list_discs(planner);
    if (search->memory->failed) return;
    search->target_is_reachable = !graph_is_only_a_bound(filter) && filter->max_cost == HUGE_VAL;
    const double limit = in_cells(&planner->search->filter, SHORT_TRIP) * planner->discs.rate;
    if (planner->never_uses_graph || !uses_graph(filter) ||
        filter->max_cost < qg_fmax(limit, planner->discs.from_start))
        start_first_try(planner, HUGE_VAL);
    else if (planner->discs.from_start <= limit)
        start_first_try(planner, limit);
    else
        start_long_trip(planner);
}

/* Starts the search again, with stamina, if the path of the first try needs a rest. */
static void check_first_try(qg_planner *planner) {
    qg_search *search = planner->search;
    qg_bend_list *bends = &planner->taut.bends;
    bends->count = 0;
    if (qg_route_read(&planner->trial, search) &&
        QG_RESERVE(search->memory, bends, 2 * (size_t)planner->trial.polygons.count + 1) &&
        !qg_route_needs_no_rest(&planner->trial, &search->filter, bends))
        start_funnels(planner, HUGE_VAL);
}

/* True if the filter's `judge_link` takes every link of the graph's path at no extra cost, and its
 * stamina lasts. Either can only make other paths dearer, so this one is then as good with them as
 * without. */
static bool passes_judge_and_stamina(qg_planner *planner) {
    const qg_compiled_filter *filter = &planner->search->filter;
    qg_arena *memory = planner->search->memory;
    qg_route *route = &planner->trial;
    qg_bend_list *bends = &planner->taut.bends;
    if (!qg_graph_search_read_route(&planner->graph_search, route) ||
        !qg_route_straighten(route, filter, &planner->taut, memory))
        return false;
    double cost = 0;
    for (uint32_t i = 0; i < route->crossings.count; i++) {
        const qg_route_span walk = qg_route_stretch(route, i);
        const qg_route_crossing *crossing = &route->crossings.items[i];
        qg_transition judged = crossing->transition;
        bends->count = 0;
        if (!QG_RESERVE(memory, bends, 2 * (size_t)route->polygons.count)) return false;
        const qg_funnel funnel = qg_funnel_through(bends, filter->access.map, route->polygons.items,
                                                   walk.first, walk.last, walk.from);
        cost += qg_rate_of(filter, route->polygons.items[walk.last]) *
                qg_funnel_cost(bends->items, funnel, 1, walk.to);
        if (judged.link != 0 && (!qg_transition_judge(filter, &judged, cost) ||
                                 judged.fixed > crossing->transition.fixed))
            return false;
        cost += qg_transition_cost(&judged, crossing->across);
    }
    return !qg_has_stamina(filter) || qg_route_needs_no_rest(route, filter, bends);
}

/* True if the graph's path keeps off very dear ground. */
static bool avoids_dear_ground(qg_planner *planner) {
    const qg_compiled_filter *filter = &planner->search->filter;
    const double dear = VERY_DEAR * qg_fmax(planner->discs.rate, filter->source.area_cost[0]);
    bool is_any_dear = false;
    for (uint64_t areas = filter->access.world->connectivity->areas; areas; areas &= areas - 1)
        is_any_dear |= filter->source.area_cost[qg_lowest_bit(areas)] >= dear;
    if (!is_any_dear) return true;
    if (!qg_graph_search_read_route(&planner->graph_search, &planner->trial)) return false;
    for (uint32_t i = 0; i < planner->trial.polygons.count; i++)
        if (qg_rate_of(filter, planner->trial.polygons.items[i]) >= dear) return false;
    return true;
}

/* A search that had to do without landmarks works on them for as long as it worked itself. So they
 * can at worst double its time, and come only to the filters that are much used. */
static void work_on_landmarks(qg_tile_graph *graph, uint32_t work) {
    const uint64_t end = graph->work + work;
    for (uint32_t demand = work; graph->work++ < end; demand = 0)
        if (qg_advance_landmarks(graph, demand) >= QG_LANDMARKS_BUSY) return;
}

/* Takes at most `budget` steps of the graph's search, and returns how many were not used. */
static uint32_t run_graph(qg_planner *planner, uint32_t budget) {
    qg_graph_search *state = &planner->graph_search;
    qg_search *search = planner->search;
    const uint32_t steps = qg_graph_search_run(state, budget);
    search->steps += steps;
    if (!qg_graph_search_is_done(state) || search->memory->failed) return budget - steps;
    if (!planner->graph.table) work_on_landmarks(&planner->graph, state->work);
    if (state->phase == QG_GRAPH_FAILED || !avoids_dear_ground(planner) ||
        (graph_is_only_a_bound(&search->filter) && !passes_judge_and_stamina(planner))) {
        start_funnels(planner, HUGE_VAL);
    } else {
        planner->stage = QG_PLAN_GRAPH_DONE;
        search->phase = QG_SEARCH_DONE;
    }
    return budget - steps;
}

/* ---- Finding what can be reached ---- */

/* The context of is_not_ruled_out(). */
typedef struct target_test {
    const qg_reach_search *floods; /* NULL before it has been asked anything */
    uint32_t *calls;
} target_test;

static bool is_not_ruled_out(const void *context, uint32_t id) {
    const target_test *test = context;
    ++*test->calls;
    return !test->floods || !qg_reach_search_rules_out(test->floods, id);
}

/* Returns the target that is nearest to the start. */
static const qg_search_target *nearest_target(const qg_search *search) {
    const qg_search_target *first = search->targets.items, *nearest = first;
    for (const qg_search_target *t = first + 1; t < first + search->targets.count; t++)
        if (qg_plan_distance2(t->place.at, search->start.at) <
            qg_plan_distance2(nearest->place.at, search->start.at))
            nearest = t;
    return nearest;
}

/* Asks whether the nearest goal can be reached. If it can, a farther one that cannot will hardly
 * mislead the search. */
static void ask_about_nearest_goal(qg_planner *planner) {
    const qg_search *search = planner->search;
    const uint32_t goal = nearest_target(search)->goal;
    for (uint32_t i = 0; i < search->targets.count; i++)
        if (search->targets.items[i].goal == goal)
            qg_reach_search_ask(&planner->floods, search->targets.items[i].place.id);
}

/* Drops the targets that have turned out to be out of reach, and asks about the next. */
static void choose_again(qg_planner *planner) {
    qg_search *search = planner->search;
    uint32_t calls = 0;
    const target_test test = {&planner->floods, &calls};
    qg_keep_targets(search, is_not_ruled_out, &test);
    if (search->targets.count == 0) {
        qg_reachability reach =
            qg_reachability_from(&search->filter, search->start.id, planner->sccs);
        qg_nearest_search nearest = qg_reachable_nearest_search(&reach);
        nearest.bounds = qg_reach_search_bounds(&planner->floods, nearest.bounds);
        qg_target_nearest_point(search, nearest, is_not_ruled_out, &test);
    }
    if (search->memory->failed) return;
    /* Choosing may have to be repeated many times. The forward flood, whose end would settle every
     * question, gets as much time as it takes, so the whole costs at most twice that flood. */
    planner->unpaid_steps += calls / POLYGONS_PER_STEP;
    planner->floods.head_start += calls / POLYGONS_PER_STEP;
    ask_about_nearest_goal(planner);
}

static void advance_reach(qg_planner *planner) {
    if (!qg_reach_search_has_answer(&planner->floods))
        planner->unpaid_steps += qg_reach_search_advance(&planner->floods);
    else if (planner->floods.have_met)
        start_path(planner);
    else
        choose_again(planner);
}

/* ---- The whole ---- */

void qg_planner_start(qg_planner *planner) {
    qg_search *search = planner->search;
    qg_planner_reset(planner);
    planner->unpaid_steps = 0;
    qg_search_clear(search);
    search->phase = QG_SEARCH_EXPANDING;
    qg_reachability reach = qg_reachability_from(&search->filter, search->start.id, planner->sccs);
    qg_list_targets(search, &reach);
    uint32_t calls = 0;
    if (search->targets.count == 0)
        qg_target_nearest_point(search, qg_reachable_nearest_search(&reach), is_not_ruled_out,
                                &(target_test){NULL, &calls});
    if (search->memory->failed) return;
    if (qg_connectivity_is_exact(&search->filter)) {
        start_path(planner);
        return;
    }
    planner->stage = QG_PLAN_REACH;
    qg_reach_search_start(&planner->floods, &planner->graph, search->start,
                          nearest_target(search)->place.at);
    ask_about_nearest_goal(planner);
}

/* Counts as many unpaid steps against the budget as that allows, and returns how many. */
static uint32_t pay(uint32_t *debt, uint32_t *budget) {
    const uint32_t paid = *budget < *debt ? *budget : *debt;
    *debt -= paid;
    *budget -= paid;
    return paid;
}

uint32_t qg_planner_run(qg_planner *planner, uint32_t budget) {
    qg_search *search = planner->search;
    while (budget > 0 && search->phase != QG_SEARCH_DONE && !search->memory->failed) {
        if (planner->unpaid_steps > 0) {
            search->steps += pay(&planner->unpaid_steps, &budget);
        } else if (planner->stage == QG_PLAN_REACH) {
            advance_reach(planner);
        } else if (planner->stage == QG_PLAN_GRAPH) {
            budget = run_graph(planner, budget);
        } else if (search->phase == QG_SEARCH_TOO_FAR) {
            start_long_trip(planner);
        } else {
            budget = qg_search_run(search, budget);
            if (search->phase == QG_SEARCH_DONE && search->ignores_stamina)
                check_first_try(planner);
        }
    }
    return budget;
}

bool qg_planner_decide_reach(qg_planner *planner, bool *reachable) {
    const qg_search *search = planner->search;
    while (planner->stage == QG_PLAN_REACH && !planner->floods.have_met && !search->is_partial &&
           !search->memory->failed)
        advance_reach(planner);
    *reachable = !search->is_partial;
    return !search->memory->failed &&
           (search->is_partial ||
            (!graph_is_only_a_bound(&search->filter) && search->filter.max_cost == HUGE_VAL));
}

bool qg_planner_read_route(qg_planner *planner, qg_route *route) {
    const qg_search *search = planner->search;
    const bool is_read =
        planner->stage == QG_PLAN_GRAPH_DONE
            ? qg_graph_search_read_route(&planner->graph_search, route) &&
                  qg_route_straighten(route, &search->filter, &planner->taut, search->memory)
            : qg_route_read(route, search);
    qg_planner_reset(planner);
    return is_read;
}

/* ---- Warming ---- */

void qg_planner_warm(qg_planner *planner, qg_bounds tiles) {
    const qg_snapshot *world = planner->search->filter.access.world;
    if (!uses_graph(&planner->search->filter)) return;
    bool covers_all = true;
    for (const qg_tile_instance *at = NULL;
         !planner->search->memory->failed && (at = qg_next_instance(world->map, at));) {
        if (at->totals.polygon_count == 0) continue;
        if (!qg_bounds_meet(tiles, qg_bounds_around(at->tile->x, at->tile->z, 0))) {
            covers_all = false;
            continue;
        }
        /* Each tile is unpinned before the next, so that the cache can keep to its limit. */
        qg_planner_reset(planner);
        (void)qg_warm_tile(&planner->graph, at);
    }
    /* A table that had to be laid out twice was evicted, so there is no room for it. */
    qg_landmark_work work = QG_LANDMARKS_ADVANCED;
    for (int tables = 0;
         covers_all && work != QG_LANDMARKS_IDLE && tables < 2 && !planner->search->memory->failed;
         tables += work == QG_LANDMARKS_LAID_OUT) {
        qg_planner_reset(planner);
        work = qg_advance_landmarks(&planner->graph, UINT32_MAX);
    }
    qg_planner_reset(planner);
}
