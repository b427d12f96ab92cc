/* output.c: every output is written to a temporary file in the same folder, and then renamed. The
 * rename is atomic, so a full disk or a killed program leaves the old file as it was. */
#include "output.h"

#include "import/arrays.h"
#include "report.h"

#include <errno.h>
#include <qinggong/file.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMPORARY_NAMES = 1000, MAX_SUFFIX_BYTES = 16 };

char *format_string(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = resize_or_exit(NULL, size);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

int output_check_differs(const char *path, const char *input) {
    struct stat written, read;
    if (!input || stat(path, &written) != 0 || stat(input, &read) != 0) return EXIT_DONE;
    if (written.st_dev != read.st_dev || written.st_ino != read.st_ino) return EXIT_DONE;
    return fail_usage("-o %s would overwrite the input %s", path, input);
}

int output_check_replaceable(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0 || S_ISREG(found.st_mode)) return EXIT_DONE;
    return fail("%s: cannot write: it is %s", path,
                S_ISDIR(found.st_mode) ? "a folder" : "not a regular file");
}

int output_check_writable(const char *path) {
    if (output_check_replaceable(path) != EXIT_DONE) return EXIT_FAILED;
    qg_output *trial;
    qg_error error;
    if (qg_output_open(path, NULL, &trial, &error) != QG_OK) return fail("%s", error.message);
    qg_output_discard(trial);
    return EXIT_DONE;
}

int output_make_folder(const char *path) {
    int cause = ENOTDIR;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        char *folder = format_string("%.*s", (int)(end - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST) cause = errno;
        free(folder);
    }
    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) return EXIT_DONE;
    return fail("%s: cannot make the folder: %s", path, strerror(cause));
}

static int fail_to_write(const char *path) {
    return fail("%s: cannot write: %s", path, strerror(errno));
}

static FILE *create_temporary(const char *path, char *name, size_t capacity) {
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        (void)snprintf(name, capacity, "%s.%d.tmp", path, attempt);
        FILE *file = fopen(name, "wbx");
        if (file || errno != EEXIST) return file;
    }
    return NULL;
}

int output_write(const char *path, output_writer *write, const void *user) {
    if (output_check_replaceable(path) != EXIT_DONE) return EXIT_FAILED;
    const size_t capacity = strlen(path) + MAX_SUFFIX_BYTES;
    char *name = resize_or_exit(NULL, capacity);
    FILE *file = create_temporary(path, name, capacity);
    int status = file ? write(file, user) : fail_to_write(path);
    if (file) {
        /* The data must reach the disk before the rename, or a power cut could leave an empty
         * file. */
        const bool failed = fflush(file) != 0 || ferror(file) != 0 || fsync(fileno(file)) != 0;
        if ((fclose(file) != 0 || failed) && status == EXIT_DONE) status = fail_to_write(path);
        if (status == EXIT_DONE && rename(name, path) != 0) status = fail_to_write(path);
        if (status != EXIT_DONE) (void)remove(name);
    }
    free(name);
    return status;
}
