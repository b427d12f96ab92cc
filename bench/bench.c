/* bench.c: what the sections have in common: baking with either library, the meshes that they
 * share, and the rule for how often a timing is repeated. */
#include "bench.h"

#include "import/arrays.h"

#include <stdlib.h>
#include <string.h>

const recast_config recast_configs[RECAST_CONFIGS] = {
    [WATERSHED_SOLO] = {"Watershed, solo", RECAST_SOLO, false},
    [WATERSHED_64] = {"Watershed, 64", 64, false},
    [WATERSHED_128] = {"Watershed, 128", 128, false},
    [MONOTONE_SOLO] = {"Monotone, solo", RECAST_SOLO, true},
    [MONOTONE_64] = {"Monotone, 64", 64, true},
    [MONOTONE_128] = {"Monotone, 128", 128, true},
};

void require_ok(qg_status status, const qg_error *err) {
    if (status == QG_OK) return;
    (void)fprintf(stderr, "qinggong-bench: %s\n", err->message);
    exit(1);
}

qg_mesh_info info_of(const qg_mesh *mesh) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error err;
    require_ok(qg_mesh_get_info(mesh, &info, &err), &err);
    return info;
}

qg_mesh *bake_qinggong(const bench *b, bool links, uint32_t threads, const qg_allocator *allocator,
                       qg_bake_report *cost) {
    qg_settings settings = QG_SETTINGS_INIT;
    if (!links) {
        settings.jump_height = settings.drop_height = 0;
        settings.leap_distance = settings.climb_height = 0;
    }
    qg_bake_options how = QG_BAKE_OPTIONS_INIT;
    how.threads = threads;
    how.allocator = allocator;
    how.report = cost;
    qg_mesh *mesh;
    qg_error err;
    require_ok(qg_bake(&b->input, &settings, &how, &mesh, &err), &err);
    return mesh;
}

/* A qg_writer whose user pointer is the address of an stb_ds array. */
static bool append_bytes(void *user, const void *bytes, size_t size) {
    char **file = user;
    if (size > 0) memcpy(arraddnptr(*file, size), bytes, size);
    return true;
}

char *saved_mesh(const qg_mesh *mesh) {
    char *file = NULL;
    qg_error err;
    require_ok(qg_mesh_save(mesh, append_bytes, (void *)&file, &err), &err);
    return file;
}

qg_obstacle crate_at(qg_vec3 position, uint32_t id) {
    return (qg_obstacle){.struct_size = sizeof(qg_obstacle),
                         .id = id,
                         .shape = QG_OBSTACLE_BOX,
                         .position = position,
                         .height = 1,
                         .size_x = CRATE_SIDE,
                         .size_z = CRATE_SIDE};
}

size_t share_qinggong_mesh(bench *b, bool links, const qg_mesh *baked) {
    char *file = saved_mesh(baked);
    qg_error err;
    const qg_allocator counted = counting_allocator(&b->heap);
    const size_t before = b->heap.live_bytes;
    require_ok(qg_mesh_load(file, arrlenu(file), &counted, &b->qinggong[links], &err), &err);
    arrfree(file);
    return b->heap.live_bytes - before;
}

bool bake_recast(bench *b, int config, recast_report *cost) {
    if (b->chosen->alone || (b->recast_tried[config] && !b->detour[config])) return false;
    const qg_settings settings = QG_SETTINGS_INIT;
    detour_mesh *mesh = recast_bake(&b->input, &settings, recast_configs[config], cost);
    /* The first mesh stays, since a backend may be using it. The later ones are the same. */
    if (b->recast_tried[config])
        detour_mesh_destroy(mesh);
    else
        b->detour[config] = mesh;
    b->recast_tried[config] = true;
    return mesh != NULL;
}

const qg_mesh *shared_qinggong_mesh(bench *b, bool links) {
    if (!b->qinggong[links]) {
        qg_mesh *baked = bake_qinggong(b, links, 0, NULL, NULL);
        share_qinggong_mesh(b, links, baked);
        qg_mesh_destroy(baked);
    }
    return b->qinggong[links];
}

const detour_mesh *shared_detour_mesh(bench *b, int config) {
    recast_report unused;
    if (!b->recast_tried[config]) bake_recast(b, config, &unused);
    return b->detour[config];
}

void free_shared_meshes(bench *b) {
    qg_mesh_destroy(b->qinggong[false]);
    qg_mesh_destroy(b->qinggong[true]);
    for (int config = 0; config < RECAST_CONFIGS; config++) detour_mesh_destroy(b->detour[config]);
}

rounds start_rounds(const bench *b) {
    return (rounds){0, b->chosen->repeats, now_ms() + 1e3 * (double)b->chosen->seconds};
}

bool next_round(rounds *r) {
    if (r->started == r->limit || (r->started > 0 && now_ms() > r->deadline_ms)) return false;
    r->started++;
    return true;
}
