/* context.h: what every step of the link stage reads: the mesh and the solids around one tile,
 * and the moves that the body has. No step changes it, apart from its caches. */
#ifndef QG_LINK_CONTEXT_H
#define QG_LINK_CONTEXT_H

#include "baker/link/clearance.h"
#include "runtime/mesh/surface.h"
#include "runtime/moves/move_type.h"

#define QG_INSET (1.0 / 16) /* cells by which a link's end stays inside an edge */
#define QG_EDGE_ERROR 1.5   /* cells by which an edge may lie in the margin, where no body fits */

/* One row of the table of moves, in cells. */
typedef struct qg_link_move {
    const qg_move_type *type;
    qg_move_limits limits;
    qg_move_envelope envelope;
    qg_move kind; /* QG_MOVE_WALK in the default table, where the ground decides a link's kind */
} qg_link_move;

/* A set of moves across one crossing. Each row of the table has two bits: one for the way from the
 * high end to the low, and one for the way back up. */
typedef uint32_t qg_move_set;

#define QG_DOWNWARD_MOVES 0x55555555U
#define QG_UPWARD_MOVES 0xaaaaaaaaU

static inline qg_move_set qg_move_set_of(uint32_t row, bool upward) {
    return (qg_move_set)1 << (2 * row + upward);
}

static inline qg_move_set qg_both_ways(uint32_t row) {
    return (qg_move_set)3 << 2 * row;
}

/* What is read of a polygon many times, unpacked from its tile. */
typedef struct qg_polygon_facts {
    uint32_t island;
    uint8_t area, rules;
} qg_polygon_facts;

typedef struct qg_polygon_cache qg_polygon_cache; /* surface_point.c */

typedef struct qg_link_context {
    const qg_window *window;
    const qg_map *map;
    const qg_bake_config *config;
    qg_arena *arena;
    qg_clearance clearance;
    const qg_polygon_facts *facts; /* by polygon, as are the next two */
    qg_polygon_cache *polygon_cache;
    uint8_t *walk_nodes;  /* for short_walk.c */
    bool has_unclimbable; /* anywhere in the window; this only saves look-ups */

    qg_link_move moves[QG_MAX_NAMED_MOVES];
    uint32_t move_count;
    bool has_named_moves;   /* if not, the table was filled from the four abilities */
    qg_move_set near_moves; /* those that are sought between nearby edges */
    qg_move_set long_moves; /* those that are sought from and to open ground */

    double per_height_unit; /* height units in a cell's width */
    double height;          /* cells; the body's */
    double detour;       /* cells by which another route may be longer, and still replace a link */
    double lane_spacing; /* the most cells between two lanes; see lanes.c */
    int32_t foot_tolerance; /* height units that floor under the body may be above its feet */

    /* The most that any of the near moves can do. */
    double reach;  /* cells, in plan view */
    int32_t rise;  /* height units that a move without a wall goes above take-off */
    int32_t fall;  /* height units that it lands below */
    int32_t over;  /* height units above the higher end, apart from a climb over a wall */
    int32_t climb; /* height units; the tallest wall */
    int32_t depth; /* height units between the two ends */
} qg_link_context;

/* The context must not be used if this arena, or the clearance's, has failed. */
qg_link_context qg_link_context_make(const qg_window *window, qg_clearance clearance,
                                     const qg_bake_config *config, qg_arena *arena);

/* These describe the first move of a set. To visit them all, clear the lowest bit each time:
 *     for (; set; set &= set - 1) ... qg_first_move(context, set) ... */
static inline bool qg_first_is_upward(qg_move_set set) {
    return qg_lowest_bit(set) & 1;
}

static inline qg_move_set qg_first_alone(qg_move_set set) {
    return set & (0U - set);
}

static inline const qg_link_move *qg_first_move(const qg_link_context *context, qg_move_set set) {
    return &context->moves[qg_lowest_bit(set) / 2];
}

enum { QG_FLIGHT_ROW, QG_CLIMB_ROW }; /* the rows of the default table */

/* In the default table, a flight that has wall all the way is also that climb (merge.c). */
static inline bool qg_flights_carry_climbs(const qg_link_context *context) {
    return !context->has_named_moves && context->move_count > 1;
}

/* Returns the row that makes links of a kind. It is past the table if none does. */
static inline uint32_t qg_row_of(const qg_link_context *context, qg_move kind) {
    if (context->has_named_moves) return kind - QG_MOVE_USER;
    return kind >= QG_MOVE_USER ? QG_NONE : qg_is_climb(kind);
}

/* Returns those of `set` that might join two ends that are at least `length` apart in plan view,
 * where the high end is above the low by some height in `drop`. */
qg_move_set qg_moves_in_envelope(const qg_link_context *context, qg_move_set set, double length,
                                 qg_range drop);

/* Returns those of `set` whose type has any of `tracks`. */
qg_move_set qg_moves_with_tracks(const qg_link_context *context, qg_move_set set, uint32_t tracks);

/* Within this many cells every pair of edges is tried. Beyond it the work would grow with the
 * square of the reach, so long moves are proposed in other ways. Those find fewer, and so the
 * default table's one flight does without them up to twice as far. */
static inline double qg_near_reach(const qg_link_context *context) {
    const double usual = qg_fmax(3.5 * context->height, 32),
                 leap = context->config->abilities.reach;
    return context->has_named_moves || leap > 2 * usual ? usual : qg_fmax(usual, leap);
}

/* The most cells between the feet of a wall that is climbed over. */
static inline double qg_climb_over_reach(const qg_bake_config *config) {
    return 4 * config->radius + 2 * config->ledge_radius + 6;
}

/* Returns `p` moved by `distance` in a level direction. */
static inline qg_point qg_moved(qg_point p, qg_point direction, double distance) {
    return (qg_point){p.x + direction.x * distance, p.y, p.z + direction.z * distance};
}

/* Turns a level direction by a right angle. For an edge's normal, the result runs along the edge,
 * from its start to its end. */
static inline qg_point qg_sideways(qg_point direction) {
    return (qg_point){direction.z, 0, -direction.x};
}

static inline qg_point qg_reversed(qg_point direction) {
    return (qg_point){-direction.x, 0, -direction.z};
}

/* Gives the same as qg_fmax(value, 0), but without a branch. */
static inline double qg_positive_part(double value) {
    return (value + fabs(value)) / 2;
}

/* Returns the dot product in plan view. */
static inline double qg_plan_dot(qg_point a, qg_point b) {
    return a.x * b.x + a.z * b.z;
}

/* How far `p` is ahead of `origin` in a level direction. */
static inline double qg_distance_ahead(qg_point origin, qg_point direction, qg_point p) {
    return (p.x - origin.x) * direction.x + (p.z - origin.z) * direction.z;
}

/* The cells, in plan view, that any move but a leap can span, however short the leap distance. */
static inline double qg_least_reach(const qg_bake_config *config) {
    return 4 * config->radius + 4;
}

static inline int32_t qg_height_units(const qg_link_context *context, double cells) {
    return qg_round(cells * context->per_height_unit);
}

/* True if the clearance covers a point. The stage must not depend on anything farther away. */
static inline bool qg_point_is_in_range(const qg_link_context *context, qg_point p) {
    return qg_is_in_range(&context->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

/* These three look up the cell that holds a point. */
static inline qg_column qg_column_near(const qg_link_context *context, qg_point p) {
    return qg_column_at(&context->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

static inline bool qg_is_pinched_near(const qg_link_context *context, qg_point p) {
    return qg_is_pinched_on(&context->clearance, qg_march_point_of(&context->clearance, p));
}

static inline qg_extent_list qg_blocked_near(const qg_link_context *context, qg_point p) {
    return qg_column_near(context, p).blocked;
}

/* Returns the level unit vector from `a` to `b`, which must differ in plan view. */
static inline qg_point qg_direction(qg_point a, qg_point b) {
    const double length = qg_plan_distance(a, b);
    return (qg_point){(b.x - a.x) / length, 0, (b.z - a.z) / length};
}

/* Finds the range of free heights for the feet of a body that stands at height `y`. Returns
 * false if it does not fit there. */
static inline bool qg_standing_clearance(const qg_link_context *context, qg_extent_list blocked,
                                         int32_t y, qg_extent *free_heights) {
    *free_heights = (qg_extent){-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    for (qg_extent_list e = blocked; e->low != QG_HEIGHT_LIMIT; e++) {
        if (e->low >= y - QG_HEAD_ERROR && free_heights->low > -QG_HEIGHT_LIMIT) {
            free_heights->high = e->low;
            break;
        }
        free_heights->low = e->high;
    }
    return free_heights->low <= y + context->foot_tolerance;
}

static inline const qg_polygon_facts *qg_facts_of(const qg_link_context *context,
                                                  uint32_t polygon) {
    return &context->facts[polygon];
}

/* A point on the mesh's surface, and the polygon that contains it. */
typedef struct qg_surface_point {
    qg_fixed at;
    uint32_t polygon; /* QG_NONE off the mesh */
} qg_surface_point;

/* Rounds to the nearest whole number. Making the value positive first saves a test. */
static inline int32_t qg_round_quickly(double value) {
    const int64_t offset = INT64_C(1) << 32;
    return (int32_t)((int64_t)(value + ((double)offset + 0.5)) - offset);
}

static inline qg_fixed qg_snap_in_plan(qg_point p) {
    return (qg_fixed){qg_round_quickly(p.x * QG_SUBCELLS), 0, qg_round_quickly(p.z * QG_SUBCELLS)};
}

/* The rest of a surface point, once its x and z are known. It is returned in one register. */
typedef struct qg_storey {
    int32_t y;
    uint32_t polygon;
} qg_storey;

/* surface_point.c: these find the mesh at a point. They use the polygon `hint` if it contains
 * the point, and otherwise the storey nearest to its height and within `rise` cells of it. The
 * polygon is QG_NONE if there is none. */
qg_storey qg_find_storey(const qg_link_context *context, int32_t x, int32_t z, double y,
                         double rise, uint32_t hint);

static inline qg_surface_point qg_find_surface_point(const qg_link_context *context, qg_point p,
                                                     double rise, uint32_t hint) {
    const qg_fixed at = qg_snap_in_plan(p);
    const qg_storey found = qg_find_storey(context, at.x, at.z, p.y, rise, hint);
    return (qg_surface_point){{at.x, found.y, at.z}, found.polygon};
}

uint32_t qg_find_polygon(const qg_link_context *context, qg_point p, double rise, uint32_t hint);

/* True if a polygon contains a point in plan view. */
bool qg_is_over(const qg_link_context *context, uint32_t polygon, qg_point p);

/* Does what qg_surface_height() does, but faster. */
double qg_height_in(const qg_link_context *context, uint32_t polygon, qg_point p);

qg_polygon_cache *qg_polygon_cache_make(const qg_map *map, qg_arena *arena);

#endif
