/* arena.h: the arena allocator, from which all of the library's memory comes. An arena takes
 * large blocks from the caller's allocator and hands out pieces of them in order. Pieces are
 * never freed one by one; the whole arena is rewound or released. A failed allocation sets
 * `failed`, which stays set, so a function can ask for all its arrays, check once, and fail by
 * simply returning. */
#ifndef QG_BASE_ARENA_H
#define QG_BASE_ARENA_H

#include "qinggong/base.h"

typedef struct qg_arena_block qg_arena_block;

/* One block that two arenas fill from opposite ends (a double-ended stack), so that either can use
 * what the other does not. They take blocks of their own only while it is full. It starts as {0}.
 *
 *     | lower arena ->  :      free      :  <- upper arena |
 *     0              ends[0]          ends[1]            size                                   */
typedef struct qg_shared_block {
    char *bytes; /* NULL until it is first used */
    size_t size, ends[2];
    size_t overflow;    /* bytes in the two arenas' own blocks */
    size_t most_needed; /* the size that would have held every job so far */
} qg_shared_block;

typedef struct qg_arena {
    qg_allocator allocator;
    qg_arena_block *first, *current; /* blocks after `current` are spare, and are used again */
    size_t used;                     /* bytes taken from `current` */
    size_t block_size;               /* the least that a new block holds */
    size_t allocated_bytes;          /* bytes taken from the allocator, without `shared` */
    qg_shared_block *shared;         /* or NULL */
    bool is_upper;                   /* which end of that it has */
    bool failed;
} qg_arena;

typedef struct qg_arena_mark {
    qg_arena_block *block;
    size_t used, shared_end;
} qg_arena_mark;

/* Returns `*allocator`, or one that uses malloc and free if `allocator` is NULL. */
qg_allocator qg_allocator_or_default(const qg_allocator *allocator);

/* Returns an empty arena. If `block_size` is 0, each request gets a block that just fits it. */
qg_arena qg_arena_make(const qg_allocator *allocator, size_t block_size);

/* Returns every block to the allocator. The arena is left empty, and can be used again. */
void qg_arena_release(qg_arena *arena);

/* Each of these allocates `count` items of `size` bytes, aligned to 16 bytes, or returns NULL.
 * The first leaves them uninitialized, the second sets every byte to `byte`, and the third
 * copies `items`. A count of 0 is not a failure. */
void *qg_arena_alloc(qg_arena *arena, size_t count, size_t size);
void *qg_arena_filled(qg_arena *arena, size_t count, size_t size, int byte);
void *qg_arena_copy(qg_arena *arena, const void *items, size_t count, size_t size);

/* A mark records how much of the arena is in use. Rewinding to it makes everything allocated
 * since then available for reuse. */
qg_arena_mark qg_arena_get_mark(const qg_arena *arena);
void qg_arena_rewind(qg_arena *arena, qg_arena_mark mark);
void qg_arena_reset(qg_arena *arena); /* rewinds to empty, and clears `failed` */

/* Rewinds to a mark, and returns the blocks that this leaves spare to the allocator. */
void qg_arena_release_after(qg_arena *arena, qg_arena_mark mark);

/* Resets two arenas that are used for one job after another, and has them share a block that would
 * have held any of their jobs so far. They must have the same allocator, and `shared` must not move
 * during the job. */
void qg_arena_reset_pair(qg_arena *lower, qg_arena *upper, qg_shared_block *shared);

/* Releases two such arenas and their block. */
void qg_arena_release_pair(qg_arena *lower, qg_arena *upper, qg_shared_block *shared);

/* These are the typed forms. QG_NONES allocates indices that are all QG_NONE. */
#define QG_NEW(arena, type, count) ((type *)qg_arena_alloc(arena, count, sizeof(type)))
#define QG_ZEROS(arena, type, count) ((type *)qg_arena_filled(arena, count, sizeof(type), 0))
#define QG_NONES(arena, count) ((uint32_t *)qg_arena_filled(arena, count, sizeof(uint32_t), 0xff))
#define QG_COPY(arena, type, items, count)                                                         \
    ((type *)qg_arena_copy(arena, items, count, sizeof(type)))

#define QG_NONE UINT32_MAX /* no index */

/* A growable array in an arena, which starts as {0}. QG_RESERVE makes space for `extra` more
 * items, and QG_APPEND adds one. Both are false, and leave the list as it was, if memory runs
 * out. Growing may move the items, so pointers to them become invalid. */
#define QG_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
#define QG_RESERVE(arena, list, extra)                                                             \
    ((size_t)(list)->count + (extra) <= (list)->capacity ||                                        \
     ((list)->items = qg_arena_grow(arena, (list)->items, (list)->count, extra, &(list)->capacity, \
                                    sizeof *(list)->items), /* NOLINT(*-sizeof-expression) */      \
      (size_t)(list)->count + (extra) <= (list)->capacity))
#define QG_APPEND(arena, list, ...)                                                                \
    (QG_RESERVE(arena, list, 1)                                                                    \
         ? ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true)                   \
         : false)

typedef QG_LIST(uint32_t) qg_index_list;
typedef QG_LIST(uint64_t) qg_key_list;

/* Implements QG_RESERVE: makes `items` larger, or returns a larger copy, and updates `*capacity`.
 * If memory runs out, it returns `items` and leaves the capacity as it was. */
void *qg_arena_grow(qg_arena *arena, void *items, uint32_t count, size_t extra, uint32_t *capacity,
                    size_t size);

#endif
