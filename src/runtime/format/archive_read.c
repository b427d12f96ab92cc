/* archive_read.c: opens a .qgnav by reading its header, trailer and index, and then reads tiles
 * on request. Nothing in the file is trusted. Every count is checked against the bytes that
 * remain, so a false count cannot make the reader allocate much memory. */
#include "runtime/format/archive.h"

#include "base/error.h"
#include "runtime/mesh/map.h"

#include <string.h>

enum { SETTINGS, TILES, MASKS, HAND_LINKS, SHARD, SECTION_COUNT };
#define TAGS "SETSTILEMASKHANDSHRD"

enum { ENTRY_BYTES = 16, PIECE_BYTES = 14 }; /* the fewest bytes that each can take in a file */

qg_status qg_archive_prefix_error(const qg_archive *archive, qg_status status, qg_error *err) {
    if (status != QG_OK && archive->source.name) qg_prefix_error(err, archive->source.name);
    return status;
}

/* Gets a range of the source's bytes. A source that is already in memory is not copied. */
static qg_status fetch(const qg_source *source, uint64_t offset, uint32_t size, qg_arena *arena,
                       qg_bytes *out, qg_error *err) {
    if (source->bytes) {
        *out = (qg_bytes){(const uint8_t *)source->bytes + offset, size};
        return QG_OK;
    }
    uint8_t *bytes = QG_NEW(arena, uint8_t, size);
    if (!bytes) return QG_OUT_OF_MEMORY(err);
    *out = (qg_bytes){bytes, size};
    if (size == 0 || source->read(source->user, offset, bytes, size)) return QG_OK;
    return QG_FAIL(err, QG_ERR_IO, "cannot read %u bytes at offset %.0f", size, (double)offset);
}

static qg_status check_header(qg_archive *archive, qg_error *err) {
    const uint64_t size = archive->source.size;
    if (size == 0) return QG_FAIL(err, QG_ERR_FORMAT, "the file is empty");
    qg_bytes header;
    const qg_status status =
        fetch(&archive->source, 0, size < QG_HEADER_SIZE ? (uint32_t)size : QG_HEADER_SIZE,
              &archive->memory, &header, err);
    if (status != QG_OK) return status;
    /* Compare as much of the magic as there is, to tell a truncated mesh from another kind of
     * file. */
    if (memcmp(header.bytes, QG_MAGIC, size < QG_MAGIC_SIZE ? header.size : QG_MAGIC_SIZE) != 0)
        return QG_FAIL(err, QG_ERR_FORMAT, "not a .qgnav file: it does not start with QGNAV");
    if (size < QG_HEADER_SIZE)
        return QG_FAIL(err, QG_ERR_FORMAT, "the file is cut short in its header");
    qg_byte_reader in = qg_byte_reader_of(header);
    in.at += QG_MAGIC_SIZE;
    const uint32_t version = archive->version = qg_get_u32(&in);
    if (version >= 1 && version <= QG_FORMAT_VERSION) return QG_OK;
    return QG_FAIL(err, version ? QG_ERR_VERSION : QG_ERR_FORMAT,
                   "format version %u; this library reads versions 1 to %d", version,
                   QG_FORMAT_VERSION);
}

static qg_status fetch_index(qg_archive *archive, qg_bytes *index, qg_error *err) {
    const qg_source *source = &archive->source;
    if (source->size < QG_HEADER_SIZE + QG_TRAILER_SIZE)
        return QG_FAIL(err, QG_ERR_FORMAT, "the file is cut short after its header");
    /* The trailer gives the size and the checksum of the index, which lies just before it. */
    const uint64_t end = source->size - QG_TRAILER_SIZE;
    qg_bytes trailer;
    qg_status status = fetch(source, end, QG_TRAILER_SIZE, &archive->memory, &trailer, err);
    if (status != QG_OK) return status;
    qg_byte_reader in = qg_byte_reader_of(trailer);
    const uint32_t size = qg_get_u32(&in), checksum = qg_get_u32(&in);
    if (memcmp(in.at, QG_END_MARK, 4) != 0)
        return QG_FAIL(err, QG_ERR_FORMAT,
                       "the file does not end with " QG_END_MARK
                       ": it is cut short, or has stray bytes after its end");
    if (size > end - QG_HEADER_SIZE || size > QG_MAX_INDEX_BYTES)
        return QG_FAIL(err, QG_ERR_FORMAT, "the index is damaged: it claims %u bytes", size);
    status = fetch(source, end - size, size, &archive->memory, index, err);
    if (status != QG_OK || qg_index_checksum(index->bytes, size, archive->version) == checksum)
        return status;
    return QG_FAIL(err, QG_ERR_FORMAT, "the index is damaged: its checksum is wrong");
}

static qg_archive_entry get_entry(qg_byte_reader *in) {
    const int32_t x = qg_get_offset(in, 0, QG_FARTHEST_TILE);
    qg_archive_entry entry = {.address = qg_address_of(x, qg_get_offset(in, 0, QG_FARTHEST_TILE))};
    entry.size = qg_get_varint(in, QG_MAX_TILE_BYTES);
    entry.piece_count = qg_get_varint(in, entry.size / PIECE_BYTES);
    entry.checksum = qg_get_u32(in);
    entry.input_hash = qg_get_u64(in);
    return entry;
}

/* Reads the list of tiles. Their bytes must exactly fill the file from the header up to `end`. */
static qg_status get_entries(qg_archive *archive, qg_byte_reader *in, uint64_t end, qg_error *err) {
    const uint32_t count = qg_get_varint(in, UINT32_MAX);
    if (count > QG_MAX_TILES || count > qg_bytes_left(in) / ENTRY_BYTES)
        return QG_FAIL(err, QG_ERR_FORMAT,
                       "the index claims %u tiles; it has room for %u, and the limit is %d", count,
                       qg_bytes_left(in) / ENTRY_BYTES, QG_MAX_TILES);
    qg_archive_entry *entries = archive->entries =
        QG_NEW(&archive->memory, qg_archive_entry, count);
    if (!entries) return QG_OUT_OF_MEMORY(err);
    /* Offsets are not stored: each tile starts where the one before it ends. */
    uint64_t offset = QG_HEADER_SIZE;
    for (uint32_t i = 0; i < count; offset += entries[i++].size) {
        entries[i] = get_entry(in);
        entries[i].offset = offset;
        if (in->bad || (i > 0 && entries[i].address <= entries[i - 1].address))
            return QG_FAIL(err, QG_ERR_FORMAT, "the index is malformed at entry %u", i);
    }
    archive->tile_count = count;
    if (!qg_was_read_to_end(in)) return QG_FAIL(err, QG_ERR_FORMAT, "the index is malformed");
    if (offset == end) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "the index lists %.0f bytes of tiles, but the file has %.0f",
                   (double)(offset - QG_HEADER_SIZE), (double)(end - QG_HEADER_SIZE));
}

/* Copies the masks, and points each entry at its own. Returns false unless there is exactly one
 * valid mask for each piece. */
static bool get_masks(qg_archive *archive, qg_byte_reader in) {
    const uint8_t *masks = QG_COPY(&archive->memory, uint8_t, in.at, qg_bytes_left(&in));
    archive->masks = (qg_bytes){masks, qg_bytes_left(&in)};
    for (uint32_t i = 0; masks && i < archive->tile_count; i++) {
        qg_archive_entry *entry = &archive->entries[i];
        if (entry->piece_count > qg_bytes_left(&in)) return false;
        for (uint32_t piece = 0; piece < entry->piece_count; piece++)
            in.bad |= qg_get_byte(&in) > QG_PRUNED;
        entry->masks = masks;
        masks += entry->piece_count;
    }
    return qg_was_read_to_end(&in);
}

static qg_status get_masks_and_hand_links(qg_archive *archive, qg_byte_reader *sections,
                                          qg_error *err) {
    const bool masks_match = get_masks(archive, sections[MASKS]);
    archive->hand_links = qg_get_links(&sections[HAND_LINKS], (qg_fixed){0}, true,
                                       &archive->hand_link_count, &archive->memory);
    if (archive->memory.failed) return QG_OUT_OF_MEMORY(err);
    if (!masks_match) return QG_FAIL(err, QG_ERR_FORMAT, "the masks do not match the tiles");
    if (qg_was_read_to_end(&sections[HAND_LINKS])) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "the hand-placed links are malformed");
}

static qg_status read_index(qg_archive *archive, qg_error *err) {
    qg_bytes index;
    qg_byte_reader sections[SECTION_COUNT];
    qg_status status = check_header(archive, err);
    if (status == QG_OK) status = fetch_index(archive, &index, err);
    if (status == QG_OK)
        status = qg_get_sections(qg_byte_reader_of(index), TAGS, SECTION_COUNT, sections, err);
    if (status == QG_OK) status = qg_get_settings(&sections[SETTINGS], &archive->settings, err);
    if (status == QG_OK)
        status = get_entries(archive, &sections[TILES],
                             archive->source.size - QG_TRAILER_SIZE - index.size, err);
    if (status != QG_OK) return status;
    if (archive->version == 1) archive->settings.flags |= QG_COARSE_MESH;
    archive->optional_sections =
        qg_get_optional_sections(qg_byte_reader_of(index), &archive->memory);
    if (archive->memory.failed) return QG_OUT_OF_MEMORY(err);
    /* A shard has no masks or hand-placed links, because they depend on the whole mesh. */
    archive->shard = (qg_bytes){sections[SHARD].at, qg_bytes_left(&sections[SHARD])};
    return archive->shard.bytes ? QG_OK : get_masks_and_hand_links(archive, sections, err);
}

qg_status qg_archive_open_any(qg_archive *archive, const qg_source *source,
                              const qg_allocator *allocator, qg_error *err) {
    *archive = (qg_archive){.memory = qg_arena_make(allocator, 0)};
    if (!source) return QG_FAIL(err, QG_ERR_ARGUMENT, "source is NULL");
    const qg_status status =
        qg_read_struct(&archive->source, sizeof *source, QG_SOURCE_SIZE_V1, source, "source", err);
    if (status != QG_OK) return status;
    if (source->size > 0 && !source->bytes && !source->read)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "source has neither bytes nor read");
    return qg_archive_prefix_error(archive, read_index(archive, err), err);
}

qg_status qg_archive_open(qg_archive *archive, const qg_source *source,
                          const qg_allocator *allocator, qg_error *err) {
    const qg_status status = qg_archive_open_any(archive, source, allocator, err);
    if (status != QG_OK || !archive->shard.bytes) return status;
    return qg_archive_prefix_error(
        archive, QG_FAIL(err, QG_ERR_FORMAT, "this is one shard of a bake; merge it with the rest"),
        err);
}

void qg_archive_close(qg_archive *archive) {
    qg_arena_release(&archive->memory);
}

const qg_archive_entry *qg_archive_find(const qg_archive *archive, int32_t x, int32_t z) {
    const uint32_t address = qg_address_of(x, z);
    /* The entries are sorted by address, so use binary search. */
    for (uint32_t low = 0, high = archive->tile_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (archive->entries[middle].address == address) return &archive->entries[middle];
        if (archive->entries[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

qg_status qg_archive_fetch(const qg_archive *archive, const qg_archive_entry *entry,
                           qg_arena *arena, qg_bytes *out, qg_error *err) {
    return qg_archive_prefix_error(
        archive, fetch(&archive->source, entry->offset, entry->size, arena, out, err), err);
}

static qg_status decode(const qg_archive_entry *entry, qg_bytes bytes, qg_arena *scratch,
                        qg_tile **out, qg_error *err) {
    const int32_t x = qg_address_x(entry->address), z = qg_address_z(entry->address);
    if (qg_crc32(bytes.bytes, bytes.size) != entry->checksum)
        return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d) is damaged: its checksum is wrong", x, z);
    const qg_status status = qg_get_tile(qg_byte_reader_of(bytes), x, z, scratch, out, err);
    if (status != QG_OK) return status;
    (*out)->input_hash = entry->input_hash;
    if ((*out)->piece_count == entry->piece_count) return QG_OK;
    qg_tile_destroy(*out);
    *out = NULL;
    return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d): the index miscounts its pieces", x, z);
}

qg_status qg_archive_decode(const qg_archive *archive, const qg_archive_entry *entry,
                            qg_bytes bytes, qg_arena *scratch, qg_tile **out, qg_error *err) {
    *out = NULL;
    return qg_archive_prefix_error(archive, decode(entry, bytes, scratch, out, err), err);
}

qg_status qg_archive_tile(const qg_archive *archive, const qg_archive_entry *entry,
                          qg_arena *scratch, qg_tile **out, qg_error *err) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_bytes bytes;
    *out = NULL;
    qg_status status = qg_archive_fetch(archive, entry, scratch, &bytes, err);
    if (status == QG_OK) status = qg_archive_decode(archive, entry, bytes, scratch, out, err);
    qg_arena_rewind(scratch, mark);
    return status;
}
