/* model_repair.c: Assimp 5.2 refuses some ordinary files, and silently misreads others. Each repair
 * here rewrites one such kind of file into a form that means the same. gltf.c has those of glTF. */
#include "model_repair.h"

#include "binary.h"
#include "gltf.h"
#include "import_limits.h"
#include "text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void drop_byte_order_mark(model_file *file) {
    if (strncmp((const char *)file->bytes, "\xEF\xBB\xBF", 3) != 0) return;
    file->size -= 3;
    memmove(file->bytes, file->bytes + 3, file->size + 1);
}

/* STL. A binary file is a header, whose last four bytes count the triangles, and then those. */

enum { STL_HEADER_BYTES = 84, STL_TRIANGLE_BYTES = 50 };

/* Cuts off any padding, which is too short to be a triangle or is one byte repeated. */
static bool trim_binary_stl(model_file *file) {
    if (file->size < STL_HEADER_BYTES) return false;
    const uint64_t size =
        STL_HEADER_BYTES +
        STL_TRIANGLE_BYTES * (uint64_t)binary_number(file->bytes + STL_HEADER_BYTES - 4, 4, false);
    if (size > file->size) return false;
    const size_t padding = file->size - (size_t)size;
    if (padding >= STL_TRIANGLE_BYTES &&
        memcmp(file->bytes + size, file->bytes + size + 1, padding - 1) != 0)
        return false;
    file->size = (size_t)size;
    return true;
}

static bool repair_stl(model_file *file, import_error *error) {
    drop_byte_order_mark(file);
    char *text = (char *)file->bytes;
    while (file->size > 0 && file->bytes[file->size - 1] <= ' ') text[--file->size] = '\0';
    if (strlen(text) < file->size)
        return import_fail(error, file->path,
                           "its size does not suit its count of triangles; it may be cut short");
    /* Assimp knows the keywords only in small letters. The name after "solid" keeps its case. */
    bool is_ended = false;
    for (char *line = text; *(line += strspn(line, " \t\r\n"));) {
        const size_t length = strcspn(line, "\r\n"),
                     letters = strncasecmp(line, "solid", 5) == 0 ? 5 : length;
        for (size_t i = 0; i < letters; i++) line[i] = (char)tolower((unsigned char)line[i]);
        is_ended = !line[length] && strstr(line, "endsolid");
        line += length;
    }
    return is_ended ||
           import_fail(error, file->path, "it does not end with 'endsolid'; it may be cut short");
}

/* Collada. Assimp takes " Z_UP " for an unknown axis, and refuses some numbers that have white
 * space round them. This removes it from both ends of each element's text and attribute's value. */
static void repair_collada(model_file *file) {
    char *const text = (char *)file->bytes, *out = text, quote = '\0';
    if (strlen(text) < file->size) return; /* It is not UTF-8. */
    bool is_in_tag = false, is_at_start = false;
    for (const char *at = text; *at; at++) {
        const char c = *at;
        /* Skip the spaces that open a value, and take back those that turn out to have ended it. */
        if (is_at_start && isspace((unsigned char)c)) continue;
        const bool ends_value = quote ? c == quote : c == '<';
        while (ends_value && out > text && isspace((unsigned char)out[-1])) out--;
        /* Keep track of tags and quotes. A value starts after an opening quote, or after a tag. */
        const bool opens_quote = is_in_tag && !quote && (c == '"' || c == '\'');
        is_at_start = opens_quote || (is_in_tag && !quote && c == '>');
        if (!quote && (c == '<' || c == '>')) is_in_tag = c == '<' && at[1] != '!';
        if (opens_quote || c == quote) quote = (char)(opens_quote ? c : '\0');
        *out++ = c;
    }
    *out = '\0';
    file->size = (size_t)(out - text);
}

/* FBX. Assimp ignores how a node inherits scale, and turns a geometric rotation in the wrong order.
 * So the properties concerned get a small first letter. Assimp then does not know them, and passes
 * them on as metadata, for fbx.c to apply. No length changes, so this works in binary files too. */
static void hide_fbx_property(model_file *file, const char *name) {
    const size_t length = strlen(name);
    uint8_t *const end = file->bytes + file->size;
    for (uint8_t *at = file->bytes; (at = memchr(at, name[0], (size_t)(end - at))); at++) {
        if (at - file->bytes < 4 || strncmp((const char *)at, name, length) != 0) continue;
        /* A whole name is in quotes in a text file, and follows its length in a binary one. */
        const bool is_whole =
            at[-1] == '"' ? at[length] == '"' : binary_number(at - 4, 4, false) == length;
        if (!is_whole) continue;
        *at = (uint8_t)tolower(*at);
        /* The property's type follows. It may be spelled like the name, and must stay so. */
        if ((size_t)(end - at) <= 2 * length) return;
        at += 2 * length - 1;
    }
}

static void repair_fbx(model_file *file) {
    static const char *const names[] = {"Lcl Scaling", "ScalingPivot", "GeometricTranslation",
                                        "GeometricRotation", "GeometricScaling"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) hide_fbx_property(file, names[i]);
}

bool model_load(model_file *file, level_format format, import_error *error) {
    file->bytes = binary_read(file->path, MAX_MODEL_FILE_BYTES, &file->size, error);
    /* The free text that opens a binary STL file may start with any bytes. */
    if (file->bytes && format != FORMAT_STL) drop_byte_order_mark(file);
    return file->bytes != NULL;
}

bool model_repair(model_file *file, level_format format, import_error *error) {
    if (format == FORMAT_STL && trim_binary_stl(file)) return true;
    /* Assimp decodes a Collada file itself. The other formats allow only UTF-8. */
    if (format != FORMAT_COLLADA && marked_encoding((const char *)file->bytes, file->size))
        return import_fail(error, file->path, "it is %s; save it as UTF-8",
                           marked_encoding((const char *)file->bytes, file->size));
    if (format == FORMAT_STL) return repair_stl(file, error);
    if (format == FORMAT_GLTF) return gltf_repair(file, error);
    (format == FORMAT_FBX ? repair_fbx : repair_collada)(file);
    return true;
}
