/* binary.c opens and reads binary files. A file's size is checked against its limit before any of
 * it is read. */
#include "binary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

FILE *binary_open(const char *path, uint64_t max_bytes, size_t *size, import_error *error) {
    struct stat found;
    FILE *file = NULL;
    const bool exists = stat(path, &found) == 0;
    if (exists && !S_ISREG(found.st_mode))
        import_fail(error, path, "cannot read: it is not an ordinary file");
    else if (exists && found.st_size == 0)
        import_fail(error, path, "the file is empty");
    else if (exists && (uint64_t)found.st_size > max_bytes)
        import_fail(error, path, TOO_LARGE_FORMAT, (unsigned long long)(max_bytes >> 20));
    else if (!exists || !(file = fopen(path, "rb")))
        import_fail(error, path, "cannot open: %s", strerror(errno));
    *size = file ? (size_t)found.st_size : 0;
    return file;
}

uint8_t *binary_read(const char *path, uint64_t max_bytes, size_t *size, import_error *error) {
    FILE *file = binary_open(path, max_bytes, size, error);
    if (!file) return NULL;
    uint8_t *bytes = malloc(*size + 1);
    if (bytes && fread(bytes, 1, *size, file) == *size) {
        bytes[*size] = 0;
    } else {
        import_fail(error, path, "%s",
                    bytes ? "cannot read all of it" : "it does not fit in memory");
        free(bytes);
        bytes = NULL;
    }
    (void)fclose(file);
    return bytes;
}

uint32_t binary_number(const uint8_t *bytes, size_t size, bool big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

#define CRC32_POLYNOMIAL 0xEDB88320 /* with its lowest power in the highest bit */

/* It takes four bits at a time, from a table that is small enough to make at each call. */
uint32_t binary_crc32(const uint8_t *bytes, size_t size) {
    uint32_t by_nibble[16], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 16; i++) {
        by_nibble[i] = i;
        for (int bit = 0; bit < 4; bit++)
            by_nibble[i] = by_nibble[i] >> 1 ^ (by_nibble[i] & 1) * CRC32_POLYNOMIAL;
    }
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ by_nibble[crc & 15];
        crc = crc >> 4 ^ by_nibble[crc & 15];
    }
    return ~crc;
}
