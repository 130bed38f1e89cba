cli_sources = files('arguments.c', 'help.c', 'main.c', 'output.c', 'progress.c', 'session.c')
