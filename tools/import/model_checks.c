/* model_checks.c: Assimp 5.2 accepts some truncated files and some glTF extensions, and then
 * silently gives wrong geometry. Each check here refuses one such kind of file before Assimp sees
 * it. */
#include "model_checks.h"

#include "arrays.h"
#include "binary.h"
#include "import_limits.h"
#include "number.h"

#include <stdlib.h>
#include <string.h>

/* PLY. Assimp trusts the header: given a truncated file, it hangs or makes up the missing faces. So
 * we first step through the body as the header describes it, and keep nothing.
 *
 *     element vertex 8                          8 items follow, and each is
 *     property float x                              a number, and so on
 *     element face 6                            then 6 items, and each is
 *     property list uchar int vertex_index          a count, and that many numbers */

#define SPACES " \t"
#define LINE_ENDS "\r\n"

typedef struct property {
    size_t count_bytes; /* 0 if it is no list */
    size_t bytes;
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
    return word_length(word) == strlen(wanted) && strncmp(word, wanted, strlen(wanted)) == 0;
}

static void next_line(ply_parser *parser) {
    parser->at += strcspn(parser->at, LINE_ENDS);
    parser->at += *parser->at == '\r';
    parser->at += *parser->at == '\n';
    parser->line++;
}

static size_t bytes_of_type(const char *word) {
    static const char *const types[][6] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32", "float", "float32"},
                                           {"double", "float64"}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        for (size_t k = 0; k < 6 && types[i][k]; k++)
            if (is_word(word, types[i][k])) return (size_t)1 << i;
    return 0;
}

static bool read_property(ply_parser *parser) {
    const char *type = next_word(parser);
    const bool is_list = is_word(type, "list");
    property added = {.count_bytes = is_list ? bytes_of_type(next_word(parser)) : 0};
    added.bytes = bytes_of_type(is_list ? next_word(parser) : type);
    if (!parser->elements || !added.bytes || (is_list && !added.count_bytes) ||
        added.count_bytes > 4)
        return false;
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

static bool skip_numbers(ply_parser *parser, uint64_t count, size_t bytes) {
    if (!parser->is_text) {
        if (count > (size_t)(parser->end - parser->at) / bytes) return false;
        parser->at += count * bytes;
        return true;
    }
    for (; count > 0; count--) {
        const char *word = next_word(parser);
        if (!looks_like_number(word) && !is_word(word + (*word == '-'), "nan")) return false;
    }
    return true;
}

static bool skip_property(ply_parser *parser, const property *kind) {
    const char *first = parser->at;
    int64_t count = 1;
    if (kind->count_bytes && !skip_numbers(parser, 1, kind->count_bytes)) return false;
    if (kind->count_bytes && !parser->is_text)
        count = binary_number((const uint8_t *)first, kind->count_bytes, parser->is_big_endian);
    else if (kind->count_bytes && !scan_integer(first + strspn(first, SPACES), &count))
        return false;
    return skip_numbers(parser, (uint64_t)count, kind->bytes);
}

static bool skip_item(ply_parser *parser, const element *kind) {
    for (size_t i = 0; i < arrlenu(kind->properties); i++)
        if (!skip_property(parser, &kind->properties[i])) return false;
    if (!kind->properties || (parser->is_text && word_length(next_word(parser)) > 0)) return false;
    if (parser->is_text) next_line(parser);
    return true;
}

static bool check_ply_contents(const char *path, ply_parser *parser, import_error *error) {
    if (!read_header(parser))
        return import_fail_at(error, path, parser->line,
                              "the PLY header is malformed or cut short");
    next_line(parser);
    for (size_t i = 0; i < arrlenu(parser->elements); i++) {
        const element *kind = &parser->elements[i];
        for (int64_t item = 1; item <= kind->count; item++) {
            if (skip_item(parser, kind)) continue;
            const size_t length = word_length(kind->name);
            return import_fail_at(error, path, parser->is_text ? parser->line : 0,
                                  "%.*s %lld of %lld is missing, or is not as the header says",
                                  (int)(length < 40 ? length : 40), kind->name, (long long)item,
                                  (long long)kind->count);
        }
    }
    if (!parser->is_text || parser->at[strspn(parser->at, SPACES LINE_ENDS "\x1A")] == '\0')
        return true;
    return import_fail_at(error, path, parser->line, "the file holds more than its header says");
}

static bool check_ply(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    ply_parser parser = {.at = (const char *)bytes, .end = (const char *)bytes + size, .line = 1};
    const bool done = check_ply_contents(path, &parser, error);
    for (size_t i = 0; i < arrlenu(parser.elements); i++) arrfree(parser.elements[i].properties);
    arrfree(parser.elements);
    return done;
}

/* STL and glTF. */

/* A binary STL file is 84 bytes, of which the last four count its triangles, and 50 for each. */
static bool check_stl(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    if (size >= 84 && size == 84 + 50 * (uint64_t)binary_number(bytes + 80, 4, false)) return true;
    const char *text = (const char *)bytes;
    if (strlen(text) < size)
        return import_fail(error, path,
                           "its size does not suit its count of triangles; it may be cut short");
    const char *last_line = text + size;
    while (last_line > text && (unsigned char)last_line[-1] <= ' ') last_line--;
    while (last_line > text && !strchr("\r\n", last_line[-1])) last_line--;
    return strstr(last_line, "endsolid") ||
           import_fail(error, path, "it does not end with 'endsolid'; it may be cut short");
}

/* A GLB file's JSON follows 20 bytes of headers. The next chunk's header holds a NUL, which ends
 * the search. */
static bool check_gltf(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    static const char *const misread[] = {
        "\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\"", "\"KHR_meshopt_compression\"",
        "\"EXT_mesh_gpu_instancing\""};
    const bool is_binary = size >= 20 && memcmp(bytes, "glTF", 4) == 0;
    if (is_binary && binary_number(bytes + 8, 4, false) > size)
        return import_fail(error, path, "it is shorter than its heading says; it may be cut short");
    for (size_t i = 0; i < sizeof misread / sizeof *misread; i++)
        if (strstr((const char *)bytes + (is_binary ? 20 : 0), misread[i]))
            return import_fail(error, path,
                               "Assimp cannot read the extension %s; export the level without it",
                               misread[i]);
    return true;
}

bool model_check(const char *path, level_format format, size_t *size, import_error *error) {
    uint8_t *bytes = binary_read(path, MAX_MODEL_FILE_BYTES, size, error);
    bool good = bytes != NULL;
    if (good && format == FORMAT_PLY) good = check_ply(path, bytes, *size, error);
    if (good && format == FORMAT_STL) good = check_stl(path, bytes, *size, error);
    if (good && format == FORMAT_GLTF) good = check_gltf(path, bytes, *size, error);
    free(bytes);
    return good;
}
