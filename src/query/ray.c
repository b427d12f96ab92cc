/* ray.c: the walks of a shortest path touch corners and run along walls, and their ends are rounded
 * to floats, so a ray must not be stopped by a hair. It therefore does not pick one way out of each
 * polygon: it floods through every portal that it touches, to within a float's grain, and ends at
 * the farthest point reached. Nearly always that is one portal, and the flood is a plain walk. */
#include "query/ray.h"

#include "base/error.h"
#include "navmesh/surface.h"
#include "query/outline.h"
#include "query/query.h"

#define RAY_HIT_SIZE_V1 (offsetof(qg_ray_hit, normal) + sizeof(qg_vec3))
#define SLIGHT 1e-3 /* cells: a slide that gains less than this is over */

enum { MOST_SLIDES = 64 };

typedef struct ray {
    qg_point from, to;
    double grain; /* cells */
    double band;  /* the turn, from the ray, of a point that is one grain beside it */
} ray;

/* Whether the ray touches the segment from `a` to `b`. */
static bool touches(const ray *r, qg_point a, qg_point b) {
    const double at_a = qg_turn(r->from, r->to, a), at_b = qg_turn(r->from, r->to, b);
    if (qg_least(at_a, at_b) > r->band || qg_most(at_a, at_b) < -r->band) return false;
    /* The line passes it. What part of it is that near the line, and is that part on the ray? */
    qg_range near = qg_range_clip((qg_range){0, 1}, at_a - r->band, at_b - r->band);
    near = qg_range_clip(near, -at_a - r->band, -at_b - r->band);
    const double dx = r->to.x - r->from.x, dz = r->to.z - r->from.z;
    const double along_a = (a.x - r->from.x) * dx + (a.z - r->from.z) * dz;
    const double along_b = (b.x - r->from.x) * dx + (b.z - r->from.z) * dz;
    const double one = qg_mix(along_a, along_b, near.low),
                 other = qg_mix(along_a, along_b, near.high);
    return qg_most(one, other) >= -r->band && qg_least(one, other) <= dx * dx + dz * dz + r->band;
}

static void pass_portals(const qg_access *access, const ray *r, uint32_t id, qg_marks *touched) {
    const qg_site *site = qg_site_of(access->map, id);
    const uint32_t *first = site->first_portal + (id - site->first_id);
    for (const qg_portal *p = site->portals + first[0]; p < site->portals + first[1]; p++)
        if (!qg_is_marked(touched, p->to) &&
            touches(r, qg_tile_point(site->tile, p->ax, p->az),
                    qg_tile_point(site->tile, p->bx, p->bz)) &&
            qg_may_step(access, id, p->to))
            qg_mark(touched, p->to);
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
        if (out < 0 && in > out) fraction = qg_least(fraction, qg_most(in, 0) / (in - out));
    }
    return fraction;
}

static qg_ray_end farthest_point(const qg_map *map, const ray *r, const qg_marks *touched) {
    qg_ray_end end = {.fraction = -1, .blocked = true};
    for (uint32_t i = touched->count; i-- > 0;) {
        const double fraction = leaves_at(map, r, touched->items[i]);
        if (fraction <= end.fraction) continue;
        const qg_point at = qg_lerp(r->from, r->to, fraction);
        if (i > 0 && !qg_polygon_holds(map, touched->items[i], at, 4 * r->grain)) continue;
        end.fraction = fraction;
        end.place = (qg_place){at, touched->items[i]};
    }
    end.place.at = qg_surface_closest(map, end.place.id, end.place.at);
    return end;
}

/* A target past the mesh's bounds is as good as one just outside them, and has a finer grain. */
static double useful_part(const qg_access *access, qg_point from, qg_point to) {
    const qg_bounds b = access->world->survey->bounds;
    const double most = (double)(b.high_x - b.low_x) + (b.high_z - b.low_z) + 1;
    const double length = fabs(to.x - from.x) + fabs(to.z - from.z);
    return length > most ? most / length : 1;
}

qg_ray_end qg_cast(const qg_access *access, qg_place start, qg_point target, qg_marks *touched) {
    const qg_map *map = access->map;
    const double part = useful_part(access, start.at, target);
    ray r = {.from = start.at, .to = part < 1 ? qg_lerp(start.at, target, part) : target};
    r.grain = qg_grain(r.from) + qg_grain(r.to) + 2 * QG_GRAZE;
    r.band = r.grain * (fabs(r.to.x - r.from.x) + fabs(r.to.z - r.from.z));
    qg_marks_restart(touched, start.id);
    for (uint32_t i = 0; i < touched->count; i++) {
        const uint32_t id = touched->items[i];
        if (qg_polygon_holds(map, id, r.to, r.grain))
            return (qg_ray_end){{qg_surface_closest(map, id, r.to), id}, 1, false};
        pass_portals(access, &r, id, touched);
    }
    qg_ray_end end = farthest_point(map, &r, touched);
    end.fraction *= part;
    return end;
}

/* Of the walls at the point where a ray was stopped, the one that it runs into most squarely, and
 * the point of any of them that is nearest to its target. */
typedef struct contact {
    qg_vec3 normal;
    qg_place onward;
} contact;

static contact find_contact(const qg_access *access, const qg_marks *touched, qg_place hit,
                            qg_point target) {
    const double near = 16 * (qg_grain(hit.at) + QG_GRAZE);
    contact found = {.onward = hit};
    double squarest = HUGE_VAL;
    for (uint32_t i = 0; i < touched->count; i++) {
        if (!qg_polygon_holds(access->map, touched->items[i], hit.at, near)) continue;
        for (qg_wall_walk w = qg_wall_walk_start(access, touched->items[i]);
             qg_wall_walk_next(&w);) {
            const qg_point foot = qg_lerp(w.from, w.to, qg_nearest_fraction(w.from, w.to, hit.at));
            if (qg_plan_distance2(foot, hit.at) > near * near) continue;
            const qg_point best = qg_lerp(w.from, w.to, qg_nearest_fraction(w.from, w.to, target));
            if (qg_plan_distance2(best, target) < qg_plan_distance2(found.onward.at, target))
                found.onward = (qg_place){best, w.id};
            const double facing = qg_turn(w.from, w.to, target) / qg_plan_distance(w.from, w.to);
            if (facing >= squarest) continue;
            squarest = facing;
            found.normal = qg_wall_normal(w.from, w.to);
        }
    }
    return found;
}

qg_place qg_slide(const qg_access *access, qg_place start, qg_point target, qg_marks *scratch) {
    for (int slides = 0; slides < MOST_SLIDES; slides++) {
        const qg_ray_end end = qg_cast(access, start, target, scratch);
        if (!end.blocked) return end.place;
        start = find_contact(access, scratch, end.place, target).onward;
        start.at.y = qg_surface_height(access->map, start.id, start.at);
        if (qg_plan_distance2(start.at, end.place.at) < SLIGHT * SLIGHT) break;
    }
    return start;
}

static qg_status begin_move(qg_query *query, qg_spot start, qg_vec3 target, const qg_filter *filter,
                            qg_access *access, qg_error *err) {
    const qg_status status = qg_begin_call(query, start.position, "start", filter, access, err);
    return status == QG_OK ? qg_check_point(target, "target", err) : status;
}

qg_status qg_raycast(qg_query *query, qg_spot start, qg_vec3 target, const qg_filter *filter,
                     qg_ray_hit *hit, qg_error *err) {
    qg_access access;
    const qg_status status = begin_move(query, start, target, filter, &access, err);
    if (status != QG_OK) return status;
    const qg_place from = qg_place_of(&access, start);
    qg_ray_hit full = {.blocked = 1};
    if (from.id != QG_NONE) {
        const qg_point to = qg_point_from_metres(access.map->scale, target);
        const qg_ray_end end = qg_cast(&access, from, to, &query->polygons);
        full.blocked = end.blocked;
        full.end = qg_spot_near(access.map, end.place, target);
        full.fraction = (float)end.fraction;
        if (end.blocked)
            full.normal = find_contact(&access, &query->polygons, end.place, to).normal;
    }
    return qg_write_struct(hit, &full, sizeof full, RAY_HIT_SIZE_V1, "hit", err);
}

qg_status qg_move_along_surface(qg_query *query, qg_spot start, qg_vec3 target,
                                const qg_filter *filter, qg_spot *end, qg_error *err) {
    if (!end) return QG_FAIL(err, QG_ERR_ARGUMENT, "end is NULL");
    *end = (qg_spot){0};
    qg_access access;
    const qg_status status = begin_move(query, start, target, filter, &access, err);
    if (status != QG_OK) return status;
    const qg_place from = qg_place_of(&access, start);
    if (from.id == QG_NONE) return QG_OK;
    const qg_point to = qg_point_from_metres(access.map->scale, target);
    *end = qg_spot_near(access.map, qg_slide(&access, from, to, &query->polygons), target);
    return QG_OK;
}
