streaming_dep = declare_dependency(
  link_with: [static_library('streaming', 'land.c', 'oracle.c', dependencies: query_fixture_dep),
    drafts_lib],
  dependencies: query_fixture_dep,
)

foreach name : ['churn']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: streaming_dep),
    suite: 'streaming', timeout: 300)
endforeach
