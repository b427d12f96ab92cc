/* page_table.c: finding a map's tile instances, by page and by place. Every page table and both
 * tables of page tables are parts (cow_block.h), so a write copies only the page table that it
 * touches and the table above it. */
#include "runtime/mesh/map.h"

#include "base/hash_table.h"

enum { QUARTER_TILES = 1 << QG_QUARTER_BITS };

static uint32_t quarter_key(int32_t x, int32_t z) {
    return (uint32_t)(x >> QG_QUARTER_BITS) << 16 | ((uint32_t)(z >> QG_QUARTER_BITS) & 0xffff);
}

static uint32_t place_on_page_table(int32_t x, int32_t z) {
    return (uint32_t)z % QUARTER_TILES * QUARTER_TILES + (uint32_t)x % QUARTER_TILES;
}

/* The slot that holds `key`, or else the empty one where it belongs. */
static qg_quarter *quarter_of(const qg_map *map, uint32_t key) {
    for (uint32_t i = qg_hash_u32(key);; i++) {
        qg_quarter *slot = &map->quarters[i & map->quarter_mask];
        if (slot->key == key || !slot->page_table) return slot;
    }
}

qg_tile_instance *qg_map_instance_at(const qg_map *map, int32_t x, int32_t z) {
    const qg_page_table *page_table =
        map->quarters ? quarter_of(map, quarter_key(x, z))->page_table : NULL;
    return page_table ? page_table->instances[place_on_page_table(x, z)] : NULL;
}

const qg_tile_instance *qg_instance_from_page(const qg_map *map, uint32_t page) {
    for (; page < map->id_limit >> QG_PAGE_BITS; page++) {
        const qg_tile_instance *instance = qg_instance_of(map, page << QG_PAGE_BITS);
        if (instance && instance->first_id == page << QG_PAGE_BITS) return instance;
    }
    return NULL;
}

const qg_tile_instance *qg_next_instance(const qg_map *map, const qg_tile_instance *previous) {
    if (!previous) return qg_instance_from_page(map, 0);
    return qg_instance_from_page(map, (previous->first_id >> QG_PAGE_BITS) +
                                          qg_pages_of(previous->tile));
}

uint32_t qg_map_find_pages(const qg_map *map, uint32_t page, uint32_t count) {
    uint32_t first = page;
    while (page - first < count && page < map->id_limit >> QG_PAGE_BITS) {
        const qg_page_table *page_table = map->page_tables[page / QG_PAGE_TABLE_SIZE];
        if (page_table->count == QG_PAGE_TABLE_SIZE)
            first = page = (page / QG_PAGE_TABLE_SIZE + 1) * QG_PAGE_TABLE_SIZE;
        else if (page_table->instances[page++ % QG_PAGE_TABLE_SIZE])
            first = page;
    }
    return first;
}

static bool set_on_page_table(qg_page_table **page_table, uint32_t index,
                              qg_tile_instance *instance, qg_journal *journal) {
    qg_page_table *own = qg_cow_own(journal, *page_table, sizeof *own);
    if (!own) return false;
    own->count -= own->instances[index] != NULL;
    own->count += instance != NULL;
    own->instances[index] = instance;
    *page_table = own;
    return true;
}

/* Makes `instance`, or none, the holder of the pages of `like`. */
static bool set_pages(qg_map *map, const qg_tile_instance *like, qg_tile_instance *instance,
                      qg_journal *journal) {
    const uint32_t first = like->first_id >> QG_PAGE_BITS, end = first + qg_pages_of(like->tile);
    if (end > QG_MAX_PAGES) return false;
    if (map->id_limit < end << QG_PAGE_BITS) map->id_limit = end << QG_PAGE_BITS;
    map->page_tables =
        qg_cow_own(journal, map->page_tables, qg_page_table_count(map) * sizeof(qg_page_table *));
    for (uint32_t page = first; map->page_tables && page < end; page++)
        if (!set_on_page_table(&map->page_tables[page / QG_PAGE_TABLE_SIZE],
                               page % QG_PAGE_TABLE_SIZE, instance, journal))
            return false;
    return map->page_tables != NULL;
}

/* Makes the table afresh, with room for one more quarter than it has. */
static bool rehash(qg_map *map, qg_journal *journal) {
    qg_quarter *old = map->quarters;
    const uint32_t old_size = old ? map->quarter_mask + 1 : 0;
    for (map->quarter_mask = 1; map->quarter_mask <= 2 * map->quarter_count;)
        map->quarter_mask = 2 * map->quarter_mask + 1;
    map->quarters = qg_cow_make(journal, ((size_t)map->quarter_mask + 1) * sizeof *old);
    if (!map->quarters) return false;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].page_table) *quarter_of(map, old[i].key) = old[i];
    qg_cow_retire(journal, old);
    return true;
}

static bool set_place(qg_map *map, const qg_tile *tile, qg_tile_instance *instance,
                      qg_journal *journal) {
    if (2 * map->quarter_count >= map->quarter_mask && !rehash(map, journal)) return false;
    map->quarters = qg_cow_own(journal, map->quarters, 0);
    if (!map->quarters) return false;
    const uint32_t key = quarter_key(tile->x, tile->z);
    qg_quarter *quarter = quarter_of(map, key);
    quarter->key = key;
    map->quarter_count += !quarter->page_table;
    map->instance_count -= quarter->page_table ? quarter->page_table->count : 0;
    if (!set_on_page_table(&quarter->page_table, place_on_page_table(tile->x, tile->z), instance,
                           journal))
        return false;
    map->instance_count += quarter->page_table->count;
    if (quarter->page_table->count > 0) return true;
    qg_cow_retire(journal, quarter->page_table);
    quarter->page_table = NULL;
    map->quarter_count--;
    return rehash(map, journal);
}

bool qg_map_put(qg_map *map, qg_tile_instance *instance, qg_journal *journal) {
    return set_pages(map, instance, instance, journal) &&
           set_place(map, instance->tile, instance, journal);
}

bool qg_map_remove(qg_map *map, const qg_tile_instance *instance, qg_journal *journal) {
    return set_pages(map, instance, NULL, journal) && set_place(map, instance->tile, NULL, journal);
}
