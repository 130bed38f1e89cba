trusted_sources += files(
  'arb_machine.c',
  'enclose.c',
  'expectations.c',
  'lower.c',
  'machine.c',
  'schedule.c',
  'tape.c',
  'values.c',
)
engine_sources += files('approx.c', 'fast.c')
kernel_sources += files('fast_kernel.c')
