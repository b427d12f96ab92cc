/* format_bytes.c: numbers, sections and checksums, written and read byte by byte. */
#include "runtime/format/format.h"

#include "base/error.h"

#include <string.h>

/* CRC-32 as in zip and PNG. It is linear, so a byte's effect is that of its two halves, which can
 * be looked up side by side. */
uint32_t qg_crc32(const uint8_t *bytes, size_t size) {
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

void qg_put_bytes(qg_out *out, const void *bytes, size_t size) {
    if (size == 0 || !QG_RESERVE(out->arena, &out->bytes, size)) return;
    memcpy(out->bytes.items + out->bytes.count, bytes, size);
    out->bytes.count += (uint32_t)size;
}

static void store_u32(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

void qg_put_u32(qg_out *out, uint32_t value) {
    uint8_t bytes[4];
    store_u32(bytes, value);
    qg_put_bytes(out, bytes, sizeof bytes);
}

void qg_put_u64(qg_out *out, uint64_t value) {
    qg_put_u32(out, (uint32_t)value);
    qg_put_u32(out, (uint32_t)(value >> 32));
}

void qg_put_float(qg_out *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    qg_put_u32(out, bits);
}

void qg_put_count(qg_out *out, uint64_t value) {
    for (; value >= 128; value >>= 7)
        (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)(value | 128));
    (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)value);
}

void qg_put_signed(qg_out *out, int64_t value) {
    qg_put_count(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

uint32_t qg_open_section(qg_out *out, const char *tag) {
    qg_put_bytes(out, tag, 4);
    qg_put_u32(out, 0);
    return out->bytes.count;
}

void qg_close_section(qg_out *out, uint32_t start) {
    if (!out->arena->failed) store_u32(out->bytes.items + start - 4, out->bytes.count - start);
}

void qg_put_section(qg_out *out, const char *tag, qg_bytes body) {
    const uint32_t start = qg_open_section(out, tag);
    qg_put_bytes(out, body.bytes, body.size);
    qg_close_section(out, start);
}

uint8_t qg_get_byte(qg_in *in) {
    if (in->at != in->end) return *in->at++;
    in->bad = true;
    return 0;
}

uint32_t qg_get_u32(qg_in *in) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) value |= (uint32_t)qg_get_byte(in) << 8 * i;
    return value;
}

uint64_t qg_get_u64(qg_in *in) {
    const uint64_t low = qg_get_u32(in);
    return low | (uint64_t)qg_get_u32(in) << 32;
}

float qg_get_float(qg_in *in) {
    const uint32_t bits = qg_get_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Only the shortest form of a number is taken, so a mesh has one spelling. */
static uint64_t get_number(qg_in *in, uint64_t most) {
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

uint32_t qg_get_count(qg_in *in, uint32_t most) {
    return (uint32_t)get_number(in, most);
}

int64_t qg_get_signed(qg_in *in, int64_t limit) {
    const uint64_t code = get_number(in, 2 * (uint64_t)limit);
    return code & 1 ? -(int64_t)(code >> 1) - 1 : (int64_t)(code >> 1);
}

int32_t qg_get_offset(qg_in *in, int32_t base, int32_t limit) {
    const int64_t value = base + qg_get_signed(in, UINT32_MAX);
    if (value >= -limit && value <= limit) return (int32_t)value;
    in->bad = true;
    return 0;
}

typedef struct section {
    char tag[5]; /* fit to print */
    qg_bytes whole, body;
} section;

/* Steps past the next section. False at the end, and also if it is cut short, which is `bad`. */
static bool next_section(qg_in *in, section *s) {
    if (in->at == in->end) return false;
    *s = (section){.whole.bytes = in->at};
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

static bool is_skippable(const section *s) {
    return s->tag[0] >= 'a' && s->tag[0] <= 'z';
}

qg_status qg_get_sections(qg_in in, const char *tags, int count, qg_in *bodies, qg_error *err) {
    for (int i = 0; i < count; i++) bodies[i] = (qg_in){0};
    section s = {0};
    while (next_section(&in, &s)) {
        int known = 0;
        while (known < count && memcmp(tags + (size_t)4 * (size_t)known, s.tag, 4) != 0) known++;
        if (known < count && bodies[known].at)
            return QG_FAIL(err, QG_ERR_FORMAT, "section %s comes twice", s.tag);
        if (known < count)
            bodies[known] = qg_in_of(s.body);
        else if (!is_skippable(&s))
            return QG_FAIL(err, QG_ERR_VERSION, "section %s needs a newer version of Qinggong",
                           s.tag);
    }
    return in.bad ? QG_FAIL(err, QG_ERR_FORMAT, "section %s is cut short", s.tag) : QG_OK;
}

qg_bytes qg_get_optional_sections(qg_in in, qg_arena *arena) {
    qg_out optional_sections = {.arena = arena};
    for (section s; next_section(&in, &s);)
        if (is_skippable(&s)) qg_put_bytes(&optional_sections, s.whole.bytes, s.whole.size);
    return qg_bytes_of(&optional_sections);
}

qg_bytes qg_find_section(qg_bytes optional_sections, const char *tag) {
    qg_in in = qg_in_of(optional_sections);
    for (section s; next_section(&in, &s);)
        if (memcmp(s.tag, tag, 4) == 0) return s.body;
    return (qg_bytes){0};
}
