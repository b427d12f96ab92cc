/* version_2.qgnav was written by Qinggong 1.1, and is never to be written again: every later
 * library must load it, find the same paths across it and rebuild it. Its level was baked with its
 * spans kept, a seed, and the moves `hop`, `soar` and `scale`:
 *
 *        -8    -3                   8        18     23   x
 *     -5  +-----#-------------------+
 *         |     #   /ramp\  <crate> |        +------+
 *      0  |    door                 |        | isle |
 *         |     #   [house]  [box]  |        +------+
 *      5  +-----#-------------------+
 *
 * The door is 0.95 m wide, and has a volume. The crate is an obstacle, and the box is 1 m wide. A
 * zip line with a via point leads from the isle to the house's roof.
 *
 * version_2.world is a world of that mesh, in which the door is shut, a wagon stands west of the
 * wall, and a teleport leads from there to the yard. version_2.follower was saved in that world,
 * in the middle of a soar to the isle. */
#include "frozen_file.h"
#include "support/testing.h"

#include <stdio.h>

enum { CRATE = 1, DOOR_ID = 8, VERSION_AT = 8, MOST_BYTES = 1 << 18 };

#define WALK QG_MOVE_BIT(QG_MOVE_WALK)
#define HOP QG_MOVE_BIT(QG_MOVE_USER)
#define SOAR QG_MOVE_BIT(QG_MOVE_USER + 1)
#define SCALE QG_MOVE_BIT(QG_MOVE_USER + 2)
#define ZIP_LINE QG_MOVE_BIT(QG_MOVE_USER + 5)

static const char *mesh_path, *world_path, *follower_path;
static const qg_vec3 yard = {-1, 0, 0}, west = {-6, 0, -2}, isle = {21, 0, 0}, roof = {1.5f, 4, 3};

/* The caller frees the bytes. */
static saved read_whole(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    saved s = {.bytes = malloc(MOST_BYTES)};
    s.size = fread(s.bytes, 1, MOST_BYTES, file);
    assert_int_equal(fclose(file), 0);
    return s;
}

static void it_loads_with_its_figures_and_its_moves(void **state) {
    (void)state;
    const saved file = read_whole(mesh_path);
    assert_int_equal(file.bytes[VERSION_AT], 2);
    free(file.bytes);
    const game g = start_game(qg_mesh_load_file, mesh_path);
    const qg_mesh_info info = info_of(g.mesh);
    assert_true(info.tiles == 4 && info.islands == 5 && info.links == 63);
    assert_true(info.polygons == 33 && info.sealed_polygons == 1 && info.pruned_polygons == 0);
    assert_near(info.area, 111.260, 1e-3);
    qg_settings settings = QG_SETTINGS_INIT;
    assert_int_equal(qg_mesh_get_settings(g.mesh, &settings, NULL), QG_OK);
    assert_int_equal(settings.move_count, 3);
    assert_string_equal(settings.moves[1].name, "soar");
    assert_true(settings.moves[1].reach == 14 && settings.moves[1].penalty == 9);
    assert_true(settings.moves[2].type == QG_TYPE_CLIMB && settings.moves[2].speed == 1.5f);
    const qg_polygon_info door = polygon_at(g.mesh, (qg_vec3){-3.1f, 0, 0});
    assert_true(door.area == 3 && door.flags == 0x11 && door.user_id == DOOR_ID);
    stop_game(g);
}

static void assert_paths_are_unchanged(game g) {
    assert_int_equal(moves_in_game(g, yard, west), WALK);
    assert_int_equal(moves_in_game(g, yard, (qg_vec3){5, 1, 3}), WALK | HOP);
    assert_int_equal(moves_in_game(g, yard, isle), WALK | SOAR);
    assert_int_equal(moves_in_game(g, yard, roof), WALK | SCALE);
    assert_int_equal(moves_in_game(g, yard, (qg_vec3){1.5f, 0, 3}), 0); /* in the house */
    assert_true(moves_in_game(g, isle, roof) & ZIP_LINE);
    qg_crossing zip_line = QG_CROSSING_INIT;
    assert_true(qg_path_crossing(g.query, 1, &zip_line));
    assert_true(zip_line.user_id == 9 && zip_line.speed == 6);
    assert_near(zip_line.apex.y, 9, 0.01);
}

static void it_has_its_paths_whole_or_streamed(void **state) {
    (void)state;
    game g = start_game(qg_mesh_load_file, mesh_path);
    assert_paths_are_unchanged(g);
    stop_game(g);
    g = start_game(qg_mesh_open_file, mesh_path);
    assert_int_equal(qg_world_load(g.world, (qg_vec3){-20, 0, -20}, (qg_vec3){50, 0, 20}, NULL),
                     QG_OK);
    assert_paths_are_unchanged(g);
    stop_game(g);
}

/* A post at the origin is in all four tiles, so the door and the box are made again. */
static void it_rebuilds_its_fine_cells_from_its_kept_spans(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, mesh_path);
    qg_obstacle post = QG_OBSTACLE_INIT;
    post.id = 2;
    post.radius = 0.1f;
    post.height = 1;
    const uint32_t removed = CRATE;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &post;
    change.removed = &removed;
    change.obstacle_count = change.removed_count = 1;
    qg_rebuilder *rebuilder;
    assert_int_equal(qg_rebuilder_create(g.mesh, NULL, &rebuilder, NULL), QG_OK);
    assert_int_equal(qg_rebuild(rebuilder, g.world, &change, NULL), QG_OK);
    assert_paths_are_unchanged(g);
    assert_int_equal(moves_in_game(g, yard, (qg_vec3){6, 0, -3}), WALK);
    qg_rebuilder_destroy(rebuilder);
    stop_game(g);
}

static void its_saved_world_and_follower_go_on(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, mesh_path);
    const saved world = read_whole(world_path), walker = read_whole(follower_path);
    assert_int_equal(qg_world_restore(g.world, world.bytes, world.size, NULL), QG_OK);
    assert_int_equal(moves_in_game(g, yard, west), 0);
    assert_int_equal(moves_in_game(g, west, yard) | WALK, WALK | QG_MOVE_BIT(QG_MOVE_TELEPORT));
    assert_int_equal(moves_in_game(g, west, (qg_vec3){-6, 1.2f, 3}), WALK | HOP);

    qg_follower *follower;
    qg_follow_state now = QG_FOLLOW_STATE_INIT;
    assert_int_equal(qg_follower_load(g.query, walker.bytes, walker.size, NULL, &follower, NULL),
                     QG_OK);
    for (int tick = 0; tick < 200; tick++) {
        assert_int_equal(qg_follower_update(follower, g.query, 4, 0.05f, &now, NULL), QG_OK);
        if (tick == 0) assert_true(now.spot.position.x > 12 && now.spot.position.y > 1);
    }
    assert_near(now.spot.position.x, isle.x, 0.2);
    qg_follower_destroy(follower);
    free(world.bytes);
    free(walker.bytes);
    stop_game(g);
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    mesh_path = argv[1];
    world_path = argv[2];
    follower_path = argv[3];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_with_its_figures_and_its_moves),
        cmocka_unit_test(it_has_its_paths_whole_or_streamed),
        cmocka_unit_test(it_rebuilds_its_fine_cells_from_its_kept_spans),
        cmocka_unit_test(its_saved_world_and_follower_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
