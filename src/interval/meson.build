trusted_sources += files('directed.c', 'interval.c', 'jacobi.c', 'workspace.c')
engine_sources += files('lanes.c')
kernel_sources += files('lanes_self_test.c')
