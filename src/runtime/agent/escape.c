/* escape.c: the search of escape.h. It is Dijkstra's algorithm over the old polygons, each of which
 * is entered at the point of its portal that is nearest to the last. Each is compared with the new
 * polygons that overlap it at the same height. */
#include "runtime/agent/escape.h"

#include "runtime/mesh/surface.h"
#include "runtime/query/edge_kind.h"
#include "runtime/query/polygon_shape.h"

#define MAX_WALK 8.0 /* times the snap reach, which makes 20 m for the default body */
#define EPSILON 1e-6 /* cells */

enum { MAX_ENTRIES = 256 };

/* The point at which the walk enters an old polygon. */
typedef struct entry {
    qg_place place;
    double walked; /* cells */
    bool is_done;
} entry;

typedef struct escape_search {
    const qg_access *before, *now;
    entry entries[MAX_ENTRIES];
    uint32_t count;
    qg_place best;
    double best_walk; /* to `best`; it starts as the longest that is allowed */
} escape_search;

/* Returns by how many cells two meshes of one floor may differ in height. */
static double level_tolerance(const qg_map *map) {
    return (double)map->settings.step / map->scale.cell + 1;
}

/* Tries the point `p`, which lies in both the entry's polygon and the new polygon `id`. */
static void try_point(escape_search *s, const entry *from, uint32_t id, qg_point p) {
    const double walk = from->walked + qg_plan_distance(from->place.at, p);
    if (walk >= s->best_walk) return;
    const qg_point on = qg_surface_closest(s->now->map, id, p);
    const double old_height = qg_surface_height(s->before->map, from->place.id, on);
    if (fabs(on.y - old_height) > level_tolerance(s->now->map)) return;
    s->best = (qg_place){on, id};
    s->best_walk = walk;
}

/* Tries the part of the new polygon `id` that lies within the entry's polygon, whose corners are
 * given. Its nearest point is either that of the whole new polygon, or on an edge of the old. */
static void try_overlap(escape_search *s, const entry *from, const qg_point *corners,
                        uint32_t count, uint32_t id) {
    const qg_point nearest = qg_surface_closest_in_plan(s->now->map, id, from->place.at);
    if (qg_polygon_contains(s->before->map, from->place.id, nearest,
                            qg_float_error(nearest) + EPSILON)) {
        try_point(s, from, id, nearest);
        return;
    }
    for (uint32_t k = 0; k < count; k++) {
        const qg_point a = corners[k], b = corners[(k + 1) % count];
        const qg_range inside = qg_surface_clip(s->now->map, id, a, b);
        if (inside.low > inside.high) continue;
        const double along = qg_nearest_fraction(a, b, from->place.at);
        try_point(s, from, id, qg_lerp(a, b, qg_clamp(along, inside.low, inside.high)));
    }
}

static void try_new_polygons(escape_search *s, const entry *from) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(s->before->map, from->place.id, corners);
    const qg_point p = from->place.at;
    const double reach = s->best_walk - from->walked;
    /* Closed ground will do only for a character that was already in it. */
    const bool was_open = qg_is_open(s->before, from->place.id);
    const qg_attributes was = qg_attributes_of(s->before->map, from->place.id);
    qg_box_iterator near =
        qg_box_iterator_start(s->now->map, (qg_point){p.x - reach, -HUGE_VAL, p.z - reach},
                              (qg_point){p.x + reach, HUGE_VAL, p.z + reach});
    while (s->best_walk > from->walked && qg_box_iterator_next(&near))
        if (!was_open || qg_is_open(s->now, near.id) ||
            qg_same_kind_of_floor(was, qg_attributes_of(s->now->map, near.id)) ||
            (from->walked == 0 && qg_polygon_contains(s->now->map, near.id, p, 0)))
            try_overlap(s, from, corners, count, near.id);
}

/* Records a way into an old polygon, unless a shorter one is known. */
static void offer(escape_search *s, entry next) {
    uint32_t i = 0;
    while (i < s->count && s->entries[i].place.id != next.place.id) i++;
    if (i == MAX_ENTRIES) return;
    if (i == s->count)
        s->entries[s->count++] = next;
    else if (!s->entries[i].is_done && next.walked < s->entries[i].walked)
        s->entries[i] = next;
}

static void offer_neighbours(escape_search *s, const entry *from) {
    const qg_tile_instance *instance = qg_instance_of(s->before->map, from->place.id);
    const qg_portal_span portals = qg_instance_portals(instance, from->place.id);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (!qg_may_step(s->before, from->place.id, p->to)) continue;
        const qg_point a = qg_tile_point(instance->tile, p->ax, p->az),
                       b = qg_tile_point(instance->tile, p->bx, p->bz);
        const qg_point at = qg_lerp(a, b, qg_nearest_fraction(a, b, from->place.at));
        offer(s, (entry){{at, p->to}, from->walked + qg_plan_distance(from->place.at, at), false});
    }
}

/* Returns the nearest entry that is not done and could still lead to a better place, or NULL. */
static entry *next_entry(escape_search *s) {
    entry *next = NULL;
    for (entry *e = s->entries; e < s->entries + s->count; e++)
        if (!e->is_done && e->walked < (next ? next->walked : s->best_walk)) next = e;
    return next;
}

qg_place qg_floor_beside(const qg_access *access, qg_point p) {
    qg_access near = *access;
    near.reach = (double)access->map->settings.radius / access->map->scale.cell;
    near.rise = level_tolerance(access->map);
    return qg_snap(&near, p, QG_ALLOW_CLOSED);
}

/* Returns the ground on which a character comes down when what it stood on is taken away. Ground
 * that was there before does not count, since the old floor may still be over it. */
static qg_place uncovered_ground(const qg_access *before, qg_point p, const qg_access *now) {
    const qg_place below = qg_ground_below(now, p);
    if (below.id == QG_NONE || qg_plan_distance(below.at, p) > now->reach) return QG_NOWHERE;
    qg_access exactly = *before;
    exactly.reach = 0;
    exactly.rise = level_tolerance(now->map);
    return qg_snap(&exactly, below.at, QG_ALLOW_CLOSED).id == QG_NONE ? below : QG_NOWHERE;
}

/* True if the edge at `place` that faces `p` most squarely is a drop. */
static bool ends_in_drop(const qg_access *access, qg_place place, qg_point p) {
    qg_edge_kind kind = QG_EDGE_UNKNOWN;
    double least = HUGE_VAL;
    for (qg_wall_iterator w = qg_wall_iterator_start(access, place.id);
         qg_wall_iterator_next(&w);) {
        const qg_point foot = qg_lerp(w.from, w.to, qg_nearest_fraction(w.from, w.to, place.at));
        const double facing = qg_signed_area2(w.from, w.to, p) / qg_plan_distance(w.from, w.to);
        if (qg_plan_distance(foot, place.at) > 1 || facing >= least) continue;
        least = facing;
        const qg_point middle = qg_lerp(w.from, w.to, 0.5);
        kind = qg_edge_kind_at(access->world, place.id, middle, middle);
    }
    return kind == QG_EDGE_DROP;
}

qg_place qg_find_escape(const qg_access *before, qg_place from, const qg_access *now) {
    const double body = (double)now->map->settings.height / now->map->scale.cell;
    escape_search s = {.before = before,
                       .now = now,
                       .best = QG_NOWHERE,
                       .best_walk = MAX_WALK * qg_fmax(now->reach, body)};
    offer(&s, (entry){from, 0, false});
    for (entry *next = next_entry(&s); next; next = next_entry(&s)) {
        next->is_done = true;
        try_new_polygons(&s, next);
        offer_neighbours(&s, next);
    }
    /* If the floor that it found ends in a drop, its own was not covered but taken away. It is
     * then moved there only from near the edge. */
    const bool is_usable =
        s.best.id != QG_NONE && (s.best_walk <= now->reach || !ends_in_drop(now, s.best, from.at));
    return is_usable ? s.best : uncovered_ground(before, from.at, now);
}

qg_place qg_ground_below(const qg_access *access, qg_point p) {
    const qg_map *map = access->map;
    const double reach = qg_fmax(access->reach, access->world->abilities.leap);
    const double near = (double)map->settings.radius / map->scale.cell + 1;
    qg_place best = QG_NOWHERE;
    double least = reach;
    qg_box_iterator under =
        qg_box_iterator_start(map, (qg_point){p.x - reach, -HUGE_VAL, p.z - reach},
                              (qg_point){p.x + reach, p.y, p.z + reach});
    while (qg_box_iterator_next(&under)) {
        const qg_point on = qg_surface_closest(map, under.id, p);
        /* All floor that the body would touch on its way down is equally near, and the highest of
         * it wins. */
        const double aside = qg_plan_distance(on, p), rank = qg_fmax(aside, near);
        if (on.y > p.y || rank > least) continue;
        const bool is_tie = best.id != QG_NONE && rank == least;
        const bool is_level = fabs(on.y - best.at.y) <= level_tolerance(map);
        if (is_tie && (is_level ? aside >= qg_plan_distance(best.at, p) : on.y < best.at.y))
            continue;
        best = (qg_place){on, under.id};
        least = rank;
    }
    return best;
}
