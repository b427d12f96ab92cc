/* ray.c: nearly every ray crosses each edge well clear of its corners, and is a plain walk from
 * polygon to polygon.
 *
 * But the walks of a shortest path touch corners and run along walls, and their ends are rounded to
 * floats; a hair must not stop them. A ray that comes within a float's grain of a corner therefore
 * floods through every portal that it touches, and ends at the farthest point reached. */
#include "runtime/query/ray.h"

#include "runtime/mesh/surface.h"
#include "runtime/path/funnel.h"
#include "runtime/query/polygon_shape.h"

typedef struct ray {
    qg_point from, to;
    double dx, dz;
    double to_whole; /* see local_ray */
    double grain;    /* cells */
    double band;     /* the turn, from the ray, of a point that is one grain beside it */
} ray;

/* ---- The plain walk ---- */

/* A ray as one tile sees it. How far to its left a corner is takes two products of whole numbers,
 * whose rounding is less than QG_COLLINEAR_EPSILON. */
typedef struct local_ray {
    const qg_tile_instance *instance;
    int64_t dx, dz, offset, band;
    qg_point to;
} local_ray;

#define WHOLE 0x1p30 /* the ray's length along both axes together, in those numbers */

static inline void localize(local_ray *local, const ray *r, const qg_tile_instance *instance) {
    const qg_point origin = qg_tile_point(instance->tile, 0, 0);
    local->instance = instance;
    local->to = (qg_point){r->to.x - origin.x, 0, r->to.z - origin.z};
    local->offset = (int64_t)((r->dx * local->to.z - r->dz * local->to.x) * r->to_whole);
}

static inline int64_t left_of(const local_ray *r, int x, int z) {
    return r->dz * x - r->dx * z + r->offset;
}

/* A line leaves a polygon by the edge that starts on its right and ends on its left, and so by the
 * portal that does, if there is one. `*clear` is by how much it misses that portal's nearer end. */
static inline const qg_portal *exit_portal(const local_ray *r, uint32_t index, int64_t *clear) {
    const qg_portal *p = r->instance->portals + r->instance->first_portal[index];
    for (const qg_portal *end = r->instance->portals + r->instance->first_portal[index + 1];
         p < end; p++) {
        const int64_t right = -left_of(r, p->ax, p->az), left = left_of(r, p->bx, p->bz);
        *clear = right < left ? right : left;
        if (*clear >= -r->band) return p;
    }
    return NULL;
}

/* Likewise the edge, as its two corners. False if it is too near a corner to tell. */
static inline bool exit_edge(const local_ray *r, uint32_t id, qg_point *a, qg_point *b) {
    const qg_polygon_vertices rim = qg_instance_vertices(r->instance, id);
    int64_t was = left_of(r, rim.x[rim.count - 1], rim.z[rim.count - 1]);
    for (uint32_t k = 0; k < rim.count; k++) {
        const int64_t now = left_of(r, rim.x[k], rim.z[k]);
        if ((-was < now ? -was : now) > r->band) {
            *a = qg_vertex_point(&rim, (k ? k : rim.count) - 1);
            *b = qg_vertex_point(&rim, k);
            return true;
        }
        was = now;
    }
    return false;
}

/* Walks from `end->place` to the ray's end or to a wall. False, with the polygon that it has got
 * to, if it comes too near a corner or ends too near an edge. */
static bool walk(const qg_access *access, const ray *r, qg_ray_end *end) {
    const double hair = r->grain * 2 * QG_TILE_CELLS; /* a grain's turn, from the longest edge */
    local_ray local = {.dx = (int64_t)(r->dx * r->to_whole),
                       .dz = (int64_t)(r->dz * r->to_whole),
                       .band = (int64_t)(r->grain * WHOLE)};
    localize(&local, r, qg_instance_of(access->map, end->place.id));
    qg_point a, b;
    for (;;) {
        int64_t clear;
        const qg_portal *portal =
            exit_portal(&local, end->place.id - local.instance->first_id, &clear);
        if (portal ? clear <= local.band : !exit_edge(&local, end->place.id, &a, &b)) return false;
        if (portal) {
            a = (qg_point){portal->ax, 0, portal->az};
            b = (qg_point){portal->bx, 0, portal->bz};
        }
        const double out = qg_turn(a, b, local.to);
        if (out >= -hair) return out >= 0;
        if (!portal || !qg_may_step(access, end->place.id, portal->to)) break;
        end->place.id = portal->to;
        if (portal->to - local.instance->first_id >= local.instance->tile->polygon_count)
            localize(&local, r, qg_instance_of(access->map, portal->to));
    }
    const double inward = (b.x - a.x) * r->dz - (b.z - a.z) * r->dx;
    end->fraction = qg_fmax(1 + qg_turn(a, b, local.to) / inward, 0);
    end->place.at = qg_lerp(r->from, r->to, end->fraction);
    end->blocked = true;
    end->normal = qg_wall_normal(a, b);
    return true;
}

/* ---- The flood ---- */

/* Whether the ray touches the segment from `a` to `b`. */
static bool touches(const ray *r, qg_point a, qg_point b) {
    const double at_a = qg_turn(r->from, r->to, a), at_b = qg_turn(r->from, r->to, b);
    if (qg_fmin(at_a, at_b) > r->band || qg_fmax(at_a, at_b) < -r->band) return false;
    /* The line passes it. What part of it is that near the line, and is that part on the ray? */
    qg_range near = qg_range_clip((qg_range){0, 1}, at_a - r->band, at_b - r->band);
    near = qg_range_clip(near, -at_a - r->band, -at_b - r->band);
    const double dx = r->dx, dz = r->dz;
    const double along_a = (a.x - r->from.x) * dx + (a.z - r->from.z) * dz;
    const double along_b = (b.x - r->from.x) * dx + (b.z - r->from.z) * dz;
    const double one = qg_mix(along_a, along_b, near.low),
                 other = qg_mix(along_a, along_b, near.high);
    return qg_fmax(one, other) >= -r->band && qg_fmin(one, other) <= dx * dx + dz * dz + r->band;
}

static void pass_portals(const qg_access *access, const ray *r, uint32_t id,
                         qg_sparse_set *touched) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++)
        if (!qg_sparse_set_has(touched, p->to) &&
            touches(r, qg_tile_point(instance->tile, p->ax, p->az),
                    qg_tile_point(instance->tile, p->bx, p->bz)) &&
            qg_may_step(access, id, p->to))
            qg_sparse_set_add(touched, p->to);
}

/* The fraction of the ray at which it last is in a polygon that it touches. An edge that it never
 * gets more than a grain beyond does not count. */
static double leaves_at(const qg_map *map, const ray *r, uint32_t id) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    double fraction = 1;
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        const qg_point a = corners[before], b = corners[k];
        const double slack = r->grain * (fabs(b.x - a.x) + fabs(b.z - a.z));
        const double in = qg_turn(a, b, r->from) + slack, out = qg_turn(a, b, r->to) + slack;
        if (out < 0 && in > out) fraction = qg_fmin(fraction, qg_fmax(in, 0) / (in - out));
    }
    return fraction;
}

static qg_ray_end farthest_point(const qg_map *map, const ray *r, const qg_sparse_set *touched) {
    qg_ray_end end = {.fraction = -1, .blocked = true};
    for (uint32_t i = touched->count; i-- > 0;) {
        const double fraction = leaves_at(map, r, touched->items[i]);
        if (fraction <= end.fraction) continue;
        const qg_point at = qg_lerp(r->from, r->to, fraction);
        if (i > 0 && !qg_polygon_holds(map, touched->items[i], at, 4 * r->grain)) continue;
        end.fraction = fraction;
        end.place = (qg_place){at, touched->items[i]};
    }
    return end;
}

static qg_ray_end flood(const qg_access *access, const ray *r, qg_sparse_set *touched) {
    for (uint32_t i = 0; i < touched->count; i++) {
        const uint32_t id = touched->items[i];
        if (qg_polygon_holds(access->map, id, r->to, r->grain))
            return (qg_ray_end){.place = {r->to, id}, .fraction = 1};
        pass_portals(access, r, id, touched);
    }
    return farthest_point(access->map, r, touched);
}

/* ---- Casting ---- */

/* A target past the mesh's bounds is as good as one just outside them, and has a finer grain. */
static double useful_part(const qg_access *access, qg_point from, qg_point to) {
    const qg_bounds b = access->world->connectivity->bounds;
    const double most = (double)(b.high_x - b.low_x) + (b.high_z - b.low_z) + 1;
    const double length = fabs(to.x - from.x) + fabs(to.z - from.z);
    return length > most ? most / length : 1;
}

qg_ray_end qg_cast(const qg_access *access, qg_place start, qg_point target,
                   qg_sparse_set *touched) {
    const double part = useful_part(access, start.at, target);
    ray r = {.from = start.at, .to = part < 1 ? qg_lerp(start.at, target, part) : target};
    r.grain = qg_float_error(r.from) + qg_float_error(r.to) + 2 * QG_COLLINEAR_EPSILON;
    r.dx = r.to.x - r.from.x;
    r.dz = r.to.z - r.from.z;
    const double length = fabs(r.dx) + fabs(r.dz);
    r.band = r.grain * length;
    r.to_whole = length > QG_COLLINEAR_EPSILON ? WHOLE / length : 0;
    qg_ray_end end = {.place = {r.to, start.id}, .fraction = 1};
    const bool is_plain = walk(access, &r, &end);
    qg_sparse_set_restart(touched, end.place.id);
    if (!is_plain) end = flood(access, &r, touched);
    /* Either of these may be a grain outside the polygon. */
    if (!is_plain || end.fraction == 0)
        end.place.at = qg_surface_closest_in_plan(access->map, end.place.id, end.place.at);
    end.fraction *= part;
    return end;
}
