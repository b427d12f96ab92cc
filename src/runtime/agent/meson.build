runtime_sources += files(
  'corridor.c',
  'follower.c',
  'follower_plan.c',
  'follower_tick.c',
  'link_motion.c',
)
