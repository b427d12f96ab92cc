/* subgraph.c: builds the subgraph around a map edit (subgraph.h). It chooses the tiles by a
 * breadth-first search of the tile grid, numbers their pieces as nodes, and then lists the edges
 * both after and before the edit. */
#include "runtime/graph/subgraph.h"

#include "base/sort.h"
#include "base/union_find.h"
#include "runtime/mesh/arcs.h"

/* Adds the tile at `address`, unless it is a member already. */
static void add_member(qg_subgraph *subgraph, uint32_t address) {
    if (qg_hash_table_get(&subgraph->member_at, address) != QG_NONE) return;
    const qg_subgraph_tile member = {address, 0,
                                     qg_map_instance_by_address(subgraph->edit->map, address),
                                     qg_map_instance_by_address(subgraph->edit->before, address)};
    if (QG_APPEND(subgraph->scratch, &subgraph->members, member))
        (void)qg_hash_table_set(&subgraph->member_at, address, subgraph->members.count - 1,
                                subgraph->scratch);
}

static void add_members(qg_subgraph *subgraph, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            add_member(subgraph, qg_address_of(x, z));
}

static bool is_large(const qg_subgraph *subgraph) {
    return subgraph->members.count > subgraph->edit->map->instance_count / 2;
}

/* Grows the subgraph by rings of tile positions, including empty ones. The first `*done` members
 * have had their neighbours added already. */
static void add_rings(qg_subgraph *subgraph, uint32_t rings, uint32_t *done) {
    for (; rings > 0 && !is_large(subgraph); rings--)
        for (const uint32_t end = subgraph->members.count; *done < end; ++*done) {
            const uint32_t address = subgraph->members.items[*done].address;
            add_members(subgraph,
                        qg_bounds_around(qg_address_x(address), qg_address_z(address), 1));
        }
}

static bool any_is_inner(const qg_subgraph *subgraph, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_hash_table_get(&subgraph->member_at, qg_address_of(x, z)) <
                subgraph->inner_members)
                return true;
    return false;
}

/* A hand-placed link can be of any length. If one of its ends is on an inner tile, this adds the
 * tiles under its other end to the boundary. */
static void add_far_ends(qg_subgraph *subgraph) {
    const qg_map *map = subgraph->edit->map;
    for (uint32_t i = 0; i < map->hand_link_count; i++) {
        const qg_bounds from = qg_tiles_under(map->hand_links[i].from);
        const qg_bounds to = qg_tiles_under(map->hand_links[i].to);
        if (any_is_inner(subgraph, from)) add_members(subgraph, to);
        if (any_is_inner(subgraph, to)) add_members(subgraph, from);
    }
}

static void choose_members(qg_subgraph *subgraph, uint32_t rings) {
    const qg_map_edit *edit = subgraph->edit;
    uint32_t done = 0;
    /* The changed tiles and the rings around them are the inner part. */
    for (uint32_t i = 0; i < edit->changed_addresses.count; i++)
        add_member(subgraph, edit->changed_addresses.items[i]);
    subgraph->changed_members = subgraph->members.count;
    add_rings(subgraph, rings, &done);
    subgraph->inner_members = subgraph->members.count;
    /* The boundary is as wide as the longest baked link, and at least one tile for portals. */
    add_rings(subgraph, (uint32_t)qg_max(edit->map->link_reach, 1), &done);
    if (!is_large(subgraph)) {
        add_far_ends(subgraph);
        return;
    }
    /* Most of the map is covered anyway, so take all of it and do without a boundary. */
    for (const qg_tile_instance *instance = NULL;
         (instance = qg_next_instance(edit->map, instance));)
        add_member(subgraph, qg_instance_address(instance));
    subgraph->inner_members = subgraph->members.count;
}

/* Records the old island of each of a member's pieces and, if the member is inner, their bounds. */
static void describe_nodes(qg_subgraph *subgraph, const qg_subgraph_tile *member) {
    const qg_tile_instance *instance = member->instance;
    for (uint32_t piece = 0; piece < instance->tile->piece_count; piece++) {
        subgraph->member_of[member->first_node + piece] =
            (uint32_t)(member - subgraph->members.items);
        if (instance->mask[piece] == QG_LIVE)
            subgraph->island[member->first_node + piece] = instance->island[piece];
    }
    if (member->first_node >= subgraph->inner_nodes) return;
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        qg_bounds *bounds = &subgraph->bounds[member->first_node + instance->tile->piece[p]];
        if (qg_instance_is_live(instance, p))
            *bounds = qg_bounds_join(*bounds, qg_polygon_bounds(instance->tile, p));
    }
}

static bool list_nodes(qg_subgraph *subgraph) {
    for (uint32_t m = 0; m < subgraph->members.count; m++) {
        qg_subgraph_tile *member = &subgraph->members.items[m];
        member->first_node = subgraph->node_count;
        subgraph->node_count += member->instance ? member->instance->tile->piece_count : 0;
        if (m < subgraph->inner_members) subgraph->inner_nodes = subgraph->node_count;
    }
    subgraph->island = QG_NONES(subgraph->scratch, subgraph->node_count);
    subgraph->member_of = QG_NEW(subgraph->scratch, uint32_t, subgraph->node_count);
    subgraph->cluster = qg_union_find_make(subgraph->scratch, subgraph->members.count);
    subgraph->bounds = QG_NEW(subgraph->scratch, qg_bounds, subgraph->inner_nodes);
    if (subgraph->scratch->failed) return false;
    for (uint32_t node = 0; node < subgraph->inner_nodes; node++)
        subgraph->bounds[node] = QG_NO_BOUNDS;
    for (uint32_t m = 0; m < subgraph->members.count; m++)
        if (subgraph->members.items[m].instance)
            describe_nodes(subgraph, &subgraph->members.items[m]);
    return true;
}

/* One end of an edge: a piece of a tile instance, in the map either after or before the edit. */
typedef struct endpoint {
    uint32_t member; /* QG_NONE if it is outside the subgraph */
    const qg_tile_instance *instance;
    uint32_t piece;
} endpoint;

/* Returns the endpoint for polygon `id`. No look-up is needed if it is in the same tile as
 * `near`. */
static endpoint endpoint_at(const qg_subgraph *subgraph, const qg_map *map, endpoint near,
                            uint32_t id) {
    if (id - near.instance->first_id >= near.instance->tile->polygon_count) {
        near.instance = qg_instance_of(map, id);
        near.member = qg_hash_table_get(&subgraph->member_at, qg_instance_address(near.instance));
    }
    near.piece = near.instance->tile->piece[id - near.instance->first_id];
    return near;
}

/* Returns an endpoint's node, or QG_NONE if the edit removed its tile or replaced its polygons. */
static uint32_t node_of(const qg_subgraph *subgraph, endpoint e) {
    const qg_subgraph_tile *member = &subgraph->members.items[e.member];
    return member->instance && member->instance->created_revision == e.instance->created_revision
               ? member->first_node + e.piece
               : QG_NONE;
}

/* Lists the edge from `from` to polygon `id`, as a new or an old edge according to `map`. */
static void add_edge(qg_subgraph *subgraph, const qg_map *map, endpoint from, uint32_t id) {
    const endpoint to = endpoint_at(subgraph, map, from, id);
    /* Edges that leave the subgraph, or stay within one piece, are of no use here. */
    if (to.member == QG_NONE || (to.member == from.member && to.piece == from.piece)) return;
    if (to.member != from.member) qg_union_find_merge(subgraph->cluster, from.member, to.member);
    const qg_subgraph_old_edge edge = {
        node_of(subgraph, from), node_of(subgraph, to), from.instance->island[from.piece],
        to.instance->island[to.piece], from.member < subgraph->changed_members};
    if (map == subgraph->edit->map)
        (void)QG_APPEND(subgraph->scratch, &subgraph->edges, qg_key(edge.from, edge.to));
    else if (from.member < subgraph->inner_members || to.member < subgraph->inner_members)
        (void)QG_APPEND(subgraph->scratch, &subgraph->old_edges, edge);
}

static void add_portals(qg_subgraph *subgraph, const qg_map *map, uint32_t member,
                        const qg_tile_instance *instance) {
    const uint32_t count = instance ? instance->tile->polygon_count : 0;
    for (uint32_t p = 0; p < count; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        /* A portal within a tile stays within one piece, so only those to other tiles count. */
        const qg_portal_span portals = qg_instance_portals(instance, instance->first_id + p);
        for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
            if (portal->to - instance->first_id >= count)
                add_edge(subgraph, map, (endpoint){member, instance, instance->tile->piece[p]},
                         portal->to);
    }
}

static void add_arcs(qg_subgraph *subgraph, const qg_map *map, uint32_t member,
                     const qg_tile_instance *instance) {
    for (uint32_t p = 0; instance && p < instance->tile->polygon_count; p++)
        for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
            add_edge(subgraph, map, (endpoint){member, instance, instance->tile->piece[p]},
                     instance->arcs[a].to);
}

bool qg_subgraph_make(qg_subgraph *subgraph, qg_map_edit *edit, uint32_t rings) {
    *subgraph = (qg_subgraph){.edit = edit, .scratch = edit->transaction->scratch};
    choose_members(subgraph, rings);
    if (subgraph->scratch->failed || !list_nodes(subgraph)) return false;
    /* List the portals first, so that a prefix of each list is the graph for walking alone. Only
     * a changed tile can have lost a portal. */
    const qg_subgraph_tile *members = subgraph->members.items;
    for (uint32_t m = 0; m < subgraph->members.count; m++) {
        add_portals(subgraph, edit->map, m, members[m].instance);
        if (m < subgraph->changed_members)
            add_portals(subgraph, edit->before, m, members[m].before);
    }
    subgraph->portal_count = subgraph->edges.count;
    subgraph->old_portal_count = subgraph->old_edges.count;
    for (uint32_t m = 0; m < subgraph->members.count; m++) {
        add_arcs(subgraph, edit->map, m, members[m].instance);
        add_arcs(subgraph, edit->before, m, members[m].before);
    }
    (void)qg_union_find_number(subgraph->cluster, subgraph->members.count);
    return !subgraph->scratch->failed;
}
