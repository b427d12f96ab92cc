runtime_sources += files(
  'funnel.c',
  'heuristic.c',
  'landmark_heuristic.c',
  'margin.c',
  'path.c',
  'path_points.c',
  'pathfinder.c',
  'places.c',
  'route.c',
  'search.c',
  'targets.c',
)
