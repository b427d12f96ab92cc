#include "runtime/path/funnel.h"

/* Two convex polygons meet along one line, which may be cut into several portals. */
static qg_portal portal_between(const qg_tile_instance *instance, uint32_t from, uint32_t to) {
    const uint32_t *first = instance->first_portal + (from - instance->first_id);
    qg_portal whole = {.to = QG_NONE};
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++) {
        if (p->to != to) continue;
        if (whole.to == QG_NONE) whole = *p;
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
                         const uint32_t *corridor, uint32_t from, uint32_t to) {
    const qg_tile_instance *instance = qg_instance_of(map, corridor[from]);
    const qg_portal portal = portal_between(instance, corridor[from], corridor[to]);
    const qg_arm left = qg_funnel_reach(bends, funnel, true, 1,
                                        qg_tile_point(instance->tile, portal.bx, portal.bz), to);
    const qg_arm right = qg_funnel_reach(bends, funnel, false, 1,
                                         qg_tile_point(instance->tile, portal.ax, portal.az), to);
    return qg_funnel_between(funnel, left, right);
}

qg_funnel qg_funnel_through(qg_bend_list *bends, const qg_map *map, const uint32_t *corridor,
                            uint32_t first, uint32_t last, qg_point p) {
    qg_funnel funnel = qg_funnel_open(bends, p, 0, first);
    for (uint32_t at = first; at != last;) {
        const uint32_t next = at < last ? at + 1 : at - 1;
        funnel = qg_funnel_step(bends, funnel, map, corridor, at, next);
        at = next;
    }
    return funnel;
}
