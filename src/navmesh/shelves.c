/* shelves.c: finding a map's sites, by page and by place. Every shelf and both tables of shelves
 * are parts (parts.h), so a write copies only the shelf that it touches and the table above it. */
#include "navmesh/map.h"

#include "base/lookup.h"

enum { QUARTER_TILES = 1 << QG_QUARTER_BITS };

static uint32_t quarter_key(int32_t x, int32_t z) {
    return (uint32_t)(x >> QG_QUARTER_BITS) << 16 | ((uint32_t)(z >> QG_QUARTER_BITS) & 0xffff);
}

static uint32_t place_on_shelf(int32_t x, int32_t z) {
    return (uint32_t)z % QUARTER_TILES * QUARTER_TILES + (uint32_t)x % QUARTER_TILES;
}

/* The slot that holds `key`, or else the empty one where it belongs. */
static qg_quarter *quarter_of(const qg_map *map, uint32_t key) {
    for (uint32_t i = qg_scatter(key);; i++) {
        qg_quarter *slot = &map->quarters[i & map->quarter_mask];
        if (slot->key == key || !slot->shelf) return slot;
    }
}

qg_site *qg_map_site_at(const qg_map *map, int32_t x, int32_t z) {
    const qg_shelf *shelf = map->quarters ? quarter_of(map, quarter_key(x, z))->shelf : NULL;
    return shelf ? shelf->sites[place_on_shelf(x, z)] : NULL;
}

const qg_site *qg_site_from_page(const qg_map *map, uint32_t page) {
    for (; page < map->id_limit >> QG_PAGE_BITS; page++) {
        const qg_site *site = qg_site_of(map, page << QG_PAGE_BITS);
        if (site && site->first_id == page << QG_PAGE_BITS) return site;
    }
    return NULL;
}

const qg_site *qg_next_site(const qg_map *map, const qg_site *previous) {
    if (!previous) return qg_site_from_page(map, 0);
    return qg_site_from_page(map,
                             (previous->first_id >> QG_PAGE_BITS) + qg_pages_of(previous->tile));
}

uint32_t qg_map_find_pages(const qg_map *map, uint32_t page, uint32_t count) {
    uint32_t first = page;
    while (page - first < count && page < map->id_limit >> QG_PAGE_BITS) {
        const qg_shelf *shelf = map->shelves[page / QG_SHELF_SIZE];
        if (shelf->count == QG_SHELF_SIZE)
            first = page = (page / QG_SHELF_SIZE + 1) * QG_SHELF_SIZE;
        else if (shelf->sites[page++ % QG_SHELF_SIZE])
            first = page;
    }
    return first;
}

static bool set_on_shelf(qg_shelf **shelf, uint32_t index, qg_site *site, qg_journal *journal) {
    qg_shelf *own = qg_part_own(journal, *shelf, sizeof *own);
    if (!own) return false;
    own->count -= own->sites[index] != NULL;
    own->count += site != NULL;
    own->sites[index] = site;
    *shelf = own;
    return true;
}

/* Makes `site`, or none, the holder of the pages of `like`. */
static bool set_pages(qg_map *map, const qg_site *like, qg_site *site, qg_journal *journal) {
    const uint32_t first = like->first_id >> QG_PAGE_BITS, end = first + qg_pages_of(like->tile);
    if (end > QG_MAX_PAGES) return false;
    if (map->id_limit < end << QG_PAGE_BITS) map->id_limit = end << QG_PAGE_BITS;
    map->shelves = qg_part_own(journal, map->shelves, qg_shelf_count(map) * sizeof(qg_shelf *));
    for (uint32_t page = first; map->shelves && page < end; page++)
        if (!set_on_shelf(&map->shelves[page / QG_SHELF_SIZE], page % QG_SHELF_SIZE, site, journal))
            return false;
    return map->shelves != NULL;
}

/* Makes the table afresh, with room for one more quarter than it has. */
static bool rehash(qg_map *map, qg_journal *journal) {
    qg_quarter *old = map->quarters;
    const uint32_t old_size = old ? map->quarter_mask + 1 : 0;
    for (map->quarter_mask = 1; map->quarter_mask <= 2 * map->quarter_count;)
        map->quarter_mask = 2 * map->quarter_mask + 1;
    map->quarters = qg_part_make(journal, ((size_t)map->quarter_mask + 1) * sizeof *old);
    if (!map->quarters) return false;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].shelf) *quarter_of(map, old[i].key) = old[i];
    qg_part_retire(journal, old);
    return true;
}

static bool set_place(qg_map *map, const qg_tile *tile, qg_site *site, qg_journal *journal) {
    if (2 * map->quarter_count >= map->quarter_mask && !rehash(map, journal)) return false;
    map->quarters = qg_part_own(journal, map->quarters, 0);
    if (!map->quarters) return false;
    const uint32_t key = quarter_key(tile->x, tile->z);
    qg_quarter *quarter = quarter_of(map, key);
    quarter->key = key;
    map->quarter_count += !quarter->shelf;
    map->site_count -= quarter->shelf ? quarter->shelf->count : 0;
    if (!set_on_shelf(&quarter->shelf, place_on_shelf(tile->x, tile->z), site, journal))
        return false;
    map->site_count += quarter->shelf->count;
    if (quarter->shelf->count > 0) return true;
    qg_part_retire(journal, quarter->shelf);
    quarter->shelf = NULL;
    map->quarter_count--;
    return rehash(map, journal);
}

bool qg_map_put(qg_map *map, qg_site *site, qg_journal *journal) {
    return set_pages(map, site, site, journal) && set_place(map, site->tile, site, journal);
}

bool qg_map_remove(qg_map *map, const qg_site *site, qg_journal *journal) {
    return set_pages(map, site, NULL, journal) && set_place(map, site->tile, NULL, journal);
}
