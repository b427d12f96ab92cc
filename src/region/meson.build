baker_sources += files(
  'depths.c',
  'regions.c',
  'watershed.c',
)
