/* edges.c: lists the edges in and near a tile, measures the room around each, and pairs them.
 *
 * An outline can bend a little where the ledge itself does not. Such a run of edges is also
 * listed whole, as one straight edge just inside them, so that a straight ledge gets one wide
 * link. */
#include "baker/link/edges.h"

#include "base/hash_table.h"
#include "base/sort.h"

/* ---- Listing ---- */

#define STRAIGHT 0.975 /* the least cosine between the normals of a run and of each edge in it */

bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach) {
    const qg_point low = qg_tile_point(tile, 0, 0),
                   high = qg_tile_point(tile, QG_TILE_SUBCELLS, QG_TILE_SUBCELLS);
    return qg_fmax(a.x, b.x) >= low.x - reach && qg_fmin(a.x, b.x) <= high.x + reach &&
           qg_fmax(a.z, b.z) >= low.z - reach && qg_fmin(a.z, b.z) <= high.z + reach;
}

static qg_open_edge edge_between(qg_open_edge like, qg_point a, qg_point b) {
    like.a = a;
    like.b = b;
    like.length = qg_plan_distance(a, b);
    like.out = (qg_point){(a.z - b.z) / like.length, 0, (b.x - a.x) / like.length};
    like.tip = (qg_point){0, 0, 0};
    like.before = like.next = QG_NONE;
    return like;
}

static void add_edge(const qg_link_context *context, const qg_tile *tile, qg_open_edges *list,
                     qg_open_edge like, qg_point a, qg_point b) {
    if (qg_is_near_tile(tile, a, b, context->reach))
        (void)QG_APPEND(context->arena, list, edge_between(like, a, b));
}

/* Adds a polygon's open edges, and its portals into other area types. */
static void add_polygon(const qg_link_context *context, const qg_tile *middle, qg_open_edges *list,
                        const qg_tile_instance *instance, uint32_t p) {
    const qg_tile *tile = instance->tile;
    qg_open_edge edge = {.polygon = instance->first_id + p,
                         .island = instance->island[tile->piece[p]],
                         .is_ours = tile == middle};
    for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++)
        if (qg_across(tile, c) == QG_OPEN_EDGE)
            add_edge(context, middle, list, edge, qg_corner_point(context->map, tile, c),
                     qg_corner_point(context->map, tile, qg_next_corner(tile, p, c)));
    edge.is_border = true;
    const qg_portal_span portals = qg_instance_portals(instance, edge.polygon);
    for (const qg_portal *portal = portals.first; portal < portals.end; portal++) {
        edge.area_beyond = qg_facts_of(context, portal->to)->area;
        if (edge.area_beyond == qg_tile_attributes(tile, p).area) continue;
        qg_point a = qg_tile_point(tile, portal->ax, portal->az),
                 b = qg_tile_point(tile, portal->bx, portal->bz);
        a.y = qg_height_in(context, edge.polygon, a);
        b.y = qg_height_in(context, edge.polygon, b);
        add_edge(context, middle, list, edge, a, b);
    }
}

static uint32_t hash_of(qg_point corner) {
    return qg_hash_u32((uint32_t)qg_round(corner.x * QG_SUBCELLS)) +
           (uint32_t)qg_round(corner.z * QG_SUBCELLS);
}

/* Sets each edge's `next`, `before` and `tip`. */
static bool chain_edges(const qg_link_context *context, qg_open_edges *list) {
    qg_open_edge *edges = list->items;
    uint32_t slots = 16;
    while (slots < list->count) slots *= 2;
    uint32_t *last_in_slot = QG_NONES(context->arena, slots),
             *earlier = QG_NEW(context->arena, uint32_t, list->count);
    if (context->arena->failed) return false;
    for (uint32_t i = list->count; i-- > 0;) {
        uint32_t *slot = &last_in_slot[qg_hash_u32(hash_of(edges[i].a)) & (slots - 1)];
        earlier[i] = *slot;
        *slot = i;
    }
    const double step = context->config->max_rise * context->config->scale.height_unit;
    for (uint32_t i = 0; i < list->count; i++) {
        for (uint32_t k = last_in_slot[qg_hash_u32(hash_of(edges[i].b)) & (slots - 1)];
             k != QG_NONE; k = earlier[k])
            if (qg_plan_distance2(edges[k].a, edges[i].b) == 0 &&
                fabs(edges[k].a.y - edges[i].b.y) <= step &&
                edges[k].is_border == edges[i].is_border &&
                edges[k].area_beyond == edges[i].area_beyond)
                edges[i].next = k;
        if (edges[i].next == QG_NONE) continue;
        qg_open_edge *next = &edges[edges[i].next];
        next->before = i;
        if (qg_signed_area2(edges[i].a, edges[i].b, next->b) > 0)
            edges[i].tip = qg_moved(edges[i].out, next->out, 1);
    }
    return true;
}

/* Makes one edge of those from `first` to `last`, if they are nearly straight. */
static bool straighten(const qg_open_edge *edges, uint32_t first, uint32_t last,
                       qg_open_edge *whole) {
    if (qg_plan_dot(edges[first].out, edges[last].out) < 0.5) return false;
    qg_open_edge run = edge_between(edges[first], edges[first].a, edges[last].b);
    qg_range bend = {0, 0};
    for (uint32_t i = first;; i = edges[i].next) {
        const double ahead = qg_distance_ahead(run.a, run.out, edges[i].b);
        bend = (qg_range){qg_fmin(bend.low, ahead), qg_fmax(bend.high, ahead)};
        if (qg_plan_dot(edges[i].out, run.out) < STRAIGHT || bend.high - bend.low > QG_EDGE_ERROR)
            return false;
        if (i == last) break;
    }
    *whole =
        edge_between(run, qg_moved(run.a, run.out, bend.low), qg_moved(run.b, run.out, bend.low));
    whole->is_run = true;
    return true;
}

/* The last edge of the longest straight run from `first` that stays in one tile. */
static uint32_t end_of_run(const qg_link_context *context, const qg_open_edge *edges,
                           uint32_t first, qg_open_edge *whole) {
    const qg_tile_instance *instance = qg_instance_of(context->map, edges[first].polygon);
    uint32_t last = first;
    for (uint32_t steps = 0; steps < QG_TILE_CELLS; steps++) {
        const uint32_t next = edges[last].next;
        if (next == QG_NONE || next == first ||
            qg_instance_of(context->map, edges[next].polygon) != instance ||
            !straighten(edges, first, next, whole))
            break;
        last = next;
    }
    return last;
}

/* Adds each long run that is not merely the tail of the run from the edge before. */
static bool add_runs(const qg_link_context *context, qg_open_edges *list) {
    const uint32_t count = list->count;
    uint32_t *end_from_before = QG_NONES(context->arena, count);
    qg_open_edge whole = {0};
    for (uint32_t i = 0; end_from_before && i < count; i++)
        if (list->items[i].next != QG_NONE)
            end_from_before[list->items[i].next] = end_of_run(context, list->items, i, &whole);
    for (uint32_t i = 0; end_from_before && i < count; i++) {
        const uint32_t last = end_of_run(context, list->items, i, &whole);
        if (last != i && last != end_from_before[i] && whole.length > context->detour &&
            !QG_APPEND(context->arena, list, whole))
            return false;
    }
    return end_from_before != NULL;
}

/* ---- The room around an edge ---- */

static double edge_height(const qg_link_context *context, const qg_open_edge *edge, qg_point p) {
    if (!edge->is_run) return qg_height_in(context, edge->polygon, p);
    const qg_surface_point surface = qg_find_surface_point(
        context, p, context->config->height * context->config->scale.height_unit / 2,
        edge->polygon);
    return surface.polygon == QG_NONE ? p.y : surface.at.y * context->config->scale.height_unit;
}

qg_point qg_edge_point(const qg_link_context *context, const qg_open_edge *edge, double t) {
    const double end = 2 * QG_INSET / edge->length;
    qg_point p =
        qg_moved(qg_lerp(edge->a, edge->b, qg_clamp(t, end, 1 - end)), edge->out, -QG_INSET);
    p.y = edge_height(context, edge, p);
    return p;
}

double qg_edge_ceiling(const qg_link_context *context, qg_open_edge *edge) {
    if (edge->has_ceiling) return edge->ceiling;
    const int32_t points = qg_round_up(edge->length / 2);
    const double inside[2] = {QG_INSET, QG_EDGE_ERROR};
    int32_t ceiling = -QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i < 2 * points && ceiling < QG_HEIGHT_LIMIT; i++) {
        const int32_t point = i / 2;
        const qg_point p =
            qg_moved(qg_lerp(edge->a, edge->b, (point + 0.5) / points), edge->out, -inside[i % 2]);
        qg_extent free_heights;
        if (qg_standing_clearance(context, qg_blocked_near(context, p),
                                  qg_height_units(context, edge_height(context, edge, p)),
                                  &free_heights))
            ceiling = qg_max(ceiling, free_heights.high);
    }
    edge->ceiling = ceiling * context->config->scale.height_unit;
    edge->has_ceiling = true;
    return edge->ceiling;
}

/* Most edges run along the foot of a wall. Knowing how high the feet must be to leave by one saves
 * probing from it to all the edges behind the wall. We follow a line just outside the edge, and
 * round any corner at which the mesh ends in a point, for a slot may open there. A way that passes
 * a concave corner is left to the next edge.
 *
 *      ###############
 *      ##.- - - - -.##
 *      ##' _______ '##
 *      ## |  mesh |                                                                            */
#define OFFSET (QG_EDGE_ERROR + 1) /* cells from the edge to the line */
#define SPACING 0.7                /* cells between its points, so that none is missed */
#define SHARP (-0.3) /* less than this cosine between two normals, and their corner is open */

static int32_t top_near(const qg_link_context *context, qg_point p) {
    return qg_extents_top(qg_blocked_near(context, p), qg_height_units(context, p.y) - 1);
}

/* Returns the lowest top along the line, or the first that is at most `enough`. This is not
 * qg_march(): the feet cross this line at one point, so the lowest top counts, and its height
 * follows the edge's. */
static int32_t lowest_top_along(const qg_link_context *context, const qg_open_edge *edge,
                                int32_t enough) {
    const int32_t gaps = qg_round_up(edge->length / SPACING);
    const qg_march_point first = qg_march_point_of(&context->clearance,
                                                   qg_moved(edge->a, edge->out, OFFSET)),
                         step = qg_march_step((qg_point){(edge->b.x - edge->a.x) / gaps, 0,
                                                         (edge->b.z - edge->a.z) / gaps});
    const double y = edge->a.y * context->per_height_unit,
                 climb = (edge->b.y - edge->a.y) * context->per_height_unit / gaps;
    int32_t exit_height = QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i <= gaps && exit_height > enough; i++)
        exit_height = qg_min(exit_height, qg_top_under_feet(&context->clearance,
                                                            qg_march_advance(first, step, i),
                                                            qg_round_quickly(y + climb * i)));
    return exit_height;
}

static int32_t lowest_top_at_corner(const qg_link_context *context, const qg_open_edge *edge,
                                    const qg_open_edge *next) {
    if (qg_signed_area2(edge->a, edge->b, next->b) < 0) return QG_HEIGHT_LIMIT;
    if (qg_plan_dot(edge->out, next->out) < SHARP) return -QG_HEIGHT_LIMIT;
    int32_t exit_height = QG_HEIGHT_LIMIT;
    /* Points that are even along a chord are farthest apart in the middle of its arc. */
    const double cosine = qg_plan_dot(edge->out, next->out);
    const int32_t gaps =
        qg_round_up(2 * OFFSET / SPACING * sqrt(qg_positive_part(1 - cosine) / (1 + cosine)));
    for (int32_t i = 1; i < gaps; i++) {
        const qg_point out = qg_lerp(edge->out, next->out, (double)i / gaps);
        exit_height =
            qg_min(exit_height,
                   top_near(context, qg_moved(edge->b, out, OFFSET / sqrt(qg_plan_dot(out, out)))));
    }
    return exit_height;
}

int32_t qg_exit_height(const qg_link_context *context, const qg_open_edges *edges,
                       qg_open_edge *edge) {
    if (edge->has_exit_height) return edge->exit_height;
    const int32_t ground = qg_height_units(context, qg_fmin(edge->a.y, edge->b.y));
    int32_t exit_height = lowest_top_along(context, edge, ground);
    if (exit_height > ground && edge->next != QG_NONE)
        exit_height =
            qg_min(exit_height, lowest_top_at_corner(context, edge, &edges->items[edge->next]));
    if (exit_height > ground && edge->before != QG_NONE)
        exit_height =
            qg_min(exit_height, lowest_top_at_corner(context, &edges->items[edge->before], edge));
    edge->exit_height = exit_height;
    edge->has_exit_height = true;
    return exit_height;
}

/* Returns the highest that feet can rise at the start of a run-up to an edge. */
static int32_t ceiling_behind(const qg_link_context *context, const qg_open_edge *edge,
                              int32_t enough) {
    const int32_t points = qg_round_up(edge->length / 3);
    int32_t ceiling = -QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i < points && ceiling < enough; i++) {
        const qg_point p = qg_moved(qg_lerp(edge->a, edge->b, (i + 0.5) / points), edge->out,
                                    -context->height / 2);
        qg_extent free_heights;
        if (qg_standing_clearance(context, qg_blocked_near(context, p),
                                  qg_height_units(context, p.y), &free_heights))
            ceiling = qg_max(ceiling, free_heights.high);
    }
    return ceiling;
}

bool qg_is_walled_in(const qg_link_context *context, const qg_open_edges *edges,
                     qg_open_edge *edge) {
    if (edge->knows_if_walled_in) return edge->is_walled_in;
    const int32_t needed = qg_exit_height(context, edges, edge) - context->config->step,
                  ground = qg_height_units(context, qg_fmax(edge->a.y, edge->b.y));
    edge->knows_if_walled_in = true;
    /* Either no move rises so far, or a ceiling stops the body both here and a run-up away. */
    edge->is_walled_in =
        needed > ground && (needed > ground + qg_max(context->depth, context->over) ||
                            (qg_edge_ceiling(context, edge) * context->per_height_unit < needed &&
                             ceiling_behind(context, edge, needed) < needed));
    return edge->is_walled_in;
}

/* ---- Partners ----
 *
 * The window is cut into strips along each axis, and each strip has the set of edges within reach
 * of it, a bit each. The edges that are in one of an edge's strips along both axes are few enough
 * to test. */

enum { STRIP_BITS = 3, WORD = 64 }; /* a strip is 8 cells wide; a word of a set has 64 edges */
enum {
    CELL_STEPS = 16,
    RANK_BITS = 18
}; /* steps in a cell; bits for twice the widest window in those */

/* The little that the test reads of an edge. */
typedef struct qg_edge_bounds {
    qg_extent along[2]; /* x, then z: in steps from the window's least cell */
    qg_extent height;   /* height units */
    int64_t rank;       /* of two edges, every tile agrees that this is greater for the higher */
} edge_bounds;

static qg_extent extent_of(double a, double b) {
    return (qg_extent){qg_round(qg_fmin(a, b)), qg_round(qg_fmax(a, b))};
}

static edge_bounds bounds_of(const qg_link_context *context, const qg_open_edge *edge) {
    const double x = context->window->x * QG_TILE_CELLS, z = context->window->z * QG_TILE_CELLS;
    edge_bounds s = {
        {extent_of((edge->a.x - x) * CELL_STEPS, (edge->b.x - x) * CELL_STEPS),
         extent_of((edge->a.z - z) * CELL_STEPS, (edge->b.z - z) * CELL_STEPS)},
        extent_of(edge->a.y * context->per_height_unit, edge->b.y * context->per_height_unit),
        0};
    /* Edges are ordered by the height of their middles, and then by its x and its z. */
    s.rank = s.height.low + s.height.high;
    for (int axis = 0; axis < 2; axis++)
        s.rank = s.rank * (1 << RANK_BITS) + s.along[axis].low + s.along[axis].high;
    return s;
}

static int32_t strips_across(const qg_link_context *context) {
    return context->window->width * QG_TILE_CELLS >> STRIP_BITS;
}

/* The strips along one axis that come within `reach` steps of an edge. */
static qg_band_range strips_near(const qg_link_context *context, const edge_bounds *s, int axis,
                                 int32_t reach) {
    const int32_t count = strips_across(context), steps = CELL_STEPS << STRIP_BITS;
    return (qg_band_range){qg_min(qg_max(s->along[axis].low - reach, 0) / steps, count - 1),
                           qg_min((s->along[axis].high + reach) / steps, count - 1)};
}

/* Negative if they overlap. */
static int32_t gap_between(qg_extent a, qg_extent b) {
    return qg_max(a.low - b.high, b.low - a.high);
}

/* Returns the most steps between two edges whose heights differ by `drop`. Beyond the near reach,
 * the default table has only a climb up a leaning wall, which is steeper than any floor. */
static int32_t reach_for(const qg_link_context *context, int32_t drop) {
    const double leaning =
        qg_least_reach(context->config) + drop / qg_fmax(context->config->slope, 1);
    return qg_round_up(CELL_STEPS *
                       (context->has_named_moves
                            ? context->reach
                            : qg_fmin(context->reach, qg_fmax(qg_near_reach(context), leaning))));
}

void qg_list_partners(const qg_link_context *context, qg_open_edges *list, uint32_t index) {
    const qg_band_index *strips = &list->strips;
    const edge_bounds *bounds = list->bounds;
    qg_open_edge *edge = &list->items[index];
    const edge_bounds high = bounds[index];
    const double least = qg_fmin(edge->a.y, edge->b.y) - context->config->abilities.step;
    edge->first_partner = edge->end_partner = list->partners.count;
    if (qg_is_walled_in(context, list, edge) || qg_edge_ceiling(context, edge) < least ||
        !QG_RESERVE(context->arena, &list->partners, list->count))
        return;
    const qg_band_range along_x = strips_near(context, &high, 0, 0),
                        along_z = strips_near(context, &high, 1, 0);
    const int32_t reach = qg_round_up(context->reach * CELL_STEPS),
                  level_reach = reach_for(context, 0), deepest = high.height.low - context->depth;
    /* The first loop has no branch on an edge, since which ones pass is hard to predict. */
    uint32_t *const first = list->partners.items + list->partners.count, *end = first,
                    *kept = first;
    for (uint32_t word = 0; word < strips->words; word++)
        for (uint64_t bits = qg_band_index_in_box(strips, word, along_x, along_z); bits;
             bits &= bits - 1) {
            *end = word * WORD + qg_lowest_bit(bits);
            const edge_bounds *low = &bounds[*end];
            end += (low->rank < high.rank) & (low->height.high > deepest);
        }
    const double rise = context->rise * context->config->scale.height_unit;
    for (const uint32_t *i = first; i != end; i++) {
        const edge_bounds *low = &bounds[*i];
        qg_open_edge *other = &list->items[*i];
        const int32_t gap = qg_max(gap_between(high.along[0], low->along[0]),
                                   gap_between(high.along[1], low->along[1]));
        if (gap >= reach || !(qg_edges_face(edge, other) || qg_tips_face(edge, other)) ||
            (gap >= level_reach && gap >= reach_for(context, high.height.high - low->height.low)))
            continue;
        /* The body must get up to this edge from the other. An arc can start under a ceiling,
         * and gain its height on the way. */
        if (!qg_is_walled_in(context, list, other) &&
            qg_edge_ceiling(context, other) + qg_clamp(gap / (2.0 * CELL_STEPS), 0, rise) >= least)
            *kept++ = *i;
    }
    edge->end_partner = list->partners.count += (uint32_t)(kept - first);
}

static void pair_edges(const qg_link_context *context, qg_open_edges *list) {
    qg_band_index strips =
        qg_band_index_make(context->arena, (uint32_t)strips_across(context), list->count);
    edge_bounds *bounds = QG_NEW(context->arena, edge_bounds, list->count);
    if (!strips.sets || !bounds) return;
    int32_t top = -QG_HEIGHT_LIMIT;
    for (uint32_t i = 0; i < list->count; i++) {
        bounds[i] = bounds_of(context, &list->items[i]);
        top = qg_max(top, bounds[i].height.high);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        const int32_t reach = reach_for(context, top - bounds[i].height.low);
        qg_band_index_add(&strips, i, strips_near(context, &bounds[i], 0, reach),
                          strips_near(context, &bounds[i], 1, reach));
    }
    list->strips = strips;
    list->bounds = bounds;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].is_ours) qg_list_partners(context, list, i);
}

qg_open_edges qg_find_open_edges(const qg_link_context *context, const qg_tile *tile) {
    qg_open_edges list = {0};
    for (uint32_t i = 0; i < context->map->instance_count; i++) {
        const qg_tile_instance *instance = &context->map->instances[i];
        if (!qg_is_near_tile(tile, qg_tile_point(instance->tile, 0, 0),
                             qg_tile_point(instance->tile, QG_TILE_SUBCELLS, QG_TILE_SUBCELLS),
                             context->reach))
            continue;
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            if (qg_instance_is_live(instance, p)) add_polygon(context, tile, &list, instance, p);
    }
    if (chain_edges(context, &list) && add_runs(context, &list)) pair_edges(context, &list);
    return list;
}
