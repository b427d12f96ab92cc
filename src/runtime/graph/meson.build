runtime_sources += files(
  'component_table.c',
  'connectivity.c',
  'connectivity_update.c',
  'distance_solver.c',
  'island_costs.c',
  'landmark_graph.c',
  'landmarks.c',
  'subgraph.c',
)
