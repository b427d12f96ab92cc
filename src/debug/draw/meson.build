runtime_sources += files(
  'draw_world.c',
  'features.c',
  'pen.c',
)
