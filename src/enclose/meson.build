trusted_sources += files(
  'arb_machine.c',
  'cell.c',
  'continuation.c',
  'enclose.c',
  'expectations.c',
  'gauss.c',
  'growth_form.c',
  'integral.c',
  'loop.c',
  'loop_ends.c',
  'loop_quadrature.c',
  'lower.c',
  'machine.c',
  'mesh.c',
  'quadrature.c',
  'schedule.c',
  'tails.c',
  'tape.c',
  'values.c',
)
engine_sources += files('approx.c', 'fast.c')
kernel_sources += files('fast_kernel.c')
