/* edge_gap.c: looks up the gap beyond an open edge (edge_gap.h). Most edges have one run, which is
 * stored with their first corner. Any further runs are found by binary search. */
#include "runtime/mesh/edge_gap.h"

#include "base/sort.h"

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
