/* obj.c reads Wavefront OBJ files. Each line is a keyword and its arguments. We keep `v` and `f`,
 * and the names from `usemtl`, `g` and `o`. Other statements add no geometry, and are ignored,
 * unless they may be a damaged `v` or `f`: after a lost vertex, every later face would silently get
 * the wrong ones.
 *
 * The reader is ours because it is five times as fast as Assimp's on a large level, in a
 * fraction of the memory (docs/level-files.md). */
#include "level.h"

#include "arrays.h"
#include "import_limits.h"
#include "level_builder.h"
#include "number.h"
#include "text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* A vertex beyond the limit, which is an error only if a face uses it. */
typedef struct far_vertex {
    size_t index, line;
    float coordinate;
} far_vertex;

typedef struct obj_reader {
    text_file text;
    char *rest; /* of the line */
    level *scene;
    size_t first_vertex;      /* of this file, in the level */
    level_part part;          /* the names now in force */
    uint32_t *corners;        /* of the current face; a growing array */
    far_vertex *far_vertices; /* in order; a growing array */
    /* The message for a file that opens with an unknown word and turns out to have no faces. */
    import_error unknown;
} obj_reader;

static bool check(obj_reader *reader, const char *fault) {
    return !fault || text_fail(&reader->text, "%s", fault);
}

static bool is_space(char c) {
    return c != '\0' && (unsigned char)c <= ' ';
}

/* Cuts the next word off the line. NULL at the line's end or at a comment. */
static char *next_word(obj_reader *reader) {
    char *word = reader->rest;
    while (is_space(*word)) word++;
    if (*word == '\0' || *word == '#') return NULL;
    char *end = word;
    /* A comment may follow with no space, but 1.#INF is how old Windows programs print infinity. */
    while ((unsigned char)*end > ' ' &&
           (*end != '#' || (end[-1] == '.' && isupper((unsigned char)end[1]))))
        end++;
    reader->rest = *end && *end != '#' ? end + 1 : end;
    *end = '\0';
    return word;
}

/* Nearly every word of a level is a plain number after one space. These take such a word in one
 * pass, and return false for any other, which next_word() must then cut off. */
static bool take_plain_number(obj_reader *reader, float *value) {
    double number = 0;
    const char *end = scan_number(reader->rest, &number);
    if (!end || (*end != ' ' && *end != '\0') || fabs(number) > FLT_MAX) return false;
    *value = (float)number;
    reader->rest += end - reader->rest + (*end == ' ');
    return true;
}

static bool take_plain_corner(obj_reader *reader) {
    int64_t number = 0;
    const char *end = scan_integer(reader->rest, &number);
    const int64_t known = (int64_t)(reader->scene->vertex_count - reader->first_vertex);
    if (!end || (*end != ' ' && *end != '\0') || number < 1 || number > known ||
        reader->far_vertices)
        return false;
    arrput(reader->corners, (uint32_t)(reader->first_vertex + (size_t)number - 1));
    reader->rest += end - reader->rest + (*end == ' ');
    return true;
}

/* A weight or a colour may follow the position. */
static bool read_vertex(obj_reader *reader) {
    float position[3] = {0}, unused = 0;
    size_t count = 0;
    while (count < 3 && take_plain_number(reader, &position[count])) count++;
    for (const char *word; (word = next_word(reader)); count++)
        if (!parse_float(word, count < 3 ? &position[count] : &unused))
            return text_fail(&reader->text, "'%.40s' %s", word, why_not_a_float(word));
    if (count < 3)
        return text_fail(&reader->text, "a vertex needs 3 numbers, and this has %zu", count);
    for (size_t axis = 0; axis < 3; axis++) {
        if (fabsf(position[axis]) <= MAX_COORDINATE) continue;
        const far_vertex far = {reader->scene->vertex_count, reader->text.line_number,
                                position[axis]};
        arrput(reader->far_vertices, far);
        break;
    }
    return check(reader, level_add_vertex(reader->scene, position));
}

static int compare_far_vertices(const void *one, const void *other) {
    const far_vertex *a = one, *b = other;
    return (a->index > b->index) - (a->index < b->index);
}

static bool check_is_near(obj_reader *reader, size_t index) {
    const far_vertex *far =
        bsearch(&(far_vertex){.index = index}, reader->far_vertices, arrlenu(reader->far_vertices),
                sizeof *far, compare_far_vertices);
    if (!far) return true;
    reader->text.line_number = far->line;
    return text_fail(&reader->text, "%g is too far from the origin; the limit is %g",
                     (double)far->coordinate, (double)MAX_COORDINATE);
}

/* A corner is v, v/vt, v//vn or v/vt/vn. It counts from 1, or back from the last vertex. */
static bool read_corner(obj_reader *reader, const char *word) {
    const int64_t known = (int64_t)(reader->scene->vertex_count - reader->first_vertex);
    int64_t number = 0;
    const char *end = scan_integer(word, &number);
    if (!end || (*end != '\0' && *end != '/'))
        return text_fail(&reader->text, "'%.40s' is not a vertex index", word);
    if (number == 0) return text_fail(&reader->text, "vertex index 0: indices count from 1");
    if (*end == '/' && end[strspn(end, "/0123456789+-")] != '\0')
        return text_fail(&reader->text, "'%.40s' is not a corner: need v, v/vt, v//vn or v/vt/vn",
                         word);
    const int64_t index = number > 0 ? number - 1 : known + number;
    if (index < 0 || index >= known)
        return text_fail(&reader->text, "vertex index %.*s is out of range: %lld vertices so far",
                         (int)(end - word > 40 ? 40 : end - word), word, (long long)known);
    if (reader->far_vertices && !check_is_near(reader, reader->first_vertex + (size_t)index))
        return false;
    arrput(reader->corners, (uint32_t)(reader->first_vertex + (size_t)index));
    return true;
}

static bool read_face(obj_reader *reader) {
    if (reader->corners) arrdeln(reader->corners, 0, arrlenu(reader->corners));
    while (take_plain_corner(reader)) continue;
    for (const char *word; (word = next_word(reader));)
        if (!read_corner(reader, word)) return false;
    const size_t count = arrlenu(reader->corners);
    if (count < 3)
        return text_fail(&reader->text, "a face needs 3 corners, and this has %zu", count);
    return check(reader, level_add_face(reader->scene, &reader->part, reader->corners, count));
}

/* 3ds Max names things "Material #25", so a # before a digit starts no comment here. */
static char *trim_name(char *line) {
    while (is_space(*line)) line++;
    char *end = line;
    for (char *at = line; *at; at++) {
        const bool opens_word = at == line || is_space(at[-1]);
        if (*at == '#' && opens_word && !(at[1] >= '0' && at[1] <= '9')) break;
        if (!is_space(*at)) end = at + 1;
    }
    *end = '\0';
    return line;
}

static bool read_name(obj_reader *reader, const char **name) {
    return check(reader, level_intern_name(reader->scene, trim_name(reader->rest), name));
}

/* These statements look like a vertex, a short keyword with numbers, and are none. */
static bool is_ignored(const char *keyword) {
    static const char *const keywords[] = {"vt", "vn", "s", "l", "p", "vp", "vc", "vw", "mg", "sp"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (strcasecmp(keyword, keywords[i]) == 0) return true;
    return false;
}

static bool is_letter(const char *word, char small_letter) {
    return (word[0] == small_letter || word[0] == small_letter - 'a' + 'A') && word[1] == '\0';
}

static bool is_ascii(const char *word) {
    while (*word && (unsigned char)*word < 0x7F) word++;
    return *word == '\0';
}

#define NOT_A_STATEMENT                                                                            \
    "'%.40s' is not an OBJ statement; other formats are known by their extension"

/* Tools add statements of their own. What may be a damaged vertex or face is refused: a keyword
 * that does not open with two letters, or has only two and then three numbers. */
static bool skip_unknown_statement(obj_reader *reader, const char *keyword) {
    size_t numbers = 0;
    for (const char *word; (word = next_word(reader)) && looks_like_number(word);) numbers++;
    const bool is_word = isalpha((unsigned char)keyword[0]) &&
                         (!keyword[1] || isalpha((unsigned char)keyword[1]) || keyword[1] == '_');
    if (!is_word || (strlen(keyword) <= 2 && numbers >= 3))
        return text_fail(&reader->text, NOT_A_STATEMENT, keyword);
    if (!reader->unknown.message[0] && reader->scene->vertex_count == reader->first_vertex &&
        strcasecmp(keyword, "mtllib") != 0)
        import_fail_at(&reader->unknown, reader->text.path, reader->text.line_number,
                       NOT_A_STATEMENT, keyword);
    return true;
}

static bool read_statement(obj_reader *reader) {
    const char *keyword = next_word(reader);
    if (!keyword) return true;
    if (is_letter(keyword, 'v')) return read_vertex(reader);
    if (is_letter(keyword, 'f')) return read_face(reader);
    if (is_letter(keyword, 'g')) return read_name(reader, &reader->part.group);
    if (is_letter(keyword, 'o')) return read_name(reader, &reader->part.object);
    if (strcasecmp(keyword, "usemtl") == 0) return read_name(reader, &reader->part.material);
    if (is_ignored(keyword)) return true;
    if (strcasecmp(keyword, "surf") == 0)
        return text_fail(&reader->text, "a free-form surface; export the level as polygons");
    if (!is_ascii(keyword))
        return text_fail(&reader->text, "holds binary data or stray characters, not OBJ text");
    if (strcasecmp(keyword, "call") == 0)
        return text_fail(&reader->text,
                         "'call' is not followed; name that file on the command line");
    return skip_unknown_statement(reader, keyword);
}

static void read_statements(obj_reader *reader) {
    const size_t triangles_before = reader->scene->triangle_count;
    bool empty = true;
    for (; (reader->rest = text_next_line(&reader->text)); empty = false)
        if (!read_statement(reader)) return;
    if (empty) text_fail(&reader->text, "the file is empty");
    if (reader->text.failed || reader->scene->triangle_count > triangles_before) return;
    text_fail(&reader->text, "the file has no faces ('f' lines)");
    if (reader->unknown.message[0]) *reader->text.error = reader->unknown;
}

bool level_read(const char *path, level *scene, import_error *error) {
    const level before = *scene;
    obj_reader reader = {.scene = scene,
                         .first_vertex = scene->vertex_count,
                         .part = {.material = "", .group = "", .object = ""}};
    if (text_open(&reader.text, path, MAX_OBJ_FILE_BYTES, error)) read_statements(&reader);
    arrfree(reader.corners);
    arrfree(reader.far_vertices);
    return level_end_file(scene, &before, text_close(&reader.text));
}
