/* archive_write.c: writes a .qgnav from front to back. Each tile goes straight to the caller's
 * write function, and only its index entry is kept in memory until the end. */
#include "runtime/format/archive.h"

#include "base/error.h"

enum { BLOCK_SIZE = 4 * 1024 };

qg_archive_entry qg_encode_tile(const qg_tile *tile, qg_byte_writer *out) {
    out->bytes.count = 0;
    qg_put_tile(out, tile);
    return (qg_archive_entry){.address = qg_address_of(tile->x, tile->z),
                              .size = out->bytes.count,
                              .checksum = qg_crc32(out->bytes.items, out->bytes.count),
                              .piece_count = tile->piece_count,
                              .input_hash = tile->input_hash};
}

/* Passes bytes to the write function, unless memory ran out while they were being encoded. */
static qg_status emit(qg_archive_writer *writer, const uint8_t *bytes, size_t size, qg_error *err) {
    if (writer->memory.failed) return QG_OUT_OF_MEMORY(err);
    writer->size += size;
    if (size == 0 || writer->write(writer->user, bytes, size)) return QG_OK;
    return QG_FAIL(err, QG_ERR_IO, "the writer failed");
}

qg_status qg_archive_writer_start(qg_archive_writer *writer, qg_writer *write, void *user,
                                  const qg_allocator *allocator, qg_error *err) {
    *writer = (qg_archive_writer){.write = write,
                                  .user = user,
                                  .memory = qg_arena_make(allocator, BLOCK_SIZE),
                                  .entries.arena = &writer->memory};
    qg_byte_writer header = {.arena = &writer->memory};
    qg_put_bytes(&header, QG_MAGIC, QG_MAGIC_SIZE);
    qg_put_u32(&header, QG_FORMAT_VERSION);
    return emit(writer, header.bytes.items, header.bytes.count, err);
}

qg_status qg_archive_writer_add(qg_archive_writer *writer, const qg_archive_entry *entry,
                                const uint8_t *bytes, qg_error *err) {
    const int32_t x = qg_address_x(entry->address), z = qg_address_z(entry->address);
    if (entry->size > QG_MAX_TILE_BYTES)
        return QG_FAIL(err, QG_ERR_LIMIT, "tile (%d, %d) takes %u bytes; the limit is %d", x, z,
                       entry->size, QG_MAX_TILE_BYTES);
    qg_put_signed(&writer->entries, x);
    qg_put_signed(&writer->entries, z);
    qg_put_varint(&writer->entries, entry->size);
    qg_put_varint(&writer->entries, entry->piece_count);
    qg_put_u32(&writer->entries, entry->checksum);
    qg_put_u64(&writer->entries, entry->input_hash);
    writer->tile_count++;
    return emit(writer, bytes, entry->size, err);
}

static void put_index(qg_byte_writer *out, const qg_archive_writer *writer,
                      const qg_index_data *index) {
    uint32_t start = qg_open_section(out, "SETS");
    qg_put_settings(out, *index->settings);
    qg_close_section(out, start);
    start = qg_open_section(out, "TILE");
    qg_put_varint(out, writer->tile_count);
    qg_put_bytes(out, writer->entries.bytes.items, writer->entries.bytes.count);
    qg_close_section(out, start);
    if (index->shard.bytes)
        qg_put_section(out, "SHRD", index->shard);
    else
        qg_put_section(out, "MASK", index->masks);
    if (index->hand_link_count > 0) {
        start = qg_open_section(out, "HAND");
        qg_put_links(out, index->hand_links, index->hand_link_count, (qg_fixed){0});
        qg_close_section(out, start);
    }
    qg_put_bytes(out, index->optional_sections.bytes, index->optional_sections.size);
}

qg_status qg_archive_writer_finish(qg_archive_writer *writer, const qg_index_data *index,
                                   qg_error *err) {
    qg_byte_writer out = {.arena = &writer->memory};
    put_index(&out, writer, index);
    const uint32_t size = out.bytes.count,
                   checksum = qg_index_checksum(out.bytes.items, size, QG_FORMAT_VERSION);
    if (size > QG_MAX_INDEX_BYTES)
        return QG_FAIL(err, QG_ERR_LIMIT, "the index takes %u bytes; the limit is %d", size,
                       QG_MAX_INDEX_BYTES);
    /* Append the trailer, by which a reader finds the index. */
    qg_put_u32(&out, size);
    qg_put_u32(&out, checksum);
    qg_put_bytes(&out, QG_END_MARK, 4);
    return emit(writer, out.bytes.items, out.bytes.count, err);
}

void qg_archive_writer_release(qg_archive_writer *writer) {
    qg_arena_release(&writer->memory);
}
