/* The text formats of `qinggong export`. */
#ifndef QINGGONG_CLI_EXPORT_H
#define QINGGONG_CLI_EXPORT_H

#include "import/level.h"
#include "navigation.h"

#include <stdio.h>

/** Writes the settings, the polygons and the links. */
void export_json(FILE *file, const navigation *nav);

/** Writes the mesh's surface, the links' tracks, and `scene`, which may be empty. */
void export_obj(FILE *file, const navigation *nav, const level *scene);

#endif
