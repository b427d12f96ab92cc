/* kernels.inc: gathers the kernels of kernels.h, for the lanes of the file that includes it. */

#include "baker/voxel/kernels_coverage.inc"
#include "baker/voxel/kernels_floor.inc"
#include "baker/voxel/kernels_height_fit.inc"
#include "baker/voxel/kernels_patches.inc"
#include "baker/voxel/kernels_raster.inc"
#include "baker/voxel/kernels_setup.inc"

static qg_kernels kernel_table(void) {
    return (qg_kernels){
        .snap = snap,
        .set_up = set_up,
        .draw_coverage = draw_coverage,
        .draw = draw,
        .place_top_spans = place_top_spans,
        .fill_span_columns = fill_span_columns,
        .match_row = match_row,
        .find_ground = find_ground,
        .join = join,
        .find_hazards = find_hazards,
        .has_roof = has_roof,
        .start_sets = start_sets,
        .copy_labels = copy_labels,
        .compare_labels = compare_labels,
        .fit = fit,
    };
}
