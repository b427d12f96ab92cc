#include "oracle.h"

#include "support/testing.h"

/* The two maps, and which of the snapshot's islands and realms is each of the fresh ones. */
typedef struct pair {
    const qg_snapshot *world;
    qg_map fresh;
    qg_survey survey;
    qg_lookup islands, realms;
    qg_arena arena;
} pair;

static void build_afresh(pair *p) {
    const qg_map *map = p->world->map;
    qg_key_list addresses = {0};
    for (const qg_site *site = NULL; (site = qg_next_site(map, site));)
        assert_true(QG_APPEND(&p->arena, &addresses, qg_site_address(site)));
    assert_true(qg_sort_distinct(&addresses, &p->arena));
    assert_int_equal(addresses.count, map->site_count);
    qg_tile *copies = QG_NEW(&p->arena, qg_tile, addresses.count);
    qg_tile **tiles = QG_NEW(&p->arena, qg_tile *, addresses.count);
    for (uint32_t i = 0; i < addresses.count; i++) {
        copies[i] = *qg_map_site_by_address(map, (uint32_t)addresses.items[i])->tile;
        tiles[i] = &copies[i];
    }
    assert_true(qg_map_build(&p->fresh, &map->settings, tiles, addresses.count, &p->arena));
    for (uint32_t i = 0; i < addresses.count; i++)
        memcpy(p->fresh.sites[i].mask,
               qg_map_site_by_address(map, (uint32_t)addresses.items[i])->mask,
               tiles[i]->piece_count);
    for (uint32_t i = 0; i < addresses.count; i++) /* again, now that there are masks */
        assert_true(qg_map_join_site(&p->fresh, &p->fresh.sites[i], &p->arena));
    p->fresh.hand_links = map->hand_links;
    p->fresh.hand_link_count = map->hand_link_count;
    qg_arena scratch = qg_arena_make(NULL, 1 << 16);
    assert_true(qg_map_join_links(&p->fresh, &p->arena, &scratch));
    assert_true(qg_survey_map(&p->survey, &p->fresh, &p->arena, &scratch));
    qg_arena_release(&scratch);
}

/* The snapshot's id for a polygon of the fresh map. */
static uint32_t own_id(const pair *p, uint32_t id) {
    const qg_site *site = qg_site_of(&p->fresh, id);
    return qg_map_site_by_address(p->world->map, qg_site_address(site))->first_id + id -
           site->first_id;
}

static void compare_ways(const pair *p, const qg_site *fresh, const qg_site *own) {
    const uint32_t count = fresh->tile->polygon_count;
    assert_memory_equal(own->first_portal, fresh->first_portal, (count + 1) * sizeof(uint32_t));
    assert_memory_equal(own->first_arc, fresh->first_arc, (count + 1) * sizeof(uint32_t));
    assert_memory_equal(own->joined, fresh->joined, fresh->tile->link_count);
    for (uint32_t i = 0; i < fresh->first_portal[count]; i++) {
        assert_int_equal(own->portals[i].to, own_id(p, fresh->portals[i].to));
        assert_memory_equal(&own->portals[i].ax, &fresh->portals[i].ax, 5);
    }
    for (uint32_t i = 0; i < fresh->first_arc[count]; i++) {
        const qg_arc *a = &own->arcs[i], *b = &fresh->arcs[i];
        assert_true(a->link == b->link && a->low == b->low && a->high == b->high);
        assert_int_equal(a->to, own_id(p, b->to));
        assert_true(qg_world_link(p->world, qg_world_link_handle(p->world, a)) == a->link);
    }
}

static void match(pair *p, qg_lookup *own_of, uint32_t fresh, uint32_t own) {
    if (qg_lookup_get(own_of, fresh) == QG_NONE)
        assert_true(qg_lookup_set(own_of, fresh, own, &p->arena));
    assert_int_equal(qg_lookup_get(own_of, fresh), own);
}

static void assert_holds(qg_bounds outer, qg_bounds inner) {
    const qg_bounds both = qg_bounds_join(outer, inner);
    assert_memory_equal(&both, &outer, sizeof both);
}

static void compare_groups(pair *p, const qg_site *fresh, const qg_site *own) {
    const qg_survey *survey = p->world->survey;
    for (uint32_t piece = 0; piece < fresh->tile->piece_count; piece++) {
        if (fresh->mask[piece] != QG_LIVE) continue;
        const uint32_t a = own->island[piece], b = fresh->island[piece];
        const uint32_t own_realm = qg_realm_of_island(survey, a);
        const uint32_t fresh_realm = qg_realm_of_island(&p->survey, b);
        match(p, &p->islands, b, a);
        match(p, &p->realms, fresh_realm, own_realm);
        assert_holds(qg_island_bounds(survey, a), qg_island_bounds(&p->survey, b));
        assert_holds(qg_realm_bounds(survey, own_realm), qg_realm_bounds(&p->survey, fresh_realm));
    }
}

/* No two fresh groups are one in the snapshot, none of those is vacant, and no number is lost. */
static void check_roster(pair *p, const qg_lookup *own_of, const qg_roster *roster) {
    uint8_t *is_used = QG_ZEROS(&p->arena, uint8_t, roster->count);
    for (uint32_t i = 0; i < own_of->capacity; i++)
        if (own_of->slots[i].key != QG_NONE) assert_false(is_used[own_of->slots[i].value]++);
    for (uint32_t n = roster->vacant; n != QG_NONE; n = qg_group_of(roster, n)->realm) {
        assert_false(is_used[n]++);
        assert_int_equal(qg_group_of(roster, n)->exit_count, 0);
    }
    for (uint32_t n = 0; n < roster->count; n++) /* a mesh numbers its masked islands too */
        assert_true(is_used[n] || qg_bounds_size(qg_group_of(roster, n)->bounds) == 0);
}

static void compare_exits(const pair *p, uint32_t realm) {
    const qg_group *fresh = qg_group_of(&p->survey.realms, realm);
    const qg_group *own = qg_group_of(&p->world->survey->realms, qg_lookup_get(&p->realms, realm));
    assert_int_equal(own->exit_count, fresh->exit_count);
    for (uint32_t e = 0; e < fresh->exit_count; e++) {
        uint32_t k = 0;
        while (k < own->exit_count && own->exits[k] != qg_lookup_get(&p->realms, fresh->exits[e]))
            k++;
        assert_true(k < own->exit_count);
        assert_int_equal(own->exits[own->exit_count + k], fresh->exits[fresh->exit_count + e]);
    }
}

void assert_snapshot_is_as_built(const qg_snapshot *world) {
    pair p = {.world = world, .arena = qg_arena_make(NULL, 1 << 16)};
    build_afresh(&p);
    for (const qg_site *fresh = NULL; (fresh = qg_next_site(&p.fresh, fresh));) {
        const qg_site *own = qg_map_site_by_address(world->map, qg_site_address(fresh));
        compare_ways(&p, fresh, own);
        compare_groups(&p, fresh, own);
    }
    const qg_survey *own = world->survey;
    check_roster(&p, &p.islands, &own->islands);
    check_roster(&p, &p.realms, &own->realms);
    for (uint32_t realm = 0; realm < p.survey.realms.count; realm++) compare_exits(&p, realm);
    assert_memory_equal(world->map->hand_link_joined, p.fresh.hand_link_joined,
                        p.fresh.hand_link_count);
    assert_memory_equal(&own->bounds, &p.survey.bounds, sizeof own->bounds);
    assert_true(own->areas == p.survey.areas && own->area2 == p.survey.area2);
    assert_true(own->moves == p.survey.moves && own->found_moves == p.survey.found_moves);
    uint32_t unloaded = 0;
    for (uint32_t place = 0; place < qg_mesh_place_count(world->mesh); place++)
        unloaded += !qg_map_site_by_address(world->map, qg_mesh_address(world->mesh, place));
    assert_int_equal(world->unloaded, unloaded);
    qg_arena_release(&p.arena);
}

void assert_as_built(const qg_world *world) {
    const qg_snapshot *now = qg_world_pin(world);
    assert_snapshot_is_as_built(now);
    qg_snapshot_release(now);
}
