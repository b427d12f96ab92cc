/* subprocess.c runs a reader in a child process, which sends the level back through a pipe. If the
 * reader crashes or hangs, the parent can still name the file and go on to the next one. All of the
 * reader's memory is also freed before the bake starts. The pipe carries:
 *
 *     level header | vertices | for each part: its header, its three names, its triangles */
#include "subprocess.h"

#include "arrays.h"
#include "level_builder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define READER_CRASHED "the file is damaged, or too large for memory: its reader crashed"
#define TOO_SLOW "the file is damaged, or too intricate: it was not read in %u s"
#define CANNOT_START "cannot start its reader: %s"

typedef struct level_header {
    size_t vertex_count, triangle_count, part_count;
    import_error error; /* "" if the file was read */
} level_header;

typedef struct part_header {
    size_t triangle_count, is_node, is_two_sided, name_bytes[3];
} part_header;

static bool put(FILE *pipe_end, const void *bytes, size_t size) {
    return size == 0 || fwrite(bytes, 1, size, pipe_end) == size;
}

static bool get(FILE *pipe_end, void *bytes, size_t size) {
    return size == 0 || fread(bytes, 1, size, pipe_end) == size;
}

static bool send_part(FILE *out, const level *scene, const level_part *part) {
    const char *names[] = {part->material, part->group, part->object};
    const part_header header = {part->triangle_count,
                                part->is_node,
                                part->is_two_sided,
                                {strlen(names[0]), strlen(names[1]), strlen(names[2])}};
    bool sent = put(out, &header, sizeof header);
    for (size_t i = 0; i < 3; i++) sent = sent && put(out, names[i], header.name_bytes[i]);
    return sent && put(out, &scene->triangles[3 * part->first_triangle],
                       3 * part->triangle_count * sizeof(uint32_t));
}

static bool read_and_send(const char *path, level_reader *read_level, const void *user, FILE *out) {
    level scene = {0};
    level_header header = {0};
    if (read_level(path, user, &scene, &header.error))
        header = (level_header){scene.vertex_count, scene.triangle_count, scene.part_count, {""}};
    bool sent = put(out, &header, sizeof header) &&
                put(out, scene.vertices, 3 * header.vertex_count * sizeof(float));
    for (size_t i = 0; sent && i < header.part_count; i++)
        sent = send_part(out, &scene, &scene.parts[i]);
    level_free(&scene);
    return fflush(out) == 0 && sent;
}

/* Limits the child's processor time. It also turns off core files and standard error, so that the
 * parent's message is the only sign of a crash. */
static void limit_child(unsigned seconds) {
    const struct rlimit processor = {seconds, (rlim_t)seconds + 1}, core = {0, 0};
    (void)setrlimit(RLIMIT_CPU, &processor);
    (void)setrlimit(RLIMIT_CORE, &core);
    (void)dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

static const char *receive_name(FILE *in, size_t length, level *scene, const char **name) {
    char *text = resize_or_exit(NULL, length + 1);
    text[length] = '\0';
    const char *fault =
        get(in, text, length) ? level_intern_name(scene, text, name) : READER_CRASHED;
    free(text);
    return fault;
}

static const char *receive_part(FILE *in, size_t first_vertex, level *scene) {
    part_header header;
    if (!get(in, &header, sizeof header)) return READER_CRASHED;
    level_part part = {.is_node = header.is_node, .is_two_sided = header.is_two_sided};
    const char **names[] = {&part.material, &part.group, &part.object};
    const char *fault = level_reserve(scene, 0, header.triangle_count);
    for (size_t i = 0; !fault && i < 3; i++)
        fault = receive_name(in, header.name_bytes[i], scene, names[i]);
    if (fault) return fault;
    uint32_t *corners = &scene->triangles[3 * scene->triangle_count];
    if (!get(in, corners, 3 * header.triangle_count * sizeof *corners)) return READER_CRASHED;
    for (size_t i = 0; i < 3 * header.triangle_count; i++) {
        /* The child's memory may have been corrupted, so its indices are checked before use. */
        if (corners[i] >= scene->vertex_count - first_vertex) return READER_CRASHED;
        corners[i] += (uint32_t)first_vertex;
    }
    return level_add_triangles(scene, &part, header.triangle_count);
}

static const char *receive_level(FILE *in, const level_header *header, level *scene) {
    const size_t first_vertex = scene->vertex_count;
    const char *fault = level_reserve(scene, header->vertex_count, header->triangle_count);
    if (fault) return fault;
    if (!get(in, &scene->vertices[3 * first_vertex], 3 * header->vertex_count * sizeof(float)))
        return READER_CRASHED;
    scene->vertex_count += header->vertex_count;
    for (size_t i = 0; !fault && i < header->part_count; i++)
        fault = receive_part(in, first_vertex, scene);
    return fault;
}

/* Reads the child's answer and closes the pipe, which also ends a child that is still writing. */
static bool receive(const char *path, int pipe_end, level *scene, import_error *error) {
    FILE *in = fdopen(pipe_end, "rb");
    level_header header = {0};
    const char *fault = in && get(in, &header, sizeof header) ? NULL : READER_CRASHED;
    if (!fault && header.vertex_count > 0) fault = receive_level(in, &header, scene);
    (void)(in ? fclose(in) : close(pipe_end));
    if (fault) return import_fail(error, path, "%s", fault);
    if (header.error.message[0]) *error = header.error;
    return !header.error.message[0];
}

static bool ran_out_of_time(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
           WTERMSIG(status) == SIGXCPU;
}

bool level_read_in_subprocess(const char *path, level_reader *read_level, const void *user,
                              unsigned seconds, level *scene, import_error *error) {
    int ends[2];
    if (pipe(ends) != 0) return import_fail(error, path, CANNOT_START, strerror(errno));
    (void)fflush(NULL); /* or the child might print our unfinished output again */
    const pid_t child = fork();
    const int cause = errno;
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        limit_child(seconds);
        FILE *out = fdopen(ends[1], "wb");
        _exit(out && read_and_send(path, read_level, user, out) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    /* Read before waiting, since the child blocks when the pipe is full. If fork() failed, the read
     * simply finds the pipe closed. */
    const level before = *scene;
    bool done = receive(path, ends[0], scene, error);
    if (child < 0)
        done = import_fail(error, path, CANNOT_START, strerror(cause));
    else if (ran_out_of_time(child))
        done = import_fail(error, path, TOO_SLOW, seconds);
    return level_end_file(scene, &before, done);
}
