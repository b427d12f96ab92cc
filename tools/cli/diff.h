/* The parts of `qinggong diff`: the comparison of two meshes, and its reports. */
#ifndef QINGGONG_CLI_DIFF_H
#define QINGGONG_CLI_DIFF_H

#include "picture/picture.h"
#include "reach.h"

/** Some floor. The arrays are growing arrays. */
typedef struct floor_change {
    double area; /* of all the pieces, in square metres */
    floor_piece *pieces;
    floor_patch *patches; /* only those large enough to report */
} floor_change;

/** One of the two meshes, and what it has that the other lacks. */
typedef struct diff_side {
    navigation nav;
    qg_filter filter;
    qg_spot start;
    polygon_set reached;
    floor_change floor;     /* where the other has none */
    floor_change reachable; /* reached here, but missing or not reached in the other */
    qg_crossing *links;     /* a growing array */
} diff_side;

/** Where the old way to some lost floor now ends, and the move with which it went on. */
typedef struct way_end {
    bool is_known; /* false if no part of the old way can be reached */
    qg_vec3 at;
    const char *move;
} way_end;

/** Start it zeroed, open both meshes and set their filters. */
typedef struct mesh_diff {
    diff_side before, after;
    qg_vec3 from;
    way_end *way_ends; /* one for each of before.reachable.patches */
} mesh_diff;

/** Fills in the rest. Without a start, it takes one on the old mesh's largest island. */
int diff_compare(mesh_diff *diff, start_option from, double least_area);

/** Closes the meshes too. */
void diff_free(mesh_diff *diff);

bool diff_is_empty(const mesh_diff *diff);

json_t *diff_json(const mesh_diff *diff);
void diff_print_words(FILE *file, const mesh_diff *diff);

/** Returns the changes as a growing array of marks, to be drawn over the new mesh. */
picture_mark *diff_marks(const mesh_diff *diff);
void diff_marks_free(picture_mark *marks);

/** A page is its head, then a section for each map. A map that only one folder has gets a note. */
void diff_page_head(FILE *file);
void diff_page_section(FILE *file, const mesh_diff *diff);
void diff_page_note(FILE *file, const char *text);

#endif
