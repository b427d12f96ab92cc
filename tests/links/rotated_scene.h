/* rotated_scene.h: bakes a scene at several rotations and offsets, with every link validated,
 * and finds paths on it. Points are given and returned in the scene's own frame. */
#ifndef QG_TEST_ROTATED_SCENE_H
#define QG_TEST_ROTATED_SCENE_H

#include "query/fixture.h"

typedef struct rotated_scene {
    void (*build)(qg_scene *scene);
    const qg_settings *settings; /* or NULL */
    int extra_rotations;         /* beyond the usual six */
    int turn;
    float degrees;
    qg_vec3 shift;
    fixture f;
    qg_path path;
    char moves[256];
} rotated_scene;

/* Frees the last bake and makes the next. False when all turns are done:
 *     for (rotated_scene t = {.build = ...}; next_rotation(&t);) ... */
bool next_rotation(rotated_scene *t);

double random_in(uint64_t *seed, double low, double high);

/* Makes one bake, at `t->degrees` and `t->shift`. The caller frees `t->f`. */
void bake_as_placed(rotated_scene *t);

/* Makes one bake, at a random rotation and an offset of at most `range` along each axis. The caller
 * frees `t->f`. */
void bake_at_random(rotated_scene *t, double range, uint64_t *seed);

/* The moves of the shortest path, other than walks, parted by spaces; "none" if it is not complete.
 * `filter` may be NULL. */
const char *moves_between(rotated_scene *t, qg_vec3 start, qg_vec3 goal, const qg_filter *filter);

/* The track of the first link on the last path. */
qg_crossing first_crossing(const rotated_scene *t);

qg_vec3 in_scene(const rotated_scene *t, qg_vec3 point);
qg_vec3 direction_in_scene(const rotated_scene *t, qg_vec3 direction);
size_t count_links(const fixture *f, qg_move kind);

void add_box(qg_scene *scene, double x0, double x1, double y0, double y1, double z0, double z1);
void add_ground(qg_scene *scene); /* 24 m square, at height 0 */

#endif
