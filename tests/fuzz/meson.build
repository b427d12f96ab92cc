# With -Dfuzz=true these are libFuzzer's programs; `tools/run fuzz` builds and runs them. Otherwise
# they are tests, which replay the seeds.
command_lib = static_library('command', objects: qinggong_exe.extract_all_objects(recursive: false))
harness_lib = static_library('harness', 'harness.c', get_option('fuzz') ? [] : 'replay.c',
  dependencies: import_dep,
)
foreach name : ['heightmap', 'level', 'model_checks', 'navmesh', 'saved_world', 'settings', 'tables']
  harness = executable('fuzz_' + name, 'fuzz_' + name + '.c',
    link_with: [harness_lib, command_lib],
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: import_dep,
  )
  if not get_option('fuzz')
    test(name, harness, args: meson.current_source_dir() / 'seeds' / name, suite: 'fuzz')
  endif
endforeach

# The fuzzer learns little from seeds that the loader refuses.
if not get_option('fuzz')
  foreach name : ['hill', 'moves', 'spans']
    test('seed_' + name, qinggong_exe, args: ['info', files('seeds/navmesh' / name + '.qgnav')],
      suite: 'fuzz')
  endforeach
endif
