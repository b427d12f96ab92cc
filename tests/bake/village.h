/* village.h: a level of many tiles that has some of everything, and its bakes as bytes. It lies
 * across the border of two strips (runtime/mesh/address.h), and one of its tiles stands apart. */
#ifndef QG_TEST_VILLAGE_H
#define QG_TEST_VILLAGE_H

#include "fixture.h"

#define VILLAGE_X 1638.4f /* metres; its middle */

/* The input points into this struct, so do not move it. */
typedef struct village {
    qg_scene scene;
    uint8_t surface_of[4096];
    qg_surface surfaces[3];
    float outline[8], heights[9];
    qg_volume pond;
    qg_hand_link ferry;
    qg_heightmap hill;
    qg_obstacle crate;
    qg_input input;
} village;

/* Its ground reaches `reach` metres each way from the middle. */
void village_build(village *v, float reach);
void village_refresh(village *v); /* after a change to the scene */

qg_source source_of(const saved *f, const char *name);
qg_bake_target target_for(saved *f, const qg_settings *settings);

/* By qg_bake() and qg_mesh_save(): what every other way must give. */
saved bake_whole(const qg_input *input, const qg_settings *settings);

/* `previous` may be NULL, and `count` 0. */
saved bake_part(const qg_input *input, const qg_settings *settings, const saved *previous,
                uint32_t shard, uint32_t count);

/* Frees `got`. */
void assert_same_file(saved got, const saved *expected);

#endif
