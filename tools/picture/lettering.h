/* Short lines of ASCII text. Places are in samples, and `y` is the middle of the line. */
#ifndef QINGGONG_PICTURE_LETTERING_H
#define QINGGONG_PICTURE_LETTERING_H

#include "canvas.h"

enum { LONGEST_TEXT = 63 };

double text_width(const canvas *image, const char *text);

/** Text that starts at `x`. */
void draw_text(canvas *image, const char *text, double x, double y);

/** Text centred on `x`, on a patch of paper, to be read over anything. */
void draw_label(canvas *image, const char *text, double x, double y);

#endif
