#include "runtime/mesh/cow_block.h"

#include <string.h>

enum { ALIGN = 16, HEADER = (sizeof(qg_cow_block) + ALIGN - 1) / ALIGN * ALIGN };

static void *bytes_of(qg_cow_block *part) {
    return (char *)part + HEADER;
}

qg_cow_block *qg_cow_block_of(void *bytes) {
    return (void *)((char *)bytes - HEADER);
}

void qg_cow_move(qg_cow_block *part, qg_cow_block **list) {
    if (part->link) *part->link = part->next;
    if (part->next) part->next->link = part->link;
    part->next = *list;
    part->link = list;
    if (part->next) part->next->link = &part->next;
    *list = part;
}

void *qg_cow_make(qg_journal *journal, size_t size) {
    const qg_allocator *from = &journal->scratch->allocator;
    qg_cow_block *part = journal->home ? qg_arena_take(journal->home, 1, HEADER + size)
                                       : from->alloc(from->user, HEADER + size, ALIGN);
    if (!part) {
        journal->scratch->failed = true;
        return NULL;
    }
    *part = (qg_cow_block){.revision = journal->revision, .size = size};
    if (!journal->home) qg_cow_move(part, &journal->made);
    return memset(bytes_of(part), 0, size);
}

void *qg_cow_copy(qg_journal *journal, const void *bytes, size_t size) {
    void *part = qg_cow_make(journal, size);
    return part && size > 0 ? memcpy(part, bytes, size) : part;
}

void *qg_cow_own(qg_journal *journal, void *part, size_t size) {
    if (!part) return qg_cow_make(journal, size);
    const qg_cow_block *old = qg_cow_block_of(part);
    if (old->revision == journal->revision && old->size >= size) return part;
    void *copy = qg_cow_make(journal, old->size > size ? old->size : size);
    qg_cow_retire(journal, part);
    return copy ? memcpy(copy, part, old->size) : NULL;
}

void qg_cow_retire(qg_journal *journal, void *part) {
    if (part && qg_cow_block_of(part)->revision > 0)
        (void)QG_APPEND(journal->scratch, &journal->retired, qg_cow_block_of(part));
}

void qg_cow_free_list(qg_cow_block *list, const qg_allocator *allocator) {
    while (list) {
        qg_cow_block *part = list;
        list = part->next;
        if (part->finish) part->finish(bytes_of(part));
        allocator->release(allocator->user, part, HEADER + part->size);
    }
}
