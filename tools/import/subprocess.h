/* Reads a file in a child process, for a reader that a damaged file may crash or hang. */
#ifndef QINGGONG_IMPORT_SUBPROCESS_H
#define QINGGONG_IMPORT_SUBPROCESS_H

#include "level.h"

/** Fills an empty level with triangles, or fills `error`. */
typedef bool level_reader(const char *path, const void *user, level *scene, import_error *error);

/** Appends to `scene` what `read` makes within `seconds` of processor time. On failure it fills
 *  `error`, and `scene` holds what it held before. */
bool level_read_in_subprocess(const char *path, level_reader *read, const void *user,
                              unsigned seconds, level *scene, import_error *error);

#endif
