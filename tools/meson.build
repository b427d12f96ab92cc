# Everything here uses the library through its public API alone.
tools_headers = include_directories('.')

subdir('import')
subdir('jobs')
subdir('picture')
subdir('bindings/javascript')
subdir('viewer')
subdir('cli')

qinggong_exe = executable('qinggong', cli_sources,
  dependencies: [import_dep, jobs_dep, picture_dep, viewer_dep],
  install: true,
)

if not meson.is_cross_build()
  custom_target('manual', output: 'qinggong.1',
    command: [python, files('scripts/make_man_page.py'), qinggong_exe],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

subdir('demo')
