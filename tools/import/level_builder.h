/* The functions with which the file readers add to a level; level.c defines them. A level can be as
 * large as memory, so these never exit the program. Each returns NULL on success, or a message if a
 * limit is passed or memory runs out. */
#ifndef QINGGONG_IMPORT_LEVEL_BUILDER_H
#define QINGGONG_IMPORT_LEVEL_BUILDER_H

#include "level.h"

/** Makes room for this many more vertices and triangles. */
const char *level_reserve(level *scene, uint64_t vertices, uint64_t triangles);

const char *level_add_vertex(level *scene, const float position[3]);

/** Commits `count` triangles that the caller has written after the last one, in space from
 *  level_reserve(), and gives them the names in `names`. */
const char *level_add_triangles(level *scene, const level_part *names, size_t count);

/** Adds a face of 3 or more of the level's vertices, as triangles. */
const char *level_add_face(level *scene, const level_part *names, const uint32_t *corners,
                           size_t count);

/** Sets `*name` to the level's own copy of `text`. Equal texts get the same copy. */
const char *level_intern_name(level *scene, const char *text, const char **name);

/** Ends the reading of a file: keeps what it added, but for unused vertices, or goes back to
 * `before`. Returns `keep`. */
bool level_end_file(level *scene, const level *before, bool keep);

#endif
