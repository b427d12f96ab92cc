/* Choosing a level's parts by name, and changing their triangles. */
#ifndef QINGGONG_IMPORT_PARTS_H
#define QINGGONG_IMPORT_PARTS_H

#include "level.h"

/** True if `pattern` names the part's material, its object, one of its groups, or a node above it.
 *  In a pattern, * stands for any text. */
bool part_is_named(const level_part *part, const char *pattern);

/** Removes the parts that any of the patterns names, and the vertices that only they used. Sets
 *  matched[i] if pattern i named any. */
void level_leave_out(level *scene, char *const *patterns, size_t count, bool *matched);

/** Winds the triangles from `first` on the other way. */
void level_flip(level *scene, size_t first);

#endif
