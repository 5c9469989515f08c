hqlc_layer(cli USES driver server EXCLUDE "/main\\.cpp$|/server_program/|/shell/module/")
hqlc_use_library(cli simdutf)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS HQLC_VERSION="${PROJECT_VERSION}")
include(${PROJECT_SOURCE_DIR}/cmake/StarterProject.cmake)

# Only the shell opens this, so that scripts do not wait for libedit and ncurses to load.
add_library(hqlc_editor MODULE shell/module/history.cpp shell/module/libedit_editor.cpp)
target_include_directories(hqlc_editor PRIVATE $<TARGET_PROPERTY:hqlc_cli,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(hqlc_editor SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)
target_compile_options(hqlc_editor PRIVATE -Werror -fvisibility=hidden)
hqlc_use_library(editor edit)
add_dependencies(hqlc_cli hqlc_editor)

add_executable(hqlc main.cpp)
target_link_libraries(hqlc PRIVATE hqlc_cli)
# The linker's output lies in the page cache in small pieces, which adds 2 ms to each start.
# A copy, like an installed program, does not.
add_custom_command(TARGET hqlc POST_BUILD
                   COMMAND cp $<TARGET_FILE:hqlc> $<TARGET_FILE:hqlc>.copy
                   COMMAND mv $<TARGET_FILE:hqlc>.copy $<TARGET_FILE:hqlc>)
if(HQLC_QUICK)
  # The linker keeps the first copy of an inline function, which should be an optimised one.
  target_link_options(hqlc PRIVATE $<TARGET_FILE:hqlc_runtime> $<TARGET_FILE:hqlc_functions> $<TARGET_FILE:hqlc_common>)
endif()

# The same program with the Thrift commands in it, whose libraries would slow every start of hqlc.
add_executable(hqlc-server main.cpp server_program/thrift_commands.cpp)
target_link_libraries(hqlc-server PRIVATE hqlc_cli hqlc_thrift)
add_dependencies(hqlc hqlc-server)

# In a folder of their own, since on PATH they would hide a real Hive and Hadoop.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/hqlc)
foreach(name hive hdfs hadoop)
  file(CREATE_LINK ../../bin/hqlc ${CMAKE_BINARY_DIR}/libexec/hqlc/${name} SYMBOLIC)
endforeach()
