baker_sources += files(
  'grid_mapping.c',
  'ground.c',
  'heightmap.c',
  'obstacle.c',
  'obstacle_raster.c',
  'packing.c',
  'prism.c',
  'span_accumulator.c',
  'terrain.c',
  'voxels.c',
)
