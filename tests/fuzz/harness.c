/* harness.c: the readers take a file's name, so each input goes through one nameless file. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void requirement_failed(const char *promise, const char *file, int line) {
    printf("%s:%d: it is not so that %s\n", file, line, promise);
    (void)fflush(stdout);
    abort();
}

/* One in memory, where the system has such a folder, is quicker. */
static FILE *unlinked_file(void) {
    char name[] = "/dev/shm/qinggong-XXXXXX";
    const int descriptor = mkstemp(name);
    return descriptor >= 0 && unlink(name) == 0 ? fdopen(descriptor, "w+b") : tmpfile();
}

const char *input_file(const uint8_t *data, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file) file = unlinked_file();
    require(file);
    const int descriptor = fileno(file);
    require(pwrite(descriptor, data, size, 0) == (ssize_t)size);
    require(ftruncate(descriptor, (off_t)size) == 0 && lseek(descriptor, 0, SEEK_SET) == 0);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    return path;
}

bool is_finite_point(qg_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

void require_message(const import_error *error, const char *path) {
    require(strncmp(error->message, path, strlen(path)) == 0);
    require(strlen(error->message) > strlen(path) + strlen(": "));
    require(!strpbrk(error->message, "\r\n\x1B"));
}

void require_sound_level(const level *scene) {
    for (size_t i = 0; i < 3 * scene->vertex_count; i++) require(isfinite(scene->vertices[i]));
    for (size_t i = 0; i < 3 * scene->triangle_count; i++)
        require(scene->triangles[i] < scene->vertex_count);
    size_t covered = 0;
    for (const level_part *part = scene->parts; covered < scene->triangle_count; part++) {
        require(part < scene->parts + scene->part_count && part->first_triangle == covered);
        require(part->material && part->group && part->object);
        covered += part->triangle_count;
    }
    require(covered == scene->triangle_count);
}
