/* A file of links placed by hand, one on each line:
 *
 *     KIND  x y z  x y z                  [both] [id N] [cost C]     from a point to a point
 *     KIND  x y z  x y z  x y z  x y z    [both] [id N] [cost C]     from a segment to a segment
 *
 * Either may end with [speed S] [via x y z x y z ...], the points of a track between its ends.
 * KIND is teleport, user0 to user15, or a named move. With no id, the nth link has the id n. */
#ifndef QINGGONG_IMPORT_LINKS_H
#define QINGGONG_IMPORT_LINKS_H

#include "import_error.h"

#include <qinggong/base.h>

/** Start it zeroed. Link i came from line lines[i] of files[i], which is the path that was
 *  given to link_list_read(). */
typedef struct link_list {
    qg_hand_link *links;
    const char **files;
    size_t *lines;
    size_t count;
    const qg_settings *settings; /* whose table of moves names more kinds; or NULL */
} link_list;

/** Appends the file's links to `list`. On failure it fills `error`; free the list either way. */
bool link_list_read(const char *path, link_list *list, import_error *error);

void link_list_free(link_list *list);

#endif
