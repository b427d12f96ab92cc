/* link.h: a link as it is stored. A link is a move other than walking, such as a jump or a climb,
 * and a track is the path that the feet follow on it. runtime/moves/traversal.h builds the tracks.
 *
 * A link is one-way, from a segment of mesh to a segment of mesh. The track at `across` = t runs
 * from lerp(from[0], from[1], t) to lerp(to[0], to[1], t), and every parameter blends the same way.
 * Seen from the side:
 *
 *    rise, cross and fall        parabola               climb
 *      .------. cross              _.-._                  .--. cross
 *      |      *__                .'  |  *__               |  *__
 *      |      |                 /  bulge |               /|
 *    __*______|              __*_________|         __*__/_|     knots
 */
#ifndef QG_MESH_LINK_H
#define QG_MESH_LINK_H

#include "base/settings.h"
#include "qinggong/world.h"

enum { QG_KNOTS = 8, QG_FRACTION = 255 }; /* a fraction of the way is stored as 0 to 255 */

enum { /* These bits say which tracks the bake proved to be clear, besides rise, cross and fall. */
       QG_LINK_PARABOLA = 1,
       QG_LINK_WALL = 2,
       QG_LINK_LABELLED = 4 /* not a track: an automatic link that was given a kind, id or cost */
};

typedef struct qg_link {
    qg_fixed from[2], to[2];    /* left and right, from the world's origin */
    int32_t cross[2];           /* height units; the height at which the feet cross */
    int32_t bulge[2];           /* height units; the parabola's middle, above the straight line */
    int32_t ledge_rise;         /* height units; the ledge's height, from the higher end's */
    uint32_t user_id;           /* of a hand-placed or labelled link */
    float cost;                 /* metres; likewise */
    uint8_t knots[2][QG_KNOTS]; /* a climb, at even heights from the lower end up to `cross`: the
                                fraction of the way from the lower end, in plan view */
    uint8_t ledge;              /* the fraction of the way from the higher end to its ledge */
    int8_t normal_x, normal_z;  /* out of that ledge, scaled to 127 */
    uint8_t kind, proven;       /* a qg_move, and a set of the QG_LINK_ bits above */
} qg_link;

/* Returns whether a kind is a teleport or a user kind, which a bake never finds by itself. */
static inline bool qg_is_hand_placed(qg_move kind) {
    return kind >= QG_MOVE_TELEPORT;
}

static inline bool qg_is_climb(qg_move move) {
    return move == QG_MOVE_CLIMB_UP || move == QG_MOVE_CLIMB_DOWN;
}

/* Returns the point at fraction `across` of a link's `from` or `to` segment. */
static inline qg_point qg_link_end(const qg_fixed end[2], qg_scale scale, double across) {
    return qg_lerp(qg_point_from_fixed(scale, end[0]), qg_point_from_fixed(scale, end[1]), across);
}

/* A jump or a drop that has wall all the way can be climbed instead. Returns that climb, or
 * QG_MOVE_WALK if there is none. */
static inline qg_move qg_link_other_move(const qg_link *link) {
    if (!(link->proven & QG_LINK_WALL)) return QG_MOVE_WALK;
    if (link->kind == QG_MOVE_JUMP_UP) return QG_MOVE_CLIMB_UP;
    return link->kind == QG_MOVE_DROP ? QG_MOVE_CLIMB_DOWN : QG_MOVE_WALK;
}

#endif
