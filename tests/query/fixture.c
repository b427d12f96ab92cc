/* fixture.c: the scenes and checks that fixture.h declares. The checks compare paths with the exact
 * solver, and confirm their legs with ray casts and link tracks. */
#include "fixture.h"

fixture fixture_of(qg_mesh *mesh) {
    fixture f = {.mesh = mesh};
    assert_ok(qg_world_create(mesh, &f.world, NULL));
    assert_ok(qg_query_create(f.world, &f.query, NULL));
    return f;
}

fixture fixture_bake(qg_scene *scene, const qg_settings *settings, const qg_volume *volumes,
                     size_t volume_count) {
    qg_input input = qg_scene_input(scene);
    input.volumes = volumes;
    input.volume_count = volume_count;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, settings, &options, &mesh, NULL));
    qg_scene_free(scene);
    return fixture_of(mesh);
}

void fixture_free(fixture *f) {
    qg_query_destroy(f->query);
    qg_world_destroy(f->world);
    qg_mesh_destroy(f->mesh);
}

qg_filter default_filter(void) {
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    return filter;
}

qg_filter walking_filter(void) {
    qg_filter filter = default_filter();
    filter.forbidden_moves = UINT32_MAX;
    return filter;
}

qg_volume box_volume(float outline[8], float x0, float z0, float x1, float z1, uint8_t area,
                     uint32_t user_id) {
    const float corners[8] = {x0, z0, x0, z1, x1, z1, x1, z0};
    memcpy(outline, corners, sizeof corners);
    return (qg_volume){outline, 4, -1, 1, {.area = area}, user_id, 0};
}

qg_link_id add_teleport(const fixture *f, qg_vec3 from, qg_vec3 to, uint32_t user_id) {
    const qg_hand_link link = {
        .from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT, .user_id = user_id};
    qg_link_id id;
    assert_ok(qg_world_add_link(f->world, &link, sizeof link, &id, NULL));
    return id;
}

void build_town(qg_scene *scene, uint64_t seed) {
    qg_random random = {seed};
    qg_scene_plane(scene, -35, -35, 35, 10, 0);
    qg_scene_plane(scene, -35, 10, -2, 14, 0);
    qg_scene_plane(scene, 12, 10, 35, 14, 0);
    qg_scene_plane(scene, -35, 14, 35, 35, 0);
    qg_scene_ramp(scene, -28, -4, -20, 0, 0, 2.8f);
    qg_scene_slab(scene, -20, -8, -8, 4, 2.8f);
    for (int i = 0; i < 40; i++) {
        const size_t first = scene->triangle_count;
        const float x = qg_random_between(&random, 0.3f, 5),
                    z = qg_random_between(&random, 0.3f, 2);
        qg_scene_box(scene, at(-x, 0, -z), at(x, qg_random_between(&random, 1, 8), z));
        qg_scene_rotate(scene, first, qg_random_between(&random, 0, 180));
        const float shift = qg_random_between(&random, -30, 30);
        qg_scene_shift(scene, first, at(shift, 0, qg_random_between(&random, -30, 30)));
    }
}

qg_vec3 at(double x, double y, double z) {
    return (qg_vec3){(float)x, (float)y, (float)z};
}

double plan_between(qg_vec3 a, qg_vec3 b) {
    return hypot((double)a.x - b.x, (double)a.z - b.z);
}

double distance_between(qg_vec3 a, qg_vec3 b) {
    return hypot(plan_between(a, b), (double)a.y - b.y);
}

double plan_length(const qg_path *path) {
    double length = 0;
    for (size_t i = 1; i < path->point_count; i++)
        length += plan_between(path->points[i - 1], path->points[i]);
    return length;
}

size_t count_moves(const qg_path *path, qg_move move) {
    size_t count = 0;
    for (size_t i = 1; i < path->point_count; i++) count += path->moves[i - 1] == move;
    return count;
}

qg_spot nearest(const fixture *f, qg_vec3 point, const qg_filter *filter) {
    qg_spot spot;
    assert_ok(qg_nearest_point(f->query, point, filter, &spot, NULL));
    return spot;
}

qg_spot random_spot(const fixture *f, const qg_filter *filter, uint64_t *seed) {
    qg_spot spot;
    assert_ok(qg_random_point(f->query, filter, seed, &spot, NULL));
    assert_true(spot.polygon != 0);
    return spot;
}

/* Returns a few times the spacing of floats at `p`, in metres. */
static double float_error_at(qg_vec3 p) {
    return 1e-3 + (fabs((double)p.x) + fabs((double)p.z)) * 5e-7;
}

static void check_leg(const fixture *f, const qg_path *path, size_t leg, const qg_filter *filter) {
    const qg_vec3 from = path->points[leg], to = path->points[leg + 1];
    qg_crossing crossing = QG_CROSSING_INIT;
    assert_int_equal(qg_path_crossing(f->query, leg, &crossing), path->moves[leg] != QG_MOVE_WALK);
    if (path->moves[leg] != QG_MOVE_WALK) {
        assert_int_equal(crossing.move, path->moves[leg]);
        assert_near(plan_between(crossing.from, from), 0, float_error_at(from));
        assert_near(plan_between(crossing.to, to), 0, float_error_at(to));
        return;
    }
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    assert_ok(qg_raycast(f->query, (qg_spot){.position = from}, to, filter, &hit, NULL));
    if (hit.blocked)
        fail_msg("the walk from (%.9g, %g, %.9g) to (%.9g, %g, %.9g) is blocked at %g of the way",
                 from.x, from.y, from.z, to.x, to.y, to.z, hit.fraction);
    assert_near(hit.end.position.y, to.y, 0.6);
}

qg_path checked_path(const fixture *f, qg_vec3 start, qg_vec3 goal, const qg_filter *filter) {
    qg_path path = QG_PATH_INIT;
    assert_ok(qg_find_path(f->query, start, goal, filter, &path, NULL));
    for (size_t leg = 0; leg + 1 < path.point_count; leg++) check_leg(f, &path, leg, filter);
    return path;
}

/* The trip's excess, or -1 if the path and the solver agree that there is no way. */
static double compare_trip(const fixture *f, exact_solver *solver, const qg_filter *filter,
                           qg_spot start, qg_spot goal, double slack, bool check_partial) {
    const qg_path path = checked_path(f, start.position, goal.position, filter);
    /* A float can round across an edge, so the solver gets the polygons that the ends are over. */
    const exact_point a = exact_of_spot(f->world, nearest(f, start.position, filter)),
                      b = exact_of_spot(f->world, nearest(f, goal.position, filter));
    if (path.status != QG_PATH_COMPLETE) {
        assert_int_equal(path.status, QG_PATH_PARTIAL);
        assert_true(!check_partial || exact_cost(solver, a, b, HUGE_VAL) == HUGE_VAL);
        return -1;
    }
    const double cost = path.cost, least = exact_cost(solver, a, b, cost * (1 + slack) + 0.1);
    if (cost < least * (1 - slack) - (slack > 1e-4 ? 0.1 : 1e-3))
        fail_msg("from (%.9g, %g, %.9g) to (%.9g, %g, %.9g) costs %g, but the least is %g",
                 start.position.x, start.position.y, start.position.z, goal.position.x,
                 goal.position.y, goal.position.z, cost, least);
    return least > 0 ? fmax(cost / least - 1, 0) : 0;
}

excess measure_excess(const fixture *f, const qg_filter *filter, double spacing, double slack,
                      size_t count, uint64_t seed) {
    exact_solver *solver = exact_of_world(f->world, filter, spacing);
    excess found = {0};
    for (size_t drawn = 0, partial = 0; found.count < count && drawn < 100 * count; drawn++) {
        const qg_spot start = random_spot(f, filter, &seed), goal = random_spot(f, filter, &seed);
        const double over = compare_trip(f, solver, filter, start, goal, slack, partial < 20);
        partial += over < 0;
        if (over < 0) continue;
        found.count++;
        found.mean += over / (double)count;
        found.worst = fmax(found.worst, over);
    }
    exact_destroy(solver);
    assert_int_equal(found.count, count);
    return found;
}

static double distance_to_segment(qg_vec3 p, qg_vec3 a, qg_vec3 b) {
    const double x = (double)b.x - a.x, y = (double)b.y - a.y, z = (double)b.z - a.z;
    const double along = (p.x - a.x) * x + (p.y - a.y) * y + (p.z - a.z) * z;
    const double t = fmin(fmax(along / fmax(x * x + y * y + z * z, 1e-12), 0), 1);
    return distance_between(p, at(a.x + t * x, a.y + t * y, a.z + t * z));
}

static void check_position(const fixture *f, const qg_follower *follower,
                           const qg_follow_state *state) {
    const qg_vec3 p = state->spot.position;
    if (state->status != QG_FOLLOW_ON_LINK) {
        qg_spot ground;
        assert_ok(qg_ground_at(f->query, p, NULL, &ground, NULL));
        assert_true(ground.polygon != 0);
        assert_near(ground.position.y, p.y, 1e-3);
        return;
    }
    qg_crossing track = QG_CROSSING_INIT;
    assert_true(qg_follower_crossing(follower, &track));
    double off = HUGE_VAL;
    for (uint32_t i = 1; i < track.point_count; i++)
        off = fmin(off, distance_to_segment(p, track.points[i - 1], track.points[i]));
    assert_near(off, 0,
                0.03 + float_error_at(p)); /* a parabola bulges a little from its polyline */
}

/* Moves as the follower wants, jostled by up to half a stride. */
static qg_vec3 move_unsteadily(const fixture *f, const qg_follow_state *state, double stride,
                               float seconds, qg_random *random) {
    const qg_vec3 p = state->spot.position, v = state->velocity;
    if (state->status != QG_FOLLOW_WALKING || state->events & QG_EVENT_LINK_END) return p;
    const double x = p.x + v.x * seconds + stride * qg_random_between(random, -0.5f, 0.5f);
    const double z = p.z + v.z * seconds + stride * qg_random_between(random, -0.5f, 0.5f);
    qg_spot end;
    assert_ok(qg_move_along_surface(f->query, state->spot, at(x, p.y, z), NULL, &end, NULL));
    return end.position;
}

void follow_trip(const fixture *f, qg_spot start, qg_vec3 goal, const qg_filter *filter,
                 bool steered, uint32_t seed) {
    const float speed = 4, seconds = 0.05f;
    const qg_path path = checked_path(f, start.position, goal, filter);
    const qg_vec3 end = path.points[path.point_count - 1];
    const size_t links = path.point_count - 1 - count_moves(&path, QG_MOVE_WALK);
    const double allowed = 2 + 2 * path.length / speed + 4 * (double)links;
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.seed = seed;
    qg_follower *follower;
    assert_ok(qg_follower_create(f->world, &settings, &follower, NULL));
    assert_ok(qg_follower_set_filter(follower, filter, NULL));
    assert_ok(qg_follower_place(follower, f->query, start.position, NULL));
    assert_ok(qg_follower_set_goal(follower, goal, NULL));
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    qg_random random = {seed};
    qg_vec3 position = start.position;
    for (int ticks = 0; !(state.events & (QG_EVENT_ARRIVED | QG_EVENT_BLOCKED)); ticks++) {
        if (ticks * (double)seconds > allowed)
            fail_msg("stuck at (%g, %g, %g) between (%.9g, %g, %.9g) and (%.9g, %g, %.9g)",
                     position.x, position.y, position.z, start.position.x, start.position.y,
                     start.position.z, goal.x, goal.y, goal.z);
        assert_ok(
            steered ? qg_follower_steer(follower, f->query, position, speed, seconds, &state, NULL)
                    : qg_follower_update(follower, f->query, speed, seconds, &state, NULL));
        check_position(f, follower, &state);
        position = steered ? move_unsteadily(f, &state, speed * seconds, seconds, &random)
                           : state.spot.position;
    }
    assert_int_equal(state.status,
                     path.status == QG_PATH_COMPLETE ? QG_FOLLOW_ARRIVED : QG_FOLLOW_BLOCKED);
    assert_near(plan_between(position, end), 0, (steered ? 0.1 : 0) + float_error_at(end));
    qg_follower_destroy(follower);
}
