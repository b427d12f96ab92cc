baker_sources += files(
  'dirty_set.c',
  'level_check.c',
  'obstacle_list.c',
  'rebuild.c',
  'reclassify.c',
  'relink.c',
  'remesh.c',
  'replacements.c',
  'request.c',
  'reseed.c',
  'tester.c',
  'volume_list.c',
)
