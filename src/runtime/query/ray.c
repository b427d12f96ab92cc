/* ray.c: casts a ray in one of two ways. Nearly every ray crosses each edge well clear of its
 * corners, and simply steps from polygon to polygon. That is the fast path.
 *
 * But the walks of a shortest path touch corners and run along walls, and their ends are rounded to
 * floats. Such rounding must not stop them. So a ray that passes within that rounding of a corner
 * takes the robust path: it floods through every portal that it touches, and ends at the farthest
 * point reached. */
#include "runtime/query/ray.h"

#include "runtime/mesh/surface.h"
#include "runtime/query/polygon_shape.h"

typedef struct ray {
    qg_point from, to;
    double dx, dz;
    double to_fixed;  /* scales (dx, dz) to the fixed point of a local_ray */
    double tolerance; /* cells: the rounding error of its two ends */
    double band;      /* the tolerance times the length, to compare with a cross product */
} ray;

/* ---- The fast path ---- */

/* A ray in the coordinates of one tile, in fixed point. Finding how far a corner is to its left
 * then takes two integer products, with a rounding error below QG_COLLINEAR_EPSILON. */
typedef struct local_ray {
    const qg_tile_instance *instance;
    int64_t dx, dz, offset, band;
    int64_t to_x, to_z; /* its end, in subcells times END_SCALE */
} local_ray;

enum { END_SCALE = 1 << 15 };

#define FIXED_LENGTH 0x1p30 /* |dx| + |dz| of every local_ray */

/* Moves `local` into the coordinates of a tile. Its direction is the same in every tile. */
static inline void localize(local_ray *local, const ray *r, const qg_tile_instance *instance) {
    const qg_point origin = qg_tile_point(instance->tile, 0, 0);
    local->instance = instance;
    const double x = (r->to.x - origin.x) * QG_SUBCELLS, z = (r->to.z - origin.z) * QG_SUBCELLS;
    local->to_x = (int64_t)(x * END_SCALE);
    local->to_z = (int64_t)(z * END_SCALE);
    local->offset = (int64_t)((r->dx * z - r->dz * x) * r->to_fixed);
}

/* Returns how far the corner (x, z), in subcells, is to the left of the ray's line, as a cross
 * product. */
static inline int64_t left_of(const local_ray *r, int x, int z) {
    return r->dz * x - r->dx * z + r->offset;
}

/* Returns the portal by which the ray's line leaves polygon `id`, which is the one that starts on
 * its right and ends on its left, or NULL. `*clear` receives by how much the line misses that
 * portal's nearer end. */
static inline const qg_portal *exit_portal(const local_ray *r, uint32_t id, int64_t *clear) {
    const qg_portal_span portals = qg_instance_portals(r->instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const int64_t right = -left_of(r, p->ax, p->az);
        if (right < -r->band) continue;
        const int64_t left = left_of(r, p->bx, p->bz);
        *clear = right < left ? right : left;
        if (*clear >= -r->band) return p;
    }
    return NULL;
}

/* Finds the edge by which the line leaves, and gives `*edge` its two corners. Returns false if the
 * line is too near a corner to tell. */
static inline bool exit_edge(const local_ray *r, uint32_t id, qg_portal *edge) {
    const qg_polygon_vertices vertices = qg_instance_vertices(r->instance, id);
    int64_t was = left_of(r, vertices.x[vertices.count - 1], vertices.z[vertices.count - 1]);
    for (uint32_t k = 0; k < vertices.count; k++) {
        const int64_t now = left_of(r, vertices.x[k], vertices.z[k]);
        if ((-was < now ? -was : now) > r->band) {
            const uint32_t before = (k ? k : vertices.count) - 1;
            *edge = (qg_portal){
                0, 0, vertices.x[before], vertices.z[before], vertices.x[k], vertices.z[k]};
            return true;
        }
        was = now;
    }
    return false;
}

/* Returns twice the area that the ray's end makes with an edge, which is positive on its inner
 * side. It is in square subcells times END_SCALE. */
static inline int64_t area_with_end(const local_ray *r, const qg_portal *edge) {
    return (edge->bz - edge->az) * (r->to_x - (int64_t)edge->ax * END_SCALE) -
           (edge->bx - edge->ax) * (r->to_z - (int64_t)edge->az * END_SCALE);
}

/* Ends a ray where it meets an edge. */
static inline void stop_at(const ray *r, const qg_portal *edge, int64_t area2, qg_ray_end *end) {
    const qg_point along = {edge->bx - edge->ax, 0, edge->bz - edge->az};
    const double inward = (along.x * r->dz - along.z * r->dx) * QG_SUBCELLS * END_SCALE;
    end->fraction = qg_fmax(1 + (double)area2 / inward, 0);
    end->place.at = qg_lerp(r->from, r->to, end->fraction);
    end->blocked = true;
    end->normal = qg_wall_normal((qg_point){0, 0, 0}, along);
}

/* Walks from `end->place` to the ray's end or to a wall. If it comes too near a corner, or ends too
 * near an edge, it returns false with `end->place` in the polygon that it has got to. */
static inline bool walk(const qg_access *access, const ray *r, qg_ray_end *end) {
    local_ray local = {.dx = (int64_t)(r->dx * r->to_fixed),
                       .dz = (int64_t)(r->dz * r->to_fixed),
                       .band = (int64_t)(r->tolerance * FIXED_LENGTH * QG_SUBCELLS)};
    /* This is the tolerance as an area with the longest edge that there can be. */
    const int64_t slack = (int64_t)(r->tolerance * QG_SUBCELLS * 2 * QG_TILE_SUBCELLS * END_SCALE);
    uint32_t id = end->place.id;
    localize(&local, r, qg_instance_of(access->map, id));
    /* Go from portal to portal, for as long as the line leaves by one that may be passed. */
    qg_portal wall;
    const qg_portal *edge;
    int64_t clear = 0;
    while ((edge = exit_portal(&local, id, &clear)) && clear > local.band &&
           area_with_end(&local, edge) < -slack && qg_may_step(access, id, edge->to)) {
        id = edge->to;
        if (id - local.instance->first_id >= local.instance->tile->polygon_count)
            localize(&local, r, qg_instance_of(access->map, id));
    }
    end->place.id = id;
    if (edge ? clear <= local.band : !exit_edge(&local, id, &wall)) return false;
    if (edge) wall = *edge;
    /* If the ray ends before that edge, it has arrived. If it ends barely beyond, the robust path
     * must decide. */
    const int64_t area2 = area_with_end(&local, &wall);
    if (area2 >= -slack) return area2 >= 0;
    stop_at(r, &wall, area2, end);
    return true;
}

/* ---- The robust path ---- */

/* Whether the ray touches the segment from `a` to `b`. */
static bool touches(const ray *r, qg_point a, qg_point b) {
    const double at_a = qg_signed_area2(r->from, r->to, a),
                 at_b = qg_signed_area2(r->from, r->to, b);
    if (qg_fmin(at_a, at_b) > r->band || qg_fmax(at_a, at_b) < -r->band) return false;
    /* The line passes the segment. Find the part of the segment that is within the tolerance of the
     * line, and test whether that part lies between the ray's ends. */
    qg_range near = qg_range_clip((qg_range){0, 1}, at_a - r->band, at_b - r->band);
    near = qg_range_clip(near, -at_a - r->band, -at_b - r->band);
    const double dx = r->dx, dz = r->dz;
    const double along_a = (a.x - r->from.x) * dx + (a.z - r->from.z) * dz;
    const double along_b = (b.x - r->from.x) * dx + (b.z - r->from.z) * dz;
    const double one = qg_mix(along_a, along_b, near.low),
                 other = qg_mix(along_a, along_b, near.high);
    return qg_fmax(one, other) >= -r->band && qg_fmin(one, other) <= dx * dx + dz * dz + r->band;
}

static void flood_portals(const qg_access *access, const ray *r, uint32_t id,
                          qg_sparse_set *touched) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
        if (!qg_sparse_set_has(touched, p->to) &&
            touches(r, qg_tile_point(instance->tile, p->ax, p->az),
                    qg_tile_point(instance->tile, p->bx, p->bz)) &&
            qg_may_step(access, id, p->to))
            qg_sparse_set_add(touched, p->to);
}

/* Returns the fraction of the ray at which it leaves a polygon that it touches. An edge that it
 * never passes by more than the tolerance does not count. */
static double leaves_at(const qg_map *map, const ray *r, uint32_t id) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    double fraction = 1;
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        const qg_point a = corners[before], b = corners[k];
        const double slack = r->tolerance * (fabs(b.x - a.x) + fabs(b.z - a.z));
        const double in = qg_signed_area2(a, b, r->from) + slack,
                     out = qg_signed_area2(a, b, r->to) + slack;
        if (out < 0 && in > out) fraction = qg_fmin(fraction, qg_fmax(in, 0) / (in - out));
    }
    return fraction;
}

/* Returns the farthest point of a blocked ray that lies in any of the polygons that it touched. */
static qg_ray_end farthest_point(const qg_map *map, const ray *r, const qg_sparse_set *touched) {
    qg_ray_end end = {.fraction = -1, .blocked = true};
    for (uint32_t i = touched->count; i-- > 0;) {
        const double fraction = leaves_at(map, r, touched->items[i]);
        if (fraction <= end.fraction) continue;
        const qg_point at = qg_lerp(r->from, r->to, fraction);
        if (i > 0 && !qg_polygon_contains(map, touched->items[i], at, 4 * r->tolerance)) continue;
        end.fraction = fraction;
        end.place = (qg_place){at, touched->items[i]};
    }
    return end;
}

static qg_ray_end flood(const qg_access *access, const ray *r, qg_sparse_set *touched) {
    for (uint32_t i = 0; i < touched->count; i++) {
        const uint32_t id = touched->items[i];
        if (qg_polygon_contains(access->map, id, r->to, r->tolerance))
            return (qg_ray_end){.place = {r->to, id}, .fraction = 1};
        flood_portals(access, r, id, touched);
    }
    return farthest_point(access->map, r, touched);
}

/* ---- Casting ---- */

/* Returns the fraction of the ray that is worth casting. A target far outside the mesh gives the
 * same answer as one just outside, and the nearer one has a smaller rounding error. */
static double useful_part(const qg_access *access, qg_point from, qg_point to) {
    const qg_bounds b = access->world->connectivity->bounds;
    const double most = (double)(b.high_x - b.low_x) + (b.high_z - b.low_z) + 1;
    const double length = fabs(to.x - from.x) + fabs(to.z - from.z);
    return length > most ? most / length : 1;
}

void qg_cast_plan_ray(const qg_access *access, uint32_t id, double from_x, double from_z,
                      double to_x, double to_z, qg_sparse_set *touched, qg_ray_end *end) {
    ray r = {.from = {from_x, 0, from_z}, .to = {to_x, 0, to_z}};
    const double part = useful_part(access, r.from, r.to);
    if (part < 1) r.to = qg_lerp(r.from, r.to, part);
    r.tolerance = qg_float_error(r.from) + qg_float_error(r.to) + 2 * QG_COLLINEAR_EPSILON;
    r.dx = r.to.x - r.from.x;
    r.dz = r.to.z - r.from.z;
    const double length = fabs(r.dx) + fabs(r.dz);
    r.band = r.tolerance * length;
    r.to_fixed = length > QG_COLLINEAR_EPSILON ? FIXED_LENGTH / length : 0;
    *end = (qg_ray_end){.place = {r.to, id}, .fraction = 1};
    const bool fast_path_worked = walk(access, &r, end);
    qg_sparse_set_restart(touched, end->place.id);
    if (!fast_path_worked) *end = flood(access, &r, touched);
    /* In these two cases the end may be just outside its polygon, so it is moved in. */
    if (!fast_path_worked || end->fraction == 0)
        end->place.at = qg_surface_closest_in_plan(access->map, end->place.id, end->place.at);
    end->fraction *= part;
}
