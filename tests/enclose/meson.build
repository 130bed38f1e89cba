test_sources += files('enclose.c', 'expectations.c', 'formulas.c', 'quadrature.c')
