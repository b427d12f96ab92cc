runtime_sources += files(
  'climb.c',
  'drop.c',
  'flight.c',
  'glide.c',
  'jump.c',
  'mantle.c',
  'move_table.c',
  'traversal.c',
  'vault.c',
  'wall_run.c',
)
