/* frozen_file.h: opens a file that a release wrote, as a game would. */
#ifndef QG_TEST_FROZEN_FILE_H
#define QG_TEST_FROZEN_FILE_H

#include "fixture.h"
#include "support/testing.h"

typedef struct game {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
} game;

static inline game start_game(qg_status (*open)(const char *, const qg_allocator *, qg_mesh **,
                                                qg_error *),
                              const char *file_path) {
    game g = {0};
    qg_error err;
    if (open(file_path, NULL, &g.mesh, &err) != QG_OK) fail_msg("%s", err.message);
    assert_int_equal(qg_world_create(g.mesh, &g.world, NULL), QG_OK);
    assert_int_equal(qg_query_create(g.world, &g.query, NULL), QG_OK);
    return g;
}

static inline void stop_game(game g) {
    qg_query_destroy(g.query);
    qg_world_destroy(g.world);
    qg_mesh_destroy(g.mesh);
}

/* The QG_MOVE_BIT of each move on the path, which must end at the goal itself; or 0. */
static inline uint32_t moves_in_game(game g, qg_vec3 from, qg_vec3 to) {
    qg_path path = QG_PATH_INIT;
    assert_int_equal(qg_find_path(g.query, from, to, NULL, &path, NULL), QG_OK);
    if (path.status != QG_PATH_COMPLETE) return 0;
    const qg_vec3 end = path.points[path.point_count - 1];
    if (fabsf(end.x - to.x) + fabsf(end.y - to.y) + fabsf(end.z - to.z) > 0.1f) return 0;
    uint32_t moves = 0;
    for (size_t i = 0; i + 1 < path.point_count; i++) moves |= QG_MOVE_BIT(path.moves[i]);
    return moves;
}

#endif
