# Built only on request, with clang: see fuzz/run.
foreach target : ['case', 'data', 'certificate']
  executable(
    target,
    [target + '.c', 'fuzz.c'],
    c_args: '-D_GNU_SOURCE',
    link_args: '-fsanitize=fuzzer',
    link_with: trusted,
    dependencies: dependencies,
    include_directories: includes,
    build_by_default: false,
  )
endforeach
