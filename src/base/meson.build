runtime_sources += files(
  'arena.c',
  'disk.c',
  'error.c',
  'frame.c',
  'graph.c',
  'hash_table.c',
  'lock.c',
  'names.c',
  'settings.c',
  'sort.c',
)
baker_sources += files(
  'system.c',
)
