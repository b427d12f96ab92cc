/* A bake's caller can reject or relabel its links. */
#include "rotated_scene.h"

enum { VAULT = QG_MOVE_USER + 2, LADDER = QG_MOVE_USER + 3, GATE_ID = 77 };

static qg_status bake_yard(qg_link_reviewer *review, void *user, qg_mesh **mesh, qg_error *err) {
    qg_scene scene = {0};
    add_ground(&scene);
    add_box(&scene, 2, 8, 0, 1.2, -3, 3);
    add_box(&scene, -9, -4, 0, 9, -3, 3);
    qg_input input = qg_scene_input(&scene);
    input.review_link = review;
    input.user = user;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.flags = QG_BAKE_VALIDATE;
    const qg_status status = qg_bake(&input, NULL, &options, mesh, err);
    qg_scene_free(&scene);
    return status;
}

static bool only_from_the_east(void *user, qg_link_draft *link) {
    (void)user;
    return link->move != QG_MOVE_JUMP_UP || link->left->normal.x > 0.9f;
}

static void a_rejected_link_is_not_made(void **state) {
    (void)state;
    qg_mesh *mesh;
    assert_ok(bake_yard(only_from_the_east, NULL, &mesh, NULL));
    rotated_scene t = {.f = fixture_of(mesh)};
    assert_string_equal(moves_between(&t, at(0, 0, 0), at(5, 1.2, 0), NULL), "jump_up");
    assert_true(first_crossing(&t).from.x > 8);
    assert_string_equal(moves_between(&t, at(5, 1.2, 0), at(0, 0, 0), NULL), "drop");
    assert_true(plan_length(&t.path) < 5.1);
    fixture_free(&t.f);
}

static bool rename_moves(void *user, qg_link_draft *link) {
    (void)user;
    if (link->move == QG_MOVE_JUMP_UP) link->move = VAULT;
    if (link->move == QG_MOVE_CLIMB_DOWN) link->move = LADDER;
    if (link->move == QG_MOVE_DROP) {
        link->user_id = GATE_ID;
        link->cost = 10;
    }
    return true;
}

typedef struct buffer {
    char bytes[1 << 15];
    size_t size;
} buffer;

static bool append(void *user, const void *bytes, size_t size) {
    buffer *b = user;
    assert_true(b->size + size <= sizeof b->bytes);
    memcpy(b->bytes + b->size, bytes, size);
    b->size += size;
    return true;
}

static void a_relabelled_link_keeps_its_track_through_a_file(void **state) {
    (void)state;
    static buffer file;
    qg_mesh *mesh;
    assert_ok(bake_yard(rename_moves, NULL, &mesh, NULL));
    assert_ok(qg_mesh_save(mesh, append, &file, NULL));
    qg_mesh_destroy(mesh);
    assert_ok(qg_mesh_load(file.bytes, file.size, NULL, &mesh, NULL));
    rotated_scene t = {.f = fixture_of(mesh)};
    assert_string_equal(moves_between(&t, at(0, 0, 0), at(5, 1.2, 0), NULL), "user2");
    assert_int_equal(first_crossing(&t).shape, QG_TRACK_PARABOLA);
    assert_string_equal(moves_between(&t, at(-6, 9, 0), at(0, 0, 0), NULL), "user3");
    assert_int_equal(first_crossing(&t).shape, QG_TRACK_CLIMB);
    assert_near(first_crossing(&t).points[0].y, 9, 0.01);
    assert_string_equal(moves_between(&t, at(5, 1.2, 0), at(0, 0, 0), NULL), "drop");
    assert_int_equal(first_crossing(&t).user_id, GATE_ID);
    assert_near(t.path.cost, t.path.length + 10, 0.01);
    assert_ok(qg_world_switch_links(t.f.world, GATE_ID, false, NULL));
    assert_string_equal(moves_between(&t, at(5, 1.2, 0), at(0, 0, 0), NULL), "none");
    fixture_free(&t.f);
}

static bool copy_label(void *user, qg_link_draft *link) {
    const qg_link_draft *label = user;
    link->move = label->move;
    link->cost = label->cost;
    return true;
}

static void an_invalid_label_fails_the_bake(void **state) {
    (void)state;
    qg_link_draft labels[] = {{.move = QG_MOVE_WALK},
                              {.move = QG_MOVE_TELEPORT},
                              {.move = 99},
                              {.move = VAULT, .cost = -1},
                              {.move = VAULT, .cost = NAN}};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        qg_mesh *mesh;
        qg_error error;
        assert_int_equal(bake_yard(copy_label, &labels[i], &mesh, &error), QG_ERR_LINK);
        assert_contains(error.message, "review_link");
        assert_null(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rejected_link_is_not_made),
        cmocka_unit_test(a_relabelled_link_keeps_its_track_through_a_file),
        cmocka_unit_test(an_invalid_label_fails_the_bake)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
