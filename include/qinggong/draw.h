/* Drawing: a world's polygons and links as plain faces and lines, for your own debug renderer.
 * explain.h adds the stages of a bake that come before them. */
#ifndef QINGGONG_DRAW_H
#define QINGGONG_DRAW_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Bits of qg_drawing.layers, in the order in which a bake makes them. */
enum {
    QG_DRAW_SPANS = 1,         /* the solid voxels */
    QG_DRAW_FLOOR = 2,         /* the top of each span, and what erosion made of it */
    QG_DRAW_DISTANCE = 4,      /* how far each kept cell is from the floor's edge */
    QG_DRAW_REGIONS = 8,       /* kept cells, in sets that do not overlap in plan view */
    QG_DRAW_RAW_OUTLINES = 16, /* the regions' borders, along the cells' sides */
    QG_DRAW_OUTLINES = 32,     /* the same, simplified: the outlines (contours) */
    QG_DRAW_POLYGONS = 64,
    QG_DRAW_LINKS = 128
};

/** What a primitive shows, and what its `value` is. Later versions may add more. */
typedef uint32_t qg_feature;
enum {
    /* Spans. */
    QG_FEATURE_SOLID = 0,
    QG_FEATURE_LEVEL_TOP = 1, /* a span's top that is flat enough to walk on */
    /* Floor. */
    QG_FEATURE_KEPT = 2,   /* the body can stand at the cell's centre */
    QG_FEATURE_MARGIN = 3, /* eroded, but safe for a simplified outline to cut across */
    QG_FEATURE_UNSAFE = 4, /* too near a wall or a ledge: no polygon enters it */
    QG_FEATURE_STEEP = 5,  /* too steep, or facing down */
    QG_FEATURE_NOT_WALKABLE = 6,
    /* Distance and regions. */
    QG_FEATURE_DISTANCE = 7, /* cells along the axes, from 1 at the edge; at most 255 */
    QG_FEATURE_REGION = 8,   /* its number within its tile */
    /* Outlines. */
    QG_FEATURE_RAW_OUTLINE = 9,
    QG_FEATURE_OUTLINE = 10, /* with no floor beyond it */
    QG_FEATURE_BORDER = 11,  /* between two regions; each draws it */
    QG_FEATURE_SEAM = 12,    /* between two tiles; each draws it */
    QG_FEATURE_VERTEX = 13,
    /* Polygons. */
    QG_FEATURE_POLYGON = 14,     /* one triangle of its surface; its area type */
    QG_FEATURE_SHARED_EDGE = 15, /* each of the two polygons draws it */
    QG_FEATURE_OPEN_EDGE = 16,   /* with no neighbour */
    /* Links. A wide one is its two sides, and the lines where it takes off and lands. */
    QG_FEATURE_LINK = 17 /* its qg_move */
};

/** "solid", "level_top" and so on; NULL for a number that is no feature. Static storage. */
QG_API const char *qg_feature_name(qg_feature feature);

/** The colour that we suggest for a feature with this value, as 0xRRGGBB. Thread-safe. */
QG_API uint32_t qg_feature_colour(qg_feature feature, uint32_t value);

/** A face, a line or a dot. It and its points last until your painter returns. */
typedef struct qg_primitive {
    uint32_t struct_size;
    qg_feature feature;
    uint32_t value;        /* see the feature; otherwise 0 */
    uint32_t colour;       /* qg_feature_colour() of the two */
    uint32_t filled;       /* 1: a convex face, counter-clockwise from outside; 0: a polyline */
    uint32_t point_count;  /* 3 or 4 for a face; 1 for a dot */
    const qg_vec3 *points; /* metres */
} qg_primitive;

/** Takes one primitive, on the thread that asked for the drawing. Return false to stop it. */
typedef bool qg_painter(void *user, const qg_primitive *primitive);

/** What to draw, and who draws it. */
typedef struct qg_drawing {
    uint32_t struct_size;
    uint32_t layers;   /* QG_DRAW_POLYGONS and the like */
    qg_vec3 low, high; /* metres; only primitives that reach into this box are drawn, each whole */
    qg_painter *paint;
    void *user; /* passed to paint */
} qg_drawing;
#define QG_DRAWING_INIT                                                                            \
    {                                                                                              \
        sizeof(qg_drawing), QG_DRAW_POLYGONS | QG_DRAW_LINKS, {-1e30f, -1e30f, -1e30f},            \
            {1e30f, 1e30f, 1e30f}, 0, 0                                                            \
    }

/** Draws a world's polygons, its links, or both; allocates nothing. Any thread may call it.
 *  What is switched off is drawn like the rest.
 *  Fails with QG_ERR_CANCELLED if the painter stops it, and with QG_ERR_ARGUMENT if asked for an
 *  earlier layer, which only qg_draw_bake() has. */
QG_API qg_status qg_draw_world(const qg_world *world, const qg_drawing *drawing, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
