/* obstacle.c: takes obstacles from the caller's description to solid spans. A box or a prism is
 * rotated and snapped corner by corner, and a cylinder keeps its radius. An obstacle then fills
 * every cell whose interior it touches. That test uses only integers, so all platforms agree. */
#include "baker/terrain/obstacle.h"

#include "baker/terrain/grid_mapping.h"
#include "baker/terrain/sized_array.h"
#include "base/error.h"
#include "base/sort.h"

#include <string.h>

#define OBSTACLE_SECTION "obst"

enum { WIDEST_OBSTACLE = 3 * QG_MAX_OBSTACLE_CELLS * QG_SUBCELLS }; /* however it is turned */

#define REFUSE(status, fault)                                                                      \
    QG_FAIL_AT(err, status, item, "obstacle %zu (id %u): %s", item, given->id, fault)

/* Returns the cosine and sine of an angle, as x and z. It uses Taylor's series, because the
 * results of libm differ between platforms. */
static qg_point cosine_and_sine(double degrees) {
    const double turns = degrees / 360,
                 angle = (turns - floor(turns + 0.5)) * (2 * 3.14159265358979323846);
    /* The angle is now within half a turn of zero. Sum from the smallest term, by Horner's rule. */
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

/* Returns what is wrong with an obstacle's fields, or NULL. */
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

/* Returns what is wrong with an obstacle's size or position, or NULL. All of it must be in the
 * world. */
static const char *size_fault(const qg_obstacle *o, uint32_t corners, qg_scale scale) {
    double reach = 0;
    for (uint32_t k = 0; k < corners; k++) {
        const qg_point corner = corner_of(o, k);
        reach = qg_fmax(reach, qg_fmax(fabs(corner.x), fabs(corner.z)) / scale.cell);
    }
    if (reach > QG_MAX_OBSTACLE_CELLS) return "it reaches more than 4096 cells from its position";
    const qg_point at = qg_point_from_metres(scale, o->position);
    const qg_point top = {at.x, at.y + (double)o->height / scale.cell, at.z};
    /* Twice the reach along an axis covers every rotation. */
    return qg_point_in_world(scale, at) && qg_point_in_world(scale, top) &&
                   (qg_fmax(fabs(at.x), fabs(at.z)) + 2 * reach) * QG_SUBCELLS <=
                       QG_FARTHEST_SUBCELL
               ? NULL
               : "it is past the limit of the world";
}

static qg_status snap(const qg_obstacle *given, size_t item, qg_scale scale, qg_prism *out,
                      qg_arena *arena, qg_error *err) {
    const uint32_t count = given->shape == QG_OBSTACLE_PRISM ? given->corner_count : 4;
    /* Check the fields first, because the size check computes with them. */
    const char *fault = shape_fault(given);
    if (!fault) fault = qg_surface_fault(given->surface);
    if (fault) return REFUSE(QG_ERR_INPUT, fault);
    fault = size_fault(given, count, scale);
    if (fault) return REFUSE(QG_ERR_LIMIT, fault);
    const qg_point at = qg_point_from_metres(scale, given->position);
    const qg_fixed base_point = qg_point_to_fixed(scale, at);
    *out = (qg_prism){
        .low = base_point, .high = base_point, .surface = given->surface, .user_id = given->id};
    out->high.y = qg_round((at.y + (double)given->height / scale.cell) / scale.height_unit);
    /* A cylinder is stored as its bounding box, with no corners. */
    if (given->shape == QG_OBSTACLE_CYLINDER) {
        const int32_t r = qg_max(qg_round((double)given->radius / scale.cell * QG_SUBCELLS), 1);
        out->low = (qg_fixed){base_point.x - r, base_point.y, base_point.z - r};
        out->high = (qg_fixed){base_point.x + r, out->high.y, base_point.z + r};
        return QG_OK;
    }
    qg_fixed *corners = QG_NEW(arena, qg_fixed, count);
    if (!corners) return QG_OUT_OF_MEMORY(err);
    /* Rotate each corner about the position, and only then snap it. */
    const qg_point turn = cosine_and_sine(given->turn);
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
    /* Sorting has made any two equal ids neighbours. */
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
    qg_status status = qg_check_sized_array(given, count, "obstacles", err);
    if (status != QG_OK) return status;
    qg_prism *prisms = QG_NEW(arena, qg_prism, count);
    if (!prisms) return QG_OUT_OF_MEMORY(err);
    for (size_t i = 0; status == QG_OK && i < count; i++) {
        qg_obstacle full = QG_OBSTACLE_INIT;
        status = qg_read_struct(&full, sizeof full, QG_OBSTACLE_SIZE_V1,
                                qg_sized_array_at(given, i), "obstacle", err);
        if (status == QG_OK) status = snap(&full, i, scale, &prisms[i], arena, err);
    }
    return status == QG_OK ? sort_by_id(prisms, (uint32_t)count, out, arena, err) : status;
}

void qg_put_obstacles(qg_byte_writer *out, qg_prisms obstacles) {
    if (obstacles.count == 0) return;
    const uint32_t start = qg_open_section(out, OBSTACLE_SECTION);
    qg_put_prisms(out, obstacles);
    qg_close_section(out, start);
}

qg_status qg_get_obstacles(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                           qg_error *err) {
    const qg_bytes section = qg_find_section(optional_sections, OBSTACLE_SECTION);
    *out = (qg_prisms){0};
    if (!section.bytes) return QG_OK;
    qg_byte_reader in = qg_byte_reader_of(section);
    *out = qg_get_prisms(&in, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < out->count; i++) {
        /* The ids must ascend from 1, and no obstacle may be larger than a caller's could be. */
        const qg_prism *p = &out->items[i];
        in.bad |= p->user_id <= (i > 0 ? p[-1].user_id : 0) || p->low.y < -QG_MAX_HEIGHT_UNIT ||
                  p->high.y > QG_MAX_HEIGHT_UNIT ||
                  qg_max(p->high.x - p->low.x, p->high.z - p->low.z) > WIDEST_OBSTACLE;
    }
    return qg_was_read_to_end(&in)
               ? QG_OK
               : QG_FAIL(err, QG_ERR_FORMAT, "the list of obstacles is malformed");
}

/* Where two tops lie in one plane, the surface with the higher index wins. So the obstacles'
 * surfaces come after the level's, sorted by their contents so that the ids cannot affect the
 * result. */
qg_status qg_obstacle_raster_gather(qg_obstacle_raster *obstacle_raster, qg_prisms all,
                                    qg_tile_input *tile_input, const qg_bake_config *config,
                                    qg_arena *arena, qg_error *err) {
    *obstacle_raster = (qg_obstacle_raster){0};
    if (!qg_prisms_near(all, tile_input->tile_x, tile_input->tile_z, config,
                        &obstacle_raster->obstacles, arena))
        return QG_OUT_OF_MEMORY(err);
    const qg_prisms near = obstacle_raster->obstacles;
    if (near.count == 0) return QG_OK;
    qg_surface *surfaces = QG_NEW(arena, qg_surface, QG_MAX_SURFACES);
    obstacle_raster->surface_of = QG_NEW(arena, uint32_t, near.count);
    uint64_t *order = QG_NEW(arena, uint64_t, near.count);
    for (uint32_t i = 0; order && i < near.count; i++)
        order[i] = qg_key(qg_surface_key(near.items[i].surface), i);
    if (arena->failed || !qg_sort(order, near.count, arena)) return QG_OUT_OF_MEMORY(err);
    /* The level's surfaces are shared by all tiles, so extend a copy of them. */
    memcpy(surfaces, tile_input->surfaces, tile_input->surface_count * sizeof *surfaces);
    tile_input->surfaces = surfaces;
    for (uint32_t i = 0; i < near.count; i++) {
        const qg_prism *obstacle = &near.items[qg_key_index(order[i])];
        /* Equal surfaces are neighbours in the sorted order, and share one index. */
        if (i == 0 || qg_key_rank(order[i]) != qg_key_rank(order[i - 1])) {
            if (tile_input->surface_count == QG_MAX_SURFACES)
                return QG_FAIL(err, QG_ERR_LIMIT,
                               "the obstacle with id %u: with the level's, one tile would have "
                               "over %d surfaces",
                               obstacle->user_id, QG_MAX_SURFACES);
            surfaces[tile_input->surface_count++] = obstacle->surface;
            obstacle_raster->added_surfaces++;
        }
        obstacle_raster->surface_of[qg_key_index(order[i])] = tile_input->surface_count - 1;
    }
    return QG_OK;
}

/* True if a cylinder enters the square (x, z) of a grid whose squares are `size` subcells wide. */
static bool cylinder_touches(const qg_prism *cylinder, int32_t x, int32_t z, int32_t size) {
    const int32_t r = (cylinder->high.x - cylinder->low.x) / 2;
    x = x * size - (cylinder->low.x + r);
    z = z * size - (cylinder->low.z + r);
    /* Measure from the axis to the nearest point of the square. */
    const int64_t across = qg_max(qg_max(x, -x - size), 0), along = qg_max(qg_max(z, -z - size), 0);
    return across * across + along * along < (int64_t)r * r;
}

static void rasterize_obstacle(const qg_prism *obstacle, uint32_t surface,
                               qg_span_accumulator *accumulator) {
    const qg_tile_input *tile_input = accumulator->tile_input;
    const qg_fixed low = obstacle->low, high = obstacle->high;
    const qg_grid_range columns = qg_cells_overlapped(low.x, high.x, tile_input->x,
                                                      accumulator->config->width),
                        rows = qg_cells_overlapped(low.z, high.z, tile_input->z,
                                                   accumulator->config->width);
    const qg_span span = {low.y, high.y,
                          qg_accumulator_floor(accumulator, high.y, high.y, surface)};
    /* Try each cell of the bounding box against the true shape. */
    for (int32_t z = rows.first; z < rows.end; z++)
        for (int32_t x = columns.first; x < columns.end; x++)
            if (obstacle->corner_count
                    ? qg_prism_touches(obstacle, tile_input->x + x, tile_input->z + z)
                    : cylinder_touches(obstacle, tile_input->x + x, tile_input->z + z, QG_SUBCELLS))
                qg_accumulator_add(accumulator, x, z, span);
}

void qg_rasterize_obstacles(const qg_obstacle_raster *obstacle_raster,
                            qg_span_accumulator *accumulator) {
    for (uint32_t i = 0; i < obstacle_raster->obstacles.count; i++)
        if (qg_accumulator_accepts(accumulator, obstacle_raster->surface_of[i]))
            rasterize_obstacle(&obstacle_raster->obstacles.items[i], obstacle_raster->surface_of[i],
                               accumulator);
}

/* Returns the fine cells that an obstacle enters in the cell (x, z) of the world. */
static uint32_t obstacle_mask(const qg_prism *obstacle, int32_t x, int32_t z) {
    if (obstacle->corner_count)
        return qg_outline_mask(obstacle->corners, obstacle->corner_count, x, z,
                               qg_fine_range(obstacle->low.x, obstacle->high.x, x),
                               qg_fine_range(obstacle->low.z, obstacle->high.z, z));
    uint32_t mask = 0;
    for (int32_t k = z * QG_FINE; k < (z + 1) * QG_FINE; k++)
        for (int32_t i = x * QG_FINE; i < (x + 1) * QG_FINE; i++)
            if (cylinder_touches(obstacle, i, k, QG_FINE_SUBCELLS)) mask |= qg_fine_bit(i, k);
    return mask;
}

void qg_add_obstacle_fragments(qg_prisms obstacles, const qg_tile_input *tile_input,
                               qg_coverage *coverage) {
    for (uint32_t i = 0; i < obstacles.count; i++) {
        const qg_prism *o = &obstacles.items[i];
        const qg_grid_range columns =
            qg_cells_overlapped(o->low.x, o->high.x, tile_input->x, coverage->width);
        const qg_grid_range rows =
            qg_cells_overlapped(o->low.z, o->high.z, tile_input->z, coverage->width);
        for (int32_t z = rows.first; z < rows.end; z++)
            for (int32_t x = columns.first; x < columns.end; x++) {
                if (!qg_coverage_is_wanted(coverage, x, z)) continue;
                const uint32_t mask = obstacle_mask(o, tile_input->x + x, tile_input->z + z);
                qg_coverage_add(
                    coverage, (uint32_t)(z * coverage->width + x),
                    (qg_masked_fragment){o->low.y, o->high.y, QG_NONE, (uint16_t)mask, true});
            }
    }
}
