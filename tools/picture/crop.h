/* Cuts a level down to what is in a box. */
#ifndef QINGGONG_PICTURE_CROP_H
#define QINGGONG_PICTURE_CROP_H

#include "import/level.h"

/** Replaces the level's triangles with their parts in the box. The names of what is wholly outside
 *  go too. Returns NULL, or why it failed. */
const char *level_crop(level *scene, qg_vec3 low, qg_vec3 high);

#endif
