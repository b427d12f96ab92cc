/* tool.c: the command is found through $QINGGONG, and Python through $PYTHON; Meson sets both. */
#include "tool.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;

enum { MAX_WORDS = 64, MAX_OUTPUT_BYTES = 1 << 16 };

static char output[MAX_OUTPUT_BYTES], errors[MAX_OUTPUT_BYTES];

typedef struct yard_writer {
    FILE *file;
    double scale;
    bool z_is_up;
} yard_writer;

static void write_vertex(const yard_writer *yard, double x, double y, double z) {
    const double s = yard->scale;
    assert_true(fprintf(yard->file, "v %g %g %g\n", x * s, (yard->z_is_up ? -z : y) * s,
                        (yard->z_is_up ? y : z) * s) > 0);
}

/* A level rectangle; and if it is above the ground, walls down to the ground. */
static void write_block(const yard_writer *yard, const char *names, double x0, double z0, double x1,
                        double z1, double top) {
    assert_true(fprintf(yard->file, "%s\n", names) > 0);
    for (int ring = 0; ring < 2; ring++) {
        write_vertex(yard, x0, ring * top, z0);
        write_vertex(yard, x0, ring * top, z1);
        write_vertex(yard, x1, ring * top, z1);
        write_vertex(yard, x1, ring * top, z0);
    }
    const char *walls = "f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    assert_true(fprintf(yard->file, "f -4 -3 -2 -1\n%s", top > 0 ? walls : "") > 0);
}

void write_yard(const char *path, double scale, bool z_is_up) {
    const yard_writer yard = {fopen(path, "w"), scale, z_is_up};
    assert_non_null(yard.file);
    write_block(&yard, "usemtl grass", -15, -15, -2, 15, 0);
    write_block(&yard, "", 2, -15, 15, 15, 0);
    write_block(&yard, "", -2, 5, 2, 15, 0);
    write_block(&yard, "usemtl water", -2, -15, 2, 5, 0);
    write_block(&yard, "usemtl stone\ng props crate", 8, -7, 12, -3, 1.2);
    write_block(&yard, "g tower", -12, -12, -6, -6, 10);
    write_block(&yard, "g bank", 18, -15, 26, 15, 0);
    write_block(&yard, "g\no island", 40, -15, 48, 15, 0);
    assert_int_equal(fclose(yard.file), 0);
}

int enter_yard(void **state) {
    if (enter_folder(state) != 0) return -1;
    write_yard("yard.obj", 1, false);
    const char *streams[] = {"stdin.txt", "stdout.txt", "stderr.txt"};
    for (size_t i = 0; i < 3; i++) write_text(streams[i], "");
    return 0;
}

static int run(const char *variable, const char *arguments, const char *output_file) {
    char *words[MAX_WORDS] = {getenv(variable)}, line[1024];
    assert_non_null(words[0]);
    assert_in_range(snprintf(line, sizeof line, "%s", arguments), 0, sizeof line - 1);
    size_t count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        assert_true(count + 1 < MAX_WORDS);
        words[count++] = word;
    }
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, "stdin.txt", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 1, output_file, O_WRONLY | O_TRUNC, 0);
    posix_spawn_file_actions_addopen(&streams, 2, "stderr.txt", O_WRONLY | O_TRUNC, 0);
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&child, words[0], &streams, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void keep_text(const char *path, char text[MAX_OUTPUT_BYTES]) {
    size_t size = 0;
    char *whole = read_file(path, &size);
    assert_true(size < MAX_OUTPUT_BYTES);
    memcpy(text, whole, size + 1);
    free(whole);
}

int run_tool_into(const char *output_file, const char *arguments) {
    const int status = run("QINGGONG", arguments, output_file);
    keep_text("stdout.txt", output);
    keep_text("stderr.txt", errors);
    /* A sanitizer that finds a fault exits with 1, as a refusal does. */
    if (strstr(errors, "Sanitizer")) fail_msg("%s: %s", arguments, errors);
    return status;
}

const char *tool_output(void) {
    return output;
}

const char *tool_errors(void) {
    return errors;
}

const char *succeed(const char *arguments) {
    const int status = run_tool_into("stdout.txt", arguments);
    assert_string_equal(errors, "");
    assert_int_equal(status, 0);
    return output;
}

void refuse(int status, const char *arguments, const char *message) {
    const int given = run_tool_into("stdout.txt", arguments);
    assert_contains(errors, message);
    assert_int_equal(given, status);
    assert_string_equal(output, "");
}

double json_number(const char *json, const char *key) {
    char quoted[64];
    (void)snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    assert_contains(json, quoted);
    const char *found = strstr(json, quoted);
    assert_non_null(found);
    for (const char *later; (later = strstr(found + 1, quoted));) found = later;
    char *end = NULL;
    const double value = strtod(found + strlen(quoted), &end);
    assert_true(end > found + strlen(quoted));
    return value;
}

double figure(const char *arguments, const char *key) {
    return json_number(succeed(arguments), key);
}

void expect_json(const char *path, bool by_line) {
    char arguments[256];
    (void)snprintf(arguments, sizeof arguments, "-m json.tool %s %s", by_line ? "--json-lines" : "",
                   path);
    write_text("parsed.txt", "");
    assert_int_equal(run("PYTHON", arguments, "parsed.txt"), 0);
}

size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++) count++;
    return count;
}
