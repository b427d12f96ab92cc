/* payload.c: values are gathered in a buffer, which is compressed with zlib whenever it fills. The
 * compressed bytes are written as base 64, four characters for each three bytes. */
#include "payload.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BUFFER_BYTES = 3 << 14 };

struct payload {
    FILE *file;
    z_stream deflater;
    size_t plain_count, packed_count;
    uint8_t plain[BUFFER_BYTES], packed[BUFFER_BYTES];
};

payload *payload_open(FILE *file) {
    payload *out = calloc(1, sizeof *out);
    if (out && deflateInit(&out->deflater, Z_DEFAULT_COMPRESSION) == Z_OK) {
        out->file = file;
        return out;
    }
    free(out);
    return NULL;
}

/* Only the last bytes of the stream may fall short of a whole group. */
static void write_packed(payload *out) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < out->packed_count; at += 3) {
        const size_t count = out->packed_count - at < 3 ? out->packed_count - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) bits |= (uint32_t)out->packed[at + i] << (16 - 8 * i);
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) group[i] = letters[bits >> (18 - 6 * i) & 63];
        (void)fwrite(group, 1, sizeof group, out->file);
    }
    out->packed_count = 0;
}

static void deflate_plain(payload *out, int flush) {
    z_stream *z = &out->deflater;
    z->next_in = out->plain;
    z->avail_in = (uInt)out->plain_count;
    do {
        if (out->packed_count == BUFFER_BYTES) write_packed(out);
        z->next_out = out->packed + out->packed_count;
        z->avail_out = (uInt)(BUFFER_BYTES - out->packed_count);
        (void)deflate(z, flush); /* once started, it has nothing to fail for */
        out->packed_count = BUFFER_BYTES - z->avail_out;
    } while (z->avail_out == 0);
    out->plain_count = 0;
}

static void put(payload *out, uint64_t byte) {
    if (out->plain_count == BUFFER_BYTES) deflate_plain(out, Z_NO_FLUSH);
    out->plain[out->plain_count++] = (uint8_t)byte;
}

void payload_bytes(payload *out, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) put(out, ((const uint8_t *)bytes)[i]);
}

void payload_count(payload *out, uint64_t count) {
    for (; count >= 128; count >>= 7) put(out, count | 128);
    put(out, count);
}

void payload_signed(payload *out, int64_t value) {
    payload_count(out, value < 0 ? 2 * (uint64_t) - (value + 1) + 1 : 2 * (uint64_t)value);
}

void payload_number(payload *out, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8) put(out, bits >> shift);
}

void payload_text(payload *out, const char *text) {
    payload_count(out, strlen(text));
    payload_bytes(out, text, strlen(text));
}

void payload_close(payload *out) {
    deflate_plain(out, Z_FINISH);
    write_packed(out);
    (void)deflateEnd(&out->deflater);
    free(out);
}
