/* map_edit_links.c: a changed map's arcs. A link is stale if its tile is new, or if it has an end
 * on a reshaped one. Only stale links are cut again, and each tile instance that they take off in
 * merges their arcs with those that it keeps, in the order that a map built afresh would give them.
 */
#include "runtime/mesh/map_edit.h"

#include "base/sort.h"
#include "runtime/mesh/arcs.h"

#include <string.h>

typedef struct rejoiner {
    qg_map_edit *draft;
    qg_arena *scratch;
    qg_joiner cut;
    qg_key_list holders; /* the addresses of the tile instances that may gain or lose arcs */
} rejoiner;

static bool any_is_reshaped(const qg_map_edit *draft, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_map_edit_change(draft, qg_address_of(x, z)) == QG_RESHAPED) return true;
    return false;
}

bool qg_map_edit_affects_link(const qg_map_edit *draft, const qg_link *link) {
    return any_is_reshaped(draft, qg_tiles_under(link->from)) ||
           any_is_reshaped(draft, qg_tiles_under(link->to));
}

/* Adds the addresses of the tile instances in `tiles`, or of all if they are fewer. */
static void list_instances(rejoiner *r, qg_bounds tiles, qg_key_list *out) {
    const qg_map *map = r->draft->map;
    if (qg_bounds_size(tiles) > map->instance_count) {
        for (const qg_tile_instance *instance = NULL; (instance = qg_next_instance(map, instance));)
            (void)QG_APPEND(r->scratch, out, qg_instance_address(instance));
        return;
    }
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_map_instance_at(map, x, z))
                (void)QG_APPEND(r->scratch, out, qg_address_of(x, z));
}

/* Cuts those of a tile's links, or of the hand-placed ones, that are stale. Returns `joined`, or a
 * copy of it in scratch if any of it has changed. */
static uint8_t *cut_stale(rejoiner *r, const qg_link *links, uint32_t count, uint32_t owner,
                          bool are_new, uint8_t *joined) {
    uint8_t *now = joined;
    for (uint32_t i = 0; i < count; i++) {
        if (!are_new && !qg_map_edit_affects_link(r->draft, &links[i])) continue;
        list_instances(r, qg_tiles_under(links[i].from), &r->holders);
        if (qg_join_link(&r->cut, &links[i], owner) == joined[i]) continue;
        if (now == joined) now = QG_COPY(r->scratch, uint8_t, joined, count);
        if (!now) return joined;
        now[i] = !joined[i];
    }
    return now;
}

static bool cut_instance(rejoiner *r, uint32_t address) {
    qg_tile_instance *instance = qg_map_instance_by_address(r->draft->map, address);
    const uint8_t *joined =
        cut_stale(r, instance->tile->links, instance->tile->link_count, instance->first_id,
                  qg_map_edit_change(r->draft, address) >= QG_RELINKED, instance->joined);
    if (joined == instance->joined) return true;
    instance = qg_map_edit_instance(r->draft, address);
    if (instance) memcpy(instance->joined, joined, instance->tile->link_count);
    return instance != NULL;
}

static void cut_hand_links(rejoiner *r) {
    qg_map *map = r->draft->map;
    const uint8_t *joined =
        cut_stale(r, map->hand_links, map->hand_link_count, QG_NONE, false, map->hand_link_joined);
    if (joined == map->hand_link_joined) return;
    qg_cow_retire(r->draft->journal, map->hand_link_joined);
    map->hand_link_joined = qg_cow_copy(r->draft->journal, joined, map->hand_link_count);
}

/* Lists the tile instances that may own stale links, and those that hold the arcs of links that are
 * gone. */
static bool find_owners(rejoiner *r, qg_key_list *owners) {
    const qg_map_edit *draft = r->draft;
    for (uint32_t i = 0; i < draft->touched.count; i++) {
        const uint32_t address = draft->touched.items[i];
        if (qg_map_edit_change(draft, address) < QG_RELINKED) continue;
        const int32_t x = qg_address_x(address), z = qg_address_z(address);
        const qg_tile_instance *old = qg_map_instance_at(draft->before, x, z);
        const qg_tile_instance *instance = qg_map_instance_at(draft->map, x, z);
        for (uint32_t k = 0; old && k < old->tile->link_count; k++)
            list_instances(r, qg_tiles_under(old->tile->links[k].from), &r->holders);
        if (instance) {
            (void)QG_APPEND(r->scratch, &r->holders, address);
            draft->map->link_reach =
                qg_max(draft->map->link_reach, qg_reach_of_links(instance->tile));
        }
        list_instances(r, qg_bounds_around(x, z, draft->before->link_reach), owners);
    }
    return qg_sort_distinct(owners, r->scratch);
}

static uint32_t owner_address(const qg_map *map, const qg_arc *arc) {
    return arc->owner == QG_NONE ? QG_NONE : qg_instance_address(qg_instance_of(map, arc->owner));
}

static bool is_stale(const qg_map_edit *draft, const qg_arc *arc) {
    return (arc->owner != QG_NONE &&
            qg_map_edit_change(draft, owner_address(draft->before, arc)) >= QG_RELINKED) ||
           qg_map_edit_affects_link(draft, arc->link);
}

static bool comes_before(const qg_map *map, const qg_arc *a, const qg_arc *b) {
    if (a->owner == b->owner) return a->link < b->link;
    return owner_address(map, a) < owner_address(map, b);
}

/* One tile instance's arcs, as they are merged. */
typedef struct merger {
    const uint64_t *next, *end; /* the sources of its new arcs */
    uint32_t *first;
    qg_arc *arcs;
    uint32_t count;
} merger;

/* Adds the new arcs of polygon `id` that come before `kept`, or all of them if that is NULL. */
static void add_new_arcs(const rejoiner *r, merger *m, uint32_t id, const qg_arc *kept) {
    for (; m->next < m->end && qg_key_rank(*m->next) == id; m->next++) {
        const qg_arc *arc = &r->cut.arcs.items[qg_key_index(*m->next)];
        if (kept && !comes_before(r->draft->map, arc, kept)) return;
        m->arcs[m->count++] = *arc;
    }
}

static void merge_arcs(const rejoiner *r, const qg_tile_instance *instance, merger *m) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        m->first[p] = m->count;
        for (uint32_t a = instance->arcs ? instance->first_arc[p] : 0;
             instance->arcs && a < instance->first_arc[p + 1]; a++) {
            if (is_stale(r->draft, &instance->arcs[a])) continue;
            add_new_arcs(r, m, instance->first_id + p, &instance->arcs[a]);
            m->arcs[m->count++] = instance->arcs[a];
        }
        add_new_arcs(r, m, instance->first_id + p, NULL);
    }
    m->first[instance->tile->polygon_count] = m->count;
}

static bool store_arcs(qg_map_edit *draft, uint32_t address, const merger *m) {
    qg_tile_instance *instance = qg_map_edit_instance(draft, address);
    if (!instance) return false;
    const size_t first_bytes = ((size_t)instance->tile->polygon_count + 1) * sizeof *m->first;
    qg_cow_retire(draft->journal, instance->parts.arcs);
    instance->arcs = instance->parts.arcs =
        qg_cow_make(draft->journal, m->count * sizeof *m->arcs + first_bytes);
    if (!instance->arcs) return false;
    memcpy(instance->arcs, m->arcs, m->count * sizeof *m->arcs);
    instance->first_arc = memcpy(instance->arcs + m->count, m->first, first_bytes);
    return true;
}

static bool renew_arcs(rejoiner *r, uint32_t address) {
    const qg_tile_instance *instance = qg_map_instance_by_address(r->draft->map, address);
    const qg_key_list *sources = &r->cut.sources;
    const uint32_t polygons = instance->tile->polygon_count, id = instance->first_id;
    const uint32_t start = qg_lower_bound(sources->items, sources->count, qg_key(id, 0));
    const uint32_t end = qg_lower_bound(sources->items, sources->count, qg_key(id + polygons, 0));
    const uint32_t had = instance->arcs ? instance->first_arc[polygons] : 0;
    merger m = {sources->items + start, sources->items + end,
                QG_NEW(r->scratch, uint32_t, (size_t)polygons + 1), NULL, 0};
    m.arcs = QG_NEW(r->scratch, qg_arc, (size_t)had + end - start);
    if (r->scratch->failed) return false;
    merge_arcs(r, instance, &m);
    return (instance->arcs && start == end && m.count == had) || store_arcs(r->draft, address, &m);
}

bool qg_map_edit_rejoin_links(qg_map_edit *draft) {
    qg_arena *scratch = draft->journal->scratch;
    rejoiner r = {draft, scratch, {.map = draft->map, .scratch = scratch}, {0}};
    qg_key_list owners = {0};
    if (!QG_RESERVE(scratch, &r.cut.sources, 1) || !find_owners(&r, &owners)) return false;
    for (uint32_t i = 0; i < owners.count; i++)
        if (!cut_instance(&r, (uint32_t)owners.items[i])) return false;
    cut_hand_links(&r);
    if (!qg_sort_distinct(&r.holders, scratch) || !qg_sort_distinct(&r.cut.sources, scratch))
        return false;
    for (uint32_t i = 0; i < r.holders.count; i++)
        if (!renew_arcs(&r, (uint32_t)r.holders.items[i])) return false;
    return true;
}
