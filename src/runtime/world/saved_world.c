/* saved_world.c: saves and restores how a world differs from its mesh. docs/format.md specifies the
 * bytes. Rebuilt tiles are saved as they are, rather than as the changes that made them. Restoring
 * is therefore one swap (swap.h), which needs no baker and no level, and gives the very same
 * polygons. */
#include "base/error.h"
#include "base/hash.h"
#include "qinggong/changes.h"
#include "runtime/world/swap.h"
#include "runtime/world/tile_store.h"

#include <string.h>

#define SAVE_MAGIC "QGWORLD"

/* The header is the magic with its NUL, and the version. The checksum ends the bytes. */
enum { SAVE_HEADER_SIZE = sizeof SAVE_MAGIC + 4, CHECKSUM_SIZE = 4, SAVE_BLOCK = 64 * 1024 };

/* Returns a hash that tells one bake from another, and is the same for a streamed mesh as for one
 * that is loaded whole. A tile's input hash covers the settings too. */
static uint64_t mesh_signature(const qg_mesh *mesh) {
    uint64_t hash = qg_hash_bytes(mesh->map.hand_link_count, mesh->optional_sections.bytes,
                                  mesh->optional_sections.size);
    for (uint32_t i = 0; i < qg_mesh_baked_tile_count(mesh); i++) {
        const qg_bytes mask = qg_mesh_tile_mask(mesh, i);
        hash = qg_hash_add(hash, qg_mesh_tile_address(mesh, i));
        hash = qg_hash_add(hash, mesh->store ? mesh->store->archive.entries[i].input_hash
                                             : mesh->tiles[i]->input_hash);
        hash = qg_hash_bytes(hash, mask.bytes, mask.size);
    }
    return hash;
}

/* ---- Saving ---- */

static void put_block(qg_byte_writer *out, qg_bytes block) {
    qg_put_varint(out, block.size);
    qg_put_bytes(out, block.bytes, block.size);
}

static void put_switches(qg_byte_writer *out, qg_key_list off) {
    qg_put_varint(out, off.count);
    for (uint32_t i = 0; i < off.count; i++) qg_put_varint(out, off.items[i]);
}

static void put_added_links(qg_byte_writer *out, const qg_snapshot *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->link_slots.count; i++)
        count += world->link_slots.items[i].count > 0;
    qg_put_varint(out, count);
    for (uint32_t i = 0; i < world->link_slots.count; i++) {
        const qg_link_slot *link_slot = &world->link_slots.items[i];
        if (link_slot->count > 0)
            qg_put_links(out, link_slot->links, link_slot->count, (qg_fixed){0});
    }
}

static void put_overrides(qg_byte_writer *out, const qg_snapshot *world) {
    qg_byte_writer tile = {.arena = out->arena};
    qg_put_varint(out, world->overrides.count);
    for (uint32_t i = 0; i < world->overrides.count; i++) {
        const qg_tile_override *override = &world->overrides.items[i];
        qg_put_signed(out, qg_address_x(override->address));
        qg_put_signed(out, qg_address_z(override->address));
        tile.bytes.count = 0;
        if (override->tile) qg_put_tile(&tile, *override->tile);
        put_block(out, qg_bytes_of(&tile));
        const uint32_t pieces =
            override->tile
                ? (*override->tile)->piece_count
                : qg_mesh_tile_mask(world->mesh, qg_mesh_tile_index(world->mesh, override->address))
                      .size;
        put_block(out, (qg_bytes){override->mask, pieces});
    }
}

qg_status qg_world_save(const qg_world *world, qg_writer *write, void *user, qg_error *err) {
    if (!world || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or write is NULL");
    qg_arena arena = qg_arena_make(&world->allocator, SAVE_BLOCK);
    qg_byte_writer out = {.arena = &arena};
    qg_put_bytes(&out, SAVE_MAGIC, sizeof SAVE_MAGIC);
    qg_put_u32(&out, QG_FORMAT_VERSION);
    qg_put_u64(&out, mesh_signature(world->mesh));
    const qg_snapshot *now = qg_world_pin(world);
    put_switches(&out, now->polygons_off);
    put_switches(&out, now->links_off);
    put_added_links(&out, now);
    put_block(&out, now->optional_sections);
    put_overrides(&out, now);
    qg_snapshot_release(now);
    qg_put_u32(&out, qg_crc32(out.bytes.items, out.bytes.count));
    qg_status status = arena.failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    if (status == QG_OK && !write(user, out.bytes.items, out.bytes.count))
        status = QG_FAIL(err, QG_ERR_IO, "write returned false");
    qg_arena_release(&arena);
    return status;
}

/* ---- Restoring ---- */

/* A saved world that has been decoded. It owns its tiles until a swap takes them. */
typedef struct saved_world {
    qg_key_list polygons_off, links_off;
    QG_LIST(qg_link_slot) link_slots;
    qg_bytes optional_sections;
    QG_LIST(qg_tile_replacement) replacements;
    qg_key_list addresses; /* those of the saved replacements, which come first; sorted */
} saved_world;

static qg_bytes get_block(qg_byte_reader *in) {
    const uint32_t size = qg_get_varint(in, UINT32_MAX);
    in->bad |= size > qg_bytes_left(in);
    if (in->bad) return (qg_bytes){0};
    in->at += size;
    return (qg_bytes){in->at - size, size};
}

static qg_key_list get_switches(qg_byte_reader *in, qg_arena *arena) {
    qg_key_list off = {0};
    for (uint32_t left = qg_get_varint(in, qg_bytes_left(in)), last = 0; left > 0 && !in->bad;
         left--) {
        const uint32_t id = qg_get_varint(in, UINT32_MAX);
        in->bad |= id <= last;
        last = id;
        if (!QG_APPEND(arena, &off, id)) break;
    }
    return off;
}

static void get_added_links(qg_byte_reader *in, saved_world *saved, qg_arena *arena) {
    for (uint32_t left = qg_get_varint(in, qg_bytes_left(in));
         left > 0 && !in->bad && !arena->failed; left--) {
        qg_link_slot link_slot = {0};
        link_slot.links = qg_get_links(in, (qg_fixed){0}, true, &link_slot.count, arena);
        in->bad |= link_slot.count < 1 || link_slot.count > 2;
        (void)QG_APPEND(arena, &saved->link_slots, link_slot);
    }
}

/* Reads the world's optional sections, and checks those that queries read. A rebuild checks the
 * rest. */
static qg_bytes get_world_sections(qg_byte_reader *in, qg_arena *arena) {
    const qg_bytes sections = get_block(in);
    qg_byte_reader none;
    in->bad |= qg_get_sections(qg_byte_reader_of(sections), "", 0, &none, NULL) != QG_OK;
    if (in->bad) return (qg_bytes){0};
    qg_byte_reader body = qg_byte_reader_of(qg_find_section(sections, QG_DOOR_SECTION));
    qg_doors doors;
    in->bad |= body.at && !qg_get_doors(&body, &doors, arena);
    return sections;
}

/* Reads one replaced tile or mask, and checks that the mask fits its tile. */
static qg_status get_override(qg_byte_reader *in, const qg_mesh *mesh, saved_world *saved,
                              qg_arena *arena, qg_error *err) {
    const int32_t x = qg_get_offset(in, 0, QG_FARTHEST_TILE),
                  z = qg_get_offset(in, 0, QG_FARTHEST_TILE);
    const qg_bytes tile = get_block(in), mask = get_block(in);
    const uint32_t address = qg_address_of(x, z), baked = qg_mesh_tile_index(mesh, address);
    in->bad |=
        saved->addresses.count > 0 && address <= saved->addresses.items[saved->addresses.count - 1];
    /* With no tile and a mask, only the mask differs. With neither, a rebuild left nothing of the
     * tile, and no bytes are the encoding of that. */
    const bool is_new = tile.size > 0 || mask.size == 0;
    in->bad |= !is_new && baked == QG_NONE;
    for (size_t i = 0; i < mask.size; i++) in->bad |= mask.bytes[i] > QG_PRUNED;
    if (in->bad) return QG_OK;
    if (!QG_APPEND(arena, &saved->addresses, address) ||
        !QG_APPEND(
            arena, &saved->replacements,
            (qg_tile_replacement){x, z, is_new ? QG_NEW_TILE : QG_AS_BAKED, NULL, mask.bytes}))
        return QG_OUT_OF_MEMORY(err);
    qg_tile **made = &saved->replacements.items[saved->replacements.count - 1].tile;
    const qg_status status =
        is_new ? qg_get_tile(qg_byte_reader_of(tile), x, z, arena, made, err) : QG_OK;
    if (status == QG_OK)
        in->bad |=
            mask.size != (*made ? (*made)->piece_count : qg_mesh_tile_mask(mesh, baked).size);
    return status;
}

static qg_status decode(qg_bytes bytes, const qg_mesh *mesh, saved_world *saved, qg_arena *arena,
                        qg_error *err) {
    if (bytes.size < SAVE_HEADER_SIZE + CHECKSUM_SIZE ||
        memcmp(bytes.bytes, SAVE_MAGIC, sizeof SAVE_MAGIC) != 0)
        return QG_FAIL(err, QG_ERR_FORMAT, "this is not a saved world");
    const uint32_t size = bytes.size - CHECKSUM_SIZE;
    qg_byte_reader end = qg_byte_reader_of((qg_bytes){bytes.bytes + size, CHECKSUM_SIZE});
    if (qg_get_u32(&end) != qg_crc32(bytes.bytes, size))
        return QG_FAIL(err, QG_ERR_FORMAT, "the saved world is damaged: its checksum is wrong");
    qg_byte_reader in = qg_byte_reader_of(
        (qg_bytes){bytes.bytes + sizeof SAVE_MAGIC, size - (uint32_t)sizeof SAVE_MAGIC});
    const uint32_t version = qg_get_u32(&in);
    if (version != QG_FORMAT_VERSION)
        return QG_FAIL(err, QG_ERR_VERSION,
                       "the saved world has format version %u; this library reads %d", version,
                       QG_FORMAT_VERSION);
    if (qg_get_u64(&in) != mesh_signature(mesh))
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "the world was saved on another mesh, or another bake of it");
    saved->polygons_off = get_switches(&in, arena);
    saved->links_off = get_switches(&in, arena);
    get_added_links(&in, saved, arena);
    saved->optional_sections = get_world_sections(&in, arena);
    qg_status status = arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
    for (uint32_t left = qg_get_varint(&in, qg_bytes_left(&in));
         status == QG_OK && left > 0 && !in.bad; left--)
        status = get_override(&in, mesh, saved, arena, err);
    if (status != QG_OK || qg_was_read_to_end(&in)) return status;
    return QG_FAIL(err, QG_ERR_FORMAT, "the saved world is malformed");
}

static void replace_switches(qg_edit *edit, qg_key_list *off, qg_key_list saved) {
    qg_cow_retire(&edit->transaction, off->items);
    *off = (qg_key_list){
        qg_cow_copy(&edit->transaction, saved.items, saved.count * sizeof *saved.items),
        saved.count, saved.count};
}

static void restore_switches_and_links(qg_edit *edit, const void *context) {
    const saved_world *saved = context;
    replace_switches(edit, &edit->next.polygons_off, saved->polygons_off);
    replace_switches(edit, &edit->next.links_off, saved->links_off);
    qg_replace_added_links(edit, saved->link_slots.items, saved->link_slots.count);
}

/* Swaps the saved tiles in, and the baked ones back wherever only the world has its own. */
static qg_status swap_in(qg_world *world, saved_world *saved, qg_arena *arena, qg_error *err) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint64_t swap_count = now->swap_count;
    saved->replacements.count = saved->addresses.count;
    for (uint32_t i = 0; i < now->overrides.count; i++) {
        const uint32_t address = now->overrides.items[i].address;
        if (!qg_sorted_keys_contain(saved->addresses.items, saved->addresses.count, address))
            (void)QG_APPEND(arena, &saved->replacements,
                            (qg_tile_replacement){qg_address_x(address), qg_address_z(address),
                                                  QG_AS_BAKED, NULL, NULL});
    }
    qg_snapshot_release(now);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    const qg_swap_extra extra = {restore_switches_and_links, saved};
    return qg_world_swap(world, swap_count, saved->replacements.items, saved->replacements.count,
                         saved->optional_sections, &extra, err);
}

qg_status qg_world_restore(qg_world *world, const void *bytes, size_t size, qg_error *err) {
    if (!world || !bytes) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or bytes is NULL");
    if (size > INT32_MAX)
        return QG_FAIL(err, QG_ERR_FORMAT, "this is too long to be a saved world");
    qg_arena arena = qg_arena_make(&world->allocator, SAVE_BLOCK);
    saved_world saved = {0};
    qg_status status = decode((qg_bytes){bytes, (uint32_t)size}, world->mesh, &saved, &arena, err);
    /* If another thread commits a rebuild meanwhile, its tiles must be taken out too. */
    for (bool must_try = status == QG_OK; must_try; must_try = status == QG_ERR_STALE)
        status = swap_in(world, &saved, &arena, err);
    for (uint32_t i = 0; status != QG_OK && i < saved.replacements.count; i++)
        qg_tile_destroy(saved.replacements.items[i].tile);
    qg_arena_release(&arena);
    return status;
}
