/* heightmap.h: heightmaps to solid spans. */
#ifndef QG_HEIGHTMAP_H
#define QG_HEIGHTMAP_H

#include "qinggong/terrain.h"
#include "terrain/pile.h"
#include "terrain/ruling.h"

/* A heightmap that has been checked. It points into the caller's arrays. */
typedef struct qg_relief {
    qg_heightmap given;
    qg_ruling x, z;
    double base, scale; /* a sample is base + value * scale ticks high */
} qg_relief;

qg_status qg_relief_read(const qg_heightmap *given, size_t item, uint32_t surface_count,
                         qg_scale scale, qg_relief *out, qg_error *err);

enum { QG_HOLE = -1 };

/* The part of a heightmap that is on one tile's grid, snapped. */
typedef struct qg_sheet {
    qg_stripes x, z;
    qg_fold fold;
    int32_t *heights;  /* ticks, by sample */
    int32_t *surfaces; /* by square; or QG_HOLE */
} qg_sheet;

/* False if none of it is on the grid, or if memory runs out. */
bool qg_sheet_cut(qg_sheet *sheet, const qg_relief *relief, const qg_scenery *scene,
                  const qg_measures *m, qg_arena *arena);

void qg_sheet_draw(const qg_sheet *sheet, qg_pile *pile);

/* Appends the halves of the squares that a box touches in plan view, for a probe to meet. */
void qg_sheet_faces(const qg_sheet *sheet, qg_fixed low, qg_fixed high, qg_face_list *out,
                    qg_arena *arena);

#endif
