foreach name : ['bake_and_path', 'check_jump']
  test(name, executable(name, name + '.c', dependencies: qinggong_dep), suite: 'examples')
endforeach

if have_threads
  own_engine = executable('own_engine', 'own_engine.c',
    dependencies: [qinggong_dep, dependency('threads')])
  test('own_engine', own_engine, args: meson.current_build_dir() / 'own_engine.qgnav',
    suite: ['examples', 'threads'])

  # These load what that one saves, and link no baker.
  yard = custom_target('yard', output: 'yard.qgnav', command: [own_engine, '@OUTPUT@'],
    build_by_default: false)
  foreach name : ['server', 'follow_path', 'crowd']
    test(name, executable(name, name + '.c', dependencies: qinggong_runtime_dep),
      args: yard, suite: 'examples')
  endforeach
endif
