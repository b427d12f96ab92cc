/* How a world differs from its mesh: listing the differences, and saving and loading them with a
 * saved game. Obstacles are listed by rebuild.h. Since 1.1. */
#ifndef QINGGONG_CHANGES_H
#define QINGGONG_CHANGES_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** These return how many user ids have their polygons, or their links, switched off, and write the
 *  first `capacity` of them to `ids`, in ascending order. `ids` may be NULL if that is 0. */
QG_API size_t qg_world_list_polygons_off(const qg_world *world, uint32_t *ids, size_t capacity);
QG_API size_t qg_world_list_links_off(const qg_world *world, uint32_t *ids, size_t capacity);

/** Is shown one added link, with its ends as they were moved onto the mesh, and the handle by which
 *  it can be removed. `link` lasts only as long as the call. It may change the world. */
typedef void qg_link_visitor(void *user, qg_link_id handle, const qg_hand_link *link);

/** Shows `visit`, which may be NULL, each link that qg_world_add_link() added, even if it is out of
 *  use at present. Returns how many there are. */
QG_API size_t qg_world_list_added_links(const qg_world *world, qg_link_visitor *visit, void *user);

/** Writes all that differs from the mesh, as it is at one moment: switches, added links, obstacles,
 *  and the tiles that obstacles and replaced geometry gave. What is loaded is not saved, and does
 * not matter. Fails with QG_ERR_IO or QG_ERR_MEMORY. */
QG_API qg_status qg_world_save(const qg_world *world, qg_writer *write, void *user, qg_error *err);

/** Gives a world the differences that qg_world_save() wrote, in place of its own, at one moment. It
 *  needs neither the level nor the baker, and keeps no pointer to `bytes`. The mesh must be the
 * same bake as the saved world's, whether it is loaded whole or streamed. Added links get new
 * handles, and a rebuild that was prepared earlier goes stale. Fails with QG_ERR_FORMAT if the
 * bytes are damaged, QG_ERR_VERSION if they are newer than this library, QG_ERR_ARGUMENT if they
 * are of another mesh, or as qg_world_load() does. The world is then as it was. */
QG_API qg_status qg_world_restore(qg_world *world, const void *bytes, size_t size, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
