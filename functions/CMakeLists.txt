hqlc_layer(functions HOT USES common)
# libcrypto is slow to load, so scalar/libcrypto.cpp opens it on first use.
hqlc_use_library(functions deflate pugixml simdjson simdutf utf8proc)
target_link_libraries(hqlc_functions PRIVATE ${CMAKE_DL_LIBS})
