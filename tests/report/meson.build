test_sources += files('report.c', 'rounding.c')
