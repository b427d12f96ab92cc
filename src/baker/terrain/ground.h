/* ground.h: all that a tile is made from once its faces have been drawn. A tile can keep it, and be
 * made again with other obstacles on it and no triangles.
 *
 * Sealing asks the faces which gaps are the insides of solids, so it is settled before obstacles
 * come, in a bake as in a rebuild. Obstacles only narrow and divide gaps, and each part stays in
 * the enclosure of the whole: a crate in a sealed box is sealed, and no obstacle seals anything. */
#ifndef QG_TERRAIN_GROUND_H
#define QG_TERRAIN_GROUND_H

#include "baker/terrain/prism.h"
#include "baker/voxel/enclosures.h"

typedef struct qg_base_geometry {
    qg_tile_input scene; /* only its place, surfaces and volumes are read */
    qg_spans spans;
    qg_spans slippery; /* of what cannot be climbed; `first` is NULL if there is none */
    qg_enclosure_map enclosure_map; /* the enclosures that reach another tile, then one for all the
                               rest that are the insides of solids */
} qg_base_geometry;

/* The ground of a tile that has no geometry. False if memory runs out. */
bool qg_base_geometry_make_empty(qg_base_geometry *ground, int32_t x, int32_t z,
                                 const qg_bake_config *config, qg_arena *arena);

/* Gives a ground the enclosures of its spans, which it renumbers. False if memory runs out. */
bool qg_base_geometry_set_enclosures(qg_base_geometry *ground, qg_enclosure_map found,
                                     qg_arena *arena);

/* Puts obstacles on a ground, and gives what the passes make a tile from. Of `obstacles`, only
 * those on the tile's grid matter. Fails with QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_base_geometry_add_obstacles(const qg_base_geometry *ground, qg_prisms obstacles,
                                         const qg_bake_config *config, qg_tile_input *scene,
                                         qg_spans *spans, qg_arena *arena, qg_arena *scratch,
                                         qg_error *err);

/* The note in which a tile keeps its ground. docs/format.md specifies it. */
#define QG_KEPT_SPANS_SECTION "span"

void qg_put_base_geometry(qg_out *out, const qg_base_geometry *ground,
                          const qg_bake_config *config);

/* Reads the ground that a tile keeps. `enclosures` are those of the tile's summary. */
qg_status qg_get_base_geometry(const qg_tile *tile, const qg_enclosures *enclosures,
                               const qg_bake_config *config, qg_base_geometry *out, qg_arena *arena,
                               qg_error *err);

#endif
