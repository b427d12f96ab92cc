/* What must be known of a glTF or GLB file's JSON before Assimp reads it. */
#ifndef QINGGONG_IMPORT_GLTF_H
#define QINGGONG_IMPORT_GLTF_H

#include "model_repair.h"

/** Rewrites the file so that Assimp reads it rightly, or fills `error`. */
bool gltf_repair(model_file *file, import_error *error);

/** The paths of the buffers and images that the file names, as a growing array. Free each, and the
 *  array. A file that cannot be read names none. */
char **gltf_list_files(const char *path);

/** Turns a URI such as "my%20town.bin" into a path; free it. */
char *path_of_uri(const char *uri);

#endif
