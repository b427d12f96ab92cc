/* Draws short lines of ASCII text. Positions are in samples, and `y` is the middle of the line. */
#ifndef QINGGONG_PICTURE_FONT_H
#define QINGGONG_PICTURE_FONT_H

#include "framebuffer.h"

enum { MAX_TEXT_LENGTH = 63 };

double text_width(const framebuffer *image, const char *text);

/** Text that starts at `x`. */
void draw_text(framebuffer *image, const char *text, double x, double y);

/** Text centred on `x`, in a box of the background colour, so that it is legible anywhere. */
void draw_label(framebuffer *image, const char *text, double x, double y);

#endif
