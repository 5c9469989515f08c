hqlc_layer(runtime HOT USES common EXCLUDE "/orc/module/")
hqlc_use_library(runtime libbz2.a libzstd.a deflate isal lz4 snappy hwy simdutf simdjson)

# Apache's ORC library, needed only for LZO, is slow to load, so it is opened on first use.
add_library(hqlc_orc MODULE formats/orc/module/module.cpp)
target_include_directories(hqlc_orc PRIVATE $<TARGET_PROPERTY:hqlc_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(hqlc_orc SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)
target_compile_options(hqlc_orc PRIVATE -Werror -fvisibility=hidden)
hqlc_use_library(orc orc)
add_dependencies(hqlc_runtime hqlc_orc)
hqlc_use_library(runtime sqlite3)
