/* long_moves.c: proposes the moves that go too far for every pair of edges to be tried, and those
 * that are better made from open ground than from an edge.
 *
 * First, each long edge looks straight out, and gets a wide link to each island that it sees.
 *
 * Then the mesh is sampled at points a few metres apart. From each sample of the tile, a flood over
 * the polygons and the links kept so far gives the length of a route to every sample in reach. Only
 * a sample whose route is a good deal longer than the straight line is tested, nearest first, and
 * each new link is flooded from at once. So the work follows the links that are kept. This is the
 * greedy spanner of thinning.c, with the test made before the sweep. */
#include "baker/link/long_moves.h"

#include "baker/link/rough_test.h"
#include "base/hash_table.h"

#include <string.h>

/* ---- Straight out from an edge ---- */

#define STRIDE 3.0 /* cells between the places along the line at which a landing is looked for */

#define MAX_AREA 5000.0   /* square cells that a wide proposal has to be swept over */
#define NORMAL_ERROR 0.07 /* the tangent of each step by which a short edge's normal is turned */

enum { MAX_ISLANDS = 8 }; /* that one edge gets such links to */

typedef struct straight_search {
    const qg_link_context *context;
    const qg_open_edge *edge;
    qg_point starts[3];      /* on the edge, and after a short and a long run-up */
    int start_count, run_up; /* the second is the start that was last tried */
    qg_point direction;
    bool faces_wall;   /* so that no move can start on the edge itself */
    double stopped[3]; /* by start, as qg_may_be_clear() sets it */
    uint32_t islands[MAX_ISLANDS], island_count;
    qg_move_set proposed[MAX_ISLANDS];
    uint32_t last_island; /* of the landing before */
    qg_proposal_list *out;
} straight_search;

static void find_starts(straight_search *s) {
    const qg_link_context *context = s->context;
    s->starts[0] = qg_edge_point(context, s->edge, 0.5);
    uint32_t polygon =
        qg_find_polygon(context, s->starts[0], context->height / 2, s->edge->polygon);
    for (s->start_count = 1; s->start_count < 3 && polygon != QG_NONE; s->start_count++) {
        const qg_point last = s->starts[s->start_count - 1];
        qg_point p = qg_moved(last, s->edge->out, -1.25 * context->height);
        if (!qg_point_is_in_range(context, p) ||
            qg_surface_walk(context->map, &polygon, last, p) < 1)
            return;
        p.y = qg_height_in(context, polygon, p);
        s->starts[s->start_count] = p;
    }
}

/* Makes a proposal between two points as wide as their edge, within reason. */
static void widen(const straight_search *s, qg_proposal *p) {
    const qg_point along = {s->edge->out.z, 0, -s->edge->out.x};
    const double widest = qg_fmax(MAX_AREA / qg_proposal_length(p), 4 * s->context->detour);
    const double half = qg_fmin(s->edge->length - 4 * QG_INSET, widest) / 2;
    qg_end_segment *const ends[2] = {&p->high, &p->low};
    for (int i = 0; i < 2; i++) {
        ends[i]->left = qg_moved(ends[i]->left, along, -half);
        ends[i]->right = qg_moved(ends[i]->right, along, half);
    }
}

/* Proposes a move to a point on the line, with the shortest run-up, from `least_run_up` on, that
 * the rough test passes.
 * Returns false if there is none, or no mesh is there. */
static bool propose_landing(straight_search *s, uint32_t row, qg_point near, uint32_t hint,
                            int least_run_up) {
    const qg_link_context *context = s->context;
    const qg_surface_point ground = qg_find_surface_point(context, near, context->height / 2, hint);
    if (ground.polygon == QG_NONE) return false;
    const qg_point to = qg_point_from_fixed(context->config->scale, ground.at);
    for (int i = qg_min(least_run_up, s->start_count - 1); i < s->start_count; i++) {
        s->run_up = i;
        if (!qg_may_be_clear(context, &context->moves[row], s->starts[i], to, &s->stopped[i]))
            continue;
        /* So short a move from the edge is proposed already, perhaps by another tile. */
        if (i == 0 && context->near_moves & qg_both_ways(row) &&
            qg_plan_distance(s->starts[0], to) <
                qg_fmin(context->reach, qg_near_reach(context)) - STRIDE)
            return true;
        qg_proposal p = qg_proposal_between(s->starts[i], s->edge->polygon, to, ground.polygon,
                                            qg_both_ways(row));
        widen(s, &p);
        p.edge_length = s->edge->length;
        return QG_APPEND(context->arena, s->out, p);
    }
    return false;
}

/* Proposes each long move that can reach a landing, unless it already reaches that island. */
static void try_landing(straight_search *s, qg_point to, uint32_t polygon) {
    const qg_link_context *context = s->context;
    const uint32_t island = qg_island_of(context->map, polygon);
    if (s->edge->is_border ? qg_area_of(context->map, polygon) == s->edge->area_beyond
                           : island == s->edge->island)
        return;
    uint32_t slot = 0;
    while (slot < s->island_count && s->islands[slot] != island) slot++;
    if (slot == MAX_ISLANDS) return;
    for (uint32_t row = 0; row < context->move_count; row++) {
        if (!(context->long_moves & ~s->proposed[slot] & qg_both_ways(row))) continue;
        /* At the limit of the move's reach, only a landing short of this one may do. The first that
         * passes the rough test often fails the sweep, so ones with more room are proposed too. */
        const bool is_first = s->last_island != island;
        if (!propose_landing(s, row, to, polygon, s->faces_wall) &&
            !(is_first && propose_landing(s, row, qg_moved(to, s->direction, -STRIDE / 2), polygon,
                                          s->faces_wall)))
            continue;
        const int run_up = s->run_up;
        (void)propose_landing(s, row, qg_moved(to, s->direction, 2 * STRIDE), polygon, run_up);
        /* An arc clears the highest wall when it lands as far behind it as it took off before. */
        for (int i = 1; i <= 2 && run_up > 0; i++)
            (void)propose_landing(s, row, qg_moved(to, s->direction, 1.25 * i * context->height),
                                  polygon, run_up + 1);
        s->islands[slot] = island;
        s->island_count += slot == s->island_count;
        s->proposed[slot] |= qg_both_ways(row);
    }
    s->last_island = island;
}

/* Returns the most that any of a set of moves can do. */
static qg_move_envelope envelope_of(const qg_link_context *context, qg_move_set moves) {
    qg_move_envelope all = {0};
    for (; moves; moves &= moves - 1) {
        const qg_move_envelope e = qg_first_move(context, moves)->envelope;
        all = (qg_move_envelope){qg_fmax(all.farthest, e.farthest), qg_fmax(all.up, e.up),
                                 qg_fmax(all.down, e.down), qg_fmax(all.over, e.over)};
    }
    return all;
}

static void look_straight_out(straight_search *s, qg_move_envelope most) {
    const qg_link_context *context = s->context;
    const qg_point start = s->starts[0];
    const double unit = context->config->scale.height_unit;
    const int32_t waist = qg_height_units(context, start.y + context->height / 2);
    for (int32_t i = 2; i * STRIDE <= most.farthest; i++) {
        qg_point p = qg_moved(start, s->direction, i * STRIDE);
        if (!qg_point_is_in_range(context, p)) return;
        const qg_extent_list solid = qg_column_near(context, p).solid;
        if (qg_extents_top(solid, waist) * unit > start.y + most.over) return;
        for (qg_extent_list e = solid; e->low != QG_HEIGHT_LIMIT; e++) {
            p.y = e->high * unit;
            if (!qg_moves_in_envelope(context, context->long_moves & QG_DOWNWARD_MOVES, i * STRIDE,
                                      (qg_range){start.y - p.y, start.y - p.y}))
                continue;
            const qg_surface_point ground =
                qg_find_surface_point(context, p, context->config->max_rise * unit, QG_NONE);
            if (ground.polygon != QG_NONE)
                try_landing(s, qg_point_from_fixed(context->config->scale, ground.at),
                            ground.polygon);
        }
    }
}

/* Returns the length of an edge together with those that carry it straight on in other tiles. */
static double length_across_seams(const qg_open_edges *edges, const qg_open_edge *edge) {
    const uint32_t neighbours[2] = {edge->before, edge->next};
    double length = edge->length;
    for (int i = 0; i < 2; i++) {
        const qg_open_edge *other = neighbours[i] == QG_NONE ? edge : &edges->items[neighbours[i]];
        if (!other->is_ours && qg_plan_dot(other->out, edge->out) > 0.95) length += other->length;
    }
    return length;
}

void qg_propose_straight_out(const qg_link_context *context, const qg_open_edges *edges,
                             qg_proposal_list *out) {
    const qg_move_envelope most = envelope_of(context, context->long_moves);
    for (uint32_t i = 0; i < edges->count && context->long_moves; i++) {
        const qg_open_edge *edge = &edges->items[i];
        if (!edge->is_ours || length_across_seams(edges, edge) < 0.75 * context->detour) continue;
        straight_search s = {.context = context, .edge = edge, .last_island = QG_NONE, .out = out};
        find_starts(&s);
        const int32_t waist = qg_height_units(context, s.starts[0].y + context->height / 2);
        s.faces_wall = qg_extents_overlap(
            qg_blocked_near(context, qg_moved(s.starts[0], edge->out, QG_EDGE_ERROR + 1)), waist,
            waist);
        /* A short edge's normal can be a few degrees off, which is enough to miss a far landing. */
        const int turns = edge->length < 2 * context->detour ? 5 : 1;
        for (int turn = 0; turn < turns && s.island_count == 0; turn++) {
            const int steps = turn & 1 ? (turn + 1) / 2 : -turn / 2;
            const qg_point along = {edge->out.z, 0, -edge->out.x};
            s.direction =
                qg_direction((qg_point){0, 0, 0}, qg_moved(edge->out, along, steps * NORMAL_ERROR));
            look_straight_out(&s, most);
        }
    }
}

/* ---- Samples of the mesh ---- */

#define SAMPLE_SPACING 2.75 /* body heights */
#define STRETCH 1.2         /* a route may be this many times the straight line, plus a detour */
#define SAME_FACING (-0.3)  /* the least cosine between two edges that one sample does for */

enum { DIRECTIONS = 64 }; /* in which a sample looks round */
enum { VIEW_STEPS = 64 }; /* along each of them */

typedef struct sample {
    qg_point at, out; /* `out` is its edge's normal, or 0 on open ground */
    uint32_t polygon;
    uint32_t next_in_square; /* the sample before it in its square of the grid, or QG_NONE */
} sample;

/* Where the flood has entered a polygon. The way there is taut from `root`, and passes between the
 * corners `left` and `right`. Where the flood starts, all three are one point. */
typedef struct flood_node {
    qg_point root, left, right;
    double length; /* of the route to the root */
    uint32_t polygon, came_from;
} flood_node;

enum { NO_ROUTE = 0x7f }; /* a float whose bytes are all this is longer than any route */

/* The lengths of the best routes known from one sample. */
typedef struct route_lengths {
    float *to_sample, *to_portal;
} route_lengths;

/* The heights that the feet can get to, at even steps from a sample in one direction. */
typedef struct view {
    int32_t count;   /* of the steps that are known */
    bool is_blocked; /* the feet get no farther than those */
    qg_extent feet[VIEW_STEPS];
} view;

typedef struct ground_search {
    const qg_link_context *context;
    const qg_thinner *thinner;
    qg_proposal_taker *take;
    void *user;
    double spacing; /* cells along a square of the grid, which is aligned with the tiles */

    QG_LIST(sample) samples; /* in order of polygon */
    qg_hash_table squares;   /* the last sample in each square of the grid */
    qg_extent *samples_in;   /* by polygon: a range of samples */
    uint32_t *first_portal;  /* by polygon: the number of its first portal; QG_NONE out of range */
    uint32_t portal_count;
    uint32_t *first_link; /* by polygon, then move: the last of the thinner's entries to leave it */
    qg_index_list next_link; /* by entry: the one before it that leaves the same polygon */

    /* The rest is for the current sample and move. */
    const sample *source;
    const qg_link_move *move; /* NULL while the flood only walks */
    double farthest;
    route_lengths walks, routes;
    QG_LIST(flood_node) nodes;
    QG_LIST(float) to_link; /* by entry: the length of the best route over it */
    qg_index_list in_reach; /* the samples that some move might reach, and no good walk does */
    qg_key_list targets;
    double stopped[DIRECTIONS]; /* as qg_may_be_clear() sets it */
    view *views;                /* by direction */
    double view_stride;         /* cells */
    qg_move_envelope most;      /* of all the long moves */
    double jump_reach,
        glide_ratio; /* the greatest among those that do not glide, and those that do */
} ground_search;

/* Adds a sample unless its square already has one that does as well: on the same floor, and by an
 * edge that faces much the same way. */
static void add_sample(ground_search *s, qg_point at, qg_point out, uint32_t polygon) {
    const qg_link_context *context = s->context;
    if (!qg_point_is_in_range(context, at)) return;
    at.y = qg_height_in(context, polygon, at);
    const uint32_t square =
        (uint32_t)qg_round_down((at.z - context->window->z * QG_TILE_CELLS) / s->spacing) << 16 |
        (uint32_t)qg_round_down((at.x - context->window->x * QG_TILE_CELLS) / s->spacing);
    const uint32_t last = qg_hash_table_get(&s->squares, square);
    for (uint32_t i = last; i != QG_NONE; i = s->samples.items[i].next_in_square) {
        const sample *other = &s->samples.items[i];
        const bool is_alike =
            (qg_plan_dot(out, out) > 0) == (qg_plan_dot(other->out, other->out) > 0) &&
            (other->polygon == polygon || qg_plan_dot(out, other->out) > SAME_FACING);
        if (is_alike && fabs(other->at.y - at.y) < context->height &&
            qg_island_of(context->map, other->polygon) == qg_island_of(context->map, polygon))
            return;
    }
    if (QG_APPEND(context->arena, &s->samples, (sample){at, out, polygon, last}))
        (void)qg_hash_table_set(&s->squares, square, s->samples.count - 1, context->arena);
}

/* Samples a polygon at the middle of each square that it covers, and just inside its open edges. */
static void sample_polygon(ground_search *s, const qg_tile_instance *instance, uint32_t index) {
    const qg_link_context *context = s->context;
    const uint32_t polygon = instance->first_id + index;
    qg_point corners[QG_MAX_CORNERS], centre = {0, 0, 0}, low = {HUGE_VAL, 0, HUGE_VAL},
                                      high = {-HUGE_VAL, 0, -HUGE_VAL};
    const uint32_t count = qg_surface_corners(context->map, polygon, corners);
    for (uint32_t k = 0; k < count; k++) {
        centre = qg_lerp(centre, corners[k], 1.0 / (k + 1));
        low = (qg_point){qg_fmin(low.x, corners[k].x), 0, qg_fmin(low.z, corners[k].z)};
        high = (qg_point){qg_fmax(high.x, corners[k].x), 0, qg_fmax(high.z, corners[k].z)};
    }
    s->samples_in[polygon].low = (int32_t)s->samples.count;
    for (int32_t k = qg_round(low.z / s->spacing); (k + 0.5) * s->spacing < high.z; k++)
        for (int32_t i = qg_round(low.x / s->spacing); (i + 0.5) * s->spacing < high.x; i++) {
            const qg_point p = {(i + 0.5) * s->spacing, 0, (k + 0.5) * s->spacing};
            if (qg_is_over(context, polygon, p)) add_sample(s, p, (qg_point){0, 0, 0}, polygon);
        }
    for (uint32_t k = 0; k < count; k++) {
        if (qg_across(instance->tile, instance->tile->first_corner[index] + k) != QG_OPEN_EDGE)
            continue;
        const qg_point a = corners[k], b = corners[(k + 1) % count], along = qg_direction(a, b);
        const int32_t points = qg_round_up(qg_plan_distance(a, b) / s->spacing);
        for (int32_t i = 0; i < points; i++) {
            const qg_point p = qg_lerp(a, b, (i + 0.5) / points);
            const double inward = qg_fmin(QG_EDGE_ERROR / qg_plan_distance(p, centre), 1);
            add_sample(s, qg_lerp(p, centre, inward), (qg_point){-along.z, 0, along.x}, polygon);
        }
    }
    s->samples_in[polygon].high = (int32_t)s->samples.count;
}

static bool sample_mesh(ground_search *s, const qg_tile *middle, double reach) {
    const qg_map *map = s->context->map;
    qg_arena *arena = s->context->arena;
    s->samples_in = QG_ZEROS(arena, qg_extent, map->id_limit);
    s->first_portal = QG_NONES(arena, map->id_limit);
    s->first_link = QG_NONES(arena, (size_t)map->id_limit * s->context->move_count);
    for (uint32_t i = 0; i < map->instance_count && !arena->failed; i++) {
        const qg_tile_instance *instance = &map->instances[i];
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
            const qg_bounds box = qg_polygon_bounds(instance->tile, p);
            if (!qg_is_near_tile(middle, (qg_point){box.low_x, 0, box.low_z},
                                 (qg_point){box.high_x, 0, box.high_z}, reach))
                continue;
            sample_polygon(s, instance, p);
            s->first_portal[instance->first_id + p] = s->portal_count;
            s->portal_count += instance->first_portal[p + 1] - instance->first_portal[p];
        }
    }
    s->walks = (route_lengths){QG_NEW(arena, float, s->samples.count),
                               QG_NEW(arena, float, s->portal_count)};
    s->views = QG_NEW(arena, view, DIRECTIONS);
    s->routes = (route_lengths){QG_ZEROS(arena, float, s->samples.count),
                                QG_NEW(arena, float, s->portal_count)};
    return !arena->failed;
}

/* ---- The flood ---- */

/* Returns the longest route that does as well as a straight way of some length. */
static double good_enough(const ground_search *s, double straight) {
    return STRETCH * straight + s->context->detour;
}

/* Returns the length of a node's route to a point of its polygon, which bends at one corner at
 * most. That is a little too short where it would have to bend at more. */
static inline double length_to(const flood_node *n, qg_point p) {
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
static flood_node through_portal(flood_node n, qg_point right, qg_point left, uint32_t polygon) {
    const bool bends_left = qg_signed_area2(n.root, n.left, right) > 0;
    if (bends_left || qg_signed_area2(n.root, n.right, left) < 0) {
        const qg_point corner = bends_left ? n.left : n.right;
        n.length += qg_plan_distance(n.root, corner);
        n.root = n.left = n.right = corner;
    }
    if (qg_signed_area2(n.root, n.left, left) <= 0) n.left = left;
    if (qg_signed_area2(n.root, n.right, right) >= 0) n.right = right;
    n.came_from = n.polygon;
    n.polygon = polygon;
    return n;
}

static void start_flood(ground_search *s, qg_point at, uint32_t polygon, double length) {
    if (polygon != QG_NONE && s->first_portal[polygon] != QG_NONE)
        (void)QG_APPEND(s->context->arena, &s->nodes,
                        (flood_node){at, at, at, length, polygon, QG_NONE});
}

/* Starts the flood again beyond each of the current move's links that leave a node's polygon. */
static void take_links(ground_search *s, flood_node n) {
    const qg_link_context *context = s->context;
    for (uint32_t i =
             s->first_link[n.polygon * context->move_count + (uint32_t)(s->move - context->moves)];
         i != QG_NONE; i = s->next_link.items[i]) {
        const qg_thinning_entry *e = &s->thinner->entries.items[i];
        if (!e->is_kept) continue;
        const double across = qg_nearest_fraction(e->from[0], e->from[1], n.root);
        const qg_point from = qg_lerp(e->from[0], e->from[1], across),
                       to = qg_lerp(e->to[0], e->to[1], across);
        const double length = length_to(&n, from) + qg_plan_distance(from, to),
                     straight = qg_plan_distance(s->source->at, to);
        float *best = &s->to_link.items[i];
        if (length + 1 >= *best || straight > s->farthest ||
            length > good_enough(s, straight) + s->spacing)
            continue;
        *best = (float)length;
        start_flood(s, to, qg_find_polygon(context, to, context->height / 2, e->candidate.to),
                    length);
    }
}

/* Spreads the flood from the nodes from `first` on. It goes only where it improves on a route, and
 * where that route is good enough to matter. */
static void flood(ground_search *s, uint32_t first, route_lengths best) {
    for (uint32_t i = first; i < s->nodes.count; i++) {
        const flood_node n = s->nodes.items[i];
        for (int32_t k = s->samples_in[n.polygon].low; k < s->samples_in[n.polygon].high; k++)
            best.to_sample[k] =
                (float)qg_fmin(best.to_sample[k], length_to(&n, s->samples.items[k].at));
        if (s->move) take_links(s, n);
        const qg_tile_instance *instance = qg_instance_of(s->context->map, n.polygon);
        const qg_portal_span portals = qg_instance_portals(instance, n.polygon);
        for (const qg_portal *p = portals.first; p < portals.end; p++) {
            if (p->to == n.came_from || s->first_portal[p->to] == QG_NONE) continue;
            const qg_point right = qg_tile_point(instance->tile, p->ax, p->az),
                           left = qg_tile_point(instance->tile, p->bx, p->bz),
                           middle = qg_lerp(right, left, 0.5);
            const double length = length_to(&n, middle);
            float *known =
                &best.to_portal[s->first_portal[n.polygon] + (uint32_t)(p - portals.first)];
            if (length + 2 >= *known) continue;
            const double straight = qg_plan_distance(s->source->at, middle),
                         width = qg_plan_distance(right, left);
            if (straight - width / 2 > s->farthest ||
                length - width > good_enough(s, straight) + s->spacing)
                continue;
            *known = (float)length;
            (void)QG_APPEND(s->context->arena, &s->nodes, through_portal(n, right, left, p->to));
        }
    }
}

/* Lists the thinner's new links under the polygon that the middle of each leaves. */
static bool index_links(ground_search *s) {
    const qg_link_context *context = s->context;
    for (uint32_t i = s->next_link.count; i < s->thinner->entries.count; i++) {
        const qg_thinning_entry *e = &s->thinner->entries.items[i];
        uint32_t polygon = qg_find_polygon(context, qg_lerp(e->from[0], e->from[1], 0.5),
                                           context->height / 2, e->candidate.from);
        if (polygon == QG_NONE) polygon = e->candidate.from;
        /* A link that a reviewer gave a kind outside the table is listed nowhere. */
        const uint32_t row = qg_row_of(context, e->candidate.link.kind);
        uint32_t unlisted = QG_NONE,
                 *first = row < context->move_count
                              ? &s->first_link[polygon * context->move_count + row]
                              : &unlisted;
        if (!QG_APPEND(context->arena, &s->next_link, *first) ||
            !QG_APPEND(context->arena, &s->to_link, HUGE_VALF))
            return false;
        *first = i;
    }
    return true;
}

/* ---- From one sample ---- */

/* Returns a direction's number, in order round the compass. */
static uint32_t direction_of(qg_point from, qg_point to) {
    const double x = to.x - from.x, z = to.z - from.z, turn = x / (fabs(x) + fabs(z));
    return (uint32_t)((z > 0 ? 1 + turn : 3 - turn) * DIRECTIONS / 4) % DIRECTIONS;
}

/* Returns the level unit vector at which a direction's number starts. */
static qg_point vector_of(uint32_t direction) {
    const double turn = direction * 4.0 / DIRECTIONS, x = turn < 2 ? turn - 1 : 3 - turn;
    return qg_direction((qg_point){0, 0, 0}, (qg_point){x, 0, (turn < 2 ? 1 : -1) * (1 - fabs(x))});
}

/* Takes a view on to step `last`. At each step the feet can be in any opening that overlaps the
 * heights that they had at the step before. */
static void extend_view(const ground_search *s, uint32_t direction, int32_t last) {
    const qg_link_context *context = s->context;
    view *v = &s->views[direction];
    const qg_point along = vector_of(direction);
    const int32_t highest =
        qg_height_units(context, s->source->at.y + qg_fmax(s->most.over, s->most.up));
    for (; v->count <= last; v->count++) {
        const qg_extent before = v->feet[v->count - 1];
        qg_extent feet = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT};
        qg_extent_list e =
            qg_blocked_near(context, qg_moved(s->source->at, along, v->count * s->view_stride));
        for (int32_t floor = -QG_HEIGHT_LIMIT;
             floor <= qg_min(before.high + context->foot_tolerance, highest); floor = e++->high)
            if (e->low >= before.low - context->foot_tolerance && e->low > floor)
                feet = (qg_extent){qg_min(feet.low, floor), qg_min(e->low, highest)};
        v->is_blocked = feet.low > feet.high;
        if (v->is_blocked) return;
        v->feet[v->count] = feet;
    }
}

/* A very rough test of whether any track can lead to a point. It rules out what is behind a tall
 * wall, under the floor or over the ceiling, by the views to either side of the point. */
static bool is_in_view(const ground_search *s, qg_point to, double distance) {
    const int32_t step = qg_min((int32_t)(distance / s->view_stride), VIEW_STEPS - 1),
                  y = qg_height_units(s->context, to.y);
    const int32_t error = s->context->config->height / 2;
    for (uint32_t first = direction_of(s->source->at, to), i = 0; i < 2; i++) {
        const uint32_t direction = (first + i) % DIRECTIONS;
        const view *v = &s->views[direction];
        if (v->count <= step && !v->is_blocked) extend_view(s, direction, step);
        /* The point may be just past the last step that has any floor above it. */
        if (v->count > step && y <= v->feet[step].high + error) {
            if (y >= v->feet[step].low - error) return true;
            if (v->count == step + 1 && !v->is_blocked && step + 1 < VIEW_STEPS)
                extend_view(s, direction, step + 1);
            if (v->count > step + 1 && y >= v->feet[step + 1].low - error) return true;
        }
    }
    return false;
}

/* Returns the distance by which a target is ranked and judged. A glide that would be more of a dive
 * counts as farther than it is, so it is made only where no flatter one does. */
static double distance_to(const ground_search *s, qg_point to) {
    const double distance = qg_plan_distance(s->source->at, to),
                 steep = qg_fmin(s->move->limits.ratio / 2, 1) * (s->source->at.y - to.y);
    return qg_fmax(distance, 3 * steep - 2 * distance);
}

static bool is_needed(const ground_search *s, uint32_t target) {
    return s->routes.to_sample[target] >
           good_enough(s, distance_to(s, s->samples.items[target].at));
}

/* Lists the samples that the move might reach, and that have no good route, nearest first. */
static bool list_targets(ground_search *s) {
    const qg_move_envelope most = s->move->envelope;
    const qg_point from = s->source->at;
    s->targets.count = 0;
    if (!QG_RESERVE(s->context->arena, &s->targets, s->in_reach.count)) return false;
    for (const uint32_t *i = s->in_reach.items; i != s->in_reach.items + s->in_reach.count; i++) {
        const qg_point to = s->samples.items[*i].at;
        if (to.y - from.y > most.up || from.y - to.y > most.down ||
            qg_plan_distance2(from, to) > most.farthest * most.farthest || !is_needed(s, *i))
            continue;

        s->targets.items[s->targets.count++] =
            qg_key((uint32_t)qg_round(qg_fmin(distance_to(s, to), 1e6)), *i);
    }
    const qg_arena_mark mark = qg_arena_get_mark(s->context->arena);
    const bool is_sorted = qg_sort(s->targets.items, s->targets.count, s->context->arena);
    qg_arena_rewind(s->context->arena, mark);
    return is_sorted;
}

/* True if the move can also be made after walking straight on for the spacing of the samples. It
 * is then left to a sample near there. */
static bool can_start_later(const ground_search *s, qg_point to) {
    const qg_link_context *context = s->context;
    const qg_point from = s->source->at;
    const double share = s->spacing / qg_plan_distance(from, to);
    uint32_t polygon = s->source->polygon;
    qg_point later = qg_lerp(from, to, share);
    if (share > 0.75 || qg_surface_walk(context->map, &polygon, from, later) < 1) return false;
    later.y = qg_height_in(context, polygon, later);
    double stopped = 0;
    return qg_may_be_clear(context, s->move, later, to, &stopped);
}

/* Returns whether the move to a sample is now provided for. */
static bool try_target(ground_search *s, const sample *target, qg_move_set moves) {
    const qg_point from = s->source->at, to = target->at;
    if (!qg_may_be_clear(s->context, s->move, from, to, &s->stopped[direction_of(from, to)]))
        return false;
    if (can_start_later(s, to)) return true;
    const uint32_t before = s->thinner->entries.count;
    const qg_proposal proposal =
        qg_proposal_between(from, s->source->polygon, to, target->polygon, moves);
    s->take(s->user, &proposal);
    return s->thinner->entries.count > before && index_links(s);
}

static void search_by_move(ground_search *s, uint32_t row, uint32_t walk_nodes) {
    s->move = &s->context->moves[row];
    s->farthest = s->move->envelope.farthest;
    for (uint32_t i = 0; i < s->in_reach.count; i++)
        s->routes.to_sample[s->in_reach.items[i]] = s->walks.to_sample[s->in_reach.items[i]];
    /* Most samples have nowhere to go, and need no flood over the links. */
    if (!list_targets(s) || s->targets.count == 0) return;
    memcpy(s->routes.to_portal, s->walks.to_portal, s->portal_count * sizeof(float));
    if (s->to_link.count > 0) memset(s->to_link.items, NO_ROUTE, s->to_link.count * sizeof(float));
    s->nodes.count = walk_nodes;
    for (uint32_t i = 0; i < walk_nodes; i++) take_links(s, s->nodes.items[i]);
    flood(s, walk_nodes, s->routes);
    for (uint32_t i = 0; i < s->targets.count && !s->context->arena->failed; i++) {
        const uint32_t index = qg_key_index(s->targets.items[i]);
        const sample *target = &s->samples.items[index];
        if (!is_needed(s, index) || !try_target(s, target, qg_both_ways(row))) continue;
        s->nodes.count = walk_nodes;
        start_flood(s, target->at, target->polygon, qg_plan_distance(s->source->at, target->at));
        flood(s, walk_nodes, s->routes);
    }
}

static void search_from(ground_search *s, const sample *source, double farthest) {
    const qg_link_context *context = s->context;
    qg_extent room;
    if (qg_rules_of(context->map, source->polygon) & QG_RULE_NO_TAKE_OFF ||
        !qg_standing_clearance(context, qg_blocked_near(context, source->at),
                               qg_height_units(context, source->at.y), &room))
        return;
    s->source = source;
    s->move = NULL;
    s->farthest = farthest;
    s->nodes.count = s->in_reach.count = 0;
    memset(s->stopped, 0, sizeof s->stopped);

    memset(s->walks.to_sample, NO_ROUTE, s->samples.count * sizeof(float));
    memset(s->walks.to_portal, NO_ROUTE, s->portal_count * sizeof(float));
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        s->views[i].count = 1;
        s->views[i].is_blocked = false;
        s->views[i].feet[0] = (qg_extent){room.low, qg_max(room.low, room.high)};
    }
    start_flood(s, source->at, source->polygon, 0);
    flood(s, 0, s->walks);
    if (!QG_RESERVE(context->arena, &s->in_reach, s->samples.count)) return;
    for (uint32_t i = 0; i < s->samples.count; i++) {
        const qg_point to = s->samples.items[i].at;
        const double distance2 = qg_plan_distance2(source->at, to), up = to.y - source->at.y;
        const double carries =
            qg_fmax(s->jump_reach, qg_fmin(s->glide_ratio * (s->most.over - up), farthest));
        if ((distance2 < 1) | (distance2 > carries * carries) | (up > s->most.up)) continue;
        const double distance = sqrt(distance2);
        if (s->walks.to_sample[i] > good_enough(s, distance) && is_in_view(s, to, distance))
            s->in_reach.items[s->in_reach.count++] = i;
    }
    const uint32_t walk_nodes = s->nodes.count;
    for (uint32_t row = 0; row < context->move_count && s->in_reach.count > 0; row++)
        if (context->long_moves & qg_move_set_of(row, false)) search_by_move(s, row, walk_nodes);
}

void qg_propose_from_open_ground(const qg_thinner *thinner, const qg_tile *tile,
                                 qg_proposal_taker *take, void *user) {
    const qg_link_context *context = thinner->context;
    if (!context->long_moves) return;
    const double squares =
        qg_clamp(qg_round(QG_TILE_CELLS / (SAMPLE_SPACING * context->height)), 1, 16);
    const double farthest = envelope_of(context, context->long_moves).farthest;
    ground_search s = {.context = context,
                       .thinner = thinner,
                       .take = take,
                       .user = user,
                       .spacing = QG_TILE_CELLS / squares};
    s.most = envelope_of(context, context->long_moves);
    s.view_stride = qg_fmax(2 * context->config->radius + 1, farthest / VIEW_STEPS);
    for (qg_move_set set = context->long_moves; set; set &= set - 1) {
        const qg_link_move *move = qg_first_move(context, set);
        s.glide_ratio = qg_fmax(s.glide_ratio, move->limits.ratio);
        if (move->limits.ratio == 0) s.jump_reach = qg_fmax(s.jump_reach, move->envelope.farthest);
    }
    if (!sample_mesh(&s, tile, farthest) || !index_links(&s)) return;
    /* The samples by edges go first, since their links often serve those behind them. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < s.samples.count && !context->arena->failed; i++) {
            const sample *source = &s.samples.items[i];
            if (qg_instance_of(context->map, source->polygon)->tile == tile &&
                (qg_plan_dot(source->out, source->out) > 0) == (pass == 0))
                search_from(&s, source, farthest);
        }
}
