baker_sources += files(
  'delaunay.c',
  'edge_gaps.c',
  'line_fit.c',
  'footprint.c',
  'heights.c',
  'polygons.c',
  'safety.c',
)
