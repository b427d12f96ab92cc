baker_sources += files(
  'outlines.c',
  'simplify.c',
  'trace.c',
  'untangle.c',
)
