/* cow_block.h: copy-on-write blocks, the memory that a world's snapshots share. Each change to a
 * world is a transaction that makes a new revision. Once that is published, its blocks never
 * change: a later transaction copies a block to write to it, and retires the old one. So a block
 * is seen by one unbroken run of revisions, and is freed when no snapshot of that run is left
 * (see runtime/world). There are no reference counts, so a change costs nothing for the blocks
 * it keeps.
 *
 *     revision     4     5     6     7
 *     block A   created --- retired
 *     block B               created ------>
 *
 * A mesh's own blocks are of revision 0, live in its arena, and are never retired. */
#ifndef QG_MESH_COW_BLOCK_H
#define QG_MESH_COW_BLOCK_H

#include "base/arena.h"

/* The header that precedes a block's data. The functions below take and return the data. */
typedef struct qg_cow_block qg_cow_block;
struct qg_cow_block {
    qg_cow_block *next;  /* in a doubly linked list */
    qg_cow_block **link; /* the pointer in that list that points to this block */
    uint64_t revision;   /* the revision that created it */
    size_t size;
    void (*destructor)(void *bytes); /* called just before it is freed; or NULL */
};

/* The blocks that one change creates and retires. */
typedef struct qg_cow_transaction {
    qg_arena *scratch;    /* its `failed` flag is set if any allocation of the change fails */
    qg_arena *mesh_arena; /* at revision 0, the arena that blocks come from; otherwise NULL */
    uint64_t revision;
    qg_cow_block *created;
    QG_LIST(qg_cow_block *) retired;
} qg_cow_transaction;

/* These create a block of `size` bytes, zeroed or copied. They return NULL if memory runs out. */
void *qg_cow_make(qg_cow_transaction *transaction, size_t size);
void *qg_cow_copy(qg_cow_transaction *transaction, const void *bytes, size_t size);

/* Returns a block of at least `size` bytes that this transaction may write to. That is `block`
 * if the transaction created it and it is large enough. Otherwise it is a copy, padded with
 * zeros, and `block` is retired. `block` may be NULL. Returns NULL if memory runs out. */
void *qg_cow_make_writable(qg_cow_transaction *transaction, void *block, size_t size);

/* Records that the new revision no longer uses `block`, which may be NULL. */
void qg_cow_retire(qg_cow_transaction *transaction, void *block);

/* Returns the header of the block whose data is at `bytes`. */
qg_cow_block *qg_cow_block_of(void *bytes);

/* Removes a block from the list that it is in, if any, and puts it at the front of `*list`. */
void qg_cow_move(qg_cow_block *block, qg_cow_block **list);

/* Frees every block of a list, calling its destructor first if it has one. */
void qg_cow_free_list(qg_cow_block *list, const qg_allocator *allocator);

#endif
