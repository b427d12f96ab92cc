/* Chooses which part of the world a picture shows, and fits the camera to it. */
#ifndef QINGGONG_PICTURE_FRAMING_H
#define QINGGONG_PICTURE_FRAMING_H

#include "camera.h"
#include "picture.h"

/** The point that has half of the mesh's area on either side of it, along each axis. If the subject
 *  has no mesh, this function and those below use the level. */
vector floor_median(const picture_subject *subject);

/** The box outside which nothing is drawn. It may be empty. */
box frame_bounds(const picture_subject *subject, const picture_view *view);

/** Fits `eye` so that all of the subject within `bounds` fills `target`, a box on the screen.
 *  False if nothing lies within `bounds`. */
bool frame_camera(camera *eye, const picture_subject *subject, const box *bounds,
                  const box *target);

#endif
