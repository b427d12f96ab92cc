baker_sources += files(
  'dirty_set.c',
  'obstacle_list.c',
  'rebuild.c',
  'reclassify.c',
  'relink.c',
  'remesh.c',
  'replacements.c',
  'request.c',
)
