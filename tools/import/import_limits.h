/* The most that the readers take. Each is far above real use, and docs/level-files.md states it. */
#ifndef QINGGONG_IMPORT_LIMITS_H
#define QINGGONG_IMPORT_LIMITS_H

#include <stdint.h>

/* Bytes. */
#define LARGEST_OBJ_FILE ((uint64_t)64 << 30)
#define LARGEST_MODEL_FILE ((uint64_t)2 << 30)
#define LARGEST_PNG_FILE ((uint64_t)1 << 30)
#define LARGEST_TABLE_FILE ((uint64_t)128 << 20)
#define LARGEST_SETTINGS_FILE ((uint64_t)1 << 20)

#define LARGEST_COORDINATE 1e12f /* of an OBJ file, in its own units */

enum {
    LONGEST_LINE = 16 << 20, /* bytes, with its continuations */
    MOST_VERTICES = 1 << 30, /* of a level; as many as a bake takes */
    MOST_TRIANGLES = 1 << 30,
    MOST_FACE_CORNERS = 1 << 20,
    MOST_NAMES = 1 << 22, /* different ones, in a level */
    MOST_NAME_BYTES = 256 << 20,
    MOST_ROWS = 1 << 21,         /* of a link, volume or trip file */
    MOST_NODE_DEPTH = 1000,      /* of a model's tree */
    MOST_SAMPLES = 16385 * 16385 /* of a heightmap */
};

#endif
