trusted_sources += files('interval.c', 'jacobi.c')
engine_sources += files('lanes.c')
kernel_sources += files('lanes_self_test.c')
