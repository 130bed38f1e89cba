trusted_sources += files(
  'arb_machine.c',
  'cell.c',
  'enclose.c',
  'growth_form.c',
  'expectations.c',
  'integral.c',
  'loop.c',
  'lower.c',
  'machine.c',
  'mesh.c',
  'schedule.c',
  'tails.c',
  'tape.c',
  'taylor.c',
  'values.c',
)
engine_sources += files('approx.c', 'fast.c')
kernel_sources += files('fast_kernel.c')
