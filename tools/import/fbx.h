/* Places the nodes of an FBX file, whose transforms do not simply multiply down the tree. */
#ifndef QINGGONG_IMPORT_FBX_H
#define QINGGONG_IMPORT_FBX_H

#include "transform.h"

#include <assimp/scene.h>

/** What a node passes on to its children, in the file's own frame. */
typedef struct fbx_pose {
    affine_transform world;
    affine_transform rotation; /* the rotations alone, of the node and all those above it */
    double scale[3];           /* its own */
    affine_transform
        pivots; /* of the nodes that Assimp has made up since, which belong to the next */
} fbx_pose;

#define FBX_ROOT_POSE                                                                              \
    { TRANSFORM_IDENTITY, TRANSFORM_IDENTITY, {1, 1, 1}, TRANSFORM_IDENTITY }

/** True for a node that Assimp has made up to hold one step of its child's transform. */
bool is_fbx_pivot(const struct aiNode *node);

/** Turns a parent's pose into that of `node`, to which Assimp has given the transform `own`.
 *  Returns the transform of the node's meshes. */
affine_transform fbx_place_node(fbx_pose *pose, const struct aiNode *node,
                                const affine_transform *own);

/** A number in a node's or a scene's metadata. */
double metadata_number(const struct aiMetadata *data, const char *key, double otherwise);

#endif
