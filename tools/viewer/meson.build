# The viewer is the JavaScript package in a page with three.js. A build that lacks what that takes
# makes everything else, and the command says what was missing.
node_modules = meson.current_source_dir() / 'node_modules'

viewer_missing = []
if get_option('viewer').disabled()
  viewer_missing += 'the Meson option viewer, which is disabled'
else
  if not have_wasm
    viewer_missing += 'clang for WebAssembly (clang, lld, wasi-libc, libclang-rt-dev-wasm32)'
  endif
  if not (find_program('node', native: true, required: false).found()
          and import('fs').exists(node_modules / '.bin/esbuild'))
    viewer_missing += 'three.js and esbuild (`npm ci` in tools/viewer)'
  endif
  zlib_dep = dependency('zlib', required: false, include_type: 'system')
  if not zlib_dep.found()
    viewer_missing += 'zlib (zlib1g-dev)'
  endif
endif
have_viewer = viewer_missing.length() == 0
viewer_lack = 'this build has no viewer, for want of ' + ' and '.join(viewer_missing)
assert(have_viewer or not get_option('viewer').enabled(), viewer_lack)

# These are built either way, so that the compilers and the linter always see them.
viewer_absent = static_library('viewer_absent', 'page_absent.c',
  c_args: '-DVIEWER_MISSING="@0@"'.format(viewer_lack), dependencies: picture_dep)
static_library('viewer_wasm_sources', 'obj_reader.c', '../bindings/javascript/probe.c',
  dependencies: import_dep)

if not have_viewer
  message(viewer_lack)
  viewer_dep = declare_dependency(link_with: viewer_absent)
  subdir_done()
endif

reader_sources = files('obj_reader.c')
foreach name : ['arrays', 'import_error', 'level', 'number', 'obj', 'parts', 'text', 'triangulate',
                'unicode']
  reader_sources += files('../import' / name + '.c')
endforeach
stb_folder = stb_dep.get_variable(pkgconfig: 'includedir')
reader_to_wasm = generator(wasm_cc, output: '@BASENAME@.o', depfile: '@BASENAME@.d',
  arguments: wasm_flags + ['-I' + meson.project_source_root() / 'tools',
    '-idirafter', stb_folder, '-idirafter', stb_folder / 'stb'] + wasm_outputs)
reader_wasm = custom_target('obj_reader.wasm',
  input: reader_to_wasm.process(reader_sources),
  output: 'obj_reader.wasm',
  command: [wasm_cc, wasm_link_flags, '@INPUT@', '-o', '@OUTPUT@'],
)

page_shell = custom_target('page_shell.c',
  input: [library_wasm, reader_wasm],
  output: 'page_shell.c',
  depfile: 'page_shell.d',
  depends: javascript_package,
  command: [find_program('pack.py'), '@OUTPUT@', '@DEPFILE@', javascript_folder, '@INPUT@'],
)

viewer_dep = declare_dependency(
  link_with: static_library('viewer', 'page.c', 'payload.c', page_shell,
    dependencies: [picture_dep, zlib_dep]),
)
