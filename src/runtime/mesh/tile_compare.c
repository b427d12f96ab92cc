/* tile_compare.c: compares tiles with memcmp. */
#include "runtime/mesh/tile_compare.h"

#include <string.h>

static bool same_memory(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

bool qg_same_bytes(qg_bytes a, qg_bytes b) {
    return a.size == b.size && same_memory(a.bytes, b.bytes, a.size);
}

/* Returns the arrays in a tile's block. They follow the tile, and the header of its doors if that
 * is there too. */
static qg_bytes arrays_of(const qg_tile *tile) {
    const bool has_doors = (const void *)tile->doors == tile + 1;
    const size_t headers = sizeof *tile + (has_doors ? sizeof *tile->doors : 0);
    return (qg_bytes){(const uint8_t *)tile + headers, (uint32_t)(tile->size - headers)};
}

/* Equal drafts are packed into equal bytes, so it is enough to compare how the arrays are laid out,
 * and their bytes. */
bool qg_same_polygons(const qg_tile *a, const qg_tile *b) {
    const size_t from = offsetof(qg_tile, heights), to = offsetof(qg_tile, lowest);
    return a->polygon_count == b->polygon_count && a->lowest == b->lowest &&
           a->doors->shapes.count == b->doors->shapes.count &&
           a->doors->corners.count == b->doors->corners.count &&
           a->doors->contacts.count == b->doors->contacts.count &&
           same_memory((const char *)a + from, (const char *)b + from, to - from) &&
           qg_same_bytes(arrays_of(a), arrays_of(b));
}

#define LINK_BYTES (offsetof(qg_link, proven) + sizeof(uint32_t))
_Static_assert(sizeof(qg_link) - LINK_BYTES < _Alignof(qg_link), "`proven` must come last");

/* A link's fields leave no gaps between them, but it may end in padding. */
static bool same_link(const qg_link *a, const qg_link *b) {
    return same_memory(a, b, LINK_BYTES);
}

bool qg_has_links(const qg_tile *tile, const qg_link *links, uint32_t count) {
    if (tile->link_count != count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!same_link(&tile->links[i], &links[i])) return false;
    return true;
}

bool qg_same_tile(const qg_tile *a, const qg_tile *b) {
    return qg_same_polygons(a, b) && qg_has_links(a, b->links, b->link_count) &&
           qg_same_bytes(a->optional_sections, b->optional_sections);
}
