/* Draws the solid part of the picture: the level, and the mesh that lies on it. */
#ifndef QINGGONG_PICTURE_SHADING_H
#define QINGGONG_PICTURE_SHADING_H

#include "framebuffer.h"
#include "picture.h"

/** Shades both, and leaves their depth in the framebuffer for the lines that are drawn later. */
void shade_surfaces(framebuffer *image, const picture_subject *subject, const picture_view *view);

#endif
