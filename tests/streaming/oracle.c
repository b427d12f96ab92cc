/* oracle.c: builds a fresh map from a snapshot's tiles and compares the two. They may number
 * their polygons and components differently, so the comparison matches the numbers one to one. */
#include "oracle.h"

#include "support/testing.h"

/* The two maps. The hash tables map the fresh map's component numbers to the snapshot's. */
typedef struct comparison {
    const qg_snapshot *world;
    qg_map fresh;
    qg_connectivity connectivity;
    qg_hash_table islands, sccs;
    qg_arena arena;
} comparison;

static void build_afresh(comparison *p) {
    const qg_map *map = p->world->map;
    qg_key_list addresses = {0};
    for (const qg_tile_instance *instance = NULL; (instance = qg_next_instance(map, instance));)
        assert_true(QG_APPEND(&p->arena, &addresses, qg_instance_address(instance)));
    assert_true(qg_sort_distinct(&addresses, &p->arena));
    assert_int_equal(addresses.count, map->instance_count);
    qg_tile *copies = QG_NEW(&p->arena, qg_tile, addresses.count);
    qg_tile **tiles = QG_NEW(&p->arena, qg_tile *, addresses.count);
    for (uint32_t i = 0; i < addresses.count; i++) {
        copies[i] = *qg_map_instance_by_address(map, (uint32_t)addresses.items[i])->tile;
        tiles[i] = &copies[i];
    }
    assert_true(qg_map_build(&p->fresh, &map->settings, tiles, addresses.count, &p->arena));
    for (uint32_t i = 0; i < addresses.count; i++)
        memcpy(p->fresh.instances[i].mask,
               qg_map_instance_by_address(map, (uint32_t)addresses.items[i])->mask,
               tiles[i]->piece_count);
    /* Join the seams again, now that there are masks. */
    for (uint32_t i = 0; i < addresses.count; i++)
        assert_true(qg_map_join_instance(
            &p->fresh, &p->fresh.instances[i],
            qg_arena_alloc(&p->arena, qg_portal_bytes(&p->fresh, &p->fresh.instances[i]), 1)));
    p->fresh.hand_links = map->hand_links;
    p->fresh.hand_link_count = map->hand_link_count;
    qg_arena scratch = qg_arena_make(NULL, 1 << 16);
    assert_true(qg_map_join_links(&p->fresh, &p->arena, &scratch));
    assert_true(qg_connectivity_build(&p->connectivity, &p->fresh, &p->arena, &scratch));
    qg_arena_release(&scratch);
}

/* The snapshot's id for a polygon of the fresh map. */
static uint32_t own_id(const comparison *p, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(&p->fresh, id);
    return qg_map_instance_by_address(p->world->map, qg_instance_address(instance))->first_id + id -
           instance->first_id;
}

static void compare_portals_and_arcs(const comparison *p, const qg_tile_instance *fresh,
                                     const qg_tile_instance *own) {
    const uint32_t count = fresh->tile->polygon_count;
    assert_memory_equal(own->first_portal, fresh->first_portal, (count + 1) * sizeof(uint32_t));
    assert_memory_equal(own->first_arc, fresh->first_arc, (count + 1) * sizeof(uint32_t));
    assert_memory_equal(own->joined, fresh->joined, fresh->tile->link_count);
    for (uint32_t i = 0; i < fresh->first_portal[count]; i++) {
        assert_int_equal(own->portals[i].to, own_id(p, fresh->portals[i].to));
        assert_memory_equal(&own->portals[i].ax, &fresh->portals[i].ax, 4 * sizeof(uint16_t));
        assert_int_equal(own->portals[i].edge, fresh->portals[i].edge);
    }
    for (uint32_t i = 0; i < fresh->first_arc[count]; i++) {
        const qg_arc *a = &own->arcs[i], *b = &fresh->arcs[i];
        assert_true(a->link == b->link && a->low == b->low && a->high == b->high);
        assert_int_equal(a->to, own_id(p, b->to));
        assert_true(qg_world_link(p->world, qg_world_link_handle(p->world, a)) == a->link);
    }
}

static void match(comparison *p, qg_hash_table *own_of, uint32_t fresh, uint32_t own) {
    if (qg_hash_table_get(own_of, fresh) == QG_NONE)
        assert_true(qg_hash_table_set(own_of, fresh, own, &p->arena));
    assert_int_equal(qg_hash_table_get(own_of, fresh), own);
}

static void assert_bounds_contain(qg_bounds outer, qg_bounds inner) {
    const qg_bounds both = qg_bounds_join(outer, inner);
    assert_memory_equal(&both, &outer, sizeof both);
}

static void compare_components(comparison *p, const qg_tile_instance *fresh,
                               const qg_tile_instance *own) {
    const qg_connectivity *connectivity = p->world->connectivity;
    for (uint32_t piece = 0; piece < fresh->tile->piece_count; piece++) {
        if (fresh->mask[piece] != QG_LIVE) continue;
        const uint32_t a = own->island[piece], b = fresh->island[piece];
        const uint32_t own_scc = qg_scc_of_island(connectivity, a);
        const uint32_t fresh_scc = qg_scc_of_island(&p->connectivity, b);
        match(p, &p->islands, b, a);
        match(p, &p->sccs, fresh_scc, own_scc);
        assert_bounds_contain(qg_island_bounds(connectivity, a),
                              qg_island_bounds(&p->connectivity, b));
        assert_bounds_contain(qg_scc_bounds(connectivity, own_scc),
                              qg_scc_bounds(&p->connectivity, fresh_scc));
    }
}

/* Checks that no two fresh components are one in the snapshot, that no number in use is on the
 * free list, and that no number is leaked. */
static void check_component_table(comparison *p, const qg_hash_table *own_of,
                                  const qg_component_table *table) {
    uint8_t *is_used = QG_ZEROS(&p->arena, uint8_t, table->count);
    for (uint32_t i = 0; i < own_of->capacity; i++)
        if (own_of->slots[i].key != QG_NONE) assert_false(is_used[own_of->slots[i].value]++);
    for (uint32_t n = table->first_free; n != QG_NONE; n = qg_component_at(table, n)->scc) {
        assert_false(is_used[n]++);
        assert_int_equal(qg_exits_in(table, n).count, 0);
    }
    /* A mesh numbers its masked islands too, and those have empty bounds. */
    for (uint32_t n = 0; n < table->count; n++)
        assert_true(is_used[n] || qg_bounds_size(qg_component_at(table, n)->bounds) == 0);
}

static void compare_exits(const comparison *p, uint32_t scc) {
    const qg_scc_exit_list fresh = qg_scc_exits(&p->connectivity, scc);
    const qg_scc_exit_list own =
        qg_scc_exits(p->world->connectivity, qg_hash_table_get(&p->sccs, scc));
    assert_int_equal(own.count, fresh.count);
    for (uint32_t e = 0; e < fresh.count; e++) {
        uint32_t k = 0;
        while (k < own.count && own.to[k] != qg_hash_table_get(&p->sccs, fresh.to[e])) k++;
        assert_true(k < own.count);
        assert_int_equal(own.to[own.count + k], fresh.to[fresh.count + e]);
    }
}

void assert_snapshot_is_as_built(const qg_snapshot *world) {
    comparison p = {.world = world, .arena = qg_arena_make(NULL, 1 << 16)};
    build_afresh(&p);
    for (const qg_tile_instance *fresh = NULL; (fresh = qg_next_instance(&p.fresh, fresh));) {
        const qg_tile_instance *own =
            qg_map_instance_by_address(world->map, qg_instance_address(fresh));
        compare_portals_and_arcs(&p, fresh, own);
        compare_components(&p, fresh, own);
    }
    const qg_connectivity *own = world->connectivity;
    check_component_table(&p, &p.islands, &own->islands);
    check_component_table(&p, &p.sccs, &own->sccs);
    for (uint32_t scc = 0; scc < p.connectivity.sccs.count; scc++) compare_exits(&p, scc);
    assert_memory_equal(world->map->hand_link_joined, p.fresh.hand_link_joined,
                        p.fresh.hand_link_count);
    assert_memory_equal(&own->bounds, &p.connectivity.bounds, sizeof own->bounds);
    assert_true(own->areas == p.connectivity.areas && own->area2 == p.connectivity.area2);
    assert_true(own->moves == p.connectivity.moves &&
                own->found_moves == p.connectivity.found_moves);
    uint32_t unloaded = 0;
    for (uint32_t i = 0; i < qg_mesh_baked_tile_count(world->mesh); i++)
        unloaded += !qg_map_instance_by_address(world->map, qg_mesh_tile_address(world->mesh, i));
    assert_int_equal(world->unloaded_count, unloaded);
    qg_arena_release(&p.arena);
}

void assert_as_built(const qg_world *world) {
    const qg_snapshot *now = qg_world_pin(world);
    assert_snapshot_is_as_built(now);
    qg_snapshot_release(now);
}
