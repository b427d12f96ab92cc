# The description of the API, and the bindings that are generated from it. Generating them needs none
# of their languages' tools. The Godot add-on and the npm package have builds of their own.
if meson.is_subproject()
  subdir_done()
endif
share = get_option('datadir') / 'qinggong'

api_json = custom_target('api.json', output: 'api.json', capture: true,
  command: [python, files('describe_api.py'), meson.project_source_root()],
  depends: amalgamation, # It is made again whenever a header changes.
  install: true, install_dir: share,
)
install_headers('cpp/qinggong/qinggong.hpp', subdir: 'qinggong')

# The others load the shared library, and need all of it.
if 'shared' not in made or not have_baker
  subdir_done()
endif
generate = [python, files('generate.py')]
custom_target('lua', input: [api_json, 'lua/qinggong.lua'], output: 'qinggong.lua', capture: true,
  command: [generate, 'lua', '@INPUT0@', '--into', '@INPUT1@'],
  install: true, install_dir: get_option('datadir') / 'lua' / '5.1',
)
custom_target('csharp', input: [api_json, 'csharp/Qinggong.cs'], output: 'Qinggong.cs',
  capture: true, command: [generate, 'csharp', '@INPUT0@', '--into', '@INPUT1@'],
  install: true, install_dir: share,
)

python_dir = get_option('python_dir')
if python_dir == ''
  python_dir = import('python').find_installation().get_install_dir(pure: true)
endif
package_dir = get_option('prefix') / python_dir / 'qinggong'
library_dir = folders[host_machine.system() == 'windows' ? 'bindir' : 'libdir']
package_to_library = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
  library_dir, package_dir, check: true).stdout().strip()
custom_target('python', input: api_json, output: 'raw.py', capture: true,
  command: [generate, 'python', '@INPUT@', '--library-folder', package_to_library],
  install: true, install_dir: package_dir,
)
install_subdir('python/qinggong', install_dir: package_dir, strip_directory: true,
  exclude_directories: '__pycache__')
