/* folder.h: a scratch folder for tests that need files. */
#ifndef QG_TEST_FOLDER_H
#define QG_TEST_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

/* A group's set-up and tear-down: work in a new folder, and remove it with all its files. */
int enter_folder(void **state);
int leave_folder(void **state);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* The whole file, with a NUL after it; free it. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

bool file_exists(const char *path);
bool same_bytes(const char *path, const char *other_path);
size_t count_files(void);

#endif
