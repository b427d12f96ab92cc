baker_sources += files(
  'outlines.c',
  'room.c',
  'simplify.c',
  'trace.c',
  'untangle.c',
)
