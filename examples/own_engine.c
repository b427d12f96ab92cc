/* Bakes with the engine's own allocator and job system, and saves the mesh: own_engine OUT.qgnav */
#include <pthread.h>
#include <qinggong/qinggong.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The engine's heap. A bake calls it from every job, so it must be thread-safe. ---- */

static void *heap_alloc(void *bytes_held, size_t size, size_t align) {
    (void)align; /* at most 16, which malloc gives */
    void *block = malloc(size);
    if (block) atomic_fetch_add((atomic_size_t *)bytes_held, size);
    return block;
}

static void heap_release(void *bytes_held, void *block, size_t size) {
    atomic_fetch_sub((atomic_size_t *)bytes_held, size);
    free(block);
}

/* ---- The engine's parallel for-loop. Jobs never wait for each other, so any pool will do. ---- */

enum { HELPERS = 3 };

typedef struct batch {
    void (*work)(void *context, uint32_t i);
    void *context;
    uint32_t count;
    atomic_uint next;
} batch;

static void *take_jobs(void *shared) {
    batch *jobs = shared;
    for (uint32_t i; (i = atomic_fetch_add(&jobs->next, 1)) < jobs->count;)
        jobs->work(jobs->context, i);
    return NULL;
}

static void run_jobs(void *batches_run, void (*work)(void *context, uint32_t i), void *context,
                     uint32_t count) {
    batch jobs = {work, context, count, 0};
    pthread_t helpers[HELPERS];
    int started = 0;
    while (started < HELPERS && !pthread_create(&helpers[started], NULL, take_jobs, &jobs))
        started++;
    take_jobs(&jobs);
    while (started > 0) pthread_join(helpers[--started], NULL);
    ++*(int *)batches_run;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const float vertices[] = {
        0,  0, 0, 0,  0, 40, 30, 0, 40, 30, 0, 0,  /* a yard */
        33, 1, 0, 33, 1, 40, 60, 1, 40, 60, 1, 0}; /* a terrace, past a moat */
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    qg_input input = QG_INPUT_INIT;
    input.vertices = vertices;
    input.vertex_count = 8;
    input.triangles = triangles;
    input.triangle_count = 4;

    atomic_size_t bytes_held = 0;
    int batches_run = 0;
    const qg_allocator allocator = {heap_alloc, heap_release, &bytes_held};
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.allocator = &allocator; /* the mesh keeps it, for its worlds and queries too */
    options.threads = HELPERS + 1;
    options.run_jobs = run_jobs;
    options.user = &batches_run;

    qg_mesh *mesh = NULL;
    qg_error error;
    qg_status status = qg_bake(&input, NULL, &options, &mesh, &error);
    if (status == QG_OK) status = qg_mesh_save_file(mesh, argv[1], &error);
    if (status != QG_OK) (void)fprintf(stderr, "%s\n", error.message);
    printf("%d batches of jobs; the mesh holds %zu bytes\n", batches_run, (size_t)bytes_held);

    qg_mesh_destroy(mesh);
    return status == QG_OK && batches_run > 0 && bytes_held == 0 ? 0 : 1;
}
