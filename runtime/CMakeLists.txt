hqlc_layer(runtime HOT USES common)
hqlc_use_library(runtime libbz2.a libzstd.a deflate isal lz4 snappy hwy libiconv.a simdutf simdjson)
