/* level.c: the Wavefront OBJ reader. Each line is a keyword and its words. We keep `v` and `f`, and
 * the names of `usemtl`, `g` and `o`; the format's other statements do not shape a level, so we
 * pass over them. A keyword that the format lacks is an error: were it a damaged `v`, every later
 * face would silently take the wrong corners. */
#include "level.h"

#include "arrays.h"
#include "face.h"
#include "import_limits.h"
#include "number.h"
#include "text.h"

#include <string.h>
#include <strings.h>

typedef struct level_name {
    char *key;
} level_name;

typedef struct obj_reader {
    text_file text;
    char *rest; /* of the line */
    level *scene;
    size_t first_vertex; /* of this file, in the level */
    level_part part;     /* the names now in force */
    bool part_is_stored;
    uint32_t *corners; /* of the face in hand; a growing array */
} obj_reader;

static bool is_space(char c) {
    return c != '\0' && (unsigned char)c <= ' ';
}

/* Cuts the next word off the line. NULL at the line's end or at a comment. */
static char *next_word(obj_reader *reader) {
    char *word = reader->rest;
    while (is_space(*word)) word++;
    if (*word == '\0' || *word == '#') return NULL;
    char *end = word;
    while ((unsigned char)*end > ' ') end++;
    reader->rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

/* A weight or a colour may follow the position. */
static bool read_vertex(obj_reader *reader) {
    float position[3] = {0}, unused = 0;
    size_t count = 0;
    for (const char *word; (word = next_word(reader)); count++)
        if (!parse_float(word, count < 3 ? &position[count] : &unused))
            return text_fail(&reader->text, "'%.40s' %s", word, why_not_a_float(word));
    if (count < 3)
        return text_fail(&reader->text, "a vertex needs 3 numbers, and this has %zu", count);
    level *scene = reader->scene;
    if (scene->vertex_count == UINT32_MAX) return text_fail(&reader->text, "too many vertices");
    memcpy(arraddnptr(scene->vertices, 3), position, sizeof position);
    scene->vertex_count++;
    return true;
}

/* A corner is v, v/vt, v//vn or v/vt/vn. It counts from 1, or back from the last vertex. */
static bool read_corner(obj_reader *reader, const char *word) {
    const int64_t known = (int64_t)(reader->scene->vertex_count - reader->first_vertex);
    int64_t number = 0;
    const char *end = scan_integer(word, &number);
    if (!end || (*end != '\0' && *end != '/'))
        return text_fail(&reader->text, "'%.40s' is not a vertex index", word);
    if (number == 0) return text_fail(&reader->text, "vertex index 0: indices count from 1");
    const int64_t index = number > 0 ? number - 1 : known + number;
    if (index < 0 || index >= known)
        return text_fail(&reader->text, "vertex index %.*s is out of range: %lld vertices so far",
                         (int)(end - word), word, (long long)known);
    arrput(reader->corners, (uint32_t)(reader->first_vertex + (size_t)index));
    return true;
}

static void add_face(obj_reader *reader, size_t corner_count) {
    level *scene = reader->scene;
    if (!reader->part_is_stored) {
        reader->part.first_triangle = scene->triangle_count;
        arrput(scene->parts, reader->part);
        scene->part_count++;
        reader->part_is_stored = true;
    }
    const size_t count = corner_count - 2, index_count = 3 * count;
    uint32_t *triangles = arraddnptr(scene->triangles, index_count);
    face_triangulate(scene->vertices, reader->corners, corner_count, triangles);
    scene->triangle_count += count;
    scene->parts[scene->part_count - 1].triangle_count += count;
}

static bool read_face(obj_reader *reader) {
    if (reader->corners) arrdeln(reader->corners, 0, arrlenu(reader->corners));
    for (const char *word; (word = next_word(reader));)
        if (!read_corner(reader, word)) return false;
    const size_t count = arrlenu(reader->corners);
    if (count < 3 || count > 4096)
        return text_fail(&reader->text, "a face needs 3 to %d corners, and this has %zu", 4096,
                         count);
    add_face(reader, count);
    return true;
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
    level *scene = reader->scene;
    if (!scene->names) sh_new_strdup(scene->names);
    char *text = trim_name(reader->rest);
    if (shgeti(scene->names, text) < 0) shputs(scene->names, (level_name){text});
    const ptrdiff_t index = shgeti(scene->names, text);
    if (*name != scene->names[index].key) reader->part_is_stored = false;
    *name = scene->names[index].key;
    return true;
}

static bool is_passed_over(const char *keyword) {
    static const char *const keywords[] = {
        "vt",       "vn",       "s",     "mtllib",     "l",        "p",      "vp",
        "vc",       "vw",       "mg",    "lod",        "usemap",   "bevel",  "maplib",
        "c_interp", "d_interp", "ctech", "stech",      "deg",      "cstype", "bmat",
        "step",     "curv",     "curv2", "parm",       "trim",     "hole",   "scrv",
        "sp",       "end",      "con",   "shadow_obj", "trace_obj"};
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

static bool read_statement(obj_reader *reader) {
    const char *keyword = next_word(reader);
    if (!keyword) return true;
    if (is_letter(keyword, 'v')) return read_vertex(reader);
    if (is_letter(keyword, 'f')) return read_face(reader);
    if (is_letter(keyword, 'g')) return read_name(reader, &reader->part.group);
    if (is_letter(keyword, 'o')) return read_name(reader, &reader->part.object);
    if (strcasecmp(keyword, "usemtl") == 0) return read_name(reader, &reader->part.material);
    if (is_passed_over(keyword)) return true;
    if (strcasecmp(keyword, "surf") == 0)
        return text_fail(&reader->text, "a free-form surface; export the level as polygons");
    if (!is_ascii(keyword))
        return text_fail(&reader->text, "holds binary data or stray characters, not OBJ text");
    return text_fail(&reader->text, "'%.40s' is not an OBJ statement; levels must be OBJ files",
                     keyword);
}

static void read_statements(obj_reader *reader) {
    const size_t triangles_before = reader->scene->triangle_count;
    bool empty = true;
    for (; (reader->rest = text_next_line(&reader->text)); empty = false)
        if (!read_statement(reader)) return;
    if (empty)
        text_fail(&reader->text, "the file is empty");
    else if (reader->scene->triangle_count == triangles_before)
        text_fail(&reader->text, "the file has no faces ('f' lines)");
}

static void forget_since(level *scene, const level *before) {
    scene->vertex_count = before->vertex_count;
    scene->triangle_count = before->triangle_count;
    scene->part_count = before->part_count;
    arrsetlen(scene->vertices, 3 * scene->vertex_count);
    arrsetlen(scene->triangles, 3 * scene->triangle_count);
    arrsetlen(scene->parts, scene->part_count);
}

bool level_read(const char *path, level *scene, import_error *error) {
    const level before = *scene;
    obj_reader reader = {.scene = scene,
                         .first_vertex = scene->vertex_count,
                         .part = {.material = "", .group = "", .object = ""}};
    if (text_open(&reader.text, path, LARGEST_OBJ_FILE, error)) read_statements(&reader);
    arrfree(reader.corners);
    if (text_close(&reader.text)) return true;
    forget_since(scene, &before);
    return false;
}

void level_free(level *scene) {
    arrfree(scene->vertices);
    arrfree(scene->triangles);
    arrfree(scene->parts);
    shfree(scene->names);
    *scene = (level){0};
}

qg_input level_input(const level *scene) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = scene->vertices;
    input.vertex_count = scene->vertex_count;
    input.triangles = scene->triangles;
    input.triangle_count = scene->triangle_count;
    return input;
}
