/* Choosing a level's parts by name, and changing their triangles. */
#ifndef QINGGONG_IMPORT_PARTS_H
#define QINGGONG_IMPORT_PARTS_H

#include "level.h"

/** Sets marks[i] to `mark` if `pattern` names part i's material, its object, one of its groups, or
 * a node above it. In a pattern, * stands for any text. If it names no part exactly, letter case is
 *  ignored. Returns whether it named any. */
bool level_mark_parts(const level *scene, const char *pattern, uint8_t mark, uint8_t *marks);

/** Removes the vertices from `first_vertex` on that no triangle uses. They may lie far outside the
 *  world. Only the triangles from `first_triangle` on use those vertices, and they use no others.
 */
void level_drop_unused_vertices(level *scene, size_t first_vertex, size_t first_triangle);

/** Removes the parts that any of the patterns names, and the vertices that only they used. Sets
 *  matched[i] if pattern i named any. */
void level_leave_out(level *scene, char *const *patterns, size_t count, bool *matched);

/** Winds the triangles from `first` on the other way. */
void level_flip(level *scene, size_t first);

#endif
