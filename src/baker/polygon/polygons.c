/* polygons.c: cuts each region into convex polygons. The region is triangulated, with its
 * outlines as constrained edges. Then each diagonal is removed if the polygons on its two sides
 * make a convex one (Hertel and Mehlhorn 1983).
 *
 * A Delaunay triangulation has few slivers to start from, and needs no special case for holes or
 * for outlines that touch. Long diagonals are removed first, so the ones that stay are short.
 *
 * A diagonal that stays is often needed at only one of its ends. The other end is then moved, if
 * there is a corner at which it makes a second diagonal needless. */
#include "baker/polygon/polygons.h"

#include "baker/polygon/delaunay.h"
#include "base/error.h"
#include "base/sort.h"

/* A half-edge's place in its polygon. */
typedef struct polygon_edge {
    uint32_t next, before;
    uint32_t polygon; /* QG_NONE until the polygons are numbered */
    bool inside;      /* in the region, and not removed */
} polygon_edge;

typedef struct polygon_builder {
    const qg_outlines *outlines;
    qg_polygons *out;
    qg_arena *arena;
    qg_delaunay mesh;
    uint32_t *point_of;   /* by outline vertex */
    uint32_t *edge_of;    /* by outline vertex: its half-edge */
    uint32_t *polygon_of; /* by outline vertex: the polygon that has its edge */
    uint32_t *vertex_of;  /* by corner: the outline vertex whose edge it starts, or QG_NONE */
    polygon_edge *polygon_edges; /* by half-edge of the current region */
} polygon_builder;

/* Triangulates a region's outlines inside a square frame that is larger than the tile. Each
 * outline edge is tagged with its vertex. */
static bool triangulate(polygon_builder *c, uint32_t region) {
    static const uint32_t frame[4] = {0, 1, 2, 3};
    const int32_t low = -QG_TILE_FINE, high = 2 * QG_TILE_FINE;
    const qg_fixed corners[4] = {{low, 0, low}, {low, 0, high}, {high, 0, high}, {high, 0, low}};
    const qg_outline_vertex *vertices = c->outlines->vertices;
    const uint32_t first = c->outlines->first[region], end = c->outlines->first[region + 1];
    qg_delaunay_clear(&c->mesh);
    for (int k = 0; k < 4; k++) (void)qg_delaunay_add(&c->mesh, corners[k]);
    if (c->arena->failed || !qg_delaunay_start(&c->mesh, frame, 4)) return false;
    for (uint32_t v = first, near = 0; v < end; v++) {
        c->point_of[v] =
            qg_delaunay_insert(&c->mesh, (qg_fixed){vertices[v].x, 0, vertices[v].z}, near);
        if (c->point_of[v] == QG_NONE) return false;
        near = c->mesh.leaving.items[c->point_of[v]] / 3;
    }
    for (uint32_t v = first; v < end; v++)
        if (!qg_delaunay_constrain(&c->mesh, c->point_of[v], c->point_of[vertices[v].next], v))
            return false;
    return true;
}

static bool is_diagonal(const polygon_builder *c, uint32_t e) {
    return c->mesh.edges.items[e].tag == QG_NONE;
}

/* Marks the triangles of the region by a flood fill. One on the left of an outline's edge is
 * inside, and so is all that it reaches across diagonals. Returns false if the fill reaches the
 * frame, or memory runs out. */
static bool find_inside(polygon_builder *c) {
    const qg_half_edge *h = c->mesh.edges.items;
    uint32_t *stack = QG_NEW(c->arena, uint32_t, c->mesh.edges.count), depth = 0;
    if (!stack) return false;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++)
        c->polygon_edges[e] = (polygon_edge){qg_edge_next(e), qg_edge_before(e), QG_NONE, false};
    for (uint32_t seed = 0; seed < c->mesh.edges.count; seed++) {
        if (is_diagonal(c, seed)) continue;
        c->edge_of[h[seed].tag] = seed;
        for (stack[depth++] = seed; depth > 0;) {
            const uint32_t t = stack[--depth] / 3;
            for (uint32_t e = 3 * t; e < 3 * t + 3 && !c->polygon_edges[e].inside; e++) {
                c->polygon_edges[e].inside = true;
                if (!is_diagonal(c, e)) continue;
                if (h[e].twin == QG_NONE) return false; /* the outline has a leak */
                if (!c->polygon_edges[h[e].twin].inside) stack[depth++] = h[e].twin;
            }
        }
    }
    return true;
}

/* True if removing a diagonal leaves a convex corner where its half `e` starts. */
static bool stays_convex(const polygon_builder *c, uint32_t e) {
    const uint32_t after = c->polygon_edges[c->mesh.edges.items[e].twin].next;
    return qg_fixed_signed_area2(qg_edge_start(&c->mesh, c->polygon_edges[e].before),
                                 qg_edge_start(&c->mesh, e),
                                 qg_edge_start(&c->mesh, c->polygon_edges[after].next)) >= 0;
}

static uint32_t count_corners(const polygon_builder *c, uint32_t start) {
    uint32_t count = 1;
    for (uint32_t e = start; (e = c->polygon_edges[e].next) != start;) count++;
    return count;
}

static void connect(polygon_builder *c, uint32_t e, uint32_t next) {
    c->polygon_edges[e].next = next;
    c->polygon_edges[next].before = e;
}

/* Splices the loops of half-edges on the two sides of a diagonal into one. */
static void take_out(polygon_builder *c, uint32_t e) {
    const polygon_edge a = c->polygon_edges[e], b = c->polygon_edges[c->mesh.edges.items[e].twin];
    connect(c, a.before, b.next);
    connect(c, b.before, a.next);
}

/* Puts a diagonal that was taken out back in, from the start of `from` to the start of `to`. */
static void put_in(polygon_builder *c, uint32_t e, uint32_t from, uint32_t to) {
    const uint32_t twin = c->mesh.edges.items[e].twin;
    c->mesh.edges.items[twin].from = c->mesh.edges.items[to].from;
    connect(c, c->polygon_edges[from].before, e);
    connect(c, c->polygon_edges[to].before, twin);
    connect(c, e, to);
    connect(c, twin, from);
}

/* Merges the polygons on both sides of an edge, if it is a diagonal and the result is convex and
 * has no more than QG_MAX_CORNERS corners. Returns whether it did. */
static bool try_remove(polygon_builder *c, uint32_t e) {
    const uint32_t twin = c->mesh.edges.items[e].twin;
    if (!is_diagonal(c, e) || !stays_convex(c, e) || !stays_convex(c, twin) ||
        count_corners(c, e) + count_corners(c, twin) - 2 > QG_MAX_CORNERS)
        return false;
    take_out(c, e);
    c->polygon_edges[e].inside = c->polygon_edges[twin].inside = false;
    return true;
}

/* Moves the far end of a diagonal that is needed only where its half `e` starts, if that lets
 * another diagonal be removed. */
static void try_move(polygon_builder *c, uint32_t e) {
    const polygon_edge *edges = c->polygon_edges;
    const uint32_t twin = c->mesh.edges.items[e].twin, was = edges[e].next;
    const uint32_t into = edges[e].before, from = edges[twin].next;
    const qg_fixed before = qg_edge_start(&c->mesh, into), corner = qg_edge_start(&c->mesh, e),
                   after = qg_edge_start(&c->mesh, edges[from].next);
    take_out(c, e);
    for (uint32_t to = edges[edges[from].next].next; to != into; to = edges[to].next) {
        const uint32_t last = edges[to].before;
        const qg_fixed end = qg_edge_start(&c->mesh, to);
        /* Both new polygons must be convex at the corner, and have some area. */
        if (to == was || qg_fixed_signed_area2(before, corner, end) < 0 ||
            qg_fixed_signed_area2(end, corner, after) < 0 ||
            qg_fixed_signed_area2(corner, end, qg_edge_start(&c->mesh, edges[to].next)) <= 0 ||
            qg_fixed_signed_area2(qg_edge_start(&c->mesh, last), end, corner) <= 0)
            continue;
        put_in(c, e, from, to);
        if (count_corners(c, e) <= QG_MAX_CORNERS && count_corners(c, twin) <= QG_MAX_CORNERS &&
            (try_remove(c, to) || try_remove(c, last) || try_remove(c, into) ||
             try_remove(c, from)))
            return;
        take_out(c, e);
    }
    put_in(c, e, from, was);
}

/* Tries to remove each diagonal once, longest first, and then to move those that are left. */
static bool merge(polygon_builder *c) {
    const uint32_t count = c->mesh.edges.count;
    uint64_t *diagonals = QG_NEW(c->arena, uint64_t, count);
    if (!diagonals) return false;
    uint32_t found = 0;
    for (uint32_t e = 0; e < count; e++) {
        if (!c->polygon_edges[e].inside || !is_diagonal(c, e) || c->mesh.edges.items[e].twin < e)
            continue;
        const qg_fixed a = qg_edge_start(&c->mesh, e), b = qg_edge_start(&c->mesh, qg_edge_next(e));
        diagonals[found++] = qg_key(
            INT32_MAX - (uint32_t)((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z)), e);
    }
    if (!qg_sort(diagonals, found, c->arena)) return false;
    for (uint32_t i = 0; i < found; i++) (void)try_remove(c, qg_key_index(diagonals[i]));
    for (uint32_t i = 0; i < found; i++) {
        const uint32_t e = qg_key_index(diagonals[i]), twin = c->mesh.edges.items[e].twin;
        if (!c->polygon_edges[e].inside) continue;
        const bool is_needed[2] = {!stays_convex(c, e), !stays_convex(c, twin)};
        if (is_needed[0] != is_needed[1]) try_move(c, is_needed[0] ? e : twin);
        if (!is_needed[0] && !is_needed[1]) (void)try_remove(c, e);
    }
    return true;
}

/* Returns the outline vertex at the start of a half-edge. Two can share a point, so we turn about
 * the point, inside the region, until we meet the outline. */
static uint32_t vertex_at(const polygon_builder *c, uint32_t e) {
    while (is_diagonal(c, e)) e = c->polygon_edges[c->mesh.edges.items[e].twin].next;
    return c->mesh.edges.items[e].tag;
}

/* Appends a corner to the draft's last polygon. Its edge is that of `vertex` if `across` is
 * QG_NONE, and otherwise a diagonal with that polygon across it. */
static void write_corner(polygon_builder *c, uint32_t vertex, uint32_t across) {
    qg_tile_draft *draft = &c->out->draft;
    const qg_outline_vertex v = c->outlines->vertices[vertex];
    const uint32_t corner = draft->first_corner[draft->polygon_count]++;
    draft->corner_x[corner] = (uint16_t)(v.x * QG_FINE_SUBCELLS);
    draft->corner_z[corner] = (uint16_t)(v.z * QG_FINE_SUBCELLS);
    draft->corner_y[corner] = v.y;
    c->out->corner_cells[corner] = v.own_cell;
    draft->across[corner] = across == QG_NONE ? v.across : across;
    c->vertex_of[corner] = across == QG_NONE ? vertex : QG_NONE;
    if (across == QG_NONE) c->polygon_of[vertex] = draft->polygon_count - 1;
}

static void start_polygon(polygon_builder *c, uint32_t region, qg_attributes attributes) {
    qg_tile_draft *draft = &c->out->draft;
    const uint32_t polygon = draft->polygon_count++;
    draft->attributes[polygon] = attributes;
    draft->first_corner[polygon + 1] = draft->first_corner[polygon];
    c->out->region[polygon] = region;
}

/* Gives the next number to the polygon that has a half-edge, unless it has one already. */
static void number_polygon(polygon_builder *c, uint32_t start, qg_index_list *starts) {
    polygon_edge *edges = c->polygon_edges;
    if (!edges[start].inside || edges[start].polygon != QG_NONE) return;
    for (uint32_t e = start; edges[e].polygon == QG_NONE; e = edges[e].next)
        edges[e].polygon = c->out->draft.polygon_count + starts->count;
    starts->items[starts->count++] = start;
}

/* Polygons are numbered along the outlines, so the order of a tile's pieces does not depend on the
 * triangulation. Returns false if memory runs out. */
static bool write_polygons(polygon_builder *c, uint32_t region, qg_attributes attributes) {
    const qg_half_edge *h = c->mesh.edges.items;
    qg_index_list starts = {.items = QG_NEW(c->arena, uint32_t, c->mesh.edges.count / 3)};
    if (!starts.items) return false;
    /* Number all the polygons before writing any, because each names those across its edges. */
    for (uint32_t v = c->outlines->first[region]; v < c->outlines->first[region + 1]; v++)
        number_polygon(c, c->edge_of[v], &starts);
    for (uint32_t e = 0; e < c->mesh.edges.count; e++) number_polygon(c, e, &starts);
    for (uint32_t i = 0; i < starts.count; i++) {
        start_polygon(c, region, attributes);
        uint32_t e = starts.items[i];
        do {
            write_corner(c, vertex_at(c, e),
                         is_diagonal(c, e) ? c->polygon_edges[h[e].twin].polygon : QG_NONE);
            e = c->polygon_edges[e].next;
        } while (e != starts.items[i]);
    }
    return true;
}

/* Returns true if a region is one polygon as it is. A hole has corners that turn right. */
static bool is_convex(const qg_outlines *outlines, uint32_t region) {
    const qg_outline_vertex *vertices = outlines->vertices;
    const uint32_t first = outlines->first[region], end = outlines->first[region + 1];
    if (end - first > QG_MAX_CORNERS) return false;
    for (uint32_t v = first; v < end; v++) {
        const qg_outline_vertex a = vertices[v], b = vertices[a.next], c = vertices[b.next];
        if (a.next != (v + 1 < end ? v + 1 : first) ||
            (b.z - a.z) * (c.x - a.x) < (b.x - a.x) * (c.z - a.z))
            return false;
    }
    return true;
}

static bool build_region(polygon_builder *c, uint32_t region, qg_attributes attributes) {
    if (is_convex(c->outlines, region)) {
        start_polygon(c, region, attributes);
        for (uint32_t v = c->outlines->first[region]; v < c->outlines->first[region + 1]; v++)
            write_corner(c, v, QG_NONE);
        return true;
    }
    if (!triangulate(c, region)) return false;
    const qg_arena_mark mark = qg_arena_get_mark(c->arena);
    c->polygon_edges = QG_NEW(c->arena, polygon_edge, c->mesh.edges.count);
    if (c->arena->failed || !find_inside(c) || !merge(c) || !write_polygons(c, region, attributes))
        return false;
    qg_arena_rewind(c->arena, mark);
    return true;
}

qg_status qg_polygons_build(const qg_floor *floor, const qg_regions *regions,
                            const qg_outlines *outlines, qg_polygons *out, qg_arena *arena,
                            qg_error *err) {
    /* Outlines of n vertices enclose fewer than 2n triangles, since a hole has at least three. */
    const size_t vertices = outlines->first[regions->count], most = 2 * vertices;
    polygon_builder c = {
        .outlines = outlines, .out = out, .arena = arena, .mesh = {.arena = arena}};
    qg_tile_draft *draft = &out->draft;
    draft->polygon_count = 0;
    draft->first_corner = QG_ZEROS(arena, uint32_t, most + 1);
    draft->attributes = QG_NEW(arena, qg_attributes, most);
    draft->corner_x = QG_NEW(arena, uint16_t, 3 * most);
    draft->corner_z = QG_NEW(arena, uint16_t, 3 * most);
    draft->corner_y = QG_NEW(arena, int32_t, 3 * most);
    draft->across = QG_NEW(arena, uint32_t, 3 * most);
    out->region = QG_NEW(arena, uint32_t, most);
    out->corner_cells = QG_NEW(arena, qg_corner_cell, 3 * most);
    c.vertex_of = QG_NEW(arena, uint32_t, 3 * most);
    c.point_of = QG_NEW(arena, uint32_t, vertices);
    c.edge_of = QG_NEW(arena, uint32_t, vertices);
    c.polygon_of = QG_NEW(arena, uint32_t, vertices);
    for (uint32_t r = 0; r < regions->count && !arena->failed; r++)
        if (!build_region(&c, r, floor->attribute_sets.items[regions->regions[r].attributes]) &&
            !arena->failed)
            return QG_FAIL(err, QG_ERR_BUG, "polygons: the outline of region %u crosses itself", r);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    /* An edge between two regions still names its twin vertex. Now it can name that one's
     * polygon. */
    for (uint32_t corner = 0; corner < draft->first_corner[draft->polygon_count]; corner++)
        if (c.vertex_of[corner] != QG_NONE && draft->across[corner] < QG_SEAM)
            draft->across[corner] = c.polygon_of[draft->across[corner]];
    return QG_OK;
}

qg_status qg_polygons_validate(const qg_polygons *polygons, const qg_outlines *outlines,
                               qg_error *err) {
    const char *fault = qg_tile_find_defect(&polygons->draft);
    if (fault) return QG_FAIL(err, QG_ERR_BUG, "polygons: %s", fault);
    for (uint32_t r = 0, p = 0; r < outlines->region_count; r++) {
        int64_t area2 = 0;
        for (; p < polygons->draft.polygon_count && polygons->region[p] == r; p++)
            area2 += qg_draft_area2(&polygons->draft, p);
        if (area2 != qg_outlines_area2(outlines, r) * QG_FINE_SUBCELLS * QG_FINE_SUBCELLS)
            return QG_FAIL(err, QG_ERR_BUG, "polygons: those of region %u do not cover its outline",
                           r);
    }
    return QG_OK;
}
