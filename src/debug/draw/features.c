/* features.c: gives the name and colour of each feature, which is a kind of thing that can be
 * drawn. Floor is pale, which leaves the strong colours to the links and the lines. */
#include "qinggong/draw.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const struct {
    const char *name;
    uint32_t colour; /* unless it follows the value */
} features[] = {
    [QG_FEATURE_SOLID] = {"solid", 0xc9bda8},
    [QG_FEATURE_LEVEL_TOP] = {"level_top", 0x9fd48c},
    [QG_FEATURE_KEPT] = {"kept", 0x6ebef0},
    [QG_FEATURE_MARGIN] = {"margin", 0xf7dc5c},
    [QG_FEATURE_UNSAFE] = {"unsafe", 0xf0786e},
    [QG_FEATURE_STEEP] = {"steep", 0xa99fb8},
    [QG_FEATURE_NOT_WALKABLE] = {"not_walkable", 0x8a5a3c},
    [QG_FEATURE_DISTANCE] = {"distance", 0},
    [QG_FEATURE_REGION] = {"region", 0},
    [QG_FEATURE_RAW_OUTLINE] = {"raw_outline", 0x50545e},
    [QG_FEATURE_OUTLINE] = {"outline", 0x0c2a78},
    [QG_FEATURE_BORDER] = {"border", 0xd723aa},
    [QG_FEATURE_SEAM] = {"seam", 0x0a9632},
    [QG_FEATURE_VERTEX] = {"vertex", 0x242830},
    [QG_FEATURE_POLYGON] = {"polygon", 0},
    [QG_FEATURE_SHARED_EDGE] = {"shared_edge", 0x5a96be},
    [QG_FEATURE_OPEN_EDGE] = {"open_edge", 0x375f78},
    [QG_FEATURE_LINK] = {"link", 0},
};

const char *qg_feature_name(qg_feature feature) {
    return feature < COUNT_OF(features) ? features[feature].name : NULL;
}

static uint32_t colour_of_area(uint32_t area) {
    static const uint32_t marked[] = {0xf0c85a, 0x6e7deb, 0xf08c7d, 0x96cd64,
                                      0xc891e6, 0x46c8af, 0xbe966e};
    return area == 0 ? features[QG_FEATURE_KEPT].colour : marked[(area - 1) % COUNT_OF(marked)];
}

static uint32_t colour_of_move(qg_move move) {
    static const uint32_t known[] = {
        [QG_MOVE_WALK] = 0xffdd00,     [QG_MOVE_JUMP_UP] = 0x0aa532,
        [QG_MOVE_DROP] = 0xfa820a,     [QG_MOVE_LEAP] = 0xd723aa,
        [QG_MOVE_CLIMB_UP] = 0x1e46e1, [QG_MOVE_CLIMB_DOWN] = 0x964b1e,
        [QG_MOVE_TELEPORT] = 0x7d3ce6, [QG_MOVE_CLIMB_OVER] = 0x0aa0b4};
    static const uint32_t own[] = {0x008c8c, 0x808000, 0xf06e82, 0x464646, 0xd723aa, 0xfa5a0a,
                                   0x1e46e1, 0x0aa532, 0x964b1e, 0x8c0a32, 0x14146e, 0x78c800,
                                   0xc8a0f0, 0x005028, 0xdca064, 0x969696};
    return move < COUNT_OF(known) ? known[move] : own[move % COUNT_OF(own)];
}

/* Blends from pale green at the floor's edge toward deep blue far from it. */
static uint32_t colour_of_distance(uint32_t cells) {
    const uint64_t at_edge = 0xc8ffe6, far_inside = 0x0020b4, halfway = 9;
    uint64_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint64_t sum =
            (at_edge >> shift & 255) * halfway + (far_inside >> shift & 255) * cells;
        colour |= sum / (halfway + cells) << shift;
    }
    return (uint32_t)colour;
}

uint32_t qg_feature_colour(qg_feature feature, uint32_t value) {
    switch (feature) {
    case QG_FEATURE_DISTANCE: return colour_of_distance(value);
    case QG_FEATURE_REGION:
    case QG_FEATURE_POLYGON: return colour_of_area(value);
    case QG_FEATURE_LINK: return colour_of_move(value);
    default: return feature < COUNT_OF(features) ? features[feature].colour : 0;
    }
}
