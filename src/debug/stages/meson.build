baker_sources += files(
  'cells.c',
  'outlines.c',
  'tiles.c',
)
