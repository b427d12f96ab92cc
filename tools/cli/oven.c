/* oven.c: tiles go to temporary files as they are finished. None is renamed into place until every
 * body has been baked. */
#include "oven.h"

#include "import/arrays.h"
#include "import/names.h"
#include "output.h"
#include "progress.h"
#include "report.h"
#include "summary.h"

#include <inttypes.h>
#include <qinggong/pipeline.h>
#include <string.h>

/* A level up to this size gets its mesh in memory too, as a game's own bake would. The figures of a
 * larger one are read back from its file, a part at a time. */
enum { SMALL_LEVEL_TRIANGLES = 1 << 21 };

static char *name_for(const char *path, const char *body_name) {
    if (!path) return NULL;
    const char *dot = strrchr(base_name(path), '.');
    if (!dot) dot = path + strlen(path);
    return text_of("%.*s%s%s%s", (int)(dot - path), path, *body_name ? "." : "", body_name, dot);
}

baked_level baked_level_of(const bake_request *request, const char *path, const char *previous,
                           bool is_named) {
    baked_level baked = {.cost = QG_BAKE_REPORT_INIT};
    for (const body *b = request->bodies; b < request->bodies + arrlenu(request->bodies); b++) {
        const baked_file file = {.body = b,
                                 .path = name_for(path, is_named ? b->name : ""),
                                 .previous = name_for(previous, is_named ? b->name : ""),
                                 .info = QG_MESH_INFO_INIT};
        arrput(baked.files, file);
    }
    return baked;
}

void baked_level_free(baked_level *baked) {
    for (size_t i = 0; i < arrlenu(baked->files); i++) {
        free(baked->files[i].path);
        free(baked->files[i].previous);
    }
    arrfree(baked->files);
}

/* One file, while it is being written. */
typedef struct tray {
    qg_output *output;
    qg_source previous; /* its `read` is NULL if there is none */
    uint64_t size;
    bool is_same; /* so far, as `previous` */
    qg_mesh *mesh;
} tray;

typedef struct oven {
    const bake_request *request;
    const bake_plan *plan;
    baked_level *baked;
    size_t count;
    tray trays[QG_MAX_TARGETS];
    qg_bake_target targets[QG_MAX_TARGETS];
} oven;

static bool matches(const qg_source *source, uint64_t offset, const char *bytes, size_t size) {
    char old[4096];
    if (source->bytes || offset + size > source->size) return false;
    for (size_t done = 0, part; done < size; done += part) {
        part = size - done < sizeof old ? size - done : sizeof old;
        if (!source->read(source->user, offset + done, old, part) ||
            memcmp(old, bytes + done, part) != 0)
            return false;
    }
    return true;
}

static bool write_to_tray(void *user, const void *bytes, size_t size) {
    tray *t = user;
    t->is_same = t->is_same && matches(&t->previous, t->size, bytes, size);
    t->size += size;
    return qg_output_write(t->output, bytes, size);
}

/* With --each, a map that has no old file is simply new. */
static int open_previous(oven *o, size_t i) {
    const char *path = o->baked->files[i].previous;
    qg_error error;
    o->trays[i].previous = (qg_source)QG_SOURCE_INIT;
    if (!path || qg_source_open(path, NULL, &o->trays[i].previous, &error) == QG_OK ||
        o->plan->each)
        return EXIT_DONE;
    return fail("--update: %s", error.message);
}

static void discard_outputs(oven *o) {
    for (tray *t = o->trays; t < o->trays + o->count; t++) {
        qg_output_discard(t->output);
        t->output = NULL;
    }
}

static int open_outputs(oven *o, bool keeps_mesh) {
    for (size_t i = 0; i < o->count; i++) {
        tray *t = &o->trays[i];
        const baked_file *file = &o->baked->files[i];
        qg_error error;
        if (qg_output_open(file->path, NULL, &t->output, &error) != QG_OK)
            return fail("%s", error.message);
        t->size = 0;
        t->is_same = o->plan->each && t->previous.read;
        o->targets[i] = (qg_bake_target){.struct_size = sizeof(qg_bake_target),
                                         .shard = o->plan->shard.number,
                                         .shard_count = o->plan->shard.count,
                                         .settings = &file->body->settings,
                                         .write = write_to_tray,
                                         .user = t,
                                         .mesh = keeps_mesh ? &t->mesh : NULL,
                                         .previous = t->previous.read ? &t->previous : NULL};
    }
    return EXIT_DONE;
}

static qg_status run(oven *o, const qg_input *input, qg_error *error) {
    const bake_request *request = o->request;
    progress_line line = progress_start(request->scene.files[0], o->plan->progress);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = request->threads;
    options.report = &o->baked->cost;
    options.watch = progress_watch;
    options.watch_user = &line;
    if (request->plain) options.flags |= QG_BAKE_PLAIN;
    if (request->validate) options.flags |= QG_BAKE_VALIDATE;
    const qg_status status = qg_bake_targets(input, o->targets, o->count, &options, error);
    progress_end(&line);
    return status;
}

/* The index of the target that a failure is due to, or the count. */
static size_t find_culprit(const oven *o) {
    size_t i = 0;
    while (i < o->count && o->targets[i].status == QG_OK) i++;
    return i;
}

static bool is_previous_unreadable(const oven *o, size_t culprit, qg_status status) {
    return culprit < o->count && o->targets[culprit].previous &&
           qg_output_check(o->trays[culprit].output, NULL) == QG_OK &&
           (status == QG_ERR_FORMAT || status == QG_ERR_VERSION || status == QG_ERR_IO);
}

static int explain_failure(const oven *o, const bake_sources *sources, qg_error *error) {
    const size_t culprit = find_culprit(o);
    if (error->status == QG_ERR_CANCELLED) return EXIT_FAILED;
    if (is_previous_unreadable(o, culprit, error->status))
        return fail("--update: %s", error->message);
    if (culprit == o->count) return fail_to_bake(o->request, sources, error);
    if (qg_output_check(o->trays[culprit].output, error) != QG_OK)
        return fail("%s", error->message);
    if (o->count > 1) report("the body '%s' cannot be baked:", o->baked->files[culprit].body->name);
    return fail_to_bake(o->request, sources, error);
}

/* With --each, an old file that is damaged is no reason to fail: the map is baked without it. */
static int fill_outputs(oven *o, const bake_sources *sources) {
    const qg_input input = request_input(o->request, sources);
    const bool keeps_mesh = o->count == 1 && o->plan->shard.count == 0 &&
                            input.triangle_count <= SMALL_LEVEL_TRIANGLES &&
                            input.heightmap_count == 0;
    o->baked->triangles = input.triangle_count;
    for (qg_error error;;) {
        if (open_outputs(o, keeps_mesh) != EXIT_DONE) return EXIT_FAILED;
        if (run(o, &input, &error) == QG_OK) return EXIT_DONE;
        const size_t culprit = find_culprit(o);
        if (!o->plan->each || !is_previous_unreadable(o, culprit, error.status))
            return explain_failure(o, sources, &error);
        report("%s; it is baked anew", error.message);
        qg_source_close(&o->trays[culprit].previous);
        discard_outputs(o);
    }
}

static int finish_outputs(oven *o) {
    for (size_t i = 0; i < o->count; i++) {
        tray *t = &o->trays[i];
        baked_file *file = &o->baked->files[i];
        file->is_unchanged = t->is_same && t->size == t->previous.size;
        file->tiles_baked = o->targets[i].tiles_baked;
        file->tiles_reused = o->targets[i].tiles_reused;
        file->info.file_bytes = t->size;
        if (file->is_unchanged) continue;
        qg_output *output = t->output;
        qg_error error;
        t->output = NULL;
        if (qg_output_finish(output, &error) != QG_OK) return fail("%s", error.message);
    }
    return EXIT_DONE;
}

static int describe(const qg_mesh *mesh, baked_file *file) {
    if (!mesh) return summary_read(file->path, &file->info);
    qg_error error;
    if (qg_mesh_get_info(mesh, &file->info, &error) == QG_OK) return EXIT_DONE;
    return fail("%s", error.message);
}

static int read_and_bake(oven *o) {
    bake_sources sources = {0};
    int status = sources_read(o->request, &sources);
    interrupts_defer();
    if (status == EXIT_DONE) status = fill_outputs(o, &sources);
    if (status == EXIT_DONE && !is_interrupted()) status = finish_outputs(o);
    discard_outputs(o);
    sources_free(&sources);
    interrupts_resume();
    return status;
}

int oven_bake(const bake_request *request, const bake_plan *plan, baked_level *baked) {
    oven o = {.request = request, .plan = plan, .baked = baked, .count = arrlenu(baked->files)};
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < o.count; i++) {
        status = output_check_writable(baked->files[i].path);
        if (status == EXIT_DONE) status = open_previous(&o, i);
    }
    if (status == EXIT_DONE) status = read_and_bake(&o);
    for (size_t i = 0; i < o.count; i++) {
        if (status == EXIT_DONE && plan->shard.count == 0)
            status = describe(o.trays[i].mesh, &baked->files[i]);
        qg_mesh_destroy(o.trays[i].mesh);
        qg_source_close(&o.trays[i].previous);
    }
    return status;
}

void baked_file_print_json(const baked_level *baked, const baked_file *file,
                           const bake_plan *plan) {
    const qg_bake_report *cost = &baked->cost;
    printf("\"file\": ");
    summary_print_text(file->path);
    printf(", \"body\": \"%s\", \"bake_ms\": %.3f, \"stages_ms\": {", file->body->name,
           cost->total_ms);
    for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
        printf("%s\"%s\": %.3f", stage ? ", " : "", qg_stage_name(stage), cost->stage_ms[stage]);
    printf("}, \"kernel\": \"%s\", \"threads\": %" PRIu32 ", \"peak_bytes\": %" PRIu64
           ", \"triangles\": %zu, \"tiles_baked\": %" PRIu32 ", \"tiles_reused\": %" PRIu32 ", ",
           cost->kernel, cost->threads, cost->peak_bytes, baked->triangles, file->tiles_baked,
           file->tiles_reused);
    if (plan->shard.count == 0)
        summary_print_json(&file->info);
    else
        printf("\"shard\": %" PRIu32 ", \"shards\": %" PRIu32 ", \"tiles\": %" PRIu32
               ", \"bytes\": %" PRIu64,
               plan->shard.number, plan->shard.count, file->tiles_baked + file->tiles_reused,
               file->info.file_bytes);
}
