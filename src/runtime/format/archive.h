/* archive.h: reading and writing a whole .qgnav file. The index comes last, so a bake can write
 * each tile as soon as it is finished. A reader starts from the end, and can then fetch any one
 * tile. A shard is a file that holds one part of a bake, to be merged with the other parts.
 *
 *     header   the magic and the version
 *     tiles    one after another, in order of address
 *     index    sections: the settings, each tile's place, size and checksum, the masks, ...
 *     trailer  the index's size and checksum, and a mark that the file ends here              */
#ifndef QG_FORMAT_ARCHIVE_H
#define QG_FORMAT_ARCHIVE_H

#include "qinggong/file.h"
#include "runtime/format/format.h"
#include "runtime/mesh/address.h"

#define QG_MAGIC "QGNAV\r\n\032"
#define QG_END_MARK "QEND"
enum {
    QG_MAGIC_SIZE = 8,
    QG_HEADER_SIZE = 12,
    QG_TRAILER_SIZE = 12,
    QG_MAX_TILE_BYTES = 1 << 24,
    QG_MAX_INDEX_BYTES = 1 << 28
};

/* Returns the checksum that the trailer holds. It includes the version, so that damage cannot pass
 * one version off as another. */
static inline uint32_t qg_index_checksum(const uint8_t *index, size_t size, uint32_t version) {
    return qg_crc32(index, size) + version - 1;
}

/* What the index says of one tile. */
typedef struct qg_archive_entry {
    uint32_t address;
    uint32_t size, checksum; /* of its bytes */
    uint32_t piece_count;
    uint64_t input_hash;
    uint64_t offset;      /* in the file */
    const uint8_t *masks; /* by piece: QG_LIVE, QG_SEALED or QG_PRUNED; NULL in a shard */
} qg_archive_entry;

/* A file that is open for reading. It never changes, so threads may share it if they can share
 * its source. */
typedef struct qg_archive {
    qg_source source;
    qg_arena memory;
    uint32_t version; /* of the format, from 1 to QG_FORMAT_VERSION */
    qg_settings settings;
    uint32_t tile_count, hand_link_count;
    qg_archive_entry *entries; /* in order of address */
    qg_link *hand_links;
    qg_bytes masks;             /* those of all the entries, end to end */
    qg_bytes optional_sections; /* those of the index */
    qg_bytes shard; /* the body of the section that marks a shard; `bytes` is NULL in a mesh */
} qg_archive;

/* Reads and checks the index of a mesh, and refuses a shard. The archive must be closed even if
 * this fails. Error messages, here and below, start with the source's name. */
qg_status qg_archive_open(qg_archive *archive, const qg_source *source,
                          const qg_allocator *allocator, qg_error *err);

/* Does the same, but also accepts a shard. */
qg_status qg_archive_open_any(qg_archive *archive, const qg_source *source,
                              const qg_allocator *allocator, qg_error *err);

/* Frees the index. The source is not closed. */
void qg_archive_close(qg_archive *archive);

/* If `status` is a failure, puts the source's name before the message. Returns `status`. */
qg_status qg_archive_prefix_error(const qg_archive *archive, qg_status status, qg_error *err);

/* Returns the entry of the tile at (x, z), or NULL if the file has no such tile. */
const qg_archive_entry *qg_archive_find(const qg_archive *archive, int32_t x, int32_t z);

/* Reads, checks and decodes one tile, whose memory comes from the allocator of `scratch`. */
qg_status qg_archive_tile(const qg_archive *archive, const qg_archive_entry *entry,
                          qg_arena *scratch, qg_tile **out, qg_error *err);

/* These are the two steps of qg_archive_tile(). The first gets the tile's bytes, which it may
 * allocate from `arena`. The second checks and decodes them, and does not read the source. */
qg_status qg_archive_fetch(const qg_archive *archive, const qg_archive_entry *entry,
                           qg_arena *arena, qg_bytes *out, qg_error *err);
qg_status qg_archive_decode(const qg_archive *archive, const qg_archive_entry *entry,
                            qg_bytes bytes, qg_arena *scratch, qg_tile **out, qg_error *err);

/* A file that is being written, front to back. */
typedef struct qg_archive_writer {
    qg_writer *write;
    void *user;
    qg_arena memory;
    qg_byte_writer entries;
    uint32_t tile_count;
    uint64_t size; /* so far */
} qg_archive_writer;

/* What the index holds beside the entries. */
typedef struct qg_index_data {
    const qg_settings *settings;
    qg_bytes masks; /* of every piece of every tile; unused in a shard */
    const qg_link *hand_links;
    uint32_t hand_link_count;
    qg_bytes optional_sections, shard; /* as in an archive */
} qg_index_data;

/* Makes a mesh that has only its tiles ready for queries. It is the last step of a bake and of a
 * load, and is in runtime/world/mesh_file.c. */
qg_status qg_mesh_assemble(qg_mesh *mesh, const qg_index_data *index, qg_arena *scratch,
                           qg_error *err);

/* Encodes a tile into `out`, which it empties first, and describes it for the index. */
qg_archive_entry qg_encode_tile(const qg_tile *tile, qg_byte_writer *out);

/* To write a file, start the writer, add the tiles in order of address, and finish. Release the
 * writer whether or not they succeed. They fail with QG_ERR_IO if `write` does, and with
 * QG_ERR_LIMIT if a tile or the index is too large for the format. */
qg_status qg_archive_writer_start(qg_archive_writer *writer, qg_writer *write, void *user,
                                  const qg_allocator *allocator, qg_error *err);
qg_status qg_archive_writer_add(qg_archive_writer *writer, const qg_archive_entry *entry,
                                const uint8_t *bytes, qg_error *err);
qg_status qg_archive_writer_finish(qg_archive_writer *writer, const qg_index_data *index,
                                   qg_error *err);
void qg_archive_writer_release(qg_archive_writer *writer);

#endif
