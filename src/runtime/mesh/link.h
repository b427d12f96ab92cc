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
 *
 *    climb over                  glide
 *         .--. cross              .-. cross
 *   knots |##| far_knots       __*   ` - .
 *    __*__|##|__*__              |_________` *__
 */
#ifndef QG_MESH_LINK_H
#define QG_MESH_LINK_H

#include "base/settings.h"
#include "qinggong/world.h"

enum { QG_FRACTION = 255 }; /* a fraction of the way is stored as 0 to 255 */

/* A climb over a wall has two faces, and one knot fewer on each, so that its track fits in a
 * qg_crossing. A glide's hop is a polyline of a few pieces. */
enum { QG_KNOTS = 8, QG_OVER_KNOTS = 7, QG_HOP_PIECES = 4 };

/* These bits say which tracks the bake proved to be clear. Rise, cross and fall is clear too,
 * unless the link is a glide or has QG_LINK_ARC_ONLY. */
enum {
    QG_LINK_PARABOLA = 1,
    QG_LINK_WALL = 2,
    QG_LINK_LABELLED = 4, /* not a track: an automatic link that was given a kind, id or cost */
    QG_LINK_NAMED = 8,    /* not a track: an automatic link of a named move, which has one track */
    QG_LINK_ARC_ONLY = 16,
    QG_LINK_OVER = 32,     /* with QG_LINK_WALL: the wall is between the ends, and above both */
    QG_LINK_FAR_WALL = 64, /* with QG_LINK_OVER: its far face can be climbed down */
    QG_LINK_GLIDE = 128,
    QG_LINK_WALL_RUN = 256, /* with QG_LINK_PARABOLA: a wall is beside it all the way */
    QG_LINK_CLIMBS = QG_LINK_WALL | QG_LINK_OVER | QG_LINK_FAR_WALL,
    QG_LINK_ALL_BITS = 511
};

/* The track of a link that was placed by hand. Of n via points, point k is stored as its offset
 * from the point (k + 1) / (n + 1) of the way between the link's ends, so it moves with them across
 * the width. */
typedef struct qg_hand_track {
    float speed;                           /* metres a second, or 0 */
    int16_t offsets[QG_MAX_VIA_POINTS][3]; /* x, y and z, in units of 2^shift subcells */
    uint16_t count, shift;
} qg_hand_track;

enum { QG_MAX_VIA_SHIFT = 7, QG_MAX_HAND_SPEED = 1000 };

typedef struct qg_link {
    qg_fixed from[2], to[2]; /* left and right, from the world's origin */
    uint32_t user_id;        /* of a hand-placed or labelled link */
    float cost;              /* metres; likewise */
    union {
        struct {                /* if a bake found it */
            int32_t cross[2];   /* height units; the height at which the feet cross */
            int32_t bulge[2];   /* height units; the parabola's middle, above the straight line */
            int32_t ledge_rise; /* height units; the ledge's height, from the higher end's */
            /* A climb, at even heights from its foot up to `cross`: the fraction of the way from
             * that foot, in plan view. The foot is the lower end, or over a wall the take-off. A
             * glide has one knot, at the top of its hop. */
            uint8_t knots[2][QG_KNOTS];
            uint8_t far_knots[2]
                             [QG_KNOTS]; /* over a wall: the same, with the landing as the foot */
        };
        qg_hand_track hand; /* if it was placed by hand */
    };
    uint8_t ledge;             /* the fraction of the way from the higher end to its ledge */
    int8_t normal_x, normal_z; /* out of that ledge, scaled to 127 */
    uint8_t kind;              /* a qg_move */
    uint32_t proven;           /* a set of the QG_LINK_ bits above */
} qg_link;

/* Returns whether a kind is a teleport or a user kind, which no ability limits. A bake finds links
 * of a user kind only for a named move. */
static inline bool qg_is_hand_placed(qg_move kind) {
    return kind == QG_MOVE_TELEPORT || kind >= QG_MOVE_USER;
}

/* Returns whether a bake found a link, which then has a track that was proven to be clear. */
static inline bool qg_link_was_found(const qg_link *link) {
    return !qg_is_hand_placed(link->kind) || link->proven & (QG_LINK_LABELLED | QG_LINK_NAMED);
}

static inline bool qg_is_climb(qg_move move) {
    return move == QG_MOVE_CLIMB_UP || move == QG_MOVE_CLIMB_DOWN || move == QG_MOVE_CLIMB_OVER;
}

/* What a set of moves says of climbing up holds for climbing over too. */
static inline uint32_t qg_with_climb_over(uint32_t moves) {
    return moves & QG_MOVE_BIT(QG_MOVE_CLIMB_UP) ? moves | QG_MOVE_BIT(QG_MOVE_CLIMB_OVER) : moves;
}

/* Returns the point at fraction `across` of a link's `from` or `to` segment. */
static inline qg_point qg_link_end(const qg_fixed end[2], qg_scale scale, double across) {
    return qg_lerp(qg_point_from_fixed(scale, end[0]), qg_point_from_fixed(scale, end[1]), across);
}

/* Returns via point `k` of a hand-placed track that runs between two points. */
static inline qg_point qg_via_point(const qg_hand_track *track, uint32_t k, qg_point from,
                                    qg_point to) {
    const qg_point on_line = qg_lerp(from, to, (k + 1.0) / (track->count + 1));
    const double unit = QG_SUBCELL * (1 << track->shift);
    const int16_t *offset = track->offsets[k];
    return (qg_point){on_line.x + offset[0] * unit, on_line.y + offset[1] * unit,
                      on_line.z + offset[2] * unit};
}

/* A jump, a drop or a leap that has wall all the way can be climbed instead. Returns that climb, or
 * QG_MOVE_WALK if there is none. */
static inline qg_move qg_link_other_move(const qg_link *link) {
    if (!(link->proven & QG_LINK_WALL)) return QG_MOVE_WALK;
    if (link->kind == QG_MOVE_LEAP && link->proven & QG_LINK_OVER) return QG_MOVE_CLIMB_OVER;
    if (link->kind == QG_MOVE_JUMP_UP) return QG_MOVE_CLIMB_UP;
    return link->kind == QG_MOVE_DROP ? QG_MOVE_CLIMB_DOWN : QG_MOVE_WALK;
}

#endif
