hqlc_layer(server USES driver)

# Only hqlc-server calls the code that needs these; the linker leaves them out of hqlc.
hqlc_use_library(server thrift crypto)
find_program(THRIFT thrift REQUIRED)
set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_dir})
target_include_directories(hqlc_server SYSTEM PRIVATE ${generated_dir})
foreach(protocol hiveserver2 metastore)
  set(idl ${CMAKE_CURRENT_SOURCE_DIR}/${protocol}/${protocol}.thrift)
  set(types ${generated_dir}/${protocol}_types.cpp ${generated_dir}/${protocol}_types.h)
  add_custom_command(
    OUTPUT ${types}
    COMMAND ${THRIFT} -nowarn --gen cpp:no_default_operators,no_ostream_operators,moveable_types -out ${generated_dir} ${idl}
    DEPENDS ${idl})
  add_custom_target(generated_${protocol} DEPENDS ${types})
  add_dependencies(generated generated_${protocol})
  add_dependencies(hqlc_server generated_${protocol})
  target_sources(hqlc_server PRIVATE ${types})
  set_source_files_properties(${types} PROPERTIES COMPILE_OPTIONS -w)
endforeach()
