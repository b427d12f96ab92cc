baker_sources += files(
  'bake.c',
  'bins.c',
  'crew.c',
  'level.c',
  'link_pass.c',
  'mesh_pass.c',
  'no_floor.c',
  'passes.c',
  'summary.c',
  'tile_pass.c',
  'verdict.c',
  'world_pass.c',
)
