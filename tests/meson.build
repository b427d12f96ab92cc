cmocka_dep = dependency('cmocka', required: extras['tests'].enabled() and not meson.is_cross_build())
if not cmocka_dep.found() and meson.is_cross_build()
  cmocka_dep = declare_dependency(include_directories: include_directories('support/stand_in'))
elif not cmocka_dep.found()
  subdir_done()
endif

subdir('support')
subdir('base')
subdir('mesh')
subdir('stages')
subdir('bake')
subdir('terrain')
subdir('rebuild')

if have_tools
  subdir('bench')
  subdir('import')
  subdir('cli')
  subdir('demo')
  subdir('viewer')
endif
subdir('query')
subdir('streaming')
subdir('links')
subdir('draw')
subdir('portable')
if not meson.is_cross_build() and host_machine.system() != 'windows'
  subdir('scripts')
endif
