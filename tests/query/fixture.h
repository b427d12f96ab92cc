/* fixture.h: what the tests of queries share: a baked world to ask, and checks on any path. */
#ifndef QG_TEST_FIXTURE_H
#define QG_TEST_FIXTURE_H

#include "exact_world.h"
#include "qinggong/qinggong.h"
#include "support/scene.h"
#include "support/testing.h"

#define assert_ok(call) assert_int_equal(call, QG_OK)
#define assert_at(point, px, py, pz, tolerance)                                                    \
    assert_near(distance_between(point, at(px, py, pz)), 0, tolerance)

typedef struct fixture {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
} fixture;

/* Takes the mesh, and makes a world and a query on it. */
fixture fixture_of(qg_mesh *mesh);

/* Bakes a scene with any volumes, and frees the scene. `settings` may be NULL. */
fixture fixture_bake(qg_scene *scene, const qg_settings *settings, const qg_volume *volumes,
                     size_t volume_count);
void fixture_free(fixture *f);

qg_filter default_filter(void);
qg_filter walking_filter(void); /* no links at all */

/* A box from y = -1 to 1 that marks the floor. `outline` receives its corners. */
qg_volume box_volume(float outline[8], float x0, float z0, float x1, float z1, uint8_t area,
                     uint32_t user_id);

/* Adds a one-way teleport to the fixture's world. */
qg_link_id add_teleport(const fixture *f, qg_vec3 from, qg_vec3 to, uint32_t user_id);

/* A town of about 70 m: blocks and crates at all angles, a pit, a deck, and a ramp up to it. */
void build_town(qg_scene *scene, uint64_t seed);

qg_vec3 at(double x, double y, double z);
double distance_between(qg_vec3 a, qg_vec3 b);
double plan_between(qg_vec3 a, qg_vec3 b);
double plan_length(const qg_path *path);
size_t count_moves(const qg_path *path, qg_move move);

qg_spot nearest(const fixture *f, qg_vec3 point, const qg_filter *filter);
qg_spot random_spot(const fixture *f, const qg_filter *filter, uint64_t *seed);

/* Finds a path, and checks that each walk is clear and each other leg is a track of a link. */
qg_path checked_path(const fixture *f, qg_vec3 start, qg_vec3 goal, const qg_filter *filter);

/* How much dearer paths are than the exact solver's, as fractions. */
typedef struct excess {
    size_t count;
    double mean, worst;
} excess;

/* Compares `count` complete random trips, and every other one drawn on the way, with the solver.
 * `slack` is the fraction by which the solver's sampling may make it the dearer. */
excess measure_excess(const fixture *f, const qg_filter *filter, double spacing, double slack,
                      size_t count, uint64_t seed);

/* Sends a follower on a trip, checking at each tick that it is on the mesh or on a link's track,
 * and that it ends where the path does, in good time. With `steered`, the test moves it,
 * unsteadily. */
void follow_trip(const fixture *f, qg_spot start, qg_vec3 goal, const qg_filter *filter,
                 bool steered, uint32_t seed);

#endif
