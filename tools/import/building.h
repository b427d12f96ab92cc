/* How the readers add to a level. A level can be as large as memory, so these never end the
 * program: each returns NULL or, if a limit or the memory has run out, the cause in words. */
#ifndef QINGGONG_IMPORT_BUILDING_H
#define QINGGONG_IMPORT_BUILDING_H

#include "level.h"

/** Makes room for this many more vertices and triangles. */
const char *level_make_room(level *scene, uint64_t vertices, uint64_t triangles);

const char *level_add_vertex(level *scene, const float position[3]);

/** Counts in `count` triangles that were written past the last, in room made for them, and gives
 *  them the names of `names`. */
const char *level_add_triangles(level *scene, const level_part *names, size_t count);

/** Adds a face of 3 or more of the level's vertices, as triangles. */
const char *level_add_face(level *scene, const level_part *names, const uint32_t *corners,
                           size_t count);

/** Sets `*name` to the level's own copy of `text`. Equal texts get the same copy. */
const char *level_keep_name(level *scene, const char *text, const char **name);

/** Ends the reading of a file: keeps what it added, or goes back to `before`. Returns `keep`. */
bool level_end_file(level *scene, const level *before, bool keep);

#endif
