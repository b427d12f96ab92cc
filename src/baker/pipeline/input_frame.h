/* input_frame.h: brings a level from its engine's coordinates (qinggong/frame.h) to the mesh's,
 * before any other step reads it. */
#ifndef QG_PIPELINE_INPUT_FRAME_H
#define QG_PIPELINE_INPUT_FRAME_H

#include "base/arena.h"
#include "qinggong/bake.h"

/* Replaces the arrays of `input` by converted copies in `arena`, and clears its frame. The arrays
 * must exist, and the volumes and links must have this library's size. An entry that is malformed
 * stays so, for the step that reads it to report. */
qg_status qg_input_to_mesh_frame(qg_input *input, qg_arena *arena, qg_error *err);

#endif
