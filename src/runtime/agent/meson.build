runtime_sources += files(
  'corridor.c',
  'escape.c',
  'follower.c',
  'follower_place.c',
  'follower_plan.c',
  'follower_save.c',
  'follower_tick.c',
  'link_motion.c',
  'openings.c',
)
