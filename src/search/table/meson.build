engine_sources += files(
  'aim.c',
  'axes.c',
  'branch.c',
  'climb.c',
  'crew.c',
  'domain.c',
  'extremum.c',
  'frontier.c',
  'maximum.c',
  'precision.c',
  'record.c',
  'round.c',
  'symmetry.c',
)
kernel_sources += files('lanes.c')
