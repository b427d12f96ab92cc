/* Threads, the clock and files by name behave alike on every system. */
#include "base/disk.h"
#include "base/system.h"
#include "support/testing.h"

#include <errno.h>

static void count_call(void *calls, uint32_t i) {
    ((uint32_t *)calls)[i]++;
}

static void every_job_runs_once(void **state) {
    (void)state;
    uint32_t calls[8] = {0};
    qg_run_on_threads(NULL, count_call, calls, 0);
    qg_run_on_threads(NULL, count_call, calls, 7);
    for (uint32_t i = 0; i < 8; i++) assert_int_equal(calls[i], i < 7);
    assert_in_range(qg_core_count(), 1, QG_MAX_THREADS);
}

static void the_clock_runs_forward(void **state) {
    (void)state;
    const double start = qg_now_ms();
    double now = start;
    while (now == start) now = qg_now_ms();
    assert_true(now > start);
}

static void create_with(const char *path, const char *text) {
    qg_remove_file(path);
    FILE *file = qg_create_file(path, path);
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_true(qg_sync_file(file));
    assert_int_equal(fclose(file), 0);
}

static void a_file_replaces_another_under_a_name_in_any_script(void **state) {
    (void)state;
    const char *old_name = "disk-\xe8\xbd\xbb\xe5\x8a\x9f.old", *new_name = "disk-\xc3\xa9.new";
    create_with(old_name, "old");
    create_with(new_name, "a\nb");
    assert_null(qg_create_file(old_name, old_name));
    assert_int_equal(errno, EEXIST);

    assert_true(qg_replace_file(new_name, old_name));
    assert_false(qg_replace_file(new_name, old_name));
    assert_int_equal(errno, ENOENT);
    FILE *file = qg_open_file(old_name);
    assert_non_null(file);
    uint64_t size = 0;
    assert_true(qg_file_size(file, &size));
    assert_int_equal(size, 3);
    assert_true(qg_seek_file(file, 2));
    assert_int_equal(fgetc(file), 'b');
    assert_true(qg_seek_file(file, ((uint64_t)1 << 32) + 2));
    assert_int_equal(fgetc(file), EOF);
    assert_false(qg_seek_file(file, UINT64_MAX));
    assert_int_equal(fclose(file), 0);

    qg_remove_file(old_name);
    assert_null(qg_open_file(old_name));
    assert_int_equal(errno, ENOENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once),
        cmocka_unit_test(the_clock_runs_forward),
        cmocka_unit_test(a_file_replaces_another_under_a_name_in_any_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
