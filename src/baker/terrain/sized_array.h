/* sized_array.h: reads a caller's array of structs that each begin with their own size. The
 * caller may have been compiled with another release's header, so that size need not be the
 * library's. */
#ifndef QG_TERRAIN_SIZED_ARRAY_H
#define QG_TERRAIN_SIZED_ARRAY_H

#include "base/error.h"

#include <string.h>

enum { QG_MAX_ARRAY_ENTRIES = 1 << 24 };

/* Returns entry `index`. The size in the first entry is the stride of the whole array. */
static inline const void *qg_sized_array_at(const void *entries, size_t index) {
    uint32_t size;
    memcpy(&size, entries, sizeof size);
    return (const char *)entries + index * size;
}

/* Fails if the array is NULL but not empty, or is too long. The error calls it `name`. */
static inline qg_status qg_check_sized_array(const void *entries, size_t count, const char *name,
                                             qg_error *err) {
    if (count > 0 && !entries)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is NULL, but its count is not 0", name);
    if (count > QG_MAX_ARRAY_ENTRIES)
        return QG_FAIL(err, QG_ERR_LIMIT, "%zu %s; the limit is %d", count, name,
                       QG_MAX_ARRAY_ENTRIES);
    return QG_OK;
}

#endif
