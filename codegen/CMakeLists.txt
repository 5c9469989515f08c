find_package(LLVM 21.1 REQUIRED CONFIG)
llvm_map_components_to_libnames(llvm_libraries orcjit nativecodegen instcombine scalaropts)

hqlc_layer(codegen USES analyzer runtime)
target_link_libraries(hqlc_codegen PRIVATE ${llvm_libraries})
