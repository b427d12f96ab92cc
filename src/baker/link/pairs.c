/* pairs.c: proposes the crossings between an edge and one of its partners.
 *
 * A crossing runs along the true perpendicular of either edge, so a bridge at 45 degrees is found
 * like one at 0. Two corners that no perpendicular joins are joined directly.
 *
 *      ______            _______
 *     |______|             / /  \            ____
 *      | | |              / /    \          |____|
 *     _|_|_|_____        /_/                      \____
 *    |___________|                                |____|                                       */
#include "baker/link/edge_search.h"

#define WALL_SEARCH 6.0    /* cells past the radius, from the end of an edge, to look for a wall */
#define WALL_BAND 3.3      /* cells past the radius, out to which a crossing along one is swept */
enum { WALL_POINTS = 12 }; /* at which each half of such a wall is found */

#define SQUARE_ON 0.9    /* the least cosine between a short edge's normal and a way from it */
#define FACING (-0.2)    /* the most that the cosine between two edges' normals may be */
#define PARALLEL (-0.98) /* less than this, and one perpendicular does for both */

/* Finds the parts of `reference` and `other` that are joined by perpendiculars of the first, no
 * longer than `reach`. The two ranges run opposite ways along their edges. */
static bool project(const qg_open_edge *reference, const qg_open_edge *other, double reach,
                    qg_range *on_reference, qg_range *on_other) {
    const qg_point along = qg_sideways(reference->out);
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

static qg_end_segment segment_of(const qg_link_context *context, const qg_open_edge *edge,
                                 qg_range range) {
    return (qg_end_segment){qg_edge_point(context, edge, range.low),
                            qg_edge_point(context, edge, range.high), edge->polygon};
}

/* Proposes the crossing along the normal of the high edge or of the low. Returns false if no such
 * line meets both. */
static bool try_perpendicular(const qg_edge_search *search, const qg_open_edge *low, bool from_high,
                              double reach, qg_move_set moves) {
    const qg_open_edge *high = search->edge, *reference = from_high ? high : low;
    qg_range on_reference, on_other;
    if (!project(reference, from_high ? low : high,
                 qg_fmin(reach, search->context->reach - 4 * QG_INSET), &on_reference, &on_other))
        return false;
    qg_add_proposal(search, segment_of(search->context, high, from_high ? on_reference : on_other),
                    segment_of(search->context, low, from_high ? on_other : on_reference),
                    from_high ? high->out : qg_reversed(low->out), reference->length, moves);
    return true;
}

/* The normal of a short edge is little more than the voxels' noise. Two that face each other, as on
 * stepping stones, are joined whole. */
static void try_whole(const qg_edge_search *search, const qg_open_edge *low) {
    const qg_link_context *context = search->context;
    const qg_open_edge *high = search->edge;
    if (qg_fmax(high->length, low->length) > context->detour / 2) return;
    const qg_point a = qg_lerp(high->a, high->b, 0.5), b = qg_lerp(low->a, low->b, 0.5);
    const double distance = qg_plan_distance(a, b);
    if (distance > context->reach ||
        qg_fmin(qg_distance_ahead(a, high->out, b), qg_distance_ahead(b, low->out, a)) <=
            SQUARE_ON * distance)
        return;
    qg_add_proposal(search, segment_of(context, high, (qg_range){0, 1}),
                    segment_of(context, low, (qg_range){1, 0}), qg_direction(a, b),
                    (high->length + low->length) / 2, context->near_moves);
}

/* True if, of all the outline near the convex corner at the end of `edge`, that corner comes
 * nearest to `p`. */
static bool corner_faces(const qg_open_edges *edges, const qg_open_edge *edge, qg_point p) {
    const qg_open_edge *next = &edges->items[edge->next];
    const qg_point to_p = {p.x - edge->b.x, 0, p.z - edge->b.z};
    return qg_distance_ahead(edge->a, to_p, edge->b) >= 0 &&
           qg_distance_ahead(next->a, to_p, next->b) <= 0;
}

/* Returns a point just inside the corner at the end of an edge. A chord across the corner gives
 * one, unless the corner is so blunt that the chord would lie on the outline. */
static qg_end_segment corner_segment(const qg_open_edges *edges, const qg_open_edge *edge) {
    const qg_open_edge *next = &edges->items[edge->next];
    const qg_point back = qg_moved(edge->b, qg_sideways(edge->out), -2 * QG_INSET);
    const qg_point on = qg_moved(edge->b, qg_sideways(next->out), 2 * QG_INSET);
    const qg_point inside =
        qg_signed_area2(edge->a, edge->b, next->b) < edge->length * next->length * 0.5 &&
                qg_plan_dot(edge->out, next->out) > 0
            ? qg_moved(back, edge->out, -QG_INSET)
            : qg_lerp(back, on, 0.5);
    return (qg_end_segment){inside, inside, edge->polygon};
}

static void try_corners(const qg_edge_search *search, const qg_open_edge *low) {
    const qg_open_edge *high = search->edge;
    if (!qg_tips_face(high, low) || !corner_faces(search->edges, high, low->b) ||
        !corner_faces(search->edges, low, high->b))
        return;
    const double distance = qg_plan_distance(high->b, low->b);
    if (distance > 0 && distance <= search->context->reach)
        qg_add_proposal(search, corner_segment(search->edges, high),
                        corner_segment(search->edges, low), qg_direction(high->b, low->b), 0,
                        search->context->near_moves);
}

/* Moves `*p` sideways to the first solid at chest height. Returns false if none is near. */
static bool move_to_wall(const qg_link_context *context, qg_point *p, qg_point aside) {
    const int32_t chest = qg_height_units(context, p->y) + context->config->height * 3 / 4;
    for (int32_t i = 0; i < 4 * (context->config->radius + WALL_SEARCH); i++) {
        *p = qg_moved(*p, aside, 0.25);
        if (!qg_point_is_in_range(context, *p)) return false;
        if (qg_extents_overlap(qg_column_near(context, *p).solid, chest, chest)) return true;
    }
    return false;
}

/* True if an edge is the last to face in a direction, before the outline goes on to `neighbour`.
 * A short or slanting neighbour does not count: it may only cut off the corner by the wall. */
static bool is_last_to_face(const qg_open_edges *edges, const qg_open_edge *edge,
                            uint32_t neighbour, qg_point direction) {
    return neighbour != QG_NONE && qg_plan_dot(edge->out, direction) > 0.5 &&
           (qg_plan_dot(edges->items[neighbour].out, direction) <= SQUARE_ON ||
            edges->items[neighbour].length < 2 * QG_EDGE_ERROR);
}

/* A wall run must keep within a few cells of its wall, which an edge's normal is too rough for. So
 * where two edges both end at a wall, a crossing is laid along the wall itself. `at_start` picks
 * the end of the high edge. */
static void try_along_wall(const qg_edge_search *search, const qg_open_edge *low, bool at_start) {
    const qg_link_context *context = search->context;
    const qg_open_edge *high = search->edge;
    const qg_point ends[2] = {at_start ? high->a : high->b, at_start ? low->b : low->a};
    const double distance = qg_plan_distance(ends[0], ends[1]), side = at_start ? -1 : 1;
    if (distance < context->height || distance > context->reach) return;
    qg_point forward = qg_direction(ends[0], ends[1]),
             aside = {side * forward.z, 0, -side * forward.x};
    if (!is_last_to_face(search->edges, high, at_start ? high->before : high->next, forward) ||
        !is_last_to_face(search->edges, low, at_start ? low->next : low->before,
                         qg_reversed(forward)))
        return;
    /* The wall's line goes through the means of its two halves, since its cells are a staircase.
     * Each half is sampled from 10% to 40% of the way from its end. */
    qg_point wall[2] = {{0, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < WALL_POINTS; i++)
        for (int half = 0; half < 2; half++) {
            qg_point p = qg_lerp(ends[half], ends[!half], 0.4 - 0.3 * i / WALL_POINTS);
            if (!move_to_wall(context, &p, aside)) return;
            wall[half] = qg_lerp(wall[half], p, 1.0 / (i + 1));
        }
    forward = qg_direction(wall[0], wall[1]);
    aside = (qg_point){side * forward.z, 0, -side * forward.x};
    /* Each end is set back, to be on the mesh even where its corner is cut off. */
    const double back =
        qg_clamp((context->reach - distance) / 2 - QG_INSET, QG_INSET, QG_EDGE_ERROR);
    qg_end_segment segments[2];
    for (int i = 0; i < 2; i++) {
        const qg_point on_wall = qg_moved(qg_moved(ends[i], forward, i ? back : -back), aside,
                                          qg_distance_ahead(ends[i], aside, wall[0]));
        segments[i] =
            (qg_end_segment){qg_moved(on_wall, aside, -context->config->radius - 0.5),
                             qg_moved(on_wall, aside, -context->config->radius - WALL_BAND),
                             (i ? low : high)->polygon};
    }
    qg_add_proposal(search, segments[0], segments[1], forward, distance, search->wall_runs);
}

/* A link from a border is only of use if it passes over the area type beyond. */
static bool ends_beyond(const qg_link_context *context, const qg_open_edge *edge,
                        const qg_open_edge *other) {
    return edge->is_border && edge->area_beyond == qg_facts_of(context, other->polygon)->area;
}

void qg_propose_pair(const qg_edge_search *search, const qg_open_edge *low) {
    const qg_move_set climbs = search->climbs;
    const qg_link_context *context = search->context;
    const qg_open_edge *high = search->edge;
    if (ends_beyond(context, high, low) || ends_beyond(context, low, high)) return;
    try_corners(search, low);
    for (int end = 0; end < 2 && search->wall_runs; end++) try_along_wall(search, low, end);
    const double cosine = qg_plan_dot(high->out, low->out);
    if (cosine > FACING) return;

    /* No probe gets past a tall wall, but a climb can if the wall is thin. */
    const bool faces_wall = search->clear_distance <= QG_EDGE_ERROR;
    const double over_wall = climbs ? qg_climb_over_reach(context->config) : 0;
    if (faces_wall && !climbs) return;
    const qg_move_set moves = faces_wall ? climbs : context->near_moves;
    /* The reach along the low edge's normal, and then along the high edge's, which was probed. */
    const double reach[2] = {faces_wall ? over_wall : HUGE_VAL,
                             qg_fmax(search->clear_distance + QG_CLEAR_DISTANCE_ERROR, over_wall)};
    /* The longer edge has the truer normal, so it is tried first. */
    const bool is_high_longer = high->length >= low->length;
    if (!try_perpendicular(search, low, is_high_longer, reach[is_high_longer], moves) ||
        cosine > PARALLEL)
        (void)try_perpendicular(search, low, !is_high_longer, reach[!is_high_longer], moves);
    if (!faces_wall) try_whole(search, low);
}
