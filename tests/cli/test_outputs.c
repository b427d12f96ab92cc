/* What the command writes does no harm: to the level, to a file that it replaces, or to a terminal.
 */
#include "tool.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SQUARE "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nf 1 2 3 4\n"

static void a_file_that_a_gltf_level_names_is_never_replaced(void **state) {
    (void)state;
    write_text("level.gltf",
               "{\"buffers\": [{\"uri\": \"a%2Bb.bin\"}], \"images\": [{\"uri\": \"wall.png\"}]}");
    write_text("a+b.bin", "vertices");
    write_text("wall.png", "bricks");
    refuse(2, "bake level.gltf -o a+b.bin", "would overwrite the input a+b.bin");
    succeed("bake yard.obj -o yard.qgnav --no-links");
    refuse(2, "export yard.qgnav --scene level.gltf -o wall.png", "would overwrite the input");
}

static void an_export_replaces_only_its_own_obj_unless_forced(void **state) {
    (void)state;
    write_text("square.obj", SQUARE);
    write_text("copy.obj", SQUARE);
    succeed("bake square.obj -o square.qgnav");
    refuse(2, "export square.qgnav -o square.obj", "--force");
    refuse(2, "export copy.obj --stage floor -o square.obj", "--force");
    refuse(2, "export square.qgnav --scene square.obj -o square.obj --force", "the input");
    assert_true(same_bytes("square.obj", "copy.obj"));
    succeed("export square.qgnav -o mesh.obj");
    succeed("export square.obj --stage floor -o mesh.obj");
    succeed("export square.qgnav -o mesh.obj");
    succeed("export square.qgnav -o copy.obj --force");
    assert_true(same_bytes("mesh.obj", "copy.obj"));
}

static void a_replaced_file_keeps_its_mode_and_its_links(void **state) {
    (void)state;
    write_text("square.obj", SQUARE);
    const char *cases[][3] = {{"bake square.obj -o link.qgnav", "link.qgnav", "real.qgnav"},
                              {"export link.qgnav -o link.json", "link.json", "real.json"}};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(symlink(cases[i][2], cases[i][1]), 0);
        succeed(cases[i][0]); /* The link leads nowhere yet. */
        write_text(cases[i][2], "old");
        assert_int_equal(chmod(cases[i][2], 0660), 0);
        succeed(cases[i][0]);
        struct stat found;
        assert_int_equal(lstat(cases[i][1], &found), 0);
        assert_true(S_ISLNK(found.st_mode));
        assert_int_equal(lstat(cases[i][2], &found), 0);
        assert_int_equal(found.st_mode & 0777, 0660);
        assert_true(found.st_size > 3);
    }
    assert_int_equal(symlink("loop.qgnav", "loop.qgnav"), 0);
    refuse(1, "bake square.obj -o loop.qgnav", "loop.qgnav: cannot write");
}

static void names_are_shown_with_their_control_characters_escaped(void **state) {
    (void)state;
    write_text("odd.obj", "o a\033[2J\xC2\x9B\xC3\xA9\nusemtl caf\xE9\nv 0 0 0\nv 0 0 8\nv 2 8 "
                          "8\nv 2 8 0\nf 1 2 3 4\n"
                          "o floor\nv 20 0 0\nv 20 0 8\nv 28 0 8\nf 5 6 7\n");
    assert_contains(succeed("explain odd.obj 1 4 4 --up y"),
                    "object \"a\\u001b[2J\\u009b\xC3\xA9\", material \"caf\\xe9\"");
    assert_int_equal(run_tool_into("stdout.txt", "explain odd.obj 1 4 4 --up y --json"), 0);
    expect_json("stdout.txt", false);
    assert_contains(succeed("explain odd.obj 1 4 4 --up y --json"), "\"caf\\\\xe9\"");
    assert_contains(succeed("bake yard.obj --no-links -o a\033b.qgnav"), "a\\u001bb.qgnav");
    assert_contains(succeed("info a\033b.qgnav"), "a\\u001bb.qgnav");
    refuse(1, "info no\033ne.qgnav", "no\\u001bne.qgnav");
    refuse(1, "bake no\033ne.obj -o x.qgnav", "no\\u001bne.obj");
}

static void a_name_that_matches_nothing_exactly_matches_in_any_case(void **state) {
    (void)state;
    write_text("two.obj", "usemtl \xC3\x89tang\n" SQUARE
                          "usemtl \xC3\xA9TANG\nv 9 0 0\nv 9 0 8\nv 19 0 8\nf 5 6 7\n"
                          "usemtl Lava\nv 30 0 0\nv 30 0 8\nv 39 0 8\nf 8 9 10\n");
    assert_near(figure("bake two.obj -o two.qgnav --json --leave-out \xC3\x89tang", "triangles"), 2,
                0);
    assert_near(figure("bake two.obj -o two.qgnav --json --leave-out \xC3\xA9tang", "triangles"), 1,
                0);
    write_text("lava.ini", "surface = lava=not-walkable\n");
    assert_near(
        figure("bake two.obj -o two.qgnav --json --no-links --settings lava.ini", "islands"), 2, 0);
}

static void links_come_from_several_files_and_trips_keep_their_names(void **state) {
    (void)state;
    write_text("out.txt", "teleport " WEST " " ISLAND "\n");
    write_text("back.csv",
               "to x,to y,to z,owner,type,from x,from y,from z\n5,0,0,Ann,user1,44,0,0\n");
    succeed("bake yard.obj -o yard.qgnav --no-links --links out.txt --links back.csv");
    write_text("trips.csv", "x1,y1,z1,x2,y2,z2,Name\n44,0,0,5,0,0,\"home, \"\"fast\"\"\"\n");
    assert_contains(succeed("path yard.qgnav --batch trips.csv"),
                    "{\"name\": \"home, \\\"fast\\\"\", \"status\": \"complete\"");
    assert_contains(tool_output(), "\"link_ids\": [2]");
    write_text("back.csv", "\nteleport 0 90 0 " WEST "\n");
    refuse(1, "bake yard.obj -o yard.qgnav --no-links --links out.txt --links back.csv",
           "back.csv:2:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_a_gltf_level_names_is_never_replaced),
        cmocka_unit_test(an_export_replaces_only_its_own_obj_unless_forced),
        cmocka_unit_test(a_replaced_file_keeps_its_mode_and_its_links),
        cmocka_unit_test(names_are_shown_with_their_control_characters_escaped),
        cmocka_unit_test(a_name_that_matches_nothing_exactly_matches_in_any_case),
        cmocka_unit_test(links_come_from_several_files_and_trips_keep_their_names),
    };
    return cmocka_run_group_tests(tests, enter_yard, leave_folder);
}
