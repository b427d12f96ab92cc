/* Rewrites a model in memory so that Assimp reads it rightly, or refuses it if that cannot be done.
 */
#ifndef QINGGONG_IMPORT_MODEL_REPAIR_H
#define QINGGONG_IMPORT_MODEL_REPAIR_H

#include "formats.h"

typedef struct model_file {
    const char *path;
    uint8_t *bytes; /* with a NUL after them */
    size_t size;
} model_file;

/** Reads the file at `file->path`, without any byte-order mark, or fills `error`. Free the bytes.
 */
bool model_load(model_file *file, level_format format, import_error *error);

/** Repairs a file that has been loaded, or fills `error`. */
bool model_repair(model_file *file, level_format format, import_error *error);

#endif
