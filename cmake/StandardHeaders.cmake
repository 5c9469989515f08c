# Precompiles the standard headers that nearly every source includes, which saves 40% of the build.
# CMake's own mechanism writes the checkout's path into the result, and so would defeat ccache.
set(standard_headers algorithm array atomic bit cmath cstring functional map memory mutex optional set
                     span string unordered_map unordered_set variant vector)
list(TRANSFORM standard_headers PREPEND -include)
find_file(FMT_FORMAT_HEADER fmt/format.h REQUIRED)
get_directory_property(common_options COMPILE_OPTIONS)

foreach(level -O0 -O2)
  set(precompiled ${CMAKE_BINARY_DIR}/standard${level}.pch)
  add_custom_command(
    OUTPUT ${precompiled}
    COMMAND ${CMAKE_CXX_COMPILER} -std=gnu++20 ${level} -DNDEBUG -DFMT_SHARED ${common_options} -w
            ${standard_headers} -fpch-instantiate-templates -Xclang -fno-pch-timestamp
            -c -x c++-header ${FMT_FORMAT_HEADER} -o ${precompiled}
    DEPENDS ${FMT_FORMAT_HEADER} ${CMAKE_CXX_COMPILER}
    VERBATIM)
  add_custom_target(standard_headers${level} DEPENDS ${precompiled})
  add_dependencies(generated standard_headers${level})
endforeach()

# hqlc_use_standard_headers(TARGET -O0|-O2): compiles the target at that level, with the headers.
function(hqlc_use_standard_headers target level)
  add_dependencies(${target} standard_headers${level})
  target_compile_options(${target} PRIVATE ${level} "SHELL:-include-pch ${CMAKE_BINARY_DIR}/standard${level}.pch")
endfunction()
