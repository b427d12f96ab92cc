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
#include "base/sort.h"

typedef struct vertex_ref {     /* a vertex, and the chord that leaves it */
    uint32_t corner, to, chain; /* `to` is QG_NONE at the end of a chain */
} vertex_ref;

typedef struct vertex_index {
    QG_LIST(vertex_ref) list;
    qg_key_list by_x; /* x and z, then the index in `list` */
} vertex_index;

typedef struct chord_bounds { /* a chord, and the box around it and its sides */
    const qg_contour_chain *chain;
    uint32_t from, to;
    qg_fixed low, high;
} chord_bounds;

static uint32_t rank_of(int32_t x, int32_t z) {
    return (uint32_t)x << 16 | (uint32_t)z;
}

static bool same_place(const qg_contour_side *a, const qg_contour_side *b) {
    return a->x == b->x && a->z == b->z;
}

static bool list_vertices(const qg_traced_contours *t, vertex_index *all, qg_arena *arena) {
    all->list.count = all->by_x.count = 0;
    for (uint32_t c = 0; c < t->chains.count; c++)
        for (uint32_t i = t->chains.items[c].first; i <= t->chains.items[c].last; i++) {
            const qg_contour_side *s = &t->sides.items[i];
            if (!s->kept) continue;
            const uint32_t to =
                i < t->chains.items[c].last ? qg_next_kept(t->sides.items, i) : QG_NONE;
            if (!QG_APPEND(arena, &all->by_x, qg_key(rank_of(s->x, s->z), all->list.count)) ||
                !QG_APPEND(arena, &all->list, (vertex_ref){i, to, c}))
                return false;
        }
    return qg_sort(all->by_x.items, all->by_x.count, arena);
}

static chord_bounds bounds_of(const qg_traced_contours *t, vertex_ref chord) {
    chord_bounds s = {&t->chains.items[chord.chain],
                      chord.corner,
                      chord.to,
                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT},
                      {0, -QG_HEIGHT_LIMIT, 0}};
    for (uint32_t i = s.from; i <= s.to; i++) {
        const qg_contour_side *side = &t->sides.items[i];
        const int32_t y = t->floor->ground[side->cell];
        s.low = (qg_fixed){qg_min(s.low.x, side->x), qg_min(s.low.y, y), qg_min(s.low.z, side->z)};
        s.high =
            (qg_fixed){qg_max(s.high.x, side->x), qg_max(s.high.y, y), qg_max(s.high.z, side->z)};
    }
    return s;
}

static bool share_region(const qg_contour_chain *a, const qg_contour_chain *b) {
    return a->region == b->region || a->region == b->across || a->across == b->region ||
           (a->across == b->across && qg_is_shared(a->across));
}

/* Returns true if a vertex counts against a chord: it is near in height, or they share a region. */
static bool same_storey(const qg_traced_contours *t, const chord_bounds *s, vertex_ref other) {
    const int32_t y = t->floor->ground[t->sides.items[other.corner].cell];
    const int32_t apart = qg_max(t->config->height, 4 * t->config->max_rise);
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
    return other.corner != s->from && other.to != QG_NONE &&
           (same_place(&sides[other.to], &sides[s->from]) ||
            same_place(&sides[other.to], &sides[s->to]));
}

static bool is_straight(const qg_contour_side *sides, uint32_t from, uint32_t to) {
    for (uint32_t i = from + 1; i < to; i++)
        if (sides[i].outward != sides[from].outward) return false;
    return true;
}

/* Returns true if a chord encloses a vertex, or coincides with another chord. */
static bool must_split(const qg_traced_contours *t, const vertex_index *all, vertex_ref chord) {
    const qg_contour_side *sides = t->sides.items;
    const chord_bounds s = bounds_of(t, chord);
    /* Vertices are sorted by x, so those in the chord's box are within one range of keys. */
    const uint64_t *keys = all->by_x.items, end = qg_key(rank_of(s.high.x, s.high.z) + 1, 0);
    for (uint32_t k = qg_lower_bound(keys, all->by_x.count, qg_key(rank_of(s.low.x, s.low.z), 0));
         k < all->by_x.count && keys[k] < end; k++) {
        const int32_t z = qg_key_rank(keys[k]) & 0xffff;
        if (z < s.low.z || z > s.high.z) continue;
        const vertex_ref other = all->list.items[qg_key_index(keys[k])];
        const qg_contour_side *p = &sides[other.corner];
        if (!same_storey(t, &s, other)) continue;
        const bool at_end = same_place(p, &sides[s.from]) || same_place(p, &sides[s.to]);
        if (at_end ? is_duplicate(sides, &s, other) : encloses(sides, &s, p)) return true;
    }
    return false;
}

bool qg_resolve_crossings(qg_traced_contours *t, qg_arena *arena) {
    vertex_index all = {0};
    for (bool changed = true; changed;) {
        if (!list_vertices(t, &all, arena)) return false;
        changed = false;
        for (uint32_t i = 0; i < all.list.count; i++) {
            const vertex_ref chord = all.list.items[i];
            if (chord.to == QG_NONE || is_straight(t->sides.items, chord.corner, chord.to) ||
                !must_split(t, &all, chord))
                continue;
            qg_split_chord(t, &t->chains.items[chord.chain], chord.corner, chord.to);
            changed = true;
        }
    }
    return true;
}
