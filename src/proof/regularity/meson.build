trusted_sources += files('assumptions.c', 'crossing.c', 'draw.c', 'existence.c', 'irregular.c', 'rules.c', 'slopes.c')
