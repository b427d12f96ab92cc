/* output.c checks that an output may be written, and writes it through the library's qg_output,
 * which fills a temporary file and then renames it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): it declares fopencookie(). */
#include "output.h"

#include "import/arrays.h"
#include "report.h"

#include <errno.h>
#include <qinggong/file.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

int output_check_differs(const char *path, const char *input) {
    struct stat written, read;
    if (!input || stat(path, &written) != 0) return EXIT_DONE;
    if ((strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) != 0)
        return EXIT_DONE;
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

/* These open a stream that writes to `output`, which remembers any failure. */
#ifdef __APPLE__
static int write_to_output(void *output, const char *bytes, int size) {
    return qg_output_write(output, bytes, (size_t)size) ? size : -1;
}

static FILE *open_stream(qg_output *output) {
    return fwopen(output, write_to_output);
}
#else
static ssize_t write_to_output(void *output, const char *bytes, size_t size) {
    return qg_output_write(output, bytes, size) ? (ssize_t)size : 0;
}

static FILE *open_stream(qg_output *output) {
    return fopencookie(output, "w", (cookie_io_functions_t){.write = write_to_output});
}
#endif

int output_write(const char *path, output_writer *write, const void *user) {
    if (output_check_replaceable(path) != EXIT_DONE) return EXIT_FAILED;
    qg_output *output;
    qg_error error;
    if (qg_output_open(path, NULL, &output, &error) != QG_OK) return fail("%s", error.message);
    FILE *file = open_stream(output);
    const int status = file ? write(file, user) : fail("%s: out of memory", path);
    if (file) (void)fclose(file);
    if (status == EXIT_DONE)
        return qg_output_finish(output, &error) == QG_OK ? EXIT_DONE : fail("%s", error.message);
    qg_output_discard(output);
    return status;
}
