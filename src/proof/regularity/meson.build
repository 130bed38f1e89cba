trusted_sources += files('assumptions.c', 'crossing.c', 'existence.c', 'irregular.c', 'rules.c')
