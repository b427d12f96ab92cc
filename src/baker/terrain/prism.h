/* prism.h: a prism is a convex outline, extruded vertically, with a surface. Volumes and
 * obstacles are both prisms, and this file has the operations that they share. */
#ifndef QG_TERRAIN_PRISM_H
#define QG_TERRAIN_PRISM_H

#include "baker/voxel/tile_input.h"
#include "runtime/format/format.h"

enum { QG_MAX_OUTLINE = 64 };

typedef struct qg_prisms {
    const qg_prism *items;
    uint32_t count;
} qg_prisms;

/* Returns what is wrong with a caller's surface, or NULL. */
const char *qg_surface_fault(qg_surface surface);

/* Packs a surface into a number, by which surfaces can be compared and sorted. */
static inline uint32_t qg_surface_key(qg_surface surface) {
    return (uint32_t)surface.area << 24 | (uint32_t)surface.rules << 16 | surface.flags;
}

/* Sets a prism's corners, which it puts in counter-clockwise order, and its box in plan view.
 * Returns false if the outline has no area, or is more concave than snapping can explain. */
bool qg_prism_set_outline(qg_prism *prism, qg_fixed *corners, uint32_t count);

/* These compare two prisms, and add one to a hash. Both cover its shape, surface and id. */
bool qg_same_prism(const qg_prism *a, const qg_prism *b);
uint64_t qg_prism_hash(uint64_t hash, const qg_prism *prism);

/* True if a prism's box enters the grid of the tile at (x, z). */
bool qg_prism_is_near(const qg_prism *prism, int32_t x, int32_t z, const qg_bake_config *config);

/* Lists, in order, the prisms of `all` that are near the tile at (x, z). Returns false if memory
 * runs out. */
bool qg_prisms_near(qg_prisms all, int32_t x, int32_t z, const qg_bake_config *config,
                    qg_prisms *near, qg_arena *arena);

/* These write and read surfaces and prisms in the file format. Malformed bytes mark `in` as bad.
 * If memory runs out, the reader returns no prisms and `arena` is marked as failed. */
void qg_put_surface(qg_byte_writer *out, qg_surface surface);
qg_surface qg_get_surface(qg_byte_reader *in);
void qg_put_prisms(qg_byte_writer *out, qg_prisms prisms);
qg_prisms qg_get_prisms(qg_byte_reader *in, qg_arena *arena);

#endif
