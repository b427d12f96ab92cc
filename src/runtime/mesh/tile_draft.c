/* tile_draft.c: reads and validates drafts. Every tile that is read from a file is validated first,
 * because queries follow its indices without checking them. */
#include "runtime/mesh/tile_draft.h"

int qg_side_of_edge(const uint16_t *x, const uint16_t *z, uint32_t from, uint32_t to) {
    if (x[from] == x[to] && x[to] % QG_TILE_SUBCELLS == 0) return x[to] ? QG_EAST : QG_WEST;
    if (z[from] == z[to] && z[to] % QG_TILE_SUBCELLS == 0) return z[to] ? QG_SOUTH : QG_NORTH;
    return -1;
}

int32_t qg_area2_of_corners(const uint16_t *x, const uint16_t *z, const uint32_t first[2]) {
    /* This is the shoelace formula. */
    int64_t area2 = 0;
    for (uint32_t c = first[0], before = first[1] - 1; c < first[1]; before = c++)
        area2 += z[before] * x[c] - x[before] * z[c];
    return (int32_t)area2;
}

static qg_fixed draft_corner(const qg_tile_draft *draft, uint32_t corner) {
    return (qg_fixed){draft->corner_x[corner], draft->corner_y[corner], draft->corner_z[corner]};
}

uint32_t qg_draft_triangle_count(const qg_tile_draft *draft, uint32_t polygon) {
    const uint32_t own = draft->first_triangle[polygon + 1] - draft->first_triangle[polygon];
    return own ? own : draft->first_corner[polygon + 1] - draft->first_corner[polygon] - 2;
}

void qg_draft_triangle(const qg_tile_draft *draft, uint32_t polygon, uint32_t index,
                       qg_fixed out[3]) {
    const uint32_t first = draft->first_corner[polygon];
    const uint32_t corners = draft->first_corner[polygon + 1] - first;
    qg_triangle triangle = qg_fan_triangle(index);
    if (draft->first_triangle[polygon] < draft->first_triangle[polygon + 1])
        triangle = draft->triangles[draft->first_triangle[polygon] + index];
    for (int k = 0; k < 3; k++) {
        const uint32_t v = triangle.v[k];
        out[k] = v < corners ? draft_corner(draft, first + v)
                             : draft->points[draft->first_point[polygon] + v - corners];
    }
}

static bool same_position(const qg_tile_draft *draft, uint32_t a, uint32_t b) {
    return draft->corner_x[a] == draft->corner_x[b] && draft->corner_z[a] == draft->corner_z[b];
}

static const char *shape_defect(const qg_tile_draft *draft, uint32_t polygon) {
    const uint32_t first = draft->first_corner[polygon], end = draft->first_corner[polygon + 1];
    if (end - first < 3 || end - first > QG_MAX_CORNERS) return "too few or too many corners";
    for (uint32_t c = first; c < end; c++) {
        if (draft->corner_x[c] > QG_TILE_SUBCELLS || draft->corner_z[c] > QG_TILE_SUBCELLS)
            return "a corner lies outside its tile";
        const qg_fixed a = draft_corner(draft, c),
                       b = draft_corner(draft, qg_draft_next_corner(draft, polygon, c));
        /* A polygon is convex and counter-clockwise if no corner is to the right of any edge. */
        for (uint32_t other = first; other < end; other++) {
            if (other != c && same_position(draft, c, other)) return "a polygon repeats a corner";
            if (qg_fixed_signed_area2(a, b, draft_corner(draft, other)) < 0)
                return "a polygon is not convex";
        }
    }
    return qg_draft_area2(draft, polygon) > 0 ? NULL : "a polygon has no area";
}

/* Returns whether the polygon across an edge has the same edge, reversed, and leading back. */
static bool neighbour_agrees(const qg_tile_draft *draft, uint32_t polygon, uint32_t corner) {
    const uint32_t other = draft->across[corner],
                   next = qg_draft_next_corner(draft, polygon, corner);
    if (other >= draft->polygon_count) return false;
    for (uint32_t c = draft->first_corner[other]; c < draft->first_corner[other + 1]; c++)
        if (draft->across[c] == polygon && same_position(draft, c, next) &&
            same_position(draft, qg_draft_next_corner(draft, other, c), corner))
            return true;
    return false;
}

static const char *edge_defect(const qg_tile_draft *draft, uint32_t polygon) {
    for (uint32_t c = draft->first_corner[polygon]; c < draft->first_corner[polygon + 1]; c++) {
        if (draft->across[c] == QG_OPEN_EDGE) continue;
        if (!qg_is_seam(draft->across[c])) {
            if (!neighbour_agrees(draft, polygon, c)) return "two neighbours disagree on an edge";
        } else if (qg_side_of_edge(draft->corner_x, draft->corner_z, c,
                                   qg_draft_next_corner(draft, polygon, c)) < 0) {
            return "a seam is not on its tile's side";
        }
    }
    return NULL;
}

static const char *surface_defect(const qg_tile_draft *draft, uint32_t polygon) {
    const uint32_t vertices = draft->first_corner[polygon + 1] - draft->first_corner[polygon] +
                              draft->first_point[polygon + 1] - draft->first_point[polygon];
    if (draft->attributes[polygon].area >= QG_AREA_COUNT) return "an area type is out of range";
    for (uint32_t t = draft->first_triangle[polygon]; t < draft->first_triangle[polygon + 1]; t++)
        for (int k = 0; k < 3; k++)
            if (draft->triangles[t].v[k] >= vertices) return "a triangle names a missing point";
    return NULL;
}

const char *qg_tile_find_defect(const qg_tile_draft *draft) {
    /* Check every shape first, because the check of an edge reads its neighbour's corners. */
    const char *defect = NULL;
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++) defect = shape_defect(draft, p);
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++) defect = edge_defect(draft, p);
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++)
        defect = surface_defect(draft, p);
    return defect;
}
