runtime_sources += files(
  'corridor.c',
  'flight.c',
  'follower.c',
  'follower_plan.c',
  'follower_tick.c',
)
