/* palette.c: the level is grey and the mesh pale, which leaves the strong colours to the links. */
#include "palette.h"

const colour paper_colour = {252, 251, 248}, text_colour = {36, 40, 48};
const colour level_colour = {226, 224, 220}, crease_colour = {52, 54, 62};
const colour start_colour = {255, 255, 255}, goal_colour = {230, 40, 50};

colour move_colour(qg_move move) {
    static const colour own_kinds[] = {{0, 140, 140}, {128, 128, 0}, {240, 110, 130}, {70, 70, 70}};
    switch (move) {
    case QG_MOVE_WALK: return (colour){255, 221, 0};
    case QG_MOVE_JUMP_UP: return (colour){10, 165, 50};
    case QG_MOVE_DROP: return (colour){250, 130, 10};
    case QG_MOVE_LEAP: return (colour){215, 35, 170};
    case QG_MOVE_CLIMB_UP: return (colour){30, 70, 225};
    case QG_MOVE_CLIMB_DOWN: return (colour){150, 75, 30};
    case QG_MOVE_TELEPORT: return (colour){125, 60, 230};
    default: return own_kinds[move % (sizeof own_kinds / sizeof *own_kinds)];
    }
}

colour area_colour(uint32_t area) {
    static const colour marked[] = {{240, 200, 90},  {110, 125, 235}, {240, 140, 125},
                                    {150, 205, 100}, {200, 145, 230}, {70, 200, 175},
                                    {190, 150, 110}};
    if (area == 0) return (colour){110, 190, 240};
    return marked[(area - 1) % (sizeof marked / sizeof *marked)];
}
