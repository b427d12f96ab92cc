/* landmark_graph.c: places the nodes of the landmark graph (landmark_graph.h). They are listed
 * twice, as in a counting sort: once to count each polygon's references, and once to store them. */
#include "runtime/graph/landmark_graph.h"

#include "runtime/mesh/surface.h"
#include "runtime/moves/default_costs.h"

#define PORTAL_SPACING 16.0 /* cells, at most, between nodes */
#define ARC_SPACING 24.0
#define MAX_ARC_COST 1e5 /* cells; too low a cost only loosens a bound */

typedef struct graph_builder {
    const qg_map *map;
    qg_landmark_graph *graph;
} graph_builder;

static uint8_t in_tile(double cells) {
    return (uint8_t)qg_round(qg_clamp(cells, 0, QG_TILE_CELLS));
}

static void add_node_ref(const graph_builder *builder, uint32_t end, uint32_t id, qg_point p,
                         uint8_t role) {
    qg_landmark_graph *graph = builder->graph;
    if (!graph->node_refs) {
        graph->first_node_ref[id + 2]++;
        return;
    }
    const qg_point origin = qg_tile_point(qg_instance_of(builder->map, id)->tile, 0, 0);
    graph->node_refs[graph->first_node_ref[id + 1]++] =
        (qg_landmark_node_ref){end, in_tile(p.x - origin.x), in_tile(p.z - origin.z), role};
    graph->polygon[end] = id;
}

/* The edge of polygon `id` that has a portal to its neighbour `to`. */
static uint8_t edge_toward(const qg_map *map, uint32_t id, uint32_t to) {
    const qg_portal_span portals = qg_portals_of(map, id);
    for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
        if (portal->to == to) return portal->edge;
    return QG_NODE_CENTRE;
}

/* Adds a portal's major nodes, which include its ends, or else the minor ones between them. */
static void add_portal_nodes(const graph_builder *builder, const qg_tile_instance *instance,
                             uint32_t id, const qg_portal *portal, bool major) {
    const qg_point a = qg_tile_point(instance->tile, portal->ax, portal->az);
    const qg_point b = qg_tile_point(instance->tile, portal->bx, portal->bz);
    const double width = qg_plan_distance(a, b);
    if (!major && width <= PORTAL_SPACING) return;
    const int32_t spans = 2 * qg_max(qg_round_up(width / (2 * PORTAL_SPACING)), 1);
    const uint8_t far_edge = edge_toward(builder->map, portal->to, id);
    for (int32_t i = !major; i <= spans; i += 2) {
        const qg_point p = qg_lerp(a, b, (double)i / spans);
        const uint32_t node = builder->graph->count++;
        add_node_ref(builder, 2 * node, id, p, portal->edge);
        add_node_ref(builder, 2 * node + 1, portal->to, p, far_edge);
    }
}

static void add_centre_node(const graph_builder *builder, const qg_tile_instance *instance,
                            uint32_t id) {
    const qg_polygon_vertices vertices = qg_instance_vertices(instance, id);
    qg_point middle = vertices.origin;
    for (uint32_t k = 0; k < vertices.count; k++) {
        middle.x += qg_vertex_point(&vertices, k).x / vertices.count;
        middle.z += qg_vertex_point(&vertices, k).z / vertices.count;
    }
    const uint32_t node = builder->graph->count++;
    add_node_ref(builder, 2 * node, id, middle, QG_NODE_CENTRE);
    if (builder->graph->node_refs) builder->graph->polygon[2 * node + 1] = id;
}

static void add_polygon_nodes(const graph_builder *builder, const qg_tile_instance *instance,
                              bool major) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        const uint32_t id = instance->first_id + p;
        if (!qg_instance_is_live(instance, p)) continue;
        const qg_portal_span portals = qg_instance_portals(instance, id);
        if (major && portals.first == portals.end) add_centre_node(builder, instance, id);
        for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
            if (portal->to > id) add_portal_nodes(builder, instance, id, portal, major);
    }
}

/* Adds nodes across an arc's width. They are priced by the link's own kind, which never costs
 * more than the climb that may be used instead. */
static void add_arc_nodes(const graph_builder *builder, uint32_t id, const qg_arc *arc) {
    const qg_scale scale = builder->map->scale;
    const qg_link *link = arc->link;
    const double fixed = (double)(qg_default_penalty(link->kind) + link->cost) / scale.cell;
    const int32_t count = 1 + qg_round_down(2 * (double)arc->link_bounds.half_width / ARC_SPACING);
    for (int32_t i = 0; i < count; i++) {
        const double across = qg_mix(arc->low, arc->high, (i + 0.5) / count);
        const qg_point from = qg_link_end(link->from, scale, across);
        const qg_point to = qg_link_end(link->to, scale, across);
        const uint32_t node = builder->graph->count++;
        add_node_ref(builder, 2 * node, id, from, QG_NODE_TAKE_OFF);
        add_node_ref(builder, 2 * node + 1, arc->to, to, QG_NODE_LANDING);
        const double arc_cost =
            fixed + (double)qg_default_factor(link->kind) * qg_distance(from, to);
        if (builder->graph->node_refs)
            builder->graph->arc_cost[node - builder->graph->walk_count] =
                (float)qg_fmin(arc_cost, MAX_ARC_COST);
    }
}

static void list_nodes(const graph_builder *builder) {
    const qg_map *map = builder->map;
    builder->graph->count = 0;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        add_polygon_nodes(builder, instance, true);
    builder->graph->major = builder->graph->count;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        add_polygon_nodes(builder, instance, false);
    builder->graph->walk_count = builder->graph->count;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
                add_arc_nodes(builder, instance->first_id + p, &instance->arcs[a]);
}

bool qg_landmark_graph_make(qg_landmark_graph *graph, const qg_map *map, qg_arena *arena) {
    const graph_builder builder = {map, graph};
    *graph =
        (qg_landmark_graph){.first_node_ref = QG_ZEROS(arena, uint32_t, (size_t)map->id_limit + 2)};
    if (arena->failed) return false;
    list_nodes(&builder);
    for (uint32_t id = 0; id < map->id_limit; id++)
        graph->first_node_ref[id + 2] += graph->first_node_ref[id + 1];
    graph->node_refs =
        QG_NEW(arena, qg_landmark_node_ref, graph->first_node_ref[map->id_limit + 1]);
    graph->polygon = QG_NEW(arena, uint32_t, 2 * (size_t)graph->count);
    graph->arc_cost = QG_NEW(arena, float, graph->count - graph->walk_count);
    if (arena->failed) return false;
    list_nodes(&builder);
    return true;
}
