/* A table of named places, one in each row: name, x, y, z. */
#ifndef QINGGONG_IMPORT_PLACES_H
#define QINGGONG_IMPORT_PLACES_H

#include "import_error.h"

#include <qinggong/base.h>

typedef struct named_place {
    char *name; /* "place 3" for a third row that has none */
    qg_vec3 at;
} named_place;

/** Appends the file's places to a growing array. On failure it fills `error`. Free the array with
 *  places_free() either way. */
bool places_read(const char *path, named_place **places, import_error *error);

void places_free(named_place *places);

#endif
