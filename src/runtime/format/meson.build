runtime_sources += files(
  'archive_read.c',
  'archive_write.c',
  'files.c',
  'format_bytes.c',
  'format_door.c',
  'format_link.c',
  'format_settings.c',
  'format_tile.c',
  'mesh_info.c',
  'source_info.c',
)
