runtime_sources += files(
  'funnel.c',
  'heuristic.c',
  'landmark_heuristic.c',
  'path.c',
  'path_points.c',
  'pathfinder.c',
  'route.c',
  'search.c',
  'targets.c',
)
