baker_sources += files(
  'base_geometry.c',
  'coverage_packing.c',
  'grid_mapping.c',
  'heightmap.c',
  'obstacle.c',
  'prism.c',
  'span_accumulator.c',
  'span_packing.c',
  'terrain.c',
  'voxels.c',
)
