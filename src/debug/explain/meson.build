baker_sources += files(
  'cell_sources.c',
  'explain.c',
  'explain_floor.c',
  'explain_link.c',
)
