#include "ours.h"

#include "bench.h"
#include "exact_world.h"
#include "import/arrays.h"

static route find_path(void *self, qg_vec3 start, qg_vec3 goal) {
    const ours *us = self;
    qg_path path = QG_PATH_INIT;
    qg_error err;
    require_ok(qg_find_path(us->query, start, goal, NULL, &path, &err), &err);
    return (route){path.status, path.point_count, path.points};
}

static qg_spot find_nearest(void *self, qg_vec3 point) {
    const ours *us = self;
    qg_spot nearest;
    qg_error err;
    require_ok(qg_nearest_point(us->query, point, NULL, &nearest, &err), &err);
    return nearest;
}

static void cast_ray(void *self, qg_spot start, qg_vec3 target) {
    const ours *us = self;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_error err;
    require_ok(qg_raycast(us->query, start, target, NULL, &hit, &err), &err);
}

static void test_walk(void *self, qg_spot start, qg_vec3 target) {
    const ours *us = self;
    bool clear;
    qg_error err;
    require_ok(qg_can_walk_straight(us->query, start, target, NULL, &clear, &err), &err);
}

static exact_solver *make_solver(void *self) {
    const double spacing = 1; /* of samples along links, which a walk never takes */
    return exact_of_world(((const ours *)self)->world, NULL, spacing);
}

static exact_point locate(void *self, qg_spot spot) {
    return exact_of_spot(((const ours *)self)->world, spot);
}

static void destroy(void *self) {
    ours *us = self;
    qg_query_destroy(us->query);
    qg_world_destroy(us->world);
    qg_mesh_destroy(us->mesh);
    free(us);
}

contender our_contender(qg_mesh *mesh) {
    ours *us = resize_or_exit(NULL, sizeof *us);
    qg_error err;
    us->mesh = mesh;
    require_ok(qg_world_create(mesh, &us->world, &err), &err);
    require_ok(qg_query_create(us->world, &us->query, &err), &err);
    return (contender){us,        find_path,   find_nearest, cast_ray,
                       test_walk, make_solver, locate,       destroy};
}

qg_vec3 our_random_point(const ours *us, uint64_t *seed) {
    qg_spot point;
    qg_error err;
    require_ok(qg_random_point(us->query, NULL, seed, &point, &err), &err);
    return point.position;
}

qg_filter our_walking_filter(void) {
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    filter.forbidden_moves = ~QG_MOVE_BIT(QG_MOVE_WALK);
    return filter;
}
