/* apart.c: a child process reads the file and sends the level down a pipe. Whatever befalls the
 * child, we can still name the file and go on to the next; and all of the reader's memory is given
 * back before the bake starts.
 *
 *     heading | vertices | for each part: its counts, its three names, its triangles            */
#include "apart.h"

#include "arrays.h"
#include "building.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CUT_SHORT "the file is damaged, or too large for memory: its reader crashed"
#define TOO_SLOW "the file is damaged, or too intricate: it was not read in %u s"
#define CANNOT_START "cannot start its reader: %s"

typedef struct heading {
    size_t vertex_count, triangle_count, part_count;
    import_error error; /* "" if the file was read */
} heading;

typedef struct part_heading {
    size_t triangle_count, is_node, name_bytes[3];
} part_heading;

static bool put(FILE *pipe_end, const void *bytes, size_t size) {
    return size == 0 || fwrite(bytes, 1, size, pipe_end) == size;
}

static bool get(FILE *pipe_end, void *bytes, size_t size) {
    return size == 0 || fread(bytes, 1, size, pipe_end) == size;
}

static bool send_part(FILE *out, const level *scene, const level_part *part) {
    const char *names[] = {part->material, part->group, part->object};
    const part_heading head = {part->triangle_count,
                               part->is_node,
                               {strlen(names[0]), strlen(names[1]), strlen(names[2])}};
    bool sent = put(out, &head, sizeof head);
    for (size_t i = 0; i < 3; i++) sent = sent && put(out, names[i], head.name_bytes[i]);
    return sent && put(out, &scene->triangles[3 * part->first_triangle],
                       3 * part->triangle_count * sizeof(uint32_t));
}

static bool read_and_send(const char *path, level_reader *read_level, const void *user, FILE *out) {
    level scene = {0};
    heading head = {0};
    if (read_level(path, user, &scene, &head.error))
        head = (heading){scene.vertex_count, scene.triangle_count, scene.part_count, {""}};
    bool sent = put(out, &head, sizeof head) &&
                put(out, scene.vertices, 3 * head.vertex_count * sizeof(float));
    for (size_t i = 0; sent && i < head.part_count; i++)
        sent = send_part(out, &scene, &scene.parts[i]);
    level_free(&scene);
    return fflush(out) == 0 && sent;
}

/* The child ends quietly: no core file, and no last words but those that we give it. */
static void confine(unsigned seconds) {
    const struct rlimit processor = {seconds, (rlim_t)seconds + 1}, core = {0, 0};
    (void)setrlimit(RLIMIT_CPU, &processor);
    (void)setrlimit(RLIMIT_CORE, &core);
    (void)dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

static const char *receive_name(FILE *in, size_t length, level *scene, const char **name) {
    char *text = resize_or_exit(NULL, length + 1);
    text[length] = '\0';
    const char *fault = get(in, text, length) ? level_keep_name(scene, text, name) : CUT_SHORT;
    free(text);
    return fault;
}

static const char *receive_part(FILE *in, size_t first_vertex, level *scene) {
    part_heading head;
    if (!get(in, &head, sizeof head)) return CUT_SHORT;
    level_part part = {.is_node = head.is_node};
    const char **names[] = {&part.material, &part.group, &part.object};
    const char *fault = level_make_room(scene, 0, head.triangle_count);
    for (size_t i = 0; !fault && i < 3; i++)
        fault = receive_name(in, head.name_bytes[i], scene, names[i]);
    if (fault) return fault;
    uint32_t *corners = &scene->triangles[3 * scene->triangle_count];
    if (!get(in, corners, 3 * head.triangle_count * sizeof *corners)) return CUT_SHORT;
    for (size_t i = 0; i < 3 * head.triangle_count; i++) {
        if (corners[i] >= scene->vertex_count - first_vertex) return CUT_SHORT;
        corners[i] += (uint32_t)first_vertex;
    }
    return level_add_triangles(scene, &part, head.triangle_count);
}

static const char *receive_level(FILE *in, const heading *head, level *scene) {
    const size_t first_vertex = scene->vertex_count;
    const char *fault = level_make_room(scene, head->vertex_count, head->triangle_count);
    if (fault) return fault;
    if (!get(in, &scene->vertices[3 * first_vertex], 3 * head->vertex_count * sizeof(float)))
        return CUT_SHORT;
    scene->vertex_count += head->vertex_count;
    for (size_t i = 0; !fault && i < head->part_count; i++)
        fault = receive_part(in, first_vertex, scene);
    return fault;
}

/* Closes the pipe, so a child that has more to say ends too. */
static bool receive(const char *path, int pipe_end, level *scene, import_error *error) {
    FILE *in = fdopen(pipe_end, "rb");
    heading head = {0};
    const char *fault = in && get(in, &head, sizeof head) ? NULL : CUT_SHORT;
    if (!fault && head.vertex_count > 0) fault = receive_level(in, &head, scene);
    (void)(in ? fclose(in) : close(pipe_end));
    if (fault) return import_fail(error, path, "%s", fault);
    if (head.error.message[0]) *error = head.error;
    return !head.error.message[0];
}

static bool ran_out_of_time(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
           WTERMSIG(status) == SIGXCPU;
}

bool level_read_apart(const char *path, level_reader *read_level, const void *user,
                      unsigned seconds, level *scene, import_error *error) {
    int ends[2];
    if (pipe(ends) != 0) return import_fail(error, path, CANNOT_START, strerror(errno));
    (void)fflush(NULL); /* or the child might print our unfinished output again */
    const pid_t child = fork();
    const int cause = errno;
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        confine(seconds);
        FILE *out = fdopen(ends[1], "wb");
        _exit(out && read_and_send(path, read_level, user, out) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    const level before = *scene;
    bool done = receive(path, ends[0], scene, error);
    if (child < 0)
        done = import_fail(error, path, CANNOT_START, strerror(cause));
    else if (ran_out_of_time(child))
        done = import_fail(error, path, TOO_SLOW, seconds);
    return level_end_file(scene, &before, done);
}
