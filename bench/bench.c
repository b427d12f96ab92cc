#include "bench.h"

#include "import/arrays.h"

#include <stdlib.h>

void require_ok(qg_status status, const qg_error *err) {
    if (status == QG_OK) return;
    (void)fprintf(stderr, "qinggong-bench: %s\n", err->message);
    exit(1);
}

static void *counted_alloc(void *live_bytes, size_t size, size_t align) {
    (void)align;
    *(size_t *)live_bytes += size;
    return resize_or_exit(NULL, size);
}

static void counted_release(void *live_bytes, void *block, size_t size) {
    *(size_t *)live_bytes -= size;
    free(block);
}

qg_allocator counting_allocator(size_t *live_bytes) {
    return (qg_allocator){counted_alloc, counted_release, live_bytes};
}

qg_mesh *bake_ours(const bench *b, bool links, uint32_t threads, qg_bake_report *cost) {
    qg_settings settings = QG_SETTINGS_INIT;
    if (!links) {
        settings.jump_height = settings.drop_height = 0;
        settings.leap_distance = settings.climb_height = 0;
    }
    qg_bake_options how = QG_BAKE_OPTIONS_INIT;
    how.threads = threads;
    how.allocator = b->allocator;
    how.report = cost;
    qg_mesh *mesh;
    qg_error err;
    require_ok(qg_bake(&b->input, &settings, &how, &mesh, &err), &err);
    return mesh;
}

rival_mesh *bake_rival(const bench *b, int layout, rival_report *cost) {
    static const int tile_cells[RIVAL_LAYOUTS] = {RIVAL_SOLO, RIVAL_SMALL_TILES, RIVAL_LARGE_TILES};
    const qg_settings settings = QG_SETTINGS_INIT;
    const rival_recipe recipe = {.tile_cells = tile_cells[layout]};
    return b->chosen->alone ? NULL : rival_bake(&b->input, &settings, recipe, cost);
}
