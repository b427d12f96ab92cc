baker_sources += files(
  'distance_field.c',
  'regions.c',
  'watershed.c',
)
