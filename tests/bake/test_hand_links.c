/* test_hand_links.c: checks hand-placed links (off-mesh links) that are given to a bake. */
#include "fixture.h"
#include "support/testing.h"

typedef struct yards {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    qg_path path;
    qg_error err;
} yards;

/* Two yards 20 m square, each in one tile: from (2, 2), and from (2 + apart, 2). */
static qg_status bake_yards(yards *y, float apart, const qg_hand_link *links, size_t count) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 22, 22, 0);
    qg_scene_plane(&scene, 2 + apart, 2, 22 + apart, 22, 0);
    qg_input input = qg_scene_input(&scene);
    input.links = links;
    input.link_count = count;
    const qg_settings settings = walking_settings();
    *y = (yards){.path = QG_PATH_INIT};
    const qg_status status = qg_bake(&input, &settings, NULL, &y->mesh, &y->err);
    qg_scene_free(&scene);
    if (status != QG_OK) return status;
    assert_int_equal(qg_world_create(y->mesh, &y->world, NULL), QG_OK);
    return qg_query_create(y->world, &y->query, NULL);
}

static void free_yards(yards *y) {
    qg_query_destroy(y->query);
    qg_world_destroy(y->world);
    qg_mesh_destroy(y->mesh);
}

static qg_hand_link teleport(qg_vec3 from, qg_vec3 to, uint32_t user_id) {
    return (qg_hand_link){
        .from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT, .user_id = user_id};
}

/* The link that the trip takes; its `link` is 0 if the trip cannot be made. */
static qg_crossing trip(yards *y, qg_vec3 from, qg_vec3 to) {
    qg_crossing crossing = QG_CROSSING_INIT;
    assert_int_equal(qg_find_path(y->query, from, to, NULL, &y->path, NULL), QG_OK);
    for (size_t leg = 0; y->path.status == QG_PATH_COMPLETE && leg + 1 < y->path.point_count; leg++)
        if (y->path.moves[leg] != QG_MOVE_WALK)
            assert_true(qg_path_crossing(y->query, leg, &crossing));
    return crossing;
}

static const qg_vec3 here = {5, 0, 5}, there = {140, 0, 15};

static void a_link_leads_back_only_if_it_is_two_way(void **state) {
    (void)state;
    qg_hand_link link = teleport((qg_vec3){10, 0, 10}, (qg_vec3){135, 0, 10}, 7);
    for (; link.two_way < 2; link.two_way++) {
        yards y;
        assert_int_equal(bake_yards(&y, 128, &link, 1), QG_OK);
        assert_int_equal(info_of(y.mesh).links_by_kind[QG_MOVE_TELEPORT], 1 + link.two_way);
        assert_int_equal(trip(&y, here, there).user_id, 7);
        assert_int_equal(trip(&y, there, here).user_id, link.two_way ? 7 : 0);
        free_yards(&y);
    }
}

static void a_wide_link_is_crossed_where_it_suits_the_path(void **state) {
    (void)state;
    const qg_hand_link link = {.from = {{20, 0, 4}, {20, 0, 20}},
                               .to = {{132, 0, 4}, {132, 0, 20}},
                               .move = QG_MOVE_USER + 3,
                               .user_id = 7,
                               .two_way = 1};
    yards y;
    assert_int_equal(bake_yards(&y, 128, &link, 1), QG_OK);
    for (int z = 6; z < 20; z += 6) {
        const qg_vec3 west = {10, 0, (float)z}, east = {140, 0, (float)z};
        const qg_crossing out = trip(&y, west, east), back = trip(&y, east, west);
        assert_int_equal(out.move, QG_MOVE_USER + 3);
        assert_near(out.from.z, z, 0.05);
        assert_near(back.to.z, z, 0.05);
    }
    free_yards(&y);
}

static void thousands_of_links_can_start_in_one_polygon(void **state) {
    (void)state;
    enum { SIDE = 70, COUNT = SIDE * SIDE };
    static qg_hand_link links[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t row = i / SIDE;
        const float x = 3 + 0.25f * (float)(i % SIDE), z = 3 + 0.25f * (float)row;
        links[i] = teleport((qg_vec3){x, 0, z}, (qg_vec3){x + 128, 0, z}, i + 1);
    }
    yards y;
    assert_int_equal(bake_yards(&y, 128, links, COUNT), QG_OK);
    assert_int_equal(info_of(y.mesh).links, COUNT);
    for (uint32_t i = 0; i < COUNT; i += 699)
        assert_int_equal(trip(&y, links[i].from[0], links[i].to[0]).user_id, i + 1);
    free_yards(&y);
}

static void a_link_can_span_100_km(void **state) {
    (void)state;
    const qg_hand_link link = teleport(here, (qg_vec3){100106, 0, 10}, 7);
    yards y;
    assert_int_equal(bake_yards(&y, 100096, &link, 1), QG_OK);
    assert_int_equal(info_of(y.mesh).tiles, 2);
    assert_near(trip(&y, here, (qg_vec3){100110, 0, 15}).to.x, 100106, 0.01);
    free_yards(&y);
}

static void an_end_near_the_mesh_is_moved_onto_it(void **state) {
    (void)state;
    const qg_hand_link link = teleport((qg_vec3){2, 1, 10}, there, 7);
    yards y;
    assert_int_equal(bake_yards(&y, 128, &link, 1), QG_OK);
    const qg_crossing crossing = trip(&y, here, there);
    assert_near(crossing.from.x, 2.6, 0.01);
    assert_near(crossing.from.y, 0, 0.01);
    free_yards(&y);
}

static void assert_refused(qg_hand_link bad, const char *reason) {
    const qg_hand_link links[2] = {teleport(here, there, 7), bad};
    yards y;
    assert_int_equal(bake_yards(&y, 128, links, 2), QG_ERR_LINK);
    assert_null(y.mesh);
    assert_int_equal(y.err.item, 1);
    assert_contains(y.err.message, "link 42: ");
    assert_contains(y.err.message, reason);
}

static void a_bad_link_is_reported_by_its_id(void **state) {
    (void)state;
    assert_refused(teleport((qg_vec3){60, 0, 5}, there, 42), "start (60, 0, 5) is off the mesh");
    assert_refused(teleport(here, (qg_vec3){140, 3, 5}, 42), "end (140, 3, 5) is off the mesh");
    assert_refused(teleport(here, (qg_vec3){NAN, 0, 5}, 42), "off the mesh");
    qg_hand_link link = teleport(here, there, 42);
    link.cost = -1;
    assert_refused(link, "cost is -1");
    link.move = QG_MOVE_LEAP;
    assert_refused(link, "move is 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_leads_back_only_if_it_is_two_way),
        cmocka_unit_test(a_wide_link_is_crossed_where_it_suits_the_path),
        cmocka_unit_test(thousands_of_links_can_start_in_one_polygon),
        cmocka_unit_test(a_link_can_span_100_km),
        cmocka_unit_test(an_end_near_the_mesh_is_moved_onto_it),
        cmocka_unit_test(a_bad_link_is_reported_by_its_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
