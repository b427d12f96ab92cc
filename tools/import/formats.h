/* Every kind of level file, known by its extension. */
#ifndef QINGGONG_IMPORT_FORMATS_H
#define QINGGONG_IMPORT_FORMATS_H

#include "heightmap.h"
#include "transform.h"

typedef enum level_format {
    FORMAT_UNKNOWN, /* read as OBJ, as standard input is */
    FORMAT_OBJ,
    FORMAT_GLTF,
    FORMAT_FBX,
    FORMAT_COLLADA,
    FORMAT_PLY,
    FORMAT_STL,
    FORMAT_PNG, /* This and those after it are heightmaps. */
    FORMAT_RAW, /* of 8 or 16 bits */
    FORMAT_RAW_8,
    FORMAT_RAW_16,
    FORMAT_RAW_FLOAT
} level_format;

level_format level_format_of(const char *path);

bool is_heightmap(level_format format);

/** Appends the file to `scene`, in metres with Y up. What `frame` knows overrides what a file of
 *  triangles says of itself; `layout` is for a heightmap. On failure it fills `error`, and `scene`
 *  holds what it held before. */
bool level_load(const char *path, file_frame frame, const heightmap_layout *layout, level *scene,
                import_error *error);

#endif
