/* polygons.c: each region is triangulated, with its outlines as forced edges, and then diagonals
 * are taken out for as long as the polygons on both sides make a convex one (Hertel and Mehlhorn
 * 1983). A Delaunay triangulation has the fewest slivers to start from, and takes holes and
 * outlines that touch in its stride. Long diagonals go first, so the ones that stay are short. */
#include "baker/polygon/polygons.h"

#include "baker/polygon/delaunay.h"
#include "base/error.h"
#include "base/sort.h"
#include "base/union_find.h"

/* A half-edge's place in its polygon. */
typedef struct rim {
    uint32_t next, before;
    bool inside; /* in the region, and not taken out */
} rim;

typedef struct cutter {
    const qg_outlines *outlines;
    qg_polygons *out;
    qg_arena *arena;
    qg_delaunay mesh;
    uint32_t *point_of;   /* by outline vertex */
    uint32_t *polygon_of; /* by outline vertex: the polygon that has its edge */
    uint32_t *vertex_of;  /* by corner: the outline vertex whose edge it starts, or QG_NONE */
    /* For the region in hand, by half-edge and by triangle: */
    rim *rims;
    uint32_t *sets, *size, *number;
} cutter;

static bool triangulate(cutter *c, uint32_t region) {
    static const uint32_t frame[4] = {0, 1, 2, 3};
    const int32_t low = -QG_TILE_CELLS, high = 2 * QG_TILE_CELLS;
    const qg_fixed corners[4] = {{low, 0, low}, {low, 0, high}, {high, 0, high}, {high, 0, low}};
    const qg_vertex *vertices = c->outlines->vertices;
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
        if (!qg_delaunay_force(&c->mesh, c->point_of[v], c->point_of[vertices[v].next], v))
            return false;
    return true;
}

static bool is_diagonal(const cutter *c, uint32_t e) {
    return c->mesh.edges.items[e].tag == QG_NONE;
}

/* A triangle on the left of an outline's edge is inside, and so is all that it reaches over
 * diagonals. */
static bool find_inside(cutter *c) {
    const qg_half_edge *h = c->mesh.edges.items;
    uint32_t *stack = c->number, depth = 0;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++)
        c->rims[e] = (rim){qg_edge_next(e), qg_edge_before(e), false};
    for (uint32_t seed = 0; seed < c->mesh.edges.count; seed++) {
        if (is_diagonal(c, seed) || c->rims[seed].inside) continue;
        for (stack[depth++] = seed; depth > 0;) {
            const uint32_t t = stack[--depth] / 3;
            for (uint32_t e = 3 * t; e < 3 * t + 3 && !c->rims[e].inside; e++) {
                c->rims[e].inside = true;
                if (!is_diagonal(c, e)) continue;
                if (h[e].twin == QG_NONE) return false; /* the outline has a leak */
                if (!c->rims[h[e].twin].inside) stack[depth++] = h[e].twin;
            }
        }
    }
    return true;
}

/* True if taking out a diagonal leaves a convex corner where its half `e` starts. */
static bool stays_convex(const cutter *c, uint32_t e) {
    const uint32_t after = c->rims[c->mesh.edges.items[e].twin].next;
    return qg_fixed_turn(qg_edge_start(&c->mesh, c->rims[e].before), qg_edge_start(&c->mesh, e),
                         qg_edge_start(&c->mesh, c->rims[after].next)) >= 0;
}

static void take_out(cutter *c, uint32_t e) {
    const uint32_t twin = c->mesh.edges.items[e].twin;
    const uint32_t one = qg_union_find_root(c->sets, e / 3),
                   two = qg_union_find_root(c->sets, twin / 3);
    const uint32_t triangles = c->size[one] + c->size[two];
    if (triangles + 2 > QG_MAX_CORNERS || !stays_convex(c, e) || !stays_convex(c, twin)) return;
    const rim a = c->rims[e], b = c->rims[twin];
    c->rims[a.before].next = b.next;
    c->rims[b.next].before = a.before;
    c->rims[b.before].next = a.next;
    c->rims[a.next].before = b.before;
    c->rims[e].inside = c->rims[twin].inside = false;
    c->size[one] = c->size[two] = triangles;
    qg_union_find_merge(c->sets, one, two);
}

static bool merge(cutter *c) {
    const uint32_t count = c->mesh.edges.count;
    uint64_t *diagonals = QG_NEW(c->arena, uint64_t, count);
    if (!diagonals) return false;
    uint32_t found = 0;
    for (uint32_t e = 0; e < count; e++) {
        c->size[e / 3] = 1;
        if (!c->rims[e].inside || !is_diagonal(c, e) || c->mesh.edges.items[e].twin < e) continue;
        const qg_fixed a = qg_edge_start(&c->mesh, e), b = qg_edge_start(&c->mesh, qg_edge_next(e));
        diagonals[found++] = qg_key(
            UINT16_MAX - (uint32_t)((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z)), e);
    }
    if (!qg_sort(diagonals, found, c->arena)) return false;
    for (uint32_t i = 0; i < found; i++) take_out(c, qg_key_index(diagonals[i]));
    return true;
}

/* The outline vertex at the start of a half-edge. Two can share a point, so we turn about the
 * point, inside the region, until we meet the outline. */
static uint32_t vertex_at(const cutter *c, uint32_t e) {
    while (is_diagonal(c, e)) e = qg_edge_next(c->mesh.edges.items[e].twin);
    return c->mesh.edges.items[e].tag;
}

static uint32_t polygon_with(cutter *c, uint32_t e) {
    return c->number[qg_union_find_root(c->sets, e / 3)];
}

static void write_polygon(cutter *c, uint32_t start, uint32_t polygon) {
    qg_tile *draft = &c->out->draft;
    uint32_t corner = draft->first_corner[polygon], e = start;
    do {
        const qg_half_edge h = c->mesh.edges.items[e];
        const qg_vertex v = c->outlines->vertices[vertex_at(c, e)];
        draft->corner_x[corner] = v.x;
        draft->corner_z[corner] = v.z;
        draft->corner_y[corner] = v.y;
        c->out->holds[corner] = v.hold;
        draft->across[corner] = h.tag == QG_NONE ? polygon_with(c, h.twin) : v.across;
        c->vertex_of[corner++] = h.tag;
        if (h.tag != QG_NONE) c->polygon_of[h.tag] = polygon;
        e = c->rims[e].next;
    } while (e != start);
    draft->first_corner[polygon + 1] = corner;
}

static void write_polygons(cutter *c, uint32_t region, qg_attributes attributes) {
    qg_tile *draft = &c->out->draft;
    uint32_t polygons = draft->polygon_count;
    for (uint32_t t = 0; t < c->mesh.changed.count; t++) c->number[t] = QG_NONE;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++)
        if (c->rims[e].inside && polygon_with(c, e) == QG_NONE)
            c->number[qg_union_find_root(c->sets, e / 3)] = polygons++;
    for (uint32_t e = 0; e < c->mesh.edges.count; e++) {
        if (!c->rims[e].inside || polygon_with(c, e) != draft->polygon_count) continue;
        write_polygon(c, e, draft->polygon_count);
        draft->attributes[draft->polygon_count] = attributes;
        c->out->region[draft->polygon_count++] = region;
    }
}

static bool cut_region(cutter *c, uint32_t region, qg_attributes attributes) {
    if (!triangulate(c, region)) return false;
    const qg_arena_mark mark = qg_arena_here(c->arena);
    const uint32_t edges = c->mesh.edges.count;
    c->rims = QG_NEW(c->arena, rim, edges);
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
    cutter c = {.outlines = outlines, .out = out, .arena = arena, .mesh = {.arena = arena}};
    qg_tile *draft = &out->draft;
    draft->polygon_count = 0;
    draft->first_corner = QG_ZEROS(arena, uint32_t, most + 1);
    draft->attributes = QG_NEW(arena, qg_attributes, most);
    draft->corner_x = QG_NEW(arena, uint8_t, 3 * most);
    draft->corner_z = QG_NEW(arena, uint8_t, 3 * most);
    draft->corner_y = QG_NEW(arena, int32_t, 3 * most);
    draft->across = QG_NEW(arena, uint32_t, 3 * most);
    out->region = QG_NEW(arena, uint32_t, most);
    out->holds = QG_NEW(arena, qg_corner_cell, 3 * most);
    c.vertex_of = QG_NEW(arena, uint32_t, 3 * most);
    c.point_of = QG_NEW(arena, uint32_t, vertices);
    c.polygon_of = QG_NEW(arena, uint32_t, vertices);
    for (uint32_t r = 0; r < regions->count && !arena->failed; r++)
        if (!cut_region(&c, r, floor->attribute_sets.items[regions->regions[r].attributes]) &&
            !arena->failed)
            return QG_FAIL(err, QG_ERR_BUG, "polygons: the outline of region %u crosses itself", r);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t corner = 0; corner < draft->first_corner[draft->polygon_count]; corner++)
        if (c.vertex_of[corner] != QG_NONE && draft->across[corner] < QG_SEAM)
            draft->across[corner] = c.polygon_of[draft->across[corner]];
    return QG_OK;
}

qg_status qg_polygons_validate(const qg_polygons *polygons, const qg_outlines *outlines,
                               qg_error *err) {
    const char *fault = qg_tile_fault(&polygons->draft);
    if (fault) return QG_FAIL(err, QG_ERR_BUG, "polygons: %s", fault);
    for (uint32_t r = 0, p = 0; r < outlines->region_count; r++) {
        int64_t area2 = 0;
        for (; p < polygons->draft.polygon_count && polygons->region[p] == r; p++)
            area2 += qg_tile_area2(&polygons->draft, p);
        if (area2 != qg_outlines_area2(outlines, r))
            return QG_FAIL(err, QG_ERR_BUG, "polygons: those of region %u do not cover its outline",
                           r);
    }
    return QG_OK;
}
