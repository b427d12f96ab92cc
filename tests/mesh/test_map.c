/* Tiles in their places: seams, islands, arcs, and geometry on the joined surface. */
#include "drafts.h"
#include "runtime/mesh/surface.h"
#include "support/testing.h"

static uint32_t portal_count(const qg_tile_instance *instance, uint32_t polygon) {
    const qg_portal_span portals = qg_instance_portals(instance, instance->first_id + polygon);
    return (uint32_t)(portals.end - portals.first);
}

static void a_seam_joins_each_overlap_in_both_directions(void **state) {
    const qg_map *map = &((const qg_mesh *)*state)->map;
    const qg_tile_instance *west = qg_map_instance_at(map, -1, 0),
                           *east = qg_map_instance_at(map, 0, 0);
    assert_non_null(west);
    assert_non_null(east);
    assert_int_equal(portal_count(west, 0), 2);
    for (uint32_t i = 0; i < 2; i++) {
        const qg_portal out = west->portals[i],
                        back = *qg_instance_portals(east, east->first_id + i).first;
        assert_int_equal(out.to, east->first_id + i);
        assert_int_equal(back.to, west->first_id);
        assert_true(out.az == 20 * QG_SUBCELLS * (i + 1) && out.bz == 20 * QG_SUBCELLS * i);
        assert_true(back.az == out.bz && back.bz == out.az);
    }
    assert_null(qg_map_instance_at(map, 0, 1));
}

/* Two tiles meet north to south, with two storeys each, listed in opposite orders. */
static void stacked_floors_join_by_stretch_and_not_by_height(void **state) {
    (void)state;
    draft d[2];
    draft_start(&d[0], 30000, -30000);
    draft_add(&d[0], (rectangle){0, 100, 20, 128, 0, OPEN, QG_SEAM, OPEN, OPEN});
    draft_add(&d[0], (rectangle){0, 100, 20, 128, 3 * METRE, OPEN, QG_SEAM + 1, OPEN, OPEN});
    draft_start(&d[1], 30000, -29999);
    draft_add(&d[1], (rectangle){5, 0, 30, 20, METRE, OPEN, OPEN, OPEN, QG_SEAM + 1});
    draft_add(&d[1], (rectangle){5, 0, 30, 20, 2 * METRE, OPEN, OPEN, OPEN, QG_SEAM});
    qg_mesh *mesh = start_mesh(d, 2, NULL);
    const qg_tile_instance *north = &mesh->map.instances[0], *south = &mesh->map.instances[1];
    assert_int_equal(mesh->map.island_count, 2);
    for (uint32_t p = 0; p < 2; p++) {
        assert_int_equal(portal_count(north, p), 1);
        assert_int_equal(north->portals[p].to, south->first_id + 1 - p);
        assert_true(north->portals[p].ax == 5 * QG_SUBCELLS &&
                    north->portals[p].bx == 20 * QG_SUBCELLS);
    }
    qg_mesh_destroy(mesh);
}

static void edges_that_touch_at_a_corner_do_not_join(void **state) {
    (void)state;
    draft d[2];
    draft_start(&d[0], 0, 0);
    draft_add(&d[0], (rectangle){100, 0, 128, 10, 0, OPEN, OPEN, QG_SEAM, QG_SEAM});
    draft_start(&d[1], 1, 0);
    draft_add(&d[1], (rectangle){0, 10, 20, 20, 0, QG_SEAM, OPEN, OPEN, OPEN});
    qg_mesh *mesh = start_mesh(d, 2, NULL);
    assert_int_equal(portal_count(&mesh->map.instances[0], 0), 0);
    assert_int_equal(mesh->map.island_count, 2);
    qg_mesh_destroy(mesh);
}

/* More strips than a word has bits, apart in their own tile, and all joined by the next one. */
static void pieces_that_meet_in_another_tile_are_one_island(void **state) {
    (void)state;
    enum { STRIPS = 70 };
    draft d[2];
    draft_start(&d[0], 0, 0);
    for (int z = 0; z < STRIPS; z++)
        draft_add(&d[0], (rectangle){100, (uint8_t)z, 128, (uint8_t)(z + 1), 0, OPEN, OPEN, QG_SEAM,
                                     OPEN});
    draft_start(&d[1], 1, 0);
    draft_add(&d[1], (rectangle){0, 0, 20, STRIPS, 0, QG_SEAM, OPEN, OPEN, OPEN});
    qg_mesh *mesh = start_mesh(d, 2, NULL);
    assert_int_equal(mesh->tiles[0]->piece_count, STRIPS);
    assert_int_equal(portal_count(&mesh->map.instances[1], 0), STRIPS);
    assert_int_equal(mesh->map.island_count, 1);
    qg_mesh_destroy(mesh);
}

static void a_wide_link_is_cut_by_the_polygons_under_it(void **state) {
    const qg_tile_instance *instance = &((const qg_mesh *)*state)->map.instances[1];
    for (uint32_t p = 0; p < 2; p++) {
        assert_int_equal(instance->first_arc[p + 1] - instance->first_arc[p], 1);
        const qg_arc arc = instance->arcs[instance->first_arc[p]];
        assert_int_equal(arc.link->kind, QG_MOVE_JUMP_UP);
        assert_int_equal(arc.to, instance->first_id + 2);
        assert_near(arc.low, 0.5 * p, 1e-5);
        assert_near(arc.high, 0.5 * (p + 1), 1e-5);
    }
}

static void a_link_joins_only_a_live_polygon_on_its_own_storey(void **state) {
    (void)state;
    draft d;
    draft_start(&d, 0, 0);
    draft_add(&d, (rectangle){0, 0, 20, 20, 0, OPEN, OPEN, OPEN, OPEN});
    draft_add(&d, (rectangle){30, 0, 50, 20, 0, OPEN, OPEN, OPEN, OPEN});
    draft_add(&d, (rectangle){30, 0, 50, 20, 3 * METRE, OPEN, OPEN, OPEN, OPEN});
    d.links[0] = link_along_x(QG_MOVE_JUMP_UP, 20, 0, 30, 3 * METRE, 5, 15);
    d.links[1] = link_along_x(QG_MOVE_LEAP, 20, 0, 30, 0, 5, 15);
    d.links[2] = link_along_x(QG_MOVE_LEAP, 0, 0, -10, 0, 5, 15); /* to a tile that is not there */
    d.tile.link_count = 3;
    qg_mesh *mesh = start_mesh(&d, 1, NULL);
    const qg_tile_instance *instance = mesh->map.instances;
    instance->mask[1] = QG_PRUNED;
    finish_mesh(mesh);
    const uint8_t joined[] = {1, 0, 0};
    assert_memory_equal(instance->joined, joined, sizeof joined);
    assert_int_equal(instance->first_arc[3], 1);
    assert_int_equal(instance->arcs[0].to, 2);
    qg_mesh_destroy(mesh);
}

static void height_follows_the_surface_triangles(void **state) {
    const qg_map *map = &((const qg_mesh *)*state)->map;
    const uint32_t mound = map->instances[1].first_id + 1;
    assert_near(qg_surface_height(map, mound, (qg_point){20, 0, 30}), 5, 1e-9);
    assert_near(qg_surface_height(map, mound, (qg_point){10, 0, 30}), 2.5, 1e-9);
    assert_near(qg_surface_height(map, mound, (qg_point){40, 0, 40}), 0, 1e-9);
}

static void the_nearest_polygon_is_live_and_within_reach(void **state) {
    const qg_map *map = &((const qg_mesh *)*state)->map;
    const uint32_t yard = map->instances[1].first_id, roof = yard + 2;
    qg_point at;
    assert_int_equal(qg_surface_nearest(map, (qg_point){46, 1, 10}, 8, 20, &at), yard);
    assert_near(qg_distance(at, (qg_point){40, 0, 10}), 0, 1e-9);
    assert_int_equal(qg_surface_nearest(map, (qg_point){44, 9, 10}, 8, 20, &at), roof);
    assert_int_equal(qg_surface_nearest(map, (qg_point){45, 0, 10}, 4, 20, &at), QG_NONE);
    assert_int_equal(qg_surface_nearest(map, (qg_point){105, -5, 5}, 4, 20, &at), QG_NONE);
}

static void a_straight_walk_crosses_seams_and_stops_at_an_open_edge(void **state) {
    const qg_map *map = &((const qg_mesh *)*state)->map;
    const uint32_t street = map->instances[0].first_id, yard = map->instances[1].first_id;
    uint32_t id = street;
    assert_near(qg_surface_walk(map, &id, (qg_point){-10, 0, 10}, (qg_point){30, 0, 30}), 1, 0);
    assert_int_equal(id, yard + 1);
    id = street;
    assert_near(qg_surface_walk(map, &id, (qg_point){-10, 0, 10}, (qg_point){90, 0, 10}), 0.5,
                1e-9);
    assert_int_equal(id, yard);
}

static int make_sample(void **state) {
    *state = sample_mesh(NULL);
    return 0;
}

static int free_sample(void **state) {
    qg_mesh_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seam_joins_each_overlap_in_both_directions),
        cmocka_unit_test(stacked_floors_join_by_stretch_and_not_by_height),
        cmocka_unit_test(edges_that_touch_at_a_corner_do_not_join),
        cmocka_unit_test(pieces_that_meet_in_another_tile_are_one_island),
        cmocka_unit_test(a_wide_link_is_cut_by_the_polygons_under_it),
        cmocka_unit_test(a_link_joins_only_a_live_polygon_on_its_own_storey),
        cmocka_unit_test(height_follows_the_surface_triangles),
        cmocka_unit_test(the_nearest_polygon_is_live_and_within_reach),
        cmocka_unit_test(a_straight_walk_crosses_seams_and_stops_at_an_open_edge),
    };
    return cmocka_run_group_tests(tests, make_sample, free_sample);
}
