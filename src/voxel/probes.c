#include "voxel/probes.h"

enum {
    BLOCK_BITS = 3,
    BLOCKS = QG_TILE_CELLS >> BLOCK_BITS
}; /* probes are kept in 8-cell blocks */

#define SAME_PLACE 2.0 /* fixed-point steps */

/* A vertex as a probe sees it: y is the distance ahead, and x and z are across the ray. The axes
 * are only ever rotated or turned about, so a face keeps its winding. */
static qg_fixed seen_by(const qg_probe *probe, qg_fixed v) {
    const int32_t x = v.x - probe->from.x, y = v.y - probe->from.y, z = v.z - probe->from.z;
    switch (probe->direction) {
    case QG_EAST: return (qg_fixed){z, x, y};
    case QG_WEST: return (qg_fixed){-z, -x, y};
    case QG_SOUTH: return (qg_fixed){y, z, x};
    case QG_NORTH: return (qg_fixed){y, -z, -x};
    default: return (qg_fixed){x, y, z};
    }
}

static void note_hit(qg_hits *hits, double distance) {
    int32_t i = 0;
    while (i < hits->count && hits->at[i] < distance) i++;
    if (i == QG_PROBE_HITS || (i < hits->count && hits->at[i] == distance)) return;
    hits->count += hits->count < QG_PROBE_HITS;
    for (int32_t k = hits->count - 1; k > i; k--) hits->at[k] = hits->at[k - 1];
    hits->at[i] = distance;
}

static void cast(qg_probe *probe, const qg_face *face) {
    const qg_fixed ray = {0, 0, 0}, a = seen_by(probe, face->v[0]), b = seen_by(probe, face->v[1]);
    const qg_fixed c = seen_by(probe, face->v[2]);
    const int64_t wa = qg_fixed_turn(ray, b, c), wb = qg_fixed_turn(ray, c, a),
                  wc = qg_fixed_turn(ray, a, b);
    const bool faces_away = wa >= 0 && wb >= 0 && wc >= 0, faces_us = wa <= 0 && wb <= 0 && wc <= 0;
    if (faces_away == faces_us) return;
    /* Whole sixteenths add up the same whichever vertex the face was listed from. */
    const int32_t near = qg_min(a.y, qg_min(b.y, c.y));
    const double total = (double)(wa + wb + wc);
    const double distance = near + (double)((int64_t)((double)wa / total * (a.y - near) * 16) +
                                            (int64_t)((double)wb / total * (b.y - near) * 16) +
                                            (int64_t)((double)wc / total * (c.y - near) * 16)) /
                                       16;
    if (distance >= 0 && distance <= probe->length)
        note_hit(faces_away ? &probe->back : &probe->front, distance);
}

static int32_t block_of(int32_t subcells, int32_t tile) {
    return ((subcells >> QG_SUBCELL_BITS) - tile * QG_TILE_CELLS) >> BLOCK_BITS;
}

typedef struct bounds {
    qg_fixed low, high;
    uint32_t next; /* the next probe in the same block */
} bounds;

static bounds bounds_of(const qg_probe *p) {
    const int32_t length = qg_round_up(p->length);
    const qg_fixed a = p->from, b = {a.x + qg_step_x(p->direction) * length,
                                     a.y + (p->direction == QG_UP) * length,
                                     a.z + qg_step_z(p->direction) * length};
    return (bounds){{qg_min(a.x, b.x), a.y, qg_min(a.z, b.z)},
                    {qg_max(a.x, b.x), b.y, qg_max(a.z, b.z)},
                    QG_NONE};
}

bool qg_probes_cast(const qg_scenery *scene, qg_probe *probes, uint32_t count, qg_arena *arena) {
    uint32_t *head = QG_NONES(arena, (size_t)BLOCKS * BLOCKS), used[BLOCKS] = {0};
    bounds *boxes = QG_NEW(arena, bounds, count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t x = block_of(probes[i].from.x, scene->tile_x),
                      z = block_of(probes[i].from.z, scene->tile_z);
        boxes[i] = bounds_of(&probes[i]);
        boxes[i].next = head[z * BLOCKS + x];
        head[z * BLOCKS + x] = i;
        used[z] |= 1U << x;
    }
    const int32_t reach = QG_PROBE_CELLS * QG_SUBCELLS;
    for (uint32_t f = 0; count > 0 && f < scene->face_count; f++) {
        qg_fixed low, high;
        qg_face_box(&scene->faces[f], &low, &high);
        const int32_t x0 = qg_max(block_of(low.x - reach, scene->tile_x), 0);
        const int32_t x1 = qg_min(block_of(high.x + reach, scene->tile_x), BLOCKS - 1);
        const int32_t z1 = qg_min(block_of(high.z + reach, scene->tile_z), BLOCKS - 1);
        for (int32_t z = qg_max(block_of(low.z - reach, scene->tile_z), 0); z <= z1 && x0 <= x1;
             z++)
            for (uint32_t bits = used[z] & ((2U << x1) - (1U << x0)); bits; bits &= bits - 1)
                for (uint32_t i = head[(uint32_t)z * BLOCKS + qg_lowest_bit(bits)]; i != QG_NONE;
                     i = boxes[i].next) {
                    const bounds *b = &boxes[i];
                    if ((b->low.y <= high.y) & (b->high.y >= low.y) & (b->low.x <= high.x) &
                        (b->high.x >= low.x) & (b->low.z <= high.z) & (b->high.z >= low.z))
                        cast(&probes[i], &scene->faces[f]);
                }
    }
    return true;
}

static double first_past(const qg_hits *hits, double distance) {
    for (int32_t i = 0; i < hits->count; i++)
        if (hits->at[i] > distance) return hits->at[i];
    return HUGE_VAL;
}

int qg_probe_verdict(const qg_probe *probe) {
    for (double past = -1;;) {
        const double front = first_past(&probe->front, past), back = first_past(&probe->back, past);
        const bool ran_out = (front == HUGE_VAL && probe->front.count == QG_PROBE_HITS) ||
                             (back == HUGE_VAL && probe->back.count == QG_PROBE_HITS);
        if (ran_out || (front == HUGE_VAL && back == HUGE_VAL)) return 0;
        if (fabs(front - back) > SAME_PLACE) return back < front ? 1 : -1;
        past = qg_most(front, back) + SAME_PLACE;
    }
}
