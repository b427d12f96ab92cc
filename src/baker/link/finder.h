/* finder.h: the types and functions that the files of the link stage share. The link finder
 * holds the stage's state for one tile. links.h describes the steps, and defines crossing, end
 * segment, lane and track. */
#ifndef QG_LINK_FINDER_H
#define QG_LINK_FINDER_H

#include "baker/link/clearance.h"
#include "base/sort.h"
#include "runtime/mesh/surface.h"

#define QG_INSET (1.0 / 16) /* cells by which a link's end stays inside an edge */
#define QG_EDGE_ERROR 1.5   /* cells by which an edge may lie in the margin, where no body fits */
#define QG_CLEAR_DISTANCE_ERROR 2.0 /* cells that a body may get past `clear_distance` */

typedef struct qg_edge_bounds qg_edge_bounds;     /* partners.c */
typedef struct qg_polygon_cache qg_polygon_cache; /* surface_point.c */
typedef struct qg_probe_sample qg_probe_sample;   /* probe_samples.c */

/* A polygon edge that has no neighbour. The mesh is on its left. */
typedef struct qg_open_edge {
    qg_point a, b;
    qg_point out; /* the level unit normal, away from the mesh */
    double length;
    uint32_t polygon, island;
    uint32_t before;        /* the edge that ends at a, or QG_NONE */
    uint32_t next;          /* the edge that starts at b, or QG_NONE */
    bool is_run;            /* joins several nearly straight edges; `polygon` is the first's */
    bool is_ours;           /* in the tile */
    bool is_probed;         /* ours, or so near that its links could overlap or replace ours */
    int32_t clear_distance; /* once probed: the most cells that a body gets from it, straight out */

    /* These are found when they are first needed. */
    bool has_ceiling, has_exit_height, has_partners;
    double ceiling;      /* cells; the highest that feet can rise from it, anywhere along it */
    int32_t exit_height; /* height units; the lowest that feet can be and leave by it */
    uint32_t first_partner, end_partner; /* in the finder's list */
    qg_probe_sample *samples;
} qg_open_edge;

/* A straight stretch of mesh at one end of a crossing. Its heights are approximate, and only say
 * which storey is meant. */
typedef struct qg_end_segment {
    qg_point left, right;
    uint32_t polygon; /* one that is likely to hold it */
} qg_end_segment;

/* Two end segments that a body might cross between, left to left and right to right. */
typedef struct qg_crossing_proposal {
    qg_end_segment high, low;
    qg_point normal;    /* points out from the higher ledge */
    double edge_length; /* the length of the edge that set its direction; longer is more exact */
} qg_crossing_proposal;

/* A point on the mesh's surface, and the polygon that contains it. */
typedef struct qg_surface_point {
    qg_fixed at;
    uint32_t polygon; /* QG_NONE off the mesh */
} qg_surface_point;

/* One cell on a lane, from the high end to the low. */
typedef struct qg_ray_cell {
    qg_extent_list blocked, solid;
    int32_t x, z;
    /* The fractions of the way at the cell's first and last corners. A track beside the lane can be
     * in the cell no earlier and no later. */
    double enter, leave;
    int32_t floor, ceiling; /* height units; the free range around the height of the crossing */
    int32_t top;            /* the floor, before the feet are allowed to sink in near an end */
} qg_ray_cell;

/* Where the floor of a lane rises, coming from its low end. */
typedef struct qg_floor_rise {
    double start; /* a fraction of the way */
    int32_t top;
} qg_floor_rise;

/* A lane is one straight line across a crossing. This holds its ends and what the sweep found.
 * Heights are in height units. */
typedef struct qg_lane {
    qg_surface_point high, low;
    bool joins_last; /* the mesh is unbroken from the lane before, at both ends */
    bool is_clear, has_gap, has_obstacle, has_wall;
    double length;   /* cells, in plan view */
    qg_extent cross; /* the heights at which rise, cross and fall is clear */
    qg_range bulge;  /* the heights, above the line's middle, of the parabolas that are clear */
    qg_range knots[QG_KNOTS]; /* of a climb: from just in reach of the wall to just clear of it */
    double stopped; /* if a cell was too high: a fraction of the way that is inside that; else 0 */
    double ledge;   /* the fraction of the way at which the high ground stops */
    int32_t ledge_y;
    double climb_fails_at; /* with no wall: a fraction of the way, from the low end */
    int32_t climb_fails_y;
} qg_lane;

/* A link before thinning. */
typedef struct qg_link_candidate {
    qg_link link;
    uint32_t from, to; /* the polygons at its left side */
    double edge_length;
    bool is_ours;
} qg_link_candidate;

/* A point that a search for a route has reached. `walked` is the distance so far, and `estimate`
 * adds the straight line to the goal. */
typedef struct qg_walk_node {
    qg_point at;
    double walked, estimate;
    uint32_t polygon;
} qg_walk_node;

/* The state of the link stage for one tile. */
typedef struct qg_link_finder {
    const qg_window *window;
    const qg_map *map;
    const qg_tile *tile;
    const qg_bake_config *config;
    qg_arena *arena;
    qg_clearance clearance;
    qg_polygon_cache *polygon_cache; /* by polygon */
    bool has_unclimbable;            /* anywhere in the window */

    /* What follows from the settings. */
    double per_height_unit; /* height units in a cell's width */
    int32_t foot_tolerance; /* height units that floor under the body may be above its feet */
    int32_t rise;           /* height units; the most that a flight goes above take-off */
    int32_t fall;           /* height units; the most that one lands below it */
    int32_t over; /* height units; the most that any move, a climb too, goes above its higher end */
    int32_t depth; /* height units; the most by which two ends differ */
    double detour; /* cells by which another route may be longer, and still replace a link */

    /* The edges within reach of the tile. */
    QG_LIST(qg_open_edge) edges;
    qg_edge_bounds *edge_bounds; /* by edge */
    qg_band_index strips;        /* sets of edges: see partners.c */
    qg_index_list partners;      /* of edges */

    /* The search. */
    bool is_ours;                       /* of the current edge */
    const qg_key_list *wanted_pairs;    /* if not NULL: the only pairs of islands to join */
    QG_LIST(qg_lane) lanes;             /* of the current crossing */
    QG_LIST(qg_ray_cell) ray_cells;     /* of the current lane */
    QG_LIST(qg_floor_rise) floor_rises; /* likewise */
    QG_LIST(qg_link_candidate) candidates;
    bool *is_tiny_island; /* by island, once thinning has begun */
} qg_link_finder;

/* Returns `p` moved by `distance` in a level direction. */
static inline qg_point qg_moved(qg_point p, qg_point direction, double distance) {
    return (qg_point){p.x + direction.x * distance, p.y, p.z + direction.z * distance};
}

/* The same as qg_fmax(value, 0), for which compilers make a branch. */
static inline double qg_positive_part(double value) {
    return (value + fabs(value)) / 2;
}

/* Returns the dot product in plan view. */
static inline double qg_dot(qg_point a, qg_point b) {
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

static inline int32_t qg_height_units(const qg_link_finder *f, double cells) {
    return qg_round(cells * f->per_height_unit);
}

/* True if the clearance covers a point. The stage must not depend on anything farther away. */
static inline bool qg_point_is_in_range(const qg_link_finder *f, qg_point p) {
    return qg_is_in_range(&f->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

static inline qg_extent_list qg_blocked_near(const qg_link_finder *f, qg_point p) {
    return qg_blocked_at(&f->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

enum { QG_HEAD_ERROR = 3 * QG_HEIGHT_UNITS / 2 }; /* by which the mesh may lie above the ground */

/* Finds the range of free heights for the feet of a body that stands at height `y`. Returns
 * false if it does not fit there. */
static inline bool qg_standing_clearance(const qg_link_finder *f, qg_extent_list blocked, int32_t y,
                                         qg_extent *free_heights) {
    *free_heights = (qg_extent){-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    for (qg_extent_list e = blocked; e->low != QG_HEIGHT_LIMIT; e++) {
        if (e->low >= y - QG_HEAD_ERROR && free_heights->low > -QG_HEIGHT_LIMIT) {
            free_heights->high = e->low;
            break;
        }
        free_heights->low = e->high;
    }
    return free_heights->low <= y + f->foot_tolerance;
}

/* True if `pairs`, a sorted list of keys that each hold two islands, has this pair. */
static inline bool qg_has_pair(const qg_key_list *pairs, uint32_t from, uint32_t to) {
    const uint32_t i = qg_lower_bound(pairs->items, pairs->count, qg_key(from, to));
    return pairs->items && i < pairs->count && pairs->items[i] == qg_key(from, to);
}

static inline uint8_t qg_rules_of(const qg_map *map, uint32_t polygon) {
    const qg_tile_instance *instance = qg_instance_of(map, polygon);
    return instance->tile->attributes[polygon - instance->first_id].rules;
}

/* True if a lane crosses a gap or an obstacle, or if its ends are nearly level. */
static inline bool qg_is_leap(const qg_link_finder *f, const qg_lane *lane) {
    return lane->has_gap || lane->has_obstacle ||
           qg_abs(lane->high.at.y - lane->low.at.y) <= f->config->max_rise;
}

/* edges.c: lists and indexes the open edges within reach of the tile. Returns false if memory
 * runs out. */
bool qg_list_edges(qg_link_finder *f);

/* True if the box around a segment comes within `reach` cells of a tile. */
bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach);

/* These return the surface's height at a point beside an edge, and the point on the surface just
 * inside the edge at fraction `t` of its length. */
double qg_edge_height(const qg_link_finder *f, const qg_open_edge *edge, qg_point p);
qg_point qg_edge_point(const qg_link_finder *f, const qg_open_edge *edge, double t);

/* An edge's ceiling is the highest that feet can rise from it. It is computed on first use. */
void qg_find_edge_ceiling(const qg_link_finder *f, qg_open_edge *edge);

static inline double qg_edge_ceiling(const qg_link_finder *f, qg_open_edge *edge) {
    if (!edge->has_ceiling) qg_find_edge_ceiling(f, edge);
    return edge->ceiling;
}

/* exit_height.c: an edge's exit height is the lowest at which feet can leave by it. It is
 * computed on first use. */
void qg_find_exit_height(const qg_link_finder *f, qg_open_edge *edge);

static inline int32_t qg_exit_height(const qg_link_finder *f, qg_open_edge *edge) {
    if (!edge->has_exit_height) qg_find_exit_height(f, edge);
    return edge->exit_height;
}

/* partners.c. An edge's partners are the lower edges that may be within reach, if nothing keeps a
 * body on either from rising to the other's height. */
bool qg_index_edges(qg_link_finder *f);
void qg_list_partners(qg_link_finder *f, qg_open_edge *high);

/* These propose crossings, and try each at once. They are in ledges.c, which also sets the
 * edge's `clear_distance`; pairs.c; and oblique_probes.c, which must run after the other two. */
void qg_propose_drops(qg_link_finder *f, qg_open_edge *edge);
void qg_propose_pairs(qg_link_finder *f, qg_open_edge *high);
void qg_propose_oblique(qg_link_finder *f);

/* probe_samples.c: proposes the best few straight ways between two edges. */
void qg_probe_between(qg_link_finder *f, qg_open_edge *high, qg_open_edge *low);

/* crossing.c: adds the candidates that a proposal gives. */
void qg_try_crossing(qg_link_finder *f, qg_crossing_proposal proposal);

/* run_up.c: moves the end segments back from walls. `width` is the proposal's. */
void qg_add_run_up(const qg_link_finder *f, qg_crossing_proposal *p, double width);

/* surface_point.c: these find the mesh at a point. They use the polygon `hint` if it contains
 * the point, and otherwise the storey nearest to its height and within `rise` cells of it. The
 * polygon is QG_NONE if there is none. */
qg_surface_point qg_find_surface_point(const qg_link_finder *f, qg_point p, double rise,
                                       uint32_t hint);
uint32_t qg_find_polygon(const qg_link_finder *f, qg_point p, double rise, uint32_t hint);
bool qg_is_over(const qg_link_finder *f, uint32_t polygon, qg_point p);
double qg_height_in(const qg_link_finder *f, uint32_t polygon,
                    qg_point p); /* as qg_surface_height() */
qg_polygon_cache *qg_polygon_cache_make(const qg_map *map, qg_arena *arena);

/* Finds the mesh at fraction `t` of an end segment. */
static inline qg_surface_point qg_end_segment_point(const qg_link_finder *f,
                                                    const qg_end_segment *segment, double t,
                                                    uint32_t hint) {
    return qg_find_surface_point(f, qg_lerp(segment->left, segment->right, t),
                                 f->config->height * f->config->scale.height_unit * 0.75, hint);
}

/* sweep.c: fills in a lane whose two ends are set. `last` is the lane beside it, or itself. */
void qg_sweep(qg_link_finder *f, qg_lane *lane, const qg_lane *last);

/* climb.c: fills in the climb of the lane that was swept last. */
void qg_sweep_climb(qg_link_finder *f, qg_lane *lane);

/* merge.c: adds the candidates that swept lanes give. The lanes must be evenly spaced between
 * two straight end segments. */
void qg_merge_lanes(qg_link_finder *f, const qg_lane *lanes, uint32_t count,
                    const qg_crossing_proposal *proposal);

/* short_walk.c: returns the length in plan view of some walk between two points, if it finds one
 * of at most `limit`. Otherwise it returns more than `limit`. */
double qg_short_walk(const qg_link_finder *f, uint32_t from, qg_point a, uint32_t to, qg_point b,
                     double limit);

/* links.c: makes a finder with no edges or candidates yet. It must not be used if the arena has
 * failed. */
qg_link_finder qg_link_finder_make(const qg_window *window, const qg_tile *tile,
                                   const qg_bake_config *config, qg_arena *arena);

/* review.c: offers each candidate to the caller's `review_link`. Fails with QG_ERR_LINK if a
 * label is invalid. */
qg_status qg_review_candidates(qg_link_finder *f, const qg_input *input, qg_error *err);

/* thin.c: appends to `out` the tile's own candidates that are worth keeping. Returns false if
 * memory runs out. */
bool qg_thin_links(qg_link_finder *f, qg_link_list *out);

#endif
