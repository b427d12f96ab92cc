#include "runtime/graph/subgraph.h"

#include "base/sort.h"
#include "runtime/mesh/arcs.h"

static void add_member(qg_patch *patch, uint32_t address) {
    if (qg_hash_table_get(&patch->member_at, address) != QG_NONE) return;
    const qg_member member = {address, 0, qg_map_instance_by_address(patch->draft->map, address),
                              qg_map_instance_by_address(patch->draft->before, address)};
    if (QG_APPEND(patch->scratch, &patch->members, member))
        (void)qg_hash_table_set(&patch->member_at, address, patch->members.count - 1,
                                patch->scratch);
}

static void add_members(qg_patch *patch, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            add_member(patch, qg_address_of(x, z));
}

static bool is_large(const qg_patch *patch) {
    return patch->members.count > patch->draft->map->instance_count / 2;
}

/* Adds rings of places, empty ones too. `*done` members have their neighbours already. */
static void add_rings(qg_patch *patch, uint32_t rings, uint32_t *done) {
    for (; rings > 0 && !is_large(patch); rings--)
        for (const uint32_t end = patch->members.count; *done < end; ++*done) {
            const uint32_t address = patch->members.items[*done].address;
            add_members(patch, qg_bounds_around(qg_address_x(address), qg_address_z(address), 1));
        }
}

static bool any_is_inner(const qg_patch *patch, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_hash_table_get(&patch->member_at, qg_address_of(x, z)) < patch->inner_members)
                return true;
    return false;
}

/* A link placed by hand may be of any length, so its far end is a part of the rim by itself. */
static void add_far_ends(qg_patch *patch) {
    const qg_map *map = patch->draft->map;
    for (uint32_t i = 0; i < map->hand_link_count; i++) {
        const qg_bounds from = qg_tiles_under(map->hand_links[i].from);
        const qg_bounds to = qg_tiles_under(map->hand_links[i].to);
        if (any_is_inner(patch, from)) add_members(patch, to);
        if (any_is_inner(patch, to)) add_members(patch, from);
    }
}

static void choose_members(qg_patch *patch, uint32_t rings) {
    const qg_map_edit *draft = patch->draft;
    uint32_t done = 0;
    for (uint32_t i = 0; i < draft->touched.count; i++) add_member(patch, draft->touched.items[i]);
    patch->touched_members = patch->members.count;
    add_rings(patch, rings, &done);
    patch->inner_members = patch->members.count;
    add_rings(patch, (uint32_t)qg_max(draft->map->link_reach, 1), &done);
    if (!is_large(patch)) {
        add_far_ends(patch);
        return;
    }
    for (const qg_tile_instance *instance = NULL;
         (instance = qg_next_instance(draft->map, instance));)
        add_member(patch, qg_instance_address(instance));
    patch->inner_members = patch->members.count;
}

static void describe_nodes(qg_patch *patch, const qg_member *member) {
    const qg_tile_instance *instance = member->instance;
    for (uint32_t piece = 0; piece < instance->tile->piece_count; piece++)
        if (instance->mask[piece] == QG_LIVE)
            patch->island[member->first_node + piece] = instance->island[piece];
    if (member->first_node >= patch->inner_nodes) return;
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        qg_bounds *bounds = &patch->bounds[member->first_node + instance->tile->piece[p]];
        if (qg_instance_is_live(instance, p))
            *bounds = qg_bounds_join(*bounds, qg_polygon_bounds(instance->tile, p));
    }
}

static bool list_nodes(qg_patch *patch) {
    for (uint32_t m = 0; m < patch->members.count; m++) {
        qg_member *member = &patch->members.items[m];
        member->first_node = patch->node_count;
        patch->node_count += member->instance ? member->instance->tile->piece_count : 0;
        if (m < patch->inner_members) patch->inner_nodes = patch->node_count;
    }
    patch->island = QG_NONES(patch->scratch, patch->node_count);
    patch->bounds = QG_NEW(patch->scratch, qg_bounds, patch->inner_nodes);
    if (patch->scratch->failed) return false;
    for (uint32_t node = 0; node < patch->inner_nodes; node++) patch->bounds[node] = QG_NO_BOUNDS;
    for (uint32_t m = 0; m < patch->members.count; m++)
        if (patch->members.items[m].instance) describe_nodes(patch, &patch->members.items[m]);
    return true;
}

/* One end of an edge: a polygon of a member's tile instance, in the map as it is or as it was. */
typedef struct end {
    uint32_t member; /* QG_NONE if it is outside the patch */
    const qg_tile_instance *instance;
    uint32_t piece;
} end;

static end far_end(const qg_patch *patch, const qg_map *map, end near, uint32_t id) {
    if (id - near.instance->first_id >= near.instance->tile->polygon_count) {
        near.instance = qg_instance_of(map, id);
        near.member = qg_hash_table_get(&patch->member_at, qg_instance_address(near.instance));
    }
    near.piece = near.instance->tile->piece[id - near.instance->first_id];
    return near;
}

static uint32_t node_of(const qg_patch *patch, end e) {
    const qg_member *member = &patch->members.items[e.member];
    return member->instance && member->instance->born == e.instance->born
               ? member->first_node + e.piece
               : QG_NONE;
}

static void add_edge(qg_patch *patch, const qg_map *map, end from, uint32_t id) {
    const end to = far_end(patch, map, from, id);
    if (to.member == QG_NONE || (to.member == from.member && to.piece == from.piece)) return;
    const qg_old_edge edge = {node_of(patch, from), node_of(patch, to),
                              from.instance->island[from.piece], to.instance->island[to.piece],
                              from.member < patch->touched_members};
    if (map == patch->draft->map)
        (void)QG_APPEND(patch->scratch, &patch->edges, qg_key(edge.from, edge.to));
    else if (from.member < patch->inner_members || to.member < patch->inner_members)
        (void)QG_APPEND(patch->scratch, &patch->old_edges, edge);
}

static void add_portals(qg_patch *patch, const qg_map *map, uint32_t member,
                        const qg_tile_instance *instance) {
    const uint32_t count = instance ? instance->tile->polygon_count : 0;
    for (uint32_t p = 0; p < count; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        for (uint32_t i = instance->first_portal[p]; i < instance->first_portal[p + 1]; i++)
            if (instance->portals[i].to - instance->first_id >= count)
                add_edge(patch, map, (end){member, instance, instance->tile->piece[p]},
                         instance->portals[i].to);
    }
}

static void add_arcs(qg_patch *patch, const qg_map *map, uint32_t member,
                     const qg_tile_instance *instance) {
    for (uint32_t p = 0; instance && p < instance->tile->polygon_count; p++)
        for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
            add_edge(patch, map, (end){member, instance, instance->tile->piece[p]},
                     instance->arcs[a].to);
}

bool qg_patch_make(qg_patch *patch, qg_map_edit *draft, uint32_t rings) {
    *patch = (qg_patch){.draft = draft, .scratch = draft->journal->scratch};
    choose_members(patch, rings);
    if (patch->scratch->failed || !list_nodes(patch)) return false;
    const qg_member *members = patch->members.items;
    for (uint32_t m = 0; m < patch->members.count; m++) {
        add_portals(patch, draft->map, m, members[m].instance);
        if (m < patch->touched_members) add_portals(patch, draft->before, m, members[m].before);
    }
    patch->portal_count = patch->edges.count;
    patch->old_portal_count = patch->old_edges.count;
    for (uint32_t m = 0; m < patch->members.count; m++) {
        add_arcs(patch, draft->map, m, members[m].instance);
        add_arcs(patch, draft->before, m, members[m].before);
    }
    return !patch->scratch->failed;
}
