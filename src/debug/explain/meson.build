baker_sources += files(
  'blame.c',
  'explain.c',
  'why_floor.c',
  'why_link.c',
)
