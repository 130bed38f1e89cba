cli_sources = files(
  'arguments.c',
  'format.c',
  'help.c',
  'interrupt.c',
  'main.c',
  'output.c',
  'progress.c',
  'session.c',
)
