/* Named moves: a table of what a character can do, in place of the four abilities. Since 1.1.
 *
 * Add up to QG_MAX_NAMED_MOVES rows to qg_settings.moves. Row i is move number QG_MOVE_USER + i in
 * paths, filters and links; a hand-placed link of that number is that move too. The table is
 * stored with the mesh, and qg_mesh_get_settings() gives it back.
 *
 *     qg_named_move soar = QG_NAMED_MOVE_INIT;
 *     strcpy(soar.name, "soar");
 *     soar.type = QG_TYPE_JUMP;
 *     soar.rise = 4, soar.reach = 22, soar.fall = 15;
 *     settings.moves[settings.move_count++] = soar;
 *
 * qg_settings_check() and every bake refuse a senseless row with QG_ERR_SETTING. The message names
 * the move and the field, and qg_error.item is the row. */
#ifndef QINGGONG_MOVES_H
#define QINGGONG_MOVES_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The values of qg_named_move.type, each with the figures that it takes. The others must be 0. */
enum {
    /* rise, reach, fall. Free flight, and nothing else. It peaks at h <= rise above take-off, lands
     * u >= -fall above it, and carries at most reach * (sqrt(h) + sqrt(h - u)) / (2 * sqrt(rise)).
     * So `reach` is its distance between level ends. */
    QG_TYPE_JUMP = 1,
    /* rise, reach, fall, each a limit on its own. A parabola where one is clear, and otherwise
     * rise, cross and fall. */
    QG_TYPE_FLIGHT = 2,
    /* fall, reach. Steps off, and falls straight. */
    QG_TYPE_DROP = 3,
    /* rise, reach. Rises straight to a ledge, with or without wall below it, and moves onto it. */
    QG_TYPE_MANTLE = 4,
    /* rise, reach. Over an obstacle within reach of the hands; never over a bare gap. */
    QG_TYPE_VAULT = 5,
    /* rise, reach. Up, down or over a wall. It may first cross a level gap to catch the wall, and
     * then climbs at least the body's height. */
    QG_TYPE_CLIMB = 6,
    /* rise, reach, ratio. Hops off, then descends in a straight line. */
    QG_TYPE_GLIDE = 7,
    /* rise, reach, fall. Along a wall, over a gap, with the wall in reach all the way. */
    QG_TYPE_WALL_RUN = 8
};

/** "jump", "flight", "drop", "mantle", "vault", "climb", "glide" or "wall_run"; NULL for a number
 *  that is no type. Types are numbered from 1 with no gaps. Static storage. */
QG_API const char *qg_move_type_name(uint32_t type);

/** The figures of a qg_named_move, as bits. */
enum { QG_FIGURE_RISE = 1, QG_FIGURE_REACH = 2, QG_FIGURE_FALL = 4, QG_FIGURE_RATIO = 8 };

/** The figures that a type takes, as a set of those bits; 0 for a number that is no type. */
QG_API uint32_t qg_move_type_figures(uint32_t type);

/** A move's name: that of its row if the table has one, and otherwise what qg_move_name() gives.
 *  The name lasts as long as the settings or the mesh, either of which may be NULL. Thread-safe. */
QG_API const char *qg_settings_move_name(const qg_settings *settings, qg_move move);
QG_API const char *qg_mesh_move_name(const qg_mesh *mesh, qg_move move);

#ifdef __cplusplus
}
#endif
#endif
