/* entries.h: a caller's array of structs that open with their size, which may not be ours. */
#ifndef QG_TERRAIN_ENTRIES_H
#define QG_TERRAIN_ENTRIES_H

#include "base/error.h"

#include <string.h>

enum { QG_MAX_ENTRIES = 1 << 24 };

/* The entries are as far apart as the first is long. */
static inline const void *qg_entry_at(const void *entries, size_t index) {
    uint32_t size;
    memcpy(&size, entries, sizeof size);
    return (const char *)entries + index * size;
}

static inline qg_status qg_check_entries(const void *entries, size_t count, const char *name,
                                         qg_error *err) {
    if (count > 0 && !entries)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is NULL, but its count is not 0", name);
    if (count > QG_MAX_ENTRIES)
        return QG_FAIL(err, QG_ERR_LIMIT, "%zu %s; the limit is %d", count, name, QG_MAX_ENTRIES);
    return QG_OK;
}

#endif
