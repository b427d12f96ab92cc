/* reach.c holds what `check` and `diff` share. Patches are the connected components of the pieces,
 * where two pieces are joined if their boxes touch: a sweep along x finds the pairs, and union-find
 * (Tarjan 1975) merges them. */
#include "reach.h"

#include "import/arrays.h"
#include "report.h"
#include "values.h"

#define TOUCHING 0.02 /* metres between boxes; floats lie 8 mm apart at 100 km */

const char *read_start(char **values, void *target) {
    start_option *start = target;
    start->is_given = true;
    return parse_point(values, &start->at) ? NULL : "three numbers";
}

static int compare_ids(const void *a, const void *b) {
    const qg_polygon_id first = *(const qg_polygon_id *)a, second = *(const qg_polygon_id *)b;
    return (first > second) - (first < second);
}

int reach_find(const navigation *nav, const qg_filter *filter, qg_spot start, qg_journey journey,
               polygon_set *reached) {
    size_t capacity = 0;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(nav->world, id));) capacity++;
    *reached = (polygon_set){resize_or_exit(NULL, (capacity + 1) * sizeof *reached->ids), 0};
    qg_error error;
    if (start.polygon && qg_reachable_polygons(nav->query, start, journey, filter, reached->ids,
                                               capacity, &reached->count, &error) != QG_OK)
        return fail("%s: %s", nav->file, error.message);
    qsort(reached->ids, reached->count, sizeof *reached->ids, compare_ids);
    return EXIT_DONE;
}

bool set_has(const polygon_set *set, qg_polygon_id id) {
    return bsearch(&id, set->ids, set->count, sizeof id, compare_ids) != NULL;
}

void add_polygon_pieces(const qg_world *world, qg_polygon_id id, floor_piece **pieces) {
    qg_vec3 c[3];
    for (uint32_t i = 0; qg_polygon_triangle(world, id, i, c); i++)
        arrput(*pieces, ((floor_piece){{vector_of(c[0]), vector_of(c[1]), vector_of(c[2])}}));
}

box piece_bounds(const floor_piece *piece) {
    box bounds = box_empty();
    for (size_t i = 0; i < 3; i++) box_add(&bounds, piece->corners[i]);
    return bounds;
}

vector piece_centre(const floor_piece *piece) {
    return times(plus(plus(piece->corners[0], piece->corners[1]), piece->corners[2]), 1.0 / 3);
}

double signed_area(vector a, vector b, vector c) {
    return cross(minus(b, a), minus(c, a)).y / 2;
}

double piece_area(const floor_piece *piece) {
    return fabs(signed_area(piece->corners[0], piece->corners[1], piece->corners[2]));
}

static int compare_west_sides(const void *a, const void *b) {
    const double first = piece_bounds(a).low.x, second = piece_bounds(b).low.x;
    return (first > second) - (first < second);
}

static int compare_patches(const void *a, const void *b) {
    const floor_patch *first = a, *second = b;
    if (first->area != second->area) return first->area > second->area ? -1 : 1;
    if (first->at.x != second->at.x) return first->at.x < second->at.x ? -1 : 1;
    return (first->at.z > second->at.z) - (first->at.z < second->at.z);
}

/* A piece in the union-find forest. A root's patch covers its whole tree. */
typedef struct patch_node {
    size_t parent;
    box own_bounds;
    floor_patch patch;
    double largest_piece; /* square metres */
} patch_node;

static patch_node *root_of(patch_node *nodes, size_t i) {
    while (nodes[i].parent != i) i = nodes[i].parent = nodes[nodes[i].parent].parent;
    return &nodes[i];
}

static void merge_patches(patch_node *kept, patch_node *merged) {
    if (kept == merged) return;
    merged->parent = kept->parent;
    kept->patch.area += merged->patch.area;
    box_add(&kept->patch.bounds, merged->patch.bounds.low);
    box_add(&kept->patch.bounds, merged->patch.bounds.high);
    if (merged->largest_piece <= kept->largest_piece) return;
    kept->largest_piece = merged->largest_piece;
    kept->patch.at = merged->patch.at;
}

floor_patch *patches_of(floor_piece *pieces, double least_area) {
    const size_t count = arrlenu(pieces);
    if (count == 0) return NULL;
    qsort(pieces, count, sizeof *pieces, compare_west_sides);
    patch_node *nodes = resize_or_exit(NULL, count * sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        const double area = piece_area(&pieces[i]);
        const box bounds = piece_bounds(&pieces[i]);
        nodes[i] =
            (patch_node){i, bounds, {area, point_of(piece_centre(&pieces[i])), bounds}, area};
    }
    for (size_t i = 0; i < count; i++) {
        const box near = box_expanded(nodes[i].own_bounds, (vector){TOUCHING, TOUCHING, TOUCHING});
        for (size_t j = i + 1; j < count && nodes[j].own_bounds.low.x <= near.high.x; j++) {
            const box overlap = box_intersection(near, nodes[j].own_bounds);
            if (!box_is_empty(&overlap)) merge_patches(root_of(nodes, i), root_of(nodes, j));
        }
    }
    floor_patch *patches = NULL;
    for (size_t i = 0; i < count; i++)
        if (nodes[i].parent == i && nodes[i].patch.area >= least_area)
            arrput(patches, nodes[i].patch);
    free(nodes);
    if (patches) qsort(patches, arrlenu(patches), sizeof *patches, compare_patches);
    return patches;
}

json_t *patch_json(const floor_patch *patch) {
    return json_pack("{so so so so}", "area", json_measure(patch->area), "at",
                     json_point(patch->at), "low", json_point(point_of(patch->bounds.low)), "high",
                     json_point(point_of(patch->bounds.high)));
}

point_text format_point(qg_vec3 point) {
    point_text words;
    (void)snprintf(words.text, sizeof words.text, "%.2f %.2f %.2f", (double)point.x,
                   (double)point.y, (double)point.z);
    return words;
}
