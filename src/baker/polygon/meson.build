baker_sources += files(
  'delaunay.c',
  'footing.c',
  'heights.c',
  'polygons.c',
  'safety.c',
)
