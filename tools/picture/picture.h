/* Renders a mesh, its links, its level and a path to a PNG file, with no graphics card. */
#ifndef QINGGONG_PICTURE_PICTURE_H
#define QINGGONG_PICTURE_PICTURE_H

#include "import/level.h"
#include "import/names.h"

#include <qinggong/bake.h>
#include <qinggong/draw.h>
#include <qinggong/query.h>
#include <stdio.h>

enum {
    PICTURE_MESH_LAYERS = QG_DRAW_POLYGONS | QG_DRAW_LINKS,
    PICTURE_EARLY_LAYERS = QG_DRAW_POLYGONS - 1 /* all the stages before the polygons */
};

/** Where one agent of a crowd has been, in order. */
typedef struct picture_trail {
    qg_vec3 *points;
    size_t count;
} picture_trail;

typedef enum mark_shape { MARK_FLOOR, MARK_ARROWS, MARK_DOTS } mark_shape;

/** Things of one colour that are pointed out, with one entry in the legend. */
typedef struct picture_mark {
    mark_shape shape;
    uint32_t rgb; /* 0xRRGGBB */
    char text[48];
    qg_vec3 *points; /* a growing array: three for a triangle of floor, two for an arrow */
} picture_mark;

/** What to draw. */
typedef struct picture_subject {
    uint32_t layers;             /* QG_DRAW_POLYGONS and the like */
    const qg_world *world;       /* NULL if the layers need none */
    const qg_settings *settings; /* of the bake */
    const level *scene;          /* may be empty */
    const qg_input *input;       /* baked again to draw the stages before the polygons */
    qg_error *failure;           /* receives the error if that bake fails */
    const picture_trail *trails; /* or NULL */
    size_t trail_count;
    const picture_mark *marks; /* or NULL */
    size_t mark_count;
    const qg_path *path;       /* or NULL; the rest is read only with a path */
    qg_query *query;           /* whose last search found the path; also finds the ground */
    qg_vec3 start, goal;       /* as they were asked for */
    const qg_path *guard_path; /* or NULL; the same trip with fewer moves, which is drawn thinner */
    qg_query *guard_query;
} picture_subject;

typedef enum picture_frame {
    PICTURE_FRAME_MESH, /* all of the mesh, except distant outliers */
    PICTURE_FRAME_PATH, /* the path and its surroundings */
    PICTURE_FRAME_BOX   /* what is between `low` and `high` */
} picture_frame;

enum { PICTURE_MIN_SIDE = 256, PICTURE_MAX_SIDE = 4096 };

/** How to look at it. */
typedef struct picture_view {
    int width, height; /* pixels */
    float azimuth;     /* degrees; 0 looks from +z, and 90 from +x; NAN lets the picture choose */
    float elevation;   /* degrees; 0 looks level, and 90 straight down */
    picture_frame frame;
    qg_vec3 low, high;
    float cut;               /* nothing above this height is drawn */
    uint32_t hidden_moves;   /* QG_MOVE_BIT of each kind of link that is not drawn */
    move_lists hidden_names; /* the same as they were typed; the picture does not read them */
} picture_view;

picture_view picture_default_view(void);

/** Writes the picture to `file`. Returns NULL, or why there is no picture. Write errors stay in
 *  the stream, for the caller to find. */
const char *picture_write_png(const picture_subject *subject, const picture_view *view, FILE *file);

#endif
