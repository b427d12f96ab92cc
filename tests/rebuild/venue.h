/* venue.h: a level, a world on its mesh, and a record of what has been done to that world, so that
 * it can be compared with a fresh bake. */
#ifndef QG_TEST_VENUE_H
#define QG_TEST_VENUE_H

#include "support/heap.h"
#include "terrain/compare.h"

#define EVERYWHERE                                                                                 \
    (qg_vec3){-1e5f, 0, -1e5f}, (qg_vec3) {                                                        \
        1e5f, 0, 1e5f                                                                              \
    }

enum { MOST_OBSTACLES = 32 };

typedef struct venue {
    qg_input level; /* as it is now, without obstacles */
    qg_settings settings;
    qg_obstacle obstacles[MOST_OBSTACLES];
    size_t obstacle_count;
    qg_test_heap heap;
    qg_source file; /* if the mesh is streamed */
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    qg_rebuilder *rebuilder;
    qg_rebuild_report report; /* of the last change */
} venue;

qg_settings keeping_settings(void); /* the defaults, with QG_KEEP_SPANS */

/* Bakes a level, with any obstacles that it has. If it `is_streamed`, nothing is loaded yet. Do not
 * move the venue. Closing it checks that nothing has leaked. */
void venue_open(venue *v, qg_input level, qg_settings settings, bool is_streamed);
void venue_close(venue *v);

/* These fail the test if the change fails. */
void venue_change(venue *v, qg_change change);
void venue_put(venue *v, qg_obstacle obstacle);
void venue_remove(venue *v, uint32_t id);
void venue_replace(venue *v, qg_input level, qg_rectangle box);

/* Fails the test unless the world's polygons and links are those of a fresh bake, bit for bit. */
void assert_as_fresh(const venue *v);

/* Fails the test unless the world has no tile of its own. */
void assert_as_baked(const venue *v);

/* The moves of the path between two points, a letter each, with a run of walks as one: "wjw" walks,
 * jumps up and walks; d is a drop, l a leap, c a climb and ? any other. It is "-" if there is no
 * such path. */
const char *moves_between(const venue *v, qg_vec3 start, qg_vec3 goal);

bool has_ground(const venue *v, qg_vec3 p);

/* A town on nine tiles: solid blocks, some across seams, hollow houses, a deck and a trench. */
void build_village(qg_scene *scene);

/* An obstacle of any shape and surface, on or a little over the ground, within `range` of `near`.
 */
qg_obstacle random_obstacle(qg_random *random, uint32_t id, qg_vec3 near, float range);

#endif
