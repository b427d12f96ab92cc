/* qinggong_backend.c: each function makes one public call of Qinggong, and checks its status. */
#include "qinggong_backend.h"

#include "bench.h"
#include "exact_world.h"
#include "import/arrays.h"

static path_result find_path(void *self, qg_vec3 start, qg_vec3 goal) {
    const qinggong_state *state = self;
    qg_path path = QG_PATH_INIT;
    qg_error err;
    require_ok(qg_find_path(state->query, start, goal, NULL, &path, &err), &err);
    return (path_result){path.status, path.point_count, path.points};
}

static qg_spot find_nearest(void *self, qg_vec3 point) {
    const qinggong_state *state = self;
    qg_spot nearest;
    qg_error err;
    require_ok(qg_nearest_point(state->query, point, NULL, &nearest, &err), &err);
    return nearest;
}

static void cast_ray(void *self, qg_spot start, qg_vec3 target) {
    const qinggong_state *state = self;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_error err;
    require_ok(qg_raycast(state->query, start, target, NULL, &hit, &err), &err);
}

static void raycast_no_height(void *self, qg_spot start, qg_vec3 target) {
    const qinggong_state *state = self;
    bool clear;
    qg_error err;
    require_ok(qg_can_walk_straight(state->query, start, target, NULL, &clear, &err), &err);
}

static exact_solver *make_solver(void *self) {
    /* The solver samples links at this spacing. It does not matter, since a walk takes none. */
    const double spacing = 1;
    return exact_of_world(((const qinggong_state *)self)->world, NULL, spacing);
}

static exact_point locate(void *self, qg_spot spot) {
    return exact_of_spot(((const qinggong_state *)self)->world, spot);
}

static void destroy(void *self) {
    qinggong_state *state = self;
    qg_query_destroy(state->query);
    qg_world_destroy(state->world);
    free(state);
}

backend qinggong_backend(const qg_mesh *mesh) {
    qinggong_state *state = resize_or_exit(NULL, sizeof *state);
    qg_error err;
    state->mesh = mesh;
    require_ok(qg_world_create(mesh, &state->world, &err), &err);
    require_ok(qg_query_create(state->world, &state->query, &err), &err);
    return (backend){state,       find_path, find_nearest, cast_ray, raycast_no_height,
                     make_solver, locate,    destroy};
}

qg_vec3 qinggong_random_point(const qinggong_state *state, uint64_t *seed) {
    qg_spot point;
    qg_error err;
    require_ok(qg_random_point(state->query, NULL, seed, &point, &err), &err);
    return point.position;
}

void qinggong_warm(const qinggong_state *state, const qg_filter *filter) {
    qg_error err;
    require_ok(qg_warm_filter(state->query, filter, (qg_vec3){-EVERYWHERE, 0, -EVERYWHERE},
                              (qg_vec3){EVERYWHERE, 0, EVERYWHERE}, &err),
               &err);
}

qg_filter qinggong_walking_filter(void) {
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    filter.forbidden_moves = ~QG_MOVE_BIT(QG_MOVE_WALK);
    return filter;
}
