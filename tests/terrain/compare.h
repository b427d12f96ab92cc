/* compare.h: what the tests of terrain and of rebuilds share. */
#ifndef QG_TEST_COMPARE_H
#define QG_TEST_COMPARE_H

#include "bake/fixture.h"
#include "support/testing.h"

/* A digest of all that the public API shows of a world's polygons and links, bit for bit. It does
 * not depend on their order or their handles. */
uint64_t world_digest(const qg_world *world);
uint64_t mesh_digest(const qg_mesh *mesh);

/* The digest of a level's bake. */
uint64_t bake_digest(const qg_input *input, const qg_settings *settings);

/* Fails the test unless a bake fails with `status`, and a message that has `words` in it. */
void assert_bake_refuses(const qg_input *input, qg_status status, const char *words);

/* Refuses each allocation of a bake in turn. */
void assert_bake_survives_refusals(const qg_input *input, const qg_settings *settings);

qg_obstacle crate(uint32_t id, qg_vec3 position, float side, float height);

#endif
