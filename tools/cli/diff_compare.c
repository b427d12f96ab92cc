/* diff_compare.c finds what one mesh has and another lacks. A small change to a level can cut the
 * floor into quite different polygons, so it compares surfaces, not polygons. From each triangle of
 * one mesh it subtracts every triangle of the other that lies within a step of it in height:
 *
 *     +---------+        +----+              +----+
 *     |   old   |   -    |new |      =       |gone|       What is subtracted is floor that stayed,
 *     +---------+        +----+              +----+       and is lost if it is no longer reached.
 *
 * The part to subtract is bounded by five planes: the other triangle's three sides, and its surface
 * raised and lowered by a step. Each is one pass of Sutherland and Hodgman's clipping (1974). The
 * comparison runs once in each direction. */
#include "diff.h"
#include "import/arrays.h"
#include "report.h"
#include "trip.h"

#include <string.h>

#define LEAST_PIECE 1e-7  /* square metres; a smaller piece is rounding error */
#define LEAST_CHANGE 5e-3 /* square metres; a smaller total would be printed as 0.00 */

/* ---- Floor ---- */

/* A triangle gains at most one corner from each plane; the rest is room for rounding. */
enum { PLANE_COUNT = 5, MAX_OUTLINE = 16 };

typedef struct outline {
    vector corners[MAX_OUTLINE];
    size_t count;
} outline;

/* It keeps the points p for which dot(normal, p - origin) >= 0. */
typedef struct half_space {
    vector origin, normal;
} half_space;

static void add_corner(outline *shape, vector corner) {
    if (shape->count < MAX_OUTLINE) shape->corners[shape->count++] = corner;
}

/* Cuts `shape` down to its part in `space`, and returns the rest. */
static outline split_off(outline *shape, half_space space) {
    outline inside = {.count = 0}, outside = {.count = 0};
    for (size_t i = 0; i < shape->count; i++) {
        const vector a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        const double at_a = dot(space.normal, minus(a, space.origin));
        const double at_b = dot(space.normal, minus(b, space.origin));
        add_corner(at_a >= 0 ? &inside : &outside, a);
        if ((at_a >= 0) == (at_b >= 0)) continue;
        const vector crossing = lerp(a, b, at_a / (at_a - at_b));
        add_corner(&inside, crossing);
        add_corner(&outside, crossing);
    }
    *shape = inside;
    return outside;
}

/* Adds an outline's triangles to a growing array, unless `pieces` is NULL. Returns their count. */
static size_t add_outline(const outline *shape, floor_piece **pieces) {
    size_t count = 0;
    for (size_t i = 2; i < shape->count; i++) {
        const floor_piece piece = {{shape->corners[0], shape->corners[i - 1], shape->corners[i]}};
        if (piece_area(&piece) < LEAST_PIECE) continue;
        if (pieces) arrput(*pieces, piece);
        count++;
    }
    return count;
}

/* Finds the half-spaces that together bound all within `step` above or below a piece. */
static void bounding_planes(const floor_piece *piece, double step, half_space planes[PLANE_COUNT]) {
    const vector *c = piece->corners;
    const vector normal = cross(minus(c[1], c[0]), minus(c[2], c[0]));
    const vector up = {0, normal.y > 0 ? 1 : -1, 0}, upward = times(normal, up.y);
    for (size_t i = 0; i < 3; i++)
        planes[i] = (half_space){c[i], cross(up, minus(c[(i + 1) % 3], c[i]))};
    planes[3] = (half_space){plus(c[0], (vector){0, -step, 0}), upward};
    planes[4] = (half_space){plus(c[0], (vector){0, step, 0}), times(upward, -1)};
}

/* Takes what `cutter` covers out of `*pieces`, and adds it to `*covered` unless that is NULL. */
static void subtract(floor_piece **pieces, const floor_piece *cutter, double step,
                     floor_piece **covered) {
    if (piece_area(cutter) < LEAST_PIECE) return;
    half_space planes[PLANE_COUNT];
    bounding_planes(cutter, step, planes);
    const box near = box_expanded(piece_bounds(cutter), (vector){0, step, 0});
    /* It runs backward, so that it never meets the pieces that it appends. */
    for (size_t i = arrlenu(*pieces); i-- > 0;) {
        const vector *c = (*pieces)[i].corners;
        const box overlap = box_intersection(near, piece_bounds(&(*pieces)[i]));
        if (box_is_empty(&overlap)) continue;
        outline common = {{c[0], c[1], c[2]}, 3}, rest[PLANE_COUNT];
        for (size_t p = 0; p < PLANE_COUNT; p++) rest[p] = split_off(&common, planes[p]);
        if (add_outline(&common, covered) == 0) continue;
        arrdelswap(*pieces, i);
        for (size_t p = 0; p < PLANE_COUNT; p++) add_outline(&rest[p], pieces);
    }
}

/* The polygons of `side` that come near some pieces, in a growing array that is used again. */
static int polygons_near(const diff_side *side, floor_piece *pieces, double step,
                         qg_polygon_id **ids) {
    box bounds = box_empty();
    for (size_t i = 0; i < 3 * arrlenu(pieces); i++) box_add(&bounds, pieces[i / 3].corners[i % 3]);
    bounds = box_expanded(bounds, (vector){0, step, 0});
    for (size_t count = arrcap(*ids), capacity = 0;;) {
        arrsetlen(*ids, count);
        capacity = count;
        qg_error error;
        if (qg_polygons_in_box(side->nav.query, point_of(bounds.low), point_of(bounds.high), NULL,
                               *ids, capacity, &count, &error) != QG_OK)
            return fail("%s: %s", side->nav.file, error.message);
        if (count > capacity) continue;
        arrsetlen(*ids, count);
        return EXIT_DONE;
    }
}

static void add_pieces(floor_piece **to, floor_piece *pieces) {
    for (size_t i = 0; i < arrlenu(pieces); i++) arrput(*to, pieces[i]);
}

static bool same_pieces(floor_piece *a, floor_piece *b) {
    if (arrlenu(a) != arrlenu(b)) return false;
    for (size_t i = 0; i < 3 * arrlenu(a); i++) {
        const vector gap = minus(a[i / 3].corners[i % 3], b[i / 3].corners[i % 3]);
        if (dot(gap, gap) > 0) return false;
    }
    return true;
}

/* Most polygons do not change. Returns the other mesh's copy of this surface, or 0. */
static qg_polygon_id find_identical(const diff_side *other, floor_piece *surface) {
    qg_spot ground = {0};
    floor_piece *identical = NULL;
    (void)qg_ground_at(other->nav.query, point_of(piece_centre(surface)), NULL, &ground, NULL);
    add_polygon_pieces(other->nav.world, ground.polygon, &identical);
    const bool is_same = same_pieces(surface, identical);
    arrfree(identical);
    return is_same ? ground.polygon : 0;
}

/* Adds to `side` the parts of one of its polygons that the other mesh lacks, or cannot reach. */
static int compare_polygon(diff_side *side, qg_polygon_id id, const diff_side *other, double step) {
    const bool is_reached = set_has(&side->reached, id);
    floor_piece *rest = NULL, **lost = &side->reachable.pieces;
    qg_polygon_id *near = NULL;
    add_polygon_pieces(side->nav.world, id, &rest);
    if (!rest) return EXIT_DONE;
    const qg_polygon_id identical = find_identical(other, rest);
    const int status = identical ? EXIT_DONE : polygons_near(other, rest, step, &near);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(near); i++) {
        const bool is_cut_off = is_reached && !set_has(&other->reached, near[i]);
        floor_piece *cutters = NULL;
        add_polygon_pieces(other->nav.world, near[i], &cutters);
        for (size_t c = 0; c < arrlenu(cutters); c++)
            subtract(&rest, &cutters[c], step, is_cut_off ? lost : NULL);
        arrfree(cutters);
    }
    if (!identical) add_pieces(&side->floor.pieces, rest);
    if (is_reached && !set_has(&other->reached, identical)) add_pieces(lost, rest);
    arrfree(near);
    arrfree(rest);
    return status;
}

static void sum_up(floor_change *change, double least_area) {
    for (size_t i = 0; i < arrlenu(change->pieces); i++)
        change->area += piece_area(&change->pieces[i]);
    if (change->area < LEAST_CHANGE) arrfree(change->pieces);
    change->patches = patches_of(change->pieces, least_area);
}

/* ---- Links ----
 * A link has stayed if the other mesh has one of the same move whose take-off and landing edges
 * pass near its own two middles. So a wide link that is now two narrow ones is no change. */

typedef struct link_edges {
    const char *move;
    vector take_off[2], landing[2]; /* the west end of the take-off is first */
} link_edges;

static int compare_take_offs(const void *a, const void *b) {
    const double first = ((const link_edges *)a)->take_off[0].x;
    const double second = ((const link_edges *)b)->take_off[0].x;
    return (first > second) - (first < second);
}

/* Returns a mesh's links from west to east, and how far in x the widest take-off extends. */
static link_edges *sorted_links(const navigation *nav, double *widest) {
    link_edges *links = NULL;
    for (qg_link_id id = 0; (id = qg_next_link(nav->world, id));) {
        qg_crossing sides[2] = {QG_CROSSING_INIT, QG_CROSSING_INIT};
        qg_link_crossing(nav->world, id, 0, &sides[0]);
        qg_link_crossing(nav->world, id, 1, &sides[1]);
        const size_t west = sides[1].from.x < sides[0].from.x;
        const link_edges link = {qg_mesh_move_name(nav->mesh, sides[0].move),
                                 {vector_of(sides[west].from), vector_of(sides[!west].from)},
                                 {vector_of(sides[0].to), vector_of(sides[1].to)}};
        *widest = fmax(*widest, link.take_off[1].x - link.take_off[0].x);
        arrput(links, link);
    }
    if (links) qsort(links, arrlenu(links), sizeof *links, compare_take_offs);
    return links;
}

static double distance_to_edge(qg_vec3 point, const vector edge[2]) {
    const vector along = minus(edge[1], edge[0]), offset = minus(vector_of(point), edge[0]);
    const double share = dot(along, along) > 0 ? dot(offset, along) / dot(along, along) : 0;
    return length_of(minus(offset, times(along, clamp(share, 0, 1))));
}

/* Returns the index of the first of some sorted links whose take-off starts at or east of `x`. */
static size_t first_link_from(link_edges *links, double x) {
    size_t first = 0;
    for (size_t end = arrlenu(links); first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (links[middle].take_off[0].x < x)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void compare_links(diff_side *side, const diff_side *other) {
    const double near = 2 * (side->nav.settings.radius + side->nav.settings.cell_size);
    double widest = 0;
    link_edges *others = sorted_links(&other->nav, &widest);
    const size_t count = arrlenu(others);
    for (qg_link_id id = 0; (id = qg_next_link(side->nav.world, id));) {
        qg_crossing link = QG_CROSSING_INIT;
        qg_link_crossing(side->nav.world, id, 0.5f, &link);
        size_t i = first_link_from(others, link.from.x - near - widest);
        bool has_stayed = false;
        for (; !has_stayed && i < count && others[i].take_off[0].x <= link.from.x + near; i++)
            has_stayed = distance_to_edge(link.from, others[i].take_off) <= near &&
                         distance_to_edge(link.to, others[i].landing) <= near &&
                         strcmp(others[i].move, qg_mesh_move_name(side->nav.mesh, link.move)) == 0;
        if (!has_stayed) arrput(side->links, link);
    }
    arrfree(others);
}

/* ---- The start, and where ways end ---- */

/* Two surfaces whose heights differ by no more than this are taken to be the same floor. */
static float height_tolerance(const diff_side *side) {
    return fmaxf(side->nav.settings.step, 2 * side->nav.settings.cell_height);
}

/* The floor that is at `point`, to within a cell and a step; or none. */
static qg_spot floor_at(const diff_side *side, vector point) {
    qg_filter filter = side->filter;
    filter.snap_reach = side->nav.settings.cell_size;
    filter.snap_rise = height_tolerance(side);
    qg_spot spot = {0};
    (void)qg_nearest_point(side->nav.query, point_of(point), &filter, &spot, NULL);
    return spot;
}

/* Follows the old path to `goal` backward, a cell at a time, to the last point that can still be
 * reached. That is at the door which was shut, while the point nearest the goal may be anywhere. */
static way_end find_way_end(const mesh_diff *diff, qg_vec3 goal) {
    const diff_side *before = &diff->before, *after = &diff->after;
    qg_filter filter = before->filter;
    filter.options |= QG_FOLLOW_GROUND;
    filter.max_cost = filter.goal_radius = 0;
    trip_result trip;
    (void)trip_search(&before->nav, (trip_ends){before->start.position, goal}, &filter, &trip);
    for (size_t end = trip.path.point_count; end-- > 1;) {
        const vector a = vector_of(trip.path.points[end - 1]), b = vector_of(trip.path.points[end]);
        const qg_move move = trip.path.moves[end - 1];
        const double cells = length_of(minus(b, a)) / after->nav.settings.cell_size;
        const size_t steps = move == QG_MOVE_WALK ? (size_t)cells + 1 : 1;
        for (size_t i = steps; i-- > 0;) {
            const qg_spot spot = floor_at(after, lerp(a, b, (double)i / (double)steps));
            if (set_has(&after->reached, spot.polygon))
                return (way_end){true, spot.position, qg_mesh_move_name(before->nav.mesh, move)};
        }
    }
    return (way_end){.is_known = false};
}

/* A point that both meshes have floor at, on the largest of the old islands that has one. */
static start_option choose_start(const mesh_diff *diff) {
    typedef struct island_tally {
        double area, best_piece;
        vector at;
    } island_tally;
    island_tally *islands = NULL, best = {0};
    const qg_world *world = diff->before.nav.world;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(world, id));) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        floor_piece *pieces = NULL;
        qg_polygon_get_info(world, id, &polygon);
        add_polygon_pieces(world, id, &pieces);
        while (arrlenu(islands) <= polygon.island) arrput(islands, (island_tally){0});
        island_tally *island = &islands[polygon.island];
        for (size_t i = 0; i < arrlenu(pieces); i++) {
            const double area = piece_area(&pieces[i]);
            const vector centre = piece_centre(&pieces[i]);
            island->area += area;
            if (area > island->best_piece && floor_at(&diff->before, centre).polygon &&
                floor_at(&diff->after, centre).polygon)
                *island = (island_tally){island->area, area, centre};
        }
        if (island->best_piece > 0 && island->area > best.area) best = *island;
        arrfree(pieces);
    }
    arrfree(islands);
    return (start_option){best.area > 0, point_of(best.at)};
}

static int find_reached(diff_side *side, qg_vec3 from) {
    qg_error error;
    if (qg_nearest_point(side->nav.query, from, &side->filter, &side->start, &error) != QG_OK)
        return fail("%s: %s", side->nav.file, error.message);
    return reach_find(&side->nav, &side->filter, side->start, QG_THERE, &side->reached);
}

static int compare_side(diff_side *side, const diff_side *other, double step, double least_area) {
    int status = EXIT_DONE;
    for (qg_polygon_id id = 0; status == EXIT_DONE && (id = qg_next_polygon(side->nav.world, id));)
        status = compare_polygon(side, id, other, step);
    sum_up(&side->floor, least_area);
    sum_up(&side->reachable, least_area);
    compare_links(side, other);
    return status;
}

int diff_compare(mesh_diff *diff, start_option from, double least_area) {
    diff_side *before = &diff->before, *after = &diff->after;
    if (!from.is_given) from = choose_start(diff);
    if (!from.is_given)
        return fail("%s and %s have no floor in common to start from; give --from X Y Z",
                    before->nav.file, after->nav.file);
    diff->from = from.at;
    int status = find_reached(before, from.at);
    if (status == EXIT_DONE) status = find_reached(after, from.at);
    if (status == EXIT_DONE && !before->start.polygon && !after->start.polygon)
        return fail("--from %s is nowhere near the floor of %s or %s", format_point(from.at).text,
                    before->nav.file, after->nav.file);
    const double step = height_tolerance(before);
    if (status == EXIT_DONE) status = compare_side(before, after, step, least_area);
    if (status == EXIT_DONE) status = compare_side(after, before, step, least_area);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(before->reachable.patches); i++)
        arrput(diff->way_ends, find_way_end(diff, before->reachable.patches[i].at));
    return status;
}

static bool side_is_empty(const diff_side *side) {
    return !side->floor.pieces && !side->reachable.pieces && !side->links;
}

bool diff_is_empty(const mesh_diff *diff) {
    return side_is_empty(&diff->before) && side_is_empty(&diff->after);
}

static void side_free(diff_side *side) {
    arrfree(side->floor.pieces);
    arrfree(side->floor.patches);
    arrfree(side->reachable.pieces);
    arrfree(side->reachable.patches);
    arrfree(side->links);
    free(side->reached.ids);
    navigation_close(&side->nav);
}

void diff_free(mesh_diff *diff) {
    side_free(&diff->before);
    side_free(&diff->after);
    arrfree(diff->way_ends);
}
