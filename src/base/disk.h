/* disk.h: files by name, alike on every system. Paths are UTF-8. A call that fails sets errno. */
#ifndef QG_BASE_DISK_H
#define QG_BASE_DISK_H

#include "qinggong/base.h"

#include <stdio.h>

/* Opens a file to read its bytes, or returns NULL. */
FILE *qg_open_file(const char *path);

/* Makes a file to write bytes to, or returns NULL: with EEXIST, if the name is taken. */
FILE *qg_create_file(const char *path);

/* Moves to `offset` bytes from the start, which may be past 4 GB. */
bool qg_seek_file(FILE *file, uint64_t offset);

/* Moves to the end, and tells how far that is. False for a pipe. */
bool qg_file_size(FILE *file, uint64_t *size);

/* Sends all that was written to the disk itself, so that it outlasts a power cut. */
bool qg_sync_file(FILE *file);

/* Renames a closed file, in one step, in place of any that has the new name. */
bool qg_replace_file(const char *from, const char *to);

void qg_remove_file(const char *path);

#endif
