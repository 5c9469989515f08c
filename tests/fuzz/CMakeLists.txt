add_custom_target(fuzzers)

# hqlc_fuzzer(NAME LAYER [source...]): makes NAME_fuzzer from NAME_fuzzer.cpp.
function(hqlc_fuzzer name layer)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${ARGN})
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_fuzzer PRIVATE hqlc_${layer})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  hqlc_use_standard_headers(${name}_fuzzer -O0)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

hqlc_fuzzer(script frontend sql_mutator.cpp)
hqlc_fuzzer(plan codegen compile.cpp sql_mutator.cpp)
hqlc_fuzzer(call codegen compile.cpp)
hqlc_fuzzer(config driver)
hqlc_fuzzer(regex common)
hqlc_fuzzer(date_pattern common)
hqlc_fuzzer(format runtime ../formats/table_fixture.cpp)
