/* arena.h: all of the library's memory. An arena takes blocks from the caller's allocator and hands
 * out pieces of them; nothing is freed until the arena is. A refusal sets `failed`, which stays
 * set, so a stage can ask for all its arrays, check once, and fail by simply returning. */
#ifndef QG_BASE_ARENA_H
#define QG_BASE_ARENA_H

#include "qinggong/base.h"

typedef struct qg_block qg_block;

typedef struct qg_arena {
    qg_allocator allocator;
    qg_block *first, *current; /* blocks after `current` are spare, and are used again */
    size_t used;               /* bytes taken from `current` */
    size_t block_size;         /* the least that a new block holds */
    size_t held;               /* bytes taken from the allocator */
    bool failed;
} qg_arena;

typedef struct qg_arena_mark {
    qg_block *block;
    size_t used;
} qg_arena_mark;

/* `*allocator`, or malloc and free if it is NULL. */
qg_allocator qg_allocator_or_default(const qg_allocator *allocator);

/* An empty arena. With a `block_size` of 0, each request gets a block that just fits. */
qg_arena qg_arena_make(const qg_allocator *allocator, size_t block_size);
void qg_arena_release(qg_arena *arena);

/* Room for `count` items, aligned to 16 bytes, or NULL. Asking for none is not a failure. */
void *qg_arena_take(qg_arena *arena, size_t count, size_t size);
void *qg_arena_filled(qg_arena *arena, size_t count, size_t size, int byte);
void *qg_arena_copy(qg_arena *arena, const void *items, size_t count, size_t size);

/* Rewinding to a mark gives back, for reuse, everything taken since. */
qg_arena_mark qg_arena_here(const qg_arena *arena);
void qg_arena_rewind(qg_arena *arena, qg_arena_mark mark);
void qg_arena_reset(qg_arena *arena); /* rewinds to empty, and clears `failed` */

#define QG_NEW(arena, type, count) ((type *)qg_arena_take(arena, count, sizeof(type)))
#define QG_ZEROS(arena, type, count) ((type *)qg_arena_filled(arena, count, sizeof(type), 0))
#define QG_NONES(arena, count) ((uint32_t *)qg_arena_filled(arena, count, sizeof(uint32_t), 0xff))
#define QG_COPY(arena, type, items, count)                                                         \
    ((type *)qg_arena_copy(arena, items, count, sizeof(type)))

#define QG_NONE UINT32_MAX /* no index */

/* A list that grows in an arena; start it as {0}. QG_RESERVE and QG_APPEND are false, and leave the
 * list as it was, if memory runs out. Growing moves the items. */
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

void *qg_arena_grow(qg_arena *arena, void *items, uint32_t count, size_t extra, uint32_t *capacity,
                    size_t size);

#endif
