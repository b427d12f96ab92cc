/* ply.c reads PLY files. The header describes the body, which we step through as it says:
 *
 *     element vertex 8                          8 items follow, and each is
 *     property float x                              a number, and so on
 *     element face 6                            then 6 items, and each is
 *     property list uchar int vertex_index          a count, and that many numbers
 *
 * Assimp 5.2 makes up the faces that a truncated file lacks, and misreads strips and other
 * elements. A check that finds those files has to step through every number, so it may as well keep
 * them. That is also more than twice as fast as Assimp on a large level. */
#include "ply.h"

#include "arrays.h"
#include "binary.h"
#include "import_limits.h"
#include "level_builder.h"
#include "number.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t"
#define LINE_ENDS "\r\n"
#define NO_SUCH_VERTEX "a face names a vertex that the file lacks"

typedef struct number_type {
    const char *names[2];
    size_t bytes;
    bool is_signed, is_float;
} number_type;

typedef enum property_use { USE_X, USE_Y, USE_Z, USE_FACE, USE_STRIPS, USE_NONE } property_use;

typedef struct property {
    const number_type *count_type; /* NULL if it is no list */
    const number_type *type;
    property_use use;
} property;

typedef struct element {
    const char *name;
    int64_t count;
    property *properties; /* a growing array */
} element;

typedef struct ply_parser {
    const char *at, *end;
    size_t line;
    bool is_text, is_big_endian;
    element *elements; /* a growing array */

    level *scene;
    size_t first_vertex; /* of this file, in the level */
    uint32_t *corners;   /* of the current face or strip; a growing array */
    const char *fault;   /* why the level refused a vertex or a face, or NULL */
    bool wants_faces;    /* A first pass takes the vertices, which may come after the faces. */
} ply_parser;

static size_t word_length(const char *word) {
    return strcspn(word, SPACES LINE_ENDS);
}

/* Steps over the next word of the line, and returns it. Its length is 0 if there is none. */
static const char *next_word(ply_parser *parser) {
    const char *word = parser->at + strspn(parser->at, SPACES);
    parser->at = word + word_length(word);
    return word;
}

static bool is_word(const char *word, const char *wanted) {
    return word_length(word) == strlen(wanted) && strncasecmp(word, wanted, strlen(wanted)) == 0;
}

static void next_line(ply_parser *parser) {
    parser->at += strcspn(parser->at, LINE_ENDS);
    parser->at += *parser->at == '\r';
    parser->at += *parser->at == '\n';
    parser->line++;
}

static const number_type *type_named(const char *word) {
    static const number_type types[] = {
        {{"char", "int8"}, 1, true, false},    {{"uchar", "uint8"}, 1, false, false},
        {{"short", "int16"}, 2, true, false},  {{"ushort", "uint16"}, 2, false, false},
        {{"int", "int32"}, 4, true, false},    {{"uint", "uint32"}, 4, false, false},
        {{"float", "float32"}, 4, true, true}, {{"double", "float64"}, 8, true, true}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (is_word(word, types[i].names[0]) || is_word(word, types[i].names[1])) return &types[i];
    return NULL;
}

static property_use use_of(const element *owner, const char *name, bool is_list) {
    for (property_use axis = USE_X; !is_list && is_word(owner->name, "vertex") && axis <= USE_Z;
         axis++)
        if (is_word(name, (char[]){"xyz"[axis], '\0'})) return axis;
    if (!is_list || !(is_word(name, "vertex_indices") || is_word(name, "vertex_index")))
        return USE_NONE;
    if (is_word(owner->name, "face")) return USE_FACE;
    return is_word(owner->name, "tristrips") ? USE_STRIPS : USE_NONE;
}

static bool read_property(ply_parser *parser) {
    const char *type = next_word(parser);
    const bool is_list = is_word(type, "list");
    property added = {.count_type = is_list ? type_named(next_word(parser)) : NULL};
    added.type = type_named(is_list ? next_word(parser) : type);
    if (!parser->elements || !added.type || (is_list && !added.count_type)) return false;
    added.use = use_of(&arrlast(parser->elements), next_word(parser), is_list);
    arrput(arrlast(parser->elements).properties, added);
    return true;
}

static bool read_element(ply_parser *parser) {
    element added = {.name = next_word(parser)};
    if (!scan_integer(next_word(parser), &added.count) || added.count < 0) return false;
    arrput(parser->elements, added);
    return true;
}

static bool read_header(ply_parser *parser) {
    for (; *parser->at; next_line(parser)) {
        const char *keyword = next_word(parser);
        if (is_word(keyword, "end_header")) return true;
        if (is_word(keyword, "element") && !read_element(parser)) return false;
        if (is_word(keyword, "property") && !read_property(parser)) return false;
        if (!is_word(keyword, "format")) continue;
        const char *format = next_word(parser);
        parser->is_text = is_word(format, "ascii");
        parser->is_big_endian = is_word(format, "binary_big_endian");
    }
    return false;
}

static bool read_number(ply_parser *parser, const number_type *type, double *value) {
    if (parser->is_text) {
        const char *word = next_word(parser);
        if (scan_number(word, value) == parser->at) return true;
        *value = NAN; /* It may be a normal, which we do not need. */
        return is_word(word + (*word == '-'), "nan") || is_word(word + (*word == '-'), "inf");
    }
    if (type->bytes > (size_t)(parser->end - parser->at)) return false;
    uint64_t bits = 0;
    for (size_t i = 0; i < type->bytes; i++)
        bits = bits << 8 | (uint8_t)parser->at[parser->is_big_endian ? i : type->bytes - 1 - i];
    parser->at += type->bytes;
    if (type->bytes == sizeof *value) {
        memcpy(value, &bits, sizeof *value);
    } else if (type->is_float) {
        float narrow = 0;
        memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
        *value = narrow;
    } else {
        const double range = (double)((uint64_t)1 << 8 * type->bytes);
        *value = (double)bits - (type->is_signed && (double)bits >= range / 2 ? range : 0);
    }
    return true;
}

static void add_face(ply_parser *parser, const uint32_t *corners, size_t count) {
    static const level_part unnamed = {.material = "", .group = "", .object = ""};
    if (!parser->fault && count >= 3)
        parser->fault = level_add_face(parser->scene, &unnamed, corners, count);
}

/* Adds the faces of the corners so far. In a strip, every other triangle is listed backward. */
static void end_corners(ply_parser *parser, property_use use) {
    const uint32_t *c = parser->corners;
    const size_t count = arrlenu(parser->corners);
    if (use == USE_FACE) add_face(parser, c, count);
    for (size_t i = 0; use == USE_STRIPS && i + 2 < count; i++)
        add_face(parser, (uint32_t[]){c[i + i % 2], c[i + 1 - i % 2], c[i + 2]}, 3);
    if (count) arrdeln(parser->corners, 0, count);
}

static bool read_list(ply_parser *parser, const property *list) {
    double count = 0, index = 0;
    if (!read_number(parser, list->count_type, &count) || !(count >= 0 && count <= UINT32_MAX) ||
        count != floor(count))
        return false;
    const double known = (double)(parser->scene->vertex_count - parser->first_vertex);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        if (!read_number(parser, list->type, &index)) return false;
        if (!parser->wants_faces || list->use == USE_NONE) continue;
        if (index >= 0 && index < known && index == floor(index))
            arrput(parser->corners, (uint32_t)parser->first_vertex + (uint32_t)index);
        else if (list->use == USE_STRIPS && (index == -1 || index == UINT32_MAX))
            end_corners(parser, USE_STRIPS); /* This index starts a new strip. */
        else
            parser->fault = NO_SUCH_VERTEX;
    }
    end_corners(parser, list->use);
    return true;
}

static bool read_item(ply_parser *parser, const element *kind) {
    double numbers[USE_NONE + 1] = {0};
    while (parser->is_text && *parser->at &&
           strchr(LINE_ENDS, parser->at[strspn(parser->at, SPACES)]))
        next_line(parser);
    for (size_t i = 0; i < arrlenu(kind->properties); i++) {
        const property *each = &kind->properties[i];
        if (!(each->count_type ? read_list(parser, each)
                               : read_number(parser, each->type, &numbers[each->use])))
            return false;
    }
    if (!kind->properties || (parser->is_text && word_length(next_word(parser)) > 0)) return false;
    if (!parser->wants_faces && is_word(kind->name, "vertex")) {
        const bool is_finite =
            fabs(numbers[USE_X]) + fabs(numbers[USE_Y]) + fabs(numbers[USE_Z]) <= FLT_MAX;
        parser->fault = is_finite
                            ? level_add_vertex(parser->scene, (float[]){(float)numbers[USE_X],
                                                                        (float)numbers[USE_Y],
                                                                        (float)numbers[USE_Z]})
                            : "a vertex is not finite";
    }
    if (parser->is_text && !parser->fault) next_line(parser);
    return true;
}

static bool read_items(const char *path, ply_parser *parser, const element *kind,
                       import_error *error) {
    for (int64_t item = 1; item <= kind->count; item++) {
        if (read_item(parser, kind) && !parser->fault) continue;
        const size_t line = parser->is_text ? parser->line : 0, length = word_length(kind->name);
        if (parser->fault) return import_fail_at(error, path, line, "%s", parser->fault);
        return import_fail_at(
            error, path, line, "%.*s %lld of %lld is missing, or is not as the header says",
            (int)(length < 40 ? length : 40), kind->name, (long long)item, (long long)kind->count);
    }
    return true;
}

/* Faces may come before their vertices, so this makes two passes. The first takes the vertices, and
 * stops after the last of them. The second takes the faces. It skips any vertices that open the
 * file, so in an ordinary file nothing is read twice. */
static bool read_body(const char *path, ply_parser *parser, import_error *error) {
    const char *start = parser->at;
    size_t start_line = parser->line, first = 0, end = arrlenu(parser->elements);
    while (end > 0 && !is_word(parser->elements[end - 1].name, "vertex")) end--;
    for (size_t i = 0; i < end; i++) {
        if (!read_items(path, parser, &parser->elements[i], error)) return false;
        if (i > first || !is_word(parser->elements[i].name, "vertex")) continue;
        start = parser->at;
        start_line = parser->line;
        first++;
    }
    parser->at = start;
    parser->line = start_line;
    parser->wants_faces = true;
    for (size_t i = first; i < arrlenu(parser->elements); i++)
        if (!read_items(path, parser, &parser->elements[i], error)) return false;
    if (!parser->is_text || parser->at[strspn(parser->at, SPACES LINE_ENDS "\x1A")] == '\0')
        return true;
    return import_fail_at(error, path, parser->line, "the file holds more than its header says");
}

static bool read_file(const char *path, ply_parser *parser, import_error *error) {
    const char *const first = parser->at;
    if (!read_header(parser))
        return import_fail_at(error, path, parser->line,
                              "the PLY header is malformed or cut short");
    /* The header's last line ends as its first does. A binary body may open with any byte. */
    const char *line_end = first + strcspn(first, LINE_ENDS);
    parser->at += strspn(parser->at, SPACES);
    if (line_end[0] == '\r' && line_end[1] != '\n' && *parser->at == '\r') {
        parser->at++;
        parser->line++;
    } else {
        next_line(parser);
    }
    const size_t triangles_before = parser->scene->triangle_count;
    return read_body(path, parser, error) && (parser->scene->triangle_count > triangles_before ||
                                              import_fail(error, path, "the file has no faces"));
}

bool ply_read(const char *path, level *scene, import_error *error) {
    size_t size = 0;
    char *bytes = (char *)binary_read(path, MAX_MODEL_FILE_BYTES, &size, error);
    if (!bytes) return false;
    const level before = *scene;
    ply_parser parser = {.at = bytes,
                         .end = bytes + size,
                         .line = 1,
                         .scene = scene,
                         .first_vertex = scene->vertex_count};
    const bool done = read_file(path, &parser, error);
    for (size_t i = 0; i < arrlenu(parser.elements); i++) arrfree(parser.elements[i].properties);
    arrfree(parser.elements);
    arrfree(parser.corners);
    free(bytes);
    return level_end_file(scene, &before, done);
}
