/* kernels.inc: gathers the kernels of kernels.h, for the lanes of the file that includes it. */

#include "baker/voxel/kernels_floor.inc"
#include "baker/voxel/kernels_height_fit.inc"
#include "baker/voxel/kernels_raster.inc"

static qg_kernels kernel_table(void) {
    return (qg_kernels){fill_range_tables, draw, place_top_spans, fill_span_columns,
                        match_row,         join, find_hazards,    fit};
}
