/* source_info.c: computes a file's qg_mesh_info without ever loading the whole mesh. Tiles are
 * read one square block at a time, with a border of neighbouring tiles in which their seams and
 * links can end. Only the union-find sets that join pieces into islands are kept from one block
 * to the next. */
#include "runtime/format/archive.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "runtime/format/mesh_info.h"

#include <string.h>

enum { BLOCK_BITS = 5, BLOCK_TILES = 1 << BLOCK_BITS, ARENA_BLOCK = 256 * 1024 };
enum { END_CELLS = 32 }; /* more than a link's end can lie past the reach of its move */

typedef struct info_reader {
    qg_archive archive;
    qg_arena block_memory, scratch;
    uint32_t *islands; /* union-find over the file's pieces, in the order of their masks */
    qg_mesh_info info;

    /* The rest describes the current block. */
    int32_t x, z; /* its first tile */
    QG_LIST(qg_tile *) tiles;
    qg_map map;
} info_reader;

static bool is_inside(const info_reader *r, int32_t x, int32_t z) {
    return x >= r->x && x < r->x + BLOCK_TILES && z >= r->z && z < r->z + BLOCK_TILES;
}

/* Reads the tiles of the current block and of its border. */
static qg_status read_tiles(info_reader *r, qg_error *err) {
    const double reach = qg_abilities_of(&r->archive.settings).reach;
    const int32_t border = qg_round_up((reach + END_CELLS) / QG_TILE_CELLS);
    qg_key_list entries = {0};
    for (int32_t z = r->z - border; z < r->z + BLOCK_TILES + border; z++)
        for (int32_t x = r->x - border; x < r->x + BLOCK_TILES + border; x++) {
            const qg_archive_entry *entry = qg_archive_find(&r->archive, x, z);
            if (entry)
                (void)QG_APPEND(&r->block_memory, &entries, (uint64_t)(entry - r->archive.entries));
        }
    /* Sorting the entries reads the tiles in the order in which they lie in the file. */
    if (r->block_memory.failed || !qg_sort(entries.items, entries.count, &r->block_memory) ||
        !QG_RESERVE(&r->block_memory, &r->tiles, entries.count))
        return QG_OUT_OF_MEMORY(err);
    for (; r->tiles.count < entries.count; r->tiles.count++) {
        const qg_archive_entry *entry = &r->archive.entries[entries.items[r->tiles.count]];
        const qg_status status =
            qg_archive_tile(&r->archive, entry, &r->scratch, &r->tiles.items[r->tiles.count], err);
        if (status != QG_OK) return status;
    }
    return QG_OK;
}

/* Gives the block's pieces their masks, and merges the sets of those that are on one island. */
static qg_status mask_and_join_pieces(info_reader *r, qg_error *err) {
    const uint8_t *masks = r->archive.masks.bytes;
    uint32_t *first_of = QG_NONES(&r->block_memory, r->map.island_count);
    if (!first_of) return QG_OUT_OF_MEMORY(err);
    for (qg_tile_instance *instance = r->map.instances;
         instance < r->map.instances + r->map.instance_count; instance++) {
        const qg_archive_entry *entry =
            qg_archive_find(&r->archive, instance->tile->x, instance->tile->z);
        for (uint32_t i = 0; i < entry->piece_count; i++) {
            const uint32_t piece = (uint32_t)(entry->masks - masks) + i;
            uint32_t *first = &first_of[instance->island[i]];
            if (*first == QG_NONE) *first = piece;
            /* All the pieces of an island must have the same mask. */
            if (masks[*first] != masks[piece])
                return qg_archive_prefix_error(
                    &r->archive, QG_FAIL(err, QG_ERR_FORMAT, "the masks do not match the tiles"),
                    err);
            instance->mask[i] = masks[piece];
            qg_union_find_merge(r->islands, *first, piece);
        }
    }
    return QG_OK;
}

/* Builds the arcs of the block's links. A hand-placed link may end outside the block, but a bake
 * never prunes the far end of a link that can be taken. So such a link counts if it starts on
 * live floor, which is tested with a copy that ends where it starts. */
static bool join_links(info_reader *r) {
    const int shift = QG_TILE_BITS + QG_SUBCELL_BITS;
    QG_LIST(qg_link) starts = {0};
    for (uint32_t i = 0; i < r->archive.hand_link_count; i++) {
        const qg_link *link = &r->archive.hand_links[i];
        if (!is_inside(r, link->from[0].x >> shift, link->from[0].z >> shift)) continue;
        if (!QG_APPEND(&r->block_memory, &starts, *link)) return false;
        memcpy(starts.items[starts.count - 1].to, link->from, sizeof link->from);
    }
    r->map.hand_links = starts.items;
    r->map.hand_link_count = starts.count;
    return qg_map_join_links(&r->map, &r->block_memory, &r->scratch);
}

static qg_status count_block(info_reader *r, qg_error *err) {
    qg_map *map = &r->map;
    if (!qg_map_build(map, &r->archive.settings, r->tiles.items, r->tiles.count, &r->block_memory))
        return QG_OUT_OF_MEMORY(err);
    const qg_status status = mask_and_join_pieces(r, err);
    if (status != QG_OK) return status;
    if (!join_links(r)) return QG_OUT_OF_MEMORY(err);
    /* The border's tiles are counted with their own blocks. */
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++)
        if (is_inside(r, instance->tile->x, instance->tile->z))
            qg_mesh_info_add_instance(map, instance, &r->info);
    qg_mesh_info_add_links(map->hand_links, map->hand_link_joined, map->hand_link_count, &r->info);
    return QG_OK;
}

static qg_status read_block(info_reader *r, uint64_t block, qg_error *err) {
    r->x = qg_address_x(block) * BLOCK_TILES;
    r->z = qg_address_z(block) * BLOCK_TILES;
    qg_status status = read_tiles(r, err);
    if (status == QG_OK) status = count_block(r, err);
    for (uint32_t i = 0; i < r->tiles.count; i++) qg_tile_destroy(r->tiles.items[i]);
    r->tiles.count = r->tiles.capacity = 0;
    qg_arena_reset(&r->block_memory);
    qg_arena_reset(&r->scratch);
    return status;
}

static qg_status read_blocks(info_reader *r, qg_error *err) {
    qg_archive *archive = &r->archive;
    uint64_t *blocks = QG_NEW(&archive->memory, uint64_t, archive->tile_count);
    r->islands = qg_union_find_make(&archive->memory, archive->masks.size);
    if (archive->memory.failed) return QG_OUT_OF_MEMORY(err);
    /* List the blocks that have tiles, each once. */
    for (uint32_t i = 0; i < archive->tile_count; i++)
        blocks[i] = qg_address_of(qg_address_x(archive->entries[i].address) >> BLOCK_BITS,
                                  qg_address_z(archive->entries[i].address) >> BLOCK_BITS);
    if (!qg_sort(blocks, archive->tile_count, &r->scratch)) return QG_OUT_OF_MEMORY(err);
    const uint32_t count = qg_unique(blocks, archive->tile_count);
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < count; i++) status = read_block(r, blocks[i], err);
    /* Each island has exactly one piece that is the root of its set. */
    for (uint32_t piece = 0; piece < archive->masks.size; piece++)
        r->info.islands += r->islands[piece] == piece && archive->masks.bytes[piece] == QG_LIVE;
    return status;
}

qg_status qg_source_get_info(const qg_source *source, const qg_allocator *allocator,
                             qg_mesh_info *info, qg_error *err) {
    info_reader r = {.block_memory = qg_arena_make(allocator, ARENA_BLOCK)};
    r.scratch = r.block_memory;
    qg_status status = qg_archive_open(&r.archive, source, allocator, err);
    if (status == QG_OK) {
        r.info = qg_mesh_info_start(&r.archive.settings);
        r.info.format_version = r.archive.version;
        r.info.tiles = r.archive.tile_count;
        r.info.file_bytes = source->size;
        status = read_blocks(&r, err);
    }
    qg_archive_close(&r.archive);
    qg_arena_release(&r.block_memory);
    qg_arena_release(&r.scratch);
    return status == QG_OK ? qg_mesh_info_finish(r.info, info, err) : status;
}
