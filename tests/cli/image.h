/* image.h: what a picture shows, judged by counting its pixels. */
#ifndef QG_TEST_IMAGE_H
#define QG_TEST_IMAGE_H

/* Shares, from 0 to 1, of the pixels above the legend. */
typedef struct colour_shares {
    int width, height;
    double grey, blue, green, violet, yellow; /* level, mesh, jumps, teleports and a path */
    double blue_x;                            /* the middle of the blue: 0 is left, 1 right */
} colour_shares;

colour_shares measure_colours(const char *path);

#endif
