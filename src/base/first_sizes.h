/* first_sizes.h: the sizes that public structs had when they were first released. A program that
 * was compiled then still passes those sizes, so they are the least that the library accepts. A
 * struct that only one file reads or writes may have its size there instead. */
#ifndef QG_BASE_FIRST_SIZES_H
#define QG_BASE_FIRST_SIZES_H

#include <stddef.h>

/* The size of a struct up to the end of one field. Public structs have no tail padding, so this is
 * the size that the struct had while that field was its last. */
#define QG_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

#define QG_BAKE_OPTIONS_SIZE_V1 QG_SIZE_THROUGH(qg_bake_options, flags)
#define QG_BAKE_REPORT_SIZE_V1 QG_SIZE_THROUGH(qg_bake_report, columns)
#define QG_BAKE_TARGET_SIZE_V1 QG_SIZE_THROUGH(qg_bake_target, tiles_reused)
#define QG_CHANGE_SIZE_V1 QG_SIZE_THROUGH(qg_change, user)
#define QG_DRAWING_SIZE_V1 QG_SIZE_THROUGH(qg_drawing, user)
#define QG_EXPLANATION_SIZE_V1 QG_SIZE_THROUGH(qg_explanation, message)
#define QG_HAND_LINK_SIZE_V1 QG_SIZE_THROUGH(qg_hand_link, two_way)
#define QG_HEIGHTMAP_SIZE_V1 QG_SIZE_THROUGH(qg_heightmap, holes)
#define QG_INPUT_SIZE_V1 QG_SIZE_THROUGH(qg_input, review_edition)
#define QG_OBSTACLE_SIZE_V1 QG_SIZE_THROUGH(qg_obstacle, outline)
#define QG_REBUILD_REPORT_SIZE_V1 QG_SIZE_THROUGH(qg_rebuild_report, world_ms)
#define QG_SOURCE_SIZE_V1 QG_SIZE_THROUGH(qg_source, name)
#define QG_VOLUME_SIZE_V1 QG_SIZE_THROUGH(qg_volume, reserved)
#define QG_VOXELS_SIZE_V1 QG_SIZE_THROUGH(qg_voxels, user)

#endif
