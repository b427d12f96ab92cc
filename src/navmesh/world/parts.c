#include "navmesh/world/parts.h"

#include <string.h>

enum { ALIGN = 16, HEADER = (sizeof(qg_part) + ALIGN - 1) / ALIGN * ALIGN };

static void *bytes_of(qg_part *part) {
    return (char *)part + HEADER;
}

qg_part *qg_part_of(void *bytes) {
    return (void *)((char *)bytes - HEADER);
}

void qg_part_move(qg_part *part, qg_part **list) {
    if (part->link) *part->link = part->next;
    if (part->next) part->next->link = part->link;
    part->next = *list;
    part->link = list;
    if (part->next) part->next->link = &part->next;
    *list = part;
}

void *qg_part_make(qg_journal *journal, size_t size) {
    const qg_allocator *from = &journal->scratch->allocator;
    qg_part *part = journal->home ? qg_arena_take(journal->home, 1, HEADER + size)
                                  : from->alloc(from->user, HEADER + size, ALIGN);
    if (!part) {
        journal->scratch->failed = true;
        return NULL;
    }
    *part = (qg_part){.revision = journal->revision, .size = size};
    if (!journal->home) qg_part_move(part, &journal->made);
    return memset(bytes_of(part), 0, size);
}

void *qg_part_copy(qg_journal *journal, const void *bytes, size_t size) {
    void *part = qg_part_make(journal, size);
    return part && size > 0 ? memcpy(part, bytes, size) : part;
}

void *qg_part_own(qg_journal *journal, void *part, size_t size) {
    if (!part) return qg_part_make(journal, size);
    const qg_part *old = qg_part_of(part);
    if (old->revision == journal->revision && old->size >= size) return part;
    void *copy = qg_part_make(journal, old->size > size ? old->size : size);
    qg_part_retire(journal, part);
    return copy ? memcpy(copy, part, old->size) : NULL;
}

void qg_part_retire(qg_journal *journal, void *part) {
    if (part && qg_part_of(part)->revision > 0)
        (void)QG_APPEND(journal->scratch, &journal->retired, qg_part_of(part));
}

void qg_parts_free(qg_part *list, const qg_allocator *allocator) {
    while (list) {
        qg_part *part = list;
        list = part->next;
        if (part->finish) part->finish(bytes_of(part));
        allocator->release(allocator->user, part, HEADER + part->size);
    }
}
