/* folder.c: the folder is made inside the working one, so test programs can run side by side. */
#include "folder.h"

#include "support/testing.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder_name[] = "scratch-XXXXXX";

int enter_folder(void **state) {
    (void)state;
    return mkdtemp(folder_name) ? chdir(folder_name) : -1;
}

static size_t visit_files(bool removing) {
    DIR *folder = opendir(".");
    assert_non_null(folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        if (removing) assert_int_equal(remove(entry->d_name), 0);
        count++;
    }
    closedir(folder);
    return count;
}

size_t count_files(void) {
    return visit_files(false);
}

int leave_folder(void **state) {
    (void)state;
    visit_files(true);
    return chdir("..") == 0 ? rmdir(folder_name) : -1;
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    const size_t length = (size_t)found.st_size;
    char *bytes = calloc(length + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(bytes);
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size) *size = length;
    return bytes;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool same_bytes(const char *path, const char *other_path) {
    size_t size = 0, other_size = 0;
    char *bytes = read_file(path, &size), *other = read_file(other_path, &other_size);
    const bool same = size == other_size && memcmp(bytes, other, size) == 0;
    free(bytes);
    free(other);
    return same;
}
