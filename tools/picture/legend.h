/* The strip under the picture that says what its colours mean, and how many of each it holds. */
#ifndef QINGGONG_PICTURE_LEGEND_H
#define QINGGONG_PICTURE_LEGEND_H

#include "font.h"
#include "picture.h"

typedef enum legend_symbol {
    SYMBOL_PATCH,
    SYMBOL_LINE,
    SYMBOL_ARROW,
    SYMBOL_PATH,
    SYMBOL_GUARD
} legend_symbol;

typedef struct legend_entry {
    legend_symbol symbol;
    colour rgb;
    char text[MAX_TEXT_LENGTH + 1];
    double x, y; /* samples from the strip's top left corner */
} legend_entry;

enum { MAX_FEATURES = 32 };

typedef struct legend {
    legend_entry entries[QG_AREA_COUNT + QG_MOVE_COUNT + MAX_FEATURES + 4];
    size_t count;
    double height; /* samples */
} legend;

/** Counts what lies within the framebuffer's bounds, and lays the entries out. */
void legend_plan(legend *key, const framebuffer *image, const picture_subject *subject,
                 uint32_t hidden_moves);

/** Draws the strip, and over its left end the x and z axes, each as long as a stated length. */
void legend_draw(const legend *key, framebuffer *image);

#endif
