/* canvas.c: from blank samples to the pixels of a PNG. */
#include "canvas.h"

#include "import/arrays.h"

#include <stb_image_write.h>

#define POINTS_ACROSS 1600.0 /* so that a point is a pixel at the default size */
#define POINTS_DOWN 1200.0

canvas canvas_create(int pixels_wide, int pixels_high) {
    canvas image = {.width = pixels_wide * SAMPLES_ACROSS_A_PIXEL,
                    .height = pixels_high * SAMPLES_ACROSS_A_PIXEL};
    /* Lines thicken more slowly than the picture grows, so a larger one shows more. */
    const double size = fmin(pixels_wide / POINTS_ACROSS, pixels_high / POINTS_DOWN);
    image.point = SAMPLES_ACROSS_A_PIXEL * sqrt(size);
    const size_t count = (size_t)image.width * (size_t)image.height;
    image.colours = resize_or_exit(NULL, count * sizeof *image.colours);
    image.depth = resize_or_exit(NULL, count * sizeof *image.depth);
    for (size_t i = 0; i < count; i++) {
        image.colours[i] = paper_colour;
        image.depth[i] = INFINITY;
    }
    return image;
}

void canvas_free(canvas *image) {
    free(image->colours);
    free(image->depth);
}

static int nearest_edge(double place, int limit) {
    return (int)clamp(round(place), 0, limit);
}

void canvas_fill(canvas *image, double left, double top, double right, double bottom,
                 colour paint) {
    const int end_x = nearest_edge(right, image->width),
              end_y = nearest_edge(bottom, image->height);
    for (int y = nearest_edge(top, image->height); y < end_y; y++)
        for (int x = nearest_edge(left, image->width); x < end_x; x++)
            image->colours[canvas_index(image, x, y)] = paint;
}

static void average_pixel(const canvas *image, int x, int y, uint8_t pixel[3]) {
    const int across = SAMPLES_ACROSS_A_PIXEL, count = across * across;
    int sum[3] = {0};
    for (int i = 0; i < count; i++) {
        const colour sample =
            image->colours[canvas_index(image, x * across + i % across, y * across + i / across)];
        sum[0] += sample.red;
        sum[1] += sample.green;
        sum[2] += sample.blue;
    }
    for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((sum[i] + count / 2) / count);
}

static void write_bytes(void *file, void *bytes, int size) {
    (void)fwrite(bytes, 1, (size_t)size, file);
}

bool canvas_write_png(const canvas *image, FILE *file) {
    const int width = image->width / SAMPLES_ACROSS_A_PIXEL;
    const int height = image->height / SAMPLES_ACROSS_A_PIXEL;
    uint8_t *pixels = resize_or_exit(NULL, 3 * (size_t)width * (size_t)height), *pixel = pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, pixel += 3) average_pixel(image, x, y, pixel);
    const bool done = stbi_write_png_to_func(write_bytes, file, width, height, 3, pixels, 0) != 0;
    free(pixels);
    return done;
}
