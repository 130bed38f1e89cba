trusted_sources += files(
  'asymptotics.c',
  'index.c',
  'ray.c',
  'ray_refine.c',
  'rules.c',
  'schedule.c',
  'size.c',
  'sum.c',
  'theorems.c',
)
