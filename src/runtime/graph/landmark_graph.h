/* landmark_graph.h: a map as a graph of points, on which distances from landmarks are measured.
 *
 * Posts stand along every portal, and one in the middle of a polygon that has no portal. Each arc
 * has a few more, which stand at both of its ends at once. A polygon is convex, so each of its
 * posts is a straight walk from all the others, and the graph needs no list of edges. A post has
 * two ends, one in each of the polygons that it joins.
 *
 *        +-------o-------+
 *        |       :       |                       o  on a portal
 *        |       o     * - - - - - > *           *  on an arc
 *        |       :       |       +-------+
 *        +-------o-------+       |   x   |       x  in the middle                               */
#ifndef QG_GRAPH_LANDMARK_GRAPH_H
#define QG_GRAPH_LANDMARK_GRAPH_H

#include "runtime/mesh/map.h"

/* What a post is to a polygon, if it is not on one of the polygon's edges. */
enum { QG_POST_MIDDLE = 253, QG_POST_TAKE_OFF, QG_POST_LANDING };

/* A post, as one of its two polygons sees it. */
typedef struct qg_stop {
    uint32_t end; /* twice the post's number, plus 1 in its second polygon */
    uint8_t x, z; /* cells from the origin of the polygon's tile */
    uint8_t role; /* the index of its edge, or one of the above */
} qg_stop;

typedef struct qg_posts {
    uint32_t count, standing; /* the first `standing` are on no arc */
    uint32_t major;           /* and the first of those leave out every other post of a portal */
    uint32_t *first_stop;     /* by polygon id, with one more at the end */
    qg_stop *stops;
    uint32_t *polygon; /* by end */
    float *toll;       /* by post, less `standing`: its arc at the usual prices, in cells */
} qg_posts;

/* Sets posts on a map whose links are joined. False if memory runs out. */
bool qg_posts_make(qg_posts *posts, const qg_map *map, qg_arena *arena);

#endif
