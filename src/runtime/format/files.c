/* files.c: implements qg_source and qg_output for files on disk, which is the library's only use
 * of files. An output is written to a temporary file in the same folder and then renamed. The
 * rename is atomic, so a full disk or a killed program leaves an older file as it was. */
#include "base/disk.h"
#include "base/error.h"
#include "runtime/format/archive.h"

#include <errno.h>
#include <string.h>

enum { CHUNK = 64 * 1024, TEMPORARY_NAMES = 1000, MAX_SUFFIX_BYTES = 16 };

static qg_status system_error(const char *path, const char *what, int cause, qg_error *err) {
    return QG_FAIL(err, QG_ERR_IO, "%s: cannot %s: %s", path, what, strerror(cause));
}

static qg_status out_of_memory(const char *path, qg_arena memory, qg_error *err) {
    qg_arena_release(&memory);
    return QG_FAIL(err, QG_ERR_MEMORY, "%s: out of memory", path);
}

typedef struct file_source {
    qg_arena memory; /* holds this struct */
    FILE *file;
} file_source;

static bool read_at(void *user, uint64_t offset, void *bytes, size_t size) {
    FILE *file = ((file_source *)user)->file;
    return qg_seek_file(file, offset) && fread(bytes, 1, size, file) == size;
}

/* Reads a pipe into memory, but gives up early if it does not start as a mesh does. */
static void read_pipe(file_source *in, qg_source *source) {
    QG_LIST(uint8_t) bytes = {0};
    for (size_t got = CHUNK; got == CHUNK && QG_RESERVE(&in->memory, &bytes, CHUNK);) {
        got = fread(bytes.items + bytes.count, 1, CHUNK, in->file);
        bytes.count += (uint32_t)got;
        if (got == CHUNK && memcmp(bytes.items, QG_MAGIC, QG_MAGIC_SIZE) != 0) break;
    }
    source->bytes = bytes.items;
    source->size = bytes.count;
}

/* Finds the source's size. A pipe cannot seek, so it is read whole. */
static qg_status find_size(file_source *in, qg_source *source, qg_error *err) {
    if (qg_file_size(in->file, &source->size) && qg_seek_file(in->file, 0))
        (void)fgetc(in->file); /* A folder opens, and fails only when it is read. */
    else
        read_pipe(in, source);
    if (ferror(in->file)) return system_error(source->name, "read", errno, err);
    return in->memory.failed ? out_of_memory(source->name, (qg_arena){0}, err) : QG_OK;
}

qg_status qg_source_open(const char *path, const qg_allocator *allocator, qg_source *out,
                         qg_error *err) {
    if (out) *out = (qg_source)QG_SOURCE_INIT;
    if (!path || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "path or out is NULL");
    qg_arena memory = qg_arena_make(allocator, 0);
    file_source *in = QG_NEW(&memory, file_source, 1);
    const char *name = QG_COPY(&memory, char, path, strlen(path) + 1);
    if (memory.failed) return out_of_memory(path, memory, err);
    *in = (file_source){memory, qg_open_file(path)};
    *out = (qg_source){.struct_size = sizeof *out, .read = read_at, .user = in, .name = name};
    const qg_status status =
        in->file ? find_size(in, out, err) : system_error(path, "open", errno, err);
    if (status != QG_OK) qg_source_close(out);
    return status;
}

void qg_source_close(qg_source *source) {
    if (!source || source->read != read_at) return;
    file_source in = *(file_source *)source->user;
    if (in.file) (void)fclose(in.file);
    qg_arena_release(&in.memory);
    *source = (qg_source)QG_SOURCE_INIT;
}

struct qg_output {
    qg_arena memory;       /* holds this struct */
    const char *path;      /* as the caller gave it, for messages */
    const char *target;    /* the file to replace: `path`, with its symbolic links followed */
    const char *temporary; /* beside the target */
    FILE *file;
    int failure; /* the errno of the first call that failed, or 0 */
};

/* Creates a file beside `path`, under a name that no other writer is using. */
static FILE *create_temporary(const char *path, char *name, size_t name_size) {
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        (void)snprintf(name, name_size, "%s.%d.tmp", path, attempt);
        FILE *file = qg_create_file(name, path);
        if (file || errno != EEXIST) return file;
    }
    return NULL;
}

qg_status qg_output_open(const char *path, const qg_allocator *allocator, qg_output **out,
                         qg_error *err) {
    if (out) *out = NULL;
    if (!path || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "path or out is NULL");
    char followed[QG_LONGEST_PATH];
    if (!qg_follow_links(path, followed)) return system_error(path, "write", errno, err);
    const size_t length = strlen(followed);
    qg_arena memory = qg_arena_make(allocator, 0);
    qg_output *output = QG_NEW(&memory, qg_output, 1);
    const char *copy = QG_COPY(&memory, char, path, strlen(path) + 1);
    const char *target = QG_COPY(&memory, char, followed, length + 1);
    char *temporary = QG_NEW(&memory, char, length + MAX_SUFFIX_BYTES);
    if (memory.failed) return out_of_memory(path, memory, err);
    FILE *file = create_temporary(target, temporary, length + MAX_SUFFIX_BYTES);
    if (!file) {
        const qg_status status = system_error(path, "write", errno, err);
        qg_arena_release(&memory);
        return status;
    }
    *output = (qg_output){memory, copy, target, temporary, file, 0};
    *out = output;
    return QG_OK;
}

/* Records errno if this is the output's first failure. Returns whether it has had none. */
static bool record_result(qg_output *output, bool succeeded) {
    if (!succeeded && !output->failure) output->failure = errno ? errno : EIO;
    return !output->failure;
}

bool qg_output_write(void *output, const void *bytes, size_t size) {
    return output &&
           record_result(output, fwrite(bytes, 1, size, ((qg_output *)output)->file) == size);
}

qg_status qg_output_check(const qg_output *output, qg_error *err) {
    if (!output) return QG_FAIL(err, QG_ERR_ARGUMENT, "output is NULL");
    return output->failure ? system_error(output->path, "write", output->failure, err) : QG_OK;
}

static void release_output(qg_output *output, bool is_renamed) {
    if (!is_renamed) qg_remove_file(output->temporary);
    qg_arena memory = output->memory;
    qg_arena_release(&memory);
}

qg_status qg_output_finish(qg_output *output, qg_error *err) {
    if (!output) return QG_FAIL(err, QG_ERR_ARGUMENT, "output is NULL");
    /* The bytes must reach the disk before the rename, or a power cut could leave a partial file
     * under the final name. */
    (void)record_result(output, qg_sync_file(output->file));
    const bool is_renamed =
        record_result(output, fclose(output->file) == 0) &&
        record_result(output, qg_replace_file(output->temporary, output->target));
    const qg_status status = qg_output_check(output, err);
    release_output(output, is_renamed);
    return status;
}

void qg_output_discard(qg_output *output) {
    if (!output) return;
    (void)fclose(output->file);
    release_output(output, false);
}
