/* goal_discs.c: lists the shortcuts of goal_discs.h when a search starts, and works out what is
 * left to pay from each. */
#include "runtime/path/goal_discs.h"

#include "runtime/query/transition.h"

enum {
    MIN_SHORTCUTS = 12, /* this many are listed, however far they are from a goal */
    MAX_SHORTCUTS = 128,
    MAX_CHEAP_TILES = 32 /* ground that is found in more tiles than this is not a small patch */
};

void qg_goal_discs_add_goal(qg_goal_discs *discs, qg_point goal, double radius, qg_arena *memory) {
    (void)QG_APPEND(memory, &discs->list, (qg_shortcut){.entrance = {goal, radius, 0}});
}

/* ---- Finding the shortcuts ---- */

static qg_goal_disc disc_around(qg_point a, qg_point b, double rest) {
    return (qg_goal_disc){qg_lerp(a, b, 0.5), qg_plan_distance(a, b) / 2, rest};
}

/* Lists those of some hand-placed links that can beat the straight line. */
static void add_links(qg_goal_discs *discs, const qg_compiled_filter *filter, const qg_link *links,
                      uint32_t count, qg_arena *memory) {
    for (uint32_t i = 0; i < count; i++) {
        const qg_link *link = &links[i];
        if (!(filter->moves & QG_MOVE_BIT(link->kind))) continue;
        const qg_transition t = qg_transition_of_link(filter, link, link->kind);
        const double longest =
            qg_fmax(qg_plan_distance(t.from[0], t.to[0]), qg_plan_distance(t.from[1], t.to[1]));
        if (t.fixed >= (discs->rate - t.factor) * longest) continue;
        qg_shortcut shortcut = {.entrance = disc_around(t.from[0], t.from[1], HUGE_VAL),
                                .exit = disc_around(t.to[0], t.to[1], t.fixed)};
        shortcut.exit.rest = qg_disc_bound(&shortcut.exit, t.factor, shortcut.entrance.centre,
                                           shortcut.entrance.radius);
        (void)QG_APPEND(memory, &discs->list, shortcut);
    }
}

static void add_all_links(qg_goal_discs *discs, const qg_compiled_filter *filter,
                          qg_arena *memory) {
    const qg_snapshot *world = filter->access.world;
    add_links(discs, filter, world->map->hand_links, world->map->hand_link_count, memory);
    for (uint32_t i = 0; i < world->link_slots.count; i++)
        add_links(discs, filter, world->link_slots.items[i].links, world->link_slots.items[i].count,
                  memory);
}

/* Returns a bit for each area type in use that costs less than `rate`. */
static uint64_t areas_below(const qg_compiled_filter *filter, double rate) {
    uint64_t below = 0;
    for (uint64_t areas = filter->access.world->connectivity->areas; areas; areas &= areas - 1)
        if (filter->source.area_cost[qg_lowest_bit(areas)] < rate)
            below |= (uint64_t)1 << qg_lowest_bit(areas);
    return below;
}

static bool is_in_few_tiles(const qg_snapshot *world, uint64_t areas) {
    const uint32_t most =
        (uint32_t)qg_min(MAX_CHEAP_TILES, (int32_t)world->map->instance_count / 2);
    uint32_t count = 0;
    for (const qg_tile_instance *at = NULL;
         (at = qg_next_instance_with_areas(world->connectivity, world->map, at, areas));)
        if (++count > most) return false;
    return true;
}

/* Returns the highest rate that nothing beats but hand-placed links and a few patches. */
static double ordinary_rate(const qg_compiled_filter *filter) {
    const qg_snapshot *world = filter->access.world;
    double rate = filter->min_rate;
    for (uint64_t areas = world->connectivity->areas; areas; areas &= areas - 1) {
        const double higher =
            qg_fmin(filter->source.area_cost[qg_lowest_bit(areas)], filter->min_factor);
        if (higher > rate && is_in_few_tiles(world, areas_below(filter, higher))) rate = higher;
    }
    return rate;
}

/* Lists, for each tile that has any, the ground that costs less than the discs' rate. */
static void add_patches(qg_goal_discs *discs, const qg_compiled_filter *filter, qg_arena *memory) {
    const qg_snapshot *world = filter->access.world;
    const uint64_t areas = areas_below(filter, discs->rate);
    for (const qg_tile_instance *at = NULL;
         (at = qg_next_instance_with_areas(world->connectivity, world->map, at, areas));) {
        qg_bounds b = QG_NO_BOUNDS;
        for (uint32_t i = 0; i < at->tile->polygon_count; i++)
            if (areas >> qg_tile_attributes(at->tile, i).area & 1 && qg_instance_is_live(at, i))
                b = qg_bounds_join(b, qg_polygon_bounds(at->tile, i));
        const qg_point low = {b.low_x, 0, b.low_z}, high = {b.high_x, 0, b.high_z};
        (void)QG_APPEND(memory, &discs->list,
                        (qg_shortcut){.entrance = disc_around(low, high, HUGE_VAL),
                                      .exit = disc_around(low, high, 0)});
    }
}

/* ---- Pricing them ---- */

/* Returns a lower bound on the cost of taking shortcut `from` and walking on to `to`. */
static double cost_between(const qg_shortcut *from, const qg_shortcut *to, double rate) {
    return qg_disc_bound(&from->exit, rate, to->entrance.centre, to->entrance.radius);
}

/* Works out each shortcut's `rest`, and sorts them by it. This is Dijkstra's algorithm, run
 * backward from the goals over the shortcuts and the straight lines between them. */
static void settle_backward(qg_goal_discs *discs, qg_point start, double horizon) {
    qg_shortcut *items = discs->list.items;
    discs->cap = discs->from_start = HUGE_VAL;
    for (uint32_t i = 0; i < discs->list.count; i++) {
        const qg_goal_disc *disc = &items[i].entrance;
        const bool is_far = disc->rest > qg_fmax(discs->from_start, horizon * discs->rate);
        if (i >= discs->goal_count + (is_far ? MIN_SHORTCUTS : MAX_SHORTCUTS)) {
            discs->cap = disc->rest;
            discs->list.count = i;
            break;
        }
        discs->from_start = qg_fmin(discs->from_start, qg_disc_bound(disc, discs->rate, start, 0));
        const uint32_t first = i + 1 > discs->goal_count ? i + 1 : discs->goal_count;
        uint32_t best = first;
        for (uint32_t k = first; k < discs->list.count; k++) {
            items[k].entrance.rest =
                qg_fmin(items[k].entrance.rest,
                        disc->rest + cost_between(&items[k], &items[i], discs->rate));
            if (items[k].entrance.rest < items[best].entrance.rest) best = k;
        }
        if (best == first) continue;
        const qg_shortcut next = items[best];
        items[best] = items[first];
        items[first] = next;
    }
    discs->from_start = qg_fmin(discs->from_start, discs->cap);
}

/* Works out `from_start` by the same algorithm, run forward, as far as the horizon. */
static void settle_forward(qg_goal_discs *discs, qg_point start, double horizon) {
    qg_shortcut *items = discs->list.items, *end = items + discs->list.count;
    const qg_shortcut origin = {.exit = {start, 0, 0}};
    for (qg_shortcut *s = items; s < end; s++) {
        s->from_start = HUGE_VAL;
        s->is_settled = false;
    }
    for (const qg_shortcut *last = &origin; last;) {
        qg_shortcut *best = NULL;
        for (qg_shortcut *s = items; s < end; s++) {
            s->from_start =
                qg_fmin(s->from_start, last->from_start + cost_between(last, s, discs->rate));
            if (s >= items + discs->goal_count && !s->is_settled &&
                s->from_start <= horizon * discs->rate &&
                (!best || s->from_start < best->from_start))
                best = s;
        }
        if (best) best->is_settled = true;
        last = best;
    }
}

static void list_shortcuts(qg_goal_discs *discs, const qg_compiled_filter *filter, double rate,
                           qg_arena *memory) {
    discs->rate = rate;
    discs->list.count = discs->goal_count;
    if (filter->has_hand_links) add_all_links(discs, filter, memory);
    if (rate > filter->min_rate) add_patches(discs, filter, memory);
}

void qg_goal_discs_finish(qg_goal_discs *discs, const qg_compiled_filter *filter, qg_point start,
                          double horizon, qg_arena *memory) {
    discs->goal_count = discs->list.count;
    list_shortcuts(discs, filter, ordinary_rate(filter), memory);
    settle_backward(discs, start, horizon);
    /* Patches count as free, so if they cover much of the way, the lowest rate bounds it better. */
    double plain = HUGE_VAL;
    for (uint32_t i = 0; discs->rate > filter->min_rate && i < discs->goal_count; i++)
        plain = qg_fmin(plain,
                        qg_disc_bound(&discs->list.items[i].entrance, filter->min_rate, start, 0));
    if (discs->rate > filter->min_rate && discs->from_start < plain) {
        list_shortcuts(discs, filter, filter->min_rate, memory);
        settle_backward(discs, start, horizon);
    }
    settle_forward(discs, start, horizon);
}
