/* ply_check.c: Assimp trusts a PLY header. Given a file that is cut short it spins, or makes up the
 * missing faces. So we first walk the body as the header describes it, and keep nothing.
 *
 *     element vertex 8                          8 items follow, and each is
 *     property float x                              a number, and so on
 *     element face 6                            then 6 items, and each is
 *     property list uchar int vertex_index          a count, and that many numbers             */
#include "ply_check.h"

#include "arrays.h"
#include "binary.h"
#include "number.h"

#include <string.h>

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

typedef struct walker {
    const char *at, *end;
    size_t line;
    bool is_text, is_big_endian;
    element *elements; /* a growing array */
} walker;

static size_t word_length(const char *word) {
    return strcspn(word, SPACES LINE_ENDS);
}

/* Steps over the next word of the line, and returns it. Its length is 0 if there is none. */
static const char *next_word(walker *walk) {
    const char *word = walk->at + strspn(walk->at, SPACES);
    walk->at = word + word_length(word);
    return word;
}

static bool is_word(const char *word, const char *wanted) {
    return word_length(word) == strlen(wanted) && strncmp(word, wanted, strlen(wanted)) == 0;
}

static void next_line(walker *walk) {
    walk->at += strcspn(walk->at, LINE_ENDS);
    walk->at += *walk->at == '\r';
    walk->at += *walk->at == '\n';
    walk->line++;
}

/* The header. */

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

static bool read_property(walker *walk) {
    const char *type = next_word(walk);
    const bool is_list = is_word(type, "list");
    property added = {.count_bytes = is_list ? bytes_of_type(next_word(walk)) : 0};
    added.bytes = bytes_of_type(is_list ? next_word(walk) : type);
    if (!walk->elements || !added.bytes || (is_list && !added.count_bytes) || added.count_bytes > 4)
        return false;
    arrput(arrlast(walk->elements).properties, added);
    return true;
}

static bool read_element(walker *walk) {
    element added = {.name = next_word(walk)};
    if (!scan_integer(next_word(walk), &added.count) || added.count < 0) return false;
    arrput(walk->elements, added);
    return true;
}

static bool read_header(walker *walk) {
    for (; *walk->at; next_line(walk)) {
        const char *keyword = next_word(walk);
        if (is_word(keyword, "end_header")) return true;
        if (is_word(keyword, "element") && !read_element(walk)) return false;
        if (is_word(keyword, "property") && !read_property(walk)) return false;
        if (!is_word(keyword, "format")) continue;
        const char *format = next_word(walk);
        walk->is_text = is_word(format, "ascii");
        walk->is_big_endian = is_word(format, "binary_big_endian");
    }
    return false;
}

/* The body. */

static bool skip_numbers(walker *walk, uint64_t count, size_t bytes) {
    if (!walk->is_text) {
        if (count > (size_t)(walk->end - walk->at) / bytes) return false;
        walk->at += count * bytes;
        return true;
    }
    for (; count > 0; count--) {
        const char *word = next_word(walk);
        if (!looks_like_number(word) && !is_word(word + (*word == '-'), "nan")) return false;
    }
    return true;
}

static bool skip_property(walker *walk, const property *kind) {
    const char *first = walk->at;
    int64_t count = 1;
    if (kind->count_bytes && !skip_numbers(walk, 1, kind->count_bytes)) return false;
    if (kind->count_bytes && !walk->is_text)
        count = binary_number((const uint8_t *)first, kind->count_bytes, walk->is_big_endian);
    else if (kind->count_bytes && !scan_integer(first + strspn(first, SPACES), &count))
        return false;
    return skip_numbers(walk, (uint64_t)count, kind->bytes);
}

static bool skip_item(walker *walk, const element *kind) {
    for (size_t i = 0; i < arrlenu(kind->properties); i++)
        if (!skip_property(walk, &kind->properties[i])) return false;
    if (!kind->properties || (walk->is_text && word_length(next_word(walk)) > 0)) return false;
    if (walk->is_text) next_line(walk);
    return true;
}

static bool walk_file(const char *path, walker *walk, import_error *error) {
    if (!read_header(walk))
        return import_fail_at(error, path, walk->line, "the PLY header is malformed or cut short");
    next_line(walk);
    for (size_t i = 0; i < arrlenu(walk->elements); i++) {
        const element *kind = &walk->elements[i];
        for (int64_t item = 1; item <= kind->count; item++) {
            if (skip_item(walk, kind)) continue;
            const size_t length = word_length(kind->name);
            return import_fail_at(error, path, walk->is_text ? walk->line : 0,
                                  "%.*s %lld of %lld is missing, or is not as the header says",
                                  (int)(length < 40 ? length : 40), kind->name, (long long)item,
                                  (long long)kind->count);
        }
    }
    if (!walk->is_text || walk->at[strspn(walk->at, SPACES LINE_ENDS "\x1A")] == '\0') return true;
    return import_fail_at(error, path, walk->line, "the file holds more than its header says");
}

bool ply_check(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    walker walk = {.at = (const char *)bytes, .end = (const char *)bytes + size, .line = 1};
    const bool done = walk_file(path, &walk, error);
    for (size_t i = 0; i < arrlenu(walk.elements); i++) arrfree(walk.elements[i].properties);
    arrfree(walk.elements);
    return done;
}
