/* disk.h: file operations that behave the same on every operating system. Paths are UTF-8. A
 * call that fails returns NULL or false, and sets errno. */
#ifndef QG_BASE_DISK_H
#define QG_BASE_DISK_H

#include "qinggong/base.h"

#include <stdio.h>

/* Opens a file to read its bytes, or returns NULL. */
FILE *qg_open_file(const char *path);

/* Stores the path of the file that `path` leads to through any symbolic links, which need not
 * exist yet. */
enum { QG_LONGEST_PATH = 4096 };
bool qg_follow_links(const char *path, char target[QG_LONGEST_PATH]);

/* Creates a file for writing, or returns NULL. If the file exists, it fails with EEXIST. It is to
 * replace the file `replaced`, and gets that one's permissions if it exists. */
FILE *qg_create_file(const char *path, const char *replaced);

/* Moves to `offset` bytes from the start, which may be past 4 GB. */
bool qg_seek_file(FILE *file, uint64_t offset);

/* Moves to the end of the file and stores its size in bytes. Returns false for a pipe. */
bool qg_file_size(FILE *file, uint64_t *size);

/* Flushes everything written to the disk itself, so that it survives a power cut. */
bool qg_sync_file(FILE *file);

/* Renames a closed file atomically, replacing any file that has the new name, and flushes the
 * change to the disk. */
bool qg_replace_file(const char *from, const char *to);

/* Deletes a file, and ignores any failure. */
void qg_remove_file(const char *path);

#endif
