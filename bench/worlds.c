/* worlds.c: what streaming and swapping cost on one .qgnav, in time and in memory. It reaches past
 * the public API to swap tiles, so that its figures leave out the time that rebuilding them takes.
 * Times are the processor's, not the wall's. */
#include "base/error.h"
#include "heap_counter.h"
#include "qinggong/qinggong.h"
#include "runtime/world/swap.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 500, NEIGHBOURHOOD = 9 };
#define LOAD_RADIUS 200.0f /* metres that are loaded around a player */

static heap_counter heap;
static qg_allocator counter; /* counts into `heap` */
static qg_error error;

static void check(qg_status status) {
    if (status == QG_OK) return;
    (void)fprintf(stderr, "qinggong-bench-worlds: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static void print_row(const char *what, const char *unit, double *values, size_t count) {
    printf("| %s, %s | %.3g | %.3g | %.3g |\n", what, unit, quantile(values, count, 0.5),
           quantile(values, count, 0.99), quantile(values, count, 1));
}

/* Picks a tile for a trial. Knuth's multiplicative hash spreads the trials over the whole mesh. */
static uint32_t tile_of_trial(const qg_mesh *mesh, uint32_t trial) {
    return qg_mesh_tile_address(
        mesh, (uint32_t)(trial * (uint64_t)2654435761U % qg_mesh_baked_tile_count(mesh)));
}

/* Imitates what an obstacle does: the middle tile gets different polygons, and the eight around it
 * get different links. Returns how many replacements it wrote. */
static uint32_t make_replacements(const qg_mesh *mesh, uint32_t address, qg_tile_replacement *out) {
    uint32_t count = 0;
    for (int32_t i = 0; i < NEIGHBOURHOOD; i++) {
        const int32_t x = qg_address_x(address) + i % 3 - 1, z = qg_address_z(address) + i / 3 - 1;
        const qg_tile_instance *instance = qg_map_instance_at(&mesh->map, x, z);
        if (!instance || instance->tile->polygon_count == 0) continue;
        qg_arena scratch = qg_arena_make(NULL, 0);
        qg_tile_draft draft = qg_tile_unpack(instance->tile, &scratch);
        if (scratch.failed) abort();
        if (i == NEIGHBOURHOOD / 2) draft.attributes[0].flags ^= 1;
        if (draft.link_count > 0) draft.link_count--;
        qg_tile *tile = qg_tile_create(&draft, &counter);
        if (!tile) abort();
        qg_arena_release(&scratch);
        out[count++] = (qg_tile_replacement){x, z, QG_NEW_TILE, tile, instance->mask};
    }
    return count;
}

/* Swaps tiles in a new world for each trial. All the worlds stay alive, to show what many cost. */
static void measure_swaps(const qg_mesh *mesh, bool with_neighbours) {
    static qg_world *worlds[TRIALS];
    double empty[TRIALS], kilobytes[TRIALS], ms[TRIALS];
    const size_t at_first = heap.live_bytes;
    for (uint32_t t = 0; t < TRIALS; t++) {
        const size_t before = heap.live_bytes;
        check(qg_world_create(mesh, &worlds[t], &error));
        empty[t] = (double)(heap.live_bytes - before) / 1e3;
        qg_tile_replacement replacements[NEIGHBOURHOOD];
        const uint32_t address = tile_of_trial(mesh, t);
        uint32_t count = 0;
        for (uint32_t i = 0, all = make_replacements(mesh, address, replacements); i < all; i++)
            if (with_neighbours || qg_address_of(replacements[i].x, replacements[i].z) == address)
                replacements[count++] = replacements[i];
            else
                qg_tile_destroy(replacements[i].tile);
        const double start = thread_ms();
        check(qg_world_swap(worlds[t], 0, replacements, count, (qg_bytes){0}, NULL, &error));
        ms[t] = thread_ms() - start;
        kilobytes[t] = (double)(heap.live_bytes - before) / 1e3;
    }
    if (!with_neighbours) print_row("A new world", "kB", empty, TRIALS);
    print_row(with_neighbours ? "Swapping a tile and 8 tiles' links" : "Swapping a tile", "ms", ms,
              TRIALS);
    print_row("A world that has done so", "kB", kilobytes, TRIALS);
    printf("| %d such worlds, MB | %.3g | | |\n", TRIALS,
           (double)(heap.live_bytes - at_first) / 1e6);
    for (uint32_t t = 0; t < TRIALS; t++) qg_world_destroy(worlds[t]);
}

static void measure_single_tiles(qg_world *world, float tile_size) {
    double unload[TRIALS], load[TRIALS];
    for (uint32_t t = 0; t < TRIALS; t++) {
        const uint32_t address = tile_of_trial(world->mesh, t);
        const qg_vec3 p = {((float)qg_address_x(address) + 0.5f) * tile_size, 0,
                           ((float)qg_address_z(address) + 0.5f) * tile_size};
        const double start = thread_ms();
        check(qg_world_unload(world, p, p, &error));
        unload[t] = thread_ms() - start;
        check(qg_world_load(world, p, p, &error));
        load[t] = thread_ms() - start - unload[t];
    }
    print_row("Unloading one tile of all", "ms", unload, TRIALS);
    print_row("Loading it again", "ms", load, TRIALS);
}

/* The worst that a change can do is to cut the land in two, or to join the halves again. */
static void measure_cut(qg_world *world, const qg_mesh_info *info) {
    const qg_vec3 low = {(info->low.x + info->high.x) / 2, 0, info->low.z};
    const qg_vec3 high = {low.x, 0, info->high.z};
    const double start = thread_ms();
    check(qg_world_unload(world, low, high, &error));
    printf("| Unloading a row of tiles across all, ms | %.3g | | |\n", thread_ms() - start);
}

/* A player crosses the mesh from corner to corner. */
static void measure_moving_player(qg_world *world, const qg_mesh_info *info, size_t without_world) {
    double ms[TRIALS], megabytes[TRIALS];
    for (int t = -1; t < TRIALS; t++) {
        const float part = (float)(t + 1) / TRIALS;
        const qg_vec3 p = {info->low.x + part * (info->high.x - info->low.x), 0,
                           info->low.z + part * (info->high.z - info->low.z)};
        const double start = thread_ms();
        check(qg_world_load_around(world, &p, 1, LOAD_RADIUS, LOAD_RADIUS + (float)info->tile_size,
                                   &error));
        if (t < 0) continue;
        ms[t] = thread_ms() - start;
        megabytes[t] = (double)(heap.live_bytes - without_world) / 1e6;
    }
    print_row("A step of a player's 200 m circle", "ms", ms, TRIALS);
    print_row("The world in that circle", "MB", megabytes, TRIALS);
}

/* Measures the memory of a second world that loads tiles which the first has loaded already. */
static void measure_sharing(qg_world *world, const qg_mesh_info *info) {
    const qg_vec3 p = {(info->low.x + info->high.x) / 2, 0, (info->low.z + info->high.z) / 2};
    qg_world *second;
    check(qg_world_load_around(world, &p, 1, LOAD_RADIUS, LOAD_RADIUS, &error));
    const size_t before = heap.live_bytes;
    check(qg_world_create(world->mesh, &second, &error));
    check(qg_world_load_around(second, &p, 1, LOAD_RADIUS, LOAD_RADIUS, &error));
    printf("| A second world in the same circle, MB | %.3g | | |\n",
           (double)(heap.live_bytes - before) / 1e6);
    qg_world_destroy(second);
}

static void measure_streaming(const char *path) {
    qg_mesh *mesh;
    qg_world *world;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    double start = thread_ms();
    check(qg_mesh_open_file(path, &counter, &mesh, &error));
    const size_t index = heap.live_bytes;
    printf("| Opening the index, ms | %.3g | | |\n", thread_ms() - start);
    printf("| The open mesh, MB | %.3g | | |\n", (double)index / 1e6);
    check(qg_mesh_get_info(mesh, &info, &error));
    check(qg_world_create(mesh, &world, &error));
    measure_moving_player(world, &info, index);
    measure_sharing(world, &info);
    start = thread_ms();
    check(qg_world_load(world, info.low, info.high, &error));
    printf("| Loading all the rest, ms | %.3g | | |\n", thread_ms() - start);
    measure_single_tiles(world, (float)info.tile_size);
    measure_cut(world, &info);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fprintf(stderr, "usage: qinggong-bench-worlds NAV\n");
        return 2;
    }
    counter = counting_allocator(&heap);
    qg_mesh *mesh;
    check(qg_mesh_load_file(argv[1], &counter, &mesh, &error));
    if (mesh->tile_count == 0) check(QG_FAIL(&error, QG_ERR_ARGUMENT, "%s has no tiles", argv[1]));
    printf("| | Median | 99th percentile | Most |\n|---|---|---|---|\n");
    printf("| The whole mesh, MB | %.3g | | |\n", (double)heap.live_bytes / 1e6);
    measure_swaps(mesh, false);
    measure_swaps(mesh, true);
    qg_mesh_destroy(mesh);
    measure_streaming(argv[1]);
    return EXIT_SUCCESS;
}
