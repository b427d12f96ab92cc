/* A file of upright convex volumes, one on each line, whose parts may come in any order:
 *
 *     bottom Y  top Y  outline x z  x z  x z ...  [area N] [flags N] [id N] [RULE...]
 *
 * A RULE is not-walkable, no-take-off, no-landing or no-links. A volume with no area leaves the
 * floor's as it is, and with no id, the nth volume has the id n. */
#ifndef QINGGONG_IMPORT_VOLUMES_H
#define QINGGONG_IMPORT_VOLUMES_H

#include "import_error.h"

#include <qinggong/bake.h>

/** Start it zeroed. Volume i came from line lines[i]. */
typedef struct volume_list {
    qg_volume *volumes;
    size_t *lines;
    size_t count;
    float *outlines; /* all of them, end to end; the volumes point into it */
} volume_list;

/** Appends the file's volumes to `list`. On failure it fills `error`; free the list either way. */
bool volume_list_read(const char *path, volume_list *list, import_error *error);

void volume_list_free(volume_list *list);

#endif
