/* Questions about the solid world, on a mesh that was baked with QG_KEEP_SPANS: can the body make
 * this move from here to there, and can one point be seen from another? A server asks them of what
 * a player claims. They follow a world's obstacles, rebuilt tiles and shut doors. They sweep the
 * body as a bake does, so a program that calls them links the baker. Since 1.1. */
#ifndef QINGGONG_SWEEP_H
#define QINGGONG_SWEEP_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One thread's scratch for these questions, on the worlds of one mesh. It keeps up to a few
 * hundred tiles' spans unpacked, until it is used on another world or the world's tiles change. */
typedef struct qg_tester qg_tester;

/** Makes a tester for `mesh`, which must outlive it. On QG_OK, free `*out` with
 * qg_tester_destroy(). On failure (QG_ERR_ARGUMENT if the mesh keeps no spans, QG_ERR_MEMORY)
 * `*out` is NULL. */
QG_API qg_status qg_tester_create(const qg_mesh *mesh, qg_tester **out, qg_error *err);

/** Frees a tester. Accepts NULL. */
QG_API void qg_tester_destroy(qg_tester *tester);

/** Whether a move can be made. If several were tried, it is that of the one that came nearest. */
typedef uint32_t qg_move_verdict;
enum {
    QG_VERDICT_POSSIBLE = 0,
    QG_VERDICT_SHUT_DOOR = 1,    /* the body would touch a shut door on its track */
    QG_VERDICT_NO_TRACK = 2,     /* a solid is in the way, or the move lacks its wall or ledge */
    QG_VERDICT_OUT_OF_REACH = 3, /* it is too far, too high or too deep for the move */
    QG_VERDICT_NO_SUCH_MOVE = 4, /* the filter forbids it, or the mesh was not baked with it */
    QG_VERDICT_OFF_MESH = 5      /* an end is not on ground that is loaded and open to the filter */
};

/** "possible", "shut_door" and so on; NULL for a number that is no verdict. Static storage. */
QG_API const char *qg_move_verdict_name(qg_move_verdict verdict);

/** Tests whether one of `moves`, a set of QG_MOVE_BIT, goes straight from `from` to `to` in the
 *  query's world, whether or not a link does. Each end is first moved onto the mesh: by at most the
 *  filter's snap_reach and snap_rise if it gives them, and otherwise by the body's radius and three
 *  cells, and half its height. The move's limits apply between those points. Of the filter, costs,
 *  stamina and judge_link play no part.
 *  If it is possible, `crossing`, started from QG_CROSSING_INIT, receives the move and its track.
 *  `filter`, `crossing` and `err` may be NULL. */
QG_API qg_status qg_test_move(qg_tester *tester, qg_query *query, uint32_t moves, qg_vec3 from,
                              qg_vec3 to, const qg_filter *filter, qg_move_verdict *verdict,
                              qg_crossing *crossing, qg_error *err);

/** Sets `*clear` to whether the line between two points meets no solid and no shut door. Solids are
 *  known to the voxel, so keep the points a cell from walls and floors: give eyes, not feet.
 *  Fails with QG_ERR_ARGUMENT if they are more than 8,192 cells apart. */
QG_API qg_status qg_line_of_sight(qg_tester *tester, qg_query *query, qg_vec3 from, qg_vec3 to,
                                  const qg_filter *filter, bool *clear, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
