/* A wide link as one or two stretches, each with the same shape of track all across it. */
#ifndef QINGGONG_PICTURE_STRETCHES_H
#define QINGGONG_PICTURE_STRETCHES_H

#include <qinggong/world.h>

/** The tracks along its two sides. They have equally many points, and every blend is a track. */
typedef struct stretch {
    qg_crossing left, right;
} stretch;

enum { MOST_STRETCHES = 2 };

/** Returns how many stretches it wrote, from left to right; 0 if `id` names no link. */
size_t link_stretches(const qg_world *world, qg_link_id id, stretch stretches[MOST_STRETCHES]);

#endif
