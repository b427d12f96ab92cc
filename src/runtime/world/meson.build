runtime_sources += files(
  'added_links.c',
  'mesh.c',
  'mesh_file.c',
  'snapshot.c',
  'stream.c',
  'swap.c',
  'switches.c',
  'tile_placement.c',
  'tile_range.c',
  'tile_store.c',
  'world_links.c',
  'world_polygons.c',
)
