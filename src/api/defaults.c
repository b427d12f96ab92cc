/* defaults.c: turns each _INIT macro of the public headers into a function. It calls nothing, so it
 * belongs to the runtime although it sees the baker's structs too. */
#include "qinggong/defaults.h"

#include <string.h>

/* The caller's struct may be an older edition, and so shorter than ours, or a newer one. */
static void copy_defaults(void *out, size_t size, const void *defaults, size_t our_size,
                          bool opens_with_size) {
    if (!out) return;
    memset(out, 0, size);
    memcpy(out, defaults, size < our_size ? size : our_size);
    const uint32_t struct_size = (uint32_t)size;
    if (opens_with_size && size >= sizeof struct_size)
        memcpy(out, &struct_size, sizeof struct_size);
}

#define DEFINE_INIT(type, initializer, opens_with_size)                                            \
    void type##_init(struct type *out, size_t size) {                                              \
        static const struct type defaults = initializer;                                           \
        copy_defaults(out, size, &defaults, sizeof defaults, opens_with_size);                     \
    }

DEFINE_INIT(qg_agent_settings, QG_AGENT_SETTINGS_INIT, true)
DEFINE_INIT(qg_bake_options, QG_BAKE_OPTIONS_INIT, true)
DEFINE_INIT(qg_bake_report, QG_BAKE_REPORT_INIT, true)
DEFINE_INIT(qg_bake_target, QG_BAKE_TARGET_INIT, true)
DEFINE_INIT(qg_change, QG_CHANGE_INIT, true)
DEFINE_INIT(qg_crossing, QG_CROSSING_INIT, true)
DEFINE_INIT(qg_crowd_agents, QG_CROWD_AGENTS_INIT, true)
DEFINE_INIT(qg_crowd_settings, QG_CROWD_SETTINGS_INIT, true)
DEFINE_INIT(qg_drawing, QG_DRAWING_INIT, true)
DEFINE_INIT(qg_explanation, QG_EXPLANATION_INIT, true)
DEFINE_INIT(qg_follow_state, QG_FOLLOW_STATE_INIT, true)
DEFINE_INIT(qg_follower_settings, QG_FOLLOWER_SETTINGS_INIT, true)
DEFINE_INIT(qg_frame, QG_FRAME_INIT, false)
DEFINE_INIT(qg_hand_link, QG_HAND_LINK_INIT, false)
DEFINE_INIT(qg_heightmap, QG_HEIGHTMAP_INIT, true)
DEFINE_INIT(qg_hints, QG_HINTS_INIT, true)
DEFINE_INIT(qg_input, QG_INPUT_INIT, true)
DEFINE_INIT(qg_mesh_info, QG_MESH_INFO_INIT, true)
DEFINE_INIT(qg_named_move, QG_NAMED_MOVE_INIT, false)
DEFINE_INIT(qg_obstacle, QG_OBSTACLE_INIT, true)
DEFINE_INIT(qg_path, QG_PATH_INIT, true)
DEFINE_INIT(qg_polygon_info, QG_POLYGON_INFO_INIT, true)
DEFINE_INIT(qg_ray_hit, QG_RAY_HIT_INIT, true)
DEFINE_INIT(qg_rebuild_report, QG_REBUILD_REPORT_INIT, true)
DEFINE_INIT(qg_safe_place, QG_SAFE_PLACE_INIT, true)
DEFINE_INIT(qg_settings, QG_SETTINGS_INIT, true)
DEFINE_INIT(qg_source, QG_SOURCE_INIT, true)
DEFINE_INIT(qg_volume, QG_VOLUME_INIT, false)
DEFINE_INIT(qg_voxels, QG_VOXELS_INIT, true)
DEFINE_INIT(qg_world_info, QG_WORLD_INFO_INIT, true)
