/* bake_driver.c drives one bake, from a level's files to a .qgnav for each body:
 *
 *     1. check that every output can be written, and open the old files to update from
 *     2. read the level
 *     3. bake all bodies in one call, which streams finished tiles to temporary files
 *     4. rename the temporary files into place
 *
 * Nothing is renamed until every body is baked, so a bake that fails or is interrupted leaves the
 * old files as they were. */
#include "bake_driver.h"

#include "import/arrays.h"
#include "import/names.h"
#include "output.h"
#include "progress.h"
#include "report.h"
#include "summary.h"

#include <inttypes.h>
#include <qinggong/pipeline.h>
#include <string.h>

/* For a level up to this size the mesh is also built in memory, as in a game's own bake, and the
 * summary is taken from it. A larger one's summary is read back from its file, a part at a time. */
enum { SMALL_LEVEL_TRIANGLES = 1 << 21 };

/* Puts the body's name before the extension: "town.qgnav" becomes "town.small.qgnav". */
static char *path_for_body(const char *path, const char *body_name) {
    if (!path) return NULL;
    const char *dot = strrchr(base_name(path), '.');
    if (!dot) dot = path + strlen(path);
    return format_string("%.*s%s%s%s", (int)(dot - path), path, *body_name ? "." : "", body_name,
                         dot);
}

baked_level baked_level_of(const bake_request *request, const char *path, const char *previous,
                           bool is_named) {
    baked_level baked = {.cost = QG_BAKE_REPORT_INIT};
    for (const body *b = request->bodies; b < request->bodies + arrlenu(request->bodies); b++) {
        const baked_file file = {.body = b,
                                 .path = path_for_body(path, is_named ? b->name : ""),
                                 .previous = path_for_body(previous, is_named ? b->name : ""),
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
typedef struct pending_file {
    qg_output *output;
    qg_source previous; /* its `read` is NULL if there is none */
    uint64_t size;
    bool is_same; /* every byte written so far equals that of `previous` */
    qg_mesh *mesh;
} pending_file;

typedef struct bake_driver {
    const bake_request *request;
    const bake_plan *plan;
    baked_level *baked;
    size_t count;
    pending_file pending[QG_MAX_TARGETS];
    qg_bake_target targets[QG_MAX_TARGETS];
} bake_driver;

static bool source_matches(const qg_source *source, uint64_t offset, const char *bytes,
                           size_t size) {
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

/* Writes to the temporary file, and compares with the old file on the way, so that --each can leave
 * an unchanged file untouched. */
static bool write_and_compare(void *user, const void *bytes, size_t size) {
    pending_file *pending = user;
    pending->is_same =
        pending->is_same && source_matches(&pending->previous, pending->size, bytes, size);
    pending->size += size;
    return qg_output_write(pending->output, bytes, size);
}

/* Opens the file to update from. With --each it may be missing, as it is for a new map. */
static int open_previous(bake_driver *driver, size_t i) {
    const char *path = driver->baked->files[i].previous;
    qg_error error;
    driver->pending[i].previous = (qg_source)QG_SOURCE_INIT;
    if (!path || qg_source_open(path, NULL, &driver->pending[i].previous, &error) == QG_OK ||
        driver->plan->each)
        return EXIT_DONE;
    return fail("--update: %s", error.message);
}

static void discard_outputs(bake_driver *driver) {
    for (pending_file *pending = driver->pending; pending < driver->pending + driver->count;
         pending++) {
        qg_output_discard(pending->output);
        pending->output = NULL;
    }
}

static int open_outputs(bake_driver *driver, bool keeps_mesh) {
    for (size_t i = 0; i < driver->count; i++) {
        pending_file *pending = &driver->pending[i];
        const baked_file *file = &driver->baked->files[i];
        qg_error error;
        if (qg_output_open(file->path, NULL, &pending->output, &error) != QG_OK)
            return fail("%s", error.message);
        pending->size = 0;
        pending->is_same = driver->plan->each && pending->previous.read;
        driver->targets[i] =
            (qg_bake_target){.struct_size = sizeof(qg_bake_target),
                             .shard = driver->plan->shard.number,
                             .shard_count = driver->plan->shard.count,
                             .settings = &file->body->settings,
                             .write = write_and_compare,
                             .user = pending,
                             .mesh = keeps_mesh ? &pending->mesh : NULL,
                             .previous = pending->previous.read ? &pending->previous : NULL};
    }
    return EXIT_DONE;
}

static qg_status run_bake_targets(bake_driver *driver, const qg_input *input, qg_error *error) {
    const bake_request *request = driver->request;
    progress_line line = progress_start(request->scene.files[0], driver->plan->progress);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = request->threads;
    options.report = &driver->baked->cost;
    options.watch = progress_watch;
    options.watch_user = &line;
    if (request->plain) options.flags |= QG_BAKE_PLAIN;
    if (request->validate) options.flags |= QG_BAKE_VALIDATE;
    const qg_status status =
        qg_bake_targets(input, driver->targets, driver->count, &options, error);
    progress_end(&line);
    return status;
}

/* The index of the target that a failure is due to, or the count. */
static size_t find_failed_target(const bake_driver *driver) {
    size_t i = 0;
    while (i < driver->count && driver->targets[i].status == QG_OK) i++;
    return i;
}

/* True if the bake failed on reading the old file. An I/O error may also come from writing the new
 * one, so the output is checked first. */
static bool is_previous_unreadable(const bake_driver *driver, size_t failed, qg_status status) {
    return failed < driver->count && driver->targets[failed].previous &&
           qg_output_check(driver->pending[failed].output, NULL) == QG_OK &&
           (status == QG_ERR_FORMAT || status == QG_ERR_VERSION || status == QG_ERR_IO);
}

static int report_failure(const bake_driver *driver, const bake_sources *sources, qg_error *error) {
    const size_t failed = find_failed_target(driver);
    if (error->status == QG_ERR_CANCELLED) return EXIT_FAILED;
    if (is_previous_unreadable(driver, failed, error->status))
        return fail("--update: %s", error->message);
    if (failed == driver->count) return fail_to_bake(driver->request, sources, error);
    if (qg_output_check(driver->pending[failed].output, error) != QG_OK)
        return fail("%s", error->message);
    if (driver->count > 1)
        report("the body '%s' cannot be baked:", driver->baked->files[failed].body->name);
    return fail_to_bake(driver->request, sources, error);
}

/* Bakes into the temporary files. With --each, a damaged old file is no reason to fail: it is
 * closed, and the bake starts again without it. */
static int bake_to_outputs(bake_driver *driver, const bake_sources *sources) {
    const qg_input input = request_input(driver->request, sources);
    const bool keeps_mesh = driver->count == 1 && driver->plan->shard.count == 0 &&
                            input.triangle_count <= SMALL_LEVEL_TRIANGLES &&
                            input.heightmap_count == 0;
    driver->baked->triangles = input.triangle_count;
    for (qg_error error;;) {
        if (open_outputs(driver, keeps_mesh) != EXIT_DONE) return EXIT_FAILED;
        if (run_bake_targets(driver, &input, &error) == QG_OK) return EXIT_DONE;
        const size_t failed = find_failed_target(driver);
        if (!driver->plan->each || !is_previous_unreadable(driver, failed, error.status))
            return report_failure(driver, sources, &error);
        report("%s; it is baked anew", error.message);
        qg_source_close(&driver->pending[failed].previous);
        discard_outputs(driver);
    }
}

static int commit_outputs(bake_driver *driver) {
    for (size_t i = 0; i < driver->count; i++) {
        pending_file *pending = &driver->pending[i];
        baked_file *file = &driver->baked->files[i];
        file->is_unchanged = pending->is_same && pending->size == pending->previous.size;
        file->tiles_baked = driver->targets[i].tiles_baked;
        file->tiles_reused = driver->targets[i].tiles_reused;
        file->info.file_bytes = pending->size;
        if (file->is_unchanged) continue;
        qg_output *output = pending->output;
        qg_error error;
        pending->output = NULL;
        if (qg_output_finish(output, &error) != QG_OK) return fail("%s", error.message);
    }
    return EXIT_DONE;
}

static int describe(const qg_mesh *mesh, baked_file *file) {
    if (!mesh) return summary_read(file->path, &file->info, &(qg_settings)QG_SETTINGS_INIT);
    qg_error error;
    if (qg_mesh_get_info(mesh, &file->info, &error) == QG_OK) return EXIT_DONE;
    return fail("%s", error.message);
}

static int read_and_bake(bake_driver *driver) {
    bake_sources sources = {0};
    int status = sources_read(driver->request, &sources);
    /* Temporary files exist from here on, so Ctrl-C must wait until they are removed. */
    interrupts_defer();
    if (status == EXIT_DONE) status = bake_to_outputs(driver, &sources);
    if (status == EXIT_DONE && !is_interrupted()) status = commit_outputs(driver);
    discard_outputs(driver);
    sources_free(&sources);
    interrupts_resume();
    return status;
}

int bake_level(const bake_request *request, const bake_plan *plan, baked_level *baked) {
    bake_driver driver = {
        .request = request, .plan = plan, .baked = baked, .count = arrlenu(baked->files)};
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < driver.count; i++) {
        status = output_check_writable(baked->files[i].path);
        if (status == EXIT_DONE) status = open_previous(&driver, i);
    }
    if (status == EXIT_DONE) status = read_and_bake(&driver);
    for (size_t i = 0; i < driver.count; i++) {
        if (status == EXIT_DONE && plan->shard.count == 0)
            status = describe(driver.pending[i].mesh, &baked->files[i]);
        qg_mesh_destroy(driver.pending[i].mesh);
        qg_source_close(&driver.pending[i].previous);
    }
    return status;
}

json_t *baked_file_json(const baked_level *baked, const baked_file *file, const bake_plan *plan) {
    const qg_bake_report *cost = &baked->cost;
    json_t *stages = json_object();
    for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
        json_object_set_new(stages, qg_stage_name(stage), json_measure(cost->stage_ms[stage]));
    json_t *object = json_pack(
        "{so so so so ss so so so so so}", "file", json_text(file->path), "body",
        json_text(file->body->name), "bake_ms", json_measure(cost->total_ms), "stages_ms", stages,
        "kernel", cost->kernel, "threads", json_count(cost->threads), "peak_bytes",
        json_count(cost->peak_bytes), "triangles", json_count(baked->triangles), "tiles_baked",
        json_count(file->tiles_baked), "tiles_reused", json_count(file->tiles_reused));
    if (plan->shard.count == 0)
        return json_join(object, summary_json(&file->info, &file->body->settings));
    return json_join(object, json_pack("{so so so so}", "shard", json_count(plan->shard.number),
                                       "shards", json_count(plan->shard.count), "tiles",
                                       json_count(file->tiles_baked + file->tiles_reused), "bytes",
                                       json_count(file->info.file_bytes)));
}
