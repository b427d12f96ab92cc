#include "baker/pipeline/passes.h"

enum { WORKER_BLOCK = 512 * 1024 };

qg_baker qg_baker_make(const qg_settings *settings, uint64_t flags) {
    return (qg_baker){*settings, qg_bake_config_of(settings, !(flags & QG_BAKE_PLAIN)),
                      (flags & QG_BAKE_VALIDATE) != 0};
}

qg_worker qg_worker_make(const qg_allocator *allocator) {
    return (qg_worker){.arena = qg_arena_make(allocator, WORKER_BLOCK),
                       .scratch = qg_arena_make(allocator, WORKER_BLOCK)};
}

void qg_worker_begin(qg_worker *w) {
    qg_arena_reset(&w->arena);
    qg_arena_reset(&w->scratch);
    w->clock = qg_now_ms();
}

void qg_worker_release(qg_worker *w) {
    qg_arena_release(&w->arena);
    qg_arena_release(&w->scratch);
}

qg_tile_result qg_tile_result_make(const qg_allocator *allocator) {
    return (qg_tile_result){.air.memory = qg_arena_make(allocator, 0)};
}

void qg_tile_result_release(qg_tile_result *plot) {
    qg_tile_destroy(plot->tile);
    qg_arena_release(&plot->air.memory);
    *plot = (qg_tile_result){.air.memory = plot->air.memory};
}
