runtime_sources += files(
  'traversal.c',
)
