/* font.c draws text with stb_easy_font, which gives each letter as a few rectangles on a small
 * grid. The grid is scaled by a whole number of samples, so that every stroke has the same
 * weight. */
#include "font.h"

#include <stb_easy_font.h>

enum { MAX_RECTANGLES = 16 * MAX_TEXT_LENGTH };
#define GRID_MIDDLE 4.0 /* of a line of letters */

typedef struct font_vertex {
    float x, y, z;
    unsigned char colour[4];
} font_vertex;

static double grid_step(const framebuffer *image) {
    return fmax(SAMPLES_ACROSS_A_PIXEL, round(2 * image->samples_per_point));
}

/* stb_easy_font takes its text as writable. */
typedef struct text_copy {
    char letters[MAX_TEXT_LENGTH + 1];
} text_copy;

static text_copy copy_of(const char *text) {
    text_copy copy;
    (void)snprintf(copy.letters, sizeof copy.letters, "%s", text);
    return copy;
}

double text_width(const framebuffer *image, const char *text) {
    text_copy copy = copy_of(text);
    return stb_easy_font_width(copy.letters) * grid_step(image);
}

void draw_text(framebuffer *image, const char *text, double x, double y) {
    font_vertex rectangles[MAX_RECTANGLES][4] = {{{0}}};
    text_copy copy = copy_of(text);
    const int count = stb_easy_font_print(0, 0, copy.letters, NULL, rectangles, sizeof rectangles);
    const double step = grid_step(image), pixel = SAMPLES_ACROSS_A_PIXEL;
    const double left = round(x / pixel) * pixel;
    const double top = round((y - GRID_MIDDLE * step) / pixel) * pixel;
    for (int i = 0; i < count; i++) {
        const font_vertex *low = &rectangles[i][0], *high = &rectangles[i][2];
        framebuffer_fill(image, left + low->x * step, top + low->y * step, left + high->x * step,
                         top + high->y * step, text_colour);
    }
}

void draw_label(framebuffer *image, const char *text, double x, double y) {
    const double step = grid_step(image), half = text_width(image, text) / 2;
    /* The box clears the letters by a step or two of their grid on each side. */
    const double left = x - half - 2 * step, right = x + half + step;
    const double top = y - 5.5 * step, bottom = y + 6 * step, border = step / 2;
    framebuffer_fill(image, left - border, top - border, right + border, bottom + border,
                     text_colour);
    framebuffer_fill(image, left, top, right, bottom, background_colour);
    draw_text(image, text, x - half, y);
}
