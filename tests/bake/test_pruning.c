/* test_pruning.c: checks that a bake keeps only what its seeds can reach, and drops small
 * islands. */
#include "fixture.h"
#include "runtime/mesh/edge_gap.h"
#include "runtime/world/mesh.h"
#include "support/testing.h"

enum { STREET = 1, CRATE = 2, PIT = 4, ISLAND = 8, PLACES = 4 };
static const qg_vec3 places[PLACES] = {{-6, 0, 1}, {0, 1, 0}, {10, -5, 1}, {60, 0, 1}};

/* The crate can be jumped on and off, and the pit dropped into but not left. */
static qg_mesh *bake_town(qg_settings settings, const qg_vec3 *seeds, size_t seed_count,
                          const qg_hand_link *link) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -8, -4, 6, 4, 0);
    qg_scene_box(&scene, (qg_vec3){-1, 0, -1}, (qg_vec3){1, 1, 1});
    qg_scene_plane(&scene, 6, -4, 14, 4, -5);
    qg_scene_plane(&scene, 57, -3, 63, 3, 0);
    qg_input input = qg_scene_input(&scene);
    input.seeds = seeds;
    input.seed_count = seed_count;
    input.links = link;
    input.link_count = link != NULL;
    qg_mesh *mesh = bake_input(&input, &settings);
    qg_scene_free(&scene);
    return mesh;
}

/* Which places have floor. Frees the mesh. */
static uint32_t kept(qg_mesh *mesh) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < PLACES; i++) found |= (uint32_t)has_floor(mesh, places[i]) << i;
    qg_mesh_destroy(mesh);
    return found;
}

static qg_settings jumping(void) {
    return (qg_settings)QG_SETTINGS_INIT;
}

static void nothing_is_pruned_unless_asked(void **state) {
    (void)state;
    assert_int_equal(kept(bake_town(walking_settings(), NULL, 0, NULL)),
                     STREET | CRATE | PIT | ISLAND);
}

static void each_seed_keeps_what_a_walk_reaches(void **state) {
    (void)state;
    assert_int_equal(kept(bake_town(walking_settings(), places, 1, NULL)), STREET);
    assert_int_equal(kept(bake_town(walking_settings(), places + 2, 2, NULL)), PIT | ISLAND);
}

static void a_seed_follows_automatic_links_in_their_own_direction(void **state) {
    (void)state;
    assert_int_equal(kept(bake_town(jumping(), places, 1, NULL)), STREET | CRATE | PIT);
    assert_int_equal(kept(bake_town(jumping(), places + 2, 1, NULL)), PIT);
}

static void a_seed_follows_hand_placed_links_in_their_own_direction(void **state) {
    (void)state;
    qg_hand_link link = {.from = {places[2], places[2]},
                         .to = {places[3], places[3]},
                         .move = QG_MOVE_TELEPORT,
                         .user_id = 1};
    assert_int_equal(kept(bake_town(jumping(), places, 1, &link)), STREET | CRATE | PIT | ISLAND);
    assert_int_equal(kept(bake_town(jumping(), places + 3, 1, &link)), ISLAND);
    link.two_way = 1;
    assert_int_equal(kept(bake_town(jumping(), places + 3, 1, &link)), ISLAND | PIT);
}

/* The crate's top has 0.64 square metres of mesh, a quarter in each of four tiles. */
static void an_island_is_dropped_by_its_whole_area_across_tiles(void **state) {
    (void)state;
    qg_settings settings = walking_settings();
    settings.min_island_area = 0.64f;
    assert_int_equal(kept(bake_town(settings, NULL, 0, NULL)), STREET | CRATE | PIT | ISLAND);
    settings.min_island_area = 0.65f;
    assert_int_equal(kept(bake_town(settings, NULL, 0, NULL)), STREET | PIT | ISLAND);
    settings.min_island_area = 30;
    assert_int_equal(kept(bake_town(settings, NULL, 0, NULL)), STREET | PIT);
}

static void pruned_polygons_are_counted_apart_and_lose_their_links(void **state) {
    (void)state;
    qg_mesh *whole = bake_town(jumping(), NULL, 0, NULL);
    qg_mesh *pruned = bake_town(jumping(), places + 2, 1, NULL);
    const qg_mesh_info all = info_of(whole), less = info_of(pruned);
    assert_int_equal(less.polygons + less.pruned_polygons, all.polygons);
    assert_int_equal(less.islands, 1);
    assert_true(all.links > 0);
    assert_int_equal(less.links, 0);
    qg_mesh_destroy(whole);
    qg_mesh_destroy(pruned);
}

/* The scene lies in one tile: a yard, a box with sealed floor in it, and a crate that is too small.
 */
static void only_islands_that_stay_have_the_floor_beyond_their_edges_measured(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 22, 22, 0);
    qg_scene_box(&scene, (qg_vec3){5, 0, 5}, (qg_vec3){11, 3, 11});
    qg_scene_box(&scene, (qg_vec3){15, 0, 15}, (qg_vec3){16.5f, 1, 16.5f});
    const qg_input input = qg_scene_input(&scene);
    qg_settings settings = walking_settings();
    settings.min_island_area = 2;
    qg_mesh *mesh = bake_input(&input, &settings);
    assert_true(info_of(mesh).sealed_polygons > 0 && info_of(mesh).pruned_polygons > 0);
    const qg_tile_instance *instance = &mesh->map.instances[0];
    const qg_tile *tile = instance->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const qg_edge_gap gap =
                qg_gap_beyond(&mesh->map, instance->first_id + p, c - tile->first_corner[p], 0.5);
            assert_int_equal(gap.end != QG_GAP_UNKNOWN,
                             qg_across(tile, c) == QG_OPEN_EDGE &&
                                 instance->mask[tile->piece[p]] == QG_LIVE);
        }
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

static void an_island_that_is_sure_to_be_pruned_has_no_links_stored(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 22, 22, 0);
    qg_scene_box(&scene, (qg_vec3){15, 0, 15}, (qg_vec3){16.5f, 1, 16.5f});
    const qg_input input = qg_scene_input(&scene);
    for (int prunes = 0; prunes < 2; prunes++) {
        qg_settings settings = jumping();
        settings.min_island_area = prunes ? 2 : 0;
        qg_mesh *mesh = bake_input(&input, &settings);
        assert_int_equal(mesh->map.instances[0].tile->link_count == 0, prunes);
        qg_mesh_destroy(mesh);
    }
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_pruned_unless_asked),
        cmocka_unit_test(an_island_that_is_sure_to_be_pruned_has_no_links_stored),
        cmocka_unit_test(each_seed_keeps_what_a_walk_reaches),
        cmocka_unit_test(a_seed_follows_automatic_links_in_their_own_direction),
        cmocka_unit_test(a_seed_follows_hand_placed_links_in_their_own_direction),
        cmocka_unit_test(an_island_is_dropped_by_its_whole_area_across_tiles),
        cmocka_unit_test(pruned_polygons_are_counted_apart_and_lose_their_links),
        cmocka_unit_test(only_islands_that_stay_have_the_floor_beyond_their_edges_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
