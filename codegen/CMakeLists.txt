hqlc_layer(codegen USES analyzer runtime)
