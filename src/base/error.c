/* error.c: messages that fit a qg_error, and the check that a struct's size is one we know. */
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

static bool continues_a_letter(char utf8) {
    return ((unsigned char)utf8 & 0xc0) == 0x80;
}

void qg_prefix_error(qg_error *err, const char *prefix) {
    if (!err) return;
    const qg_error cause = *err;
    const size_t length = strlen(prefix), room = sizeof cause.message / 2;
    const bool cut = length > room; /* a long path loses its front, never the cause */
    if (cut) prefix += length - room;
    while (cut && continues_a_letter(*prefix)) prefix++;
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
    uint32_t held;
    const qg_status status = check_size(given, size, least, name, &held, err);
    if (status == QG_OK)
        memcpy((char *)full + sizeof held, (const char *)given + sizeof held, held - sizeof held);
    return status;
}

qg_status qg_write_struct(void *given, const void *full, size_t size, size_t least,
                          const char *name, qg_error *err) {
    if (!given) return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is NULL", name);
    uint32_t held;
    const qg_status status = check_size(given, size, least, name, &held, err);
    if (status == QG_OK)
        memcpy((char *)given + sizeof held, (const char *)full + sizeof held, held - sizeof held);
    return status;
}
