set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH ${CMAKE_BINARY_DIR}/lib ${CMAKE_PREFIX_PATH}/lib)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${CMAKE_SOURCE_DIR} hash_dir=false depend_mode=true
                                  sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endif()

# Java never fuses a multiplication with an addition, and its integers wrap.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-unused-parameter
                    -ffp-contract=off -fwrapv -ffunction-sections -fdata-sections)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Every processor since 2011 has these; anything newer is chosen at run time.
  add_compile_options(-march=x86-64-v2)
endif()
# Relocating a position-independent LLVM would cost milliseconds at every start.
add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>
                 LINKER:--gc-sections LINKER:--as-needed)
# LLVM's 400 initialisers all run at every start, and side by side they touch 10 MB less.
add_link_options(LINKER:-z,keep-text-section-prefix)

if(HQLC_SANITIZE)
  # LLVM's classes and generated functions lack the type records that vptr and function check.
  add_compile_options(-fsanitize=${HQLC_SANITIZE} -fno-sanitize=vptr,function -D_GLIBCXX_ASSERTIONS
                      -gline-tables-only -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HQLC_SANITIZE})
  add_library(sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp)
  link_libraries($<BUILD_INTERFACE:sanitizer_options>)
endif()
