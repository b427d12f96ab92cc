/* recast_memory.cpp: counts the memory of Recast and Detour through their allocator hooks. The
 * hooks take no user pointer, so the counter is a global. They are not told a freed block's size
 * either, so each block carries it in a header, which is not counted. */
#include "recast_internal.hpp"

#include <DetourAlloc.h>
#include <RecastAlloc.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace {

union header {
    size_t size;
    std::max_align_t alignment;
};

heap_counter counter;

template <typename Hint> void *counted_alloc(size_t size, Hint /*lifetime*/) {
    auto *block = static_cast<header *>(std::malloc(sizeof(header) + size));
    if (!block) return nullptr;
    block->size = size;
    counter.live_bytes += size;
    counter.peak_bytes = std::max(counter.peak_bytes, counter.live_bytes);
    return block + 1;
}

void counted_free(void *bytes) {
    if (!bytes) return;
    header *block = static_cast<header *>(bytes) - 1;
    counter.live_bytes -= block->size;
    std::free(block);
}

} // namespace

heap_counter &recast_heap() {
    rcAllocSetCustom(counted_alloc<rcAllocHint>, counted_free);
    dtAllocSetCustom(counted_alloc<dtAllocHint>, counted_free);
    return counter;
}
