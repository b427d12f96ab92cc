/* page_table.c: implements the two look-ups of tile instances that map.h draws, by polygon id
 * and by position. Each page table, and the array and the hash table above them, is a
 * copy-on-write block (cow_block.h). So a write copies only the page table that it changes and
 * the level above. */
#include "runtime/mesh/map.h"

#include "base/hash_table.h"

/* The origin is in the middle of a chunk, so that a small level around it needs only one. */
enum { CHUNK_TILES = 16, CHUNK_SHIFT = CHUNK_TILES / 2 };

static uint32_t chunk_key(int32_t x, int32_t z) {
    return ((uint32_t)x + CHUNK_SHIFT) / CHUNK_TILES << 16 |
           (((uint32_t)z + CHUNK_SHIFT) / CHUNK_TILES & 0xffff);
}

static uint32_t index_in_chunk(int32_t x, int32_t z) {
    return ((uint32_t)z + CHUNK_SHIFT) % CHUNK_TILES * CHUNK_TILES +
           ((uint32_t)x + CHUNK_SHIFT) % CHUNK_TILES;
}

/* Returns the slot that holds `key`, or else the empty one where it belongs, by linear probing. */
static qg_chunk_slot *find_chunk_slot(const qg_map *map, uint32_t key) {
    for (uint32_t i = qg_hash_u32(key);; i++) {
        qg_chunk_slot *slot = &map->chunks[i & map->chunk_mask];
        if (slot->key == key || !slot->page_table) return slot;
    }
}

qg_tile_instance *qg_map_instance_at(const qg_map *map, int32_t x, int32_t z) {
    const qg_page_table *page_table =
        map->chunks ? find_chunk_slot(map, chunk_key(x, z))->page_table : NULL;
    return page_table ? page_table->instances[index_in_chunk(x, z)] : NULL;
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
        /* Skip a full table in one step. Any used page restarts the run of free ones after it. */
        if (page_table->count == QG_PAGE_TABLE_SIZE)
            first = page = (page / QG_PAGE_TABLE_SIZE + 1) * QG_PAGE_TABLE_SIZE;
        else if (page_table->instances[page++ % QG_PAGE_TABLE_SIZE])
            first = page;
    }
    return first;
}

static size_t table_bytes(uint32_t entries) {
    return sizeof(qg_page_table) + entries * sizeof(qg_tile_instance *);
}

bool qg_map_reserve_pages(qg_map *map, size_t pages, qg_cow_transaction *transaction) {
    if (pages > QG_MAX_PAGES) return false;
    const size_t count = (pages + QG_PAGE_TABLE_SIZE - 1) / QG_PAGE_TABLE_SIZE;
    map->page_tables = qg_cow_make(transaction, count * sizeof(qg_page_table *));
    for (uint32_t i = 0; map->page_tables && i < count; i++)
        map->page_tables[i] =
            qg_cow_make(transaction, table_bytes(qg_pages_in_table((uint32_t)pages, i)));
    return !transaction->scratch->failed;
}

/* Sets one entry of `*page_table`, first creating or copying the table if that is needed. It then
 * has room for at least `entries`. */
static bool set_table_entry(qg_page_table **page_table, uint32_t entries, uint32_t index,
                            qg_tile_instance *instance, qg_cow_transaction *transaction) {
    qg_page_table *writable = qg_cow_make_writable(transaction, *page_table, table_bytes(entries));
    if (!writable) return false;
    writable->count -= writable->instances[index] != NULL;
    writable->count += instance != NULL;
    writable->instances[index] = instance;
    *page_table = writable;
    return true;
}

/* Points all the pages of `like` at `instance`, which may be NULL. */
static bool set_pages(qg_map *map, const qg_tile_instance *like, qg_tile_instance *instance,
                      qg_cow_transaction *transaction) {
    const uint32_t first = like->first_id >> QG_PAGE_BITS, end = first + qg_pages_of(like->tile);
    if (end > QG_MAX_PAGES) return false;
    if (map->id_limit < end << QG_PAGE_BITS) map->id_limit = end << QG_PAGE_BITS;
    map->page_tables = qg_cow_make_writable(transaction, map->page_tables,
                                            qg_page_table_count(map) * sizeof(qg_page_table *));
    /* A map that is being built has reserved its tables, and an edit makes them full size. */
    const uint32_t entries = transaction->mesh_arena ? 0 : QG_PAGE_TABLE_SIZE;
    for (uint32_t page = first; map->page_tables && page < end; page++)
        if (!set_table_entry(&map->page_tables[page / QG_PAGE_TABLE_SIZE], entries,
                             page % QG_PAGE_TABLE_SIZE, instance, transaction))
            return false;
    return map->page_tables != NULL;
}

/* Rebuilds the hash table, at a size that has space for one more chunk. */
static bool rehash(qg_map *map, qg_cow_transaction *transaction) {
    qg_chunk_slot *old = map->chunks;
    const uint32_t old_size = old ? map->chunk_mask + 1 : 0;
    for (map->chunk_mask = 1; map->chunk_mask <= 2 * map->chunk_count;)
        map->chunk_mask = 2 * map->chunk_mask + 1;
    map->chunks = qg_cow_make(transaction, ((size_t)map->chunk_mask + 1) * sizeof *old);
    if (!map->chunks) return false;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].page_table) *find_chunk_slot(map, old[i].key) = old[i];
    qg_cow_retire(transaction, old);
    return true;
}

/* Points the position of `tile` at `instance`, which may be NULL. */
static bool set_position(qg_map *map, const qg_tile *tile, qg_tile_instance *instance,
                         qg_cow_transaction *transaction) {
    /* Keep the hash table at most half full, so that probing is short and always ends. */
    if (2 * map->chunk_count >= map->chunk_mask && !rehash(map, transaction)) return false;
    map->chunks = qg_cow_make_writable(transaction, map->chunks, 0);
    if (!map->chunks) return false;
    const uint32_t key = chunk_key(tile->x, tile->z);
    qg_chunk_slot *chunk = find_chunk_slot(map, key);
    chunk->key = key;
    map->chunk_count += !chunk->page_table;
    map->instance_count -= chunk->page_table ? chunk->page_table->count : 0;
    if (!set_table_entry(&chunk->page_table, CHUNK_TILES * CHUNK_TILES,
                         index_in_chunk(tile->x, tile->z), instance, transaction))
        return false;
    map->instance_count += chunk->page_table->count;
    if (chunk->page_table->count > 0) return true;
    /* The chunk is now empty. Clearing its slot could break another key's probe sequence, so the
     * hash table is rebuilt. */
    qg_cow_retire(transaction, chunk->page_table);
    chunk->page_table = NULL;
    map->chunk_count--;
    return rehash(map, transaction);
}

bool qg_map_put(qg_map *map, qg_tile_instance *instance, qg_cow_transaction *transaction) {
    return set_pages(map, instance, instance, transaction) &&
           set_position(map, instance->tile, instance, transaction);
}

bool qg_map_remove(qg_map *map, const qg_tile_instance *instance, qg_cow_transaction *transaction) {
    return set_pages(map, instance, NULL, transaction) &&
           set_position(map, instance->tile, NULL, transaction);
}
