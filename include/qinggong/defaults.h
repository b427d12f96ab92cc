/* Each struct's defaults as a function, for languages that cannot use the _INIT macros. Since 1.1.
 *
 * Each fills `size` bytes of `out` as its macro would, and sets any struct_size to `size`. Pass the
 * size of the struct as you declared it. They are thread-safe, and do nothing if `out` is NULL.
 * qg_input_init() gives volume_size and link_size as this library has them. */
#ifndef QINGGONG_DEFAULTS_H
#define QINGGONG_DEFAULTS_H

#include "bake.h"
#include "base.h"
#include "crowd.h"
#include "draw.h"
#include "explain.h"
#include "file.h"
#include "follow.h"
#include "frame.h"
#include "hints.h"
#include "mesh.h"
#include "pipeline.h"
#include "query.h"
#include "rebuild.h"
#include "stream.h"
#include "terrain.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

QG_API void qg_agent_settings_init(qg_agent_settings *out, size_t size);
QG_API void qg_bake_options_init(qg_bake_options *out, size_t size);
QG_API void qg_bake_report_init(qg_bake_report *out, size_t size);
QG_API void qg_bake_target_init(qg_bake_target *out, size_t size);
QG_API void qg_change_init(qg_change *out, size_t size);
QG_API void qg_crossing_init(qg_crossing *out, size_t size);
QG_API void qg_crowd_agents_init(qg_crowd_agents *out, size_t size);
QG_API void qg_crowd_settings_init(qg_crowd_settings *out, size_t size);
QG_API void qg_drawing_init(qg_drawing *out, size_t size);
QG_API void qg_explanation_init(qg_explanation *out, size_t size);
QG_API void qg_follow_state_init(qg_follow_state *out, size_t size);
QG_API void qg_follower_settings_init(qg_follower_settings *out, size_t size);
QG_API void qg_frame_init(qg_frame *out, size_t size);
QG_API void qg_hand_link_init(qg_hand_link *out, size_t size);
QG_API void qg_heightmap_init(qg_heightmap *out, size_t size);
QG_API void qg_hints_init(qg_hints *out, size_t size);
QG_API void qg_input_init(qg_input *out, size_t size);
QG_API void qg_mesh_info_init(qg_mesh_info *out, size_t size);
QG_API void qg_named_move_init(qg_named_move *out, size_t size);
QG_API void qg_obstacle_init(qg_obstacle *out, size_t size);
QG_API void qg_path_init(qg_path *out, size_t size);
QG_API void qg_polygon_info_init(qg_polygon_info *out, size_t size);
QG_API void qg_ray_hit_init(qg_ray_hit *out, size_t size);
QG_API void qg_rebuild_report_init(qg_rebuild_report *out, size_t size);
QG_API void qg_safe_place_init(qg_safe_place *out, size_t size);
QG_API void qg_settings_init(qg_settings *out, size_t size);
QG_API void qg_source_init(qg_source *out, size_t size);
QG_API void qg_volume_init(qg_volume *out, size_t size);
QG_API void qg_voxels_init(qg_voxels *out, size_t size);
QG_API void qg_world_info_init(qg_world_info *out, size_t size);

#ifdef __cplusplus
}
#endif
#endif
