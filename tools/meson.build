# Everything here uses the library through its public API alone.
tools_headers = include_directories('.')

subdir('import')
subdir('picture')
subdir('cli')

qinggong_exe = executable('qinggong', cli_sources,
  dependencies: [import_dep, picture_dep],
  install: true,
)

subdir('demo')
