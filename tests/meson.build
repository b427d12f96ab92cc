cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

subdir('support')
subdir('base')
subdir('navmesh')
subdir('stages')
subdir('bake')

if have_tools
  subdir('bench')
  subdir('import')
  subdir('cli')
  subdir('demo')
endif
subdir('query')
subdir('links')
