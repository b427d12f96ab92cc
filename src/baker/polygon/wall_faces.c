/* wall_faces.c: follows the end of each ray again in fine cells (coverage.h), to the first that is
 * solid at the height of the body. Neighbouring hits form a polyline, which is simplified as by
 * Douglas and Peucker (1973). What is left is usually one segment for each edge.
 *
 *        ###o--o--o--o--o###          ###o-----------o###
 *           |  |  |  |  |       ->
 *           +-----------+                +-----------+                                         */
#include "baker/polygon/wall_faces.h"

#include "runtime/mesh/edge_gap.h"

/* These are in cells. The wall is looked for over a stretch around the ray's last floor cell. */
#define LOOK_BEHIND 1.0
#define LOOK_AHEAD 2.5
#define STRIDE 0.125    /* half a fine cell, so that no thin wall is stepped over */
#define MAX_SPACING 1.5 /* hits that are farther apart are on different walls */
#define TOLERANCE 0.3   /* of the simplification; fine cells make a slanted wall this jagged */

/* Neighbouring rays read the same few columns, so what was last done for each is remembered in a
 * direct-mapped cache. */
enum { CACHE_SIZE = 256 };

typedef struct cached_column {
    uint64_t key; /* 0 if the entry is empty */
    uint32_t mask;
} cached_column;

typedef struct face_finder {
    const qg_floor *floor;
    const qg_bake_config *config;
    const qg_tile *tile;
    qg_arena *arena;
    qg_coverage coverage;
    QG_LIST(qg_point) hits; /* the present polyline */
    QG_LIST(qg_wall_segment) faces;
    cached_column *asked, *masks; /* for want_columns() and solid_mask() */
} face_finder;

/* The heights between which a solid stops a body that stands on a ray's last cell. */
typedef struct body_heights {
    int32_t knee, head;
} body_heights;

static body_heights heights_of(const face_finder *f, const qg_wall_ray *ray) {
    const int32_t top = f->floor->spans->high[ray->cell];
    return (body_heights){top + f->config->step, top + f->config->height};
}

static qg_point point_at(const qg_wall_ray *ray, double distance) {
    return (qg_point){ray->from.x + ray->along.x * distance, 0,
                      ray->from.z + ray->along.z * distance};
}

/* Returns a coordinate's cell in the tile's grid, kept within the grid. */
static int32_t grid_cell(const face_finder *f, double coordinate) {
    return qg_min(qg_max(qg_round_down(coordinate) + f->floor->margin, 0), f->config->width - 1);
}

/* Points `*entry` at a column's place in a cache. Returns true if that held the column already, as
 * seen by the same body, and otherwise claims it. */
static bool is_cached(cached_column *cache, int32_t x, int32_t z, body_heights body,
                      cached_column **entry) {
    const uint64_t key = (uint64_t)(uint32_t)body.knee << 32 | (uint32_t)((z << 16 | x) + 1);
    *entry = &cache[(uint32_t)(z * 16 + x) % CACHE_SIZE];
    const bool is_there = (*entry)->key == key;
    (*entry)->key = key;
    return is_there;
}

/* Asks for the fragments of the solid columns in the box around the stretch of a ray. */
static void want_columns(face_finder *f, const qg_wall_ray *ray) {
    const body_heights body = heights_of(f, ray);
    const qg_point a = point_at(ray, ray->length - LOOK_BEHIND),
                   b = point_at(ray, ray->length + LOOK_AHEAD);
    const qg_bounds box = {grid_cell(f, qg_fmin(a.x, b.x)), grid_cell(f, qg_fmin(a.z, b.z)),
                           grid_cell(f, qg_fmax(a.x, b.x)), grid_cell(f, qg_fmax(a.z, b.z))};
    cached_column *entry;
    for (int32_t z = box.low_z; z <= box.high_z; z++)
        for (int32_t x = box.low_x; x <= box.high_x; x++)
            if (!is_cached(f->asked, x, z, body, &entry) &&
                qg_column_blocks(f->floor->spans, (uint32_t)(z * f->config->width + x), body.knee,
                                 body.head))
                qg_coverage_want(&f->coverage, x, z, body.knee, body.head);
}

/* Returns the fine cells of column (x, z) of the grid that stop the body. */
static uint32_t solid_mask(const face_finder *f, int32_t x, int32_t z, body_heights body) {
    const uint32_t column = (uint32_t)(z * f->config->width + x);
    if (!qg_coverage_is_wanted(&f->coverage, x, z)) return 0;
    cached_column *entry;
    if (is_cached(f->masks, x, z, body, &entry)) return entry->mask;
    const qg_masked_fragment *fragments = f->coverage.fragments.items;
    uint32_t mask = 0;
    for (uint32_t i = f->coverage.columns[column].first; i != QG_NONE; i = fragments[i].next)
        if (fragments[i].high > body.knee && fragments[i].low < body.head)
            mask |= fragments[i].mask;
    return entry->mask = mask;
}

/* Sets `*hit` to where a ray enters a solid. Returns false if it does not, as when it was stopped
 * by ground that is only marked as not walkable. */
static bool find_hit(const face_finder *f, const qg_wall_ray *ray, qg_point *hit) {
    const body_heights body = heights_of(f, ray);
    /* Positions are in fixed point from the grid's corner, so that a stride is an addition. */
    enum { FINE_SHIFT = 16, CELL_SHIFT = FINE_SHIFT + QG_FINE_BITS, ONE_CELL = 1 << CELL_SHIFT };
    const double behind = ray->length - LOOK_BEHIND;
    const int32_t first = behind < 0 ? qg_round_up(-behind / STRIDE) : 0;
    const qg_point start = point_at(ray, behind + first * STRIDE);
    int32_t x = qg_round_down((start.x + f->floor->margin) * ONE_CELL),
            z = qg_round_down((start.z + f->floor->margin) * ONE_CELL);
    const int32_t stride_x = qg_round(ray->along.x * STRIDE * ONE_CELL),
                  stride_z = qg_round(ray->along.z * STRIDE * ONE_CELL);
    const int32_t strides = (int32_t)((LOOK_BEHIND + LOOK_AHEAD) / STRIDE);
    for (int32_t i = first; i < strides;) {
        if (qg_min(x, z) < 0 || qg_max(x, z) >= f->config->width * ONE_CELL) return false;
        const int32_t entry_x = x, entry_z = z;
        const uint32_t mask = solid_mask(f, x >> CELL_SHIFT, z >> CELL_SHIFT, body);
        /* Stride on for as long as the ray is in this cell. */
        do {
            if (mask && mask & qg_fine_bit(x >> FINE_SHIFT, z >> FINE_SHIFT)) {
                *hit = point_at(ray, behind + i * STRIDE);
                return true;
            }
            x += stride_x;
            z += stride_z;
        } while (++i < strides && ((x ^ entry_x) | (z ^ entry_z)) >> CELL_SHIFT == 0);
    }
    return false;
}

/* Returns the hit that is farthest from the segment between two others, or `last` if all are within
 * the tolerance. */
static uint32_t farthest_hit(const face_finder *f, uint32_t first, uint32_t last) {
    const qg_point *hits = f->hits.items, ends[2] = {hits[first], hits[last]};
    uint32_t farthest = last;
    double most = TOLERANCE * TOLERANCE;
    for (uint32_t i = first + 1; i < last; i++) {
        const double off = qg_plan_distance2(
            hits[i], qg_lerp(ends[0], ends[1], qg_nearest_fraction(ends[0], ends[1], hits[i])));
        if (off <= most) continue;
        most = off;
        farthest = i;
    }
    return farthest;
}

static void add_face(face_finder *f, uint32_t corner, uint32_t first, uint32_t last) {
    const qg_point ends[2] = {f->hits.items[first], f->hits.items[last]};
    qg_wall_segment face = {.corner = corner};
    for (int k = 0; k < 2; k++) {
        face.x[k] =
            (int16_t)qg_round((ends[k].x - f->tile->corner_x[corner] * QG_SUBCELL) / QG_FACE_UNIT);
        face.z[k] =
            (int16_t)qg_round((ends[k].z - f->tile->corner_z[corner] * QG_SUBCELL) / QG_FACE_UNIT);
    }
    if (face.x[0] != face.x[1] || face.z[0] != face.z[1])
        (void)QG_APPEND(f->arena, &f->faces, face);
}

/* Simplifies the present polyline, and appends it as faces of a corner's edge. */
static void end_polyline(face_finder *f, uint32_t corner) {
    for (uint32_t first = 0, last; first + 1 < f->hits.count; first = last) {
        last = f->hits.count - 1;
        for (uint32_t split; (split = farthest_hit(f, first, last)) != last;) last = split;
        add_face(f, corner, first, last);
    }
    f->hits.count = 0;
}

bool qg_wall_faces_find(const qg_wall_rays *rays, const qg_floor *floor, const qg_tile_input *input,
                        const qg_bake_config *config, qg_tile *draft, qg_arena *arena) {
    if (rays->count == 0 || config->is_coarse) return true;
    face_finder f = {floor, config, draft, arena, .coverage = qg_coverage_make(config, arena)};
    f.asked = QG_ZEROS(arena, cached_column, CACHE_SIZE);
    f.masks = QG_ZEROS(arena, cached_column, CACHE_SIZE);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < rays->count; i++) want_columns(&f, &rays->items[i]);
    if (!qg_coverage_fill(&f.coverage, input, floor->spans, config)) return false;
    for (uint32_t i = 0; i < rays->count; i++) {
        const qg_wall_ray *ray = &rays->items[i];
        qg_point hit;
        const bool is_hit = find_hit(&f, ray, &hit);
        if (!is_hit || (f.hits.count > 0 && qg_plan_distance2(hit, f.hits.items[f.hits.count - 1]) >
                                                MAX_SPACING * MAX_SPACING))
            end_polyline(&f, ray->corner);
        if (is_hit) (void)QG_APPEND(arena, &f.hits, hit);
        if (i + 1 == rays->count || ray[1].corner != ray->corner) end_polyline(&f, ray->corner);
    }
    draft->wall_faces = f.faces.items;
    draft->wall_face_count = f.faces.count;
    return !arena->failed;
}
