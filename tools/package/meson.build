# The libraries that others use. They are compiled from the amalgamation, in which all but the public
# API is static: the one way to hide a static library's insides from every linker.
amalgamation = custom_target('amalgamation',
  output: ['qinggong.c', 'qinggong.h'],
  depfile: 'qinggong.d',
  command: [python, files('../scripts/amalgamate.py'), '@OUTDIR@',
            '--runtime', runtime_sources, '--baker', have_baker ? baker_sources : []],
  depend_files: files('../scripts/c_source.py'),
)

kind = get_option('default_library')
if kind == 'both' and meson.is_subproject()
  kind = 'static'
endif
installs = kind != 'static' or not meson.is_subproject()
common = {'dependencies': system_deps, 'install': installs, 'override_options': ['c_std=c11']}

made = {}
if kind != 'shared'
  # With a section for each function, a linker can drop what a program does not call.
  made += {'static': static_library('qinggong', amalgamation, kwargs: common,
    c_args: cc.get_supported_arguments('-ffunction-sections', '-fdata-sections'))}
endif
if kind != 'static'
  # Only a DLL needs objects of its own, which say what it exports.
  reuses = kind == 'both' and get_option('b_staticpic') and host_machine.system() != 'windows'
  made += {'shared': shared_library('qinggong', reuses ? [] : amalgamation, kwargs: common,
    link_whole: reuses ? made['static'] : [],
    c_args: '-DQG_BUILD_SHARED',
    version: meson.project_version())}
endif
main_library = made[kind == 'static' ? 'static' : 'shared']

meson.override_dependency('qinggong', declare_dependency(
  link_with: main_library, include_directories: public_headers, dependencies: system_deps))

if meson.is_subproject()
  subdir_done()
endif

install_subdir('../../include/qinggong', install_dir: get_option('includedir'))

import('pkgconfig').generate(main_library,
  name: 'qinggong',
  libraries_private: system_deps,
  description: 'Navigation meshes, with the jumps, drops, leaps and climbs across them',
)

folders = {}
foreach name : ['bindir', 'includedir', 'libdir']
  folders += {name: get_option('prefix') / get_option(name)}
endforeach
fs = import('fs')
cmake_values = folders + {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'pointer_size': cc.sizeof('void *'),
  'static': 'static' in made ? fs.name(made['static'].full_path()) : '',
  'shared': 'shared' in made ? fs.name(made['shared'].full_path()) : '',
}
foreach name : ['qinggong-config.cmake', 'qinggong-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values,
    format: 'cmake@', install_dir: get_option('libdir') / 'cmake' / 'qinggong')
endforeach
