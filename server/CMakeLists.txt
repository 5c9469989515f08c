hqlc_layer(server USES driver EXCLUDE "/server/(hiveserver2|metastore|rpc)/")

# Only hqlc-server links this part, whose libraries would slow every start of hqlc.
hqlc_layer(thrift USES driver EXCLUDE "/server/lsp/")
hqlc_use_library(thrift thrift crypto)
find_program(THRIFT thrift REQUIRED)
set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_dir})
target_include_directories(hqlc_thrift SYSTEM PRIVATE ${generated_dir})
foreach(protocol hiveserver2 metastore)
  set(idl ${CMAKE_CURRENT_SOURCE_DIR}/${protocol}/${protocol}.thrift)
  set(types ${generated_dir}/${protocol}_types.cpp ${generated_dir}/${protocol}_types.h)
  add_custom_command(
    OUTPUT ${types}
    COMMAND ${THRIFT} -nowarn --gen cpp:no_default_operators,no_ostream_operators,moveable_types -out ${generated_dir} ${idl}
    DEPENDS ${idl})
  add_custom_target(generated_${protocol} DEPENDS ${types})
  add_dependencies(generated generated_${protocol})
  add_dependencies(hqlc_thrift generated_${protocol})
  target_sources(hqlc_thrift PRIVATE ${types})
  set_source_files_properties(${types} PROPERTIES COMPILE_OPTIONS -w)
endforeach()
