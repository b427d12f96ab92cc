/* fixture.h: what the tests of whole bakes share: a level with surfaces and volumes, baking it, and
 * reading the result through the public API. */
#ifndef QG_TEST_BAKE_FIXTURE_H
#define QG_TEST_BAKE_FIXTURE_H

#include "qinggong/qinggong.h"
#include "support/scene.h"

/* One thread, and every stage validated. */
qg_bake_options checked_options(void);

/* Bakes with checked_options(), and fails the test if the bake fails. */
qg_mesh *bake_input(const qg_input *input, const qg_settings *settings);

qg_mesh_info info_of(const qg_mesh *mesh);

/* A .qgnav in memory, and what it took to make. */
typedef struct saved {
    uint8_t *bytes;
    size_t size;
    uint32_t tiles_baked, tiles_reused;
} saved;

bool file_append(void *f, const void *bytes, size_t size); /* a qg_writer */

/* True if two meshes save as the same bytes. */
bool same_bytes(const qg_mesh *a, const qg_mesh *b);

/* The polygon that holds (p.x, p.z) with its surface within 0.3 m of p.y. If there is none, its
 * corner_count is 0. */
qg_polygon_info polygon_at(const qg_mesh *mesh, qg_vec3 p);
bool has_floor(const qg_mesh *mesh, qg_vec3 p);

/* True if there is floor at both points, and walking alone joins them. */
bool walk_joins(const qg_mesh *mesh, qg_vec3 a, qg_vec3 b);

/* How far the mesh's surface at (p.x, p.z) is above p, on the nearest storey; HUGE_VAL if none. */
double height_above(const qg_mesh *mesh, qg_vec3 p);

/* A volume over the rectangle from (low.x, low.z) to (high.x, high.z); fills `outline` for it. */
qg_volume box_volume(float outline[8], qg_vec3 low, qg_vec3 high, qg_surface surface);

#endif
