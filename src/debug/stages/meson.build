baker_sources += files(
  'draw_bake.c',
)
