/* untangle.c: keeps simplified outlines from crossing each other (after Saalfeld 1999).
 *
 * A chord and the sides that it replaces enclose the ground that simplifying adds or removes. If
 * no vertex of any outline lies in that ground, and no two chords coincide, then no two chords
 * cross, no passage closes, and no island or hole is lost. So we split every chord that fails
 * this test, and repeat, because a split makes new vertices. The loop ends, because a single
 * side encloses nothing.
 *
 * Vertices on other storeys do not count, unless they belong to the same region, which must not
 * overlap itself in plan view. */
#include "baker/contour/trace.h"

#include <string.h>

typedef struct vertex_ref { /* a vertex, and the chord that leaves it */
    uint16_t x, z;
    uint32_t corner, to, chain; /* `to` is QG_NONE at the end of a chain */
    uint32_t bucket;
} vertex_ref;

/* The vertices in a grid of buckets, by layer, z and x. A layer is a range of heights, so that a
 * chord in a tower is not tested against every storey. */
typedef struct vertex_index {
    QG_LIST(vertex_ref) list, by_bucket;
    uint32_t *first, buckets; /* each bucket's first vertex, with one more at the end */
    int32_t apart;            /* height units; vertices nearer than this are on one storey */
    int32_t low, high;        /* height units; the range of the layers */
    int32_t layer_height;
} vertex_index;

enum { BUCKET_FINE = 48, BUCKET_ROW = QG_TILE_FINE / BUCKET_FINE + 1, MAX_LAYERS = 64 };

typedef struct chord_bounds { /* a chord, and the box around it and its sides */
    const qg_contour_chain *chain;
    uint32_t from, to;
    qg_fixed low, high;
} chord_bounds;

static int32_t layer_of(const vertex_index *all, int32_t y) {
    return (qg_min(qg_max(y, all->low), all->high) - all->low) / all->layer_height;
}

static uint32_t bucket_of(int32_t layer, int32_t row, int32_t x) {
    return (uint32_t)((layer * BUCKET_ROW + row) * BUCKET_ROW + x / BUCKET_FINE);
}

static bool same_place(const qg_contour_side *a, const qg_contour_side *b) {
    return a->x == b->x && a->z == b->z;
}

/* Lists the vertices, and puts them in their buckets by a counting sort. */
static bool list_vertices(const qg_traced_contours *t, vertex_index *all, qg_arena *arena) {
    const qg_contour_side *sides = t->sides.items;
    all->list.count = 0;
    memset(all->first, 0, (all->buckets + 1) * sizeof *all->first);
    for (uint32_t c = 0; c < t->chains.count; c++)
        for (uint32_t i = t->chains.items[c].first, to; i != QG_NONE; i = to) {
            const qg_contour_side *s = &sides[i];
            const uint32_t bucket =
                bucket_of(layer_of(all, t->floor->ground[s->cell]), s->z / BUCKET_FINE, s->x);
            to = i < t->chains.items[c].last ? qg_next_kept(sides, i) : QG_NONE;
            if (!QG_APPEND(arena, &all->list, (vertex_ref){s->x, s->z, i, to, c, bucket}))
                return false;
            all->first[bucket]++;
        }
    if (!QG_RESERVE(arena, &all->by_bucket, all->list.count)) return false;
    for (uint32_t b = 0; b < all->buckets; b++) all->first[b + 1] += all->first[b];
    for (uint32_t i = 0; i < all->list.count; i++)
        all->by_bucket.items[--all->first[all->list.items[i].bucket]] = all->list.items[i];
    return true;
}

static chord_bounds bounds_of(const qg_traced_contours *t, vertex_ref chord) {
    chord_bounds s = {&t->chains.items[chord.chain],
                      chord.corner,
                      chord.to,
                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT},
                      {0, -QG_HEIGHT_LIMIT, 0}};
    for (uint32_t i = s.from; i <= s.to; i++) {
        const qg_contour_side *side = &t->sides.items[i];
        const bool is_end = i == s.to;
        const int32_t y = t->floor->ground[side->cell];
        s.low = (qg_fixed){qg_min(s.low.x, side->x), qg_min(s.low.y, is_end ? y : side->low),
                           qg_min(s.low.z, side->z)};
        s.high = (qg_fixed){qg_max(s.high.x, side->x), qg_max(s.high.y, is_end ? y : side->high),
                            qg_max(s.high.z, side->z)};
    }
    return s;
}

static bool share_region(const qg_contour_chain *a, const qg_contour_chain *b) {
    return a->region == b->region || a->region == b->across || a->across == b->region ||
           (a->across == b->across && qg_is_shared(a->across));
}

/* Returns true if a vertex counts against a chord: it is near in height, or they share a region. */
static bool same_storey(const qg_traced_contours *t, const chord_bounds *s, vertex_ref other,
                        int32_t apart) {
    const int32_t y = t->floor->ground[t->sides.items[other.corner].cell];
    return (y > s->low.y - apart && y < s->high.y + apart) ||
           share_region(s->chain, &t->chains.items[other.chain]);
}

/* True if `p`, which is not at either end, is in or on the loop of the sides and their chord. */
static bool encloses(const qg_contour_side *sides, const chord_bounds *s,
                     const qg_contour_side *p) {
    /* This is the winding number test, with points on the loop counted as inside. */
    int winding = 0;
    for (uint32_t i = s->from, before = s->to; i <= s->to; before = i++) {
        const qg_contour_side *a = &sides[before], *b = &sides[i];
        if (p->z < qg_min(a->z, b->z) || p->z > qg_max(a->z, b->z)) continue;
        const int32_t turn = qg_side_turn(a, b, p);
        if (turn == 0 && p->x >= qg_min(a->x, b->x) && p->x <= qg_max(a->x, b->x)) return true;
        winding +=
            (a->z <= p->z && b->z > p->z && turn > 0) - (b->z <= p->z && a->z > p->z && turn < 0);
    }
    return winding != 0;
}

/* True if `other` is a second chord between the same two points. */
static bool is_duplicate(const qg_contour_side *sides, const chord_bounds *s, vertex_ref other) {
    return other.to != QG_NONE && (same_place(&sides[other.to], &sides[s->from]) ||
                                   same_place(&sides[other.to], &sides[s->to]));
}

/* Returns true if a chord encloses a vertex in one row of buckets, or coincides with another chord
 * that starts there. */
static bool conflicts_in_row(const qg_traced_contours *t, const vertex_index *all,
                             const chord_bounds *s, int32_t layer, int32_t row) {
    const qg_contour_side *sides = t->sides.items;
    for (uint32_t k = all->first[bucket_of(layer, row, s->low.x)],
                  end = all->first[bucket_of(layer, row, s->high.x) + 1];
         k < end; k++) {
        const vertex_ref other = all->by_bucket.items[k];
        const bool is_in_box = (other.x >= s->low.x) & (other.x <= s->high.x) &
                               (other.z >= s->low.z) & (other.z <= s->high.z);
        if (!is_in_box | (other.corner == s->from) || !same_storey(t, s, other, all->apart))
            continue;
        const qg_contour_side *p = &sides[other.corner];
        const bool at_end = same_place(p, &sides[s->from]) || same_place(p, &sides[s->to]);
        if (at_end ? is_duplicate(sides, s, other) : encloses(sides, s, p)) return true;
    }
    return false;
}

static bool must_split(const qg_traced_contours *t, const vertex_index *all, vertex_ref chord) {
    const chord_bounds s = bounds_of(t, chord);
    /* Every vertex that counts is near in height to one of the chord's regions. */
    qg_region heights = t->regions->regions[s.chain->region];
    if (qg_is_shared(s.chain->across)) {
        const qg_region *other = &t->regions->regions[s.chain->across];
        qg_region_widen(&heights, other->low, other->high);
    }
    for (int32_t layer = layer_of(all, heights.low - all->apart),
                 last = layer_of(all, heights.high + all->apart);
         layer <= last; layer++)
        for (int32_t row = s.low.z / BUCKET_FINE; row <= s.high.z / BUCKET_FINE; row++)
            if (conflicts_in_row(t, all, &s, layer, row)) return true;
    return false;
}

/* The part of the tile in which a round made new vertices: a bit for each bucket, of any layer. */
typedef struct changed_area {
    uint32_t rows[BUCKET_ROW];
} changed_area;

/* Returns true if a chord may come near a new vertex. Its sides are within the deviation of it. */
static bool is_near_change(const qg_traced_contours *t, const changed_area *area,
                           vertex_ref chord) {
    const qg_contour_side *end = &t->sides.items[chord.to];
    const int32_t reach = qg_round_up(qg_fmin(t->config->deviation, QG_TILE_CELLS) * QG_FINE);
    const int32_t low_x = qg_max(qg_min(chord.x, end->x) - reach, 0) / BUCKET_FINE,
                  high_x = qg_min(qg_max(chord.x, end->x) + reach, QG_TILE_FINE) / BUCKET_FINE,
                  last = qg_min(qg_max(chord.z, end->z) + reach, QG_TILE_FINE) / BUCKET_FINE;
    uint32_t columns = 0;
    for (int32_t row = qg_max(qg_min(chord.z, end->z) - reach, 0) / BUCKET_FINE; row <= last; row++)
        columns |= area->rows[row];
    return columns >> low_x & ((2U << (high_x - low_x)) - 1);
}

/* Splits a chord, and then its parts, until none conflicts with a listed vertex. Returns true if
 * that makes any new vertex, and adds those to `area`. */
static bool untangle_chord(qg_traced_contours *t, const vertex_index *all, vertex_ref chord,
                           changed_area *area) {
    const qg_contour_side *sides = t->sides.items;
    const uint32_t first = chord.corner, end = chord.to;
    for (;; chord.to = qg_next_kept(sides, chord.corner)) {
        if (chord.to > chord.corner + 1 && must_split(t, all, chord)) {
            qg_split_chord(t, &t->chains.items[chord.chain], chord.corner, chord.to);
            continue;
        }
        if (chord.to == end) return chord.corner != first;
        chord.corner = chord.to;
        area->rows[sides[chord.to].z / BUCKET_FINE] |= 1U << sides[chord.to].x / BUCKET_FINE;
    }
}

bool qg_resolve_crossings(qg_traced_contours *t, qg_arena *arena) {
    if (t->regions->count == 0) return true;
    qg_region heights = t->regions->regions[0];
    for (uint32_t r = 1; r < t->regions->count; r++)
        qg_region_widen(&heights, t->regions->regions[r].low, t->regions->regions[r].high);
    vertex_index all = {.apart = qg_max(t->config->height, 4 * t->config->max_rise),
                        .low = heights.low,
                        .high = heights.high};
    /* A layer is several storeys high, so that most chords need to search only one. */
    all.layer_height = qg_max(12 * all.apart, (all.high - all.low) / MAX_LAYERS + 1);
    all.buckets = bucket_of(layer_of(&all, all.high) + 1, 0, 0);
    all.first = QG_NEW(arena, uint32_t, all.buckets + 1);
    if (!all.first) return false;
    /* The first round tests every chord, and each later one only those near a new vertex. */
    changed_area area;
    memset(&area, 0xff, sizeof area);
    for (bool is_changed = true; is_changed;) {
        if (!list_vertices(t, &all, arena)) return false;
        const changed_area before = area;
        area = (changed_area){{0}};
        is_changed = false;
        for (uint32_t i = 0; i < all.list.count; i++) {
            const vertex_ref chord = all.list.items[i];
            if (chord.to != QG_NONE && chord.to > chord.corner + 1 &&
                is_near_change(t, &before, chord))
                is_changed |= untangle_chord(t, &all, chord, &area);
        }
    }
    return true;
}
