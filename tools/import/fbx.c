/* fbx.c applies the parts of an FBX node's transform that model_repair.c hides from Assimp: its
 * scale, and its geometric transform, which moves its meshes and not its children.
 *
 * With R and S for the parent's rotation and scale in the world, and r and s for the node's own,
 * the node's InheritType chooses their order:
 *
 *     0   R r S s     the parent's scale acts along the child's axes
 *     1   R S r s     as in every other format
 *     2   R r S' s    S' lacks the parent's own scale
 *
 * The node's origin is placed by the parent's whole transform in each case. */
#include "fbx.h"

#include <math.h>
#include <string.h>

enum { INHERIT_ALONG_OWN_AXES, INHERIT_PLAINLY, INHERIT_NO_SCALE };

static const struct aiMetadataEntry *find_entry(const struct aiMetadata *data, const char *key) {
    for (size_t i = 0; data && i < data->mNumProperties; i++)
        if (strcmp(data->mKeys[i].data, key) == 0) return &data->mValues[i];
    return NULL;
}

double metadata_number(const struct aiMetadata *data, const char *key, double otherwise) {
    const struct aiMetadataEntry *entry = find_entry(data, key);
    if (entry && entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
    if (entry && entry->mType == AI_FLOAT) return *(const float *)entry->mData;
    if (entry && entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    return otherwise;
}

static void read_vector(const struct aiNode *node, const char *key, double otherwise,
                        double vector[3]) {
    const struct aiMetadataEntry *entry = find_entry(node->mMetaData, key);
    const struct aiVector3D *v = entry && entry->mType == AI_AIVECTOR3D ? entry->mData : NULL;
    vector[0] = v ? v->x : otherwise;
    vector[1] = v ? v->y : otherwise;
    vector[2] = v ? v->z : otherwise;
}

static void multiply(affine_transform *outer, affine_transform inner) {
    *outer = transform_compose(outer, &inner);
}

static affine_transform scaling_about(const double scale[3], const double pivot[3]) {
    affine_transform matrix = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        matrix.rows[axis][axis] = scale[axis];
        matrix.rows[axis][3] = pivot ? pivot[axis] * (1 - scale[axis]) : 0;
    }
    return matrix;
}

/* Scales, turns about x, y and z in that order whatever the node's own order is, and translates. */
static affine_transform geometric_transform(const struct aiNode *node) {
    double move[3], degrees[3], scale[3];
    read_vector(node, "geometricTranslation", 0, move);
    read_vector(node, "geometricRotation", 0, degrees);
    read_vector(node, "geometricScaling", 1, scale);
    affine_transform matrix = {{{1, 0, 0, move[0]}, {0, 1, 0, move[1]}, {0, 0, 1, move[2]}}};
    for (size_t axis = 3; axis-- > 0;) {
        const size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
        const double angle = degrees[axis] * acos(-1) / 180;
        affine_transform turn = TRANSFORM_IDENTITY;
        turn.rows[u][u] = turn.rows[v][v] = cos(angle);
        turn.rows[v][u] = sin(angle);
        turn.rows[u][v] = -sin(angle);
        multiply(&matrix, turn);
    }
    multiply(&matrix, scaling_about(scale, NULL));
    return matrix;
}

/* The S of a pose: what is left of its transform when its rotation is undone. */
static affine_transform world_scale(const fbx_pose *pose, bool lacks_own) {
    affine_transform matrix = {0};
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            matrix.rows[row][column] = pose->rotation.rows[column][row];
    multiply(&matrix, pose->world);
    for (size_t row = 0; lacks_own && row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            if (pose->scale[column] != 0) matrix.rows[row][column] /= pose->scale[column];
    return matrix;
}

bool is_fbx_pivot(const struct aiNode *node) {
    return strstr(node->mName.data, "$AssimpFbx$") != NULL;
}

affine_transform fbx_place_node(fbx_pose *pose, const struct aiNode *node,
                                const affine_transform *own) {
    multiply(&pose->pivots, *own);
    if (is_fbx_pivot(node)) return pose->world;

    const fbx_pose parent = *pose;
    double pivot[3];
    read_vector(node, "lcl Scaling", 1, pose->scale);
    read_vector(node, "scalingPivot", 0, pivot);
    multiply(&pose->rotation, parent.pivots); /* Only its 3 by 3 part is ever read. */
    multiply(&pose->world, parent.pivots);
    multiply(&pose->world, scaling_about(pose->scale, pivot));
    pose->pivots = (affine_transform)TRANSFORM_IDENTITY;

    const double inherits = metadata_number(node->mMetaData, "InheritType", INHERIT_ALONG_OWN_AXES);
    if (inherits != INHERIT_PLAINLY) {
        affine_transform linear = pose->rotation;
        multiply(&linear, world_scale(&parent, inherits == INHERIT_NO_SCALE));
        multiply(&linear, scaling_about(pose->scale, NULL));
        for (size_t row = 0; row < 3; row++)
            memcpy(pose->world.rows[row], linear.rows[row], 3 * sizeof(double));
    }
    const affine_transform geometric = geometric_transform(node);
    return transform_compose(&pose->world, &geometric);
}
