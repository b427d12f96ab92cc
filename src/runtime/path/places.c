/* places.c: lists the places that are within a cost of a point. It runs the funnel search
 * (search.h) with no goal, which makes it Dijkstra's algorithm, until the cost limit stops it. Each
 * polygon is then left with a few nodes, and the cheapest of their funnels gives the cost of any
 * point in it. So a fine grid of places takes no more searching than a coarse one. */
#include <string.h>

#include "base/error.h"
#include "qinggong/tactics.h"
#include "runtime/mesh/surface.h"
#include "runtime/path/pathfinder.h"

#define MIN_SPACING 0.05f /* metres */

/* A grid point on an edge would belong to two polygons. So it is tested as if it lay this many
 * cells away, in a direction that no edge has. */
#define NUDGE_X 1e-6
#define NUDGE_Z 0.7182818284e-6

enum {
    PORTAL_ROUNDS = 4, /* of moving to the portal's point nearest a bend, and finding its bend */
    SPARE_PLACES = 256 /* the list is not cut back while it is shorter than this */
};

/* A place, with the cheapest way to it. */
typedef struct reached {
    qg_place place;
    double cost;
    uint32_t node;
} reached;

typedef struct place_list {
    const qg_search *search;
    qg_arena *scratch;
    size_t count, capacity; /* of all the places so far, and of those that the caller wants */
    QG_LIST(reached) found; /* the cheapest `capacity` of them, and perhaps more */
} place_list;

/* Returns the cheapest way to `p`, a point of polygon `id`. */
static reached cheapest_way(const qg_search *search, uint32_t id, qg_point p) {
    reached best = {.place = {p, id}};
    best.node = qg_cheapest_node(search, id, p, &best.cost);
    return best;
}

/* Sorts the places by cost, and drops all but the first `capacity`. */
static void keep_cheapest(place_list *list) {
    const uint32_t count = list->found.count;
    const uint32_t kept = count < list->capacity ? count : (uint32_t)list->capacity;
    const qg_arena_mark mark = qg_arena_get_mark(list->scratch);
    uint64_t *keys = QG_NEW(list->scratch, uint64_t, count);
    reached *sorted = QG_NEW(list->scratch, reached, kept);
    if (list->scratch->failed || count == 0) return;
    /* The bits of a float that is not negative sort as it does. */
    for (uint32_t i = 0; i < count; i++) {
        const float cost = (float)list->found.items[i].cost;
        uint32_t bits;
        memcpy(&bits, &cost, sizeof bits);
        keys[i] = qg_key(bits, i);
    }
    if (!qg_sort(keys, count, list->scratch)) return;
    for (uint32_t i = 0; i < kept; i++) sorted[i] = list->found.items[qg_key_index(keys[i])];
    memcpy(list->found.items, sorted, kept * sizeof *sorted);
    list->found.count = kept;
    qg_arena_rewind(list->scratch, mark);
}

/* Counts a place that is within the cost. The list is cut back from time to time, so that its
 * memory follows the caller's capacity and not the fineness of the grid. */
static void add(place_list *list, reached way) {
    if (way.cost > list->search->filter.max_cost) return;
    list->count++;
    if (list->capacity == 0 || !QG_APPEND(list->scratch, &list->found, way)) return;
    if (list->found.count >= SPARE_PLACES && list->found.count / 2 >= list->capacity)
        keep_cheapest(list);
}

/* Adds the cheapest point of a polygon. It is on a portal, square to the last bend of the way
 * there; or it is a landing, whose portal is a single point. */
static void add_cheapest_point(place_list *list, uint32_t id) {
    const qg_search *search = list->search;
    const qg_bend *bends = search->bends.items;
    reached best = {.cost = HUGE_VAL};
    for (uint32_t i = search->records[id].node; i != QG_NONE; i = search->nodes.items[i].next) {
        const qg_funnel funnel = search->nodes.items[i].funnel;
        const qg_point left = qg_bend_point(&bends[funnel.left]),
                       right = qg_bend_point(&bends[funnel.right]);
        uint32_t bend = funnel.apex;
        for (int round = 0; round < PORTAL_ROUNDS; round++) {
            const qg_point p =
                qg_lerp(left, right, qg_nearest_fraction(left, right, qg_bend_point(&bends[bend])));
            const reached way = cheapest_way(search, id, p);
            if (way.cost < best.cost) best = way;
            bend = qg_funnel_tangent(bends, funnel, p);
        }
    }
    add(list, best);
}

/* Adds the points of the grid that lie in a polygon. `spacing` is in cells. */
static void add_grid_points(place_list *list, uint32_t id, double spacing) {
    const qg_map *map = list->search->filter.access.map;
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_bounds bounds = qg_polygon_bounds(instance->tile, id - instance->first_id);
    const int64_t low_x = (int64_t)floor(bounds.low_x / spacing) - 1,
                  low_z = (int64_t)floor(bounds.low_z / spacing) - 1,
                  high_x = (int64_t)floor(bounds.high_x / spacing),
                  high_z = (int64_t)floor(bounds.high_z / spacing);
    for (int64_t z = low_z; z <= high_z; z++)
        for (int64_t x = low_x; x <= high_x; x++) {
            const qg_point p = {((double)x + 0.5) * spacing, 0, ((double)z + 0.5) * spacing};
            if (qg_polygon_contains(map, id, (qg_point){p.x + NUDGE_X, 0, p.z + NUDGE_Z}, 0))
                add(list, cheapest_way(list->search, id, p));
        }
}

/* Returns how many links the way to a node crosses. */
static uint32_t count_links(const qg_search *search, uint32_t node) {
    const qg_search_node *nodes = search->nodes.items;
    uint32_t links = 0;
    for (uint32_t i = node; nodes[i].landing != QG_NONE; i = nodes[i].parent)
        if (qg_came_by_transition(nodes, i))
            links += search->transitions.items[search->landings.items[nodes[i].landing].transition]
                         .link != 0;
    return links;
}

/* Reads the places out of a finished search, and returns how many there are. Check `scratch` for
 * failure. */
static size_t read_places(const qg_search *search, double spacing, qg_costed_spot *places,
                          size_t capacity, qg_arena *scratch) {
    const qg_map *map = search->filter.access.map;
    place_list list = {.search = search, .scratch = scratch, .capacity = capacity};
    qg_arena_reset(scratch);
    for (uint32_t i = 0; i < search->nodes.count && !scratch->failed; i++) {
        /* Each polygon is taken once, at the node that heads its list. */
        const uint32_t id = search->nodes.items[i].polygon;
        if (search->records[id].node != i || !qg_is_open(&search->filter.access, id)) continue;
        if (spacing > 0)
            add_grid_points(&list, id, spacing);
        else
            add_cheapest_point(&list, id);
    }
    keep_cheapest(&list);
    for (uint32_t i = 0; i < list.found.count && !scratch->failed; i++) {
        const reached *way = &list.found.items[i];
        places[i] =
            (qg_costed_spot){qg_spot_of(map, way->place), (float)(way->cost * map->scale.cell),
                             count_links(search, way->node)};
    }
    return list.count;
}

qg_status qg_places_within(qg_query *query, qg_spot start, float max_cost, float spacing,
                           const qg_filter *filter, qg_costed_spot *places, size_t capacity,
                           size_t *count, qg_error *err) {
    if (!count || (!places && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "places or count is NULL");
    *count = 0;
    if (!(max_cost >= 0 && isfinite(max_cost)))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "max_cost is %g; need finite and >= 0",
                       (double)max_cost);
    if (spacing != 0 && !(spacing >= MIN_SPACING && isfinite(spacing)))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "spacing is %g m; need 0, or finite and >= %g",
                       (double)spacing, (double)MIN_SPACING);
    qg_access access;
    qg_status status = qg_begin_call(query, start.position, "start", filter, &access, err);
    if (status != QG_OK) return status;
    const qg_place from = qg_place_of(&access, start);
    if (from.id == QG_NONE) return QG_OK;
    const double cell = access.map->scale.cell;
    status = qg_search_outward(query, from, (double)max_cost / cell, filter, err);
    if (status != QG_OK) return status;
    qg_arena *scratch = &query->pathfinder->plan.graph.scratch;
    const size_t found = read_places(&query->pathfinder->search, qg_decimal_value(spacing) / cell,
                                     places, capacity, scratch);
    if (scratch->failed) return qg_query_out_of_memory(query, err);
    *count = found;
    return QG_OK;
}
