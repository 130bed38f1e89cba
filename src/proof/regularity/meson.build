trusted_sources += files('assumptions.c', 'crossing.c', 'draw.c', 'existence.c', 'irregular.c', 'probit.c', 'rules.c', 'slopes.c')
