/* partners.c: which edges might a body cross to from this one? The window is cut into strips along
 * each axis, and each strip has the set of edges within reach of it, a bit each. The edges that are
 * in one of an edge's strips along both axes are few enough to test. */
#include "link/finder.h"

enum { STRIP_BITS = 3, WORD = 64 };

/* The strips, along one axis of the window, that have the cells from `low` to `high`. */
static qg_extent strips_of(const qg_finder *f, int axis, double low, double high) {
    const int32_t origin = (axis ? f->window->z : f->window->x) * QG_TILE_CELLS;
    const int32_t last = f->window->width * QG_TILE_CELLS - 1;
    const int32_t before = axis * ((last + 1) >> STRIP_BITS);
    return (qg_extent){
        before + (qg_min(qg_max(qg_round_down(low) - origin, 0), last) >> STRIP_BITS),
        before + (qg_min(qg_max(qg_round_down(high) - origin, 0), last) >> STRIP_BITS)};
}

static qg_extent strips_near(const qg_finder *f, const qg_edge *edge, int axis, double reach) {
    const double a = axis ? edge->a.z : edge->a.x, b = axis ? edge->b.z : edge->b.x;
    return strips_of(f, axis, qg_least(a, b) - reach, qg_most(a, b) + reach);
}

static uint32_t words_of(const qg_finder *f) {
    return (f->edges.count + WORD - 1) / WORD;
}

bool qg_index_edges(qg_finder *f) {
    const size_t words = words_of(f),
                 strips = 2 * ((size_t)f->window->width * QG_TILE_CELLS >> STRIP_BITS);
    f->strips = QG_ZEROS(f->arena, uint64_t, strips * words);
    for (uint32_t i = 0; f->strips && i < f->edges.count; i++)
        for (int axis = 0; axis < 2; axis++) {
            const qg_extent near = strips_near(f, &f->edges.items[i], axis, f->m->can.reach);
            for (int32_t s = near.low; s <= near.high; s++)
                f->strips[(size_t)s * words + i / WORD] |= (uint64_t)1 << i % WORD;
        }
    return f->strips != NULL;
}

static uint64_t in_strips(const qg_finder *f, qg_extent strips, uint32_t word) {
    uint64_t bits = 0;
    for (int32_t s = strips.low; s <= strips.high; s++)
        bits |= f->strips[(size_t)s * words_of(f) + word];
    return bits;
}

/* By a rule that every tile agrees on. */
static bool is_higher(const qg_edge *high, const qg_edge *low) {
    const double up = (high->a.y + high->b.y) - (low->a.y + low->b.y);
    const double east = (high->a.x + high->b.x) - (low->a.x + low->b.x);
    return up != 0 ? up > 0 : east != 0 ? east > 0 : high->a.z + high->b.z > low->a.z + low->b.z;
}

/* The gap between two stretches of a line; negative if they overlap. */
static double gap_between(double a0, double a1, double b0, double b1) {
    return qg_most(qg_least(a0, a1) - qg_most(b0, b1), qg_least(b0, b1) - qg_most(a0, a1));
}

static bool may_cross(const qg_finder *f, const qg_edge *high, qg_edge *low) {
    const double least = qg_least(high->a.y, high->b.y);
    return is_higher(high, low) &&
           qg_most(gap_between(high->a.x, high->b.x, low->a.x, low->b.x),
                   gap_between(high->a.z, high->b.z, low->a.z, low->b.z)) < f->m->can.reach &&
           least - qg_most(low->a.y, low->b.y) < f->depth * f->m->scale.tick &&
           qg_sky_over(f, low) >= least - f->m->can.step;
}

void qg_list_partners(qg_finder *f, qg_edge *high) {
    if (high->has_partners) return;
    high->has_partners = true;
    high->first_partner = high->end_partner = f->partners.count;
    if (qg_sky_over(f, high) < qg_least(high->a.y, high->b.y) - f->m->can.step ||
        !QG_RESERVE(f->arena, &f->partners, f->edges.count))
        return;
    const qg_extent along_x = strips_near(f, high, 0, 0), along_z = strips_near(f, high, 1, 0);
    for (uint32_t word = 0; word < words_of(f); word++)
        for (uint64_t bits = in_strips(f, along_x, word) & in_strips(f, along_z, word); bits;
             bits &= bits - 1) {
            const uint32_t i = word * WORD + qg_lowest_bit(bits);
            if (may_cross(f, high, &f->edges.items[i])) f->partners.items[f->partners.count++] = i;
        }
    high->end_partner = f->partners.count;
}
