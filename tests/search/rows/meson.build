test_sources += files('design_blas.c', 'extremum.c', 'generated.c', 'verdicts.c')
