trusted_sources += files('assumptions.c', 'existence.c', 'irregular.c', 'rules.c')
