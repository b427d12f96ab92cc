/* What a character can reach from a start, and floor gathered into patches that can be reported. */
#ifndef QINGGONG_CLI_REACH_H
#define QINGGONG_CLI_REACH_H

#include "flags.h"
#include "json.h"
#include "navigation.h"
#include "picture/box.h"

/** The value of --from. */
typedef struct start_option {
    bool is_given;
    qg_vec3 at;
} start_option;
flag_reader read_start;

/** A sorted set of polygons. Free `ids`. */
typedef struct polygon_set {
    qg_polygon_id *ids;
    size_t count;
} polygon_set;

/** Finds the polygons that `start` leads to; there are none if it is off the mesh. */
int reach_find(const navigation *nav, const qg_filter *filter, qg_spot start, qg_journey journey,
               polygon_set *reached);
bool set_has(const polygon_set *set, qg_polygon_id id);

/** A triangle of floor. */
typedef struct floor_piece {
    vector corners[3];
} floor_piece;

/** Appends a polygon's surface to a growing array. */
void add_polygon_pieces(const qg_world *world, qg_polygon_id id, floor_piece **pieces);
box piece_bounds(const floor_piece *piece);
vector piece_centre(const floor_piece *piece);

/** Square metres in plan view; positive if the corners run counter-clockwise seen from above. */
double signed_area(vector a, vector b, vector c);
double piece_area(const floor_piece *piece);

/** Pieces that lie together. */
typedef struct floor_patch {
    double area; /* square metres in plan view */
    qg_vec3 at;  /* the centre of its largest piece, so a point on it */
    box bounds;
} floor_patch;

/** Gathers a growing array of pieces, which it reorders, into patches. Returns those of at least
 *  `least_area` as a growing array, the largest first. */
floor_patch *patches_of(floor_piece *pieces, double least_area);

json_t *patch_json(const floor_patch *patch);

/** A point as text, to the centimetre, in the form that a command line takes. */
typedef struct point_text {
    char text[144]; /* room for three of the largest floats, with two decimals each */
} point_text;
point_text format_point(qg_vec3 point);

#endif
