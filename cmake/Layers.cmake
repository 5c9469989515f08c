# hqlc_layer(NAME [HOT] [USES layer...] [EXCLUDE regex])
#
# Makes the library hqlc_NAME from every source in the current folder. A layer's headers are
# reachable only through a link that its users inherit, so including against the grain fails to build.
# HOT marks code that runs once per row, which even quick builds optimise, unless they are sanitized.
function(hqlc_layer name)
  cmake_parse_arguments(ARG "HOT" "EXCLUDE" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCLUDE})
  endif()
  if(NOT sources)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  endif()
  add_library(hqlc_${name} STATIC ${sources})

  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(include_root ${CMAKE_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)
  target_include_directories(hqlc_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)

  list(TRANSFORM ARG_USES PREPEND hqlc_)
  target_link_libraries(hqlc_${name} PUBLIC ${ARG_USES})
  target_compile_options(hqlc_${name} PRIVATE -Werror)
  if(HQLC_SANITIZE OR (HQLC_QUICK AND NOT ARG_HOT))
    hqlc_use_standard_headers(hqlc_${name} -O0)
  else()
    hqlc_use_standard_headers(hqlc_${name} -O2)
  endif()
endfunction()

# hqlc_use_library(LAYER file...): links libraries that ship no CMake package, such as libz.a or lz4.
function(hqlc_use_library layer)
  foreach(library ${ARGN})
    find_library(HQLC_LIBRARY_${library} ${library} REQUIRED)
    target_link_libraries(hqlc_${layer} PRIVATE ${HQLC_LIBRARY_${library}})
  endforeach()
endfunction()
