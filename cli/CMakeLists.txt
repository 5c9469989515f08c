hqlc_layer(cli USES driver server EXCLUDE "/main\\.cpp$")
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS HQLC_VERSION="${PROJECT_VERSION}")

add_executable(hqlc main.cpp)
target_link_libraries(hqlc PRIVATE hqlc_cli)
