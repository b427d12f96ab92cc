/* The parts of `qinggong export`. */
#ifndef QINGGONG_CLI_EXPORT_H
#define QINGGONG_CLI_EXPORT_H

#include "navigation.h"
#include "picture/picture.h"

#include <stdio.h>

/** Writes the settings, the polygons and the links. */
void export_json(FILE *file, const navigation *nav);

/** Writes the mesh's surface, the links' tracks, and `scene`, which may be empty. */
void export_obj(FILE *file, const navigation *nav, const level *scene);

/** Writes the subject's layers, as far as they reach into the view's box, in their colours. */
void export_obj_stages(FILE *file, const picture_subject *subject, const picture_view *view);

/** Refuses an output that is an OBJ file which no export wrote, unless `is_forced`. */
int export_check_obj(const char *path, bool is_forced);
#define FORCE_HELP "replace an .obj that no export wrote"

/** The whole command, when `words` hold --stage. */
int export_stage(char **words);

#endif
