baker_sources += files(
  'regions.c',
  'watershed.c',
)
