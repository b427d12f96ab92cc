/* disk.h: file operations that behave the same on every operating system. Paths are UTF-8. A
 * call that fails returns NULL or false, and sets errno. */
#ifndef QG_BASE_DISK_H
#define QG_BASE_DISK_H

#include "qinggong/base.h"

#include <stdio.h>

/* Opens a file to read its bytes, or returns NULL. */
FILE *qg_open_file(const char *path);

/* Creates a file for writing, or returns NULL. If the file exists, it fails with EEXIST. */
FILE *qg_create_file(const char *path);

/* Moves to `offset` bytes from the start, which may be past 4 GB. */
bool qg_seek_file(FILE *file, uint64_t offset);

/* Moves to the end of the file and stores its size in bytes. Returns false for a pipe. */
bool qg_file_size(FILE *file, uint64_t *size);

/* Flushes everything written to the disk itself, so that it survives a power cut. */
bool qg_sync_file(FILE *file);

/* Renames a closed file atomically, replacing any file that has the new name. */
bool qg_replace_file(const char *from, const char *to);

/* Deletes a file, and ignores any failure. */
void qg_remove_file(const char *path);

#endif
