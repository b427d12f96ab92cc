/* stages.h: runs every stage of the mesh pass on tile (0, 0) of a scene, and keeps each result. */
#ifndef QG_TEST_STAGES_H
#define QG_TEST_STAGES_H

#include "baker/polygon/polygons.h"
#include "baker/voxel/enclosures.h"
#include "support/scene.h"
#include "support/testing.h"

enum { HEIGHT_UNITS_PER_METRE = 64 }; /* at cell_settings() */

typedef struct stages {
    qg_arena arena, scratch;
    qg_bake_config config;
    qg_tile_input tile_input;
    qg_spans spans;
    qg_floor floor;
    qg_enclosure_map enclosure_map;
    qg_regions regions;
    qg_outlines outlines;
    qg_polygons polygons;
} stages;

/* The default proportions, scaled so that a cell is a metre: the body is 9 high and steps 2. */
qg_settings cell_settings(float radius, float deviation);

/* Up to the spans. */
void stages_rasterize(stages *s, const qg_scene *scene, const qg_settings *settings);

/* Every stage, and then every validator; fails the test if one objects. */
void stages_run(stages *s, const qg_scene *scene, const qg_settings *settings);

/* Every stage and no validator, on any tile of any level. */
void stages_run_tile(stages *s, const qg_input *input, const qg_settings *settings, int32_t x,
                     int32_t z);

/* The tile input and config of `other`, with no stage run. Each request for memory is a block. */
stages stages_like(const stages *other, const qg_allocator *allocator);

/* Every stage and no validator, once the tile input is there. */
qg_status stages_from_tile_input(stages *s);

void stages_free(stages *s);

/* Adds a plan at height 0, with its first character in cell (x, z): '.' is floor, '#' is floor with
 * a wall on it, ' ' is nothing, and '\n' starts the next row. */
void draw_plan(qg_scene *scene, int x, int z, const char *plan);

/* The cell of a column that is `storey` up from its lowest; the column must have one. */
uint32_t cell_at(const stages *s, int32_t x, int32_t z, uint32_t storey);

void assert_same_spans(const qg_spans *a, const qg_spans *b);

uint32_t vertex_count(const stages *s);
uint32_t kept_cells(const stages *s); /* in the tile proper */

#endif
