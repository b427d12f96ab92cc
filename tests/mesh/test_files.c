/* Saving and loading by path, in a folder of the test's own. */
#include "drafts.h"
#include "support/heap.h"
#include "support/testing.h"

#include <stdio.h>
#include <unistd.h>

typedef struct folder {
    char name[32], file[64]; /* the folder, and one path in it */
} folder;

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void assert_load_fails(const char *path, qg_status status, const char *words) {
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(qg_mesh_load_file(path, NULL, &mesh, &err), status);
    assert_null(mesh);
    assert_memory_equal(err.message, path, strlen(path));
    assert_contains(err.message, words);
}

static void a_file_that_is_no_mesh_gets_an_error_that_names_it(void **state) {
    const folder *f = *state;
    assert_load_fails(f->file, QG_ERR_IO, "cannot open");
    assert_load_fails(f->name, QG_ERR_IO, "cannot");
    write_text(f->file, "");
    assert_load_fails(f->file, QG_ERR_FORMAT, "empty");
    write_text(f->file, "v 0 0 0\n");
    assert_load_fails(f->file, QG_ERR_FORMAT, "not a .qgnav");
}

static void a_saved_file_loads_whichever_allocation_failed_before(void **state) {
    const folder *f = *state;
    qg_mesh *mesh = sample_mesh(NULL);
    const file_bytes expected = saved(mesh);
    assert_int_equal(qg_mesh_save_file(mesh, f->file, NULL), QG_OK);
    qg_mesh_destroy(mesh);
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        const qg_status status = qg_mesh_load_file(f->file, &heap.allocator, &mesh, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        if (mesh) {
            heap.refuse = SIZE_MAX; /* the load is over, and the save must not fail */
            const file_bytes again = saved(mesh);
            assert_memory_equal(again.bytes, expected.bytes, expected.size);
        }
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

/* The folder's removal at the end proves that no temporary file is left. */
static void a_failed_save_leaves_the_old_file_whole(void **state) {
    const folder *f = *state;
    write_text(f->file, "the old file");
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_mesh *mesh = sample_mesh(&heap.allocator);
    const size_t held = heap.live_bytes;
    size_t nth = 1;
    for (;; nth++) {
        heap.refuse = heap.allocations + nth;
        const qg_status status = qg_mesh_save_file(mesh, f->file, NULL);
        assert_int_equal(heap.live_bytes, held);
        if (status == QG_OK) break;
        assert_int_equal(status, QG_ERR_MEMORY);
        assert_load_fails(f->file, QG_ERR_FORMAT, "not a .qgnav");
    }
    assert_true(nth > 2);
    qg_mesh_destroy(mesh);
}

static void a_save_into_a_missing_folder_says_so(void **state) {
    const folder *f = *state;
    char path[sizeof f->file + 16];
    (void)snprintf(path, sizeof path, "%s/inner.qgnav", f->file);
    qg_mesh *mesh = sample_mesh(NULL);
    qg_error err;
    assert_int_equal(qg_mesh_save_file(mesh, path, &err), QG_ERR_IO);
    assert_contains(err.message, "inner.qgnav: cannot write");
    qg_mesh_destroy(mesh);
}

static int make_folder(void **state) {
    static folder f;
    f = (folder){.name = "test_files_XXXXXX"};
    if (!mkdtemp(f.name)) return -1;
    (void)snprintf(f.file, sizeof f.file, "%s/mesh.qgnav", f.name);
    *state = &f;
    return 0;
}

static int remove_folder(void **state) {
    const folder *f = *state;
    (void)remove(f->file);
    return rmdir(f->name);
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_file_that_is_no_mesh_gets_an_error_that_names_it),
        IN_A_FOLDER(a_saved_file_loads_whichever_allocation_failed_before),
        IN_A_FOLDER(a_failed_save_leaves_the_old_file_whole),
        IN_A_FOLDER(a_save_into_a_missing_folder_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
