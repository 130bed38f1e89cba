test_sources += files('bounder.c', 'clipping.c', 'reduction.c', 'shares.c', 'shift.c')
