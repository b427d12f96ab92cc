/* exact_world.c: copies a world into the form that the exact solver takes. Portals between equal
 * costs stay portals; links, and borders between costs, become jumps at sampled points. */
#include "exact_world.h"

#include <stdlib.h>

#include "runtime/mesh/surface.h"
#include "runtime/moves/traversal.h"
#include "runtime/world/world.h"

typedef struct mesh_builder {
    const qg_world *world;
    const qg_map *map;
    const qg_filter *filter;
    double cell, spacing;
    qg_arena memory;
    QG_LIST(exact_portal) portals;
    QG_LIST(exact_jump) jumps;
    double *rates; /* 0 where a polygon is closed, or is not there */
} mesh_builder;

static exact_point point_in(const qg_map *map, uint32_t id, qg_point p) {
    p = qg_surface_closest(map, id, p);
    return (exact_point){id, p.x * map->scale.cell, p.z * map->scale.cell};
}

exact_point exact_of_spot(const qg_world *world, qg_spot spot) {
    const qg_snapshot *now = qg_world_pin(world);
    const exact_point point = point_in(now->map, qg_world_polygon(now, spot.polygon),
                                       qg_point_from_metres(now->map->scale, spot.position));
    qg_snapshot_release(now);
    return point;
}

static double rate_of(const mesh_builder *c, uint32_t id) {
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    if (!qg_polygon_get_info(c->world, qg_polygon_handle(c->map, id), &info) ||
        !qg_world_polygons_are_on(c->world, info.user_id))
        return 0;
    /* A body on this polygon may also touch a door that is shut. */
    const qg_tile_instance *instance = qg_instance_of(c->map, id);
    const qg_door_contact *contacts = instance->tile->doors->contacts.items;
    for (uint32_t i = qg_tile_attributes(instance->tile, id - instance->first_id).contacts; i != 0;
         i = contacts[i - 1].next)
        if (!qg_world_polygons_are_on(c->world, contacts[i - 1].user_id)) return 0;
    if (!c->filter) return 1;
    return c->filter->forbidden_areas >> info.area & 1 ? 0 : c->filter->area_cost[info.area];
}

/* Two segments, and the price of going from a point of one to the same point of the other. */
typedef struct span {
    uint32_t from_id, to_id;
    qg_point from[2], to[2];
    double factor, fixed;
} span;

static void sample(mesh_builder *c, span s) {
    const qg_map *map = c->map;
    const double width =
        qg_fmax(qg_plan_distance(s.from[0], s.from[1]), qg_plan_distance(s.to[0], s.to[1]));
    const int32_t count = qg_round_up(width * c->cell / c->spacing);
    for (int32_t i = 0; i <= count; i++) {
        const double t = count > 0 ? (double)i / count : 0;
        const qg_point from = qg_lerp(s.from[0], s.from[1], t), to = qg_lerp(s.to[0], s.to[1], t);
        const exact_jump jump = {point_in(map, s.from_id, from), point_in(map, s.to_id, to),
                                 s.fixed + s.factor * qg_distance(from, to) * c->cell};
        (void)QG_APPEND(&c->memory, &c->jumps, jump);
    }
}

static void copy_arcs(mesh_builder *c, uint32_t id, qg_arc_span arcs) {
    const qg_scale scale = c->map->scale;
    for (uint32_t i = 0; c->filter && i < 2 * arcs.count; i++) {
        /* Each arc is crossed by its own kind, and by the climb that it may carry. */
        const qg_arc arc = arcs.arcs[i / 2];
        const qg_link *link = arc.link;
        const qg_move move = i % 2 ? qg_link_other_move(link) : link->kind;
        if (move == QG_MOVE_WALK || c->rates[arc.to] == 0 ||
            qg_with_climb_over(c->filter->forbidden_moves) & QG_MOVE_BIT(move) ||
            !qg_world_links_are_on(c->world, link->user_id))
            continue;
        /* A climb over a wall has the price of a climb up, for the length of its whole track. */
        const qg_move priced_as = move == QG_MOVE_CLIMB_OVER ? QG_MOVE_CLIMB_UP : move;
        const qg_abilities abilities = qg_abilities_of(&c->map->settings);
        const double factor = fabsf(c->filter->move_factor[priced_as]) /* QG_AUTO is 1 */,
                     extra = qg_link_extra_length(link, move, scale, &abilities) * c->cell;
        sample(
            c,
            (span){
                id,
                arc.to,
                {qg_link_end(link->from, scale, arc.low), qg_link_end(link->from, scale, arc.high)},
                {qg_link_end(link->to, scale, arc.low), qg_link_end(link->to, scale, arc.high)},
                factor,
                fmaxf(c->filter->move_penalty[priced_as], 0) + link->cost + factor * extra});
    }
}

static void copy_portals(mesh_builder *c, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(c->map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++) {
        const qg_point a = qg_tile_point(instance->tile, p->ax, p->az);
        const qg_point b = qg_tile_point(instance->tile, p->bx, p->bz);
        const exact_portal portal = {
            id, p->to, a.x * c->cell, a.z * c->cell, b.x * c->cell, b.z * c->cell};
        if (c->rates[p->to] == c->rates[id])
            (void)QG_APPEND(&c->memory, &c->portals, portal);
        else if (c->rates[p->to] != 0)
            sample(c, (span){id, p->to, {a, b}, {a, b}, 0, 0});
    }
}

exact_solver *exact_of_world(const qg_world *world, const qg_filter *filter, double spacing) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint32_t count = now->map->id_limit;
    mesh_builder c = {.world = world,
                      .map = now->map,
                      .filter = filter,
                      .cell = now->map->scale.cell,
                      .spacing = spacing,
                      .memory = qg_arena_make(NULL, 0)};
    c.rates = QG_NEW(&c.memory, double, count);
    if (!c.rates) abort();
    for (uint32_t id = 0; id < count; id++) c.rates[id] = rate_of(&c, id);
    for (uint32_t id = 0; id < count; id++) {
        if (c.rates[id] == 0) continue;
        copy_portals(&c, id);
        copy_arcs(&c, id, qg_baked_arcs(now->map, id));
        copy_arcs(&c, id, qg_added_arcs(now, id));
    }
    for (uint32_t id = 0; id < count; id++)
        if (c.rates[id] == 0) c.rates[id] = HUGE_VAL;
    if (c.memory.failed) abort();
    const exact_mesh mesh = {count,         c.portals.items, c.portals.count,
                             c.jumps.items, c.jumps.count,   c.rates};
    exact_solver *solver = exact_create(&mesh);
    qg_arena_release(&c.memory);
    qg_snapshot_release(now);
    return solver;
}
