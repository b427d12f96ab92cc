/* Other engines' coordinates. Since 1.1.
 *
 * A mesh has Y up, is right-handed and is in metres. A qg_frame says how an engine differs. Give it
 * to a bake as qg_input.frame, and convert the points that you pass to the mesh and get from it:
 *
 *     const qg_frame unreal = QG_FRAME_UNREAL;
 *     qg_find_path(query, qg_to_mesh(&unreal, start), qg_to_mesh(&unreal, goal), NULL, &path,
 * &err); qg_points_from_mesh(&unreal, path.points, path.point_count, corners);
 *
 * Settings, filters, speeds and costs are always in metres. All of these calls are thread-safe, and
 * take NULL for the mesh's own frame. */
#ifndef QINGGONG_FRAME_H
#define QINGGONG_FRAME_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Bits of qg_frame.flags. */
enum {
    QG_FRAME_Z_UP = 1,        /* (x, y, z) becomes (x, z, -y) */
    QG_FRAME_LEFT_HANDED = 2, /* the mesh's z is then negated */
    QG_FRAME_CLOCKWISE = 4    /* on the engine's screen, a face runs clockwise from its front */
};

/** An engine's axes, unit and winding. This struct never grows. */
typedef struct qg_frame {
    double unit; /* metres in one of its units, 1e-6 to 1e6 */
    uint32_t flags;
    uint32_t reserved; /* 0 */
} qg_frame;
#define QG_FRAME_INIT                                                                              \
    { 1.0, 0, 0 }
#define QG_FRAME_BLENDER                                                                           \
    { 1.0, QG_FRAME_Z_UP, 0 }
#define QG_FRAME_GODOT                                                                             \
    { 1.0, QG_FRAME_CLOCKWISE, 0 }
#define QG_FRAME_UNITY                                                                             \
    { 1.0, QG_FRAME_LEFT_HANDED | QG_FRAME_CLOCKWISE, 0 }
#define QG_FRAME_UNREAL                                                                            \
    { 0.01, QG_FRAME_Z_UP | QG_FRAME_LEFT_HANDED, 0 }

/** Fills `frame` with that of "blender", "godot", "unity" or "unreal", or with the mesh's own for
 *  "mesh". Fails with QG_ERR_ARGUMENT for any other name. */
QG_API qg_status qg_frame_named(const char *name, qg_frame *frame, qg_error *err);

/** Fails with QG_ERR_ARGUMENT, naming the field, if the calls below cannot take `frame`. */
QG_API qg_status qg_frame_check(const qg_frame *frame, qg_error *err);

/** Converts a point or a velocity to the mesh's frame, or from it. */
QG_API qg_vec3 qg_to_mesh(const qg_frame *frame, qg_vec3 point);
QG_API qg_vec3 qg_from_mesh(const qg_frame *frame, qg_vec3 point);

/** The same for `count` points. `out` may be `points`. */
QG_API void qg_points_to_mesh(const qg_frame *frame, const qg_vec3 *points, size_t count,
                              qg_vec3 *out);
QG_API void qg_points_from_mesh(const qg_frame *frame, const qg_vec3 *points, size_t count,
                                qg_vec3 *out);

#ifdef __cplusplus
}
#endif
#endif
