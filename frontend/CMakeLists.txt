hqlc_layer(frontend USES common)
