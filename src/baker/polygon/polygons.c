/* polygons.c: cuts each region into convex polygons. The region is triangulated, with its
 * outlines as constrained edges. Then each diagonal is removed if the polygons on its two sides
 * make a convex one (Hertel and Mehlhorn 1983).
 *
 * A Delaunay triangulation has few slivers to start from, and needs no special case for holes or
 * for outlines that touch. Long diagonals are removed first, so the ones that stay are short. */
#include "baker/polygon/polygons.h"

#include "baker/polygon/delaunay.h"
#include "base/error.h"
#include "base/sort.h"
#include "base/union_find.h"

/* A half-edge's place in its polygon. */
typedef struct polygon_edge {
    uint32_t next, before;
    bool inside; /* in the region, and not removed */
} polygon_edge;

typedef struct polygon_builder {
    const qg_outlines *outlines;
    qg_polygons *out;
    qg_arena *arena;
    qg_delaunay mesh;
    uint32_t *point_of;   /* by outline vertex */
    uint32_t *polygon_of; /* by outline vertex: the polygon that has its edge */
    uint32_t *vertex_of;  /* by corner: the outline vertex whose edge it starts, or QG_NONE */
    /* For the current region, by half-edge and by triangle: */
    polygon_edge *polygon_edges;
    uint32_t *sets, *size, *number;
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
 * frame. */
static bool find_inside(polygon_builder *c) {
    const qg_half_edge *h = c->mesh.edges.items;
    uint32_t *stack = c->number, depth = 0;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++)
        c->polygon_edges[e] = (polygon_edge){qg_edge_next(e), qg_edge_before(e), false};
    for (uint32_t seed = 0; seed < c->mesh.edges.count; seed++) {
        if (is_diagonal(c, seed) || c->polygon_edges[seed].inside) continue;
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

/* Merges the polygons on both sides of a diagonal, if the result is convex and has no more than
 * QG_MAX_CORNERS corners. */
static void try_remove_diagonal(polygon_builder *c, uint32_t e) {
    const uint32_t twin = c->mesh.edges.items[e].twin;
    const uint32_t one = qg_union_find_root(c->sets, e / 3),
                   two = qg_union_find_root(c->sets, twin / 3);
    const uint32_t triangles = c->size[one] + c->size[two];
    if (triangles + 2 > QG_MAX_CORNERS || !stays_convex(c, e) || !stays_convex(c, twin)) return;
    /* Splice the two loops of half-edges into one. */
    const polygon_edge a = c->polygon_edges[e], b = c->polygon_edges[twin];
    c->polygon_edges[a.before].next = b.next;
    c->polygon_edges[b.next].before = a.before;
    c->polygon_edges[b.before].next = a.next;
    c->polygon_edges[a.next].before = b.before;
    c->polygon_edges[e].inside = c->polygon_edges[twin].inside = false;
    c->size[one] = c->size[two] = triangles;
    qg_union_find_merge(c->sets, one, two);
}

/* Tries to remove each diagonal once, longest first. */
static bool merge(polygon_builder *c) {
    const uint32_t count = c->mesh.edges.count;
    uint64_t *diagonals = QG_NEW(c->arena, uint64_t, count);
    if (!diagonals) return false;
    uint32_t found = 0;
    for (uint32_t e = 0; e < count; e++) {
        c->size[e / 3] = 1;
        if (!c->polygon_edges[e].inside || !is_diagonal(c, e) || c->mesh.edges.items[e].twin < e)
            continue;
        const qg_fixed a = qg_edge_start(&c->mesh, e), b = qg_edge_start(&c->mesh, qg_edge_next(e));
        diagonals[found++] = qg_key(
            INT32_MAX - (uint32_t)((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z)), e);
    }
    if (!qg_sort(diagonals, found, c->arena)) return false;
    for (uint32_t i = 0; i < found; i++) try_remove_diagonal(c, qg_key_index(diagonals[i]));
    return true;
}

/* Returns the outline vertex at the start of a half-edge. Two can share a point, so we turn about
 * the point, inside the region, until we meet the outline. */
static uint32_t vertex_at(const polygon_builder *c, uint32_t e) {
    while (is_diagonal(c, e)) e = qg_edge_next(c->mesh.edges.items[e].twin);
    return c->mesh.edges.items[e].tag;
}

static uint32_t polygon_with(polygon_builder *c, uint32_t e) {
    return c->number[qg_union_find_root(c->sets, e / 3)];
}

static void write_polygon(polygon_builder *c, uint32_t start, uint32_t polygon) {
    qg_tile_draft *draft = &c->out->draft;
    uint32_t corner = draft->first_corner[polygon], e = start;
    do {
        const qg_half_edge h = c->mesh.edges.items[e];
        const qg_outline_vertex v = c->outlines->vertices[vertex_at(c, e)];
        draft->corner_x[corner] = (uint16_t)(v.x * QG_FINE_SUBCELLS);
        draft->corner_z[corner] = (uint16_t)(v.z * QG_FINE_SUBCELLS);
        draft->corner_y[corner] = v.y;
        c->out->corner_cells[corner] = v.own_cell;
        draft->across[corner] = h.tag == QG_NONE ? polygon_with(c, h.twin) : v.across;
        c->vertex_of[corner++] = h.tag;
        if (h.tag != QG_NONE) c->polygon_of[h.tag] = polygon;
        e = c->polygon_edges[e].next;
    } while (e != start);
    draft->first_corner[polygon + 1] = corner;
}

static void write_polygons(polygon_builder *c, uint32_t region, qg_attributes attributes) {
    qg_tile_draft *draft = &c->out->draft;
    uint32_t polygons = draft->polygon_count;
    /* Number all the polygons before writing any, because each names those across its edges. */
    for (uint32_t t = 0; t < c->mesh.changed.count; t++) c->number[t] = QG_NONE;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++)
        if (c->polygon_edges[e].inside && polygon_with(c, e) == QG_NONE)
            c->number[qg_union_find_root(c->sets, e / 3)] = polygons++;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++) {
        if (!c->polygon_edges[e].inside || polygon_with(c, e) != draft->polygon_count) continue;
        write_polygon(c, e, draft->polygon_count);
        draft->attributes[draft->polygon_count] = attributes;
        c->out->region[draft->polygon_count++] = region;
    }
}

static bool build_region(polygon_builder *c, uint32_t region, qg_attributes attributes) {
    if (!triangulate(c, region)) return false;
    const qg_arena_mark mark = qg_arena_get_mark(c->arena);
    const uint32_t edges = c->mesh.edges.count;
    c->polygon_edges = QG_NEW(c->arena, polygon_edge, edges);
    c->sets = qg_union_find_make(c->arena, edges / 3);
    c->size = QG_NEW(c->arena, uint32_t, edges / 3);
    c->number = QG_NEW(c->arena, uint32_t, edges);
    if (c->arena->failed || !find_inside(c) || !merge(c)) return false;
    write_polygons(c, region, attributes);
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
