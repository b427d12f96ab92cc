/* image.c: colours are told apart by hue alone, so shading does not matter. */
#include "image.h"

#include "support/testing.h"

#include <stb_image.h>
#include <stdbool.h>

static void count_pixel(colour_shares *measured, const unsigned char pixel[3], double x) {
    const int r = pixel[0], g = pixel[1], b = pixel[2];
    const bool blue = b > g && g > r + 25;
    measured->grey += abs(r - g) < 8 && abs(g - b) < 8 && r < 230;
    measured->blue += blue;
    measured->blue_x += blue * x;
    measured->green += g > r + 50 && g > b + 30;
    measured->violet += b > r + 40 && r > g + 25;
    measured->yellow += r > 230 && g > 200 && b < 60;
}

colour_shares measure_colours(const char *path) {
    colour_shares measured = {0};
    int channels = 0;
    unsigned char *pixels = stbi_load(path, &measured.width, &measured.height, &channels, 3);
    assert_non_null(pixels);
    const size_t width = (size_t)measured.width, count = width * (size_t)(measured.height * 3 / 4);
    for (size_t i = 0; i < count; i++)
        count_pixel(&measured, &pixels[3 * i], (double)(i % width) / (double)width);
    stbi_image_free(pixels);
    measured.blue_x /= fmax(measured.blue, 1);
    double *shares[] = {&measured.grey, &measured.blue, &measured.green, &measured.violet,
                        &measured.yellow};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) *shares[i] /= (double)count;
    return measured;
}
