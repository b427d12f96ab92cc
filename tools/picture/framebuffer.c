/* framebuffer.c allocates and clears the samples, and at the end averages each pixel's samples (a
 * box filter) and hands the pixels to stb_image_write. */
#include "framebuffer.h"

#include "import/arrays.h"

#include <stb_image_write.h>

#define POINTS_ACROSS 1600.0 /* so that a point is a pixel at the default size */
#define POINTS_DOWN 1200.0

framebuffer framebuffer_create(int pixels_wide, int pixels_high) {
    framebuffer image = {.width = pixels_wide * SAMPLES_ACROSS_A_PIXEL,
                         .height = pixels_high * SAMPLES_ACROSS_A_PIXEL};
    /* Lines thicken more slowly than the picture grows, so a larger one shows more. */
    const double size = fmin(pixels_wide / POINTS_ACROSS, pixels_high / POINTS_DOWN);
    image.samples_per_point = SAMPLES_ACROSS_A_PIXEL * sqrt(size);
    const size_t count = (size_t)image.width * (size_t)image.height;
    image.colours = resize_or_exit(NULL, count * sizeof *image.colours);
    image.depth = resize_or_exit(NULL, count * sizeof *image.depth);
    for (size_t i = 0; i < count; i++) {
        image.colours[i] = background_colour;
        image.depth[i] = INFINITY;
    }
    return image;
}

void framebuffer_free(framebuffer *image) {
    free(image->colours);
    free(image->depth);
}

static int nearest_edge(double coordinate, int limit) {
    return (int)clamp(round(coordinate), 0, limit);
}

void framebuffer_fill(framebuffer *image, double left, double top, double right, double bottom,
                      colour rgb) {
    const int end_x = nearest_edge(right, image->width),
              end_y = nearest_edge(bottom, image->height);
    for (int y = nearest_edge(top, image->height); y < end_y; y++)
        for (int x = nearest_edge(left, image->width); x < end_x; x++)
            image->colours[framebuffer_index(image, x, y)] = rgb;
}

static void average_pixel(const framebuffer *image, int x, int y, uint8_t pixel[3]) {
    const int across = SAMPLES_ACROSS_A_PIXEL, count = across * across;
    int sum[3] = {0};
    for (int i = 0; i < count; i++) {
        const colour sample = image->colours[framebuffer_index(image, x * across + i % across,
                                                               y * across + i / across)];
        sum[0] += sample.red;
        sum[1] += sample.green;
        sum[2] += sample.blue;
    }
    for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((sum[i] + count / 2) / count);
}

static void write_bytes(void *file, void *bytes, int size) {
    (void)fwrite(bytes, 1, (size_t)size, file);
}

bool framebuffer_write_png(const framebuffer *image, FILE *file) {
    const int width = image->width / SAMPLES_ACROSS_A_PIXEL;
    const int height = image->height / SAMPLES_ACROSS_A_PIXEL;
    uint8_t *pixels = resize_or_exit(NULL, 3 * (size_t)width * (size_t)height), *pixel = pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, pixel += 3) average_pixel(image, x, y, pixel);
    const bool done = stbi_write_png_to_func(write_bytes, file, width, height, 3, pixels, 0) != 0;
    free(pixels);
    return done;
}
