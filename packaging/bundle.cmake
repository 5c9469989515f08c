# Runs at install time: copies the shared libraries that come from the build environment. The C
# library stays the system's. conda-forge's libraries already look for each other in $ORIGIN.
cmake_policy(VERSION 3.29...4.4)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|util))\\.so" CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name IN LISTS twice_FILENAMES)
  list(APPEND needed ${environment}/lib/${name})
endforeach()

foreach(library IN LISTS needed opened)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  file(INSTALL DESTINATION ${CMAKE_INSTALL_PREFIX}/lib TYPE PROGRAM RENAME ${name} FILES ${file})
endforeach()
