runtime_sources += files(
  'arcs.c',
  'cow_block.c',
  'edge_gap.c',
  'hand_link.c',
  'link_bounds.c',
  'map.c',
  'map_edit.c',
  'page_table.c',
  'surface.c',
  'surface_height.c',
  'tile.c',
  'tile_compare.c',
)
