/* format_bytes.c: numbers, sections and checksums, written and read byte by byte. */
#include "navmesh/format.h"

#include "base/error.h"

#include <string.h>

/* CRC-32 as in zip and PNG, four bits at a time. */
uint32_t qg_crc32(const uint8_t *bytes, size_t size) {
    uint32_t table[16], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1) * 0xedb88320U;
    }
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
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

void qg_put_float(qg_out *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    qg_put_u32(out, bits);
}

void qg_put_count(qg_out *out, uint32_t value) {
    for (; value >= 128; value >>= 7)
        (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)(value | 128));
    (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)value);
}

void qg_put_signed(qg_out *out, int32_t value) {
    qg_put_count(out, value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1);
}

uint32_t qg_open_section(qg_out *out, const char *tag) {
    qg_put_bytes(out, tag, 4);
    qg_put_u32(out, 0);
    return out->bytes.count;
}

void qg_close_section(qg_out *out, uint32_t start) {
    if (!out->arena->failed) store_u32(out->bytes.items + start - 4, out->bytes.count - start);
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

float qg_get_float(qg_in *in) {
    const uint32_t bits = qg_get_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t qg_get_count(qg_in *in, uint32_t most) {
    uint64_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        const uint8_t byte = qg_get_byte(in);
        value |= (uint64_t)(byte & 127) << shift;
        if (byte >= 128) continue;
        if (value <= most) return (uint32_t)value;
        break;
    }
    in->bad = true;
    return 0;
}

int32_t qg_get_offset(qg_in *in, int32_t base, int32_t limit) {
    const uint32_t code = qg_get_count(in, UINT32_MAX);
    const int64_t half = code >> 1, value = base + (code & 1 ? -half - 1 : half);
    if (value >= -limit && value <= limit) return (int32_t)value;
    in->bad = true;
    return 0;
}

qg_status qg_get_sections(qg_in in, const char *tags, int count, qg_in *bodies, qg_error *err) {
    for (int i = 0; i < count; i++) bodies[i] = (qg_in){0};
    while (in.at != in.end) {
        char tag[5] = {0};
        for (int i = 0; i < 4; i++) {
            const uint8_t byte = qg_get_byte(&in);
            tag[i] = (char)(byte > ' ' && byte < 127 ? byte : '?');
        }
        const uint32_t size = qg_get_u32(&in);
        if (in.bad || size > qg_bytes_left(&in))
            return QG_FAIL(err, QG_ERR_FORMAT, "section %s is cut short", tag);
        int known = 0;
        while (known < count && memcmp(tags + (size_t)4 * (size_t)known, tag, 4) != 0) known++;
        if (known < count && bodies[known].at)
            return QG_FAIL(err, QG_ERR_FORMAT, "section %s comes twice", tag);
        if (known < count)
            bodies[known] = (qg_in){in.at, in.at + size, false};
        else if (tag[0] < 'a' || tag[0] > 'z')
            return QG_FAIL(err, QG_ERR_VERSION, "section %s needs a newer version of Qinggong",
                           tag);
        in.at += size;
    }
    return QG_OK;
}
