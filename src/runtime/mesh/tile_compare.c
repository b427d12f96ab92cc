/* tile_compare.c: compares tiles array by array with memcmp. The derived fields follow from the
 * rest, so they are not compared. */
#include "runtime/mesh/tile_compare.h"

#include <string.h>

static bool same_memory(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

bool qg_same_bytes(qg_bytes a, qg_bytes b) {
    return a.size == b.size && same_memory(a.bytes, b.bytes, a.size);
}

#define SAME_ARRAY(a, b, field, count)                                                             \
    same_memory((a)->field, (b)->field, (count) * sizeof *(a)->field)

#define SAME_LIST(a, b, list)                                                                      \
    ((a)->list.count == (b)->list.count &&                                                         \
     same_memory((a)->list.items, (b)->list.items, (a)->list.count * sizeof *(a)->list.items))

static bool same_doors(const qg_doors *a, const qg_doors *b) {
    return SAME_LIST(a, b, shapes) && SAME_LIST(a, b, corners) && SAME_LIST(a, b, contacts);
}

bool qg_same_polygons(const qg_tile *a, const qg_tile *b) {
    const size_t count = a->polygon_count, corners = a->first_corner[count];
    /* The offset arrays are compared first, so the later arrays are known to have equal lengths. */
    return count == b->polygon_count && SAME_ARRAY(a, b, first_corner, count + 1) &&
           SAME_ARRAY(a, b, first_point, count + 1) &&
           SAME_ARRAY(a, b, first_triangle, count + 1) && SAME_ARRAY(a, b, attributes, count) &&
           SAME_ARRAY(a, b, corner_x, corners) && SAME_ARRAY(a, b, corner_z, corners) &&
           SAME_ARRAY(a, b, corner_y, corners) && SAME_ARRAY(a, b, across, corners) &&
           SAME_ARRAY(a, b, first_gap, count + 1) && SAME_ARRAY(a, b, gaps, a->first_gap[count]) &&
           same_doors(&a->doors, &b->doors) && SAME_ARRAY(a, b, points, a->first_point[count]) &&
           SAME_ARRAY(a, b, triangles, a->first_triangle[count]);
}

#define LINK_BYTES (offsetof(qg_link, proven) + sizeof(uint32_t))
_Static_assert(sizeof(qg_link) - LINK_BYTES < _Alignof(qg_link), "`proven` must come last");

/* A link's fields leave no gaps between them, but it may end in padding. */
static bool same_link(const qg_link *a, const qg_link *b) {
    return same_memory(a, b, LINK_BYTES);
}

bool qg_same_tile(const qg_tile *a, const qg_tile *b) {
    if (!qg_same_polygons(a, b) || a->link_count != b->link_count) return false;
    for (uint32_t i = 0; i < a->link_count; i++)
        if (!same_link(&a->links[i], &b->links[i])) return false;
    return qg_same_bytes(a->optional_sections, b->optional_sections);
}
