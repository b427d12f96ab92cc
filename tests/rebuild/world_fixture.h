/* world_fixture.h: a level, a world on its mesh, and a record of the changes made to that world,
 * so that it can be compared with a fresh bake. */
#ifndef QG_TEST_WORLD_FIXTURE_H
#define QG_TEST_WORLD_FIXTURE_H

#include "support/heap.h"
#include "terrain/compare.h"

#define EVERYWHERE                                                                                 \
    (qg_vec3){-1e5f, 0, -1e5f}, (qg_vec3) {                                                        \
        1e5f, 0, 1e5f                                                                              \
    }

enum { MAX_OBSTACLES = 32 };

typedef struct world_fixture {
    qg_input level; /* as it is now, without obstacles */
    qg_settings settings;
    qg_obstacle obstacles[MAX_OBSTACLES];
    size_t obstacle_count;
    qg_test_heap heap;
    qg_source file; /* if the mesh is streamed */
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    qg_rebuilder *rebuilder;
    qg_rebuild_report report; /* of the last change */
} world_fixture;

qg_settings kept_spans_settings(void); /* the defaults, with QG_KEEP_SPANS */

/* Bakes a level, with any obstacles that it has. If it `is_streamed`, nothing is loaded yet. Do not
 * move the fixture. Closing it checks that nothing has leaked. */
void fixture_open(world_fixture *v, qg_input level, qg_settings settings, bool is_streamed);
void fixture_close(world_fixture *v);

/* These fail the test if the change fails. */
void fixture_change(world_fixture *v, qg_change change);
void fixture_put(world_fixture *v, qg_obstacle obstacle);
void fixture_remove(world_fixture *v, uint32_t id);
void fixture_replace(world_fixture *v, qg_input level, qg_rectangle box);

/* Fails the test unless the world's polygons and links are those of a fresh bake, bit for bit. */
void assert_as_fresh(const world_fixture *v);

/* Fails the test unless the world has no tile of its own. */
void assert_as_baked(const world_fixture *v);

/* The moves of the path between two points, a letter each, with a run of walks as one: "wjw" walks,
 * jumps up and walks; d is a drop, l a leap, c a climb and ? any other. It is "-" if there is no
 * such path. */
const char *moves_between(const world_fixture *v, qg_vec3 start, qg_vec3 goal);

bool has_ground(const world_fixture *v, qg_vec3 p);

/* A town on nine tiles: solid blocks, some across seams, hollow houses, a deck and a trench. */
void build_village(qg_scene *scene);

/* An obstacle of any shape and surface, on or a little over the ground, within `range` of `near`.
 */
qg_obstacle random_obstacle(qg_random *random, uint32_t id, qg_vec3 near, float range);

#endif
