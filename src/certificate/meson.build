trusted_sources += files(
  'account.c',
  'objects_read.c',
  'objects_write.c',
  'replay.c',
  'stored_case.c',
  'summary.c',
  'summary_check.c',
  'write.c',
)
