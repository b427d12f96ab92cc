/* funnel.c: runs a funnel (funnel.h) along a sequence of polygons that is already known, as is
 * needed to tighten a route, to list its corners, and to steer along it. */
#include "runtime/path/funnel.h"

qg_portal qg_portal_between(const qg_tile_instance *instance, uint32_t from, uint32_t to) {
    const qg_portal_span portals = qg_instance_portals(instance, from);
    /* Nearly always there is just one such portal, and that is found with no branch. */
    uint32_t count = 0, sum = 0;
    for (uint32_t i = 0; i < (uint32_t)(portals.end - portals.first); i++) {
        count += portals.first[i].to == to;
        sum += i & (0U - (portals.first[i].to == to));
    }
    if (count == 1) return portals.first[sum];
    qg_portal whole = {.to = QG_ID_MASK};
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (p->to != to) continue;
        if (whole.to != to) whole = *p;
        /* Extend each end of the opening if this portal reaches farther along the line. */
        const int dx = p->bx - p->ax, dz = p->bz - p->az;
        if ((p->ax - whole.ax) * dx + (p->az - whole.az) * dz < 0) {
            whole.ax = p->ax;
            whole.az = p->az;
        }
        if ((p->bx - whole.bx) * dx + (p->bz - whole.bz) * dz > 0) {
            whole.bx = p->bx;
            whole.bz = p->bz;
        }
    }
    return whole;
}

qg_funnel qg_funnel_step(qg_bend_list *bends, qg_funnel funnel, const qg_map *map,
                         const uint32_t *polygons, uint32_t from, uint32_t to) {
    const qg_tile_instance *instance = qg_instance_of(map, polygons[from]);
    const qg_portal portal = qg_portal_between(instance, polygons[from], polygons[to]);
    const qg_funnel_origin origin = qg_funnel_origin_of(instance->tile);
    return qg_funnel_advance(bends, funnel, &portal, &origin, 1, to);
}

qg_funnel qg_funnel_through(qg_bend_list *bends, const qg_map *map, const uint32_t *polygons,
                            uint32_t first, uint32_t last, qg_point p) {
    qg_funnel funnel = qg_funnel_start(bends, p, 0, first);
    for (uint32_t at = first; at != last;) {
        const uint32_t next = at < last ? at + 1 : at - 1;
        funnel = qg_funnel_step(bends, funnel, map, polygons, at, next);
        at = next;
    }
    return funnel;
}
