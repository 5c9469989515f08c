cmake_minimum_required(VERSION 3.29)
project(hqlc VERSION 0.1.0 LANGUAGES C CXX)

option(HQLC_QUICK "Leave the code that touches no rows unoptimised, for quick rebuilds" OFF)
option(HQLC_FUZZ "Build the libFuzzer targets in tests/fuzz" OFF)
set(HQLC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)

# Sources that tools write, which clang-tidy needs before anything is compiled.
add_custom_target(generated)
include(cmake/StandardHeaders.cmake)

foreach(layer common frontend functions analyzer lint-rules runtime codegen driver server cli)
  add_subdirectory(${layer})
endforeach()

include(cmake/Install.cmake)

enable_testing()
add_subdirectory(tests)
