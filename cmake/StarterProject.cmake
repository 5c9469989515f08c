# Compiles examples/warehouse into the command line, for `hqlc init`. What running it there leaves
# behind in its build/ folder is no part of it.
block()
  set(root ${PROJECT_SOURCE_DIR}/examples/warehouse)
  file(GLOB paths RELATIVE ${root} ${root}/README.md ${root}/hqlc.yaml ${root}/.gitignore)
  set(patterns bin/*.sh bin/*.py conf/*.hql ddl/*.hql etl/*.hql udf/*.java tests/*.yaml tests/*.csv .github/*.yml)
  list(TRANSFORM patterns PREPEND ${root}/)
  file(GLOB_RECURSE nested RELATIVE ${root} CONFIGURE_DEPENDS ${patterns})

  set(starter_files "")
  foreach(path ${paths} ${nested})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${path})
    file(READ ${root}/${path} text)
    string(APPEND starter_files "{\"${path}\", R\"starter(${text})starter\"},\n")
  endforeach()
  configure_file(starter_project.cpp.in starter_project.cpp @ONLY)
  target_sources(hqlc_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/starter_project.cpp)
endblock()
