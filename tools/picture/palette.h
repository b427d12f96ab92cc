/* The picture's colours. */
#ifndef QINGGONG_PICTURE_PALETTE_H
#define QINGGONG_PICTURE_PALETTE_H

#include <qinggong/base.h>

typedef struct colour {
    uint8_t red, green, blue;
} colour;

extern const colour background_colour, text_colour, level_colour, crease_colour, start_colour,
    goal_colour;

/** A walk's colour is that of a path's walking legs. */
colour move_colour(qg_move move);

/** The mesh's colour, where it has this area type. */
colour area_colour(uint32_t area);

#define MESH_OPACITY 0.7 /* of the mesh's colour, over the level's */

/** From 0xRRGGBB. */
static inline colour colour_from(uint32_t packed) {
    return (colour){(uint8_t)(packed >> 16), (uint8_t)(packed >> 8), (uint8_t)packed};
}

static inline uint8_t mix_channel(uint8_t from, uint8_t to, double share) {
    return (uint8_t)(from + (to - from) * share + 0.5);
}

/** `from`, moved by `share` (0 to 1) of the way to `to`. */
static inline colour mixed(colour from, colour to, double share) {
    return (colour){mix_channel(from.red, to.red, share), mix_channel(from.green, to.green, share),
                    mix_channel(from.blue, to.blue, share)};
}

/** `full` under `light`, from 0 for black to 1. */
static inline colour dimmed(colour full, double light) {
    return mixed((colour){0, 0, 0}, full, light);
}

#endif
