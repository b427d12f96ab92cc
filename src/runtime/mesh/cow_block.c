/* cow_block.c: implements each copy-on-write block as one allocation, with a header before the
 * data. The header links the block into a list, so handing it to another owner never needs
 * memory. */
#include "runtime/mesh/cow_block.h"

#include <string.h>

enum { ALIGN = 16, HEADER = (sizeof(qg_cow_block) + ALIGN - 1) / ALIGN * ALIGN };

static void *data_of(qg_cow_block *block) {
    return (char *)block + HEADER;
}

qg_cow_block *qg_cow_block_of(void *bytes) {
    return (void *)((char *)bytes - HEADER);
}

void qg_cow_move(qg_cow_block *block, qg_cow_block **list) {
    if (block->link) *block->link = block->next;
    if (block->next) block->next->link = block->link;
    block->next = *list;
    block->link = list;
    if (block->next) block->next->link = &block->next;
    *list = block;
}

void *qg_cow_make(qg_cow_transaction *transaction, size_t size) {
    const qg_allocator *from = &transaction->scratch->allocator;
    qg_cow_block *block = transaction->mesh_arena
                              ? qg_arena_alloc(transaction->mesh_arena, 1, HEADER + size)
                              : from->alloc(from->user, HEADER + size, ALIGN);
    if (!block) {
        transaction->scratch->failed = true;
        return NULL;
    }
    *block = (qg_cow_block){.revision = transaction->revision, .size = size};
    /* List the block, so that it can be freed if the transaction is abandoned. */
    if (!transaction->mesh_arena) qg_cow_move(block, &transaction->created);
    return memset(data_of(block), 0, size);
}

void *qg_cow_copy(qg_cow_transaction *transaction, const void *bytes, size_t size) {
    void *block = qg_cow_make(transaction, size);
    return block && size > 0 ? memcpy(block, bytes, size) : block;
}

void *qg_cow_make_writable(qg_cow_transaction *transaction, void *block, size_t size) {
    if (!block) return qg_cow_make(transaction, size);
    const qg_cow_block *old = qg_cow_block_of(block);
    /* No snapshot can see a block that this transaction created, so it may be written in place. */
    if (old->revision == transaction->revision && old->size >= size) return block;
    void *copy = qg_cow_make(transaction, old->size > size ? old->size : size);
    qg_cow_retire(transaction, block);
    return copy ? memcpy(copy, block, old->size) : NULL;
}

void qg_cow_retire(qg_cow_transaction *transaction, void *block) {
    if (block && qg_cow_block_of(block)->revision > 0)
        (void)QG_APPEND(transaction->scratch, &transaction->retired, qg_cow_block_of(block));
}

void qg_cow_free_list(qg_cow_block *list, const qg_allocator *allocator) {
    while (list) {
        qg_cow_block *block = list;
        list = block->next;
        if (block->destructor) block->destructor(data_of(block));
        allocator->release(allocator->user, block, HEADER + block->size);
    }
}
