/* model.c reads the formats that Assimp knows. Assimp gives a scene graph, a tree of nodes that
 * point to meshes, which we flatten breadth first. Each vertex goes through its node's transform,
 * then those of the nodes above it, and last the file's unit and up axis.
 *
 * A mesh that several nodes share is copied for each. Under a transform that mirrors, its winding
 * is reversed, as glTF prescribes. Assimp's own post-processing is off, so concave faces are
 * triangulated exactly as in an OBJ file. */
#include "model.h"

#include "arrays.h"
#include "binary.h"
#include "fbx.h"
#include "formats.h"
#include "import_limits.h"
#include "level_builder.h"
#include "model_io.h"
#include "parts.h"
#include "subprocess.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NO_SUCH_VERTEX "a face names a vertex that its mesh lacks"

typedef struct queued_node {
    const struct aiNode *node;
    affine_transform outer; /* of the nodes above it */
    const char *above;      /* their names: "town/inn" */
    size_t depth;
    fbx_pose pose; /* in an FBX file, where `outer` is only the file's frame */
} queued_node;

typedef struct flattener {
    const struct aiScene *model;
    level_format format;
    level *scene;
    queued_node *queue; /* the nodes met so far; a growing array */
    uint32_t *corners;  /* of the current face; a growing array */
} flattener;

/* The file's own unit and up axis. */

/* Rounds a unit to seven digits. Assimp holds it as a float, which turns 0.01 into 0.0099999998. */
static double round_unit(double unit) {
    const double shift = pow(10, 6 - floor(log10(unit)));
    return round(unit * shift) / shift;
}

/* FBX counts its axes from 0, and its unit in centimetres. */
static file_frame frame_of_fbx(const struct aiMetadata *data) {
    const double axis = metadata_number(data, "UpAxis", 1);
    const int up = axis == 0 || axis == 2 ? UP_X + (int)axis : UP_Y;
    return (file_frame){metadata_number(data, "UpAxisSign", 1) < 0 ? -up : up,
                        round_unit(metadata_number(data, "UnitScaleFactor", 1)) / 100};
}

/* Assimp puts a Collada file's axis and unit in the root's transform, whose second row gives Y. */
static file_frame frame_of_collada(const struct aiMatrix4x4 *root) {
    if (root->b1 != 0) return (file_frame){UP_X, round_unit(root->b1)};
    if (root->b3 != 0) return (file_frame){UP_Z, round_unit(root->b3)};
    return (file_frame){UP_Y, round_unit(root->b2)};
}

/* Flattening the scene graph. */

static affine_transform transform_of_node(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (affine_transform){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* Assimp makes up names for an FBX node's pivots, and for the root of a file that has no tree. */
static const char *name_of(const struct aiNode *node) {
    const char *name = node->mName.data;
    return is_fbx_pivot(node) || (name[0] == '<' && !node->mParent) ? "" : name;
}

static const char *add_faces(flattener *flat, const struct aiMesh *mesh, const level_part *names,
                             size_t first_vertex) {
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices < 3) continue; /* a point or a line */
        arrsetlen(flat->corners, face->mNumIndices);
        for (size_t k = 0; k < face->mNumIndices; k++) {
            if (face->mIndices[k] >= mesh->mNumVertices) return NO_SUCH_VERTEX;
            flat->corners[k] = (uint32_t)first_vertex + face->mIndices[k];
        }
        const char *fault = level_add_face(flat->scene, names, flat->corners, face->mNumIndices);
        if (fault) return fault;
    }
    return NULL;
}

/* A vertex with its morph targets applied by their default weights. Assimp gives each target as
 * whole positions. Only in glTF are its weights those that the file states. */
static void morph_vertex(const flattener *flat, const struct aiMesh *mesh, size_t i,
                         float position[3]) {
    const struct aiVector3D base = mesh->mVertices[i];
    memcpy(position, (float[]){base.x, base.y, base.z}, 3 * sizeof(float));
    for (size_t k = 0; flat->format == FORMAT_GLTF && k < mesh->mNumAnimMeshes; k++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[k];
        if (!target->mVertices || i >= target->mNumVertices || target->mWeight == 0) continue;
        position[0] += target->mWeight * (target->mVertices[i].x - base.x);
        position[1] += target->mWeight * (target->mVertices[i].y - base.y);
        position[2] += target->mWeight * (target->mVertices[i].z - base.z);
    }
}

static const char *add_mesh(flattener *flat, const struct aiMesh *mesh,
                            const affine_transform *matrix, level_part names) {
    level *scene = flat->scene;
    const size_t first_vertex = scene->vertex_count, first_triangle = scene->triangle_count;
    struct aiString material = {0};
    int is_two_sided = 0;
    if (mesh->mMaterialIndex < flat->model->mNumMaterials) {
        const struct aiMaterial *properties = flat->model->mMaterials[mesh->mMaterialIndex];
        (void)aiGetMaterialString(properties, AI_MATKEY_NAME, &material);
        (void)aiGetMaterialIntegerArray(properties, AI_MATKEY_TWOSIDED, &is_two_sided, NULL);
    }
    names.is_two_sided = flat->format == FORMAT_GLTF && is_two_sided;
    const char *fault = level_intern_name(scene, material.data, &names.material);
    for (size_t i = 0; !fault && i < mesh->mNumVertices; i++) {
        float position[3];
        morph_vertex(flat, mesh, i, position);
        fault = transform_point(matrix, position) ? level_add_vertex(scene, position)
                                                  : "a vertex or a transform is not finite";
    }
    if (!fault) fault = add_faces(flat, mesh, &names, first_vertex);
    if (transform_is_mirror(matrix)) level_flip(scene, first_triangle);
    return fault;
}

static const char *intern_path(level *scene, const char *above, const char *name,
                               const char **path) {
    char *joined = format_string("%s%s%s", above, *above && *name ? "/" : "", name);
    const char *fault = level_intern_name(scene, joined, path);
    free(joined);
    return fault;
}

/* Adds the node's meshes, and queues its children. `matrix` includes its own transform. */
static const char *add_node(flattener *flat, queued_node at, const affine_transform *matrix,
                            const char *name) {
    const struct aiNode *node = at.node;
    if (at.depth > MAX_NODE_DEPTH) return "nodes are nested more than 1000 deep, the limit";
    level_part names = {.group = at.above, .is_node = true};
    const char *fault = level_intern_name(flat->scene, name, &names.object), *path = "";
    for (size_t i = 0; !fault && i < node->mNumMeshes; i++)
        fault = node->mMeshes[i] < flat->model->mNumMeshes
                    ? add_mesh(flat, flat->model->mMeshes[node->mMeshes[i]], matrix, names)
                    : "it names a mesh that the file lacks";
    if (!fault && node->mNumChildren) fault = intern_path(flat->scene, at.above, name, &path);
    for (size_t i = 0; i < node->mNumChildren; i++) {
        const queued_node child = {node->mChildren[i],
                                   flat->format == FORMAT_FBX ? at.outer : *matrix, path,
                                   at.depth + 1, at.pose};
        arrput(flat->queue, child);
    }
    return fault;
}

/* The root of an FBX or Collada tree is the file itself, and holds nothing but its frame. */
static const char *add_root(flattener *flat, file_frame given) {
    const level_format format = flat->format;
    const struct aiNode *root = flat->model->mRootNode;
    const bool is_file = format == FORMAT_FBX || format == FORMAT_COLLADA;
    file_frame own = {0};
    if (format == FORMAT_FBX) own = frame_of_fbx(flat->model->mMetaData);
    if (format == FORMAT_COLLADA) own = frame_of_collada(&root->mTransformation);
    if (is_file && !(own.unit > 0) && given.unit == 0)
        return "its unit of length is senseless; give --scale";
    const queued_node first = {root, transform_of_frame(given, own), "", 0, FBX_ROOT_POSE};
    if (is_file) return add_node(flat, first, &first.outer, "");
    arrput(flat->queue, first);
    return NULL;
}

static bool flatten(const char *path, flattener *flat, file_frame given, import_error *error) {
    const char *fault = add_root(flat, given);
    if (fault) return import_fail(error, path, "%s", fault);
    for (size_t i = 0; i < arrlenu(flat->queue); i++) {
        queued_node at = flat->queue[i];
        affine_transform own = transform_of_node(at.node);
        if (flat->format == FORMAT_FBX) own = fbx_place_node(&at.pose, at.node, &own);
        const affine_transform matrix = transform_compose(&at.outer, &own);
        fault = add_node(flat, at, &matrix, name_of(at.node));
        if (fault && !*name_of(at.node)) return import_fail(error, path, "%s", fault);
        if (fault) return import_fail(error, path, "node '%.80s': %s", name_of(at.node), fault);
    }
    return flat->scene->triangle_count > 0 || import_fail(error, path, "the file has no faces");
}

/* Assimp drops a glTF face whose indices are out of range, and reports that only in its log. */
static void watch_log(const char *message, char *has_dropped) {
    if (strstr(message, "faces were dropped")) *has_dropped = 1;
}

static const struct aiScene *import_model(const char *path, struct aiFileIO *files,
                                          char *has_dropped) {
    aiAttachLogStream(&(struct aiLogStream){watch_log, has_dropped});
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    const struct aiScene *model = aiImportFileExWithProperties(path, 0, files, options);
    aiReleasePropertyStore(options);
    aiDetachAllLogStreams();
    return model;
}

static bool read_model(const char *path, const void *frame, level *scene, import_error *error) {
    char has_dropped = 0;
    model_file file = {.path = path};
    struct aiFileIO files = model_io(&file);
    flattener flat = {.format = level_format_of(path), .scene = scene};
    const bool is_repaired =
        model_load(&file, flat.format, error) && model_repair(&file, flat.format, error);
    if (is_repaired) flat.model = import_model(path, &files, &has_dropped);
    free(file.bytes);
    if (!is_repaired) return false;
    if (!flat.model || !flat.model->mRootNode)
        return import_fail(error, path, "Assimp cannot read it: %s", aiGetErrorString());
    const bool done = has_dropped ? import_fail(error, path, NO_SUCH_VERTEX)
                                  : flatten(path, &flat, *(const file_frame *)frame, error);
    arrfree(flat.queue);
    arrfree(flat.corners);
    aiReleaseImport(flat.model);
    return done;
}

/* The processor time in which a file must be read: a base, and a second more for each 512 KiB. */
enum { BASE_SECONDS = 20, BYTES_PER_SECOND = 512 * 1024 };

bool model_read(const char *path, file_frame frame, level *scene, import_error *error) {
    size_t size = 0;
    FILE *file = binary_open(path, MAX_MODEL_FILE_BYTES, &size, error);
    if (!file) return false;
    (void)fclose(file);
    const unsigned seconds = BASE_SECONDS + (unsigned)(size / BYTES_PER_SECOND);
    return level_read_in_subprocess(path, read_model, &frame, seconds, scene, error);
}
