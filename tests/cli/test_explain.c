/* `qinggong explain`: the answer, in words and as JSON, with names for what is at fault. */
#include "tool.h"

#define EXPLAIN "explain yard.obj "

static void it_names_the_object_that_keeps_the_floor_away(void **state) {
    (void)state;
    assert_contains(succeed(EXPLAIN EAST), "on_mesh");
    const char *answer = succeed(EXPLAIN "-9 0 -9");
    assert_contains(answer, "sealed: ");
    assert_contains(answer, "\"tower\"");
}

static void it_takes_the_flags_of_a_bake(void **state) {
    (void)state;
    assert_contains(succeed(EXPLAIN EAST " " BANK), "connected: a path goes there by leap");
    assert_contains(succeed(EXPLAIN EAST " " BANK " --leap-distance 2"), "too_far: ");
    assert_near(figure(EXPLAIN WEST " " TOWER_TOP " --climb-height 9 --json", "amount"), 1, 0.01);
    const char *answer = succeed(EXPLAIN EAST " " BANK " --surface bank=no-landing");
    assert_contains(answer, "forbidden: ");
    assert_contains(answer, "\"bank\"");
}

static void it_names_a_volume_by_its_line(void **state) {
    (void)state;
    write_text("volumes.txt",
               "# the moat\nno-links bottom -9 top 9 outline 16 -30 17 -30 17 30 16 30\n");
    assert_contains(succeed(EXPLAIN EAST " " BANK " --volumes volumes.txt"), "volumes.txt:2");
}

static void its_json_is_json_whatever_the_names(void **state) {
    (void)state;
    write_text("odd.obj", "o a\"b\\c\nv 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
    write_text("answer.json", "");
    assert_int_equal(run_tool_into("answer.json", "explain odd.obj 2 0 2 --json"), 0);
    expect_json("answer.json", false);
    char *json = read_file("answer.json", NULL);
    assert_contains(json, "\"reason\": \"faces_down\"");
    free(json);
}

static void a_bad_question_is_refused(void **state) {
    (void)state;
    refuse(2, EXPLAIN "1 2", "X Y Z");
    refuse(2, EXPLAIN "1 2 3 4", "three numbers or six");
    refuse(2, EXPLAIN "1 2 3 4 5 6 7", "three numbers or six");
    refuse(2, EXPLAIN "1 2 1e30", "not in the world");
    refuse(1, "explain missing.obj 1 2 3", "missing.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_names_the_object_that_keeps_the_floor_away),
        cmocka_unit_test(it_takes_the_flags_of_a_bake),
        cmocka_unit_test(it_names_a_volume_by_its_line),
        cmocka_unit_test(its_json_is_json_whatever_the_names),
        cmocka_unit_test(a_bad_question_is_refused)};
    return cmocka_run_group_tests(tests, enter_yard, leave_folder);
}
