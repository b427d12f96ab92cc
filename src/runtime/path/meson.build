runtime_sources += files(
  'dominance.c',
  'expand_links.c',
  'expand_portals.c',
  'funnel.c',
  'heuristic.c',
  'landmark_heuristic.c',
  'path.c',
  'path_points.c',
  'route.c',
  'search.c',
  'targets.c',
)
