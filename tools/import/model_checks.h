/* Refuses the model files that Assimp would misread without reporting an error. */
#ifndef QINGGONG_IMPORT_MODEL_CHECKS_H
#define QINGGONG_IMPORT_MODEL_CHECKS_H

#include "formats.h"

/** Gives the file's size in bytes, or fills `error`. */
bool model_check(const char *path, level_format format, size_t *size, import_error *error);

#endif
