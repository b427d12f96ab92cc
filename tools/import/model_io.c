/* model_io.c gives Assimp our own file callbacks, for three reasons. Blender names a glTF file's
 * buffer as a URI, "my%20town.bin", which Assimp takes literally. Windows tools put a byte-order
 * mark before text, which Assimp refuses. And a model could name a pipe or a device, which might
 * never end. */
#include "model_io.h"

#include "arrays.h"
#include "binary.h"
#include "formats.h"
#include "import_limits.h"

#include <ctype.h>
#include <string.h>

typedef struct open_file {
    struct aiFile handle; /* first, so that a pointer to it can be cast to an open_file */
    FILE *stream;
    size_t start, size; /* of what follows any byte-order mark */
} open_file;

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    return fread(items, size, count, ((open_file *)handle)->stream);
}

static size_t tell(struct aiFile *handle) {
    const open_file *file = (open_file *)handle;
    return (size_t)ftello(file->stream) - file->start;
}

static size_t size_of(struct aiFile *handle) {
    return ((open_file *)handle)->size;
}

/* An offset backward comes as a huge one, so the sum wraps round to the right place. */
static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    const open_file *file = (open_file *)handle;
    if (origin == aiOrigin_CUR) offset += tell(handle);
    if (origin == aiOrigin_END) offset += file->size;
    const bool done =
        offset <= file->size && fseeko(file->stream, (off_t)(file->start + offset), SEEK_SET) == 0;
    return done ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static FILE *open_as_uri(const char *uri, size_t *size) {
    char *path = resize_or_exit(NULL, strlen(uri) + 1), *out = path;
    while (*uri) {
        const bool is_escape =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out++ = (char)(is_escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += is_escape ? 3 : 1;
    }
    *out = '\0';
    FILE *stream = binary_open(path, MAX_MODEL_FILE_BYTES, size, &(import_error){""});
    free(path);
    return stream;
}

/* A buffer, or the free text that opens a binary STL file, may start with any bytes. */
static size_t mark_length(const char *path, FILE *stream) {
    const level_format format = level_format_of(path);
    char first[3];
    if (format == FORMAT_UNKNOWN || format == FORMAT_STL) return 0;
    return fread(first, 1, 3, stream) == 3 && memcmp(first, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static struct aiFile *open_one(struct aiFileIO *files, const char *path, const char *mode) {
    (void)files;
    (void)mode;
    size_t size = 0;
    FILE *stream = binary_open(path, MAX_MODEL_FILE_BYTES, &size, &(import_error){""});
    if (!stream) stream = open_as_uri(path, &size);
    if (!stream) return NULL;
    const size_t start = mark_length(path, stream);
    open_file *file = resize_or_exit(NULL, sizeof *file);
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        stream,
        start,
        size - start};
    (void)seek(&file->handle, 0, aiOrigin_SET);
    return &file->handle;
}

static void close_one(struct aiFileIO *files, struct aiFile *handle) {
    (void)files;
    (void)fclose(((open_file *)handle)->stream);
    free(handle);
}

struct aiFileIO model_io(void) {
    return (struct aiFileIO){.OpenProc = open_one, .CloseProc = close_one};
}
