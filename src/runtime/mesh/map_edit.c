/* map_edit.c: applies an edit in four steps. It removes the instances that are replaced, adds
 * the new ones, rebuilds the portals around them, and rebuilds the arcs of stale links.
 *
 * A link is stale if its tile is new, or if it has an end on a reshaped tile. Each instance in
 * which a stale link takes off merges the new arcs with those that it keeps, in the order that a
 * map built from scratch would have. So a query's result does not depend on the history of
 * edits. */
#include "runtime/mesh/map_edit.h"

#include "runtime/mesh/arcs.h"
#include "runtime/mesh/tile_compare.h"

#include <string.h>

static bool record_change(qg_map_edit *edit, uint32_t address, qg_tile_change change) {
    qg_arena *scratch = edit->transaction->scratch;
    return QG_APPEND(scratch, &edit->changed_addresses, address) &&
           qg_hash_table_set(&edit->change, address, change, scratch);
}

/* Creates a copy of `model` and enters it in the map. One block holds the instance and its
 * arrays by piece and by link. It gets `mask`, and the model's islands if there are any. Its
 * `joined` flags are all 0. */
static qg_tile_instance *make_instance(qg_map_edit *edit, const qg_tile_instance *model,
                                       const uint8_t *mask) {
    const size_t pieces = model->tile->piece_count, island_bytes = pieces * sizeof(uint32_t);
    qg_tile_instance *instance = qg_cow_make(
        edit->transaction, sizeof *instance + island_bytes + pieces + model->tile->link_count);
    if (!instance) return NULL;
    *instance = *model;
    instance->blocks.self = instance;
    instance->island = (uint32_t *)(instance + 1);
    instance->mask = (uint8_t *)(instance->island + pieces);
    instance->joined = instance->mask + pieces;
    for (size_t i = 0; i < pieces; i++) {
        instance->island[i] = model->island ? model->island[i] : QG_NONE;
        instance->mask[i] = mask[i];
    }
    qg_cow_retire(edit->transaction, model->blocks.self);
    return qg_map_put(edit->map, instance, edit->transaction) ? instance : NULL;
}

qg_tile_instance *qg_map_edit_instance(qg_map_edit *edit, uint32_t address) {
    qg_tile_instance *old = qg_map_instance_by_address(edit->map, address);
    /* An instance that the earlier map does not have was created by this edit, and is not
     * shared. */
    if (old != qg_map_instance_by_address(edit->before, address)) return old;
    qg_tile_instance *instance =
        record_change(edit, address, QG_REJOINED) ? make_instance(edit, old, old->mask) : NULL;
    if (instance) memcpy(instance->joined, old->joined, instance->tile->link_count);
    return instance;
}

/* Creates an instance like `model` for the placement's tile, with new serial numbers for its
 * links. */
static qg_tile_instance *instantiate_tile(qg_map_edit *edit, qg_tile_instance model,
                                          const qg_placement *p) {
    model.tile = p->tile;
    model.blocks.tile_reference = p->tile_reference;
    model.first_link = edit->link_serial;
    edit->link_serial += p->tile->link_count;
    return make_instance(edit, &model, p->mask);
}

static bool remove_instance(qg_map_edit *edit, const qg_tile_instance *instance) {
    qg_cow_retire(edit->transaction, instance->blocks.self);
    qg_cow_retire(edit->transaction, instance->blocks.portals);
    qg_cow_retire(edit->transaction, instance->blocks.arcs);
    qg_cow_retire(edit->transaction, instance->blocks.bands);
    return qg_map_remove(edit->map, instance, edit->transaction);
}

static bool has_mask(const qg_tile_instance *instance, const uint8_t *mask) {
    const uint32_t pieces = instance->tile->piece_count;
    return qg_same_bytes((qg_bytes){instance->mask, pieces}, (qg_bytes){mask, pieces});
}

/* Applies a placement, except that an instance with new polygons is left for add_instance(). */
static bool remove_or_relink(qg_map_edit *edit, const qg_placement *p) {
    const qg_tile_instance *old = qg_map_instance_by_address(edit->before, p->address);
    if (!old) return !p->tile || record_change(edit, p->address, QG_RESHAPED);
    const bool keeps_shape =
        p->tile && qg_same_polygons(old->tile, p->tile) && has_mask(old, p->mask);
    /* The same tile is there already, so the second reference to it is not needed. */
    if (keeps_shape && old->tile == p->tile) {
        qg_cow_retire(edit->transaction, p->tile_reference);
        return true;
    }
    qg_cow_retire(edit->transaction, old->blocks.tile_reference);
    /* With the same polygons, the instance keeps its ids and portals, and only its links change. */
    if (keeps_shape)
        return record_change(edit, p->address, QG_RELINKED) && instantiate_tile(edit, *old, p);
    return record_change(edit, p->address, QG_RESHAPED) && remove_instance(edit, old);
}

static bool index_triangles(qg_map_edit *edit, qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    qg_band_index *bands = &instance->triangle_bands;
    /* Build the index in scratch memory, through a map of this one instance, and copy it to a
     * block. */
    qg_map alone = {.instances = instance, .instance_count = 1};
    if (!qg_map_index_triangles(&alone, edit->transaction->scratch)) return false;
    if (!bands->sets) return true;
    bands->sets = instance->blocks.bands =
        qg_cow_copy(edit->transaction, bands->sets,
                    qg_band_index_bytes(
                        QG_BANDS, qg_tile_item(tile, tile->first_triangle, tile->polygon_count)));
    return bands->sets != NULL;
}

/* Adds an instance with new polygons. It reuses the pages of the instance that it replaces if it
 * fits there, so that fewer page tables change. Otherwise it takes the first free pages from
 * `*cursor` on. */
static bool add_instance(qg_map_edit *edit, const qg_placement *p, uint32_t *cursor) {
    const qg_tile_instance *old = qg_map_instance_by_address(edit->before, p->address);
    const uint32_t count = qg_pages_of(p->tile);
    uint32_t page = old ? old->first_id >> QG_PAGE_BITS : QG_NONE;
    if (!old || qg_map_find_pages(edit->map, page, count) != page)
        page = *cursor = qg_map_find_pages(edit->map, *cursor, count);
    qg_tile_instance *instance =
        instantiate_tile(edit,
                         (qg_tile_instance){.first_id = page << QG_PAGE_BITS,
                                            .created_revision = edit->transaction->revision},
                         p);
    return instance && index_triangles(edit, instance);
}

static bool join_seams(qg_map_edit *edit, uint32_t address) {
    qg_tile_instance *instance = qg_map_edit_instance(edit, address);
    if (!instance) return false;
    qg_cow_retire(edit->transaction, instance->blocks.portals);
    instance->blocks.portals = qg_cow_make(edit->transaction, qg_portal_bytes(edit->map, instance));
    return instance->blocks.portals &&
           qg_map_join_instance(edit->map, instance, instance->blocks.portals);
}

/* Rebuilds the portals at an address and at its four neighbours, except for those in `done`. */
static bool join_seams_around(qg_map_edit *edit, uint32_t address, qg_hash_table *done) {
    for (int side = -1; side <= QG_SOUTH; side++) { /* Side -1 is the tile itself. */
        const qg_tile_instance *instance =
            qg_map_instance_at(edit->map, qg_address_x(address) + qg_step_x(side),
                               qg_address_z(address) + qg_step_z(side));
        if (!instance || qg_hash_table_get(done, qg_instance_address(instance)) != QG_NONE)
            continue;
        if (!qg_hash_table_set(done, qg_instance_address(instance), 1,
                               edit->transaction->scratch) ||
            !join_seams(edit, qg_instance_address(instance)))
            return false;
    }
    return true;
}

/* The state of the last step, which rebuilds the arcs of stale links. */
typedef struct arc_update {
    qg_map_edit *edit;
    qg_arena *scratch;
    qg_arc_builder builder;
    qg_key_list takeoff_tiles; /* the addresses of the tile instances that may gain or lose arcs */
} arc_update;

static bool any_is_reshaped(const qg_map_edit *edit, qg_bounds tiles) {
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_map_edit_change(edit, qg_address_of(x, z)) == QG_RESHAPED) return true;
    return false;
}

bool qg_map_edit_affects_link(const qg_map_edit *edit, const qg_link *link) {
    return any_is_reshaped(edit, qg_tiles_under(link->from)) ||
           any_is_reshaped(edit, qg_tiles_under(link->to));
}

/* Appends the addresses of the instances in `tiles`. If the map has fewer instances than the
 * rectangle has positions, it is quicker to append them all. */
static void list_instances(arc_update *update, qg_bounds tiles, qg_key_list *out) {
    const qg_map *map = update->edit->map;
    if (qg_bounds_size(tiles) > map->instance_count) {
        for (const qg_tile_instance *instance = NULL; (instance = qg_next_instance(map, instance));)
            (void)QG_APPEND(update->scratch, out, qg_instance_address(instance));
        return;
    }
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++)
            if (qg_map_instance_at(map, x, z))
                (void)QG_APPEND(update->scratch, out, qg_address_of(x, z));
}

/* Builds the arcs of the stale links in an array, which is a tile's or the hand-placed one.
 * Returns `joined`, or an updated copy in scratch memory if any link has gained or lost all its
 * arcs. */
static uint8_t *build_stale_arcs(arc_update *update, const qg_link *links, uint32_t count,
                                 uint32_t owner, bool are_new, uint8_t *joined) {
    uint8_t *updated = joined;
    for (uint32_t i = 0; i < count; i++) {
        if (!are_new && !qg_map_edit_affects_link(update->edit, &links[i])) continue;
        list_instances(update, qg_tiles_under(links[i].from), &update->takeoff_tiles);
        if (qg_build_link_arcs(&update->builder, &links[i], owner) == joined[i]) continue;
        /* The flags may be shared with the earlier map, so copy them before the first change. */
        if (updated == joined) updated = QG_COPY(update->scratch, uint8_t, joined, count);
        if (!updated) return joined;
        updated[i] = !joined[i];
    }
    return updated;
}

static bool update_tile_links(arc_update *update, uint32_t address) {
    qg_tile_instance *instance = qg_map_instance_by_address(update->edit->map, address);
    const uint8_t *joined = build_stale_arcs(
        update, instance->tile->links, instance->tile->link_count, instance->first_id,
        qg_map_edit_change(update->edit, address) >= QG_RELINKED, instance->joined);
    if (joined == instance->joined) return true;
    instance = qg_map_edit_instance(update->edit, address);
    if (instance) memcpy(instance->joined, joined, instance->tile->link_count);
    return instance != NULL;
}

static void update_hand_links(arc_update *update) {
    qg_map *map = update->edit->map;
    const uint8_t *joined = build_stale_arcs(update, map->hand_links, map->hand_link_count, QG_NONE,
                                             false, map->hand_link_joined);
    if (joined == map->hand_link_joined) return;
    qg_cow_retire(update->edit->transaction, map->hand_link_joined);
    map->hand_link_joined = qg_cow_copy(update->edit->transaction, joined, map->hand_link_count);
}

/* Lists in `owners` the instances that may store stale links. Also lists, as needing new arcs,
 * the changed instances and those in which a removed link took off. */
static bool find_owners(arc_update *update, qg_key_list *owners) {
    const qg_map_edit *edit = update->edit;
    for (uint32_t i = 0; i < edit->changed_addresses.count; i++) {
        const uint32_t address = edit->changed_addresses.items[i];
        if (qg_map_edit_change(edit, address) < QG_RELINKED) continue;
        const int32_t x = qg_address_x(address), z = qg_address_z(address);
        const qg_tile_instance *old = qg_map_instance_at(edit->before, x, z);
        const qg_tile_instance *instance = qg_map_instance_at(edit->map, x, z);
        for (uint32_t k = 0; old && k < old->tile->link_count; k++)
            list_instances(update, qg_tiles_under(old->tile->links[k].from),
                           &update->takeoff_tiles);
        if (instance) {
            (void)QG_APPEND(update->scratch, &update->takeoff_tiles, address);
            edit->map->link_reach =
                qg_max(edit->map->link_reach, qg_reach_of_links(instance->tile));
        }
        /* A link that ends on this tile is stored no farther away than the map's link reach. */
        list_instances(update, qg_bounds_around(x, z, edit->before->link_reach), owners);
    }
    return qg_sort_distinct(owners, update->scratch);
}

static uint32_t owner_address(const qg_map *map, const qg_arc *arc) {
    return arc->owner == QG_NONE ? QG_NONE : qg_instance_address(qg_instance_of(map, arc->owner));
}

static bool is_stale(const qg_map_edit *edit, const qg_arc *arc) {
    return (arc->owner != QG_NONE &&
            qg_map_edit_change(edit, owner_address(edit->before, arc)) >= QG_RELINKED) ||
           qg_map_edit_affects_link(edit, arc->link);
}

/* Orders arcs as a full build does: by the address of the tile that stores the link, with
 * hand-placed links last, and then by the link's position in its array. */
static bool comes_before(const qg_map *map, const qg_arc *a, const qg_arc *b) {
    if (a->owner == b->owner) return a->link < b->link;
    return owner_address(map, a) < owner_address(map, b);
}

/* The state of merging one instance's new arcs with those that it keeps. */
typedef struct arc_merge {
    const uint64_t *next, *end; /* the sources of its new arcs */
    uint32_t *first;
    qg_arc *arcs;
    uint32_t count;
} arc_merge;

/* Adds the new arcs of polygon `id` that come before `kept`, or all of them if that is NULL. */
static void add_new_arcs(const arc_update *update, arc_merge *merge, uint32_t id,
                         const qg_arc *kept) {
    for (; merge->next < merge->end && qg_key_rank(*merge->next) == id; merge->next++) {
        const qg_arc *arc = &update->builder.arcs.items[qg_key_index(*merge->next)];
        if (kept && !comes_before(update->edit->map, arc, kept)) return;
        merge->arcs[merge->count++] = *arc;
    }
}

static void merge_arcs(const arc_update *update, const qg_tile_instance *instance,
                       arc_merge *merge) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        merge->first[p] = merge->count;
        for (uint32_t a = instance->arcs ? instance->first_arc[p] : 0;
             instance->arcs && a < instance->first_arc[p + 1]; a++) {
            if (is_stale(update->edit, &instance->arcs[a])) continue;
            add_new_arcs(update, merge, instance->first_id + p, &instance->arcs[a]);
            merge->arcs[merge->count++] = instance->arcs[a];
        }
        add_new_arcs(update, merge, instance->first_id + p, NULL);
    }
    merge->first[instance->tile->polygon_count] = merge->count;
}

/* Replaces an instance's arcs by the merged ones, in one block with their offsets. */
static bool store_arcs(qg_map_edit *edit, uint32_t address, const arc_merge *merge) {
    qg_tile_instance *instance = qg_map_edit_instance(edit, address);
    if (!instance) return false;
    const size_t first_bytes = ((size_t)instance->tile->polygon_count + 1) * sizeof *merge->first;
    qg_cow_retire(edit->transaction, instance->blocks.arcs);
    instance->arcs = instance->blocks.arcs =
        qg_cow_make(edit->transaction, merge->count * sizeof *merge->arcs + first_bytes);
    if (!instance->arcs) return false;
    memcpy(instance->arcs, merge->arcs, merge->count * sizeof *merge->arcs);
    instance->first_arc = memcpy(instance->arcs + merge->count, merge->first, first_bytes);
    return true;
}

static bool update_instance_arcs(arc_update *update, uint32_t address) {
    const qg_tile_instance *instance = qg_map_instance_by_address(update->edit->map, address);
    const qg_key_list *sources = &update->builder.sources;
    const uint32_t polygons = instance->tile->polygon_count, id = instance->first_id;
    /* The sources are sorted by polygon id, so this instance's new arcs are one range of them. */
    const uint32_t start = qg_lower_bound(sources->items, sources->count, qg_key(id, 0));
    const uint32_t end = qg_lower_bound(sources->items, sources->count, qg_key(id + polygons, 0));
    const uint32_t old_count = instance->arcs ? instance->first_arc[polygons] : 0;
    arc_merge merge = {sources->items + start, sources->items + end,
                       QG_NEW(update->scratch, uint32_t, (size_t)polygons + 1), NULL, 0};
    merge.arcs = QG_NEW(update->scratch, qg_arc, (size_t)old_count + end - start);
    if (update->scratch->failed) return false;
    merge_arcs(update, instance, &merge);
    /* If no arc was added or dropped, the instance can stay shared with the earlier map. */
    return (instance->arcs && start == end && merge.count == old_count) ||
           store_arcs(update->edit, address, &merge);
}

static bool update_arcs(qg_map_edit *edit) {
    qg_arena *scratch = edit->transaction->scratch;
    arc_update update = {edit, scratch, {.map = edit->map, .scratch = scratch}, {0}};
    qg_key_list owners = {0};
    if (!QG_RESERVE(scratch, &update.builder.sources, 1) || !find_owners(&update, &owners))
        return false;
    /* Build new arcs for every stale link. */
    for (uint32_t i = 0; i < owners.count; i++)
        if (!update_tile_links(&update, (uint32_t)owners.items[i])) return false;
    update_hand_links(&update);
    /* Merge them into the instances in which they take off. */
    if (!qg_sort_distinct(&update.takeoff_tiles, scratch) ||
        !qg_sort_distinct(&update.builder.sources, scratch))
        return false;
    for (uint32_t i = 0; i < update.takeoff_tiles.count; i++)
        if (!update_instance_arcs(&update, (uint32_t)update.takeoff_tiles.items[i])) return false;
    return true;
}

bool qg_map_edit_place(qg_map_edit *edit, const qg_placement *placements, uint32_t count) {
    uint32_t cursor = 0;
    qg_hash_table joined = {0};
    /* Remove the old instances first, so that the new ones can reuse their pages. */
    for (uint32_t i = 0; i < count; i++)
        if (!remove_or_relink(edit, &placements[i])) return false;
    if (edit->changed_addresses.count == 0) return true;
    /* The instances no longer form one array, and the islands must be numbered again. */
    edit->map->instances = NULL;
    edit->map->island_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (placements[i].tile && qg_map_edit_change(edit, placements[i].address) == QG_RESHAPED &&
            !add_instance(edit, &placements[i], &cursor))
            return false;
    /* Portals and arcs refer to the neighbours' ids, so they wait until every instance is in
     * place. */
    for (uint32_t i = 0; i < count; i++)
        if (qg_map_edit_change(edit, placements[i].address) == QG_RESHAPED &&
            !join_seams_around(edit, placements[i].address, &joined))
            return false;
    return update_arcs(edit);
}
