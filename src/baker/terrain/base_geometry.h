/* base_geometry.h: a tile's base geometry is all that the later stages need once its faces have
 * been rasterized: its spans, fragments, surfaces, volumes and enclosures, without obstacles. A
 * tile can store it, and later be rebuilt with other obstacles and no triangles.
 *
 * Sealing uses the faces to decide which gaps between spans are the insides of solids, so that
 * is decided before obstacles are added, in a bake as in a rebuild. Obstacles only narrow and
 * divide gaps, and each part stays in the enclosure of the whole. So a crate in a sealed box is
 * sealed, and no obstacle seals anything. */
#ifndef QG_TERRAIN_BASE_GEOMETRY_H
#define QG_TERRAIN_BASE_GEOMETRY_H

#include "baker/terrain/prism.h"
#include "baker/voxel/enclosures.h"

typedef struct qg_base_geometry {
    qg_tile_input tile_input; /* only its place, surfaces and volumes are read */
    qg_spans spans;
    qg_bytes fragments;   /* as coverage_packing.h encodes them */
    qg_spans unclimbable; /* of what cannot be climbed; `first` is NULL if there is none */
    qg_enclosure_map enclosure_map; /* the enclosures that reach another tile, then one for all the
                               rest that are the insides of solids */
} qg_base_geometry;

/* Makes the base geometry of an empty tile. Returns false if memory runs out. */
bool qg_base_geometry_make_empty(qg_base_geometry *base, int32_t x, int32_t z,
                                 const qg_bake_config *config, qg_arena *arena);

/* Stores the enclosures that were found for the spans, and renumbers them in place. Returns
 * false if memory runs out. */
bool qg_base_geometry_set_enclosures(qg_base_geometry *base, qg_enclosure_map found,
                                     qg_arena *arena);

/* Adds obstacles to the base geometry, and gives the tile input and the spans from which the
 * later stages make a tile. Obstacles that miss the tile's grid are ignored. Fails with
 * QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_base_geometry_add_obstacles(const qg_base_geometry *base, qg_prisms obstacles,
                                         const qg_bake_config *config, qg_tile_input *tile_input,
                                         qg_spans *spans, qg_arena *arena, qg_arena *scratch,
                                         qg_error *err);

/* Stored fragments are decoded only as the later stages ask for them. Call this after those stages,
 * with the tile input that they were given. Fails with QG_ERR_FORMAT if any were malformed. */
qg_status qg_check_fragments_read(const qg_tile_input *tile_input, qg_error *err);

/* The tag of the optional section in which a tile stores its base geometry. docs/format.md
 * specifies it. */
#define QG_KEPT_SPANS_SECTION "span"

/* Writes that section. If memory runs out, the arena of `out` is marked as failed. */
void qg_put_base_geometry(qg_byte_writer *out, const qg_base_geometry *base,
                          const qg_bake_config *config);

/* Reads a tile's stored base geometry. `enclosures` are those of the tile's summary. Fails with
 * QG_ERR_MEMORY or QG_ERR_FORMAT. */
qg_status qg_get_base_geometry(const qg_tile *tile, const qg_enclosures *enclosures,
                               const qg_bake_config *config, qg_base_geometry *out, qg_arena *arena,
                               qg_error *err);

#endif
