/* probes.c: casts the rays (probes.h) that tell whether a point is inside a solid. A tile has few
 * probes and many faces, so the probes are put in an index (box_index.h) and each face is read
 * once. Every hit is recorded as a sort key; then each probe's hits are sorted by distance and
 * turned into a score. */
#include "baker/voxel/probes.h"

#include "baker/voxel/box_index.h"
#include "base/sort.h"

/* Distances are in 1/DISTANCE_SCALE of a fixed-point step. Hits that are within SAME_PLACE of each
 * other count as coincident, which allows for the snapping of their vertices. */
enum { DISTANCE_SCALE = 16, SAME_PLACE = 2 * DISTANCE_SCALE };

/* From the high bits down, a hit's key has its distance, its face's hash, and a 1 if the probe
 * meets the face's back. Sorting the keys orders the hits, and makes a repeated face's keys
 * adjacent. */
typedef struct hit {
    uint64_t key;
    uint32_t probe;
} hit;

typedef struct probe_batch {
    qg_arena *arena;
    qg_probe *probes;
    uint32_t count;
    qg_aabb *boxes; /* by probe */
    QG_LIST(hit) hits;
} probe_batch;

static int32_t distance_of(uint64_t key) {
    return (int32_t)(qg_key_rank(key) - qg_signed_rank(0));
}

static int32_t length_of(const qg_probe *probe) {
    return probe->direction == QG_UP ? 2 * QG_MAX_HEIGHT_UNIT : probe->cells * QG_SUBCELLS;
}

/* Moves a face into the probe's own axes: y is the distance ahead, and x and z are across the
 * ray. The change is a rotation, never a reflection, so the face keeps its winding. */
static void to_probe_space(const qg_probe *probe, const qg_face *face, qg_fixed seen[3]) {
    const int32_t sign = probe->direction == QG_WEST || probe->direction == QG_NORTH ? -1 : 1;
    for (int k = 0; k < 3; k++) {
        const int32_t x = face->v[k].x - probe->from.x, y = face->v[k].y - probe->from.y,
                      z = face->v[k].z - probe->from.z;
        seen[k] = probe->direction == QG_UP     ? (qg_fixed){x, y, z}
                  : qg_step_x(probe->direction) ? (qg_fixed){sign * z, sign * x, y}
                                                : (qg_fixed){y, sign * z, sign * x};
    }
}

/* Returns a hash that is the same for a face and its copies, whichever vertex they are listed
 * from. */
static uint32_t face_hash(const qg_face *face) {
    uint64_t sum = 0;
    for (int k = 0; k < 3; k++) {
        uint64_t mixed =
            qg_key((uint32_t)face->v[k].x, (uint32_t)face->v[k].z) * 0x9e3779b97f4a7c15U;
        mixed = (mixed ^ mixed >> 29 ^ (uint32_t)face->v[k].y) * 0xbf58476d1ce4e5b9U;
        sum += mixed ^ mixed >> 32;
    }
    return (uint32_t)sum;
}

/* Records a hit if the line of probe `index` passes through a face. */
static void cast(probe_batch *batch, uint32_t index, const qg_face *face) {
    const qg_probe *probe = &batch->probes[index];
    qg_fixed seen[3];
    to_probe_space(probe, face, seen);
    const qg_fixed ray = {0, 0, 0}, a = seen[0], b = seen[1], c = seen[2];
    /* These signed areas are the ray's barycentric coordinates, not yet normalized. The ray is
     * in the face if none differs in sign, and that sign tells the back from the front. If all
     * are 0, the face is edge-on. */
    const int64_t wa = qg_fixed_signed_area2(ray, b, c), wb = qg_fixed_signed_area2(ray, c, a),
                  wc = qg_fixed_signed_area2(ray, a, b);
    const bool faces_away = (wa | wb | wc) >= 0, faces_us = (-wa | -wb | -wc) >= 0;
    if (faces_away == faces_us) return;
    /* Interpolate the distance. Each term is made a whole number first, so that the sum is the
     * same whichever vertex the face was listed from. */
    const int64_t near = qg_min(a.y, qg_min(b.y, c.y));
    const double share = DISTANCE_SCALE / (double)(wa + wb + wc);
    const int64_t distance = near * DISTANCE_SCALE +
                             (int64_t)((double)wa * share * (double)(a.y - near)) +
                             (int64_t)((double)wb * share * (double)(b.y - near)) +
                             (int64_t)((double)wc * share * (double)(c.y - near));
    /* A vertical probe keeps every hit, above and below, for the winding counts. */
    if (probe->direction != QG_UP &&
        (distance < 0 || distance > (int64_t)length_of(probe) * DISTANCE_SCALE))
        return;
    const uint64_t key =
        qg_key(qg_signed_rank((int32_t)distance), face_hash(face) << 1 | faces_away);
    (void)QG_APPEND(batch->arena, &batch->hits, (hit){key, index});
}

/* Scores by the first place where a probe meets only backs or only fronts. `keys` are the hits
 * ahead of it, in order. */
static int32_t first_hit_score(const uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        bool met[2] = {false, false};
        for (const int32_t place = distance_of(keys[i]);
             i < count && distance_of(keys[i]) - place <= SAME_PLACE; i++)
            met[keys[i] & 1] = true;
        if (met[0] != met[1]) return met[1] ? 1 : -1;
    }
    return 0;
}

/* Returns how many of the faces look the way that the probe does, less how many look the other
 * way. */
static int32_t winding(const uint64_t *keys, uint32_t count) {
    int32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += keys[i] & 1 ? 1 : -1;
    return sum;
}

/* Returns a probe's score from all its hits, which are in order. */
static int32_t score_of(const qg_probe *probe, uint64_t *keys, uint32_t count) {
    /* A face that the level has twice must count once. */
    count = qg_unique(keys, count);
    const uint32_t below = qg_lower_bound(keys, count, qg_key(qg_signed_rank(0), 0));
    const int32_t first = first_hit_score(keys + below, count - below);
    if (probe->direction != QG_UP) return first;
    /* Every solid has a top, so a point with only double-sided sheets above it is in none. */
    if (winding(keys + below, count - below) <= 0) return first == 0 ? -1 : first;
    /* More solids are left than entered on the way up. Below the start, a face that looks down
     * is one that a downward ray would leave by, so there a negative count means inside. */
    return winding(keys, below) < 0 ? QG_SURELY_INSIDE : 1;
}

/* Groups the hits by probe with a counting sort, and then sorts and scores each group. */
static bool score_probes(probe_batch *batch) {
    uint32_t *next =
        QG_ZEROS(batch->arena, uint32_t, batch->count + 1); /* by probe: its place in `keys` */
    uint64_t *keys = QG_NEW(batch->arena, uint64_t, batch->hits.count);
    if (batch->arena->failed) return false;
    for (uint32_t h = 0; h < batch->hits.count; h++) next[batch->hits.items[h].probe + 1]++;
    for (uint32_t i = 0; i < batch->count; i++) next[i + 1] += next[i];
    for (uint32_t h = 0; h < batch->hits.count; h++)
        keys[next[batch->hits.items[h].probe]++] = batch->hits.items[h].key;
    for (uint32_t i = 0, first = 0; i < batch->count; first = next[i++]) {
        if (!qg_sort(keys + first, next[i] - first, batch->arena)) return false;
        batch->probes[i].score = score_of(&batch->probes[i], keys + first, next[i] - first);
    }
    return true;
}

/* Returns the box around a probe. That of a vertical probe reaches down as well as up. */
static qg_aabb box_of_probe(const qg_probe *p) {
    const int32_t length = length_of(p), up = (p->direction == QG_UP) * length;
    const qg_fixed a = p->from;
    const int32_t x = a.x + qg_step_x(p->direction) * length,
                  z = a.z + qg_step_z(p->direction) * length;
    return (qg_aabb){{qg_min(a.x, x), a.y - up, qg_min(a.z, z)},
                     {qg_max(a.x, x), a.y + up, qg_max(a.z, z)}};
}

static qg_aabb extent_of_starts(const probe_batch *batch) {
    qg_aabb extent = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    for (uint32_t i = 0; i < batch->count; i++) {
        const int32_t from[3] = {batch->probes[i].from.x, batch->probes[i].from.y,
                                 batch->probes[i].from.z};
        for (int a = 0; a < 3; a++) {
            extent.low[a] = qg_min(extent.low[a], from[a]);
            extent.high[a] = qg_max(extent.high[a], from[a]);
        }
    }
    return extent;
}

/* Tests each of the input's triangles against the probes whose boxes it meets. */
static bool cast_at_listed_faces(probe_batch *batch, const qg_tile_input *input) {
    qg_box_index index;
    if (!qg_box_index_build(&index, batch->boxes, batch->count, extent_of_starts(batch),
                            batch->arena))
        return false;
    for (uint32_t f = 0; f < input->face_count; f++) {
        /* A two-sided face has no back, so it says nothing of what is inside. */
        if (input->surfaces[input->faces[f].surface].rules & QG_RULE_TWO_SIDED) continue;
        qg_fixed low, high;
        qg_face_box(&input->faces[f], &low, &high);
        const qg_aabb box = {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
        const qg_aabb bands = qg_box_index_bands(&index, &box);
        for (uint32_t w = index.first[bands.low[2]]; w < index.end[bands.high[2]]; w++)
            for (uint64_t bits = qg_box_index_candidates(&index.words[w], &bands); bits;
                 bits &= bits - 1) {
                const uint32_t probe = 64 * w + qg_lowest_bit(bits);
                if (qg_aabbs_overlap(&batch->boxes[probe], &box))
                    cast(batch, probe, &input->faces[f]);
            }
    }
    return true;
}

/* Heightmaps and voxels list no triangles, so this asks for those that are near each probe. */
static bool cast_at_unlisted_faces(probe_batch *batch, const qg_tile_input *input) {
    qg_face_list faces = {0};
    for (uint32_t i = 0; input->more_faces && i < batch->count; i++, faces.count = 0) {
        const int32_t *low = batch->boxes[i].low, *high = batch->boxes[i].high;
        if (!input->more_faces(input->source, (qg_fixed){low[0], low[1], low[2]},
                               (qg_fixed){high[0], high[1], high[2]}, &faces, batch->arena))
            return false;
        for (uint32_t f = 0; f < faces.count; f++) cast(batch, i, &faces.items[f]);
    }
    return true;
}

bool qg_probes_cast(const qg_tile_input *input, qg_probe *probes, uint32_t count, qg_arena *arena) {
    if (count == 0) return true;
    probe_batch batch = {.arena = arena, .probes = probes, .count = count};
    batch.boxes = QG_NEW(arena, qg_aabb, count);
    if (!batch.boxes) return false;
    for (uint32_t i = 0; i < count; i++) batch.boxes[i] = box_of_probe(&probes[i]);
    return cast_at_listed_faces(&batch, input) && cast_at_unlisted_faces(&batch, input) &&
           score_probes(&batch);
}
