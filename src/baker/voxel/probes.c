#include "baker/voxel/probes.h"

#include "baker/voxel/box_index.h"
#include "base/sort.h"

enum { FINE = 16, SAME_PLACE = 2 * FINE }; /* distances are in 1/FINE of a fixed-point step */

/* A hit's key is its distance, then its face's fingerprint, then 1 if the face looks the way that
 * the probe does. */
typedef struct hit {
    uint64_t key;
    uint32_t probe;
} hit;

typedef struct volley {
    qg_arena *arena;
    qg_probe *probes;
    uint32_t count;
    qg_box_index_box *boxes; /* by probe */
    QG_LIST(hit) hits;
} volley;

static int32_t distance_of(uint64_t key) {
    return (int32_t)(qg_key_rank(key) - qg_signed_rank(0));
}

static int32_t length_of(const qg_probe *probe) {
    return probe->direction == QG_UP ? 2 * QG_MAX_HEIGHT_UNIT : QG_PROBE_CELLS * QG_SUBCELLS;
}

/* A face as a probe sees it: y is the distance ahead, and x and z are across the ray. The axes are
 * only ever rotated or turned about, so the face keeps its winding. */
static void look_at(const qg_probe *probe, const qg_face *face, qg_fixed seen[3]) {
    const int32_t sign = probe->direction == QG_WEST || probe->direction == QG_NORTH ? -1 : 1;
    for (int k = 0; k < 3; k++) {
        const int32_t x = face->v[k].x - probe->from.x, y = face->v[k].y - probe->from.y,
                      z = face->v[k].z - probe->from.z;
        seen[k] = probe->direction == QG_UP     ? (qg_fixed){x, y, z}
                  : qg_step_x(probe->direction) ? (qg_fixed){sign * z, sign * x, y}
                                                : (qg_fixed){y, sign * z, sign * x};
    }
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

static void cast(volley *v, uint32_t index, const qg_face *face) {
    const qg_probe *probe = &v->probes[index];
    qg_fixed seen[3];
    look_at(probe, face, seen);
    const qg_fixed ray = {0, 0, 0}, a = seen[0], b = seen[1], c = seen[2];
    const int64_t wa = qg_fixed_turn(ray, b, c), wb = qg_fixed_turn(ray, c, a),
                  wc = qg_fixed_turn(ray, a, b);
    const bool faces_away = (wa | wb | wc) >= 0, faces_us = (-wa | -wb | -wc) >= 0;
    if (faces_away == faces_us) return;
    /* Whole numbers add up the same whichever vertex the face was listed from. */
    const int64_t near = qg_min(a.y, qg_min(b.y, c.y));
    const double share = FINE / (double)(wa + wb + wc);
    const int64_t distance = near * FINE + (int64_t)((double)wa * share * (double)(a.y - near)) +
                             (int64_t)((double)wb * share * (double)(b.y - near)) +
                             (int64_t)((double)wc * share * (double)(c.y - near));
    if (probe->direction != QG_UP && (distance < 0 || distance > (int64_t)length_of(probe) * FINE))
        return;
    const uint64_t key =
        qg_key(qg_signed_rank((int32_t)distance), fingerprint(face) << 1 | faces_away);
    (void)QG_APPEND(v->arena, &v->hits, (hit){key, index});
}

/* Judges by the first place where a probe met only one side. `keys` are its hits ahead, in order.
 */
static int32_t first_verdict(const uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        bool met[2] = {false, false};
        for (const int32_t place = distance_of(keys[i]);
             i < count && distance_of(keys[i]) - place <= SAME_PLACE; i++)
            met[keys[i] & 1] = true;
        if (met[0] != met[1]) return met[1] ? 1 : -1;
    }
    return 0;
}

/* How many more of the faces look the way that the probe does than look back at it. */
static int32_t winding(const uint64_t *keys, uint32_t count) {
    int32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += keys[i] & 1 ? 1 : -1;
    return sum;
}

/* `keys` are all of one probe's hits, in order. */
static int32_t verdict_of(const qg_probe *probe, uint64_t *keys, uint32_t count) {
    count = qg_unique(keys, count);
    const uint32_t below = qg_lower_bound(keys, count, qg_key(qg_signed_rank(0), 0));
    if (probe->direction != QG_UP || winding(keys + below, count - below) <= 0)
        return first_verdict(keys + below, count - below);
    return winding(keys, below) < 0 ? QG_SURELY_BEHIND : 1;
}

static bool judge(volley *v) {
    uint32_t *next = QG_ZEROS(v->arena, uint32_t, v->count + 1); /* by probe: its place in `keys` */
    uint64_t *keys = QG_NEW(v->arena, uint64_t, v->hits.count);
    if (v->arena->failed) return false;
    for (uint32_t h = 0; h < v->hits.count; h++) next[v->hits.items[h].probe + 1]++;
    for (uint32_t i = 0; i < v->count; i++) next[i + 1] += next[i];
    for (uint32_t h = 0; h < v->hits.count; h++)
        keys[next[v->hits.items[h].probe]++] = v->hits.items[h].key;
    for (uint32_t i = 0, first = 0; i < v->count; first = next[i++]) {
        if (!qg_sort(keys + first, next[i] - first, v->arena)) return false;
        v->probes[i].verdict = verdict_of(&v->probes[i], keys + first, next[i] - first);
    }
    return true;
}

/* An upright probe looks both ways. */
static qg_box_index_box box_of_probe(const qg_probe *p) {
    const int32_t length = length_of(p), up = (p->direction == QG_UP) * length;
    const qg_fixed a = p->from;
    const int32_t x = a.x + qg_step_x(p->direction) * length,
                  z = a.z + qg_step_z(p->direction) * length;
    return (qg_box_index_box){{qg_min(a.x, x), a.y - up, qg_min(a.z, z)},
                              {qg_max(a.x, x), a.y + up, qg_max(a.z, z)}};
}

static qg_box_index_box extent_of_starts(const volley *v) {
    qg_box_index_box extent = {{INT32_MAX, INT32_MAX, INT32_MAX},
                               {INT32_MIN, INT32_MIN, INT32_MIN}};
    for (uint32_t i = 0; i < v->count; i++) {
        const int32_t from[3] = {v->probes[i].from.x, v->probes[i].from.y, v->probes[i].from.z};
        for (int a = 0; a < 3; a++) {
            extent.low[a] = qg_min(extent.low[a], from[a]);
            extent.high[a] = qg_max(extent.high[a], from[a]);
        }
    }
    return extent;
}

static bool cast_at_listed_faces(volley *v, const qg_tile_input *scene) {
    qg_box_index box_index;
    if (!qg_box_index_build(&box_index, v->boxes, v->count, extent_of_starts(v), v->arena))
        return false;
    for (uint32_t f = 0; f < scene->face_count; f++) {
        qg_fixed low, high;
        qg_face_box(&scene->faces[f], &low, &high);
        const qg_box_index_box box = {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
        const qg_box_index_box bands = qg_box_index_bands(&box_index, &box);
        for (uint32_t w = box_index.first[bands.low[2]]; w < box_index.end[bands.high[2]]; w++)
            for (uint64_t bits = qg_box_index_candidates(&box_index.words[w], &bands); bits;
                 bits &= bits - 1) {
                const uint32_t probe = 64 * w + qg_lowest_bit(bits);
                if (qg_box_index_boxes_meet(&v->boxes[probe], &box))
                    cast(v, probe, &scene->faces[f]);
            }
    }
    return true;
}

static bool cast_at_unlisted_faces(volley *v, const qg_tile_input *scene) {
    qg_face_list faces = {0};
    for (uint32_t i = 0; scene->more_faces && i < v->count; i++, faces.count = 0) {
        const int32_t *low = v->boxes[i].low, *high = v->boxes[i].high;
        if (!scene->more_faces(scene->source, (qg_fixed){low[0], low[1], low[2]},
                               (qg_fixed){high[0], high[1], high[2]}, &faces, v->arena))
            return false;
        for (uint32_t f = 0; f < faces.count; f++) cast(v, i, &faces.items[f]);
    }
    return true;
}

bool qg_probes_cast(const qg_tile_input *scene, qg_probe *probes, uint32_t count, qg_arena *arena) {
    if (count == 0) return true;
    volley v = {.arena = arena, .probes = probes, .count = count};
    v.boxes = QG_NEW(arena, qg_box_index_box, count);
    if (!v.boxes) return false;
    for (uint32_t i = 0; i < count; i++) v.boxes[i] = box_of_probe(&probes[i]);
    return cast_at_listed_faces(&v, scene) && cast_at_unlisted_faces(&v, scene) && judge(&v);
}
