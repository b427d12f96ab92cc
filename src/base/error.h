/* error.h: helpers for the public entry points. They report a failure in a qg_error, and copy
 * the public structs that can gain fields in later releases. Such a struct starts with its own
 * size, as the caller was compiled, so only the fields that the caller knows are read or
 * written. */
#ifndef QG_BASE_ERROR_H
#define QG_BASE_ERROR_H

#include "base/first_sizes.h"
#include "qinggong/base.h"

#if defined(__MINGW32__) && !defined(__clang__) /* where plain `printf` means C89's formats */
#define QG_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define QG_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define QG_PRINTF(string, first)
#endif

/* Fills `err`, which may be NULL. `item` is the index of the entry at fault, or -1. */
void qg_set_error(qg_error *err, qg_status status, int64_t item, const char *format, ...)
    QG_PRINTF(4, 5);

/* Each of these fills `err` and evaluates to the status, so it can be returned directly. */
#define QG_FAIL(err, status, ...) (qg_set_error(err, status, -1, __VA_ARGS__), (qg_status)(status))
#define QG_FAIL_AT(err, status, item, ...)                                                         \
    (qg_set_error(err, status, (int64_t)(item), __VA_ARGS__), (qg_status)(status))
#define QG_OUT_OF_MEMORY(err) QG_FAIL(err, QG_ERR_MEMORY, "out of memory")

/* Puts "prefix: " before the message in `err`, which may be NULL. */
void qg_prefix_error(qg_error *err, const char *prefix);

/* Copies the caller's struct `given` over `full`, which has `size` bytes and holds the defaults.
 * `given` may be NULL. `least` is the size of the struct's first released version. Fails with
 * QG_ERR_VERSION, naming `name`, if the caller's size is not between `least` and `size`. */
qg_status qg_read_struct(void *full, size_t size, size_t least, const void *given, const char *name,
                         qg_error *err);

/* The reverse: copies as much of `full` as the caller's struct has space for, and leaves its
 * size field as it is. Fails in the same way, and with QG_ERR_ARGUMENT if `given` is NULL. */
qg_status qg_write_struct(void *given, const void *full, size_t size, size_t least,
                          const char *name, qg_error *err);

#endif
