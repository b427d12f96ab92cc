/* image.c: colours are told apart by hue alone, so shading does not matter. */
#include "image.h"

#include "support/testing.h"

#include <stb_image.h>
#include <stdbool.h>

static void count_pixel(image_census *census, const unsigned char pixel[3], double x) {
    const int r = pixel[0], g = pixel[1], b = pixel[2];
    const bool blue = b > g && g > r + 25;
    census->grey += abs(r - g) < 8 && abs(g - b) < 8 && r < 230;
    census->blue += blue;
    census->blue_x += blue * x;
    census->green += g > r + 50 && g > b + 30;
    census->violet += b > r + 40 && r > g + 25;
    census->yellow += r > 230 && g > 200 && b < 60;
}

image_census take_census(const char *path) {
    image_census census = {0};
    int channels = 0;
    unsigned char *pixels = stbi_load(path, &census.width, &census.height, &channels, 3);
    assert_non_null(pixels);
    const size_t width = (size_t)census.width, count = width * (size_t)(census.height * 3 / 4);
    for (size_t i = 0; i < count; i++)
        count_pixel(&census, &pixels[3 * i], (double)(i % width) / (double)width);
    stbi_image_free(pixels);
    census.blue_x /= fmax(census.blue, 1);
    double *shares[] = {&census.grey, &census.blue, &census.green, &census.violet, &census.yellow};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) *shares[i] /= (double)count;
    return census;
}
