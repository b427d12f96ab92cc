/* arena.c: implements the arena as a linked list of blocks, with an offset into the current one.
 * Rewinding keeps the later blocks, so an arena that is reused soon stops calling the allocator. */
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
    ASAN_UNPOISON_MEMORY_REGION(block_data(block), block->size);
    arena->allocator.release(arena->allocator.user, block, HEADER + block->size);
}

void qg_arena_release(qg_arena *arena) {
    while (arena->first) free_block(arena, &arena->first);
    arena->current = NULL;
    qg_arena_reset(arena);
    arena->most_used = arena->first_block_size = 0;
}

void qg_arena_release_after(qg_arena *arena, qg_arena_mark mark) {
    qg_arena_rewind(arena, mark);
    qg_arena_block **spare = arena->current ? &arena->current->next : &arena->first;
    while (*spare) free_block(arena, spare);
}

/* Makes a block of at least `size` bytes the current one. A spare block that is too small is
 * freed, so a reused arena settles at the size of its largest job. */
static bool advance_block(qg_arena *arena, size_t size) {
    qg_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (*link && (*link)->size < size) free_block(arena, link);
    /* If no spare block will do, insert a new one after the current block. */
    if (!*link || (*link)->size < size) {
        if (size < arena->block_size) size = arena->block_size;
        if (!arena->first && size < arena->first_block_size) size = arena->first_block_size;
        qg_arena_block *block = arena->allocator.alloc(arena->allocator.user, HEADER + size, ALIGN);
        if (!block) return false;
        *block = (qg_arena_block){*link, size};
        ASAN_POISON_MEMORY_REGION(block_data(block), size);
        *link = block;
        arena->allocated_bytes += HEADER + size;
    }
    arena->current = *link;
    arena->used_before += arena->used;
    arena->used = 0;
    return true;
}

/* Returns how many bytes of a block a piece takes. */
static size_t padded(size_t bytes) {
    return (bytes + GAP + ALIGN - 1) & ~(size_t)(ALIGN - 1);
}

void *qg_arena_alloc(qg_arena *arena, size_t count, size_t size) {
    /* Check that count * size cannot overflow. The division is slow, so it is done only if a
     * factor is large enough for that to be possible. */
    const bool too_large =
        ((count | size) >> (sizeof count * 4 - 1)) != 0 && size != 0 && count > SIZE_MAX / 2 / size;
    const size_t bytes = padded(count * size);
    const bool fits = arena->current && bytes <= arena->current->size - arena->used;
    if (too_large || (!fits && !advance_block(arena, bytes))) {
        arena->failed = true;
        return NULL;
    }
    char *piece = block_data(arena->current) + arena->used;
    arena->used += bytes;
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

/* Grows a piece in place from `bytes` to `wanted`, if it is the last and its block has the room. */
static bool extend(qg_arena *arena, void *piece, size_t bytes, uint64_t wanted) {
    if (!arena->current || padded(bytes) > arena->used) return false;
    const size_t start = arena->used - padded(bytes), room = arena->current->size - start;
    if (piece != block_data(arena->current) + start || wanted > room ||
        padded((size_t)wanted) > room)
        return false;
    arena->used = start + padded((size_t)wanted);
    ASAN_UNPOISON_MEMORY_REGION(piece, (size_t)wanted);
    return true;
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
    return (qg_arena_mark){arena->current, arena->used, arena->used_before};
}

static void poison_since(const qg_arena *arena, qg_arena_mark mark) {
    for (qg_arena_block *block = mark.block ? mark.block : arena->first; block;
         block = block->next) {
        const size_t kept = block == mark.block ? mark.used : 0;
        ASAN_POISON_MEMORY_REGION(block_data(block) + kept, block->size - kept);
        if (block == arena->current) break;
    }
}

void qg_arena_rewind(qg_arena *arena, qg_arena_mark mark) {
    if (GAP) poison_since(arena, mark);
    const size_t in_use = arena->used_before + arena->used;
    if (in_use > arena->most_used) arena->most_used = in_use;
    arena->used_before = mark.used_before;
    arena->current = mark.block;
    arena->used = mark.used;
}

void qg_arena_reset(qg_arena *arena) {
    qg_arena_rewind(arena, (qg_arena_mark){NULL, 0, 0});
    arena->failed = false;
}

void qg_arena_reset_and_merge(qg_arena *arena) {
    qg_arena_reset(arena);
    if (!arena->first || !arena->first->next) return;
    while (arena->first) free_block(arena, &arena->first);
    arena->first_block_size = arena->most_used;
}
