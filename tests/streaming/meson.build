streaming_dep = declare_dependency(
  link_with: [static_library('streaming', 'random_level.c', 'oracle.c',
    dependencies: query_fixture_dep),
    drafts_lib],
  dependencies: query_fixture_dep,
)

foreach name : ['churn', 'loading', 'memory', 'swaps', 'unloaded']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: streaming_dep),
    suite: 'streaming', timeout: 300)
endforeach
if have_threads
  test('streaming_threads',
    executable('test_threads', 'test_threads.c', dependencies: streaming_dep),
    suite: 'threads', timeout: 300)
endif
