/* What games build their tactics on: the places that are within a cost of here, and what lies
 * beyond an edge of the mesh. A path keeps away from such edges by the `wall_margin` and
 * `drop_margin` of its qg_filter. Calls fail as those of query.h do. Since 1.1. */
#ifndef QINGGONG_TACTICS_H
#define QINGGONG_TACTICS_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A place that can be reached. This struct never grows. */
typedef struct qg_costed_spot {
    qg_spot spot;
    float cost;     /* of the way there, as in a qg_path */
    uint32_t links; /* how many links that way takes */
} qg_costed_spot;

/** Sets `*count` to how many places can be reached from `start` for at most `max_cost`, by the
 *  filter's walks and links, and writes the cheapest `capacity` of them, cheapest first.
 *  The places are the centres of a square grid of `spacing` metres (at least 0.05) that is fixed to
 *  the world, on every storey. With a `spacing` of 0 there is one for each polygon: its cheapest
 *  point. The filter's max_cost, goal_radius and margins play no part. Ends the query's search. */
QG_API qg_status qg_places_within(qg_query *query, qg_spot start, float max_cost, float spacing,
                                  const qg_filter *filter, qg_costed_spot *places, size_t capacity,
                                  size_t *count, qg_error *err);

/** What lies beyond an edge of the mesh. */
typedef uint32_t qg_edge_kind;
enum {
    QG_EDGE_UNKNOWN = 0, /* the handle is stale, the land is not loaded, or 1.0 baked the tile */
    QG_EDGE_WALL = 1,    /* a solid, a low ceiling, or ground that is marked as not walkable */
    QG_EDGE_DROP = 2,
    QG_EDGE_NARROW = 3, /* floor that is too narrow for the body */
    QG_EDGE_POLYGON = 4 /* more of the mesh; if this is a qg_wall, that ground is closed */
};

/** What lies beyond a wall from qg_walls_near() or qg_nearest_wall(), at its `nearest` point. */
QG_API qg_edge_kind qg_wall_kind(const qg_world *world, const qg_wall *wall);

/** What lies beyond a polygon's edge from corner `edge` to the next, at `fraction` (0 to 1) of its
 *  length. It is QG_EDGE_UNKNOWN if there is no such point. */
QG_API qg_edge_kind qg_polygon_edge_kind(const qg_world *world, qg_polygon_id polygon,
                                         uint32_t edge, float fraction);

#ifdef __cplusplus
}
#endif
#endif
