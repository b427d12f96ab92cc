runtime_sources += files(
  'draw_world.c',
  'features.c',
  'primitive_sink.c',
)
