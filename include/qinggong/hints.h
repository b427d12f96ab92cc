/* Guessing whether a level has the wrong up axis, unit or winding. Since 1.1.
 *
 * Such a level often bakes with QG_OK, into nonsense such as walkable walls. Ask before a bake of a
 * level that is new to you, and show the answer as a warning. */
#ifndef QINGGONG_HINTS_H
#define QINGGONG_HINTS_H

#include "bake.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Bits of qg_hints.flags. */
enum {
    QG_HINT_Z_UP = 1,          /* after any frame is applied, the level lies flat across z */
    QG_HINT_FACES_MINUS_Z = 2, /* and its ground faces -z, as when a Y-up level is read as Z-up */
    QG_HINT_TOO_LARGE = 4,     /* for the body, by about a hundred times */
    QG_HINT_INSIDE_OUT = 8     /* its floors face down; never said with QG_TWO_SIDED */
};

typedef struct qg_hints {
    uint32_t struct_size;
    uint32_t flags;    /* 0 if the level looks right */
    qg_vec3 size;      /* metres; of the box around its triangles */
    char message[492]; /* what looks wrong and the cure, NUL-terminated; empty if nothing does */
} qg_hints;
#define QG_HINTS_INIT                                                                              \
    {                                                                                              \
        sizeof(qg_hints), 0, {0, 0, 0}, {                                                          \
            0                                                                                      \
        }                                                                                          \
    }

/** Looks over the triangles in the arrays of `input`, and fills `hints`, started from
 *  QG_HINTS_INIT. The guesses would rather miss a mistake than invent one, and a level with
 *  heightmaps or voxels gets none. `settings`, `allocator` and `err` may be NULL. Fails as a bake
 *  does for malformed arrays or settings. Thread-safe if the allocator is. */
QG_API qg_status qg_input_hints(const qg_input *input, const qg_settings *settings,
                                const qg_allocator *allocator, qg_hints *hints, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
