/* targets.c: where a search ends. A goal is one target in one polygon; with a goal radius it is a
 * target in every polygon that comes near enough. */
#include "runtime/mesh/surface.h"
#include "runtime/path/search.h"

#define SAME 1e-6 /* cells */

static void add_target(qg_search *search, qg_place place, uint32_t goal) {
    qg_visit *visit = qg_visit_of(search, place.id);
    const qg_target target = {place, goal, visit->target};
    if (QG_APPEND(search->memory, &search->targets, target))
        visit->target = search->targets.count - 1;
}

/* How far above or below its goal a path may end. */
static double goal_rise(const qg_compiled_filter *rules) {
    return qg_fmax(rules->goal_radius, rules->can.step);
}

static void add_targets_around(qg_search *search, qg_reach *reach, uint32_t goal) {
    const qg_map *map = search->rules.access.map;
    const qg_point p = search->goals.items[goal].at;
    const double radius = search->rules.goal_radius, rise = goal_rise(&search->rules);
    qg_box_walk walk = qg_box_walk_start(map, (qg_point){p.x - radius, p.y - rise, p.z - radius},
                                         (qg_point){p.x + radius, p.y + rise, p.z + radius});
    while (qg_box_walk_next(&walk)) {
        const qg_point on = qg_surface_closest(map, walk.id, p);
        if (qg_plan_distance(on, p) <= radius + SAME && fabs(on.y - p.y) <= rise + SAME &&
            qg_may_reach(reach, walk.id))
            add_target(search, (qg_place){on, walk.id}, goal);
    }
}

static uint32_t first_goal(const qg_search *search) {
    uint32_t goal = 0;
    while (search->goals.items[goal].id == QG_NONE) goal++;
    return goal;
}

static void add_nearest_target(qg_search *search, qg_reach *reach) {
    qg_hunt hunt = qg_reach_hunt(reach);
    uint32_t goal = first_goal(search);
    for (uint32_t i = 0; i < search->goals.count; i++)
        if (search->goals.items[i].id != QG_NONE &&
            qg_hunt_nearest(&hunt, search->rules.access.map, search->goals.items[i].at))
            goal = i;
    if (hunt.found.id == QG_NONE) hunt.found = search->start;
    add_target(search, hunt.found, goal);
    qg_estimate_add_goal(&search->estimate, hunt.found.at, 0);
}

static uint32_t common_island(const qg_search *search) {
    const qg_map *map = search->rules.access.map;
    const qg_target *targets = search->targets.items;
    if (search->targets.count == 0) return QG_NONE;
    const uint32_t island = qg_island_of(map, targets[0].place.id);
    for (uint32_t i = 1; i < search->targets.count; i++)
        if (qg_island_of(map, targets[i].place.id) != island) return QG_NONE;
    return island;
}

/* A path may end anywhere within the radius, and so a diameter away from its target. */
static void consult_landmarks(qg_search *search) {
    const double slack = search->falls_short ? 0 : 2 * search->rules.goal_radius;
    qg_guide_start(&search->guide, &search->rules, &search->estimate, search->start.at);
    if (!search->guide.table) return;
    for (uint32_t i = 0; i < search->targets.count; i++)
        qg_guide_add_target(&search->guide, search->targets.items[i].place, slack);
    qg_guide_finish(&search->guide, search->start);
}

void qg_choose_targets(qg_search *search, qg_sparse_set *sccs) {
    qg_reach reach = qg_reach_from(&search->rules, search->start.id, sccs);
    qg_estimate_start(&search->estimate, &search->rules);
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const qg_place goal = search->goals.items[i];
        const uint32_t before = search->targets.count;
        if (goal.id == QG_NONE) continue;
        if (search->rules.goal_radius > 0)
            add_targets_around(search, &reach, i);
        else if (qg_may_reach(&reach, goal.id))
            add_target(search, goal, i);
        if (search->targets.count > before)
            qg_estimate_add_goal(&search->estimate, goal.at, search->rules.goal_radius);
    }
    search->falls_short = search->targets.count == 0;
    if (search->falls_short) add_nearest_target(search, &reach);
    qg_estimate_finish(&search->estimate, &search->rules, common_island(search));
    consult_landmarks(search);
}

static const qg_bend *bend_toward(const qg_search *search, uint32_t label, qg_point p) {
    const qg_bend *bends = search->bends.items;
    return &bends[qg_funnel_tangent(bends, search->labels.items[label].funnel, p)];
}

/* Gives `*p` its height, if it is in the label's polygon. */
static bool set_down(const qg_search *search, uint32_t label, qg_point *p) {
    const qg_map *map = search->rules.access.map;
    const uint32_t id = search->labels.items[label].polygon;
    if (!qg_polygon_holds(map, id, *p, SAME)) return false;
    *p = qg_surface_closest(map, id, *p);
    return true;
}

static void try_ending(qg_search *search, uint32_t label, double rate, qg_point p, uint32_t goal) {
    const double cost = qg_bend_cost_to(bend_toward(search, label, p), rate, p);
    if (cost < search->ending.cost && cost <= search->rules.max_cost)
        search->ending = (qg_finish){label, goal, p, cost, 0};
}

/* Heads for `aim`, which is within the goal's radius, and tries the first point that is too. */
static void try_rim(qg_search *search, uint32_t label, double rate, qg_point aim, uint32_t goal) {
    const qg_point centre = search->goals.items[goal].at;
    const qg_point from = qg_bend_point(bend_toward(search, label, aim));
    const double radius = search->rules.goal_radius, a = qg_plan_distance2(from, aim);
    const double b =
        (centre.x - from.x) * (aim.x - from.x) + (centre.z - from.z) * (aim.z - from.z);
    const double c = qg_plan_distance2(from, centre) - radius * radius;
    const double part = a > 0 ? (b - sqrt(qg_fmax(b * b - a * c, 0))) / a : 0;
    qg_point p = qg_lerp(from, aim, qg_clamp(part, 0, 1));
    if (set_down(search, label, &p) && fabs(p.y - centre.y) <= goal_rise(&search->rules) + SAME)
        try_ending(search, label, rate, p, goal);
}

void qg_try_targets(qg_search *search, uint32_t label, double rate) {
    uint32_t next = search->visits[search->labels.items[label].polygon].target;
    while (next != QG_NONE) {
        const qg_target target = search->targets.items[next];
        next = target.next;
        try_ending(search, label, rate, target.place.at, target.goal);
        if (search->rules.goal_radius == 0 || search->falls_short) continue;
        try_rim(search, label, rate, target.place.at, target.goal);
        try_rim(search, label, rate, search->goals.items[target.goal].at, target.goal);
    }
}

/* Heads for `aim` as far as the maximum cost allows, and tries that point. */
static void try_toward(qg_search *search, uint32_t label, qg_point aim, uint32_t goal) {
    const double rate = qg_rate_of(&search->rules, search->labels.items[label].polygon);
    const double most = search->rules.max_cost;
    const qg_bend *bend = bend_toward(search, label, aim);
    double cost = qg_bend_cost_to(bend, rate, aim);
    if (cost > most) {
        if (bend->cost > most) return;
        aim = qg_lerp(qg_bend_point(bend), aim, (most - bend->cost) / (cost - bend->cost));
        cost = most;
    }
    if (!set_down(search, label, &aim)) return;
    if (qg_bend_cost_to(bend_toward(search, label, aim), rate, aim) > most + SAME) return;
    const double miss = qg_distance(aim, search->goals.items[goal].at);
    const qg_finish *best = &search->ending;
    if (miss < best->miss - SAME || (miss <= best->miss + SAME && cost < best->cost))
        search->ending = (qg_finish){label, goal, aim, cost, miss};
}

void qg_start_settling(qg_search *search) {
    search->phase = QG_SETTLING;
    search->falls_short = true;
    search->ending = (qg_finish){0, first_goal(search), search->start.at, 0, HUGE_VAL};
}

void qg_try_settling(qg_search *search, uint32_t label) {
    const qg_map *map = search->rules.access.map;
    const uint32_t id = search->labels.items[label].polygon;
    if (!qg_is_open(&search->rules.access, id)) return;
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const qg_place goal = search->goals.items[i];
        if (goal.id == QG_NONE || !qg_polygon_holds(map, id, goal.at, search->ending.miss + SAME))
            continue;
        try_toward(search, label, qg_surface_closest(map, id, goal.at), i);
        if (search->rules.max_cost < HUGE_VAL) try_toward(search, label, goal.at, i);
    }
}
