runtime_sources += files(
  'estimate.c',
  'funnel.c',
  'gate.c',
  'labels.c',
  'path.c',
  'query.c',
  'reach.c',
  'route.c',
  'rules.c',
  'search.c',
  'snap.c',
  'targets.c',
)
