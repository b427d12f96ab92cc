/* mesh.h: a mesh owns its tiles, and the map that joins them. */
#ifndef QG_MESH_H
#define QG_MESH_H

#include "navmesh/landmarks.h"
#include "navmesh/survey.h"

struct qg_mesh {
    qg_arena memory; /* holds this struct, `tiles` and the map */
    uint32_t tile_count;
    qg_tile **tiles; /* by z, then x */
    qg_bytes notes;  /* the index's skippable sections */
    qg_map map;
    qg_survey survey;
    const qg_landmarks *landmarks; /* NULL on a small map */
};

/* A mesh with room for `capacity` tiles and none in it, or NULL. It owns those added to it. */
qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity);

/* The last step of a bake and of a load, once the map is built and masked and has its hand-placed
 * links: joins the links, and derives all else that queries read. False if memory runs out. */
bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch);

#endif
