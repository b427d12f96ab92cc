/* proposals.c: proposes the crossings that start at an edge, and gives crossings a run-up. */
#include "baker/link/proposals.h"

#define CLEAR_DISTANCE_ERROR 2.0 /* cells that a body may get past an edge's clear distance */

/* The search from one edge. */
typedef struct edge_search {
    const qg_link_context *context;
    const qg_open_edges *edges;
    const qg_open_edge *edge;
    int32_t clear_distance; /* the most cells that a body gets from the edge, straight out */
    qg_proposal_list *out;
    qg_move_set climbs, wall_runs; /* those among the near moves */
} edge_search;

/* Adds a proposal for those of the `offered` moves that might make some part of it. */
static void propose(const edge_search *search, qg_end_segment high, qg_end_segment low,
                    qg_point normal, double edge_length, qg_move_set offered) {
    const qg_link_context *context = search->context;
    const double left = high.left.y - low.left.y, right = high.right.y - low.right.y,
                 error = context->config->abilities.step;
    const double shortest = qg_fmin(qg_distance_ahead(high.left, normal, low.left),
                                    qg_distance_ahead(high.right, normal, low.right));
    qg_move_set moves = qg_moves_in_envelope(
        context, offered, shortest,
        (qg_range){qg_fmin(left, right) - error, qg_fmax(left, right) + error});
    /* Farther off, the long moves are left to long_moves.c, and wall runs to try_along_wall(). */
    if (shortest > qg_near_reach(context) && offered != search->wall_runs)
        moves &= ~(context->long_moves | search->wall_runs);
    if (moves)
        (void)QG_APPEND(context->arena, search->out,
                        (qg_proposal){high, low, normal, edge_length, moves, false});
}

qg_proposal qg_proposal_between(qg_point from, uint32_t from_polygon, qg_point to,
                                uint32_t to_polygon, qg_move_set set) {
    const qg_end_segment start = {from, from, from_polygon}, end = {to, to, to_polygon};
    if (to.y > from.y)
        return (qg_proposal){end, start, qg_direction(to, from), 0, set & QG_UPWARD_MOVES, true};
    return (qg_proposal){start, end, qg_direction(from, to), 0, set & QG_DOWNWARD_MOVES, true};
}

/* ---- Over a ledge ----
 *
 * The ground below an edge need have no edge of its own there: under an eave or a bridge it is the
 * middle of a polygon. So probes go straight out from the edge, a few cells apart, and rise over
 * whatever can be jumped until there is mesh to fall to. Neighbouring probes that find the same
 * ground at about the same distance make one proposal. */

#define PROBE_SPACING 3.0 /* cells */
#define SAME_DISTANCE 3.0 /* cells by which the probes of one proposal may differ */

enum { HATCH_WALK = 3 }; /* cells */

typedef struct probe_hit {
    double distance; /* cells to where it can fall to the mesh, or 0 if nowhere */
    double y;        /* of that mesh */
    uint32_t polygon;
    bool is_unrestricted; /* links may start and end there; if not, the probe goes on */
} probe_hit;

/* A probe on its way. Heights are in height units. */
typedef struct probe {
    qg_point start;
    qg_march_point first, step;
    int32_t distance;        /* cells gone */
    int32_t ground, highest; /* the feet at the start; as high as any move takes them */
    int32_t feet, ceiling;   /* the feet now; as high as they can rise from there */
    int32_t below;           /* the top of what is under them */
    bool is_pinched;         /* it has met a pinched cell */
} probe;

/* False if the body cannot stand at the start, or just behind it. */
static bool start_probe(const edge_search *search, qg_point start, probe *p) {
    const qg_link_context *context = search->context;
    const int32_t ground = qg_height_units(context, start.y);
    const qg_march_point first = qg_march_point_of(&context->clearance, start);
    qg_extent room;
    if (!qg_standing_clearance(context, qg_blocked_on(&context->clearance, first), ground, &room) &&
        !qg_standing_clearance(
            context, qg_blocked_near(context, qg_moved(start, search->edge->out, -QG_EDGE_ERROR)),
            ground, &room))
        return false;
    *p = (probe){start,
                 first,
                 qg_march_step(search->edge->out),
                 0,
                 ground,
                 ground + context->over + context->config->step,
                 ground,
                 qg_max(room.high, ground),
                 ground,
                 false};
    return true;
}

/* Goes one cell on, and returns false if the feet cannot rise over what is there. */
static inline bool advance(const qg_link_context *context, probe *p) {
    const qg_march_point next = qg_march_advance(p->first, p->step, p->distance + 1);
    qg_extent_list e = qg_blocked_on(&context->clearance, next);
    p->is_pinched |= qg_is_pinched_on(&context->clearance, next);
    for (p->below = -QG_HEIGHT_LIMIT; e->low < p->feet; e++) p->below = e->high;
    if (p->below > qg_min(p->highest, p->ceiling)) return false;
    p->feet = qg_max(p->feet, p->below);
    p->ceiling = e->low;
    p->distance++;
    return true;
}

/* An edge's clear distance only limits how far away its partners are tried. At this value it no
 * longer limits them. */
static int32_t max_clear_distance(const qg_link_context *context) {
    return qg_round_up(context->reach - CLEAR_DISTANCE_ERROR);
}

/* Takes a probe on, only to lengthen the edge's clear distance. */
static void extend_clear_distance(edge_search *search, probe *p) {
    const qg_link_context *context = search->context;
    const int32_t full = max_clear_distance(context);
    if (search->clear_distance >= full) return;
    /* What stopped the probes before will most likely stop this one. */
    const qg_march_point stop = qg_march_advance(p->first, p->step, search->clear_distance + 1);
    if (qg_top_under_feet(&context->clearance, stop, p->feet) > p->highest) return;
    while (p->distance < full && advance(context, p)) continue;
    search->clear_distance = qg_max(search->clear_distance, p->distance);
}

/* Is there mesh under a point of a probe's ray, where the body would fall to height `below`? */
static probe_hit ground_at(const qg_link_context *context, qg_point p, int32_t distance,
                           int32_t below) {
    const double height_unit = context->config->scale.height_unit;
    p.y = (below - context->foot_tolerance / 2.0) * height_unit;
    const qg_surface_point standing_point = qg_find_surface_point(
        context, p, (context->foot_tolerance / 2.0 + 2 * QG_HEIGHT_UNITS) * height_unit, QG_NONE);
    if (standing_point.polygon == QG_NONE) return (probe_hit){0};
    return (probe_hit){distance, standing_point.at.y * height_unit, standing_point.polygon,
                       !(qg_rules_of(context->map, standing_point.polygon) &
                         (QG_RULE_NO_LANDING | QG_RULE_NO_TAKE_OFF))};
}

/* Finds the first ground to fall to. Under a hatch, the mesh may start only just past the opening,
 * so ground is looked for a few cells beyond where it was last seen. */
static probe_hit cast_probe(edge_search *search, probe *p) {
    const qg_link_context *context = search->context;
    const qg_extent wanted = {p->ground - context->depth, p->ground - context->config->max_rise};
    const double farthest = qg_fmin(context->reach, qg_near_reach(context));
    probe_hit found = {0};
    int32_t seen = 0, seen_until = 0;
    while (p->distance <= farthest && !found.is_unrestricted) {
        const bool has_moved = advance(context, p);
        const int32_t distance = p->distance + !has_moved;
        if (has_moved && p->below < wanted.high && p->below >= wanted.low) {
            seen = p->below;
            seen_until = distance + (search->climbs && p->is_pinched ? HATCH_WALK : 0);
        }
        for (int32_t i = distance; i <= (has_moved ? qg_min(distance, seen_until) : seen_until) &&
                                   !search->edge->is_border && !found.is_unrestricted;
             i++) {
            const probe_hit s =
                ground_at(context, qg_moved(p->start, search->edge->out, i), i, seen);
            if (s.is_unrestricted || found.distance == 0) found = s;
        }
        if (!has_moved) break;
    }
    search->clear_distance = qg_max(search->clear_distance, p->distance);
    if (found.is_unrestricted || p->distance > farthest) extend_clear_distance(search, p);
    return found;
}

/* Casts one probe. An opening can be just one cell wide to the body, so in a pinch, or while the
 * clear distance is short, the lines between probes are tried too. */
static probe_hit probe_at(edge_search *search, double at, double spacing) {
    const qg_open_edge *edge = search->edge;
    const qg_point start = qg_edge_point(search->context, edge, at),
                   along = {edge->out.z, 0, -edge->out.x};
    probe p = {.is_pinched = false};
    probe_hit found = start_probe(search, start, &p) ? cast_probe(search, &p) : (probe_hit){0};
    const bool is_pinched = p.is_pinched;
    /* A way through a pinch need not run straight out from the edge. */
    if (is_pinched)
        search->clear_distance = qg_max(search->clear_distance,
                                        qg_round_up(qg_climb_over_reach(search->context->config)));
    for (int side = -1; side <= 1; side += 2) {
        const bool looks_again = is_pinched && found.distance == 0;
        if ((!looks_again && search->clear_distance >= max_clear_distance(search->context)) ||
            !start_probe(search, qg_moved(start, along, side * spacing / 3), &p))
            continue;
        if (looks_again)
            found = cast_probe(search, &p);
        else
            extend_clear_distance(search, &p);
    }
    return found;
}

typedef struct probe_group { /* neighbouring probes that agree */
    int32_t first, last;
    probe_hit left, right;
    double nearest, farthest;
} probe_group;

static bool can_join(const qg_link_context *context, const probe_group *p, probe_hit s) {
    return s.distance > 0 &&
           qg_fmax(p->farthest, s.distance) - qg_fmin(p->nearest, s.distance) <= SAME_DISTANCE &&
           fabs(s.y - p->right.y) <=
               (context->config->max_rise + PROBE_SPACING * context->config->slope / 2) *
                   context->config->scale.height_unit;
}

/* The proposal reaches out to the next probes; lanes that fail there are simply left out. */
static void propose_drop(const edge_search *search, const probe_group *p, int32_t probes) {
    const qg_link_context *context = search->context;
    const qg_open_edge *edge = search->edge;
    const qg_point left = qg_edge_point(context, edge, (p->first - 0.25) / probes);
    const qg_point right = qg_edge_point(context, edge, (p->last + 1.25) / probes);
    const double distance = qg_fmin(p->farthest + 0.5, context->reach - QG_INSET);
    qg_end_segment low = {qg_moved(left, edge->out, distance), qg_moved(right, edge->out, distance),
                          p->left.polygon};
    low.left.y = p->left.y;
    low.right.y = p->right.y;
    propose(search, (qg_end_segment){left, right, edge->polygon}, low, edge->out, edge->length,
            context->near_moves);
}

static void propose_drops(edge_search *search) {
    const qg_open_edge *edge = search->edge;
    const int32_t probes = qg_round_up(edge->length / PROBE_SPACING);
    probe_group p = {.first = -1};
    for (int32_t i = 0; i <= probes; i++) {
        const probe_hit s = i < probes ? probe_at(search, (i + 0.5) / probes, edge->length / probes)
                                       : (probe_hit){0};
        if (p.first >= 0 && can_join(search->context, &p, s)) {
            p = (probe_group){p.first,
                              i,
                              p.left,
                              s,
                              qg_fmin(p.nearest, s.distance),
                              qg_fmax(p.farthest, s.distance)};
            continue;
        }
        if (p.first >= 0) propose_drop(search, &p, probes);
        p = (probe_group){s.distance > 0 ? i : -1, i, s, s, s.distance, s.distance};
    }
}

/* ---- Between two edges ----
 *
 * A crossing runs along the true perpendicular of either edge, so a bridge at 45 degrees is found
 * like one at 0. Two corners that no perpendicular joins are joined directly.
 *
 *      ______            _______
 *     |______|             / /  \            ____
 *      | | |              / /    \          |____|
 *     _|_|_|_____        /_/                      \____
 *    |___________|                                |____|                                       */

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

static qg_end_segment segment_of(const qg_link_context *context, const qg_open_edge *edge,
                                 qg_range range) {
    return (qg_end_segment){qg_edge_point(context, edge, range.low),
                            qg_edge_point(context, edge, range.high), edge->polygon};
}

static bool try_perpendicular(const edge_search *search, const qg_open_edge *low, bool from_high,
                              double reach, qg_move_set moves) {
    const qg_open_edge *high = search->edge, *reference = from_high ? high : low;
    qg_range on_reference, on_other;
    if (!project(reference, from_high ? low : high,
                 qg_fmin(reach, search->context->reach - 4 * QG_INSET), &on_reference, &on_other))
        return false;
    propose(search, segment_of(search->context, high, from_high ? on_reference : on_other),
            segment_of(search->context, low, from_high ? on_other : on_reference),
            from_high ? high->out : (qg_point){-low->out.x, 0, -low->out.z}, reference->length,
            moves);
    return true;
}

/* The normal of a short edge is little more than the voxels' noise. Two that face each other, as on
 * stepping stones, are joined whole. */
static void try_whole(const edge_search *search, const qg_open_edge *low) {
    const qg_link_context *context = search->context;
    const qg_open_edge *high = search->edge;
    if (qg_fmax(high->length, low->length) > context->detour / 2) return;
    const qg_point a = qg_lerp(high->a, high->b, 0.5), b = qg_lerp(low->a, low->b, 0.5);
    const double distance = qg_plan_distance(a, b);
    if (distance > context->reach ||
        qg_fmin(qg_distance_ahead(a, high->out, b), qg_distance_ahead(b, low->out, a)) <=
            SQUARE_ON * distance)
        return;
    propose(search, segment_of(context, high, (qg_range){0, 1}),
            segment_of(context, low, (qg_range){1, 0}), qg_direction(a, b),
            high->length + low->length, context->near_moves);
}

/* True if, of all the outline near the end of `edge`, that corner comes nearest to `p`. */
static bool corner_faces(const qg_open_edges *edges, const qg_open_edge *edge, qg_point p) {
    if (edge->next == QG_NONE) return false;
    const qg_open_edge *next = &edges->items[edge->next];
    const qg_point to_p = {p.x - edge->b.x, 0, p.z - edge->b.z};
    return qg_signed_area2(edge->a, edge->b, next->b) > 0 &&
           qg_distance_ahead(edge->a, to_p, edge->b) >= 0 &&
           qg_distance_ahead(next->a, to_p, next->b) <= 0;
}

static qg_end_segment corner_segment(const qg_open_edges *edges, const qg_open_edge *edge) {
    const qg_open_edge *next = &edges->items[edge->next];
    const qg_point back =
        qg_moved(edge->b, (qg_point){edge->out.z, 0, -edge->out.x}, -2 * QG_INSET);
    const qg_point on = qg_moved(edge->b, (qg_point){next->out.z, 0, -next->out.x}, 2 * QG_INSET);
    const qg_point inside =
        qg_signed_area2(edge->a, edge->b, next->b) < edge->length * next->length * 0.5 &&
                qg_plan_dot(edge->out, next->out) > 0
            ? qg_moved(back, edge->out, -QG_INSET)
            : qg_lerp(back, on, 0.5);
    return (qg_end_segment){inside, inside, edge->polygon};
}

static void try_corners(const edge_search *search, const qg_open_edge *low) {
    const qg_open_edge *high = search->edge;
    if (!corner_faces(search->edges, high, low->b) || !corner_faces(search->edges, low, high->b))
        return;
    const double distance = qg_plan_distance(high->b, low->b);
    if (distance > 0 && distance <= search->context->reach)
        propose(search, corner_segment(search->edges, high), corner_segment(search->edges, low),
                qg_direction(high->b, low->b), 0, search->context->near_moves);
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
static void try_along_wall(const edge_search *search, const qg_open_edge *low, bool at_start) {
    const qg_link_context *context = search->context;
    const qg_open_edge *high = search->edge;
    const qg_point ends[2] = {at_start ? high->a : high->b, at_start ? low->b : low->a};
    const double distance = qg_plan_distance(ends[0], ends[1]), side = at_start ? -1 : 1;
    if (distance < context->height || distance > context->reach) return;
    qg_point forward = qg_direction(ends[0], ends[1]),
             aside = {side * forward.z, 0, -side * forward.x};
    if (!is_last_to_face(search->edges, high, at_start ? high->before : high->next, forward) ||
        !is_last_to_face(search->edges, low, at_start ? low->next : low->before,
                         (qg_point){-forward.x, 0, -forward.z}))
        return;
    /* The wall's line goes through the means of its two halves, since its cells are a staircase. */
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
    propose(search, segments[0], segments[1], forward, distance, search->wall_runs);
}

/* A link from a border is only of use if it passes over the area type beyond. */
static bool ends_beyond(const qg_link_context *context, const qg_open_edge *edge,
                        const qg_open_edge *other) {
    return edge->is_border && edge->area_beyond == qg_area_of(context->map, other->polygon);
}

static void propose_pair(const edge_search *search, const qg_open_edge *low) {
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
    const double reach[2] = {faces_wall ? over_wall : HUGE_VAL,
                             qg_fmax(search->clear_distance + CLEAR_DISTANCE_ERROR, over_wall)};
    const bool longer = high->length >= low->length;
    if (!try_perpendicular(search, low, longer, reach[longer], moves) || cosine > PARALLEL)
        (void)try_perpendicular(search, low, !longer, reach[!longer], moves);
    if (!faces_wall) try_whole(search, low);
}

void qg_propose_from_edge(const qg_link_context *context, const qg_open_edges *edges,
                          qg_open_edge *edge, qg_proposal_list *out) {
    if (!context->near_moves || qg_is_walled_in(context, edges, edge)) return;
    edge_search search = {context,
                          edges,
                          edge,
                          0,
                          out,
                          qg_moves_with_tracks(context, context->near_moves, QG_LINK_OVER),
                          qg_moves_with_tracks(context, context->near_moves, QG_LINK_WALL_RUN)};
    propose_drops(&search);
    for (uint32_t k = edge->first_partner; k < edge->end_partner; k++)
        propose_pair(&search, &edges->items[edges->partners.items[k]]);
}

/* ---- The run-up ----
 *
 * The mesh ends one radius from a wall, and no arc leads from so near to the wall's top. So an end
 * segment that faces a wall is moved back, as far as the body can still stand on it and the other
 * end stays within reach. */

#define FAN 0.25 /* the tangent of the angle by which the sides of a narrow link spread */

enum { WALL_RANGE = 4 }; /* cells; a wall farther than this leaves room enough for an arc */
enum { POINTS = 5 };     /* at which an end segment that is moved back is tried */

typedef struct wall {
    double height, distance; /* cells; the height is 0 if there is none */
} wall;

static bool is_point(const qg_end_segment *segment) {
    return segment->left.x == segment->right.x && segment->left.z == segment->right.z;
}

/* Measures the wall just in front of an end segment. Unlike qg_march() it never rises, because
 * it wants only what starts below the waist, and it must not stop at the first solid. */
static wall wall_before(const qg_link_context *context, const qg_end_segment *segment,
                        qg_point toward) {
    const qg_march_point step = qg_march_step(toward);
    wall found = {0, WALL_RANGE};
    for (int i = 0; i < (is_point(segment) ? 1 : 3); i++) {
        const qg_point p = qg_lerp(segment->left, segment->right, 0.2 + 0.3 * i);
        const qg_march_point first =
            qg_march_point_of(&context->clearance, qg_moved(p, toward, 0.25));
        const int32_t knee = qg_height_units(context, p.y) + context->config->max_rise,
                      waist = knee + context->config->height / 2;
        int32_t highest = knee, nearest = WALL_RANGE;
        for (int32_t distance = WALL_RANGE; distance >= 0; distance--) {
            const int32_t top = qg_top_under_feet(
                &context->clearance, qg_march_advance(first, step, distance), waist + 1);
            highest = qg_max(highest, top);
            nearest = top > knee ? distance : nearest;
        }
        if (highest > knee)
            found =
                (wall){qg_fmax(found.height, highest * context->config->scale.height_unit - p.y),
                       qg_fmin(found.distance, nearest)};
    }
    return found;
}

static qg_end_segment moved_back(qg_end_segment segment, qg_point toward, double distance) {
    return (qg_end_segment){qg_moved(segment.left, toward, -distance),
                            qg_moved(segment.right, toward, -distance), segment.polygon};
}

/* The heights, in cells, between which the body must be free to rise from an end segment that has
 * been moved back: its feet are at most `dip` below the segment, and get up to `top`. */
typedef struct standing_room {
    double dip, top;
} standing_room;

static bool can_stand(const qg_link_context *context, const qg_end_segment *segment, double t,
                      standing_room need) {
    const qg_surface_point point = qg_end_segment_point(context, segment, t, segment->polygon);
    const qg_point at = qg_point_from_fixed(context->config->scale, point.at);
    qg_extent room;
    return point.polygon != QG_NONE &&
           at.y >= qg_mix(segment->left.y, segment->right.y, t) - need.dip &&
           qg_standing_clearance(context, qg_blocked_near(context, at), point.at.y, &room) &&
           room.high * context->config->scale.height_unit >= need.top;
}

/* At how many of a few points along an end segment the body has the room that it needs.
 * Stops counting once that cannot be more than `to_beat`. */
static int standing_points(const qg_link_context *context, const qg_end_segment *segment,
                           standing_room need, int to_beat) {
    if (is_point(segment)) return can_stand(context, segment, 0.5, need) ? POINTS : 0;
    int count = POINTS;
    for (int i = 0; i < POINTS && count > to_beat; i++)
        count -= !can_stand(context, segment, (i + 0.5) / POINTS, need);
    return count;
}

/* Moves an end segment back by as much of a run-up as it can, and at most `spare`. `drop` is how
 * far it is below the other end segment. Returns how far it moved. */
static double step_back(const qg_link_context *context, qg_end_segment *segment, qg_point toward,
                        double drop, double spare, bool for_arcs) {
    const wall ahead = wall_before(context, segment, toward);
    if (ahead.height == 0) return 0;
    const double unit = context->config->scale.height_unit, step = context->config->abilities.step;
    const double rise = context->rise * unit, fall = context->fall * unit;
    const double run_up = qg_fmin(qg_run_up_scale(context) * (QG_EDGE_ERROR + ahead.height / 4),
                                  qg_longest_run_up(context));
    const bool flies =
        for_arcs && drop <= qg_fmax(fall, rise) && ahead.height - qg_fmax(drop, 0) <= rise + step;
    const double already = qg_fmax(ahead.distance - 1, 0);
    const double tries[] = {run_up - already, QG_EDGE_ERROR - already, QG_EDGE_ERROR / 2, 0};
    /* On a slope a run-up makes the move higher, and must not make it too high. Under a hatch it
     * must not take the body out from below the opening. */
    const double dip = qg_clamp((drop <= rise ? rise : fall) - drop - step / 2, QG_INSET, step);
    const bool must_rise = drop > step && !(for_arcs && context->has_named_moves);
    const double top = must_rise ? qg_fmin(segment->left.y, segment->right.y) + drop : -HUGE_VAL;
    double best = 0;
    for (int i = !flies, most = 0; i < 4 && most < POINTS - 1; i++) {
        const double distance = qg_clamp(tries[i], 0, spare);
        const qg_end_segment moved = moved_back(*segment, toward, distance);
        const int count =
            standing_points(context, &moved, (standing_room){i == 0 ? dip : HUGE_VAL, top}, most);
        if (count <= most) continue;
        most = count;
        best = distance;
    }
    *segment = moved_back(*segment, toward, best);
    return best;
}

/* The top of a crate is narrow, but a good part of the ground before it is in reach. */
static void fan_out(qg_end_segment *segment, double distance) {
    const double width = qg_plan_distance(segment->left, segment->right);
    if (width < QG_INSET) return;
    const qg_point along = {(segment->right.x - segment->left.x) / width, 0,
                            (segment->right.z - segment->left.z) / width};
    segment->left = qg_moved(segment->left, along, -distance);
    segment->right = qg_moved(segment->right, along, distance);
}

qg_proposal qg_with_run_up(const qg_link_context *context, qg_proposal p, bool for_arcs) {
    if (p.has_run_up) return p;
    const qg_abilities *can = &context->config->abilities;
    const double length = qg_proposal_length(&p), width = qg_proposal_width(&p);
    const double drop = qg_fmin(p.high.left.y - p.low.left.y, p.high.right.y - p.low.right.y);
    /* A run-up must not put the crossing out of any move's reach, nor make a jump that anyone can
     * reach into one that takes a long leap. */
    double longest = drop <= can->step && length < can->leap ? can->leap : can->reach;
    for (qg_move_set set = p.moves; set; set &= set - 1)
        longest = qg_fmin(longest, qg_first_move(context, set)->envelope.farthest);
    const double common_reach = qg_least_reach(context->config) / sqrt(1 + FAN * FAN);
    if (!context->has_named_moves && length + QG_EDGE_ERROR + QG_INSET <= common_reach &&
        drop > can->step)
        longest = common_reach;
    double spare = qg_fmax(longest - QG_INSET - length, 0);
    spare -= step_back(context, &p.high, p.normal, 0, spare / 2, for_arcs);
    const double run_up =
        step_back(context, &p.low, (qg_point){-p.normal.x, 0, -p.normal.z}, drop, spare, for_arcs);
    if (run_up > QG_EDGE_ERROR && width < context->detour / 2)
        fan_out(&p.low, FAN * (length + run_up));
    p.has_run_up = true;
    return p;
}
