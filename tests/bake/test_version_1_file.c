/* version_1.qgnav was written by Qinggong 1.0, and is never to be written again: every later
 * library must load it, find the same paths across it and rebuild it. It has every section that a
 * mesh can have. Its level, baked at the defaults with its spans kept:
 *
 *        -12                        10  13       22      40     46   x
 *     -8  +--------------------------+
 *         | [glass] /mound\    ~pond~|      The pond is a volume, and the crate an obstacle. The
 *      1  |                          |  +--------+       +------+
 *         | [tower]  [house] <crate> |  |  bank  |       | isle |
 *      8  +--------------------------+  +--------+       +------+
 *      z    A reviewer labelled the leaps. A teleport joins the bank and the isle, and a wide link
 * of a user kind leads from the isle to the west. */
#include "frozen_file.h"
#include "support/testing.h"

enum { CRATE = 1, LEAP_ID = 5, POND_ID = 8, VERSION_AT = 8 };

static const char *file_path;
static const qg_vec3 yard = {0, 0, 0}, bank = {17, 0, 4}, isle = {44, 0, 4}, crate = {6, 0, 4};

#define WALK QG_MOVE_BIT(QG_MOVE_WALK)
#define LEAP QG_MOVE_BIT(QG_MOVE_LEAP)
#define JUMP QG_MOVE_BIT(QG_MOVE_JUMP_UP)

static void it_loads_with_its_figures_and_saves_as_version_2(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, file_path);
    const qg_mesh_info info = info_of(g.mesh);
    assert_true(info.tiles == 5 && info.islands == 6);
    assert_true(info.polygons == 31 && info.sealed_polygons == 4 && info.pruned_polygons == 1);
    assert_true(info.links == 33 && info.links_by_kind[QG_MOVE_USER + 2] == 1);
    assert_near(info.area, 339.6, 1e-6);
    saved again = {0};
    assert_int_equal(qg_mesh_save(g.mesh, file_append, &again, NULL), QG_OK);
    assert_int_equal(again.bytes[VERSION_AT], 2);
    qg_mesh *migrated;
    assert_int_equal(qg_mesh_load(again.bytes, again.size, NULL, &migrated, NULL), QG_OK);
    assert_true(same_bytes(g.mesh, migrated));
    const qg_mesh_info after = info_of(migrated);
    assert_true(after.polygons == info.polygons && after.links == info.links);
    /* The mark of a mesh of whole cells is the library's own, and stays out of the settings. */
    qg_settings settings = QG_SETTINGS_INIT;
    assert_int_equal(qg_mesh_get_settings(migrated, &settings, NULL), QG_OK);
    assert_int_equal(settings.flags, QG_KEEP_SPANS);
    qg_mesh_destroy(migrated);
    free(again.bytes);
    stop_game(g);
}

static void assert_paths_are_unchanged(game g) {
    assert_int_equal(moves_in_game(g, yard, bank), WALK | LEAP);
    assert_int_equal(moves_in_game(g, yard, isle), WALK | LEAP | QG_MOVE_BIT(QG_MOVE_TELEPORT));
    assert_int_equal(moves_in_game(g, yard, (qg_vec3){6, 1, 4}), WALK | JUMP);
    assert_true(moves_in_game(g, yard, (qg_vec3){-8.5f, 8, 3.5f}) & QG_MOVE_BIT(QG_MOVE_CLIMB_UP));
    assert_int_equal(moves_in_game(g, yard, (qg_vec3){0, 0, 5}), 0); /* in the house */
}

static void it_has_its_paths_and_its_attributes(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, file_path);
    assert_paths_are_unchanged(g);
    const qg_polygon_info pond = polygon_at(g.mesh, (qg_vec3){6, 0, -4});
    assert_true(pond.area == 3 && pond.flags == 0x11 && pond.user_id == POND_ID);
    assert_near(height_above(g.mesh, (qg_vec3){-3, 0.7f, -4.5f}), 0, 0.15);
    uint32_t labelled = 0;
    for (qg_link_id id = qg_next_link(g.world, 0); id; id = qg_next_link(g.world, id)) {
        qg_crossing crossing = QG_CROSSING_INIT;
        assert_true(qg_link_crossing(g.world, id, 0.5f, &crossing));
        labelled += crossing.user_id == LEAP_ID;
    }
    assert_int_equal(labelled, 6);
    stop_game(g);
}

/* It kept no volumes, so the pond's polygons stand in for the pond's. */
static void its_switched_off_polygons_close_a_link_through_them(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, file_path);
    const qg_vec3 west = {1.5f, 0, -4}, east = {9.4f, 0, -4};
    const qg_hand_link rope = {.from = {west, west}, .to = {east, east}, .move = QG_MOVE_USER};
    assert_int_equal(qg_world_add_link(g.world, &rope, sizeof rope, NULL, NULL), QG_OK);
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    filter.move_factor[QG_MOVE_USER] = 0;
    for (int on = 1; on >= 0; on--) {
        qg_path path = QG_PATH_INIT;
        assert_int_equal(qg_world_switch_polygons(g.world, POND_ID, on, NULL), QG_OK);
        assert_int_equal(qg_find_path(g.query, west, east, &filter, &path, NULL), QG_OK);
        assert_int_equal(path.cost < 1, on);
    }
    stop_game(g);
}

static void it_streams(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_open_file, file_path);
    assert_int_equal(qg_world_load(g.world, (qg_vec3){-20, 0, -20}, (qg_vec3){50, 0, 20}, NULL),
                     QG_OK);
    assert_paths_are_unchanged(g);
    stop_game(g);
}

/* A wagon comes to stand by the house, so that the tiles on both sides of it are made again. */
static void it_rebuilds_from_its_kept_spans(void **state) {
    (void)state;
    const game g = start_game(qg_mesh_load_file, file_path);
    qg_obstacle wagon = QG_OBSTACLE_INIT;
    wagon.id = 2;
    wagon.position = (qg_vec3){0, 0, 0.5f};
    wagon.radius = wagon.height = 1.5f;
    const uint32_t removed = CRATE;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &wagon;
    change.removed = &removed;
    change.obstacle_count = change.removed_count = 1;
    qg_rebuilder *rebuilder;
    qg_error err;
    assert_int_equal(qg_rebuilder_create(g.mesh, NULL, &rebuilder, NULL), QG_OK);
    if (qg_rebuild(rebuilder, g.world, &change, &err) != QG_OK) fail_msg("%s", err.message);
    const qg_vec3 pond = {6, 0, -4};
    assert_int_equal(moves_in_game(g, pond, crate), WALK);
    assert_int_equal(moves_in_game(g, pond, (qg_vec3){0, 1.5f, 0.5f}), WALK | JUMP);
    assert_int_equal(moves_in_game(g, pond, isle), WALK | LEAP | QG_MOVE_BIT(QG_MOVE_TELEPORT));
    assert_int_equal(moves_in_game(g, pond, (qg_vec3){0, 0, 5}), 0);
    qg_rebuilder_destroy(rebuilder);
    stop_game(g);
}

int main(int argc, char **argv) {
    file_path = argc > 1 ? argv[1] : "version_1.qgnav";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_with_its_figures_and_saves_as_version_2),
        cmocka_unit_test(it_has_its_paths_and_its_attributes),
        cmocka_unit_test(its_switched_off_polygons_close_a_link_through_them),
        cmocka_unit_test(it_streams),
        cmocka_unit_test(it_rebuilds_from_its_kept_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
