/* expand_portals.c: the ways out of a polygon by its portals. A label's funnel goes on through
 * each, unless the cost of walking changes there. */
#include "runtime/path/search.h"

/* A polygon with one portal, no target and no link leads nowhere. It matters only to a search that
 * may have to settle for the nearest point. */
static bool is_dead_end(qg_search *search, uint32_t id) {
    const qg_snapshot *world = search->rules.access.world;
    const qg_tile_instance *instance = qg_instance_of(world->map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    if (first[1] - first[0] > 1 || !search->is_sure || qg_visit_of(search, id)->target != QG_NONE)
        return false;
    return search->rules.moves == 0 ||
           qg_baked_arcs(world->map, id).count + qg_added_arcs(world, id).count == 0;
}

/* Starts to bring into the cache what the steps from a polygon will read. */
static void fetch_ahead(const qg_search *search, const qg_tile_instance *instance,
                        const uint32_t *first) {
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++) {
        const qg_tile_instance *next = qg_instance_of(search->rules.access.map, p->to);
        QG_PREFETCH(&search->visits[p->to]);
        QG_PREFETCH(next->tile);
        QG_PREFETCH(next->portals + next->first_portal[p->to - next->first_id]);
    }
}

/* What a label that is being expanded hands on to those that follow from it. */
typedef struct origin {
    qg_task task;
    uint32_t polygon;
    double rate, toll;
    bool has_choice; /* of ways on: without one, there is nothing to ask a guide */
} origin;

/* Queues a label that has come through a portal, if it is worth keeping. */
static void enter(qg_search *search, const origin *o, qg_label label, const qg_portal *portal) {
    const qg_bend *bends = search->bends.items;
    const double most = search->rules.max_cost;
    if (most < HUGE_VAL && qg_funnel_least_cost(bends, label.funnel, o->rate) > most) return;
    if (!qg_admit_entry(search, &label, o->rate)) return;
    qg_task task = {o->task.estimate, search->labels.count, QG_TASK_ENTER};
    if (search->guide.table && !o->has_choice) {
        qg_queue_guided(search, task, (qg_outlook){0, search->queue.order, 0});
    } else {
        const double estimate =
            qg_estimate_through(&search->estimate, bends, label.funnel, o->rate);
        label.estimate = (float)estimate;
        task.estimate = estimate + o->toll;
        if (search->guide.table)
            qg_queue_guided(
                search, task,
                qg_guide_through(&search->guide, o->polygon, portal, bends, label.funnel, o->rate));
        else
            qg_queue_push(&search->queue, task);
    }
    search->labels.items[search->labels.count++] = label;
    qg_list_in_polygon(search, task.label);
}

void qg_take_portals(qg_search *search, qg_task task, double rate) {
    const qg_compiled_filter *rules = &search->rules;
    const qg_label from = search->labels.items[task.label];
    const uint32_t behind =
        task.kind == QG_TASK_ENTER ? search->labels.items[from.parent].polygon : QG_NONE;
    const qg_tile_instance *instance = qg_instance_of(rules->access.map, from.polygon);
    const uint32_t *first = instance->first_portal + (from.polygon - instance->first_id);
    const origin o = {task, from.polygon, rate, qg_toll_of(search, from.polygon),
                      behind == QG_NONE || first[1] - first[0] > 2};
    if (search->guide.table) fetch_ahead(search, instance, first);
    if (search->guide.table && o.has_choice) qg_guide_fetch(&search->guide, from.polygon);
    qg_label next = {.parent = task.label,
                     .depth = from.depth + 1,
                     .landing = from.landing,
                     .estimate = from.estimate};
    const qg_portal *last = NULL; /* it often ends where the next starts, and they share an arm */
    qg_arm last_arm = {0};
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++) {
        if (p->to == behind || is_dead_end(search, p->to) ||
            !qg_may_step(&rules->access, from.polygon, p->to))
            continue;
        const qg_point left = qg_tile_point(instance->tile, p->bx, p->bz);
        const qg_point right = qg_tile_point(instance->tile, p->ax, p->az);
        if (qg_rate_of(rules, p->to) != rate) {
            const qg_transition border = {
                .from = {left, right}, .to = {left, right}, .range = {0, 1}};
            qg_cross_transition(search, task.label, rate, &border, p->to);
        } else if (qg_make_room(search)) {
            qg_bend_list *bends = &search->bends;
            const qg_arm right_arm =
                last && last->bx == p->ax && last->bz == p->az
                    ? last_arm
                    : qg_funnel_reach(bends, from.funnel, false, rate, right, next.depth);
            last = p;
            last_arm = qg_funnel_reach(bends, from.funnel, true, rate, left, next.depth);
            next.polygon = p->to;
            next.funnel = qg_funnel_between(from.funnel, last_arm, right_arm);
            enter(search, &o, next, p);
        }
    }
}
