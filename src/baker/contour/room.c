/* room.c: how far may a chord stray beyond a side? As far as the floor straight out from it is
 * safe, and would continue the region's sheet. Few sides are ever asked, so each is measured when
 * it is. */
#include "baker/contour/trace.h"

#include "baker/region/watershed.h"

enum { MOST_ROOM = 8 };        /* more margin than this is only ever found along a narrow passage */
enum { MOST_SHARED_ROOM = 3 }; /* a border between regions never strays farther */

/* True if a step outward from a cell keeps abreast of the same step from the cells on either hand.
 * It does not where a low beam stands between them, or where they climb to different storeys. */
static bool keeps_abreast(const qg_floor *floor, uint32_t cell, int outward) {
    const uint32_t ahead = qg_next(floor, cell, outward);
    for (int hand = (outward + 1) & 1; hand < 4; hand += 2) {
        const uint32_t other = qg_next(floor, qg_next(floor, cell, hand), outward);
        if (qg_grade(floor, other) <= QG_MARGIN && other != qg_next(floor, ahead, hand))
            return false;
    }
    return true;
}

/* True if the cell outward of `cell` is safe floor that `region` could take in and still be one
 * sheet, no more than a stride above or below its own ground. */
static bool is_room(const qg_trace *t, uint32_t cell, int outward, uint32_t region) {
    const qg_floor *floor = t->floor;
    const uint32_t to = qg_next(floor, cell, outward);
    if (qg_grade(floor, to) > QG_MARGIN) return false;
    const qg_region *own = &t->regions->regions[region];
    return floor->ground[to] >= own->low - t->config->stride &&
           floor->ground[to] <= own->high + t->config->stride &&
           keeps_abreast(floor, cell, outward) &&
           !qg_has_rival(floor, t->regions->label, to, region);
}

/* An open side can take in margin only, and a shared one the other region's floor too. */
static int32_t measure_room(const qg_trace *t, const qg_side *side) {
    const bool is_open = side->across == QG_OPEN_EDGE;
    const int32_t to_edge[4] = {QG_TILE_CELLS - side->x, side->z, side->x, QG_TILE_CELLS - side->z};
    const int32_t most = qg_min(is_open ? MOST_ROOM : MOST_SHARED_ROOM, to_edge[side->outward]);
    const uint32_t region = t->regions->label[side->cell];
    int32_t room = 0;
    for (uint32_t cell = side->cell; room < most && is_room(t, cell, side->outward, region);
         room++) {
        cell = qg_next(t->floor, cell, side->outward);
        if (is_open && t->floor->grade[cell] == QG_KEPT) break;
    }
    return room;
}

int32_t qg_room_beyond(qg_trace *t, uint32_t side) {
    qg_side *s = &t->sides.items[side];
    if (s->room == 0) s->room = (uint8_t)(1 + measure_room(t, s));
    return s->room - 1;
}
