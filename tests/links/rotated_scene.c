#include "rotated_scene.h"

#include <stdio.h>

void bake_as_placed(rotated_scene *t) {
    qg_scene scene = {0};
    t->build(&scene);
    qg_scene_rotate(&scene, 0, t->degrees);
    qg_scene_shift(&scene, 0, t->shift);
    t->f = fixture_of(qg_scene_bake(&scene, t->settings));
    qg_scene_free(&scene);
}

bool next_rotation(rotated_scene *t) {
    static const float turns[] = {0, 45, 17, 123, 200.5f, 341};
    if (t->turn > 0) fixture_free(&t->f);
    const int listed = sizeof turns / sizeof *turns;
    if (t->turn == listed + t->extra_rotations) return false;
    t->degrees = t->turn < listed ? turns[t->turn] : 137.508f * (float)t->turn;
    t->shift = at(t->turn * 3.37, t->turn * -0.83, t->turn * t->turn * 0.71);
    t->turn++;
    bake_as_placed(t);
    return true;
}

double random_in(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 40) / (1 << 24);
}

void bake_at_random(rotated_scene *t, double range, uint64_t *seed) {
    t->degrees = (float)random_in(seed, 0, 360);
    t->shift.x = (float)random_in(seed, -range, range);
    t->shift.y = (float)random_in(seed, -range, range);
    t->shift.z = (float)random_in(seed, -range, range);
    bake_as_placed(t);
}

static qg_vec3 in_world(const rotated_scene *t, qg_vec3 point) {
    const qg_vec3 p = qg_rotated(point, t->degrees);
    return (qg_vec3){p.x + t->shift.x, p.y + t->shift.y, p.z + t->shift.z};
}

qg_vec3 direction_in_scene(const rotated_scene *t, qg_vec3 direction) {
    return qg_rotated(direction, -t->degrees);
}

qg_vec3 in_scene(const rotated_scene *t, qg_vec3 p) {
    return direction_in_scene(t, (qg_vec3){p.x - t->shift.x, p.y - t->shift.y, p.z - t->shift.z});
}

const char *moves_between(rotated_scene *t, qg_vec3 start, qg_vec3 goal, const qg_filter *filter) {
    qg_filter shortest = filter ? *filter : default_filter();
    qg_filter_set_shortest(&shortest);
    shortest.snap_reach = shortest.snap_rise = 0.7f;
    t->path = checked_path(&t->f, in_world(t, start), in_world(t, goal), &shortest);
    assert_int_not_equal(t->path.status, QG_PATH_FAILED);
    if (t->path.status != QG_PATH_COMPLETE) return "none";
    size_t length = 0;
    t->moves[0] = 0;
    for (size_t i = 0; i + 1 < t->path.point_count && length < sizeof t->moves - 16; i++)
        if (t->path.moves[i] != QG_MOVE_WALK)
            length +=
                (size_t)snprintf(t->moves + length, sizeof t->moves - length, "%s%s",
                                 length ? " " : "", qg_mesh_move_name(t->f.mesh, t->path.moves[i]));
    return t->moves;
}

qg_crossing first_crossing(const rotated_scene *t) {
    qg_crossing crossing = QG_CROSSING_INIT;
    for (size_t leg = 0; !qg_path_crossing(t->f.query, leg, &crossing); leg++)
        assert_true(leg < t->path.point_count);
    return crossing;
}

size_t count_links(const fixture *f, qg_move kind) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_ok(qg_mesh_get_info(f->mesh, &info, NULL));
    return (size_t)info.links_by_kind[kind];
}

void add_box(qg_scene *scene, double x0, double x1, double y0, double y1, double z0, double z1) {
    qg_scene_box(scene, at(x0, y0, z0), at(x1, y1, z1));
}

void add_ground(qg_scene *scene) {
    qg_scene_plane(scene, -12, -12, 12, 12, 0);
}
