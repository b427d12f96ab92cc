/* Reads PLY files, as text or in binary. */
#ifndef QINGGONG_IMPORT_PLY_H
#define QINGGONG_IMPORT_PLY_H

#include "level.h"

/** As level_read(), for a PLY file. */
bool ply_read(const char *path, level *scene, import_error *error);

#endif
