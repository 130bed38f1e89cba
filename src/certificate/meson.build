trusted_sources += files(
  'objects_read.c',
  'objects_write.c',
  'stored_case.c',
  'summary.c',
  'write.c',
)
