baker_sources += files(
  'delaunay.c',
  'edge_gaps.c',
  'wall_faces.c',
  'footprint.c',
  'heights.c',
  'polygons.c',
  'safety.c',
)
