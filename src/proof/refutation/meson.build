trusted_sources += files(
  'built_in.c',
  'curve.c',
  'demand.c',
  'direction.c',
  'infimum.c',
  'limit.c',
  'outcomes.c',
  'own.c',
  'point.c',
  'root.c',
  'rules.c',
  'shared.c',
)
