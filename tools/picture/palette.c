/* palette.c: the level is grey. The mesh and the links take their colours from the library, so that
 * they match an engine's debug drawing. */
#include "palette.h"

#include <qinggong/draw.h>

const colour background_colour = {252, 251, 248}, text_colour = {36, 40, 48};
const colour level_colour = {226, 224, 220}, crease_colour = {52, 54, 62};
const colour start_colour = {255, 255, 255}, goal_colour = {230, 40, 50};

colour move_colour(qg_move move) {
    return colour_from(qg_feature_colour(QG_FEATURE_LINK, move));
}

colour area_colour(uint32_t area) {
    return colour_from(qg_feature_colour(QG_FEATURE_POLYGON, area));
}
