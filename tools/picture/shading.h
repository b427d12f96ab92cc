/* The solid part of the picture: the level, and the mesh that lies on it. */
#ifndef QINGGONG_PICTURE_SHADING_H
#define QINGGONG_PICTURE_SHADING_H

#include "canvas.h"
#include "picture.h"

/** Paints both, and leaves their depth in the canvas for the lines that are drawn later. */
void shade_surfaces(canvas *image, const picture_subject *subject, const picture_view *view);

#endif
