test_sources += files('circuit.c', 'growth.c', 'implication.c', 'known.c', 'shift.c')
