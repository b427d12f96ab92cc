/* probes.c: casts the rays (probes.h) that tell whether a point is inside a solid. Every hit is
 * recorded as a sort key; then the hits are sorted by distance and turned into a score. */
#include "baker/voxel/probes.h"

#include "baker/voxel/face_index.h"
#include "base/sort.h"
#include "base/union_find.h"

#include <string.h>

/* Distances are in 1/DISTANCE_SCALE of a fixed-point step. Hits that are within SAME_PLACE of each
 * other count as coincident, which allows for the snapping of their vertices. */
enum { DISTANCE_SCALE = 16, SAME_PLACE = 2 * DISTANCE_SCALE };

/* From the high bits down, a hit's key has its distance, its face's hash, the bit SLOPES, and a 1
 * if the probe meets the face's back. Sorting the keys orders the hits, and makes a repeated face's
 * keys adjacent, whichever way it is wound. */
enum { SLOPES = 2 }; /* the face is not at right angles to the probe */

static int32_t distance_of(uint64_t key) {
    return (int32_t)(qg_key_rank(key) - qg_signed_rank(0));
}

static int32_t length_of(const qg_probe *probe) {
    return probe->direction == QG_UP ? 2 * QG_MAX_HEIGHT_UNIT : probe->cells * QG_SUBCELLS;
}

/* Returns a vertex in the probe's own axes: y is the distance ahead, and x and z are across the
 * ray. The change is a rotation, never a reflection, so a face keeps its winding. */
static inline qg_fixed to_probe_space(const qg_probe *probe, qg_fixed v) {
    const int32_t sign = probe->direction == QG_WEST || probe->direction == QG_NORTH ? -1 : 1;
    const int32_t x = v.x - probe->from.x, y = v.y - probe->from.y, z = v.z - probe->from.z;
    return probe->direction == QG_UP     ? (qg_fixed){x, y, z}
           : qg_step_x(probe->direction) ? (qg_fixed){sign * z, sign * x, y}
                                         : (qg_fixed){y, sign * z, sign * x};
}

/* Gives the barycentric coordinates of a probe's line in a face, not yet normalized, and returns
 * true if it passes through. It does if none differs in sign, and that sign tells the back from the
 * front. If all are 0, the face is edge-on. */
static inline bool passes_through(const qg_probe *probe, const qg_face *face, int64_t weights[3]) {
    const qg_fixed ray = {0, 0, 0}, a = to_probe_space(probe, face->v[0]),
                   b = to_probe_space(probe, face->v[1]), c = to_probe_space(probe, face->v[2]);
    const int64_t wa = weights[0] = qg_fixed_signed_area2(ray, b, c),
                  wb = weights[1] = qg_fixed_signed_area2(ray, c, a),
                  wc = weights[2] = qg_fixed_signed_area2(ray, a, b);
    return ((wa | wb | wc) >= 0) != ((-wa | -wb | -wc) >= 0);
}

static uint32_t vertex_hash(qg_fixed v) {
    uint64_t mixed = qg_key((uint32_t)v.x, (uint32_t)v.z) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 29 ^ (uint32_t)v.y) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)(mixed ^ mixed >> 32);
}

/* Returns a hash that is the same for a face and its copies, whichever vertex they are listed
 * from. */
static uint32_t face_hash(const qg_face *face) {
    return vertex_hash(face->v[0]) + vertex_hash(face->v[1]) + vertex_hash(face->v[2]);
}

/* Records a hit if a probe passes through a face. The caller has reserved a place for it. */
static inline void cast(qg_key_list *hits, const qg_probe *probe, const qg_face *face) {
    int64_t weights[3];
    if (!passes_through(probe, face, weights)) return;
    /* Interpolate the distance. Each term is made a whole number first, so that the sum is the
     * same whichever vertex the face was listed from. */
    int32_t ahead[3];
    for (int k = 0; k < 3; k++) ahead[k] = to_probe_space(probe, face->v[k]).y;
    const int64_t near = qg_min(ahead[0], qg_min(ahead[1], ahead[2]));
    const int64_t area = weights[0] + weights[1] + weights[2];
    const double share = DISTANCE_SCALE / (double)area;
    int64_t distance = near * DISTANCE_SCALE;
    for (int k = 0; k < 3; k++)
        distance += (int64_t)((double)weights[k] * share * (double)(ahead[k] - near));
    const uint32_t slopes = (ahead[0] != ahead[1]) | (ahead[0] != ahead[2]);
    hits->items[hits->count] = qg_key(qg_signed_rank((int32_t)distance),
                                      face_hash(face) << 2 | slopes * SLOPES | (area > 0));
    /* A vertical probe keeps every hit, above and below, for the winding counts. */
    hits->count += (probe->direction == QG_UP) |
                   ((uint64_t)distance <= (uint64_t)length_of(probe) * DISTANCE_SCALE);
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

/* Returns true if an upward probe starts under a leaf (probes.h). `below` of its hits are behind
 * it. Closed solids add nothing to the winding of its whole line, and the ground adds only 1. */
static bool is_under_leaf(const uint64_t *keys, uint32_t count, uint32_t below) {
    return below + 2 <= count && (keys[below] ^ keys[below + 1]) == 1 && keys[below] & SLOPES &&
           winding(keys, count) > 1;
}

/* Returns a probe's score from all its hits, which are in order. */
static int32_t score_of(qg_prober *p, const qg_probe *probe) {
    uint64_t *keys = p->hits.items;
    /* A face that the level has twice must count once. */
    const uint32_t count = qg_unique(keys, p->hits.count);
    const uint32_t below = qg_lower_bound(keys, count, qg_key(qg_signed_rank(0), 0));
    const int32_t first = first_hit_score(keys + below, count - below);
    if (probe->direction != QG_UP) return first;
    /* Every solid has a top, so a point with only double-sided sheets above it is in none. */
    if (winding(keys + below, count - below) <= 0) return first == 0 ? -1 : first;
    /* More solids are left than entered on the way up. Below the start, a face that looks down
     * is one that a downward ray would leave by, so there a negative count means inside. */
    if (winding(keys, below) < 0) return QG_SURELY_INSIDE;
    p->under_leaves += is_under_leaf(keys, count, below);
    return 1;
}

/* Records a probe's hits on the input's listed faces, and leaves those faces in `near`, in the same
 * order. Returns false if memory runs out. */
static bool cast_at_listed_faces(qg_prober *p, qg_probe probe, qg_fixed low, qg_fixed high) {
    p->hits.count = 0;
    if (!QG_RESERVE(p->arena, &p->hits, 1) || p->arena->failed) return false;
    const qg_face *faces = p->input->faces;
    const uint32_t count = qg_faces_near(p->input, low, high, p->sets, p->near);
    /* Most are missed, and are sifted out first with no branch. A two-sided face has no back, so it
     * says nothing of what is inside. */
    uint32_t met = 0, *near = p->near;
    for (uint32_t i = 0; i < count; i++) {
        int64_t weights[3];
        met += passes_through(&probe, &faces[near[met] = near[i]], weights);
    }
    if (!QG_RESERVE(p->arena, &p->hits, met)) return false;
    for (uint32_t i = 0; i < met; i++)
        if (!(p->input->surfaces[faces[near[i]].surface].rules & QG_RULE_TWO_SIDED))
            cast(&p->hits, &probe, &faces[near[p->hits.count] = near[i]]);
    return true;
}

/* Heightmaps and voxels list no triangles, so this asks for those that are near the probe. */
static bool cast_at_unlisted_faces(qg_prober *p, qg_probe probe, qg_fixed low, qg_fixed high) {
    p->unlisted.count = 0;
    if (!p->input->more_faces(p->input->source, low, high, &p->unlisted, p->arena) ||
        !QG_RESERVE(p->arena, &p->hits, p->unlisted.count))
        return false;
    for (uint32_t i = 0; i < p->unlisted.count; i++) cast(&p->hits, &probe, &p->unlisted.items[i]);
    return true;
}

qg_prober qg_prober_make(const qg_tile_input *input, qg_arena *arena) {
    const size_t words = input->face_count > 0 ? input->face_index->words : 0;
    return (qg_prober){.input = input,
                       .arena = arena,
                       .near = QG_NEW(arena, uint32_t, input->face_count),
                       .sets = QG_NEW(arena, uint64_t, QG_FACE_QUERY_SETS * words)};
}

/* Gives the box around a probe. That of a vertical probe reaches down as well as up. */
static void box_of_probe(const qg_probe *probe, qg_fixed *low, qg_fixed *high) {
    const int32_t length = length_of(probe), up = (probe->direction == QG_UP) * length;
    const qg_fixed a = probe->from;
    const int32_t x = a.x + qg_step_x(probe->direction) * length,
                  z = a.z + qg_step_z(probe->direction) * length;
    *low = (qg_fixed){qg_min(a.x, x), a.y - up, qg_min(a.z, z)};
    *high = (qg_fixed){qg_max(a.x, x), a.y + up, qg_max(a.z, z)};
}

int32_t qg_probe_cast(qg_prober *p, qg_probe probe) {
    qg_fixed low, high;
    box_of_probe(&probe, &low, &high);
    if (!cast_at_listed_faces(p, probe, low, high) ||
        (p->input->more_faces && !cast_at_unlisted_faces(p, probe, low, high)) ||
        !qg_sort(p->hits.items, p->hits.count, p->arena))
        return 0;
    return score_of(p, &probe);
}

/* Joins the listed faces that share a vertex into sets (union_find.h), with a hash table of
 * corners. Returns false if memory runs out. */
static bool find_meshes(qg_prober *p) {
    const qg_face *faces = p->input->faces;
    const uint32_t count = p->input->face_count;
    p->mesh_of = qg_union_find_make(p->arena, count);
    const qg_arena_mark mark = qg_arena_get_mark(p->arena);
    size_t slots = 4;
    while (slots / 4 < count) slots *= 2;
    uint32_t *corners = QG_NONES(p->arena, slots); /* each is 4 * its face + its number there */
    if (p->arena->failed) return false;
    for (uint32_t f = 0; f < count; f++)
        for (uint32_t k = 0; k < 3; k++) {
            const qg_fixed *v = &faces[f].v[k];
            size_t slot = vertex_hash(*v) & (slots - 1);
            while (corners[slot] != QG_NONE &&
                   memcmp(&faces[corners[slot] / 4].v[corners[slot] % 4], v, sizeof *v) != 0)
                slot = (slot + 1) & (slots - 1);
            if (corners[slot] == QG_NONE) corners[slot] = 4 * f + k;
            qg_union_find_merge(p->mesh_of, f, corners[slot] / 4);
        }
    qg_arena_rewind(p->arena, mark);
    return true;
}

/* Returns the distance at which the probe first meets a front of the mesh of hit `h`, or a back if
 * `is_back` is 1. Returns INT32_MAX if it never does. */
static int32_t first_meeting(const qg_prober *p, uint32_t h, uint64_t is_back) {
    const uint32_t mesh = qg_union_find_root(p->mesh_of, p->near[h]);
    int32_t first = INT32_MAX;
    for (uint32_t i = 0; i < p->hits.count; i++)
        if ((p->hits.items[i] & 1) == is_back && qg_union_find_root(p->mesh_of, p->near[i]) == mesh)
            first = qg_min(first, distance_of(p->hits.items[i]));
    return first;
}

/* Returns true if there are hits on backs in at least two places. */
static bool leaves_twice(const qg_key_list *hits) {
    int32_t first = INT32_MAX, last = 0;
    for (uint32_t h = 0; h < hits->count; h++) {
        if (!(hits->items[h] & 1)) continue;
        first = qg_min(first, distance_of(hits->items[h]));
        last = qg_max(last, distance_of(hits->items[h]));
    }
    return last - SAME_PLACE > first;
}

bool qg_probe_meets_intruder(qg_prober *p, qg_probe probe) {
    qg_fixed low, high;
    box_of_probe(&probe, &low, &high);
    if (!cast_at_listed_faces(p, probe, low, high) || !leaves_twice(&p->hits) ||
        (!p->mesh_of && !find_meshes(p)))
        return false;
    uint32_t nearest = 0;
    for (uint32_t h = 1; h < p->hits.count; h++)
        if (p->hits.items[h] < p->hits.items[nearest]) nearest = h;
    const int32_t way_out = first_meeting(p, nearest, 1);
    for (uint32_t h = 0; h < p->hits.count && way_out != INT32_MAX; h++) {
        const int32_t distance = distance_of(p->hits.items[h]);
        if (p->hits.items[h] & 1 && distance < way_out - SAME_PLACE &&
            first_meeting(p, h, 0) > distance + SAME_PLACE)
            return true;
    }
    return false;
}
