baker_sources += files(
  'dependency_hash.c',
  'dirty_set.c',
  'obstacle_list.c',
  'rebuild.c',
  'reclassify.c',
  'relink.c',
  'remesh.c',
  'replacements.c',
  'request.c',
)
