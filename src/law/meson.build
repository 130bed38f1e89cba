trusted_sources += files('distribution.c', 'distribution_rows.c', 'gaussian.c', 'gaussian_frame.c', 'law.c')
trusted_sources += files('table.c')
trusted_sources += files('rows.c')
