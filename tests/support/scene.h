/* scene.h: small levels for tests, built from shapes. Start one as {0}, and free it at the end.
 *
 *     qg_scene scene = {0};
 *     qg_scene_plane(&scene, -5, -5, 5, 5, 0);
 *     const size_t crate = scene.triangle_count;
 *     qg_scene_box(&scene, (qg_vec3){-1, 0, -1}, (qg_vec3){1, 1, 1});
 *     qg_scene_rotate(&scene, crate, 30);
 *     qg_mesh *mesh = qg_scene_bake(&scene, NULL);
 *
 * Lengths are metres. Floors face up, and solids face out. */
#ifndef QG_TEST_SCENE_H
#define QG_TEST_SCENE_H

#include "qinggong/bake.h"
#include "support/random.h"

/* Triangles share no vertices: triangle t has corners 3t, 3t + 1 and 3t + 2. */
typedef struct qg_scene {
    qg_vec3 *corners;
    uint32_t *indices;
    size_t triangle_count, capacity;
} qg_scene;

void qg_scene_free(qg_scene *scene);

/* Corners run counter-clockwise, seen from the front. */
void qg_scene_triangle(qg_scene *scene, qg_vec3 a, qg_vec3 b, qg_vec3 c);
void qg_scene_quad(qg_scene *scene, qg_vec3 a, qg_vec3 b, qg_vec3 c, qg_vec3 d);

/* One face over the rectangle from (x0, z0) to (x1, z1). A ramp runs from y0 at x0 to y1 at x1. */
void qg_scene_plane(qg_scene *scene, float x0, float z0, float x1, float z1, float y);
void qg_scene_ramp(qg_scene *scene, float x0, float z0, float x1, float z1, float y0, float y1);

void qg_scene_box(qg_scene *scene, qg_vec3 low, qg_vec3 high);
void qg_scene_open_box(qg_scene *scene, qg_vec3 low, qg_vec3 high); /* a shell with no bottom */

/* A closed box 0.3 m thick whose top is at `y`: a deck, an eave, a piece of a bridge. */
void qg_scene_slab(qg_scene *scene, float x0, float z0, float x1, float z1, float y);

/* A ramp that winds round the y axis between two radii. It starts at height 0 on the +x axis, and
 * gains `rise` with each turn. */
void qg_scene_spiral(qg_scene *scene, float inner, float outer, float rise, float turns);

/* These move the triangles from number `first` on; 0 moves the whole scene. Rotation is about the
 * y axis, counter-clockwise seen from above, and qg_rotated() does the same to one point. */
void qg_scene_rotate(qg_scene *scene, size_t first, float degrees);
void qg_scene_shift(qg_scene *scene, size_t first, qg_vec3 by);
qg_vec3 qg_rotated(qg_vec3 point, float degrees);

void qg_scene_shuffle(qg_scene *scene, qg_random *random); /* the order of the triangles */

qg_settings walking_settings(void); /* the defaults, with no automatic links */

/* The scene as a bake's input, good until the scene changes. */
qg_input qg_scene_input(const qg_scene *scene);

/* Bakes on one thread with every stage validated, and fails the test if the bake fails. `settings`
 * may be NULL. Free the result with qg_mesh_destroy(). */
qg_mesh *qg_scene_bake(const qg_scene *scene, const qg_settings *settings);

/* The default settings with a table of moves: two jumps, and one of most other types. */
qg_settings qg_hero_settings(void);

#endif
