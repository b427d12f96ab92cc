baker_sources += files(
  'delaunay.c',
  'footprint.c',
  'heights.c',
  'polygons.c',
  'safety.c',
)
