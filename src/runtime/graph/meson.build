runtime_sources += files(
  'component_table.c',
  'connectivity.c',
  'connectivity_update.c',
  'dead_ends.c',
  'island_costs.c',
  'subgraph.c',
  'table_cache.c',
  'tile_cache.c',
)
