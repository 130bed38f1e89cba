trusted_sources += files(
  'comparison.c',
  'growth.c',
  'rules.c',
  'schedule.c',
  'sum.c',
  'theorems.c',
)
