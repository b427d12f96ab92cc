/* The readers' limits. Each is far above real use, and docs/level-files.md states it. */
#ifndef QINGGONG_IMPORT_LIMITS_H
#define QINGGONG_IMPORT_LIMITS_H

#include <stdint.h>

/* Bytes. */
#define MAX_OBJ_FILE_BYTES ((uint64_t)64 << 30)
#define MAX_MODEL_FILE_BYTES ((uint64_t)2 << 30)
#define MAX_PNG_FILE_BYTES ((uint64_t)1 << 30)
#define MAX_TABLE_FILE_BYTES ((uint64_t)128 << 20)
#define MAX_SETTINGS_FILE_BYTES ((uint64_t)1 << 20)

#define MAX_COORDINATE 1e12f /* of an OBJ file, in its own units */

enum {
    MAX_LINE_BYTES = 16 << 20, /* bytes, with its continuations */
    MAX_VERTICES = 1 << 30,    /* of a level; as many as a bake takes */
    MAX_TRIANGLES = 1 << 30,
    MAX_FACE_CORNERS = 1 << 20,
    MAX_NAMES = 1 << 22, /* different ones, in a level */
    MAX_NAME_BYTES = 256 << 20,
    MAX_ROWS = 1 << 21,         /* of a link, volume or trip file */
    MAX_NODE_DEPTH = 1000,      /* of a model's tree */
    MAX_SAMPLES = 16385 * 16385 /* of a heightmap */
};

#endif
