/* relink.c: repeats pass 2 for each tile whose links a change can affect. A tile is linked again
 * if solid geometry has changed near it, or if the polygons near it have. Polygons can be cut
 * differently some way from the change itself, so they are compared by hashes, taken before and
 * after: first of their shapes, and then of how they are connected. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/sort.h"
#include "runtime/mesh/tile_compare.h"

/* ---- Which tiles to link ---- */

static uint64_t add_pair(uint64_t hash, int32_t a, int32_t b) {
    return qg_hash_add(hash, qg_key((uint32_t)a, (uint32_t)b));
}

/* Returns true if a polygon's bounding box meets `range`, which is in cells from the origin of
 * the polygon's tile. */
static bool is_in_range(const qg_tile *tile, uint32_t polygon, qg_bounds range) {
    qg_bounds box = QG_NO_BOUNDS;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
        box = qg_bounds_join(box, qg_bounds_around(tile->corner_x[c] / QG_SUBCELLS,
                                                   tile->corner_z[c] / QG_SUBCELLS, 0));
    return qg_bounds_meet(box, range);
}

/* Returns the cells within `distance` of the tile `from`, counted from the origin of `tile`. */
static qg_bounds range_in(const qg_tile *tile, const qg_tile *from, int32_t distance) {
    const int32_t x = (from->x - tile->x) * QG_TILE_CELLS, z = (from->z - tile->z) * QG_TILE_CELLS;
    return (qg_bounds){x - distance, z - distance, x + QG_TILE_CELLS + distance,
                       z + QG_TILE_CELLS + distance};
}

/* Lists the ids of the polygons within `distance` cells of a tile. Sets `number`, which is by id,
 * to each one's place in the list. */
static void list_polygons_in_range(const qg_map *map, const qg_tile *from, int32_t distance,
                                   qg_index_list *seen, uint32_t *number, qg_arena *arena) {
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance)) {
        const qg_bounds range = range_in(instance->tile, from, distance);
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            if (is_in_range(instance->tile, p, range) &&
                QG_APPEND(arena, seen, instance->first_id + p))
                number[instance->first_id + p] = seen->count - 1;
    }
}

static uint64_t add_shape(uint64_t hash, const qg_tile *tile, uint32_t p) {
    const qg_attributes attributes = qg_tile_attributes(tile, p);
    hash = add_pair(hash, (int32_t)attributes.user_id, attributes.area << 8 | attributes.rules);
    for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
        const int32_t is_open = qg_across(tile, c) == QG_OPEN_EDGE;
        hash = add_pair(hash, is_open << 30 | tile->corner_x[c] << 15 | tile->corner_z[c],
                        qg_fixed_corner(tile, c).y);
    }
    for (uint32_t t = 0, count = qg_tile_triangle_count(tile, p); t < count; t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, p, t, v);
        for (int k = 0; k < 3; k++) hash = add_pair(hash, v[k].x << 16 | v[k].z, v[k].y);
    }
    return hash;
}

/* Hashes the shapes of those polygons of `tile`, which may be NULL, that are within `distance`
 * cells of the tile `from`. */
static uint64_t hash_shapes(const qg_tile *tile, const qg_tile *from, int32_t distance) {
    uint64_t hash = 0;
    for (uint32_t p = 0; tile && p < tile->polygon_count; p++)
        if (is_in_range(tile, p, range_in(tile, from, distance))) hash = add_shape(hash, tile, p);
    return hash;
}

static uint64_t add_portals(uint64_t hash, const qg_tile_instance *instance, uint32_t p,
                            const uint32_t *number) {
    const qg_portal_span portals = qg_instance_portals(instance, instance->first_id + p);
    for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
        if (number[portal->to] != QG_NONE)
            hash = qg_hash_add(hash, qg_key(number[portal->to], portal->edge));
    return hash;
}

/* Hashes the portals and the islands of the polygons on which the links of `tile` depend, which are
 * those within qg_link_dependency_cells(). `map` is that of the tile's window. Polygons and islands
 * are renumbered in the order in which they are met, so that a change farther away does not show in
 * their ids. Sets `arena->failed` if memory runs out. */
static uint64_t hash_connections(const qg_map *map, const qg_tile *tile,
                                 const qg_bake_config *config, qg_arena *arena) {
    uint32_t *number = QG_NONES(arena, map->id_limit);
    uint32_t *first_seen = QG_NONES(arena, map->island_count);
    int64_t *area2 = QG_ZEROS(arena, int64_t, map->island_count);
    if (arena->failed) return 0;
    qg_index_list seen = {0};
    list_polygons_in_range(map, tile, qg_link_dependency_cells(config), &seen, number, arena);
    qg_map_island_areas(map, area2);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < seen.count; i++) {
        const qg_tile_instance *instance = qg_instance_of(map, seen.items[i]);
        const uint32_t p = seen.items[i] - instance->first_id,
                       island = qg_island_of(map, seen.items[i]);
        /* An island is identified by its first polygon in range. Of its size, links depend only
         * on whether it is tiny, or small enough to be masked. */
        if (first_seen[island] == QG_NONE) first_seen[island] = i;
        hash =
            qg_hash_add(hash, qg_key(first_seen[island], qg_is_tiny_island(config, area2[island])));
        hash =
            add_portals(qg_hash_add(hash, qg_instance_is_live(instance, p)), instance, p, number);
    }
    return hash;
}

static const qg_tile_result *result_before(const void *set, int32_t x, int32_t z) {
    return &qg_dirty_set_find(set, x, z)->before;
}

static const qg_tile_result *result_after(const void *set, int32_t x, int32_t z) {
    return &qg_dirty_set_find(set, x, z)->after;
}

/* Returns true if an obstacle or the level has changed close enough to a tile to alter its
 * links. */
static bool is_near_changed_solid(const qg_dirty_set *set, const qg_dirty_tile *dirty) {
    const qg_bake_config *config = &set->baker->config;
    const qg_bounds_list *footprints = &set->request->footprints;
    for (uint32_t i = 0; i < footprints->count; i++)
        if (qg_bounds_contain(qg_tiles_near(footprints->items[i], qg_link_dependency_cells(config)),
                              dirty->x, dirty->z))
            return true;
    const int32_t reach = qg_link_reach(config);
    for (int32_t z = dirty->z - reach; z <= dirty->z + reach; z++)
        for (int32_t x = dirty->x - reach; x <= dirty->x + reach; x++)
            if (qg_dirty_set_find(set, x, z)->has_new_geometry) return true;
    return false;
}

/* Returns true if a polygon on which a tile's links depend has come, gone or changed its shape. */
static bool is_near_changed_polygon(const qg_dirty_set *set, const qg_dirty_tile *dirty) {
    const qg_bake_config *config = &set->baker->config;
    const int32_t reach = qg_link_reach(config), distance = qg_link_dependency_cells(config);
    for (int32_t z = dirty->z - reach; z <= dirty->z + reach; z++)
        for (int32_t x = dirty->x - reach; x <= dirty->x + reach; x++) {
            const qg_dirty_tile *near = qg_dirty_set_find(set, x, z);
            if (near->is_meshed && hash_shapes(near->before.tile, dirty->after.tile, distance) !=
                                       hash_shapes(near->after.tile, dirty->after.tile, distance))
                return true;
        }
    return false;
}

static qg_status hash_window(const qg_dirty_set *set, const qg_dirty_tile *dirty,
                             qg_tile_result_finder *find, uint64_t *hash, qg_worker *w) {
    qg_window window;
    const qg_status status = qg_window_open(set->baker, dirty->after.tile, find, set, &window, w);
    if (status != QG_OK) return status;
    *hash = hash_connections(&window.map, dirty->after.tile, &set->baker->config, &w->arena);
    return w->arena.failed ? QG_OUT_OF_MEMORY(&w->error) : QG_OK;
}

/* Sets `is_linked` if a tile must be linked again. Its window is opened only if the cheaper
 * tests do not settle it. */
static qg_status decide_relink(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w) {
    if (!dirty->after.tile || dirty->after.tile->polygon_count == 0) return QG_OK;
    dirty->is_linked = dirty->is_meshed || is_near_changed_solid(set, dirty) ||
                       is_near_changed_polygon(set, dirty);
    if (dirty->is_linked) return QG_OK;
    uint64_t before = 0, after = 0;
    qg_status status = hash_window(set, dirty, result_before, &before, w);
    if (status == QG_OK) status = hash_window(set, dirty, result_after, &after, w);
    dirty->is_linked = before != after;
    return status;
}

/* ---- Linking ---- */

/* Copies a tile that was not meshed again, giving it new links. Kept spans that came from the
 * bake are not copied, since the baked tile still has them. */
static qg_tile *copy_with_links(const qg_dirty_tile *dirty, qg_link_list links, qg_worker *w) {
    qg_tile_draft draft = qg_tile_unpack(dirty->now.tile, &w->arena);
    draft.links = links.items;
    draft.link_count = links.count;
    draft.input_hash = 0;
    if (!dirty->has_own_geometry) {
        qg_byte_writer optional_sections = {.arena = &w->arena};
        const qg_bytes enclosures = qg_tile_section(dirty->now.tile, QG_ENCLOSURE_SECTION);
        if (enclosures.bytes) qg_put_section(&optional_sections, QG_ENCLOSURE_SECTION, enclosures);
        draft.optional_sections = qg_bytes_of(&optional_sections);
    }
    return w->arena.failed ? NULL : qg_tile_create(&draft, &w->arena.allocator);
}

static qg_status link_tile(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w) {
    const qg_tile *tile = dirty->after.tile;
    qg_window window;
    qg_link_list links;
    qg_status status = qg_window_open(set->baker, tile, result_after, set, &window, w);
    if (status == QG_OK)
        status = qg_link_pass(set->baker, &window, tile, &set->request->review, &links, w);
    if (status != QG_OK) return status;
    if (dirty->is_meshed)
        return qg_tile_set_links(dirty->made, links.items, links.count)
                   ? QG_OK
                   : QG_OUT_OF_MEMORY(&w->error);
    if (qg_has_links(tile, links.items, links.count)) return QG_OK;
    dirty->made = copy_with_links(dirty, links, w);
    return dirty->made ? QG_OK : QG_OUT_OF_MEMORY(&w->error);
}

/* ---- Solid columns ---- */

/* Returns a rectangle around the cells of a tile that the tiles to be linked will read. */
static qg_bounds cells_read_by_links(const qg_dirty_set *set, const qg_dirty_tile *dirty) {
    const qg_bake_config *config = &set->baker->config;
    const int32_t reach = qg_link_reach(config), range = qg_link_range_cells(config);
    qg_bounds cells = QG_NO_BOUNDS;
    for (int32_t z = dirty->z - reach; z <= dirty->z + reach; z++)
        for (int32_t x = dirty->x - reach; x <= dirty->x + reach; x++) {
            const qg_dirty_tile *reader = qg_dirty_set_find(set, x, z);
            if (reader && reader->is_linked)
                cells = qg_bounds_join(cells, (qg_bounds){x * QG_TILE_CELLS - range,
                                                          z * QG_TILE_CELLS - range,
                                                          (x + 1) * QG_TILE_CELLS + range - 1,
                                                          (z + 1) * QG_TILE_CELLS + range - 1});
        }
    const int32_t x = dirty->x * QG_TILE_CELLS, z = dirty->z * QG_TILE_CELLS;
    return (qg_bounds){qg_max(cells.low_x, x), qg_max(cells.low_z, z),
                       qg_min(cells.high_x, x + QG_TILE_CELLS - 1),
                       qg_min(cells.high_z, z + QG_TILE_CELLS - 1)};
}

/* Hashes what a tile's solid columns are made from: its position, which stands for the spans that
 * the mesh keeps there, its obstacles and its polygons. Returns 0 if it has other geometry. */
static uint64_t columns_key_of(const qg_dirty_set *set, const qg_dirty_tile *dirty) {
    if (!qg_keeps_spans(set->baker) || !dirty->baked.tile || !dirty->after.tile ||
        dirty->has_own_geometry || dirty->has_new_geometry)
        return 0;
    uint64_t hash =
        add_pair(hash_shapes(dirty->after.tile, dirty->after.tile, 0), dirty->x, dirty->z);
    const qg_prisms obstacles = set->request->obstacles;
    for (uint32_t i = 0; i < obstacles.count; i++)
        if (qg_prism_is_near(&obstacles.items[i], dirty->x, dirty->z, &set->baker->config))
            hash = qg_prism_hash(hash, &obstacles.items[i]);
    return hash | 1;
}

/* Decides in which cells a tile needs solid columns, and takes them from the cache if it can. If
 * the cache has only some of them, the tile is to make those as well as the rest, so that two
 * changes on either side of it do not keep replacing each other's. */
static void look_up_columns(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_column_cache *cache) {
    dirty->wanted_cells = dirty->is_meshed ? QG_ALL_CELLS : cells_read_by_links(set, dirty);
    dirty->columns_key = columns_key_of(set, dirty);
    qg_cached_columns cached;
    if (!qg_column_cache_take(cache, dirty->columns_key, &cached)) return;
    const qg_bounds wanted = dirty->wanted_cells;
    dirty->wanted_cells = qg_bounds_join(wanted, cached.cells);
    if (!dirty->has_solid_columns && qg_bounds_contain(cached.cells, wanted.low_x, wanted.low_z) &&
        qg_bounds_contain(cached.cells, wanted.high_x, wanted.high_z)) {
        dirty->after.solid_columns = cached.columns;
        dirty->has_solid_columns = true;
    } else {
        qg_arena_release(&cached.columns.memory);
    }
}

static void cache_columns(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_column_cache *cache) {
    if (dirty->columns_key == 0) return;
    const qg_cached_columns entry = {dirty->columns_key, dirty->wanted_cells,
                                     dirty->after.solid_columns};
    qg_column_cache_put(cache, &entry);
    dirty->after.solid_columns = qg_tile_result_make(&set->arena->allocator).solid_columns;
}

/* ---- The pass ---- */

qg_status qg_relink(qg_dirty_set *set, qg_column_cache *cache) {
    if (!qg_wants_links(set->baker)) return QG_OK;
    const int32_t reach = qg_link_reach(&set->baker->config);
    qg_dirty_tile_list near, in_windows, linked = {0};
    /* The candidates are the tiles within reach of a meshed one. Their own neighbours are
     * fetched first, because tasks cannot add to the set. */
    qg_status status = qg_dirty_set_around(set, set->meshed, reach, &near);
    if (status == QG_OK) status = qg_dirty_set_around(set, near, reach, &in_windows);
    if (status == QG_OK) status = qg_dirty_set_run(set, decide_relink, near);
    for (uint32_t i = 0; status == QG_OK && i < near.count; i++)
        if (near.items[i]->is_linked && !QG_APPEND(set->arena, &linked, near.items[i]))
            status = QG_OUT_OF_MEMORY(set->err);
    set->linked_count = linked.count;
    /* Solid columns are made only around the tiles that are to be linked. */
    if (status == QG_OK) status = qg_dirty_set_around(set, linked, reach, &in_windows);
    for (uint32_t i = 0; status == QG_OK && i < in_windows.count; i++)
        look_up_columns(set, in_windows.items[i], cache);
    if (status == QG_OK) status = qg_dirty_set_run(set, qg_find_solid_columns, in_windows);
    if (status == QG_OK) status = qg_dirty_set_run(set, link_tile, linked);
    for (uint32_t i = 0; status == QG_OK && i < in_windows.count; i++)
        cache_columns(set, in_windows.items[i], cache);
    return status;
}
