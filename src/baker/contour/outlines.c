/* outlines.c: traces and simplifies each region's outline, by the steps that outlines.h lists, and
 * then turns the corners that remain into vertices with heights. */
#include "baker/contour/outlines.h"

#include "baker/contour/trace.h"
#include "base/error.h"

/* A border between two regions was simplified for only one of them. This makes the other keep
 * the same corners, so that their edges match. */
static void mirror_borders(qg_traced_contours *t) {
    qg_contour_side *sides = t->sides.items;
    for (uint32_t c = 0; c < t->chains.count; c++) {
        const qg_contour_chain chain = t->chains.items[c];
        for (uint32_t i = chain.first; i < chain.last && qg_is_shared(chain.across); i++)
            if (sides[i + 1].kept) sides[sides[i].twin].kept = true;
    }
}

/* Returns the next fine cell round a side's first corner if both it and `at` are kept. */
static qg_corner_cell kept_past(const qg_floor *floor, const qg_contour_side *side,
                                qg_corner_cell at, bool leftward) {
    qg_corner_cell next = qg_turn_about(floor, at, side->x, side->z, leftward);
    if (!qg_is_kept_at(floor, next, side->x, side->z)) next.cell = QG_NONE;
    return next;
}

/* Returns the height of a side's first corner: the mean of the estimates from the kept fine cells
 * around it. Every region and tile that has the corner therefore agrees on it. */
static int32_t corner_height(const qg_floor *floor, const qg_contour_side *side) {
    const qg_corner_cell own = qg_own_cell(side);
    qg_corner_cell a = kept_past(floor, side, own, false);
    const qg_corner_cell b = kept_past(floor, side, own, true);
    /* The diagonal cell can be reached two ways. They differ only where the floor winds up a
     * whole storey round this very corner, and then the cell outside the region is left out. */
    const qg_corner_cell past_a = kept_past(floor, side, a, false),
                         past_b = kept_past(floor, side, b, true);
    if (past_a.cell != past_b.cell && past_a.cell != QG_NONE && past_b.cell != QG_NONE)
        a.cell = QG_NONE;
    const qg_corner_cell around[4] = {own, a, b, past_b.cell != QG_NONE ? past_b : past_a};
    double sum = 0, count = 0;
    for (int i = 0; i < 4; i++) {
        if (around[i].cell == QG_NONE) continue;
        /* Find where the corner is from the centre of that cell. */
        const qg_fixed fine = qg_fine_cell_at(side->x, side->z, around[i].quarter);
        const int32_t x = side->x - (fine.x & -QG_FINE), z = side->z - (fine.z & -QG_FINE);
        sum += qg_ground_near(floor, around[i].cell, (double)x / QG_FINE - 0.5,
                              (double)z / QG_FINE - 0.5);
        count++;
    }
    return qg_round(sum / count);
}

/* Writes a ring's vertices from `*next` on, and notes for each side the vertex whose edge it is in.
 */
static void write_ring(const qg_traced_contours *t, qg_contour_ring ring,
                       qg_outline_vertex *vertices, uint32_t *next, uint32_t *vertex_of) {
    const qg_contour_side *sides = t->sides.items;
    const uint32_t first = *next;
    for (uint32_t i = ring.first; i < ring.last; i++) {
        if (sides[i].kept) {
            const uint32_t across = qg_is_shared(sides[i].across) ? sides[i].twin : sides[i].across;
            vertices[*next] =
                (qg_outline_vertex){sides[i].x, sides[i].z, corner_height(t->floor, &sides[i]),
                                    *next + 1,  across,     qg_own_cell(&sides[i])};
            ++*next;
        }
        vertex_of[i] = *next - 1;
    }
    vertices[*next - 1].next = first;
    /* Sides before the first kept corner belong to the ring's last edge. */
    for (uint32_t i = ring.first; !sides[i].kept; i++) vertex_of[i] = *next - 1;
}

/* Turns the kept corners into the vertices of `out`. Returns false if memory runs out. */
static bool gather_vertices(const qg_traced_contours *t, qg_outlines *out, qg_arena *arena,
                            qg_arena *scratch) {
    const uint32_t regions = out->region_count = t->regions->count;
    out->first = QG_ZEROS(arena, uint32_t, regions + 1);
    if (!out->first) return false;
    /* Count each region's vertices, so that all its rings can be stored together. */
    for (uint32_t r = 0; r < t->rings.count; r++)
        for (uint32_t i = t->rings.items[r].first; i < t->rings.items[r].last; i++)
            out->first[t->rings.items[r].region + 1] += t->sides.items[i].kept;
    for (uint32_t r = 0; r < regions; r++) out->first[r + 1] += out->first[r];
    out->vertices = QG_NEW(arena, qg_outline_vertex, out->first[regions]);
    uint32_t *next = QG_COPY(scratch, uint32_t, out->first, regions);
    uint32_t *vertex_of = QG_NEW(scratch, uint32_t, t->sides.count);
    if (arena->failed || scratch->failed) return false;
    for (uint32_t r = 0; r < t->rings.count; r++)
        write_ring(t, t->rings.items[r], out->vertices, &next[t->rings.items[r].region], vertex_of);
    /* So far a shared edge names its twin side. Now that all are written, it can name the
     * vertex. */
    for (qg_outline_vertex *v = out->vertices; v < out->vertices + out->first[regions]; v++)
        if (qg_is_shared(v->across)) v->across = vertex_of[v->across];
    return true;
}

bool qg_outlines_build(const qg_floor *floor, const qg_regions *regions,
                       const qg_bake_config *config, qg_outlines *out, qg_arena *arena,
                       qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_traced_contours trace = {.floor = floor, .regions = regions, .config = config};
    if (!qg_trace_regions(&trace, scratch)) return false;
    qg_simplify_chains(&trace);
    if (!qg_resolve_crossings(&trace, scratch)) return false;
    mirror_borders(&trace);
    if (!gather_vertices(&trace, out, arena, scratch)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

static qg_fixed place_of(const qg_outlines *outlines, uint32_t vertex) {
    return (qg_fixed){outlines->vertices[vertex].x, 0, outlines->vertices[vertex].z};
}

int64_t qg_outlines_area2(const qg_outlines *outlines, uint32_t region) {
    int64_t area2 = 0;
    for (uint32_t v = outlines->first[region]; v < outlines->first[region + 1]; v++)
        area2 += qg_fixed_signed_area2((qg_fixed){0}, place_of(outlines, v),
                                       place_of(outlines, outlines->vertices[v].next));
    return area2;
}

static bool same_place(qg_fixed a, qg_fixed b) {
    return a.x == b.x && a.z == b.z;
}

/* True if the edge from c to d starts inside the edge from a to b, crosses it, or is it again. */
static bool edges_conflict(qg_fixed a, qg_fixed b, qg_fixed c, qg_fixed d) {
    if ((same_place(a, c) && same_place(b, d)) || (same_place(a, d) && same_place(b, c)))
        return true;
    const int64_t turn = qg_fixed_signed_area2(a, b, c);
    if (turn == 0) return (a.x - c.x) * (b.x - c.x) + (a.z - c.z) * (b.z - c.z) < 0;
    return turn * qg_fixed_signed_area2(a, b, d) < 0 &&
           qg_fixed_signed_area2(c, d, a) * qg_fixed_signed_area2(c, d, b) < 0;
}

static const char *edge_fault(const qg_outlines *o, uint32_t region, uint32_t v) {
    const qg_fixed a = place_of(o, v), b = place_of(o, o->vertices[v].next);
    if (same_place(a, b)) return "has no length";
    const uint32_t twin = o->vertices[v].across;
    if (qg_is_shared(twin) && (o->vertices[twin].across != v || !same_place(place_of(o, twin), b)))
        return "does not match its twin";
    for (uint32_t w = o->first[region]; w < o->first[region + 1]; w++)
        if (w != v && edges_conflict(a, b, place_of(o, w), place_of(o, o->vertices[w].next)))
            return "meets another";
    return NULL;
}

qg_status qg_outlines_validate(const qg_outlines *outlines, qg_error *err) {
    for (uint32_t r = 0; r < outlines->region_count; r++) {
        if (qg_outlines_area2(outlines, r) <= 0)
            return QG_FAIL(err, QG_ERR_BUG, "outlines: region %u has no area", r);
        for (uint32_t v = outlines->first[r]; v < outlines->first[r + 1]; v++) {
            const char *fault = edge_fault(outlines, r, v);
            if (fault)
                return QG_FAIL(err, QG_ERR_BUG, "outlines: the edge from (%d, %d) %s",
                               outlines->vertices[v].x / QG_FINE, outlines->vertices[v].z / QG_FINE,
                               fault);
        }
    }
    return QG_OK;
}
