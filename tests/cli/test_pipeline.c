/* The command in a pipeline: many maps, several bodies, updates, shards, and being stopped. */
#include "tool.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define SQUARE(side) "v 1 0 1\nv 1 0 " side "\nv " side " 0 " side "\nv " side " 0 1\nf 1 2 3 4\n"
#define SHELF "v 3 1 3\nv 3 1 7\nv 7 1 7\nv 7 1 3\nf -4 -3 -2 -1\n"
#define BODIES "jump-height = 2\n[small]\nradius = 0.2\nheight = 1\n[large]\nradius = 0.8\n"

static void each_body_gets_the_file_that_it_would_alone(void **state) {
    (void)state;
    write_text("bodies.txt", BODIES);
    const char *summary = succeed("bake yard.obj -o both.qgnav --settings bodies.txt --json");
    assert_contains(summary, "\n{\"file\": \"both.large.qgnav\", \"body\": \"large\"");
    expect_json("stdout.txt", true);
    succeed("bake yard.obj -o small.qgnav --settings bodies.txt --body small");
    succeed("bake yard.obj -o large.qgnav --jump-height 2 --radius 0.8");
    assert_true(same_bytes("both.small.qgnav", "small.qgnav"));
    assert_true(same_bytes("both.large.qgnav", "large.qgnav"));
    assert_contains(
        succeed("bake yard.obj -o both.qgnav --settings bodies.txt --update both.qgnav"),
        "0 tiles baked, and 6 reused from both.large.qgnav");
    write_text("tiny.obj", SQUARE("2.6"));
    refuse(1, "bake tiny.obj -o both.qgnav --settings bodies.txt", "the body 'large' cannot");
    assert_true(same_bytes("both.small.qgnav", "small.qgnav"));
}

static void an_update_gives_the_bytes_of_a_full_bake(void **state) {
    (void)state;
    write_text("field.obj", SQUARE("120"));
    succeed("bake field.obj -o field.qgnav");
    write_text("field.obj", SQUARE("120") SHELF);
    /* The shelf's tile and the eight around it are within a link's reach. */
    assert_near(figure("bake field.obj -o field.qgnav --update field.qgnav --json", "tiles_baked"),
                9, 0);
    succeed("bake field.obj -o fresh.qgnav");
    assert_true(same_bytes("field.qgnav", "fresh.qgnav"));
    assert_contains(succeed("bake field.obj -o x.qgnav --update field.qgnav --step 0.3"),
                    "and 0 reused");
    refuse(1, "bake field.obj -o x.qgnav --update absent.qgnav", "--update: absent.qgnav");
    refuse(1, "bake field.obj -o x.qgnav --update yard.obj", "--update: yard.obj: not a .qgnav");
}

static void shards_merge_or_are_refused_by_name(void **state) {
    (void)state;
    write_text("links.txt", "teleport " WEST " " ISLAND "\n");
    const double links = figure("bake yard.obj -o whole.qgnav --links links.txt --json", "links");
    assert_contains(succeed("bake yard.obj -o 1.shard --links links.txt --shard 1/3"), "1 of 3");
    succeed("bake yard.obj -o 2.shard --links links.txt --shard 2/3");
    succeed("bake yard.obj -o 3.shard --links links.txt --shard 3/3 --json");
    expect_json("stdout.txt", true);
    assert_near(figure("merge 3.shard 1.shard 2.shard -o merged.qgnav --json", "links"), links, 0);
    succeed("bake yard.obj -o odd.shard --shard 2/3");
    refuse(1, "merge 1.shard 3.shard -o merged.qgnav", "shard 2 of 3 is missing");
    refuse(1, "merge 1.shard 2.shard 3.shard ./2.shard -o merged.qgnav", "2.shard and ./2.shard");
    refuse(1, "merge odd.shard 1.shard 3.shard -o merged.qgnav", "odd.shard was baked from");
    refuse(1, "merge 1.shard absent.shard -o merged.qgnav", "absent.shard: cannot open");
    assert_true(same_bytes("merged.qgnav", "whole.qgnav"));
    refuse(2, "merge 1.shard 2.shard 3.shard -o 1.shard", "would overwrite");
    refuse(2, "merge 1.shard", "needs -o");
    refuse(1, "info 1.shard", "merge it with the rest");
    refuse(2, "bake yard.obj -o x --shard 0/3", "I from 1 to N");
    refuse(2, "bake yard.obj -o x --shard 4/3", "I from 1 to N");
    refuse(2, "bake yard.obj -o x --shard 3", "I from 1 to N");
}

static void an_old_file_can_come_through_a_pipe(void **state) {
    (void)state;
    succeed("bake yard.obj -o yard.qgnav");
    size_t size = 0;
    char *bytes = read_file("yard.qgnav", &size), arguments[80];
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    (void)close(ends[1]);
    free(bytes);
    (void)snprintf(arguments, sizeof arguments, "bake yard.obj -o piped.qgnav --update /dev/fd/%d",
                   ends[0]);
    assert_contains(succeed(arguments), "0 tiles baked");
    (void)close(ends[0]);
    assert_true(same_bytes("piped.qgnav", "yard.qgnav"));
}

static ino_t inode_of(const char *path) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    return found.st_ino;
}

#define EACH "bake one.obj bad.obj two.obj --each -o . "

static void expect_each(const char *arguments, int status, const char *totals) {
    assert_int_equal(run_tool_into("stdout.txt", arguments), status);
    assert_contains(tool_output(), totals);
}

static void each_map_is_baked_unless_it_is_unchanged_and_a_bad_one_stops_no_other(void **state) {
    (void)state;
    write_text("one.obj", SQUARE("9"));
    write_text("bad.obj", "v 0 0 0\nf 1 2 3\n");
    write_text("two.obj", SQUARE("90"));
    expect_each(EACH, 1, "2 baked, 0 updated, 0 unchanged, 1 failed");
    assert_contains(tool_errors(), "bad.obj:2");
    const ino_t first = inode_of("one.qgnav");
    write_text("one.obj", "# only a comment is new\n" SQUARE("9"));
    write_text("bad.obj", SQUARE("9"));
    write_text("two.obj", SQUARE("90") SHELF);
    expect_each(EACH, 0, "1 baked, 1 updated, 1 unchanged, 0 failed");
    assert_int_equal(inode_of("one.qgnav"), first);
    succeed("bake two.obj -o alone.qgnav");
    assert_true(same_bytes("two.qgnav", "alone.qgnav"));

    size_t size = 0;
    char *bytes = read_file("two.qgnav", &size);
    bytes[20] ^= 1;
    write_bytes("two.qgnav", bytes, size);
    free(bytes);
    expect_each(EACH, 0, "1 baked, 0 updated, 2 unchanged, 0 failed");
    assert_contains(tool_errors(), "baked anew");
    assert_true(same_bytes("two.qgnav", "alone.qgnav"));
    expect_each(EACH "--radius 0.3", 0, "3 baked, 0 updated, 0 unchanged, 0 failed");
}

static void each_makes_its_folder_and_never_writes_two_maps_to_one_file(void **state) {
    (void)state;
    write_text("bodies.txt", BODIES);
    write_text("odd\"\xff.obj", SQUARE("9"));
    succeed("bake odd\"\xff.obj --each -o new/folder --settings bodies.txt --json");
    expect_json("stdout.txt", true);
    assert_int_equal(remove("new/folder/odd\"\xff.small.qgnav"), 0);
    assert_int_equal(remove("new/folder/odd\"\xff.large.qgnav"), 0);
    assert_true(rmdir("new/folder") == 0 && rmdir("new") == 0);
    refuse(2, "bake yard.obj old/yard.glb --each -o .", "would both be written to ./yard.qgnav");
    refuse(1, "bake yard.obj --each -o yard.obj", "cannot make the folder");
    refuse(2, "bake yard.obj --each -o . --shard 1/2", "--each takes no --shard");
}

/* Signals a long bake once it has begun to write, which its first line of progress shows. */
static void stop_a_bake(int number) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[1], STDERR_FILENO);
    char *words[] = {getenv("QINGGONG"), "bake",      "plain.obj", "-o",         "kept.qgnav",
                     "--progress",       "--threads", "1",         "--no-links", NULL};
    pid_t child = 0;
    assert_non_null(words[0]);
    assert_int_equal(posix_spawn(&child, words[0], &streams, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    (void)close(ends[1]);
    char text[16] = "";
    for (size_t i = 0; i < 15; i++) assert_int_equal(read(ends[0], &text[i], 1), 1);
    assert_string_equal(text, "plain.obj:  10%");
    int status = 0;
    assert_int_equal(kill(child, number), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
    (void)close(ends[0]);
}

static void a_bake_that_is_stopped_or_killed_leaves_the_old_file_whole(void **state) {
    (void)state;
    write_text("plain.obj", SQUARE("1500"));
    write_text("kept.qgnav", "old");
    write_text("old.txt", "old");
    const size_t files = count_files();
    stop_a_bake(SIGTERM);
    assert_int_equal(count_files(), files);
    stop_a_bake(SIGKILL);
    assert_true(same_bytes("kept.qgnav", "old.txt"));
    succeed("bake yard.obj -o kept.qgnav"); /* what was left is not in its way */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_body_gets_the_file_that_it_would_alone),
        cmocka_unit_test(an_update_gives_the_bytes_of_a_full_bake),
        cmocka_unit_test(shards_merge_or_are_refused_by_name),
        cmocka_unit_test(an_old_file_can_come_through_a_pipe),
        cmocka_unit_test(each_map_is_baked_unless_it_is_unchanged_and_a_bad_one_stops_no_other),
        cmocka_unit_test(each_makes_its_folder_and_never_writes_two_maps_to_one_file),
        cmocka_unit_test(a_bake_that_is_stopped_or_killed_leaves_the_old_file_whole),
    };
    return cmocka_run_group_tests(tests, enter_yard, leave_folder);
}
