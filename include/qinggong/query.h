/* Queries on a world: paths that name their moves, and questions about the ground.
 *
 * Every call here takes a qg_query, and is safe while other threads use other queries on the same
 * world. `filter` and `err` may always be NULL. A call fails with QG_ERR_ARGUMENT for a NULL or a
 * number that makes no sense, QG_ERR_VERSION for a struct that was not initialized, and
 * QG_ERR_MEMORY if the query had to grow and could not; the query stays good after any of them.
 * Finding nothing is not a failure. Land that is not loaded (stream.h) counts as missing, and its
 * edge as a wall; an answer that it may change says so. */
#ifndef QINGGONG_QUERY_H
#define QINGGONG_QUERY_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One thread's scratch for queries on one world. It allocates nothing once it and the mesh's cache
 * are warm. Give each thread its own. It grows with the mesh's allocator, on the thread that is
 * using it. */
typedef struct qg_query qg_query;

/** Makes a query on `world`, whose mesh must outlive it. On QG_OK, free `*out` with
 *  qg_query_destroy(). On failure `*out` is NULL. Thread-safe if the mesh's allocator is. */
QG_API qg_status qg_query_create(const qg_world *world, qg_query **out, qg_error *err);

/** Frees a query. Accepts NULL. */
QG_API void qg_query_destroy(qg_query *query);

/** Points a query at another world of the same mesh, so a thread needs only one for all the copies
 *  of a dungeon. Forgets the last search. */
QG_API qg_status qg_query_set_world(qg_query *query, const qg_world *world, qg_error *err);

/* ---- Filters ---- */

/** A link that a search is about to try. */
typedef struct qg_link_offer {
    uint32_t struct_size;
    qg_move move;
    qg_link_id link;
    uint32_t user_id;  /* as in a qg_crossing */
    qg_vec3 from, to;  /* the middle of the stretch on offer */
    float cost_so_far; /* of the way from the start to `from`; 0 if the caller is not a search */
} qg_link_offer;

/** Returns a cost, in metres, to add to the link's; or a negative number to refuse the link. It
 *  runs on the query's thread, perhaps several times for one link, and must not use that query. */
typedef float qg_link_judge(void *user, const qg_link_offer *offer);

/** Bits of qg_filter.options. */
enum {
    QG_PARABOLAS_ONLY = 1, /* jump, drop and leap only where free flight fits */
    QG_FOLLOW_GROUND = 2   /* a path has a point wherever the ground bends, and its true length */
};

/** What one character may do, and what it costs. Costs are in metres of walking on plain ground.
 *  A walk costs its length in plan view times its area's cost. A link costs its length from
 *  take-off to landing (over a wall or by via points, its whole track's) times a factor, plus a
 * penalty. */
typedef struct qg_filter {
    uint32_t struct_size;
    uint32_t forbidden_moves; /* QG_MOVE_BIT of each kind of link that may not be used */
    /* In metres. QG_AUTO: as baked; more than that adds nothing, and 0 forbids the move. */
    float jump_height, drop_height, leap_distance, climb_height;
    /* What is said of QG_MOVE_CLIMB_UP holds for QG_MOVE_CLIMB_OVER too: forbidding it, and its
     * factor, penalty and drain while those of the climb over are QG_AUTO, as they start.
     * Those of your own kinds start as QG_AUTO too: what the mesh's table of moves says (moves.h),
     * or else a factor of 1 and no penalty. Multiplying that QG_AUTO multiplies the default. */
    float move_factor[QG_MOVE_COUNT];  /* 0 to 1e9 */
    float move_penalty[QG_MOVE_COUNT]; /* 0 to 1e9 */
    float area_cost[QG_AREA_COUNT];    /* for each metre; 1e-3 to 1e9 */
    uint64_t forbidden_areas;          /* bit i: polygons of area type i may not be entered */
    uint16_t required_flags;           /* a polygon must have all of these flags, */
    uint16_t forbidden_flags;          /* and none of these; a volume with one is a shut door */
    uint32_t options;                  /* QG_PARABOLAS_ONLY, QG_FOLLOW_GROUND */
    float max_cost;    /* finite; a dearer path is cut short, as partial; 0 is no limit */
    float goal_radius; /* metres; a path is complete this near its goal, in plan view and height */
    /* Setting one of these two also says that a goal which is moved that far is still reached. */
    float snap_reach;          /* metres in plan view that a point may be off the mesh; QG_AUTO: the
                                  body's height and width together */
    float snap_rise;           /* the same, above or below; QG_AUTO: twice the body's height */
    qg_link_judge *judge_link; /* or NULL */
    void *user;                /* passed to judge_link */
    /* Metres, beyond the body's radius, that walks keep from walls and from drops where there is
     * room: 0 to 100. They never close a way, nor choose one. Since 1.1. */
    float wall_margin, drop_margin;
    /* A budget, in your own units, that no path overdraws. Each link drains it by the metre that it
     * is charged for, and walking restores it, up to `stamina`. Where a rest is the cheapest way
     * on, the path paces to and fro before the take-off. Each is 0 to 1e9. Since 1.1. */
    float stamina;          /* the most that the character can hold; 0 is no budget */
    float stamina_spent;    /* how much of that is missing at the start */
    float stamina_recovery; /* for each metre walked, in plan view; starts as 1 */
    uint32_t reserved;
    float move_drain[QG_MOVE_COUNT]; /* for each metre; starts as 1, and a teleport's as 0 */
} qg_filter;

/** Fills `filter` with the defaults, which walk round a crate and leap a river. Pass
 *  sizeof(qg_filter) as `struct_size`. */
QG_API void qg_filter_init(qg_filter *filter, size_t struct_size);

/** Makes cost equal length: every factor 1 (a teleport's stays 0) and every penalty 0. */
QG_API void qg_filter_set_shortest(qg_filter *filter);

/* ---- Paths ----
 * A query holds one search at a time. The calls under this heading that start one end the last, as
 * does a follower's use of the query. The calls under the later headings leave it alone. */

typedef uint32_t qg_path_status;
enum {
    QG_PATH_FAILED = 0,   /* an end is nowhere near the mesh that is loaded */
    QG_PATH_PARTIAL = 1,  /* the path ends at the reachable point nearest the goal */
    QG_PATH_COMPLETE = 2, /* it ends at the goal: under it, or as near as a wall beside it allows */
    QG_PATH_SEARCHING = 3 /* qg_search_continue() spent its budget; there are no points yet */
};

/** A path. Leg i runs from points[i] to points[i + 1]. The arrays belong to the query, and last
 *  until its next search, which any follower that borrows the query may start: copy them first.
 *  A walk is straight in plan view. With QG_FOLLOW_GROUND it is cut into legs that are straight in
 *  height too, and `length` counts each link's whole track. */
typedef struct qg_path {
    uint32_t struct_size;
    qg_path_status status;
    size_t point_count; /* 0 if failed */
    const qg_vec3 *points;
    const qg_move *moves; /* one for each leg; a link is one leg, from take-off to landing */
    float length;         /* metres; the sum of the straight lines between the points */
    float cost;
    uint32_t goal;           /* which of the goals it reaches, or ends nearest to */
    uint32_t steps;          /* that the search has taken from its budgets so far */
    uint32_t meets_unloaded; /* 1 if land that is not loaded (stream.h) may hold a better answer */
    uint32_t reserved;
    float start_moved, goal_moved; /* metres by which snapping moved each end. Since 1.1. */
} qg_path;
#define QG_PATH_INIT                                                                               \
    { sizeof(qg_path), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Snaps both ends to the mesh and finds the cheapest path. `filter` and `err` may be NULL.
 *  Returns QG_OK whether or not the goal can be reached: see `path->status`.
 *  A goal behind a wall, inside a solid or above head height gives a partial path.
 *  The ends snap to forbidden ground too: a path can lead out of it, but never ends in it. */
QG_API qg_status qg_find_path(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                              qg_path *path, qg_error *err);

/** As qg_find_path(), to whichever of `goals` is cheapest to reach. Goals that are nowhere near the
 *  mesh are passed over, and so are those behind a wall if any other is not. */
QG_API qg_status qg_find_path_to_any(qg_query *query, qg_vec3 start, const qg_vec3 *goals,
                                     size_t goal_count, const qg_filter *filter, qg_path *path,
                                     qg_error *err);

/** Starts the search of qg_find_path_to_any(), to be run in slices by qg_search_continue().
 *  Copies `goals` and `filter`. */
QG_API qg_status qg_search_begin(qg_query *query, qg_vec3 start, const qg_vec3 *goals,
                                 size_t goal_count, const qg_filter *filter, qg_error *err);

/** Runs the search for at most `budget` steps (each crosses a few polygons), and fills `path`.
 * While its status is QG_PATH_SEARCHING, call again. Slicing does not change the result, and
 * what the mesh has cached changes only the time that a step takes. The world may change between
 * calls: the path is then open in the world as it is at the end, and the search starts over by
 * itself if that is what it takes. It may miss a way that opened while it ran. */
QG_API qg_status qg_search_continue(qg_query *query, uint32_t budget, qg_path *path, qg_error *err);

/** Fills `crossing`, started from QG_CROSSING_INIT, with the track of leg `leg` of the query's last
 *  path. False if that leg is a walk or is not there, or if its link has since been removed. */
QG_API bool qg_path_crossing(const qg_query *query, size_t leg, qg_crossing *crossing);

/** Returns how many polygons the query's last path passes through, and writes the first `capacity`
 *  of them, in order. Those that the query has since seen replaced or unloaded are 0. */
QG_API size_t qg_path_polygons(const qg_query *query, qg_polygon_id *polygons, size_t capacity);

/** Sets `*reachable` to whether qg_find_path() would give a complete path. It searches only if the
 *  precomputed connectivity cannot tell, which takes a stricter filter or a switch.
 *  Fails with QG_ERR_UNLOADED if the answer is no, but loading more land may make it yes. */
QG_API qg_status qg_can_reach(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                              bool *reachable, qg_error *err);

/** Fills the mesh's cache (mesh.h) for `filter` and the query's world, over the tiles that touch a
 *  box, whose heights are ignored. Searches do the same as they go, so this changes no answer: it
 *  only spares the first long paths that work. Its time follows the box's area, so to spread it
 *  over frames or threads, pass a part of the world at a time. A box round the whole world also
 *  builds the filter's landmarks, which speed up roundabout trips, or updates them after a change.
 *  Ends the query's last search. Since 1.1. */
QG_API qg_status qg_warm_filter(qg_query *query, const qg_filter *filter, qg_vec3 low, qg_vec3 high,
                                qg_error *err);

/* ---- Points ----
 * From here on, ground that the filter forbids or the world has switched off counts as missing. */

/** A point on the mesh. As an input, `polygon` only saves a look-up: if it is 0, stale or not under
 *  `position`, the position is snapped afresh. As an output, a `polygon` of 0 means "none".
 *  This struct never grows. */
typedef struct qg_spot {
    qg_polygon_id polygon;
    qg_vec3 position;
    uint32_t area; /* the polygon's area type; ignored as an input */
} qg_spot;

/** The point of the mesh that `point` stands for, within the filter's snap_reach and snap_rise.
 *  That is on the floor that `point` is over, up to head height: straight below it, or else at that
 *  floor's nearest edge, even if another is nearer through a wall or a floor. With no such floor,
 *  it is the nearest point. Snapping the result again gives the same position, bit for bit. */
QG_API qg_status qg_nearest_point(qg_query *query, qg_vec3 point, const qg_filter *filter,
                                  qg_spot *nearest, qg_error *err);

/** The ground straight below or above `point`, within snap_rise, edges and corners included.
 *  Its x and z are those of `point`. */
QG_API qg_status qg_ground_at(qg_query *query, qg_vec3 point, const qg_filter *filter,
                              qg_spot *ground, qg_error *err);

/** Sets `*count` to how many polygons touch a box, and writes the first `capacity` of them. The
 *  test is exact in plan view; in height it uses each polygon's lowest and highest points. */
QG_API qg_status qg_polygons_in_box(qg_query *query, qg_vec3 low, qg_vec3 high,
                                    const qg_filter *filter, qg_polygon_id *polygons,
                                    size_t capacity, size_t *count, qg_error *err);

typedef uint32_t qg_journey;
enum { QG_THERE = 0, QG_THERE_AND_BACK = 1 };

/** Sets `*count` to how many polygons the filter's walks and links lead to from `start`, and writes
 *  the first `capacity` of them. QG_THERE_AND_BACK keeps those from which `start` can be reached
 *  again. The filter's max_cost, goal_radius and stamina play no part. Its time grows with the
 * count. */
QG_API qg_status qg_reachable_polygons(qg_query *query, qg_spot start, qg_journey journey,
                                       const qg_filter *filter, qg_polygon_id *polygons,
                                       size_t capacity, size_t *count, qg_error *err);

/** A random point, uniform over the mesh in plan view. `*seed` is the generator's whole state: any
 *  value will do, each call advances it, and one seed gives one sequence on every platform. */
QG_API qg_status qg_random_point(qg_query *query, const qg_filter *filter, uint64_t *seed,
                                 qg_spot *point, qg_error *err);

/** A random point within `radius` metres of `centre` in plan view, uniform over the polygons that
 *  can be reached from it, by walking and by the filter's links, without leaving that circle. */
QG_API qg_status qg_random_point_near(qg_query *query, qg_spot centre, float radius,
                                      const qg_filter *filter, uint64_t *seed, qg_spot *point,
                                      qg_error *err);

/** Where to put a character whose position was saved, perhaps on an older mesh. */
typedef struct qg_safe_place {
    uint32_t struct_size;
    uint16_t on_mesh; /* 1 if the saved position is over the mesh, and within a step of it */
    uint16_t moved;   /* 1 if `spot` is elsewhere: it was off the mesh, or cut off from the spawn */
    qg_spot spot;     /* none only if there is no such place in the whole world */
} qg_safe_place;
#define QG_SAFE_PLACE_INIT                                                                         \
    {                                                                                              \
        sizeof(qg_safe_place), 0, 0, {                                                             \
            0, {0, 0, 0}, 0                                                                        \
        }                                                                                          \
    }

/** Finds the floor that `saved` is over, or else the nearest point, however far away. If `spawn` is
 * not NULL, the point can both reach the spawn and be reached from it; a spawn that is nowhere near
 * the mesh fails with QG_ERR_ARGUMENT. With a spawn and a stricter filter, a switch or an added
 * link, it visits all that the spawn can reach. Fails with QG_ERR_UNLOADED if land that is not
 * loaded holds `saved` or the spawn, or may give a nearer place. */
QG_API qg_status qg_find_safe_place(qg_query *query, qg_vec3 saved, const qg_vec3 *spawn,
                                    const qg_filter *filter, qg_safe_place *place, qg_error *err);

/* ---- Along the surface ----
 * These walk, and take no links. They work in plan view: a target's height is ignored. */

/** Where a straight walk ended. */
typedef struct qg_ray_hit {
    uint32_t struct_size;
    uint32_t blocked; /* 1 if a wall stopped it, or its start is nowhere near the mesh */
    qg_spot end;      /* the target or the wall, on the ground; none if the start is off the mesh */
    float fraction;   /* of the way to the target, 0 to 1 */
    qg_vec3 normal;   /* level unit vector out of the wall; zero if there was none */
    uint32_t meets_unloaded; /* 1 if it starts in, or is stopped at, land that is not loaded */
    uint32_t reserved;
} qg_ray_hit;
#define QG_RAY_HIT_INIT                                                                            \
    { sizeof(qg_ray_hit), 0, {0, {0, 0, 0}, 0}, 0, {0, 0, 0}, 0, 0 }

/** Walks straight from `start` toward `target`. Grazing a corner or running along a wall is clear,
 *  so every walk of a path is. */
QG_API qg_status qg_raycast(qg_query *query, qg_spot start, qg_vec3 target, const qg_filter *filter,
                            qg_ray_hit *hit, qg_error *err);

/** Sets `*clear` to whether qg_raycast() would not be blocked. It is quicker, since it finds no
 *  height. */
QG_API qg_status qg_can_walk_straight(qg_query *query, qg_spot start, qg_vec3 target,
                                      const qg_filter *filter, bool *clear, qg_error *err);

/** Moves from `start` toward `target`, sliding along walls for as long as that brings it nearer.
 *  `*end` is on the mesh, or none if `start` is nowhere near it. */
QG_API qg_status qg_move_along_surface(qg_query *query, qg_spot start, qg_vec3 target,
                                       const qg_filter *filter, qg_spot *end, qg_error *err);

/** A straight piece of the mesh's border: a wall, a ledge, or the edge of forbidden ground. The
 *  body's radius is already allowed for. This struct never grows. */
typedef struct qg_wall {
    qg_polygon_id polygon;   /* the floor beside it; 0 if there is no wall */
    qg_vec3 from, to;        /* the floor is on the left, seen from above */
    qg_vec3 nearest;         /* its point nearest to the centre of the query */
    qg_vec3 normal;          /* level unit vector out of the wall, toward the floor */
    float distance;          /* metres from the centre to `nearest`, in plan view */
    uint32_t meets_unloaded; /* 1 if it is on the border of land that is not loaded */
} qg_wall;

/** Sets `*count` to how many walls are within `radius` metres of `centre`, on floor that a walk
 *  inside that circle can reach, and writes the nearest `capacity` of them, nearest first. */
QG_API qg_status qg_walls_near(qg_query *query, qg_spot centre, float radius,
                               const qg_filter *filter, qg_wall *walls, size_t capacity,
                               size_t *count, qg_error *err);

/** The first wall of qg_walls_near(), found sooner. */
QG_API qg_status qg_nearest_wall(qg_query *query, qg_spot centre, float radius,
                                 const qg_filter *filter, qg_wall *wall, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
