hqlc_layer(runtime HOT USES common)
hqlc_use_library(runtime libbz2.a libz.a libzstd.a deflate lz4 snappy)
