/* Reads glTF, FBX, Collada and STL files, through Assimp. */
#ifndef QINGGONG_IMPORT_MODEL_H
#define QINGGONG_IMPORT_MODEL_H

#include "level.h"
#include "transform.h"

/** As level_load(), for these formats. In a build without Assimp it fails, and says so. */
bool model_read(const char *path, file_frame frame, level *scene, import_error *error);

#endif
