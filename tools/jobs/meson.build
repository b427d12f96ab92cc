jobs_dep = declare_dependency(
  link_with: static_library('jobs', 'thread_pool.c',
    include_directories: [tools_headers, public_headers],
    dependencies: dependency('threads')),
  include_directories: tools_headers,
  dependencies: dependency('threads'),
)
