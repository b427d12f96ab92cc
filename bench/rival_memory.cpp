/* rival_memory.cpp: the rival's peak memory, through its allocator hooks. They are set for this one
 * bake, so no timed bake pays for the counting. They take no user pointer, hence the globals. */
#include "rival.h"

#include <DetourAlloc.h>
#include <RecastAlloc.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>

namespace {

union header {
    size_t size;
    std::max_align_t alignment;
};

size_t live_bytes, peak_bytes;

template <typename Hint> void *take(size_t size, Hint /*lifetime*/) {
    auto *block = static_cast<header *>(std::malloc(sizeof(header) + size));
    if (!block) return nullptr;
    block->size = size;
    live_bytes += size;
    peak_bytes = std::max(peak_bytes, live_bytes);
    return block + 1;
}

void give_back(void *bytes) {
    if (!bytes) return;
    header *block = static_cast<header *>(bytes) - 1;
    live_bytes -= block->size;
    std::free(block);
}

} // namespace

double rival_peak_bytes(const qg_input *input, const qg_settings *settings, rival_recipe recipe) {
    live_bytes = peak_bytes = 0;
    rcAllocSetCustom(take<rcAllocHint>, give_back);
    dtAllocSetCustom(take<dtAllocHint>, give_back);
    rival_report report;
    rival_mesh *mesh = rival_bake(input, settings, recipe, &report);
    const double peak = mesh ? static_cast<double>(peak_bytes) : std::nan("");
    rival_destroy(mesh);
    rcAllocSetCustom(nullptr, nullptr);
    dtAllocSetCustom(nullptr, nullptr);
    return peak;
}
