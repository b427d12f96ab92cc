/* cow_block.h: the memory that a world's snapshots share. A part is a block that never changes once
 * the change that made it is published: the next change copies it, and retires the old one. So a
 * part is seen by one unbroken run of revisions, and is freed when no snapshot of that run is left
 * (snapshot.c). Nothing counts its users, and a change costs nothing for the parts that it keeps.
 *
 *     revision     4     5     6     7
 *     part A     made ------ retired            A mesh's parts are of revision 0, live in its
 *     part B                   made ------>     arena, and are never retired.                    */
#ifndef QG_MESH_COW_BLOCK_H
#define QG_MESH_COW_BLOCK_H

#include "base/arena.h"

/* What lies before a part's bytes. */
typedef struct qg_cow_block qg_cow_block;
struct qg_cow_block {
    qg_cow_block *next, **link; /* its place in one list: `*link` points to it */
    uint64_t revision;          /* that made it */
    size_t size;
    void (*finish)(void *bytes); /* called just before it is freed; or NULL */
};

/* The parts that one change makes and retires. */
typedef struct qg_journal {
    qg_arena *scratch; /* its `failed` says that the change has run out of memory, of any kind */
    qg_arena *home;    /* at revision 0, where parts come from */
    uint64_t revision;
    qg_cow_block *made;
    QG_LIST(qg_cow_block *) retired;
} qg_journal;

/* `size` zeros, or NULL. */
void *qg_cow_make(qg_journal *journal, size_t size);
void *qg_cow_copy(qg_journal *journal, const void *bytes, size_t size);

/* A part that this change may write, of at least `size` bytes: `part` if it will do, or else a
 * copy, padded with zeros. `part` may be NULL. NULL if memory runs out. */
void *qg_cow_own(qg_journal *journal, void *part, size_t size);

/* Notes that the revision being made does without `part`, which may be NULL. */
void qg_cow_retire(qg_journal *journal, void *part);

qg_cow_block *qg_cow_block_of(void *bytes);

/* Takes a part out of its list, and puts it in another. */
void qg_cow_move(qg_cow_block *part, qg_cow_block **list);

void qg_cow_free_list(qg_cow_block *list, const qg_allocator *allocator);

#endif
