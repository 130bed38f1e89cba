test_sources += files('back_ends.c', 'directed.c', 'functions.c', 'samples.c')

# Takes a folder of IEEE 1788 test vectors, which are not part of this project.
executable(
  'ieee1788',
  'back_ends.c',
  'ieee1788.c',
  dependencies: internals,
  include_directories: '..',
)
