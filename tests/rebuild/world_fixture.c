/* world_fixture.c: applies each change both to the world and to a record of the level, and
 * compares the world with a fresh bake of that record. */
#include "rebuild/world_fixture.h"

qg_settings kept_spans_settings(void) {
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    return settings;
}

static bool append(void *user, const void *bytes, size_t size) {
    qg_source *file = user;
    if (file->bytes) memcpy((char *)file->user + file->size, bytes, size);
    file->size += size;
    return true;
}

static void stream_from_memory(world_fixture *v) {
    assert_int_equal(qg_mesh_save(v->mesh, append, &v->file, NULL), QG_OK);
    void *bytes = malloc((size_t)v->file.size);
    assert_non_null(bytes);
    v->file = (qg_source){.struct_size = sizeof(qg_source), .bytes = bytes, .user = bytes};
    assert_int_equal(qg_mesh_save(v->mesh, append, &v->file, NULL), QG_OK);
    qg_mesh_destroy(v->mesh);
    assert_int_equal(qg_mesh_open(&v->file, &v->heap.allocator, &v->mesh, NULL), QG_OK);
}

void fixture_open(world_fixture *v, qg_input level, qg_settings settings, bool is_streamed) {
    memset(v, 0, sizeof *v);
    qg_test_heap_init(&v->heap);
    v->level = level;
    v->settings = settings;
    for (; v->obstacle_count < level.obstacle_count; v->obstacle_count++)
        v->obstacles[v->obstacle_count] = level.obstacles[v->obstacle_count];
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.allocator = &v->heap.allocator;
    qg_error err;
    if (qg_bake(&level, &settings, &options, &v->mesh, &err) != QG_OK) fail_msg("%s", err.message);
    if (is_streamed) stream_from_memory(v);
    assert_int_equal(qg_world_create(v->mesh, &v->world, NULL), QG_OK);
    assert_int_equal(qg_query_create(v->world, &v->query, NULL), QG_OK);
    assert_int_equal(qg_rebuilder_create(v->mesh, NULL, &v->rebuilder, NULL), QG_OK);
}

void fixture_close(world_fixture *v) {
    qg_rebuilder_destroy(v->rebuilder);
    qg_query_destroy(v->query);
    qg_world_destroy(v->world);
    qg_mesh_destroy(v->mesh);
    free(v->file.user);
    assert_int_equal(v->heap.live_bytes, 0);
}

static void forget(world_fixture *v, uint32_t id) {
    for (size_t i = 0; i < v->obstacle_count; i++)
        if (v->obstacles[i].id == id) v->obstacles[i] = v->obstacles[--v->obstacle_count];
}

void fixture_change(world_fixture *v, qg_change change) {
    if (change.box_count > 0 || !(v->settings.flags & QG_KEEP_SPANS)) change.level = &v->level;
    change.review_link = v->level.review_link;
    v->report = (qg_rebuild_report)QG_REBUILD_REPORT_INIT;
    qg_error err;
    if (qg_rebuild_prepare(v->rebuilder, v->world, &change, &v->report, &err) != QG_OK ||
        qg_rebuild_commit(v->rebuilder, v->world, &err) != QG_OK)
        fail_msg("%s", err.message);
    for (size_t i = 0; i < change.removed_count; i++) forget(v, change.removed[i]);
    for (size_t i = 0; i < change.obstacle_count; i++) {
        forget(v, change.obstacles[i].id);
        assert_true(v->obstacle_count < MAX_OBSTACLES);
        v->obstacles[v->obstacle_count++] = change.obstacles[i];
    }
}

void fixture_put(world_fixture *v, qg_obstacle obstacle) {
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &obstacle;
    change.obstacle_count = 1;
    fixture_change(v, change);
}

void fixture_remove(world_fixture *v, uint32_t id) {
    qg_change change = QG_CHANGE_INIT;
    change.removed = &id;
    change.removed_count = 1;
    fixture_change(v, change);
}

void fixture_replace(world_fixture *v, qg_input level, qg_rectangle box) {
    qg_change change = QG_CHANGE_INIT;
    change.boxes = &box;
    change.box_count = 1;
    v->level = level;
    fixture_change(v, change);
}

void assert_as_fresh(const world_fixture *v) {
    qg_input input = v->level;
    input.obstacles = v->obstacles;
    input.obstacle_count = v->obstacle_count;
    qg_settings settings = v->settings;
    settings.flags &= ~(uint32_t)QG_KEEP_SPANS;
    assert_int_equal(world_digest(v->world), bake_digest(&input, &settings));
}

void assert_as_baked(const world_fixture *v) {
    qg_world_info info = QG_WORLD_INFO_INIT;
    assert_int_equal(qg_world_get_info(v->world, &info, NULL), QG_OK);
    assert_int_equal(info.replaced_tiles, 0);
}

const char *moves_between(const world_fixture *v, qg_vec3 start, qg_vec3 goal) {
    static char moves[32];
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    filter.snap_reach = filter.snap_rise = 0.3f;
    qg_path path = QG_PATH_INIT;
    assert_int_equal(qg_find_path(v->query, start, goal, &filter, &path, NULL), QG_OK);
    if (path.status != QG_PATH_COMPLETE) return "-";
    size_t count = 0;
    for (size_t leg = 0; leg + 1 < path.point_count && count + 1 < sizeof moves; leg++)
        if (leg == 0 || path.moves[leg] != QG_MOVE_WALK || path.moves[leg - 1] != QG_MOVE_WALK)
            moves[count++] = "wjdlcc?"[path.moves[leg] < 6 ? path.moves[leg] : 6];
    moves[count] = '\0';
    return moves;
}

bool has_ground(const world_fixture *v, qg_vec3 p) {
    qg_spot ground;
    assert_int_equal(qg_ground_at(v->query, p, NULL, &ground, NULL), QG_OK);
    return ground.polygon != 0 && fabsf(ground.position.y - p.y) < 0.3f;
}

void build_village(qg_scene *scene) {
    qg_scene_plane(scene, -16, -16, 30, 42, 0);
    qg_scene_plane(scene, 33, -16, 42, 42, 0.5f);
    qg_scene_slab(scene, 5, 20, 15, 30, 2.8f);
    qg_scene_ramp(scene, -3, 22, 5, 25, 0, 2.8f);
    qg_random random = {3};
    for (int i = 0; i < 9; i++) {
        const size_t first = scene->triangle_count;
        const float side = qg_random_between(&random, 1, 4), top = qg_random_between(&random, 1, 7);
        qg_scene_open_box(scene, (qg_vec3){-side, 0, -2}, (qg_vec3){side, top, 2});
        qg_scene_rotate(scene, first, qg_random_between(&random, 0, 90));
        const int column = i % 3, row = i / 3;
        qg_scene_shift(scene, first, (qg_vec3){(float)column * 12, 0, (float)row * 18 - 1});
    }
}

qg_obstacle random_obstacle(qg_random *random, uint32_t id, qg_vec3 near, float range) {
    static const float wedge[] = {-1.5f, -1, 2, -0.5f, 1, 1.5f, -0.5f, 2, -2, 0.5f};
    static const qg_surface surfaces[] = {{0},
                                          {0},
                                          {.area = 3},
                                          {.rules = QG_RULE_NOT_WALKABLE},
                                          {.rules = QG_RULE_NO_CLIMB, .flags = 2}};
    qg_obstacle o = QG_OBSTACLE_INIT;
    o.id = id;
    o.shape = qg_random_below(random, 3);
    o.position = near;
    o.position.x += qg_random_between(random, -range, range);
    o.position.z += qg_random_between(random, -range, range);
    o.position.y += qg_random_below(random, 4) ? 0 : qg_random_between(random, -1, 4);
    o.height = qg_random_between(random, 0, 5);
    o.radius = qg_random_between(random, 0.1f, 2);
    o.size_x = qg_random_between(random, 0.2f, 12);
    o.size_z = qg_random_between(random, 0.2f, 3);
    o.turn = qg_random_between(random, 0, 360);
    o.surface = surfaces[qg_random_below(random, 5)];
    o.outline = wedge;
    o.corner_count = 5;
    return o;
}
