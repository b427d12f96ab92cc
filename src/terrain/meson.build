baker_sources += files(
  'clutter.c',
  'ground.c',
  'heightmap.c',
  'obstacle.c',
  'packing.c',
  'pile.c',
  'prism.c',
  'ruling.c',
  'terrain.c',
  'voxels.c',
)
