engine_sources += files(
  'draws.c',
  'existence.c',
  'find.c',
  'irregular.c',
  'kink.c',
  'outcomes.c',
  'places.c',
)
