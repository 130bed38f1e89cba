engine_sources += files(
  'axes.c',
  'branch.c',
  'climb.c',
  'crew.c',
  'domain.c',
  'extremum.c',
  'frontier.c',
  'maximum.c',
  'record.c',
  'round.c',
  'symmetry.c',
)
kernel_sources += files('lanes.c')
