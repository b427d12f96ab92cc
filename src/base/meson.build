runtime_sources += files(
  'arena.c',
  'disk.c',
  'error.c',
  'graph.c',
  'lock.c',
  'lookup.c',
  'names.c',
  'settings.c',
  'sort.c',
)
baker_sources += files(
  'system.c',
)
