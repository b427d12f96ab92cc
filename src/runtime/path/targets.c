/* targets.c: decides where the path of a search (search.h) may end.
 *
 * A goal is a point that the caller asked for, and a target is a polygon in which a goal counts as
 * reached. A goal normally has one target. With a goal radius, it has one in every polygon that
 * comes near enough.
 *
 * A path that cannot reach a goal ends as near to one as it can. That is usually known in
 * advance (planner.h), and the nearest reachable point becomes the target, so the search need not
 * visit everything. If a `judge_link` or a cost limit blocks the way, the fallback at the end of
 * this file picks the nearest point from the nodes that the search made. */
#include "runtime/mesh/surface.h"
#include "runtime/path/search.h"

#define EPSILON 1e-6 /* cells */

/* A search enters a dead end only if that has a record. This gives one to each polygon on the way
 * out from polygon `id`. */
static void open_dead_end(qg_search *search, uint32_t id) {
    const uint8_t *levels = qg_levels_of(search);
    for (; levels && levels[id] != QG_CORE_LEVEL;
         id = qg_way_out(search->filter.access.map, levels, id))
        (void)qg_record_of(search, id);
}

static void add_target(qg_search *search, qg_place place, uint32_t goal) {
    open_dead_end(search, place.id);
    qg_polygon_record *record = qg_record_of(search, place.id);
    const qg_search_target target = {place, goal, record->target};
    if (QG_APPEND(search->memory, &search->targets, target))
        record->target = search->targets.count - 1;
}

/* Returns how far above or below its goal a path may end, in cells. */
static double goal_rise(const qg_compiled_filter *filter) {
    return qg_fmax(filter->goal_radius, filter->abilities.step);
}

/* Adds a target in every reachable polygon that comes within the goal radius. */
static void add_targets_around(qg_search *search, qg_reachability *reach, uint32_t goal) {
    const qg_map *map = search->filter.access.map;
    const qg_point p = search->goals.items[goal].at;
    const double radius = search->filter.goal_radius, rise = goal_rise(&search->filter);
    qg_box_iterator in_box =
        qg_box_iterator_start(map, (qg_point){p.x - radius, p.y - rise, p.z - radius},
                              (qg_point){p.x + radius, p.y + rise, p.z + radius});
    while (qg_box_iterator_next(&in_box)) {
        const qg_point on = qg_surface_closest(map, in_box.id, p);
        if (qg_plan_distance(on, p) <= radius + EPSILON && fabs(on.y - p.y) <= rise + EPSILON &&
            qg_may_reach(reach, in_box.id))
            add_target(search, (qg_place){on, in_box.id}, goal);
    }
}

/* Returns the index of the first goal that is on the mesh. */
static uint32_t first_goal(const qg_search *search) {
    uint32_t goal = 0;
    while (search->goals.items[goal].id == QG_NONE) goal++;
    return goal;
}

void qg_list_targets(qg_search *search, qg_reachability *reach) {
    search->is_partial = false;
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const qg_place goal = search->goals.items[i];
        if (goal.id == QG_NONE) continue;
        if (search->filter.goal_radius > 0)
            add_targets_around(search, reach, i);
        else if (qg_may_reach(reach, goal.id))
            add_target(search, goal, i);
    }
}

void qg_keep_targets(qg_search *search, qg_target_test *test, const void *context) {
    const qg_search_target *targets = search->targets.items;
    const uint32_t count = search->targets.count;
    for (uint32_t i = 0; i < count; i++)
        qg_record_of(search, targets[i].place.id)->target = QG_NONE;
    /* The list is written again over itself. */
    search->targets.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (test(context, targets[i].place.id))
            add_target(search, targets[i].place, targets[i].goal);
}

/* Two tests that a polygon must both pass. */
typedef struct both_tests {
    qg_target_test *tests[2];
    const void *contexts[2];
} both_tests;

static bool passes_both(const void *context, uint32_t id) {
    const both_tests *both = context;
    return both->tests[0](both->contexts[0], id) && both->tests[1](both->contexts[1], id);
}

void qg_target_nearest_point(qg_search *search, qg_nearest_search nearest, qg_target_test *test,
                             const void *context) {
    const both_tests both = {{test, nearest.wanted}, {context, nearest.context}};
    nearest.wanted = passes_both;
    nearest.context = &both;
    uint32_t goal = first_goal(search);
    for (uint32_t i = 0; i < search->goals.count; i++)
        if (search->goals.items[i].id != QG_NONE &&
            qg_find_nearest(&nearest, search->filter.access.map, search->goals.items[i].at))
            goal = i;
    add_target(search, nearest.found.id != QG_NONE ? nearest.found : search->start, goal);
    search->is_partial = true;
}

/* Returns the last bend of the shortest path to `p` by way of a node. */
static const qg_bend *bend_toward(const qg_search *search, uint32_t node, qg_point p) {
    const qg_bend *bends = search->bends.items;
    return &bends[qg_funnel_tangent(bends, search->nodes.items[node].funnel, p)];
}

/* Gives `*p` the height of the node's polygon. Returns false if `*p` is outside that polygon. */
static bool set_height(const qg_search *search, uint32_t node, qg_point *p) {
    const qg_map *map = search->filter.access.map;
    const uint32_t id = search->nodes.items[node].polygon;
    if (!qg_polygon_contains(map, id, *p, EPSILON)) return false;
    *p = qg_surface_closest(map, id, *p);
    return true;
}

/* Makes `p` the best end, if this node reaches it more cheaply than the last and within the cost
 * limit. */
static void try_end_point(qg_search *search, uint32_t node, double rate, qg_point p,
                          uint32_t goal) {
    const double cost = qg_bend_cost_to(bend_toward(search, node, p), rate, p);
    if (cost < search->best_end.cost && cost <= search->filter.max_cost)
        search->best_end = (qg_path_end){node, goal, p, cost, 0};
}

/* Heads for `aim`, which is within the goal radius, and tries to end where that line enters the
 * goal's circle. */
static void try_goal_circle(qg_search *search, uint32_t node, double rate, qg_point aim,
                            uint32_t goal) {
    const qg_point centre = search->goals.items[goal].at;
    const qg_point from = qg_bend_point(bend_toward(search, node, aim));
    /* The line meets the circle where a t^2 - 2 b t + c = 0, and enters it at the smaller root. */
    const double radius = search->filter.goal_radius, a = qg_plan_distance2(from, aim);
    const double b =
        (centre.x - from.x) * (aim.x - from.x) + (centre.z - from.z) * (aim.z - from.z);
    const double c = qg_plan_distance2(from, centre) - radius * radius;
    const double part = a > 0 ? (b - sqrt(qg_fmax(b * b - a * c, 0))) / a : 0;
    qg_point p = qg_lerp(from, aim, qg_clamp(part, 0, 1));
    if (set_height(search, node, &p) &&
        fabs(p.y - centre.y) <= goal_rise(&search->filter) + EPSILON)
        try_end_point(search, node, rate, p, goal);
}

void qg_try_targets(qg_search *search, uint32_t node, double rate) {
    uint32_t next = qg_record_of(search, search->nodes.items[node].polygon)->target;
    while (next != QG_NONE) {
        const qg_search_target target = search->targets.items[next];
        next = target.next;
        try_end_point(search, node, rate, target.place.at, target.goal);
        if (search->filter.goal_radius == 0 || search->is_partial) continue;
        /* With a goal radius the path can stop sooner, on its way to the target or to the goal
         * itself. */
        try_goal_circle(search, node, rate, target.place.at, target.goal);
        try_goal_circle(search, node, rate, search->goals.items[target.goal].at, target.goal);
    }
}

/* Heads for `aim` as far as the cost limit allows, and tries to end there. */
static void try_toward(qg_search *search, uint32_t node, qg_point aim, uint32_t goal) {
    const double rate = qg_rate_of(&search->filter, search->nodes.items[node].polygon);
    const double max_cost = search->filter.max_cost;
    const qg_bend *bend = bend_toward(search, node, aim);
    double cost = qg_bend_cost_to(bend, rate, aim);
    if (cost > max_cost) {
        if (bend->cost > max_cost) return;
        aim = qg_lerp(qg_bend_point(bend), aim, (max_cost - bend->cost) / (cost - bend->cost));
        cost = max_cost;
    }
    if (!set_height(search, node, &aim)) return;
    /* The point may have moved, so its cost is checked again from its own tangent. */
    if (qg_bend_cost_to(bend_toward(search, node, aim), rate, aim) > max_cost + EPSILON) return;
    const double goal_distance = qg_distance(aim, search->goals.items[goal].at);
    const qg_path_end *best = &search->best_end;
    if (goal_distance < best->goal_distance - EPSILON ||
        (goal_distance <= best->goal_distance + EPSILON && cost < best->cost))
        search->best_end = (qg_path_end){node, goal, aim, cost, goal_distance};
}

void qg_start_fallback(qg_search *search) {
    search->phase = search->goals.count > 0 ? QG_SEARCH_FALLBACK : QG_SEARCH_DONE;
    if (search->goals.count == 0) return;
    search->is_partial = true;
    search->best_end = (qg_path_end){0, first_goal(search), search->start.at, 0, HUGE_VAL};
}

void qg_try_fallback(qg_search *search, uint32_t node) {
    const qg_map *map = search->filter.access.map;
    const uint32_t id = search->nodes.items[node].polygon;
    if (!qg_is_open(&search->filter.access, id)) return;
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const qg_place goal = search->goals.items[i];
        if (goal.id == QG_NONE ||
            !qg_polygon_contains(map, id, goal.at, search->best_end.goal_distance + EPSILON))
            continue;
        /* Try the polygon's nearest point. If the cost limit may stop the path short of that,
         * heading straight for the goal can end nearer. */
        try_toward(search, node, qg_surface_closest(map, id, goal.at), i);
        if (search->filter.max_cost < HUGE_VAL) try_toward(search, node, goal.at, i);
    }
}
