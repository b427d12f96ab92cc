/* arena.c: implements the arena as a linked list of blocks, with an offset into the current one.
 * Rewinding keeps the later blocks, so an arena that is reused soon stops calling the allocator.
 * An arena that has a shared block tries that first, and keeps no spare blocks of its own. */
#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer, memory that has not been handed out is poisoned, and a gap follows
 * each allocation, so that overrunning an array in an arena is caught like any other overrun. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define QG_ASAN
#endif
#endif
#if defined(QG_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { GAP = 0 };
#endif

enum { ALIGN = 16, HEADER = 16 };

struct qg_arena_block {
    qg_arena_block *next;
    size_t size; /* bytes after the header */
};

static char *block_data(qg_arena_block *block) {
    return (char *)block + HEADER;
}

static void *default_alloc(void *user, size_t size, size_t align) {
    (void)user, (void)align;
    return malloc(size);
}

static void default_release(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

qg_allocator qg_allocator_or_default(const qg_allocator *allocator) {
    return allocator ? *allocator : (qg_allocator){default_alloc, default_release, NULL};
}

qg_arena qg_arena_make(const qg_allocator *allocator, size_t block_size) {
    return (qg_arena){.allocator = qg_allocator_or_default(allocator), .block_size = block_size};
}

/* Frees the block that `*link` points to, and removes it from the list. */
static void free_block(qg_arena *arena, qg_arena_block **link) {
    qg_arena_block *block = *link;
    *link = block->next;
    arena->allocated_bytes -= HEADER + block->size;
    if (arena->shared) arena->shared->overflow -= block->size;
    ASAN_UNPOISON_MEMORY_REGION(block_data(block), block->size);
    arena->allocator.release(arena->allocator.user, block, HEADER + block->size);
}

static void free_spare_blocks(qg_arena *arena) {
    qg_arena_block **spare = arena->current ? &arena->current->next : &arena->first;
    while (*spare) free_block(arena, spare);
}

void qg_arena_release(qg_arena *arena) {
    qg_arena_reset(arena);
    free_spare_blocks(arena);
}

void qg_arena_release_after(qg_arena *arena, qg_arena_mark mark) {
    qg_arena_rewind(arena, mark);
    free_spare_blocks(arena);
}

/* Makes a block of at least `size` bytes the current one. A spare block that is too small is
 * freed, so a reused arena settles at the size of its largest job. */
static bool advance_block(qg_arena *arena, size_t size) {
    qg_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (*link && (*link)->size < size) free_block(arena, link);
    /* If no spare block will do, insert a new one after the current block. */
    if (!*link || (*link)->size < size) {
        if (size < arena->block_size) size = arena->block_size;
        qg_arena_block *block = arena->allocator.alloc(arena->allocator.user, HEADER + size, ALIGN);
        if (!block) return false;
        *block = (qg_arena_block){*link, size};
        ASAN_POISON_MEMORY_REGION(block_data(block), size);
        *link = block;
        arena->allocated_bytes += HEADER + size;
        if (arena->shared) arena->shared->overflow += size;
    }
    arena->current = *link;
    arena->used = 0;
    return true;
}

/* Returns how many bytes of a block a piece takes. */
static size_t padded(size_t bytes) {
    return (bytes + GAP + ALIGN - 1) & ~(size_t)(ALIGN - 1);
}

/* These two take a piece of a padded size, or return NULL if memory runs out. The first is given
 * only a piece that fits. */
static char *take_from_shared_block(const qg_arena *arena, size_t bytes) {
    qg_shared_block *shared = arena->shared;
    if (!shared->bytes) {
        shared->bytes = arena->allocator.alloc(arena->allocator.user, shared->size, ALIGN);
        if (!shared->bytes) return NULL;
        ASAN_POISON_MEMORY_REGION(shared->bytes, shared->size);
    }
    if (arena->is_upper) return shared->bytes + (shared->ends[1] -= bytes);
    return shared->bytes + (shared->ends[0] += bytes) - bytes;
}

static char *take_from_own_block(qg_arena *arena, size_t bytes) {
    const bool fits = arena->current && bytes <= arena->current->size - arena->used;
    if (!fits && !advance_block(arena, bytes)) return NULL;
    return block_data(arena->current) + (arena->used += bytes) - bytes;
}

void *qg_arena_alloc(qg_arena *arena, size_t count, size_t size) {
    /* Check that count * size cannot overflow. The division is slow, so it is done only if a
     * factor is large enough for that to be possible. */
    const bool too_large =
        ((count | size) >> (sizeof count * 4 - 1)) != 0 && size != 0 && count > SIZE_MAX / 2 / size;
    const size_t bytes = padded(count * size);
    const qg_shared_block *shared = arena->shared;
    const bool fits_shared =
        shared && shared->size > 0 && bytes <= shared->ends[1] - shared->ends[0];
    char *piece = too_large     ? NULL
                  : fits_shared ? take_from_shared_block(arena, bytes)
                                : take_from_own_block(arena, bytes);
    if (!piece) {
        arena->failed = true;
        return NULL;
    }
    ASAN_UNPOISON_MEMORY_REGION(piece, count * size);
    return piece;
}

void *qg_arena_filled(qg_arena *arena, size_t count, size_t size, int byte) {
    void *piece = qg_arena_alloc(arena, count, size);
    return piece ? memset(piece, byte, count * size) : NULL;
}

void *qg_arena_copy(qg_arena *arena, const void *items, size_t count, size_t size) {
    void *piece = qg_arena_alloc(arena, count, size);
    return piece && count ? memcpy(piece, items, count * size) : piece;
}

/* Grows a piece in place from `bytes` to `wanted`, if it is the last in the first `*used` bytes of
 * `block`, and they can grow to `limit`. */
static bool extend_in(const char *block, size_t *used, size_t limit, void *piece, size_t bytes,
                      uint64_t wanted) {
    if (padded(bytes) > *used) return false;
    const size_t start = *used - padded(bytes), room = limit - start;
    if (piece != block + start || wanted > room || padded((size_t)wanted) > room) return false;
    *used = start + padded((size_t)wanted);
    ASAN_UNPOISON_MEMORY_REGION(piece, (size_t)wanted);
    return true;
}

static bool extend(qg_arena *arena, void *piece, size_t bytes, uint64_t wanted) {
    qg_shared_block *shared = arena->is_upper ? NULL : arena->shared;
    return (shared && shared->bytes &&
            extend_in(shared->bytes, &shared->ends[0], shared->ends[1], piece, bytes, wanted)) ||
           (arena->current && extend_in(block_data(arena->current), &arena->used,
                                        arena->current->size, piece, bytes, wanted));
}

void *qg_arena_grow(qg_arena *arena, void *items, uint32_t count, size_t extra, uint32_t *capacity,
                    size_t size) {
    if (extra > INT32_MAX || count + extra > INT32_MAX) {
        arena->failed = true;
        return items;
    }
    /* Growing in place copies nothing, so it takes little more than is needed. */
    size_t wanted = count + extra + count / 8;
    if (extend(arena, items, *capacity * size, (uint64_t)wanted * size)) {
        *capacity = (uint32_t)wanted;
        return items;
    }
    /* Otherwise, doubling the capacity keeps the average cost of an append constant. */
    wanted = *capacity ? 2 * (size_t)*capacity : 16;
    if (wanted < count + extra) wanted = count + extra;
    void *grown = qg_arena_alloc(arena, wanted, size);
    if (!grown) return items;
    if (count) memcpy(grown, items, count * size);
    *capacity = (uint32_t)wanted;
    return grown;
}

qg_arena_mark qg_arena_get_mark(const qg_arena *arena) {
    return (qg_arena_mark){arena->current, arena->used,
                           arena->shared ? arena->shared->ends[arena->is_upper] : 0};
}

static void poison_since(const qg_arena *arena, qg_arena_mark mark) {
    for (qg_arena_block *block = mark.block ? mark.block : arena->first; block;
         block = block->next) {
        const size_t kept = block == mark.block ? mark.used : 0;
        ASAN_POISON_MEMORY_REGION(block_data(block) + kept, block->size - kept);
        if (block == arena->current) break;
    }
}

/* Moves an arena's end of its shared block back. The use of memory peaks just before a rewind, so
 * this is also where it is measured. */
static void rewind_shared_block(const qg_arena *arena, size_t end) {
    qg_shared_block *shared = arena->shared;
    const size_t needed = shared->size - (shared->ends[1] - shared->ends[0]) + shared->overflow;
    if (needed > shared->most_needed) shared->most_needed = needed;
    shared->ends[arena->is_upper] = end;
    if (GAP > 0 && shared->bytes)
        ASAN_POISON_MEMORY_REGION(shared->bytes + shared->ends[0],
                                  shared->ends[1] - shared->ends[0]);
}

void qg_arena_rewind(qg_arena *arena, qg_arena_mark mark) {
    if (GAP) poison_since(arena, mark);
    arena->current = mark.block;
    arena->used = mark.used;
    if (!arena->shared) return;
    rewind_shared_block(arena, mark.shared_end);
    free_spare_blocks(arena);
}

void qg_arena_reset(qg_arena *arena) {
    qg_arena_rewind(arena, (qg_arena_mark){NULL, 0, arena->is_upper ? arena->shared->size : 0});
    arena->failed = false;
}

/* Gives a shared block that is not in use a new size. It is freed, to be made again when it is next
 * used, unless it came from malloc. Then realloc keeps the pages that the system has mapped, which
 * saves their page faults. */
static void resize_shared_block(qg_shared_block *shared, const qg_allocator *allocator,
                                size_t size) {
    char *kept = NULL;
    if (shared->bytes) {
        ASAN_UNPOISON_MEMORY_REGION(shared->bytes, shared->size);
        if (size > 0 && allocator->alloc == default_alloc) kept = realloc(shared->bytes, size);
        if (kept)
            ASAN_POISON_MEMORY_REGION(kept, size);
        else
            allocator->release(allocator->user, shared->bytes, shared->size);
    }
    *shared =
        (qg_shared_block){.bytes = kept, .size = size, .ends = {0, size}, .most_needed = size};
}

void qg_arena_reset_pair(qg_arena *lower, qg_arena *upper, qg_shared_block *shared) {
    qg_arena_release(lower);
    qg_arena_release(upper);
    if (shared->most_needed > shared->size)
        resize_shared_block(shared, &lower->allocator, shared->most_needed);
    lower->shared = upper->shared = shared;
    upper->is_upper = true;
}

void qg_arena_release_pair(qg_arena *lower, qg_arena *upper, qg_shared_block *shared) {
    qg_arena_release(lower);
    qg_arena_release(upper);
    resize_shared_block(shared, &lower->allocator, 0);
}
