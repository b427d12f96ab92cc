/* Errors, structs that can grow, and the names of moves. */
#include "base/error.h"
#include "support/testing.h"

typedef struct versioned_struct {
    uint32_t struct_size, first_edition, second_edition;
} versioned_struct;
enum { FIRST_SIZE = offsetof(versioned_struct, second_edition) };

static void an_error_holds_its_status_item_and_message(void **state) {
    (void)state;
    qg_error err;
    assert_int_equal(QG_FAIL_AT(&err, QG_ERR_INPUT, 7, "vertex %d is bad", 7), QG_ERR_INPUT);
    assert_int_equal(err.status, QG_ERR_INPUT);
    assert_int_equal(err.item, 7);
    qg_prefix_error(&err, "level.obj");
    assert_string_equal(err.message, "level.obj: vertex 7 is bad");
    assert_int_equal(err.item, 7);
}

static void a_long_path_never_crowds_out_the_cause(void **state) {
    (void)state;
    char path[2000] = {0};
    memset(path, 'x', sizeof path - 1);
    qg_error err;
    qg_set_error(&err, QG_ERR_IO, -1, "the disk is full");
    qg_prefix_error(&err, path);
    assert_contains(err.message, "x: the disk is full");
}

static void a_long_path_is_cut_between_utf8_characters(void **state) {
    (void)state;
    const char letter[] = "\xe8\xbd\xbb";
    char path[602] = {0};
    for (size_t i = 0; i < 600; i++) path[i] = letter[i % 3];
    path[600] = 'x';
    qg_error err;
    qg_set_error(&err, QG_ERR_IO, -1, "the disk is full");
    qg_prefix_error(&err, path);
    assert_memory_equal(err.message + strlen("..."), letter, 3);
}

static void fields_that_an_old_caller_lacks_keep_their_defaults(void **state) {
    (void)state;
    const versioned_struct given = {FIRST_SIZE, 1, 2};
    versioned_struct full = {sizeof full, 10, 20};
    assert_int_equal(qg_read_struct(&full, sizeof full, FIRST_SIZE, &given, "it", NULL), QG_OK);
    assert_int_equal(full.struct_size, sizeof full);
    assert_int_equal(full.first_edition, 1);
    assert_int_equal(full.second_edition, 20);
}

static void nothing_is_written_past_an_old_callers_struct(void **state) {
    (void)state;
    versioned_struct given = {FIRST_SIZE, 1, 2};
    const versioned_struct full = {sizeof full, 10, 20};
    assert_int_equal(qg_write_struct(&given, &full, sizeof full, FIRST_SIZE, "it", NULL), QG_OK);
    assert_int_equal(given.struct_size, FIRST_SIZE);
    assert_int_equal(given.first_edition, 10);
    assert_int_equal(given.second_edition, 2);
}

static void every_move_has_a_name_and_nothing_else_does(void **state) {
    (void)state;
    assert_string_equal(qg_move_name(QG_MOVE_WALK), "walk");
    assert_string_equal(qg_move_name(QG_MOVE_CLIMB_DOWN), "climb_down");
    assert_string_equal(qg_move_name(QG_MOVE_TELEPORT), "teleport");
    assert_string_equal(qg_move_name(QG_MOVE_COUNT - 1), "user15");
    assert_null(qg_move_name(QG_MOVE_CLIMB_OVER + 1));
    assert_null(qg_move_name(QG_MOVE_COUNT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_holds_its_status_item_and_message),
        cmocka_unit_test(a_long_path_never_crowds_out_the_cause),
        cmocka_unit_test(a_long_path_is_cut_between_utf8_characters),
        cmocka_unit_test(fields_that_an_old_caller_lacks_keep_their_defaults),
        cmocka_unit_test(nothing_is_written_past_an_old_callers_struct),
        cmocka_unit_test(every_move_has_a_name_and_nothing_else_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
