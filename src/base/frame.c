/* frame.c: converts points between an engine's coordinates and the mesh's. Every frame keeps x, and
 * has one other level axis, which becomes the mesh's z or its opposite. The arithmetic is in
 * doubles and is rounded to a float once, so that 150 units of 0.01 m give exactly 1.5. */
#include "qinggong/frame.h"

#include "base/error.h"

#include <string.h>

enum { ALL_FLAGS = QG_FRAME_Z_UP | QG_FRAME_LEFT_HANDED | QG_FRAME_CLOCKWISE };

qg_status qg_frame_named(const char *name, qg_frame *frame, qg_error *err) {
    static const struct {
        char name[8];
        qg_frame frame;
    } known[] = {{"mesh", QG_FRAME_INIT},
                 {"blender", QG_FRAME_BLENDER},
                 {"godot", QG_FRAME_GODOT},
                 {"unity", QG_FRAME_UNITY},
                 {"unreal", QG_FRAME_UNREAL}};
    if (!name || !frame) return QG_FAIL(err, QG_ERR_ARGUMENT, "name or frame is NULL");
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i].name) != 0) continue;
        *frame = known[i].frame;
        return QG_OK;
    }
    return QG_FAIL(err, QG_ERR_ARGUMENT,
                   "frame is \"%.40s\"; need mesh, blender, godot, unity or unreal", name);
}

qg_status qg_frame_check(const qg_frame *frame, qg_error *err) {
    if (!frame) return QG_OK;
    if (!(frame->unit >= 1e-6 && frame->unit <= 1e6))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "frame: unit is %g m; need 1e-6 to 1e6", frame->unit);
    if (frame->flags & ~(uint32_t)ALL_FLAGS || frame->reserved)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "frame: flags or reserved has an unknown bit");
    return QG_OK;
}

/* Turning Z onto Y reverses the second level axis, and so does a mirror. Both together cancel. */
static double second_axis_sign(const qg_frame *frame) {
    return !(frame->flags & QG_FRAME_Z_UP) == !(frame->flags & QG_FRAME_LEFT_HANDED) ? 1 : -1;
}

qg_vec3 qg_to_mesh(const qg_frame *frame, qg_vec3 point) {
    if (!frame) return point;
    const bool is_z_up = frame->flags & QG_FRAME_Z_UP;
    const double up = is_z_up ? point.z : point.y, level = is_z_up ? point.y : point.z;
    return (qg_vec3){(float)(point.x * frame->unit), (float)(up * frame->unit),
                     (float)(second_axis_sign(frame) * level * frame->unit)};
}

qg_vec3 qg_from_mesh(const qg_frame *frame, qg_vec3 point) {
    if (!frame) return point;
    const float x = (float)(point.x / frame->unit), up = (float)(point.y / frame->unit);
    const float level = (float)(second_axis_sign(frame) * point.z / frame->unit);
    return frame->flags & QG_FRAME_Z_UP ? (qg_vec3){x, level, up} : (qg_vec3){x, up, level};
}

void qg_points_to_mesh(const qg_frame *frame, const qg_vec3 *points, size_t count, qg_vec3 *out) {
    for (size_t i = 0; i < count; i++) out[i] = qg_to_mesh(frame, points[i]);
}

void qg_points_from_mesh(const qg_frame *frame, const qg_vec3 *points, size_t count, qg_vec3 *out) {
    for (size_t i = 0; i < count; i++) out[i] = qg_from_mesh(frame, points[i]);
}
