/* partners.c: finds an edge's partners, the lower edges that a body might cross to from it. The
 * window is cut into strips along each axis, and each strip has the set of edges within reach of
 * it, a bit each. The edges that are in one of an edge's strips along both axes are few enough to
 * test. */
#include "baker/link/finder.h"

enum { STRIP_BITS = 3, WORD = 64 };
enum { FINE = 16, RANK_BITS = 18 }; /* steps in a cell; bits for twice the widest window in those */

/* The little that the test reads of an edge. */
struct qg_edge_bounds {
    qg_extent along[2]; /* x, then z: in FINE steps from the window's least cell */
    qg_extent height;   /* height units */
    int64_t rank;       /* of two edges, every tile agrees that this is greater for the higher */
};

static qg_extent extent_of(double a, double b) {
    return (qg_extent){qg_round(qg_fmin(a, b)), qg_round(qg_fmax(a, b))};
}

static qg_edge_bounds bounds_of(const qg_link_finder *f, const qg_open_edge *edge) {
    const double x = f->window->x * QG_TILE_CELLS, z = f->window->z * QG_TILE_CELLS;
    qg_edge_bounds s = {{extent_of((edge->a.x - x) * FINE, (edge->b.x - x) * FINE),
                         extent_of((edge->a.z - z) * FINE, (edge->b.z - z) * FINE)},
                        extent_of(edge->a.y * f->per_height_unit, edge->b.y * f->per_height_unit),
                        0};
    s.rank = s.height.low + s.height.high;
    for (int axis = 0; axis < 2; axis++)
        s.rank = s.rank * (1 << RANK_BITS) + s.along[axis].low + s.along[axis].high;
    return s;
}

static int32_t strips_across(const qg_link_finder *f) {
    return f->window->width * QG_TILE_CELLS >> STRIP_BITS;
}

/* The strips along one axis that come within `reach` steps of an edge. */
static qg_band_range strips_near(const qg_link_finder *f, const qg_edge_bounds *s, int axis,
                                 int32_t reach) {
    const int32_t count = strips_across(f), steps = FINE << STRIP_BITS;
    return (qg_band_range){qg_min(qg_max(s->along[axis].low - reach, 0) / steps, count - 1),
                           qg_min((s->along[axis].high + reach) / steps, count - 1)};
}

static int32_t reach_of(const qg_link_finder *f) {
    return qg_round_up(f->config->abilities.reach * FINE);
}

bool qg_index_edges(qg_link_finder *f) {
    f->strips = qg_band_index_make(f->arena, (uint32_t)strips_across(f), f->edges.count);
    f->edge_bounds = QG_NEW(f->arena, qg_edge_bounds, f->edges.count);
    if (!f->strips.sets || !f->edge_bounds) return false;
    for (uint32_t i = 0; i < f->edges.count; i++) {
        f->edge_bounds[i] = bounds_of(f, &f->edges.items[i]);
        qg_band_index_add(&f->strips, i, strips_near(f, &f->edge_bounds[i], 0, reach_of(f)),
                          strips_near(f, &f->edge_bounds[i], 1, reach_of(f)));
    }
    return true;
}

/* Negative if they overlap. */
static int32_t gap_between(qg_extent a, qg_extent b) {
    return qg_max(a.low - b.high, b.low - a.high);
}

/* Fills `out` with the lower edges within reach, and returns its end. Which those are cannot be
 * foreseen, so each is written, and then kept or not without a branch. */
static uint32_t *list_lower(const qg_link_finder *f, qg_edge_bounds high, uint32_t *out) {
    const qg_band_range along_x = strips_near(f, &high, 0, 0),
                        along_z = strips_near(f, &high, 1, 0);
    const int32_t reach = reach_of(f), deepest = high.height.low - f->depth;
    for (uint32_t word = 0; word < f->strips.words; word++)
        for (uint64_t bits = qg_band_index_in_box(&f->strips, word, along_x, along_z); bits;
             bits &= bits - 1) {
            *out = word * WORD + qg_lowest_bit(bits);
            const qg_edge_bounds *low = &f->edge_bounds[*out];
            const int32_t gap = qg_max(gap_between(high.along[0], low->along[0]),
                                       gap_between(high.along[1], low->along[1]));
            out += (low->rank < high.rank) & (gap < reach) & (low->height.high > deepest);
        }
    return out;
}

void qg_list_partners(qg_link_finder *f, qg_open_edge *high) {
    if (high->has_partners) return;
    high->has_partners = true;
    high->first_partner = high->end_partner = f->partners.count;
    const double least = qg_fmin(high->a.y, high->b.y) - f->config->abilities.step;
    if (qg_edge_ceiling(f, high) < least || !QG_RESERVE(f->arena, &f->partners, f->edges.count))
        return;
    uint32_t *partners = f->partners.items;
    const uint32_t *end =
        list_lower(f, f->edge_bounds[high - f->edges.items], partners + f->partners.count);
    for (const uint32_t *low = partners + f->partners.count; low != end; low++) {
        partners[high->end_partner] = *low;
        high->end_partner += qg_edge_ceiling(f, &f->edges.items[*low]) >= least;
    }
    f->partners.count = high->end_partner;
}
