/* edge_gap.c: looks up the gap beyond an open edge (edge_gap.h), and says whether a position is
 * within it. Most edges have one run, which is
 * stored with their first corner. Any further runs are found by binary search. */
#include "runtime/mesh/edge_gap.h"

#include "base/sort.h"
#include "runtime/mesh/surface.h"

#define ON_EDGE 1e-6   /* cells */
#define FACE_ERROR 0.6 /* cells by which a true wall may be behind its recorded face */

enum { MAX_FAN = 32 };

double qg_widest_gap(const qg_settings *settings, qg_scale scale) {
    return qg_fmax((double)(settings->height + 2 * settings->radius) / scale.cell,
                   (double)settings->ledge_radius / scale.cell + (double)settings->max_deviation +
                       3);
}

qg_edge_gap qg_gap_beyond(const qg_map *map, uint32_t id, uint32_t edge, double fraction) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t corner = tile->first_corner[id - instance->first_id] + edge;
    uint8_t run = tile->edge_gaps[corner];
    if (run & QG_GAP_MORE) {
        /* Take the edge's last run that starts at or before the position. */
        const uint32_t after =
            qg_lower_bound(tile->gap_changes, tile->gap_change_count,
                           qg_gap_change(corner, qg_edge_position(fraction), UINT8_MAX) + 1);
        if (after > 0 && tile->gap_changes[after - 1] >= qg_gap_change(corner, 0, 0))
            run = (uint8_t)tile->gap_changes[after - 1];
    }
    const double unit = qg_widest_gap(&map->settings, map->scale) / QG_GAP_WIDEST;
    return (qg_edge_gap){(qg_gap_end)((run & ~QG_GAP_MORE) >> QG_GAP_WIDTH_BITS),
                         (run & QG_GAP_WIDEST) * unit};
}

double qg_usual_gap(const qg_map *map) {
    return qg_fmax(map->settings.radius, map->settings.ledge_radius) / map->scale.cell +
           (double)map->settings.max_deviation;
}

/* Returns whether the way from `on` to `p` passes through a wall face of an edge. */
static bool is_behind_face(const qg_map *map, uint32_t id, uint32_t edge, qg_point on, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t corner = tile->first_corner[id - instance->first_id] + edge;
    uint32_t low = 0;
    for (uint32_t high = tile->wall_face_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (tile->wall_faces[middle].corner < corner)
            low = middle + 1;
        else
            high = middle;
    }
    const qg_point origin = qg_tile_point(tile, tile->corner_x[corner], tile->corner_z[corner]);
    const double slack = QG_FACE_UNIT * qg_plan_distance(on, p);
    for (uint32_t i = low; i < tile->wall_face_count && tile->wall_faces[i].corner == corner; i++) {
        qg_point ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] = (qg_point){origin.x + tile->wall_faces[i].x[k] * QG_FACE_UNIT, 0,
                                 origin.z + tile->wall_faces[i].z[k] * QG_FACE_UNIT};
        /* A face runs the same way as its edge, so the mesh is on its left. */
        if (qg_signed_area2(on, p, ends[0]) <= slack && qg_signed_area2(on, p, ends[1]) >= -slack &&
            -qg_signed_area2(ends[0], ends[1], p) > FACE_ERROR * qg_plan_distance(ends[0], ends[1]))
            return true;
    }
    return false;
}

static bool segment_holds(qg_point a, qg_point b, qg_point on) {
    return qg_plan_distance2(qg_lerp(a, b, qg_nearest_fraction(a, b, on)), on) <= ON_EDGE * ON_EDGE;
}

/* Compares `p` with the gap of each edge of a polygon that holds `on`, except for the edges in the
 * bit set `skipped`. */
static qg_plan_side side_of_edges(const qg_map *map, uint32_t id, uint32_t skipped, qg_point on,
                                  qg_point p) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    qg_plan_side side = QG_OVER_FLOOR;
    for (uint32_t k = 0; k < count; k++) {
        const qg_point a = corners[k], b = corners[(k + 1) % count];
        if (skipped >> k & 1 || !segment_holds(a, b, on)) continue;
        if (side == QG_OVER_FLOOR && is_behind_face(map, id, k, on, p)) side = QG_BEHIND_FACE;
        const qg_edge_gap gap = qg_gap_beyond(map, id, k, qg_nearest_fraction(a, b, p));
        const double width = gap.end == QG_GAP_UNKNOWN ? qg_usual_gap(map) + 1 : gap.width;
        if (-qg_signed_area2(a, b, p) <= width * qg_plan_distance(a, b)) continue;
        if (gap.end == QG_GAP_WALL) return QG_PAST_WALL;
        side = QG_PAST_DROP;
    }
    return side;
}

/* Looks at every polygon that holds the place: at a corner, that is a fan of several. */
qg_plan_side qg_plan_side_of(const qg_map *map, uint32_t id, qg_point on, qg_point p,
                             bool (*is_open)(const void *context, uint32_t id),
                             const void *context) {
    const double distance = qg_plan_distance(on, p);
    if (distance <= ON_EDGE) return QG_OVER_FLOOR;
    uint32_t fan[MAX_FAN] = {id}, count = 1;
    qg_plan_side side = QG_OVER_FLOOR;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 &&
            qg_plan_distance(qg_surface_closest_in_plan(map, fan[i], p), p) < distance - ON_EDGE)
            return QG_OVER_NEIGHBOUR;
        const qg_tile_instance *instance = qg_instance_of(map, fan[i]);
        const qg_portal_span portals = qg_instance_portals(instance, fan[i]);
        uint32_t portal_edges = 0;
        for (const qg_portal *portal = portals.first; portal < portals.end; portal++) {
            if (!segment_holds(qg_tile_point(instance->tile, portal->ax, portal->az),
                               qg_tile_point(instance->tile, portal->bx, portal->bz), on))
                continue;
            portal_edges |= 1U << portal->edge;
            uint32_t known = 0;
            while (known < count && fan[known] != portal->to) known++;
            if (known == count && count < MAX_FAN && (!is_open || is_open(context, portal->to)))
                fan[count++] = portal->to;
        }
        const qg_plan_side here = side_of_edges(map, fan[i], portal_edges, on, p);
        if (here > side) side = here;
    }
    return side;
}
