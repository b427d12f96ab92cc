/* error.c: formats messages to fit a qg_error, and copies size-prefixed structs after checking
 * that their size is one that this library knows. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void qg_set_error(qg_error *err, qg_status status, int64_t item, const char *format, ...) {
    if (!err) return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = status;
    err->item = item <= INT32_MAX ? (int32_t)item : -1;
}

static bool is_utf8_continuation(char utf8) {
    return ((unsigned char)utf8 & 0xc0) == 0x80;
}

void qg_prefix_error(qg_error *err, const char *prefix) {
    if (!err) return;
    const qg_error cause = *err;
    const size_t length = strlen(prefix), max_length = sizeof cause.message / 2;
    /* A long path is shortened at the front, so that the cause still fits. The cut must not fall
     * inside a UTF-8 character. */
    const bool cut = length > max_length;
    if (cut) prefix += length - max_length;
    while (cut && is_utf8_continuation(*prefix)) prefix++;
    qg_set_error(err, cause.status, cause.item, "%s%s: %s", cut ? "..." : "", prefix,
                 cause.message);
}

static qg_status check_size(const void *given, size_t size, size_t least, const char *name,
                            uint32_t *given_size, qg_error *err) {
    memcpy(given_size, given, sizeof *given_size);
    if (*given_size >= least && *given_size <= size) return QG_OK;
    return QG_FAIL(err, QG_ERR_VERSION, "%s: not initialized, or newer than this library", name);
}

qg_status qg_read_struct(void *full, size_t size, size_t least, const void *given, const char *name,
                         qg_error *err) {
    if (!given) return QG_OK;
    uint32_t given_size;
    const qg_status status = check_size(given, size, least, name, &given_size, err);
    if (status == QG_OK)
        memcpy((char *)full + sizeof given_size, (const char *)given + sizeof given_size,
               given_size - sizeof given_size);
    return status;
}

qg_status qg_write_struct(void *given, const void *full, size_t size, size_t least,
                          const char *name, qg_error *err) {
    if (!given) return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is NULL", name);
    uint32_t given_size;
    const qg_status status = check_size(given, size, least, name, &given_size, err);
    if (status == QG_OK)
        memcpy((char *)given + sizeof given_size, (const char *)full + sizeof given_size,
               given_size - sizeof given_size);
    return status;
}
