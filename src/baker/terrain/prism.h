/* prism.h: what volumes and obstacles share: an upright convex shape with a surface. */
#ifndef QG_TERRAIN_PRISM_H
#define QG_TERRAIN_PRISM_H

#include "baker/voxel/tile_input.h"
#include "runtime/format/format.h"

enum { QG_MAX_OUTLINE = 64 };

typedef struct qg_prisms {
    const qg_prism *items;
    uint32_t count;
} qg_prisms;

/* What is wrong with a caller's surface, or NULL. */
const char *qg_surface_fault(qg_surface surface);

/* A number that only equal surfaces share. */
static inline uint32_t qg_surface_rank(qg_surface surface) {
    return (uint32_t)surface.area << 24 | (uint32_t)surface.rules << 16 | surface.flags;
}

/* Gives a prism its corners, which it turns counter-clockwise, and its box in plan view. False if
 * they have no area, or if one is outside an edge by more than snapping can explain. */
bool qg_prism_set_outline(qg_prism *prism, qg_fixed *corners, uint32_t count);

bool qg_same_prism(const qg_prism *a, const qg_prism *b);
uint64_t qg_prism_hash(uint64_t hash, const qg_prism *prism);

/* True if a prism's box enters the grid of the tile at (x, z). */
bool qg_prism_is_near(const qg_prism *prism, int32_t x, int32_t z, const qg_bake_config *config);

/* Those of `all` that are near the tile at (x, z), in order. False if memory runs out. */
bool qg_prisms_near(qg_prisms all, int32_t x, int32_t z, const qg_bake_config *config,
                    qg_prisms *near, qg_arena *arena);

/* As they are stored. A reader that runs out of memory gives none, and `arena` says so. */
void qg_put_surface(qg_out *out, qg_surface surface);
qg_surface qg_get_surface(qg_in *in);
void qg_put_prisms(qg_out *out, qg_prisms prisms);
qg_prisms qg_get_prisms(qg_in *in, qg_arena *arena);

#endif
