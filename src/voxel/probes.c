#include "voxel/probes.h"

#include "base/sort.h"

enum {
    BLOCK_BITS = 3,
    BLOCKS = QG_TILE_CELLS >> BLOCK_BITS
};                                         /* probes are kept in 8-cell blocks */
enum { FINE = 16, SAME_PLACE = 2 * FINE }; /* distances are in 1/FINE of a fixed-point step */

/* Each hit is two keys, which open with its probe's index and end with 1 for a back face. Between
 * is its distance in one list, and its face's fingerprint in the other, where the index is doubled,
 * and odd for a face below the probe. */
typedef struct hits {
    qg_arena *arena;
    qg_key_list by_distance, by_face;
} hits;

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

static int32_t length_of(const qg_probe *probe) {
    return probe->direction == QG_UP ? 2 * QG_MAX_TICK : QG_PROBE_CELLS * QG_SUBCELLS;
}

/* The same for a face and its copies, whichever vertex they are listed from. */
static uint32_t fingerprint(const qg_face *face) {
    uint64_t sum = 0;
    for (int k = 0; k < 3; k++) {
        uint64_t mixed =
            qg_key((uint32_t)face->v[k].x, (uint32_t)face->v[k].z) * 0x9e3779b97f4a7c15U;
        mixed = (mixed ^ mixed >> 29 ^ (uint32_t)face->v[k].y) * 0xbf58476d1ce4e5b9U;
        sum += mixed ^ mixed >> 32;
    }
    return (uint32_t)sum;
}

static void cast(const qg_probe *probe, uint32_t index, const qg_face *face, hits *out) {
    const qg_fixed ray = {0, 0, 0}, a = seen_by(probe, face->v[0]), b = seen_by(probe, face->v[1]);
    const qg_fixed c = seen_by(probe, face->v[2]);
    const int64_t wa = qg_fixed_turn(ray, b, c), wb = qg_fixed_turn(ray, c, a),
                  wc = qg_fixed_turn(ray, a, b);
    const bool faces_away = wa >= 0 && wb >= 0 && wc >= 0, faces_us = wa <= 0 && wb <= 0 && wc <= 0;
    if (faces_away == faces_us) return;
    /* Whole numbers add up the same whichever vertex the face was listed from. */
    const int64_t near = qg_min(a.y, qg_min(b.y, c.y));
    const double share = FINE / (double)(wa + wb + wc);
    const int64_t distance = near * FINE + (int64_t)((double)wa * share * (double)(a.y - near)) +
                             (int64_t)((double)wb * share * (double)(b.y - near)) +
                             (int64_t)((double)wc * share * (double)(c.y - near));
    if (probe->direction == QG_UP)
        (void)QG_APPEND(out->arena, &out->by_face,
                        qg_key(2 * index + (distance < 0),
                               fingerprint(face) << 1 | (faces_away == (distance >= 0))));
    if (distance < 0 || distance > (int64_t)length_of(probe) * FINE) return;
    (void)QG_APPEND(out->arena, &out->by_distance,
                    qg_key(index, (uint32_t)distance << 1 | faces_away));
}

/* Judges by the first place where a probe met only one side. `keys` are that probe's, in order. */
static int32_t first_verdict(const uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        bool met[2] = {false, false};
        for (const uint64_t place = keys[i] >> 1; i < count && (keys[i] >> 1) - place <= SAME_PLACE;
             i++)
            met[keys[i] & 1] = true;
        if (met[0] != met[1]) return met[1] ? 1 : -1;
    }
    return 0;
}

static bool judge(qg_probe *probes, hits *h) {
    if (h->arena->failed || !qg_sort(h->by_distance.items, h->by_distance.count, h->arena) ||
        !qg_sort(h->by_face.items, h->by_face.count, h->arena))
        return false;
    const uint64_t *keys = h->by_distance.items;
    for (uint32_t first = 0, end = 0; first < h->by_distance.count; first = end) {
        while (end < h->by_distance.count && qg_key_rank(keys[end]) == qg_key_rank(keys[first]))
            end++;
        probes[qg_key_rank(keys[first])].verdict = first_verdict(keys + first, end - first);
    }
    keys = h->by_face.items;
    const uint32_t count = qg_unique(h->by_face.items, h->by_face.count);
    for (uint32_t first = 0, end = 0, behind_above = QG_NONE; keys && first < count; first = end) {
        const uint32_t half = qg_key_rank(keys[first]);
        int32_t winding = 0;
        for (; end < count && qg_key_rank(keys[end]) == half; end++)
            winding += keys[end] & 1 ? 1 : -1;
        if (winding <= 0) continue;
        if (half % 2 == 0) behind_above = half / 2;
        if (behind_above == half / 2) probes[half / 2].verdict = half % 2 ? QG_SURELY_BEHIND : 1;
    }
    return true;
}

static int32_t block_of(int32_t subcells, int32_t tile) {
    return ((subcells >> QG_SUBCELL_BITS) - tile * QG_TILE_CELLS) >> BLOCK_BITS;
}

typedef struct bounds {
    qg_fixed low, high;
    uint32_t next; /* the next probe in the same block */
} bounds;

static bounds bounds_of(const qg_probe *p) {
    const int32_t length = length_of(p);
    const qg_fixed a = p->from, b = {a.x + qg_step_x(p->direction) * length,
                                     a.y + (p->direction == QG_UP) * length,
                                     a.z + qg_step_z(p->direction) * length};
    return (bounds){{qg_min(a.x, b.x), 2 * a.y - b.y, qg_min(a.z, b.z)},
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
    hits found = {.arena = arena};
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
                        cast(&probes[i], i, &scene->faces[f], &found);
                }
    }
    return judge(probes, &found);
}
