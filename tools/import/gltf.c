/* gltf.c reads the JSON of a glTF file with Jansson, refuses what Assimp would misread, and writes
 * it again in a form that Assimp reads rightly. A GLB file holds the same JSON:
 *
 *     "glTF" version size | length "JSON" text | length "BIN" buffer        4 bytes for each word
 */
#include "gltf.h"

#include "arrays.h"
#include "binary.h"
#include "names.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

enum { GLB_SIZE_AT = 8, GLB_LENGTH_AT = 12, GLB_TEXT_AT = 20, COMPONENT_FLOAT = 5126 };

#define EACH(index, array, item)                                                                   \
    for (size_t index = 0; ((item) = json_array_get(array, index)); (index)++)

/* The item of one of the root's lists that an index names, or NULL. */
static json_t *item_at(const json_t *root, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(root, list), (size_t)json_integer_value(index))
               : NULL;
}

static bool is_glb(const model_file *file) {
    return file->size >= GLB_TEXT_AT && memcmp(file->bytes, "glTF", 4) == 0;
}

static size_t text_length(const model_file *file) {
    return is_glb(file) ? binary_number(file->bytes + GLB_LENGTH_AT, 4, false) : file->size;
}

static json_t *parse(const model_file *file, import_error *error) {
    const size_t start = is_glb(file) ? GLB_TEXT_AT : 0;
    if (start && (binary_number(file->bytes + GLB_SIZE_AT, 4, false) > file->size ||
                  text_length(file) > file->size - start)) {
        import_fail(error, file->path, "it is shorter than its heading says; it may be cut short");
        return NULL;
    }
    json_error_t cause;
    json_t *root = json_loadb((const char *)file->bytes + start, text_length(file),
                              JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &cause);
    if (!root)
        import_fail_at(error, file->path, cause.line > 0 ? (size_t)cause.line : 0,
                       "its JSON is malformed: %s", cause.text);
    return root;
}

static void put_number(uint8_t *at, size_t number) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(number >> 8 * i);
}

/* Puts the JSON of `root` in the place of the file's own. */
static void replace_text(model_file *file, const json_t *root) {
    const size_t start = is_glb(file) ? GLB_TEXT_AT : 0, old_end = start + text_length(file);
    const size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT), padded = (length + 3) / 4 * 4;
    const size_t rest = file->size - old_end, size = start + padded + rest;
    if (size > file->size) file->bytes = resize_or_exit(file->bytes, size + 1);
    memmove(file->bytes + start + padded, file->bytes + old_end, rest + 1);
    memset(file->bytes + start, ' ', padded);
    (void)json_dumpb(root, (char *)file->bytes + start, length, JSON_COMPACT);
    file->size = size;
    if (start == 0) return;
    put_number(file->bytes + GLB_SIZE_AT, size);
    put_number(file->bytes + GLB_LENGTH_AT, padded);
}

#define UNREAD_EXTENSION(name)                                                                     \
    "Assimp cannot read the extension \"" name "\"; export the level without it"

static bool has_extension_named(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name) != NULL;
}

/* These return why Assimp would misread a part of the file, or NULL. An extension matters only
 * where the geometry uses it: exporters often name some that they have not used. */
static const char *check_accessor(const json_t *root, const json_t *accessor, bool is_position) {
    const json_t *view = item_at(root, "bufferViews", json_object_get(accessor, "bufferView"));
    if (has_extension_named(view, "EXT_meshopt_compression"))
        return UNREAD_EXTENSION("EXT_meshopt_compression");
    if (has_extension_named(view, "KHR_meshopt_compression"))
        return UNREAD_EXTENSION("KHR_meshopt_compression");
    if (!accessor || !is_position) return NULL;
    if (json_integer_value(json_object_get(accessor, "componentType")) != COMPONENT_FLOAT)
        return UNREAD_EXTENSION("KHR_mesh_quantization");
    if (json_object_get(accessor, "sparse") &&
        json_integer_value(json_object_get(view, "byteStride")) > 3 * (json_int_t)sizeof(float))
        return "Assimp misreads a sparse accessor whose vertices are interleaved; export the level "
               "without sparse accessors, or without interleaving";
    return NULL;
}

/* Drops all attributes but the positions. We need no others, so they may be in any form. */
static const char *keep_positions(const json_t *root, json_t *attributes, bool may_drop) {
    json_t *position = json_incref(json_object_get(attributes, "POSITION"));
    const char *fault = check_accessor(root, item_at(root, "accessors", position), true);
    if (may_drop) json_object_clear(attributes);
    if (position) json_object_set_new(attributes, "POSITION", position);
    return fault;
}

static const char *repair_primitive(const json_t *root, json_t *primitive) {
    /* Draco's own list of attributes must go on matching the primitive's. */
    const bool may_drop = !has_extension_named(primitive, "KHR_draco_mesh_compression");
    const char *fault = keep_positions(root, json_object_get(primitive, "attributes"), may_drop);
    json_t *target;
    EACH(i, json_object_get(primitive, "targets"), target) {
        if (!fault) fault = keep_positions(root, target, true);
    }
    return fault ? fault
                 : check_accessor(root,
                                  item_at(root, "accessors", json_object_get(primitive, "indices")),
                                  false);
}

/* Assimp knows only a mesh's morph weights, so a node that has its own gets a copy of its mesh. */
static const char *repair_node(const json_t *root, json_t *node) {
    if (has_extension_named(node, "EXT_mesh_gpu_instancing"))
        return UNREAD_EXTENSION("EXT_mesh_gpu_instancing");
    json_t *mesh = item_at(root, "meshes", json_object_get(node, "mesh"));
    json_t *weights = json_object_get(node, "weights"), *meshes = json_object_get(root, "meshes");
    if (!mesh || !weights) return NULL;
    json_t *copy = json_copy(mesh);
    json_object_set(copy, "weights", weights);
    json_object_set_new(node, "mesh", json_integer((json_int_t)json_array_size(meshes)));
    json_array_append_new(meshes, copy);
    return NULL;
}

bool gltf_repair(model_file *file, import_error *error) {
    json_t *root = parse(file, error), *mesh, *part;
    if (!root) return false;
    const char *fault = NULL;
    EACH(i, json_object_get(root, "meshes"), mesh) {
        EACH(k, json_object_get(mesh, "primitives"), part) {
            if (!fault) fault = repair_primitive(root, part);
        }
    }
    EACH(i, json_object_get(root, "nodes"), part) {
        if (!fault) fault = repair_node(root, part);
    }
    json_object_del(root, "animations");
    if (!fault) replace_text(file, root);
    json_decref(root);
    return !fault || import_fail(error, file->path, "%s", fault);
}

char *path_of_uri(const char *uri) {
    char *path = resize_or_exit(NULL, strlen(uri) + 1), *out = path;
    while (*uri) {
        const bool is_escape =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out++ = (char)(is_escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += is_escape ? 3 : 1;
    }
    *out = '\0';
    return path;
}

char **gltf_list_files(const char *path) {
    model_file file = {.path = path};
    import_error error;
    json_t *root = model_load(&file, FORMAT_GLTF, &error) ? parse(&file, &error) : NULL, *item;
    char **paths = NULL;
    for (int is_image = 0; is_image < 2; is_image++) {
        EACH(i, json_object_get(root, is_image ? "images" : "buffers"), item) {
            const char *uri = json_string_value(json_object_get(item, "uri"));
            if (!uri || strncmp(uri, "data:", 5) == 0) continue;
            /* A file is looked for under its name as written, and then as a URI. */
            char *written = format_string("%.*s%s", (int)(base_name(path) - path), path, uri);
            char *decoded = path_of_uri(uri);
            arrput(paths, written);
            arrput(paths, format_string("%.*s%s", (int)(base_name(path) - path), path, decoded));
            free(decoded);
        }
    }
    json_decref(root);
    free(file.bytes);
    return paths;
}
