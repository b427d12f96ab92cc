/* arena.h: the arena allocator, from which all of the library's memory comes. An arena takes
 * large blocks from the caller's allocator and hands out pieces of them in order. Pieces are
 * never freed one by one; the whole arena is rewound or released. A failed allocation sets
 * `failed`, which stays set, so a function can ask for all its arrays, check once, and fail by
 * simply returning. */
#ifndef QG_BASE_ARENA_H
#define QG_BASE_ARENA_H

#include "qinggong/base.h"

typedef struct qg_arena_block qg_arena_block;

typedef struct qg_arena {
    qg_allocator allocator;
    qg_arena_block *first, *current; /* blocks after `current` are spare, and are used again */
    size_t used;                     /* bytes taken from `current` */
    size_t block_size;               /* the least that a new block holds */
    size_t first_block_size;         /* the same for the first block, if that is more */
    size_t allocated_bytes;          /* bytes taken from the allocator */
    size_t used_before;              /* bytes taken from the blocks before `current` */
    size_t most_used;                /* the most bytes that have been in use at once */
    bool failed;
} qg_arena;

typedef struct qg_arena_mark {
    qg_arena_block *block;
    size_t used, used_before;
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

/* Resets an arena that is used for one job after another. If the last job took several blocks, they
 * are freed, and the next one starts with a single block that would have held any job so far. So no
 * memory is lost at the ends of blocks. */
void qg_arena_reset_and_merge(qg_arena *arena);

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
