/* format.h: encodes and decodes the parts of a .qgnav: numbers, tagged sections, settings, links
 * and tiles. Each qg_put function appends to a byte writer, and the matching qg_get function
 * reads the value back. archive.h puts the parts together, and docs/format.md specifies the
 * bytes. */
#ifndef QG_FORMAT_FORMAT_H
#define QG_FORMAT_FORMAT_H

#include "runtime/mesh/tile.h"

/* The version that is written. Every earlier one is read too. */
enum { QG_FORMAT_VERSION = 2 };

/* Returns the CRC-32 checksum that zip and PNG use. */
uint32_t qg_crc32(const uint8_t *bytes, size_t size);

/* A growing buffer of bytes. If memory runs out, the arena's `failed` is set and bytes are
 * dropped, so the caller checks once, at the end. */
typedef struct qg_byte_writer {
    qg_arena *arena;
    QG_LIST(uint8_t) bytes;
} qg_byte_writer;

static inline qg_bytes qg_bytes_of(const qg_byte_writer *out) {
    return (qg_bytes){out->bytes.items, out->bytes.count};
}

void qg_put_bytes(qg_byte_writer *out, const void *bytes, size_t size);
void qg_put_u32(qg_byte_writer *out, uint32_t value); /* four bytes, little-endian */
void qg_put_u64(qg_byte_writer *out, uint64_t value);
void qg_put_float(qg_byte_writer *out, float value);

/* A varint has seven bits in each byte, lowest first. A signed one is in zigzag form, in which 0,
 * -1, 1 and -2 become 0, 1, 2 and 3. */
void qg_put_varint(qg_byte_writer *out, uint64_t value);
void qg_put_signed(qg_byte_writer *out, int64_t value);

/* A section is a four-letter tag, a size and a body. Pass what qg_open_section() returned to
 * qg_close_section() once the body is written. */
uint32_t qg_open_section(qg_byte_writer *out, const char *tag);
void qg_close_section(qg_byte_writer *out, uint32_t start);
void qg_put_section(qg_byte_writer *out, const char *tag, qg_bytes body);

/* A cursor over bytes. Running off the end, or reading a number that is out of range, sets `bad`
 * and gives a harmless value, so the caller checks once, at the end. */
typedef struct qg_byte_reader {
    const uint8_t *at, *end;
    bool bad;
} qg_byte_reader;

static inline qg_byte_reader qg_byte_reader_of(qg_bytes b) {
    return (qg_byte_reader){b.bytes, b.size ? b.bytes + b.size : b.bytes, false};
}

/* Returns how many bytes are unread, up to INT32_MAX. */
static inline uint32_t qg_bytes_left(const qg_byte_reader *in) {
    if (in->at == in->end) return 0;
    return in->end - in->at > INT32_MAX ? INT32_MAX : (uint32_t)(in->end - in->at);
}

/* Each of these reads one value. A varint must be at most `most`, and a signed value must be
 * between -limit and limit. An offset is a signed value that is added to `base`, and the limit
 * applies to the sum. */
static inline uint8_t qg_get_byte(qg_byte_reader *in) {
    if (in->at != in->end) return *in->at++;
    in->bad = true;
    return 0;
}

uint32_t qg_get_u32(qg_byte_reader *in);
uint64_t qg_get_u64(qg_byte_reader *in);
float qg_get_float(qg_byte_reader *in);
uint32_t qg_get_varint(qg_byte_reader *in, uint32_t most);
int64_t qg_get_signed(qg_byte_reader *in, int64_t limit);
int32_t qg_get_offset(qg_byte_reader *in, int32_t base, int32_t limit);

/* Reads a varint, and steps over that many bytes, which it returns. */
qg_bytes qg_get_sized_bytes(qg_byte_reader *in);

/* Returns whether every byte was read, with no error. */
static inline bool qg_was_read_to_end(const qg_byte_reader *in) {
    return !in->bad && in->at == in->end;
}

/* Splits `in` into sections. `tags` holds `count` four-letter tags, and bodies[i] gets the body
 * of the i-th, or has `at` NULL if it is absent. A section whose tag starts in lower case is
 * optional, and is skipped if it is unknown. Any other unknown section fails with
 * QG_ERR_VERSION. */
qg_status qg_get_sections(qg_byte_reader in, const char *tags, int count, qg_byte_reader *bodies,
                          qg_error *err);

/* Returns a copy of the optional sections of a tile or an index, unchanged and end to end. `in`
 * must have passed qg_get_sections(). The caller checks the arena for failure. */
qg_bytes qg_get_optional_sections(qg_byte_reader in, qg_arena *arena);

/* Returns the body of the first optional section with a tag. `bytes` is NULL if there is none. */
qg_bytes qg_find_section(qg_bytes optional_sections, const char *tag);

static inline qg_bytes qg_tile_section(const qg_tile *tile, const char *tag) {
    return qg_find_section(tile->optional_sections, tag);
}

/* These write and read the settings. Reading fails with QG_ERR_FORMAT unless they are valid. */
void qg_put_settings(qg_byte_writer *out, qg_settings settings);
qg_status qg_get_settings(qg_byte_reader *in, qg_settings *full, qg_error *err);

/* These write and read a list of links, with positions relative to `origin`. Reading sets `bad`
 * if a link is malformed or of the wrong sort for `hand_placed`, and returns NULL if memory runs
 * out. */
void qg_put_links(qg_byte_writer *out, const qg_link *links, uint32_t count, qg_fixed origin);
qg_link *qg_get_links(qg_byte_reader *in, qg_fixed origin, bool hand_placed, uint32_t *count,
                      qg_arena *arena);

/* The index's optional section that lists the doors of the whole level. */
#define QG_DOOR_SECTION "door"

/* These write and read a list of doors. Reading takes all of `in`, and returns false if that is
 * malformed or memory runs out. */
void qg_put_doors(qg_byte_writer *out, const qg_doors *doors);
bool qg_get_doors(qg_byte_reader *in, qg_doors *doors, qg_arena *arena);

/* Reads one of the doors that follow the count at the start of such a list, but does not find its
 * box in plan view. Returns false if it is malformed. */
bool qg_get_door(qg_byte_reader *in, qg_door *door, qg_fixed corners[QG_MAX_DOOR_CORNERS]);

/* Writes a tile's sections. Its position is not among them, because the index holds that. */
void qg_put_tile(qg_byte_writer *out, const qg_tile *tile);
void qg_put_draft(qg_byte_writer *out, const qg_tile_draft *tile);

/* Reads and checks the tile at (x, z). Its memory comes from the allocator of `scratch`. */
qg_status qg_get_tile(qg_byte_reader in, int32_t x, int32_t z, qg_arena *scratch, qg_tile **out,
                      qg_error *err);

#endif
