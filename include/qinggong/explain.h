/* Asking a bake why: why is there no floor here, why no link, and what did each stage make? For
 * tools, not for a game's frame: each call bakes the level. */
#ifndef QINGGONG_EXPLAIN_H
#define QINGGONG_EXPLAIN_H

#include "bake.h"
#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The test that failed, and what `amount` measures. A released number is never reused. */
typedef uint32_t qg_reason;
enum {
    /* Nothing is wrong. */
    QG_REASON_ON_MESH = 0,
    QG_REASON_CONNECTED = 1, /* a path goes nearly straight there; metres that it adds */
    /* Why there is no floor. */
    QG_REASON_NO_GROUND = 2,
    QG_REASON_TOO_STEEP = 3,    /* degrees past the slope */
    QG_REASON_FACES_DOWN = 4,   /* the face is wound as a ceiling */
    QG_REASON_NOT_WALKABLE = 5, /* by its surface, or by a volume */
    QG_REASON_NO_HEADROOM = 6,  /* metres short of the body's height */
    QG_REASON_NEAR_WALL = 7,    /* metres short of the radius */
    QG_REASON_NEAR_LEDGE = 8,   /* metres short of the ledge radius */
    QG_REASON_SIMPLIFIED = 9,   /* the outline cuts it off; metres to the mesh */
    QG_REASON_SEALED = 10,
    QG_REASON_PRUNED = 11,
    /* Why there is no link, when both ends have floor. */
    QG_REASON_TOO_FAR = 16,   /* metres too far, in plan view */
    QG_REASON_TOO_HIGH = 17,  /* metres too high: the landing, or what is in the way */
    QG_REASON_TOO_DEEP = 18,  /* metres too deep */
    QG_REASON_BLOCKED = 19,   /* the body meets geometry at `at` */
    QG_REASON_NO_WALL = 20,   /* too high to jump or drop, and a climb finds no hold at `at` */
    QG_REASON_FORBIDDEN = 21, /* by a surface's or a volume's rules */
    QG_REASON_NOT_KEPT = 22   /* the body can make it, but the links go another way; metres added */
};

/** "on_mesh", "too_far" and so on; NULL for a number that is no reason. Static storage. */
QG_API const char *qg_reason_name(qg_reason reason);

typedef struct qg_explanation {
    uint32_t struct_size;
    qg_reason reason;
    qg_vec3 at;        /* where the test failed */
    float amount;      /* by how much: see the reason; otherwise 0 */
    int32_t triangle;  /* the index of the one at fault, or -1 */
    int32_t volume;    /* likewise */
    char message[480]; /* all of that as a sentence, NUL-terminated */
} qg_explanation;
#define QG_EXPLANATION_INIT                                                                        \
    {                                                                                              \
        sizeof(qg_explanation), 0, {0, 0, 0}, 0, -1, -1, {                                         \
            0                                                                                      \
        }                                                                                          \
    }

/** Says whether there is mesh at `point`, which is where the feet would be, and if not, why. Takes
 *  what qg_bake() takes and fails as it does, except that a level with no floor is no failure.
 *  Fills `out`, started from QG_EXPLANATION_INIT. Thread-safe if the allocator is. */
QG_API qg_status qg_explain_floor(const qg_input *input, const qg_settings *settings,
                                  const qg_bake_options *options, qg_vec3 point,
                                  qg_explanation *out, qg_error *err);

/** As qg_explain_floor(), for a move from one point to another. The move is tried along the
 *  straight line between them, from where the mesh ends. An end with no room to stand gets that
 *  answer. */
QG_API qg_status qg_explain_link(const qg_input *input, const qg_settings *settings,
                                 const qg_bake_options *options, qg_vec3 from, qg_vec3 to,
                                 qg_explanation *out, qg_error *err);

/** Draws any layers of a bake. Takes what qg_bake() takes and fails as it does, or with
 *  QG_ERR_CANCELLED if the painter stops it. Layers up to the outlines bake only the tiles that the
 *  drawing's box touches, need no floor to be found, and include floor that is later sealed or
 *  pruned; polygons and links bake the whole level. Thread-safe if the allocator is. */
QG_API qg_status qg_draw_bake(const qg_input *input, const qg_settings *settings,
                              const qg_bake_options *options, const qg_drawing *drawing,
                              qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
