/* ground.h: all that a tile is made from once its faces have been drawn. A tile can keep it, and be
 * made again with other obstacles on it and no triangles.
 *
 * Sealing asks the faces which gaps are the insides of solids, so it is settled before obstacles
 * come, in a bake as in a rebuild. Obstacles only narrow and divide gaps, and each part stays in
 * the chamber of the whole: a crate in a sealed box is sealed, and no obstacle seals anything. */
#ifndef QG_GROUND_H
#define QG_GROUND_H

#include "terrain/prism.h"
#include "voxel/chambers.h"

typedef struct qg_ground {
    qg_scenery scene; /* only its place, surfaces and volumes are read */
    qg_spans spans;
    qg_spans slippery;      /* of what cannot be climbed; `first` is NULL if there is none */
    qg_enclosure enclosure; /* the chambers that reach another tile, then one for all the rest
                               that are the insides of solids */
} qg_ground;

/* The ground of a tile that has no geometry. False if memory runs out. */
bool qg_ground_make_bare(qg_ground *ground, int32_t x, int32_t z, const qg_measures *m,
                         qg_arena *arena);

/* Gives a ground the chambers of its spans, which it renumbers. False if memory runs out. */
bool qg_ground_enclose(qg_ground *ground, qg_enclosure found, qg_arena *arena);

/* Puts obstacles on a ground, and gives what the passes make a tile from. Of `obstacles`, only
 * those on the tile's grid matter. Fails with QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_ground_cover(const qg_ground *ground, qg_prisms obstacles, const qg_measures *m,
                          qg_scenery *scene, qg_spans *spans, qg_arena *arena, qg_arena *scratch,
                          qg_error *err);

/* The note in which a tile keeps its ground. docs/format.md specifies it. */
#define QG_GROUND_NOTE "span"

void qg_put_ground(qg_out *out, const qg_ground *ground, const qg_measures *m);

/* Reads the ground that a tile keeps. `chambers` are those of the tile's summary. */
qg_status qg_get_ground(const qg_tile *tile, const qg_chambers *chambers, const qg_measures *m,
                        qg_ground *out, qg_arena *arena, qg_error *err);

#endif
