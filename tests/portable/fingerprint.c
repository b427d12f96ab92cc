/* fingerprint.c: prints hashes of every bit of bakes, paths, queries, followers and crowds, on any
 * OBJ files given and on levels of its own. `tools/run platforms` compares what each platform
 * prints.
 */
#include "qinggong/qinggong.h"
#include "support/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIPS = 200, FOLLOWED_TRIPS = 20, CROWD_SIZE = 80, TICKS = 400, MUD = 1 };

static uint64_t hash; /* FNV-1a, of all since the last report */
static size_t hashed_bytes;
static qg_error err;

static void require_ok(qg_status status) {
    if (status == QG_OK) return;
    (void)fprintf(stderr, "%s\n", err.message);
    exit(EXIT_FAILURE);
}

static bool add_bytes(void *user, const void *bytes, size_t size) {
    (void)user;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    hashed_bytes += size;
    return true;
}

/* For values with no padding and no pointers. */
#define ADD(value) add_bytes(NULL, &(value), sizeof(value))

static void report(const char *what) {
    printf("%-10s %9zu bytes %016" PRIx64 "\n", what, hashed_bytes, hash);
    if (hashed_bytes == 0) exit(EXIT_FAILURE);
    hash = hashed_bytes = 0;
}

/* Blocks at all angles, a pit, a slanted ramp and a spiral, across the corner of four tiles. */
static void build_town(qg_scene *scene) {
    qg_random random = {1};
    qg_scene_plane(scene, -22, -22, 22, 9, 0);
    qg_scene_plane(scene, -22, 12, 22, 22, 0.3f);
    qg_scene_ramp(scene, -20, -4, -12, 0, 0, 2.8f);
    qg_scene_slab(scene, -12, -8, -4, 4, 2.8f);
    qg_scene_spiral(scene, 1, 4, 4, 1.5f);
    qg_scene_rotate(scene, 0, 17);
    for (int i = 0; i < 18; i++) {
        const size_t first = scene->triangle_count;
        qg_vec3 size, place = {0};
        size.x = qg_random_between(&random, 1, 7);
        size.y = qg_random_between(&random, 1, 8);
        size.z = qg_random_between(&random, 1, 4);
        place.x = qg_random_between(&random, -18, 18);
        place.z = qg_random_between(&random, -18, 18);
        qg_scene_box(scene, (qg_vec3){0}, size);
        qg_scene_rotate(scene, first, qg_random_between(&random, 0, 180));
        qg_scene_shift(scene, first, place);
    }
}

static void add_face(qg_scene *scene, const qg_vec3 *vertices, size_t count, char *indices) {
    qg_vec3 fan[3];
    size_t corners = 0;
    for (char *word = strtok(indices, " \r\n"); word; word = strtok(NULL, " \r\n"), corners++) {
        const size_t index = strtoul(word, NULL, 10) - 1;
        if (index >= count) exit(EXIT_FAILURE);
        fan[corners < 2 ? corners : 2] = vertices[index];
        if (corners < 2) continue;
        qg_scene_triangle(scene, fan[0], fan[1], fan[2]);
        fan[1] = fan[2];
    }
}

/* Plain OBJ only: the real importer is not built for other platforms. */
static void read_level(qg_scene *scene, const char *path) {
    enum { MOST_VERTICES = 1 << 20 };
    static qg_vec3 vertices[MOST_VERTICES];
    size_t count = 0;
    FILE *file = fopen(path, "rb");
    if (!file) exit(EXIT_FAILURE);
    for (char line[1024]; fgets(line, sizeof line, file);) {
        char *rest = line + 2;
        if (strncmp(line, "f ", 2) == 0) add_face(scene, vertices, count, rest);
        if (strncmp(line, "v ", 2) != 0 || count == MOST_VERTICES) continue;
        vertices[count].x = (float)strtod(rest, &rest);
        vertices[count].y = (float)strtod(rest, &rest);
        vertices[count++].z = (float)strtod(rest, &rest);
    }
    (void)fclose(file);
}

static qg_mesh *bake(qg_input input, const qg_settings *settings) {
    const float outline[] = {-9.1f, -15.3f, 8.7f, -12.2f, 3.3f, 6.9f};
    const qg_volume mud = {
        .outline = outline, .corner_count = 3, .bottom = -1, .top = 1, .surface = {.area = MUD}};
    input.volumes = &mud;
    input.volume_count = 1;
    qg_mesh *mesh;
    require_ok(qg_bake(&input, settings, NULL, &mesh, &err));
    require_ok(qg_mesh_save(mesh, add_bytes, NULL, &err));
    report("bake");
    return mesh;
}

static qg_spot random_spot(qg_query *query, uint64_t *seed) {
    qg_spot spot;
    require_ok(qg_random_point(query, NULL, seed, &spot, &err));
    return spot;
}

static void find_paths(qg_query *query) {
    qg_filter filters[2];
    for (int i = 0; i < 2; i++) qg_filter_init(&filters[i], sizeof filters[i]);
    filters[1].jump_height = 1.3f;
    filters[1].area_cost[MUD] = 2.7f;
    uint64_t seed = 2;
    for (int trip = 0; trip < TRIPS; trip++) {
        const qg_spot start = random_spot(query, &seed), goal = random_spot(query, &seed);
        qg_path path = QG_PATH_INIT;
        require_ok(
            qg_find_path(query, start.position, goal.position, &filters[trip % 2], &path, &err));
        ADD(path.status), ADD(path.length), ADD(path.cost), ADD(path.steps);
        for (size_t i = 0; i < path.point_count; i++) {
            qg_crossing crossing = QG_CROSSING_INIT;
            ADD(path.points[i]);
            if (!qg_path_crossing(query, i, &crossing)) continue;
            ADD(crossing.move), ADD(crossing.length), ADD(crossing.apex), ADD(crossing.normal);
            for (uint32_t k = 0; k < crossing.point_count; k++) ADD(crossing.points[k]);
        }
    }
    report("paths");
}

static void run_spatial_queries(qg_query *query) {
    uint64_t seed = 3;
    for (int trip = 0; trip < TRIPS; trip++) {
        const qg_spot a = random_spot(query, &seed), b = random_spot(query, &seed);
        const qg_vec3 anywhere = {a.position.x, b.position.y, b.position.z};
        qg_spot spots[3];
        qg_ray_hit hit = QG_RAY_HIT_INIT;
        qg_safe_place place = QG_SAFE_PLACE_INIT;
        qg_wall wall;
        require_ok(qg_nearest_point(query, anywhere, NULL, &spots[0], &err));
        require_ok(qg_move_along_surface(query, a, b.position, NULL, &spots[1], &err));
        require_ok(qg_random_point_near(query, a, 6, NULL, &seed, &spots[2], &err));
        require_ok(qg_raycast(query, a, b.position, NULL, &hit, &err));
        require_ok(qg_find_safe_place(query, anywhere, &a.position, NULL, &place, &err));
        require_ok(qg_nearest_wall(query, a, 5, NULL, &wall, &err));
        for (int i = 0; i < 3; i++) ADD(spots[i].polygon), ADD(spots[i].position);
        ADD(hit.end.position), ADD(hit.fraction), ADD(hit.normal), ADD(place.spot.position);
        if (wall.polygon) ADD(wall.nearest), ADD(wall.normal), ADD(wall.distance);
    }
    report("ground");
}

static void follow(const qg_world *world, qg_query *query, uint32_t trip, uint64_t *seed) {
    const float speed = 4.3f, seconds = 1.0f / 30;
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.seed = trip;
    qg_follower *follower;
    qg_vec3 feet = random_spot(query, seed).position;
    require_ok(qg_follower_create(world, &settings, &follower, &err));
    require_ok(qg_follower_place(follower, query, feet, &err));
    require_ok(qg_follower_set_goal(follower, random_spot(query, seed).position, &err));
    for (int tick = 0; tick < TICKS; tick++) {
        qg_follow_state s = QG_FOLLOW_STATE_INIT;
        require_ok(trip % 2 ? qg_follower_steer(follower, query, feet, speed, seconds, &s, &err)
                            : qg_follower_update(follower, query, speed, seconds, &s, &err));
        ADD(s.status), ADD(s.events), ADD(s.spot.position), ADD(s.velocity), ADD(s.progress);
        ADD(s.distance_left), ADD(s.seconds_left);
        feet = s.spot.position;
        feet.x += s.velocity.x * seconds;
        feet.z += s.velocity.z * seconds;
    }
    qg_follower_destroy(follower);
}

/* Half of the agents have a goal of their own, and the rest share one. */
static void walk_crowd(const qg_world *world, qg_query *query) {
    uint64_t seed = 5;
    qg_crowd *crowd;
    require_ok(qg_crowd_create(world, NULL, &crowd, &err));
    const qg_vec3 meeting = random_spot(query, &seed).position;
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        qg_agent_settings settings = QG_AGENT_SETTINGS_INIT;
        settings.speed = 1.7f + 0.3f * (float)(i % 7);
        qg_agent_id id;
        require_ok(qg_crowd_add(crowd, random_spot(query, &seed).position, &settings, &id, &err));
        const qg_vec3 own = random_spot(query, &seed).position;
        require_ok(qg_crowd_set_goal(crowd, id, i % 2 ? own : meeting, &err));
    }
    for (int tick = 0; tick < TICKS; tick++) {
        qg_crowd_agents a = QG_CROWD_AGENTS_INIT;
        require_ok(qg_crowd_update(crowd, 0.07f, &err));
        require_ok(qg_crowd_get_agents(crowd, &a, &err));
        for (uint32_t id = 0; id < a.count; id++)
            ADD(a.statuses[id]), ADD(a.positions[id]), ADD(a.velocities[id]), ADD(a.events[id]);
    }
    qg_crowd_destroy(crowd);
    report("crowd");
}

static void exercise_mesh(qg_mesh *mesh) {
    qg_world *world;
    qg_query *query;
    require_ok(qg_world_create(mesh, &world, &err));
    require_ok(qg_query_create(world, &query, &err));
    find_paths(query);
    run_spatial_queries(query);
    uint64_t seed = 4;
    for (uint32_t trip = 0; trip < FOLLOWED_TRIPS; trip++) follow(world, query, trip, &seed);
    report("follower");
    walk_crowd(world, query);
    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
}

/* The level's own hash shows whether a difference began before the library. */
static void fingerprint(const qg_scene *scene, const qg_settings *settings) {
    add_bytes(NULL, scene->corners, 3 * scene->triangle_count * sizeof *scene->corners);
    report("level");
    exercise_mesh(bake(qg_scene_input(scene), settings));
}

/* Rough ground, with voxels beside it and obstacles on it. Nothing lines up with the cells. */
static void fingerprint_terrain(void) {
    enum { SIDE = 24, AREA = SIDE * SIDE, OBSTACLES = 8 };
    qg_random random = {5};
    float heights[AREA];
    uint32_t first[AREA + 1] = {0};
    qg_voxel_span spans[AREA];
    for (uint32_t i = 0; i < AREA; i++) {
        heights[i] = qg_random_between(&random, 0, 0.7f);
        spans[i] = (qg_voxel_span){.top = (int32_t)(i / SIDE / 6 * 7 + i % SIDE / 3)};
        first[i + 1] = i + 1;
    }
    qg_heightmap hills = QG_HEIGHTMAP_INIT;
    hills.columns = hills.rows = SIDE, hills.heights = heights;
    hills.origin = (qg_vec3){-15.1f, 0.3f, -17.7f}, hills.spacing_x = 1.3f, hills.spacing_z = 1.7f;
    qg_voxels steps = QG_VOXELS_INIT;
    steps.columns = steps.rows = SIDE, steps.first = first, steps.spans = spans;
    steps.origin = (qg_vec3){16.3f, 0, -6.1f}, steps.size = 0.47f, steps.height = 0.23f;

    qg_obstacle obstacles[OBSTACLES];
    for (uint32_t i = 0; i < OBSTACLES; i++) {
        qg_obstacle obstacle = QG_OBSTACLE_INIT;
        obstacle.id = i + 1, obstacle.shape = i % 2 ? QG_OBSTACLE_BOX : QG_OBSTACLE_CYLINDER;
        obstacle.position.x = qg_random_between(&random, -12, 12);
        obstacle.position.z = qg_random_between(&random, -12, 12);
        obstacle.turn = qg_random_between(&random, 0, 360);
        obstacle.height = 2.9f, obstacle.radius = 1.7f;
        obstacle.size_x = 2.3f, obstacle.size_z = 4.1f;
        obstacles[i] = obstacle;
    }
    qg_input input = QG_INPUT_INIT;
    input.heightmaps = &hills, input.heightmap_count = 1;
    input.voxels = &steps, input.voxels_count = 1;
    input.obstacles = obstacles, input.obstacle_count = OBSTACLES;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    exercise_mesh(bake(input, &settings));
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        qg_scene level = {0};
        read_level(&level, argv[i]);
        fingerprint(&level, NULL);
        qg_scene_free(&level);
    }
    qg_scene town = {0};
    build_town(&town);
    fingerprint(&town, NULL);
    qg_settings odd = QG_SETTINGS_INIT;
    odd.cell_size = 0.27f, odd.cell_height = 0.13f, odd.radius = 0.33f, odd.slope = 37;
    qg_scene_shift(&town, 0, (qg_vec3){7001.3f, 211.7f, -3003.9f});
    fingerprint(&town, &odd);
    qg_scene_free(&town);
    fingerprint_terrain();
    return EXIT_SUCCESS;
}
