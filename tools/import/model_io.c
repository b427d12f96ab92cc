/* model_io.c gives Assimp our own file callbacks, for three reasons. The model itself comes from
 * memory, where it has been repaired. Blender names a glTF file's buffer as a URI, "my%20town.bin",
 * which Assimp takes literally. And a model could name a pipe or a device, which might never end.
 */
#include "model_io.h"

#include "arrays.h"
#include "binary.h"
#include "gltf.h"
#include "import_limits.h"

#include <string.h>

typedef struct open_file {
    struct aiFile handle; /* first, so that a pointer to it can be cast to an open_file */
    FILE *stream;
    size_t size;
} open_file;

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    return fread(items, size, count, ((open_file *)handle)->stream);
}

static size_t tell(struct aiFile *handle) {
    return (size_t)ftello(((open_file *)handle)->stream);
}

static size_t size_of(struct aiFile *handle) {
    return ((open_file *)handle)->size;
}

/* An offset backward comes as a huge one, so the sum wraps round to the right place. */
static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    const open_file *file = (open_file *)handle;
    if (origin == aiOrigin_CUR) offset += tell(handle);
    if (origin == aiOrigin_END) offset += file->size;
    const bool done = offset <= file->size && fseeko(file->stream, (off_t)offset, SEEK_SET) == 0;
    return done ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static FILE *open_stream(const model_file *model, const char *path, size_t *size) {
    if (strcmp(path, model->path) == 0) {
        *size = model->size;
        return fmemopen(model->bytes, model->size, "rb");
    }
    import_error unused;
    FILE *stream = binary_open(path, MAX_MODEL_FILE_BYTES, size, &unused);
    if (stream) return stream;
    char *decoded = path_of_uri(path);
    stream = binary_open(decoded, MAX_MODEL_FILE_BYTES, size, &unused);
    free(decoded);
    return stream;
}

static struct aiFile *open_one(struct aiFileIO *files, const char *path, const char *mode) {
    (void)mode;
    size_t size = 0;
    FILE *stream = open_stream((const void *)files->UserData, path, &size);
    if (!stream) return NULL;
    open_file *file = resize_or_exit(NULL, sizeof *file);
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        stream,
        size};
    return &file->handle;
}

static void close_one(struct aiFileIO *files, struct aiFile *handle) {
    (void)files;
    (void)fclose(((open_file *)handle)->stream);
    free(handle);
}

struct aiFileIO model_io(model_file *model) {
    return (struct aiFileIO){
        .OpenProc = open_one, .CloseProc = close_one, .UserData = (char *)model};
}
