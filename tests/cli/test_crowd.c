/* `qinggong crowd`, run as a user would. */
#include "tool.h"

#define CROWD "crowd yard.qgnav --agents agents.txt "

static int set_up(void **state) {
    if (enter_yard(state) != 0) return -1;
    succeed("bake yard.obj -o yard.qgnav");
    write_text("agents.txt", "5 0 8 " BANK " 2\n" BANK " 5 0 8 2\n5 0 12 9 0 12 1\n");
    return 0;
}

static void the_trace_has_a_line_for_each_tick_and_names_each_move(void **state) {
    (void)state;
    const char *json = succeed(CROWD "--seconds 20 --leave --trace trace.jsonl --json");
    assert_near(json_number(json, "left"), 3, 0);
    assert_true(json_number(json, "tick_ms") > 0);
    expect_json("trace.jsonl", true);
    char *trace = read_file("trace.jsonl", NULL);
    assert_int_equal(count_in(trace, "\n"), 400);
    assert_contains(trace, "\"leap\"]");
    assert_contains(trace, "\"walk\"], null]\n");
    assert_contains(trace, "[null, null, null]\n");
    free(trace);
}

static void threads_change_nothing_in_the_trace(void **state) {
    (void)state;
    assert_near(figure(CROWD "--seconds 20 --trace one.jsonl --json", "arrived"), 3, 0);
    succeed(CROWD "--seconds 20 --trace three.jsonl --threads 3");
    assert_true(same_bytes("one.jsonl", "three.jsonl"));
}

static void a_filter_applies_to_all_and_the_trails_are_drawn(void **state) {
    (void)state;
    assert_near(
        figure(CROWD "--seconds 20 --forbid leap --json -o trails.png --size 256x256", "blocked"),
        2, 0);
    char *picture = read_file("trails.png", NULL);
    assert_memory_equal(picture, "\x89PNG", 4);
    free(picture);
}

static void a_header_may_name_the_speed_in_any_column(void **state) {
    (void)state;
    write_text("plain.txt", "5 0 12 9 0 12 1.5\n");
    succeed("crowd yard.qgnav --agents plain.txt --seconds 1 --trace plain.jsonl");
    const char *sheets[] = {"x y z x y z speed\n5 0 12 9 0 12 1.5\n",
                            "Speed (m/s),to x,to y,to z,x,y,z\n1.5,9,0,12,5,0,12\n"};
    for (size_t i = 0; i < 2; i++) {
        write_text("sheet.csv", sheets[i]);
        succeed("crowd yard.qgnav --agents sheet.csv --seconds 1 --trace sheet.jsonl");
        assert_true(same_bytes("plain.jsonl", "sheet.jsonl"));
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    refuse(2, "crowd yard.qgnav --seconds 1", "--agents FILE");
    refuse(2, CROWD "--seconds 1 --tick 0", "--tick is 0");
    write_text("bad.txt", "0 0 0 1 0 1 2\n0 0 0 1 0 1 -2\n");
    refuse(1, "crowd yard.qgnav --agents bad.txt --seconds 1", "bad.txt:2: the speed is -2");
    write_text("out.txt", "");
    assert_int_not_equal(run_tool_into("out.txt", CROWD "--seconds 1 --trace agents.txt"), 0);
    assert_near(figure(CROWD "--seconds 1 --json", "agents"), 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trace_has_a_line_for_each_tick_and_names_each_move),
        cmocka_unit_test(threads_change_nothing_in_the_trace),
        cmocka_unit_test(a_filter_applies_to_all_and_the_trails_are_drawn),
        cmocka_unit_test(a_header_may_name_the_speed_in_any_column),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, set_up, leave_folder);
}
