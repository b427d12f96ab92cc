/* sample_graph.c: samples the mesh, joins neighbouring samples by walks, and finds routes. */
#include "baker/link/sample_graph.h"

#include "baker/link/rough_test.h"

#define SAMPLE_SPACING 2.75 /* body heights */
#define SAME_FACING (-0.3)  /* the least cosine between two edges that one sample does for */
#define LONGEST_WALK 1.6    /* spacings */

/* ---- Samples ---- */

/* Until all are known, each square has a linked list of its samples. */
typedef struct sampler {
    qg_sample_graph *graph;
    uint32_t *last_in_square;
    qg_index_list before; /* by sample */
} sampler;

/* Adds a sample unless its square already has one that does as well: on the same floor, and by an
 * edge that faces much the same way. */
static void add_sample(sampler *s, qg_point at, qg_point out, uint32_t polygon) {
    qg_sample_graph *g = s->graph;
    const qg_link_context *context = g->context;
    if (!qg_point_is_in_range(context, at)) return;
    at.y = qg_height_in(context, polygon, at);
    const qg_sample sample = {at, out, polygon, QG_NONE, QG_NONE, QG_NONE, HUGE_VALF};
    uint32_t *last = &s->last_in_square[(int32_t)((at.z - g->origin.z) / g->spacing) * g->across +
                                        (int32_t)((at.x - g->origin.x) / g->spacing)];
    for (uint32_t i = *last; i != QG_NONE; i = s->before.items[i]) {
        const qg_sample *other = &g->nodes.items[i];
        const bool is_alike =
            qg_is_by_edge(&sample) == qg_is_by_edge(other) &&
            (other->polygon == polygon || qg_plan_dot(out, other->out) > SAME_FACING);
        if (is_alike && fabs(other->at.y - at.y) < context->height &&
            qg_facts_of(context, other->polygon)->island == qg_facts_of(context, polygon)->island)
            return;
    }
    if (!QG_APPEND(context->arena, &s->before, *last) ||
        !QG_APPEND(context->arena, &g->nodes, sample))
        return;
    *last = g->nodes.count - 1;
    g->lowest = qg_fmin(g->lowest, at.y);
}

/* Samples a polygon at the middle of each square that it covers, and just inside its open edges. */
static void sample_polygon(sampler *s, const qg_tile_instance *instance, uint32_t index) {
    qg_sample_graph *g = s->graph;
    const qg_link_context *context = g->context;
    const uint32_t polygon = instance->first_id + index;
    qg_point corners[QG_MAX_CORNERS], centre = {0, 0, 0}, low = {HUGE_VAL, 0, HUGE_VAL},
                                      high = {-HUGE_VAL, 0, -HUGE_VAL};
    const uint32_t count = qg_surface_corners(context->map, polygon, corners);
    for (uint32_t k = 0; k < count; k++) {
        centre = qg_lerp(centre, corners[k], 1.0 / (k + 1));
        low = (qg_point){qg_fmin(low.x, corners[k].x), 0, qg_fmin(low.z, corners[k].z)};
        high = (qg_point){qg_fmax(high.x, corners[k].x), 0, qg_fmax(high.z, corners[k].z)};
    }
    g->last_visit[polygon] = 0;
    g->samples_in[polygon].low = (int32_t)g->nodes.count;
    for (int32_t k = qg_round(low.z / g->spacing); (k + 0.5) * g->spacing < high.z; k++)
        for (int32_t i = qg_round(low.x / g->spacing); (i + 0.5) * g->spacing < high.x; i++) {
            const qg_point p = {(i + 0.5) * g->spacing, 0, (k + 0.5) * g->spacing};
            if (qg_is_over(context, polygon, p)) add_sample(s, p, (qg_point){0, 0, 0}, polygon);
        }
    for (uint32_t k = 0; k < count; k++) {
        if (qg_across(instance->tile, instance->tile->first_corner[index] + k) != QG_OPEN_EDGE)
            continue;
        const qg_point a = corners[k], b = corners[(k + 1) % count], along = qg_direction(a, b);
        const int32_t points = qg_round_up(qg_plan_distance(a, b) / g->spacing);
        for (int32_t i = 0; i < points; i++) {
            const qg_point p = qg_lerp(a, b, (i + 0.5) / points);
            const double inward = qg_fmin(QG_EDGE_ERROR / qg_plan_distance(p, centre), 1);
            add_sample(s, qg_lerp(p, centre, inward), (qg_point){-along.z, 0, along.x}, polygon);
        }
    }
    g->samples_in[polygon].high = (int32_t)g->nodes.count;
}

/* Returns how far any long move goes to a landing that is at least `up` above take-off. */
static double longest_carry(const qg_link_context *context, double up) {
    double longest = 0;
    for (qg_move_set set = context->long_moves & QG_DOWNWARD_MOVES; set; set &= set - 1)
        longest = qg_fmax(longest, qg_carry(qg_first_move(context, set), up));
    return longest;
}

static void sample_mesh(sampler *s, const qg_tile *middle) {
    const qg_link_context *context = s->graph->context;
    int32_t top = -QG_HEIGHT_LIMIT;
    for (uint32_t p = 0; p < middle->polygon_count; p++) top = qg_max(top, middle->high[p]);
    for (uint32_t i = 0; i < context->map->instance_count; i++) {
        const qg_tile_instance *instance = &context->map->instances[i];
        for (uint32_t p = 0; p < instance->tile->polygon_count && !context->arena->failed; p++) {
            const qg_bounds box = qg_polygon_bounds(instance->tile, p);
            const double up = (instance->tile->low[p] - top) * context->config->scale.height_unit;
            if (qg_instance_is_live(instance, p) &&
                qg_is_near_tile(middle, (qg_point){box.low_x, 0, box.low_z},
                                (qg_point){box.high_x, 0, box.high_z}, longest_carry(context, up)))
                sample_polygon(s, instance, p);
        }
    }
}

qg_sample_graph qg_sample_graph_make(const qg_link_context *context, const qg_tile *tile) {
    qg_arena *arena = context->arena;
    const int32_t in_tile =
        qg_min(qg_max(qg_round(QG_TILE_CELLS / (SAMPLE_SPACING * context->height)), 1), 16);
    qg_sample_graph g = {.context = context,
                         .lowest = HUGE_VAL,
                         .spacing = (double)QG_TILE_CELLS / in_tile,
                         .samples_in = QG_ZEROS(arena, qg_extent, context->map->id_limit),
                         .last_visit = QG_NONES(arena, context->map->id_limit)};
    const int32_t margin = (int32_t)(qg_link_range_cells(context->config) / g.spacing) + 1;
    g.origin = qg_moved(qg_tile_point(tile, 0, 0), (qg_point){-1, 0, -1}, margin * g.spacing);
    g.across = in_tile + 2 * margin;
    const uint32_t squares = (uint32_t)(g.across * g.across);
    sampler s = {.graph = &g, .last_in_square = QG_NONES(arena, squares)};
    if (!QG_RESERVE(arena, &g.nodes, squares) || !QG_RESERVE(arena, &s.before, squares) ||
        arena->failed)
        return g;
    sample_mesh(&s, tile);
    g.sample_count = g.nodes.count;
    g.first_in_square = QG_ZEROS(arena, uint32_t, squares + 1);
    g.by_square = QG_NEW(arena, uint32_t, g.sample_count);
    for (uint32_t square = 0, count = 0; square < squares && !arena->failed; square++) {
        for (uint32_t i = s.last_in_square[square]; i != QG_NONE; i = s.before.items[i])
            g.by_square[count++] = i;
        g.first_in_square[square + 1] = count;
    }
    return g;
}

/* ---- Walks ---- */

/* Where a search has entered a polygon. The way there is taut from `root`, and passes between the
 * corners `left` and `right`. Where the search starts, all three are one point. */
typedef struct qg_funnel_node {
    qg_point root, left, right;
    double length; /* of the way to the root */
    uint32_t polygon;
} funnel_node;

/* Returns the length of a node's route to a point of its polygon, which bends at one corner at
 * most. That is a little too short where it would have to bend at more. */
static inline double length_to(const funnel_node *n, qg_point p) {
    qg_point via = n->root;
    if (qg_signed_area2(n->root, n->left, p) > 0)
        via = n->left;
    else if (qg_signed_area2(n->root, n->right, p) < 0)
        via = n->right;
    else
        return n->length + qg_plan_distance(via, p);
    return n->length + qg_plan_distance(n->root, via) + qg_plan_distance(via, p);
}

/* Returns the node beyond a portal, as the funnel algorithm would make it. */
static funnel_node through_portal(funnel_node n, qg_point right, qg_point left, uint32_t polygon) {
    const bool bends_left = qg_signed_area2(n.root, n.left, right) > 0;
    if (bends_left || qg_signed_area2(n.root, n.right, left) < 0) {
        const qg_point corner = bends_left ? n.left : n.right;
        n.length += qg_plan_distance(n.root, corner);
        n.root = n.left = n.right = corner;
    }
    if (qg_signed_area2(n.root, n.left, left) <= 0) n.left = left;
    if (qg_signed_area2(n.root, n.right, right) >= 0) n.right = right;
    n.polygon = polygon;
    return n;
}

/* Appends to the graph's walks those from a point to the samples within `longest`. The search is
 * breadth first and enters each polygon once, which over so short a way is seldom much too long. */
static void list_walks(qg_sample_graph *g, qg_point from, uint32_t polygon, double longest) {
    qg_arena *arena = g->context->arena;
    if (g->last_visit[polygon] == QG_NONE) return;
    g->last_visit[polygon] = ++g->visit;
    g->funnels.count = 0;
    (void)QG_APPEND(arena, &g->funnels, (funnel_node){from, from, from, 0, polygon});
    for (uint32_t i = 0; i < g->funnels.count; i++) {
        const funnel_node n = g->funnels.items[i];
        for (int32_t k = g->samples_in[n.polygon].low; k < g->samples_in[n.polygon].high; k++) {
            if (qg_plan_distance2(from, g->nodes.items[k].at) > longest * longest) continue;
            const double length = length_to(&n, g->nodes.items[k].at);
            if (length <= longest)
                (void)QG_APPEND(arena, &g->walks, (qg_sample_arc){(uint32_t)k, (float)length});
        }
        const qg_tile_instance *instance = qg_instance_of(g->context->map, n.polygon);
        const qg_portal_span portals = qg_instance_portals(instance, n.polygon);
        for (const qg_portal *p = portals.first; p < portals.end; p++) {
            if (g->last_visit[p->to] >= g->visit) continue;
            const qg_point right = qg_tile_point(instance->tile, p->ax, p->az),
                           left = qg_tile_point(instance->tile, p->bx, p->bz);
            if (length_to(&n, qg_lerp(right, left, qg_nearest_fraction(right, left, n.root))) >
                longest)
                continue;
            g->last_visit[p->to] = g->visit;
            (void)QG_APPEND(arena, &g->funnels, through_portal(n, right, left, p->to));
        }
    }
}

/* ---- Links ---- */

void qg_add_sample_link(qg_sample_graph *g, uint32_t from, uint32_t to, double length) {
    uint32_t *last = &g->nodes.items[from].last_link;
    if (QG_APPEND(g->context->arena, &g->links, (qg_sample_link){{to, (float)length}, *last}))
        *last = g->links.count - 1;
}

/* Adds a node at the landing of one track of a link, and an arc to it from each sample that is near
 * the take-off. */
static void add_track(qg_sample_graph *g, const qg_thinning_entry *e, double across) {
    const qg_link_context *context = g->context;
    const qg_point from = qg_lerp(e->from[0], e->from[1], across),
                   to = qg_lerp(e->to[0], e->to[1], across);
    const uint32_t start =
                       qg_find_polygon(context, from, context->height / 2, e->candidate.from[0]),
                   end = qg_find_polygon(context, to, context->height / 2, e->candidate.to[0]),
                   first = g->walks.count;
    if (start == QG_NONE || end == QG_NONE ||
        !QG_APPEND(context->arena, &g->nodes,
                   (qg_sample){to, {0, 0, 0}, end, QG_NONE, QG_NONE, QG_NONE, HUGE_VALF}))
        return;
    list_walks(g, from, start, g->spacing);
    for (uint32_t i = first; i < g->walks.count; i++)
        qg_add_sample_link(g, g->walks.items[i].to, g->nodes.count - 1,
                           (double)g->walks.items[i].length + qg_plan_distance(from, to));
    g->walks.count = first;
}

void qg_use_links_of(qg_sample_graph *g, const qg_thinner *thinner, uint32_t row) {
    const qg_link_context *context = g->context;
    g->nodes.count = g->sample_count;
    g->links.count = g->length.count = g->reached.count = 0;
    for (uint32_t i = 0; i < g->sample_count; i++) {
        g->nodes.items[i].last_link = QG_NONE;
        g->nodes.items[i].spread_at = HUGE_VALF;
    }
    for (uint32_t i = 0; i < thinner->entries.count; i++) {
        const qg_thinning_entry *e = &thinner->entries.items[i];
        if (!e->is_kept || qg_row_of(context, e->candidate.link.kind) != row) continue;
        const int32_t tracks = 1 + (int32_t)(e->width / (0.75 * g->spacing));
        for (int32_t k = 0; k < tracks; k++) add_track(g, e, (k + 0.5) / tracks);
    }
    if (!QG_RESERVE(context->arena, &g->length, g->nodes.count) ||
        !QG_RESERVE(context->arena, &g->reached, g->nodes.count + 1))
        return;
    while (g->length.count < g->nodes.count) g->length.items[g->length.count++] = HUGE_VALF;
}

/* ---- Routes ----
 *
 * The search corrects its labels (Bellman, Ford and Moore), so a new route needs no new search. */

/* The queue must have room for one more. */
static inline void improve(qg_sample_graph *g, uint32_t node, float length) {
    float *known = &g->length.items[node];
    /* A gain of under a cell is not worth passing on. */
    if (length + 1 >= *known) return;
    g->reached.items[g->reached.count] = node;
    g->reached.count += *known == HUGE_VALF;
    g->queue.items[g->queue.count++] = node;
    *known = length;
}

/* Empties the queue. The search goes on only from a node whose route is good enough to matter. */
static void spread(qg_sample_graph *g, double radius) {
    qg_arena *arena = g->context->arena;
    for (uint32_t i = 0; i < g->queue.count; i++) {
        const uint32_t index = g->queue.items[i];
        qg_sample *node = &g->nodes.items[index];
        const float length = g->length.items[index];
        if (length == node->spread_at) continue;
        const double straight = qg_plan_distance(g->source, node->at);
        if (straight > radius ||
            (double)length > qg_good_route(g->context, straight) + g->spacing / 2)
            continue;
        node->spread_at = length;
        if (node->first_walk == QG_NONE) {
            node->first_walk = g->walks.count;
            list_walks(g, node->at, node->polygon, LONGEST_WALK * g->spacing);
            node->end_walk = g->walks.count;
        }
        if (!QG_RESERVE(arena, &g->queue, node->end_walk - node->first_walk + g->links.count))
            break;
        for (uint32_t k = node->first_walk; k < node->end_walk; k++)
            improve(g, g->walks.items[k].to, length + g->walks.items[k].length);
        for (uint32_t k = node->last_link; k != QG_NONE; k = g->links.items[k].before)
            improve(g, g->links.items[k].arc.to, length + g->links.items[k].arc.length);
    }
    g->queue.count = 0;
}

void qg_start_routes(qg_sample_graph *g, uint32_t source) {
    for (uint32_t i = 0; i < g->reached.count; i++)
        g->length.items[g->reached.items[i]] = g->nodes.items[g->reached.items[i]].spread_at =
            HUGE_VALF;
    g->source = g->nodes.items[source].at;
    g->length.items[source] = 0;
    g->reached.items[0] = source;
    g->reached.count = 1;
}

void qg_find_routes(qg_sample_graph *g, double radius) {
    if (!QG_RESERVE(g->context->arena, &g->queue, g->reached.count)) return;
    for (uint32_t i = 0; i < g->reached.count; i++)
        g->queue.items[g->queue.count++] = g->reached.items[i];
    spread(g, radius);
}

void qg_add_route(qg_sample_graph *g, uint32_t node, double length, double radius) {
    if (!QG_RESERVE(g->context->arena, &g->queue, 1)) return;
    improve(g, node, (float)length);
    spread(g, radius);
}
