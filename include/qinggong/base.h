/* What every part of the API shares: errors, memory, points, moves and settings.
 *
 * Y is up, lengths are metres, and floors face counter-clockwise seen from above. The library has
 * no global state and never prints, exits or aborts.
 *
 * A struct that opens with `struct_size` can grow. Start it from its _INIT macro (a qg_filter, from
 * qg_filter_init()), whether you fill it or the library does, and your program keeps working with
 * later libraries. Every other struct says how its size is known, or that it never grows.
 * A qg_error pointer may always be NULL. */
#ifndef QINGGONG_BASE_H
#define QINGGONG_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef QG_API
#if defined(_WIN32) && defined(QG_BUILD_SHARED)
#define QG_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define QG_API __attribute__((visibility("default")))
#else
#define QG_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define QG_VERSION "1.1.0"
#define QG_VERSION_NUMBER 10100 /* major * 10000 + minor * 100 + patch, for #if */

/** The version of the library that is running, as "major.minor.patch". Static storage. */
QG_API const char *qg_version(void);

/** What a call that can fail returns. A released number is never changed or reused. */
typedef int32_t qg_status;
enum {
    QG_OK = 0,
    QG_ERR_ARGUMENT = 1,   /* a NULL, a stale handle or a number that the call cannot take */
    QG_ERR_VERSION = 2,    /* a struct or a file is newer than this library, or not initialized */
    QG_ERR_SETTING = 3,    /* a setting makes no sense */
    QG_ERR_INPUT = 4,      /* a vertex, triangle, volume or seed is malformed */
    QG_ERR_LINK = 5,       /* a hand-placed link is malformed, or has an end off the mesh */
    QG_ERR_LIMIT = 6,      /* the input is past a stated limit */
    QG_ERR_NO_FLOOR = 7,   /* the bake found nowhere to stand; the message says why that may be */
    QG_ERR_MEMORY = 8,     /* the allocator refused */
    QG_ERR_FORMAT = 9,     /* the bytes are not a .qgnav, or are damaged */
    QG_ERR_IO = 10,        /* a file or a writer failed */
    QG_ERR_BUG = 11,       /* one of our own invariants broke: please report it */
    QG_ERR_UNLOADED = 12,  /* the answer lies in land that is not loaded */
    QG_ERR_CANCELLED = 13, /* one of your callbacks asked to stop */
    QG_ERR_SHARD = 14,     /* shards are missing, repeated, or not of one bake */
    QG_ERR_STALE = 15      /* another rebuild was committed since this one was prepared */
};

/** Why a call failed. Pass NULL wherever the status is enough. Written only on failure.
 *  This struct never grows. */
typedef struct qg_error {
    qg_status status;
    int32_t item;      /* index of the vertex, triangle, volume, seed or link at fault, or -1 */
    char message[504]; /* one line, NUL-terminated, that names the field and the cause */
} qg_error;

/** Where memory comes from. The library copies this struct; NULL means malloc and free.
 *  Both functions are called from every thread that bakes, or that changes or queries a world.
 *  `user` must outlive all that is made with it. This struct never grows. */
typedef struct qg_allocator {
    void *(*alloc)(void *user, size_t size, size_t align); /* align <= 16; may return NULL */
    void (*release)(void *user, void *block, size_t size); /* the size that alloc was given */
    void *user;
} qg_allocator;

/** Your job system. It calls work(context, i) once for each i below `count`, on any threads and in
 *  any order, and returns when all have returned. The calls never wait for each other. */
typedef void qg_run_jobs(void *user, void (*work)(void *context, uint32_t i), void *context,
                         uint32_t count);

/** A point or a direction, in metres. This struct never grows. */
typedef struct qg_vec3 {
    float x, y, z;
} qg_vec3;

/** How one leg of a path is travelled, and so the kind of a link. */
typedef uint32_t qg_move;
enum {
    QG_MOVE_WALK = 0,
    QG_MOVE_JUMP_UP = 1,    /* from the foot of a ledge, or just outside an eave, onto it */
    QG_MOVE_DROP = 2,       /* off a ledge */
    QG_MOVE_LEAP = 3,       /* over a gap or an obstacle */
    QG_MOVE_CLIMB_UP = 4,   /* up a wall too high to jump */
    QG_MOVE_CLIMB_DOWN = 5, /* down a wall too high to drop from */
    QG_MOVE_TELEPORT = 6,   /* placed by hand */
    QG_MOVE_CLIMB_OVER = 7, /* over a wall whose top is too narrow to stand on. Since 1.1 */
    QG_MOVE_USER = 16,      /* the first of your own 16 kinds: named moves, or placed by hand */
    QG_MOVE_COUNT = 32
};
#define QG_MOVE_BIT(move) ((uint32_t)1 << (move))

/** "walk", "jump_up", ..., "climb_over", "user0" to "user15"; NULL for a number that is no move.
 *  Static storage. For the names of a table of moves, see qg_mesh_move_name(). */
QG_API const char *qg_move_name(qg_move move);

enum { QG_AREA_COUNT = 64 }; /* area types are 0 to 63; plain ground is 0 */

/** Bits of qg_settings.flags. */
enum {
    QG_KEEP_SEALED = 1, /* keep floor that is shut inside a solid */
    QG_TWO_SIDED = 2,   /* winding cannot be trusted: either side of a face can be floor, and no
                          floor is sealed, because nothing tells inside from outside */
    QG_KEEP_SPANS = 4   /* store each tile's solid spans, so that it can be rebuilt around an
                           obstacle with no triangles */
};

/** In a setting that allows it: derive the value from the other settings. */
#define QG_AUTO (-1.0f)

enum { QG_MAX_NAMED_MOVES = 16, QG_MOVE_NAME_SIZE = 32 };

/** One row of a table of moves; moves.h says what each type makes of the figures. Lengths are
 *  metres, between the two ends on the mesh. This struct never grows. Since 1.1. */
typedef struct qg_named_move {
    char name[QG_MOVE_NAME_SIZE]; /* NUL-terminated: letters, digits, _ and - */
    uint32_t type;                /* QG_TYPE_JUMP and the like */
    float rise, reach, fall;      /* above take-off; in plan view; below take-off */
    float ratio;                  /* of a glide: the most metres out for each metre down */
    float factor, penalty;        /* its default cost, as in a qg_filter; QG_AUTO: its type's */
    float speed;                  /* metres a second, for followers; 0: the follower's own */
    uint32_t reserved[2];         /* 0 */
} qg_named_move;
#define QG_NAMED_MOVE_INIT                                                                         \
    {                                                                                              \
        {0}, 0, 0, 0, 0, 0, QG_AUTO, QG_AUTO, 0, {                                                 \
            0, 0                                                                                   \
        }                                                                                          \
    }

/** The voxel, the body and its abilities. An ability of 0 turns that move off. A table of moves
 *  (moves.h) replaces the four abilities. In a mesh that has one, leap_distance reads as the
 *  farthest that any move goes, and the other three as 0. */
typedef struct qg_settings {
    uint32_t struct_size;
    float cell_size;       /* metres; the voxel's width */
    float cell_height;     /* metres; the voxel's height, and the scale of errors in height */
    float radius;          /* metres; the body is an upright cylinder */
    float ledge_radius;    /* metres that the mesh keeps from a drop; QG_AUTO: the radius */
    float height;          /* metres */
    float step;            /* metres that a walk can go up or down at once; less than height */
    float slope;           /* degrees, 0 to 85; the steepest floor */
    float max_deviation;   /* cells that an outline may stray from the voxels' edge;
                              QG_AUTO: 1.5, or half the radius if that is more */
    float jump_height;     /* metres that the feet can rise above take-off */
    float drop_height;     /* metres below take-off that the body may land */
    float leap_distance;   /* metres from take-off to landing, in plan view */
    float climb_height;    /* metres; the tallest wall climbed in one go */
    float min_island_area; /* square metres; smaller islands are pruned */
    uint32_t flags;        /* QG_KEEP_SEALED, QG_TWO_SIDED, QG_KEEP_SPANS */
    uint32_t move_count;   /* rows of `moves` in use. Since 1.1 */
    qg_named_move moves[QG_MAX_NAMED_MOVES];
} qg_settings;
#define QG_SETTINGS_INIT                                                                           \
    {                                                                                              \
        sizeof(qg_settings), 0.2f, 0.1f, 0.4f, QG_AUTO, 1.8f, 0.4f, 45.0f, QG_AUTO, 3.0f, 6.0f,    \
            6.0f, 20.0f, 0.0f, 0, 0, {                                                             \
            QG_NAMED_MOVE_INIT                                                                     \
        }                                                                                          \
    }

/** Says whether a bake would accept `settings`: QG_OK, QG_ERR_SETTING or QG_ERR_VERSION.
 *  The message opens with the name of the field at fault. Thread-safe. */
QG_API qg_status qg_settings_check(const qg_settings *settings, qg_error *err);

enum { QG_MAX_VIA_POINTS = 6 };

/** A one-way or two-way link placed by hand (an off-mesh link): a teleport, a ladder, a zip line.
 *  It runs from a segment to a segment; give the same point twice for a point. Each end is moved
 * onto the nearest mesh, if there is any within the body's height vertically and the radius plus
 * three cells in plan view. If that is behind a wall or a floor, it goes to the floor on its own
 * side instead. Its size travels beside it, as `link_size`. */
typedef struct qg_hand_link {
    qg_vec3 from[2], to[2]; /* from[0] leads to to[0], and from[1] to to[1] */
    qg_move move;           /* QG_MOVE_TELEPORT, or QG_MOVE_USER + 0 to 15 */
    uint32_t user_id;       /* yours; paths report it and worlds switch links by it */
    float cost;             /* metres of walking that it costs, on top of its kind's cost; >= 0 */
    uint32_t two_way;       /* 0 or 1 */
    /* The rest is since 1.1, and is 0 for a teleport. */
    float speed;        /* metres a second, up to 1000; 0: its named move's, or the follower's */
    uint32_t via_count; /* 0 for a straight line */
    /* Points that the feet pass between the ends, in order, at the middle of the width: the foot
     * and the top of a ladder. The link then costs its whole track's length. Nothing tests them
     * against the level, but a shut door that the body would touch closes the link. */
    qg_vec3 via[QG_MAX_VIA_POINTS];
} qg_hand_link;
#define QG_HAND_LINK_INIT                                                                          \
    {                                                                                              \
        {{0, 0, 0}, {0, 0, 0}}, {{0, 0, 0}, {0, 0, 0}}, QG_MOVE_TELEPORT, 0, 0, 0, 0, 0, {         \
            { 0, 0, 0 }                                                                            \
        }                                                                                          \
    }

#ifdef __cplusplus
}
#endif
#endif
