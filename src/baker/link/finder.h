/* finder.h: what the files of the link stage share. links.h has the outline. */
#ifndef QG_LINK_FINDER_H
#define QG_LINK_FINDER_H

#include "baker/link/clearance.h"
#include "base/sort.h"
#include "runtime/mesh/surface.h"

#define QG_INSET (1.0 / 16) /* cells by which a link's end stays inside an edge */
#define QG_BULGE 1.5        /* cells by which an edge may lie in the margin, where no body fits */
#define QG_VIEW_ERROR 2.0   /* cells that a body may get beyond an edge's view */

typedef struct qg_silhouette qg_silhouette;       /* partners.c */
typedef struct qg_polygon_cache qg_polygon_cache; /* surface_point.c */
typedef struct qg_probe_sample qg_probe_sample;   /* probe_samples.c */

/* An open edge. The mesh is on its left. */
typedef struct qg_edge {
    qg_point a, b;
    qg_point out; /* the level unit normal, away from the mesh */
    double length;
    uint32_t polygon, island;
    uint32_t before;  /* the edge that ends at a, or QG_NONE */
    uint32_t next;    /* the edge that starts at b, or QG_NONE */
    bool is_run;      /* stands for several, and `polygon` is only the first's */
    bool is_ours;     /* in the tile */
    bool is_searched; /* ours, or so near that its links could crowd ours or stand in for them */
    int32_t view;     /* once searched: the most cells that a body gets from it, straight out */

    /* These are found when they are first needed. */
    bool has_sky, has_fence, has_partners;
    double sky;    /* cells; the highest that feet can rise from it, anywhere along it */
    int32_t fence; /* height units; the lowest that feet can be and leave by it */
    uint32_t first_partner, end_partner; /* in the finder's list */
    qg_probe_sample *lookouts;
} qg_edge;

/* A stretch of mesh, roughly: its heights are only a guide to which storey is meant. */
typedef struct qg_end_segment {
    qg_point left, right;
    uint32_t polygon; /* one that is likely to hold it */
} qg_end_segment;

/* Two banks, side for side, that a body might cross between. */
typedef struct qg_proposal {
    qg_end_segment high, low;
    qg_point normal; /* out of the high bank's ledge */
    double guide;    /* the length of the edge that set its direction: the longer, the truer */
} qg_proposal;

typedef struct qg_surface_point {
    qg_fixed at;
    uint32_t polygon; /* QG_NONE off the mesh */
} qg_surface_point;

/* One cell on a lane, from the high end to the low. */
typedef struct qg_ray_cell {
    qg_stack blocked, solid;
    int32_t x, z;
    double enter, leave; /* fractions of the way: of the cell's first and last corners, which is as
                            early and late as a track beside the lane can be in it */
    int32_t floor,
        ceiling; /* height units; the free heights around the one at which the feet cross */
    int32_t top; /* the floor before the feet are let sink into it near an end */
} qg_ray_cell;

/* Where the floor of a lane rises, coming from its low end. */
typedef struct qg_stair {
    double start; /* a fraction of the way */
    int32_t top;
} qg_stair;

/* One straight way across, and what the sweep found. Heights are height units. */
typedef struct qg_lane {
    qg_surface_point high, low;
    bool joins_last; /* the mesh is unbroken from the lane before, at both ends */
    bool is_clear, has_gap, has_obstacle, has_wall;
    double length;            /* cells, in plan view */
    qg_extent cross;          /* the heights at which rise, cross and fall is clear */
    qg_range bulge;           /* of the parabolas that are clear */
    qg_range knots[QG_KNOTS]; /* of a climb: from as far as the wall is in reach, to as near as is
                                 clear */
    double stopped; /* if a cell was too high: a fraction of the way that is inside that; else 0 */
    double ledge;   /* the fraction of the way at which the high ground stops */
    int32_t ledge_y;
    double hold_lost; /* with no wall: the fraction of the way, from the low end, where it fails */
    int32_t hold_lost_y;
} qg_lane;

/* A link before thinning. */
typedef struct qg_candidate {
    qg_link link;
    uint32_t from, to; /* the polygons at its left side */
    double guide;
    bool is_ours;
} qg_candidate;

typedef struct qg_visit {
    qg_point at;
    double walked, estimate;
    uint32_t polygon;
} qg_visit;

typedef struct qg_finder {
    const qg_window *window;
    const qg_map *map;
    const qg_tile *tile;
    const qg_bake_config *config;
    qg_arena *arena;
    qg_clearance clearance;
    qg_polygon_cache *plates; /* by polygon */
    bool has_slippery;        /* anywhere in the window */

    /* What follows from the settings. */
    double per_height_unit; /* height units in a cell's width */
    int32_t lift; /* height units by which floor within the body's radius may be above its feet */
    int32_t rise; /* height units; the most that a flight goes above take-off */
    int32_t fall; /* height units; the most that one lands below it */
    int32_t over; /* height units; the most that any move, a climb too, goes above its higher end */
    int32_t depth; /* height units; the most by which two ends differ */
    double slack;  /* cells by which another way may be longer, and still do instead of a link */

    /* The edges within reach of the tile. */
    QG_LIST(qg_edge) edges;
    qg_silhouette *silhouettes; /* by edge */
    qg_band_index strips;       /* sets of edges: see partners.c */
    qg_index_list partners;     /* of edges */

    /* The search. */
    bool is_ours;               /* of the edge in hand */
    const qg_key_list *sought;  /* if not NULL: only these pairs of islands are worth joining */
    QG_LIST(qg_lane) lanes;     /* of the crossing in hand */
    QG_LIST(qg_ray_cell) paces; /* of the lane in hand */
    QG_LIST(qg_stair) stairs;   /* likewise */
    QG_LIST(qg_candidate) candidates;
    bool *is_tiny_island; /* by island, once thinning has begun */
} qg_finder;

static inline qg_point qg_moved(qg_point p, qg_point direction, double distance) {
    return (qg_point){p.x + direction.x * distance, p.y, p.z + direction.z * distance};
}

/* The same as qg_fmax(value, 0), for which compilers make a branch. */
static inline double qg_excess(double value) {
    return (value + fabs(value)) / 2;
}

static inline double qg_dot(qg_point a, qg_point b) {
    return a.x * b.x + a.z * b.z;
}

/* How far `p` is ahead of `origin` in a level direction. */
static inline double qg_ahead(qg_point origin, qg_point direction, qg_point p) {
    return (p.x - origin.x) * direction.x + (p.z - origin.z) * direction.z;
}

/* The cells, in plan view, that any move but a leap can span, however short the leap distance. */
static inline double qg_least_reach(const qg_bake_config *config) {
    return 4 * config->radius + 4;
}

static inline int32_t qg_height_units(const qg_finder *f, double cells) {
    return qg_round(cells * f->per_height_unit);
}

static inline bool qg_can_see(const qg_finder *f, qg_point p) {
    return qg_is_in_range(&f->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

static inline qg_stack qg_blocked_near(const qg_finder *f, qg_point p) {
    return qg_blocked_at(&f->clearance, qg_round_down(p.x), qg_round_down(p.z));
}

enum { QG_HEAD_ERROR = 3 * QG_HEIGHT_UNITS / 2 }; /* by which the mesh may lie above the ground */

/* The free heights in which a body stands at height `y`. False if it does not fit. */
static inline bool qg_standing_room(const qg_finder *f, qg_stack blocked, int32_t y,
                                    qg_extent *room) {
    *room = (qg_extent){-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    for (qg_stack e = blocked; e->low != QG_HEIGHT_LIMIT; e++) {
        if (e->low >= y - QG_HEAD_ERROR && room->low > -QG_HEIGHT_LIMIT) {
            room->high = e->low;
            break;
        }
        room->low = e->high;
    }
    return room->low <= y + f->lift;
}

/* `pairs` are sorted keys, each of two islands. */
static inline bool qg_has_pair(const qg_key_list *pairs, uint32_t from, uint32_t to) {
    const uint32_t i = qg_lower_bound(pairs->items, pairs->count, qg_key(from, to));
    return pairs->items && i < pairs->count && pairs->items[i] == qg_key(from, to);
}

static inline uint8_t qg_rules_of(const qg_map *map, uint32_t polygon) {
    const qg_tile_instance *instance = qg_instance_of(map, polygon);
    return instance->tile->attributes[polygon - instance->first_id].rules;
}

static inline bool qg_is_leap(const qg_finder *f, const qg_lane *lane) {
    return lane->has_gap || lane->has_obstacle ||
           qg_abs(lane->high.at.y - lane->low.at.y) <= f->config->stride;
}

/* edges.c */
bool qg_list_edges(qg_finder *f);
bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach);

/* The surface's height at a point by an edge; and a point on the surface, just inside it. */
double qg_edge_height(const qg_finder *f, const qg_edge *edge, qg_point p);
qg_point qg_edge_point(const qg_finder *f, const qg_edge *edge, double t);

void qg_find_sky(const qg_finder *f, qg_edge *edge);

static inline double qg_sky_over(const qg_finder *f, qg_edge *edge) {
    if (!edge->has_sky) qg_find_sky(f, edge);
    return edge->sky;
}

/* exit_height.c */
void qg_find_fence(const qg_finder *f, qg_edge *edge);

static inline int32_t qg_fence_before(const qg_finder *f, qg_edge *edge) {
    if (!edge->has_fence) qg_find_fence(f, edge);
    return edge->fence;
}

/* partners.c. An edge's partners are the lower edges that may be within reach, if nothing keeps a
 * body on either from rising to the other's height. */
bool qg_index_edges(qg_finder *f);
void qg_list_partners(qg_finder *f, qg_edge *high);

/* ledges.c, which also sets the edge's view; pairs.c; and oblique_probes.c, which comes after them.
 */
void qg_propose_drops(qg_finder *f, qg_edge *edge);
void qg_propose_pairs(qg_finder *f, qg_edge *high);
void qg_propose_glances(qg_finder *f);

/* probe_samples.c: proposes the best few straight ways between two edges. */
void qg_look_between(qg_finder *f, qg_edge *high, qg_edge *low);

/* crossing.c: adds the candidates that a proposal gives. */
void qg_try_crossing(qg_finder *f, qg_proposal proposal);

/* run_up.c: moves the banks back from walls. `width` is the proposal's. */
void qg_give_run_up(const qg_finder *f, qg_proposal *p, double width);

/* surface_point.c: the mesh at a point, in the polygon `hint` if that holds it, and otherwise on
 * the storey nearest its height and within `rise` cells of it. */
qg_surface_point qg_find_surface_point(const qg_finder *f, qg_point p, double rise, uint32_t hint);
uint32_t qg_find_polygon(const qg_finder *f, qg_point p, double rise, uint32_t hint);
bool qg_is_over(const qg_finder *f, uint32_t polygon, qg_point p);
double qg_height_in(const qg_finder *f, uint32_t polygon, qg_point p); /* as qg_surface_height() */
qg_polygon_cache *qg_plates_make(const qg_map *map, qg_arena *arena);

static inline qg_surface_point qg_end_segment_point(const qg_finder *f, const qg_end_segment *bank,
                                                    double t, uint32_t hint) {
    return qg_find_surface_point(f, qg_lerp(bank->left, bank->right, t),
                                 f->config->height * f->config->scale.height_unit * 0.75, hint);
}

/* sweep.c: fills in a lane whose two ends are set. `last` is the lane beside it, or itself. */
void qg_sweep(qg_finder *f, qg_lane *lane, const qg_lane *last);

/* climb.c: fills in the climb of the lane that was swept last. */
void qg_sweep_climb(qg_finder *f, qg_lane *lane);

/* merge.c: the lanes are evenly spaced between two straight banks. */
void qg_merge_lanes(qg_finder *f, const qg_lane *lanes, uint32_t count,
                    const qg_proposal *proposal);

/* short_walk.c: the length in plan view of some walk between two points, if it finds one of at most
 * `limit`; otherwise more than that. */
double qg_short_walk(const qg_finder *f, uint32_t from, qg_point a, uint32_t to, qg_point b,
                     double limit);

/* links.c: a finder with no edges or candidates yet; of no use if the arena has failed. */
qg_finder qg_finder_make(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                         qg_arena *arena);

/* review.c */
qg_status qg_review_candidates(qg_finder *f, const qg_input *input, qg_error *err);

/* thin.c */
bool qg_thin(qg_finder *f, qg_link_list *out);

#endif
