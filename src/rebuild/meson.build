baker_sources += files(
  'appeal.c',
  'district.c',
  'inventory.c',
  'order.c',
  'outlook.c',
  'rebuild.c',
  'relink.c',
  'remesh.c',
  'replacements.c',
)
