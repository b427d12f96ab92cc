/* obstacle.c: a box or a prism is turned and snapped corner by corner; a cylinder keeps its radius.
 */
#include "baker/terrain/obstacle.h"

#include "baker/terrain/entries.h"
#include "baker/terrain/grid_mapping.h"
#include "base/error.h"
#include "base/sort.h"

#define OBSTACLE_NOTE "obst"

enum { WIDEST_OBSTACLE = 3 * QG_MAX_OBSTACLE_CELLS * QG_SUBCELLS }; /* however it is turned */

#define REFUSE(status, fault)                                                                      \
    QG_FAIL_AT(err, status, item, "obstacle %zu (id %u): %s", item, given->id, fault)

/* The cosine and sine of an angle, as x and z. By Taylor's series, because libm's differ between
 * platforms. */
static qg_point heading(double degrees) {
    const double turns = degrees / 360,
                 angle = (turns - floor(turns + 0.5)) * (2 * 3.14159265358979323846);
    double cosine = 1, sine = 1;
    for (int k = 30; k > 0; k -= 2) {
        cosine = 1 - cosine * angle * angle / (k * (k - 1));
        sine = 1 - sine * angle * angle / (k * (k + 1));
    }
    return (qg_point){cosine, 0, sine * angle};
}

static bool is_length(float metres) {
    return isfinite(metres) && metres > 0;
}

static const char *shape_fault(const qg_obstacle *o) {
    if (o->id == 0) return "need an id that is not 0";
    if (o->reserved) return "reserved is not 0";
    if (!isfinite(o->position.x) || !isfinite(o->position.y) || !isfinite(o->position.z))
        return "its position is not finite";
    if (!(o->height == 0 || is_length(o->height))) return "need a finite height of 0 or more";
    if (!isfinite(o->turn)) return "its turn is not finite";
    if (o->shape == QG_OBSTACLE_CYLINDER)
        return is_length(o->radius) ? NULL : "need a finite radius above 0";
    if (o->shape == QG_OBSTACLE_BOX)
        return is_length(o->size_x) && is_length(o->size_z)
                   ? NULL
                   : "need finite size_x and size_z above 0";
    if (o->shape != QG_OBSTACLE_PRISM) return "its shape is not a qg_obstacle_shape";
    if (!o->outline || o->corner_count < 3 || o->corner_count > QG_MAX_OUTLINE)
        return "need an outline of 3 to 64 corners";
    for (uint32_t k = 0; k < 2 * o->corner_count; k++)
        if (!isfinite(o->outline[k])) return "its outline is not finite";
    return NULL;
}

/* A corner before it is turned, in metres from the position. A cylinder has those of its box. */
static qg_point corner_of(const qg_obstacle *o, size_t k) {
    if (o->shape == QG_OBSTACLE_PRISM)
        return (qg_point){o->outline[2 * k], 0, o->outline[2 * k + 1]};
    const double x = o->shape == QG_OBSTACLE_BOX ? (double)o->size_x / 2 : (double)o->radius,
                 z = o->shape == QG_OBSTACLE_BOX ? (double)o->size_z / 2 : (double)o->radius;
    return (qg_point){k < 2 ? -x : x, 0, k == 1 || k == 2 ? z : -z};
}

/* Its position and its farthest corner along an axis, in cells, must be in the world. */
static const char *size_fault(const qg_obstacle *o, uint32_t corners, qg_scale scale) {
    double reach = 0;
    for (uint32_t k = 0; k < corners; k++) {
        const qg_point corner = corner_of(o, k);
        reach = qg_fmax(reach, qg_fmax(fabs(corner.x), fabs(corner.z)) / scale.cell);
    }
    if (reach > QG_MAX_OBSTACLE_CELLS) return "it reaches more than 4096 cells from its position";
    const qg_point at = qg_point_from_metres(scale, o->position);
    const qg_point top = {at.x, at.y + (double)o->height / scale.cell, at.z};
    return qg_point_in_world(scale, at) && qg_point_in_world(scale, top) &&
                   (qg_fmax(fabs(at.x), fabs(at.z)) + 2 * reach) * QG_SUBCELLS <=
                       QG_FARTHEST_SUBCELL
               ? NULL
               : "it is past the limit of the world";
}

static qg_status snap(const qg_obstacle *given, size_t item, qg_scale scale, qg_prism *out,
                      qg_arena *arena, qg_error *err) {
    const uint32_t count = given->shape == QG_OBSTACLE_PRISM ? given->corner_count : 4;
    const char *fault = shape_fault(given);
    if (!fault) fault = qg_surface_fault(given->surface);
    if (fault) return REFUSE(QG_ERR_INPUT, fault);
    fault = size_fault(given, count, scale);
    if (fault) return REFUSE(QG_ERR_LIMIT, fault);
    const qg_point at = qg_point_from_metres(scale, given->position);
    const qg_fixed foot = qg_point_to_fixed(scale, at);
    *out = (qg_prism){.low = foot, .high = foot, .surface = given->surface, .user_id = given->id};
    out->high.y = qg_round((at.y + (double)given->height / scale.cell) / scale.height_unit);
    if (given->shape == QG_OBSTACLE_CYLINDER) {
        const int32_t r = qg_max(qg_round((double)given->radius / scale.cell * QG_SUBCELLS), 1);
        out->low = (qg_fixed){foot.x - r, foot.y, foot.z - r};
        out->high = (qg_fixed){foot.x + r, out->high.y, foot.z + r};
        return QG_OK;
    }
    qg_fixed *corners = QG_NEW(arena, qg_fixed, count);
    if (!corners) return QG_OUT_OF_MEMORY(err);
    const qg_point turn = heading(given->turn);
    for (uint32_t k = 0; k < count; k++) {
        const qg_point c = corner_of(given, k);
        const double x = c.x * turn.x + c.z * turn.z, z = c.z * turn.x - c.x * turn.z;
        corners[k] =
            qg_point_to_fixed(scale, (qg_point){at.x + x / scale.cell, 0, at.z + z / scale.cell});
    }
    return qg_prism_set_outline(out, corners, count)
               ? QG_OK
               : REFUSE(QG_ERR_INPUT, "its outline is not convex, or has no area");
}

static qg_status sort_by_id(const qg_prism *prisms, uint32_t count, qg_prisms *out, qg_arena *arena,
                            qg_error *err) {
    qg_prism *sorted = QG_NEW(arena, qg_prism, count);
    uint64_t *order = QG_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) order[i] = qg_key(prisms[i].user_id, i);
    if (arena->failed || !qg_sort(order, count, arena)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = qg_key_index(order[i]);
        sorted[i] = prisms[item];
        if (i > 0 && sorted[i].user_id == sorted[i - 1].user_id)
            return QG_FAIL_AT(err, QG_ERR_INPUT, item, "obstacles %u and %u both have the id %u",
                              qg_key_index(order[i - 1]), item, sorted[i].user_id);
    }
    *out = (qg_prisms){sorted, count};
    return QG_OK;
}

qg_status qg_obstacles_read(const qg_obstacle *given, size_t count, qg_scale scale, qg_prisms *out,
                            qg_arena *arena, qg_error *err) {
    qg_status status = qg_check_entries(given, count, "obstacles", err);
    if (status != QG_OK) return status;
    qg_prism *prisms = QG_NEW(arena, qg_prism, count);
    if (!prisms) return QG_OUT_OF_MEMORY(err);
    for (size_t i = 0; status == QG_OK && i < count; i++) {
        qg_obstacle full = QG_OBSTACLE_INIT;
        status =
            qg_read_struct(&full, sizeof full, sizeof full, qg_entry_at(given, i), "obstacle", err);
        if (status == QG_OK) status = snap(&full, i, scale, &prisms[i], arena, err);
    }
    return status == QG_OK ? sort_by_id(prisms, (uint32_t)count, out, arena, err) : status;
}

void qg_put_obstacles(qg_out *out, qg_prisms obstacles) {
    if (obstacles.count == 0) return;
    const uint32_t start = qg_open_section(out, OBSTACLE_NOTE);
    qg_put_prisms(out, obstacles);
    qg_close_section(out, start);
}

qg_status qg_get_obstacles(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                           qg_error *err) {
    const qg_bytes note = qg_find_section(optional_sections, OBSTACLE_NOTE);
    *out = (qg_prisms){0};
    if (!note.bytes) return QG_OK;
    qg_in in = qg_in_of(note);
    *out = qg_get_prisms(&in, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < out->count; i++) {
        const qg_prism *p = &out->items[i];
        in.bad |= p->user_id <= (i > 0 ? p[-1].user_id : 0) || p->low.y < -QG_MAX_HEIGHT_UNIT ||
                  p->high.y > QG_MAX_HEIGHT_UNIT ||
                  qg_max(p->high.x - p->low.x, p->high.z - p->low.z) > WIDEST_OBSTACLE;
    }
    return qg_read_whole(&in) ? QG_OK
                              : QG_FAIL(err, QG_ERR_FORMAT, "the list of obstacles is malformed");
}
