/* format_bytes.c: writes and reads numbers, sections and checksums. It works byte by byte, so
 * the result does not depend on the machine's byte order or alignment. */
#include "runtime/format/format.h"

#include "base/error.h"

#include <string.h>

uint32_t qg_crc32(const uint8_t *bytes, size_t size) {
    /* A CRC is linear, so the effect of a byte is the XOR of the effects of its two halves. Two
     * tables of 16 entries therefore replace the usual one of 256, and are cheap to build each
     * time. */
    uint32_t low[16], high[16], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 16; i++) {
        high[i] = i;
        for (int bit = 0; bit < 4; bit++) high[i] = high[i] >> 1 ^ (high[i] & 1) * 0xedb88320U;
    }
    for (uint32_t i = 0; i < 16; i++) low[i] = high[i] >> 4 ^ high[high[i] & 15];
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 8 ^ low[crc & 15] ^ high[crc >> 4 & 15];
    }
    return ~crc;
}

void qg_put_bytes(qg_byte_writer *out, const void *bytes, size_t size) {
    if (size == 0 || !QG_RESERVE(out->arena, &out->bytes, size)) return;
    memcpy(out->bytes.items + out->bytes.count, bytes, size);
    out->bytes.count += (uint32_t)size;
}

static void store_u32(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

void qg_put_u32(qg_byte_writer *out, uint32_t value) {
    uint8_t bytes[4];
    store_u32(bytes, value);
    qg_put_bytes(out, bytes, sizeof bytes);
}

void qg_put_u64(qg_byte_writer *out, uint64_t value) {
    qg_put_u32(out, (uint32_t)value);
    qg_put_u32(out, (uint32_t)(value >> 32));
}

void qg_put_float(qg_byte_writer *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    qg_put_u32(out, bits);
}

void qg_put_varint(qg_byte_writer *out, uint64_t value) {
    for (; value >= 128; value >>= 7)
        (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)(value | 128));
    (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)value);
}

void qg_put_signed(qg_byte_writer *out, int64_t value) {
    qg_put_varint(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

uint32_t qg_open_section(qg_byte_writer *out, const char *tag) {
    qg_put_bytes(out, tag, 4);
    /* The size is filled in when the section is closed. */
    qg_put_u32(out, 0);
    return out->bytes.count;
}

void qg_close_section(qg_byte_writer *out, uint32_t start) {
    if (!out->arena->failed) store_u32(out->bytes.items + start - 4, out->bytes.count - start);
}

void qg_put_section(qg_byte_writer *out, const char *tag, qg_bytes body) {
    const uint32_t start = qg_open_section(out, tag);
    qg_put_bytes(out, body.bytes, body.size);
    qg_close_section(out, start);
}

uint32_t qg_get_u32(qg_byte_reader *in) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) value |= (uint32_t)qg_get_byte(in) << 8 * i;
    return value;
}

uint64_t qg_get_u64(qg_byte_reader *in) {
    const uint64_t low = qg_get_u32(in);
    return low | (uint64_t)qg_get_u32(in) << 32;
}

float qg_get_float(qg_byte_reader *in) {
    const uint32_t bits = qg_get_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads a varint. Only the shortest form of a number is accepted, so each has one encoding. */
static inline uint64_t read_varint(qg_byte_reader *in, uint64_t most) {
    uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
        const uint8_t byte = qg_get_byte(in);
        value |= (uint64_t)(byte & 127) << shift;
        if (byte >= 128) continue;
        if (value <= most && (byte > 0 || shift == 0)) return value;
        break;
    }
    in->bad = true;
    return 0;
}

uint32_t qg_get_varint(qg_byte_reader *in, uint32_t most) {
    return (uint32_t)read_varint(in, most);
}

int64_t qg_get_signed(qg_byte_reader *in, int64_t limit) {
    const uint64_t code = read_varint(in, 2 * (uint64_t)limit);
    return code & 1 ? -(int64_t)(code >> 1) - 1 : (int64_t)(code >> 1);
}

int32_t qg_get_offset(qg_byte_reader *in, int32_t base, int32_t limit) {
    const int64_t value = base + qg_get_signed(in, UINT32_MAX);
    if (value >= -limit && value <= limit) return (int32_t)value;
    in->bad = true;
    return 0;
}

qg_bytes qg_get_sized_bytes(qg_byte_reader *in) {
    const uint32_t size = qg_get_varint(in, UINT32_MAX);
    in->bad |= size > qg_bytes_left(in);
    if (in->bad || size == 0) return (qg_bytes){0};
    in->at += size;
    return (qg_bytes){in->at - size, size};
}

typedef struct file_section {
    char tag[5]; /* with unprintable bytes replaced, for use in messages */
    qg_bytes whole, body;
} file_section;

/* Reads the next section. Returns false at the end, and also if the section is truncated, which
 * sets `bad`. */
static bool next_section(qg_byte_reader *in, file_section *s) {
    if (in->at == in->end) return false;
    *s = (file_section){.whole.bytes = in->at};
    for (int i = 0; i < 4; i++) {
        const uint8_t byte = qg_get_byte(in);
        s->tag[i] = (char)(byte > ' ' && byte < 127 ? byte : '?');
    }
    const uint32_t size = qg_get_u32(in);
    in->bad |= size > qg_bytes_left(in);
    if (in->bad) return false;
    s->body = (qg_bytes){in->at, size};
    in->at += size;
    s->whole.size = (uint32_t)(in->at - s->whole.bytes);
    return true;
}

static bool is_optional(const file_section *s) {
    return s->tag[0] >= 'a' && s->tag[0] <= 'z';
}

qg_status qg_get_sections(qg_byte_reader in, const char *tags, int count, qg_byte_reader *bodies,
                          qg_error *err) {
    for (int i = 0; i < count; i++) bodies[i] = (qg_byte_reader){0};
    file_section s = {0};
    while (next_section(&in, &s)) {
        int known = 0;
        while (known < count && memcmp(tags + (size_t)4 * (size_t)known, s.tag, 4) != 0) known++;
        if (known < count && bodies[known].at)
            return QG_FAIL(err, QG_ERR_FORMAT, "section %s comes twice", s.tag);
        if (known < count)
            bodies[known] = qg_byte_reader_of(s.body);
        else if (!is_optional(&s))
            return QG_FAIL(err, QG_ERR_VERSION, "section %s needs a newer version of Qinggong",
                           s.tag);
    }
    return in.bad ? QG_FAIL(err, QG_ERR_FORMAT, "section %s is cut short", s.tag) : QG_OK;
}

qg_bytes qg_get_optional_sections(qg_byte_reader in, qg_arena *arena) {
    qg_byte_writer optional_sections = {.arena = arena};
    for (file_section s; next_section(&in, &s);)
        if (is_optional(&s)) qg_put_bytes(&optional_sections, s.whole.bytes, s.whole.size);
    return qg_bytes_of(&optional_sections);
}

qg_bytes qg_find_section(qg_bytes optional_sections, const char *tag) {
    qg_byte_reader in = qg_byte_reader_of(optional_sections);
    for (file_section s; next_section(&in, &s);)
        if (memcmp(s.tag, tag, 4) == 0) return s.body;
    return (qg_bytes){0};
}
