/* A mesh as the public API describes it, and links placed on it by hand. */
#include "drafts.h"
#include "runtime/mesh/hand_link.h"
#include "support/testing.h"

typedef struct sample {
    qg_mesh *mesh;
    qg_world *world;
} sample;

static void the_figures_leave_out_what_is_sealed(void **state) {
    const sample *s = *state;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_get_info(s->mesh, &info, NULL), QG_OK);
    assert_true(info.tiles == 2 && info.polygons == 4 && info.sealed_polygons == 1);
    assert_true(info.islands == 2 && info.links == 3 && info.links_by_kind[QG_MOVE_DROP] == 1);
    assert_int_equal(info.file_bytes, saved(s->mesh).size);
    assert_near(info.area, (64 + 40 + 30) * 40 * 0.2 * 0.2, 1e-6);
    assert_near(info.low.x, -12.8, 1e-5);
    assert_near(info.high.x, 16, 1e-5);
    assert_near(info.high.y, 2, 1e-5);
}

static void polygons_are_listed_with_their_attributes_and_open_edges(void **state) {
    const sample *s = *state;
    const uint32_t open_edges[] = {0xb, 0xc, 0x6, 0xf}; /* street, yard, mound, roof */
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    qg_polygon_id polygon = 0;
    for (int i = 0; i < 4; i++) {
        polygon = qg_next_polygon(s->world, polygon);
        assert_true(qg_polygon_get_info(s->world, polygon, &info));
        assert_int_equal(info.open_edges, open_edges[i]);
    }
    assert_true(info.user_id == SAMPLE_ROOF_ID && info.flags == 0x8001 && info.area == 5);
    assert_int_equal(qg_next_polygon(s->world, polygon), 0);
}

static void links_are_listed_with_their_moves(void **state) {
    const sample *s = *state;
    const qg_move moves[] = {QG_MOVE_JUMP_UP, QG_MOVE_DROP, QG_MOVE_TELEPORT};
    qg_crossing crossing = QG_CROSSING_INIT;
    qg_link_id link = 0;
    for (int i = 0; i < 3; i++) {
        link = qg_next_link(s->world, link);
        assert_true(qg_link_crossing(s->world, link, 0.5f, &crossing));
        assert_int_equal(crossing.move, moves[i]);
        assert_int_equal(crossing.link, link);
    }
    assert_int_equal(crossing.user_id, SAMPLE_TELEPORT_ID);
    assert_int_equal(qg_next_link(s->world, link), 0);
}

static void a_handle_that_names_nothing_does_no_harm(void **state) {
    const sample *s = *state;
    const uint64_t handles[] = {0, 9, 1000, (uint64_t)9 << 32 | 1, UINT64_MAX};
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    qg_crossing crossing = QG_CROSSING_INIT;
    qg_vec3 corners[3];
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        assert_false(qg_polygon_get_info(s->world, handles[i], &info));
        assert_false(qg_polygon_triangle(s->world, handles[i], 0, corners));
        assert_false(qg_link_crossing(s->world, handles[i], 0, &crossing));
    }
    assert_false(qg_polygon_triangle(s->world, qg_next_polygon(s->world, 0), 2, corners));
    assert_false(qg_link_crossing(s->world, qg_next_link(s->world, 0), NAN, &crossing));
}

static const qg_hand_link ladder = {.from = {{8.5f, 0.3f, 1}, {8.5f, 0.3f, 2}},
                                    .to = {{11, 2.5f, 1}, {11, 2.5f, 2}},
                                    .move = QG_MOVE_USER + 3,
                                    .user_id = 42,
                                    .two_way = 1};

static void a_two_way_link_is_moved_onto_the_mesh_and_mirrored(void **state) {
    const sample *s = *state;
    qg_link placed[2];
    assert_int_equal(qg_hand_link_place(&s->mesh->map, &ladder, 0, placed, NULL), QG_OK);
    const qg_fixed foot = {40 * QG_SUBCELLS, 0, 5 * QG_SUBCELLS};
    assert_memory_equal(&placed[0].from[0], &foot, sizeof foot);
    assert_memory_equal(&placed[1].to[1], &foot, sizeof foot);
    assert_int_equal(placed[0].to[0].y, 2 * METRE);
    assert_int_equal(placed[1].kind, ladder.move);
}

static void assert_link_refused(const sample *s, qg_hand_link *link, const char *words) {
    qg_link placed[2];
    qg_error err;
    assert_int_equal(qg_hand_link_place(&s->mesh->map, link, 6, placed, &err), QG_ERR_LINK);
    assert_int_equal(err.item, 6);
    assert_contains(err.message, "link 42");
    assert_contains(err.message, words);
    *link = ladder;
}

static void a_bad_hand_placed_link_is_refused_by_its_id(void **state) {
    qg_hand_link link = ladder;
    link.to[1].y = 30;
    assert_link_refused(*state, &link, "off the mesh");
    link.from[0].x = NAN;
    assert_link_refused(*state, &link, "off the mesh");
    link.move = QG_MOVE_LEAP;
    assert_link_refused(*state, &link, "kind");
    link.cost = -1;
    assert_link_refused(*state, &link, "cost");
}

static int make_sample(void **state) {
    static sample s;
    s.mesh = sample_mesh(NULL);
    *state = &s;
    return qg_world_create(s.mesh, &s.world, NULL);
}

static int free_sample(void **state) {
    sample *s = *state;
    qg_world_destroy(s->world);
    qg_mesh_destroy(s->mesh);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_leave_out_what_is_sealed),
        cmocka_unit_test(polygons_are_listed_with_their_attributes_and_open_edges),
        cmocka_unit_test(links_are_listed_with_their_moves),
        cmocka_unit_test(a_handle_that_names_nothing_does_no_harm),
        cmocka_unit_test(a_two_way_link_is_moved_onto_the_mesh_and_mirrored),
        cmocka_unit_test(a_bad_hand_placed_link_is_refused_by_its_id),
    };
    return cmocka_run_group_tests(tests, make_sample, free_sample);
}
