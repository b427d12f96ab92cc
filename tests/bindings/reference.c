/* reference.c: writes a small level, and what the C library makes of it, into the current folder.
 * Each binding's test does the same job, and must get the same bytes.
 *
 *     vertices.bin, triangles.bin   two platforms, 40 m square and 8 m apart, as float and uint32
 *     reference.qgnav               baked with kept spans and one move: soar, a jump of 2, 12 and 5
 *     path.bin                      the points from (5, 0, 5) to (70, 1, 30): walk, soar, walk
 *     around.bin                    the same, once box 7 of 4 by 6 by 9 m stands at (20, 0, 11)
 *     crowd.bin                     with no box, agents from (30, 0, 10 + 2 i) to (60, 1, 20 - 2
 * i), for i below 4, after 100 ticks of 0.0625 s */
#include <qinggong/qinggong.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static qg_error err;

static void check(qg_status status) {
    if (status == QG_OK) return;
    (void)fprintf(stderr, "reference: %s\n", err.message);
    exit(1);
}

static void write_file(const char *name, const void *items, size_t size, size_t count) {
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(items, size, count, file) != count || fclose(file) != 0) exit(1);
}

static qg_mesh *bake(void) {
    static const float vertices[] = {0,  0, 0, 0,  0, 40, 40, 0, 40, 40, 0, 0,
                                     48, 1, 0, 48, 1, 40, 88, 1, 40, 88, 1, 0};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    write_file("vertices.bin", vertices, sizeof vertices, 1);
    write_file("triangles.bin", triangles, sizeof triangles, 1);
    qg_input input = QG_INPUT_INIT;
    input.vertices = vertices, input.vertex_count = 8;
    input.triangles = triangles, input.triangle_count = 4;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    qg_named_move *soar = &settings.moves[settings.move_count++];
    memcpy(soar->name, "soar", 5);
    soar->type = QG_TYPE_JUMP, soar->rise = 2, soar->reach = 12, soar->fall = 5;
    qg_mesh *mesh;
    check(qg_bake(&input, &settings, NULL, &mesh, &err));
    check(qg_mesh_save_file(mesh, "reference.qgnav", &err));
    return mesh;
}

static void write_path(const char *name, const qg_world *world) {
    qg_query *query;
    qg_path path = QG_PATH_INIT;
    check(qg_query_create(world, &query, &err));
    check(qg_find_path(query, (qg_vec3){5, 0, 5}, (qg_vec3){70, 1, 30}, NULL, &path, &err));
    write_file(name, path.points, sizeof(qg_vec3), path.point_count);
    qg_query_destroy(query);
}

static void write_crowd(const qg_world *world) {
    qg_crowd *crowd;
    check(qg_crowd_create(world, NULL, &crowd, &err));
    for (int i = 0; i < 4; i++) {
        qg_agent_id agent;
        check(qg_crowd_add(crowd, (qg_vec3){30, 0, (float)(10 + 2 * i)}, NULL, &agent, &err));
        check(qg_crowd_set_goal(crowd, agent, (qg_vec3){60, 1, (float)(20 - 2 * i)}, &err));
    }
    for (int tick = 0; tick < 100; tick++) check(qg_crowd_update(crowd, 0.0625f, &err));
    qg_crowd_agents agents = QG_CROWD_AGENTS_INIT;
    check(qg_crowd_get_agents(crowd, &agents, &err));
    write_file("crowd.bin", agents.positions, sizeof(qg_vec3), agents.count);
    qg_crowd_destroy(crowd);
}

int main(void) {
    qg_mesh *mesh = bake();
    qg_world *world;
    check(qg_world_create(mesh, &world, &err));
    write_path("path.bin", world);
    write_crowd(world);

    qg_obstacle box = QG_OBSTACLE_INIT;
    box.id = 7, box.shape = QG_OBSTACLE_BOX, box.position = (qg_vec3){20, 0, 11};
    box.size_x = 4, box.size_z = 6, box.height = 9;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &box, change.obstacle_count = 1;
    qg_rebuilder *rebuilder;
    check(qg_rebuilder_create(mesh, NULL, &rebuilder, &err));
    check(qg_rebuild(rebuilder, world, &change, &err));
    write_path("around.bin", world);
    qg_rebuilder_destroy(rebuilder);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return 0;
}
