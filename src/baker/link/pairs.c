/* pairs.c: proposes crossings from an edge to the lower edges that face it. A crossing runs
 * along the true perpendicular of either edge, so a bridge at 45 degrees is found like one at 0.
 * Two corners that no perpendicular joins are joined directly.
 *
 *      ______            _______
 *     |______|             / /  \            ____
 *      | | |              / /    \          |____|
 *     _|_|_|_____        /_/                      \____
 *    |___________|                                |____|                                       */
#include "baker/link/finder.h"

#define SQUARE_ON 0.9    /* the least cosine between a short edge's normal and a way from it */
#define FACING (-0.2)    /* the most that the cosine between two edges' normals may be */
#define PARALLEL (-0.98) /* less than this, and one perpendicular does for both */

/* Finds the parts of `reference` and `other` that are joined by perpendiculars of the first, no
 * longer than `reach`. The two ranges run opposite ways along their edges. */
static bool project(const qg_open_edge *reference, const qg_open_edge *other, double reach,
                    qg_range *on_reference, qg_range *on_other) {
    const qg_point along = {reference->out.z, 0, -reference->out.x};
    const double u0 = qg_distance_ahead(reference->a, along, other->a),
                 u1 = qg_distance_ahead(reference->a, along, other->b);
    const double d0 = qg_distance_ahead(reference->a, reference->out, other->a),
                 d1 = qg_distance_ahead(reference->a, reference->out, other->b);
    qg_range r = qg_range_clip((qg_range){0, 1}, -u0, -u1);
    r = qg_range_clip(r, u0 - reference->length, u1 - reference->length);
    r = qg_range_clip(r, QG_INSET - d0, QG_INSET - d1);
    r = qg_range_clip(r, d0 - reach, d1 - reach);
    *on_other = (qg_range){r.high, r.low};
    *on_reference = (qg_range){qg_mix(u0, u1, r.high) / reference->length,
                               qg_mix(u0, u1, r.low) / reference->length};
    return r.low < r.high;
}

static qg_end_segment segment_of(const qg_link_finder *f, const qg_open_edge *edge,
                                 qg_range range) {
    return (qg_end_segment){qg_edge_point(f, edge, range.low), qg_edge_point(f, edge, range.high),
                            edge->polygon};
}

static bool try_perpendicular(qg_link_finder *f, const qg_open_edge *high, const qg_open_edge *low,
                              bool from_high) {
    const qg_open_edge *reference = from_high ? high : low;
    const double reach =
        qg_fmin(f->config->abilities.reach - 4 * QG_INSET,
                from_high ? high->clear_distance + QG_CLEAR_DISTANCE_ERROR : HUGE_VAL);
    qg_range on_reference, on_other;
    if (!project(reference, from_high ? low : high, reach, &on_reference, &on_other)) return false;
    const qg_point normal = from_high ? high->out : (qg_point){-low->out.x, 0, -low->out.z};
    qg_try_crossing(f,
                    (qg_crossing_proposal){segment_of(f, high, from_high ? on_reference : on_other),
                                           segment_of(f, low, from_high ? on_other : on_reference),
                                           normal, reference->length});
    return true;
}

/* The normal of a short edge is little more than the voxels' noise. Two that face each other, as on
 * stepping stones, are joined whole. */
static void try_whole(qg_link_finder *f, const qg_open_edge *high, const qg_open_edge *low) {
    if (qg_fmax(high->length, low->length) > f->detour / 2) return;
    const qg_point a = qg_lerp(high->a, high->b, 0.5), b = qg_lerp(low->a, low->b, 0.5);
    const double distance = qg_plan_distance(a, b);
    if (distance > f->config->abilities.reach ||
        qg_fmin(qg_distance_ahead(a, high->out, b), qg_distance_ahead(b, low->out, a)) <=
            SQUARE_ON * distance)
        return;
    const qg_point normal = {(b.x - a.x) / distance, 0, (b.z - a.z) / distance};
    qg_try_crossing(f, (qg_crossing_proposal){segment_of(f, high, (qg_range){0, 1}),
                                              segment_of(f, low, (qg_range){1, 0}), normal,
                                              high->length + low->length});
}

/* True if, of all the outline near the end of `edge`, that corner comes nearest to `p`. */
static bool corner_faces(const qg_link_finder *f, const qg_open_edge *edge, qg_point p) {
    if (edge->next == QG_NONE) return false;
    const qg_open_edge *next = &f->edges.items[edge->next];
    const qg_point to_p = {p.x - edge->b.x, 0, p.z - edge->b.z};
    return qg_signed_area2(edge->a, edge->b, next->b) > 0 &&
           qg_distance_ahead(edge->a, to_p, edge->b) >= 0 &&
           qg_distance_ahead(next->a, to_p, next->b) <= 0;
}

static qg_end_segment corner_segment(const qg_link_finder *f, const qg_open_edge *edge) {
    const qg_open_edge *next = &f->edges.items[edge->next];
    const qg_point back =
        qg_moved(edge->b, (qg_point){edge->out.z, 0, -edge->out.x}, -2 * QG_INSET);
    const qg_point on = qg_moved(edge->b, (qg_point){next->out.z, 0, -next->out.x}, 2 * QG_INSET);
    const qg_point inside =
        qg_signed_area2(edge->a, edge->b, next->b) < edge->length * next->length * 0.5 &&
                qg_dot(edge->out, next->out) > 0
            ? qg_moved(back, edge->out, -QG_INSET)
            : qg_lerp(back, on, 0.5);
    return (qg_end_segment){inside, inside, edge->polygon};
}

static void try_corners(qg_link_finder *f, const qg_open_edge *high, const qg_open_edge *low) {
    if (!corner_faces(f, high, low->b) || !corner_faces(f, low, high->b)) return;
    const double distance = qg_plan_distance(high->b, low->b);
    if (distance == 0 || distance > f->config->abilities.reach) return;
    const qg_point normal = {(low->b.x - high->b.x) / distance, 0,
                             (low->b.z - high->b.z) / distance};
    qg_try_crossing(
        f, (qg_crossing_proposal){corner_segment(f, high), corner_segment(f, low), normal, 0});
}

void qg_propose_pairs(qg_link_finder *f, qg_open_edge *high) {
    qg_list_partners(f, high);
    for (uint32_t i = high->first_partner; i < high->end_partner; i++) {
        const qg_open_edge *low = &f->edges.items[f->partners.items[i]];
        try_corners(f, high, low);
        const double cosine = qg_dot(high->out, low->out);
        if (cosine > FACING || high->clear_distance <= QG_EDGE_ERROR /* it faces a wall */)
            continue;
        const bool longer = high->length >= low->length;
        if (!try_perpendicular(f, high, low, longer) || cosine > PARALLEL)
            (void)try_perpendicular(f, high, low, !longer);
        try_whole(f, high, low);
    }
}
