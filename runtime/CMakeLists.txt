hqlc_layer(runtime HOT USES common)
