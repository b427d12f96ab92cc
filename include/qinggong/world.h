/* A world: one instance of a mesh, and the polygons and links in it. */
#ifndef QINGGONG_WORLD_H
#define QINGGONG_WORLD_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One instance of a mesh, with its own switches, added links, and loaded and rebuilt tiles: 200
 *  copies of a dungeon are 200 worlds and one mesh, and cost only their differences.
 *
 *  Any threads may read and change a world at once, if the mesh's allocator is thread-safe. A call
 *  that takes it without `const` changes it, at one moment; changes wait for each other, and never
 *  for a query. Every other call sees the world as it was at one moment, so two calls may see two
 *  worlds: a handle from the first may be stale in the second. */
typedef struct qg_world qg_world;

/** Makes a world on `mesh`, which must outlive it, with memory from the mesh's allocator.
 *  On QG_OK, free `*out` with qg_world_destroy(). On failure `*out` is NULL. Thread-safe. */
QG_API qg_status qg_world_create(const qg_mesh *mesh, qg_world **out, qg_error *err);

/** Frees a world, after its followers, and while no call is using it. A query that is still on it
 *  keeps some of its memory, and can only be destroyed or given another world. Accepts NULL. */
QG_API void qg_world_destroy(qg_world *world);

/** Handles. 0 is none. A call given a handle that names nothing says so, and does no harm. A handle
 *  goes stale when its tile is unloaded or rebuilt, or its link removed, and never comes to name
 *  something else in that world. A link names nothing while either of its ends has no floor. */
typedef uint64_t qg_polygon_id;
typedef uint64_t qg_link_id;

/** The polygon after `previous`, the first if that is 0, or 0 after the last. */
QG_API qg_polygon_id qg_next_polygon(const qg_world *world, qg_polygon_id previous);

enum { QG_MAX_CORNERS = 16 };

/** A polygon: convex in plan view, and counter-clockwise seen from above. */
typedef struct qg_polygon_info {
    uint32_t struct_size;
    uint32_t corner_count;
    qg_vec3 corners[QG_MAX_CORNERS];
    uint32_t open_edges;     /* bit i: the edge from corner i to the next has no neighbour */
    uint32_t triangle_count; /* of its surface; see qg_polygon_triangle() */
    uint32_t area, flags;    /* as its triangles and volumes gave them */
    uint32_t user_id;        /* of its volume, or 0 */
    uint32_t island;         /* equal for polygons that walking alone joins, until tiles change */
    int32_t tile_x, tile_z;
} qg_polygon_info;
#define QG_POLYGON_INFO_INIT                                                                       \
    { sizeof(qg_polygon_info), 0, {{0, 0, 0}}, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Fills `info`, started from QG_POLYGON_INFO_INIT. False if `polygon` names nothing. */
QG_API bool qg_polygon_get_info(const qg_world *world, qg_polygon_id polygon,
                                qg_polygon_info *info);

/** One of the triangles that give a polygon its height. False if there is no such triangle. */
QG_API bool qg_polygon_triangle(const qg_world *world, qg_polygon_id polygon, uint32_t index,
                                qg_vec3 corners[3]);

/** The link after `previous`, the first if that is 0, or 0 after the last. */
QG_API qg_link_id qg_next_link(const qg_world *world, qg_link_id previous);

/** The metres of walking that a link costs on top of its kind's cost, as it was placed by hand or
 *  labelled by a reviewer. It is 0 for any other link, and if `link` names nothing. Since 1.1. */
QG_API float qg_link_own_cost(const qg_world *world, qg_link_id link);

/** The shape of a track. */
typedef uint32_t qg_track_shape;
enum {
    QG_TRACK_LINE = 0,            /* a hand-placed link: straight lines, through any via points */
    QG_TRACK_PARABOLA = 1,        /* free flight */
    QG_TRACK_RISE_CROSS_FALL = 2, /* straight up, across and down, where no parabola fits */
    QG_TRACK_CLIMB = 3,           /* to the wall, along it and over the ledge, or the reverse */
    QG_TRACK_GLIDE = 4,           /* a hop, and then a straight descent. Since 1.1 */
    QG_TRACK_WALL_RUN = 5 /* a parabola along a wall, which `normal` points out of. Since 1.1 */
};

enum { QG_MAX_TRACK_POINTS = 17 };

/** One way across a link: the track of the feet, along which the body was proven to fit. It is a
 *  plain value that stays good when the world is gone. */
typedef struct qg_crossing {
    uint32_t struct_size;
    qg_move move;
    qg_link_id link;
    uint32_t user_id; /* as it was placed by hand, or labelled by a reviewer; or 0 */
    qg_track_shape shape;
    float across;     /* where on the link's width: 0 is its left side, 1 its right */
    qg_vec3 from, to; /* take-off and landing */
    qg_vec3 apex;     /* the highest point */
    float length;     /* metres along the track */
    qg_vec3 ledge;    /* where the ground at the higher end stops: what a hand would grab */
    qg_vec3 normal;   /* level unit vector out of that ledge or wall; zero on a hand-placed link */
    uint32_t reserved;
    uint32_t point_count;                /* the same for every crossing of one link in one shape */
    qg_vec3 points[QG_MAX_TRACK_POINTS]; /* the track as a polyline, from take-off to landing */
    float speed;   /* metres a second, of the hand-placed link or the named move; or 0. Since 1.1 */
    uint32_t type; /* of the named move (moves.h), or 0. Since 1.1 */
} qg_crossing;
#define QG_CROSSING_INIT                                                                           \
    {                                                                                              \
        sizeof(qg_crossing), 0, 0, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, {0, 0, 0},         \
            {0, 0, 0}, 0, 0, {{0, 0, 0}}, 0, 0                                                     \
    }

/** Fills `crossing`, started from QG_CROSSING_INIT, with a link's track at `across` (0 to 1) of its
 *  width. A link is one-way, and every blend of its two sides is a clear track.
 *  False if `link` names nothing or `across` is out of range. */
QG_API bool qg_link_crossing(const qg_world *world, qg_link_id link, float across,
                             qg_crossing *crossing);

/** The feet at `fraction` (clamped to 0 to 1) of a crossing: of its time of flight on a parabola,
 *  and of its length on any other shape. */
QG_API qg_vec3 qg_crossing_position(const qg_crossing *crossing, float fraction);

/** Switches off, or back on, every volume that carries `user_id` (not 0): a door shuts. A body then
 *  stops its radius short of the volume, as of a wall, and every link on which the body would touch
 *  it is closed. Only a teleport, which has no track, still passes. A character caught inside can
 *  walk out. An id that nothing carries is remembered like any other.
 *  On failure (QG_ERR_ARGUMENT, QG_ERR_MEMORY) nothing changes. */
QG_API qg_status qg_world_switch_polygons(qg_world *world, uint32_t user_id, bool on,
                                          qg_error *err);

/** As qg_world_switch_polygons(), for links that carry `user_id`: placed by hand or labelled by a
 *  reviewer, baked or added, now or later. */
QG_API qg_status qg_world_switch_links(qg_world *world, uint32_t user_id, bool on, qg_error *err);

/** Whether polygons, or links, that carry `user_id` are switched on, as all are at first. */
QG_API bool qg_world_polygons_are_on(const qg_world *world, uint32_t user_id);
QG_API bool qg_world_links_are_on(const qg_world *world, uint32_t user_id);

/** Adds a hand-placed link to this world alone, with no rebuild; keeps no pointer to `link`.
 *  Pass sizeof(qg_hand_link) as `link_size`. `out`, which may be NULL, receives the handle of the
 *  forward direction. On failure (QG_ERR_LINK, QG_ERR_MEMORY, or QG_ERR_UNLOADED if an end is not
 *  loaded) nothing changes and `*out` is 0. The link outlasts the unloading and rebuilding of its
 *  tiles, and can be used whenever both its ends have floor. */
QG_API qg_status qg_world_add_link(qg_world *world, const qg_hand_link *link, size_t link_size,
                                   qg_link_id *out, qg_error *err);

/** Removes a link that qg_world_add_link() added, in both directions if it is two-way. Fails with
 *  QG_ERR_ARGUMENT for a stale handle, and for a baked link, which can only be switched off; or
 *  with QG_ERR_MEMORY. */
QG_API qg_status qg_world_remove_link(qg_world *world, qg_link_id link, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
